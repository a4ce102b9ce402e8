// A mesh that can be edited: triangles as half-edges, which flip and collapse.
// Like all of this folder, it compiles as C and as CUDA.
//
// Half-edge h belongs to triangle h / 3, and runs from vertex tails[h] to the triangle's next.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_DRAFT_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_DRAFT_H

#include "runtime/kernels/xyz.h"

#define ZS_NO_INDEX 0xffffffffU
#define ZS_MAX_RING 48

// Normals whose cosine is below this, 11 degrees apart, may belong to different faces.
#define ZS_CREASE_COSINE 0.98f

enum zs_vertex_flag {
    ZS_VERTEX_CREASE = 1 << 0, // On a crease or corner, so that it has no one normal.
    ZS_VERTEX_CORNER = 1 << 1,
    ZS_VERTEX_MOVED = 1 << 2, // Off its grid edge, where no other vertex could be.
    ZS_VERTEX_REMOVED = 1 << 3,
    ZS_VERTEX_ON_SEAM = 1 << 4, // Shared with another slab, which has yet to be joined.
    ZS_VERTEX_WRITTEN = 1 << 5, // Part of an earlier piece.
    // Open to simplifying, after which its triangles are no longer of the size that mending is made
    // for. Vertices near the seam wait until their creases have been joined across it.
    ZS_VERTEX_RIPE = 1 << 6,
    // It may neither move nor go: it is written, or has triangles outside the draft. Set by
    // linking.
    ZS_VERTEX_LOCKED = 1 << 7,
};

// Triangles at these are not mended. One on a seam waits for the other slab, which may hold the
// other half of its crease.
#define ZS_VERTEX_UNMENDABLE (ZS_VERTEX_ON_SEAM | ZS_VERTEX_RIPE)

typedef struct zs_vertex {
    float position[3];
    float normal[3]; // Zero on a crease.
    unsigned flags;
    unsigned number; // In the mesh that the draft was taken from, or in the file once written.
    unsigned spoke;  // A half-edge that leaves it.
} zs_vertex;

typedef struct zs_draft {
    zs_vertex *vertices;
    unsigned *tails; // ZS_NO_INDEX for all three of a removed triangle.
    unsigned *twins; // The opposite half-edge, or ZS_NO_INDEX. Set by linking, as are spokes.
    unsigned vertex_count;
    unsigned triangle_count;
    float per_cell; // Lengths are compared in cells, so that their powers stay within a float.
} zs_draft;

// The half-edges that leave a vertex, counter-clockwise, and the vertices that they reach. Spoke i
// begins the triangle of the centre and rim vertices i and i + 1.
typedef struct zs_ring {
    unsigned centre;
    int count;
    unsigned spokes[ZS_MAX_RING];
    unsigned rim[ZS_MAX_RING + 1]; // The first is repeated after the last.
} zs_ring;

ZS_INLINE unsigned zs_edge_next(unsigned edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

ZS_INLINE unsigned zs_edge_previous(unsigned edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

ZS_INLINE const unsigned *zs_draft_triangle(const zs_draft *draft, unsigned triangle) {
    return draft->tails + 3 * triangle;
}

ZS_INLINE unsigned zs_draft_head(const zs_draft *draft, unsigned edge) {
    return draft->tails[zs_edge_next(edge)];
}

// The vertex of the edge's triangle that is not on the edge.
ZS_INLINE unsigned zs_draft_apex(const zs_draft *draft, unsigned edge) {
    return draft->tails[zs_edge_previous(edge)];
}

ZS_INLINE unsigned zs_draft_next_spoke(const zs_draft *draft, unsigned spoke) {
    return draft->twins[zs_edge_previous(spoke)];
}

ZS_INLINE bool zs_draft_is(const zs_draft *draft, unsigned vertex, unsigned any_flag) {
    return draft->vertices[vertex].flags & any_flag;
}

ZS_INLINE bool zs_may_be_nudged(unsigned flags) {
    return flags & ZS_VERTEX_MOVED && !(flags & (ZS_VERTEX_LOCKED | ZS_VERTEX_REMOVED));
}

ZS_INLINE bool zs_is_movable(const zs_draft *draft, unsigned vertex) {
    return zs_may_be_nudged(draft->vertices[vertex].flags);
}

// The flags that any of the vertices has.
ZS_INLINE unsigned zs_draft_flags(const zs_draft *draft, const unsigned *vertices, int count) {
    unsigned flags = 0;
    for (int i = 0; i < count; i++) {
        flags |= draft->vertices[vertices[i]].flags;
    }
    return flags;
}

// In cells.
ZS_INLINE zs_xyz zs_draft_offset(const zs_draft *draft, unsigned from, unsigned to) {
    return zs_xyz_scale(zs_xyz_subtract(zs_xyz_load(draft->vertices[to].position),
                                        zs_xyz_load(draft->vertices[from].position)),
                        draft->per_cell);
}

// The ring around the tail of a spoke, beginning with that spoke. False for a vertex that is locked
// or has too few or too many triangles.
ZS_INLINE bool zs_draft_ring_from(const zs_draft *draft, unsigned first_spoke, zs_ring *ring) {
    unsigned spoke = first_spoke;
    int count = 0;
    ring->centre = draft->tails[spoke];
    do {
        if (spoke == ZS_NO_INDEX || count == ZS_MAX_RING) {
            return false;
        }
        ring->spokes[count] = spoke;
        ring->rim[count++] = zs_draft_head(draft, spoke);
        spoke = zs_draft_next_spoke(draft, spoke);
    } while (spoke != first_spoke);
    ring->count = count;
    ring->rim[count] = ring->rim[0];
    return count >= 3;
}

// Also false for a vertex that is removed.
ZS_INLINE bool zs_draft_ring(const zs_draft *draft, unsigned vertex, zs_ring *ring) {
    return !zs_draft_is(draft, vertex, ZS_VERTEX_LOCKED | ZS_VERTEX_REMOVED) &&
           zs_draft_ring_from(draft, draft->vertices[vertex].spoke, ring);
}

ZS_INLINE bool zs_is_same_position(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

ZS_INLINE bool zs_normals_span_crease(zs_xyz a, zs_xyz b) {
    return zs_xyz_dot(a, b) < ZS_CREASE_COSINE;
}

#endif
