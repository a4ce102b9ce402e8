#include "scenes.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/text.h"
#include "engine/model/bounds/bounds.h"
#include "engine/model/evaluate/reference.h"
#include "random_tree.h"
#include "runtime/host/runtime.h"

zs_scene_options zs_test_options(const zs_scene_options *options) {
    zs_scene_options full = options ? *options : (zs_scene_options){0};
    full.mesher.mesh = zs_mesh_for_scene;
    if (full.limits.script_seconds == 0) {
        full.limits.script_seconds = 600; // A slow or sanitized build must not fail by its speed.
    }
    return full;
}

static zs_scene *run(const char *text, const char *path, const zs_scene_options *options) {
    zs_error error;
    zs_scene_options full = zs_test_options(options);
    zs_scene *scene = zs_scene_run(text, path, &full, &error);
    if (!scene) {
        fail_msg("%s\nin: %s", error.message, text);
    }
    return scene;
}

zs_scene *zs_test_scene(const char *text, const zs_scene_options *options) {
    return run(text, "test.lua", options);
}

zs_scene *zs_test_example(const char *text) {
    return run(text, ZS_SOURCE_FOLDER "/scenes/example.lua", NULL);
}

void zs_test_script(const char *text) {
    zs_text whole = {0};
    zs_text_format(&whole,
                   "local function near(a, b, tolerance)"
                   "  if not (math.abs(a - b) <= (tolerance or 1e-9)) then"
                   "    error(a .. ' is not near ' .. b, 2) end end %s\nreturn sphere(1)",
                   text);
    assert_false(whole.failed);
    zs_scene_destroy(zs_test_scene(whole.bytes, NULL));
    zs_text_free(&whole);
}

void zs_test_refusal(const char *text, const zs_scene_options *options, const char *part) {
    zs_error error = {0};
    zs_scene_options full = zs_test_options(options);
    if (zs_scene_run(text, "test.lua", &full, &error)) {
        fail_msg("accepted: %s", text);
    }
    if (!strstr(error.message, part)) {
        fail_msg("\"%s\" lacks \"%s\"\nin: %s", error.message, part, text);
    }
}

double zs_test_value(const zs_node *shape, double x, double y, double z) {
    double value = NAN;
    assert_true(zs_reference_evaluate(shape, (double[]){x, y, z}, 1, &value, NULL));
    return value;
}

double zs_test_volume(const zs_node *shape, int cells) {
    zs_box box;
    zs_error error;
    if (!zs_shape_bounds(shape, &box, &error)) {
        fail_msg("%s", error.message);
    }
    size_t count = (size_t)cells * cells * cells;
    double *points = calloc(4 * count, sizeof *points);
    assert_non_null(points);
    double *values = points + 3 * count;
    uint64_t seed = 1;
    double volume = 1;
    for (size_t axis = 0, stride = 1; axis < 3; axis++, stride *= cells) {
        double cell = (box.high[axis] - box.low[axis]) / cells;
        for (size_t i = 0; i < count; i++) {
            double place = (double)(i / stride % cells) + zs_random_between(&seed, 0, 1);
            points[3 * i + axis] = box.low[axis] + place * cell;
        }
        volume *= cell;
    }
    assert_true(zs_reference_evaluate(shape, points, count, values, NULL));
    size_t inside = 0;
    for (size_t i = 0; i < count; i++) {
        inside += values[i] < 0;
    }
    free(points);
    return volume * (double)inside;
}
