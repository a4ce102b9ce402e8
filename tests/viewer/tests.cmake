foreach(name camera outline settings watcher)
  zs_add_test(viewer/${name} zs_viewer)
  target_include_directories(test_viewer_${name} PRIVATE ../viewer)
endforeach()
zs_add_backend_test(viewer/rays zs_viewer)

# The system's Python is the one that has the system's Pillow.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
function(zs_add_script_test name)
  add_test(NAME viewer/${name} COMMAND ${SYSTEM_PYTHON} -B
    ${CMAKE_CURRENT_SOURCE_DIR}/viewer/${name}.py $<TARGET_FILE:zeroset>)
endfunction()

zs_add_script_test(render)
if(TARGET zs_window)
  zs_add_script_test(window)
  if(ZEROSET_SANITIZE)
    set_tests_properties(viewer/window PROPERTIES ENVIRONMENT ZEROSET_SANITIZED=1)
  endif()
endif()
