// If one section is an affine copy of the other, each point is joined to its image. Otherwise the
// loops are paired by place and size, and each pair is ruled by itself.
#include "engine/geometry/loft/match.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "engine/geometry/sketch/fill.h"

enum {
    LEVELS = 12, // At which the walls are searched for crossings.
};

// Halfway up, a twist of this angle has left under 2/5 of the size.
static const double MOST_TWIST = 0.76 * M_PI;

// A stretch counts as this much twist. So rect(20, 10) turned by 60 degrees keeps its own corners,
// but turned by 90 it is rect(10, 20), with flat walls.
static const double TWIST_OF_STRETCH = 0.35 * M_PI;

// As a part of the scale. The moments of a contour leave a tenth of it.
static const double LEAST_STRETCH = 2e-3;

typedef struct outline {
    zs_loops loops;
    zs_moments whole;
    zs_moments *parts; // One for each loop.
    size_t holes;
    double tolerance;
} outline;

typedef struct matcher {
    outline bottom;
    outline top;
    zs_loft_walls *walls;
    const zs_progress *progress;
    zs_error *error;
} matcher;

// Some loops of each section, which might be copies.
typedef struct candidates {
    const zs_moments *wholes[2];
    const zs_moments *parts[2];
} candidates;

typedef struct ranked_fit {
    double cost;
    const zs_fit *fit;
} ranked_fit;

zs_edge zs_wall_edge(const zs_loft_wall *wall, double share) {
    return (zs_edge){zs_edge_point((zs_edge){wall->bottom.from, wall->top.from}, share),
                     zs_edge_point((zs_edge){wall->bottom.to, wall->top.to}, share)};
}

static bool start_outline(const zs_cross_section *section, outline *own) {
    own->tolerance = section->tolerance;
    if (!zs_edges_trace(&section->edges, &own->loops)) {
        return false;
    }
    own->parts = calloc(own->loops.count + 1, sizeof *own->parts);
    for (size_t i = 0; own->parts && i < own->loops.count; i++) {
        own->parts[i] = zs_moments_of(&own->loops.items[i], 1);
        own->holes += own->parts[i].area < 0;
    }
    if (own->loops.count > 0) {
        own->whole = zs_moments_of(own->loops.items, own->loops.count);
    }
    return own->parts != NULL;
}

static zs_loop_pair pair_of(const matcher *state, const zs_moments *bottom, const zs_moments *top) {
    return (zs_loop_pair){bottom, top, state->bottom.tolerance, state->top.tolerance};
}

// How far a loop's image is from another loop, in place and in size, squared.
static double misfit(const zs_fit *fit, const zs_moments *bottom, const zs_moments *top) {
    if ((bottom->area < 0) != (top->area < 0)) {
        return INFINITY;
    }
    double growth = zs_squared_size(fit->linear) - zs_squared_size(fit->conjugate);
    double gap = sqrt(fabs(bottom->area * growth)) - sqrt(fabs(top->area));
    return zs_squared_size(zs_fit_apply(fit, bottom->centroid) - top->centroid) + gap * gap;
}

static bool stretches(const zs_fit *fit) {
    return cabs(fit->conjugate) > LEAST_STRETCH * cabs(fit->linear);
}

// A loop that looks the same after the fit's turn, such as a circle, need not twist with the rest.
static bool rule_copy(const zs_loop_pair *pair, const zs_fit *fit, bool may_untwist,
                      zs_loft_walls *walls, bool *is_copy) {
    zs_fit straight = zs_fit_with_twist(pair->bottom, pair->top, 0);
    *is_copy = false;
    return (!may_untwist || stretches(&straight) ||
            zs_rule_copy(pair, &straight, walls, is_copy)) &&
           (*is_copy || zs_rule_copy(pair, fit, walls, is_copy));
}

static bool try_fit(const matcher *state, const candidates *own, const zs_fit *fit,
                    bool may_untwist, bool *is_copy) {
    size_t count = own->wholes[0]->loop_count;
    size_t first = state->walls->count;
    bool ok = true;
    *is_copy = true;
    for (size_t i = 0; ok && *is_copy && i < count; i++) {
        zs_loop_pair pair = pair_of(state, &own->parts[0][i], own->parts[1]);
        double least = INFINITY;
        for (size_t j = 0; j < count; j++) {
            double cost = misfit(fit, pair.bottom, &own->parts[1][j]);
            pair.top = cost < least ? &own->parts[1][j] : pair.top;
            least = fmin(cost, least);
        }
        ok = zs_progress_report(state->progress, "loft", 0, state->error) &&
             (rule_copy(&pair, fit, may_untwist, state->walls, is_copy) ||
              zs_fail_memory(state->error));
    }
    state->walls->count = *is_copy ? state->walls->count : first;
    return ok;
}

