#include "runtime/cpu/occlusion.h"

#include <stdlib.h>

#include "runtime/cpu/cpu.h"
#include "runtime/cpu/picture_kernels.h"

enum {
    ROWS_IN_STEP = 16
};

typedef struct cpu_occlusion {
    zs_occlusion base;
    zs_cpu *cpu;
    zs_budget budget;
    zs_block table;
} cpu_occlusion;

typedef struct estimation {
    const zs_picture_kernels *kernels;
    const zs_depth_picture *picture;
} estimation;

zs_occlusion *zs_cpu_create_occlusion(zs_backend *backend, zs_error *error) {
    cpu_occlusion *self = calloc(1, sizeof *self);
    if (!self) {
        (void)zs_fail_memory(error);
        return NULL;
    }
    self->base.methods = &zs_cpu_pictures;
    self->cpu = (zs_cpu *)backend;
    return &self->base;
}

void zs_cpu_destroy_occlusion(zs_occlusion *occlusion) {
    free(((cpu_occlusion *)occlusion)->table.bytes);
    free(occlusion);
}

static void sum_depths(const zs_depth_picture *picture) {
    memset(picture->table, 0, ((size_t)picture->camera.width + 1) * sizeof *picture->table);
    for (int y = 0; y < picture->camera.height; y++) {
        const zs_depth_sum *above = zs_table_entry(picture, 0, y);
        zs_depth_sum *row = zs_table_entry(picture, 0, y + 1);
        zs_depth_sum sum = row[0] = 0;
        for (int x = 0; x < picture->camera.width; x++) {
            sum += zs_depth_term(picture, x, y);
            row[x + 1] = above[x + 1] + sum;
        }
    }
}

static bool estimate_rows(void *context, size_t step, int thread) {
    (void)thread;
    const estimation *loop = context;
    const zs_depth_picture *picture = loop->picture;
    int begin = (int)step * ROWS_IN_STEP;
    int left = picture->camera.height - begin;
    loop->kernels->estimate(picture, begin, begin + (left < ROWS_IN_STEP ? left : ROWS_IN_STEP));
    return true;
}

bool zs_cpu_estimate_occlusion(zs_occlusion *occlusion, zs_depth_picture *picture,
                               zs_error *error) {
    cpu_occlusion *self = (cpu_occlusion *)occlusion;
    picture->table = zs_block_reserve(&self->table, zs_table_size(&picture->camera), &self->budget);
    if (!picture->table) {
        return zs_fail_memory(error);
    }
    sum_depths(picture);
    estimation loop = {self->cpu->kernels->pictures, picture};
    size_t steps = ((size_t)picture->camera.height + ROWS_IN_STEP - 1) / ROWS_IN_STEP;
    return zs_parallel_for(self->cpu->base.threads, steps, estimate_rows, &loop);
}
