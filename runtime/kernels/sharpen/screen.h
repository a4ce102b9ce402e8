// Finds the few bricks in which the field may not be smooth, from a reading at each corner.
//
// A crease that runs through a brick gives its corners different gradients. A detail that is too
// small for that leaves some vertex off the quadric that those readings fit.
#ifndef ZEROSET_KERNELS_SHARPEN_SCREEN_H
#define ZEROSET_KERNELS_SHARPEN_SCREEN_H

#include "engine/model/arithmetic/dual.h"
#include "runtime/kernels/sharpen/bricks.h"
#include "runtime/kernels/sharpen/directions.h"

#define ZS_CORNERS 8
#define ZS_SMOOTH_SPREAD 0.14f // Of the corners' gradients, as a share of their mean.
#define ZS_SMOOTH_OFFSET 0.04f // Of a vertex from the quadric, in cells.

// The field around the middle of a brick, by the cell.
typedef struct zs_quadric {
    float value;
    float slope[3];
    float squares[3];  // The factors of xx, yy and zz.
    float products[3]; // Of xy, yz and zx.
} zs_quadric;

// Two slabs must settle the vertices between them alike.
ZS_INLINE bool zs_is_always_suspect(const zs_sharpening *work, zs_region brick) {
    return work->projects_all || brick.corner[2] == work->grid.seam_layer ||
           (brick.corner[2] == 0 && work->grid.first_layer > 0);
}

// The value is NaN, which no vertex fits, where the solid is capped or nothing need be read.
ZS_INLINE zs_dual zs_read_corner(const zs_sharpening *work, unsigned rank, unsigned corner,
                                 zs_dual *registers) {
    const zs_brick_grid *grid = &work->grid;
    zs_region brick = work->map.bricks[rank];
    if (!work->surfaces[rank].record || zs_is_always_suspect(work, brick)) {
        return zs_dual_make(ZS_NAN, 0, 0, 0);
    }
    float point[3];
    bool on_border = false;
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned sample =
            zs_first_sample(grid, brick, axis) + (corner >> axis & 1) * ZS_BRICK_CELLS;
        point[axis] = zs_sample_coordinate(grid, axis, sample);
        on_border |= sample == 0 || sample >= grid->cells[axis];
    }
    zs_dual reading = zs_field_gradient(work->code, zs_region_tape(brick), point, registers);
    reading.value = on_border && zs_is_inside(reading.value) ? ZS_NAN : reading.value;
    return reading;
}

ZS_INLINE float zs_rate_along(zs_dual reading, unsigned axis) {
    return axis == 0 ? reading.dx : (axis == 1 ? reading.dy : reading.dz);
}

// The sum, over the brick's edges along one axis, of how much the rate along another grows.
ZS_INLINE float zs_rate_growth(const zs_dual *corners, unsigned along, unsigned axis) {
    float sum = 0;
    for (unsigned i = 0; i < ZS_CORNERS; i++) {
        sum += i >> along & 1 ? zs_rate_along(corners[i], axis) : -zs_rate_along(corners[i], axis);
    }
    return sum;
}

// A brick that the grid's end cuts short fits badly, and so is suspect.
ZS_INLINE zs_quadric zs_fit_quadric(const zs_dual *corners, float cell) {
    const float half = ZS_BRICK_CELLS / 2.0f;
    zs_quadric quadric = {0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    for (unsigned i = 0; i < ZS_CORNERS; i++) {
        quadric.value = fmaf(corners[i].value, 1.0f / ZS_CORNERS, quadric.value);
        for (unsigned axis = 0; axis < 3; axis++) {
            quadric.slope[axis] =
                fmaf(zs_rate_along(corners[i], axis), cell / ZS_CORNERS, quadric.slope[axis]);
        }
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        float scale = cell / (ZS_CORNERS * half);
        quadric.squares[axis] = zs_rate_growth(corners, axis, axis) * scale / 2;
        quadric.products[axis] = zs_rate_growth(corners, (axis + 1) % 3, axis) * scale;
        quadric.value -= quadric.squares[axis] * (half * half);
    }
    return quadric;
}

// The diagonal of the box that holds the gradients.
ZS_INLINE float zs_gradient_spread(const zs_dual *corners) {
    float ranges[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        float least = zs_rate_along(corners[0], axis);
        float most = least;
        for (unsigned i = 1; i < ZS_CORNERS; i++) {
            least = zs_real_min(least, zs_rate_along(corners[i], axis));
            most = zs_real_max(most, zs_rate_along(corners[i], axis));
        }
        ranges[axis] = most - least;
    }
    return zs_xyz_length(zs_xyz_load(ranges));
}

ZS_INLINE float zs_quadric_at_vertex(const zs_quadric *quadric, unsigned word) {
    float place[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        float sample = (float)zs_vertex_word_sample(word, axis) - ZS_BRICK_CELLS / 2.0f;
        place[axis] =
            axis == zs_vertex_word_axis(word) ? sample + zs_vertex_word_fraction(word) : sample;
    }
    float value = quadric->value;
    for (unsigned axis = 0; axis < 3; axis++) {
        float rate = fmaf(quadric->squares[axis], place[axis], quadric->slope[axis]);
        value =
            fmaf(fmaf(quadric->products[axis], place[(axis + 1) % 3], rate), place[axis], value);
    }
    return value;
}

// Several threads may share a brick: each takes every `step`th vertex from its own `first`.
ZS_INLINE void zs_screen_brick(const zs_sharpening *work, unsigned rank, const zs_dual *corners,
                               unsigned first, unsigned step) {
    zs_brick_surface surface = work->surfaces[rank];
    unsigned *directions = work->directions + (unsigned)zs_sum_before(work->counts, rank);
    zs_quadric quadric = zs_fit_quadric(corners, work->grid.cell);
    float steepness = zs_xyz_length(zs_xyz_load(quadric.slope));
    if (!(steepness > 1e-15f && steepness < 1e15f && fabsf(quadric.value) < ZS_INFINITY &&
          zs_gradient_spread(corners) * work->grid.cell <= ZS_SMOOTH_SPREAD * steepness)) {
        zs_enlist(work, ZS_SUSPECT_BRICKS, first == 0 && surface.record ? rank : ZS_NONE);
        return;
    }
    float normal[3];
    zs_xyz_store(normal, zs_xyz_scale(zs_xyz_load(quadric.slope), 1 / steepness));
    unsigned direction = zs_direction_of(normal);
    float allowed = (ZS_SMOOTH_OFFSET + work->grid.margin) * steepness;
    bool fits = true;
    for (unsigned i = first; i < surface.vertex_count; i += step) {
        unsigned word = zs_fetch_word(surface.record + ZS_RECORD_ROW_WORDS + i);
        fits &= fabsf(zs_quadric_at_vertex(&quadric, word)) <= allowed;
        directions[i] = direction;
    }
    zs_enlist(work, ZS_SUSPECT_BRICKS, fits ? ZS_NONE : rank);
}

#endif
