// Top down: whole loops are halved by where they lie, and then one loop's walls by their order.
#include "engine/geometry/tables/ruled.h"

#include <stdlib.h>

#include "engine/geometry/tables/bvh.h"
#include "engine/model/arithmetic/ruled.h"

enum {
    // Over a twisted wall's width, its normal may turn by one radian in so many. The distance to it
    // is then too large by about the square of that angle.
    STRIPS_IN_RADIAN = 32,
    MOST_STRIPS = 64, // A wall that asks for more is folded nearly flat.
    FIRST_REACH = 64, // The size over how far a search goes at first: about a brick of an export.
    LOOP_SIZE = 4,    // As an item of a BVH: its x and y, and the bits of its range of walls.
};

// In radians. A sharper turn is a corner, even between walls that are narrow enough for facets.
static const double MOST_BEND = 0.3;

// The walls of a node, which are those of `loop_count` loops, or if that is 0 a part of one.
typedef struct range {
    size_t first_wall;
    size_t end_wall;
    size_t first_loop;
    size_t loop_count;
    size_t parent;
    double height;
} range;

typedef struct builder {
    zs_loft_walls strips;         // Of all the storeys.
    ZS_ARRAY(size_t) loop_starts; // Among those, and lastly their count.
    ZS_ARRAY(float) bends;        // Two for each strip.
    ZS_ARRAY(range) nodes;
    ZS_ARRAY(float) loops; // Of one storey.
} builder;

static double complex edge_vector(zs_edge edge) {
    return zs_complex_of(edge.to) - zs_complex_of(edge.from);
}

static zs_edge part_of(zs_edge edge, int place, int count) {
    return (zs_edge){zs_edge_point(edge, (double)place / count),
                     zs_edge_point(edge, (double)(place + 1) / count)};
}

// By how much the rulings at a wall's two sides differ, across it. It is zero for a flat one.
static double twist_of(const zs_loft_wall *wall) {
    double complex bottom = edge_vector(wall->bottom);
    double complex top = edge_vector(wall->top);
    double area = fabs(cimag(top * conj(bottom)));
    return area > 0 ? 2 * area / cabs(bottom + top) : 0;
}

// The shortest way up a wall, from its floor to its ceiling.
static double least_slant(const zs_loft_wall *wall, double height) {
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < 4; i++) {
        double complex edge = edge_vector(i < 2 ? wall->bottom : wall->top);
        double complex ruling = edge_vector(i % 2 ? (zs_edge){wall->bottom.to, wall->top.to}
                                                  : (zs_edge){wall->bottom.from, wall->top.from});
        double lean = cimag(ruling * conj(edge)) / cabs(edge); // NaN at a tip, and passed over.
        low = fmin(low, lean);
        high = fmax(high, lean);
    }
    return hypot(height, fmax(fmax(low, -high), 0));
}

static bool add_strips(const zs_loft_wall *wall, double height, zs_loft_walls *strips) {
    double angle = twist_of(wall) / least_slant(wall, height);
    int count = (int)fmax(ceil(fmin(STRIPS_IN_RADIAN * angle, MOST_STRIPS)), 1);
    bool fits = true;
    for (int i = 0; fits && i < count; i++) {
        fits = zs_array_push(
            strips, (zs_loft_wall){part_of(wall->bottom, i, count), part_of(wall->top, i, count)});
    }
    return fits;
}

// A circle's tangent at a vertex shares the turn among its two chords by their lengths. A wall that
// is too wide to be a facet stays flat, and leaves all of the turn to the other.
static void share_turn(const zs_loft_wall *before, const zs_loft_wall *after, double tolerance,
                       float *end, float *start) {
    double complex in = (edge_vector(before->bottom) + edge_vector(before->top)) / 2;
    double complex out = (edge_vector(after->bottom) + edge_vector(after->top)) / 2;
    double turn = carg(out * conj(in));
    double widths[2] = {cabs(in), cabs(out)};
    for (int i = 0; i < 2; i++) {
        // Twice the tolerance, since where only one section has a vertex its whole turn comes at
        // once.
        bool is_facet = fabs(turn) < MOST_BEND && widths[i] * fabs(turn) / 8 < 2 * tolerance;
        widths[i] = is_facet ? widths[i] : 0;
    }
    double per_width = widths[0] + widths[1] > 0 ? turn / (widths[0] + widths[1]) : 0;
    *end = (float)tan(per_width * widths[0]);
    *start = (float)-tan(per_width * widths[1]);
}

