// Ju, Losasso, Schaefer and Warren (2002). Each cell's vertex minimises the quadratic error
// function (QEF) of its crossings' tangent planes, and each crossed edge gives a quad.
#include "engine/geometry/contour/dual.h"

#include <stdlib.h>

#include "engine/base/array.h"
#include "engine/base/pages.h"
#include "engine/base/vector.h"
#include "engine/geometry/contour/contour.h"

// Of each crossing's normal with their mean: 7 degrees.
static const double FLAT_COSINE = 0.9925;

// What is known of the quad round one crossed edge.
typedef struct quad {
    uint32_t ring[4]; // Its cells, counter-clockwise round the edge's axis.
} quad;

typedef struct contour {
    const zs_mesh *cubes;
    zs_vector origin;
    double cell;
    quad *quads;     // For each vertex of `cubes`,
    int8_t *outward; // as is this: 1 if its edge starts inside, and otherwise -1.
    ZS_ARRAY(float) positions;
    ZS_ARRAY(float) normals;
} contour;

// The crossings of one cell, in the cell's own coordinates.
typedef struct cell_crossings {
    zs_vector corner;
    uint32_t vertices[12];
    zs_vector places[12];
    zs_vector normals[12];
    int count;
} cell_crossings;

static zs_vector in_cells(const contour *state, zs_vector p) {
    return zs_vector_scale(zs_vector_subtract(p, state->origin), 1 / state->cell);
}

// No triangle lies in a cell's face, so its centroid is within the cell.
static zs_vector cell_of(const contour *state, size_t triangle) {
    zs_vector sum = {0};
    for (size_t i = 3 * triangle; i < 3 * triangle + 3; i++) {
        sum = zs_vector_add(sum, zs_vector_load(state->cubes->positions, state->cubes->indices[i]));
    }
    zs_vector p = in_cells(state, zs_vector_scale(sum, 1.0 / 3));
    return (zs_vector){(int)p.x, (int)p.y, (int)p.z};
}

// Enters the cell in the ring of a vertex. In the cell that is highest along both other axes, the
// vertex's triangles turn from one face to the other, and the way that they turn is the quad's.
static void add_crossing(const contour *state, size_t first, size_t end, uint32_t vertex,
                         cell_crossings *own) {
    const zs_mesh *cubes = state->cubes;
    zs_vector place =
        zs_vector_subtract(in_cells(state, zs_vector_load(cubes->positions, vertex)), own->corner);
    const double off[3] = {place.x - 0.5, place.y - 0.5, place.z - 0.5};
    int axis = fabs(off[1]) < fabs(off[0]);
    axis = fabs(off[2]) < fabs(off[axis]) ? 2 : axis;
    int next = (axis + 1) % 3;
    bool is_behind = off[next] > 0;
    int turn = off[(axis + 2) % 3] > 0 ? 1 - is_behind : 2 + is_behind;
    state->quads[vertex].ring[turn] = (uint32_t)(state->positions.count / 3);
    const float *along = cubes->positions + next;
    for (uint32_t corner = 3 * first; turn == 2 && corner < 3 * end; corner++) {
        if (cubes->indices[corner] == vertex) {
            float face = along[3 * (size_t)vertex];
            int way = (along[3 * (size_t)cubes->indices[zs_corner_previous(corner)]] == face) -
                      (along[3 * (size_t)cubes->indices[zs_corner_next(corner)]] == face);
            state->outward[vertex] = (int8_t)(state->outward[vertex] + way);
        }
    }
    own->vertices[own->count] = vertex;
    own->places[own->count] = place;
    own->normals[own->count++] = zs_vector_load(cubes->normals, vertex);
}

// The step from `mean` to the point nearest to all the planes. Damped steps do not move in the
// directions that the planes do not fix.
static zs_vector minimize_qef(const cell_crossings *own, zs_vector mean) {
    zs_vector rows[3] = {{ZS_QEF_DAMPING, 0, 0}, {0, ZS_QEF_DAMPING, 0}, {0, 0, ZS_QEF_DAMPING}};
    zs_vector right_side = {0};
    for (int i = 0; i < own->count; i++) {
        zs_vector normal = own->normals[i];
        rows[0] = zs_vector_along(rows[0], normal, normal.x);
        rows[1] = zs_vector_along(rows[1], normal, normal.y);
        rows[2] = zs_vector_along(rows[2], normal, normal.z);
        right_side = zs_vector_along(
            right_side, normal, zs_vector_dot(normal, zs_vector_subtract(own->places[i], mean)));
    }
    const zs_vector adjugate[3] = {zs_vector_cross(rows[1], rows[2]),
                                   zs_vector_cross(rows[2], rows[0]),
                                   zs_vector_cross(rows[0], rows[1])};
    double determinant = zs_vector_dot(rows[0], adjugate[0]);
    zs_vector step = {0};
    for (int i = 0; i < ZS_QEF_STEPS; i++) {
        zs_vector target = zs_vector_along(right_side, step, ZS_QEF_DAMPING);
        step = (zs_vector){zs_vector_dot(adjugate[0], target), zs_vector_dot(adjugate[1], target),
                           zs_vector_dot(adjugate[2], target)};
        step = zs_vector_scale(step, 1 / determinant);
    }
    return zs_vector_scale(step, fmin(1, ZS_QEF_LONGEST_STEP / zs_vector_length(step)));
}

