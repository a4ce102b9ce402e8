// What a program needs to draw a solid: meshes in its own arrays, rays, occlusion and PNG files.
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/error.h"
#include "support/check.h"
#include "support/solids.h"

enum {
    SIDE = 32,
    MIDDLE = SIDE / 2 * SIDE + SIDE / 2,
};

// Looks along +Y from 10 away, at 0.2 mm a pixel.
static const zs_camera FRONT = {{0, -10, 0}, {1, 0, 0}, {0, 0, 1}, {0, 1, 0}, 0.2F, 0, SIDE, SIDE};

static bool allocate_arrays(void *user, zs_mesh *mesh, zs_error *error) {
    (void)error;
    zs_mesh_free(user);
    mesh->positions = malloc(mesh->vertex_count * sizeof(float[3]));
    mesh->normals = malloc(mesh->vertex_count * sizeof(float[3]));
    mesh->colors = malloc(mesh->vertex_count * 4);
    mesh->indices = malloc(mesh->triangle_count * sizeof(uint32_t[3]));
    *(zs_mesh *)user = *mesh;
    return true;
}

static bool refuse_arrays(void *user, zs_mesh *mesh, zs_error *error) {
    (void)user, (void)mesh;
    return zs_fail(error, "no room here");
}

static void check_mesh_into(zs_solid *solid, zs_job job, bool resident) {
    job.size = sizeof job;
    job.resolution = 20;
    zs_mesh expected;
    assert_true(zs_solid_mesh(solid, &job, &expected, NULL, NULL));
    job.normals = job.colors = true;
    zs_mesh mesh = {0};
    zs_mesh_buffers buffers = {sizeof buffers, allocate_arrays, &mesh, resident};
    zs_box extent;
    zs_outcome outcome = {.size = sizeof outcome};
    assert_true(zs_solid_mesh_into(solid, &job, &buffers, &extent, &outcome, NULL));
    assert_int_equal(outcome.triangles, expected.triangle_count);
    assert_int_equal(mesh.vertex_count, expected.vertex_count);
    assert_memory_equal(mesh.positions, expected.positions, mesh.vertex_count * sizeof(float[3]));
    assert_memory_equal(mesh.indices, expected.indices, mesh.triangle_count * sizeof(uint32_t[3]));
    for (size_t vertex = 0; vertex < mesh.vertex_count; vertex++) {
        assert_memory_equal(mesh.colors + 4 * vertex, ((uint8_t[]){255, 0, 0, 255}), 4);
        float outward = mesh.positions[3 * vertex] - 3;
        assert_near(mesh.normals[3 * vertex], outward / 2, 0.02);
    }
    assert_near(extent.low[0], 1, 0.05);
    assert_near(extent.high[2], 2, 0.05);
    assert_false(outcome.clipped);
    zs_mesh_free(&mesh);
    zs_mesh_free(&expected);
}

static void a_mesh_is_the_same_in_the_callers_arrays(void **state) {
    (void)state;
    zs_test_solid ball = zs_test_solid_open("return sphere(2):move(3, 0, 0):color('#ff0000')");
    zs_device *cpu =
        zs_device_open(&(zs_device_options){sizeof(zs_device_options), "cpu", 1}, NULL);
    zs_solid *on_cpu = zs_solid_create(cpu, ball.model, NULL, NULL);
    const zs_job jobs[] = {{0}, {.sharp = true}, {.tolerance = 0.01}};
    for (int i = 0; i < 3; i++) {
        check_mesh_into(ball.solid, jobs[i], false);
        check_mesh_into(on_cpu, jobs[i], true); // There, resident arrays are the host's.
    }
    zs_solid_destroy(on_cpu);
    zs_device_close(cpu);
    zs_test_solid_close(&ball);
}

static void meshing_into_arrays_tells_what_went_wrong(void **state) {
    (void)state;
    zs_test_solid ball = zs_test_solid_open("return sphere(2)");
    zs_mesh_buffers buffers = {sizeof buffers, .reserve = refuse_arrays};
    zs_job job = {sizeof job, .resolution = 128};
    zs_error error;
    assert_false(zs_solid_mesh_into(ball.solid, &job, NULL, NULL, NULL, NULL));
    assert_false(zs_solid_mesh_into(ball.solid, &job, &buffers, NULL, NULL, &error));
    assert_string_equal(error.message, "no room here");
    job.memory = 1 << 16;
    assert_false(zs_solid_mesh_into(ball.solid, &job, &buffers, NULL, NULL, &error));
    assert_int_equal(error.status, ZS_OUT_OF_MEMORY);

    job = (zs_job){sizeof job, &(zs_box){{5, 5, 5}, {6, 6, 6}}, .resolution = 8};
    zs_outcome outcome = {.size = sizeof outcome, .triangles = 1};
    assert_true(zs_solid_mesh_into(ball.solid, &job, &buffers, NULL, &outcome, NULL));
    assert_int_equal(outcome.triangles, 0);
    job.bounds = &(zs_box){{0, 0, 0}, {6, 6, 6}};
    assert_true(zs_solid_mesh_resident(ball.solid, &job, NULL, &outcome, NULL) && outcome.clipped);
    zs_test_solid_close(&ball);
}

static void a_grid_is_planned_without_meshing(void **state) {
    (void)state;
    zs_test_solid bar = zs_test_solid_open("return { box(8, 2, 2), cell = 0.25 }");
    zs_outcome grid = {.size = sizeof grid};
    assert_true(zs_solid_plan(bar.solid, NULL, &grid, NULL));
    assert_true(grid.cell == 0.25 && grid.resolution == 32 && grid.triangles == 0);
    assert_true(zs_solid_plan(bar.solid, &(zs_job){sizeof(zs_job), .resolution = 16}, &grid, NULL));
    assert_near(grid.cell, 0.5, 1e-4);
    assert_near(grid.bounds.high[0], 4, 1e-3);
    zs_test_solid_close(&bar);
}

