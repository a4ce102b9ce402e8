#include "finish/rim.h"

#include <stdlib.h>

#include "finish/lookout.h"

enum {
    // Triangles are held back while they have a vertex fewer than this many edges from the seam.
    RIM_DEPTH = 6,
    RIPE_DEPTH = 3,
    FAR_FROM_SEAM = UINT8_MAX,
};

// In cells: how far sharpening and untangling may take a triangle from where the grid put it.
static const double farthest_edit = 4;

static int least_depth(const uint8_t *depths, const uint32_t *corners) {
    int least = depths[corners[0]] < depths[corners[1]] ? depths[corners[0]] : depths[corners[1]];
    return depths[corners[2]] < least ? depths[corners[2]] : least;
}

// Counts the edges from each vertex to the seam, as far as the rim reaches. The caller frees it.
static uint8_t *find_depths(const zs_workshop *shop) {
    const zs_draft *draft = &shop->draft;
    uint8_t *depths = calloc(draft->vertex_count + 1, 1);
    if (!depths) {
        return NULL;
    }
    bool has_seam = false;
    for (uint32_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        depths[vertex] = zs_draft_is(draft, vertex, ZS_VERTEX_ON_SEAM) ? 0 : FAR_FROM_SEAM;
        has_seam |= depths[vertex] == 0;
    }
    for (int depth = 1; has_seam && depth < RIM_DEPTH; depth++) {
        for (size_t triangle = 0; triangle < draft->triangle_count; triangle++) {
            const uint32_t *corners = zs_draft_triangle(draft, triangle);
            if (corners[0] == ZS_NO_INDEX || least_depth(depths, corners) != depth - 1) {
                continue;
            }
            for (int i = 0; i < 3; i++) {
                depths[corners[i]] = depths[corners[i]] < depth ? depths[corners[i]] : depth;
            }
        }
    }
    return depths;
}

bool zs_ripen(const zs_workshop *shop) {
    uint8_t *depths = find_depths(shop);
    if (!depths) {
        return false;
    }
    for (size_t vertex = 0; vertex < shop->draft.vertex_count; vertex++) {
        shop->draft.vertices[vertex].flags |= depths[vertex] >= RIPE_DEPTH ? ZS_VERTEX_RIPE : 0;
    }
    free(depths);
    return true;
}

static zs_fate fate_of(const zs_workshop *shop, const uint8_t *depths, uint32_t triangle) {
    const uint32_t *corners = zs_draft_triangle(&shop->draft, triangle);
    if (corners[0] == ZS_NO_INDEX) {
        return ZS_WAS_REMOVED;
    }
    if (triangle >= shop->footing_start && triangle < shop->footing_end) {
        return ZS_WAS_WRITTEN;
    }
    return least_depth(depths, corners) < RIM_DEPTH ? ZS_TO_HOLD : ZS_TO_WRITE;
}

bool zs_decide_fates(zs_workshop *shop) {
    uint8_t *depths = find_depths(shop);
    shop->fates = depths ? calloc(shop->draft.triangle_count + 1, 1) : NULL;
    for (uint32_t triangle = 0; shop->fates && triangle < shop->draft.triangle_count; triangle++) {
        shop->fates[triangle] = (uint8_t)fate_of(shop, depths, triangle);
    }
    free(depths);
    return shop->fates != NULL;
}

// A written triangle, and the space within reach of it.
typedef struct surroundings {
    const zs_draft *draft;
    const uint32_t *corners;
    double reach;
    zs_extent extent;
} surroundings;

// The plane is asked too, since the box of a long slanted triangle takes in much of the mesh.
static bool reaches_into(const void *context, uint32_t triangle) {
    const surroundings *near = context;
    const uint32_t *corners = zs_draft_triangle(near->draft, triangle);
    zs_extent extent = zs_extent_of(near->draft, corners);
    if (!zs_extents_overlap(&extent, &near->extent)) {
        return false;
    }
    zs_vector origin = zs_draft_position(near->draft, corners[0]);
    zs_vector normal = zs_vector_unit(zs_draft_facing(near->draft, corners));
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int i = 0; i < 3; i++) {
        zs_vector place = zs_draft_position(near->draft, near->corners[i]);
        double height = zs_vector_dot(normal, zs_vector_subtract(place, origin));
        lowest = fmin(lowest, height);
        highest = fmax(highest, height);
    }
    return lowest <= near->reach && highest >= -near->reach;
}

static bool is_footing(const zs_lookout *rim, uint32_t triangle) {
    const zs_workshop *shop = rim->shop;
    const uint32_t *corners = zs_draft_triangle(&shop->draft, triangle);
    surroundings near = {&shop->draft, corners, farthest_edit * shop->cell,
                         zs_extent_of(&shop->draft, corners)};
    for (int axis = 0; axis < 3; axis++) {
        near.extent.low[axis] -= (float)near.reach;
        near.extent.high[axis] += (float)near.reach;
    }
    return near.extent.high[2] >= shop->top ||
           zs_lookout_finds(rim, &(zs_search){near.extent, reaches_into, &near});
}

bool zs_choose_footing(const zs_workshop *shop) {
    if (isnan(shop->top)) {
        return true;
    }
    zs_lookout rim = {shop, .fates = ZS_TO_HOLD};
    bool fits = zs_lookout_refresh(&rim);
    for (uint32_t triangle = 0; fits && triangle < shop->draft.triangle_count; triangle++) {
        if (shop->fates[triangle] & (ZS_WAS_WRITTEN | ZS_TO_WRITE) && is_footing(&rim, triangle)) {
            shop->fates[triangle] |= ZS_TO_BE_FOOTING;
        }
    }
    zs_lookout_free(&rim);
    return fits;
}
