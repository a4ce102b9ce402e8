#include "runtime/cpu/picture_kernels.h"

#include "runtime/kernels/raycast/sample.h"

ZS_CALLED float value_at(const zs_code *code, zs_tape tape, zs_xyz point, float *registers) {
    return zs_value_at(code, tape, (const float[]){point.x, point.y, point.z}, registers, 1);
}

ZS_INLINE float zs_tape_value(const zs_traced_field *traced, zs_tape tape, zs_xyz point) {
    return value_at(&traced->code, tape, point, traced->work.values);
}

ZS_INLINE zs_dual zs_tape_gradient(const zs_traced_field *traced, zs_tape tape, zs_xyz point) {
    const float coordinates[3] = {point.x, point.y, point.z};
    return zs_gradient_at(&traced->code, tape, coordinates, traced->work.duals, 1);
}

ZS_INLINE zs_interval zs_tape_range(const zs_traced_field *traced, zs_tape tape,
                                    zs_interval *registers) {
    return zs_interval_run(&traced->code, tape, registers, 1);
}

static void survey(const zs_traced_field *traced, size_t begin, size_t end) {
    zs_interval *registers = (zs_interval *)traced->work.duals;
    for (size_t brick = begin; brick < end; brick++) {
        zs_u64 bits = 0;
        for (unsigned block = 0; block < ZS_BRICK_BLOCKS; block++) {
            bits |= (zs_u64)zs_may_be_occupied(traced, (unsigned)brick, block, registers, 1)
                    << block;
        }
        traced->blocks[brick] = bits;
    }
}

static void sample(const zs_sampling *job, size_t begin, size_t end) {
    size_t width = (size_t)job->view.camera.width;
    for (size_t pixel = begin; pixel < end; pixel++) {
        zs_sample_pixel(job, (int)(pixel % width), (int)(pixel / width));
    }
}

static void paint(const zs_painting *job, size_t begin, size_t end) {
    for (size_t vertex = begin; vertex < end; vertex++) {
        zs_paint_vertex(job, vertex);
    }
}

static void estimate(const zs_depth_picture *picture, int begin, int end) {
    for (int y = begin; y < end; y++) {
        for (int x = 0; x < picture->camera.width; x++) {
            *zs_picture_pixel(picture, x, y) = zs_ambient_occlusion(picture, x, y);
        }
    }
}

const zs_picture_kernels ZS_PICTURE_KERNELS = {survey, sample, paint, estimate};