// For the last loop of strips, which starts at `first`.
static bool add_bends(builder *state, size_t first, double tolerance) {
    size_t end = state->strips.count;
    if (!zs_array_reserve(&state->bends, 2 * end)) {
        return false;
    }
    for (size_t i = first; i < end; i++) {
        size_t next = i + 1 < end ? i + 1 : first;
        share_turn(&state->strips.items[i], &state->strips.items[next], tolerance,
                   &state->bends.items[2 * i + 1], &state->bends.items[2 * next]);
    }
    return true;
}

static bool closes(const zs_loft_wall *first, const zs_loft_wall *last) {
    return zs_complex_of(first->bottom.from) == zs_complex_of(last->bottom.to) &&
           zs_complex_of(first->top.from) == zs_complex_of(last->top.to);
}

static bool list_loops(builder *state, const zs_loft_walls *walls) {
    state->loops.count = 0;
    bool fits = zs_array_reserve(&state->loops, LOOP_SIZE * walls->count);
    for (uint32_t first = 0, last = 0; fits && last < walls->count; last++) {
        if (closes(&walls->items[first], &walls->items[last])) {
            zs_point2 place = walls->items[first].bottom.from;
            const float item[LOOP_SIZE] = {(float)place.x, (float)place.y, zs_bits_float(first),
                                           zs_bits_float(last + 1)};
            memcpy(state->loops.items + state->loops.count, item, sizeof item);
            state->loops.count += LOOP_SIZE;
            first = last + 1;
        }
    }
    return fits;
}

static void write_loop(const void *loops, size_t index, float *item) {
    memcpy(item, (const float *)loops + LOOP_SIZE * index, LOOP_SIZE * sizeof *item);
}

static void bound_loop(const float *item, float box[6]) {
    memcpy(box, (float[]){item[0], item[1], 0, item[0], item[1], 0}, 6 * sizeof *box);
}

// Adds its root, and its loops in the order of a BVH, so that each half lies together.
static bool add_storey(builder *state, const zs_storey *storey, zs_error *error) {
    if (!list_loops(state, storey->walls)) {
        return zs_fail_memory(error);
    }
    zs_items items = {state->loops.items, state->loops.count / LOOP_SIZE,
                      LOOP_SIZE,          write_loop,
                      bound_loop,         "loops"};
    range root = {state->strips.count, .first_loop = state->loop_starts.count,
                  .loop_count = items.count, .height = storey->ceiling - storey->floor};
    zs_table_builder sorted;
    bool ok = zs_table_build_bvh(&items, &sorted, error);
    bool fits = ok;
    for (size_t i = 0; fits && i < items.count; i++) {
        const float *loop = zs_hierarchy_items(sorted.numbers) + LOOP_SIZE * i;
        size_t first = state->strips.count;
        fits = zs_array_push(&state->loop_starts, first);
        for (size_t j = zs_float_bits(loop[2]); fits && j < zs_float_bits(loop[3]); j++) {
            fits = add_strips(&storey->walls->items[j], root.height, &state->strips);
        }
        fits = fits && add_bends(state, first, storey->tolerance);
    }
    free(sorted.numbers);
    root.end_wall = state->strips.count;
    return ok && ((fits && zs_array_push(&state->nodes, root)) || zs_fail_memory(error));
}

static bool add_halves(builder *state, size_t node) {
    range whole = state->nodes.items[node];
    size_t loops = whole.loop_count / 2;
    size_t middle = loops > 0 ? state->loop_starts.items[whole.first_loop + loops]
                              : (whole.first_wall + whole.end_wall) / 2;
    range lower = {whole.first_wall, middle, whole.first_loop, loops, node, whole.height};
    range upper = {
        middle, whole.end_wall, whole.first_loop + loops, loops > 0 ? whole.loop_count - loops : 0,
        node,   whole.height};
    return zs_array_push(&state->nodes, lower) && zs_array_push(&state->nodes, upper);
}

