// The edges of a small grid give points and normals of the surface. Where neighbouring normals
// differ, their tangent planes are intersected, as in Kobbelt et al., "Feature sensitive surface
// extraction from volume data" (2001). The contacts then close in on that place. At a crease their
// normals stay apart, and on a rounding they converge.
#include "library/junctions.h"

#include <stdlib.h>

#include "engine/base/error.h"

enum {
    SIDE = 7, // Points of the grid.
    GRID_POINTS = SIDE * SIDE * SIDE,
    MOST_SAMPLES = 3 * SIDE * SIDE * (SIDE - 1) + 1, // Each edge's, and the target's.
    BATCH = 1024,
    BISECTIONS = 6, // They leave a start from which Newton's method is safe.
    NEWTON_STEPS = 3,
    HALVINGS = 7, // Of the contacts' distance. A rounding under 1/15 of the reach may look sharp.
};

static const double CELL_SHARE = 0.4;  // Of the reach, so that the grid is a little larger.
static const double NEIGHBOURHOOD = 2; // In cells.

// Faces must turn by 10 degrees to make a crease, and a third must stand out nearly as much.
static const double LEAST_SINE = 0.17;
static const double LEAST_DETERMINANT = 0.1;

// Contacts stay this many times the noise from a crease, or they could not tell its sides apart.
static const double CLEARANCE = 32;

// A share of a contact's distance from a crease, which is less than close_in ever leaves.
static const double SIDESTEP = 1.0 / 8;

typedef struct workspace {
    zs_contact grid[GRID_POINTS];
    zs_contact samples[MOST_SAMPLES];
    zs_contact middles[MOST_SAMPLES];
    zs_vector inside[MOST_SAMPLES], outside[MOST_SAMPLES];
    zs_contact *pointers[MOST_SAMPLES];
    zs_junction candidates[2 * MOST_SAMPLES];
} workspace;

static void read_batch(zs_search *search, zs_contact *const *contacts, size_t count) {
    float points[3 * BATCH] = {0}, values[BATCH] = {0}, gradients[3 * BATCH] = {0};
    for (size_t i = 0; i < count; i++) {
        zs_vector_store(points, i, contacts[i]->point);
    }
    search->failed = search->failed || !zs_solid_evaluate(search->solid, points, count, values,
                                                          gradients, search->error);
    for (size_t i = 0; i < count; i++) {
        zs_vector gradient = zs_vector_load(gradients, i);
        double height = values[i] / zs_vector_length(gradient);
        *contacts[i] = (zs_contact){zs_vector_load(points, i), zs_vector_unit(gradient), values[i],
                                    isfinite(height) ? height : INFINITY};
    }
}

_Static_assert((int)MOST_SAMPLES <= (int)BATCH, "the samples are read in one batch");

static void keep_nearer(const zs_contact *trial, zs_contact *best) {
    if (fabs(trial->height) < fabs(best->height)) {
        *best = *trial;
    }
}

// Where one face's field is far steeper than another's, the other gives the gradient even close to
// the first, on one side of it. So a contact that seems far from the surface is read on both sides.
static void read_nearest_faces(zs_search *search, zs_contact *const *contacts, size_t count,
                               double step) {
    zs_contact before[BATCH], trials[BATCH];
    zs_contact *pointers[BATCH] = {0};
    for (size_t i = 0; i < count; i++) {
        before[i] = *contacts[i];
    }
    read_batch(search, contacts, count);
    for (int side = -1; side <= 1; side += 2) {
        size_t doubtful = 0;
        for (size_t i = 0; i < count; i++) {
            trials[i] =
                (zs_contact){zs_vector_along(before[i].point, before[i].normal, side * step),
                             .height = INFINITY};
            if (fabs(contacts[i]->height) > step) {
                pointers[doubtful++] = &trials[i];
            }
        }
        read_batch(search, pointers, doubtful);
        for (size_t i = 0; i < count; i++) {
            keep_nearer(&trials[i], contacts[i]);
        }
    }
}

// Newton's method, in steps of at most `limit`.
static void project(zs_search *search, zs_contact *const *contacts, size_t count, double limit) {
    for (int step = 0; step < NEWTON_STEPS; step++) {
        read_nearest_faces(search, contacts, count, SIDESTEP * limit);
        for (size_t i = 0; i < count; i++) {
            zs_contact *at = contacts[i];
            at->point =
                zs_vector_along(at->point, at->normal, -fmax(-limit, fmin(at->height, limit)));
        }
    }
}

static void project_faces(zs_search *search, zs_junction *junctions, size_t count, double limit) {
    zs_contact *contacts[BATCH];
    size_t filled = 0;
    for (size_t i = 0; i < count; i++) {
        for (int face = 0; !junctions[i].is_lost && face < junctions[i].face_count; face++) {
            contacts[filled++] = &junctions[i].faces[face];
        }
        if (filled + 3 > BATCH || (i + 1 == count && filled > 0)) {
            project(search, contacts, filled, limit);
            filled = 0;
        }
    }
}

