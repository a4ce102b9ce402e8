// The passes that read the field to measure triangles against it.
#include "runtime/cuda/device/remesh.cuh"

ZS_FIELD_KERNEL(zs_remesh_measure, ZS_MEASURE_PASSES)
