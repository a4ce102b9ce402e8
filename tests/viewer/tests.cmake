foreach(name outline settings watcher)
  zs_add_test(viewer/${name} zs_viewer)
endforeach()
set_tests_properties(viewer/watcher PROPERTIES LABELS threads)
zs_add_backend_test(viewer/rays)
zs_add_test(viewer/generated_rays zs_test_backends)

# The system's Python is the one that has the system's Pillow.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
function(zs_add_script_test name)
  add_test(NAME viewer/${name} COMMAND ${SYSTEM_PYTHON} -B
    ${CMAKE_CURRENT_SOURCE_DIR}/viewer/${name}.py $<TARGET_FILE:zeroset> ${ARGN})
endfunction()

zs_add_script_test(render)
if(TARGET zs_window)
  add_library(keep_loaded MODULE viewer/keep_loaded.c)
  zs_add_script_test(tools)
  zs_add_script_test(inspecting)
  if(ZEROSET_SANITIZE MATCHES thread)
    # Mesa's own threads synchronise in ways that the sanitizer cannot see.
    zs_add_script_test(window -k session -k newest -k undo -k line_up)
    set_tests_properties(viewer/window viewer/tools viewer/inspecting PROPERTIES LABELS threads
      ENVIRONMENT TSAN_OPTIONS=ignore_noninstrumented_modules=1)
  else()
    zs_add_script_test(window)
  endif()
  # Its search for leaks reads the whole GPU's free memory, which other tests would change.
  set_tests_properties(viewer/window PROPERTIES RUN_SERIAL ON)
  if(ZEROSET_SANITIZE MATCHES address)
    set_tests_properties(viewer/window viewer/tools viewer/inspecting PROPERTIES ENVIRONMENT
      ZEROSET_SANITIZED_PRELOAD=$<TARGET_FILE:keep_loaded>)
  endif()
endif()
