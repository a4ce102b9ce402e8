// Turns the fans around new vertices into creases. A vertex that lies outside its own cell leaves
// triangles folded over, and local edits that lower a measure of that take them out again.
#include <stdlib.h>

#include "finish/patches.h"

enum {
    MOST_SWEEPS = 8
};

static const double well_facing = 0.9; // The cosine from which a triangle has no fault.
static const double folded = 0.8;      // The fault from which any edit that helps is allowed.
static const double worst_fault = 4;
static const double fold_fault = 3;
static const double longest_edit = 3;    // In cells.
static const double longest_merge = 0.6; // Of two vertices of a crease, in a careful edit.
static const double thinnest = 1e-3;     // A triangle's least height, in cells.
static const double in_plane = 0.03;     // How far a careful edit may leave a face, in cells.

// The best edit found so far for one triangle.
typedef struct edit {
    double gain;
    uint32_t flip; // The edge to flip, or ZS_NO_INDEX to collapse the ring.
    zs_ring ring;
} edit;

static double longest_side(const zs_draft *draft, const uint32_t corners[3]) {
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        longest = fmax(longest, zs_vector_distance(zs_draft_position(draft, corners[i]),
                                                   zs_draft_position(draft, corners[(i + 1) % 3])));
    }
    return longest;
}

// Zero for a triangle that faces the way that the surface does at each of its smooth vertices.
static double fault_of(const zs_workshop *shop, const uint32_t corners[3]) {
    const zs_draft *draft = &shop->draft;
    zs_vector facing = zs_draft_facing(draft, corners);
    double size = zs_vector_length(facing);
    if (!(size > thinnest * shop->cell * longest_side(draft, corners))) {
        return worst_fault;
    }
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < 3; i++) {
        if (!zs_draft_is(draft, corners[i], ZS_VERTEX_CREASE)) {
            double cosine = zs_vector_dot(facing, zs_draft_normal(draft, corners[i])) / size;
            least = fmin(least, cosine);
            most = fmax(most, cosine);
        }
    }
    if (least == INFINITY) { // Nothing tells which way it should face.
        return worst_fault;
    }
    return fmax(well_facing - (least + most) / 2, 0) + (most < 0 ? 1 : 0);
}

static double fault_of_three(const zs_workshop *shop, uint32_t a, uint32_t b, uint32_t c) {
    return fault_of(shop, (const uint32_t[]){a, b, c});
}

// `upper` lies along the first two sides, and `lower` along the other two.
static int folds_in_quad(const zs_draft *draft, const uint32_t sides[4], const uint32_t upper[3],
                         const uint32_t lower[3]) {
    const zs_vector facings[2] = {zs_draft_facing(draft, upper), zs_draft_facing(draft, lower)};
    int folds = zs_is_fold(facings[0], facings[1]);
    for (int i = 0; i < 4; i++) {
        folds += zs_is_fold(facings[i / 2], zs_draft_facing_across(draft, sides[i]));
    }
    return folds;
}

// The fault of the edge's two triangles, as they are or flipped.
static double fault_of_quad(const zs_workshop *shop, uint32_t edge, int flipped) {
    const zs_draft *draft = &shop->draft;
    uint32_t twin = draft->twins[edge];
    const uint32_t sides[5] = {zs_corner_next(edge), zs_corner_previous(edge), zs_corner_next(twin),
                               zs_corner_previous(twin), zs_corner_next(edge)};
    uint32_t corners[5];
    for (int i = 0; i < 5; i++) {
        corners[i] = draft->tails.items[sides[(i + flipped) % 4]];
    }
    return fault_of(shop, corners) + fault_of(shop, corners + 2) +
           fold_fault * folds_in_quad(draft, sides + flipped, corners, corners + 2);
}

static double cells_between(const zs_workshop *shop, uint32_t a, uint32_t b) {
    return zs_vector_distance(zs_draft_position(&shop->draft, a),
                              zs_draft_position(&shop->draft, b)) /
           shop->cell;
}

