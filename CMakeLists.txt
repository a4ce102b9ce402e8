cmake_minimum_required(VERSION 3.18)
project(zeroset VERSION 0.1.0 LANGUAGES C DESCRIPTION "Implicit-surface modeler and GPU mesher")

option(ZEROSET_WERROR "Treat warnings as errors" OFF)
option(ZEROSET_TESTS "Build the tests, which need cmocka" OFF)
set(ZEROSET_SANITIZE "" CACHE STRING "Sanitizers to build with, as in address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE ZS_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${ZEROSET_WERROR}>:-Werror>)
# A sample must round the same way wherever it is computed, or neighbouring bricks tear.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
if(ZEROSET_SANITIZE)
  add_compile_options(-fsanitize=${ZEROSET_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${ZEROSET_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

include(GNUInstallDirs)
include(engine/base/embed.cmake)
include(engine/base/layer.cmake)

# From the bottom up.
add_subdirectory(engine/base)
add_subdirectory(engine/model)
add_subdirectory(engine/geometry)
add_subdirectory(engine/io)
add_subdirectory(engine/script)
add_subdirectory(codegen)
add_subdirectory(runtime)
add_subdirectory(library)
add_subdirectory(viewer)
add_subdirectory(cli)

if(ZEROSET_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
