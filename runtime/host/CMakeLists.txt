zs_add_layer(zs_host zs_kernels zs_io)
target_link_libraries(zs_host PRIVATE PkgConfig::XXHASH)
target_sources(zs_host PRIVATE
  backend.c
  cases.c
  finish/crossings.c
  finish/finisher.c
  finish/normals.c
  grid.c
  measure/ray_lengths.c
  measure/sample.c
  measure/walls.c
  memory.c
  pick.c
  pictures.c
  probe.c
  remesh/bvh.c
  remesh/contour.c
  remesh/editing.c
  remesh/halfedge.c
  remesh/remesh.c
  remesh/runner.c
  remesh/slabs.c
  sensitivity.c
  sharpening.c
  slice/outline.c
  slice/plane.c
)
