// Copies the zone into a draft. There, a patch with a feature is a fan around it; and where two
// fans share a side that spans the crease, that side is flipped to join their features.
//
// The draft has the zone's vertices and triangles in the mesh's order, and then those of the
// features in the order of their patches' triangles.
#ifndef ZEROSET_SHARP_FANS_H
#define ZEROSET_SHARP_FANS_H

#include "draft/link.h"
#include "sharp/faces.h"
#include "sharp/masks.h"

#define ZS_SIDES_APART 8 // Side s of patch p is number p times this, plus s.

ZS_INLINE unsigned *zs_chain_of_side(const zs_sharpening *work, unsigned tail, unsigned head) {
    unsigned hash = zs_hash_add(zs_hash_add(0, tail), head);
    return &work->sides[zs_hash_bucket(hash, work->patch_room)];
}

// For a patch whose feature has been found.
ZS_INLINE void zs_announce_fan(const zs_sharpening *work, unsigned item) {
    zs_patch *patch = &work->patches[item];
    zs_mask_add(work, ZS_FAN_STARTS, patch->first_triangle);
    for (unsigned i = 0; i < patch->count - 2; i++) {
        zs_mask_add(work, ZS_FAN_TRIANGLES, patch->first_triangle + i);
    }
    for (unsigned left = patch->spanning; left; left &= left - 1) {
        unsigned side = zs_lowest_bit(left);
        unsigned *chain = zs_chain_of_side(work, patch->outline[side],
                                           patch->outline[zs_side_end(side, patch->count)]);
        patch->links[side] = zs_chain_push(chain, ZS_SIDES_APART * item + side);
    }
}

// The fan that has this spanning side, or NULL.
ZS_INLINE const zs_patch *zs_fan_with_side(const zs_sharpening *work, unsigned tail,
                                           unsigned head) {
    for (unsigned link = *zs_chain_of_side(work, tail, head); link;) {
        const zs_patch *patch = &work->patches[(link - 1) / ZS_SIDES_APART];
        unsigned side = (link - 1) % ZS_SIDES_APART;
        if (patch->outline[side] == tail &&
            patch->outline[zs_side_end(side, patch->count)] == head) {
            return patch;
        }
        link = patch->links[side];
    }
    return 0;
}

// Two flips between the same fans would give one edge four triangles.
ZS_INLINE bool zs_share_one_side(const zs_patch *a, const zs_patch *b) {
    unsigned shared = 0;
    for (unsigned i = 0; i < a->count; i++) {
        for (unsigned j = 0; j < b->count; j++) {
            shared += a->outline[i] == b->outline[j];
        }
    }
    return shared == 2;
}

ZS_INLINE void zs_put_triangle(const zs_sharpening *work, unsigned triangle,
                               const unsigned *tails) {
    for (unsigned i = 0; i < 3; i++) {
        work->mender.draft.tails[3 * triangle + i] = tails[i];
    }
    zs_chain_triangle(&work->mender, triangle, tails);
}

ZS_INLINE void zs_put_fan_triangle(const zs_sharpening *work, zs_zone_size zone,
                                   const zs_patch *patch, unsigned side) {
    unsigned tail = patch->outline[side];
    unsigned head = patch->outline[zs_side_end(side, patch->count)];
    unsigned feature = zs_mask_rank(work, ZS_FAN_STARTS, patch->first_triangle);
    unsigned tails[3] = {zone.vertices + feature, zs_mask_rank(work, ZS_ZONE_VERTICES, tail),
                         zs_mask_rank(work, ZS_ZONE_VERTICES, head)};
    const zs_patch *other = patch->spanning >> side & 1 ? zs_fan_with_side(work, head, tail) : 0;
    if (other && zs_share_one_side(patch, other)) {
        tails[2] = zone.vertices + zs_mask_rank(work, ZS_FAN_STARTS, other->first_triangle);
    }
    zs_put_triangle(work,
                    side < 2
                        ? zone.triangles + 2 * feature + side
                        : zs_mask_rank(work, ZS_ZONE_TRIANGLES, patch->first_triangle) + side - 2,
                    tails);
    if (side == 0) {
        zs_vertex vertex = {{0, 0, 0}, {0, 0, 0}, ZS_VERTEX_CREASE | ZS_VERTEX_MOVED, 0, 0};
        zs_xyz_store(vertex.position, zs_xyz_load(patch->feature));
        work->mender.draft.vertices[tails[0]] = vertex;
    }
}

ZS_INLINE void zs_copy_zone_triangle(const zs_sharpening *work, unsigned rank) {
    unsigned triangle = zs_mask_member(work, ZS_ZONE_TRIANGLES, rank);
    work->homes[rank] = triangle;
    if (!zs_mask_has(work, ZS_FAN_TRIANGLES, triangle)) {
        unsigned tails[3];
        for (unsigned i = 0; i < 3; i++) {
            tails[i] =
                zs_mask_rank(work, ZS_ZONE_VERTICES, work->indices[3 * (zs_u64)triangle + i]);
        }
        zs_put_triangle(work, rank, tails);
    }
}

ZS_INLINE bool zs_is_on_seam(const zs_lattice *lattice, float height) {
    unsigned bottom = lattice->first_layer * ZS_BRICK_CELLS;
    unsigned top = bottom + lattice->seam_layer * ZS_BRICK_CELLS;
    return (bottom > 0 && height == zs_sample_coordinate(lattice, 2, bottom)) ||
           (lattice->seam_layer != ZS_NONE && height == zs_sample_coordinate(lattice, 2, top));
}

ZS_INLINE void zs_copy_zone_vertex(const zs_sharpening *work, unsigned rank) {
    zs_vertex vertex = {{0, 0, 0}, {0, 0, 0}, 0, zs_mask_member(work, ZS_ZONE_VERTICES, rank), 0};
    zs_xyz_store(vertex.position, zs_mesh_position(work, vertex.number));
    zs_xyz_store(vertex.normal, zs_normal_of(work, vertex.number));
    vertex.flags = zs_is_on_seam(&work->lattice, vertex.position[2]) ? ZS_VERTEX_ON_SEAM : 0;
    work->mender.draft.vertices[rank] = vertex;
}

ZS_INLINE unsigned zs_drafting_items(const zs_sharpening *work, zs_zone_size zone) {
    return ZS_SIDES_APART * work->counters->patches + zone.triangles + zone.vertices;
}

// The items are the patches' sides, then the zone's triangles, and then its vertices.
ZS_INLINE void zs_draft_item(const zs_sharpening *work, unsigned item) {
    zs_zone_size zone = work->counters->zone;
    unsigned sides = ZS_SIDES_APART * work->counters->patches;
    if (item < sides) {
        const zs_patch *patch = &work->patches[item / ZS_SIDES_APART];
        if (patch->spanning && item % ZS_SIDES_APART < patch->count) {
            zs_put_fan_triangle(work, zone, patch, item % ZS_SIDES_APART);
        }
    } else if (item - sides < zone.triangles) {
        zs_copy_zone_triangle(work, item - sides);
    } else {
        zs_copy_zone_vertex(work, item - sides - zone.triangles);
    }
}

#endif
