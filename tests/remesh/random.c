// Random scenes give valid meshes, nearly all meet their tolerance, and none misses it unnoticed.
//
//     test_remesh_random [BACKEND [FIRST_SEED COUNT TOLERANCES_IN_SIDE]]
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/box.h"
#include "engine/model/bounds/bounds.h"
#include "remesh/remeshed.h"
#include "support/backends.h"
#include "support/random_scene.h"

static zs_backend *backend;
static long first_seed = 9;
static long seed_count = 18;
static long tolerances_in_side = 250;

// A scene that is refused, or is empty, gives no triangles.
static zs_remeshed remesh_seed(long seed) {
    char setting[32];
    snprintf(setting, sizeof setting, "seed=%ld", seed);
    zs_scene *scene = zs_random_scene(setting, NULL);
    zs_box bounds;
    zs_remeshed result = {0};
    if (scene && zs_shape_bounds(scene->shape, &bounds, NULL)) {
        double tolerance = zs_box_longest_side(&bounds) / (double)tolerances_in_side;
        result = zs_test_remesh(backend, scene->shape, (zs_remesh_options){.tolerance = tolerance});
        print_message("%s: %zu triangles, %.2f tolerances%s\n", setting, result.mesh.triangle_count,
                      result.summary.deviation / tolerance, result.is_over ? ", but over" : "");
    }
    zs_scene_destroy(scene);
    return result;
}

static void tolerances_are_met_or_said_not_to_be(void **state) {
    (void)state;
    int meshed = 0;
    int met = 0;
    int over = 0;
    for (long seed = first_seed; seed < first_seed + seed_count; seed++) {
        zs_remeshed result = remesh_seed(seed);
        meshed += result.mesh.triangle_count > 0;
        met += result.is_met;
        over += result.is_over;
        zs_mesh_free(&result.mesh);
    }
    print_message("%d meshed, %d met, %d over unnoticed\n", meshed, met, over);
    assert_int_equal(over, 0);
    assert_true(meshed > 0 && 10 * met >= 9 * meshed);
}

int main(int argc, char **argv) {
    backend = zs_test_backend(argc > 1 ? argv[1] : "cpu");
    if (argc > 4) {
        first_seed = strtol(argv[2], NULL, 10);
        seed_count = strtol(argv[3], NULL, 10);
        tolerances_in_side = strtol(argv[4], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(tolerances_are_met_or_said_not_to_be)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(backend);
    return failures;
}
