// Turns each patch that has a feature into a fan around it. Where two fans share a side that spans
// the crease, that side is flipped to connect their features, as in extended marching cubes.
//
// A fan takes the places of its patch's triangles, and two more after the plain mesh's. Those and
// the features follow the order of the patches' triangles.
#ifndef ZEROSET_KERNELS_SHARPEN_FANS_H
#define ZEROSET_KERNELS_SHARPEN_FANS_H

#include "runtime/kernels/hash_table.h"
#include "runtime/kernels/sharpen/repair_costs.h"

// Two triangles that both face outward by this cosine cannot fold over: only slivers that stand on
// edge can.
#define ZS_CLEARLY_OUTWARD 0.3f

ZS_INLINE unsigned zs_side_end(unsigned side, unsigned count) {
    return side + 1 < count ? side + 1 : 0;
}

ZS_INLINE unsigned *zs_chain_with_hash(const zs_sharpening *work, unsigned hash) {
    return &work->chains[zs_hash_bucket(hash, ZS_CHAINS_FOR_PATCH * work->patch_room)];
}

ZS_INLINE unsigned *zs_chain_of_side(const zs_sharpening *work, unsigned from, unsigned to) {
    return zs_chain_with_hash(work, zs_hash_add(zs_hash_add(0, from), to));
}

ZS_INLINE unsigned *zs_chain_of_feature(const zs_sharpening *work, const zs_patch *patch) {
    return zs_chain_with_hash(work, zs_hash_position(patch->feature));
}

// For a patch whose feature has been found.
ZS_INLINE void zs_announce_fan(const zs_sharpening *work, unsigned item) {
    zs_patch *patch = &work->patches[item];
    zs_select(&work->selections[ZS_PATCHED], ZS_TRIANGLES, patch->first_triangle);
    patch->links[ZS_MAX_OUTLINE] =
        zs_chain_push(zs_chain_of_feature(work, patch), ZS_PATCH_PARTS * item + ZS_MAX_OUTLINE);
    for (unsigned left = patch->spanning; left; left &= left - 1) {
        unsigned side = zs_lowest_bit(left);
        unsigned *chain = zs_chain_of_side(work, patch->outline[side],
                                           patch->outline[zs_side_end(side, patch->count)]);
        patch->links[side] = zs_chain_push(chain, ZS_PATCH_PARTS * item + side);
    }
}

// The fan that has this spanning side, or NULL.
ZS_INLINE const zs_patch *zs_fan_with_side(const zs_sharpening *work, unsigned from, unsigned to) {
    for (unsigned link = *zs_chain_of_side(work, from, to); link;) {
        const zs_patch *patch = &work->patches[(link - 1) / ZS_PATCH_PARTS];
        unsigned part = (link - 1) % ZS_PATCH_PARTS;
        if (part < ZS_MAX_OUTLINE && patch->outline[part] == from &&
            patch->outline[zs_side_end(part, patch->count)] == to) {
            return patch;
        }
        link = patch->links[part];
    }
    return 0;
}

ZS_INLINE bool zs_shares_its_place(const zs_sharpening *work, const zs_patch *patch) {
    for (unsigned link = *zs_chain_of_feature(work, patch); link;) {
        const zs_patch *other = &work->patches[(link - 1) / ZS_PATCH_PARTS];
        if (other != patch && zs_xyz_equal(patch->feature, other->feature)) {
            return true;
        }
        link = other->links[(link - 1) % ZS_PATCH_PARTS];
    }
    return false;
}

// Two flips between the same fans would give one edge four triangles.
ZS_INLINE bool zs_share_one_side(const zs_patch *a, const zs_patch *b) {
    unsigned shared = 0;
    for (unsigned i = 0; i < ZS_MAX_OUTLINE; i++) {
        for (unsigned j = 0; j < ZS_MAX_OUTLINE; j++) {
            shared += i < a->count && a->outline[i] == b->outline[j];
        }
    }
    return shared == 2;
}

ZS_INLINE unsigned zs_features_before(const zs_sharpening *work, unsigned triangle) {
    return zs_selected_below(&work->selections[ZS_PATCHED], ZS_TRIANGLES, triangle);
}

// One side of a fan. Once flipped, it has a triangle at its start and the other fan one at its end.
typedef struct zs_fan_side {
    unsigned from;
    unsigned to;
    const zs_patch *other_fan; // The fan across it, if it is flipped.
    zs_xyz to_start;           // From the feature, in cells.
    zs_xyz to_third;           // The triangle's last corner.
    zs_xyz to_end;
} zs_fan_side;

