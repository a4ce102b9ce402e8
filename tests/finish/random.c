// Random trees stay valid however they are finished. An argument sets how many are tried.
#include <stdlib.h>

#include "finish/finished.h"
#include "support/check.h"
#include "support/random_tree.h"

static const zs_box bounds = {{-0.9, -1, -1.1}, {1.1, 0.8, 1}};
static int tree_count = ZS_TEST_SIZE(12, 6);

static void finishing_keeps_the_solid(void **state) {
    (void)state;
    for (int seed = 0; seed < tree_count; seed++) {
        zs_tree *tree = zs_tree_create(0);
        const zs_node *shape = zs_random_tree(tree, (uint64_t)seed, 2 + seed % 9);
        zs_finish_settings settings = {.resolution = 30 + seed % 11, .bounds = &bounds};
        zs_finished plain = zs_test_finish(shape, settings);
        settings.sharp = seed % 3 != 0;
        settings.tolerance = seed % 3 != 1 ? 0.02 : 0;
        settings.slab_layers = seed % 2;
        zs_finished edited = zs_test_finish(shape, settings);
        assert_near(edited.report.volume, plain.report.volume,
                    0.3 * plain.cell * plain.report.area);
        // Remeshing samples another grid, which can find other handles in a tangle.
        if (settings.tolerance == 0) {
            // Twice the Euler number, of which a small component has 4.
            assert_int_equal(2 * edited.mesh.vertex_count - edited.mesh.triangle_count +
                                 4 * edited.small_components,
                             2 * plain.mesh.vertex_count - plain.mesh.triangle_count);
            assert_int_equal(edited.folded, 0);
        }
        assert_true(edited.crossed == 0 || edited.crossings.triangles > 0);
        zs_mesh_free(&plain.mesh);
        zs_mesh_free(&edited.mesh);
        zs_tree_destroy(tree);
    }
}

static void threads_change_no_byte(void **state) {
    (void)state;
    zs_tree *tree = zs_tree_create(0);
    const zs_node *shape = zs_random_tree(tree, 5, 12);
    zs_mesh one = zs_test_finish(shape, (zs_finish_settings){40, true, 0.008, 0, 1, &bounds}).mesh;
    zs_mesh many = zs_test_finish(shape, (zs_finish_settings){40, true, 0.008, 0, 4, &bounds}).mesh;
    assert_true(one.triangle_count > 100 && one.triangle_count == many.triangle_count);
    assert_memory_equal(one.positions, many.positions, one.vertex_count * sizeof(float[3]));
    assert_memory_equal(one.indices, many.indices, one.triangle_count * sizeof(uint32_t[3]));
    zs_mesh_free(&one);
    zs_mesh_free(&many);
    zs_tree_destroy(tree);
}

int main(int argc, char **argv) {
    tree_count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : tree_count;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finishing_keeps_the_solid),
        cmocka_unit_test(threads_change_no_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
