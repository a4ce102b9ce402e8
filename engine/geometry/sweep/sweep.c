#include "engine/geometry/sweep/sweep.h"

#include <stdlib.h>

#include "engine/geometry/mesh/repair.h"
#include "engine/geometry/sweep/cap.h"

enum {
    MOST_TRIANGLES = 1 << 23
};

static const double SHARPEST_TURN = 170; // Degrees.

// The profile's axes along one leg of the path.
typedef struct frame {
    zs_vector x;
    zs_vector y;
    zs_vector ahead;
} frame;

// The profile at a point of the path: (u, v) lands at origin + u x + v y.
typedef struct section {
    zs_vector origin;
    zs_vector x;
    zs_vector y;
} section;

static size_t leg_count(const zs_sweep_path *path) {
    return path->count - !path->is_closed;
}

static zs_vector leg_at(const zs_sweep_path *path, size_t leg) {
    return zs_vector_subtract(path->points[(leg + 1) % path->count],
                              path->points[leg % path->count]);
}

// Y is up, and X is to the right of the way ahead. A vertical leg has no such frame.
static frame upright_or(frame fallback) {
    zs_vector right = zs_vector_cross(fallback.ahead, (zs_vector){0, 0, 1});
    if (zs_vector_length(right) < 1e-6) {
        return fallback;
    }
    right = zs_vector_unit(right);
    return (frame){right, zs_vector_cross(right, fallback.ahead), fallback.ahead};
}

static frame first_frame(const zs_sweep_path *path) {
    return upright_or((frame){{1, 0, 0}, {0, 1, 0}, zs_vector_unit(leg_at(path, 0))});
}

// Seen along the path, as a profile is that starts straight up.
static bool is_mirrored(frame own) {
    return zs_vector_dot(zs_vector_cross(own.x, own.y), own.ahead) > 0;
}

// Reflecting in the mitre's plane turns the frame as little as can be.
static frame next_frame(const zs_sweep_path *path, frame before, size_t leg) {
    zs_vector ahead = zs_vector_unit(leg_at(path, leg));
    zs_vector mitre = zs_vector_unit(zs_vector_add(before.ahead, ahead));
    frame carried = {zs_vector_along(before.x, mitre, -2 * zs_vector_dot(before.x, mitre)),
                     zs_vector_along(before.y, mitre, -2 * zs_vector_dot(before.y, mitre)), ahead};
    frame own = path->is_upright ? upright_or(carried) : carried;
    own.x = zs_vector_scale(own.x, is_mirrored(own) == is_mirrored(before) ? 1 : -1);
    return own;
}

// The angle by which a frame that is carried round a closed path misses itself.
static double closing_twist(const zs_sweep_path *path) {
    frame first = first_frame(path);
    frame last = first;
    for (size_t leg = 1; leg <= path->count; leg++) {
        last = next_frame(path, last, leg);
    }
    return atan2(zs_vector_dot(first.x, last.y), zs_vector_dot(first.x, last.x));
}

// Slides the profile along `own` onto the plane that halves the turn to `other`.
static section mitred(zs_vector origin, frame own, zs_vector other, double twist) {
    zs_vector mitre = zs_vector_add(own.ahead, other);
    zs_vector x = zs_vector_along(zs_vector_scale(own.x, cos(twist)), own.y, sin(twist));
    zs_vector y = zs_vector_along(zs_vector_scale(own.y, cos(twist)), own.x, -sin(twist));
    double rate = -1 / zs_vector_dot(own.ahead, mitre);
    return (section){origin, zs_vector_along(x, own.ahead, rate * zs_vector_dot(x, mitre)),
                     zs_vector_along(y, own.ahead, rate * zs_vector_dot(y, mitre))};
}

