// A half-edge mesh that is edited in place, by remeshing and by the repair of sharpening.
//
// Half-edge 4t + c leaves corner c of triangle t for the next corner. Vertices and triangles keep
// their numbers when others are removed.
#ifndef ZEROSET_KERNELS_HALFEDGE_MESH_H
#define ZEROSET_KERNELS_HALFEDGE_MESH_H

#include "runtime/kernels/scalar.h"
#include "runtime/kernels/tape/tape.h"

enum zs_vertex_flag {
    ZS_VERTEX_LOCKED = 1, // Its one-ring is open, at the seam of a slab, and cannot be walked.

    // For coarsening.
    ZS_VERTEX_CLEAR = 2,  // Its tangent plane is known, and no other sheet is near.
    ZS_VERTEX_CREASE = 4, // It has a second tangent plane.
    ZS_VERTEX_ROUGH = 8,  // It is at a bevel or a step of the contour.
    ZS_VERTEX_FLAT = 16,  // The first is that of a flat face. The next bit is for the second.

    // For sharpening, which also marks its features as on a crease.
    ZS_VERTEX_MOVED = 64, // Off its grid edge, where no other vertex could be.
    ZS_VERTEX_ON_SEAM =
        128, // Its triangles wait for the next slab, which may have half their crease.
    ZS_VERTEX_WRITTEN = 256, // Part of an earlier piece.
    ZS_VERTEX_SMOOTH = 512,  // No cell around it spans a crease, however its normals differ.
};

typedef struct __attribute__((aligned(32))) zs_vertex {
    zs_xyz position;
    unsigned outgoing;      // A half-edge, or ZS_NONE once the vertex is removed.
    zs_u64 claim;           // The greatest key among the edits that want it.
    unsigned short changed; // The last round in which its triangles were edited.
    unsigned short taken;   // The last round in which it was in a chosen edit's one-rings.
    unsigned flags;
} zs_vertex;

typedef struct __attribute__((aligned(32))) zs_triangle {
    unsigned origins[3];       // The first is ZS_NONE once the triangle is removed.
    unsigned twins[3];         // ZS_NONE along an open seam.
    unsigned short refused[3]; // The last round in which an edit of each half-edge was refused.
    unsigned short tried;      // The last round in which it could not be repaired.
} zs_triangle;

typedef struct zs_halfedge_mesh {
    zs_vertex *vertices;
    zs_triangle *triangles;
    unsigned vertex_count; // Removed ones included.
    unsigned triangle_count;
} zs_halfedge_mesh;

ZS_INLINE unsigned zs_next(unsigned edge) {
    return edge % 4 == 2 ? edge - 2 : edge + 1;
}

ZS_INLINE unsigned zs_previous(unsigned edge) {
    return edge % 4 == 0 ? edge + 2 : edge - 1;
}

ZS_INLINE unsigned zs_origin(const zs_halfedge_mesh *mesh, unsigned edge) {
    return mesh->triangles[edge / 4].origins[edge % 4];
}

ZS_INLINE unsigned zs_destination(const zs_halfedge_mesh *mesh, unsigned edge) {
    return zs_origin(mesh, zs_next(edge));
}

// The corner of the half-edge's triangle that is not on it.
ZS_INLINE unsigned zs_opposite(const zs_halfedge_mesh *mesh, unsigned edge) {
    return zs_origin(mesh, zs_previous(edge));
}

ZS_INLINE unsigned zs_twin(const zs_halfedge_mesh *mesh, unsigned edge) {
    return mesh->triangles[edge / 4].twins[edge % 4];
}

ZS_INLINE void zs_set_twins(const zs_halfedge_mesh *mesh, unsigned edge, unsigned twin) {
    mesh->triangles[edge / 4].twins[edge % 4] = twin;
    if (twin != ZS_NONE) {
        mesh->triangles[twin / 4].twins[twin % 4] = edge;
    }
}

// The next half-edge out of the same vertex, anticlockwise.
ZS_INLINE unsigned zs_rotate(const zs_halfedge_mesh *mesh, unsigned edge) {
    return zs_twin(mesh, zs_previous(edge));
}

