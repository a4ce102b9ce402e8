#include "finish/lookout.h"

#include <stdlib.h>

#include "common/ranges.h"
#include "finish/order.h"

enum {
    LEAF_TRIANGLES = 4
};

static bool is_watched(const zs_lookout *lookout, uint32_t triangle) {
    const uint32_t *corners = zs_draft_triangle(&lookout->shop->draft, triangle);
    if (lookout->fates && !(lookout->shop->fates[triangle] & lookout->fates)) {
        return false;
    }
    bool crowded = !lookout->is_crowded;
    for (int i = 0; !crowded && i < 3; i++) {
        crowded = lookout->is_crowded[corners[i]] ||
                  lookout->is_crowded[zs_successor(lookout, corners[i])];
    }
    return crowded;
}

static bool list_watched(zs_lookout *lookout) {
    const zs_draft *draft = &lookout->shop->draft;
    bool is_first = !lookout->live.items;
    size_t count = is_first ? draft->triangle_count : lookout->live.count;
    bool fits = zs_array_reserve(&lookout->live, count + 1);
    lookout->live.count = lookout->watched.count = 0;
    for (uint32_t i = 0; fits && i < count; i++) {
        uint32_t triangle = is_first ? i : lookout->live.items[i];
        if (zs_draft_triangle(draft, triangle)[0] != ZS_NO_INDEX) {
            lookout->live.items[lookout->live.count++] = triangle;
            fits = !is_watched(lookout, triangle) || zs_array_push(&lookout->watched, triangle);
        }
    }
    return fits;
}

// Triangles drift from their places in the order as the mesh is simplified.
static bool list_in_order(zs_lookout *lookout) {
    if (!list_watched(lookout)) {
        return false;
    }
    size_t count = lookout->live.count;
    if (lookout->watched.count == 0 || (lookout->sorted > 0 && 2 * count > lookout->sorted)) {
        return true;
    }
    lookout->sorted = count;
    return zs_order_by_place(lookout->shop, lookout->live.items, count) && list_watched(lookout);
}

static size_t leaf_end(const zs_lookout *lookout, size_t leaf) {
    size_t end = (leaf + 1) * LEAF_TRIANGLES;
    return end < lookout->watched.count ? end : lookout->watched.count;
}

static void measure_leaf(void *context, size_t leaf) {
    const zs_lookout *lookout = context;
    const zs_draft *draft = &lookout->shop->draft;
    zs_extent extent = zs_no_extent();
    for (size_t i = leaf * LEAF_TRIANGLES; i < leaf_end(lookout, leaf); i++) {
        const uint32_t *corners = zs_draft_triangle(draft, lookout->watched.items[i]);
        for (int corner = 0; corner < 3; corner++) {
            zs_extent_add_vertex(&extent, draft, corners[corner]);
            zs_extent_add_vertex(&extent, draft, zs_successor(lookout, corners[corner]));
        }
    }
    lookout->nodes.items[lookout->first_leaf + leaf] = extent;
}

bool zs_lookout_refresh(zs_lookout *lookout) {
    if (!list_in_order(lookout)) {
        return false;
    }
    size_t leaves = 1;
    while (leaves * LEAF_TRIANGLES < lookout->watched.count) {
        leaves *= 2;
    }
    if (!zs_array_reserve(&lookout->nodes, 2 * leaves)) {
        return false;
    }
    lookout->first_leaf = leaves;
    zs_for_each(lookout->shop->threads, leaves, measure_leaf, lookout);
    zs_extent *nodes = lookout->nodes.items;
    for (size_t node = leaves - 1; node > 0; node--) {
        nodes[node] = nodes[2 * node];
        const zs_extent *second = &nodes[2 * node + 1];
        zs_extent_add(&nodes[node], second->low, second->high);
    }
    return true;
}

void zs_lookout_free(zs_lookout *lookout) {
    free(lookout->live.items);
    free(lookout->watched.items);
    free(lookout->nodes.items);
}

static bool leaf_has(const zs_lookout *lookout, size_t leaf, const zs_search *search) {
    for (size_t i = leaf * LEAF_TRIANGLES; i < leaf_end(lookout, leaf); i++) {
        if (search->is_sought(search->context, lookout->watched.items[i])) {
            return true;
        }
    }
    return false;
}

bool zs_lookout_finds(const zs_lookout *lookout, const zs_search *search) {
    size_t pending[64] = {1};
    for (int count = 1; count > 0;) {
        size_t node = pending[--count];
        if (!zs_extents_overlap(&search->extent, &lookout->nodes.items[node])) {
            continue;
        }
        if (node < lookout->first_leaf) {
            pending[count++] = 2 * node + 1;
            pending[count++] = 2 * node;
        } else if (leaf_has(lookout, node - lookout->first_leaf, search)) {
            return true;
        }
    }
    return false;
}
