// The back ends' own sharpening. The argument names the one to test.
#include <stdio.h>
#include <stdlib.h>

#include "support/backends.h"
#include "support/random_tree.h"
#include "support/scenes.h"

static const zs_field_options interpreted = {.evaluator = ZS_EVALUATOR_INTERPRETED};
static const zs_mesh_options sharp = {.normals = true, .sharp = true};
static const char *const drilled =
    "local drill = cylinder(0.475, 4)\n"
    "return (sphere(0.95) * box(1.425) - drill - drill:rotate('x', 90)):rotate({ 1, 2, 3 }, 9)";

static zs_backend *backend;

static bool is_on_crease(const zs_mesh *mesh, size_t vertex) {
    const float *normal = mesh->normals + 3 * vertex;
    return normal[0] == 0 && normal[1] == 0 && normal[2] == 0;
}

static size_t count_crease_vertices(const zs_mesh *mesh) {
    size_t count = 0;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        count += is_on_crease(mesh, vertex);
    }
    return count;
}

static void a_zero_normal_marks_each_vertex_on_an_edge(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene("return box(1.3)", NULL);
    zs_grid grid = zs_test_grid(1, 48);
    zs_mesh mesh = zs_test_mesh(backend, scene->shape, &grid, &interpreted, &sharp);
    assert_near(zs_test_valid(&mesh), 1.3 * 1.3 * 1.3, 1e-5);
    for (size_t vertex = 0; vertex < mesh.vertex_count; vertex++) {
        int faces = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            faces += fabs(fabsf(mesh.positions[3 * vertex + axis]) - 0.65) < 1e-5;
        }
        assert_in_range(faces, 1, 3);
        assert_int_equal(is_on_crease(&mesh, vertex), faces > 1);
    }
    zs_mesh_free(&mesh);
    zs_scene_destroy(scene);
}

static zs_mesh_summary sharpen_scene(const char *text, int resolution, size_t *crease_vertices) {
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_field *field = zs_field_create(backend, scene->shape, &interpreted, NULL);
    zs_grid grid = zs_test_grid(1, resolution);
    zs_mesh_summary summary = {0};
    zs_mesh mesh = {0};
    assert_true(zs_field_mesh(field, &grid, &sharp, &summary, NULL) &&
                zs_backend_take_mesh(backend, &mesh, NULL));
    assert_true(zs_test_valid(&mesh) > 0);
    *crease_vertices = count_crease_vertices(&mesh);
    zs_mesh_free(&mesh);
    zs_field_destroy(field);
    zs_scene_destroy(scene);
    return summary;
}

// Its radius is three cells, so the normals in nearly every cell differ as across a crease.
static void a_thin_rod_is_not_searched_cell_by_cell(void **state) {
    (void)state;
    size_t creased = 0;
    zs_mesh_summary rod =
        sharpen_scene("return capsule({ -0.8, -0.5, -0.3 }, { 0.8, 0.6, 0.4 }, 0.1)", 60, &creased);
    assert_true(rod.patches < rod.vertices / 5);
    assert_int_equal(creased, 0);
}

// The crease runs midway between two layers of samples, where the chords are those of an arc.
static void a_symmetric_shallow_crease_is_no_arc(void **state) {
    (void)state;
    zs_grid grid = zs_test_grid(1, 40);
    char text[160];
    snprintf(text, sizeof text,
             "return (sphere(0.9):move(0, 0, 0.2) * sphere(0.9):move(0, 0, -0.2)):move(0, 0, %.9g)",
             grid.origin[2] + 20.5 * grid.cell);
    size_t creased = 0;
    sharpen_scene(text, 40, &creased);
    double cells_crossed = 8 * sqrt(0.9 * 0.9 - 0.2 * 0.2) / grid.cell;
    assert_near((double)creased, cells_crossed, 4);
}

// A CPU reads a large tree from tapes that hold only near the surface. The slope is steeper than
// it looks, and leaves that band within one edge.
static void tapes_in_a_band_change_no_byte(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene(
        "local parts = {}\n"
        "local function any() return math.random() * 1.6 - 0.8 end\n"
        "for i = 1, 60 do\n"
        "  local part = i % 2 == 0 and box(0.5, 0.2, 0.1) or cone(0.1, 0, 0.6)\n"
        "  parts[i] = part:rotate({ any(), any(), 1 }, 37 * i):move(any(), any(), any())\n"
        "end\n"
        "return union(parts) + implicit(function(x, y) return 9 * (x + x + x + x + x + x + y + 4) "
        "end)",
        NULL);
    zs_grid grid = zs_test_grid(1, 48);
    zs_field_options whole = {.evaluator = ZS_EVALUATOR_INTERPRETED, .no_pruning = true};
    zs_mesh expected = zs_test_mesh(backend, scene->shape, &grid, &whole, &sharp);
    zs_test_same_mesh(zs_test_mesh(backend, scene->shape, &grid, &interpreted, &sharp), &expected);
    zs_mesh_free(&expected);
    zs_scene_destroy(scene);
}

