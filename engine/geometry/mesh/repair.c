// Welds vertices, orients each shell by a flood fill over its half-edges, closes what is still
// open, and turns the whole outward.
#include "engine/geometry/mesh/repair.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/pages.h"
#include "engine/base/sets.h"
#include "engine/geometry/mesh/mesh.h"
#include "engine/geometry/mesh/position_map.h"
#include "engine/geometry/tables/bvh.h"

enum {
    FEW = 12, // Half-edges that are quicker to sort by insertion.
    NO_TWIN = -1,
    POINT_SIZE = 4,   // A position, and the bits of its vertex's number.
    MOST_CHOICES = 8, // Of the open edges that leave one vertex. Trying all would be quadratic.
};

// As a part of the mesh's size: what a file of six significant digits may leave between two copies.
static const float NEAR = 1e-5f;

typedef struct point_list {
    const zs_soup *soup;
    const uint32_t *vertices;
} point_list;

static void rename_corners(zs_soup *soup, const uint32_t *names, zs_defects *defects) {
    uint32_t *corners = soup->corners.items;
    size_t kept = 0;
    for (size_t i = 0; i < soup->corners.count; i += 3) {
        const uint32_t own[3] = {names[corners[i]], names[corners[i + 1]], names[corners[i + 2]]};
        bool has_collapsed = own[0] == own[1] || own[1] == own[2] || own[2] == own[0];
        memcpy(corners + kept, own, sizeof own);
        kept += has_collapsed ? 0 : 3;
        defects->collapsed_triangles += has_collapsed;
    }
    soup->corners.count = kept;
}

// Joins vertices at the same position.
static bool weld_equal(zs_soup *soup, zs_defects *defects, zs_error *error) {
    size_t count = zs_soup_vertices(soup);
    uint32_t *names = zs_allocate_dense(count + 1, sizeof *names);
    zs_position_map seen = {0};
    bool fits = names && zs_position_map_reserve(&seen, count);
    float *positions = soup->positions.items;
    uint32_t kept = 0;
    for (size_t i = 0; fits && i < count; i++) {
        const float *own = positions + 3 * i;
        if (!zs_position_map_find(&seen, own, &names[i])) {
            names[i] = kept++;
            fits = zs_position_map_add(&seen, own, names[i]);
            memmove(positions + 3 * (size_t)names[i], own, 3 * sizeof *own);
        }
    }
    if (fits) {
        soup->positions.count = 3 * (size_t)kept;
        rename_corners(soup, names, defects);
    }
    zs_position_map_free(&seen);
    free(names);
    return fits || zs_fail_memory(error);
}

static void write_point(const void *context, size_t index, float *item) {
    const point_list *list = context;
    zs_vector_store(item, 0, zs_soup_position(list->soup, list->vertices[index]));
    item[3] = zs_bits_float(list->vertices[index]);
}

static void bound_point(const float *point, float box[6]) {
    memcpy(box, point, 3 * sizeof *box);
    memcpy(box + 3, point, 3 * sizeof *box);
}

// The table's first point within reach, which may be the same one.
static const float *first_near(const float *table, const float *point, float reach) {
    zs_triple p = zs_triple_load(point);
    zs_triple low = {p.x - reach, p.y - reach, p.z - reach};
    zs_triple high = {p.x + reach, p.y + reach, p.z + reach};
    for (unsigned leaf = 0; (leaf = zs_box_walk_next(table, leaf, low, high));) {
        unsigned end = zs_hierarchy_first(table, leaf + 1);
        for (unsigned i = zs_hierarchy_first(table, leaf); i < end; i++) {
            const float *other = zs_hierarchy_items(table) + POINT_SIZE * i;
            zs_triple gap = zs_triple_sub(zs_triple_load(other), p);
            if (zs_triple_dot(gap, gap) <= reach * reach) {
                return other;
            }
        }
    }
    return point;
}

