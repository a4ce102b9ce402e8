// What is wrong with the triangles around a vertex, as a cost, and how much an edit there would
// lower it. A triangle costs for facing away from the surface's normals, and for each neighbour
// that it folds over against. Places are in cells from the vertex.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_COSTS_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_COSTS_H

#include "runtime/kernels/sharpen/sharpening.h"

// Costs are in units of cosine: a triangle has as much as its own is under ZS_WELL_FACING.
#define ZS_WELL_FACING 0.9f   // 26 degrees, which a face that curves within a cell may well be off.
#define ZS_REVERSED_COST 0.8f // It stands about on edge, or worse, and so is worth some crease.
#define ZS_FLAT_COST 4.0f     // More than any triangle with an area has.
#define ZS_FORBIDDEN 1e5f     // More than all the other costs that one edit can remove.
#define ZS_FOLDOVER_COST 6.0f // More than a flat triangle's.
#define ZS_UNFOLDING_COST 1000.0f // A foldover's from ZS_LEVEL_UNFOLD on, when little else matters.

// For each cell of an edit's length. Within a face that only breaks ties. A long collapse on a
// crease would cut across a curve, and a move leaves the surface.
#define ZS_COLLAPSE_IN_FACE_COST 0.05f
#define ZS_COLLAPSE_COST 2.0f
#define ZS_MOVE_COST 8.0f

// For twice a triangle's area. Where the mesh doubles back or runs through itself, it has more area
// than the surface. Each level cares more for that, and less for the shape.
#define ZS_TRIM_AREA_COST 0.6f
#define ZS_UNFOLD_AREA_COST 2.0f
#define ZS_SHRINK_AREA_COST 10.0f

#define ZS_FOLDOVER_SQUARE 0.957f // Of the cosine of 12 degrees. A sharper edge is a flap.

// In cells.
#define ZS_THINNEST 1e-4f // A triangle's least height, below which its normal is mostly rounding.
// The margin at the ends of an edge is enough to tilt a triangle this thin, which does no harm.
#define ZS_SLIVER 0.01f
#define ZS_LONGEST_EDIT 3.0f  // As far as a defect reaches.
#define ZS_LONGEST_MERGE 0.6f // Two features this near stand for one piece of their crease.
// A point lies on a face within this, plus so much of its distance, since faces curve.
#define ZS_IN_PLANE 0.03f
#define ZS_IN_PLANE_TILT 0.1f

#define ZS_LARGEST_RING 16 // A vertex with more triangles is left to its neighbours' edits.
#define ZS_RING_LANES 8    // One for each triangle of nearly any vertex.

// One triangle

// A vertex, as seen from one nearby.
typedef struct zs_ring_vertex {
    zs_xyz place; // In cells.
    zs_xyz normal;
    unsigned flags;
} zs_ring_vertex;

// In cells.
ZS_INLINE zs_xyz zs_vertex_offset(const zs_repairing *repair, unsigned from, unsigned to) {
    zs_xyz offset =
        zs_xyz_subtract(zs_position(&repair->mesh, to), zs_position(&repair->mesh, from));
    return zs_xyz_scale(offset, repair->per_cell);
}

ZS_INLINE zs_ring_vertex zs_vertex_from(const zs_repairing *repair, unsigned from,
                                        unsigned vertex) {
    zs_ring_vertex seen = {zs_vertex_offset(repair, from, vertex), repair->normals[vertex],
                           repair->mesh.vertices[vertex].flags};
    return seen;
}

// A triangle's facing is its normal, as long as twice its area in cells.
ZS_INLINE zs_xyz zs_facing_between(zs_ring_vertex a, zs_ring_vertex b, zs_ring_vertex c) {
    return zs_xyz_cross(zs_xyz_subtract(b.place, a.place), zs_xyz_subtract(c.place, a.place));
}

// Of a half-edge's triangle.
ZS_INLINE zs_xyz zs_facing_at(const zs_repairing *repair, unsigned edge) {
    unsigned origin = zs_origin(&repair->mesh, edge);
    return zs_xyz_cross(zs_vertex_offset(repair, origin, zs_destination(&repair->mesh, edge)),
                        zs_vertex_offset(repair, origin, zs_opposite(&repair->mesh, edge)));
}

