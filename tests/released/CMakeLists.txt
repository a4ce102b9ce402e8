# These hold the project to release b6730c0. All in fixtures/ came from it, and is never updated.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED) # The one that has Pillow.

add_executable(test_released_program program.c)
target_include_directories(test_released_program PRIVATE fixtures/include ..)
target_link_libraries(test_released_program PRIVATE $<LINK_ONLY:zeroset_shared> PkgConfig::CMOCKA)
add_test(NAME released/program COMMAND test_released_program)

set(environment
  PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../commands:${CMAKE_CURRENT_SOURCE_DIR}/../viewer
  ZEROSET_BUILD_FOLDER=${PROJECT_BINARY_DIR}
  "ZEROSET_HEADER_FOLDERS=$<JOIN:$<TARGET_PROPERTY:zs_library,INTERFACE_INCLUDE_DIRECTORIES>,:>"
  CC=${CMAKE_C_COMPILER})

set(tests_window OFF)
if(TARGET zs_window AND NOT ZEROSET_SANITIZE) # viewer/window runs it with sanitizers.
  set(tests_window ON)
  list(APPEND environment ZEROSET_HAS_WINDOW=1)
endif()

function(zs_add_released_test name script)
  add_test(NAME released/${name} COMMAND ${SYSTEM_PYTHON} -B ${script} -v
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(released/${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endfunction()

zs_add_released_test(abi abi.py)
zs_add_released_test(commands commands.py)
zs_add_released_test(kernel_folders kernel_folders.py)
zs_add_released_test(kernel_folders:cuda kernel_folders_cuda.py)
if(tests_window)
  zs_add_released_test(events events.py)
endif()
