// Splits each triangle where other patches meet it, by a binary space partition, and keeps the
// pieces that have the solid on just one side. Rounding leaves cracks between the pieces, so they
// give only the distance, and the whole bodies still give the sign.
#include "engine/geometry/mesh/unite.h"

#include <stdlib.h>

#include "engine/base/sets.h"
#include "engine/geometry/tables/bvh.h"
#include "engine/geometry/tables/triangles.h"
#include "engine/model/arithmetic/triangles.h"

enum {
    NUMBER_PLACE = 9, // An item has its triangle's number in place of a normal.
    FEW_CUTS = 8,     // More are first halved by their middle, which keeps the partition shallow.
    MOST_DEPTH = 60,
    MOST_CORNERS = MOST_DEPTH + 4, // A split adds at most one.
    STEPS_BETWEEN_REPORTS = 1024,
    TANGLE_PROBES = 256, // They find a hidden hundredth of a mesh's triangles 9 times in 10.
    CRACK_IN_SLACKS = 4, // The widest crack between bodies that is closed.
};

static const uint32_t MIXED = UINT32_MAX;

typedef struct polygon {
    zs_vector corners[MOST_CORNERS];
    int count;
} polygon;

typedef struct plane {
    zs_vector point;
    zs_vector normal;
} plane;

// Where another triangle meets the one that is being split.
typedef struct cut {
    zs_vector ends[2];
} cut;

// A convex part of a triangle. With no corners, it stands for a whole region.
typedef struct piece {
    zs_vector middle;
    uint32_t triangle;
    uint32_t body;
    uint32_t first_corner;
    uint32_t corner_count;
} piece;

typedef struct body {
    double volume; // Negative if it faces inward.
    size_t first_piece;
    size_t piece_count;
    bool is_settled;
    bool is_turned;
} body;

typedef struct uniter {
    zs_soup *soup;
    uint32_t count; // Of triangles.
    const zs_progress *progress;
    zs_error *error;
    size_t steps;
    zs_topology topology;
    zs_table_builder shells;
    double slack;           // Faces that are closer than this touch.
    uint32_t *node_patches; // For each node of `shells`, the patch of all its triangles, or MIXED.
    uint32_t *regions;      // Sets of joined triangles that nothing meets. MIXED for the others.
    bool *is_shown;         // For each region.
    body *bodies;
    ZS_ARRAY(cut) cuts; // A stack of the lists of the partition's open nodes.
    ZS_ARRAY(piece) pieces;
    zs_soup visible; // It has the soup's vertices, and then the pieces' corners.
    bool hides_any;
    bool is_tangled; // A body passes through itself, so a patch is cut by its own triangles too.
} uniter;

static bool keep_going(uniter *state) {
    return ++state->steps % STEPS_BETWEEN_REPORTS != 0 ||
           zs_progress_report(state->progress, "import", 0, state->error);
}

static zs_vector corner_of(const uniter *state, uint32_t triangle, int corner) {
    return zs_soup_position(state->soup, state->soup->corners.items[3 * (size_t)triangle + corner]);
}

static plane plane_of(const uniter *state, uint32_t triangle) {
    zs_vector a = corner_of(state, triangle, 0);
    zs_vector b = corner_of(state, triangle, 1);
    zs_vector c = corner_of(state, triangle, 2);
    return (plane){zs_vector_scale(zs_vector_add(a, zs_vector_add(b, c)), 1.0 / 3),
                   zs_vector_unit(zs_triangle_normal(a, b, c))};
}

static void write_triangle(const void *context, size_t index, float *item) {
    for (int i = 0; i < 3; i++) {
        zs_vector_store(item, i, corner_of(context, (uint32_t)index, i));
    }
    zs_vector_store(item, 3, (zs_vector){.x = (double)index});
}

static float *item_at(const uniter *state, unsigned place) {
    return (float *)zs_hierarchy_items(state->shells.numbers) + ZS_TRIANGLE_SIZE * (size_t)place;
}

static uint32_t triangle_at(const uniter *state, unsigned place) {
    return (uint32_t)item_at(state, place)[NUMBER_PLACE];
}

