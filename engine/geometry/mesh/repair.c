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

bool zs_soup_weld(zs_soup *soup, zs_defects *defects, zs_error *error) {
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
    bool may_be_two_sided;
    bool is_sound; // Every edge has two half-edges, which run opposite ways.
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
            zs_soup_flip(state->soup, i);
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
static bool find_largest_body(zs_soup *soup, double *largest) {
    size_t count = soup->corners.count / 3;
    zs_topology topology;
    double *volumes = calloc(count + 1, sizeof *volumes);
    bool fits = zs_soup_topology(soup, &topology) && volumes;
    for (size_t i = 0; fits && i < count; i++) {
        volumes[topology.bodies[i]] += cone_volume(soup, i);
    }
    for (size_t body = 0; fits && body < count; body++) {
        *largest = fmax(*largest, fabs(volumes[body]));
    }
    zs_topology_free(&topology);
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
    if (largest <= noise && soup->corners.count > 0 && !find_largest_body(soup, &largest)) {
        return false;
    }
    defects->is_flat = largest <= noise;
    defects->is_inside_out = volume < -noise;
    for (size_t i = 0; defects->is_inside_out && i < soup->corners.count / 3; i++) {
        zs_soup_flip(soup, i);
    }
    return true;
}

static size_t label_patches(const repairer *state, uint32_t *patches) {
    uint32_t count = (uint32_t)(state->soup->corners.count / 3);
    size_t patch_count = count;
    for (uint32_t i = 0; i < count; i++) {
        patches[i] = i;
    }
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        int32_t twin = state->twins[corner];
        patch_count -=
            twin > (int32_t)corner && zs_set_join(patches, corner / 3, (uint32_t)twin / 3);
    }
    for (uint32_t i = 0; i < count; i++) {
        patches[i] = patches[patches[i]]; // A set's name comes before its other members.
    }
    return patch_count;
}

// That of the half-edge the other way is its negative, so a closed set of triangles sums to zero.
static uint64_t halfedge_hash(const zs_soup *soup, uint32_t corner) {
    halfedge edge = halfedge_at(soup, corner);
    uint64_t hash = ((uint64_t)edge.low << 32 | edge.high) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15U;
    return soup->corners.items[corner] == edge.low ? hash : -hash;
}

// The two sides of a face have the same box and border, though their diagonals may differ.
typedef struct side {
    float box[6];
    uint64_t border; // A sum of hashes of half-edges, which the other side's negates.
    uint32_t patch;
    bool is_back;
} side;

static int compare_faces(const side *a, const side *b) {
    for (int i = 0; i < 6; i++) {
        if (a->box[i] != b->box[i]) {
            return a->box[i] < b->box[i] ? -1 : 1;
        }
    }
    return (a->border > b->border) - (a->border < b->border);
}

static int compare_sides(const void *left, const void *right) {
    int order = compare_faces(left, right);
    return order ? order : (((const side *)left)->patch < ((const side *)right)->patch ? -1 : 1);
}

// Lists the patches that have a border, with the sides of each face in a row.
static size_t list_sides(const repairer *state, const uint32_t *patches, side *sides) {
    const zs_soup *soup = state->soup;
    for (uint32_t corner = 0; corner < soup->corners.count; corner++) {
        side *own = &sides[patches[corner / 3]];
        const float *at = soup->positions.items + 3 * (size_t)soup->corners.items[corner];
        bool is_first = corner == 3 * patches[corner / 3];
        for (int axis = 0; axis < 3; axis++) {
            own->box[axis] = is_first ? at[axis] : fminf(own->box[axis], at[axis]);
            own->box[axis + 3] = is_first ? at[axis] : fmaxf(own->box[axis + 3], at[axis]);
        }
        own->border += state->twins[corner] == NO_TWIN ? halfedge_hash(soup, corner) : 0;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < soup->corners.count / 3; i++) {
        side own = sides[i];
        own.patch = i;
        own.is_back = own.border > INT64_MAX;
        own.border = own.is_back ? -own.border : own.border;
        sides[count] = own;
        count += own.border != 0;
    }
    qsort(sides, count, sizeof *sides, compare_sides);
    return count;
}

