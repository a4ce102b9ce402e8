#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "checks.h"
#include "engine/base/array.h"
#include "engine/base/file.h"
#include "engine/base/text.h"
#include "support/random_tree.h"

#define SAMPLES ZS_SOURCE_FOLDER "/tests/fuzz/meshes/"
#define CORNERS "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 0 0 4\nv 4 0 4\nv 4 4 4\nv 0 4 4\n"
#define WALLS "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
#define CUBE CORNERS WALLS "f 4 3 2 1\nf 5 6 7 8\n"

static const char WEDGE_OBJ[] =
    "mtllib a.mtl\nv 0 0 0 1 0 0\nv 4. 0 0\nv 0 +4e0 0 # far\nv 0 0 4,0\n"
    "vt 0 0\nvn 0 0 1\ng f\nl 1 2\nf 1/1 3/1 2/1\nf -4//1 -3//1 -1//1\n"
    "f 2/1/1 3/1/1 \\\n 4/1/1\nf 1 4 3";

static void check_wedge(const char *name, const char *bytes, size_t size) {
    char text[128];
    snprintf(text, sizeof text, "return import_mesh('%s')", name);
    assert_true(zs_file_write(name, bytes, size, NULL));
    zs_scene *scene = zs_test_scene(text, NULL);
    assert_int_equal(scene->warning_count, 0);
    assert_near(zs_test_value(scene->shape, 0.5, 1, 1), -0.5, 1e-9);
    assert_near(zs_test_value(scene->shape, 2, 2, 3), sqrt(3), 1e-9);
    assert_near(zs_test_value(scene->shape, 7, -4, 0), 5, 1e-9);
    zs_scene_destroy(scene);
}

static void check_saved_forms(const char *name, const char *clean) {
    check_wedge(name, clean, strlen(clean));
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        zs_text saved = {0};
        zs_text_add(&saved, is_wide ? "\xff\xfe" : "\xef\xbb\xbf");
        for (const char *own = clean; *own; own++) {
            const char same[] = {*own, '\0'};
            const char *ending = own > clean && own[-1] == '\\' ? "\r\n" : " \r\n\r\n";
            for (const char *c = *own == '\n' ? ending : *own == ' ' ? "\t " : same; *c; c++) {
                zs_text_append(&saved, (char[]){*c, '\0'}, 1 + is_wide);
            }
        }
        check_wedge(name, saved.bytes, saved.length);
        zs_text_free(&saved);
    }
}

static void text_formats_read_as_people_save_them(void **state) {
    (void)state;
    char *stl = zs_file_read(SAMPLES "wedge.stl", SIZE_MAX, NULL, NULL);
    char *ply = zs_file_read(SAMPLES "wedge.ply", SIZE_MAX, NULL, NULL);
    check_saved_forms("pièce 1.OBJ", WEDGE_OBJ);
    check_saved_forms("wedge.STL", stl);
    check_saved_forms("wedge.ply", ply);
    zs_save_text("cut.stl", strndupa(stl, 300));
    zs_test_refusal("import_mesh('cut.stl')", NULL, "cut short");
    zs_save_text("cut.ply", strndupa(ply, strlen(ply) - 4));
    zs_test_refusal("import_mesh('cut.ply')", NULL, "cut short");
    free(stl);
    free(ply);
}

static void strips_and_spaced_keywords_are_read(void **state) {
    (void)state;
    static const char *const strips[] = {"6 0 2 1 3 0 2", "10 0 2 1 3 -1 1 3 0 2 -1",
                                         "10 0 2 1 3 3 1 1 3 0 2"};
    for (size_t i = 0; i < ZS_COUNT_OF(strips); i++) {
        char ply[512];
        snprintf(ply, sizeof ply,
                 "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
                 "property float z\nelement tristrips 1\nproperty list int int vertex_indices\n"
                 "end_header\n0 0 0\n4 0 0\n0 4 0\n0 0 4\n%s\n",
                 strips[i]);
        check_wedge("strips.ply", ply, strlen(ply));
    }
    zs_save_text("stray.ply", "ply\nelement vertex 0\nproperty float x\nproperty float y\nproperty "
                              "float z\nelement\xc2\xa0"
                              "face 0\nend_header\n");
    zs_test_refusal("import_mesh('stray.ply')", NULL, "stray.ply:6: no faces");
#define FACET(a, b, c)                                                                             \
    "facet normal 0 0 0\nouter loop\nvertex " a "\nvertex " b "\nvertex " c                        \
    "\nend loop\nEND FACET\n"
    check_saved_forms("spaced.stl",
                      "solid end vertex\n" FACET("0 0 0", "0 4 0", "4 0 0")
                          FACET("0 0 0", "4 0 0", "0 0 4") FACET("4 0 0", "0 4 0", "0 0 4")
                              FACET("0 0 0", "0 0 4", "0 4 0") "end solid end vertex\n");
}