static void label_nodes(const uniter *state) {
    const float *table = state->shells.numbers;
    unsigned leaves = zs_hierarchy_leaves(table);
    uint32_t *labels = state->node_patches;
    for (unsigned leaf = leaves; leaf < 2 * leaves; leaf++) {
        unsigned first = zs_hierarchy_first(table, leaf);
        for (unsigned i = first; i < zs_hierarchy_first(table, leaf + 1); i++) {
            uint32_t patch = state->topology.patches[triangle_at(state, i)];
            labels[leaf] = i == first || labels[leaf] == patch ? patch : MIXED;
        }
    }
    for (unsigned node = leaves - 1; node > 0; node--) {
        labels[node] = labels[2 * node] == labels[2 * node + 1] ? labels[2 * node] : MIXED;
    }
}

// 0 within `slack` of the plane.
static double height_over(plane base, zs_vector p, double slack) {
    double height = zs_vector_dot(zs_vector_subtract(p, base.point), base.normal);
    return fabs(height) > slack ? height : 0;
}

static zs_vector crossing(zs_vector a, double height_a, zs_vector b, double height_b) {
    return zs_vector_along(a, zs_vector_subtract(b, a), height_a / (height_a - height_b));
}

// Leaves what is above the plane. False if nothing is.
static bool trim_cut(cut *own, plane base, double slack) {
    double from = height_over(base, own->ends[0], slack);
    double to = height_over(base, own->ends[1], slack);
    if (from * to < 0) {
        own->ends[to < 0] = crossing(own->ends[0], from, own->ends[1], to);
    }
    return from > 0 || to > 0;
}

static void trim_polygon(const polygon *whole, plane base, polygon *part) {
    part->count = 0;
    for (int i = 0; i < whole->count; i++) {
        zs_vector a = whole->corners[i];
        zs_vector b = whole->corners[(i + 1) % whole->count];
        double from = height_over(base, a, 0);
        double to = height_over(base, b, 0);
        if (from >= 0 && part->count < MOST_CORNERS) {
            part->corners[part->count++] = a;
        }
        if (from * to < 0 && part->count < MOST_CORNERS) {
            part->corners[part->count++] = crossing(a, from, b, to);
        }
    }
}

// A triangle that lies in the plane makes no cut: its neighbours outline where it touches.
static bool find_cut(const uniter *state, const polygon *own, plane base, const float *other,
                     cut *found) {
    zs_vector ends[3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        zs_vector a = zs_vector_load(other, i);
        zs_vector b = zs_vector_load(other, (i + 1) % 3);
        double from = height_over(base, a, state->slack);
        double to = height_over(base, b, state->slack);
        if (from == 0 || from * to < 0) {
            ends[count++] = from == 0 ? a : crossing(a, from, b, to);
        }
    }
    if (count != 2) {
        return false;
    }
    *found = (cut){{ends[0], ends[1]}};
    bool meets = true;
    for (int i = 0; meets && i < 3; i++) {
        zs_vector along = zs_vector_subtract(own->corners[(i + 1) % 3], own->corners[i]);
        zs_vector inward = zs_vector_unit(zs_vector_cross(base.normal, along));
        plane side = {zs_vector_along(own->corners[i], inward, -state->slack), inward};
        meets = trim_cut(found, side, 0);
    }
    return meets;
}

// Neighbours in a patch meet without crossing.
static bool may_cut(const uniter *state, uint32_t triangle, uint32_t other) {
    if (state->topology.patches[triangle] != state->topology.patches[other]) {
        return true;
    }
    const uint32_t *corners = state->soup->corners.items;
    bool is_apart = state->is_tangled;
    for (int i = 0; is_apart && i < 9; i++) {
        is_apart = corners[3 * (size_t)triangle + i / 3] != corners[3 * (size_t)other + i % 3];
    }
    return is_apart;
}

static bool list_cuts(uniter *state, uint32_t triangle, const polygon *own) {
    const float *table = state->shells.numbers;
    const zs_vector *at = own->corners;
    zs_vector room = {state->slack, state->slack, state->slack};
    zs_vector low = zs_vector_subtract(zs_vector_min(at[0], zs_vector_min(at[1], at[2])), room);
    zs_vector high = zs_vector_add(zs_vector_max(at[0], zs_vector_max(at[1], at[2])), room);
    uint32_t patch = state->topology.patches[triangle];
    plane base = plane_of(state, triangle);
    unsigned leaves = zs_hierarchy_leaves(table);
    bool fits = true;
    state->cuts.count = 0;
    for (unsigned node = 1; fits && node;) {
        const float *box = zs_hierarchy_box(table, node);
        bool touches = (state->is_tangled || state->node_patches[node] != patch) &&
                       box[0] <= high.x && box[1] <= high.y && box[2] <= high.z &&
                       box[3] >= low.x && box[4] >= low.y && box[5] >= low.z;
        if (touches && node >= leaves) {
            unsigned end = zs_hierarchy_first(table, node + 1);
            for (unsigned i = zs_hierarchy_first(table, node); fits && i < end; i++) {
                cut found;
                fits = !may_cut(state, triangle, triangle_at(state, i)) ||
                       !find_cut(state, own, base, item_at(state, i), &found) ||
                       zs_array_push(&state->cuts, found);
            }
        }
        node = touches && node < leaves ? 2 * node : zs_hierarchy_skip(node);
    }
    return fits || zs_fail_memory(state->error);
}