static void join_points(zs_soup *soup, const zs_table_builder *points, uint32_t *names,
                        zs_defects *defects) {
    float reach = NEAR * (float)zs_box_longest_side(&points->box);
    for (uint32_t i = 0; i < zs_soup_vertices(soup); i++) {
        names[i] = i;
    }
    for (size_t i = 0; i < (size_t)points->numbers[ZS_HIERARCHY_COUNT]; i++) {
        const float *own = zs_hierarchy_items(points->numbers) + POINT_SIZE * i;
        const float *other = first_near(points->numbers, own, reach);
        defects->joined_vertices +=
            zs_set_join(names, zs_float_bits(own[3]), zs_float_bits(other[3]));
    }
    for (uint32_t i = 0; i < zs_soup_vertices(soup); i++) {
        names[i] = zs_set_find(names, i);
    }
    rename_corners(soup, names, defects);
}

// Joins those of the listed vertices that are NEAR each other.
static bool weld_near(zs_soup *soup, const uint32_t *vertices, size_t count, zs_defects *defects,
                      zs_error *error) {
    point_list list = {soup, vertices};
    zs_items items = {&list, count, POINT_SIZE, write_point, bound_point, "vertices on open edges"};
    zs_table_builder points = {0};
    uint32_t *names = calloc(zs_soup_vertices(soup), sizeof *names);
    bool ok = names ? zs_table_build_bvh(&items, &points, error) : zs_fail_memory(error);
    if (ok) {
        join_points(soup, &points, names, defects);
    }
    free(points.numbers);
    free(names);
    return ok;
}

// An edge that a triangle runs along this way, and none the other way.
typedef struct open_edge {
    uint32_t from;
    uint32_t to;
} open_edge;

typedef struct closer {
    zs_soup *soup;
    open_edge *edges; // Sorted by their starts.
    size_t count;
    size_t *unused; // For each vertex, the first edge from it that no loop has taken.
    ZS_ARRAY(uint32_t) loop;
} closer;

static int compare_edges(const void *left, const void *right) {
    const open_edge *a = left;
    const open_edge *b = right;
    return a->from != b->from ? (a->from < b->from ? -1 : 1) : (a->to > b->to) - (a->to < b->to);
}

// 1 where the way from a to c turns right back at b, and -1 where it runs straight on.
static double sharpness(const zs_soup *soup, uint32_t a, uint32_t b, uint32_t c) {
    zs_vector tip = zs_soup_position(soup, b);
    return zs_vector_dot(zs_vector_unit(zs_vector_subtract(zs_soup_position(soup, a), tip)),
                         zs_vector_unit(zs_vector_subtract(zs_soup_position(soup, c), tip)));
}

static bool leaves(const closer *state, size_t edge, uint32_t vertex) {
    return edge < state->count && state->edges[edge].from == vertex;
}

// Where cracks meet, the sharpest turn leads back along the same crack.
static uint32_t take_edge(closer *state, uint32_t previous, uint32_t vertex) {
    size_t first = state->unused[vertex]++;
    open_edge *edges = state->edges;
    for (size_t i = first + 1; i < first + MOST_CHOICES && leaves(state, i, vertex); i++) {
        if (sharpness(state->soup, previous, vertex, edges[i].to) >
            sharpness(state->soup, previous, vertex, edges[first].to)) {
            open_edge sharper = edges[i];
            edges[i] = edges[first];
            edges[first] = sharper;
        }
    }
    return edges[first].to;
}

static bool trace_loop(closer *state, uint32_t start) {
    state->loop.count = 0;
    uint32_t previous = start;
    uint32_t vertex = start;
    do {
        if (!zs_array_push(&state->loop, vertex)) {
            return false;
        }
        uint32_t next = take_edge(state, previous, vertex);
        previous = vertex;
        vertex = next;
    } while (vertex != start);
    return true;
}

// `place` may count round the loop twice.
static uint32_t loop_at(const closer *state, size_t place) {
    size_t count = state->loop.count;
    return state->loop.items[place < count ? place : place - count];
}

static double gap(const closer *state, size_t a, size_t b) {
    return zs_vector_distance(zs_soup_position(state->soup, loop_at(state, a)),
                              zs_soup_position(state->soup, loop_at(state, b)));
}

