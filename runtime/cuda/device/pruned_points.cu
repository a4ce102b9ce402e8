// Evaluates a field at points that have been sorted by brick, each on its brick's tape.
#include "runtime/cuda/device/point_bricks.cuh"
#include "runtime/cuda/device/point_results.cuh"
#include "runtime/kernels/tape/evaluator.h"

template <class Evaluate>
ZS_INLINE void for_each_sorted(const zs_code &code, const zs_points &batch,
                               const zs_point_order &order, zs_item_span span, Evaluate evaluate) {
    for (size_t place = span.first + blockIdx.x * ZS_THREADS + threadIdx.x; place < span.end;
         place += gridDim.x * ZS_THREADS) {
        size_t index = order.indices[place];
        const float *stored = batch.points + 3 * index;
        const float point[3] = {stored[0], stored[1], stored[2]};
        zs_store_result(batch, index, evaluate(zs_tape_of_point(code, order, point), point));
    }
}

ZS_KERNEL(ZS_THREADS)
zs_pruned_values(ZS_GIVEN zs_code code, ZS_GIVEN zs_points batch, ZS_GIVEN zs_point_order order,
                 zs_item_span span, char *spill) {
    auto *registers = zs_thread_registers<float>(spill, code.register_count);
    for_each_sorted(code, batch, order, span, [&](zs_tape tape, const float *point) {
        return zs_field_value(&code, tape, point, registers);
    });
}

ZS_KERNEL(ZS_THREADS)
zs_pruned_gradients(ZS_GIVEN zs_code code, ZS_GIVEN zs_points batch, ZS_GIVEN zs_point_order order,
                    zs_item_span span, char *spill) {
    auto *registers = zs_thread_registers<zs_dual>(spill, code.register_count);
    for_each_sorted(code, batch, order, span, [&](zs_tape tape, const float *point) {
        return zs_field_gradient(&code, tape, point, registers);
    });
}
