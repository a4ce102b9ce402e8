// Some pairs of points are chosen as anchors, and from one anchor to the next the rulings advance
// along both loops in proportion to length. Anchors lie at landmarks: corners, and the ends of
// straight sides. If the loops have the same landmarks they pair off in order. If not, dynamic time
// warping finds the pairing along which places and directions differ least.
#include "engine/geometry/loft/rulings.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    SAMPLES = 256,        // Round each loop, to line up two that have no common landmarks.
    MOST_CELLS = 1 << 22, // Of the table for warping, which then takes about 0.1 s.
    SIDE_IN_FACETS = 3,   // The facets of one curve differ in length by up to twice.
};

// In tolerances.
enum {
    SNAP = 4,         // Vertices that lie so nearly opposite each other share a ruling.
    COPY_SLACK = 12,  // Two borders of one shape differ by less, even at a tip.
    SIDE_BULGE = 2,   // A facet of a curve has less of a sagitta.
    CORNER_BULGE = 16 // So has a side of a regular polygon with 40 or more, which passes for round.
};

static const double SURE_CORNER = M_PI / 6; // A sharper turn is one, however short its edges are.

// In warping, a distance of one radius costs as much as this angle, in radians. Directions lead,
// because walls between parallel edges are flat. Between convex loops they alone give the convex
// hull, and places only break ties.
static const double PLACE_WEIGHT = 0.45;
static const double CONVEX_PLACE_WEIGHT = 0.01;

// In radians. A convex loop turns by a full circle in all, and a contour's noise adds less than
// this.
static const double CONVEX_SLACK = 0.05;

typedef enum landmark {
    NO_LANDMARK,
    SIDE_START,
    SIDE_END,
    CORNER,
} landmark;

typedef struct vertex {
    double complex point;
    double length; // Along the loop, from its first vertex.
    double turn;   // In radians, to either side.
    landmark kind;
    bool is_paired; // It is anchored to a landmark of its own kind.
    // For comparing the loops, once the bottom is laid over the top:
    double complex place;     // In radii from the centroid.
    double complex direction; // Of the edge that leaves it.
} vertex;

// A position on it counts vertices, may have a fraction, and may go on into a second lap.
typedef struct ring {
    vertex *vertices;
    size_t count;
    double perimeter;
    double turning; // The sum of its vertices' turns.
} ring;

typedef struct anchor {
    double on[2];
} anchor;

typedef struct ruler {
    const zs_loop_pair *pair;
    ring rings[2];            // The bottom and the top.
    ZS_ARRAY(anchor) anchors; // In order, through one lap.
    double tolerance;
} ruler;

static vertex *vertex_at(const ring *own, size_t index) {
    return &own->vertices[index % own->count];
}

static vertex *vertex_before(const ring *own, size_t index) {
    return vertex_at(own, index + own->count - 1);
}

static double length_to(const ring *own, size_t index) {
    size_t laps = index / own->count;
    return vertex_at(own, index)->length + (double)laps * own->perimeter;
}

static double edge_length(const ring *own, size_t index) {
    return length_to(own, index + 1) - length_to(own, index);
}

static double length_at(const ring *own, double position) {
    size_t index = (size_t)position;
    return length_to(own, index) + (position - (double)index) * edge_length(own, index);
}

// Searches on from the vertex `index`.
static double position_at(const ring *own, double length, size_t index) {
    while (length_to(own, index + 1) <= length) {
        index++;
    }
    return (double)index + fmax(length - length_to(own, index), 0) / edge_length(own, index);
}

static double complex point_at(const ring *own, double position) {
    size_t index = (size_t)position;
    double complex start = vertex_at(own, index)->point;
    return start + (position - (double)index) * (vertex_at(own, index + 1)->point - start);
}