static void rays_find_depths_and_add_up(void **state) {
    (void)state;
    static zs_pixel pixels[2][SIDE * SIDE];
    zs_test_solid cube = zs_test_solid_open("return box(4)");
    zs_job job = {sizeof job, .resolution = 16};
    zs_view view = {FRONT, .floor = -2, .size = 7};
    assert_true(zs_solid_trace(cube.solid, &job, &view, 0, 3, pixels[0], NULL));
    assert_near(pixels[0][MIDDLE].depth, 8, 0.01);
    assert_true(pixels[0][MIDDLE].color[3] == 255 && pixels[0][0].depth == ZS_NO_DEPTH);
    assert_true(zs_solid_trace(cube.solid, &job, &view, 0, 1, pixels[1], NULL));
    assert_true(zs_solid_trace(cube.solid, &job, &view, 1, 2, pixels[1], NULL));
    assert_memory_equal(pixels[0], pixels[1], sizeof pixels[0]);

    view.section = (zs_section){{0, -1, 0}, 0.5F};
    assert_true(zs_solid_trace(cube.solid, &job, &view, 0, 1, pixels[0], NULL));
    assert_near(pixels[0][MIDDLE].depth, 9.5, 0.01);
    assert_false(zs_solid_trace(cube.solid, &job, &view, 0, 0, pixels[0], NULL));
    view.camera.width = -1;
    assert_false(zs_solid_trace(cube.solid, &job, &view, 0, 1, pixels[0], NULL));
    zs_test_solid_close(&cube);
}

static void a_pit_is_occluded_and_a_plane_is_open(void **state) {
    (void)state;
    float depths[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        depths[i] = i == MIDDLE ? 8.3F : 8;
    }
    zs_device *device = zs_device_open(NULL, NULL);
    assert_true(zs_device_occlusion(device, NULL, 0, 0, NULL, NULL));
    assert_true(zs_device_occlusion(device, &FRONT, 7, 9, depths, NULL));
    assert_near(depths[2 * SIDE + 2], 1, 0.01);
    assert_true(depths[MIDDLE] < 0.9);
    zs_device_close(device);
}

static void only_a_gpu_takes_gl_buffers(void **state) {
    (void)state;
    zs_device *cpu =
        zs_device_open(&(zs_device_options){sizeof(zs_device_options), "cpu", 1}, NULL);
    zs_error error;
    assert_null(zs_gl_buffer_register(cpu, 1, &error));
    assert_non_null(strstr(error.message, "CUDA"));
    zs_gl_buffer_unregister(NULL);
    zs_device_close(cpu);
}

// Reads a picture of SIDE by SIDE, and removes its file.
static void take_png(const char *path, uint8_t pixels[SIDE * SIDE][4]) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_true(image.width == SIDE && image.height == SIDE);
    image.format = PNG_FORMAT_RGBA;
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    unlink(path);
}

static void pictures_are_written_as_png(void **state) {
    (void)state;
    char path[] = "/tmp/zeroset-test-XXXXXX";
    close(mkstemp(path));
    uint8_t pixels[SIDE * SIDE][4];
    const uint8_t colors[SIDE * SIDE][3] = {[SIDE + 2] = {10, 20, 30}};
    assert_true(zs_picture_save((const uint8_t *)colors, SIDE, SIDE, path, NULL));
    take_png(path, pixels);
    assert_memory_equal(pixels[SIDE + 2], ((uint8_t[]){10, 20, 30, 255}), 4);

    zs_test_solid bar = zs_test_solid_open("return box(4, 1, 2):color('#ff0000')");
    zs_job job = {sizeof job, .resolution = 16};
    zs_render_options options = {
        sizeof options, "front",      .zoom = 0.5 / 0.86,   .width = SIDE,
        .height = SIDE, .samples = 1, .orthographic = true, .transparent = true};
    zs_render_outcome outcome = {.size = sizeof outcome};
    assert_true(zs_solid_render(bar.solid, &job, &options, path, &outcome, NULL));
    assert_true(outcome.width == SIDE && outcome.samples == 1);
    take_png(path, pixels);
    int covered = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        covered += pixels[i][3] == 255 && pixels[i][0] > 2 * pixels[i][2];
    }
    assert_int_equal(covered, SIDE / 2 * (SIDE / 4)); // Unzoomed, it would fill 0.86 of the width.

    const zs_render_options wrong[] = {{sizeof options, .view = "above"},
                                       {sizeof options, .zoom = -1},
                                       {sizeof options, .width = ZS_LARGEST_PICTURE + 1},
                                       {sizeof options, .samples = ZS_MOST_SAMPLES + 1}};
    for (int i = 0; i < 4; i++) {
        assert_false(zs_solid_render(bar.solid, &job, &wrong[i], path, NULL, NULL));
    }
    assert_int_not_equal(access(path, F_OK), 0);
    zs_test_solid_close(&bar);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_is_the_same_in_the_callers_arrays),
        cmocka_unit_test(meshing_into_arrays_tells_what_went_wrong),
        cmocka_unit_test(a_grid_is_planned_without_meshing),
        cmocka_unit_test(rays_find_depths_and_add_up),
        cmocka_unit_test(a_pit_is_occluded_and_a_plane_is_open),
        cmocka_unit_test(only_a_gpu_takes_gl_buffers),
        cmocka_unit_test(pictures_are_written_as_png),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
