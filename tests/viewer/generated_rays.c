// Rays through printed source, built by the host's compiler, against the interpreter.
#include <dlfcn.h>
#include <stdlib.h>

#include "codegen/source/listing.h"
#include "runtime/cpu/cpu.h"
#include "runtime/host/pictures.h"
#include "runtime/kernels/raycast/sample.h"
#include "support/backends.h"
#include "support/host_compiler.h"
#include "support/random_tree.h"
#include "viewer/ray_scenes.h"

enum {
    SIDE = 48,
    PIXELS = SIDE * SIDE,
    SAMPLES = 2,
    RESOLUTION = 48,
    MOST_BRICKS = 1000,
    MOST_REGISTERS = 200,
};

// As evaluator.h calls printed source on a GPU.
#define ENTRIES                                                                                    \
    "extern \"C\" float value(float x, float y, float z, const float *k) {\n"                      \
    "    return zs_field(zs_point<float>{x, y, z}, k);\n"                                          \
    "}\n"                                                                                          \
    "extern \"C\" zs_dual slope(float x, float y, float z, const float *k) {\n"                    \
    "    return zs_field(zs_point<zs_slope>{zs_dual{x, 1, 0, 0}, zs_dual{y, 0, 1, 0},\n"           \
    "                                       zs_dual{z, 0, 0, 1}}, k);\n"                           \
    "}\n"

static float (*printed_value)(float x, float y, float z, const float *arguments);
static zs_dual (*printed_slope)(float x, float y, float z, const float *arguments);

static zs_backend *backend;
static int pruned_bricks;
static int pictures;

static float value(const zs_code *code, zs_tape tape, const float point[3], float *registers) {
    (void)tape, (void)registers;
    return printed_value(point[0], point[1], point[2], code->arguments);
}

static zs_dual gradient(const zs_code *code, zs_tape tape, const float point[3],
                        zs_dual *registers) {
    (void)tape, (void)registers;
    return printed_slope(point[0], point[1], point[2], code->arguments);
}

static void *build_source(const zs_program *program) {
    char *source = zs_listing_source(program, NULL);
    assert_non_null(source);
    void *library = zs_test_build_library("generated-rays", source, ENTRIES);
    free(source);
    printed_value = (__typeof__(printed_value))dlsym(library, "value");
    printed_slope = (__typeof__(printed_slope))dlsym(library, "slope");
    return library;
}

static zs_traced_field find_traced_field(zs_field *field, const zs_grid *grid) {
    static zs_u64 blocks[MOST_BRICKS];
    static float values[MOST_REGISTERS];
    static zs_dual duals[2 * MOST_REGISTERS];
    static zs_interval intervals[MOST_REGISTERS];
    const zs_program *program = field->program;
    zs_traced_field traced = {zs_code_of(program),
                              zs_brick_grid_of(grid, 0, 0),
                              .blocks = blocks,
                              .has_color = program->shape->has_color,
                              .color_rules = program->color_rules.items,
                              .work = {values, duals, 1, value, gradient}};
    size_t count = 0;
    assert_true(program->register_count <= MOST_REGISTERS);
    zs_brick_map map;
    assert_true(zs_cpu_cull(field, &traced.grid, false, NULL, &map, &count, NULL));
    traced.map = map;
    traced.brick_count = (unsigned)count;
    for (unsigned brick = 0; brick < count; brick++) {
        blocks[brick] = 0;
        for (unsigned block = 0; block < ZS_BRICK_BLOCKS; block++) {
            blocks[brick] |= (zs_u64)zs_may_be_occupied(&traced, brick, block, intervals) << block;
        }
        pruned_bricks += zs_traced_tape(&traced, brick).length < traced.code.length;
    }
    return traced;
}

static void compare_values(const zs_traced_field *traced) {
    uint64_t random = 1;
    for (int trial = 0; trial < 3000; trial++) {
        float place[3];
        for (int axis = 0; axis < 3; axis++) {
            place[axis] = (float)zs_random_between(&random, 0, RESOLUTION - 1);
        }
        unsigned brick = zs_traced_brick(traced, zs_xyz_load(place));
        if (brick != ZS_NONE) {
            float generated = zs_traced_value(traced, brick, zs_xyz_load(place));
            zs_xyz point = zs_traced_point(traced, zs_xyz_load(place));
            float pruned =
                zs_value_at(&traced->code, zs_traced_tape(traced, brick),
                            (float[]){point.x, point.y, point.z}, traced->work.values, 1);
            assert_true(generated == pruned / traced->grid.cell);
        }
    }
}

static void compare_pictures(zs_field *field, const zs_grid *grid, const zs_traced_field *traced) {
    static zs_accumulator accumulators[PIXELS];
    static zs_pixel generated[PIXELS];
    static zs_pixel interpreted[PIXELS];
    zs_sampling sampling = {
        *traced, view_of_unit_cube("iso", false, SIDE), 0, SAMPLES, accumulators, generated};
    int hits = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        zs_sample_pixel(&sampling, pixel % SIDE, pixel / SIDE);
        hits += generated[pixel].depth < ZS_NO_DEPTH;
    }
    zs_tracer *tracer = zs_tracer_create(backend, NULL);
    zs_trace_job job = {field, grid, sampling.view, .count = SAMPLES};
    assert_true(zs_tracer_sample(tracer, &job, interpreted, NULL));
    zs_tracer_destroy(tracer);
    assert_memory_equal(generated, interpreted, sizeof generated);
    pictures += hits > 20;
}

static void compare(const zs_node *shape, uint32_t split) {
    zs_grid grid = zs_test_grid(1, RESOLUTION);
    zs_field *field = zs_field_create(backend, shape, &(zs_field_options){.split = split}, NULL);
    void *library = build_source(field->program);
    zs_traced_field traced = find_traced_field(field, &grid);
    compare_values(&traced);
    compare_pictures(field, &grid, &traced);
    dlclose(library);
    zs_field_destroy(field);
}

static void generated_code_gives_the_interpreters_pictures(void **state) {
    (void)state;
    int generated = 0;
    pictures = pruned_bricks = 0;
    for (size_t i = 0; i < ZS_COUNT_OF(RAY_SCENES); i++) {
        zs_scene *scene = zs_test_scene(RAY_SCENES[i].text, NULL);
        zs_program *program = zs_program_create(scene->shape, RAY_SCENES[i].split, NULL);
        if (program->units.count == 1) {
            compare(scene->shape, RAY_SCENES[i].split);
            generated++;
        }
        zs_program_destroy(program);
        zs_scene_destroy(scene);
    }
    assert_in_range(generated, 3, ZS_COUNT_OF(RAY_SCENES) - 1);
    assert_int_equal(pictures, generated);
    assert_true(pruned_bricks > 300);
}

static void so_it_does_for_random_trees(void **state) {
    (void)state;
    pictures = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        zs_tree *tree = zs_tree_create(0);
        compare(zs_random_tree(tree, seed, 10), 6 * (uint32_t)seed);
        zs_tree_destroy(tree);
    }
    assert_true(pictures >= 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_code_gives_the_interpreters_pictures),
        cmocka_unit_test(so_it_does_for_random_trees),
    };
    backend = zs_test_backend("cpu");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(backend);
    return failures;
}
