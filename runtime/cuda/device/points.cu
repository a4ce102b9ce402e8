// Evaluates a field at given points: one thread takes each through the whole tree.
#include "runtime/cuda/device/evaluator.cuh"
#include "runtime/cuda/device/point_results.cuh"

template <class Evaluate>
ZS_INLINE void for_each_point(const zs_points &batch, Evaluate evaluate) {
    for (size_t index = blockIdx.x * ZS_THREADS + threadIdx.x; index < batch.count;
         index += gridDim.x * ZS_THREADS) {
        zs_store_result(batch, index, evaluate(batch.points + 3 * index));
    }
}

ZS_KERNEL(ZS_THREADS)
zs_point_values(ZS_GIVEN zs_code code, ZS_GIVEN zs_points batch, char *spill) {
    auto *registers = zs_thread_registers<float>(spill, code.register_count);
    for_each_point(batch, [&](const float *point) {
        return zs_field_value(code, zs_tape_of_range(0, code.length), point, registers);
    });
}

ZS_KERNEL(ZS_THREADS)
zs_point_gradients(ZS_GIVEN zs_code code, ZS_GIVEN zs_points batch, char *spill) {
    auto *registers = zs_thread_registers<zs_dual>(spill, code.register_count);
    for_each_point(batch, [&](const float *point) {
        return zs_field_gradient(code, zs_tape_of_range(0, code.length), point, registers);
    });
}
