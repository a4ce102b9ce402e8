// The passes of remeshing that are long, but do not read the field.
#include "runtime/cuda/device/remesh.cuh"

ZS_KERNEL_OF_WARPS(ZS_THREADS, 16)
zs_remesh_geometry(ZS_GIVEN zs_remeshing work, unsigned pass, zs_item_span span) {
    switch (pass) { ZS_GEOMETRY_PASSES(ZS_PLAIN_CASE) }
}
