#include "random_tree.h"

#include <math.h>
#include <stdlib.h>

#include "engine/base/array.h"

enum {
    WIDEST_FOLD = 40
};

typedef struct maker {
    zs_tree *tree;
    uint64_t state;
    int line;
} maker;

double zs_random_between(uint64_t *state, double low, double high) {
    *state += 0x9e3779b97f4a7c15U;
    uint64_t bits = (*state ^ (*state >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return low + (high - low) * ldexp((double)((bits ^ (bits >> 31)) >> 11), -53);
}

static double between(maker *make, double low, double high) {
    return zs_random_between(&make->state, low, high);
}

static int below(maker *make, int count) {
    return (int)between(make, 0, count);
}

static void fill(maker *make, double numbers[3], double low, double high) {
    for (int i = 0; i < 3; i++) {
        numbers[i] = between(make, low, high);
    }
}

static zs_source next_source(maker *make) {
    return (zs_source){"random.lua", ++make->line};
}

static const zs_node *add(maker *make, zs_op op, const zs_node *const *children, size_t count,
                          const double *arguments) {
    zs_node_spec recipe = {op, children, count, arguments, .source = next_source(make)};
    return zs_tree_add(make->tree, &recipe);
}

static const zs_node *leaf(maker *make, zs_op op, const double *arguments) {
    return add(make, op, NULL, 0, arguments);
}

static const zs_node *unary(maker *make, zs_op op, const zs_node *child, double argument) {
    return add(make, op, &child, 1, &argument);
}

static const zs_node *binary(maker *make, zs_op op, const zs_node *a, const zs_node *b) {
    return add(make, op, (const zs_node *[]){a, b}, 2, NULL);
}

static const zs_node *transformed(maker *make, const zs_node *shape, zs_transform transform) {
    return zs_tree_transform(make->tree, shape, &transform, next_source(make));
}

static const zs_node *moved(maker *make, const zs_node *shape, double reach) {
    double offset[3];
    fill(make, offset, -reach, reach);
    return transformed(make, shape, zs_transform_move(offset));
}

// A rippled ellipsoid with a flat cut, whose field is no distance.
static const zs_node *formula(maker *make, double size) {
    const zs_node *axes[3];
    const zs_node *sum = NULL;
    for (int i = 0; i < 3; i++) {
        axes[i] = leaf(make, (zs_op)(ZS_OP_X + i), NULL);
        const zs_node *scaled = unary(make, ZS_OP_DIV_NUMBER, axes[i], between(make, 0.6, 1));
        const zs_node *square = unary(make, ZS_OP_SQUARE, scaled, 0);
        sum = i == 0 ? square : binary(make, ZS_OP_ADD, sum, square);
    }
    const zs_node *ball = unary(make, ZS_OP_ADD_NUMBER, unary(make, ZS_OP_SQRT, sum, 0), -size);
    const zs_node *phase = unary(make, ZS_OP_MUL_NUMBER, axes[below(make, 3)], 6 / size);
    const zs_node *wave = unary(make, below(make, 2) ? ZS_OP_SIN : ZS_OP_COS, phase, 0);
    const zs_node *ripple = unary(make, ZS_OP_MUL_NUMBER, wave, 0.1 * size);
    const zs_node *rippled = binary(make, ZS_OP_SUB, ball, ripple);
    const zs_node *height = unary(make, ZS_OP_ABS, axes[below(make, 3)], 0);
    const zs_node *slab = unary(make, ZS_OP_ADD_NUMBER, height, -0.6 * size);
    const zs_node *cut = binary(make, ZS_OP_MAX, rippled, slab);
    const zs_node *core = unary(make, ZS_OP_ADD_NUMBER, ball, 0.25 * size);
    return unary(make, ZS_OP_IMPLICIT, binary(make, ZS_OP_MIN, cut, core), 0);
}

static const zs_node *cone(maker *make, const double sizes[3]) {
    double bottom = sizes[0];
    double top = sizes[1] / 2;
    double side = hypot(top - bottom, 2 * sizes[2]);
    return leaf(
        make, ZS_OP_CONE,
        (double[]){bottom, top, sizes[2], (top - bottom) / side, 2 * sizes[2] / side, side});
}

static const zs_node *primitive(maker *make, double size) {
    double s[3];
    fill(make, s, 0.4 * size, 0.8 * size);
    double rounding = below(make, 2) ? 0.15 * size : 0;
    switch (below(make, 8)) {
    case 0:
        return leaf(make, ZS_OP_SPHERE, s);
    case 1:
        return leaf(make, ZS_OP_BOX, (double[]){s[0], s[1], s[2], rounding});
    case 2:
        return leaf(make, ZS_OP_CYLINDER, (double[]){s[0], s[1], rounding});
    case 3:
        return cone(make, s);
    case 4:
        return leaf(make, ZS_OP_TORUS, (double[]){s[0], s[1] / 3});
    case 5:
        return leaf(make, ZS_OP_CAPSULE, (double[]){s[0] / 2, s[1]});
    case 6: {
        const zs_node *half = leaf(make, ZS_OP_HALF_SPACE, (double[]){0.6, 0, 0.8, s[1] / 3});
        return binary(make, ZS_OP_INTERSECTION, leaf(make, ZS_OP_SPHERE, s), half);
    }
    default:
        return formula(make, s[0]);
    }
}

// Reads the shape at a point that sways with its height.
static const zs_node *swayed(maker *make, const zs_node *shape) {
    const zs_node *x = leaf(make, ZS_OP_X, NULL);
    const zs_node *y = leaf(make, ZS_OP_Y, NULL);
    const zs_node *z = leaf(make, ZS_OP_Z, NULL);
    const zs_node *wave = unary(make, ZS_OP_SIN, unary(make, ZS_OP_MUL_NUMBER, z, 5), 0);
    const zs_node *shifted = binary(make, ZS_OP_ADD, x, unary(make, ZS_OP_MUL_NUMBER, wave, 0.05));
    const zs_node *read = add(make, ZS_OP_AT, (const zs_node *[]){shifted, y, z, shape}, 4, NULL);
    return unary(make, ZS_OP_IMPLICIT, read, 0);
}

// Changes the shape in one way, or leaves it. None moves it far from where it was.
static const zs_node *modified(maker *make, const zs_node *shape, double size) {
    double v[3];
    fill(make, v, 0.7, 1.05);
    switch (below(make, 16)) {
    case 0:
    case 1:
        return transformed(make, shape, zs_transform_rotate(v, between(make, 0, 360)));
    case 2:
        return transformed(make, shape, zs_transform_mirror(v));
    case 3:
        return transformed(make, shape, zs_transform_scale(v));
    case 4:
        return unary(make, ZS_OP_OFFSET, shape, between(make, -0.05, 0.1) * size);
    case 5:
        return unary(make, ZS_OP_SHELL, shape, 0.25 * size);
    case 6:
        return unary(make, ZS_OP_TWIST, shape, between(make, -2, 2));
    case 7:
        return swayed(make, shape);
    default:
        return shape;
    }
}

static const zs_node *joined(maker *make, const zs_node **children, int count, double size) {
    static const zs_op folds[][2] = {
        {ZS_OP_UNION, ZS_OP_INTERSECTION},
        {ZS_OP_UNION, ZS_OP_INTERSECTION},
        {ZS_OP_BLEND_UNION, ZS_OP_BLEND_INTERSECTION},
        {ZS_OP_BLEND_UNION, ZS_OP_BLEND_INTERSECTION},
        {ZS_OP_FILLET_UNION, ZS_OP_FILLET_INTERSECTION},
        {ZS_OP_CHAMFER_UNION, ZS_OP_CHAMFER_INTERSECTION},
    };
    bool subtracts = below(make, 4) == 0;
    for (int i = 1; subtracts && i < count; i++) {
        children[i] = unary(make, ZS_OP_COMPLEMENT, children[i], 0);
    }
    zs_op op = folds[below(make, ZS_COUNT_OF(folds))][subtracts];
    double width = between(make, 0.1, 0.4) * size;
    double arguments[2] = {width, 1 / (4 * width)};
    if (op == ZS_OP_CHAMFER_UNION || op == ZS_OP_CHAMFER_INTERSECTION) {
        arguments[1] = width * (2 - M_SQRT2);
    }
    return add(make, op, children, (size_t)count, arguments);
}

// Joins some of the pool's shapes into one, and returns how many shapes are left.
static int shrink_pool(maker *make, const zs_node **pool, int count, double size) {
    int width = below(make, 6) == 0 ? 8 + below(make, WIDEST_FOLD - 8) : 2 + below(make, 3);
    width = width < count ? width : count;
    const zs_node *children[WIDEST_FOLD] = {0};
    for (int i = 0; i < width; i++) {
        // Taking the newest shape again and again makes deep chains.
        int place = i == 0 && below(make, 2) ? count - 1 : below(make, count);
        children[i] = pool[place];
        pool[place] = pool[--count];
    }
    if (below(make, 6) == 0 && children[0] && children[0]->sethi_ullman <= 2) {
        children[width++] = below(make, 3) ? moved(make, children[0], size) : children[0];
    }
    pool[count] = modified(make, joined(make, children, width, size), size);
    return count + 1;
}

const zs_node *zs_random_tree(zs_tree *tree, uint64_t seed, int leaves) {
    maker make = {.tree = tree, .state = seed};
    const zs_node **pool = leaves > 0 ? calloc((size_t)leaves, sizeof *pool) : NULL;
    if (!pool) {
        return NULL;
    }
    double size = 0.6 / pow(leaves, 0.25);
    double alike = between(&make, 0, 1) < 0.3 ? 0.8 : 0; // The share of plain balls.
    for (int i = 0; i < leaves; i++) {
        const zs_node *shape = between(&make, 0, 1) < alike
                                   ? leaf(&make, ZS_OP_SPHERE, (double[]){0.6 * size})
                                   : modified(&make, primitive(&make, size), size);
        pool[i] = moved(&make, shape, 0.75 - size);
    }
    while (leaves > 1) {
        leaves = shrink_pool(&make, pool, leaves, size);
    }
    const zs_node *shape = pool[0];
    free(pool);
    return shape;
}
