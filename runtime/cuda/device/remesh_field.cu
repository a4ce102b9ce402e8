// The passes of remeshing that read the field.
#include "cuda/device/remesh.cuh"

#define ZS_FIELD_CASE(ID, function, step, most_lanes)                                              \
    case ZS_REMESH_##ID:                                                                           \
        ZS_EACH_ITEM(item, count, most_lanes) {                                                    \
            function(&work, (unsigned)item, reader);                                               \
        }                                                                                          \
        break;

ZS_KERNEL_OF_WARPS(ZS_THREADS, 16)
zs_remesh_field(ZS_GIVEN zs_remeshing work, unsigned pass, unsigned count, char *spill) {
    zs_reader reader = {&work.surface,
                        zs_thread_registers<zs_dual>(spill, work.surface.code.register_count)};
    switch (pass) { ZS_FIELD_PASSES(ZS_FIELD_CASE) }
}
