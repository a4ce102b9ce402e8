#include "engine/geometry/mesh/repair.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/pages.h"
#include "engine/base/sets.h"
#include "engine/geometry/mesh/holes.h"
#include "engine/geometry/mesh/mesh.h"
#include "engine/geometry/mesh/weld.h"

enum {
    FEW = 12, // Half-edges that are quicker to sort by insertion.
    NO_TWIN = -1,
};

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
    ZS_ARRAY(zs_open_edge) open_edges;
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
        zs_open_edge edge = {rising > 0 ? first->low : first->high,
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
    return fits && (state->open_edges.count == 0 ||
                    zs_close_holes(state->soup, state->open_edges.items, state->open_edges.count,
                                   state->defects));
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
    if (state->boundary.count > 0 && !zs_weld_near(state->soup, state->boundary.items,
                                                   state->boundary.count, state->defects, error)) {
        return false;
    }
    bool fits = (state->defects->joined_vertices == 0 || find_twins(state)) &&
                (state->is_sound || orient_and_close(state));
    return fits || zs_fail_memory(error);
}

bool zs_soup_repair(zs_soup *soup, zs_defects *defects, zs_error *error) {
    size_t count = soup->corners.count;
    if (!zs_weld_equal(soup, defects, error)) {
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
