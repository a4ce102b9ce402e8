// An adaptively sampled distance field (Frisken, Perry, Rockwood and Jones, 2000), with quadratic
// patches. The tree grows a level at a time. A cell is split unless half of its samples already
// predict the rest, and its patches pass through the surface in it.
#include "engine/geometry/tables/octree.h"

#include <stdlib.h>

#include "engine/base/array.h"
#include "engine/base/parallel.h"
#include "engine/geometry/tables/packet.h"
#include "engine/geometry/tables/widest.h"
#include "engine/model/arithmetic/octree.h"

enum {
    LEAF_SAMPLES = 125,
    MOST_LEAVES = 1 << 19, // 256 MiB.
    CELLS_IN_TASK = 8,     // Siblings, which search the same part of the surface.
    CELLS_BETWEEN_REPORTS = 4096,
    // In tolerances. Samples a quarter of that apart miss a crease by less than one.
    FINEST_SIDE = 8,
};

// The cube's side is at least so many times the solid's, so that offsets stay within it.
static const double LEAST_ROOM = 3;

// Distances from a packet may be too long: see ZS_PACKET_EFFORT.
static const double DISTANCE_MARGIN = 1.02;

typedef struct cell {
    int place[3];
    int node;
    float error; // Beyond the drift. Until it is sampled, that of its patch of the parent.
    float patch_errors[8];
    int leaf; // Where its samples are kept, until a leaf is made of them or its first child takes
              // over.
    bool is_sampled; // Or else predicted from its parent.
    // The sampled cells that lie one step on along the axes of each index's bits, or -1. They take
    // the samples on the faces that they share with this one.
    int neighbours[8];
} cell;

typedef ZS_ARRAY(cell) cell_list;

typedef struct sample_place {
    uint8_t along[3];
    uint8_t index;
    uint8_t faces; // A bit for each axis along which it is the last.
} sample_place;

typedef struct sample_list {
    sample_place places[LEAF_SAMPLES];
    int count;
} sample_list;

typedef struct sampler {
    const float *triangles;    // The surface is these,
    const zs_surfels *surfels; // or these.
    float slack;               // By which two distances together may be too long.
    double tolerance;
    // Floats, as in the table's header. Rounding them within doubles will not do: GCC 12 drops such
    // a cast when it vectorises it.
    float corner[3];
    double side;                // Of the present level's cells.
    sample_list new_samples[2]; // Of the root, and of any other cell.
    cell_list cells;
    float grid[3][ZS_LEAF_SIZE]; // The place of each sample along each axis.
    int depth;
    size_t pass;
    size_t first_cell; // Of the present tasks.
    ZS_ARRAY(float) nodes;
    ZS_ARRAY(float) leaves;
} sampler;

// A leaf has 5 by 5 by 5 samples, in which X counts fastest.
static const int STRIDES[3] = {1, 5, 25};

static float *node_at(const sampler *state, size_t node) {
    return state->nodes.items + ZS_OCTANT_SIZE * node;
}

static float *samples_of(const sampler *state, const cell *own) {
    return state->leaves.items + ZS_LEAF_SIZE * (size_t)own->leaf;
}

ZS_INLINE int patch_place(int patch, int i) {
    return 2 * (patch & 1) + 5 * (patch & 2) + 50 * (patch / 4) + i % 3 + i / 3 % 3 * 5 +
           i / 9 * 25;
}

// Of five blocks of `step` samples, sets the second and the fourth.
ZS_INLINE void predict_between(float *blocks, int step) {
    for (float *v = blocks; v < blocks + step; v++) {
        v[step] = (3 * v[0] + 6 * v[2 * step] - v[4 * step]) / 8;
        v[3 * step] = (3 * v[4 * step] + 6 * v[2 * step] - v[0]) / 8;
    }
}

// Sets the samples that have an odd place from the quadratic through the others.
ZS_INLINE void predict_leaf(float *samples) {
    for (int row = 0; row < 9; row++) {
        predict_between(samples + row % 3 * 10 + row / 3 * 50, 1);
    }
    for (int z = 0; z < 5; z += 2) {
        predict_between(samples + 25 * z, 5);
    }
    predict_between(samples, 25);
}

