// Boxes around the triangles of a draft.
#ifndef ZEROSET_FINISH_EXTENT_H
#define ZEROSET_FINISH_EXTENT_H

#include "finish/workshop.h"

typedef struct zs_extent {
    float low[3];
    float high[3];
} zs_extent;

static inline zs_extent zs_no_extent(void) {
    return (zs_extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void zs_extent_add(zs_extent *extent, const float low[3], const float high[3]) {
    for (int axis = 0; axis < 3; axis++) {
        extent->low[axis] = low[axis] < extent->low[axis] ? low[axis] : extent->low[axis];
        extent->high[axis] = high[axis] > extent->high[axis] ? high[axis] : extent->high[axis];
    }
}

static inline void zs_extent_add_vertex(zs_extent *extent, const zs_draft *draft, uint32_t vertex) {
    zs_extent_add(extent, draft->vertices[vertex].position, draft->vertices[vertex].position);
}

static inline bool zs_extents_overlap(const zs_extent *a, const zs_extent *b) {
    bool overlaps = true;
    for (int axis = 0; axis < 3; axis++) {
        overlaps &= a->low[axis] <= b->high[axis] && b->low[axis] <= a->high[axis];
    }
    return overlaps;
}

static inline zs_extent zs_extent_of(const zs_draft *draft, const uint32_t corners[3]) {
    zs_extent extent = zs_no_extent();
    for (int i = 0; i < 3; i++) {
        zs_extent_add_vertex(&extent, draft, corners[i]);
    }
    return extent;
}

#endif
