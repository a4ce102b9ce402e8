#include "finish/loosen.h"

#include "draft/offers.h"

// What counted edits gain, beside the faults of their stars. Any collapse is of some use, since it
// leaves less to be tangled.
static const float gain_of_trying = 60;
static const float gain_of_clearing = 200;
static const float gain_for_triangle = 20; // That no longer crosses.

// A star whose edits are weighed by their crossings.
typedef struct knot {
    const zs_lookout *lookout;
    const zs_draft *draft;
    uint32_t centre;
    zs_star star;
    float fault;
    int crossing; // How many of its triangles are.
} knot;

static bool fetch_judged(const zs_draft *draft, uint32_t vertex, zs_star *star) {
    if (!zs_fetch_star(draft, vertex, star)) {
        return false;
    }
    zs_judge_star(star, ZS_SHRINKING);
    return true;
}

static void consider_shrinking(const zs_draft *draft, uint32_t vertex, zs_offer *best) {
    zs_star star;
    if (fetch_judged(draft, vertex, &star)) {
        zs_offer offer = zs_own_offer(draft, &star, ZS_SHRINKING);
        *best = offer.gain > best->gain ? offer : *best;
    }
}

static int count_crossing(const knot *tangle) {
    int count = 0;
    for (int i = 0; i < tangle->star.count; i++) {
        count += zs_triangle_crosses(tangle->lookout, tangle->star.sectors[i].spoke / 3);
    }
    return count;
}

static int count_crossing_at(const knot *tangle, zs_xyz position) {
    float *own = tangle->draft->vertices[tangle->centre].position;
    zs_xyz start = zs_xyz_load(own);
    zs_xyz_store(own, position);
    int count = count_crossing(tangle);
    zs_xyz_store(own, start);
    return count;
}

static bool adds_no_fold(float gain) {
    return gain > -zs_fold_weight(ZS_SHRINKING) / 2;
}

static float gain_of_leaving(const knot *tangle, int crossing) {
    return (crossing == 0 ? gain_of_clearing : gain_of_trying) +
           gain_for_triangle * (float)(tangle->crossing - crossing);
}

static void consider_collapse(const knot *tangle, int sector, zs_offer *best) {
    float gain = tangle->fault - zs_cost_of_collapse(&tangle->star, sector, ZS_SHRINKING);
    zs_ring ring;
    if (!adds_no_fold(gain) ||
        !zs_draft_ring_from(tangle->draft, tangle->star.sectors[sector].spoke, &ring) ||
        !zs_draft_can_collapse(tangle->draft, &ring)) {
        return;
    }
    bool crosses = zs_collapse_crosses(tangle->lookout, &ring);
    gain += gain_of_leaving(tangle, crosses ? tangle->crossing : 0);
    if (gain > best->gain) {
        zs_choose(best, &tangle->star, sector, ZS_COLLAPSE, gain);
    }
}

static void consider_move(const knot *tangle, int sector, zs_xyz shift, zs_offer *best) {
    zs_move move = zs_move_by(tangle->draft, tangle->centre, shift);
    float gain = tangle->fault - zs_cost_of_move(&tangle->star, move.place, ZS_SHRINKING);
    if (!adds_no_fold(gain) || gain + gain_of_leaving(tangle, 0) <= best->gain) {
        return;
    }
    int crossing = count_crossing_at(tangle, move.position);
    gain += gain_of_leaving(tangle, crossing);
    if (crossing < tangle->crossing && gain > best->gain) {
        zs_choose(best, &tangle->star, sector, ZS_MOVE, gain);
        zs_xyz_store(best->edit.position, move.position);
    }
}

static void consider_counting(const zs_lookout *lookout, uint32_t vertex, zs_offer *best) {
    knot tangle = {lookout, &lookout->shop->draft, .centre = vertex};
    if (!fetch_judged(tangle.draft, vertex, &tangle.star) || !zs_is_free(&tangle.star)) {
        return;
    }
    tangle.fault = zs_fault_of_star(&tangle.star, ZS_SHRINKING);
    tangle.crossing = count_crossing(&tangle);
    for (int sector = 0; sector < tangle.star.count; sector++) {
        consider_collapse(&tangle, sector, best);
        for (int move = 0; move < ZS_MOVES; move++) {
            zs_xyz shift = zs_shift_of_move(&tangle.star, sector, move);
            consider_move(&tangle, sector, shift, best);
            consider_move(&tangle, sector, zs_xyz_scale(shift, -1), best);
        }
    }
}

zs_edit zs_loosening_edit(const zs_lookout *lookout, uint32_t triangle, zs_tactic tactic) {
    const zs_draft *draft = &lookout->shop->draft;
    const uint32_t *corners = zs_draft_triangle(draft, triangle);
    zs_offer best = zs_no_offer(ZS_SHRINKING);
    for (int i = 0; i < 3; i++) {
        if (tactic == ZS_COUNT_CROSSINGS) {
            consider_counting(lookout, corners[i], &best);
        } else if (tactic == ZS_SHRINK_ANY || zs_draft_is(draft, corners[i], ZS_VERTEX_CREASE)) {
            consider_shrinking(draft, corners[i], &best);
        }
    }
    return best.edit;
}
