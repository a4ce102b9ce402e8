option(ZEROSET_VIEWER "Build the window of `zeroset view`, if its libraries are found" ON)

# All that needs no window: the state of a live session.
zs_add_layer(zs_viewer zs_public)
target_sources(zs_viewer PRIVATE
  session/model.c
  session/outline.c
  session/settings.c
  session/slice.c
  session/stroke.c
  session/watcher.c
)

set(module_folder ${CMAKE_INSTALL_FULL_LIBDIR}/zeroset)
file(RELATIVE_PATH modules_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${module_folder})
target_compile_definitions(zs_viewer INTERFACE ZS_MODULES_FROM_PROGRAMS="${modules_from_programs}")

if(ZEROSET_VIEWER)
  pkg_check_modules(WINDOW IMPORTED_TARGET glfw3>=3.3 epoxy fontconfig imgui)
endif()
if(NOT ZEROSET_VIEWER OR NOT WINDOW_FOUND)
  message(STATUS "Leaving out `zeroset view`, which needs GLFW, libepoxy, fontconfig and Dear ImGui")
  return()
endif()

enable_language(CXX)
add_library(zs_window MODULE
  draw/canvas.c
  draw/renderer.c
  draw/shader.c
  draw/shared_buffer.c
  panels/bars.c
  panels/coloring.c
  panels/dialogs.c
  panels/export_dialog.c
  panels/handles.c
  panels/inspector.c
  panels/measure_panels.c
  panels/markers.c
  panels/overlay.c
  panels/panels.c
  panels/parameters.c
  panels/parts.c
  panels/sidebar.c
  panels/tool_panels.c
  panels/ui.cpp
  window/app.c
  window/commands.c
  window/events.c
  window/frame.c
  window/input.c
  window/main.c
  window/measure.c
  window/platform.c
  window/signals.c
  window/tools.c
  window/writing.c
  worker/building.c
  worker/checking.c
  worker/editing.c
  worker/inspecting.c
  worker/jobs.c
  worker/snapping.c
  worker/worker.c
)
# Triangles are lit by the rays' own text, so that the two look alike.
zs_embed(zs_window zs_shader_files
  ROOT shaders mesh.frag mesh.vert picture.frag picture.vert prelude.glsl wireframe.geom
  ROOT ../runtime/kernels/raycast lighting.h)
target_compile_definitions(zs_window PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(zs_window PRIVATE zs_viewer PkgConfig::WINDOW)
target_link_options(zs_window PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(zs_window PROPERTIES PREFIX "" OUTPUT_NAME zeroset-viewer
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_STANDARD 14 CXX_VISIBILITY_PRESET hidden)
install(TARGETS zs_window DESTINATION ${CMAKE_INSTALL_LIBDIR}/zeroset)
