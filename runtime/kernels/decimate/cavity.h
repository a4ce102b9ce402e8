// Every edit takes out some triangles, its cavity, and fills the hole with a fan from one vertex,
// its apex, to the half-edges around the hole. So one piece of code measures them all, one tests
// them for crossings, and one applies them.
//
//     collapse    the triangles around the ends of an edge or the corners of a triangle, with a new
//     apex move        the triangles around one vertex, with a new apex split       the two
//     triangles of an edge, or one triangle, with an added apex flip        the two triangles of an
//     edge, with one of the other corners as the apex cut         the triangles along one side of a
//     loop of three edges, with an added apex
#ifndef ZEROSET_KERNELS_DECIMATE_CAVITY_H
#define ZEROSET_KERNELS_DECIMATE_CAVITY_H

#include "runtime/kernels/bvh/bvh.h"

#define ZS_LARGEST_FAN 32
#define ZS_INNER_EDGES 4

typedef struct zs_cavity {
    unsigned size;
    unsigned boundary[ZS_LARGEST_FAN]; // In order. A flip has only the two away from its apex.
    // The half-edges that the edit is on, or ZS_NONE. Their triangles are in the cavity, and so are
    // those of the boundary if the edit takes whole one-rings.
    unsigned inner[ZS_INNER_EDGES];
} zs_cavity;

ZS_INLINE bool zs_is_on_loop(unsigned kind) {
    return kind == ZS_EDIT_COLLAPSE_FACE || kind == ZS_EDIT_CUT;
}

ZS_INLINE bool zs_takes_rings(unsigned kind) {
    return kind == ZS_EDIT_COLLAPSE || kind == ZS_EDIT_MOVE || zs_is_on_loop(kind);
}

ZS_INLINE bool zs_adds_vertex(unsigned kind) {
    return kind == ZS_EDIT_SPLIT || kind == ZS_EDIT_SPLIT_FACE || kind == ZS_EDIT_CUT;
}

// Gives the two half-edges that make a loop with one: round the face that is to collapse, or for a
// cut round none. False if there are none.
ZS_CALLED bool zs_find_loop(const zs_halfedge_mesh *mesh, unsigned kind, unsigned edge,
                            unsigned rest[2]) {
    unsigned twin = zs_twin(mesh, edge);
    if (zs_has_flag(mesh, zs_destination(mesh, edge), ZS_VERTEX_LOCKED)) {
        return false;
    }
    if (kind == ZS_EDIT_COLLAPSE_FACE) {
        rest[0] = zs_twin(mesh, zs_previous(twin));
        rest[1] = zs_twin(mesh, zs_next(twin));
        return !zs_has_flag(mesh, zs_opposite(mesh, twin), ZS_VERTEX_LOCKED);
    }
    for (rest[0] = zs_rotate(mesh, zs_rotate(mesh, twin)); rest[0] != zs_next(edge);
         rest[0] = zs_rotate(mesh, rest[0])) {
        unsigned third = zs_destination(mesh, rest[0]);
        ZS_EACH_OUTGOING(back, mesh, edge) {
            if (zs_destination(mesh, back) == third &&
                !zs_has_flag(mesh, third, ZS_VERTEX_LOCKED)) {
                rest[1] = zs_twin(mesh, back);
                return true;
            }
        }
    }
    return false;
}

// Adds the far sides of the triangles around a vertex, from one outgoing half-edge up to another.
ZS_INLINE bool zs_add_far_sides(const zs_halfedge_mesh *mesh, unsigned from, unsigned until,
                                zs_cavity *cavity) {
    for (unsigned edge = from; edge != until; edge = zs_rotate(mesh, edge)) {
        if (cavity->size == ZS_LARGEST_FAN) {
            return false;
        }
        cavity->boundary[cavity->size++] = zs_next(edge);
    }
    return true;
}