// Measures the loop as the fit leaves it, if there is one.
static bool start_ring(zs_loop loop, const zs_fit *fit, ring *own) {
    *own = (ring){calloc(loop.count, sizeof(vertex)), .count = loop.count};
    for (size_t i = 0; own->vertices && i < loop.count; i++) {
        double complex from = zs_complex_of(loop.points[i]);
        double complex to = zs_complex_of(loop.points[(i + 1) % loop.count]);
        double complex before = zs_complex_of(loop.points[(i + loop.count - 1) % loop.count]);
        own->vertices[i] =
            (vertex){from, own->perimeter, .turn = fabs(carg((to - from) * conj(from - before)))};
        own->turning += own->vertices[i].turn;
        own->perimeter += cabs(fit ? zs_fit_apply(fit, to) - zs_fit_apply(fit, from) : to - from);
    }
    return own->vertices != NULL;
}

static bool start_ruler(const zs_loop_pair *pair, const zs_fit *fit, ruler *state) {
    double stretch = fit ? cabs(fit->linear) + cabs(fit->conjugate) : 1;
    *state =
        (ruler){pair, .tolerance = fmax(stretch * pair->bottom_tolerance, pair->top_tolerance)};
    return start_ring(pair->bottom->loops[0], fit, &state->rings[0]) &&
           start_ring(pair->top->loops[0], NULL, &state->rings[1]);
}

static void free_ruler(ruler *state) {
    free(state->rings[0].vertices);
    free(state->rings[1].vertices);
    free(state->anchors.items);
}

static anchor a_lap_after(const ruler *state, anchor start) {
    return (anchor){
        {start.on[0] + (double)state->rings[0].count, start.on[1] + (double)state->rings[1].count}};
}

// Starts a wall, which close_walls ends.
static bool add_ruling(const ruler *state, anchor at, zs_loft_walls *walls) {
    double complex bottom = point_at(&state->rings[0], at.on[0]);
    double complex top = point_at(&state->rings[1], at.on[1]);
    return zs_array_push(walls, (zs_loft_wall){{.from = {creal(bottom), cimag(bottom)}},
                                               {.from = {creal(top), cimag(top)}}});
}

static void close_walls(zs_loft_wall *walls, size_t count) {
    for (size_t i = 0; i < count; i++) {
        walls[i].bottom.to = walls[(i + 1) % count].bottom.from;
        walls[i].top.to = walls[(i + 1) % count].top.from;
    }
}

// The part of one loop between two anchors.
typedef struct span {
    const ring *ring;
    double start; // As lengths.
    double length;
    double end;  // As positions.
    size_t next; // The first vertex that has no ruling yet.
} span;

// How far along the span a vertex lies, from 0 to 1. It is infinite at the end and beyond.
static double share_to(const span *own, size_t index) {
    return (double)index < own->end ? (length_to(own->ring, index) - own->start) / own->length
                                    : INFINITY;
}

// Adds a ruling at `from`, and one through each vertex of either loop short of `to`.
static bool add_span(const ruler *state, anchor from, anchor to, zs_loft_walls *walls) {
    span spans[2];
    for (int i = 0; i < 2; i++) {
        const ring *own = &state->rings[i];
        double start = length_at(own, from.on[i]);
        spans[i] =
            (span){own, start, length_at(own, to.on[i]) - start, to.on[i], (size_t)from.on[i] + 1};
    }
    double snap = SNAP * state->tolerance / fmin(spans[0].length, spans[1].length);
    bool fits = add_ruling(state, from, walls);
    while (fits) {
        double shares[2] = {share_to(&spans[0], spans[0].next), share_to(&spans[1], spans[1].next)};
        int first = shares[1] < shares[0];
        if (isinf(shares[first])) {
            break;
        }
        span *ahead = &spans[!first];
        anchor at;
        at.on[first] = (double)spans[first].next++;
        double gap = shares[!first] - shares[first];
        if (gap < snap && gap < fabs(share_to(&spans[first], spans[first].next) - shares[!first])) {
            at.on[!first] = (double)ahead->next++;
        } else {
            at.on[!first] = position_at(ahead->ring, ahead->start + shares[first] * ahead->length,
                                        ahead->next - 1);
        }
        fits = add_ruling(state, at, walls);
    }
    return fits;
}