static void consider_flip(const zs_workshop *shop, uint32_t edge, bool careful, edit *best) {
    const zs_draft *draft = &shop->draft;
    bool is_crease = zs_draft_is(draft, draft->tails.items[edge], ZS_VERTEX_CREASE) &&
                     zs_draft_is(draft, zs_draft_head(draft, edge), ZS_VERTEX_CREASE);
    if ((careful && is_crease) || !zs_draft_can_flip(draft, edge)) {
        return;
    }
    uint32_t across = zs_draft_apex(draft, draft->twins[edge]);
    if (zs_draft_is(draft, across, ZS_VERTEX_RIPE) ||
        cells_between(shop, across, zs_draft_apex(draft, edge)) > 2 * longest_edit) {
        return;
    }
    double gain = fault_of_quad(shop, edge, 0) - fault_of_quad(shop, edge, 1);
    if (gain > best->gain) {
        best->gain = gain;
        best->flip = edge;
    }
}

static bool lies_on_face(const zs_workshop *shop, uint32_t smooth, uint32_t vertex) {
    zs_vector offset = zs_vector_subtract(zs_draft_position(&shop->draft, vertex),
                                          zs_draft_position(&shop->draft, smooth));
    double height = zs_vector_dot(offset, zs_draft_normal(&shop->draft, smooth));
    return fabs(height) <= in_plane * shop->cell + 0.1 * zs_vector_length(offset);
}

// Whether the first rim vertex lies on every face that the centre does.
static bool keeps_shape(const zs_workshop *shop, const zs_ring *ring) {
    if (!zs_draft_is(&shop->draft, ring->centre, ZS_VERTEX_CREASE)) {
        return lies_on_face(shop, ring->centre, ring->rim[0]);
    }
    for (int i = 1; i < ring->count; i++) {
        if (!zs_draft_is(&shop->draft, ring->rim[i], ZS_VERTEX_CREASE) &&
            !lies_on_face(shop, ring->rim[i], ring->rim[0])) {
            return false;
        }
    }
    return zs_draft_is(&shop->draft, ring->rim[0], ZS_VERTEX_CREASE);
}

static void consider_collapses(const zs_workshop *shop, uint32_t vertex, bool careful, edit *best) {
    const zs_draft *draft = &shop->draft;
    zs_ring ring;
    // Even a careless edit only takes back a new vertex: it never wears away what was sampled.
    bool on_crease = zs_draft_is(draft, vertex, ZS_VERTEX_CREASE);
    careful |= !on_crease;
    if (!zs_draft_ring(draft, vertex, &ring) ||
        (zs_draft_flags(draft, ring.rim, ring.count) & ZS_VERTEX_RIPE)) {
        return;
    }
    double before = fold_fault * zs_draft_folds(draft, &ring);
    for (int i = 0; i < ring.count; i++) {
        before += fault_of_three(shop, vertex, ring.rim[i], ring.rim[i + 1]);
    }
    for (int target = 0; target < ring.count; target++) {
        zs_ring turned;
        zs_ring_turn(&ring, target, &turned);
        double length = cells_between(shop, vertex, turned.rim[0]);
        if (careful &&
            (length > (on_crease ? longest_merge : longest_edit) || !keeps_shape(shop, &turned))) {
            continue;
        }
        // Short edits are best, above all on a crease, where a long one would cut across a curve.
        double gain = before - (on_crease ? 2 : 0.05) * length;
        for (int i = 1; i < ring.count - 1 && gain > best->gain; i++) {
            gain -= fault_of_three(shop, turned.rim[0], turned.rim[i], turned.rim[i + 1]);
        }
        gain -= gain > best->gain ? fold_fault * zs_draft_folds_after(draft, &turned) : 0;
        if (gain > best->gain && zs_draft_can_collapse(draft, &turned)) {
            *best = (edit){gain, ZS_NO_INDEX, turned};
        }
    }
}

