// Searches a mesh for crossings piece by piece. Each piece is searched alone, and then its bottom
// together with the top of those before it.
#include <stdlib.h>
#include <string.h>

#include "engine/geometry/mesh/position_map.h"
#include "runtime/host/backend.h"
#include "runtime/host/finish/finish.h"

// In cells: how far below a seam a later piece can reach. Its band starts 3 below, and sharpening
// takes a vertex up to 4 from its own cell.
static const double seam_reach = 8;

enum {
    TRIANGLE_FLOATS = 9
};

// Triangles whose vertices are shared by position, as no two of a mesh's lie at one place.
typedef struct welded {
    zs_position_map numbers;
    ZS_ARRAY(float) positions;
    ZS_ARRAY(uint32_t) indices;
} welded;

static bool add_corner(welded *mesh, const float position[3]) {
    uint32_t number = (uint32_t)(mesh->positions.count / 3);
    if (!zs_position_map_find(&mesh->numbers, position, &number)) {
        if (!zs_position_map_add(&mesh->numbers, position, number) ||
            !zs_array_reserve(&mesh->positions, mesh->positions.count + 3)) {
            return false;
        }
        memcpy(mesh->positions.items + mesh->positions.count, position, sizeof(float[3]));
        mesh->positions.count += 3;
    }
    return zs_array_push(&mesh->indices, number);
}

static void copy_corners(const zs_mesh *mesh, size_t triangle, float corners[TRIANGLE_FLOATS]) {
    for (size_t i = 0; i < 3; i++) {
        memcpy(corners + 3 * i, mesh->positions + 3 * (size_t)mesh->indices[3 * triangle + i],
               sizeof(float[3]));
    }
}

static float lowest(const float corners[TRIANGLE_FLOATS]) {
    return fminf(corners[2], fminf(corners[5], corners[8]));
}

static float highest(const float corners[TRIANGLE_FLOATS]) {
    return fmaxf(corners[2], fmaxf(corners[5], corners[8]));
}

// The earlier triangles come first, and then those of the piece that reach down to them.
static bool weld_seam(const zs_crossing_search *search, const zs_mesh *piece, welded *seam) {
    float ceiling = -INFINITY;
    bool fits = true;
    for (size_t i = 0; fits && i < search->top.count; i += 3) {
        ceiling = fmaxf(ceiling, search->top.items[i + 2]);
        fits = add_corner(seam, search->top.items + i);
    }
    for (size_t triangle = 0; fits && triangle < piece->triangle_count; triangle++) {
        float corners[TRIANGLE_FLOATS];
        copy_corners(piece, triangle, corners);
        fits = lowest(corners) > ceiling ||
               (add_corner(seam, corners) && add_corner(seam, corners + 3) &&
                add_corner(seam, corners + 6));
    }
    return fits;
}

// Searches the triangles from `first` up to `end`.
static bool search_range(const zs_probe *probe, zs_mesh mesh, size_t first, size_t end,
                         zs_crossings *found, zs_error *error) {
    *found = (zs_crossings){0};
    if (first == end) {
        return true;
    }
    mesh.indices += 3 * first;
    mesh.triangle_count = end - first;
    return zs_field_find_crossings(probe->field, probe->grid, &mesh, probe->progress, found, error);
}

void zs_crossings_add(zs_crossings *sum, const zs_crossings *more) {
    if (sum->triangles == 0) {
        memcpy(sum->place, more->place, sizeof more->place);
    }
    sum->triangles += more->triangles;
}

// What crosses on either side alone has been counted already.
static bool search_seam(zs_crossing_search *search, const welded *seam, zs_error *error) {
    zs_mesh mesh = {seam->positions.items, .indices = seam->indices.items,
                    .vertex_count = seam->positions.count / 3};
    size_t earlier = search->top.count / TRIANGLE_FLOATS;
    size_t end = seam->indices.count / 3;
    zs_crossings all;
    zs_crossings below = {0};
    zs_crossings above = {0};
    bool done =
        search_range(&search->probe, mesh, 0, end, &all, error) &&
        (all.triangles == 0 || (search_range(&search->probe, mesh, 0, earlier, &below, error) &&
                                search_range(&search->probe, mesh, earlier, end, &above, error)));
    if (done && all.triangles > below.triangles + above.triangles) {
        all.triangles -= below.triangles + above.triangles;
        zs_crossings_add(&search->found, &all);
    }
    return done;
}

static bool keep_top(zs_crossing_search *search, const zs_mesh *piece, double height) {
    size_t kept = 0;
    for (size_t i = 0; i < search->top.count; i += TRIANGLE_FLOATS) {
        if (highest(search->top.items + i) >= height) {
            memmove(search->top.items + kept, search->top.items + i,
                    sizeof(float[TRIANGLE_FLOATS]));
            kept += TRIANGLE_FLOATS;
        }
    }
    search->top.count = kept;
    for (size_t triangle = 0; triangle < piece->triangle_count; triangle++) {
        if (!zs_array_reserve(&search->top, search->top.count + TRIANGLE_FLOATS)) {
            return false;
        }
        float *corners = search->top.items + search->top.count;
        copy_corners(piece, triangle, corners);
        search->top.count += highest(corners) >= height ? TRIANGLE_FLOATS : 0;
    }
    return true;
}

bool zs_crossing_search_add(zs_crossing_search *search, const zs_mesh *piece, int end_layer,
                            zs_error *error) {
    const zs_grid *grid = search->probe.grid;
    zs_crossings within;
    if (!search_range(&search->probe, *piece, 0, piece->triangle_count, &within, error)) {
        return false;
    }
    zs_crossings_add(&search->found, &within);
    welded seam = {0};
    bool done =
        search->top.count == 0 || ((weld_seam(search, piece, &seam) || zs_fail_memory(error)) &&
                                   search_seam(search, &seam, error));
    zs_position_map_free(&seam.numbers);
    free(seam.positions.items);
    free(seam.indices.items);
    double height = grid->origin[2] + (end_layer * ZS_BRICK_CELLS - seam_reach) * grid->cell;
    return done && (keep_top(search, piece, height) || zs_fail_memory(error));
}