// The CPU has another order of work, other tapes, and no pools to outgrow.
static void back_ends_and_tapes_change_no_byte(void **state) {
    (void)state;
    zs_backend *cpu = zs_backend_open(&(zs_backend_options){ZS_BACKEND_CPU, .threads = 3}, NULL);
    const zs_field_options whole = {.no_pruning = true, .no_culling = true};
    for (int seed = 0; seed < 30; seed++) {
        zs_tree *tree = zs_tree_create(0);
        const zs_node *shape = zs_random_tree(tree, (uint64_t)seed, 2 + seed % 9);
        zs_grid grid = zs_test_grid(1, 33 + seed);
        bool is_slab = seed % 3 == 0;
        zs_mesh_options options = {.normals = seed % 2,
                                   .sharp = seed % 7 != 0,
                                   .projected = seed % 7 < 2,
                                   .first_layer = is_slab,
                                   .layer_count = is_slab ? 3 : 0};
        zs_mesh expected = zs_test_mesh(cpu, shape, &grid, &whole, &options);
        if (!is_slab) {
            zs_test_valid(&expected);
        }
        zs_test_same_mesh(zs_test_mesh(backend, shape, &grid, &interpreted, &options), &expected);
        zs_mesh_free(&expected);
        zs_tree_destroy(tree);
    }
    zs_backend_close(cpu);
}

static void assert_same_as_on_cpu(const char *text, int resolution, zs_evaluator evaluator) {
    zs_backend *cpu = zs_backend_open(&(zs_backend_options){.kind = ZS_BACKEND_CPU}, NULL);
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_grid grid = zs_test_grid(1, resolution);
    zs_field_options options = {.evaluator = evaluator};
    zs_mesh expected = zs_test_mesh(cpu, scene->shape, &grid, NULL, &sharp);
    assert_true(zs_test_valid(&expected) > 0 && count_crease_vertices(&expected) > 0);
    zs_test_same_mesh(zs_test_mesh(backend, scene->shape, &grid, &options, &sharp), &expected);
    zs_mesh_free(&expected);
    zs_scene_destroy(scene);
    zs_backend_close(cpu);
}

// In a culled brick a GPU reads a wide union from a coarsely pruned tape, and on a large mesh of a
// small tree it reads the field from printed source.
static void a_gpus_short_cuts_change_no_byte(void **state) {
    (void)state;
    if (zs_backend_describe(backend).kind != ZS_BACKEND_CUDA) {
        skip();
    }
    assert_same_as_on_cpu(
        "local parts = {}\n"
        "for i = 1, 1500 do\n"
        "  local part = i % 2 == 0 and box(0.1, 0.05, 0.02) or cone(0.03, 0, 0.2)\n"
        "  local x, y, z = math.random() - 0.5, math.random() - 0.5, math.random() - 0.5\n"
        "  parts[i] = part:rotate({ i % 2, i % 3, 1 }, 37 * i):move(2 * x, 2 * y, 2 * z)\n"
        "end\n"
        "return union(parts)",
        256, ZS_EVALUATOR_INTERPRETED);
    assert_same_as_on_cpu("local sin, cos = math.sin, math.cos\n"
                          "return sphere(0.95) * implicit(function(x, y, z)\n"
                          "  x, y, z = 25 * x, 25 * y, 25 * z\n"
                          "  local wave = sin(x) * cos(y) + sin(y) * cos(z) + sin(z) * cos(x)\n"
                          "  return math.abs(wave) / 43 - 0.008\n"
                          "end)",
                          400, ZS_EVALUATOR_COMPILED);
}

