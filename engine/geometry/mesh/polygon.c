// Ear clipping. Only a reflex corner can lie in an ear, so those are kept in a BVH, and only the
// neighbours of a clipped ear need another look.
#include "engine/geometry/mesh/polygon.h"

#include <stdlib.h>

#include "engine/geometry/tables/bvh.h"

enum {
    POINT_SIZE = 4, // A position, and the bits of its corner's place.
    TESTS_BETWEEN_REPORTS = 4096,
};

typedef struct corner {
    uint32_t vertex;
    uint32_t previous;
    uint32_t next;
    uint32_t turn; // Its latest place in the queue.
    bool is_clipped;
} corner;

typedef struct clipper {
    zs_soup *soup;
    const zs_progress *progress;
    size_t tests;
    ZS_ARRAY(corner) corners;
    ZS_ARRAY(uint32_t) queue;
    ZS_ARRAY(uint32_t) reflex;
    zs_table_builder points; // Of the reflex corners.
    zs_vector normal;
} clipper;

static zs_vector position_of(const clipper *state, uint32_t place) {
    return zs_soup_position(state->soup, state->corners.items[place].vertex);
}

static bool turns_left(const clipper *state, zs_vector a, zs_vector b, zs_vector c) {
    return zs_vector_dot(zs_triangle_normal(a, b, c), state->normal) > 0;
}

static void write_point(const void *context, size_t index, float *item) {
    const clipper *state = context;
    zs_vector_store(item, 0, position_of(state, state->reflex.items[index]));
    item[3] = zs_bits_float(state->reflex.items[index]);
}

static void bound_point(const float *point, float box[6]) {
    memcpy(box, point, 3 * sizeof *box);
    memcpy(box + 3, point, 3 * sizeof *box);
}

// Whether all of a box is on the right of the way from a to b.
static bool is_on_right(const clipper *state, zs_vector a, zs_vector b, const float *box) {
    zs_vector left = zs_vector_cross(state->normal, zs_vector_subtract(b, a));
    zs_vector leftmost = {box[left.x > 0 ? 3 : 0], box[left.y > 0 ? 4 : 1],
                          box[left.z > 0 ? 5 : 2]};
    return turns_left(state, b, a, leftmost);
}

static bool leaf_holds_a_corner(const clipper *state, unsigned leaf, zs_vector a, zs_vector b,
                                zs_vector c) {
    const float *table = state->points.numbers;
    unsigned end = zs_hierarchy_first(table, leaf + 1);
    for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
        const float *point = zs_hierarchy_items(table) + POINT_SIZE * i;
        zs_vector p = zs_vector_load(point, 0);
        if (!state->corners.items[zs_float_bits(point[3])].is_clipped &&
            turns_left(state, a, b, p) && turns_left(state, b, c, p) &&
            !turns_left(state, a, c, p)) {
            return true;
        }
    }
    return false;
}

// A face need not be flat, so the search is endless along the axis that it most nearly faces.
// A long, slanted ear fills little of its box, so nodes are tested against its sides too.
static bool holds_a_corner(const clipper *state, zs_vector a, zs_vector b, zs_vector c) {
    const float *table = state->points.numbers;
    zs_vector n = {fabs(state->normal.x), fabs(state->normal.y), fabs(state->normal.z)};
    double most = fmax(n.x, fmax(n.y, n.z));
    zs_vector room = {n.x == most ? INFINITY : 0, n.y == most && n.x < most ? INFINITY : 0,
                      n.x < most && n.y < most ? INFINITY : 0};
    zs_triple low =
        zs_vector_rounded(zs_vector_subtract(zs_vector_min(a, zs_vector_min(b, c)), room));
    zs_triple high = zs_vector_rounded(zs_vector_add(zs_vector_max(a, zs_vector_max(b, c)), room));
    for (unsigned node = 1; node;) {
        const float *box = zs_hierarchy_box(table, node);
        bool is_near = box[0] <= high.x && box[1] <= high.y && box[2] <= high.z &&
                       box[3] >= low.x && box[4] >= low.y && box[5] >= low.z &&
                       !is_on_right(state, a, b, box) && !is_on_right(state, b, c, box) &&
                       !is_on_right(state, c, a, box);
        bool is_leaf = node >= zs_hierarchy_leaves(table);
        if (is_near && is_leaf && leaf_holds_a_corner(state, node, a, b, c)) {
            return true;
        }
        node = is_near && !is_leaf ? 2 * node : zs_hierarchy_skip(node);
    }
    return false;
}

