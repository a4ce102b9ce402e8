// Takes out most vertices of a contour by their tangent planes alone, which is many times quicker
// than measuring triangles against the field.
//
// A vertex is collapsed onto a neighbour, which stays where it is, if the tangent planes at the
// ends of each new edge show that it is well within the tolerance. Beside a crease too blunt for
// the contour, which has a bevel there, a vertex is collapsed or moved onto the crease, and then
// has the planes of both faces. Corners, acute edges and thin walls are left to the measured edits
// of round.h.
//
// Nothing is tested for crossings. A one-ring stays a height field over its faces, and is touched
// only if no other sheet of the surface is near. Should triangles cross all the same, it is done
// again without the vertices that they came from.
#ifndef ZEROSET_KERNELS_DECIMATE_COARSEN_H
#define ZEROSET_KERNELS_DECIMATE_COARSEN_H

#include "runtime/kernels/bvh/crossing.h"
#include "runtime/kernels/decimate/samples.h"

#define ZS_LARGEST_RING 16 // Larger ones slow every later step, and block collapses.

#define ZS_MARK_CROSSING 1U

ZS_INLINE zs_tangent_sample *zs_tangents_of(const zs_remeshing *work, unsigned vertex) {
    return &work->tangents[2 * (zs_u64)vertex];
}

// `numbers` marks the vertices that are rough, or have led to crossings.
ZS_CALLED void zs_find_clear_vertex(const zs_remeshing *work, unsigned vertex, zs_reader reader) {
    zs_vertex *own = &work->mesh.vertices[vertex];
    const zs_tangent_sample *tangents = zs_tangents_of(work, vertex);
    zs_tangent_sample sample = {
        zs_xyz_unit(zs_xyz_add(tangents[0].normal, tangents[1].normal), zs_xyz_zero()), 0};
    own->flags |= (zs_xyz_is_zero(tangents[1].normal) ? 0 : ZS_VERTEX_CREASE) |
                  (work->numbers[vertex] & ZS_VERTEX_ROUGH);
    bool is_clear = !(work->numbers[vertex] & ZS_MARK_CROSSING) && !zs_xyz_is_zero(sample.normal) &&
                    zs_xyz_dot(tangents[0].normal, tangents[1].normal) > ZS_ACUTE;
    ZS_ROLLED for (int side = -1; is_clear && side <= 1; side += 2) {
        float clearance = (float)side * 2 * zs_contour_tolerance(work);
        zs_tangent_sample off =
            zs_sample_tangent(reader, zs_xyz_along(own->position, sample.normal, clearance));
        is_clear =
            (float)side * off.distance > 0 || (zs_xyz_dot(off.normal, sample.normal) > ZS_ACUTE &&
                                               fabsf(off.distance) < fabsf(clearance));
    }
    own->flags |= is_clear ? ZS_VERTEX_CLEAR : 0;
}

ZS_INLINE bool zs_has_plane(const zs_remeshing *work, unsigned vertex, zs_xyz normal) {
    const zs_tangent_sample *tangents = zs_tangents_of(work, vertex);
    return zs_are_parallel(normal, tangents[0].normal) ||
           zs_are_parallel(normal, tangents[1].normal);
}

ZS_INLINE void zs_find_flat_vertex(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned sides = zs_has_flag(mesh, vertex, ZS_VERTEX_LOCKED)   ? 0
                     : zs_has_flag(mesh, vertex, ZS_VERTEX_CREASE) ? 2
                                                                   : 1;
    for (unsigned side = 0; side < sides; side++) {
        zs_xyz normal = zs_tangents_of(work, vertex)[side].normal;
        ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
            if (zs_has_plane(work, zs_destination(mesh, edge), normal) &&
                zs_has_plane(work, zs_opposite(mesh, edge), normal)) {
                mesh->vertices[vertex].flags |= ZS_VERTEX_FLAT << side;
                break;
            }
        }
    }
}

// A vertex, with its tangent planes on the one or two faces of a one-ring.
typedef struct zs_ring_point {
    zs_xyz position;
    unsigned char faces; // A bit for each that it lies on,
    unsigned char flat;  // and for each that is flat there.
    zs_tangent_sample planes[2];
} zs_ring_point;

