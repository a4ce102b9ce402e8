#include "finish/crossing.h"

#include "common/ranges.h"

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

static bool has_corner(const facet *triangle, uint32_t vertex) {
    const uint32_t *corners = triangle->corners;
    return corners[0] == vertex || corners[1] == vertex || corners[2] == vertex;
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

static bool share_side(const facet *a, const facet *b) {
    return has_corner(a, b->corners[0]) + has_corner(a, b->corners[1]) +
               has_corner(a, b->corners[2]) >
           1;
}

static bool facets_cross(const zs_draft *draft, const facet *a, const facet *b) {
    return zs_extents_overlap(&a->extent, &b->extent) && !share_side(a, b) &&
           (pierces(draft, a, b) || pierces(draft, b, a));
}

static bool crosses_facet(const query *asked, const uint32_t corners[3]) {
    const zs_draft *draft = &asked->lookout->shop->draft;
    facet other = {{corners[0], corners[1], corners[2]}, zs_extent_of(draft, corners)};
    if (has_corner(&other, asked->leaving) || !zs_extents_overlap(&asked->extent, &other.extent)) {
        return false;
    }
    for (int i = 0; i < asked->count; i++) {
        if (facets_cross(draft, &asked->facets[i], &other)) {
            return true;
        }
    }
    return false;
}

static bool crosses_now_or_next(const void *context, uint32_t triangle) {
    const query *asked = context;
    const uint32_t *corners = zs_draft_triangle(&asked->lookout->shop->draft, triangle);
    if (corners[0] == ZS_NO_INDEX) {
        return false;
    }
    uint32_t next[3];
    bool changes = false;
    for (int i = 0; i < 3; i++) {
        next[i] = zs_successor(asked->lookout, corners[i]);
        changes |= next[i] != corners[i];
    }
    bool vanishes = next[0] == next[1] || next[1] == next[2] || next[2] == next[0];
    return crosses_facet(asked, corners) || (changes && !vanishes && crosses_facet(asked, next));
}

static bool crosses_watched(const query *asked) {
    return zs_lookout_finds(asked->lookout,
                            &(zs_search){asked->extent, crosses_now_or_next, asked});
}

static void add_facet(query *asked, uint32_t a, uint32_t b, uint32_t c) {
    facet *added = &asked->facets[asked->count++];
    *added = (facet){.corners = {a, b, c}};
    added->extent = zs_extent_of(&asked->lookout->shop->draft, added->corners);
    zs_extent_add(&asked->extent, added->extent.low, added->extent.high);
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
    query asked = {lookout, ZS_NO_INDEX, .extent = zs_no_extent()};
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
    query asked = {lookout, ring->centre, .extent = zs_no_extent()};
    for (int i = 1; i < ring->count - 1; i++) {
        add_facet(&asked, ring->rim[0], ring->rim[i], ring->rim[i + 1]);
    }
    return fan_crosses_itself(&asked) || crosses_watched(&asked);
}

typedef struct census {
    zs_lookout lookout;
    unsigned count;
} census;

static void count_if_crossing(void *context, size_t item) {
    census *work = context;
    uint32_t triangle = work->lookout.watched.items[item];
    if (work->lookout.shop->fates[triangle] & ZS_TO_WRITE &&
        zs_triangle_crosses(&work->lookout, triangle)) {
        zs_atomic_add(&work->count, 1U);
    }
}

bool zs_count_crossing(const zs_workshop *shop, uint64_t *count) {
    census work = {.lookout = {shop, .fates = ZS_WAS_WRITTEN | ZS_TO_WRITE}};
    bool fits = zs_lookout_refresh(&work.lookout);
    if (fits) {
        zs_for_each(shop->threads, work.lookout.watched.count, count_if_crossing, &work);
        *count += work.count;
    }
    zs_lookout_free(&work.lookout);
    return fits;
}
