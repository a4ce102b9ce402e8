// Finds the few bricks in which the field may not be smooth, from eight readings in each.
//
// A crease that runs through a brick gives its corners different gradients. A detail that is too
// small for that leaves some vertex off the quadric that those readings fit.
#ifndef ZEROSET_SHARP_SCREEN_H
#define ZEROSET_SHARP_SCREEN_H

#include "sharp/work.h"
#include "zeroset/arithmetic/dual.h"

#define ZS_SMOOTH_SPREAD 0.14f // Of the corners' gradients, as a share of their mean.
#define ZS_SMOOTH_OFFSET 0.04f // Of a vertex from the quadric, in cells.

// The field about the middle of a brick, in which coordinates run from -1 to 1.
typedef struct zs_quadric {
    float value;
    zs_xyz slope;
    zs_xyz bends[3]; // How the slope changes along each axis.
} zs_quadric;

typedef struct zs_corner_survey {
    zs_quadric quadric;
    zs_xyz least; // Of each part of the slopes.
    zs_xyz most;
    bool is_clipped;
} zs_corner_survey;

ZS_INLINE void zs_survey_add(zs_corner_survey *survey, unsigned corner, zs_dual reading,
                             float half_side) {
    zs_quadric *quadric = &survey->quadric;
    zs_xyz slope = zs_xyz_scale(zs_xyz_of(reading.dx, reading.dy, reading.dz), half_side);
    quadric->value += reading.value / 8;
    quadric->slope = zs_xyz_along(quadric->slope, slope, 1.0f / 8);
    for (unsigned axis = 0; axis < 3; axis++) {
        float share = corner >> axis & 1 ? 1.0f / 8 : -1.0f / 8;
        quadric->bends[axis] = zs_xyz_along(quadric->bends[axis], slope, share);
    }
    zs_xyz least = corner ? survey->least : slope;
    zs_xyz most = corner ? survey->most : slope;
    survey->least = zs_xyz_of(zs_real_min(least.x, slope.x), zs_real_min(least.y, slope.y),
                              zs_real_min(least.z, slope.z));
    survey->most = zs_xyz_of(zs_real_max(most.x, slope.x), zs_real_max(most.y, slope.y),
                             zs_real_max(most.z, slope.z));
}

ZS_INLINE zs_corner_survey zs_survey_corners(const zs_sharpening *work, zs_region brick,
                                             zs_dual *registers) {
    const zs_lattice *lattice = &work->lattice;
    zs_corner_survey survey = {0};
    ZS_ROLLED for (unsigned corner = 0; corner < 8; corner++) {
        float point[3];
        bool on_border = false;
        for (unsigned axis = 0; axis < 3; axis++) {
            unsigned sample =
                zs_first_sample(lattice, brick, axis) + (corner >> axis & 1) * ZS_BRICK_CELLS;
            point[axis] = zs_sample_coordinate(lattice, axis, sample);
            on_border |= sample == 0 || sample >= lattice->cells[axis];
        }
        zs_dual reading = zs_field_slope(work->code, zs_region_tape(brick), point, registers);
        survey.is_clipped |= on_border && zs_is_inside(reading.value);
        zs_survey_add(&survey, corner, reading, lattice->cell * (ZS_BRICK_CELLS / 2.0f));
    }
    const zs_xyz *bends = survey.quadric.bends;
    survey.quadric.value -= (bends[0].x + bends[1].y + bends[2].z) / 2;
    return survey;
}

ZS_INLINE float zs_quadric_at_vertex(const zs_quadric *quadric, unsigned vertex_word) {
    zs_xyz mean_slope = quadric->slope;
    float place[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        float along =
            axis == zs_vertex_word_axis(vertex_word) ? zs_vertex_word_fraction(vertex_word) : 0;
        float cells = (float)zs_vertex_word_sample(vertex_word, axis) + along;
        place[axis] = cells * (2.0f / ZS_BRICK_CELLS) - 1;
        mean_slope = zs_xyz_along(mean_slope, quadric->bends[axis], place[axis] / 2);
    }
    return quadric->value + zs_xyz_dot(mean_slope, zs_xyz_load(place));
}

// A brick that the grid's end cuts short fits no quadric, and so is always suspect.
ZS_INLINE bool zs_is_smooth(const zs_sharpening *work, const zs_corner_survey *survey,
                            zs_brick_surface surface) {
    float steepness = zs_xyz_length(survey->quadric.slope);
    float spread = zs_xyz_length(zs_xyz_subtract(survey->most, survey->least));
    if (survey->is_clipped || !(steepness > 1e-15f && steepness < 1e15f) ||
        !(spread <= ZS_SMOOTH_SPREAD * steepness)) {
        return false;
    }
    float allowed = (ZS_SMOOTH_OFFSET + work->lattice.margin) * steepness * (2.0f / ZS_BRICK_CELLS);
    bool fits = true;
    for (unsigned i = 0; i < surface.vertex_count; i++) {
        unsigned word = surface.record[ZS_RECORD_ROW_WORDS + i];
        fits &= fabsf(zs_quadric_at_vertex(&survey->quadric, word)) <= allowed;
    }
    return fits;
}

// Two slabs must settle the vertices between them alike.
ZS_INLINE bool zs_owns_seam(const zs_lattice *lattice, zs_region brick) {
    return brick.corner[2] == lattice->seam_layer ||
           (brick.corner[2] == 0 && lattice->first_layer > 0);
}

ZS_INLINE void zs_screen_brick(const zs_sharpening *work, unsigned rank, zs_dual *registers) {
    zs_brick_surface surface = work->surfaces[rank];
    zs_region brick = work->map.bricks[rank];
    if (!surface.record) {
        return;
    }
    zs_screened_brick screened = {{0, 0, 0}, true};
    if (!work->settles_all && !zs_owns_seam(&work->lattice, brick)) {
        zs_corner_survey survey = zs_survey_corners(work, brick, registers);
        zs_xyz_store(screened.normal, zs_xyz_unit(survey.quadric.slope, zs_xyz_of(0, 0, 1)));
        screened.is_suspect = !zs_is_smooth(work, &survey, surface);
    }
    work->screened[rank] = screened;
    if (screened.is_suspect) {
        zs_enlist(work, ZS_SUSPECT_BRICKS, rank);
    }
}

#endif