typedef struct zs_ring {
    unsigned size;
    bool has_bevel; // A neighbour shares no face with the centre.
    zs_ring_point centre;
    zs_xyz faces[2]; // Their normals. The second is zero if there is only one.
    unsigned flat;   // A bit for each.
    zs_ring_point points[ZS_LARGEST_RING];
    unsigned edges[ZS_LARGEST_RING]; // From the centre to each.
    unsigned vertices[ZS_LARGEST_RING];
} zs_ring;

// Two flat faces are told apart at any angle.
ZS_INLINE zs_ring_point zs_match_faces(const zs_remeshing *work, const zs_ring *ring,
                                       unsigned vertex) {
    const zs_vertex *own = &work->mesh.vertices[vertex];
    const zs_tangent_sample *tangents = zs_tangents_of(work, vertex);
    zs_ring_point point = {own->position, 0, 0, {tangents[0], tangents[0]}};
    for (unsigned side = 0; side < (own->flags & ZS_VERTEX_CREASE ? 2U : 1U); side++) {
        zs_xyz normal = tangents[side].normal;
        unsigned face = zs_xyz_dot(normal, ring->faces[1]) > zs_xyz_dot(normal, ring->faces[0]);
        bool is_flat = own->flags & ZS_VERTEX_FLAT << side;
        if (zs_xyz_dot(normal, ring->faces[face]) > ZS_ONE_FACE &&
            (!is_flat || !(ring->flat >> face & 1) || zs_are_parallel(normal, ring->faces[face]))) {
            point.planes[face] = tangents[side];
            point.faces |= 1 << face;
            point.flat |= is_flat << face;
        }
    }
    return point;
}

// False if the one-ring is too large, is not clear, or has a third face.
ZS_INLINE bool zs_load_ring(const zs_remeshing *work, unsigned vertex, zs_ring *ring) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const zs_vertex *own = &mesh->vertices[vertex];
    const zs_tangent_sample *tangents = zs_tangents_of(work, vertex);
    ring->flat = own->flags / ZS_VERTEX_FLAT & 3;
    zs_ring_point centre = {own->position,
                            (unsigned char)(own->flags & ZS_VERTEX_CREASE ? 3 : 1),
                            (unsigned char)ring->flat,
                            {tangents[0], tangents[1]}};
    ring->centre = centre;
    ring->faces[0] = tangents[0].normal;
    ring->faces[1] = tangents[1].normal;
    ring->size = 0;
    ring->has_bevel = false;
    ZS_EACH_OUTGOING(edge, mesh, own->outgoing) {
        unsigned neighbour = zs_destination(mesh, edge);
        if (ring->size == ZS_LARGEST_RING || !zs_has_flag(mesh, neighbour, ZS_VERTEX_CLEAR)) {
            return false;
        }
        ring->edges[ring->size] = edge;
        ring->vertices[ring->size] = neighbour;
        ring->points[ring->size] = zs_match_faces(work, ring, neighbour);
        if (!ring->points[ring->size++].faces && !ring->has_bevel && centre.faces == 1) {
            ring->has_bevel = true;
            ring->faces[1] = zs_tangents_of(work, neighbour)->normal;
            ring->flat |= zs_has_flag(mesh, neighbour, ZS_VERTEX_FLAT) ? 2 : 0;
        }
    }
    for (unsigned i = 0; i < ring->size; i++) {
        if (ring->has_bevel) {
            ring->points[i] = zs_match_faces(work, ring, ring->vertices[i]);
        }
        if (!ring->points[i].faces) {
            return false;
        }
    }
    return zs_xyz_dot(ring->faces[0], ring->faces[1]) > ZS_ACUTE;
}

// Over a parabola, a chord's end is four times as far from the other end's tangent plane as its
// middle is from the curve. From a flat face onto a curved one, it must lie mostly over the curve.
ZS_INLINE bool zs_is_close_chord(const zs_remeshing *work, const zs_ring_point *from,
                                 const zs_ring_point *to, unsigned face, float sag) {
    zs_tangent_sample start = from->planes[face];
    zs_tangent_sample end = to->planes[face];
    zs_xyz chord = zs_xyz_subtract(to->position, from->position);
    float over_start = fabsf(zs_xyz_dot(start.normal, chord) + start.distance - end.distance);
    float over_end = fabsf(zs_xyz_dot(end.normal, chord) + start.distance - end.distance);
    float rise = zs_greater(over_start, over_end);
    return zs_xyz_dot(start.normal, end.normal) > ZS_ONE_FACE && rise < 4 * sag &&
           (!((from->flat | to->flat) >> face & 1) || rise < zs_flat_tolerance(work) ||
            rise < 3 * zs_lesser(over_start, over_end) ||
            fabsf(over_start - over_end) <
                2 * work->cell * zs_xyz_distance(start.normal, end.normal)) &&
           (work->edge == 0 || zs_xyz_length(chord) < work->edge);
}

