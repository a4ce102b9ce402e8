// The units that rays call for one field, with their tables on the device.
#ifndef ZEROSET_CUDA_PICTURES_RAY_PLAN_H
#define ZEROSET_CUDA_PICTURES_RAY_PLAN_H

#include "cuda/pictures/common.h"

// A zeroed plan is empty.
typedef struct zs_ray_plan {
    uint64_t field_number;
    const zs_program *program; // The field's own, or `recut`.
    zs_program *recut;
    zs_buffer tables;
    zs_unit_tables units;
} zs_ray_plan;

// Does nothing if the plan is this field's already.
bool zs_ray_plan_follow(zs_ray_plan *self, const zs_field *field);

// Called outside zs_cuda_enter.
void zs_ray_plan_free(zs_ray_plan *self, zs_cuda *cuda);

#endif