// A nearly flat surface lies midway between the crossings' mean and their planes.
static bool add_vertex(contour *state, const cell_crossings *own) {
    zs_vector mean = {0};
    zs_vector normal = {0};
    for (int i = 0; i < own->count; i++) {
        mean = zs_vector_add(mean, own->places[i]);
        normal = zs_vector_add(normal, own->normals[i]);
    }
    mean = zs_vector_scale(mean, 1.0 / own->count);
    normal = zs_vector_unit(normal);
    bool is_flat = true;
    double heights = 0;
    for (int i = 0; i < own->count; i++) {
        is_flat &= zs_vector_dot(normal, own->normals[i]) >= FLAT_COSINE;
        heights += zs_vector_dot(own->normals[i], zs_vector_subtract(own->places[i], mean));
    }
    zs_vector step =
        is_flat ? zs_vector_scale(normal, heights / (2 * own->count)) : minimize_qef(own, mean);
    size_t count = state->positions.count + 3;
    if (!zs_array_reserve(&state->positions, count) || !zs_array_reserve(&state->normals, count)) {
        return false;
    }
    zs_vector place = zs_vector_add(own->corner, zs_vector_add(mean, step));
    zs_vector_store(state->positions.items, count / 3 - 1,
                    zs_vector_along(state->origin, place, state->cell));
    zs_vector_store(state->normals.items, count / 3 - 1, is_flat ? normal : (zs_vector){0});
    state->positions.count = count;
    return true;
}

static bool add_cell(contour *state, zs_vector corner, size_t first, size_t end) {
    cell_crossings own;
    own.corner = corner;
    own.count = 0;
    for (size_t i = 3 * first; i < 3 * end; i++) {
        uint32_t vertex = state->cubes->indices[i];
        bool is_new = own.count < 12;
        for (int j = 0; j < own.count; j++) {
            is_new &= own.vertices[j] != vertex;
        }
        if (is_new) {
            add_crossing(state, first, end, vertex, &own);
        }
    }
    return add_vertex(state, &own);
}

static bool add_cells(contour *state) {
    size_t count = state->cubes->triangle_count;
    zs_vector own = cell_of(state, 0);
    bool fits = true;
    for (size_t first = 0, end = 1; fits && end <= count; end++) {
        zs_vector next = end < count ? cell_of(state, end) : (zs_vector){-1, -1, -1};
        if (next.x != own.x || next.y != own.y || next.z != own.z) {
            fits = add_cell(state, own, first, end);
            own = next;
            first = end;
        }
    }
    return fits;
}

// Along a sharp edge, the wrong diagonal would cut a notch. The right one's middle is on the
// crossing's tangent plane.
static void write_quad(const contour *state, size_t vertex, uint32_t indices[6]) {
    zs_vector crossing = zs_vector_load(state->cubes->positions, vertex);
    zs_vector normal = zs_vector_load(state->cubes->normals, vertex);
    uint32_t ring[4];
    double misses[2] = {0};
    for (int i = 0; i < 4; i++) {
        ring[i] = state->quads[vertex].ring[state->outward[vertex] > 0 ? i : 3 - i];
        zs_vector corner = zs_vector_load(state->positions.items, ring[i]);
        misses[i % 2] += zs_vector_dot(zs_vector_subtract(corner, crossing), normal);
    }
    int first = fabs(misses[1]) < fabs(misses[0]);
    indices[0] = indices[3] = ring[first];
    indices[1] = ring[first + 1];
    indices[2] = indices[4] = ring[first + 2];
    indices[5] = ring[(first + 3) % 4];
}

bool zs_contour_dual(const zs_mesh *cubes, const float origin[3], float cell, zs_mesh *dual,
                     zs_error *error) {
    contour state = {cubes, zs_vector_load(origin, 0), cell,
                     .quads = zs_allocate_dense(cubes->vertex_count, sizeof(quad)),
                     .outward = calloc(cubes->vertex_count, 1)};
    uint32_t *indices = zs_allocate_dense(cubes->vertex_count, sizeof(uint32_t[6]));
    bool fits = state.quads && state.outward && indices && add_cells(&state);
    for (size_t i = 0; fits && state.positions.items && i < cubes->vertex_count; i++) {
        write_quad(&state, i, indices + 6 * i);
    }
    *dual = (zs_mesh){.positions = state.positions.items,
                      .normals = state.normals.items,
                      .indices = indices,
                      .vertex_count = state.positions.count / 3,
                      .triangle_count = 2 * cubes->vertex_count};
    free(state.quads);
    free(state.outward);
    return fits || zs_fail_memory(error);
}
