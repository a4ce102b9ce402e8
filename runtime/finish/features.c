// Extended marching cubes (Kobbelt, Botsch, Schwanecke and Seidel, 2001): where the tangent planes
// of a cell's vertices meet in a line or a point, its polygon becomes a fan around a vertex there.
// Here the field is then asked again, close to that vertex, so that it also lands on curved
// creases.
#include <stdlib.h>

#include "finish/patches.h"
#include "finish/planes.h"

enum {
    REFINEMENTS = 3
};

// In cells.
static const double farthest = 4;      // From the patch. A sharper tip is left blunt.
static const double on_surface = 0.02; // The most that the vertex may be off.

// A patch's new vertex, while it is sought.
typedef struct feature {
    zs_vector anchor; // Along a crease, the vertex stays level with this.
    zs_vector position;
    int rank;
    size_t first_reading; // One at the position, and then one toward each vertex of the outline.
} feature;

typedef struct hunt {
    zs_workshop *shop;
    zs_patches patches;
    feature *features;
    zs_readings readings;
} hunt;

// Midway between the sides that cross the crease, so that neighbours' vertices fall in order.
static zs_vector anchor_of(const zs_draft *draft, const zs_patch *patch) {
    zs_vector sum = {0, 0, 0};
    double total = 0;
    for (int i = 0; i < patch->count; i++) {
        uint32_t a = patch->outline[i];
        uint32_t b = patch->outline[(i + 1) % patch->count];
        double weight = zs_spans_crease(draft, a, b) ? 1 : 1e-3;
        sum = zs_vector_along(sum, zs_draft_midpoint(draft, a, b), weight);
        total += weight;
    }
    return zs_vector_scale(sum, 1 / total);
}

static void add_plane(zs_planes *planes, const feature *sought, zs_vector point, zs_vector normal) {
    zs_planes_add(planes, normal, zs_vector_dot(normal, zs_vector_subtract(point, sought->anchor)),
                  1);
}

// `readings` is NULL at first. Later, a reading replaces its vertex's plane if it found that face.
static void place(const zs_workshop *shop, const zs_patch *patch, const zs_reading *readings,
                  feature *sought) {
    const zs_draft *draft = &shop->draft;
    zs_planes planes = {0};
    for (int i = 0; i < patch->count; i++) {
        zs_vector point = zs_draft_position(draft, patch->outline[i]);
        zs_vector normal = zs_draft_normal(draft, patch->outline[i]);
        const zs_reading *nearer = readings ? &readings[1 + i] : NULL;
        if (nearer && zs_vector_dot(zs_reading_normal(nearer), normal) > 0.985) {
            point = zs_reading_foot(nearer);
            normal = zs_reading_normal(nearer);
        }
        add_plane(&planes, sought, point, normal);
    }
    // A vertex that is off the surface has run past a face that the patch does not touch.
    if (readings && isfinite(readings->distance) &&
        fabsf(readings->distance) > on_surface * shop->cell) {
        add_plane(&planes, sought, zs_reading_foot(readings), zs_reading_normal(readings));
    }
    sought->position = zs_vector_add(sought->anchor, zs_planes_solve(&planes, &sought->rank));
}

// A point near `position`, on the face of one of the outline's vertices. That vertex may be almost
// on the crease, so the point also steps away from the face that differs most.
static zs_vector point_on_face(const zs_workshop *shop, const zs_patch *patch, int corner,
                               zs_vector position) {
    const zs_draft *draft = &shop->draft;
    zs_vector normal = zs_draft_normal(draft, patch->outline[corner]);
    uint32_t other = patch->outline[corner];
    for (int i = 0; i < patch->count; i++) {
        if (zs_vector_dot(zs_draft_normal(draft, patch->outline[i]), normal) <
            zs_vector_dot(zs_draft_normal(draft, other), normal)) {
            other = patch->outline[i];
        }
    }
    zs_vector across = zs_draft_normal(draft, other);
    zs_vector toward =
        zs_vector_subtract(zs_draft_position(draft, patch->outline[corner]), position);
    zs_vector toward_other = zs_vector_subtract(zs_draft_position(draft, other), position);
    double concavity = zs_vector_dot(toward, across) + zs_vector_dot(toward_other, normal);
    zs_vector aside =
        zs_vector_unit(zs_vector_along(across, normal, -zs_vector_dot(across, normal)));
    return zs_vector_along(zs_vector_along(position, toward, 0.15), aside,
                           copysign(0.04 * shop->cell, concavity));
}

