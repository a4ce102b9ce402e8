// Snap rounding: points are rounded to a grid of whole numbers, on which every test is exact. Edges
// are cut until none crosses another; then the winding number on each side of each is well defined.
#include "engine/geometry/sketch/fill.h"

#include <stdlib.h>

#include "engine/geometry/tables/bvh.h"

enum {
    GRID_BITS = 24,   // What a float holds exactly.
    MOST_ROUNDS = 64, // Rounding a cut may make new crossings, though seldom more than twice.
    MOST_CUTS = 1 << 22,
    PIECE_SIZE = 5,
    DEEPEST_WALK = 32,  // More than the BVH's depth.
    LEAST_GAP = 4,      // In steps of the grid: what rounding two outlines twice can open up.
    SEALING_ROUNDS = 2, // One for the cracks, and one for the pinholes left where they met.
};

// The sine of the widest angle between the two sides of a crack.
static const double CRACK_SLOPE = 0.1;

static const uint32_t NO_PIECE = UINT32_MAX;

typedef struct grid_point {
    float x, y;
} grid_point;

// An item of the BVH. It runs from its lesser end, and stands for `weight` edges that do.
typedef struct piece {
    grid_point from, to;
    float weight;
} piece;

typedef struct cut {
    size_t piece;
    int64_t along;
    grid_point at;
} cut;

typedef struct winding {
    int on_left;
    uint32_t below; // The piece whose ray reached this one first.
    bool is_reached;
} winding;

typedef struct filler {
    ZS_ARRAY(piece) pieces;
    ZS_ARRAY(cut) cuts;
    zs_table_builder table; // Of the pieces as they were before the last round of cuts.
    double unit;
    double gap; // In steps of the grid, while the cuts that are looked for are bridges over cracks.
    const zs_progress *progress;
    zs_error *error;
} filler;