// Whether the ring's triangles may be replaced by a fan from `apex`. That is the neighbour at place
// `kept`, or the centre in a new position if `kept` is ZS_NONE.
ZS_INLINE bool zs_is_close_fan(const zs_remeshing *work, const zs_ring *ring,
                               const zs_ring_point *apex, unsigned kept) {
    const float thinnest = 0.002f; // Twice the area, over the squares of two sides.
    // A bevel is a greater fault than any chord.
    float sag = (ring->has_bevel ? 1.5f : 0.7f) * zs_contour_tolerance(work);
    zs_xyz up = zs_xyz_unit(zs_xyz_add(ring->faces[0], ring->faces[1]), zs_xyz_zero());
    zs_xyz removed = zs_xyz_subtract(ring->centre.position, apex->position);
    unsigned count = kept == ZS_NONE ? ring->size : ring->size - 2;
    unsigned last_face = ZS_NONE;
    unsigned passed = 0; // The faces on which a triangle's plane passes near the centre.
    for (unsigned i = 0, place = kept + 1; i < count; i++, place++) {
        const zs_ring_point *from = &ring->points[place < ring->size ? place : place - ring->size];
        const zs_ring_point *to =
            &ring->points[place + 1 < ring->size ? place + 1 : place + 1 - ring->size];
        zs_xyz u = zs_xyz_subtract(from->position, apex->position);
        zs_xyz v = zs_xyz_subtract(to->position, apex->position);
        zs_xyz normal = zs_xyz_cross(u, v);
        float size = zs_xyz_length(normal);
        unsigned common = apex->faces & from->faces & to->faces;
        unsigned face =
            common == 3 ? zs_xyz_dot(normal, ring->faces[1]) > zs_xyz_dot(normal, ring->faces[0])
                        : common / 2;
        bool is_close = size > thinnest * (zs_xyz_dot(u, u) + zs_xyz_dot(v, v)) &&
                        size > 8 * work->surface.rounding * zs_xyz_length(u) &&
                        zs_xyz_dot(normal, up) > 0.2f * size;
        if (common == 0) {
            is_close &= ring->has_bevel && zs_xyz_dot(normal, up) > 0.3f * size;
        } else {
            passed |= (fabsf(zs_xyz_dot(normal, removed)) < sag * size) << face;
            bool is_new_from = kept == ZS_NONE || i > 0;
            bool is_new_to = kept == ZS_NONE || i + 1 < count;
            is_close = is_close &&
                       zs_xyz_dot(normal, apex->planes[face].normal) > ZS_ONE_FACE * size &&

                       (!is_new_from || face == last_face ||
                        zs_is_close_chord(work, apex, from, face, sag)) &&
                       (!is_new_to || zs_is_close_chord(work, apex, to, face, sag));
        }
        if (!is_close) {
            return false;
        }
        last_face = common ? face : ZS_NONE;
    }
    return ring->has_bevel || passed == ring->centre.faces;
}