static bool add_piece(uniter *state, uint32_t triangle, const polygon *own) {
    if (state->pieces.count == ZS_MOST_ITEMS) {
        return zs_fail(state->error, "the bodies cut each other into over %zu pieces",
                       ZS_MOST_ITEMS);
    }
    piece added = {own->count > 0 ? (zs_vector){0} : plane_of(state, triangle).point, triangle,
                   state->topology.bodies[triangle], zs_soup_vertices(&state->visible),
                   (uint32_t)own->count};
    bool fits = true;
    for (int i = 0; fits && i < own->count; i++) {
        added.middle = zs_vector_along(added.middle, own->corners[i], 1.0 / own->count);
        fits = zs_soup_add_vertex(&state->visible, own->corners[i]);
    }
    return (fits && zs_array_push(&state->pieces, added)) || zs_fail_memory(state->error);
}

// A plane through the middle of the cuts, if it leaves at most seven eighths on each side.
static bool find_halving_plane(const cut *cuts, size_t count, plane *found) {
    zs_vector low = cuts[0].ends[0];
    zs_vector high = low;
    zs_vector mean = {0};
    for (size_t i = 0; i < count; i++) {
        zs_vector middle = zs_vector_scale(zs_vector_add(cuts[i].ends[0], cuts[i].ends[1]), 0.5);
        low = zs_vector_min(low, middle);
        high = zs_vector_max(high, middle);
        mean = zs_vector_along(mean, middle, 1 / (double)count);
    }
    zs_vector size = zs_vector_subtract(high, low);
    int axis = size.z > fmax(size.x, size.y) ? 2 : size.y > size.x;
    *found = (plane){mean, {axis == 0, axis == 1, axis == 2}};
    size_t above = 0;
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double from = height_over(*found, cuts[i].ends[0], 0);
        double to = height_over(*found, cuts[i].ends[1], 0);
        above += from > 0 || to > 0;
        below += from < 0 || to < 0;
    }
    return above > 0 && below > 0 && above <= count - count / 8 && below <= count - count / 8;
}

// Rounding decides which cuts reach such a piece, so it may run from a visible place to a hidden
// one.
static bool is_sliver(const polygon *own, double slack) {
    double twice_area = 0;
    double length = 0;
    for (int i = 1; i < own->count; i++) {
        const zs_vector *at = own->corners;
        twice_area += zs_vector_length(zs_triangle_normal(at[0], at[i - 1], at[i]));
        length = fmax(length, zs_vector_distance(at[0], at[i]));
    }
    return twice_area <= slack * length;
}

// Splits by the cuts from `first` on.
// NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it.
static bool split(uniter *state, uint32_t triangle, const polygon *own, size_t first, int depth) {
    size_t end = state->cuts.count;
    if (depth > 0 && is_sliver(own, state->slack)) {
        return true;
    }
    if (first == end || depth == MOST_DEPTH) {
        return keep_going(state) && add_piece(state, triangle, own);
    }
    plane base;
    size_t used = end;
    if (end - first <= FEW_CUTS ||
        !find_halving_plane(state->cuts.items + first, end - first, &base)) {
        used = first + (end - first) / 2;
        const zs_vector *ends = state->cuts.items[used].ends;
        base =
            (plane){ends[0], zs_vector_unit(zs_vector_cross(plane_of(state, triangle).normal,
                                                            zs_vector_subtract(ends[1], ends[0])))};
    }
    bool ok = true;
    for (int side = 0; ok && side < 2; side++) {
        for (size_t i = first; ok && i < end; i++) {
            cut part = state->cuts.items[i];
            ok = i == used || !trim_cut(&part, base, state->slack / 16) ||
                 zs_array_push(&state->cuts, part) || zs_fail_memory(state->error);
        }
        polygon part;
        trim_polygon(own, base, &part);
        ok = ok && split(state, triangle, &part, end, depth + 1);
        state->cuts.count = end;
        base.normal = zs_vector_scale(base.normal, -1);
    }
    return ok;
}