static bool add_walls(const ruler *state, zs_loft_walls *walls) {
    const anchor *anchors = state->anchors.items;
    size_t first = walls->count;
    for (size_t i = 0; i < state->anchors.count; i++) {
        anchor next =
            i + 1 < state->anchors.count ? anchors[i + 1] : a_lap_after(state, anchors[0]);
        if (!add_span(state, anchors[i], next, walls)) {
            return false;
        }
    }
    close_walls(walls->items + first, walls->count - first);
    return true;
}

// A vertex, if the position is all but at one.
static double snapped(const ruler *state, double position) {
    const ring *top = &state->rings[1];
    double gap = fabs(length_at(top, round(position)) - length_at(top, position));
    return gap < SNAP * state->tolerance ? round(position) : position;
}

static double nearest_position(const ring *own, double complex point) {
    double best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < own->count; i++) {
        double complex along = vertex_at(own, i + 1)->point - own->vertices[i].point;
        double complex offset = point - own->vertices[i].point;
        double share = fmin(fmax(creal(offset * conj(along)) / zs_squared_size(along), 0), 1);
        double gap = zs_squared_size(offset - share * along);
        if (gap < least) {
            least = gap;
            best = (double)i + share;
        }
    }
    return best;
}

bool zs_rule_copy(const zs_loop_pair *pair, const zs_fit *fit, zs_loft_walls *walls,
                  bool *is_copy) {
    ruler state;
    size_t first = walls->count;
    bool fits = start_ruler(pair, fit, &state);
    double slack = COPY_SLACK * state.tolerance;
    *is_copy = false;
    if (fits) {
        double complex image = zs_fit_apply(fit, state.rings[0].vertices[0].point);
        double start = nearest_position(&state.rings[1], image);
        *is_copy = cabs(point_at(&state.rings[1], start) - image) < slack;
        fits = !*is_copy || (zs_array_push(&state.anchors, (anchor){{0, snapped(&state, start)}}) &&
                             add_walls(&state, walls));
    }
    for (size_t i = first; fits && *is_copy && i < walls->count; i++) {
        double complex image = zs_fit_apply(fit, zs_complex_of(walls->items[i].bottom.from));
        *is_copy = cabs(image - zs_complex_of(walls->items[i].top.from)) < slack;
    }
    walls->count = *is_copy ? walls->count : first;
    free_ruler(&state);
    return fits;
}

// Lays the bottom over the top, with a twist in radians.
static void line_up(ruler *state, double twist) {
    const zs_moments *top = state->pair->top;
    zs_fit fit = zs_fit_with_twist(state->pair->bottom, top, twist);
    for (int side = 0; side < 2; side++) {
        const ring *own = &state->rings[side];
        double complex turn = side == 0 ? cexp(twist * I) : 1;
        for (size_t i = 0; i < own->count; i++) {
            vertex *at = &own->vertices[i];
            double complex laid = side == 0 ? zs_fit_apply(&fit, at->point) : at->point;
            at->place = (laid - top->centroid) / sqrt(fabs(top->area) / M_PI);
            at->direction = turn * (vertex_at(own, i + 1)->point - at->point) / edge_length(own, i);
        }
    }
}

// A curve with facets of length l, which turn by the angle a, bulges past them by l a / 8.
static void find_landmarks(const ring *own, double tolerance) {
    for (size_t i = 0; i < own->count; i++) {
        vertex *at = &own->vertices[i];
        double turn = at->turn;
        double in = edge_length(own, i + own->count - 1);
        double out = edge_length(own, i);
        if (turn > SURE_CORNER || fmin(in, out) * turn / 8 > CORNER_BULGE * tolerance) {
            at->kind = CORNER;
        } else if (fmax(in, out) > SIDE_IN_FACETS * fmin(in, out) &&
                   fmax(in, out) * turn / 8 > SIDE_BULGE * tolerance) {
            at->kind = out > in ? SIDE_START : SIDE_END;
        }
    }
}

// Lists the landmarks from the kind `least` on, and returns their number.
static size_t list_landmarks(const ring *own, landmark least, size_t *list) {
    size_t count = 0;
    for (size_t i = 0; i < own->count; i++) {
        if (own->vertices[i].kind >= least) {
            list[count++] = i;
        }
    }
    return count;
}

