// Points are rounded to a grid of whole numbers, on which every test is exact. Edges are cut until
// none crosses another; then the winding number on each side of each is well defined.
#include "engine/geometry/sketch/fill.h"

#include <stdlib.h>

#include "engine/geometry/tables/bvh.h"

enum {
    GRID_BITS = 24,
    MOST_ROUNDS = 64, // Rounding a cut may make new crossings, though seldom more than twice.
    MOST_CUTS = 1 << 22,
    PIECE_SIZE = 5,
};

typedef struct spot {
    float x, y;
} spot;

// An item of the hierarchy. It runs from its lesser end, and stands for `weight` edges that do.
typedef struct piece {
    spot from, to;
    float weight;
} piece;

typedef struct cut {
    size_t piece;
    int64_t along;
    spot at;
} cut;

typedef struct filler {
    ZS_ARRAY(piece) pieces;
    ZS_ARRAY(cut) cuts;
    zs_table_builder table; // Of the pieces as they were before the last round of cuts.
    double unit;
    const zs_progress *progress;
    zs_error *error;
} filler;

static int compare_spots(spot a, spot b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

static int compare_pieces(const void *left, const void *right) {
    const piece *a = left;
    const piece *b = right;
    int order = compare_spots(a->from, b->from);
    return order ? order : compare_spots(a->to, b->to);
}

static int compare_cuts(const void *left, const void *right) {
    const cut *a = left;
    const cut *b = right;
    if (a->piece != b->piece) {
        return a->piece < b->piece ? -1 : 1;
    }
    return a->along != b->along ? (a->along < b->along ? -1 : 1) : compare_spots(a->at, b->at);
}

static int64_t span(float from, float to) {
    return (int64_t)to - (int64_t)from;
}

// Positive when the spot is on the left.
static int64_t side(const piece *line, spot p) {
    return span(line->from.x, line->to.x) * span(line->from.y, p.y) -
           span(line->from.y, line->to.y) * span(line->from.x, p.x);
}

static int64_t along(const piece *line, spot p) {
    return span(line->from.x, line->to.x) * span(line->from.x, p.x) +
           span(line->from.y, line->to.y) * span(line->from.y, p.y);
}

static bool add_piece(filler *state, spot from, spot to, float weight) {
    int order = compare_spots(from, to);
    piece added = order < 0 ? (piece){from, to, weight} : (piece){to, from, -weight};
    return order == 0 || zs_array_push(&state->pieces, added) || zs_fail_memory(state->error);
}

static void merge_equal_pieces(filler *state) {
    piece *pieces = state->pieces.items;
    size_t kept = 0;
    if (pieces) {
        qsort(pieces, state->pieces.count, sizeof *pieces, compare_pieces);
    }
    for (size_t i = 0; pieces && i < state->pieces.count; i++) {
        if (kept > 0 && compare_pieces(&pieces[kept - 1], &pieces[i]) == 0) {
            pieces[kept - 1].weight += pieces[i].weight;
            kept -= pieces[kept - 1].weight == 0;
        } else {
            pieces[kept++] = pieces[i];
        }
    }
    state->pieces.count = kept;
}

static void write_piece(const void *pieces, size_t index, float *item) {
    memcpy(item, (const piece *)pieces + index, sizeof(piece));
}

static void bound_piece(const float *item, float box[6]) {
    const float corners[6] = {item[0], zs_real_min(item[1], item[3]), 0,
                              item[2], zs_real_max(item[1], item[3]), 0};
    memcpy(box, corners, sizeof corners);
}

static const piece *piece_at(const filler *state, size_t index) {
    return (const piece *)zs_hierarchy_items(state->table.numbers) + index;
}

static bool add_cut(filler *state, size_t index, spot at) {
    const piece *line = piece_at(state, index);
    if (compare_spots(at, line->from) == 0 || compare_spots(at, line->to) == 0) {
        return true;
    }
    if (state->cuts.count == MOST_CUTS) {
        return zs_fail(state->error, "the outline crosses itself over %d times", MOST_CUTS / 2);
    }
    return zs_array_push(&state->cuts, (cut){index, along(line, at), at}) ||
           zs_fail_memory(state->error);
}

// An end that lies within half a step of the line counts as on it. Otherwise two edges that nearly
// coincide could go on cutting each other.
static bool cut_at_end(filler *state, size_t index, spot end) {
    const piece *line = piece_at(state, index);
    int64_t width = llabs(span(line->from.x, line->to.x)) + llabs(span(line->from.y, line->to.y));
    bool touches = 2 * llabs(side(line, end)) < width && along(line, end) > 0 &&
                   along(line, end) < along(line, line->to);
    return !touches || add_cut(state, index, end);
}

static bool are_opposite(int64_t a, int64_t b) {
    return (a < 0 && b > 0) || (a > 0 && b < 0);
}

static bool cut_pair(filler *state, size_t first, size_t second) {
    const piece *a = piece_at(state, first);
    const piece *b = piece_at(state, second);
    size_t before = state->cuts.count;
    if (!cut_at_end(state, first, b->from) || !cut_at_end(state, first, b->to) ||
        !cut_at_end(state, second, a->from) || !cut_at_end(state, second, a->to)) {
        return false;
    }
    int64_t start = side(b, a->from);
    int64_t end = side(b, a->to);
    if (state->cuts.count > before || !are_opposite(start, end) ||
        !are_opposite(side(a, b->from), side(a, b->to))) {
        return true;
    }
    double t = (double)start / (double)(start - end);
    spot crossing = {(float)rint(a->from.x + t * (double)span(a->from.x, a->to.x)),
                     (float)rint(a->from.y + t * (double)span(a->from.y, a->to.y))};
    return add_cut(state, first, crossing) && add_cut(state, second, crossing);
}

static bool find_cuts_of(filler *state, size_t index) {
    const float *table = state->table.numbers;
    float box[6];
    bound_piece((const float *)piece_at(state, index), box);
    for (unsigned leaf = 0;
         (leaf = zs_box_walk_next(table, leaf, zs_triple_load(box), zs_triple_load(box + 3)));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end && i < index; i++) {
            if (!cut_pair(state, index, i)) {
                return false;
            }
        }
    }
    return true;
}

