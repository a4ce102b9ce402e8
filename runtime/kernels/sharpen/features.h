// Places each creased patch's feature, and asks the field again close to it. So it also lands on a
// crease that curves, and is dropped where the surface only curves, or is not where it seemed.
#ifndef ZEROSET_KERNELS_SHARPEN_FEATURES_H
#define ZEROSET_KERNELS_SHARPEN_FEATURES_H

#include "runtime/kernels/sharpen/fans.h"
#include "runtime/kernels/sharpen/sighting.h"

#define ZS_REFINEMENTS 4
#define ZS_SAME_FACE 0.985f // The cosine between two readings of one face.
#define ZS_ON_EDGE 0.105f   // The sine of half a fold's angle.

// In cells.
// From its patch. A sharper tip or edge is left blunt. The grid finds an edge that sharp in scraps,
// and a fan that reached for it would run through them.
#define ZS_FARTHEST_CORNER 4.0f
#define ZS_FARTHEST_CREASE 2.0f
#define ZS_ON_SURFACE 0.02f

// The search for one patch's feature. Both of a pair have the same, and share its readings.
typedef struct zs_hunt {
    zs_outline outline;
    zs_faces faces;
    zs_xyz anchor;
    zs_xyz guess;
    bool goes_on;
    zs_xyz seen_normals[3]; // In this round, toward each sampled face.
    zs_sighting seen_at_guess;
    bool is_found;
    zs_xyz feature;
} zs_hunt;

ZS_INLINE bool zs_is_same_face(zs_xyz a, zs_xyz b) {
    return zs_xyz_dot(a, b) > ZS_SAME_FACE;
}

ZS_INLINE bool zs_is_within(zs_xyz a, zs_xyz b, float distance) {
    zs_xyz offset = zs_xyz_subtract(a, b);
    return zs_xyz_dot(offset, offset) <= distance * distance;
}

// A round reads toward each sampled face, and then at the guess.
ZS_INLINE bool zs_needs_reading(const zs_hunt *hunt, unsigned reading) {
    return hunt->goes_on && reading <= hunt->faces.sampled;
}

// A reading replaces the plane of a face if it found that face.
ZS_INLINE void zs_note_reading(zs_hunt *hunt, unsigned reading, zs_sighting seen) {
    zs_faces *faces = &hunt->faces;
    if (reading == faces->sampled) {
        hunt->seen_at_guess = seen;
        return;
    }
    hunt->seen_normals[reading] = seen.plane.normal;
    if (zs_is_same_face(seen.plane.normal,
                        hunt->outline.vertices[faces->vertices[reading]].normal)) {
        faces->planes[reading] = seen.plane;
    }
}

ZS_INLINE void zs_take_readings(const zs_sharpening *work, zs_hunt *hunt, zs_dual *registers) {
    ZS_ROLLED for (unsigned first = 0; zs_warp_any(zs_needs_reading(hunt, first));
                   first += ZS_PAIR) {
        unsigned own = first + zs_pair_member();
        zs_sighting own_sighting = {{{0, 0, 0}, {0, 0, 0}}, 0};
        if (zs_needs_reading(hunt, own)) {
            zs_xyz place = own < hunt->faces.sampled
                               ? zs_point_on_face(&hunt->outline, &hunt->faces, own, hunt->guess)
                               : hunt->guess;
            own_sighting = zs_sight(work, hunt->outline.origin, place, registers);
        }
        for (unsigned member = 0; member < ZS_PAIR; member++) {
            zs_sighting seen = zs_fetch_sighting(own_sighting, member);
            if (zs_needs_reading(hunt, first + member)) {
                zs_note_reading(hunt, first + member, seen);
            }
        }
    }
}

// Closer in, the normals of a surface that merely curves have drawn together.
ZS_INLINE bool zs_normals_jump(const zs_hunt *hunt) {
    const zs_xyz *normals = hunt->seen_normals;
    return !zs_is_same_face(normals[0], normals[1]) ||
           (hunt->faces.sampled == 3 && !zs_is_same_face(normals[0], normals[2]));
}

// A guess that is off the surface is either at a corner that a curved face only seemed to make, or
// has run past a face that the patch does not touch.
ZS_INLINE void zs_reconsider_corner(zs_hunt *hunt) {
    zs_faces *faces = &hunt->faces;
    const zs_xyz *normals = hunt->seen_normals;
    zs_tangent seen = hunt->seen_at_guess.plane;
    if (fabsf(hunt->seen_at_guess.distance) <= ZS_ON_SURFACE / 10) {
        return;
    }
    if (faces->sampled == 3) {
        bool is_curve =
            zs_is_same_face(normals[2], normals[0]) || zs_is_same_face(normals[2], normals[1]);
        faces->count = faces->sampled = is_curve ? 2 : 3;
    } else if (fabsf(zs_xyz_dot(seen.normal, zs_crease_direction(faces))) > ZS_CORNER_SINE) {
        faces->planes[2] = seen;
        faces->count = 3;
    }
}

