#include "zeroset/bounds.h"

#include <math.h>

#include "bounds/rules.h"
#include "bounds/search.h"

static double longest_side(const zs_box *box) {
    return fmax(box->high[0] - box->low[0],
                fmax(box->high[1] - box->low[1], box->high[2] - box->low[2]));
}

static bool is_empty(const zs_box *box) {
    return !(box->low[0] < box->high[0] && box->low[1] < box->high[1] &&
             box->low[2] < box->high[2]);
}

// `ruled` is the box that the rules gave.
static bool check_side(const zs_box *ruled, const zs_search *search, int axis, bool is_high,
                       zs_error *error) {
    double sign = is_high ? 1 : -1;
    double reach = sign * (is_high ? search->outer.high : search->outer.low)[axis];
    double found = sign * (is_high ? search->inner.high : search->inner.low)[axis];
    if (isfinite((is_high ? ruled->high : ruled->low)[axis]) || reach <= ZS_SEARCH_HORIZON / 2) {
        return true;
    }
    const char *trouble =
        found > ZS_SEARCH_HORIZON / 2 ? "the solid is endless" : "no end of the solid can be found";
    return zs_fail(error, "%s toward %c%c: give it bounds, or intersect it with a finite shape",
                   trouble, is_high ? '+' : '-', "xyz"[axis]);
}

// Leaves the rules' box in `ruled`, and what the search made of it in `search`.
static bool find(const zs_node *shape, zs_box *ruled, zs_search *search, zs_error *error) {
    zs_envelope envelope;
    if (!zs_rules_envelope(shape, &envelope, error)) {
        return false;
    }
    *ruled = search->outer = search->inner = zs_envelope_box(&envelope);
    double size = longest_side(ruled);
    bool is_good = envelope.is_tight && isfinite(size) &&
                   size - longest_side(&envelope.box) <= 8 * search->tolerance * size;
    if (!is_good && !is_empty(ruled) && !zs_search_run(shape, search, error)) {
        return false;
    }
    if (is_empty(&search->outer)) {
        return zs_fail(error, "the solid is empty");
    }
    for (int side = 0; side < 6; side++) {
        if (!check_side(ruled, search, side / 2, side % 2 == 0, error)) {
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

bool zs_shape_extent(const zs_node *shape, zs_box *extent, zs_error *error) {
    zs_search search = {.tolerance = 1e-6, .effort = 100000};
    zs_box ruled;
    if (!find(shape, &ruled, &search, error)) {
        return false;
    }
    double tolerance = 100 * search.tolerance * longest_side(&search.outer);
    for (int i = 0; i < 3; i++) {
        extent->low[i] =
            best_estimate(ruled.low[i], search.outer.low[i], search.inner.low[i], tolerance);
        extent->high[i] =
            best_estimate(ruled.high[i], search.outer.high[i], search.inner.high[i], tolerance);
    }
    return true;
}
