# What is installed beside the program, and the Debian package: `cpack` in the build folder.
add_executable(write_guides write_guides.c)
target_link_libraries(write_guides PRIVATE zs_commands)
add_custom_command(OUTPUT zeroset.1 zeroset.bash
  COMMAND write_guides manual > zeroset.1
  COMMAND write_guides completion > zeroset.bash
  DEPENDS write_guides)
add_custom_target(guides ALL DEPENDS zeroset.1 zeroset.bash)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/zeroset.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/zeroset.bash RENAME zeroset
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/zeroset)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The zeroset authors")
set(CPACK_PACKAGE_DESCRIPTION
  "Turns a Lua scene into CUDA code and that into a mesh, on an NVIDIA GPU or on the CPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcuda1, libnvrtc13 | libnvrtc12")
include(CPack)