// A cut with no length has no line to split by.
static void drop_points(uniter *state, zs_vector normal) {
    size_t kept = 0;
    for (size_t i = 0; i < state->cuts.count; i++) {
        cut own = state->cuts.items[i];
        zs_vector across = zs_vector_cross(normal, zs_vector_subtract(own.ends[1], own.ends[0]));
        state->cuts.items[kept] = own;
        kept += zs_vector_length(across) > state->slack / 16;
    }
    state->cuts.count = kept;
}

static bool make_pieces(uniter *state) {
    polygon own = {.count = 3};
    bool ok = true;
    for (uint32_t triangle = 0; ok && triangle < state->count; triangle++) {
        for (int i = 0; i < 3; i++) {
            own.corners[i] = corner_of(state, triangle, i);
        }
        zs_vector normal = plane_of(state, triangle).normal;
        state->regions[triangle] = MIXED;
        if (zs_vector_dot(normal, normal) == 0) {
            continue;
        }
        ok = keep_going(state) && list_cuts(state, triangle, &own);
        if (ok && state->cuts.count == 0) {
            state->regions[triangle] = triangle;
        } else if (ok) {
            drop_points(state, normal);
            ok = split(state, triangle, &own, 0, 0);
        }
    }
    for (uint32_t corner = 0; ok && corner < 3 * state->count; corner++) {
        int32_t twin = state->topology.twins[corner];
        if (twin > (int32_t)corner && state->regions[corner / 3] != MIXED &&
            state->regions[twin / 3] != MIXED) {
            zs_set_join(state->regions, corner / 3, (uint32_t)twin / 3);
        }
    }
    own.count = 0;
    for (uint32_t triangle = 0; ok && triangle < state->count; triangle++) {
        ok = state->regions[triangle] != triangle || add_piece(state, triangle, &own);
    }
    return ok;
}

// As zs_box_walk_next, for the ray of zs_triangle_crossing.
static unsigned next_on_ray(const float *table, unsigned leaf, zs_triple p) {
    return zs_box_walk_next(table, leaf, p, (zs_triple){INFINITY, p.y, p.z});
}

// How often the settled bodies that are no cavities wind round the point: as they now face, and as
// the file had them.
static int wind_settled(const uniter *state, zs_vector point, int *as_given) {
    const float *table = state->shells.numbers;
    zs_triple p = zs_vector_rounded(point);
    int winding = 0;
    *as_given = 0;
    for (unsigned leaf = 0; (leaf = next_on_ray(table, leaf, p));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            const body *owner = &state->bodies[state->topology.bodies[triangle_at(state, i)]];
            if (owner->is_settled && (owner->volume < 0) == owner->is_turned) {
                int sense = zs_triangle_crossing(item_at(state, i), p);
                *as_given += sense;
                winding += owner->is_turned ? -sense : sense;
            }
        }
    }
    return winding;
}

// An enclosed body is turned with the one round it, so that a mirrored body keeps its cavities.
static bool settle(uniter *state, body *own) {
    bool is_enclosed = true;
    int vote = 0;
    for (size_t i = 0; is_enclosed && i < own->piece_count; i++) {
        const piece *part = &state->pieces.items[own->first_piece + i];
        zs_vector normal = plane_of(state, part->triangle).normal;
        zs_vector outside =
            zs_vector_along(part->middle, normal, copysign(state->slack, own->volume));
        int as_given = 0;
        is_enclosed = wind_settled(state, outside, &as_given) != 0;
        vote += as_given;
        if (!keep_going(state)) {
            return false;
        }
    }
    own->is_turned = is_enclosed ? vote < 0 : own->volume < 0;
    own->is_settled = true;
    return true;
}

// Those of the largest body come first.
static int compare_pieces(const void *left, const void *right, void *bodies) {
    const piece *a = left;
    const piece *b = right;
    double more = fabs(((body *)bodies)[a->body].volume) - fabs(((body *)bodies)[b->body].volume);
    if (a->body != b->body) {
        return more > 0 || (more == 0 && a->body < b->body) ? -1 : 1;
    }
    return a->triangle != b->triangle ? (a->triangle < b->triangle ? -1 : 1)
                                      : (a->first_corner < b->first_corner ? -1 : 1);
}

