add_subdirectory(kernels)
add_subdirectory(host)
add_subdirectory(cpu)
add_subdirectory(cuda)

# Only this knows both back ends.
add_library(zs_runtime STATIC mesher.c open.c)
target_link_libraries(zs_runtime PUBLIC zs_cpu zs_cuda)
