// Turns each patch that has a feature into a fan around it. Where two fans share a side that spans
// the crease, that side is flipped to join their features.
//
// A fan takes the places of its patch's triangles, and two more after the plain mesh's. Those and
// the features follow the order of the patches' triangles.
#ifndef ZEROSET_KERNELS_SHARPEN_FANS_H
#define ZEROSET_KERNELS_SHARPEN_FANS_H

#include "runtime/kernels/sharpen/bricks.h"
#include "runtime/kernels/sharpen/faces.h"
#include "runtime/kernels/sharpen/passes.h"
#include "runtime/kernels/sharpen/repair/faults.h"

ZS_INLINE unsigned *zs_chain_with_hash(const zs_sharpening *work, unsigned hash) {
    return &work->chains[zs_hash_bucket(hash, ZS_CHAINS_FOR_PATCH * work->patch_room)];
}

ZS_INLINE unsigned *zs_chain_of_side(const zs_sharpening *work, unsigned tail, unsigned head) {
    return zs_chain_with_hash(work, zs_hash_add(zs_hash_add(0, tail), head));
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
ZS_INLINE const zs_patch *zs_fan_with_side(const zs_sharpening *work, unsigned tail,
                                           unsigned head) {
    for (unsigned link = *zs_chain_of_side(work, tail, head); link;) {
        const zs_patch *patch = &work->patches[(link - 1) / ZS_PATCH_PARTS];
        unsigned part = (link - 1) % ZS_PATCH_PARTS;
        if (part < ZS_MAX_OUTLINE && patch->outline[part] == tail &&
            patch->outline[zs_side_end(part, patch->count)] == head) {
            return patch;
        }
        link = patch->links[part];
    }
    return 0;
}

ZS_INLINE bool zs_shares_its_place(const zs_sharpening *work, const zs_patch *patch) {
    for (unsigned link = *zs_chain_of_feature(work, patch); link;) {
        const zs_patch *other = &work->patches[(link - 1) / ZS_PATCH_PARTS];
        if (other != patch && zs_is_same_position(patch->feature, other->feature)) {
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

// One side of a fan. Once flipped, it has a triangle at its tail and the other fan one at its head.
typedef struct zs_blade {
    unsigned tail;
    unsigned head;
    const zs_patch *joined; // The fan across it, if it is flipped.
    zs_xyz to_tail;         // From the feature, in cells.
    zs_xyz to_third;        // The triangle's last corner.
    zs_xyz to_head;
} zs_blade;

ZS_INLINE zs_blade zs_blade_of(const zs_sharpening *work, const zs_patch *patch, unsigned side) {
    zs_xyz hub = zs_xyz_load(patch->feature);
    zs_blade blade;
    blade.tail = patch->outline[side];
    blade.head = patch->outline[zs_side_end(side, patch->count)];
    blade.to_tail = zs_offset_between(work, hub, zs_mesh_position(work, blade.tail));
    blade.to_head = zs_offset_between(work, hub, zs_mesh_position(work, blade.head));
    const zs_patch *other =
        patch->spanning >> side & 1 ? zs_fan_with_side(work, blade.head, blade.tail) : 0;
    blade.joined = other && zs_share_one_side(patch, other) ? other : 0;
    blade.to_third =
        blade.joined ? zs_offset_between(work, hub, zs_xyz_load(other->feature)) : blade.to_head;
    return blade;
}

ZS_INLINE zs_xyz zs_facing_at_tail(const zs_blade *blade) {
    return zs_xyz_cross(blade->to_tail, blade->to_third);
}

ZS_INLINE zs_xyz zs_facing_at_head(const zs_blade *blade) {
    return zs_xyz_cross(blade->joined ? blade->to_third : blade->to_tail, blade->to_head);
}

// Whether a side needs no mending. The end of a crease is always looked at.
ZS_INLINE bool zs_is_sound(const zs_sharpening *work, const zs_patch *patch, unsigned side,
                           const zs_blade *blade) {
    zs_xyz none = zs_xyz_of(0, 0, 0);
    zs_xyz at_head = zs_normal_of(work, blade->head);
    const zs_xyz normals[3] = {none, zs_normal_of(work, blade->tail),
                               blade->joined ? none : at_head};
    zs_xyz facing = zs_facing_at_head(blade);
    if ((patch->spanning >> side & 1 && !blade->joined) ||
        zs_is_worth_mending(zs_posture_at(blade->to_tail, blade->to_third, normals)) ||
        zs_is_fold(zs_facing_at_tail(blade), facing)) {
        return false;
    }
    // Two triangles that both face outward can fold only if they are slivers, standing on edge.
    if (zs_xyz_dot(facing, at_head) > 0.3f * zs_xyz_length(facing)) {
        return true;
    }
    zs_blade next = zs_blade_of(work, patch, zs_side_end(side, patch->count));
    return !zs_is_fold(facing, zs_facing_at_tail(&next));
}

// Returns whether it is sound.
ZS_INLINE bool zs_put_fan_triangle(const zs_sharpening *work, const zs_patch *patch, unsigned side,
                                   unsigned feature) {
    zs_blade blade = zs_blade_of(work, patch, side);
    unsigned first_feature = work->plain[ZS_VERTICES];
    unsigned third = blade.joined
                         ? first_feature + zs_features_before(work, blade.joined->first_triangle)
                         : blade.head;
    bool is_sound = zs_is_sound(work, patch, side, &blade);
    zs_u64 place = side < 2 ? zs_sharp_count(work, feature, ZS_TRIANGLES) + side
                            : patch->first_triangle + side - 2;
    unsigned *corners = work->indices + 3 * place;
    corners[0] = first_feature + feature;
    corners[1] = blade.tail;
    corners[2] = third;
    return is_sound;
}

// Returns whether it is alone there.
ZS_INLINE bool zs_put_feature(const zs_sharpening *work, const zs_patch *patch, unsigned feature) {
    zs_u64 vertex = zs_sharp_count(work, feature, ZS_VERTICES);
    zs_xyz_store(work->positions + 3 * vertex, zs_xyz_load(patch->feature));
    zs_xyz_store(work->normals + 3 * vertex, zs_xyz_of(0, 0, 0));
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
        zs_report_trouble(work, patch->outline[0]);
    }
}

#endif