// Finds the crease between a ring's two faces, and reads each face again right beside it.
ZS_INLINE bool zs_find_ring_crease(const zs_remeshing *work, zs_reader reader, const zs_ring *ring,
                                   zs_ring_point *crease) {
    const zs_ring_point *beyond = ring->points;
    while (beyond->faces != 2) {
        beyond++;
    }
    zs_xyz start = ring->centre.position;
    zs_faces faces = {2, {start, beyond->position}, {ring->centre.planes[0], beyond->planes[1]}};
    float bend = zs_xyz_dot(zs_xyz_subtract(ring->faces[0], ring->faces[1]),
                            zs_xyz_subtract(beyond->position, start));
    float step = (bend < 0 ? -1.0f : 1.0f) * zs_contour_tolerance(work);
    zs_xyz at = zs_faces_meeting(&faces, start);
    float moved = ZS_INFINITY;
    ZS_ROLLED for (int i = 0; i < 3 && moved > zs_contour_tolerance(work) / 4; i++) {
        ZS_ROLLED for (unsigned face = 0; face < 2; face++) {
            zs_xyz own = faces.samples[face].normal;
            zs_xyz other = faces.samples[!face].normal;
            zs_xyz along =
                zs_xyz_unit(zs_xyz_along(other, own, -zs_xyz_dot(own, other)), zs_xyz_zero());
            faces.points[face] = zs_xyz_along(at, along, step);
            faces.samples[face] = zs_sample_tangent(reader, faces.points[face]);
            if (!(zs_xyz_dot(faces.samples[face].normal, own) > ZS_SAME_FACE &&
                  zs_xyz_dot(faces.samples[face].normal, other) < ZS_SAME_FACE)) {
                return false;
            }
        }
        zs_xyz next = zs_faces_meeting(&faces, at);
        moved = zs_xyz_distance(next, at);
        at = next;
    }
    zs_ring_point found = {at, 3, 0, {{faces.samples[0].normal, 0}, {faces.samples[1].normal, 0}}};
    for (unsigned face = 0; face < 2; face++) {
        found.flat |=
            (ring->flat >> face & zs_are_parallel(found.planes[face].normal, ring->faces[face]))
            << face;
    }
    *crease = found;
    return moved <= zs_contour_tolerance(work) / 4 && at.z > work->floor && at.z < work->ceiling &&
           zs_xyz_distance(at, start) < 2 * zs_xyz_distance(beyond->position, start) &&
           fabsf(zs_sample_tangent(reader, at).distance) < zs_contour_tolerance(work) / 16;
}

ZS_INLINE void zs_stamp_ring(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
        zs_atomic_put(&mesh->vertices[zs_destination(mesh, edge)].changed,
                      (unsigned short)work->editing.round);
    }
}

// No neighbour is at work, so this can be done at once.
ZS_INLINE void zs_move_to_crease(const zs_remeshing *work, zs_reader reader, unsigned vertex,
                                 const zs_ring *ring) {
    zs_vertex *own = &work->mesh.vertices[vertex];
    zs_ring_point crease;
    if (zs_find_ring_crease(work, reader, ring, &crease) &&
        zs_is_close_fan(work, ring, &crease, ZS_NONE)) {
        own->position = crease.position;
        own->flags = ZS_VERTEX_CLEAR | ZS_VERTEX_CREASE | crease.flat * ZS_VERTEX_FLAT;
        own->changed = (unsigned short)work->editing.round;
        zs_tangents_of(work, vertex)[0] = crease.planes[0];
        zs_tangents_of(work, vertex)[1] = crease.planes[1];
        zs_stamp_ring(work, vertex);
    }
}

// A vertex is tried again only once its one-ring has changed.
ZS_INLINE bool zs_may_coarsen(const zs_vertex *vertex) {
    return vertex->changed >= vertex->taken &&
           (vertex->flags & (ZS_VERTEX_CLEAR | ZS_VERTEX_LOCKED | ZS_VERTEX_ROUGH)) ==
               ZS_VERTEX_CLEAR;
}

ZS_INLINE zs_u64 zs_coarsening_key(const zs_remeshing *work, unsigned vertex) {
    return (zs_u64)work->editing.round << 32 |
           zs_scramble(vertex + work->editing.round * 0x61c88647U);
}

// Gives a vertex its claim if no neighbour has a greater key. Chosen vertices share no triangle.
ZS_INLINE void zs_choose_vertex(const zs_remeshing *work, unsigned item) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned vertex = work->editing.items[item];
    zs_vertex *own = &mesh->vertices[vertex];
    work->filter.flags[item] = ZS_NONE;
    if (own->outgoing == ZS_NONE || !zs_may_coarsen(own)) {
        return;
    }
    zs_u64 key = zs_coarsening_key(work, vertex);
    ZS_EACH_OUTGOING(edge, mesh, own->outgoing) {
        unsigned neighbour = zs_destination(mesh, edge);
        if (zs_coarsening_key(work, neighbour) > key &&
            zs_may_coarsen(&mesh->vertices[neighbour])) {
            return;
        }
    }
    own->claim = key;
    work->filter.flags[item] = own->outgoing;
}