static bool read_around(hunt *work, zs_error *error) {
    work->readings.count = 0;
    for (size_t i = 0; i < work->patches.count; i++) {
        const zs_patch *patch = &work->patches.items[i];
        feature *sought = &work->features[i];
        sought->first_reading = work->readings.count;
        bool fits = zs_readings_add(&work->readings, sought->position);
        for (int corner = 0; fits && corner < patch->count; corner++) {
            fits = zs_readings_add(&work->readings,
                                   point_on_face(work->shop, patch, corner, sought->position));
        }
        if (!fits) {
            return zs_fail_memory(error);
        }
    }
    return zs_probe_read(&work->shop->probe, work->readings.items, work->readings.count, error);
}

static bool is_settled(const hunt *work, const feature *sought) {
    double distance = work->readings.items[sought->first_reading].distance;
    return fabs(distance) <= 1e-4 * work->shop->cell && sought->rank == 3;
}

static bool locate_features(hunt *work, zs_error *error) {
    const zs_patch *patches = work->patches.items;
    for (size_t i = 0; i < work->patches.count; i++) {
        work->features[i].anchor = anchor_of(&work->shop->draft, &patches[i]);
        place(work->shop, &patches[i], NULL, &work->features[i]);
    }
    for (int round = 0; round < REFINEMENTS; round++) {
        work->shop->probe.fraction = (double)round / REFINEMENTS;
        if (!read_around(work, error)) {
            return false;
        }
        for (size_t i = 0; i < work->patches.count; i++) {
            feature *sought = &work->features[i];
            if (!is_settled(work, sought)) {
                place(work->shop, &patches[i], work->readings.items + sought->first_reading,
                      sought);
            }
        }
    }
    return read_around(work, error);
}

static bool make_fan(zs_draft *draft, const zs_patch *patch, const zs_reading *centre, int rank) {
    zs_vertex vertex = {.flags = ZS_VERTEX_MOVED | ZS_VERTEX_CREASE |
                                 (rank == 3 ? ZS_VERTEX_CORNER : 0)};
    zs_vector_store(vertex.normal, 0, zs_reading_normal(centre));
    zs_vector_store(vertex.position, 0, zs_reading_point(centre));
    uint32_t added = (uint32_t)draft->vertices.count;
    bool fits = zs_array_push(&draft->vertices, vertex);
    for (int i = 0; fits && i < patch->count; i++) {
        uint32_t a = patch->outline[i];
        uint32_t b = patch->outline[(i + 1) % patch->count];
        if (i < patch->count - 2) {
            uint32_t *corners = draft->tails.items + 3 * (size_t)patch->triangles[i];
            corners[0] = added;
            corners[1] = a;
            corners[2] = b;
        } else {
            fits = zs_draft_add_triangle(draft, added, a, b);
        }
    }
    return fits;
}

// Closer in, the normals of a surface that merely curves have drawn together.
static bool normals_jump(const zs_reading *nearer, int count) {
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < i; j++) {
            if (zs_vector_dot(zs_reading_normal(&nearer[i]), zs_reading_normal(&nearer[j])) <
                0.985) {
                return true;
            }
        }
    }
    return false;
}

static bool make_fans(hunt *work) {
    double cell = work->shop->cell;
    for (size_t i = 0; i < work->patches.count; i++) {
        const feature *found = &work->features[i];
        const zs_reading *reading = &work->readings.items[found->first_reading];
        bool is_real = found->rank >= 2 && fabsf(reading->distance) <= on_surface * cell &&
                       zs_vector_distance(found->position, found->anchor) <= farthest * cell &&
                       normals_jump(reading + 1, work->patches.items[i].count);
        if (is_real &&
            !make_fan(&work->shop->draft, &work->patches.items[i], reading, found->rank)) {
            return false;
        }
    }
    return true;
}

bool zs_insert_features(zs_workshop *shop, zs_error *error) {
    hunt work = {.shop = shop};
    shop->probe.stage = "finding creases";
    if (zs_find_creased_patches(&shop->draft, shop->probe.grid, &work.patches)) {
        work.features = calloc(work.patches.count + 1, sizeof *work.features);
    }
    bool done = (work.features || zs_fail_memory(error)) && locate_features(&work, error) &&
                (make_fans(&work) || zs_fail_memory(error));
    free(work.patches.items);
    free(work.features);
    free(work.readings.items);
    return done;
}
