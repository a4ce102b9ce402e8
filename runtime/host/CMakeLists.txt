zs_add_layer(zs_host zs_kernels zs_io)
target_link_libraries(zs_host PRIVATE PkgConfig::XXHASH)
target_sources(zs_host PRIVATE
  backend.c
  cases.c
  finish/creases.c
  finish/crossings.c
  finish/finisher.c
  finish/host_draft.c
  finish/normals.c
  finish/seam_band.c
  finish/zone.c
  grid.c
  memory.c
  mending.c
  pictures.c
  probe.c
  ranges.c
  remesh/bvh.c
  remesh/contour.c
  remesh/editing.c
  remesh/halfedge.c
  remesh/remesh.c
  remesh/runner.c
  remesh/slabs.c
  sharpening.c
  slice/outline.c
  slice/plane.c
  measure/sample.c
  measure/walls.c
)
