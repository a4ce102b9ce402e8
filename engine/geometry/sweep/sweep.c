// A rotation-minimising frame is carried along the path, and the profile is rolled about the path
// within that frame: to stay upright, or to meet itself at the end of a loop. A leg with no roll
// has flat walls. One that rolls is cut into a grid, fine enough to follow its twisted walls.
#include "engine/geometry/sweep/sweep.h"

#include <stdlib.h>

#include "engine/geometry/sketch/fill.h"
#include "engine/geometry/sketch/loops.h"
#include "engine/geometry/sweep/cap.h"

enum {
    MOST_TRIANGLES = 1 << 23
};

static const double SHARPEST_TURN = 170; // Degrees. A mitre grows without bound toward 180.
static const double VERTICAL = 1e-6;   // In radians. Nearer to Z, rounding would say what is right.
static const double LEAST_FOLD = 0.01; // As a part of a leg. Touching a bend's centre is no fold.

// How near twisted walls must be, as a part of the profile's thickness.
static const double THICKNESS_TOLERANCE = 0.02;

// Legs that roll by up to so many times the mean are not cut across. So a helix's are not.
static const double USUAL_ROLL = 1.5;

// The profile's axes along one leg of the path.
typedef struct frame {
    zs_vector x;
    zs_vector y;
    zs_vector ahead;
} frame;

// A point of the path, and the leg that leaves it. A loop has its first joint again at its end.
typedef struct joint {
    frame axes;
    zs_vector mitre; // The normal of the plane that halves the turn.
    double roll;     // In radians, from X toward Y.
} joint;

// How finely twisted walls are cut.
typedef struct grid {
    double most_roll;    // From one section to the next.
    double longest_edge; // Of the profile.
    size_t sections;
    size_t edges;
} grid;

static size_t leg_count(const zs_sweep_path *path) {
    return path->count - !path->is_closed;
}

static zs_vector leg_at(const zs_sweep_path *path, size_t leg) {
    return zs_vector_subtract(path->points[(leg + 1) % path->count],
                              path->points[leg % path->count]);
}

static double level_length(zs_vector direction) {
    return hypot(direction.x, direction.y);
}

// Y is up, and X is to the right of the way ahead. A vertical leg has no such frame.
static frame first_frame(const zs_sweep_path *path) {
    zs_vector ahead = zs_vector_unit(leg_at(path, 0));
    if (level_length(ahead) < VERTICAL) {
        return (frame){{1, 0, 0}, {0, 1, 0}, ahead};
    }
    zs_vector right = zs_vector_unit(zs_vector_cross(ahead, (zs_vector){0, 0, 1}));
    return (frame){right, zs_vector_cross(right, ahead), ahead};
}

// Reflecting a frame in the mitre's plane turns it as little as can be.
static bool carry_frames(const zs_sweep_path *path, joint *joints, zs_error *error) {
    frame own = first_frame(path);
    joints[0] = (joint){own, .mitre = own.ahead};
    for (size_t i = 1; i <= leg_count(path); i++) {
        bool is_end = i == leg_count(path) && !path->is_closed;
        zs_vector ahead = is_end ? own.ahead : zs_vector_unit(leg_at(path, i));
        if (zs_vector_dot(ahead, own.ahead) < cos(SHARPEST_TURN * (M_PI / 180))) {
            zs_vector p = path->points[i % path->count];
            return zs_fail(error, "the path turns by more than %g degrees at {%g, %g, %g}",
                           SHARPEST_TURN, p.x, p.y, p.z);
        }
        zs_vector mitre = zs_vector_unit(zs_vector_add(own.ahead, ahead));
        own = (frame){zs_vector_along(own.x, mitre, -2 * zs_vector_dot(own.x, mitre)),
                      zs_vector_along(own.y, mitre, -2 * zs_vector_dot(own.y, mitre)), ahead};
        joints[i] = (joint){own, .mitre = mitre};
    }
    if (path->is_closed) {
        joints[0].mitre = joints[path->count].mitre;
    }
    return true;
}

// The roll that points a frame's Y as near to a direction as it can.
static double roll_toward(frame own, zs_vector direction) {
    return atan2(-zs_vector_dot(own.x, direction), zs_vector_dot(own.y, direction));
}

// Spreads over a loop the angle by which its frame misses itself.
static void roll_to_close(const zs_sweep_path *path, joint *joints) {
    for (size_t i = 0; i < path->count; i++) {
        joints[i + 1].roll = joints[i].roll + zs_vector_length(leg_at(path, i));
    }
    const joint *end = &joints[path->count];
    double per_length = roll_toward(end->axes, joints[0].axes.y) / end->roll;
    for (size_t i = 0; i <= path->count; i++) {
        joints[i].roll *= per_length;
    }
}

