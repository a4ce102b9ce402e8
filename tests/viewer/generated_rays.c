// The GPU's generated ray code, built by the host's compiler, against the interpreter.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// What a GPU's linker would resolve is here found at run time.
#define ZS_GENERATED_FIELD
#define zs_value_functions (*value_functions)
#define zs_slope_functions (*slope_functions)

#include "common/pictures.h"
#include "cpu/cpu.h"
#include "cuda/pictures/ray_sources.h"
#include "support/backends.h"
#include "support/random_tree.h"
#include "viewer/ray_scenes.h"
#include "zeroset/file.h"
#include "zeroset/text.h"

enum {
    SIDE = 48,
    PIXELS = SIDE * SIDE,
    SAMPLES = 2,
    RESOLUTION = 48,
    MOST_BRICKS = 1000,
    MOST_LEGS = 1 << 18,
    MOST_UNITS = 2000,
    MOST_REGISTERS = 200,
};

zs_leg_function *const (*value_functions)[];
zs_leg_function *const (*slope_functions)[];

static zs_backend *backend;
static int pruned_bricks;
static int pictures;
static int recuts;

static void *build_parts(const zs_program *program) {
    zs_text command = {0};
    zs_text_add(&command,
                "cd generated-rays && '" ZS_HOST_COMPILER
                "' -ffp-contract=off -fno-exceptions -shared -fPIC"
                " -I'" ZS_SOURCE_FOLDER "/runtime' -I'" ZS_SOURCE_FOLDER "/codegen/include'"
                " -I'" ZS_SOURCE_FOLDER "/engine/include' -o parts.so");
    for (size_t part = ZS_TABLE_PART; part < zs_ray_part_count(program); part++) {
        char path[64];
        char *source = zs_ray_part_source(program, part, NULL);
        snprintf(path, sizeof path, "generated-rays/%zu.cpp", part);
        assert_true(source && zs_file_write(path, source, strlen(source), NULL));
        zs_text_format(&command, " %zu.cpp", part);
        free(source);
    }
    char *line = zs_text_finish(&command, NULL);
    assert_int_equal(system(line), 0);
    free(line);
    void *library = dlopen("generated-rays/parts.so", RTLD_NOW);
    assert_non_null(library);
    unlink("generated-rays/parts.so");
    value_functions = dlsym(library, "zs_value_functions");
    slope_functions = dlsym(library, "zs_slope_functions");
    return library;
}

static void plan_itineraries(const zs_program *program, zs_terrain *terrain) {
    static zs_leg legs[MOST_LEGS];
    static unsigned first_legs[MOST_BRICKS];
    static unsigned kernels[MOST_UNITS];
    assert_true(program->units.count <= MOST_UNITS && terrain->brick_count <= MOST_BRICKS);
    zs_list_unit_kernels(program, kernels);
    terrain->itineraries = (zs_itineraries){
        {program->seats.items, program->units.items, program->wires.items, kernels},
        legs,
        MOST_LEGS,
        first_legs};
    for (unsigned brick = 0, used = 0; brick < terrain->brick_count; brick++) {
        zs_tape tape = zs_terrain_tape(terrain, brick);
        first_legs[brick] = used;
        used += zs_itinerary_size(&terrain->itineraries.plan, tape);
        assert_true(used <= MOST_LEGS);
        zs_write_itinerary(&terrain->itineraries, tape, &legs[first_legs[brick]]);
        pruned_bricks += tape.length < terrain->code.length;
    }
}