// Of the triangle on its other side. One that is not in the submesh is taken to face as the surface
// does at the edge's ends.
ZS_INLINE zs_xyz zs_facing_across(const zs_repairing *repair, unsigned edge) {
    const zs_halfedge_mesh *mesh = &repair->mesh;
    unsigned twin = zs_twin(mesh, edge);
    return twin != ZS_NONE ? zs_facing_at(repair, twin / 4 * 4)
                           : zs_xyz_add(repair->normals[zs_origin(mesh, edge)],
                                        repair->normals[zs_destination(mesh, edge)]);
}

ZS_INLINE bool zs_is_foldover(zs_xyz a, zs_xyz b) {
    float product = zs_xyz_dot(a, b);
    return product < 0 &&
           product * product > ZS_FOLDOVER_SQUARE * zs_xyz_dot(a, a) * zs_xyz_dot(b, b);
}

// How a triangle lies against the surface at its smooth vertices.
typedef struct zs_face_quality {
    float height; // Over its longest side, in cells. 0 if nothing tells which way it should face.
    float cosine;
    bool is_reversed; // At all of them.
} zs_face_quality;

// From the offsets of its second and third corners, and their normals, which are zero on a crease.
ZS_INLINE zs_face_quality zs_quality_at(zs_xyz second, zs_xyz third, const zs_xyz normals[3]) {
    const zs_xyz sides[3] = {second, third, zs_xyz_subtract(third, second)};
    zs_xyz facing = zs_xyz_cross(second, third);
    float longest_squared = 0;
    float least = ZS_INFINITY;
    float most = -ZS_INFINITY;
    for (int i = 0; i < 3; i++) {
        longest_squared = zs_real_max(longest_squared, zs_xyz_dot(sides[i], sides[i]));
        if (zs_xyz_dot(normals[i], normals[i]) > 0) {
            least = zs_real_min(least, zs_xyz_dot(facing, normals[i]));
            most = zs_real_max(most, zs_xyz_dot(facing, normals[i]));
        }
    }
    float size = zs_xyz_length(facing);
    zs_face_quality quality = {0, 0, false};
    if (least <= most && size > 0) {
        quality.height = size / sqrtf(longest_squared);
        quality.cosine = (least + most) / (2 * size);
        quality.is_reversed = most < 0;
    }
    return quality;
}

ZS_INLINE zs_face_quality zs_quality_between(zs_ring_vertex a, zs_ring_vertex b, zs_ring_vertex c) {
    const zs_xyz normals[3] = {a.normal, b.normal, c.normal};
    return zs_quality_at(zs_xyz_subtract(b.place, a.place), zs_xyz_subtract(c.place, a.place),
                         normals);
}

// Zero for a triangle that faces the way that the surface does.
ZS_INLINE float zs_cost_of_face(zs_face_quality quality) {
    if (quality.height <= ZS_THINNEST) {
        return ZS_FLAT_COST;
    }
    return zs_real_max(ZS_WELL_FACING - quality.cosine, 0) + (quality.is_reversed ? 1.0f : 0.0f);
}

ZS_INLINE bool zs_is_worth_repair(zs_face_quality quality) {
    return quality.height <= ZS_THINNEST ||
           quality.cosine < (quality.height < ZS_SLIVER ? 0 : ZS_WELL_FACING);
}

// Away from creases only foldovers are repaired. Projection makes those at the edges of thin
// sheets. `flags` are those of all its corners.
ZS_INLINE bool zs_is_badly_faced(zs_face_quality quality, unsigned flags,
                                 enum zs_repair_level level) {
    if (!(flags & ZS_VERTEX_CREASE) || level >= ZS_LEVEL_UNFOLD) {
        return false;
    }
    return level == ZS_LEVEL_PRESERVE ? zs_is_worth_repair(quality)
                                      : zs_cost_of_face(quality) > ZS_REVERSED_COST;
}

ZS_INLINE bool zs_may_be_perturbed(unsigned flags) {
    return flags & ZS_VERTEX_MOVED && !(flags & ZS_VERTEX_LOCKED);
}

