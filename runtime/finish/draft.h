// A mesh that can be edited: triangles as half-edges, which flip and collapse.
//
// Half-edge h belongs to triangle h / 3, and runs from vertex tails[h] to the triangle's next.
#ifndef ZEROSET_FINISH_DRAFT_H
#define ZEROSET_FINISH_DRAFT_H

#include "zeroset/adjacency.h"
#include "zeroset/array.h"
#include "zeroset/vector.h"

#define ZS_NO_INDEX UINT32_MAX

enum {
    ZS_MAX_RING = 48
};

typedef enum zs_vertex_flag {
    ZS_VERTEX_CREASE = 1 << 0, // On a crease or corner, so that it has no one normal.
    ZS_VERTEX_CORNER = 1 << 1,
    ZS_VERTEX_MOVED = 1 << 2, // Off its grid edge, where no other vertex could be.
    ZS_VERTEX_REMOVED = 1 << 3,
    ZS_VERTEX_ON_SEAM = 1 << 4, // Shared with the next slab.
    ZS_VERTEX_WRITTEN = 1 << 5, // Part of an earlier piece.
    // Open to simplifying, after which its triangles are no longer of the size that joining creases
    // is made for. Vertices near the seam wait until their creases have been joined across it.
    ZS_VERTEX_RIPE = 1 << 6,
    // Some of its triangles are elsewhere, so it may neither move nor go.
    ZS_VERTEX_LOCKED = ZS_VERTEX_ON_SEAM | ZS_VERTEX_WRITTEN,
} zs_vertex_flag;

typedef struct zs_vertex {
    float position[3];
    float normal[3];
    uint32_t flags;
    uint32_t number; // In the file, once written.
    uint32_t spoke;  // A half-edge that leaves it.
} zs_vertex;

typedef struct zs_draft {
    ZS_ARRAY(zs_vertex) vertices;
    ZS_ARRAY(uint32_t) tails; // ZS_NO_INDEX for all three of a removed triangle.
    uint32_t *twins;          // The opposite half-edge, or ZS_NO_INDEX. Made by zs_draft_link.
} zs_draft;

// The half-edges that leave a vertex, counter-clockwise, and the vertices that they reach. Spoke i
// begins the triangle of the centre and rim vertices i and i + 1.
typedef struct zs_ring {
    uint32_t centre;
    int count;
    uint32_t spokes[ZS_MAX_RING];
    uint32_t rim[ZS_MAX_RING + 1]; // The first is repeated after the last.
} zs_ring;

void zs_draft_free(zs_draft *draft);
bool zs_draft_add_triangle(zs_draft *draft, uint32_t a, uint32_t b, uint32_t c);

// Finds twins and spokes. Nothing is added after this, and all below need it.
bool zs_draft_link(zs_draft *draft, int threads, zs_error *error);

// False for a vertex that is locked, removed, or has too many triangles.
bool zs_draft_ring(const zs_draft *draft, uint32_t vertex, zs_ring *ring);

// The same ring, beginning at its spoke `first`.
void zs_ring_turn(const zs_ring *ring, int first, zs_ring *turned);

// Whether these edits keep the surface a manifold of the same topology.
bool zs_draft_can_flip(const zs_draft *draft, uint32_t edge);
bool zs_draft_can_collapse(const zs_draft *draft, const zs_ring *ring);

// Swaps the edge for the other diagonal of its two triangles.
void zs_draft_flip(zs_draft *draft, uint32_t edge);

// Count the folds along the sides of the ring's triangles: now, and once it has collapsed.
int zs_draft_folds(const zs_draft *draft, const zs_ring *ring);
int zs_draft_folds_after(const zs_draft *draft, const zs_ring *ring);

// Merges the centre into the first rim vertex, which removes the first and last triangles.
void zs_draft_collapse(zs_draft *draft, const zs_ring *ring);

static inline size_t zs_draft_triangle_count(const zs_draft *draft) {
    return draft->tails.count / 3;
}

static inline const uint32_t *zs_draft_triangle(const zs_draft *draft, size_t triangle) {
    return draft->tails.items + 3 * triangle;
}

static inline uint32_t zs_draft_head(const zs_draft *draft, uint32_t edge) {
    return draft->tails.items[zs_corner_next(edge)];
}

// The vertex of the edge's triangle that is not on the edge.
static inline uint32_t zs_draft_apex(const zs_draft *draft, uint32_t edge) {
    return draft->tails.items[zs_corner_previous(edge)];
}

static inline bool zs_draft_is(const zs_draft *draft, uint32_t vertex, uint32_t any_flag) {
    return draft->vertices.items[vertex].flags & any_flag;
}

// The flags that any of the vertices has.
static inline uint32_t zs_draft_flags(const zs_draft *draft, const uint32_t *vertices, int count) {
    uint32_t flags = 0;
    for (int i = 0; i < count; i++) {
        flags |= draft->vertices.items[vertices[i]].flags;
    }
    return flags;
}

static inline zs_vector zs_draft_position(const zs_draft *draft, uint32_t vertex) {
    return zs_vector_load(draft->vertices.items[vertex].position, 0);
}

static inline zs_vector zs_draft_normal(const zs_draft *draft, uint32_t vertex) {
    return zs_vector_load(draft->vertices.items[vertex].normal, 0);
}

// Twice as long as the triangle's area.
static inline zs_vector zs_draft_facing(const zs_draft *draft, const uint32_t corners[3]) {
    return zs_triangle_normal(zs_draft_position(draft, corners[0]),
                              zs_draft_position(draft, corners[1]),
                              zs_draft_position(draft, corners[2]));
}

// Whether two triangles that face these ways close to less than 12 degrees.
static inline bool zs_is_fold(zs_vector a, zs_vector b) {
    double product = zs_vector_dot(a, b);
    return product < 0 && product * product > 0.957 * zs_vector_dot(a, a) * zs_vector_dot(b, b);
}

// How the triangle on the other side of an edge faces, or zero if that is in another piece.
static inline zs_vector zs_draft_facing_across(const zs_draft *draft, uint32_t edge) {
    uint32_t twin = draft->twins[edge];
    return twin == ZS_NO_INDEX ? (zs_vector){0, 0, 0}
                               : zs_draft_facing(draft, zs_draft_triangle(draft, twin / 3));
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