static bool keep_going(const filler *state, size_t index) {
    double done = (double)index / (double)state->pieces.count;
    return index % 256 != 0 || zs_progress_report(state->progress, "outline", done, state->error);
}

static bool find_cuts(filler *state) {
    zs_items items = {state->pieces.items, state->pieces.count, PIECE_SIZE,
                      write_piece,         bound_piece,         "edges"};
    free(state->table.numbers);
    bool ok = zs_table_build_bvh(&items, &state->table, state->error);
    state->cuts.count = 0;
    for (size_t i = 0; ok && i < items.count; i++) {
        ok = keep_going(state, i) && find_cuts_of(state, i);
    }
    return ok;
}

static bool make_cuts(filler *state) {
    qsort(state->cuts.items, state->cuts.count, sizeof(cut), compare_cuts);
    size_t count = state->pieces.count;
    state->pieces.count = 0;
    bool ok = true;
    for (size_t i = 0, next = 0; ok && i < count; i++) {
        piece rest = *piece_at(state, i);
        for (; ok && next < state->cuts.count && state->cuts.items[next].piece == i; next++) {
            ok = add_piece(state, rest.from, state->cuts.items[next].at, rest.weight);
            rest.from = state->cuts.items[next].at;
        }
        ok = ok && add_piece(state, rest.from, rest.to, rest.weight);
    }
    return ok;
}

static bool untangle(filler *state) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        merge_equal_pieces(state);
        if (state->pieces.count == 0) {
            return true;
        }
        if (!find_cuts(state)) {
            return false;
        }
        if (state->cuts.count == 0) {
            return true;
        }
        if (!make_cuts(state)) {
            return false;
        }
    }
    return zs_fail(state->error, "the outline's crossings lie too close together to tell apart");
}

// The winding number just above a piece's middle, or for an upright piece just left of it. That is
// its left side either way.
static long winding_on_left(const filler *state, const piece *own) {
    const float *table = state->table.numbers;
    double middle = ((double)own->from.x + own->to.x) / 2;
    zs_triple low = {(float)floor(middle), zs_real_min(own->from.y, own->to.y), 0};
    zs_triple high = {(float)ceil(middle), INFINITY, 0};
    long winding = 0;
    for (unsigned leaf = 0; (leaf = zs_box_walk_next(table, leaf, low, high));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            const piece *other = piece_at(state, i);
            if (other->from.x < middle && middle <= other->to.x &&
                side(other, own->from) + side(other, own->to) < 0) {
                winding -= (long)other->weight;
            }
        }
    }
    return winding;
}

static bool is_painted(long winding, zs_fill_rule rule) {
    if (rule == ZS_FILL_EVEN_ODD) {
        return winding % 2 != 0;
    }
    return rule == ZS_FILL_POSITIVE ? winding > 0 : winding != 0;
}

static bool keep_border(const filler *state, zs_fill_rule rule, zs_edges *edges) {
    for (size_t i = 0; i < state->pieces.count; i++) {
        const piece *own = piece_at(state, i);
        long winding = winding_on_left(state, own);
        bool is_forward = is_painted(winding, rule);
        zs_point2 from = {own->from.x * state->unit, own->from.y * state->unit};
        zs_point2 to = {own->to.x * state->unit, own->to.y * state->unit};
        if (is_forward != is_painted(winding - (long)own->weight, rule) &&
            !zs_array_push(edges, is_forward ? (zs_edge){from, to} : (zs_edge){to, from})) {
            return zs_fail_memory(state->error);
        }
        if (!keep_going(state, i)) {
            return false;
        }
    }
    return true;
}

// A power of two, so that round numbers stay as they are.
static double grid_unit(const zs_edges *edges, size_t first) {
    double largest = 1e-12;
    for (size_t i = first; i < edges->count; i++) {
        largest = fmax(largest, fmax(fabs(edges->items[i].to.x), fabs(edges->items[i].to.y)));
    }
    return ldexp(1, ilogb(largest) + 1 - GRID_BITS);
}

static spot snap(zs_point2 point, double unit) {
    return (spot){(float)rint(point.x / unit), (float)rint(point.y / unit)};
}

bool zs_edges_fill(zs_edges *edges, size_t first, zs_fill_rule rule, const zs_progress *progress,
                   zs_error *error) {
    filler state = {.unit = grid_unit(edges, first), .progress = progress, .error = error};
    bool ok = true;
    for (size_t i = first; ok && i < edges->count; i++) {
        const zs_edge *edge = &edges->items[i];
        ok = add_piece(&state, snap(edge->from, state.unit), snap(edge->to, state.unit), 1);
    }
    edges->count = first;
    ok = ok && untangle(&state) && keep_border(&state, rule, edges);
    free(state.pieces.items);
    free(state.cuts.items);
    free(state.table.numbers);
    return ok;
}