static int compare_fits(const void *left, const void *right) {
    const ranked_fit *a = left;
    const ranked_fit *b = right;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
                              : (a->fit > b->fit) - (a->fit < b->fit);
}

// Takes the fit that twists least, where one that stretches counts for `stretch_cost` more.
static bool rule_copies(const matcher *state, const candidates *own, double stretch_cost,
                        zs_fit *taken, bool *is_copy) {
    zs_fit fits[ZS_MOST_FITS];
    *taken = zs_fit_with_twist(own->wholes[0], own->wholes[1], 0);
    bool ok = true;
    *is_copy = false;
    if (stretch_cost == 0 || !stretches(taken)) { // Then no other could be better.
        ok = try_fit(state, own, taken, false, is_copy);
    }
    size_t count = ok && !*is_copy ? zs_fits_of_copies(own->wholes[0], own->wholes[1], fits) : 0;
    ranked_fit ranks[ZS_MOST_FITS];
    for (size_t i = 0; i < count; i++) {
        double twist = fabs(carg(fits[i].linear) - ZS_TWIST_BIAS);
        double cost = twist + (stretches(&fits[i]) ? stretch_cost : 0);
        ranks[i] = (ranked_fit){twist < MOST_TWIST ? cost : INFINITY, &fits[i]};
    }
    qsort(ranks, count, sizeof *ranks, compare_fits);
    for (size_t i = 0; ok && !*is_copy && i < count && isfinite(ranks[i].cost); i++) {
        *taken = *ranks[i].fit;
        ok = try_fit(state, own, taken, false, is_copy);
    }
    return ok;
}

// A loop of the top, in the Hungarian method. One more, after the last, is where a search starts.
typedef struct column {
    size_t partner; // Of the bottom, or SIZE_MAX.
    double price;
    double distance; // Of the cheapest chain of exchanges that ends here,
    size_t previous; // and where that comes from.
    bool is_settled;
} column;

// Gives the loop `added` a partner, by the chain of exchanges that adds least to the total misfit.
static void augment(const matcher *state, const zs_fit *fit, size_t added, column *columns) {
    size_t count = state->top.loops.count;
    for (size_t j = 0; j < count; j++) {
        columns[j] = (column){columns[j].partner, columns[j].price, INFINITY, .previous = count};
    }
    columns[count] = (column){.partner = added};
    size_t at = count;
    while (columns[at].partner != SIZE_MAX) {
        const zs_moments *moved = &state->bottom.parts[columns[at].partner];
        double held =
            at < count ? misfit(fit, moved, &state->top.parts[at]) + columns[at].price : 0;
        columns[at].is_settled = true;
        size_t nearest = count;
        for (size_t j = 0; j < count; j++) {
            column *own = &columns[j];
            if (own->is_settled) {
                continue;
            }
            double distance =
                columns[at].distance - held + misfit(fit, moved, &state->top.parts[j]) + own->price;
            if (distance < own->distance) {
                own->distance = distance;
                own->previous = at;
            }
            nearest = nearest == count || own->distance < columns[nearest].distance ? j : nearest;
        }
        at = nearest;
    }
    for (size_t j = 0; j < count; j++) {
        columns[j].price += columns[j].is_settled ? columns[at].distance - columns[j].distance : 0;
    }
    for (; at != count; at = columns[at].previous) {
        columns[at].partner = columns[columns[at].previous].partner;
    }
}

static bool pair_loops(const matcher *state, column *columns) {
    zs_fit fit = zs_fit_with_twist(&state->bottom.whole, &state->top.whole, 0);
    for (size_t i = 0; i < state->top.loops.count; i++) {
        columns[i].partner = SIZE_MAX;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < state->top.loops.count; i++) {
        augment(state, &fit, i, columns);
        ok = zs_progress_report(state->progress, "loft", 0, state->error);
    }
    return ok;
}