// False if the fan would be too large, or there is no loop to cut.
ZS_CALLED bool zs_find_cavity(const zs_halfedge_mesh *mesh, unsigned kind, unsigned edge,
                              zs_cavity *cavity) {
    unsigned twin = zs_twin(mesh, edge);
    unsigned *boundary = cavity->boundary;
    unsigned *inner = cavity->inner;
    cavity->size = 0;
    inner[0] = kind == ZS_EDIT_MOVE ? ZS_NONE : edge;
    inner[1] = kind == ZS_EDIT_MOVE || kind == ZS_EDIT_SPLIT_FACE ? ZS_NONE : twin;
    inner[2] = ZS_NONE;
    inner[3] = kind == ZS_EDIT_COLLAPSE_FACE ? twin : ZS_NONE;
    if (zs_is_on_loop(kind)) {
        bool exists = zs_find_loop(mesh, kind, edge, inner + 1);
        for (unsigned i = 3; exists && i > 0; i--) {
            exists = zs_add_far_sides(mesh, zs_rotate(mesh, inner[i % 3]), zs_next(inner[i - 1]),
                                      cavity);
        }
        return exists &&
               cavity->size < ZS_LARGEST_FAN; // A cut's closing triangle takes a place too.
    }
    if (kind == ZS_EDIT_COLLAPSE) {
        return zs_add_far_sides(mesh, zs_rotate(mesh, edge), zs_next(twin), cavity) &&
               zs_add_far_sides(mesh, zs_rotate(mesh, twin), zs_next(edge), cavity);
    }
    if (kind == ZS_EDIT_MOVE) {
        boundary[cavity->size++] = zs_next(edge);
        return zs_add_far_sides(mesh, zs_rotate(mesh, edge), edge, cavity);
    }
    if (kind != ZS_EDIT_FLIP) {
        boundary[cavity->size++] = zs_next(edge);
        boundary[cavity->size++] = zs_previous(edge);
    }
    if (kind == ZS_EDIT_SPLIT_FACE) {
        boundary[cavity->size++] = edge;
    } else {
        boundary[cavity->size++] = zs_next(twin);
        boundary[cavity->size++] = zs_previous(twin);
    }
    return true;
}

// An edit's core is the vertices whose triangles it may write to: the first so many corners of its
// half-edge's triangle. A flip has its apex too, so that two flips cannot make the same edge. Those
// on a loop have its three.
ZS_INLINE unsigned zs_core_size(unsigned kind) {
    return kind == ZS_EDIT_MOVE ? 1 : kind == ZS_EDIT_FLIP || zs_is_on_loop(kind) ? 3 : 2;
}

// A half-edge out of one of them.
ZS_INLINE unsigned zs_core_edge(const zs_halfedge_mesh *mesh, unsigned kind, unsigned edge,
                                unsigned member) {
    unsigned rest[2];
    if (zs_is_on_loop(kind) && member == 2 && zs_find_loop(mesh, kind, edge, rest)) {
        return rest[1];
    }
    return member == 0 ? edge : member == 1 ? zs_next(edge) : zs_previous(edge);
}

ZS_INLINE bool zs_core_has_flag(const zs_halfedge_mesh *mesh, unsigned kind, unsigned edge,
                                unsigned flags) {
    bool has = false;
    for (unsigned member = 0; member < zs_core_size(kind); member++) {
        has |= zs_has_flag(mesh, zs_origin(mesh, zs_core_edge(mesh, kind, edge, member)), flags);
    }
    return has;
}

// Whether the mesh stays manifold. For a collapse or a cut this is the link condition: no vertex
// comes twice around the hole.
ZS_INLINE bool zs_keeps_topology(const zs_halfedge_mesh *mesh, unsigned kind, unsigned edge,
                                 const zs_cavity *cavity) {
    if (kind == ZS_EDIT_FLIP) {
        unsigned across = zs_opposite(mesh, zs_twin(mesh, edge));
        ZS_EACH_OUTGOING(outgoing, mesh, zs_previous(edge)) {
            if (zs_destination(mesh, outgoing) == across) {
                return false;
            }
        }
        return across != zs_opposite(mesh, edge);
    }
    zs_u64 seen = 0; // A filter that spares most of the comparisons.
    for (unsigned i = 0; zs_takes_rings(kind) && i < cavity->size; i++) {
        unsigned vertex = zs_origin(mesh, cavity->boundary[i]);
        zs_u64 bit = (zs_u64)1 << (vertex * 0x9e3779b1U >> 26);
        for (unsigned earlier = 0; seen & bit && earlier < i; earlier++) {
            if (zs_origin(mesh, cavity->boundary[earlier]) == vertex) {
                return false;
            }
        }
        seen |= bit;
    }
    return cavity->size >= 3;
}

ZS_INLINE unsigned zs_cavity_places(const zs_cavity *cavity) {
    return cavity->size + ZS_INNER_EDGES;
}