// Row by row, since one chain of 27 comparisons would take three times as long.
ZS_INLINE float highest_in_patch(const float *values, int patch) {
    float layers[3];
    for (int z = 0; z < 3; z++) {
        float rows[3];
        for (int y = 0; y < 3; y++) {
            const float *v = values + patch_place(patch, 0) + 5 * y + 25 * z;
            rows[y] = zs_real_max(zs_real_max(v[0], v[1]), v[2]);
        }
        layers[z] = zs_real_max(zs_real_max(rows[0], rows[1]), rows[2]);
    }
    return zs_real_max(zs_real_max(layers[0], layers[1]), layers[2]);
}

// How far any sample lies from that prediction, less `drift` times its size: in each patch, and in
// all.
ZS_INLINE float leaf_roughness(const float *samples, float drift, float patches[8]) {
    float misses[LEAF_SAMPLES];
    memcpy(misses, samples, sizeof misses);
    predict_leaf(misses);
    for (int i = 0; i < LEAF_SAMPLES; i++) {
        misses[i] = fabsf(misses[i] - samples[i]) - drift * fabsf(samples[i]);
    }
    float worst = 0;
    for (int patch = 0; patch < 8; patch++) {
        patches[patch] = zs_real_max(0, highest_in_patch(misses, patch));
        worst = zs_real_max(worst, patches[patch]);
    }
    return worst;
}

static void keep_inside(const float *samples, int patch, float *leaf) {
    float highest = highest_in_patch(samples, patch);
    for (int i = 0; highest < 0 && i < 27; i++) {
        leaf[patch_place(patch, i)] = zs_real_min(leaf[patch_place(patch, i)], -ZS_BARELY);
    }
}

// Bits order floats that are not negative, and unlike floats may be compared in any order.
ZS_INLINE float lipschitz_bound(const sampler *state, const float *leaf, int axis) {
    unsigned steepest = 0;
    for (int i = 0, step = STRIDES[axis]; i < LEAF_SAMPLES - step; i++) {
        unsigned is_in_row = -(unsigned)(state->grid[axis][i] < 4);
        unsigned change = zs_float_bits(fabsf(leaf[i + step] - leaf[i])) & is_in_row;
        steepest = change > steepest ? change : steepest;
    }
    return 4 * zs_bits_float(steepest) * (1 + ZS_ROUNDING);
}

// Of five blocks of `step` samples, turns the second and the fourth into Bézier control values.
ZS_INLINE void control_between(float *blocks, int step) {
    for (float *v = blocks; v < blocks + step; v++) {
        v[step] = 2 * v[step] - (v[0] + v[2 * step]) / 2;
        v[3 * step] = 2 * v[3 * step] - (v[2 * step] + v[4 * step]) / 2;
    }
}

ZS_INLINE void find_control_values(const float *samples, float *leaf) {
    memcpy(leaf, samples, LEAF_SAMPLES * sizeof *leaf);
    for (int row = 0; row < 25; row++) {
        control_between(leaf + 5 * row, 1);
    }
    for (int z = 0; z < 5; z++) {
        control_between(leaf + 25 * z, 5);
    }
    control_between(leaf, 25);
}

// Makes a leaf of the samples. At a crease, quadratics overshoot; `is_creased` keeps that from
// opening a cavity in a patch whose samples are all inside.
ZS_INLINE void fit_leaf(const sampler *state, const float *samples, bool is_creased,
                        float leaf[ZS_LEAF_SIZE]) {
    find_control_values(samples, leaf);
    for (int patch = 0; is_creased && patch < 8; patch++) {
        keep_inside(samples, patch, leaf);
    }
    for (int axis = 0; axis < 3; axis++) {
        leaf[ZS_LEAF_SLOPES + axis] = lipschitz_bound(state, leaf, axis);
    }
}