static bool turn_bodies(uniter *state, zs_defects *defects) {
    for (uint32_t i = 0; i < state->count; i++) {
        uint32_t owner = state->topology.bodies[i];
        zs_vector a = corner_of(state, i, 0);
        state->bodies[owner].volume +=
            zs_vector_dot(zs_triangle_normal(a, corner_of(state, i, 1), corner_of(state, i, 2)),
                          zs_vector_subtract(a, corner_of(state, owner, 0)));
    }
    if (state->pieces.count > 0) {
        qsort_r(state->pieces.items, state->pieces.count, sizeof(piece), compare_pieces,
                state->bodies);
    }
    for (size_t i = state->pieces.count; i-- > 0;) {
        body *owner = &state->bodies[state->pieces.items[i].body];
        owner->first_piece = i;
        owner->piece_count++;
    }
    for (size_t i = 0; i < state->pieces.count; i++) {
        body *owner = &state->bodies[state->pieces.items[i].body];
        if (!owner->is_settled && !settle(state, owner)) {
            return false;
        }
        defects->turned_bodies += owner->first_piece == i && owner->is_turned;
    }
    for (unsigned i = 0; i < state->count; i++) {
        uint32_t triangle = triangle_at(state, i);
        if (state->bodies[state->topology.bodies[triangle]].is_turned) {
            zs_soup_flip(state->soup, triangle);
            write_triangle(state, triangle, item_at(state, i));
        }
    }
    return true;
}

// 1 if the solid lies only behind this point of a triangle, -1 if only before it, and otherwise 0.
static int facing(const uniter *state, zs_vector point, zs_vector normal) {
    bool holds[2];
    for (int side = 0; side < 2; side++) {
        zs_vector p = zs_vector_along(point, normal, side ? state->slack : -state->slack);
        holds[side] = zs_shells_hold(state->shells.numbers, zs_vector_rounded(p),
                                     (float)(CRACK_IN_SLACKS * state->slack));
    }
    return holds[0] - holds[1];
}

static bool show(uniter *state, uint32_t a, uint32_t b, uint32_t c, int sense) {
    state->hides_any |= sense == 0;
    return sense == 0 ||
           zs_soup_add_triangle(&state->visible, a, sense > 0 ? b : c, sense > 0 ? c : b) ||
           zs_fail_memory(state->error);
}

// One look shows a whole region. It cannot hide one, since a body may pass through itself there.
static bool show_visible(uniter *state) {
    bool ok = true;
    for (size_t i = 0; ok && i < state->pieces.count; i++) {
        const piece *own = &state->pieces.items[i];
        int sense = facing(state, own->middle, plane_of(state, own->triangle).normal);
        sense *= own->corner_count > 0 && state->bodies[own->body].is_turned ? -1 : 1;
        state->is_shown[own->triangle] = sense > 0;
        ok = keep_going(state);
        for (uint32_t j = 2, first = own->first_corner; ok && j < own->corner_count; j++) {
            ok = show(state, first, first + j - 1, first + j, sense);
        }
    }
    for (uint32_t i = 0; ok && i < state->count; i++) {
        if (state->regions[i] != MIXED) {
            const uint32_t *own = state->soup->corners.items + 3 * (size_t)i;
            plane base = plane_of(state, i);
            bool is_shown = state->is_shown[zs_set_find(state->regions, i)];
            ok = keep_going(state) && show(state, own[0], own[1], own[2],
                                           is_shown ? 1 : facing(state, base.point, base.normal));
        }
    }
    return ok;
}

// Whether one body winds round the point. `table` is `shells`, unless there is just one patch.
static bool body_winds(const uniter *state, const float *table, uint32_t owner, zs_vector point) {
    zs_triple p = zs_vector_rounded(point);
    int winding = 0;
    for (unsigned leaf = 0; (leaf = next_on_ray(table, leaf, p));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            if (state->topology.patch_count == 1 ||
                state->topology.bodies[triangle_at(state, i)] == owner) {
                winding += zs_triangle_crossing(
                    zs_hierarchy_items(table) + ZS_TRIANGLE_SIZE * (size_t)i, p);
            }
        }
    }
    return winding != 0;
}

