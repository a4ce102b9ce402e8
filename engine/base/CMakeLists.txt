pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(CGLM REQUIRED cglm) # Only its headers.

zs_add_layer(zs_base m Threads::Threads PkgConfig::CJSON)
target_include_directories(zs_base PUBLIC include) # The types that the public header shares.
target_include_directories(zs_base SYSTEM PUBLIC ${CGLM_INCLUDE_DIRS})
target_link_libraries(zs_base PRIVATE PkgConfig::XXHASH)
target_sources(zs_base PRIVATE
  array.c
  cache_folder.c
  decimal.c
  digest.c
  error.c
  escape.c
  file.c
  index_map.c
  json.c
  memo.c
  orbit.c
  pages.c
  parallel.c
  progress.c
  sets.c
  shared.c
  spelling.c
  text.c
  text_file.c
)