// Of a triangle that an edit would make. A flat one can be opened later only by perturbing a
// corner.
ZS_INLINE float zs_cost_between(zs_ring_vertex a, zs_ring_vertex b, zs_ring_vertex c) {
    zs_face_quality quality = zs_quality_between(a, b, c);
    bool stays_flat = quality.height <= ZS_THINNEST && !zs_may_be_perturbed(a.flags) &&
                      !zs_may_be_perturbed(b.flags) && !zs_may_be_perturbed(c.flags);
    return stays_flat ? ZS_FORBIDDEN : zs_cost_of_face(quality);
}

ZS_INLINE float zs_cost_of_area(zs_xyz facing, enum zs_repair_level level) {
    if (level == ZS_LEVEL_PRESERVE) {
        return 0;
    }
    float weight = level == ZS_LEVEL_TRIM     ? ZS_TRIM_AREA_COST
                   : level == ZS_LEVEL_UNFOLD ? ZS_UNFOLD_AREA_COST
                                              : ZS_SHRINK_AREA_COST;
    return weight * zs_xyz_length(facing);
}

ZS_INLINE float zs_foldover_cost(enum zs_repair_level level) {
    return level >= ZS_LEVEL_UNFOLD ? ZS_UNFOLDING_COST : ZS_FOLDOVER_COST;
}

// A one-ring, with how the triangles beyond it face. That is all that it takes to weigh an edit, so
// ZS_RING_LANES lanes fetch it once and then work from their copy.

// The triangle of the centre, this face's neighbour and the next one's.
typedef struct zs_ring_face {
    zs_ring_vertex neighbour;
    zs_xyz facing;
    zs_xyz beyond; // How the triangle across its outer side faces.
    float cost;
    int inner_foldovers; // Each 0 or 1.
    int outer_foldovers;
    bool is_fixed; // What lies beyond is not known well enough to keep from folding against it.
} zs_ring_face;

typedef struct zs_one_ring {
    zs_ring_vertex centre;
    int count;
    unsigned edges[ZS_LARGEST_RING]; // From the centre to each face's neighbour.
    zs_ring_face faces[ZS_LARGEST_RING];
} zs_one_ring;

// `index` may be one turn below or above.
ZS_INLINE int zs_wrap_index(const zs_one_ring *ring, int index) {
    return index + (index < 0 ? ring->count : (index >= ring->count ? -ring->count : 0));
}

ZS_INLINE const zs_ring_face *zs_face_at(const zs_one_ring *ring, int index) {
    return &ring->faces[zs_wrap_index(ring, index)];
}

ZS_INLINE void zs_fetch_face(const zs_repairing *repair, unsigned vertex, unsigned edge,
                             zs_ring_face *face) {
    const zs_halfedge_mesh *mesh = &repair->mesh;
    unsigned next = zs_opposite(mesh, edge);
    zs_ring_vertex neighbour = zs_vertex_from(repair, vertex, zs_destination(mesh, edge));
    zs_xyz facing = zs_xyz_cross(neighbour.place, zs_vertex_offset(repair, vertex, next));
    face->beyond = zs_facing_across(repair, zs_next(edge));
    face->facing = facing;
    face->neighbour = neighbour;
    face->is_fixed = zs_twin(mesh, zs_next(edge)) == ZS_NONE &&
                     !((neighbour.flags | mesh->vertices[next].flags) & ZS_VERTEX_SMOOTH) &&
                     zs_normals_span_crease(neighbour.normal, repair->normals[next]);
}

// False for a vertex that is locked or removed, or has too many triangles.
ZS_INLINE bool zs_fetch_ring(const zs_repairing *repair, zs_lanes lanes, unsigned vertex,
                             zs_one_ring *ring) {
    const zs_halfedge_mesh *mesh = &repair->mesh;
    zs_lanes_wait(lanes); // The last one may still be in use.
    int count =
        zs_is_interior(mesh, vertex)
            ? zs_list_outgoing(mesh, mesh->vertices[vertex].outgoing, ring->edges, ZS_LARGEST_RING)
            : 0;
    if (lanes.own == 0) {
        ring->centre = zs_vertex_from(repair, vertex, vertex);
        ring->count = count;
    }
    for (int i = lanes.own; i < count; i += lanes.count) {
        zs_fetch_face(repair, vertex, ring->edges[i], &ring->faces[i]);
    }
    zs_lanes_wait(lanes);
    return count > 0;
}

