// Picking, isolating, and the rows of the tree panel.
#include <stdlib.h>

#include "engine/model/evaluate/reference.h"
#include "support/check.h"
#include "viewer/session/outline.h"

typedef struct fixture {
    zs_tree *tree;
    const zs_node *root;
} fixture;

static const zs_node *add(zs_tree *tree, zs_op op, double argument, const zs_node *a,
                          const zs_node *b) {
    const zs_node *children[] = {a, b};
    zs_node_spec recipe = {.op = op,
                           .children = children,
                           .child_count = (a != NULL) + (b != NULL),
                           .arguments = &argument};
    return zs_tree_add(tree, &recipe);
}

static const zs_node *move(zs_tree *tree, const zs_node *shape, double x, double z) {
    zs_transform transform = zs_transform_move((double[]){x, 0, z});
    return zs_tree_transform(tree, shape, &transform, (zs_source){0});
}

// One ball used twice: as a bite out of a larger ball, and at (10, 0, 1), whence a twist of a
// quarter turn for each millimetre carries it to (0, 10, 1). Then the whole is doubled.
static int set_up(void **state) {
    static fixture test;
    zs_tree *tree = test.tree = zs_tree_create(0);
    const zs_node *ball = add(tree, ZS_OP_SPHERE, 1, NULL, NULL);
    const zs_node *bite = add(tree, ZS_OP_COMPLEMENT, 0, move(tree, ball, 3, 0), NULL);
    const zs_node *body =
        add(tree, ZS_OP_INTERSECTION, 0, add(tree, ZS_OP_SPHERE, 3, NULL, NULL), bite);
    const zs_node *moon = add(tree, ZS_OP_TWIST, M_PI / 2, move(tree, ball, 10, 1), NULL);
    zs_transform doubling = zs_transform_scale((double[]){2, 2, 2});
    test.root =
        zs_tree_transform(tree, add(tree, ZS_OP_UNION, 0, body, moon), &doubling, (zs_source){0});
    *state = &test;
    return test.root ? 0 : -1;
}

static int tear_down(void **state) {
    zs_tree_destroy(((fixture *)*state)->tree);
    return 0;
}

static void assert_route(const zs_tree_path *route, const char *digits) {
    size_t i = 0;
    for (; digits[i]; i++) {
        assert_true(i < route->count && route->items[i] == (uint32_t)(digits[i] - '0'));
    }
    assert_int_equal(route->count, i);
}

static void picking_finds_the_use_that_makes_the_surface(void **state) {
    fixture *test = *state;
    static const struct {
        double point[3];
        const char *route;
    } cases[] = {{{-6, 0, 0}, "000"}, {{4, 0, 0}, "00100"}, {{0, 22, 2}, "0100"}};
    for (size_t i = 0; i < ZS_COUNT_OF(cases); i++) {
        zs_tree_path route = {0};
        assert_true(zs_tree_path_pick(test->root, cases[i].point, &route, NULL));
        assert_route(&route, cases[i].route);
        free(route.items);
    }
}

static void picking_stays_within_a_given_route(void **state) {
    fixture *test = *state;
    zs_tree_path route = {0};
    assert_true(zs_array_push(&route, 0) && zs_array_push(&route, 1));
    assert_true(zs_tree_path_pick(test->root, (double[]){-6, 0, 0}, &route, NULL));
    assert_route(&route, "0100");
    route.items[1] = 7;
    assert_false(zs_tree_path_pick(test->root, (double[]){0, 0, 0}, &route, NULL));
    free(route.items);
}

static void an_isolated_node_stays_in_place(void **state) {
    fixture *test = *state;
    zs_tree_path moon = {(uint32_t[]){0, 1, 0, 0}, 4, 4};
    const zs_node *alone = zs_tree_path_isolate(test->tree, test->root, &moon, NULL);
    double values[2];
    assert_true(zs_reference_evaluate(alone, (double[]){0, 20, 2, 0, 0, 0}, 2, values, NULL));
    assert_near(values[0], -2, 1e-9);
    assert_true(values[1] > 0);
}

static void rows_open_and_lead_back_to_their_routes(void **state) {
    fixture *test = *state;
    outline list = {0};
    assert_true(outline_list(&list, test->root));
    assert_int_equal(list.rows.count, 3);

    zs_tree_path bite = {(uint32_t[]){0, 0, 1, 0, 0}, 5, 5};
    assert_true(outline_reveal(&list, &bite) && outline_list(&list, test->root));
    assert_int_equal(list.rows.count, 5);
    const outline_row *row = &list.rows.items[3];
    assert_true(row->node->op == ZS_OP_SPHERE && row->subtracted && row->depth == 2);
    assert_true(row->key == outline_key(&bite));
    zs_tree_path found = {0};
    assert_true(outline_route(&list, 3, &found));
    assert_route(&found, "00100");

    assert_true(outline_toggle(&list, &list.rows.items[1]) && outline_list(&list, test->root));
    assert_int_equal(list.rows.count, 3);
    free(found.items);
    outline_free(&list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picking_finds_the_use_that_makes_the_surface),
        cmocka_unit_test(picking_stays_within_a_given_route),
        cmocka_unit_test(an_isolated_node_stays_in_place),
        cmocka_unit_test(rows_open_and_lead_back_to_their_routes),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