static bool is_ear(const clipper *state, uint32_t tip) {
    zs_vector a = position_of(state, state->corners.items[tip].previous);
    zs_vector b = position_of(state, tip);
    zs_vector c = position_of(state, state->corners.items[tip].next);
    return turns_left(state, a, b, c) && !(state->points.numbers && holds_a_corner(state, a, b, c));
}

static void enqueue(clipper *state, uint32_t place) {
    state->corners.items[place].turn = (uint32_t)state->queue.count;
    state->queue.items[state->queue.count++] = place;
}

static bool start_face(clipper *state, const uint32_t *fan, uint32_t count, zs_error *error) {
    // Each clipped ear queues two corners again.
    if (!zs_array_reserve(&state->corners, count) || !zs_array_reserve(&state->reflex, count) ||
        !zs_array_reserve(&state->queue, 3 * (size_t)count)) {
        return zs_fail_memory(error);
    }
    state->queue.count = state->reflex.count = 0;
    state->normal = (zs_vector){0};
    for (uint32_t i = 0; i < count; i++) {
        state->corners.items[i] =
            (corner){fan[i < 2 ? i : 3 * i - 4], .previous = (i + count - 1) % count,
                     .next = (i + 1) % count};
        if (i >= 2) {
            state->normal = zs_vector_add(
                state->normal, zs_triangle_normal(position_of(state, 0), position_of(state, i - 1),
                                                  position_of(state, i)));
        }
    }
    free(state->points.numbers);
    state->points.numbers = NULL;
    for (uint32_t i = 0; i < count; i++) {
        enqueue(state, (i + 1) % count);
        if (!is_ear(state, i)) {
            state->reflex.items[state->reflex.count++] = i;
        }
    }
    zs_items items = {state, state->reflex.count, POINT_SIZE, write_point, bound_point, "corners"};
    return items.count == 0 || zs_table_build_bvh(&items, &state->points, error);
}

// Returns the corner before the tip.
static uint32_t clip(clipper *state, uint32_t tip, uint32_t *triangle) {
    corner *corners = state->corners.items;
    corner *own = &corners[tip];
    triangle[0] = corners[own->previous].vertex;
    triangle[1] = own->vertex;
    triangle[2] = corners[own->next].vertex;
    corners[own->previous].next = own->next;
    corners[own->next].previous = own->previous;
    own->is_clipped = true;
    return own->previous;
}

static bool recut(clipper *state, zs_fan fan, zs_error *error) {
    uint32_t *out = state->soup->corners.items + 3 * (size_t)fan.first_triangle;
    uint32_t left = fan.corner_count;
    uint32_t kept = 0;
    bool ok = start_face(state, out, left, error);
    for (size_t turn = 0; ok && left > 3 && turn < state->queue.count; turn++) {
        uint32_t tip = state->queue.items[turn];
        if (state->corners.items[tip].turn == turn && is_ear(state, tip)) {
            kept = clip(state, tip, out);
            enqueue(state, kept);
            enqueue(state, state->corners.items[kept].next);
            out += 3;
            left--;
        }
        ok = ++state->tests % TESTS_BETWEEN_REPORTS != 0 ||
             zs_progress_report(state->progress, "import", 0, error);
    }
    // A face that crosses itself may run out of ears. A fan of the rest still winds rightly.
    for (; ok && left > 2; left--, out += 3) {
        clip(state, state->corners.items[kept].next, out);
    }
    return ok;
}

bool zs_soup_recut_fans(zs_soup *soup, const zs_fan *fans, size_t count,
                        const zs_progress *progress, zs_error *error) {
    clipper state = {.soup = soup, .progress = progress};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = recut(&state, fans[i], error);
    }
    free(state.corners.items);
    free(state.queue.items);
    free(state.reflex.items);
    free(state.points.numbers);
    return ok;
}
