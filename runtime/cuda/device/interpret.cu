// Samples and records bricks with no kernel of the scene's own: one warp for each brick.
#include "runtime/cuda/device/record.cuh"
#include "runtime/kernels/tape/evaluator.h"

ZS_KERNEL(ZS_THREADS) zs_interpret(ZS_GIVEN zs_pipeline pipeline, char *spill) {
    __shared__ zs_brick_memory memories[ZS_WARPS];
    zs_brick_memory &memory = memories[zs_warp_in_block()];
    auto *registers = zs_thread_registers<float>(spill, pipeline.code.register_count);
    const zs_brick_grid *grid = &pipeline.grid;
    zs_record_space space;

    unsigned count = zs_brick_count(pipeline, ZS_POOL_RECORDS);
    for (unsigned rank = zs_first_in_turn(pipeline.turn); rank < count;
         rank += zs_step_in_turn(pipeline.turn)) {
        zs_region brick = pipeline.map.bricks[rank];
#pragma unroll 1
        for (unsigned sample = zs_lane(); sample < ZS_BRICK_SAMPLES; sample += ZS_WARP) {
            float point[3];
            for (unsigned axis = 0, rest = sample; axis < 3; axis++, rest /= ZS_BRICK_SIDE) {
                unsigned place = zs_first_sample(grid, brick, axis) + rest % ZS_BRICK_SIDE;
                point[axis] = zs_sample_coordinate(grid, axis, place);
            }
            memory.samples[sample] =
                zs_field_value(&pipeline.code, zs_region_tape(brick), point, registers);
        }
        zs_record_brick(pipeline, rank, brick, memory, space);
    }
}
