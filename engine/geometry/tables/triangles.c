#include "engine/geometry/tables/triangles.h"

#include <stdlib.h>

#include "engine/base/parallel.h"
#include "engine/geometry/tables/bvh.h"
#include "engine/model/arithmetic/triangles.h"

enum {
    LEAST_FOR_THREADS = 8192, // Triangles.
    TASKS_IN_LEVEL = 8,
    MOST_PROBES = 1 << 16,
    PROBE_SPACING = 8,      // In tolerances: the side of the octree's smallest cell.
    THIN_WIDTH = 3,         // In tolerances. Sampling may close a wall or a gap of 2.
    FEWEST_THIN_PROBES = 3, // Fewer are a flaw in a scan.
};

static zs_vector mean_normal(const float *first, const float *end) {
    zs_vector sum = {0};
    for (const float *triangle = first; triangle < end; triangle += ZS_TRIANGLE_SIZE) {
        sum = zs_vector_add(sum, zs_vector_load(triangle, 3));
    }
    return zs_vector_unit(sum);
}

// It is a little too large, for the rounding in zs_disc_gap.
static void fit_disc(const float *box, const float *first, const float *end, float *disc) {
    zs_vector axis = mean_normal(first, end);
    zs_vector middle =
        zs_vector_scale(zs_vector_add(zs_vector_load(box, 0), zs_vector_load(box, 1)), 0.5);
    double low = INFINITY;
    double high = -INFINITY;
    double widest = 0;
    for (const float *triangle = first; triangle < end; triangle += ZS_TRIANGLE_SIZE) {
        for (int i = 0; i < 3; i++) {
            zs_vector offset = zs_vector_subtract(zs_vector_load(triangle, i), middle);
            double height = zs_vector_dot(offset, axis);
            double out = zs_vector_dot(offset, offset) - height * height;
            low = height < low ? height : low;
            high = height > high ? height : high;
            widest = out > widest ? out : widest;
        }
    }
    zs_vector_store(disc, 0, zs_vector_add(middle, zs_vector_scale(axis, (low + high) / 2)));
    zs_vector_store(disc + ZS_DISC_AXIS, 0, axis);
    double squared_size = widest + (high - low) * (high - low);
    disc[ZS_DISC_RADIUS] = (float)sqrt(widest + ZS_ROUNDING * squared_size);
    disc[ZS_DISC_HALF_HEIGHT] = (float)((high - low) / 2 + ZS_ROUNDING * sqrt(squared_size));
}

static bool fit_task(void *table, size_t task, int worker) {
    (void)worker;
    size_t level = task / TASKS_IN_LEVEL;
    size_t part =
        TASKS_IN_LEVEL + task % TASKS_IN_LEVEL; // Level n runs from node 2^n to twice that.
    size_t end = ((part + 1) << level) / TASKS_IN_LEVEL;
    const float *items = zs_hierarchy_items(table);
    int height = (int)((const float *)table)[ZS_HIERARCHY_DEPTH] - (int)level;
    for (unsigned node = (part << level) / TASKS_IN_LEVEL; node < end; node++) {
        fit_disc(zs_hierarchy_box(table, node),
                 items + ZS_TRIANGLE_SIZE * zs_hierarchy_first(table, node << height),
                 items + ZS_TRIANGLE_SIZE * zs_hierarchy_first(table, (node + 1) << height),
                 (float *)zs_triangles_discs(table) + ZS_DISC_SIZE * node);
    }
    return true;
}

// Appends a disc round each node of the BVH.
static bool add_discs(zs_table_builder *table, zs_error *error) {
    size_t count = table->count + (size_t)zs_hierarchy_leaves(table->numbers) * 2 * ZS_DISC_SIZE;
    float *numbers = realloc(table->numbers, count * sizeof *numbers);
    if (!numbers) {
        return zs_fail_memory(error);
    }
    memset(numbers + table->count, 0, ZS_DISC_SIZE * sizeof *numbers); // There is no node 0.
    table->numbers = numbers;
    table->count = count;
    int threads = numbers[ZS_HIERARCHY_COUNT] < LEAST_FOR_THREADS ? 1 : 0;
    size_t levels = (size_t)numbers[ZS_HIERARCHY_DEPTH] + 1;
    return zs_parallel_for(threads, levels * TASKS_IN_LEVEL, fit_task, numbers);
}

