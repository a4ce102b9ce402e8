// The inner loop of derivatives by parameters. The build defines ZS_SENSITIVITY_KERNEL for each
// instruction set.
#include "runtime/cpu/kernels.h"
#include "runtime/kernels/tape/sensitivity.h"

zs_sensitivity_kernel ZS_SENSITIVITY_KERNEL;

// The points are in the first three registers, and the results go to the first. So the dual
// numbers start at the fourth, which leaves them as many as the program needs.
float *ZS_SENSITIVITY_KERNEL(const zs_code *code, const zs_seeds *seeds, zs_tape tape,
                             float *registers, unsigned count) {
    zs_dual *duals = (zs_dual *)(registers + ZS_BATCH_SPARE * ZS_BATCH);
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < count; i++) {
            duals[axis * ZS_GRADIENT_BATCH + i] = zs_dual_constant(registers[axis * ZS_BATCH + i]);
        }
    }
    const zs_dual *fields = zs_seeded_run(code, seeds, tape, duals, ZS_GRADIENT_BATCH, count);
    for (size_t i = 0; i < count; i++) {
        zs_dual_store(registers, i, zs_sensitivity_result(fields[i]));
    }
    return registers;
}