// That of whole loops has no length, so that no ray crosses it, and lies at their middle.
static zs_loft_wall chord_of(const zs_loft_wall *walls, size_t count, bool is_closed) {
    if (!is_closed) {
        return (zs_loft_wall){{walls[0].bottom.from, walls[count - 1].bottom.to},
                              {walls[0].top.from, walls[count - 1].top.to}};
    }
    zs_point2 bottom = {0};
    zs_point2 top = {0};
    for (size_t i = 0; i < count; i++) {
        bottom = zs_edge_point((zs_edge){bottom, walls[i].bottom.from}, 1 / (double)(i + 1));
        top = zs_edge_point((zs_edge){top, walls[i].top.from}, 1 / (double)(i + 1));
    }
    return (zs_loft_wall){{bottom, bottom}, {top, top}};
}

// Its sides lie along the rulings' mean direction.
static void fit_slab(const zs_loft_wall *walls, size_t count, float slack, float slab[4]) {
    double complex travel = 0;
    for (size_t i = 0; i < count; i++) {
        travel += edge_vector((zs_edge){walls[i].bottom.from, walls[i].top.from}) +
                  edge_vector((zs_edge){walls[i].bottom.to, walls[i].top.to});
    }
    double complex normal = travel == 0 ? 1 : travel * I / cabs(travel);
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        const zs_point2 corners[] = {walls[i].bottom.from, walls[i].bottom.to, walls[i].top.from,
                                     walls[i].top.to};
        for (size_t j = 0; j < ZS_COUNT_OF(corners); j++) {
            double place = corners[j].x * creal(normal) + corners[j].y * cimag(normal);
            low = fmin(low, place);
            high = fmax(high, place);
        }
    }
    const float numbers[] = {creal(normal), cimag(normal), (low + high) / 2,
                             (high - low) / 2 + slack};
    memcpy(slab, numbers, sizeof numbers);
}

// Each ruling is measured from one ruling of the chord. Their distance is then convex in the
// height, so a radius that holds it at the floor and the ceiling holds it between.
static void fit_capsule(const builder *state, const range *own, float slack, float *capsule) {
    const zs_loft_wall *walls = state->strips.items + own->first_wall;
    size_t count = own->end_wall - own->first_wall;
    zs_loft_wall chord = chord_of(walls, count, own->loop_count > 0);
    double complex lower = edge_vector(chord.bottom);
    double complex upper = edge_vector(chord.top);
    double radii[2] = {0}; // These three are squared.
    double travel = 0;
    for (size_t i = 0; i <= count; i++) {
        double complex foot =
            zs_complex_of(i < count ? walls[i].bottom.from : walls[i - 1].bottom.to);
        double complex head = zs_complex_of(i < count ? walls[i].top.from : walls[i - 1].top.to);
        travel = fmax(travel, zs_squared_size(head - foot));
        foot -= zs_complex_of(chord.bottom.from);
        head -= zs_complex_of(chord.top.from);
        double along = creal(foot * conj(lower) + head * conj(upper)) /
                       (zs_squared_size(lower) + zs_squared_size(upper));
        along = along > 0 ? fmin(along, 1) : 0;
        radii[0] = fmax(radii[0], zs_squared_size(foot - along * lower));
        radii[1] = fmax(radii[1], zs_squared_size(head - along * upper));
    }
    const double ends[5][2] = {
        {chord.bottom.from.x, chord.top.from.x},
        {chord.bottom.from.y, chord.top.from.y},
        {chord.bottom.to.x, chord.top.to.x},
        {chord.bottom.to.y, chord.top.to.y},
        {sqrt(radii[0]) + slack, sqrt(radii[1]) + slack},
    };
    for (size_t i = 0; i < ZS_COUNT_OF(ends); i++) {
        capsule[2 * i] = (float)ends[i][0];
        capsule[2 * i + 1] = (float)(ends[i][1] - ends[i][0]);
    }
    capsule[ZS_CAPSULE_SECANT] = (float)sqrt(1 + travel / (own->height * own->height));
    fit_slab(walls, count, slack, capsule + ZS_CAPSULE_SLAB);
    capsule[ZS_CAPSULE_PROJECTIONS] = twist_of(&chord) > slack ? 2 : 1;
    memcpy(capsule + ZS_CAPSULE_BENDS, state->bends.items + 2 * own->first_wall,
           2 * sizeof *capsule);
    capsule[ZS_CAPSULE_PARENT] = (float)own->parent;
}

