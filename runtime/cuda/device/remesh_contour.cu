// The passes that read the field to make a contour and coarsen it.
#include "runtime/cuda/device/remesh.cuh"

ZS_KERNEL_OF_WARPS(ZS_THREADS, 16)
zs_remesh_contour(ZS_GIVEN zs_remeshing work, unsigned pass, zs_item_span span, char *spill) {
    zs_reader reader = {&work.surface,
                        zs_thread_registers<zs_dual>(spill, work.surface.code.register_count)};
    switch (pass) { ZS_CONTOUR_PASSES(ZS_FIELD_CASE) }
}