// Two legs that meet may need different rolls to be upright. They share the difference by their
// slopes, so a level leg stays upright, and a vertical one, where any roll will do, takes it all.
static void roll_upright(const zs_sweep_path *path, joint *joints) {
    size_t end = leg_count(path);
    double upright = 0; // The roll that the leg before the joint needs.
    for (size_t i = 1; i <= end; i++) {
        zs_vector before = joints[i - 1].axes.ahead;
        zs_vector after = joints[i].axes.ahead;
        bool closes = i == end && path->is_closed;
        double wanted =
            roll_toward(joints[i].axes, closes ? joints[0].axes.y : (zs_vector){0, 0, 1});
        bool is_free = !closes && level_length(after) < VERTICAL;
        double miss = is_free ? 0 : remainder(wanted - upright, 2 * M_PI);
        double own = fabs(before.z) * level_length(after);
        double both = own + fabs(after.z) * level_length(before);
        joints[i].roll = upright + miss * (both > 0 ? own / both : 0.5);
        upright += miss;
    }
    joints[0].roll = path->is_closed ? joints[end].roll - upright : 0;
}

static size_t parts_of(double whole, double largest_part) {
    return whole > largest_part ? (size_t)ceil(whole / largest_part) : 1;
}

static double roll_along(const joint *start) {
    return fabs(start[1].roll - start[0].roll);
}

// In a roll by the angle a, a point at the radius r leaves its chord by r a^2 / 8, and an edge of
// length l leaves its two triangles by l a / 4.
static grid plan_grid(const zs_edges *profile, const zs_sweep_path *path, const joint *joints,
                      double tolerance) {
    double radius = 0;
    double longest = 0;
    for (size_t i = 0; i < profile->count; i++) {
        radius = fmax(radius, hypot(profile->items[i].to.x, profile->items[i].to.y));
        longest = fmax(longest, zs_edge_length(profile->items[i]));
    }
    double mean_roll = 0;
    for (size_t i = 0; i < leg_count(path); i++) {
        mean_roll += roll_along(&joints[i]) / (double)leg_count(path);
    }
    // An edge that is cut is cut all along the path, so a leg that rolls unusually far is cut
    // across.
    grid plan = {
        fmin(sqrt(8 * tolerance / radius), fmax(USUAL_ROLL * mean_roll, 4 * tolerance / longest)),
        INFINITY, .sections = !path->is_closed};
    for (size_t i = 0; i < leg_count(path); i++) {
        size_t steps = parts_of(roll_along(&joints[i]), plan.most_roll);
        plan.sections += steps;
        if (roll_along(&joints[i]) > 0) {
            plan.longest_edge =
                fmin(plan.longest_edge, 4 * tolerance * (double)steps / roll_along(&joints[i]));
        }
    }
    for (size_t i = 0; i < profile->count; i++) {
        plan.edges += parts_of(zs_edge_length(profile->items[i]), plan.longest_edge);
    }
    return plan;
}

static grid choose_grid(const zs_cross_section *profile, const zs_sweep_path *path,
                        const joint *joints, zs_sweep_faults *faults) {
    double thickness = 2 * zs_edges_area(&profile->edges) / zs_edges_length(&profile->edges);
    double tolerance = fmin(profile->tolerance, THICKNESS_TOLERANCE * thickness);
    grid plan = plan_grid(&profile->edges, path, joints, tolerance);
    while (2 * (double)plan.edges * (double)plan.sections > MOST_TRIANGLES) {
        faults->is_coarse = true;
        tolerance *= 2;
        plan = plan_grid(&profile->edges, path, joints, tolerance);
    }
    return plan;
}

static bool cut_edges(const zs_edges *profile, double longest, zs_edges *pieces) {
    bool fits = true;
    for (size_t i = 0; fits && i < profile->count; i++) {
        zs_edge edge = profile->items[i];
        size_t count = parts_of(zs_edge_length(edge), longest);
        for (size_t j = 0; fits && j < count; j++) {
            fits = zs_array_push(pieces,
                                 (zs_edge){zs_edge_point(edge, (double)j / (double)count),
                                           zs_edge_point(edge, (double)(j + 1) / (double)count)});
        }
    }
    return fits;
}

// Slides an axis of the profile along its leg: onto the first mitre's plane where `share` is 0,
// onto the second's where it is 1, and evenly between.
static zs_vector mitred(const joint *start, zs_vector axis, double share) {
    zs_vector ahead = start->axes.ahead;
    double slide = 0;
    for (int i = 0; i < 2; i++) {
        slide -= (i ? share : 1 - share) * zs_vector_dot(axis, start[i].mitre) /
                 zs_vector_dot(ahead, start[i].mitre);
    }
    return zs_vector_along(axis, ahead, slide);
}

static zs_placement section_at(const zs_sweep_path *path, const joint *joints, size_t leg,
                               double share) {
    const joint *start = &joints[leg];
    double roll = start[0].roll * (1 - share) + start[1].roll * share;
    frame own = start->axes;
    zs_vector x = zs_vector_along(zs_vector_scale(own.x, cos(roll)), own.y, sin(roll));
    zs_vector y = zs_vector_along(zs_vector_scale(own.y, cos(roll)), own.x, -sin(roll));
    return (zs_placement){zs_vector_along(path->points[leg], leg_at(path, leg), share),
                          mitred(start, x, share), mitred(start, y, share)};
}

