pkg_check_modules(CGLM REQUIRED cglm)

# All that needs no window: cameras, pictures, and the live session behind the viewer.
add_library(zs_viewer STATIC
  picture/camera.c
  session/outline.c
  session/settings.c
  session/watcher.c
)
target_include_directories(zs_viewer PUBLIC include . ../runtime/include)
target_include_directories(zs_viewer SYSTEM PUBLIC ${CGLM_INCLUDE_DIRS})
target_link_libraries(zs_viewer PUBLIC zs_engine)
