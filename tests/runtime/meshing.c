// What every back end promises of its meshes.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/vector.h"
#include "support/backends.h"
#include "support/random_tree.h"
#include "support/scenes.h"

static zs_backend *backend;
static const zs_mesh_options with_normals = {.normals = true};
static const zs_field_options interpreted = {.evaluator = ZS_EVALUATOR_INTERPRETED};

static zs_mesh mesh_of_scene(const char *text, const zs_grid *grid) {
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_mesh mesh = zs_test_mesh(backend, scene->shape, grid, &interpreted, &with_normals);
    zs_scene_destroy(scene);
    return mesh;
}

static void a_ball_has_its_volume_and_radial_normals(void **state) {
    (void)state;
    zs_grid grid = zs_test_grid(1, 100);
    zs_mesh mesh = mesh_of_scene("return sphere(0.9)", &grid);
    assert_near(zs_test_valid(&mesh), 4 * M_PI / 3 * pow(0.9, 3), 2e-3);
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        zs_vector position = zs_vector_load(mesh.positions, i);
        assert_near(zs_vector_length(position), 0.9, 2e-4);
        assert_near(zs_vector_dot(zs_vector_unit(position), zs_vector_load(mesh.normals, i)), 1,
                    1e-5);
    }
    zs_mesh_free(&mesh);
}

static void culling_and_pruning_change_nothing(void **state) {
    (void)state;
    zs_field_options dense = {
        .evaluator = ZS_EVALUATOR_INTERPRETED, .no_pruning = true, .no_culling = true};
    size_t triangles = 0;
    for (uint64_t seed = 0; seed < ZS_TEST_SIZE(60, 20); seed++) {
        zs_tree *tree = zs_tree_create(0);
        const zs_node *shape = zs_random_tree(tree, seed, 1 + (int)(seed * seed % 70));
        zs_grid grid = zs_test_grid(seed % 3 ? 1.1 : 0.6, 37 + (int)seed % 24);
        zs_mesh expected = zs_test_mesh(backend, shape, &grid, &dense, &with_normals);
        zs_test_valid(&expected);
        zs_test_same_mesh(zs_test_mesh(backend, shape, &grid, &interpreted, &with_normals),
                          &expected);
        triangles += expected.triangle_count;
        zs_mesh_free(&expected);
        zs_tree_destroy(tree);
    }
    assert_true(triangles > ZS_TEST_SIZE(100000, 20000));
}

// Scenes with enough operations to be pruned to a band. The last three are steeper than they look.
static void pruning_to_a_band_changes_nothing(void **state) {
    (void)state;
    static const char *const shapes[] = {
        "union(balls { blend = 0.04 })",
        "union(balls { blend = 0.3 }):offset(-0.1)",
        "union(balls { fillet = 0.1 }):shell(0.05)",
        "box(1.5) - union(balls { chamfer = 0.08 })",
        "union { union(balls {}):scale(0.4), union(balls { blend = 0.02 }), blend = 0.1 }",
        "difference(balls { box(1.4), blend = 0.06 }):scale(3)",
        "union(balls { blend = 0.05 }) + slope(1)",
        "union(balls {}) * slope(40)",
        "union(balls { blend = 0.05 }) - slope(0.7)",
    };
    static const char prelude[] =
        "local function balls(list)\n"
        "  for i = 1, 300 do\n"
        "    local x, y, z = math.sin(i * i), math.sin(3.1 * i * i), math.sin(7.7 * i * i)\n"
        "    list[#list + 1] = sphere(0.06 + i % 7 / 90):move(0.8 * x, 0.8 * y, 0.8 * z)\n"
        "  end\n"
        "  return list\n"
        "end\n"
        "local function slope(k)\n"
        "  return implicit(function(x, y) return k * (x + x + x + x + x + x + x + x + x + y) end)\n"
        "end\n";
    zs_field_options whole = {.evaluator = ZS_EVALUATOR_INTERPRETED, .no_pruning = true};
    zs_grid grid = zs_test_grid(0.9, ZS_TEST_SIZE(72, 40));
    for (size_t i = 0; i < ZS_COUNT_OF(shapes); i++) {
        char text[1024];
        snprintf(text, sizeof text, "%sreturn %s", prelude, shapes[i]);
        zs_scene *scene = zs_test_scene(text, NULL);
        zs_mesh expected = zs_test_mesh(backend, scene->shape, &grid, &whole, &with_normals);
        assert_true(zs_test_valid(&expected) > 0);
        zs_test_same_mesh(mesh_of_scene(text, &grid), &expected);
        zs_mesh_free(&expected);
        zs_scene_destroy(scene);
    }
}

static void awkward_fields_give_valid_meshes(void **state) {
    (void)state;
    static const char *const formulas[] = {
        "math.sin(977 * x * y + 313 * z) + math.cos(731 * y * z + 411 * x)", // Every cell pattern.
        "math.floor(4 * x) + math.floor(4 * y) * math.floor(4 * z)",         // Regions of zeros.
        "z - math.sqrt(0.5 - x * x - y * y)",                                // NaN outside a disc.
        "math.log(math.floor(x * 3)) + y",                                   // Infinities.
        "1e-38 * (x + y + z)",
        "math.tan(9 * x) / z",
    };
    zs_grid grid = zs_test_grid(1, 48);
    for (size_t i = 0; i < ZS_COUNT_OF(formulas); i++) {
        char text[256];
        snprintf(text, sizeof text, "return implicit(function(x, y, z) return %s end)",
                 formulas[i]);
        zs_mesh mesh = mesh_of_scene(text, &grid);
        assert_true(zs_test_valid(&mesh) > 0);
        for (size_t vertex = 0; vertex < mesh.vertex_count; vertex++) {
            assert_near(zs_vector_length(zs_vector_load(mesh.normals, vertex)), 1, 1e-5);
        }
        zs_mesh_free(&mesh);
    }
}