// Gives each triangle of a cavity at one of those places, and ZS_NONE at the rest.
ZS_INLINE unsigned zs_cavity_triangle(const zs_edit *edit, const zs_cavity *cavity,
                                      unsigned place) {
    unsigned edge = place >= cavity->size        ? cavity->inner[place - cavity->size]
                    : zs_takes_rings(edit->kind) ? cavity->boundary[place]
                                                 : ZS_NONE;
    return edge == ZS_NONE ? edge : edge / 4;
}

// The fan's triangle on one half-edge of the boundary. `added` stands in for an added apex's
// number. A cut's own half-edge gives its closing triangle.
ZS_INLINE zs_facet zs_fan_facet(const zs_halfedge_mesh *mesh, const zs_edit *edit, unsigned side,
                                unsigned added) {
    unsigned from = zs_origin(mesh, side);
    unsigned to = zs_destination(mesh, side);
    bool closes = edit->kind == ZS_EDIT_CUT && side == edit->edge;
    unsigned apex = edit->kind == ZS_EDIT_FLIP || closes
                        ? zs_origin(mesh, zs_core_edge(mesh, edit->kind, edit->edge, 2))
                    : zs_adds_vertex(edit->kind) ? added
                                                 : zs_origin(mesh, edit->edge);
    zs_facet facet = {{zs_position(mesh, from), zs_position(mesh, to),
                       closes ? zs_position(mesh, apex) : edit->apex},
                      {from, to, apex}};
    return facet;
}

// The far corner of the triangle across a half-edge. At a seam it is a point on the edge itself.
ZS_INLINE zs_xyz zs_corner_across(const zs_halfedge_mesh *mesh, unsigned edge) {
    unsigned twin = zs_twin(mesh, edge);
    return zs_position(mesh, twin == ZS_NONE ? zs_origin(mesh, edge) : zs_opposite(mesh, twin));
}

// The same for each side of a triangle of the fan.
ZS_INLINE void zs_fan_neighbours(const zs_halfedge_mesh *mesh, const zs_edit *edit,
                                 const zs_cavity *cavity, unsigned place, zs_xyz across[3]) {
    bool is_flip = edit->kind == ZS_EDIT_FLIP;
    unsigned after = cavity->boundary[place + 1 < cavity->size ? place + 1 : 0];
    unsigned before = cavity->boundary[place > 0 ? place - 1 : cavity->size - 1];
    across[0] = zs_corner_across(mesh, cavity->boundary[place]);
    across[1] = is_flip && place == 1 ? zs_corner_across(mesh, zs_next(edit->edge))
                                      : zs_position(mesh, zs_destination(mesh, after));
    across[2] = is_flip && place == 0 ? zs_corner_across(mesh, zs_previous(edit->edge))
                                      : zs_position(mesh, zs_origin(mesh, before));
}

ZS_INLINE zs_edit zs_candidate(const zs_remeshing *work, unsigned kind, unsigned edge, zs_xyz apex,
                               unsigned priority) {
    zs_edit edit = {apex,
                    edge,
                    0,
                    ZS_NONE,
                    (unsigned short)work->editing.round,
                    (unsigned short)priority,
                    (unsigned char)kind,
                    ZS_EDIT_CANDIDATE,
                    0,
                    0};
    return edit;
}

ZS_INLINE zs_edit zs_no_edit(const zs_remeshing *work) {
    zs_edit edit = zs_candidate(work, ZS_EDIT_MOVE, ZS_NONE, zs_xyz_zero(), 0);
    edit.state = ZS_EDIT_ABSENT;
    return edit;
}

#define ZS_TOP_PRIORITY 1023U

// Costs within a factor of two are equal. A hash then decides, so that many edits win at once.
ZS_INLINE unsigned zs_priority_of_cost(float cost) {
    return ZS_TOP_PRIORITY - (zs_float_bits(cost) >> 23 & 255);
}

ZS_INLINE void zs_refuse(const zs_remeshing *work, zs_edit *edit) {
    edit->state = ZS_EDIT_REFUSED;
    zs_atomic_put(&work->mesh.triangles[edit->edge / 4].refused[edit->edge % 4],
                  (unsigned short)work->editing.round);
}

// Whether an edit of a half-edge has been refused since the triangles at its ends last changed.
ZS_INLINE bool zs_was_refused(const zs_halfedge_mesh *mesh, unsigned edge, unsigned since) {
    unsigned refused = mesh->triangles[edge / 4].refused[edge % 4];
    return refused >= since && refused > mesh->vertices[zs_origin(mesh, edge)].changed &&
           refused > mesh->vertices[zs_destination(mesh, edge)].changed;
}

#endif
