// The passes that read the field to coarsen a contour.
#include "runtime/cuda/device/remesh.cuh"

ZS_FIELD_KERNEL(zs_remesh_coarsen, ZS_COARSEN_PASSES)