static zs_box box_around(const zs_loft_walls *walls, double bottom, double top) {
    zs_box box = {{INFINITY, INFINITY, bottom}, {-INFINITY, -INFINITY, top}};
    for (size_t i = 0; i < 2 * walls->count; i++) {
        zs_point2 p = i % 2 ? walls->items[i / 2].top.from : walls->items[i / 2].bottom.from;
        box = (zs_box){{fmin(box.low[0], p.x), fmin(box.low[1], p.y), bottom},
                       {fmax(box.high[0], p.x), fmax(box.high[1], p.y), top}};
    }
    return box;
}

static bool write_table(builder *state, const zs_storey *storeys, size_t count,
                        zs_table_builder *table) {
    // Siblings must differ in their last bit alone, so an odd number of roots leaves a gap.
    size_t node_count = 2 * state->strips.count - count + count % 2;
    table->count = ZS_HIERARCHY_HEADER + count + 1 + ZS_CAPSULE_SIZE * node_count;
    float *numbers = table->numbers = calloc(table->count, sizeof *numbers);
    if (!numbers || (count % 2 && !zs_array_push(&state->nodes, (range){0})) ||
        !zs_array_push(&state->loop_starts, state->strips.count)) {
        return false;
    }
    numbers[ZS_HIERARCHY_COUNT] = (float)count;
    float *floors = numbers + ZS_HIERARCHY_HEADER;
    for (size_t i = 0; i <= count; i++) {
        floors[i] = (float)(i < count ? storeys[i].floor : storeys[i - 1].ceiling);
        // A storey too low for floats must still have a height to divide by.
        floors[i] =
            i > 0 && floors[i] <= floors[i - 1] ? nextafterf(floors[i - 1], INFINITY) : floors[i];
    }
    table->box = box_around(&state->strips, floors[0], floors[count]);
    numbers[ZS_HIERARCHY_SETTING] = (float)(zs_box_longest_side(&table->box) / FIRST_REACH);
    for (int axis = 0; axis < 3; axis++) {
        numbers[ZS_HIERARCHY_SLACK] +=
            ZS_ROUNDING * (float)fmax(-table->box.low[axis], table->box.high[axis]);
    }
    for (size_t node = 0; node < state->nodes.count; node++) {
        range own = state->nodes.items[node];
        float *capsule = (float *)zs_ruled_capsule(numbers, (unsigned)node);
        if (own.end_wall > own.first_wall) {
            fit_capsule(state, &own, numbers[ZS_HIERARCHY_SLACK], capsule);
        }
        if (own.end_wall > own.first_wall + 1) {
            capsule[ZS_CAPSULE_CHILDREN] = (float)state->nodes.count;
            if (!add_halves(state, node)) {
                return false;
            }
        }
    }
    return true;
}

bool zs_ruled_table(const zs_storey *storeys, size_t count, zs_table_builder *table,
                    zs_error *error) {
    *table = (zs_table_builder){0};
    builder state = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_storey(&state, &storeys[i], error) &&
             (2 * state.strips.count <= ZS_MOST_ITEMS ||
              zs_fail(error, "the walls are over the limit of %zu", ZS_MOST_ITEMS / 2));
    }
    ok = ok && (write_table(&state, storeys, count, table) || zs_fail_memory(error));
    free(state.strips.items);
    free(state.loop_starts.items);
    free(state.bends.items);
    free(state.nodes.items);
    free(state.loops.items);
    return ok;
}
