// How much an edit would lower the faults of a star that has been judged. A gain of zero or less
// also stands for an edit that needs more licence than `care` gives.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_GAINS_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_GAINS_H

#include "runtime/kernels/sharpen/repair/star.h"

// In cells.
#define ZS_LONGEST_EDIT 3.0f
#define ZS_LONGEST_MERGE 0.6f // Of two vertices of a crease, in a careful edit.
#define ZS_IN_PLANE 0.03f     // How far a careful edit may leave a face.

// What a fold counts for, beside the faults of single triangles.
ZS_INLINE float zs_fold_weight(enum zs_care care) {
    return care >= ZS_FORCEFUL ? 1000.0f : 6.0f;
}

ZS_INLINE float zs_fault_of_star(const zs_star *star, enum zs_care care) {
    float fault = 0;
    int folds = 0;
    for (int i = 0; i < star->count; i++) {
        fault += star->sectors[i].fault;
        folds += star->sectors[i].spoke_folds + star->sectors[i].outer_folds;
    }
    return fault + zs_fold_weight(care) * (float)folds;
}

// A run of new triangles from one hub to the outer sides of some sectors.
typedef struct zs_sweep {
    enum zs_care care;
    zs_corner hub;
    zs_xyz facing; // Of the last so far, or of the triangle before the first.
    float fault;
    int folds;
} zs_sweep;

ZS_INLINE void zs_sweep_triangle(zs_sweep *sweep, zs_corner from, zs_corner to, zs_xyz beyond) {
    zs_xyz facing = zs_facing_between(sweep->hub, from, to);
    sweep->fault += zs_fault_between(sweep->hub, from, to) + zs_fault_of_size(facing, sweep->care);
    sweep->folds += zs_is_fold(facing, sweep->facing) + zs_is_fold(facing, beyond);
    sweep->facing = facing;
}

ZS_INLINE void zs_sweep_sectors(zs_sweep *sweep, const zs_star *star, int first, int count) {
    ZS_ROLLED for (int i = first; i < first + count; i++) {
        const zs_sector *sector = zs_sector_at(star, i);
        zs_sweep_triangle(sweep, sector->tip, zs_sector_at(star, i + 1)->tip, sector->beyond);
    }
}

ZS_INLINE float zs_fault_of_sweep(const zs_sweep *sweep) {
    return sweep->fault + zs_fold_weight(sweep->care) * (float)sweep->folds;
}

ZS_INLINE bool zs_may_flip(const zs_star *star, int spoke, enum zs_care care) {
    zs_corner before = zs_sector_at(star, spoke - 1)->tip;
    zs_corner after = zs_sector_at(star, spoke + 1)->tip;
    unsigned flags = star->sectors[spoke].tip.flags;
    bool is_crease = star->centre.flags & flags & ZS_VERTEX_CREASE;
    return !(care == ZS_CAREFUL && is_crease) &&
           !((flags | before.flags | after.flags) & ZS_VERTEX_RIPE) &&
           zs_xyz_length(zs_xyz_subtract(after.place, before.place)) <= 2 * ZS_LONGEST_EDIT;
}

ZS_INLINE float zs_gain_of_flip(const zs_star *star, int spoke, enum zs_care care) {
    const zs_sector *before = zs_sector_at(star, spoke - 1);
    const zs_sector *own = &star->sectors[spoke];
    const zs_sector *after = zs_sector_at(star, spoke + 1);
    int folds = before->spoke_folds + before->outer_folds + own->spoke_folds + own->outer_folds +
                after->spoke_folds;
    float fault = before->fault + own->fault + zs_fold_weight(care) * (float)folds;
    if (fault == 0 || before->is_fixed || own->is_fixed || !zs_may_flip(star, spoke, care)) {
        return 0;
    }
    zs_sweep sweep = {care, before->tip, before->beyond, 0, 0};
    zs_sweep_triangle(&sweep, own->tip, after->tip, own->beyond);
    zs_sweep_triangle(&sweep, after->tip, star->centre, after->facing);
    sweep.folds += zs_is_fold(sweep.facing, zs_sector_at(star, spoke - 2)->facing);
    return fault - zs_fault_of_sweep(&sweep);
}

ZS_INLINE bool zs_lies_on_face(zs_corner smooth, zs_xyz place) {
    zs_xyz offset = zs_xyz_subtract(place, smooth.place);
    return fabsf(zs_xyz_dot(offset, smooth.normal)) <= ZS_IN_PLANE + 0.1f * zs_xyz_length(offset);
}

// Whether the vertex that is kept is near, and lies on every face that the centre does.
ZS_INLINE bool zs_collapse_is_careful(const zs_star *star, zs_corner kept, float length) {
    if (!(star->centre.flags & ZS_VERTEX_CREASE)) {
        return length <= ZS_LONGEST_EDIT && zs_lies_on_face(star->centre, kept.place);
    }
    bool careful = length <= ZS_LONGEST_MERGE && kept.flags & ZS_VERTEX_CREASE;
    // A crease's normal is zero, so any place passes for it.
    for (int i = 0; careful && i < star->count; i++) {
        careful = zs_lies_on_face(star->sectors[i].tip, kept.place);
    }
    return careful;
}

// Of merging the centre into a tip, but for the star's own fault.
ZS_INLINE float zs_cost_of_collapse(const zs_star *star, int spoke, enum zs_care care) {
    const zs_sector *kept = &star->sectors[spoke];
    bool on_crease = star->centre.flags & ZS_VERTEX_CREASE;
    float length = zs_xyz_length(kept->tip.place);
    bool is_careful = zs_collapse_is_careful(star, kept->tip, length);
    if (!is_careful && care < (on_crease ? ZS_CARELESS : ZS_FORCEFUL)) {
        return ZS_FORBIDDEN;
    }
    zs_sweep sweep = {care, kept->tip, kept->beyond, 0, 0};
    zs_sweep_sectors(&sweep, star, spoke + 1, star->count - 2);
    sweep.folds += zs_is_fold(sweep.facing, zs_sector_at(star, spoke - 1)->beyond);
    // Short edits are best, above all on a crease, where a long one would cut across a curve.
    return zs_fault_of_sweep(&sweep) + (is_careful && !on_crease ? 0.05f : 2.0f) * length;
}

// Likewise of moving it. It cannot count on a nudge to open a flat triangle.
ZS_INLINE float zs_cost_of_move(const zs_star *star, zs_xyz place, enum zs_care care) {
    zs_corner moved = {place, star->centre.normal, star->centre.flags & ZS_VERTEX_CREASE};
    zs_xyz last = zs_facing_between(moved, zs_sector_at(star, -1)->tip, star->sectors[0].tip);
    zs_sweep sweep = {care, moved, last, 0, 0};
    zs_sweep_sectors(&sweep, star, 0, star->count);
    return zs_fault_of_sweep(&sweep) + 8.0f * zs_xyz_length(place);
}

#endif
