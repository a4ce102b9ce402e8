// The tree grows a level at a time. A cell is split unless half of its samples already predict the
// rest, and its patches pass through the triangles in it.
#include "engine/geometry/tables/octree.h"

#include <stdlib.h>

#include "engine/base/array.h"
#include "engine/base/pages.h"
#include "engine/base/parallel.h"
#include "engine/geometry/tables/leaf.h"
#include "engine/geometry/tables/packet.h"

enum {
    MOST_LEAVES = 1 << 19,
    CELLS_BETWEEN_REPORTS = 4096,
    // In tolerances. Samples a quarter of that apart miss a crease by less than one.
    FINEST_SIDE = 8,
};

// The cube's side is at least so many times the solid's, so that offsets stay within it.
static const double LEAST_ROOM = 3;

typedef struct cell {
    int place[3];
    int node;
    float error; // Beyond the drift. Until it is sampled, that of its patch of the parent.
    float patch_errors[8];
    float samples[ZS_LEAF_SAMPLES];
} cell;

typedef ZS_ARRAY(cell) cell_list;

typedef struct sampler {
    const float *triangles;
    double tolerance;
    double corner[3];
    double side; // Of the present level's cells.
    cell_list cells;
    size_t first_task;
    ZS_ARRAY(float) nodes;
    ZS_ARRAY(float) leaves;
} sampler;

// `x`, `y` and `z` count samples from the cell's low corner.
static zs_triple position_in(const sampler *state, const cell *own, int x, int y, int z) {
    return (zs_triple){(float)(state->corner[0] + (own->place[0] + x / 4.0) * state->side),
                       (float)(state->corner[1] + (own->place[1] + y / 4.0) * state->side),
                       (float)(state->corner[2] + (own->place[2] + z / 4.0) * state->side)};
}

static zs_triple position_of(const sampler *state, const cell *own, int sample) {
    return position_in(state, own, sample % 5, sample / 5 % 5, sample / 25);
}

// Samples with even places are the parent's. Lists the others, with neighbours close together.
static int list_new_samples(const cell *own, int samples[ZS_LEAF_SAMPLES]) {
    int count = 0;
    for (int even = 0; even < 27; even++) {
        for (int step = own->node == 0 ? 0 : 1; step < 8; step++) {
            int x = 2 * (even % 3) + step % 2;
            int y = 2 * (even / 3 % 3) + step / 2 % 2;
            int z = 2 * (even / 9) + step / 4;
            if (x < 5 && y < 5 && z < 5) {
                samples[count++] = x + 5 * y + 25 * z;
            }
        }
    }
    return count;
}

// A new sample lies midway between two of the parent's. If its distance and either's add up to more
// than the way between them, they are on the same side, which saves most inside tests.
ZS_INLINE bool is_inside(const sampler *state, const cell *own, int sample, float distance) {
    const int odd[3] = {sample % 5 % 2, sample / 5 % 5 % 2, sample / 25 % 2};
    int step = odd[0] + 5 * odd[1] + 25 * odd[2];
    double apart =
        sqrt(odd[0] + odd[1] + odd[2]) * state->side / 4 + state->triangles[ZS_HIERARCHY_SLACK];
    for (int way = -1; own->node != 0 && way <= 1; way += 2) {
        float known = own->samples[sample + way * step];
        if (distance + fabsf(known) > 1.02 * apart) {
            return known < 0;
        }
    }
    return zs_triangles_hold(state->triangles, position_of(state, own, sample));
}

