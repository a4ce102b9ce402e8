// Only the finding of items, and the inside test, are shared with the float forms.
#include "evaluate/double_data.h"

#include "zeroset/arithmetic.h"
#include "zeroset/vector.h"

typedef double item_distance(const float *item, zs_vector p);

// As zs_real_finite does.
static zs_vector tame(double a, double b, double c) {
    return (zs_vector){fmax(fmin(a, ZS_FAR), -ZS_FAR), fmax(fmin(b, ZS_FAR), -ZS_FAR),
                       fmax(fmin(c, ZS_FAR), -ZS_FAR)};
}

static zs_triple rounded(zs_vector p) {
    return (zs_triple){(float)p.x, (float)p.y, (float)p.z};
}

static double least_distance(const float *table, size_t item_size, item_distance *distance,
                             zs_vector p) {
    double least = INFINITY;
    zs_near_walk walk = zs_near_walk_start();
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
    return with_sign(least_distance(table, ZS_EDGE_SIZE, edge_distance, p),
                     zs_outline_holds(table, rounded(p)));
}
