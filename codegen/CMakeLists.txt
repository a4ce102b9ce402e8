set(engine_headers ${PROJECT_SOURCE_DIR}/engine/include)
file(GLOB arithmetic_headers RELATIVE ${engine_headers} CONFIGURE_DEPENDS
  ${engine_headers}/zeroset/arithmetic.h ${engine_headers}/zeroset/arithmetic/*.h)

# The interpreters' form of the operation table.
set(generated_headers ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${generated_headers}/zeroset)
add_executable(write_forms source/write_forms.c source/formula_text.c)
target_include_directories(write_forms PRIVATE .)
target_link_libraries(write_forms PRIVATE zs_engine)
add_custom_command(OUTPUT ${generated_headers}/zeroset/forms.h
  COMMAND write_forms ${generated_headers}/zeroset/forms.h
  DEPENDS write_forms)

add_library(zs_codegen STATIC ${generated_headers}/zeroset/forms.h)
target_include_directories(zs_codegen PUBLIC include ${generated_headers} PRIVATE .)
target_link_libraries(zs_codegen PUBLIC zs_engine)

target_sources(zs_codegen PRIVATE
  schedule/bands.c
  schedule/emit.c
  schedule/lower.c
  schedule/members.c
  schedule/names.c
  schedule/program.c
  schedule/registers.c
  schedule/segments.c
  schedule/slope.c
  schedule/split.c
  schedule/stages.c
  schedule/tints.c
  schedule/wires.c
)

target_sources(zs_codegen PRIVATE
  source/definitions.c
  source/field_text.c
  source/formula_text.c
  source/includes.c
  source/kernel_folder.c
  source/listing.c
  source/prelude.c
  source/printer.c
  source/report.c
  source/sampler.c
  source/stamp.c
  source/unstamped.c
)

zs_embed(zs_codegen zs_codegen_files
  ROOT ${engine_headers} ${arithmetic_headers}
  ROOT . device/entries.cuh device/types.cuh)

# For zs_embed: the headers that device code built on the interpreters includes.
set(ZS_CODEGEN_DEVICE_HEADERS
  ROOT ${engine_headers} ${arithmetic_headers}
  ROOT ${generated_headers} zeroset/forms.h
  ROOT ${CMAKE_CURRENT_SOURCE_DIR}/include zeroset/statement.h
  PARENT_SCOPE)