// Holds every value of the leaf, rounding included.
ZS_INLINE zs_interval leaf_limits(const float *leaf) {
    zs_interval interval = zs_interval_constant(leaf[0]);
    for (int i = 0; i < 25; i++) { // In columns, which are compared side by side.
        zs_interval column = zs_interval_constant(leaf[i]);
        for (int z = 1; z < 5; z++) {
            column = zs_interval_hull(column, zs_interval_constant(leaf[i + 25 * z]));
        }
        interval = zs_interval_hull(interval, column);
    }
    float slack = (fabsf(interval.low) + fabsf(interval.high)) * ZS_ROUNDING;
    return zs_interval_make(interval.low - slack, interval.high + slack, 0);
}

// `x`, `y` and `z` count samples from the cell's low corner.
static zs_triple position_in(const sampler *state, const cell *own, int x, int y, int z) {
    return (zs_triple){(float)(state->corner[0] + (own->place[0] + x / 4.0) * state->side),
                       (float)(state->corner[1] + (own->place[1] + y / 4.0) * state->side),
                       (float)(state->corner[2] + (own->place[2] + z / 4.0) * state->side)};
}

// Samples with even places are the parent's. Lists the others, with neighbours close together.
static void list_new_samples(bool is_root, sample_list *list) {
    for (int even = 0; even < 27; even++) {
        for (int step = is_root ? 0 : 1; step < 8; step++) {
            int x = 2 * (even % 3) + step % 2;
            int y = 2 * (even / 3 % 3) + step / 2 % 2;
            int z = 2 * (even / 9) + step / 4;
            if (x < 5 && y < 5 && z < 5) {
                list->places[list->count++] =
                    (sample_place){{x, y, z}, x + 5 * y + 25 * z, x / 4 + y / 4 * 2 + z / 4 * 4};
            }
        }
    }
}

// If the distances of two samples add up to more than the way between them, they are on the same
// side, which saves most inside tests. A sample that is not yet known is NaN.
ZS_INLINE bool is_inside(const sampler *state, const float *samples, sample_place own, zs_triple p,
                         float distance) {
    const float spacing = (float)(DISTANCE_MARGIN * state->side / 4);
    float radius = distance - (float)DISTANCE_MARGIN * state->slack;
    int sides = 0;
    for (int i = 0; i < ZS_LEAF_SIZE; i++) {
        zs_triple step = {state->grid[0][i] - (float)own.along[0],
                          state->grid[1][i] - (float)own.along[1],
                          state->grid[2][i] - (float)own.along[2]};
        float reach = radius + fabsf(samples[i]);
        int overlaps = (i < LEAF_SAMPLES) & (reach > 0) &
                       (reach * reach > spacing * spacing * zs_triple_dot(step, step));
        sides |= overlaps * (2 - (samples[i] < 0));
    }
    if (sides == 1 || sides == 2) {
        return sides == 1;
    }
    return state->surfels ? zs_surfels_hold(state->surfels, p)
                          : zs_triangles_hold(state->triangles, p);
}

ZS_INLINE void measure_triangles(const float *triangles, zs_distance_query *query) {
    for (int first = 0; first < query->count; first += ZS_PACKET_SIZE) {
        int size = query->count - first < ZS_PACKET_SIZE ? query->count - first : ZS_PACKET_SIZE;
        zs_packet packet;
        packet.first_disc = 0;
        for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
            int i = first + lane % size;
            zs_packet_place(&packet, lane, (zs_triple){query->x[i], query->y[i], query->z[i]},
                            ZS_INFINITY);
        }
        zs_packet_search(triangles, &packet, false);
        for (int lane = 0; lane < size; lane++) {
            query->distances[first + lane] = sqrtf(packet.gaps[lane]);
            query->sides[first + lane] = 0;
        }
    }
}

ZS_INLINE float with_side(float distance, bool inside) {
    return inside ? -zs_real_max(distance, ZS_BARELY) : distance;
}

