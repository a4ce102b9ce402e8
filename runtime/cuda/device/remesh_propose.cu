// The passes that read the field to propose edits and repairs.
#include "runtime/cuda/device/remesh.cuh"

ZS_FIELD_KERNEL(zs_remesh_propose, ZS_PROPOSE_PASSES)