static bool rule_pairs(const matcher *state, const column *columns, bool by_tangents) {
    size_t count = state->top.loops.count;
    bool ok = true;
    state->walls->count = 0;
    for (size_t i = 0; ok && i < count; i++) {
        zs_loop_pair pair =
            pair_of(state, &state->bottom.parts[columns[i].partner], &state->top.parts[i]);
        candidates own = {{pair.bottom, pair.top}, {pair.bottom, pair.top}};
        bool is_copy = false;
        // A single loop has been tried as the whole. With more, each twists as little as it can, so
        // that a hole which is no copy stays within an island which is.
        ok = zs_progress_report(state->progress, "loft", 0, state->error) &&
             (by_tangents || count == 1 || rule_copies(state, &own, 0, &(zs_fit){0}, &is_copy));
        if (ok && !is_copy) {
            ok = (by_tangents ? zs_rule_by_tangents : zs_rule_by_corners)(&pair, state->walls) ||
                 zs_fail_memory(state->error);
        }
    }
    return ok;
}

// Where walls cross, they wind round some area twice or backward, and filling changes the total.
static bool find_crossing(const matcher *state, bool *cross) {
    double tolerance = fmax(state->bottom.tolerance, state->top.tolerance);
    zs_edges edges = {0};
    bool ok = zs_array_reserve(&edges, state->walls->count) || zs_fail_memory(state->error);
    *cross = false;
    for (int level = 1; ok && !*cross && level < LEVELS; level++) {
        for (edges.count = 0; edges.count < state->walls->count; edges.count++) {
            edges.items[edges.count] =
                zs_wall_edge(&state->walls->items[edges.count], (double)level / LEVELS);
        }
        double length = zs_edges_length(&edges);
        double area = zs_edges_area(&edges);
        ok = zs_edges_fill(&edges, 0, ZS_FILL_POSITIVE, state->progress, state->error);
        // Rounding may move every edge by a small part of the tolerance.
        *cross = fabs(zs_edges_area(&edges) - area) > tolerance * length / 4;
    }
    free(edges.items);
    return ok;
}

// Rules a turned copy again, with only the loops that must twist doing so, unless those then cross.
static bool untwist_copy(const matcher *state, const candidates *all, const zs_fit *fit) {
    bool is_copy = false;
    bool cross = false;
    state->walls->count = 0;
    bool ok = try_fit(state, all, fit, true, &is_copy) && find_crossing(state, &cross);
    state->walls->count = cross ? 0 : state->walls->count;
    return ok && (!cross || try_fit(state, all, fit, false, &is_copy));
}

static bool rule_sections(const matcher *state, bool *cross) {
    candidates all = {{&state->bottom.whole, &state->top.whole},
                      {state->bottom.parts, state->top.parts}};
    bool is_copy = false;
    zs_fit fit;
    bool ok = rule_copies(state, &all, TWIST_OF_STRETCH, &fit, &is_copy);
    if (ok && is_copy && state->top.loops.count > 1 && fabs(carg(fit.linear)) > LEAST_STRETCH) {
        return untwist_copy(state, &all, &fit);
    }
    if (!ok || is_copy) {
        return ok;
    }
    column *columns = calloc(state->top.loops.count + 1, sizeof *columns);
    ok = (columns ? pair_loops(state, columns) : zs_fail_memory(state->error)) &&
         rule_pairs(state, columns, false) && find_crossing(state, cross) &&
         (!*cross || (rule_pairs(state, columns, true) && find_crossing(state, cross)));
    free(columns);
    return ok;
}

bool zs_match_sections(const zs_cross_section *bottom, const zs_cross_section *top,
                       const zs_progress *progress, zs_loft_walls *walls, zs_match *match,
                       zs_error *error) {
    matcher state = {.walls = walls, .progress = progress, .error = error};
    bool ok = (start_outline(bottom, &state.bottom) && start_outline(top, &state.top)) ||
              zs_fail_memory(error);
    bool are_alike = state.top.loops.count > 0 && state.top.holes == state.bottom.holes &&
                     state.top.loops.count == state.bottom.loops.count;
    bool cross = false;
    ok = ok && (!are_alike || rule_sections(&state, &cross));
    *match = are_alike ? (cross ? ZS_MATCH_CROSSING : ZS_MATCH_FOUND) : ZS_MATCH_UNLIKE;
    zs_loops_free(&state.bottom.loops);
    zs_loops_free(&state.top.loops);
    free(state.bottom.parts);
    free(state.top.parts);
    return ok;
}
