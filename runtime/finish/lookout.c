#include "finish/lookout.h"

#include <stdlib.h>

#include "common/ranges.h"
#include "finish/order.h"

enum {
    LEAF_TRIANGLES = 4
};

static const zs_extent nowhere = {{INFINITY, INFINITY, INFINITY},
                                  {-INFINITY, -INFINITY, -INFINITY}};

typedef struct facet {
    uint32_t corners[3];
    zs_extent extent;
} facet;

typedef struct query {
    const zs_lookout *lookout;
    uint32_t leaving; // A vertex whose triangles these replace, or ZS_NO_INDEX.
    zs_extent extent;
    int count;
    facet facets[ZS_MAX_RING];
} query;

static void include(zs_extent *extent, const float low[3], const float high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        extent->low[axis] = low[axis] < extent->low[axis] ? low[axis] : extent->low[axis];
        extent->high[axis] = high[axis] > extent->high[axis] ? high[axis] : extent->high[axis];
    }
}

static void include_vertex(zs_extent *extent, const zs_draft *draft, uint32_t vertex) {
    include(extent, draft->vertices[vertex].position, draft->vertices[vertex].position);
}

static bool overlap(const zs_extent *a, const zs_extent *b) {
    bool overlaps = true;
    for (int axis = 0; axis < 3; axis++) {
        overlaps &= a->low[axis] <= b->high[axis] && b->low[axis] <= a->high[axis];
    }
    return overlaps;
}

static facet facet_of(const zs_draft *draft, uint32_t a, uint32_t b, uint32_t c) {
    facet made = {{a, b, c}, nowhere};
    for (int i = 0; i < 3; i++) {
        include_vertex(&made.extent, draft, made.corners[i]);
    }
    return made;
}

static bool has_corner(const facet *triangle, uint32_t vertex) {
    const uint32_t *corners = triangle->corners;
    return corners[0] == vertex || corners[1] == vertex || corners[2] == vertex;
}

// The vertex that this one is about to become, which may be itself.
static uint32_t successor(const zs_lookout *lookout, uint32_t vertex) {
    bool goes = lookout->targets && lookout->targets[vertex] != ZS_NO_INDEX;
    return goes ? lookout->targets[vertex] : vertex;
}