zs_vector zs_planes_meet(const zs_vector points[3], const zs_vector normals[3]) {
    double determinant = zs_vector_dot(normals[0], zs_vector_cross(normals[1], normals[2]));
    zs_vector result = points[0];
    for (int i = 1; i < 3; i++) {
        double offset = zs_vector_dot(normals[i], zs_vector_subtract(points[i], points[0]));
        result =
            zs_vector_along(result, zs_vector_cross(normals[(i + 1) % 3], normals[(i + 2) % 3]),
                            offset / determinant);
    }
    return result;
}

zs_vector zs_junction_direction(const zs_junction *junction) {
    const zs_contact *faces = junction->faces;
    if (junction->face_count == 2) {
        return zs_vector_unit(zs_vector_cross(faces[0].normal, faces[1].normal));
    }
    return junction->face_count == 1 ? faces[0].normal : (zs_vector){0};
}

// Puts the point where the tangent planes meet, and at most `slide` along a crease toward the
// target.
static void meet(const zs_search *search, zs_junction *junction, double slide) {
    const zs_contact *faces = junction->faces;
    zs_vector points[3] = {faces[0].point, faces[1].point, faces[2].point};
    zs_vector normals[3] = {faces[0].normal, faces[1].normal, faces[2].normal};
    if (junction->face_count == 2) {
        normals[2] = zs_junction_direction(junction);
        double way = zs_vector_dot(zs_vector_subtract(search->target, junction->point), normals[2]);
        points[2] = zs_vector_along(junction->point, normals[2], fmax(-slide, fmin(way, slide)));
    }
    double determinant = zs_vector_dot(normals[0], zs_vector_cross(normals[1], normals[2]));
    junction->is_lost |=
        !(fabs(determinant) >= (junction->face_count == 2 ? LEAST_SINE : LEAST_DETERMINANT));
    if (!junction->is_lost) {
        junction->point = zs_planes_meet(points, normals);
    }
}

// A contact that is nearer than `distance` may stay so, since its face may be narrow.
static void close_in(zs_junction *junction, double distance) {
    zs_vector tangent = zs_junction_direction(junction);
    for (int face = 0; face < junction->face_count; face++) {
        zs_vector *point = &junction->faces[face].point;
        zs_vector away = zs_vector_across(zs_vector_subtract(*point, junction->point), tangent);
        *point = zs_vector_along(junction->point, zs_vector_unit(away),
                                 fmax(distance / 4, fmin(zs_vector_length(away), distance)));
    }
}

static bool touches_its_faces(const zs_junction *junction, double distance) {
    bool touches = true;
    for (int face = 0; face < junction->face_count; face++) {
        const zs_contact *contact = &junction->faces[face];
        touches = touches && fabs(contact->height) <= distance / 4 &&
                  zs_vector_distance(contact->point, junction->point) <= 2 * distance;
    }
    return touches;
}

static void converge(zs_search *search, zs_junction *junctions, size_t count, double slack,
                     bool slides) {
    double distance = slack;
    for (int round = 0; round <= HALVINGS; round++) {
        distance = fmax(ldexp(slack, -round), CLEARANCE * search->noise);
        for (size_t i = 0; i < count; i++) {
            meet(search, &junctions[i], slides ? distance : 0);
            close_in(&junctions[i], distance);
        }
        project_faces(search, junctions, count, distance);
    }
    for (size_t i = 0; i < count; i++) {
        meet(search, &junctions[i], 0);
        junctions[i].is_lost |= !touches_its_faces(&junctions[i], distance);
    }
}

void zs_junctions_settle(zs_search *search, zs_junction *junctions, size_t count, double slack) {
    if (junctions[0].face_count > 1) {
        converge(search, junctions, count, slack, false);
        return;
    }
    project_faces(search, junctions, count, slack);
    for (size_t i = 0; i < count; i++) {
        junctions[i].point = junctions[i].faces[0].point;
        junctions[i].is_lost |=
            !touches_its_faces(&junctions[i], slack / 16 + CLEARANCE * search->noise);
    }
}

// The grid is a little off centre, so that no point of it lies on a face through the target.
static void read_grid(zs_search *search, workspace *work, double cell) {
    for (int i = 0; i < GRID_POINTS; i++) {
        int place[3] = {i % SIDE, i / SIDE % SIDE, i / (SIDE * SIDE)};
        zs_vector offset = {place[0] - 2.87, place[1] - 3.19, place[2] - 2.77};
        work->grid[i].point = zs_vector_along(search->target, offset, cell);
        work->pointers[i] = &work->grid[i];
    }
    read_batch(search, work->pointers, GRID_POINTS);
}