// Whether a collapse onto the neighbour at place `kept` would join it to `vertex` anew.
ZS_INLINE bool zs_is_far_in_ring(const zs_ring *ring, unsigned kept, unsigned vertex) {
    bool is_far = false;
    for (unsigned i = 2, place = kept + 2; i + 1 < ring->size; i++, place++) {
        is_far |= ring->vertices[place < ring->size ? place : place - ring->size] == vertex;
    }
    return is_far;
}

// Whether the mesh stays manifold, whatever the chosen vertices with greater claims do. One of
// those could make the same edge, or renumber a half-edge whose twin this collapse renumbers.
ZS_INLINE bool zs_can_collapse(const zs_remeshing *work, const zs_ring *ring, unsigned kept,
                               bool *must_wait) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned edge = ring->edges[kept];
    unsigned centre = zs_origin(mesh, edge);
    zs_u64 claim = mesh->vertices[centre].claim;
    unsigned before = zs_opposite(mesh, zs_twin(mesh, edge));
    unsigned valence = ring->size - 4;
    bool yields = false;
    ZS_EACH_OUTGOING(outgoing, mesh, zs_twin(mesh, edge)) {
        unsigned neighbour = zs_destination(mesh, outgoing);
        if (zs_is_far_in_ring(ring, kept, neighbour)) {
            return false;
        }
        valence++;
        if (mesh->vertices[neighbour].claim > claim) {
            yields |= zs_opposite(mesh, outgoing) == zs_opposite(mesh, edge) ||
                      zs_opposite(mesh, zs_twin(mesh, outgoing)) == before;
            ZS_EACH_OUTGOING(rival, mesh, zs_twin(mesh, outgoing)) {
                yields |= zs_is_far_in_ring(ring, kept, zs_destination(mesh, rival));
            }
        }
    }
    *must_wait |= yields;
    return !yields && valence <= ZS_LARGEST_RING;
}

// The sag of an edge, which is least along a cylinder or a crease. Short edges win among equals.
ZS_INLINE float zs_coarsening_cost(const zs_ring *ring, unsigned place) {
    zs_xyz chord = zs_xyz_subtract(ring->points[place].position, ring->centre.position);
    zs_xyz turn = zs_xyz_subtract(ring->points[place].planes[0].normal, ring->faces[0]);
    return zs_xyz_dot(chord, chord) * (zs_xyz_dot(turn, turn) + 1e-4f);
}

// Tries a chosen vertex's cheapest edges, and leaves the one to collapse in the filter's flags.
ZS_CALLED void zs_plan_coarsening(const zs_remeshing *work, unsigned item, zs_reader reader) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    if (work->filter.flags[item] == ZS_NONE) {
        return;
    }
    work->filter.flags[item] = ZS_NONE;
    unsigned vertex = work->editing.items[item];
    zs_ring ring;
    bool is_simple = zs_load_ring(work, vertex, &ring);
    unsigned wanted = ring.has_bevel ? 3 : ring.centre.faces;
    unsigned tried = 0;
    bool must_wait = false;
    for (int attempt = 0; is_simple && attempt < 4; attempt++) {
        unsigned nearest = ZS_NONE;
        float least = ZS_INFINITY;
        for (unsigned i = 0; i < ring.size; i++) {
            if (!(tried >> i & 1) && ring.points[i].faces == wanted &&
                zs_coarsening_cost(&ring, i) < least) {
                nearest = i;
                least = zs_coarsening_cost(&ring, i);
            }
        }
        if (nearest == ZS_NONE) {
            break;
        }
        tried |= 1U << nearest;
        if (!zs_has_flag(mesh, ring.vertices[nearest], ZS_VERTEX_LOCKED) &&
            zs_is_close_fan(work, &ring, &ring.points[nearest], nearest) &&
            zs_can_collapse(work, &ring, nearest, &must_wait)) {
            work->filter.flags[item] = ring.edges[nearest];
            return;
        }
    }
    if (!must_wait) {
        mesh->vertices[vertex].taken = (unsigned short)work->editing.round;
        if (is_simple && ring.has_bevel) {
            zs_move_to_crease(work, reader, vertex, &ring);
        }
    }
}

