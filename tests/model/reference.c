#include "engine/model/evaluate/reference.h"

#include "engine/model/tree_size.h"
#include "support/check.h"
#include "support/random_tree.h"

static const zs_node *add(zs_tree *tree, zs_op op, const zs_node *a, const zs_node *b,
                          double argument) {
    const zs_node *children[] = {a, b};
    zs_node_spec recipe = {op, children, (a != NULL) + (b != NULL), .arguments = &argument};
    return zs_tree_add(tree, &recipe);
}

static const zs_node *place(zs_tree *tree, const zs_node *shape, zs_transform transform) {
    return zs_tree_transform(tree, shape, &transform, (zs_source){0});
}

static double value_at(const zs_node *shape, double x, double y, double z) {
    double value = NAN;
    assert_true(zs_reference_evaluate(shape, (double[]){x, y, z}, 1, &value, NULL));
    return value;
}

static zs_tree_size size_of(const zs_node *shape) {
    zs_tree_size size;
    assert_true(zs_tree_measure(shape, &size, NULL));
    return size;
}

static void a_shared_shape_is_read_at_each_of_its_places(void **state) {
    const zs_node *ball = add(*state, ZS_OP_SPHERE, NULL, NULL, 1);
    const zs_node *large = place(*state, ball, zs_transform_scale((double[]){2, 2, 2}));
    const zs_node *far = place(*state, large, zs_transform_move((double[]){10, 0, 0}));
    const zs_node *both = add(*state, ZS_OP_UNION, ball, far, 0);
    assert_near(value_at(both, 0, 3, 0), 2, 1e-12);
    assert_near(value_at(both, 10, 0, 5), 3, 1e-12);
    zs_tree_size size = size_of(both);
    assert_int_equal(size.nodes, 4);
    assert_int_equal(size.distinct_nodes, 3);
    assert_int_equal(size.height, 2);
    assert_int_equal(size.arity, 2);
}

static void a_shared_step_of_a_formula_costs_once(void **state) {
    const zs_node *step = add(*state, ZS_OP_X, NULL, NULL, 0);
    for (int i = 0; i < 100; i++) {
        step = add(*state, ZS_OP_ADD, step, step, 0);
    }
    const zs_node *shape = add(*state, ZS_OP_IMPLICIT, step, NULL, 0);
    assert_near(value_at(shape, ldexp(3, -100), 0, 0), 3, 0);
    assert_int_equal(size_of(shape).nodes, 102);
}

static void nan_is_outside(void **state) {
    const zs_node *root = add(*state, ZS_OP_SQRT, add(*state, ZS_OP_X, NULL, NULL, 0), NULL, 0);
    assert_true(value_at(add(*state, ZS_OP_IMPLICIT, root, NULL, 0), -1, 0, 0) > 1e14);
}

static void depth_needs_no_stack(void **state) {
    const zs_node *shape = add(*state, ZS_OP_SPHERE, NULL, NULL, 1);
    for (int i = 0; i < 200000; i++) {
        shape = add(*state, ZS_OP_OFFSET, shape, NULL, 1e-5);
    }
    assert_near(value_at(shape, 5, 0, 0), 2, 1e-9);
    assert_int_equal(size_of(shape).height, 200000);
}

static void the_count_of_uses_saturates(void **state) {
    const zs_node *shape = add(*state, ZS_OP_SPHERE, NULL, NULL, 1);
    for (int i = 0; i < 70; i++) {
        shape = add(*state, ZS_OP_UNION, shape, shape, 0);
    }
    assert_true(size_of(shape).nodes == UINT64_MAX);
}

static void random_trees_are_finite_and_near_the_origin(void **state) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        const zs_node *shape = zs_random_tree(*state, seed, 1 + (int)seed % 60);
        assert_true(isfinite(value_at(shape, 0.1, 0.2, 0.3)));
        assert_true(value_at(shape, 2, 0, 0) > 0);
    }
}

static int create_tree(void **state) {
    *state = zs_tree_create(0);
    return *state == NULL;
}

static int destroy_tree(void **state) {
    zs_tree_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shared_shape_is_read_at_each_of_its_places),
        cmocka_unit_test(a_shared_step_of_a_formula_costs_once),
        cmocka_unit_test(nan_is_outside),
        cmocka_unit_test(depth_needs_no_stack),
        cmocka_unit_test(the_count_of_uses_saturates),
        cmocka_unit_test(random_trees_are_finite_and_near_the_origin),
    };
    return cmocka_run_group_tests(tests, create_tree, destroy_tree);
}