static void binary_formats_are_read_whole_or_refused(void **state) {
    (void)state;
    static const float faces[4][9] = {{0, 0, 0, 0, 4, 0, 4, 0, 0},
                                      {0, 0, 0, 4, 0, 0, 0, 0, 4},
                                      {4, 0, 0, 0, 4, 0, 0, 0, 4},
                                      {-0.0f, 0, 0, 0, 0, 4, 0, 4, 0}};
    char stl[84 + 4 * 50 + 2] = "solid, though it is binary";
    for (int i = 0; i < 4; i++) {
        memcpy(stl + 84 + 50 * i + 12, faces[i], sizeof faces[i]);
    }
    check_wedge("streamed.stl", stl, sizeof stl - 2);
    stl[80] = 4;
    check_wedge("binary.stl", stl, sizeof stl - 2);
    assert_true(zs_file_write("long.stl", stl, sizeof stl, NULL));
    zs_check_warning("return import_mesh('long.stl')", "ignored (2)");
    assert_true(zs_file_write("short.stl", stl, sizeof stl - 9, NULL));
    zs_test_refusal("import_mesh('short.stl')", NULL, "announces 4 triangles and holds 3");

    size_t size = 0;
    char *ply = zs_file_read(SAMPLES "binary.ply", SIZE_MAX, &size, NULL);
    check_wedge("binary.ply", ply, size);
    assert_true(zs_file_write("short.ply", ply, size - 1, NULL));
    zs_test_refusal("import_mesh('short.ply')", NULL, "cut short");
    free(ply);
}

static void check_repaired_cube(const char *obj, const char *warning) {
    zs_save_text("cube.obj", obj);
    zs_check_warning("return import_mesh('cube.obj')", warning);
    zs_check_solid("return import_mesh('cube.obj'):shell(1)", 56, 0.5, 4);
}

static void defects_are_repaired_with_a_warning(void **state) {
    (void)state;
    check_repaired_cube(CUBE, NULL);
    check_repaired_cube(CORNERS WALLS, "holes were closed (2)");
    check_repaired_cube(CORNERS "f 1 2 3 4\n" WALLS "f 5 6 7 8\n", "turned over (2)");
    check_repaired_cube(CUBE "f 1 1 2\n", "dropped (1)");
    check_repaired_cube(CUBE CUBE, "more than two triangles");
    check_repaired_cube(CORNERS "v 0 4.00001 4\n" WALLS "f 4 3 2 1\nf 5 6 7 9\n", "joined");
    check_repaired_cube(CORNERS "v 2 4 4\n" WALLS "f 4 3 2 1\nf 5 6 7\nf 5 7 9\nf 5 9 8\n",
                        "holes");
    check_repaired_cube(
        CORNERS "f 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\nf 1 2 3 4\nf 8 7 6 5\n", "inside out");
    check_repaired_cube(CUBE "f 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\nf 1 2 3 4\nf 8 7 6 5\n",
                        "two-sided faces were dropped (12)");
    check_repaired_cube(CUBE "f 5 6 2 1\nf 6 7 3 2\n", "two-sided faces were dropped (4)");
}

static void overlapping_shells_are_united(void **state) {
    (void)state;
    zs_save_text("two.obj", CUBE "v 2 1 1\nv 7 1 1\nv 2 3 1\nv 2 1 3\n"
                                 "f 9 11 10\nf 9 10 12\nf 10 11 12\nf 9 12 11\n");
    zs_check_solid("return import_mesh('two.obj')", 64.72, 0.5, 2);
    zs_check_solid("return import_mesh('two.obj', { tolerance = 0.02 })", 64.72, 0.5, 2);
}

static void a_mirrored_twin_is_solid_too(void **state) {
    (void)state;
    zs_save_text(
        "twins.obj", CUBE
        "v -1 0 0\nv -5 0 0\nv -5 4 0\nv -1 4 0\nv -1 0 4\nv -5 0 4\nv -5 4 4\nv -1 4 4\n"
        "f 9 10 14 13\nf 10 11 15 14\nf 11 12 16 15\nf 12 9 13 16\nf 12 11 10 9\nf 13 14 15 16\n");
    zs_check_solid("return import_mesh('twins.obj')", 128, 0.5, 4);
}

static void a_concave_face_stays_within_its_sides(void **state) {
    (void)state;
    zs_save_text("dart.obj", "v 0 0 0\nv 4 2 0\nv 8 0 0\nv 4 6 0\nv 4 4 3\n"
                             "f 3 2 1 4\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n");
    zs_test_script("assert(import_mesh('dart.obj'):at(4, 0.5, 0) > 1)");
}

static void save_torus(void) {
    enum {
        STEPS = 80
    };
    zs_text obj = {0};
    for (int i = 0; i < STEPS * STEPS; i++) {
        int ring = i / STEPS;
        double u = 2 * M_PI * ring / STEPS;
        double v = 2 * M_PI * (i % STEPS) / STEPS;
        double radius = 7 + 3 * cos(v);
        zs_text_format(&obj, "v %f %f %f\n", radius * cos(u), radius * sin(u), 3 * sin(v));
    }
    for (int i = 0; i < STEPS * STEPS; i++) {
        int next = i - i % STEPS + (i + 1) % STEPS;
        zs_text_format(&obj, "f %d %d %d %d\n", i + 1, (i + STEPS) % (STEPS * STEPS) + 1,
                       (next + STEPS) % (STEPS * STEPS) + 1, next + 1);
    }
    zs_save_text("torus.obj", obj.bytes);
    zs_text_free(&obj);
}

