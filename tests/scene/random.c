// Seeded random scenes give a valid mesh or a fair refusal, and a GPU gives the CPU's solid.
// Arguments: cpu|cuda [COUNT [FIRST_SEED]]
#include <stdio.h>
#include <stdlib.h>

#include "support/backends.h"
#include "support/random_scene.h"

typedef struct run {
    zs_backend *backend;
    zs_backend *cpu; // To compare with, or NULL.
    long count;
    long first_seed;
} run;

static double volume_on(zs_backend *backend, long seed) {
    char setting[32];
    snprintf(setting, sizeof setting, "seed=%ld", seed);
    zs_mesh mesh;
    zs_error error;
    if (!zs_random_scene_mesh(backend, setting, 33 + (int)(seed % 32), &mesh, &error)) {
        fail_msg("%s: %s", setting, error.message);
    }
    double volume = zs_test_valid(&mesh);
    zs_mesh_free(&mesh);
    return volume;
}

static void random_scenes_mesh_validly(void **state) {
    const run *plan = *state;
    long solids = 0;
    for (long seed = plan->first_seed; seed < plan->first_seed + plan->count; seed++) {
        double volume = volume_on(plan->backend, seed);
        if (plan->cpu) {
            assert_near(volume, volume_on(plan->cpu, seed), 1e-6 * volume);
        }
        solids += volume > 0;
    }
    print_message("%ld of %ld scenes were solids, and the rest empty or refused\n", solids,
                  plan->count);
    assert_true(solids >= plan->count * 3 / 4);
}

int main(int count, char **arguments) {
    run plan = {
        .backend = zs_test_backend(arguments[1]),
        .count = count > 2 ? strtol(arguments[2], NULL, 10) : 60,
        .first_seed = count > 3 ? strtol(arguments[3], NULL, 10) : 0,
    };
    plan.cpu =
        zs_backend_describe(plan.backend).kind == ZS_BACKEND_CUDA ? zs_test_backend("cpu") : NULL;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(random_scenes_mesh_validly, &plan)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(plan.backend);
    zs_backend_close(plan.cpu);
    return failures;
}