static zs_terrain find_terrain(zs_field *field, const zs_grid *grid) {
    static zs_u64 blocks[MOST_BRICKS];
    static float values[MOST_REGISTERS];
    static zs_dual duals[2 * MOST_REGISTERS];
    static zs_interval intervals[MOST_REGISTERS];
    const zs_program *program = field->program;
    zs_terrain terrain = {zs_code_of(program),
                          zs_lattice_of(grid, 0, 0),
                          .blocks = blocks,
                          .has_color = program->shape->has_color,
                          .tints = program->tints.items,
                          .work = {values, duals, 1}};
    size_t count = 0;
    assert_true(program->register_count <= MOST_REGISTERS);
    zs_brick_map map;
    assert_true(zs_cpu_cull(field, &terrain.lattice, NULL, &map, &count, NULL));
    terrain.map = map;
    terrain.brick_count = (unsigned)count;
    for (unsigned brick = 0; brick < count; brick++) {
        blocks[brick] = 0;
        for (unsigned block = 0; block < ZS_BRICK_BLOCKS; block++) {
            blocks[brick] |= (zs_u64)zs_survey_block(&terrain, brick, block, intervals, 1) << block;
        }
    }
    return terrain;
}

static void compare_values(const zs_terrain *terrain) {
    uint64_t random = 1;
    for (int trial = 0; trial < 3000; trial++) {
        float place[3];
        for (int axis = 0; axis < 3; axis++) {
            place[axis] = (float)zs_random_between(&random, 0, RESOLUTION - 1);
        }
        unsigned brick = zs_terrain_brick(terrain, zs_xyz_load(place));
        if (brick != ZS_NONE) {
            float generated = zs_terrain_value(terrain, brick, zs_xyz_load(place));
            float whole = zs_tape_value(terrain->code.statements, terrain->code.arguments,
                                        zs_tape_of_range(0, terrain->code.length),
                                        zs_terrain_point(terrain, zs_xyz_load(place)),
                                        terrain->work.values, 1);
            assert_true(generated == whole / terrain->lattice.cell);
        }
    }
}

static void compare_pictures(zs_field *field, const zs_grid *grid, const zs_terrain *terrain) {
    static zs_exposure exposures[PIXELS];
    static zs_pixel generated[PIXELS];
    static zs_pixel interpreted[PIXELS];
    zs_sampling sampling = {*terrain, shot_of_unit_cube("iso", false, SIDE), 0, SAMPLES, exposures,
                            generated};
    int hits = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        zs_sample_pixel(&sampling, pixel % SIDE, pixel / SIDE);
        hits += generated[pixel].depth < ZS_NO_DEPTH;
    }
    zs_tracer *tracer = zs_tracer_create(backend, NULL);
    zs_trace_job job = {field, grid, sampling.shot, .count = SAMPLES};
    assert_true(zs_tracer_sample(tracer, &job, interpreted, NULL));
    zs_tracer_destroy(tracer);
    assert_memory_equal(generated, interpreted, sizeof generated);
    pictures += hits > 20;
}

static void compare(const zs_node *shape, uint32_t split) {
    zs_grid grid = zs_test_grid(1, RESOLUTION);
    zs_field *field = zs_field_create(backend, shape, &(zs_field_options){.split = split}, NULL);
    zs_program *recut =
        zs_suits_rays(field->program) ? NULL : zs_recut_for_rays(field->program, NULL);
    const zs_program *units = recut ? recut : field->program;
    assert_true(zs_suits_rays(units));
    recuts += recut != NULL;
    void *library = build_parts(units);
    zs_terrain terrain = find_terrain(field, &grid);
    plan_itineraries(units, &terrain);
    compare_values(&terrain);
    compare_pictures(field, &grid, &terrain);
    dlclose(library);
    zs_program_destroy(recut);
    zs_field_destroy(field);
}

static void generated_code_gives_the_interpreters_pictures(void **state) {
    (void)state;
    pictures = pruned_bricks = 0;
    for (size_t i = 0; i < ZS_COUNT_OF(RAY_SCENES); i++) {
        zs_scene *scene = zs_test_scene(RAY_SCENES[i].text, NULL);
        compare(scene->shape, RAY_SCENES[i].split);
        zs_scene_destroy(scene);
    }
    assert_int_equal(pictures, ZS_COUNT_OF(RAY_SCENES));
    assert_int_equal(recuts, 1);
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
    mkdir("generated-rays", 0777);
    backend = zs_test_backend("cpu");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(backend);
    return failures;
}