ZS_INLINE zs_fan_side zs_fan_side_of(const zs_sharpening *work, const zs_patch *patch,
                                     unsigned side) {
    zs_xyz feature = patch->feature;
    zs_fan_side own;
    own.from = patch->outline[side];
    own.to = patch->outline[zs_side_end(side, patch->count)];
    own.to_start = zs_offset_between(work, feature, work->positions[own.from]);
    own.to_end = zs_offset_between(work, feature, work->positions[own.to]);
    const zs_patch *other =
        patch->spanning >> side & 1 ? zs_fan_with_side(work, own.to, own.from) : 0;
    own.other_fan = other && zs_share_one_side(patch, other) ? other : 0;
    own.to_third = own.other_fan ? zs_offset_between(work, feature, other->feature) : own.to_end;
    return own;
}

ZS_INLINE zs_xyz zs_facing_at_start(const zs_fan_side *own) {
    return zs_xyz_cross(own->to_start, own->to_third);
}

ZS_INLINE zs_xyz zs_facing_at_end(const zs_fan_side *own) {
    return zs_xyz_cross(own->other_fan ? own->to_third : own->to_start, own->to_end);
}

// Whether a side needs no repair. The end of a crease is always looked at.
ZS_INLINE bool zs_is_sound(const zs_sharpening *work, const zs_patch *patch, unsigned side,
                           const zs_fan_side *own) {
    zs_xyz none = zs_xyz_zero();
    zs_xyz at_end = zs_normal_of(work, own->to);
    const zs_xyz normals[3] = {none, zs_normal_of(work, own->from), own->other_fan ? none : at_end};
    zs_xyz facing = zs_facing_at_end(own);
    if ((patch->spanning >> side & 1 && !own->other_fan) ||
        zs_is_worth_repair(zs_quality_at(own->to_start, own->to_third, normals)) ||
        zs_is_foldover(zs_facing_at_start(own), facing)) {
        return false;
    }
    if (zs_xyz_dot(facing, at_end) > ZS_CLEARLY_OUTWARD * zs_xyz_length(facing)) {
        return true;
    }
    zs_fan_side next = zs_fan_side_of(work, patch, zs_side_end(side, patch->count));
    return !zs_is_foldover(facing, zs_facing_at_start(&next));
}

// Returns whether it is sound.
ZS_INLINE bool zs_put_fan_triangle(const zs_sharpening *work, const zs_patch *patch, unsigned side,
                                   unsigned feature) {
    zs_fan_side own = zs_fan_side_of(work, patch, side);
    unsigned first_feature = work->plain[ZS_VERTICES];
    unsigned third = own.other_fan
                         ? first_feature + zs_features_before(work, own.other_fan->first_triangle)
                         : own.to;
    bool is_sound = zs_is_sound(work, patch, side, &own);
    zs_u64 place = side < 2 ? zs_sharp_count(work, feature, ZS_TRIANGLES) + side
                            : patch->first_triangle + side - 2;
    unsigned *corners = work->indices + 3 * place;
    corners[0] = first_feature + feature;
    corners[1] = own.from;
    corners[2] = third;
    return is_sound;
}

// Returns whether it is alone there.
ZS_INLINE bool zs_put_feature(const zs_sharpening *work, const zs_patch *patch, unsigned feature) {
    zs_u64 vertex = zs_sharp_count(work, feature, ZS_VERTICES);
    work->positions[vertex] = patch->feature;
    work->normals[vertex] = zs_xyz_zero();
    return !zs_shares_its_place(work, patch);
}

ZS_INLINE void zs_put_fan_part(const zs_sharpening *work, unsigned item) {
    const zs_patch *patch = &work->patches[item / ZS_PATCH_PARTS];
    unsigned part = item % ZS_PATCH_PARTS;
    if (!patch->spanning || (part >= patch->count && part < ZS_MAX_OUTLINE)) {
        return;
    }
    unsigned feature = zs_features_before(work, patch->first_triangle);
    if (!(part == ZS_MAX_OUTLINE ? zs_put_feature(work, patch, feature)
                                 : zs_put_fan_triangle(work, patch, part, feature))) {
        zs_report_defect(work, patch->outline[0]);
    }
}

#endif