ZS_INLINE void measure(const sampler *state, const cell *own, const sample_place *places,
                       int count) {
    zs_triple steps[5];
    for (int i = 0; i < 5; i++) {
        steps[i] = position_in(state, own, i, i, i);
    }
    zs_distance_query query;
    query.count = count;
    query.middle = steps[2];
    query.radius = (float)(state->side * sqrt(3) / 2) + state->slack;
    for (int i = 0; i < count || i % ZS_PACKET_SIZE != 0; i++) {
        const uint8_t *along = places[i < count ? i : 0].along;
        query.x[i] = steps[along[0]].x;
        query.y[i] = steps[along[1]].y;
        query.z[i] = steps[along[2]].z;
    }
    if (state->surfels) {
        zs_surfels_measure(state->surfels, &query);
    } else {
        measure_triangles(state->triangles, &query);
    }
    float *samples = samples_of(state, own);
    for (int i = 0; i < count; i++) {
        samples[places[i].index] =
            query.sides[i] ? with_side(query.distances[i], query.sides[i] < 0) : NAN;
    }
    for (int i = 0; i < count; i++) {
        if (!query.sides[i]) {
            zs_triple p = {query.x[i], query.y[i], query.z[i]};
            samples[places[i].index] = with_side(
                query.distances[i], is_inside(state, samples, places[i], p, query.distances[i]));
        }
    }
}

// The sampled cell of the present level at a place, or -1.
static int find_cell(const sampler *state, int x, int y, int z) {
    int node = 0;
    if ((x | y | z) >> state->depth) {
        return -1;
    }
    for (int bit = state->depth - 1; bit >= 0; bit--) {
        int link = (int)node_at(state, node)[ZS_OCTANT_LINK];
        if (link <= 0) {
            return -1;
        }
        node = link + (x >> bit & 1) + 2 * (y >> bit & 1) + 4 * (z >> bit & 1);
    }
    int index = node - state->cells.items[0].node;
    return state->cells.items[index].is_sampled ? index : -1;
}

ZS_INLINE void take_samples(const sampler *state, cell *own) {
    if (!own->is_sampled) {
        return;
    }
    own->neighbours[0] = -1;
    for (int i = 1; i < 8; i++) {
        own->neighbours[i] = find_cell(state, own->place[0] + i % 2, own->place[1] + i / 2 % 2,
                                       own->place[2] + i / 4);
    }
    const sample_list *all = &state->new_samples[own->node != 0];
    float *samples = samples_of(state, own);
    sample_place places[LEAF_SAMPLES + 1];
    int count = 0;
    for (int i = 0; i < all->count; i++) {
        samples[all->places[i].index] = NAN;
        places[count] = all->places[i];
        count += own->neighbours[all->places[i].faces] < 0;
    }
    measure(state, own, places, count);
}

// The field's size at a step from the cell's middle, or 0 beyond the cell.
ZS_INLINE float error_at(const float *leaf, float side, zs_triple step) {
    if (zs_real_max(fabsf(step.x), zs_real_max(fabsf(step.y), fabsf(step.z))) > side / 2) {
        return 0;
    }
    zs_triple place = {0.5f + step.x / side, 0.5f + step.y / side, 0.5f + step.z / side};
    return 2 * fabsf(zs_leaf_at(leaf, place, -1));
}

ZS_INLINE float error_on_item(const sampler *state, unsigned item, const float *leaf,
                              zs_triple middle) {
    float side = (float)state->side;
    if (!state->surfels) {
        const float *triangle = zs_hierarchy_items(state->triangles) + ZS_TRIANGLE_SIZE * item;
        zs_dual gap = zs_triangle_gap(triangle, middle, INFINITY);
        return error_at(leaf, side, (zs_triple){-gap.dx, -gap.dy, -gap.dz});
    }
    const zs_surfel_cluster *cluster = zs_surfels_cluster(state->surfels, item);
    zs_triple start = zs_triple_sub(zs_triple_load(cluster->box), middle);
    zs_triple end = zs_triple_sub(middle, zs_triple_load(cluster->box + 3));
    float apart = zs_real_max(zs_real_max(zs_real_max(start.x, end.x), zs_real_max(start.y, end.y)),
                              zs_real_max(start.z, end.z));
    float worst = 0;
    for (size_t i = 0; apart <= side / 2 && i < cluster->count; i++) {
        zs_triple p = state->surfels->points[cluster->first + i];
        worst = zs_real_max(worst, error_at(leaf, side, zs_triple_sub(p, middle)));
    }
    return worst;
}