// The sum of the turns from one vertex's two edges to the other's.
static double complex turns_between(const ruler *state, size_t bottom, size_t top) {
    const ring *rings = state->rings;
    return vertex_at(&rings[1], top)->direction * conj(vertex_at(&rings[0], bottom)->direction) +
           vertex_before(&rings[1], top)->direction *
               conj(vertex_before(&rings[0], bottom)->direction);
}

// By how many places the top's list is best turned against the bottom's, or `count` if it never
// has the same kinds.
static size_t best_shift(const ruler *state, size_t *const lists[2], size_t count) {
    size_t best = count;
    double least = INFINITY;
    for (size_t shift = 0; shift < count; shift++) {
        double cost = 0;
        for (size_t i = 0; i < count && cost < least; i++) {
            size_t partner = lists[1][(i + shift) % count];
            const vertex *bottom = &state->rings[0].vertices[lists[0][i]];
            const vertex *top = &state->rings[1].vertices[partner];
            cost += zs_squared_size(bottom->place - top->place) + 2 -
                    creal(turns_between(state, lists[0][i], partner));
            cost = bottom->kind == top->kind ? cost : INFINITY;
        }
        best = cost < least ? shift : best;
        least = fmin(cost, least);
    }
    return best;
}

// Anchors the landmarks from the kind `least` on to each other, and lines the loops up by them. It
// leaves no anchors if they differ, or would twist the walls by over a quarter turn.
static bool pair_landmarks(ruler *state, landmark least) {
    const ring *rings = state->rings;
    size_t *both = calloc(rings[0].count + rings[1].count, sizeof *both);
    if (!both) {
        return false;
    }
    size_t *const lists[2] = {both, both + rings[0].count};
    size_t count = list_landmarks(&rings[0], least, lists[0]);
    bool are_as_many = list_landmarks(&rings[1], least, lists[1]) == count;
    line_up(state, ZS_TWIST_BIAS);
    size_t shift = are_as_many ? best_shift(state, lists, count) : count;
    line_up(state, 0);
    double complex twist = 0;
    bool fits = true;
    for (size_t i = 0; fits && shift < count && i < count; i++) {
        size_t partner = lists[1][(i + shift) % count] + (i + shift < count ? 0 : rings[1].count);
        twist += turns_between(state, lists[0][i], partner);
        fits = zs_array_push(&state->anchors, (anchor){{(double)lists[0][i], (double)partner}});
    }
    if (creal(twist) > 0) {
        line_up(state, carg(twist));
    } else {
        state->anchors.count = 0;
    }
    free(both);
    return fits;
}

// The start from which rulings that go evenly round both loops are shortest.
static anchor even_start(const ruler *state) {
    double complex samples[2][SAMPLES];
    for (int side = 0; side < 2; side++) {
        const ring *own = &state->rings[side];
        double position = 0;
        for (int i = 0; i < SAMPLES; i++) {
            position = position_at(own, own->perimeter * i / SAMPLES, (size_t)position);
            samples[side][i] = point_at(own, position) - own->vertices[0].point;
        }
    }
    double scores[SAMPLES] = {0};
    int best = 0;
    for (int shift = 0; shift < SAMPLES; shift++) {
        for (int i = 0; i < SAMPLES; i++) {
            scores[shift] += creal(conj(samples[0][i]) * samples[1][(i + shift) % SAMPLES]);
        }
        best = scores[shift] > scores[best] ? shift : best;
    }
    // The top of the parabola through the best score and its neighbours.
    double before = scores[best] - scores[(best + SAMPLES - 1) % SAMPLES];
    double after = scores[best] - scores[(best + 1) % SAMPLES];
    double shift = best + (before + after > 0 ? (before - after) / (2 * (before + after)) : 0);
    double length = state->rings[1].perimeter * fmod(shift + SAMPLES, SAMPLES) / SAMPLES;
    return (anchor){{0, snapped(state, position_at(&state->rings[1], length, 0))}};
}

// An edge and the vertex at its start, as warping reads them.
typedef struct step {
    double complex start;
    double complex middle;
    double complex arriving; // The direction of the edge before.
    double complex direction;
    double weight;
} step;