// Loops over the outgoing half-edges of a vertex that is not locked, starting from one of them.
// NOLINTBEGIN(bugprone-macro-parentheses): `edge` is declared.
#define ZS_EACH_OUTGOING(edge, mesh, start)                                                        \
    for (unsigned edge = (start), edge##_first = edge, edge##_begun = 0;                           \
         !edge##_begun || (edge) != edge##_first;                                                  \
         (edge) = zs_rotate(mesh, edge), edge##_begun = 1)
// NOLINTEND(bugprone-macro-parentheses)

ZS_INLINE zs_xyz zs_position(const zs_halfedge_mesh *mesh, unsigned vertex) {
    return mesh->vertices[vertex].position;
}

ZS_INLINE bool zs_has_flag(const zs_halfedge_mesh *mesh, unsigned vertex, unsigned flags) {
    return mesh->vertices[vertex].flags & flags;
}

ZS_INLINE bool zs_vertex_exists(const zs_halfedge_mesh *mesh, unsigned vertex) {
    return mesh->vertices[vertex].outgoing != ZS_NONE;
}

// Whether it exists, and its one-ring can be walked.
ZS_INLINE bool zs_is_interior(const zs_halfedge_mesh *mesh, unsigned vertex) {
    return zs_vertex_exists(mesh, vertex) && !zs_has_flag(mesh, vertex, ZS_VERTEX_LOCKED);
}

// Lists what ZS_EACH_OUTGOING visits, and returns how many. 0 if there are more than `most`.
ZS_INLINE int zs_list_outgoing(const zs_halfedge_mesh *mesh, unsigned start, unsigned *edges,
                               int most) {
    int count = 0;
    ZS_EACH_OUTGOING(edge, mesh, start) {
        if (count == most) {
            return 0;
        }
        edges[count++] = edge;
    }
    return count;
}

ZS_INLINE bool zs_triangle_exists(const zs_halfedge_mesh *mesh, unsigned triangle) {
    return mesh->triangles[triangle].origins[0] != ZS_NONE;
}

// Whether a triangle exists, and has a corner whose triangles were edited in or after a round.
ZS_INLINE bool zs_has_changed(const zs_halfedge_mesh *mesh, unsigned triangle, unsigned round) {
    bool has_changed = false;
    for (unsigned corner = 0; corner < 3 && zs_triangle_exists(mesh, triangle); corner++) {
        has_changed |= mesh->vertices[mesh->triangles[triangle].origins[corner]].changed >= round;
    }
    return has_changed;
}

// A triangle's corners, starting from the origin of one of its half-edges.
ZS_INLINE void zs_load_corners(const zs_halfedge_mesh *mesh, unsigned edge, zs_xyz corners[3]) {
    corners[0] = zs_position(mesh, zs_origin(mesh, edge));
    corners[1] = zs_position(mesh, zs_destination(mesh, edge));
    corners[2] = zs_position(mesh, zs_opposite(mesh, edge));
}

ZS_INLINE zs_triangle_shape zs_shape_at(const zs_halfedge_mesh *mesh, unsigned edge) {
    zs_xyz corners[3];
    zs_load_corners(mesh, edge, corners);
    return zs_shape_of(corners[0], corners[1], corners[2]);
}

ZS_INLINE float zs_edge_length(const zs_halfedge_mesh *mesh, unsigned edge) {
    return zs_xyz_distance(zs_position(mesh, zs_origin(mesh, edge)),
                           zs_position(mesh, zs_destination(mesh, edge)));
}

// A mesh is made by putting its vertices and triangles, then chaining, and then pairing.

ZS_INLINE void zs_put_vertex(const zs_halfedge_mesh *mesh, unsigned vertex, zs_xyz position,
                             unsigned flags) {
    zs_vertex made = {position, ZS_NONE, 0, 0, 0, flags};
    mesh->vertices[vertex] = made;
}

ZS_INLINE void zs_put_triangle(const zs_halfedge_mesh *mesh, unsigned triangle,
                               const unsigned corners[3]) {
    zs_triangle made = {
        {corners[0], corners[1], corners[2]}, {ZS_NONE, ZS_NONE, ZS_NONE}, {0, 0, 0}, 0};
    mesh->triangles[triangle] = made;
}

// Chains each vertex's outgoing half-edges, in any order. `chain` has a word for each half-edge.
ZS_INLINE void zs_chain_corners(const zs_halfedge_mesh *mesh, unsigned *chain, unsigned triangle) {
    const zs_triangle own = mesh->triangles[triangle];
    for (unsigned i = 0; i < 3; i++) {
        chain[4 * triangle + i] =
            zs_atomic_swap(&mesh->vertices[own.origins[i]].outgoing, 4 * triangle + i);
    }
}

// The twin of a half-edge out of a vertex is the one that comes into it from the same neighbour.
// Returns how many have none, which locks the vertex.
ZS_INLINE unsigned zs_pair_outgoing(const zs_halfedge_mesh *mesh, const unsigned *chain,
                                    unsigned vertex) {
    zs_vertex *own = &mesh->vertices[vertex];
    unsigned least = ZS_NONE;
    unsigned open = 0;
    for (unsigned edge = own->outgoing; edge != ZS_NONE; edge = chain[edge]) {
        unsigned neighbour = zs_destination(mesh, edge);
        unsigned other = own->outgoing;
        while (other != ZS_NONE && zs_opposite(mesh, other) != neighbour) {
            other = chain[other];
        }
        if (other == ZS_NONE) {
            own->flags |= ZS_VERTEX_LOCKED;
            open++;
        } else {
            mesh->triangles[edge / 4].twins[edge % 4] = zs_previous(other);
        }
        least = edge < least ? edge : least;
    }
    own->outgoing = least;
    return open;
}

#endif
