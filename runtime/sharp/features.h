// Places each creased patch's feature, and asks the field again close to it. So it also lands on a
// crease that curves, and is dropped where the surface only curves, or is not where it seemed.
#ifndef ZEROSET_SHARP_FEATURES_H
#define ZEROSET_SHARP_FEATURES_H

#include "sharp/faces.h"
#include "sharp/fans.h"
#include "zeroset/arithmetic/dual.h"

#define ZS_REFINEMENTS 4
#define ZS_SAME_FACE 0.985f // The cosine between two readings of one face.

// In cells.
#define ZS_FARTHEST_FEATURE 4.0f // From its patch. A sharper tip is left blunt.
#define ZS_ON_SURFACE 0.02f

typedef struct zs_sighting {
    zs_tangent plane; // Where the surface seems to be. The normal is zero if there is no telling.
    float distance;   // From the point that was read. Never NaN.
} zs_sighting;

// The solid is cut off just within the ends of the grid, where the mesher caps it.
ZS_INLINE void zs_cut_off(const zs_lattice *lattice, const float point[3], zs_sighting *seen) {
    float margin = lattice->margin * lattice->cell;
    for (unsigned axis = 0; axis < 3; axis++) {
        float below = lattice->origin[axis] + margin - point[axis];
        float above = point[axis] - (lattice->end[axis] - margin);
        float beyond = below > above ? below : above;
        if (beyond > seen->distance) {
            seen->distance = beyond;
            seen->plane.normal = zs_xyz_scale(zs_xyz_of(axis == 0, axis == 1, axis == 2),
                                              below > above ? -1.0f : 1.0f);
        }
    }
}

// A tape holds only within its brick. Where there is no brick, the whole program runs.
ZS_INLINE zs_sighting zs_sight(const zs_sharpening *work, zs_xyz origin, zs_xyz place,
                               zs_dual *registers) {
    zs_xyz at = zs_xyz_along(origin, place, work->lattice.cell);
    const float point[3] = {at.x, at.y, at.z};
    unsigned rank = zs_rank_at_point(work, at);
    zs_tape tape = rank == ZS_NONE ? zs_tape_of_range(0, work->code.length)
                                   : zs_region_tape(work->map.bricks[rank]);
    zs_dual reading = zs_field_slope(work->code, tape, point, registers);
    zs_xyz gradient = zs_xyz_of(reading.dx, reading.dy, reading.dz);
    float size = fabsf(gradient.x) + fabsf(gradient.y) + fabsf(gradient.z);
    zs_sighting seen = {{{0, 0, 0}, {0, 0, 0}}, reading.value < 0 ? -ZS_FAR : ZS_FAR};
    if (size > 1e-30f && size < 1e30f && fabsf(reading.value / size) < ZS_FAR) {
        gradient = zs_xyz_scale(gradient, 1 / size);
        float scale = 1 / zs_xyz_length(gradient);
        seen.plane.normal = zs_xyz_scale(gradient, scale);
        seen.distance = reading.value / size * scale;
    }
    zs_cut_off(&work->lattice, point, &seen);
    seen.distance *= work->per_cell;
    seen.plane.point =
        zs_xyz_along(zs_offset_between(work, origin, at), seen.plane.normal, -seen.distance);
    return seen;
}

ZS_INLINE bool zs_is_same_face(zs_xyz a, zs_xyz b) {
    return zs_xyz_dot(a, b) > ZS_SAME_FACE;
}

// What one round of readings shows.
typedef struct zs_review {
    zs_xyz normals[3]; // Seen toward each sampled face.
    zs_sighting feature;
} zs_review;

// A reading replaces the plane of a face if it found that face.
ZS_INLINE zs_review zs_review_faces(const zs_sharpening *work, const zs_outline *outline,
                                    zs_faces *faces, zs_xyz feature, zs_dual *registers) {
    zs_review review;
    ZS_ROLLED for (unsigned i = 0;; i++) {
        zs_xyz place = i < faces->sampled ? zs_point_on_face(outline, faces, i, feature) : feature;
        review.feature = zs_sight(work, outline->origin, place, registers);
        if (i == faces->sampled) {
            return review;
        }
        review.normals[i] = review.feature.plane.normal;
        if (zs_is_same_face(review.normals[i], outline->vertices[faces->vertices[i]].normal)) {
            faces->planes[i] = review.feature.plane;
        }
    }
}

// Closer in, the normals of a surface that merely curves have drawn together.
ZS_INLINE bool zs_normals_jump(const zs_review *review, unsigned count) {
    return !zs_is_same_face(review->normals[0], review->normals[1]) ||
           (count == 3 && !zs_is_same_face(review->normals[0], review->normals[2]));
}

