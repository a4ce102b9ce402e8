add_library(zs_runtime STATIC)
target_include_directories(zs_runtime PUBLIC include PRIVATE .)
target_link_libraries(zs_runtime PUBLIC zs_codegen ${CMAKE_DL_LIBS})

target_sources(zs_runtime PRIVATE
  common/backend.c
  common/cases.c
  common/grid.c
  common/memory.c
  common/mending.c
  common/pictures.c
  common/probe.c
  common/ranges.c
  common/sharpening.c
)

target_sources(zs_runtime PRIVATE
  host/bvh.c
  host/contour.c
  host/editing.c
  host/halfedge.c
  host/remesh.c
  host/runner.c
  host/slabs.c
)

target_sources(zs_runtime PRIVATE
  cpu/cpu.c
  cpu/cull.c
  cpu/mesh.c
  cpu/occlusion.c
  cpu/pictures.c
  cpu/points.c
  cpu/runner.c
  cpu/sharpen.c
)

target_sources(zs_runtime PRIVATE
  finish/creases.c
  finish/crossings.c
  finish/finisher.c
  finish/host_draft.c
  finish/normals.c
  finish/seam_band.c
  finish/zone.c
  slice/outline.c
  slice/plane.c
  survey/sample.c
  survey/walls.c
)

# Compiles the CPU's inner loops for one instruction set.
function(zs_add_cpu_kernels id name)
  add_library(zs_${id}_kernels OBJECT cpu/kernels.c cpu/picture_kernels.c cpu/sharp_kernels.c)
  target_include_directories(zs_${id}_kernels PRIVATE . include)
  target_link_libraries(zs_${id}_kernels PRIVATE zs_codegen)
  target_compile_definitions(zs_${id}_kernels PRIVATE
    ZS_KERNELS=zs_${id}_kernels ZS_KERNELS_NAME="${name}"
    ZS_PICTURE_KERNELS=zs_${id}_picture_kernels ZS_SHARP_KERNELS=zs_${id}_sharp_kernels)
  target_compile_options(zs_${id}_kernels PRIVATE ${ARGN})
  target_sources(zs_runtime PRIVATE $<TARGET_OBJECTS:zs_${id}_kernels>)
endfunction()

zs_add_cpu_kernels(portable portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  zs_add_cpu_kernels(avx2 AVX2 ${avx2})
  zs_add_cpu_kernels(avx512 AVX-512 ${avx2}
    -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
endif()

target_sources(zs_runtime PRIVATE
  cuda/cache.c
  cuda/compiler.c
  cuda/cuda.c
  cuda/cull.c
  cuda/driver.c
  cuda/field.c
  cuda/interop.c
  cuda/kernels.c
  cuda/memory.c
  cuda/mesh.c
  cuda/nvrtc.c
  cuda/nvrtc_search.c
  cuda/pictures/common.c
  cuda/pictures/occlusion.c
  cuda/pictures/rays.c
  cuda/pictures/tracer.c
  cuda/points.c
  cuda/passes.c
  cuda/pools.c
  cuda/runner.c
  cuda/sharpen.c
  cuda/sources.c
  cuda/stages.c
  cuda/thin.c
  cuda/toolchain.c
  cuda/tuning.c
)

file(GLOB device_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
  cuda/device/* cuda/pipeline.h draft/*.h kernels/*.h kernels/*/*.h shared/*.h sharp/*.h trace/*.h)
zs_embed(zs_runtime zs_device_files ${ZS_CODEGEN_DEVICE_HEADERS} ROOT . ${device_files}
  ROOT include zeroset/lens.h zeroset/shot.h zeroset/studio.h)