ZS_INLINE void zs_guess_feature(zs_hunt *hunt) {
    hunt->guess = zs_place_feature(&hunt->faces, hunt->anchor);
    hunt->goes_on = zs_is_within(hunt->guess, hunt->anchor, 4 * ZS_FARTHEST_CORNER);
}

// Keeps the last guess that was on the surface, or the next if that hardly differs.
ZS_INLINE void zs_judge_guess(zs_hunt *hunt) {
    zs_xyz judged = hunt->guess;
    bool on_surface = fabsf(hunt->seen_at_guess.distance) <= ZS_ON_SURFACE;
    hunt->is_found = on_surface ? zs_normals_jump(hunt) : hunt->is_found;
    zs_reconsider_corner(hunt);
    zs_guess_feature(hunt);
    bool has_converged = zs_is_within(hunt->guess, judged, ZS_ON_SURFACE / 2);
    hunt->goes_on &= !has_converged;
    if (on_surface) {
        hunt->feature = has_converged ? hunt->guess : judged;
    }
}

// The hunt has its outline. False if that has no feature.
ZS_INLINE bool zs_find_feature(const zs_sharpening *work, zs_hunt *hunt, zs_dual *registers) {
    hunt->faces = zs_choose_faces(&hunt->outline);
    hunt->feature = hunt->anchor = zs_anchor_of(&hunt->outline);
    hunt->is_found = false;
    zs_guess_feature(hunt);
    hunt->goes_on &= hunt->outline.spanning != 0;
    ZS_ROLLED for (int round = 0; round < ZS_REFINEMENTS && zs_warp_any(hunt->goes_on); round++) {
        zs_take_readings(work, hunt, registers);
        if (hunt->goes_on) {
            zs_judge_guess(hunt);
        }
    }
    if (hunt->is_found && hunt->faces.count == 2) {
        hunt->feature = zs_clear_of_vertices(&hunt->outline, &hunt->faces, hunt->feature);
    }
    float reach = hunt->faces.count == 2 ? ZS_FARTHEST_CREASE : ZS_FARTHEST_CORNER;
    return hunt->is_found && zs_is_within(hunt->feature, hunt->anchor, reach);
}

ZS_INLINE bool zs_is_on_sample(const zs_sharpening *work, unsigned axis, float coordinate) {
    return coordinate > work->grid.origin[axis] &&
           coordinate ==
               zs_sample_coordinate(&work->grid, axis, zs_nearest_sample(work, axis, coordinate));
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

// For a patch that keeps its triangles. Of two that fold, one stands on edge at each vertex that
// they share, or leans farther.
ZS_INLINE bool zs_may_be_folded(const zs_sharpening *work, const zs_patch *patch) {
    bool leans = false;
    for (unsigned i = 0; i < patch->count - 2; i++) {
        const unsigned *corners = work->indices + 3 * (zs_u64)(patch->first_triangle + i);
        zs_xyz origin = zs_mesh_position(work, corners[0]);
        zs_xyz facing =
            zs_xyz_cross(zs_offset_between(work, origin, zs_mesh_position(work, corners[1])),
                         zs_offset_between(work, origin, zs_mesh_position(work, corners[2])));
        for (unsigned j = 0; j < 3; j++) {
            leans |= zs_xyz_dot(facing, zs_normal_of(work, corners[j])) <
                     ZS_ON_EDGE * zs_xyz_length(facing);
        }
    }
    return leans;
}

// For a warp, with an item for each pair. Those past the last patch only keep the others company.
ZS_INLINE void zs_feature_patch(const zs_sharpening *work, unsigned item, zs_dual *registers) {
    unsigned last = zs_patch_count(work) - 1;
    zs_patch *patch = &work->patches[item < last ? item : last];
    zs_hunt hunt;
    const zs_outline *outline = &hunt.outline;
    zs_load_outline(work, patch, &hunt.outline);
    for (unsigned i = zs_pair_member(); i < outline->count; i += ZS_PAIR) {
        zs_select(&work->selections[ZS_PATCHED], ZS_VERTICES, outline->numbers[i]);
    }
    bool is_found = zs_find_feature(work, &hunt, registers);
    if (item > last || zs_pair_member() > 0) {
        return;
    }
    for (unsigned i = 0; i < ZS_MAX_OUTLINE; i++) {
        patch->outline[i] = i < outline->count ? outline->numbers[i] : ZS_NO_INDEX;
    }
    patch->spanning = is_found ? outline->spanning : 0;
    if (is_found) {
        zs_store_feature(work, zs_xyz_along(outline->origin, hunt.feature, work->grid.cell),
                         patch->feature);
        zs_announce_fan(work, item);
    } else if (zs_may_be_folded(work, patch)) {
        zs_report_trouble(work, outline->numbers[0]);
    }
}

#endif
