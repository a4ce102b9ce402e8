// Only the finding of items, and the inside test, are shared with the float forms.
#include "engine/model/evaluate/double_data.h"

#include "engine/base/vector.h"
#include "engine/model/arithmetic.h"

typedef double item_distance(const float *item, zs_vector p);

// As zs_real_finite does.
static zs_vector tame(double a, double b, double c) {
    return (zs_vector){fmax(fmin(a, ZS_FAR), -ZS_FAR), fmax(fmin(b, ZS_FAR), -ZS_FAR),
                       fmax(fmin(c, ZS_FAR), -ZS_FAR)};
}

static zs_triple rounded(zs_vector p) {
    return (zs_triple){(float)p.x, (float)p.y, (float)p.z};
}

static double least_distance(const float *table, const float *discs, size_t item_size,
                             item_distance *distance, zs_vector p) {
    double least = INFINITY;
    zs_near_walk walk = zs_near_walk_start(discs);
    while (zs_near_walk_next(table, &walk, rounded(p), (float)(least * least))) {
        unsigned end = zs_hierarchy_first(table, walk.node + 1);
        for (unsigned i = zs_hierarchy_first(table, walk.node); i < end; i++) {
            least = fmin(least, distance(zs_hierarchy_items(table) + item_size * i, p));
        }
    }
    return least;
}

static double with_sign(double distance, bool inside) {
    return inside ? -fmax(distance, ZS_BARELY) : distance;
}

static double segment_distance(zs_vector from, zs_vector to, zs_vector p) {
    zs_vector along = zs_vector_subtract(to, from);
    zs_vector offset = zs_vector_subtract(p, from);
    double t = zs_vector_dot(offset, along) / zs_vector_dot(along, along);
    t = t > 0 ? (t < 1 ? t : 1) : 0;
    return zs_vector_length(zs_vector_subtract(offset, zs_vector_scale(along, t)));
}

static double edge_distance(const float *edge, zs_vector p) {
    return segment_distance((zs_vector){edge[0], edge[1], 0}, (zs_vector){edge[2], edge[3], 0}, p);
}

double zs_double_outline_distance(const float *table, double a, double b) {
    zs_vector p = tame(a, b, 0);
    return with_sign(least_distance(table, NULL, ZS_EDGE_SIZE, edge_distance, p),
                     zs_outline_holds(table, rounded(p)));
}

static double triangle_distance(const float *triangle, zs_vector p) {
    const zs_vector corners[3] = {zs_vector_load(triangle, 0), zs_vector_load(triangle, 1),
                                  zs_vector_load(triangle, 2)};
    zs_vector normal = zs_triangle_normal(corners[0], corners[1], corners[2]);
    double to_sides = INFINITY;
    for (int i = 0; i < 3; i++) {
        zs_vector next = corners[(i + 1) % 3];
        if (zs_vector_dot(zs_triangle_normal(corners[i], next, p), normal) <= 0) {
            to_sides = fmin(to_sides, segment_distance(corners[i], next, p));
        }
    }
    return isfinite(to_sides)
               ? to_sides
               : fabs(zs_vector_dot(zs_vector_subtract(p, corners[0]), zs_vector_unit(normal)));
}

double zs_double_triangles_distance(const float *table, double a, double b, double c) {
    zs_vector p = tame(a, b, c);
    return with_sign(
        least_distance(table, zs_triangles_discs(table), ZS_TRIANGLE_SIZE, triangle_distance, p),
        zs_triangles_hold(table, rounded(p)));
}

// Neighbouring leaves differ a little, so the leaf is the one that the float form takes.
double zs_double_octree_value(const float *table, double a, double b, double c) {
    const double p[3] = {fmin(a, ZS_FAR), fmin(b, ZS_FAR), fmin(c, ZS_FAR)};
    float parts[3];
    for (int axis = 0; axis < 3; axis++) {
        parts[axis] = zs_octree_part(table, axis, (float)fmax(p[axis], -ZS_FAR));
    }
    int depth = 0;
    const float *patch = zs_octree_descend(table, zs_triple_load(parts), &depth);
    double patches = 2 << depth;
    double weights[3][3];
    for (int axis = 0, stride = 2; axis < 3; axis++, stride *= 5) {
        int place = (int)(parts[axis] * patches);
        double t =
            fmax(fmin((p[axis] - table[axis]) * table[ZS_OCTREE_SCALE], 1), 0) * patches - place;
        patch += place % 2 * stride;
        weights[axis][0] = (1 - t) * (1 - t);
        weights[axis][1] = 2 * (1 - t) * t;
        weights[axis][2] = t * t;
    }
    double sum = 0;
    for (int i = 0; i < 27; i++) {
        int x = i % 3;
        int y = i / 3 % 3;
        int z = i / 9;
        sum += patch[x + 5 * y + 25 * z] * weights[0][x] * weights[1][y] * weights[2][z];
    }
    return sum;
}

static double ball_distance(const float *ball, zs_vector p) {
    return zs_vector_distance(p, zs_vector_load(ball, 0)) - ball[3];
}

double zs_double_metaballs_distance(const float *table, double a, double b, double c) {
    zs_vector p = tame(a, b, c);
    double softness = table[ZS_HIERARCHY_SETTING];
    double field = INFINITY; // Of the balls so far.
    float reach = INFINITY;
    for (zs_near_walk walk = zs_near_walk_start(NULL);
         zs_near_walk_next(table, &walk, rounded(p), reach);) {
        unsigned end = zs_hierarchy_first(table, walk.node + 1);
        for (unsigned i = zs_hierarchy_first(table, walk.node); i < end; i++) {
            double own = ball_distance(zs_hierarchy_items(table) + ZS_METABALL_SIZE * i, p);
            field = fmin(field, own) - softness * log1p(exp(-fabs(field - own) / softness));
        }
        reach = zs_real_square((float)fmax(field + softness * (ZS_METABALL_REACH + 4), 1e-15));
    }
    return field;
}

double zs_double_height(const float *table, double a, double b) {
    const double p[2] = {a, b};
    size_t cell[2];
    double t[2];
    for (int axis = 0; axis < 2; axis++) {
        double cells = table[ZS_HEIGHTS_CELLS + axis];
        double place = fmax(fmin(p[axis] * table[ZS_HEIGHTS_PER_MM + axis] + cells / 2, cells), 0);
        cell[axis] = (size_t)fmin(place, cells - 1);
        t[axis] = place - (double)cell[axis];
    }
    size_t columns = (size_t)table[ZS_HEIGHTS_CELLS] + 1;
    const float *near = table + ZS_HEIGHTS_HEADER + cell[1] * columns + cell[0];
    const float *far = near + columns;
    return (near[0] * (1 - t[0]) + near[1] * t[0]) * (1 - t[1]) +
           (far[0] * (1 - t[0]) + far[1] * t[0]) * t[1];
}
