pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

zs_add_layer(zs_base m Threads::Threads PkgConfig::CJSON)
target_include_directories(zs_base PUBLIC include) # The types that the public header shares.
target_sources(zs_base PRIVATE
  array.c
  decimal.c
  error.c
  escape.c
  file.c
  index_map.c
  json.c
  pages.c
  parallel.c
  progress.c
  sets.c
  spelling.c
  text.c
  text_file.c
)