// Works from the sharpest corner along both sides, always by the shorter diagonal.
static bool zip_loop(closer *state) {
    size_t count = state->loop.count;
    size_t ahead = 0;
    double sharpest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double own = sharpness(state->soup, loop_at(state, i + count - 1), loop_at(state, i),
                               loop_at(state, i + 1));
        ahead = own > sharpest ? i : ahead;
        sharpest = fmax(own, sharpest);
    }
    bool fits = true;
    for (size_t behind = ahead + count - 1; fits && behind > ahead + 1;) {
        uint32_t a = loop_at(state, ahead);
        uint32_t b = loop_at(state, behind);
        bool advances = gap(state, ahead + 1, behind) <= gap(state, ahead, behind - 1);
        fits =
            zs_soup_add_triangle(state->soup, a, b, loop_at(state, advances ? ++ahead : --behind));
    }
    return fits;
}

// Closes holes and cracks with strips of triangles. As many of the edges enter each vertex as leave
// it. They are used up.
static bool close_holes(zs_soup *soup, open_edge *edges, size_t count, zs_defects *defects) {
    closer state = {soup, edges, count, .unused = calloc(zs_soup_vertices(soup), sizeof(size_t))};
    bool fits = state.unused != NULL;
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = count; fits && i-- > 0;) {
        state.unused[edges[i].from] = i;
    }
    for (size_t i = 0; fits && i < count; i++) {
        if (state.unused[edges[i].from] <= i) {
            fits = trace_loop(&state, edges[i].from) && zip_loop(&state);
            defects->holes++;
        }
    }
    free(state.unused);
    free(state.loop.items);
    return fits;
}

// A triangle's edge, from `corner` to the next. Sorting by their vertices gathers those of an edge.
typedef struct halfedge {
    uint32_t low;
    uint32_t high;
    uint32_t corner;
} halfedge;

typedef struct repairer {
    zs_soup *soup;
    zs_defects *defects;
    halfedge *halfedges;
    int32_t *twins; // For each corner whose half-edge has exactly one partner, that one's corner.
    int8_t *orientations; // For each triangle: 1 to keep, -1 to flip, 0 until it is reached.
    uint32_t *queue;      // Of triangles.
    bool is_sound;        // Every edge has two half-edges, which run opposite ways.
    ZS_ARRAY(uint32_t) boundary;
    ZS_ARRAY(open_edge) open_edges;
} repairer;

static halfedge halfedge_at(const zs_soup *soup, uint32_t corner) {
    uint32_t from = soup->corners.items[corner];
    uint32_t to = soup->corners.items[zs_corner_next(corner)];
    return from < to ? (halfedge){from, to, corner} : (halfedge){to, from, corner};
}

static int compare_halfedges(const void *left, const void *right) {
    const halfedge *a = left;
    const halfedge *b = right;
    return a->high != b->high ? (a->high < b->high ? -1 : 1) : (a->corner < b->corner ? -1 : 1);
}

static void sort_by_high(halfedge *halfedges, size_t count) {
    if (count > FEW) {
        qsort(halfedges, count, sizeof *halfedges, compare_halfedges);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        halfedge moved = halfedges[i];
        size_t place = i;
        for (; place > 0 && halfedges[place - 1].high > moved.high; place--) {
            halfedges[place] = halfedges[place - 1];
        }
        halfedges[place] = moved;
    }
}

static bool sort_halfedges(const repairer *state) {
    const zs_soup *soup = state->soup;
    uint32_t *places = calloc((size_t)zs_soup_vertices(soup) + 1, sizeof *places);
    if (!places) {
        return false;
    }
    for (uint32_t corner = 0; corner < soup->corners.count; corner++) {
        places[halfedge_at(soup, corner).low + 1]++;
    }
    for (uint32_t vertex = 0; vertex < zs_soup_vertices(soup); vertex++) {
        places[vertex + 1] += places[vertex];
    }
    for (uint32_t corner = 0; corner < soup->corners.count; corner++) {
        halfedge own = halfedge_at(soup, corner);
        state->halfedges[places[own.low]++] = own;
    }
    for (uint32_t vertex = 0, start = 0; vertex < zs_soup_vertices(soup);
         start = places[vertex++]) {
        sort_by_high(state->halfedges + start, places[vertex] - start);
    }
    free(places);
    return true;
}