// Which loops advance by an edge.
enum {
    BOTTOM_MOVES = 1,
    TOP_MOVES = 2,
};

static void list_steps(const ring *own, size_t first, size_t count, double weight, step *steps) {
    for (size_t i = 0; i < count; i++) {
        const vertex *at = vertex_at(own, first + i);
        steps[i] = (step){weight * at->place,
                          weight * (at->place + vertex_at(own, first + i + 1)->place) / 2,
                          vertex_before(own, first + i)->direction, at->direction,
                          edge_length(own, first + i) / own->perimeter};
    }
}

// A vertex faces every way between those of its two edges.
static double triangle_cost(const step *edge, const step *apex) {
    double complex from_before = edge->direction * conj(apex->arriving);
    double complex to_after = apex->direction * conj(edge->direction);
    bool is_between =
        cimag(from_before) * cimag(to_after) >= 0 && creal(from_before + to_after) > 0;
    double miss = is_between ? 0 : 2 - 2 * fmax(creal(from_before), creal(to_after));
    return edge->weight * (miss + zs_squared_size(edge->middle - apex->start));
}

static double quad_cost(const step *a, const step *b) {
    return (a->weight + b->weight) *
           (zs_squared_size(a->direction - b->direction) + zs_squared_size(a->middle - b->middle));
}

// Gives each pair of vertices the first move of its cheapest way to the last pair. `costs` has room
// for a row.
static void find_moves(const step *bottom, size_t rows, const step *top, size_t columns,
                       double *costs, uint8_t *moves) {
    for (size_t i = rows; i-- > 0;) {
        double diagonal = 0;
        for (size_t j = columns; j-- > 0;) {
            bool has_bottom = i + 1 < rows;
            bool has_top = j + 1 < columns;
            const double options[4] = {
                has_bottom || has_top ? INFINITY : 0,
                has_bottom ? costs[j] + triangle_cost(&bottom[i], &top[j]) : INFINITY,
                has_top ? costs[j + 1] + triangle_cost(&top[j], &bottom[i]) : INFINITY,
                has_bottom && has_top ? diagonal + quad_cost(&bottom[i], &top[j]) : INFINITY,
            };
            uint8_t best = has_bottom * BOTTOM_MOVES + has_top * TOP_MOVES;
            for (int move = BOTTOM_MOVES; move <= TOP_MOVES; move++) {
                best = options[move] < options[best] ? move : best;
            }
            diagonal = costs[j];
            costs[j] = options[best];
            moves[i * columns + j] = best;
        }
    }
}

// Appends each pair of vertices on the cheapest way from one anchor to just short of another, or
// only the first if there are too many to try.
static bool warp(ruler *state, anchor from, anchor to) {
    size_t rows = (size_t)(to.on[0] - from.on[0]) + 1;
    size_t columns = (size_t)(to.on[1] - from.on[1]) + 1;
    if (rows * columns > MOST_CELLS) {
        return zs_array_push(&state->anchors, from);
    }
    step *steps = calloc(rows + columns, sizeof *steps);
    double *costs = calloc(columns, sizeof *costs);
    uint8_t *moves = calloc(rows, columns);
    bool fits = steps && costs && moves;
    if (fits) {
        bool are_convex =
            fmax(state->rings[0].turning, state->rings[1].turning) < 2 * M_PI + CONVEX_SLACK;
        double weight = are_convex ? CONVEX_PLACE_WEIGHT : PLACE_WEIGHT;
        list_steps(&state->rings[0], (size_t)from.on[0], rows, weight, steps);
        list_steps(&state->rings[1], (size_t)from.on[1], columns, weight, steps + rows);
        find_moves(steps, rows, steps + rows, columns, costs, moves);
    }
    for (size_t i = 0, j = 0; fits && moves[i * columns + j];) {
        fits = zs_array_push(&state->anchors,
                             (anchor){{from.on[0] + (double)i, from.on[1] + (double)j}});
        uint8_t move = moves[i * columns + j];
        i += (move & BOTTOM_MOVES) != 0;
        j += (move & TOP_MOVES) != 0;
    }
    free(steps);
    free(costs);
    free(moves);
    return fits;
}

