// The passes that read the field to make a contour.
#include "runtime/cuda/device/remesh.cuh"

ZS_FIELD_KERNEL(zs_remesh_contour, ZS_CONTOUR_PASSES)