ZS_INLINE void take_samples(const sampler *state, cell *own) {
    int samples[ZS_LEAF_SAMPLES];
    int count = list_new_samples(own, samples);
    for (int first = 0; first < count; first += ZS_PACKET_SIZE) {
        int size = count - first < ZS_PACKET_SIZE ? count - first : ZS_PACKET_SIZE;
        zs_packet packet;
        for (int lane = 0; lane < ZS_PACKET_SIZE; lane++) {
            zs_triple p = position_of(state, own, samples[first + lane % size]);
            packet.x[lane] = p.x;
            packet.y[lane] = p.y;
            packet.z[lane] = p.z;
        }
        zs_packet_search(state->triangles, &packet);
        for (int lane = 0; lane < size; lane++) {
            int sample = samples[first + lane];
            float distance = sqrtf(packet.gaps[lane]);
            own->samples[sample] = is_inside(state, own, sample, distance)
                                       ? -zs_real_max(distance, ZS_BARELY)
                                       : distance;
        }
    }
}

// A groove or a pin may lie between the samples. Gives the field's largest size on the triangles,
// each tried where it comes nearest to the cell's middle.
ZS_INLINE float error_on_surface(const sampler *state, const cell *own) {
    const float *table = state->triangles;
    zs_triple low = position_in(state, own, 0, 0, 0);
    zs_triple middle = position_in(state, own, 2, 2, 2);
    zs_triple high = position_in(state, own, 4, 4, 4);
    float side = (float)state->side;
    float fitted[ZS_LEAF_SIZE];
    zs_leaf_fit(own->samples, false, fitted);
    float worst = 0;
    unsigned leaf = 0;
    while (worst <= state->tolerance && (leaf = zs_box_walk_next(table, leaf, low, high))) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            const float *triangle = zs_hierarchy_items(table) + ZS_TRIANGLE_SIZE * i;
            zs_dual gap = zs_triangle_gap(triangle, middle, INFINITY);
            zs_triple place = {0.5f - gap.dx / side, 0.5f - gap.dy / side, 0.5f - gap.dz / side};
            if (fmaxf(fabsf(gap.dx), fmaxf(fabsf(gap.dy), fabsf(gap.dz))) <= side / 2) {
                worst = zs_real_max(worst, 2 * fabsf(zs_leaf_at(fitted, place, -1)));
            }
        }
    }
    return worst;
}

static bool is_finest(const sampler *state) {
    return state->side < 1.5 * FINEST_SIDE * state->tolerance;
}

static bool is_creased(const sampler *state, const cell *own) {
    return own->error > state->tolerance / 4;
}

// A parent is often rough in only a few of its patches. The others need no new samples.
ZS_INLINE void sample_cell(const sampler *state, cell *own) {
    if (!is_creased(state, own)) {
        zs_leaf_predict(own->samples);
        if (error_on_surface(state, own) <= state->tolerance / 2) {
            return;
        }
    }
    take_samples(state, own);
    own->error = zs_leaf_roughness(own->samples, (float)ZS_OCTREE_DRIFT, own->patch_errors);
    if (own->error <= state->tolerance && !is_finest(state)) {
        own->error = zs_real_max(own->error, error_on_surface(state, own));
    }
}

#ifdef __x86_64__
// Without these instructions fmaf is a call, which gives the same bits but takes much longer.
__attribute__((target("avx2,fma"))) static void sample_cell_fused(const sampler *state, cell *own) {
    sample_cell(state, own);
}
#endif

static bool run_task(void *context, size_t task, int worker) {
    (void)worker;
    const sampler *state = context;
    cell *own = &state->cells.items[state->first_task + task];
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        sample_cell_fused(state, own);
        return true;
    }
#endif
    sample_cell(state, own);
    return true;
}

static bool sample_level(sampler *state, const zs_progress *progress, zs_error *error) {
    size_t count = state->cells.count;
    for (state->first_task = 0; state->first_task < count;
         state->first_task += CELLS_BETWEEN_REPORTS) {
        size_t rest = count - state->first_task;
        if (!zs_progress_report(progress, "sample", 1 - (double)rest / (double)count, error)) {
            return false;
        }
        zs_parallel_for(0, rest < CELLS_BETWEEN_REPORTS ? rest : CELLS_BETWEEN_REPORTS, run_task,
                        state);
    }
    return true;
}