static bool is_clipped(const char *text, const zs_grid *grid, double volume) {
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_field *field = zs_field_create(backend, scene->shape, &interpreted, NULL);
    zs_mesh_summary summary;
    zs_mesh mesh;
    assert_true(zs_field_mesh(field, grid, NULL, &summary, NULL));
    assert_true(zs_backend_take_mesh(backend, &mesh, NULL));
    assert_near(zs_test_valid(&mesh), volume, 0.003 * volume);
    zs_mesh_free(&mesh);
    zs_field_destroy(field);
    zs_scene_destroy(scene);
    return summary.clipped;
}

static void a_cap_lies_on_the_bounds(void **state) {
    (void)state;
    zs_grid_request request = {{{-1, -1, -0.3}, {1, 1, 0.3}}, .resolution = 128};
    zs_grid grid;
    assert_true(zs_grid_plan(&request, &grid, NULL));
    assert_true(is_clipped("return box(9)", &grid, 2.4));
    assert_false(is_clipped("return box(2, 2, 0.6)", &grid, 2.4));
}

static void append_corners(const zs_mesh *mesh, float **corners) {
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++, *corners += 3) {
        memcpy(*corners, mesh->positions + 3 * (size_t)mesh->indices[i], 3 * sizeof(float));
    }
}

static void slabs_make_up_the_whole(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene("return torus(0.8, 0.3):rotate('x', 70) + box(0.5)", NULL);
    zs_grid grid = zs_test_grid(1, 60);
    zs_mesh whole = zs_test_mesh(backend, scene->shape, &grid, &interpreted, NULL);
    size_t floats = 9 * whole.triangle_count;
    float *corners = test_calloc(3 * floats, sizeof *corners);
    float *next = corners;
    append_corners(&whole, &next);
    for (int layer = 0; layer < zs_grid_layers(&grid); layer += 3) {
        zs_mesh_options options = {.first_layer = layer, .layer_count = 3};
        zs_mesh slab = zs_test_mesh(backend, scene->shape, &grid, &interpreted, &options);
        append_corners(&slab, &next);
        zs_mesh_free(&slab);
    }
    assert_ptr_equal(next, corners + 2 * floats);
    assert_memory_equal(corners, corners + floats, floats * sizeof *corners);
    test_free(corners);
    zs_mesh_free(&whole);
    zs_scene_destroy(scene);
}

static bool refuse(void *user, const char *stage, double fraction) {
    (void)user, (void)stage, (void)fraction;
    return false;
}

static void a_limit_or_a_cancel_leaves_the_back_end_usable(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene("return sphere(0.9)", NULL);
    zs_field *field = zs_field_create(backend, scene->shape, &interpreted, NULL);
    zs_grid fine = zs_test_grid(1, 512);
    zs_grid coarse = zs_test_grid(1, 64);
    zs_mesh_options limited = {.memory_limit = 12 << 20};
    zs_mesh_options cancelled = {.progress = &(zs_progress){.report = refuse}};
    zs_mesh_summary summary;
    zs_error error;
    assert_false(zs_field_mesh(field, &fine, &limited, &summary, &error));
    assert_int_equal(error.status, ZS_OUT_OF_MEMORY);
    assert_false(zs_field_mesh(field, &fine, &cancelled, &summary, &error));
    assert_int_equal(error.status, ZS_CANCELLED);
    assert_true(zs_field_mesh(field, &coarse, &limited, &summary, &error));
    assert_true(summary.triangles > 0);
    assert_true(zs_backend_describe(backend).working_bytes <= limited.memory_limit);
    zs_field_destroy(field);
    zs_scene_destroy(scene);
}

static void grids_that_cannot_work_are_refused(void **state) {
    (void)state;
    const struct {
        zs_grid_request request;
        const char *cause;
    } cases[] = {
        {{{{0, 0, 0}, {1, 1, 0}}, .resolution = 8}, "along Z"},
        {{{{0, 0, 0}, {1, NAN, 1}}, .resolution = 8}, "along Y"},
        {{{{0, 0, 0}, {1, 1, 1}}, .cell = 1e-6}, "limit"},
        {{{{0, 0, 0}, {1, 1, 1}}, .cell = -1}, "cell size"},
        {{{{1e6, 0, 0}, {1e6 + 1, 1, 1}}, .resolution = 256}, "float32"},
    };
    for (size_t i = 0; i < ZS_COUNT_OF(cases); i++) {
        zs_grid grid;
        zs_error error;
        assert_false(zs_grid_plan(&cases[i].request, &grid, &error));
        assert_non_null(strstr(error.message, cases[i].cause));
    }
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_has_its_volume_and_radial_normals),
        cmocka_unit_test(culling_and_pruning_change_nothing),
        cmocka_unit_test(pruning_to_a_band_changes_nothing),
        cmocka_unit_test(awkward_fields_give_valid_meshes),
        cmocka_unit_test(a_cap_lies_on_the_bounds),
        cmocka_unit_test(slabs_make_up_the_whole),
        cmocka_unit_test(a_limit_or_a_cancel_leaves_the_back_end_usable),
        cmocka_unit_test(grids_that_cannot_work_are_refused),
    };
    backend = zs_test_backend(count > 1 ? arguments[1] : NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(backend);
    return failures;
}