static size_t list_crossed_edges(workspace *work) {
    size_t count = 0;
    for (int stride = 1; stride < GRID_POINTS; stride *= SIDE) {
        for (int i = 0; i + stride < GRID_POINTS; i++) {
            const zs_contact *ends[2] = {&work->grid[i], &work->grid[i + stride]};
            bool enters = ends[1]->value < 0;
            if (i / stride % SIDE < SIDE - 1 && (ends[0]->value < 0) != enters) {
                work->inside[count] = ends[enters]->point;
                work->outside[count++] = ends[!enters]->point;
            }
        }
    }
    return count;
}

// Bisection comes first because a projection from afar would often land on a crease itself, where
// the normal is neither face's. The last sample is the target's own projection.
static size_t sample_surface(zs_search *search, workspace *work, double cell) {
    read_grid(search, work, cell);
    size_t count = list_crossed_edges(work);
    for (size_t i = 0; i <= count; i++) {
        work->samples[i] = (zs_contact){search->target, .height = INFINITY};
    }
    for (int step = 0; step < BISECTIONS; step++) {
        for (size_t i = 0; i < count; i++) {
            work->middles[i].point =
                zs_vector_scale(zs_vector_add(work->inside[i], work->outside[i]), 0.5);
            work->pointers[i] = &work->middles[i];
        }
        read_batch(search, work->pointers, count);
        for (size_t i = 0; i < count; i++) {
            (work->middles[i].value < 0 ? work->inside : work->outside)[i] = work->middles[i].point;
            keep_nearer(&work->middles[i], &work->samples[i]);
        }
    }
    for (size_t i = 0; i <= count; i++) {
        work->pointers[i] = &work->samples[i];
    }
    project(search, work->pointers + count, 1, search->reach);
    project(search, work->pointers, count + 1, cell / 4);
    return count + 1;
}

// Adds the neighbour whose normal is the least like those of the faces so far.
static zs_junction with_another_face(zs_junction junction, const zs_contact *samples, size_t count,
                                     double cell) {
    zs_vector direction = zs_junction_direction(&junction);
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        if (zs_vector_distance(samples[i].point, junction.point) > NEIGHBOURHOOD * cell) {
            continue;
        }
        double unlikeness = junction.face_count == 1
                                ? zs_vector_length(zs_vector_cross(direction, samples[i].normal))
                                : fabs(zs_vector_dot(direction, samples[i].normal));
        if (unlikeness > most) {
            most = unlikeness;
            junction.faces[junction.face_count] = samples[i];
        }
    }
    junction.face_count++;
    return junction;
}

static void keep_better(const zs_search *search, const zs_junction *candidate, zs_junction *best) {
    double distance = zs_vector_distance(candidate->point, search->target);
    if (!candidate->is_lost && distance <= search->reach &&
        (candidate->face_count > best->face_count ||
         (candidate->face_count == best->face_count &&
          distance < zs_vector_distance(best->point, search->target)))) {
        *best = *candidate;
    }
}

// From the nearest sample to the foot of the target.
static void slide_on_face(zs_search *search, zs_junction *best, double cell) {
    for (int step = 0; step < NEWTON_STEPS; step++) {
        zs_junction moved = *best;
        zs_vector way = zs_vector_subtract(search->target, best->point);
        moved.faces[0].point =
            zs_vector_add(best->point, zs_vector_across(way, best->faces[0].normal));
        zs_junctions_settle(search, &moved, 1, cell / 4);
        keep_better(search, &moved, best);
    }
}

zs_junction zs_junction_nearest(zs_search *search) {
    zs_junction best = {.is_lost = true};
    workspace *work = calloc(1, sizeof *work);
    if (!work) {
        search->failed = !zs_fail_memory(search->error);
        return best;
    }
    double cell = CELL_SHARE * search->reach;
    size_t sample_count = sample_surface(search, work, cell);
    size_t count = 0;
    for (size_t i = 0; i < sample_count; i++) {
        zs_junction found = {1, false, {work->samples[i]}, work->samples[i].point};
        found.is_lost = !touches_its_faces(&found, cell / 16 + CLEARANCE * search->noise);
        keep_better(search, &found, &best);
        while (!found.is_lost && found.face_count < 3) {
            found = with_another_face(found, work->samples, sample_count, cell);
            work->candidates[count++] = found;
        }
    }
    converge(search, work->candidates, count, cell, true);
    for (size_t i = 0; i < count; i++) {
        keep_better(search, &work->candidates[i], &best);
    }
    if (best.face_count == 1) {
        slide_on_face(search, &best, cell);
    }
    free(work);
    return best;
}