static bool place_sections(const zs_sweep_path *path, section *sections, zs_error *error) {
    double twist = path->is_closed ? closing_twist(path) : 0;
    double length = 0;
    for (size_t leg = 0; leg < leg_count(path); leg++) {
        length += zs_vector_length(leg_at(path, leg));
    }
    frame own = first_frame(path);
    double done = 0;
    for (size_t i = 0; i < path->count; i++) {
        zs_vector before =
            i == 0 && path->is_closed ? zs_vector_unit(leg_at(path, path->count - 1)) : own.ahead;
        own = i > 0 && i < leg_count(path) ? next_frame(path, own, i) : own;
        if (zs_vector_dot(before, own.ahead) < cos(SHARPEST_TURN * (M_PI / 180))) {
            zs_vector p = path->points[i];
            return zs_fail(error, "the path turns by more than %g degrees at {%g, %g, %g}",
                           SHARPEST_TURN, p.x, p.y, p.z);
        }
        sections[i] = mitred(path->points[i], own, before, twist * done / length);
        done += zs_vector_length(leg_at(path, i));
    }
    return true;
}

static zs_vector place(const section *own, zs_point2 p) {
    return zs_vector_along(zs_vector_along(own->origin, own->x, p.x), own->y, p.y);
}

// The strip that one edge of the profile leaves. Welding joins the strips later.
static bool add_strip(const zs_sweep_path *path, const section *sections, zs_edge edge,
                      zs_soup *soup, bool *folds) {
    uint32_t first = zs_soup_vertices(soup);
    bool fits = true;
    for (size_t i = 0; fits && i < path->count; i++) {
        fits = zs_soup_add_vertex(soup, place(&sections[i], edge.from)) &&
               zs_soup_add_vertex(soup, place(&sections[i], edge.to));
    }
    for (size_t leg = 0; fits && leg < leg_count(path); leg++) {
        size_t next = (leg + 1) % path->count;
        zs_vector step =
            zs_vector_subtract(place(&sections[next], edge.from), place(&sections[leg], edge.from));
        zs_vector along = leg_at(path, leg);
        *folds |= zs_vector_dot(step, along) < -0.01 * zs_vector_dot(along, along);
        uint32_t near = first + 2 * (uint32_t)leg;
        uint32_t far = first + 2 * (uint32_t)next;
        fits = zs_soup_add_triangle(soup, near, near + 1, far + 1) &&
               zs_soup_add_triangle(soup, near, far + 1, far);
    }
    return fits;
}

static bool add_cap(const zs_cap *cap, const section *own, bool is_start, zs_soup *soup) {
    bool fits = true;
    for (size_t i = 0; fits && i < cap->count; i++) {
        fits = zs_array_push(&soup->corners, zs_soup_vertices(soup)) &&
               zs_soup_add_vertex(soup, place(own, cap->items[is_start ? cap->count - 1 - i : i]));
    }
    return fits;
}

bool zs_sweep(const zs_edges *profile, const zs_sweep_path *path, const zs_progress *progress,
              zs_soup *soup, bool *folds, zs_error *error) {
    if (2 * profile->count * path->count > MOST_TRIANGLES) {
        return zs_fail(error, "%zu edges along %zu points are over the limit of %d triangles",
                       profile->count, path->count, MOST_TRIANGLES);
    }
    section *sections = calloc(path->count, sizeof *sections);
    zs_cap cap = {0};
    bool ok = (sections ? place_sections(path, sections, error) : zs_fail_memory(error)) &&
              (path->is_closed || zs_cap_outline(profile, progress, &cap, error));
    bool fits = ok && add_cap(&cap, &sections[0], true, soup) &&
                add_cap(&cap, &sections[path->count - 1], false, soup);
    for (size_t i = 0; fits && i < profile->count; i++) {
        fits = add_strip(path, sections, profile->items[i], soup, folds);
    }
    free(sections);
    free(cap.items);
    zs_defects defects = {0};
    return ok && (fits ? zs_soup_repair(soup, &defects, error) : zs_fail_memory(error)) &&
           (!defects.is_flat || zs_fail(error, "the sweep is too thin for its distance from zero"));
}