static bool improve(zs_workshop *shop, size_t triangle, bool careful) {
    const double least_gain = 0.02;
    zs_draft *draft = &shop->draft;
    edit best = {.gain = least_gain};
    for (uint32_t edge = (uint32_t)(3 * triangle); edge < 3 * triangle + 3; edge++) {
        consider_flip(shop, edge, careful, &best);
        consider_collapses(shop, draft->tails.items[edge], careful, &best);
    }
    if (best.gain == least_gain) {
        return false;
    }
    if (best.flip != ZS_NO_INDEX) {
        zs_draft_flip(draft, best.flip);
        return true;
    }
    zs_vertex *kept = &draft->vertices.items[best.ring.rim[0]];
    if (kept->flags & ZS_VERTEX_CREASE) {
        kept->flags |= draft->vertices.items[best.ring.centre].flags & ZS_VERTEX_CORNER;
    }
    zs_draft_collapse(draft, &best.ring);
    return true;
}

// A triangle on the seam waits for the next slab, which may hold the other half of its crease.
static bool is_ready(const zs_draft *draft, size_t triangle) {
    const uint32_t *corners = zs_draft_triangle(draft, triangle);
    uint32_t flags = corners[0] == ZS_NO_INDEX ? 0 : zs_draft_flags(draft, corners, 3);
    return (flags & ZS_VERTEX_CREASE) && !(flags & (ZS_VERTEX_ON_SEAM | ZS_VERTEX_RIPE));
}

static bool needs_work(const zs_workshop *shop, size_t triangle, bool careful) {
    const uint32_t *corners = zs_draft_triangle(&shop->draft, triangle);
    bool has_fold = false;
    for (uint32_t edge = (uint32_t)(3 * triangle); !careful && edge < 3 * triangle + 3; edge++) {
        has_fold |= zs_is_fold(zs_draft_facing(&shop->draft, corners),
                               zs_draft_facing_across(&shop->draft, edge));
    }
    return has_fold || fault_of(shop, corners) > (careful ? 0 : folded);
}

// Returns whether anything changed.
static bool sweep(zs_workshop *shop, bool careful) {
    bool changed = false;
    for (size_t triangle = 0; triangle < zs_draft_triangle_count(&shop->draft); triangle++) {
        if (is_ready(&shop->draft, triangle) && needs_work(shop, triangle, careful)) {
            changed |= improve(shop, triangle, careful);
        }
    }
    return changed;
}

static bool separates_two_fans(const zs_draft *draft, uint32_t edge) {
    uint32_t twin = draft->twins[edge];
    if (twin == ZS_NO_INDEX || !zs_draft_is(draft, zs_draft_apex(draft, edge), ZS_VERTEX_CREASE)) {
        return false;
    }
    const uint32_t quad[4] = {draft->tails.items[edge], zs_draft_head(draft, edge),
                              zs_draft_apex(draft, edge), zs_draft_apex(draft, twin)};
    return zs_draft_is(draft, quad[3], ZS_VERTEX_CREASE) &&
           !(zs_draft_flags(draft, quad, 2) & ZS_VERTEX_CREASE) &&
           !(zs_draft_flags(draft, quad, 4) & ZS_VERTEX_RIPE) &&
           zs_spans_crease(draft, quad[0], quad[1]);
}

bool zs_join_creases(zs_workshop *shop, zs_error *error) {
    zs_draft *draft = &shop->draft;
    for (uint32_t edge = 0; edge < draft->tails.count; edge++) {
        if (draft->tails.items[edge] != ZS_NO_INDEX && separates_two_fans(draft, edge) &&
            zs_draft_can_flip(draft, edge)) {
            zs_draft_flip(draft, edge);
        }
    }
    for (int careful = 1; careful >= 0; careful--) {
        for (int i = 0; i < MOST_SWEEPS && sweep(shop, careful); i++) {
            double fraction = 1 - (careful + 1 - (double)i / MOST_SWEEPS) / 2;
            if (!zs_progress_report(shop->probe.progress, "joining creases", fraction, error)) {
                return false;
            }
        }
    }
    return true;
}