void zs_bound_triangle(const float *corners, float box[6]) {
    for (int axis = 0; axis < 3; axis++) {
        const float *along = corners + axis;
        box[axis] = zs_real_min(along[0], zs_real_min(along[3], along[6]));
        box[axis + 3] = zs_real_max(along[0], zs_real_max(along[3], along[6]));
    }
}

static void write_triangle(const void *context, size_t index, float *item) {
    const zs_soup *soup = context;
    zs_vector corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = zs_soup_position(soup, soup->corners.items[3 * index + i]);
        zs_vector_store(item, i, corners[i]);
    }
    zs_vector_store(item, 3,
                    zs_vector_unit(zs_triangle_normal(corners[0], corners[1], corners[2])));
}

bool zs_triangles_table(const zs_soup *soup, zs_table_builder *table, zs_error *error) {
    zs_items items = {soup,           soup->corners.count / 3, ZS_TRIANGLE_SIZE,
                      write_triangle, zs_bound_triangle,       "triangles"};
    return zs_table_build_bvh(&items, table, error) && add_discs(table, error);
}

bool zs_surface_table(const zs_soup *soup, zs_table_builder *table, zs_error *error) {
    bool ok = zs_triangles_table(soup, table, error);
    if (ok) {
        table->numbers[ZS_HIERARCHY_SETTING] = -1;
    }
    return ok;
}

static double area_of(const float *triangle) {
    return zs_vector_length(zs_triangle_normal(zs_vector_load(triangle, 0),
                                               zs_vector_load(triangle, 1),
                                               zs_vector_load(triangle, 2))) /
           2;
}

// Whether a face within reach looks the other way, as across a rim or a groove. Or else the point
// is on the side of a low step, over one face that is square to its own and under another.
static bool is_thin_at(const float *table, zs_triple p, zs_triple normal, float reach) {
    // Cosines. They allow for 5 degrees of draft, but not for the creases of a scan.
    const float opposite = -0.98f;
    const float square = 0.1f;
    zs_triple low = {p.x - reach, p.y - reach, p.z - reach};
    zs_triple high = {p.x + reach, p.y + reach, p.z + reach};
    const float *treads[2] = {NULL, NULL}; // Their normals.
    for (unsigned leaf = 0; (leaf = zs_box_walk_next(table, leaf, low, high));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            const float *other = zs_hierarchy_items(table) + ZS_TRIANGLE_SIZE * i;
            float cosine = zs_triple_dot(normal, zs_triple_load(other + 9));
            if ((cosine > opposite && fabsf(cosine) > square) ||
                zs_triangle_gap(other, p, reach * reach).value >= reach * reach) {
                continue;
            }
            if (cosine <= opposite) {
                return true;
            }
            zs_triple offset = zs_triple_sub(p, zs_triple_load(other));
            treads[zs_triple_dot(offset, zs_triple_load(other + 9)) > 0] = other + 9;
        }
    }
    return treads[0] && treads[1] &&
           zs_triple_dot(zs_triple_load(treads[0]), zs_triple_load(treads[1])) > -opposite;
}

bool zs_triangles_have_thin_detail(const zs_table_builder *triangles, double tolerance) {
    const float *first = zs_hierarchy_items(triangles->numbers);
    const float *end = zs_triangles_discs(triangles->numbers);
    double area = 0;
    for (const float *own = first; own < end; own += ZS_TRIANGLE_SIZE) {
        area += area_of(own);
    }
    double share = fmax(pow(PROBE_SPACING * tolerance, 2), area / MOST_PROBES);
    double due = 0; // Probes, up to the present triangle.
    int probes = 0;
    int thin = 0;
    for (const float *own = first; own < end && thin < FEWEST_THIN_PROBES;
         own += ZS_TRIANGLE_SIZE) {
        due += area_of(own) / share;
        for (; probes < (int)due; probes++) {
            // The R2 sequence, folded into the triangle.
            double u = fmod(probes * 0.7548776662, 1);
            double v = fmod(probes * 0.5698402910, 1);
            zs_vector a = zs_vector_load(own, 0);
            zs_vector p = zs_vector_along(a, zs_vector_subtract(zs_vector_load(own, 1), a),
                                          u + v > 1 ? 1 - u : u);
            p = zs_vector_along(p, zs_vector_subtract(zs_vector_load(own, 2), a),
                                u + v > 1 ? 1 - v : v);
            thin += is_thin_at(triangles->numbers, zs_vector_rounded(p), zs_triple_load(own + 9),
                               (float)(THIN_WIDTH * tolerance));
        }
    }
    return thin >= FEWEST_THIN_PROBES;
}
