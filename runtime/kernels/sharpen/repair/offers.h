// Chooses the best edit at a vertex.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_OFFERS_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_OFFERS_H

#include "runtime/kernels/sharpen/repair/gains.h"
#include "runtime/kernels/sharpen/repair/mender.h"

#define ZS_MOVES 6 // That are tried for each sector.

typedef struct zs_offer {
    zs_edit edit;
    float gain;
    int sector;
} zs_offer;

// A careless edit for less would wear a knife edge away, to save a little area in each round.
// A forceful one must take out a fold.
ZS_INLINE float zs_least_gain(enum zs_care care) {
    if (care == ZS_FORCEFUL) {
        return zs_fold_weight(care) / 2;
    }
    return care == ZS_CARELESS ? 0.6f : 0.02f;
}

ZS_INLINE zs_offer zs_no_offer(enum zs_care care) {
    zs_offer none = {{ZS_NO_EDIT, 0, {0, 0, 0}}, zs_least_gain(care), 0};
    return none;
}

ZS_INLINE void zs_choose(zs_offer *best, const zs_star *star, int sector, unsigned kind,
                         float gain) {
    best->edit.kind = kind;
    best->edit.spoke = star->sectors[sector].spoke;
    best->gain = gain;
    best->sector = sector;
}

ZS_INLINE bool zs_can_collapse_along(const zs_draft *draft, unsigned spoke) {
    zs_ring ring;
    return zs_draft_ring_from(draft, spoke, &ring) && zs_draft_can_collapse(draft, &ring);
}

// Half of the moves slide into the sector, and the others lift off it.
ZS_INLINE zs_xyz zs_shift_of_move(const zs_star *star, int sector, int move) {
    float reach = move / 2 == 0 ? 0.05f : (move / 2 == 1 ? 0.25f : 0.7f);
    const zs_sector *own = &star->sectors[sector];
    if (move % 2 == 0) {
        zs_xyz ends = zs_xyz_add(own->tip.place, zs_sector_at(star, sector + 1)->tip.place);
        return zs_xyz_scale(ends, reach / 2);
    }
    return zs_xyz_scale(zs_xyz_unit(own->facing, own->facing), reach / 2);
}

// As floats will have it.
typedef struct zs_move {
    zs_xyz position;
    zs_xyz place; // From where the vertex is now.
} zs_move;

ZS_INLINE zs_move zs_move_by(const zs_draft *draft, unsigned vertex, zs_xyz shift) {
    zs_xyz start = zs_xyz_load(draft->vertices[vertex].position);
    zs_move move;
    move.position = zs_xyz_along(start, shift, 1 / draft->per_cell);
    move.place = zs_xyz_scale(zs_xyz_subtract(move.position, start), draft->per_cell);
    return move;
}

ZS_INLINE void zs_consider_moves(const zs_draft *draft, const zs_star *star, int sector,
                                 enum zs_care care, zs_offer *best) {
    unsigned centre = draft->tails[star->sectors[sector].spoke];
    float fault = zs_fault_of_star(star, care);
    ZS_ROLLED for (int i = 0; i < ZS_MOVES; i++) {
        zs_move move = zs_move_by(draft, centre, zs_shift_of_move(star, sector, i));
        float gain = fault - zs_cost_of_move(star, move.place, care);
        if (gain > best->gain) {
            zs_choose(best, star, sector, ZS_MOVE, gain);
            zs_xyz_store(best->edit.position, move.position);
        }
    }
}

// Whether every sector may change, as they do in any edit but a flip.
ZS_INLINE bool zs_is_free(const zs_star *star) {
    bool is_free = !(star->centre.flags & ZS_VERTEX_RIPE);
    for (int i = 0; i < star->count; i++) {
        is_free &= !star->sectors[i].is_fixed && !(star->sectors[i].tip.flags & ZS_VERTEX_RIPE);
    }
    return is_free;
}

// The best edit among the sectors of one member of a subgroup.
ZS_INLINE zs_offer zs_own_offer(const zs_draft *draft, const zs_star *star, enum zs_care care) {
    zs_offer best = zs_no_offer(care);
    float fault = zs_fault_of_star(star, care);
    bool may_only_flip = !zs_is_free(star);
    ZS_ROLLED for (int i = zs_subgroup_lane(); i < star->count; i += ZS_SUBGROUP_LANES) {
        float gain = zs_gain_of_flip(star, i, care);
        if (gain > best.gain && zs_draft_can_flip(draft, star->sectors[i].spoke)) {
            zs_choose(&best, star, i, ZS_FLIP, gain);
        }
        gain = may_only_flip ? 0 : fault - zs_cost_of_collapse(star, i, care);
        if (gain > best.gain && zs_can_collapse_along(draft, star->sectors[i].spoke)) {
            zs_choose(&best, star, i, ZS_COLLAPSE, gain);
        }
        if (care >= ZS_FORCEFUL && !may_only_flip) {
            zs_consider_moves(draft, star, i, care, &best);
        }
    }
    return best;
}

// The ring begins with the edit's spoke.
ZS_INLINE void zs_apply_edit(const zs_draft *draft, const zs_edit *edit, const zs_ring *ring) {
    if (edit->kind == ZS_FLIP) {
        zs_draft_flip(draft, edit->spoke);
    } else if (edit->kind == ZS_COLLAPSE) {
        zs_draft_collapse(draft, ring);
    } else {
        zs_xyz_store(draft->vertices[ring->centre].position, zs_xyz_load(edit->position));
        draft->vertices[ring->centre].flags |= ZS_VERTEX_MOVED;
    }
}

// Greater for a better offer, and then for an earlier sector, so that a subgroup of any size
// agrees. Zero for no edit.
ZS_INLINE zs_u64 zs_rank_of_offer(zs_offer offer) {
    zs_u64 rank = (zs_u64)zs_float_bits(offer.gain) << 32 | offer.edit.kind;
    rank |= (unsigned)(ZS_MAX_STAR - offer.sector) << 8;
    return offer.edit.kind == ZS_NO_EDIT ? 0 : rank;
}

ZS_INLINE int zs_sector_of_rank(zs_u64 rank) {
    return ZS_MAX_STAR - (int)(rank >> 8 & 0xff);
}

ZS_INLINE unsigned zs_kind_of_rank(zs_u64 rank) {
    return rank & 0xff;
}

#endif