// Projecting every vertex leaves no brick out of the search.
static void screening_misses_no_small_detail(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene(
        "local pits = cylinder(0.035, 0.06):move(-0.6, 0, 0.3):array(6, { 0.23, 0.017, 0 })\n"
        "local groove = box(1.2, 0.03, 0.04):move(0, 0.41, 0.3)\n"
        "return (box(1.6, 1.2, 0.6) - pits - groove):rotate('x', 5)",
        NULL);
    zs_grid grid = zs_test_grid(1, 128);
    zs_mesh_options thorough = {.normals = true, .sharp = true, .projected = true};
    zs_mesh screened = zs_test_mesh(backend, scene->shape, &grid, &interpreted, &sharp);
    zs_mesh expected = zs_test_mesh(backend, scene->shape, &grid, &interpreted, &thorough);
    assert_true(count_crease_vertices(&expected) > 1000);
    assert_int_equal(count_crease_vertices(&screened), count_crease_vertices(&expected));
    assert_near(zs_test_valid(&screened), zs_test_valid(&expected), 1e-6);
    zs_mesh_free(&screened);
    zs_mesh_free(&expected);
    zs_scene_destroy(scene);
}

// The ball has no creases, so the end of the mesh has to fill the holes that the specks leave.
static void small_components_leave_no_holes_in_the_arrays(void **state) {
    (void)state;
    zs_scene *scene =
        zs_test_scene("local specks = sphere(0.3):move(-14, -13, -14):array(5, { 7, 0, 7 })\n"
                      "return sphere(11) - sphere(0.3) + specks + box(0.5):move(14, 2, -12)",
                      NULL);
    zs_grid grid = zs_test_grid(16, 32);
    zs_field *field = zs_field_create(backend, scene->shape, &interpreted, NULL);
    zs_mesh_summary plain = {0};
    zs_mesh_summary summary = {0};
    zs_mesh mesh = {0};
    assert_true(zs_field_mesh(field, &grid, NULL, &plain, NULL) &&
                zs_field_mesh(field, &grid, &sharp, &summary, NULL) &&
                zs_backend_take_mesh(backend, &mesh, NULL));
    assert_int_equal(summary.small_components, 7);
    assert_int_equal(mesh.vertex_count, plain.vertices - 6 * summary.small_components);
    assert_int_equal(mesh.triangle_count, plain.triangles - 8 * summary.small_components);
    assert_near(zs_test_valid(&mesh), 4 * M_PI / 3 * 11 * 11 * 11, 30);
    for (size_t vertex = 0; vertex < mesh.vertex_count; vertex++) {
        double outward = 0;
        for (size_t i = 3 * vertex; i < 3 * vertex + 3; i++) {
            outward += mesh.positions[i] * mesh.normals[i];
        }
        assert_near(outward, 11, 0.02);
    }
    zs_mesh_free(&mesh);
    zs_field_destroy(field);
    zs_scene_destroy(scene);
}

// Repair has much to do here, and straight rows of vertices to make flat triangles of.
static void clutter_as_fine_as_the_grid_stays_valid(void **state) {
    (void)state;
    const char *text = "local parts = {}\n"
                       "for i = 1, 300 do\n"
                       "  local part = box(0.3 + i % 5, 0.4 + i % 3, 0.2 + i % 7 / 4):rotate({ i "
                       "% 2, i % 3, 1 }, 37 * i)\n"
                       "  parts[i] = part:move(i * 7.3 % 17, i * 3.7 % 13, i * 5.1 % 11)\n"
                       "end\n"
                       "return union(parts):move(-8, -6, -5)";
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_field *field = zs_field_create(backend, scene->shape, &interpreted, NULL);
    for (int resolution = 40; resolution < 80; resolution += 13) {
        zs_grid grid = zs_test_grid(10, resolution);
        zs_mesh_summary plain = {0};
        zs_mesh_summary summary = {0};
        zs_mesh mesh = {0};
        assert_true(zs_field_mesh(field, &grid, NULL, &plain, NULL) &&
                    zs_field_mesh(field, &grid, &sharp, &summary, NULL) &&
                    zs_backend_take_mesh(backend, &mesh, NULL));
        assert_true(zs_test_valid(&mesh) > 0 && summary.repaired > plain.triangles / 2);
        // Twice the Euler number, of which a small component has 4.
        assert_int_equal(2 * summary.vertices - summary.triangles + 4 * summary.small_components,
                         2 * plain.vertices - plain.triangles);
        zs_mesh_free(&mesh);
    }
    zs_field_destroy(field);
    zs_scene_destroy(scene);
}

