pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(FONTS REQUIRED IMPORTED_TARGET fontconfig freetype2 harfbuzz)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

add_library(zs_engine STATIC
  bounds/bounds.c
  bounds/envelope.c
  bounds/reshaping.c
  bounds/rules.c
  bounds/search.c
  contour/contour.c
  contour/crossings.c
  evaluate/color.c
  evaluate/double_data.c
  evaluate/intervals.c
  evaluate/reference.c
  evaluate/route.c
  evaluate/steps.c
  evaluate/values.c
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
  import/mesh_file.c
  import/obj.c
  import/picture.c
  import/ply.c
  import/reader.c
  import/stl.c
  import/svg/document.c
  import/svg/path.c
  import/svg/style.c
  import/svg/svg.c
  import/svg/values.c
  mesh/holes.c
  mesh/measure.c
  mesh/mesh.c
  mesh/position_map.c
  mesh/repair.c
  mesh/soup.c
  mesh/weld.c
  model/expression.c
  model/fold_order.c
  model/formula.c
  model/operations.c
  model/transform.c
  model/tree.c
  model/tree_size.c
  scene/limits.c
  scene/parts.c
  scene/scene.c
  scene/tape.c
  script/arguments.c
  script/call.c
  script/files.c
  script/modules.c
  script/names.c
  script/parameters.c
  script/result.c
  script/run.c
  script/sandbox/keys.c
  script/sandbox/library.c
  script/sandbox/meter.c
  script/sandbox/pattern.c
  script/sandbox/strings.c
  script/sandbox/tables.c
  script/script.c
  script/shape.c
  script/tables.c
  script/trace.c
  script/traced_math.c
  script/vocabulary/alignment.c
  script/vocabulary/booleans.c
  script/vocabulary/clouds.c
  script/vocabulary/color.c
  script/vocabulary/deformations.c
  script/vocabulary/fasteners.c
  script/vocabulary/formulas.c
  script/vocabulary/gears.c
  script/vocabulary/lattices.c
  script/vocabulary/lettering.c
  script/vocabulary/meshes.c
  script/vocabulary/outlines.c
  script/vocabulary/paths.c
  script/vocabulary/placement.c
  script/vocabulary/scene.c
  script/vocabulary/sketches.c
  script/vocabulary/solids.c
  script/vocabulary/threads.c
  sketch/fill.c
  sketch/font.c
  sketch/pen.c
  sketch/simplify.c
  sketch/typeset.c
  support/array.c
  support/decimal.c
  support/disk.c
  support/error.c
  support/escape.c
  support/file.c
  support/index_map.c
  support/json.c
  support/pages.c
  support/parallel.c
  support/png_file.c
  support/progress.c
  support/sets.c
  support/spelling.c
  support/text.c
  support/text_file.c
  sweep/cap.c
  sweep/sweep.c
  tables/discs.c
  tables/heights.c
  tables/hierarchy.c
  tables/hull.c
  tables/leaf.c
  tables/metaballs.c
  tables/octree.c
  tables/outline.c
  tables/triangles.c
)
target_include_directories(zs_engine PUBLIC include PRIVATE .)
target_link_libraries(zs_engine PUBLIC m Threads::Threads PkgConfig::CJSON PkgConfig::EXPAT
  PkgConfig::FONTS PkgConfig::LUA PkgConfig::PNG PkgConfig::QHULL PkgConfig::XXHASH PkgConfig::ZLIB)
zs_embed(zs_engine zs_lua_modules ROOT script/modules fasteners.lua gears.lua)