// A poor start bends only the ends of the way, so the second lap starts from the first's middle.
static bool warp_all_round(ruler *state) {
    anchor start = even_start(state);
    start.on[1] = round(start.on[1]);
    if (!warp(state, start, a_lap_after(state, start))) {
        return false;
    }
    start = state->anchors.count > 0 ? state->anchors.items[state->anchors.count / 2] : start;
    state->anchors.count = 0;
    return warp(state, start, a_lap_after(state, start));
}

// Replaces the anchors by the ways between them.
static bool warp_between_anchors(ruler *state) {
    anchor *fixed = state->anchors.items;
    size_t count = state->anchors.count;
    state->anchors.items = NULL;
    state->anchors.count = state->anchors.capacity = 0;
    bool fits = true;
    for (size_t i = 0; fits && i < count; i++) {
        fits = warp(state, fixed[i], i + 1 < count ? fixed[i + 1] : a_lap_after(state, fixed[0]));
    }
    free(fixed);
    return fits;
}

static vertex *end_of(const ruler *state, anchor own, int side) {
    return vertex_at(&state->rings[side], (size_t)own.on[side]);
}

static bool joins_like_landmarks(const ruler *state, anchor own) {
    return end_of(state, own, 0)->kind &&
           end_of(state, own, 0)->kind == end_of(state, own, 1)->kind;
}

// Warping advances by whole edges, which would leave steps in a twisted curve. So only the anchors
// that join landmarks of one kind stay, and for a landmark with none of those, its first and last.
static void keep_landmarks(ruler *state) {
    anchor *anchors = state->anchors.items;
    size_t count = state->anchors.count;
    for (size_t i = 0; i < count; i++) {
        if (joins_like_landmarks(state, anchors[i])) {
            end_of(state, anchors[i], 0)->is_paired = end_of(state, anchors[i], 1)->is_paired =
                true;
        }
    }
    anchor first = anchors[0];
    anchor before = anchors[count - 1];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        anchor own = anchors[i];
        anchor after = i + 1 < count ? anchors[i + 1] : first;
        bool stays = joins_like_landmarks(state, own);
        for (int side = 0; side < 2; side++) {
            const vertex *end = end_of(state, own, side);
            stays |= end->kind && !end->is_paired &&
                     (end != end_of(state, before, side) || end != end_of(state, after, side));
        }
        anchors[kept] = own;
        kept += stays;
        before = own;
    }
    state->anchors.count = kept > 0 ? kept : 1;
}

static bool has_landmarks(const ring *own) {
    bool has_any = false;
    for (size_t i = 0; i < own->count; i++) {
        has_any |= own->vertices[i].kind != NO_LANDMARK;
    }
    return has_any;
}

static bool anchor_landmarks(ruler *state) {
    find_landmarks(&state->rings[0], state->pair->bottom_tolerance);
    find_landmarks(&state->rings[1], state->pair->top_tolerance);
    if (!has_landmarks(&state->rings[0]) && !has_landmarks(&state->rings[1])) {
        return zs_array_push(&state->anchors, even_start(state));
    }
    bool fits = pair_landmarks(state, SIDE_START);
    if (!fits || state->anchors.count > 0) {
        return fits;
    }
    fits = pair_landmarks(state, CORNER) &&
           (state->anchors.count > 0 ? warp_between_anchors(state) : warp_all_round(state));
    if (fits) {
        keep_landmarks(state);
    }
    return fits;
}

bool zs_rule_by_corners(const zs_loop_pair *pair, zs_loft_walls *walls) {
    ruler state;
    bool fits =
        start_ruler(pair, NULL, &state) && anchor_landmarks(&state) && add_walls(&state, walls);
    free_ruler(&state);
    return fits;
}

bool zs_rule_by_tangents(const zs_loop_pair *pair, zs_loft_walls *walls) {
    ruler state;
    bool fits = start_ruler(pair, NULL, &state);
    if (fits) {
        line_up(&state, 0);
        fits = warp_all_round(&state) && add_walls(&state, walls);
    }
    free_ruler(&state);
    return fits;
}