typedef enum pairing {
    SINGLE,
    EARLIER_SIDE,
    LATER_SIDE
} pairing;

static void pair_sides(const side *sides, size_t count, uint8_t *pairings) {
    for (size_t i = 0, waiting = 0; i < count; i++) {
        waiting = compare_faces(&sides[waiting], &sides[i]) == 0 ? waiting : i;
        while (pairings[sides[waiting].patch] != SINGLE) {
            waiting++;
        }
        if (sides[waiting].is_back != sides[i].is_back) {
            pairings[sides[waiting].patch] = EARLIER_SIDE;
            pairings[sides[i].patch] = LATER_SIDE;
        }
    }
}

// Bodies that touch also share faces back to back, but there single faces close round the pairs.
// Joins the pairs into sheets, and marks those that are such joints.
static void find_joints(const repairer *state, const uint32_t *patches, const uint8_t *pairings,
                        uint32_t *sheets, bool *is_joint) {
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0, count = 0; i < state->soup->corners.count; i += count) {
            count = halfedges_on_edge(state, i);
            size_t singles = 0;
            uint32_t paired = 0;
            for (size_t j = 0; j < count; j++) {
                uint32_t patch = patches[state->halfedges[i + j].corner / 3];
                if (pairings[patch] == SINGLE) {
                    singles++;
                    continue;
                }
                if (j > singles) {
                    zs_set_join(sheets, paired, patch);
                }
                paired = patch;
            }
            if (pass == 1 && singles >= 2 && singles < count) {
                is_joint[zs_set_find(sheets, paired)] = true;
            }
        }
    }
}

// Keeps the earlier side of each face that is given once for each side.
static bool drop_back_sides(repairer *state) {
    zs_soup *soup = state->soup;
    size_t count = soup->corners.count / 3;
    if (count == 0) {
        return true;
    }
    uint32_t *patches = calloc(count, 2 * sizeof *patches);
    side *sides = calloc(count, sizeof *sides);
    uint8_t *pairings = calloc(count, sizeof *pairings);
    bool *is_joint = calloc(count, sizeof *is_joint);
    bool fits = patches && sides && pairings && is_joint;
    if (fits) {
        uint32_t *sheets = patches + count;
        label_patches(state, patches);
        memcpy(sheets, patches, count * sizeof *sheets);
        pair_sides(sides, list_sides(state, patches, sides), pairings);
        find_joints(state, patches, pairings, sheets, is_joint);
        soup->corners.count = 0;
        for (uint32_t i = 0; i < count; i++) {
            bool is_dropped =
                pairings[patches[i]] == LATER_SIDE && !is_joint[zs_set_find(sheets, i)];
            memmove(soup->corners.items + soup->corners.count, soup->corners.items + 3 * (size_t)i,
                    3 * sizeof(uint32_t));
            soup->corners.count += is_dropped ? 0 : 3;
            state->defects->back_triangles += is_dropped;
        }
    }
    free(patches);
    free(sides);
    free(pairings);
    free(is_joint);
    return fits && (soup->corners.count == 3 * count || find_twins(state));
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
                (!state->may_be_two_sided || state->defects->overshared_edges == 0 ||
                 drop_back_sides(state)) &&
                (state->is_sound || orient_and_close(state));
    return fits || zs_fail_memory(error);
}