// Notes a face's cost and foldovers, and returns whether it is worth an edit.
ZS_INLINE bool zs_judge_face(zs_one_ring *ring, int index, enum zs_repair_level level) {
    zs_ring_face *face = &ring->faces[index];
    zs_ring_vertex next = zs_face_at(ring, index + 1)->neighbour;
    zs_face_quality quality = zs_quality_between(ring->centre, face->neighbour, next);
    unsigned flags = ring->centre.flags | face->neighbour.flags | next.flags;
    face->cost = zs_cost_of_face(quality) + zs_cost_of_area(face->facing, level);
    face->inner_foldovers = zs_is_foldover(face->facing, zs_face_at(ring, index - 1)->facing);
    face->outer_foldovers = zs_is_foldover(face->facing, face->beyond);
    bool is_folded = face->inner_foldovers + face->outer_foldovers > 0;
    return !(flags & ZS_VERTEX_ON_SEAM) &&
           (zs_is_badly_faced(quality, flags, level) || (level != ZS_LEVEL_PRESERVE && is_folded));
}

// Returns whether any face is worth an edit.
ZS_INLINE bool zs_judge_ring(zs_one_ring *ring, zs_lanes lanes, enum zs_repair_level level) {
    bool is_defective = false;
    for (int i = lanes.own; i < ring->count; i += lanes.count) {
        is_defective |= zs_judge_face(ring, i, level);
    }
    zs_lanes_wait(lanes);
    return zs_lanes_any(lanes, is_defective);
}

// Edits of a ring that has been judged. A gain of zero or less also stands for an edit that the
// level does not allow.

ZS_INLINE float zs_cost_of_ring(const zs_one_ring *ring, enum zs_repair_level level) {
    float cost = 0;
    int foldovers = 0;
    for (int i = 0; i < ring->count; i++) {
        cost += ring->faces[i].cost;
        foldovers += ring->faces[i].inner_foldovers + ring->faces[i].outer_foldovers;
    }
    return cost + zs_foldover_cost(level) * (float)foldovers;
}

// A run of new triangles from one apex to the outer sides of some faces.
typedef struct zs_new_fan {
    enum zs_repair_level level;
    zs_ring_vertex apex;
    zs_xyz facing; // Of the last so far, or of the triangle before the first.
    float cost;
    int foldovers;
} zs_new_fan;

ZS_INLINE void zs_add_to_fan(zs_new_fan *fan, zs_ring_vertex from, zs_ring_vertex to,
                             zs_xyz beyond) {
    zs_xyz facing = zs_facing_between(fan->apex, from, to);
    fan->cost += zs_cost_between(fan->apex, from, to) + zs_cost_of_area(facing, fan->level);
    fan->foldovers += zs_is_foldover(facing, fan->facing) + zs_is_foldover(facing, beyond);
    fan->facing = facing;
}

ZS_INLINE void zs_add_faces_to_fan(zs_new_fan *fan, const zs_one_ring *ring, int first, int count) {
    ZS_ROLLED for (int i = first; i < first + count; i++) {
        const zs_ring_face *face = zs_face_at(ring, i);
        zs_add_to_fan(fan, face->neighbour, zs_face_at(ring, i + 1)->neighbour, face->beyond);
    }
}

ZS_INLINE float zs_cost_of_fan(const zs_new_fan *fan) {
    return fan->cost + zs_foldover_cost(fan->level) * (float)fan->foldovers;
}

ZS_INLINE bool zs_may_flip(const zs_one_ring *ring, int index, enum zs_repair_level level) {
    zs_ring_vertex before = zs_face_at(ring, index - 1)->neighbour;
    zs_ring_vertex after = zs_face_at(ring, index + 1)->neighbour;
    unsigned flags = ring->faces[index].neighbour.flags;
    bool is_crease = ring->centre.flags & flags & ZS_VERTEX_CREASE;
    return !(level == ZS_LEVEL_PRESERVE && is_crease) &&
           zs_xyz_length(zs_xyz_subtract(after.place, before.place)) <= 2 * ZS_LONGEST_EDIT;
}

