// The inner loops of pictures. The build defines ZS_PICTURE_KERNELS for each instruction set.
#include "runtime/cpu/cpu.h"
#include "runtime/kernels/raycast/ambient_occlusion.h"
#include "runtime/kernels/raycast/sample.h"

// A worker's registers for whole batches have ample room for one point's.
static void lend_registers(zs_traced_field *traced, const zs_cpu_worker *worker) {
    traced->work.values = worker->registers;
    traced->work.duals = (zs_dual *)(worker->registers + traced->code.register_count);
}

static bool mark(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    const zs_traced_field *traced = context;
    zs_interval *registers = worker->pruner.registers;
    for (size_t brick = begin; brick < end; brick++) {
        zs_u64 bits = 0;
        for (unsigned block = 0; block < ZS_BRICK_BLOCKS; block++) {
            bits |= (zs_u64)zs_may_be_occupied(traced, (unsigned)brick, block, registers) << block;
        }
        traced->blocks[brick] = bits;
    }
    return true;
}

static bool sample(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    zs_sampling job = *(const zs_sampling *)context;
    lend_registers(&job.traced, worker);
    size_t width = (size_t)job.view.camera.width;
    for (size_t pixel = begin; pixel < end; pixel++) {
        zs_sample_pixel(&job, (int)(pixel % width), (int)(pixel / width));
    }
    return true;
}

static bool paint(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    zs_painting job = *(const zs_painting *)context;
    lend_registers(&job.traced, worker);
    for (size_t vertex = begin; vertex < end; vertex++) {
        zs_paint_vertex(&job, vertex);
    }
    return true;
}

static bool estimate(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    (void)worker;
    const zs_depth_picture *picture = context;
    for (int y = (int)begin; y < (int)end; y++) {
        for (int x = 0; x < picture->camera.width; x++) {
            *zs_picture_pixel(picture, x, y) = zs_ambient_occlusion(picture, x, y);
        }
    }
    return true;
}

const zs_picture_kernels ZS_PICTURE_KERNELS = {mark, sample, paint, estimate};