static float *node_at(const sampler *state, size_t node) {
    return state->nodes.items + ZS_OCTANT_SIZE * node;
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

static bool split(sampler *state, const cell *own, cell_list *children) {
    node_at(state, own->node)[ZS_OCTANT_LINK] = (float)state->nodes.count / ZS_OCTANT_SIZE;
    for (int octant = 0; octant < 8; octant++) {
        cell child = {.error = own->patch_errors[octant]};
        for (int axis = 0; axis < 3; axis++) {
            child.place[axis] = 2 * own->place[axis] + (octant >> axis & 1);
        }
        const float *known = own->samples + 2 * (octant & 1) + 5 * (octant & 2) + 50 * (octant / 4);
        for (int i = 0; i < 27; i++) {
            int place = i % 3 + i / 3 % 3 * 5 + i / 9 * 25;
            child.samples[2 * place] = known[place];
        }
        if (!add_node(state, own->node, children, &child)) {
            return false;
        }
    }
    return true;
}

static bool add_leaf(sampler *state, const cell *own) {
    if (!zs_array_reserve(&state->leaves, state->leaves.count + ZS_LEAF_SIZE)) {
        return false;
    }
    float *leaf = state->leaves.items + state->leaves.count;
    zs_leaf_fit(own->samples, is_creased(state, own), leaf);
    zs_interval limits = zs_leaf_limits(leaf);
    float *node = node_at(state, own->node);
    node[ZS_OCTANT_LINK] = -(float)state->leaves.count / ZS_LEAF_SIZE;
    node[ZS_OCTANT_LOW] = limits.low;
    node[ZS_OCTANT_HIGH] = limits.high;
    state->leaves.count += ZS_LEAF_SIZE;
    return true;
}

static void relax_if_full(sampler *state) {
    size_t leaves = state->leaves.count / ZS_LEAF_SIZE;
    for (size_t i = 0; i < state->cells.count; i++) {
        leaves += state->cells.items[i].error > state->tolerance ? 8 : 1;
    }
    if (leaves > MOST_LEAVES && !is_finest(state)) {
        state->tolerance = state->side / FINEST_SIDE;
    }
}

static bool settle_level(sampler *state) {
    relax_if_full(state);
    cell_list children = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < state->cells.count; i++) {
        const cell *own = &state->cells.items[i];
        fits = own->error > state->tolerance && !is_finest(state) ? split(state, own, &children)
                                                                  : add_leaf(state, own);
    }
    free(state->cells.items);
    state->cells = children;
    state->side /= 2;
    return fits;
}

static bool write_table(const sampler *state, double root_side, zs_table_builder *table) {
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
    table->numbers = zs_allocate_dense(table->count, sizeof(float));
    if (table->numbers && state->leaves.items) {
        float *next = mempcpy(table->numbers, header, sizeof header);
        next = mempcpy(next, state->nodes.items, state->nodes.count * sizeof(float));
        memcpy(next, state->leaves.items, state->leaves.count * sizeof(float));
    }
    return table->numbers != NULL;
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

bool zs_octree_table(const zs_table_builder *triangles, double *tolerance,
                     const zs_progress *progress, zs_table_builder *table, zs_error *error) {
    sampler state = {.triangles = triangles->numbers, .tolerance = *tolerance};
    *table = (zs_table_builder){.box = triangles->box};
    place_root(&state, &triangles->box);
    double root_side = state.side;
    bool ok =
        add_node(&state, 0, &state.cells, &(cell){.error = INFINITY}) || zs_fail_memory(error);
    while (ok && state.cells.count > 0) {
        ok = sample_level(&state, progress, error) &&
             (settle_level(&state) || zs_fail_memory(error));
    }
    ok = ok && (write_table(&state, root_side, table) || zs_fail_memory(error));
    *tolerance = state.tolerance;
    free(state.cells.items);
    free(state.nodes.items);
    free(state.leaves.items);
    return ok;
}
