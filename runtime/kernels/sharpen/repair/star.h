// A vertex with its triangles, and how the triangles beyond those face. That is all that it takes
// to weigh an edit there, so a subgroup fetches it once and then works from its copy.
//
// Places here are in cells from the centre.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_STAR_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_STAR_H

#include "runtime/kernels/sharpen/repair/faults.h"

#define ZS_MAX_STAR 16

// The triangle of the centre, this sector's tip and the next one's.
typedef struct zs_sector {
    unsigned spoke;
    zs_corner tip;
    zs_xyz facing;
    zs_xyz beyond; // How the triangle across its outer side faces.
    float fault;
    int spoke_folds; // Each 0 or 1.
    int outer_folds;
    bool is_fixed; // What lies beyond is not known well enough to keep from folding against it.
} zs_sector;

typedef struct zs_star {
    zs_corner centre;
    int count;
    zs_sector sectors[ZS_MAX_STAR];
} zs_star;

// `index` may be one turn below or above.
ZS_INLINE const zs_sector *zs_sector_at(const zs_star *star, int index) {
    int turn = index < 0 ? star->count : (index >= star->count ? -star->count : 0);
    return &star->sectors[index + turn];
}

// The number of spokes, or 0 if the vertex has no star.
ZS_INLINE int zs_gather_spokes(const zs_draft *draft, unsigned vertex, zs_star *star) {
    if (zs_draft_is(draft, vertex, ZS_VERTEX_LOCKED | ZS_VERTEX_REMOVED)) {
        return 0;
    }
    unsigned first = draft->vertices[vertex].spoke;
    unsigned spoke = first;
    for (int i = 0; i < ZS_MAX_STAR; i++) {
        if (i % ZS_SUBGROUP_LANES == zs_subgroup_lane()) {
            star->sectors[i].spoke = spoke;
        }
        spoke = zs_draft_next_spoke(draft, spoke);
        if (spoke == first) {
            return i + 1;
        }
    }
    return 0;
}

ZS_INLINE bool zs_is_on_one_face(const zs_draft *draft, unsigned edge) {
    return !zs_normals_span_crease(zs_xyz_load(draft->vertices[draft->tails[edge]].normal),
                                   zs_xyz_load(draft->vertices[zs_draft_head(draft, edge)].normal));
}

ZS_INLINE void zs_fetch_sector(const zs_draft *draft, unsigned vertex, zs_sector *sector) {
    unsigned outer = zs_edge_next(sector->spoke);
    zs_corner tip = zs_corner_from(draft, vertex, draft->tails[outer]);
    zs_xyz next = zs_draft_offset(draft, vertex, zs_draft_head(draft, outer));
    sector->beyond = zs_facing_across(draft, outer);
    sector->facing = zs_xyz_cross(tip.place, next);
    sector->tip = tip;
    sector->is_fixed = draft->twins[outer] == ZS_NO_INDEX && !zs_is_on_one_face(draft, outer);
}

// For a subgroup. False for a vertex that is locked or removed, or has too many triangles.
ZS_INLINE bool zs_fetch_star(const zs_draft *draft, unsigned vertex, zs_star *star) {
    zs_subgroup_wait(); // The last star may still be in use.
    int count = zs_gather_spokes(draft, vertex, star);
    if (zs_subgroup_lane() == 0) {
        star->centre = zs_corner_from(draft, vertex, vertex);
        star->count = count;
    }
    for (int i = zs_subgroup_lane(); i < count; i += ZS_SUBGROUP_LANES) {
        zs_fetch_sector(draft, vertex, &star->sectors[i]);
    }
    zs_subgroup_wait();
    return count > 0;
}

// What a triangle that faces this way adds to its fault, by its size. Where the mesh doubles back
// or runs through itself, it has more area than the surface.
ZS_INLINE float zs_fault_of_size(zs_xyz facing, enum zs_care care) {
    if (care == ZS_CAREFUL) {
        return 0;
    }
    float weight = care == ZS_CARELESS ? 0.6f : (care == ZS_FORCEFUL ? 2.0f : 10.0f);
    return weight * zs_xyz_length(facing);
}

// Notes a sector's fault and folds, and returns whether it is worth an edit.
ZS_INLINE bool zs_judge_sector(zs_star *star, int index, enum zs_care care) {
    zs_sector *sector = &star->sectors[index];
    zs_corner next = zs_sector_at(star, index + 1)->tip;
    zs_posture posture = zs_posture_between(star->centre, sector->tip, next);
    unsigned flags = star->centre.flags | sector->tip.flags | next.flags;
    sector->fault = zs_fault_in(posture) + zs_fault_of_size(sector->facing, care);
    sector->spoke_folds = zs_is_fold(sector->facing, zs_sector_at(star, index - 1)->facing);
    sector->outer_folds = zs_is_fold(sector->facing, sector->beyond);
    bool is_folded = sector->spoke_folds + sector->outer_folds > 0;
    return !(flags & ZS_VERTEX_UNMENDABLE) &&
           (zs_is_ill_posed(posture, flags, care) || (care != ZS_CAREFUL && is_folded));
}

// For a subgroup. Returns whether any sector is worth an edit.
ZS_INLINE bool zs_judge_star(zs_star *star, enum zs_care care) {
    bool is_faulty = false;
    for (int i = zs_subgroup_lane(); i < star->count; i += ZS_SUBGROUP_LANES) {
        is_faulty |= zs_judge_sector(star, i, care);
    }
    zs_subgroup_wait();
    return zs_subgroup_greatest(is_faulty);
}

#endif