// Gives a vertex another half-edge if its own is in one of two triangles that go.
ZS_INLINE void zs_keep_outgoing(const zs_halfedge_mesh *mesh, unsigned edge, unsigned twin,
                                unsigned vertex, unsigned other) {
    unsigned triangle = zs_atomic_get(&mesh->vertices[vertex].outgoing) / 4;
    if (triangle == edge / 4 || triangle == twin / 4) {
        zs_atomic_put(&mesh->vertices[vertex].outgoing, other);
    }
}

ZS_INLINE void zs_apply_coarsening(const zs_remeshing *work, unsigned item) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned edge = work->filter.flags[item];
    if (edge == ZS_NONE) {
        return;
    }
    unsigned twin = zs_twin(mesh, edge);
    unsigned removed = zs_origin(mesh, edge);
    unsigned kept = zs_destination(mesh, edge);
    unsigned first = zs_rotate(mesh, edge);
    unsigned last = zs_twin(mesh, zs_next(twin));
    zs_stamp_ring(work, removed);
    for (unsigned outgoing = first; outgoing != zs_next(twin);
         outgoing = zs_rotate(mesh, outgoing)) {
        mesh->triangles[outgoing / 4].origins[outgoing % 4] = kept;
    }
    zs_keep_outgoing(mesh, edge, twin, kept, first);
    zs_keep_outgoing(mesh, edge, twin, zs_opposite(mesh, edge), zs_next(first));
    zs_keep_outgoing(mesh, edge, twin, zs_opposite(mesh, twin), last);
    zs_set_twins(mesh, first, zs_twin(mesh, zs_next(edge)));
    zs_set_twins(mesh, last, zs_twin(mesh, zs_previous(twin)));
    mesh->triangles[edge / 4].origins[0] = mesh->triangles[twin / 4].origins[0] = ZS_NONE;
    mesh->vertices[removed].outgoing = ZS_NONE;
    mesh->vertices[removed].claim = kept;
}

ZS_INLINE void zs_mark_crossing(const zs_remeshing *work, unsigned leaf) {
    unsigned triangle = work->bvh.order[leaf];
    if (zs_crosses_any(&work->bvh, triangle)) {
        for (unsigned corner = 0; corner < 3; corner++) {
            zs_atomic_or(&work->numbers[work->mesh.triangles[triangle].origins[corner]],
                         ZS_MARK_CROSSING);
        }
    }
}

// Marks a removed vertex if the one that it has ended up in is marked.
ZS_INLINE void zs_spread_mark(const zs_remeshing *work, unsigned vertex) {
    unsigned kept = vertex;
    while (!zs_vertex_exists(&work->mesh, kept)) {
        kept = (unsigned)work->mesh.vertices[kept].claim;
    }
    if (kept != vertex && work->numbers[kept] & ZS_MARK_CROSSING) {
        work->numbers[vertex] |= ZS_MARK_CROSSING;
    }
}

// Makes a packed vertex a surface sample, and gives it its quadric. Where the field has no tangent
// plane, its triangles stand in.
ZS_INLINE void zs_begin_quadric(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const zs_vertex *own = &mesh->vertices[vertex];
    if (own->outgoing == ZS_NONE) {
        return;
    }
    const zs_tangent_sample *tangents = zs_tangents_of(work, vertex);
    zs_quadric quadric = zs_quadric_empty();
    for (unsigned side = 0; side < (own->flags & ZS_VERTEX_CREASE ? 2U : 1U); side++) {
        zs_quadric_add_plane(&quadric, tangents[side].normal, own->position,
                             tangents[side].distance,
                             own->flags & ZS_VERTEX_FLAT << side ? ZS_FLAT_WEIGHT : 1);
    }
    if (zs_xyz_is_zero(tangents->normal) && !(own->flags & ZS_VERTEX_LOCKED)) {
        ZS_EACH_OUTGOING(edge, mesh, own->outgoing) {
            zs_quadric_add_plane(&quadric, zs_shape_at(mesh, edge).normal, own->position, 0, 0.2);
        }
    }
    work->editing.quadrics[work->numbers[vertex]] = quadric;
    zs_surface_sample sample = {own->position, ZS_NONE, 0, (own->flags & ZS_VERTEX_ROUGH) != 0, 0};
    work->samples[work->sample_count + work->numbers[vertex]] = sample;
}

#endif