// Searching every patch for its own crossings would slow every import. So some triangles are first
// tried for having their own body on both sides.
static bool finds_tangle(const uniter *state, const float *table) {
    double step = CRACK_IN_SLACKS * table[ZS_HIERARCHY_SLACK];
    bool is_hidden = false;
    for (uint32_t i = 0; !is_hidden && i < TANGLE_PROBES; i++) {
        uint32_t triangle = (uint32_t)((uint64_t)i * state->count / TANGLE_PROBES);
        uint32_t owner = state->topology.bodies[triangle];
        plane base = plane_of(state, triangle);
        // A small mesh's triangles are each tried many times, on the way to each corner in turn.
        zs_vector out = zs_vector_subtract(corner_of(state, triangle, (int)(i % 3)), base.point);
        base.point = zs_vector_along(base.point, out, 0.9 * fmod(i * M_SQRT2, 1));
        is_hidden =
            zs_vector_length(base.normal) > 0 &&
            body_winds(state, table, owner, zs_vector_along(base.point, base.normal, step)) &&
            body_winds(state, table, owner, zs_vector_along(base.point, base.normal, -step));
    }
    return is_hidden;
}

static bool find_visible(uniter *state, zs_defects *defects) {
    zs_items items = {state,          state->count,      ZS_TRIANGLE_SIZE,
                      write_triangle, zs_bound_triangle, "triangles"};
    if (!zs_table_build_bvh(&items, &state->shells, state->error)) {
        return false;
    }
    size_t numbers = state->soup->positions.count;
    state->slack = state->shells.numbers[ZS_HIERARCHY_SLACK];
    state->node_patches = calloc(zs_hierarchy_leaves(state->shells.numbers), 2 * sizeof(uint32_t));
    state->regions = calloc(state->count, sizeof *state->regions);
    state->is_shown = calloc(state->count, sizeof *state->is_shown);
    state->bodies = calloc(state->count, sizeof *state->bodies);
    if (!state->node_patches || !state->regions || !state->is_shown || !state->bodies ||
        !zs_array_reserve(&state->visible.positions, numbers)) {
        return zs_fail_memory(state->error);
    }
    memcpy(state->visible.positions.items, state->soup->positions.items, numbers * sizeof(float));
    state->visible.positions.count = numbers;
    label_nodes(state);
    state->is_tangled = finds_tangle(state, state->shells.numbers);
    return make_pieces(state) && turn_bodies(state, defects) && show_visible(state);
}

static bool append_shells(const uniter *state, zs_table_builder *table) {
    size_t count = table->count + state->shells.count;
    float *numbers = realloc(table->numbers, count * sizeof *numbers);
    if (!numbers) {
        return zs_fail_memory(state->error);
    }
    memcpy(numbers + table->count, state->shells.numbers, state->shells.count * sizeof *numbers);
    numbers[ZS_HIERARCHY_SETTING] = (float)(CRACK_IN_SLACKS * state->slack);
    // Closing the cracks also fills concave edges by a hair.
    numbers[ZS_HIERARCHY_SLACK] += numbers[ZS_HIERARCHY_SETTING];
    *table = (zs_table_builder){numbers, count, state->shells.box};
    return true;
}

bool zs_united_table(zs_soup *soup, zs_defects *defects, const zs_progress *progress,
                     zs_table_builder *table, zs_error *error) {
    uniter state = {soup, (uint32_t)(soup->corners.count / 3), .progress = progress,
                    .error = error};
    bool ok = zs_soup_topology(soup, &state.topology) || zs_fail_memory(error);
    bool is_simple = ok && state.topology.patch_count == 1;
    if (is_simple) {
        ok = zs_triangles_table(soup, table, error);
        is_simple = !ok || !finds_tangle(&state, table->numbers);
    }
    if (!is_simple) {
        free(table->numbers);
        *table = (zs_table_builder){0};
        ok = ok && find_visible(&state, defects);
    }
    if (ok && state.hides_any && state.visible.corners.count > 0) {
        ok = zs_triangles_table(&state.visible, table, error) && append_shells(&state, table);
    } else if (!is_simple) {
        ok = ok && zs_triangles_table(soup, table, error);
    }
    zs_topology_free(&state.topology);
    zs_soup_free(&state.visible);
    free(state.shells.numbers);
    free(state.node_patches);
    free(state.regions);
    free(state.is_shown);
    free(state.bodies);
    free(state.cuts.items);
    free(state.pieces.items);
    return ok;
}