// How many half-edges lie on the edge whose first is at `place`.
static size_t halfedges_on_edge(const repairer *state, size_t place) {
    const halfedge *first = state->halfedges + place;
    size_t count = 1;
    while (place + count < state->soup->corners.count && first[count].low == first->low &&
           first[count].high == first->high) {
        count++;
    }
    return count;
}

// Also lists the vertices of the edges that have one half-edge.
static bool find_twins(repairer *state) {
    bool fits = sort_halfedges(state);
    const uint32_t *corners = state->soup->corners.items;
    state->is_sound = true;
    state->boundary.count = 0;
    state->defects->overshared_edges = 0;
    memset(state->twins, NO_TWIN, state->soup->corners.count * sizeof *state->twins);
    for (size_t i = 0, count = 0; fits && i < state->soup->corners.count; i += count) {
        const halfedge *first = state->halfedges + i;
        count = halfedges_on_edge(state, i);
        state->defects->overshared_edges += count > 2;
        state->is_sound &= count == 2 && corners[first[0].corner] != corners[first[1].corner];
        if (count == 1) {
            fits = zs_array_push(&state->boundary, first->low) &&
                   zs_array_push(&state->boundary, first->high);
        } else if (count == 2) {
            state->twins[first[0].corner] = (int32_t)first[1].corner;
            state->twins[first[1].corner] = (int32_t)first[0].corner;
        }
    }
    return fits;
}

static zs_vector corner_position(const zs_soup *soup, size_t corner) {
    return zs_soup_position(soup, soup->corners.items[corner]);
}

static zs_vector normal_of(const zs_soup *soup, size_t triangle) {
    return zs_triangle_normal(corner_position(soup, 3 * triangle),
                              corner_position(soup, 3 * triangle + 1),
                              corner_position(soup, 3 * triangle + 2));
}

// Turns a shell's triangles alike, the way that most of its area is turned.
static void orient_shell(const repairer *state, uint32_t seed) {
    const uint32_t *corners = state->soup->corners.items;
    size_t count = 1;
    bool is_mixed = false;
    state->queue[0] = seed;
    state->orientations[seed] = 1;
    for (size_t i = 0; i < count; i++) {
        uint32_t own = state->queue[i];
        is_mixed |= state->orientations[own] < 0;
        for (uint32_t corner = 3 * own; corner < 3 * own + 3; corner++) {
            int32_t twin = state->twins[corner];
            if (twin != NO_TWIN && state->orientations[twin / 3] == 0) {
                int agreement = corners[twin] == corners[corner] ? -1 : 1;
                state->orientations[twin / 3] = (int8_t)(agreement * state->orientations[own]);
                state->queue[count++] = twin / 3;
            }
        }
    }
    double vote = 0;
    for (size_t i = 0; is_mixed && i < count; i++) {
        uint32_t own = state->queue[i];
        vote += state->orientations[own] * zs_vector_length(normal_of(state->soup, own));
    }
    for (size_t i = 0; vote < 0 && i < count; i++) {
        state->orientations[state->queue[i]] *= -1;
    }
}

static bool find_open_edges(repairer *state) {
    bool fits = true;
    for (size_t i = 0, count = 0; fits && i < state->soup->corners.count; i += count) {
        const halfedge *first = state->halfedges + i;
        count = halfedges_on_edge(state, i);
        int rising = 0;
        for (size_t j = 0; j < count; j++) {
            bool rises = state->soup->corners.items[first[j].corner] == first->low;
            rising += (rises ? 1 : -1) * state->orientations[first[j].corner / 3];
        }
        open_edge edge = {rising > 0 ? first->low : first->high,
                          rising > 0 ? first->high : first->low};
        for (int j = 0; fits && j < abs(rising); j++) {
            fits = zs_array_push(&state->open_edges, edge);
        }
    }
    return fits;
}

static void flip(zs_soup *soup, size_t triangle) {
    uint32_t *corners = soup->corners.items + 3 * triangle;
    uint32_t first = corners[0];
    corners[0] = corners[1];
    corners[1] = first;
}