static int compare_points(grid_point a, grid_point b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

static int compare_pieces(const void *left, const void *right) {
    const piece *a = left;
    const piece *b = right;
    int order = compare_points(a->from, b->from);
    return order ? order : compare_points(a->to, b->to);
}

static int compare_cuts(const void *left, const void *right) {
    const cut *a = left;
    const cut *b = right;
    if (a->piece != b->piece) {
        return a->piece < b->piece ? -1 : 1;
    }
    return a->along != b->along ? (a->along < b->along ? -1 : 1) : compare_points(a->at, b->at);
}

static int64_t span(float from, float to) {
    return (int64_t)to - (int64_t)from;
}

// Positive when the point is on the left.
static int64_t side(const piece *line, grid_point p) {
    return span(line->from.x, line->to.x) * span(line->from.y, p.y) -
           span(line->from.y, line->to.y) * span(line->from.x, p.x);
}

static int64_t along(const piece *line, grid_point p) {
    return span(line->from.x, line->to.x) * span(line->from.x, p.x) +
           span(line->from.y, line->to.y) * span(line->from.y, p.y);
}

static bool add_piece(filler *state, grid_point from, grid_point to, float weight) {
    int order = compare_points(from, to);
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

static bool add_cut(filler *state, size_t index, grid_point at) {
    const piece *line = piece_at(state, index);
    if (compare_points(at, line->from) == 0 || compare_points(at, line->to) == 0) {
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
static bool cut_at_end(filler *state, size_t index, grid_point end) {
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
    grid_point crossing = {(float)rint(a->from.x + t * (double)span(a->from.x, a->to.x)),
                           (float)rint(a->from.y + t * (double)span(a->from.y, a->to.y))};
    return add_cut(state, first, crossing) && add_cut(state, second, crossing);
}

static double length_of(const piece *line) {
    return sqrt((double)along(line, line->to));
}

// Leads an edge of a filled outline by way of a corner that lies just outside it.
static bool bridge_to(filler *state, size_t index, grid_point corner) {
    const piece *line = piece_at(state, index);
    // Both are distances times the edge's length.
    double outside = -line->weight * (double)side(line, corner);
    double beyond =
        fmax((double)-along(line, corner), (double)(along(line, corner) - along(line, line->to)));
    bool is_near =
        outside > 0 && beyond <= CRACK_SLOPE * outside && outside <= state->gap * length_of(line);
    return !is_near || add_cut(state, index, corner);
}

// Each side of a crack is led through the other's corners, so that the two overlap.
static bool bridge_pair(filler *state, size_t first, size_t second) {
    const piece *a = piece_at(state, first);
    const piece *b = piece_at(state, second);
    double cross = (double)(side(a, b->to) - side(a, b->from));
    double dot = (double)(along(a, b->to) - along(a, b->from)) * a->weight * b->weight;
    bool is_crack = fabs(cross) < -CRACK_SLOPE * dot;
    bool is_pinhole = fmax(length_of(a), length_of(b)) < 2 * state->gap;
    return !(is_crack || is_pinhole) ||
           (bridge_to(state, first, b->from) && bridge_to(state, first, b->to) &&
            bridge_to(state, second, a->from) && bridge_to(state, second, a->to));
}

// A walk of the BVH from one piece's leaf outward. What matters to a piece lies near it, so most of
// its ancestors' siblings are passed over at once.
typedef struct outward_walk {
    unsigned pending[DEEPEST_WALK];
    int count;
} outward_walk;

// With `only_earlier`, it leaves out the leaves that follow the piece's own.
static void start_walk(const float *table, size_t index, bool only_earlier, outward_walk *walk) {
    int depth = (int)table[ZS_HIERARCHY_DEPTH];
    size_t place = (((index + 1) << depth) - 1) / (size_t)table[ZS_HIERARCHY_COUNT];
    unsigned leaf = zs_hierarchy_leaves(table) + (unsigned)place;
    walk->count = 0;
    for (int height = depth - 1; height >= 0; height--) {
        walk->pending[walk->count] = (leaf >> height) ^ 1;
        walk->count += !only_earlier || leaf >> height & 1;
    }
    walk->pending[walk->count++] = leaf;
}

// The next leaf that touches the box, or 0.
static unsigned next_leaf(const float *table, outward_walk *walk, zs_triple low, zs_triple high) {
    while (walk->count > 0) {
        unsigned node = walk->pending[--walk->count];
        const float *box = zs_hierarchy_box(table, node);
        if ((box[0] <= high.x) & (box[1] <= high.y) & (box[3] >= low.x) & (box[4] >= low.y)) {
            if (node >= zs_hierarchy_leaves(table)) {
                return node;
            }
            walk->pending[walk->count++] = 2 * node + 1;
            walk->pending[walk->count++] = 2 * node;
        }
    }
    return 0;
}

static bool find_cuts_of(filler *state, size_t index) {
    const float *table = state->table.numbers;
    float box[6];
    bound_piece((const float *)piece_at(state, index), box);
    for (int axis = 0; axis < 2; axis++) {
        box[axis] -= (float)state->gap;
        box[axis + 3] += (float)state->gap;
    }
    outward_walk walk;
    start_walk(table, index, true, &walk);
    for (unsigned leaf;
         (leaf = next_leaf(table, &walk, zs_triple_load(box), zs_triple_load(box + 3)));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end && i < index; i++) {
            if (!(state->gap > 0 ? bridge_pair : cut_pair)(state, index, i)) {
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

// Of two pieces that some upright line crosses, whether the first is the lower there.
static bool is_below(const piece *a, const piece *b) {
    bool is_later = a->from.x > b->from.x;
    const piece *line = is_later ? b : a;
    const piece *other = is_later ? a : b;
    int64_t start = side(line, other->from);
    return ((start != 0 ? start : side(line, other->to)) > 0) != is_later;
}

// The first piece that a ray meets, going up from a piece's middle, or for an upright piece from
// just left of it. That is its left side either way.
static uint32_t piece_above(const filler *state, uint32_t index) {
    const piece *own = piece_at(state, index);
    const float *table = state->table.numbers;
    double middle = ((double)own->from.x + own->to.x) / 2;
    zs_triple low = {(float)floor(middle), zs_real_min(own->from.y, own->to.y), 0};
    zs_triple high = {(float)ceil(middle), INFINITY, 0};
    uint32_t found = NO_PIECE;
    outward_walk walk;
    start_walk(table, index, false, &walk);
    for (unsigned leaf; (leaf = next_leaf(table, &walk, low, high));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            const piece *other = piece_at(state, i);
            if (other->from.x < middle && middle <= other->to.x &&
                side(other, own->from) + side(other, own->to) < 0 &&
                (found == NO_PIECE || is_below(other, piece_at(state, found)))) {
                found = i;
                high.y = zs_real_max(other->from.y, other->to.y);
            }
        }
    }
    return found;
}

// The winding number on a piece's left follows from that of the piece above it. Pieces that do not
// cross cannot lie above each other in a cycle, so this climbs to one that is known, and returns.
static void find_winding(const filler *state, uint32_t first, winding *windings) {
    uint32_t below = NO_PIECE;
    uint32_t above = first;
    while (above != NO_PIECE && !windings[above].is_reached) {
        windings[above] = (winding){.below = below, .is_reached = true};
        below = above;
        above = piece_above(state, below);
    }
    for (; below != NO_PIECE; above = below, below = windings[below].below) {
        if (above != NO_PIECE) {
            windings[below].on_left = windings[above].on_left - (int)piece_at(state, above)->weight;
        }
    }
}

static bool is_painted(int number, zs_fill_rule rule) {
    switch (rule) {
    case ZS_FILL_EVEN_ODD:
        return number % 2 != 0;
    case ZS_FILL_POSITIVE:
        return number > 0;
    case ZS_FILL_OVERLAP:
        return number > 1;
    default:
        return number != 0;
    }
}

static bool keep_border(const filler *state, zs_fill_rule rule, zs_edges *edges) {
    winding *windings = calloc(state->pieces.count + 1, sizeof *windings);
    bool ok = windings || zs_fail_memory(state->error);
    for (uint32_t i = 0; ok && i < state->pieces.count; i++) {
        const piece *own = piece_at(state, i);
        find_winding(state, i, windings);
        bool is_forward = is_painted(windings[i].on_left, rule);
        zs_point2 from = {own->from.x * state->unit, own->from.y * state->unit};
        zs_point2 to = {own->to.x * state->unit, own->to.y * state->unit};
        if (is_forward != is_painted(windings[i].on_left - (int)own->weight, rule)) {
            ok = zs_array_push(edges, is_forward ? (zs_edge){from, to} : (zs_edge){to, from}) ||
                 zs_fail_memory(state->error);
        }
        ok = ok && keep_going(state, i);
    }
    free(windings);
    return ok;
}

// A power of two, so that round numbers stay as they are.
static double grid_unit(const zs_edges *edges, size_t first) {
    double largest = 1e-12;
    for (size_t i = first; i < edges->count; i++) {
        largest = fmax(largest, fmax(fabs(edges->items[i].to.x), fabs(edges->items[i].to.y)));
    }
    return ldexp(1, ilogb(largest) + 1 - GRID_BITS);
}

static grid_point snap(zs_point2 point, double unit) {
    return (grid_point){(float)rint(point.x / unit), (float)rint(point.y / unit)};
}

static bool snap_edges(filler *state, const zs_edges *edges, size_t first) {
    state->unit = grid_unit(edges, first);
    state->pieces.count = 0;
    bool ok = true;
    for (size_t i = first; ok && i < edges->count; i++) {
        const zs_edge *edge = &edges->items[i];
        ok = add_piece(state, snap(edge->from, state->unit), snap(edge->to, state->unit), 1);
    }
    return ok;
}

static void free_filler(filler *state) {
    free(state->pieces.items);
    free(state->cuts.items);
    free(state->table.numbers);
}

bool zs_edges_fill(zs_edges *edges, size_t first, zs_fill_rule rule, const zs_progress *progress,
                   zs_error *error) {
    filler state = {.progress = progress, .error = error};
    bool ok = snap_edges(&state, edges, first);
    edges->count = first;
    ok = ok && untangle(&state) && keep_border(&state, rule, edges);
    free_filler(&state);
    return ok;
}

bool zs_edges_seal(zs_edges *edges, double gap, const zs_progress *progress, zs_error *error) {
    filler state = {.progress = progress, .error = error};
    bool ok = true;
    for (int round = 0; ok && edges->count > 0 && round < SEALING_ROUNDS; round++) {
        ok = snap_edges(&state, edges, 0);
        state.gap = fmax(gap / state.unit, LEAST_GAP);
        ok = ok && find_cuts(&state);
        if (!ok || state.cuts.count == 0) {
            break;
        }
        state.gap = 0;
        edges->count = 0;
        ok = make_cuts(&state) && untangle(&state) && keep_border(&state, ZS_FILL_POSITIVE, edges);
    }
    free_filler(&state);
    return ok;
}