static void check_error_bound(const char *name, double tolerance) {
    char text[256];
    snprintf(text, sizeof text,
             "return { parts = { a = import_mesh('%s', { tolerance = 0 }),"
             " b = import_mesh('%s', { tolerance = %g }) } }",
             name, name, tolerance);
    zs_scene *scene = zs_test_scene(text, NULL);
    const double *box = scene->parts[0].shape->arguments;
    uint64_t seed = 0;
    for (int i = 0; i < 5000; i++) {
        double p[3];
        for (int axis = 0; axis < 3; axis++) {
            p[axis] =
                box[axis] + box[axis + 3] * zs_random_between(&seed, -1.1, 1.1) * (i % 9 ? 1 : 2);
        }
        double exact = zs_test_value(scene->parts[0].shape, p[0], p[1], p[2]);
        assert_near(zs_test_value(scene->parts[1].shape, p[0], p[1], p[2]), exact,
                    tolerance + 0.03 * fabs(exact));
    }
    zs_scene_destroy(scene);
}

static void sampling_keeps_its_error_bound(void **state) {
    (void)state;
    save_torus();
    zs_save_text("cube.obj", CUBE);
    check_error_bound("torus.obj", 0.02);
    check_error_bound("cube.obj", 0.01);
    zs_check_solid("return import_mesh('torus.obj')", 2 * M_PI * M_PI * 7 * 9, 0.5, 0);
}

static void sampling_finds_a_pit_between_its_samples(void **state) {
    (void)state;
    zs_save_text("pit.obj", CORNERS "v 1.3 1.3 4\nv 1.4 1.3 4\nv 1.4 1.4 4\nv 1.3 1.4 4\n"
                                    "v 1.35 1.35 3.96\n" WALLS "f 4 3 2 1\n"
                                    "f 5 6 10 9\nf 6 7 11 10\nf 7 8 12 11\nf 8 5 9 12\n"
                                    "f 9 10 13\nf 10 11 13\nf 11 12 13\nf 12 9 13\n");
    zs_test_script(
        "near(import_mesh('pit.obj', { tolerance = 0.008 }):at(1.35, 1.35, 3.96), 0, 0.008)");
}

static void the_forms_are_sound(void **state) {
    (void)state;
    save_torus();
    zs_save_text("cube.obj", CUBE);
    zs_check_forms("return import_mesh('cube.obj')");
    zs_check_forms("return import_mesh('cube.obj', { tolerance = 0.02 })");
    zs_check_forms("return import_mesh('torus.obj', { tolerance = 0.05 })");
}

static void mistakes_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "is empty"},
        {CORNERS, "no faces"},
        {CORNERS "f 1 2 3\n", "no volume"},
        {CORNERS "f 1 2 3 4\nf 4 3 2 1\n", "give a surface a thickness"},
        {CORNERS "f 1 2 9\n", "bad.obj:9: a face names a vertex"},
        {CORNERS "f 0 1 2\n", "a face names a vertex"},
        {CUBE "f 1 2", "cut short"},
        {"v 1 2 three\n", "bad.obj:1: 'three' is not a number"},
        {"v 1 2 nan\n", "not within 1e12"},
    };
    for (size_t i = 0; i < ZS_COUNT_OF(cases); i++) {
        zs_save_text("bad.obj", cases[i][0]);
        zs_test_refusal("import_mesh('bad.obj')", NULL, cases[i][1]);
    }
    zs_save_text("cube.step", CUBE);
    zs_save_text("cube.obj", CUBE);
    zs_test_refusal("import_mesh('cube.step')", NULL, ".stl, .obj or .ply");
    zs_test_refusal("import_mesh('../cube.obj')", NULL, "outside the scene's folder");
    zs_test_refusal("import_mesh('cube.obj', { tolerance = 1e-9 })", NULL, "at least");
    zs_test_refusal("import_mesh('cube.obj', { tolerance = 5e-5 })",
                    &(zs_scene_options){.limits.script_seconds = 0.05}, "time limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_formats_read_as_people_save_them),
        cmocka_unit_test(strips_and_spaced_keywords_are_read),
        cmocka_unit_test(binary_formats_are_read_whole_or_refused),
        cmocka_unit_test(defects_are_repaired_with_a_warning),
        cmocka_unit_test(overlapping_shells_are_united),
        cmocka_unit_test(a_mirrored_twin_is_solid_too),
        cmocka_unit_test(a_concave_face_stays_within_its_sides),
        cmocka_unit_test(sampling_keeps_its_error_bound),
        cmocka_unit_test(sampling_finds_a_pit_between_its_samples),
        cmocka_unit_test(the_forms_are_sound),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, zs_enter_scratch_folder, zs_leave_scratch_folder);
}