// A groove or a pin may lie between the samples. Gives the field's largest size on the surface: at
// each surfel, or where each triangle comes nearest to the cell's middle.
ZS_INLINE float error_on_surface(const sampler *state, const cell *own) {
    const float *table = state->surfels ? state->surfels->cluster_bvh.numbers : state->triangles;
    zs_triple low = position_in(state, own, 0, 0, 0);
    zs_triple middle = position_in(state, own, 2, 2, 2);
    zs_triple high = position_in(state, own, 4, 4, 4);
    unsigned leaf = zs_box_walk_next(table, 0, low, high);
    if (!leaf) {
        return 0;
    }
    float fitted[LEAF_SAMPLES];
    find_control_values(samples_of(state, own), fitted);
    float worst = 0;
    for (; leaf && worst <= state->tolerance; leaf = zs_box_walk_next(table, leaf, low, high)) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            worst = zs_real_max(worst, error_on_item(state, i, fitted, middle));
        }
    }
    return worst;
}

// Sides halve, so the test is made between two levels, where rounding cannot sway it.
static bool is_finest(const sampler *state) {
    return state->side < 1.5 * FINEST_SIDE * state->tolerance;
}

static bool is_creased(const sampler *state, const cell *own) {
    return own->error > state->tolerance / 4;
}

// A parent is often rough in only a few of its patches. The others need no new samples.
ZS_INLINE void try_predicting(const sampler *state, cell *own) {
    own->is_sampled = is_creased(state, own);
    if (!own->is_sampled) {
        predict_leaf(samples_of(state, own));
        own->is_sampled = error_on_surface(state, own) > state->tolerance / 2;
    }
}

// Completes the samples from the neighbours'.
ZS_INLINE void find_error(const sampler *state, cell *own) {
    if (!own->is_sampled) {
        return;
    }
    float *samples = samples_of(state, own);
    const sample_list *all = &state->new_samples[own->node != 0];
    for (int i = 0; i < all->count; i++) {
        sample_place place = all->places[i];
        int neighbour = own->neighbours[place.faces];
        if (neighbour >= 0) {
            int across = 4 * (place.faces & 1) + 10 * (place.faces & 2) + 25 * (place.faces & 4);
            samples[place.index] =
                samples_of(state, &state->cells.items[neighbour])[place.index - across];
        }
    }
    own->error = leaf_roughness(samples, (float)ZS_OCTREE_DRIFT, own->patch_errors);
    if (own->error <= state->tolerance && !is_finest(state)) {
        own->error = zs_real_max(own->error, error_on_surface(state, own));
    }
}

static bool is_split(const sampler *state, const cell *own) {
    return own->error > state->tolerance && !is_finest(state);
}

ZS_INLINE void make_leaf(const sampler *state, cell *own) {
    if (is_split(state, own)) {
        return;
    }
    float samples[LEAF_SAMPLES];
    float *leaf = samples_of(state, own);
    fit_leaf(state, memcpy(samples, leaf, sizeof samples), is_creased(state, own), leaf);
    zs_interval limits = leaf_limits(leaf);
    float *node = node_at(state, own->node);
    node[ZS_OCTANT_LINK] = -(float)own->leaf;
    node[ZS_OCTANT_LOW] = limits.low;
    node[ZS_OCTANT_HIGH] = limits.high;
}

ZS_WIDEST(predicting_pass, try_predicting, const sampler, cell)
ZS_WIDEST(sampling_pass, take_samples, const sampler, cell)
ZS_WIDEST(error_pass, find_error, const sampler, cell)
ZS_WIDEST(leaf_pass, make_leaf, const sampler, cell)

// Each is over the whole level before the next begins.
static void (*const PASSES[])(const sampler *, cell *) = {predicting_pass, sampling_pass,
                                                          error_pass, leaf_pass};

