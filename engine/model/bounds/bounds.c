#include "engine/model/bounds/bounds.h"

#include <math.h>

#include "engine/model/bounds/rules.h"
#include "engine/model/bounds/search.h"

static bool is_empty(const zs_box *box) {
    return !(box->low[0] < box->high[0] && box->low[1] < box->high[1] &&
             box->low[2] < box->high[2]);
}

static bool check_side(const zs_search *search, int axis, bool is_high, zs_error *error) {
    if (isfinite((is_high ? search->outer.high : search->outer.low)[axis])) {
        return true;
    }
    double found = is_high ? search->inner.high[axis] : -search->inner.low[axis];
    bool is_endless = found > ZS_SEARCH_HORIZON / 2;
    return zs_fail(error, "%s toward %c%c: give it bounds, or intersect it with a finite shape",
                   is_endless ? "the solid is endless" : "no end of the solid can be found",
                   is_high ? '+' : '-', "xyz"[axis]);
}

static bool apply_rules(const zs_node *shape, zs_minorant *envelope, zs_error *error) {
    if (!zs_rules_minorant(shape, false, envelope, error)) {
        return false;
    }
    zs_box box = zs_minorant_box(envelope);
    return is_empty(&box) || isfinite(zs_box_longest_side(&box)) ||
           zs_rules_minorant(shape, true, envelope, error);
}

// Leaves the rules' box in `ruled`, and what the search made of it in `search`.
static bool find(const zs_node *shape, zs_box *ruled, zs_search *search, zs_error *error) {
    zs_minorant envelope;
    if (!apply_rules(shape, &envelope, error)) {
        return false;
    }
    *ruled = search->outer = search->inner = zs_minorant_box(&envelope);
    search->stops_when_endless = true;
    double size = zs_box_longest_side(ruled);
    bool is_good = envelope.is_tight && isfinite(size) &&
                   size - zs_box_longest_side(&envelope.box) <= 8 * search->tolerance * size;
    if (!is_good && !is_empty(ruled) && !zs_search_run(shape, search, error)) {
        return false;
    }
    if (is_empty(&search->outer)) {
        return zs_fail(error, "the solid is empty");
    }
    for (int turn = 0; turn < 6; turn++) {
        int side = (search->first_side + turn) % 6;
        if (!check_side(search, side / 2, side % 2 == 0, error)) {
            return false;
        }
    }
    return true;
}

bool zs_shape_bounds(const zs_node *shape, zs_box *bounds, zs_error *error) {
    zs_search search = {.tolerance = 0.002, .effort = 20000};
    zs_box ruled;
    if (!find(shape, &ruled, &search, error)) {
        return false;
    }
    *bounds = search.outer;
    return true;
}

// A side that the search could not move is exact. One that it settled is where it met the surface.
static double best_estimate(double ruled, double outer, double inner, double tolerance) {
    return outer != ruled && fabs(outer - inner) <= tolerance ? inner : outer;
}

bool zs_shape_extent(const zs_node *shape, const zs_progress *progress, zs_box *extent,
                     zs_error *error) {
    zs_search search = {.tolerance = 1e-6, .effort = 400000, .progress = progress};
    zs_box ruled;
    if (!find(shape, &ruled, &search, error)) {
        return false;
    }
    double tolerance = 100 * search.tolerance * zs_box_longest_side(&search.outer);
    for (int i = 0; i < 3; i++) {
        extent->low[i] =
            best_estimate(ruled.low[i], search.outer.low[i], search.inner.low[i], tolerance);
        extent->high[i] =
            best_estimate(ruled.high[i], search.outer.high[i], search.inner.high[i], tolerance);
    }
    return true;
}
