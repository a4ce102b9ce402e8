pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)

add_library(zs_engine STATIC)
target_include_directories(zs_engine PUBLIC include PRIVATE .)
target_link_libraries(zs_engine PUBLIC m Threads::Threads PkgConfig::XXHASH)
target_link_libraries(zs_engine PUBLIC PkgConfig::PNG)

target_sources(zs_engine PRIVATE
  support/array.c
  support/decimal.c
  support/disk.c
  support/error.c
  support/escape.c
  support/file.c
  support/index_map.c
  support/parallel.c
  support/png_file.c
  support/progress.c
  support/text.c
)

target_sources(zs_engine PRIVATE
  model/fold_order.c
  model/formula.c
  model/operations.c
  model/transform.c
  model/tree.c
  model/tree_size.c
)

target_sources(zs_engine PRIVATE
  evaluate/reference.c
  evaluate/route.c
  evaluate/steps.c
  evaluate/values.c
)

pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
target_link_libraries(zs_engine PUBLIC PkgConfig::ZLIB)
target_sources(zs_engine PRIVATE
  export/3mf.c
  export/export.c
  export/glb.c
  export/obj.c
  export/palette.c
  export/ply.c
  export/sink.c
  export/stl.c
  export/writer.c
  export/zip.c
)

target_sources(zs_engine PRIVATE
  mesh/adjacency.c
  mesh/check.c
  mesh/mesh.c
)
