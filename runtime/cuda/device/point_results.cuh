// Stores what was found at one of a batch of points.
#pragma once

#include "engine/model/arithmetic/dual.h"
#include "runtime/cuda/device/threads.cuh"

ZS_INLINE void zs_store_result(const zs_points &batch, size_t index, float value) {
    batch.values[index] = value + batch.zero;
}

ZS_INLINE void zs_store_result(const zs_points &batch, size_t index, zs_dual field) {
    batch.values[index] = field.value + batch.zero;
    batch.gradients[3 * index] = field.dx + batch.zero;
    batch.gradients[3 * index + 1] = field.dy + batch.zero;
    batch.gradients[3 * index + 2] = field.dz + batch.zero;
}
