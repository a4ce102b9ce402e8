# zs_embed(TARGET SYMBOL ROOT FOLDER FILE... [ROOT FOLDER FILE...]) gives TARGET the list
# `const zs_embedded_file SYMBOL[]`. Each file is named by its path from the ROOT before it.
function(zs_embed target symbol)
  set(names "")
  set(paths "")
  set(previous "")
  foreach(word IN LISTS ARGN)
    if(previous STREQUAL "ROOT")
      get_filename_component(root "${word}" ABSOLUTE)
    elseif(NOT word STREQUAL "ROOT")
      list(APPEND names "${word}")
      list(APPEND paths "${root}/${word}")
    endif()
    set(previous "${word}")
  endforeach()
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DSYMBOL=${symbol}" "-DNAMES=${names}" "-DPATHS=${paths}"
            "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${paths} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()

# The command above runs this file as a script.
if(CMAKE_SCRIPT_MODE_FILE)
  set(entries "")
  foreach(name path IN ZIP_LISTS NAMES PATHS)
    file(READ "${path}" digits HEX)
    file(SIZE "${path}" size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
    string(APPEND entries "    {\"${name}\", \"${bytes}\", ${size}},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "#include \"engine/base/embedded.h\"\n\n"
       "const zs_embedded_file ${SYMBOL}[] = {\n${entries}    {0},\n};\n")
endif()
