// A draft in host memory, and its geometry in double precision.
#ifndef ZEROSET_FINISH_WORKSHOP_H
#define ZEROSET_FINISH_WORKSHOP_H

#include "draft/faults.h"
#include "zeroset/probe.h"

// A vertex that was removed from the slab below, and that the rim must stay near.
typedef struct zs_old_witness {
    float position[3];
    uint32_t from_end; // Its triangle, counted back from the end of the draft.
} zs_old_witness;

typedef ZS_ARRAY(zs_old_witness) zs_old_witnesses;

// What becomes of a triangle. See rim.h.
typedef enum zs_fate {
    ZS_WAS_REMOVED = 0,
    ZS_WAS_WRITTEN = 1 << 0,
    ZS_TO_WRITE = 1 << 1,
    ZS_TO_HOLD = 1 << 2,
    ZS_TO_BE_FOOTING = 1 << 3, // Goes with either of the first two.
} zs_fate;

typedef struct zs_workshop {
    zs_draft draft;
    uint32_t footing_start; // This range of triangles has already been written.
    uint32_t footing_end;
    uint8_t *fates; // For each triangle, once they are decided.
    float top;      // The height of the slab's upper seam, or NaN.
    zs_old_witnesses old_witnesses;
    zs_probe probe;
    double cell;
    double tolerance;
    int threads;
} zs_workshop;

// Makes room for this many more. A zeroed draft is empty. False when memory runs out.
bool zs_draft_reserve(zs_draft *draft, size_t vertices, size_t triangles);
void zs_draft_free(zs_draft *draft);

// Adds one of a slab's vertices, for which there is room. `seam` is the height of the slab's top.
zs_vertex *zs_draft_add_vertex(zs_draft *draft, const zs_mesh *slab, size_t vertex, float seam);

static inline bool zs_is_held(const zs_workshop *shop, size_t triangle) {
    return shop->fates[triangle] & ZS_TO_HOLD;
}

// Whether the mesher has marked a vertex, by its normal, as being on a crease.
static inline bool zs_marks_crease(const float normal[3]) {
    return normal[0] == 0 && normal[1] == 0 && normal[2] == 0;
}

static inline zs_vector zs_draft_position(const zs_draft *draft, uint32_t vertex) {
    return zs_vector_load(draft->vertices[vertex].position, 0);
}

static inline zs_vector zs_draft_normal(const zs_draft *draft, uint32_t vertex) {
    return zs_vector_load(draft->vertices[vertex].normal, 0);
}

// Twice as long as the triangle's area.
static inline zs_vector zs_draft_facing(const zs_draft *draft, const uint32_t corners[3]) {
    return zs_triangle_normal(zs_draft_position(draft, corners[0]),
                              zs_draft_position(draft, corners[1]),
                              zs_draft_position(draft, corners[2]));
}

static inline zs_vector zs_draft_centroid(const zs_draft *draft, const uint32_t corners[3]) {
    zs_vector sum =
        zs_vector_add(zs_draft_position(draft, corners[0]), zs_draft_position(draft, corners[1]));
    return zs_vector_scale(zs_vector_add(sum, zs_draft_position(draft, corners[2])), 1.0 / 3);
}

static inline zs_vector zs_draft_midpoint(const zs_draft *draft, uint32_t a, uint32_t b) {
    return zs_vector_scale(zs_vector_add(zs_draft_position(draft, a), zs_draft_position(draft, b)),
                           0.5);
}

#endif