static bool run_task(void *context, size_t task, int worker) {
    (void)worker;
    const sampler *state = context;
    size_t first = state->first_cell + CELLS_IN_TASK * task;
    for (size_t i = first; i < first + CELLS_IN_TASK && i < state->cells.count; i++) {
        PASSES[state->pass](state, &state->cells.items[i]);
    }
    return true;
}

static void relax_if_full(sampler *state) {
    size_t leaves = state->leaves.count / ZS_LEAF_SIZE;
    for (size_t i = 0; i < state->cells.count; i++) {
        leaves += state->cells.items[i].error > state->tolerance ? 7 : 0;
    }
    if (leaves > MOST_LEAVES && !is_finest(state)) {
        state->tolerance = state->side / FINEST_SIDE;
    }
}

static bool sample_level(sampler *state, const zs_progress *progress, zs_error *error) {
    size_t count = state->cells.count;
    size_t passes = ZS_COUNT_OF(PASSES);
    for (state->pass = 0; state->pass < passes; state->pass++) {
        if (PASSES[state->pass] == leaf_pass) {
            relax_if_full(state);
        }
        for (state->first_cell = 0; state->first_cell < count;
             state->first_cell += CELLS_BETWEEN_REPORTS) {
            double done =
                (double)(state->pass * count + state->first_cell) / (double)(passes * count);
            if (!zs_progress_report(progress, "distances", done, error)) {
                return false;
            }
            size_t rest = count - state->first_cell;
            rest = rest < CELLS_BETWEEN_REPORTS ? rest : CELLS_BETWEEN_REPORTS;
            zs_parallel_for(0, (rest + CELLS_IN_TASK - 1) / CELLS_IN_TASK, run_task, state);
        }
    }
    return true;
}

static bool add_node(sampler *state, int parent, cell_list *cells, cell *added) {
    added->node = (int)(state->nodes.count / ZS_OCTANT_SIZE);
    if (!zs_array_reserve(&state->nodes, state->nodes.count + ZS_OCTANT_SIZE)) {
        return false;
    }
    const float node[ZS_OCTANT_SIZE] = {0, (float)parent, INFINITY, -INFINITY};
    memcpy(node_at(state, added->node), node, sizeof node);
    state->nodes.count += ZS_OCTANT_SIZE;
    return zs_array_push(cells, *added);
}

// Makes room for the samples of so many more cells.
static bool add_leaves(sampler *state, size_t count) {
    bool fits = zs_array_reserve(&state->leaves, state->leaves.count + count * ZS_LEAF_SIZE);
    if (fits) {
        memset(state->leaves.items + state->leaves.count, 0, count * ZS_LEAF_SIZE * sizeof(float));
        state->leaves.count += count * ZS_LEAF_SIZE;
    }
    return fits;
}

static bool split(sampler *state, const cell *own, cell_list *children) {
    node_at(state, own->node)[ZS_OCTANT_LINK] = (float)state->nodes.count / ZS_OCTANT_SIZE;
    int last_leaf = (int)(state->leaves.count / ZS_LEAF_SIZE) - 1;
    float known[LEAF_SAMPLES];
    memcpy(known, samples_of(state, own), sizeof known);
    bool fits = add_leaves(state, 7);
    for (int octant = 0; fits && octant < 8; octant++) {
        cell child = {.error = own->patch_errors[octant],
                      .leaf = octant ? last_leaf + octant : own->leaf};
        for (int axis = 0; axis < 3; axis++) {
            child.place[axis] = 2 * own->place[axis] + (octant >> axis & 1);
        }
        float *samples = samples_of(state, &child);
        for (int i = 0; i < 27; i++) {
            samples[2 * patch_place(0, i)] = known[patch_place(octant, i)];
        }
        fits = add_node(state, own->node, children, &child);
    }
    return fits;
}

static bool finish_level(sampler *state) {
    cell_list children = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < state->cells.count; i++) {
        const cell *own = &state->cells.items[i];
        fits = !is_split(state, own) || split(state, own, &children);
    }
    free(state->cells.items);
    state->cells = children;
    state->side /= 2;
    state->depth++;
    return fits;
}

