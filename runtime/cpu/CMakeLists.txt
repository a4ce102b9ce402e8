zs_add_layer(zs_cpu zs_host)
target_sources(zs_cpu PRIVATE
  cpu.c
  cull.c
  mesh.c
  pictures.c
  points.c
  runner.c
  sharpen.c
)

# Compiles the inner loops for one instruction set.
function(zs_add_cpu_kernels id name)
  add_library(zs_${id}_kernels OBJECT kernels.c picture_kernels.c sensitivity_kernel.c
    sharp_kernels.c table_kernels.c)
  target_include_directories(zs_${id}_kernels PRIVATE $<TARGET_PROPERTY:zs_cpu,INCLUDE_DIRECTORIES>)
  target_link_libraries(zs_${id}_kernels PRIVATE zs_codegen)
  target_compile_definitions(zs_${id}_kernels PRIVATE
    ZS_KERNELS=zs_${id}_kernels ZS_KERNELS_NAME="${name}"
    ZS_PICTURE_KERNELS=zs_${id}_picture_kernels ZS_SHARP_KERNELS=zs_${id}_sharp_kernels
    ZS_SENSITIVITY_KERNEL=zs_${id}_sensitivity_kernel ZS_TABLE_KERNEL=zs_${id}_table_kernel)
  target_compile_options(zs_${id}_kernels PRIVATE ${ARGN})
  target_sources(zs_cpu PRIVATE $<TARGET_OBJECTS:zs_${id}_kernels>)
endfunction()

zs_add_cpu_kernels(portable portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  zs_add_cpu_kernels(avx2 AVX2 ${avx2})
  zs_add_cpu_kernels(avx512 AVX-512 ${avx2}
    -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
endif()