// A new back end has too little room for so many features, and grows its arrays midway.
static void normals_change_no_vertex(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene(drilled, NULL);
    zs_grid grid = zs_test_grid(1, 64);
    zs_mesh expected = zs_test_mesh(backend, scene->shape, &grid, &interpreted, &sharp);
    assert_true(count_crease_vertices(&expected) > expected.vertex_count / 16);
    free(expected.normals);
    expected.normals = NULL;
    zs_backend *fresh = zs_test_backend(zs_backend_describe(backend).name);
    zs_mesh_options bare = {.sharp = true};
    zs_test_same_mesh(zs_test_mesh(fresh, scene->shape, &grid, &interpreted, &bare), &expected);
    zs_backend_close(fresh);
    zs_mesh_free(&expected);
    zs_scene_destroy(scene);
}

// Lends the arrays of a larger mesh, and notes the counts in it.
static bool lend_arrays(void *user, zs_mesh *mesh, zs_error *error) {
    (void)error;
    zs_mesh *lent = user;
    assert_true(mesh->vertex_count <= lent->vertex_count &&
                mesh->triangle_count <= lent->triangle_count);
    lent->vertex_count = mesh->vertex_count;
    lent->triangle_count = mesh->triangle_count;
    *mesh = *lent;
    return true;
}

static void a_target_gets_the_same_mesh(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene(drilled, NULL);
    zs_grid grid = zs_test_grid(1, 40);
    zs_grid finer = zs_test_grid(1, 56);
    zs_backend *lender = zs_test_backend(zs_backend_describe(backend).name);
    zs_field *filler = zs_field_create(lender, scene->shape, &interpreted, NULL);
    assert_true(zs_field_mesh(filler, &finer, &(zs_mesh_options){.normals = true}, NULL, NULL));
    zs_mesh lent = zs_backend_peek_mesh(lender);
    zs_mesh_options options = {.normals = true, .sharp = true, .target = {lend_arrays, &lent}};
    assert_int_equal(
        zs_test_mesh(backend, scene->shape, &grid, &interpreted, &options).vertex_count, 0);
    zs_mesh written = {0};
    assert_true(zs_backend_take_mesh(lender, &written, NULL));
    written.vertex_count = lent.vertex_count;
    written.triangle_count = lent.triangle_count;
    zs_mesh expected = zs_test_mesh(backend, scene->shape, &grid, &interpreted, &sharp);
    zs_test_same_mesh(written, &expected);
    zs_mesh_free(&expected);
    zs_field_destroy(filler);
    zs_backend_close(lender);
    zs_scene_destroy(scene);
}

static void any_limit_gives_the_same_mesh_or_a_refusal(void **state) {
    (void)state;
    zs_scene *scene = zs_test_scene(drilled, NULL);
    zs_grid grid = zs_test_grid(1, 48);
    zs_mesh expected = zs_test_mesh(backend, scene->shape, &grid, &interpreted, &sharp);
    zs_field *field = zs_field_create(backend, scene->shape, &interpreted, NULL);
    zs_mesh_options options = {.normals = true, .sharp = true, .memory_limit = 256 << 10};
    zs_error error;
    while (!zs_field_mesh(field, &grid, &options, NULL, &error)) {
        assert_int_equal(error.status, ZS_OUT_OF_MEMORY);
        options.memory_limit += options.memory_limit / 4;
    }
    assert_in_range(zs_backend_describe(backend).working_bytes, 256 << 10, options.memory_limit);
    zs_mesh mesh = {0};
    assert_true(zs_backend_take_mesh(backend, &mesh, NULL));
    zs_test_same_mesh(mesh, &expected);
    zs_mesh_free(&expected);
    zs_field_destroy(field);
    zs_scene_destroy(scene);
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_zero_normal_marks_each_vertex_on_an_edge),
        cmocka_unit_test(a_thin_rod_is_not_searched_cell_by_cell),
        cmocka_unit_test(a_symmetric_shallow_crease_is_no_arc),
        cmocka_unit_test(tapes_in_a_band_change_no_byte),
        cmocka_unit_test(back_ends_and_tapes_change_no_byte),
        cmocka_unit_test(a_gpus_short_cuts_change_no_byte),
        cmocka_unit_test(screening_misses_no_small_detail),
        cmocka_unit_test(small_components_leave_no_holes_in_the_arrays),
        cmocka_unit_test(clutter_as_fine_as_the_grid_stays_valid),
        cmocka_unit_test(normals_change_no_vertex),
        cmocka_unit_test(a_target_gets_the_same_mesh),
        cmocka_unit_test(any_limit_gives_the_same_mesh_or_a_refusal),
    };
    backend = zs_test_backend(count > 1 ? arguments[1] : NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(backend);
    return failures;
}