static bool repair_soup(zs_soup *soup, bool may_be_two_sided, zs_defects *defects,
                        zs_error *error) {
    size_t count = soup->corners.count;
    if (!zs_soup_weld(soup, defects, error)) {
        return false;
    }
    repairer state = {
        .soup = soup,
        .defects = defects,
        .may_be_two_sided = may_be_two_sided,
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

bool zs_soup_repair(zs_soup *soup, zs_defects *defects, zs_error *error) {
    return repair_soup(soup, false, defects, error);
}

bool zs_soup_drop_back_sides(zs_soup *soup, zs_defects *defects, zs_error *error) {
    size_t count = soup->corners.count;
    repairer state = {soup, defects, zs_allocate_dense(count, sizeof(halfedge)),
                      .twins = zs_allocate_dense(count, sizeof(int32_t))};
    bool fits = state.halfedges && state.twins && find_twins(&state) &&
                (defects->overshared_edges == 0 || drop_back_sides(&state));
    free(state.halfedges);
    free(state.twins);
    free(state.boundary.items);
    return fits || zs_fail_memory(error);
}

bool zs_soup_repair_imported(zs_soup *soup, zs_defects *defects, zs_error *error) {
    return repair_soup(soup, true, defects, error);
}

// Files list one body after another, so a new run starts wherever the triangles so far are closed.
// That tells apart bodies which share a face.
static void label_runs(const zs_soup *soup, int32_t *runs) {
    uint64_t border = 0;
    int32_t run = 0;
    for (uint32_t corner = 0; corner < soup->corners.count; corner++) {
        run += corner % 3 == 0 && border == 0;
        runs[corner / 3] = run;
        border += halfedge_hash(soup, corner);
    }
}

// Joins the patches of a run that do not close by themselves along an edge. `flows` starts as
// zeros.
static void label_bodies(const repairer *state, const zs_topology *topology, const int32_t *runs,
                         int32_t *flows) {
    size_t corner_count = state->soup->corners.count;
    memcpy(topology->bodies, topology->patches, corner_count / 3 * sizeof *topology->bodies);
    for (size_t i = 0, count = 0; !state->is_sound && i < corner_count; i += count) {
        const halfedge *first = state->halfedges + i;
        count = halfedges_on_edge(state, i);
        for (size_t j = 0; j < count; j++) {
            bool rises = state->soup->corners.items[first[j].corner] == first->low;
            flows[topology->patches[first[j].corner / 3]] += rises ? 1 : -1;
        }
        for (size_t j = 0, open = count; j < count; j++) {
            uint32_t patch = topology->patches[first[j].corner / 3];
            if (flows[patch] != 0) {
                open = open < count && runs[first[open].corner / 3] == runs[patch] ? open : j;
                zs_set_join(topology->bodies, patch, first[open].corner / 3);
                flows[patch] = 0;
            }
        }
    }
    for (size_t i = 0; i < corner_count / 3; i++) {
        topology->bodies[i] = topology->bodies[topology->bodies[i]];
    }
}

bool zs_soup_topology(zs_soup *soup, zs_topology *topology) {
    size_t count = soup->corners.count;
    *topology = (zs_topology){.twins = zs_allocate_dense(count, sizeof(int32_t)),
                              .patches = calloc(count / 3 + 1, sizeof(uint32_t)),
                              .bodies = calloc(count / 3 + 1, sizeof(uint32_t))};
    repairer state = {soup, &(zs_defects){0}, zs_allocate_dense(count, sizeof(halfedge)),
                      .twins = topology->twins};
    int32_t *flows = calloc(count / 3 + 1, 2 * sizeof *flows); // And then the runs.
    bool fits = topology->twins && topology->patches && topology->bodies && state.halfedges &&
                flows && find_twins(&state);
    if (fits) {
        topology->patch_count = label_patches(&state, topology->patches);
        label_runs(soup, flows + count / 3);
        label_bodies(&state, topology, flows + count / 3, flows);
    }
    free(flows);
    free(state.halfedges);
    free(state.boundary.items);
    return fits;
}

void zs_topology_free(zs_topology *topology) {
    free(topology->twins);
    free(topology->patches);
    free(topology->bodies);
}
