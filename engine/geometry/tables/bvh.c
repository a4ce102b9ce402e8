#include "engine/geometry/tables/bvh.h"

#include <stdlib.h>

#include "engine/base/pages.h"
#include "engine/base/parallel.h"

enum {
    MOST_IN_LEAF = 4,
    LARGEST_ITEM = 16,
    SHARED_DEPTH = 6,        // Each node at this depth is one task, with its whole sub-tree.
    LEAST_FOR_THREADS = 8192 // Items.
};

typedef struct entry {
    float centre[3];
    uint32_t item;
} entry;

typedef struct builder {
    const zs_items *items;
    entry *entries;
    float *table;
    int depth;
    int level; // Of the nodes that are the present tasks.
} builder;

static int widest_axis(const entry *entries, size_t count) {
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = zs_real_min(low[axis], entries[i].centre[axis]);
            high[axis] = zs_real_max(high[axis], entries[i].centre[axis]);
        }
    }
    int widest = high[1] - low[1] > high[0] - low[0];
    return high[2] - low[2] > high[widest] - low[widest] ? 2 : widest;
}

// Moves the entries below the pivot, or with `ties` those not above it, to the front. Counts them.
// It swaps every time, since a branch here could not be predicted.
static size_t partition(entry *entries, size_t count, int axis, float pivot, bool ties) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        entry moved = entries[i];
        entries[i] = entries[front];
        entries[front] = moved;
        front += (moved.centre[axis] < pivot) | (ties & (moved.centre[axis] == pivot));
    }
    return front;
}

// Quickselect: leaves the `wanted` lowest entries first.
static void select_lowest(entry *entries, size_t count, size_t wanted, int axis) {
    for (uint64_t random = count; wanted > 0 && wanted < count;) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        float pivot = entries[(random >> 32) * count >> 32].centre[axis];
        size_t front = partition(entries, count, axis, pivot, false);
        if (front > wanted) {
            count = front;
            continue;
        }
        front = front > 0 ? front : partition(entries, count, axis, pivot, true);
        entries += front;
        count -= front;
        wanted -= front < wanted ? front : wanted;
    }
}

// `place` counts along the level.
static void split(const builder *state, int level, size_t place) {
    size_t count = state->items->count;
    size_t begin = place * count >> level;
    size_t middle = (2 * place + 1) * count >> (level + 1);
    size_t end = (place + 1) * count >> level;
    entry *entries = state->entries + begin;
    select_lowest(entries, end - begin, middle - begin, widest_axis(entries, end - begin));
}

static bool split_task(void *context, size_t place, int worker) {
    (void)worker;
    const builder *state = context;
    split(state, state->level, place);
    return true;
}

static void widen(float *box, const float *other) {
    for (int axis = 0; axis < 3; axis++) {
        box[axis] = zs_real_min(box[axis], other[axis]);
        box[axis + 3] = zs_real_max(box[axis + 3], other[axis + 3]);
    }
}

static float *box_of(const builder *state, size_t node) {
    return (float *)zs_hierarchy_box(state->table, (unsigned)node);
}

static void fill_leaf(const builder *state, unsigned leaf) {
    const zs_items *items = state->items;
    unsigned first = zs_hierarchy_first(state->table, leaf);
    for (unsigned i = first; i < zs_hierarchy_first(state->table, leaf + 1); i++) {
        float *item = (float *)zs_hierarchy_items(state->table) + i * items->size;
        items->write(items->context, state->entries[i].item, item);
        float box[6];
        items->bound(item, i == first ? box_of(state, leaf) : box);
        if (i > first) {
            widen(box_of(state, leaf), box);
        }
    }
}

static bool finish_task(void *context, size_t place, int worker) {
    (void)worker;
    const builder *state = context;
    int height = state->depth - state->level;
    for (int below = 0; below < height; below++) {
        for (size_t i = place << below; i < (place + 1) << below; i++) {
            split(state, state->level + below, i);
        }
    }
    for (size_t i = place << height; i < (place + 1) << height; i++) {
        fill_leaf(state, zs_hierarchy_leaves(state->table) + (unsigned)i);
    }
    return true;
}

static bool enter_task(void *context, size_t task, int worker) {
    (void)worker;
    const builder *state = context;
    const zs_items *items = state->items;
    size_t end = (task + 1) * items->count >> SHARED_DEPTH;
    for (size_t i = task * items->count >> SHARED_DEPTH; i < end; i++) {
        float box[6];
        float item[LARGEST_ITEM];
        items->write(items->context, i, item);
        items->bound(item, box);
        state->entries[i] = (entry){{box[0] + box[3], box[1] + box[4], box[2] + box[5]}, i};
    }
    return true;
}

static void arrange(builder *state) {
    int threads = state->items->count < LEAST_FOR_THREADS ? 1 : 0;
    zs_parallel_for(threads, (size_t)1 << SHARED_DEPTH, enter_task, state);
    for (; state->level < state->depth && state->level < SHARED_DEPTH; state->level++) {
        zs_parallel_for(threads, (size_t)1 << state->level, split_task, state);
    }
    zs_parallel_for(threads, (size_t)1 << state->level, finish_task, state);
    for (size_t node = zs_hierarchy_leaves(state->table) - 1; node > 0; node--) {
        memcpy(box_of(state, node), box_of(state, 2 * node), 6 * sizeof(float));
        widen(box_of(state, node), box_of(state, 2 * node + 1));
    }
}

static void measure(zs_table_builder *table) {
    const float *root = zs_hierarchy_box(table->numbers, 1);
    for (int axis = 0; axis < 3; axis++) {
        table->box.low[axis] = root[axis];
        table->box.high[axis] = root[axis + 3];
        table->numbers[ZS_HIERARCHY_SLACK] +=
            ZS_ROUNDING * zs_real_max(-root[axis], root[axis + 3]);
    }
}

bool zs_table_build_bvh(const zs_items *items, zs_table_builder *table, zs_error *error) {
    *table = (zs_table_builder){0};
    if (items->count > ZS_MOST_ITEMS) {
        return zs_fail(error, "%zu %s are over the limit of %zu", items->count, items->name,
                       ZS_MOST_ITEMS);
    }
    builder state = {.items = items};
    while ((size_t)MOST_IN_LEAF << state.depth < items->count) {
        state.depth++;
    }
    table->count = ZS_HIERARCHY_HEADER + ((size_t)12 << state.depth) + items->count * items->size;
    state.table = table->numbers = zs_allocate_dense(table->count, sizeof *table->numbers);
    state.entries = zs_allocate_dense(items->count + 1, sizeof *state.entries);
    bool fits = state.table && state.entries;
    if (fits) {
        state.table[ZS_HIERARCHY_COUNT] = (float)items->count;
        state.table[ZS_HIERARCHY_DEPTH] = (float)state.depth;
        arrange(&state);
        measure(table);
    }
    free(state.entries);
    return fits || zs_fail_memory(error);
}