ZS_INLINE float zs_gain_of_flip(const zs_one_ring *ring, int index, enum zs_repair_level level) {
    const zs_ring_face *before = zs_face_at(ring, index - 1);
    const zs_ring_face *own = &ring->faces[index];
    const zs_ring_face *after = zs_face_at(ring, index + 1);
    int foldovers = before->inner_foldovers + before->outer_foldovers + own->inner_foldovers +
                    own->outer_foldovers + after->inner_foldovers;
    float cost = before->cost + own->cost + zs_foldover_cost(level) * (float)foldovers;
    if (cost == 0 || before->is_fixed || own->is_fixed || !zs_may_flip(ring, index, level)) {
        return 0;
    }
    zs_new_fan fan = {level, before->neighbour, before->beyond, 0, 0};
    zs_add_to_fan(&fan, own->neighbour, after->neighbour, own->beyond);
    zs_add_to_fan(&fan, after->neighbour, ring->centre, after->facing);
    fan.foldovers += zs_is_foldover(fan.facing, zs_face_at(ring, index - 2)->facing);
    return cost - zs_cost_of_fan(&fan);
}

ZS_INLINE bool zs_lies_on_face(zs_ring_vertex smooth, zs_xyz place) {
    zs_xyz offset = zs_xyz_subtract(place, smooth.place);
    return fabsf(zs_xyz_dot(offset, smooth.normal)) <=
           ZS_IN_PLANE + ZS_IN_PLANE_TILT * zs_xyz_length(offset);
}

// Whether the vertex that is kept is near, and lies on every face that the centre does.
ZS_INLINE bool zs_collapse_preserves(const zs_one_ring *ring, zs_ring_vertex kept, float length) {
    if (!(ring->centre.flags & ZS_VERTEX_CREASE)) {
        return length <= ZS_LONGEST_EDIT && zs_lies_on_face(ring->centre, kept.place);
    }
    bool preserves = length <= ZS_LONGEST_MERGE && kept.flags & ZS_VERTEX_CREASE;
    // A crease's normal is zero, so any place passes for it.
    for (int i = 0; preserves && i < ring->count; i++) {
        preserves = zs_lies_on_face(ring->faces[i].neighbour, kept.place);
    }
    return preserves;
}

// Of merging the centre into a neighbour, but for the ring's own cost.
ZS_INLINE float zs_cost_of_collapse(const zs_one_ring *ring, int index,
                                    enum zs_repair_level level) {
    const zs_ring_face *kept = &ring->faces[index];
    bool on_crease = ring->centre.flags & ZS_VERTEX_CREASE;
    float length = zs_xyz_length(kept->neighbour.place);
    bool preserves = zs_collapse_preserves(ring, kept->neighbour, length);
    if (!preserves && level < (on_crease ? ZS_LEVEL_TRIM : ZS_LEVEL_UNFOLD)) {
        return ZS_FORBIDDEN;
    }
    zs_new_fan fan = {level, kept->neighbour, kept->beyond, 0, 0};
    zs_add_faces_to_fan(&fan, ring, index + 1, ring->count - 2);
    fan.foldovers += zs_is_foldover(fan.facing, zs_face_at(ring, index - 1)->beyond);
    return zs_cost_of_fan(&fan) +
           (preserves && !on_crease ? ZS_COLLAPSE_IN_FACE_COST : ZS_COLLAPSE_COST) * length;
}

// Likewise of moving it. It cannot count on a perturbation to open a flat triangle.
ZS_INLINE float zs_cost_of_move(const zs_one_ring *ring, zs_xyz place, enum zs_repair_level level) {
    zs_ring_vertex moved = {place, ring->centre.normal, ring->centre.flags & ZS_VERTEX_CREASE};
    zs_xyz last =
        zs_facing_between(moved, zs_face_at(ring, -1)->neighbour, ring->faces[0].neighbour);
    zs_new_fan fan = {level, moved, last, 0, 0};
    zs_add_faces_to_fan(&fan, ring, 0, ring->count);
    return zs_cost_of_fan(&fan) + ZS_MOVE_COST * zs_xyz_length(place);
}

#endif