static bool is_watched(const zs_lookout *lookout, const uint32_t corners[3]) {
    bool crowded = !lookout->is_crowded;
    for (int i = 0; !crowded && i < 3; i++) {
        crowded =
            lookout->is_crowded[corners[i]] || lookout->is_crowded[successor(lookout, corners[i])];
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
        const uint32_t *corners = zs_draft_triangle(draft, triangle);
        if (corners[0] != ZS_NO_INDEX) {
            lookout->live.items[lookout->live.count++] = triangle;
            fits = !is_watched(lookout, corners) || zs_array_push(&lookout->watched, triangle);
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
    zs_extent extent = nowhere;
    for (size_t i = leaf * LEAF_TRIANGLES; i < leaf_end(lookout, leaf); i++) {
        const uint32_t *corners = zs_draft_triangle(draft, lookout->watched.items[i]);
        for (int corner = 0; corner < 3; corner++) {
            include_vertex(&extent, draft, corners[corner]);
            include_vertex(&extent, draft, successor(lookout, corners[corner]));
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
        include(&nodes[node], second->low, second->high);
    }
    return true;
}

void zs_lookout_free(zs_lookout *lookout) {
    free(lookout->live.items);
    free(lookout->watched.items);
    free(lookout->nodes.items);
}

// Whether a line passes strictly inside a triangle, whose corners are measured from a point of it.
static bool line_passes_through(zs_vector direction, const zs_vector corners[3]) {
    double turns[3];
    for (int i = 0; i < 3; i++) {
        turns[i] = zs_vector_dot(direction, zs_vector_cross(corners[i], corners[(i + 1) % 3]));
    }
    return turns[0] * turns[1] > 0 && turns[0] * turns[2] > 0;
}

// Whether a side of `needle` passes through `cloth`. A side from a shared corner only touches it.
static bool pierces(const zs_draft *draft, const facet *needle, const facet *cloth) {
    zs_vector origin = zs_draft_position(draft, cloth->corners[0]);
    zs_vector facing = zs_draft_facing(draft, cloth->corners);
    zs_vector ends[3];
    double heights[3];
    for (int i = 0; i < 3; i++) {
        ends[i] = zs_draft_position(draft, needle->corners[i]);
        heights[i] = has_corner(cloth, needle->corners[i])
                         ? 0
                         : zs_vector_dot(facing, zs_vector_subtract(ends[i], origin));
    }
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        if (heights[i] * heights[next] >= 0) {
            continue;
        }
        zs_vector corners[3];
        for (int corner = 0; corner < 3; corner++) {
            corners[corner] =
                zs_vector_subtract(zs_draft_position(draft, cloth->corners[corner]), ends[i]);
        }
        if (line_passes_through(zs_vector_subtract(ends[next], ends[i]), corners)) {
            return true;
        }
    }
    return false;
}

static bool facets_cross(const zs_draft *draft, const facet *a, const facet *b) {
    return overlap(&a->extent, &b->extent) && (pierces(draft, a, b) || pierces(draft, b, a));
}

static bool crosses_facet(const query *asked, const uint32_t corners[3]) {
    const zs_draft *draft = &asked->lookout->shop->draft;
    facet other = facet_of(draft, corners[0], corners[1], corners[2]);
    if (has_corner(&other, asked->leaving) || !overlap(&asked->extent, &other.extent)) {
        return false;
    }
    for (int i = 0; i < asked->count; i++) {
        if (facets_cross(draft, &asked->facets[i], &other)) {
            return true;
        }
    }
    return false;
}

static bool crosses_now_or_next(const query *asked, uint32_t triangle) {
    const uint32_t *corners = zs_draft_triangle(&asked->lookout->shop->draft, triangle);
    if (corners[0] == ZS_NO_INDEX) {
        return false;
    }
    uint32_t next[3];
    bool changes = false;
    for (int i = 0; i < 3; i++) {
        next[i] = successor(asked->lookout, corners[i]);
        changes |= next[i] != corners[i];
    }
    bool vanishes = next[0] == next[1] || next[1] == next[2] || next[2] == next[0];
    return crosses_facet(asked, corners) || (changes && !vanishes && crosses_facet(asked, next));
}

static bool crosses_leaf(const query *asked, size_t leaf) {
    for (size_t i = leaf * LEAF_TRIANGLES; i < leaf_end(asked->lookout, leaf); i++) {
        if (crosses_now_or_next(asked, asked->lookout->watched.items[i])) {
            return true;
        }
    }
    return false;
}

static bool crosses_watched(const query *asked) {
    const zs_lookout *lookout = asked->lookout;
    size_t pending[64] = {1};
    for (int count = 1; count > 0;) {
        size_t node = pending[--count];
        if (!overlap(&asked->extent, &lookout->nodes.items[node])) {
            continue;
        }
        if (node < lookout->first_leaf) {
            pending[count++] = 2 * node + 1;
            pending[count++] = 2 * node;
        } else if (crosses_leaf(asked, node - lookout->first_leaf)) {
            return true;
        }
    }
    return false;
}

static void add_facet(query *asked, uint32_t a, uint32_t b, uint32_t c) {
    facet *added = &asked->facets[asked->count++];
    *added = facet_of(&asked->lookout->shop->draft, a, b, c);
    include(&asked->extent, added->extent.low, added->extent.high);
}

// Neighbours in a fan share a side, and so cannot.
static bool fan_crosses_itself(const query *asked) {
    const zs_draft *draft = &asked->lookout->shop->draft;
    for (int i = 2; i < asked->count; i++) {
        for (int earlier = 0; earlier < i - 1; earlier++) {
            if (facets_cross(draft, &asked->facets[i], &asked->facets[earlier])) {
                return true;
            }
        }
    }
    return false;
}

bool zs_triangle_crosses(const zs_lookout *lookout, uint32_t triangle) {
    const uint32_t *corners = zs_draft_triangle(&lookout->shop->draft, triangle);
    if (!is_watched(lookout, corners)) {
        return false;
    }
    query asked = {lookout, ZS_NO_INDEX, .extent = nowhere};
    add_facet(&asked, corners[0], corners[1], corners[2]);
    return crosses_watched(&asked);
}

bool zs_collapse_crosses(const zs_lookout *lookout, const zs_ring *ring) {
    bool crowded = !lookout->is_crowded || lookout->is_crowded[ring->centre];
    for (int i = 0; !crowded && i < ring->count; i++) {
        crowded = lookout->is_crowded[ring->rim[i]];
    }
    if (!crowded) {
        return false;
    }
    query asked = {lookout, ring->centre, .extent = nowhere};
    for (int i = 1; i < ring->count - 1; i++) {
        add_facet(&asked, ring->rim[0], ring->rim[i], ring->rim[i + 1]);
    }
    return fan_crosses_itself(&asked) || crosses_watched(&asked);
}