static bool orient_and_close(repairer *state) {
    size_t count = state->soup->corners.count / 3;
    for (uint32_t i = 0; i < count; i++) {
        if (state->orientations[i] == 0) {
            orient_shell(state, i);
        }
    }
    bool fits = find_open_edges(state);
    for (size_t i = 0; i < count; i++) {
        if (state->orientations[i] < 0) {
            flip(state->soup, i);
            state->defects->flipped_triangles++;
        }
    }
    return fits &&
           (state->open_edges.count == 0 || close_holes(state->soup, state->open_edges.items,
                                                        state->open_edges.count, state->defects));
}

// Six times the signed volume between a triangle and the mesh's first corner.
static double cone_volume(const zs_soup *soup, size_t triangle) {
    zs_vector offset =
        zs_vector_subtract(corner_position(soup, 3 * triangle), corner_position(soup, 0));
    return zs_vector_dot(normal_of(soup, triangle), offset);
}

// A body and its mirror image have no volume in sum, since mirroring turns one inside out.
static bool find_largest_shell(const zs_soup *soup, double *largest) {
    const uint32_t *corners = soup->corners.items;
    uint32_t count = zs_soup_vertices(soup);
    uint32_t *shells = calloc(count + 1, sizeof *shells);
    double *volumes = calloc(count + 1, sizeof *volumes);
    bool fits = shells && volumes;
    for (uint32_t vertex = 0; fits && vertex < count; vertex++) {
        shells[vertex] = vertex;
    }
    for (uint32_t corner = 0; fits && corner < soup->corners.count; corner++) {
        zs_set_join(shells, corners[corner], corners[zs_corner_next(corner)]);
    }
    for (size_t i = 0; fits && i < soup->corners.count / 3; i++) {
        volumes[zs_set_find(shells, corners[3 * i])] += cone_volume(soup, i);
    }
    for (uint32_t shell = 0; fits && shell < count; shell++) {
        *largest = fmax(*largest, fabs(volumes[shell]));
    }
    free(shells);
    free(volumes);
    return fits;
}

static bool turn_outward(zs_soup *soup, zs_defects *defects) {
    double volume = 0;
    double noise = 0; // What rounding could leave of terms that cancel.
    for (size_t i = 0; i < soup->corners.count / 3; i++) {
        double term = cone_volume(soup, i);
        volume += term;
        noise += 1e-12 * fabs(term);
    }
    double largest = fabs(volume);
    if (largest <= noise && !find_largest_shell(soup, &largest)) {
        return false;
    }
    defects->is_flat = largest <= noise;
    defects->is_inside_out = volume < -noise;
    for (size_t i = 0; defects->is_inside_out && i < soup->corners.count / 3; i++) {
        flip(soup, i);
    }
    return true;
}

static bool repair(repairer *state, zs_error *error) {
    if (!state->halfedges || !state->twins || !state->orientations || !state->queue ||
        !find_twins(state)) {
        return zs_fail_memory(error);
    }
    if (state->boundary.count > 0 && !weld_near(state->soup, state->boundary.items,
                                                state->boundary.count, state->defects, error)) {
        return false;
    }
    bool fits = (state->defects->joined_vertices == 0 || find_twins(state)) &&
                (state->is_sound || orient_and_close(state));
    return fits || zs_fail_memory(error);
}

bool zs_soup_repair(zs_soup *soup, zs_defects *defects, zs_error *error) {
    size_t count = soup->corners.count;
    if (!weld_equal(soup, defects, error)) {
        return false;
    }
    repairer state = {
        .soup = soup,
        .defects = defects,
        .halfedges = zs_allocate_dense(count, sizeof *state.halfedges),
        .twins = zs_allocate_dense(count, sizeof *state.twins),
        .orientations = calloc(count / 3, sizeof *state.orientations),
        .queue = calloc(count / 3, sizeof *state.queue),
    };
    bool ok = repair(&state, error);
    free(state.halfedges);
    free(state.twins);
    free(state.orientations);
    free(state.queue);
    free(state.boundary.items);
    free(state.open_edges.items);
    return ok && (turn_outward(soup, defects) || zs_fail_memory(error));
}
