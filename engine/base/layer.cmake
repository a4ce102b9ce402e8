# zs_add_layer(TARGET [HEADERS_ONLY] [LIBRARY...]) makes the current folder a library over those.
#
# Headers are included by their paths from the project's root. A layer's include folder holds only a
# link to its own folder, so it sees itself and the layers under it, and any other include fails.
function(zs_add_layer target)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(root ${PROJECT_BINARY_DIR}/layers/${target})
  get_filename_component(parent ${root}/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
  cmake_parse_arguments(PARSE_ARGV 1 layer HEADERS_ONLY "" "")
  set(kind STATIC)
  set(scope PUBLIC)
  if(layer_HEADERS_ONLY)
    set(kind INTERFACE)
    set(scope INTERFACE)
  endif()
  add_library(${target} ${kind})
  target_include_directories(${target} ${scope} ${root})
  target_link_libraries(${target} ${scope} ${layer_UNPARSED_ARGUMENTS})
endfunction()

# zs_embed_glob(VARIABLE PATTERN...) lists files of the project for zs_embed, by those same paths.
function(zs_embed_glob variable)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB_RECURSE files RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ROOT ${PROJECT_SOURCE_DIR} ${files} PARENT_SCOPE)
endfunction()