static void place_sections(const zs_sweep_path *path, const joint *joints, const grid *plan,
                           zs_placement *sections) {
    size_t count = 0;
    for (size_t leg = 0; leg < leg_count(path); leg++) {
        size_t steps = parts_of(roll_along(&joints[leg]), plan->most_roll);
        for (size_t i = 0; i < steps; i++) {
            sections[count++] = section_at(path, joints, leg, (double)i / (double)steps);
        }
    }
    sections[count] =
        path->is_closed ? sections[0] : section_at(path, joints, leg_count(path) - 1, 1);
}

// The wall that one edge of the profile leaves.
//
// A twisted quad's triangles lie all to one side of it, and its diagonal says which. So diagonals
// alternate along the path, which keeps the volume. They lie alike on the two faces of a blade,
// which keeps its thickness.
static bool add_strip(const zs_placement *sections, size_t steps, zs_edge edge, zs_soup *soup,
                      bool *folds) {
    bool runs_back = edge.from.x != edge.to.x ? edge.from.x > edge.to.x : edge.from.y > edge.to.y;
    zs_vector before = {0};
    bool fits = true;
    for (size_t i = 0; fits && i <= steps; i++) {
        uint32_t far = zs_soup_vertices(soup);
        zs_vector from = zs_placement_point(&sections[i], edge.from);
        fits = zs_soup_add_vertex(soup, from) &&
               zs_soup_add_vertex(soup, zs_placement_point(&sections[i], edge.to));
        if (fits && i > 0) {
            zs_vector along = zs_vector_subtract(sections[i].origin, sections[i - 1].origin);
            *folds |= zs_vector_dot(zs_vector_subtract(from, before), along) <
                      -LEAST_FOLD * zs_vector_dot(along, along);
            fits = zs_soup_add_quad(soup, (uint32_t[]){far - 2, far - 1, far + 1, far},
                                    (i + runs_back) % 2);
        }
        before = from;
    }
    return fits;
}

static bool add_surface(const zs_edges *profile, const zs_sweep_path *path, const joint *joints,
                        const grid *plan, const zs_progress *progress, zs_soup *soup, bool *folds,
                        zs_error *error) {
    size_t steps = plan->sections - !path->is_closed;
    zs_placement *sections = calloc(steps + 1, sizeof *sections);
    if (!sections) {
        return zs_fail_memory(error);
    }
    place_sections(path, joints, plan, sections);
    zs_soup cap = {0};
    bool ok = path->is_closed || zs_cap_outline(profile, progress, &cap, error);
    bool fits = ok && zs_soup_add_cap(soup, &cap, &sections[0], true) &&
                zs_soup_add_cap(soup, &cap, &sections[steps], false);
    for (size_t i = 0; fits && i < profile->count; i++) {
        fits = add_strip(sections, steps, profile->items[i], soup, folds);
    }
    free(sections);
    zs_soup_free(&cap);
    return ok && (fits || zs_fail_memory(error));
}

// Rounding to floats may leave no volume. The sum is of cones from the first vertex.
static bool turn_outward(zs_soup *soup, zs_error *error) {
    double volume = 0;
    double noise = 0; // What rounding could leave of terms that cancel.
    zs_vector apex = zs_soup_position(soup, 0);
    for (size_t i = 0; i < soup->corners.count; i += 3) {
        zs_vector corners[3];
        for (int j = 0; j < 3; j++) {
            corners[j] =
                zs_vector_subtract(zs_soup_position(soup, soup->corners.items[i + j]), apex);
        }
        double term = zs_vector_dot(corners[0], zs_vector_cross(corners[1], corners[2]));
        volume += term;
        noise += 1e-12 * fabs(term);
    }
    for (size_t i = 0; volume < 0 && i < soup->corners.count / 3; i++) {
        zs_soup_flip(soup, i);
    }
    return fabs(volume) > noise ||
           zs_fail(error, "the sweep is too thin for its distance from zero");
}

bool zs_sweep(const zs_cross_section *profile, const zs_sweep_path *path,
              const zs_progress *progress, zs_soup *soup, zs_sweep_faults *faults,
              zs_error *error) {
    if (2 * profile->edges.count * path->count > MOST_TRIANGLES) {
        return zs_fail(error, "%zu edges along %zu points are over the limit of %d triangles",
                       profile->edges.count, path->count, MOST_TRIANGLES);
    }
    joint *joints = calloc(path->count + 1, sizeof *joints);
    zs_edges pieces = {0};
    bool ok = joints ? carry_frames(path, joints, error) : zs_fail_memory(error);
    if (ok) {
        if (path->is_upright) {
            roll_upright(path, joints);
        } else if (path->is_closed) {
            roll_to_close(path, joints);
        }
        grid plan = choose_grid(profile, path, joints, faults);
        ok = (cut_edges(&profile->edges, plan.longest_edge, &pieces) || zs_fail_memory(error)) &&
             (plan.edges == profile->edges.count ||
              zs_edges_fill(&pieces, 0, ZS_FILL_POSITIVE, progress, error)) &&
             add_surface(&pieces, path, joints, &plan, progress, soup, &faults->folds, error) &&
             turn_outward(soup, error);
    }
    free(joints);
    free(pieces.items);
    return ok;
}