// A feature that is off the surface is either at a corner that a curved face only seemed to make,
// or has run past a face that the patch does not touch.
ZS_INLINE void zs_reconsider_corner(zs_faces *faces, const zs_review *review) {
    float distance = fabsf(review->feature.distance);
    if (faces->sampled == 3) {
        bool is_curve = zs_is_same_face(review->normals[2], review->normals[0]) ||
                        zs_is_same_face(review->normals[2], review->normals[1]);
        faces->count = faces->sampled = is_curve && distance > ZS_ON_SURFACE / 10 ? 2 : 3;
    } else if (distance > ZS_ON_SURFACE / 10 &&
               fabsf(zs_xyz_dot(review->feature.plane.normal, zs_crease_direction(faces))) >
                   ZS_CORNER_SINE) {
        faces->planes[2] = review->feature.plane;
        faces->count = 3;
    }
}

ZS_INLINE bool zs_is_within(zs_xyz a, zs_xyz b, float distance) {
    zs_xyz offset = zs_xyz_subtract(a, b);
    return zs_xyz_dot(offset, offset) <= distance * distance;
}

// False if the patch has none.
ZS_INLINE bool zs_find_feature(const zs_sharpening *work, const zs_outline *outline,
                               zs_xyz *feature, zs_dual *registers) {
    zs_faces faces = zs_choose_faces(outline);
    zs_xyz anchor = zs_anchor_of(outline);
    zs_xyz guess = zs_place_feature(&faces, anchor);
    bool is_found = false;
    ZS_ROLLED for (int round = 0; round < ZS_REFINEMENTS; round++) {
        if (!zs_is_within(guess, anchor, 4 * ZS_FARTHEST_FEATURE)) {
            break;
        }
        zs_review review = zs_review_faces(work, outline, &faces, guess, registers);
        bool on_surface = fabsf(review.feature.distance) <= ZS_ON_SURFACE;
        if (on_surface) {
            is_found = zs_normals_jump(&review, faces.sampled);
            *feature = guess;
        }
        zs_reconsider_corner(&faces, &review);
        zs_xyz better = zs_place_feature(&faces, anchor);
        if (zs_is_within(better, guess, ZS_ON_SURFACE / 2)) {
            *feature = on_surface ? better : *feature;
            break;
        }
        guess = better;
    }
    *feature = faces.count == 2 ? zs_clear_of_vertices(outline, &faces, *feature) : *feature;
    return is_found && zs_is_within(*feature, anchor, ZS_FARTHEST_FEATURE);
}

ZS_INLINE bool zs_is_on_sample(const zs_sharpening *work, unsigned axis, float coordinate) {
    return coordinate > work->lattice.origin[axis] &&
           coordinate == zs_sample_coordinate(&work->lattice, axis,
                                              zs_nearest_sample(work, axis, coordinate));
}

// A plain vertex is level with samples along two axes. A feature that would be is moved by one
// float, so that the two can never meet. Adding zero turns -0 into 0.
ZS_INLINE void zs_store_feature(const zs_sharpening *work, zs_xyz place, float feature[3]) {
    const float position[3] = {place.x + 0.0f, place.y + 0.0f, place.z + 0.0f};
    bool was_level = false;
    for (unsigned axis = 0; axis < 3; axis++) {
        bool is_level = zs_is_on_sample(work, axis, position[axis]);
        feature[axis] = zs_bits_float(zs_float_bits(position[axis]) + (is_level && was_level));
        was_level |= is_level;
    }
}

ZS_INLINE void zs_feature_patch(const zs_sharpening *work, unsigned item, zs_dual *registers) {
    zs_patch *patch = &work->patches[item];
    zs_outline outline;
    zs_load_outline(work, patch, &outline);
    for (unsigned i = 0; i < ZS_MAX_OUTLINE; i++) {
        patch->outline[i] = i < outline.count ? outline.numbers[i] : ZS_NO_INDEX;
    }
    for (unsigned i = 0; i < outline.count; i++) {
        zs_select(&work->selections[ZS_PATCHED], ZS_VERTICES, outline.numbers[i]);
    }
    zs_xyz feature = {0, 0, 0};
    bool is_found = outline.spanning && zs_find_feature(work, &outline, &feature, registers);
    patch->spanning = is_found ? outline.spanning : 0;
    if (is_found) {
        zs_store_feature(work, zs_xyz_along(outline.origin, feature, work->lattice.cell),
                         patch->feature);
        zs_announce_fan(work, item);
    } else if (zs_rounds_a_sheet(&outline)) {
        zs_report_trouble(work, outline.numbers[0]);
    }
}

#endif