static bool write_table(sampler *state, double root_side, zs_table_builder *table) {
    size_t node_count = state->nodes.count / ZS_OCTANT_SIZE;
    for (size_t i = node_count - 1; i > 0; i--) {
        const float *node = node_at(state, i);
        float *parent = node_at(state, (size_t)node[ZS_OCTANT_PARENT]);
        parent[ZS_OCTANT_LOW] = zs_real_min(parent[ZS_OCTANT_LOW], node[ZS_OCTANT_LOW]);
        parent[ZS_OCTANT_HIGH] = zs_real_max(parent[ZS_OCTANT_HIGH], node[ZS_OCTANT_HIGH]);
    }
    const float header[ZS_OCTREE_HEADER] = {state->corner[0], state->corner[1], state->corner[2],
                                            1 / root_side, (float)node_count};
    table->count = ZS_OCTREE_HEADER + state->nodes.count + state->leaves.count;
    // The leaves move up within their own block, since fresh memory is slow to touch.
    table->numbers = realloc(state->leaves.items, table->count * sizeof(float));
    if (!table->numbers) {
        return false;
    }
    state->leaves.items = NULL;
    memmove(table->numbers + ZS_OCTREE_HEADER + state->nodes.count, table->numbers,
            state->leaves.count * sizeof(float));
    memcpy(mempcpy(table->numbers, header, sizeof header), state->nodes.items,
           state->nodes.count * sizeof(float));
    return true;
}

static void place_root(sampler *state, const zs_box *box) {
    state->side = FINEST_SIDE * state->tolerance;
    while (state->side < LEAST_ROOM * zs_box_longest_side(box)) {
        state->side *= 2;
    }
    for (int axis = 0; axis < 3; axis++) {
        state->corner[axis] = (float)((box->low[axis] + box->high[axis] - state->side) / 2);
    }
}

static bool build(sampler state, const zs_box *box, double *tolerance, const zs_progress *progress,
                  zs_table_builder *table, zs_error *error) {
    state.tolerance = *tolerance;
    *table = (zs_table_builder){.box = *box};
    place_root(&state, box);
    for (int i = 0; i < 3 * LEAF_SAMPLES; i++) {
        int place = i % LEAF_SAMPLES / STRIDES[i / LEAF_SAMPLES] % 5;
        state.grid[i / LEAF_SAMPLES][i % LEAF_SAMPLES] = (float)place;
    }
    list_new_samples(true, &state.new_samples[0]);
    list_new_samples(false, &state.new_samples[1]);
    double root_side = state.side;
    bool ok =
        (add_leaves(&state, 1) && add_node(&state, 0, &state.cells, &(cell){.error = INFINITY})) ||
        zs_fail_memory(error);
    while (ok && state.cells.count > 0) {
        ok = sample_level(&state, progress, error) &&
             (finish_level(&state) || zs_fail_memory(error));
    }
    ok = ok && (write_table(&state, root_side, table) || zs_fail_memory(error));
    *tolerance = state.tolerance;
    free(state.cells.items);
    free(state.nodes.items);
    free(state.leaves.items);
    return ok;
}

bool zs_octree_table(const zs_table_builder *triangles, double *tolerance,
                     const zs_progress *progress, zs_table_builder *table, zs_error *error) {
    sampler state = {triangles->numbers, .slack = triangles->numbers[ZS_HIERARCHY_SLACK]};
    return build(state, &triangles->box, tolerance, progress, table, error);
}

bool zs_octree_of_surfels(const zs_surfels *surfels, double *tolerance, const zs_progress *progress,
                          zs_table_builder *table, zs_error *error) {
    const zs_table_builder *clusters = &surfels->cluster_bvh;
    sampler state = {.surfels = surfels,
                     .slack =
                         clusters->numbers[ZS_HIERARCHY_SLACK] + ZS_SURFEL_SLACK * surfels->cell};
    return build(state, &clusters->box, tolerance, progress, table, error);
}
