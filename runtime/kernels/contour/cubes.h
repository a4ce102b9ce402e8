// Reads the cubes in which a brick's samples are uneven with their gradients, for two things that
// the samples' signs can miss.
//
// One is a thin sheet, whose edges tetrahedra.h then searches. The other is a step, where the field
// jumps or has a small ledge. The face on each side is followed until it ends, and those points
// become surface samples, so that no triangle passes over the step unchecked.
#ifndef ZEROSET_KERNELS_CONTOUR_CUBES_H
#define ZEROSET_KERNELS_CONTOUR_CUBES_H

#include "kernels/contour/bisection.h"

#define ZS_CUBE_SAMPLES 9 // Its corners, and then its centre.

typedef struct zs_cube_samples {
    float side;
    zs_xyz points[ZS_CUBE_SAMPLES];
    zs_dual fields[ZS_CUBE_SAMPLES];
    zs_tangent_sample planes[ZS_CUBE_SAMPLES];
    unsigned near; // A bit for each whose tangent plane passes through the cube, or nearly.
    bool has_both_signs;
} zs_cube_samples;

// How far the cube's centre is in front of a sample's tangent plane.
ZS_INLINE float zs_centre_distance(const zs_cube_samples *cube, unsigned sample) {
    zs_tangent_sample plane = cube->planes[sample];
    return plane.distance +
           zs_xyz_dot(plane.normal, zs_xyz_subtract(cube->points[8], cube->points[sample]));
}

ZS_CALLED void zs_sample_cube(const zs_remeshing *work, zs_reader reader, zs_grid_point least,
                              int side, zs_cube_samples *cube) {
    cube->side = work->cell * (float)side / ZS_CELL_UNITS;
    cube->near = 0;
    cube->has_both_signs = false;
    ZS_ROLLED for (int i = 8; i >= 0; i--) {
        cube->points[i] = zs_grid_position(work, i < 8 ? zs_octant_corner(least, i, side)
                                                       : zs_octant_corner(least, 7, side / 2));
        cube->fields[i] = zs_read_field(reader, cube->points[i]);
        cube->planes[i] = zs_tangent_of(cube->fields[i]);
        cube->near |= (unsigned)(fabsf(zs_centre_distance(cube, i)) < 0.87f * cube->side) << i;
        cube->has_both_signs |= (cube->fields[i].value < 0) != (cube->fields[8].value < 0);
    }
}

typedef struct zs_step {
    unsigned corner; // It lies between this one and the centre.
    float height;    // 0 if there is none.
} zs_step;

// The highest step in a cube. Over a smooth face or across one crease, the slope of a secant lies
// between those at its ends.
ZS_INLINE zs_step zs_find_step(const zs_remeshing *work, const zs_cube_samples *cube) {
    const zs_dual *centre = &cube->fields[8];
    zs_xyz inner = zs_xyz_of(centre->dx, centre->dy, centre->dz);
    zs_step step = {0, 0};
    for (unsigned i = 0; i < 8; i++) {
        const zs_dual *corner = &cube->fields[i];
        zs_xyz outer = zs_xyz_of(corner->dx, corner->dy, corner->dz);
        zs_xyz along = zs_xyz_subtract(cube->points[i], cube->points[8]);
        float start = zs_xyz_dot(inner, along);
        float end = zs_xyz_dot(outer, along);
        float excess =
            fabsf(corner->value - centre->value - (start + end) / 2) - fabsf(start - end) / 2;
        float height =
            excess / sqrtf(zs_greater(zs_xyz_dot(inner, inner), zs_xyz_dot(outer, outer)));
        if (height > zs_greater(step.height, zs_contour_tolerance(work) / 16) &&
            cube->near & (1U << i | 1U << 8)) {
            step.corner = i;
            step.height = height;
        }
    }
    return step;
}

// Between the normals of a sheet's two sides. Blunter edges need no splitting, and it would bore
// tunnels through their corners.
#define ZS_SHEET_COSINE (-0.3f)

// Whether two near faces are at an acute angle, with less than a cell's diagonal between them.
ZS_INLINE bool zs_has_sheet(const zs_remeshing *work, const zs_cube_samples *cube) {
    for (unsigned i = 0; i < ZS_CUBE_SAMPLES; i++) {
        for (unsigned j = 0; cube->near >> i & 1 && j < i; j++) {
            if (cube->near >> j & 1 &&
                zs_xyz_dot(cube->planes[i].normal, cube->planes[j].normal) < ZS_SHEET_COSINE &&
                fabsf(zs_centre_distance(cube, i) + zs_centre_distance(cube, j)) <
                    1.75f * work->cell) {
                return true;
            }
        }
    }
    return false;
}

// Moves a point onto the face with about this normal, if that is within `reach`, and has at least
// `depth` of solid behind it and of space before it. A face that is hidden in the solid has not.
ZS_CALLED bool zs_land_on_face(zs_reader reader, zs_xyz *point, zs_xyz *normal, float reach,
                               float depth) {
    zs_xyz at = *point;
    zs_xyz facing = *normal;
    ZS_ROLLED for (int step = 0; step < 3; step++) {
        zs_tangent_sample sample = zs_sample_tangent(reader, at);
        // Just over a thin sheet, or under a thin gap, its other side can be the nearer one.
        float cosine = zs_xyz_dot(sample.normal, facing);
        if (cosine < ZS_ACUTE && step < 2) {
            at = zs_xyz_along(at, facing, 2 * fabsf(sample.distance) + depth);
            continue;
        }
        if (!(cosine > ZS_ONE_FACE && fabsf(sample.distance) < reach)) {
            return false;
        }
        facing = sample.normal;
        at = zs_xyz_along(at, facing, -sample.distance);
        if (fabsf(sample.distance) < depth) {
            break;
        }
    }
    if (!(zs_sample_tangent(reader, zs_xyz_along(at, facing, depth)).distance > 0 &&
          zs_sample_tangent(reader, zs_xyz_along(at, facing, -depth)).distance < 0)) {
        return false;
    }
    *point = at;
    *normal = facing;
    return true;
}

// Follows a face from a point on it, in strides that are halved whenever one fails. False if it
// goes on for a cube's diagonal.
ZS_INLINE bool zs_find_end_of_face(const zs_remeshing *work, zs_reader reader, zs_xyz *point,
                                   zs_xyz normal, zs_xyz direction) {
    const int most_strides = 32;
    float stride = 3.5f * work->cell;
    ZS_ROLLED for (int i = 0; i < most_strides && stride > work->cell / 128; i++) {
        direction =
            zs_xyz_unit(zs_xyz_along(direction, normal, -zs_xyz_dot(direction, normal)), direction);
        zs_xyz ahead = zs_xyz_along(*point, direction, stride);
        zs_xyz facing = normal;
        // A gently curved face falls away from its tangent plane by less than this, and a step by
        // more.
        float reach =
            zs_slack(work) +
            zs_lesser(stride / 4, work->tolerance / 8 + stride * stride / (16 * work->cell));
        if (zs_land_on_face(reader, &ahead, &facing, reach, 8 * work->surface.rounding)) {
            if (i == 0) {
                return false;
            }
            *point = ahead;
            normal = facing;
        } else {
            stride /= 2;
        }
    }
    return true;
}

#define ZS_BRICK_CUBES 64
#define ZS_ROW_CUBES 8 // So many are one item's to inspect.

// Cubes are numbered through all the bricks.
ZS_INLINE void zs_sample_numbered_cube(const zs_remeshing *work, zs_reader reader, unsigned number,
                                       zs_cube_samples *cube) {
    zs_grid_point place = {{(int)(number % 4), (int)(number / 4 % 4), (int)(number / 16 % 4)}};
    zs_sample_cube(
        work, reader,
        zs_grid_sum(zs_brick_origin(work, number / ZS_BRICK_CUBES), place, 2 * ZS_CELL_UNITS),
        2 * ZS_CELL_UNITS, cube);
}

// The bits that a brick has for the cubes of one item.
ZS_INLINE unsigned zs_row_bits(const unsigned cubes[2], unsigned row) {
    unsigned first = row * ZS_ROW_CUBES % ZS_BRICK_CUBES;
    return cubes[first / 32] >> first % 32 & ((1U << ZS_ROW_CUBES) - 1);
}

// Notes the sheets and the steps among one item's cubes, and counts the steps.
ZS_CALLED void zs_inspect_cubes(const zs_remeshing *work, unsigned row, zs_reader reader) {
    unsigned rank = row / (ZS_BRICK_CUBES / ZS_ROW_CUBES);
    zs_brick_samples *brick = &work->contouring.bricks[rank];
    bool is_own = work->surface.map.bricks[rank].corner[2] != work->surface.grid.seam_layer;
    unsigned count = 0;
    for (unsigned left = is_own ? zs_row_bits(brick->uneven, row) : 0; left; left &= left - 1) {
        unsigned number = row * ZS_ROW_CUBES + zs_lowest_bit(left);
        zs_cube_samples cube;
        zs_sample_numbered_cube(work, reader, number, &cube);
        if (zs_find_step(work, &cube).height > 0) {
            zs_atomic_or(&brick->steps[number / 32 % 2], 1U << number % 32);
            count++;
        }
        if (zs_has_sheet(work, &cube)) {
            zs_atomic_or(&brick->sheets[number / 32 % 2], 1U << number % 32);
        }
    }
    work->filter.flags[row] = count;
}

ZS_INLINE void zs_list_steps(const zs_remeshing *work, unsigned row) {
    const zs_brick_samples *brick = &work->contouring.bricks[row / (ZS_BRICK_CUBES / ZS_ROW_CUBES)];
    unsigned place = zs_flagged_before(work, row);
    for (unsigned left = zs_row_bits(brick->steps, row); left; left &= left - 1) {
        work->filter.list[place++] = row * ZS_ROW_CUBES + zs_lowest_bit(left);
    }
}

#define ZS_STEP_SAMPLES 4 // For each of a listed cube's two faces: the ways that it is followed.

// Writes the surface samples of one face of a listed cube.
ZS_CALLED void zs_sample_step(const zs_remeshing *work, unsigned item, zs_reader reader) {
    zs_cube_samples cube;
    zs_sample_numbered_cube(work, reader, work->filter.list[item / 2], &cube);
    unsigned corner = zs_find_step(work, &cube).corner;
    unsigned own = item % 2 ? corner : 8;
    unsigned other = item % 2 ? 8 : corner;
    zs_xyz start = cube.points[own];
    bool lands = zs_project(reader, &start, cube.planes[own], zs_slack(work), cube.side);
    zs_xyz normal = zs_sample_tangent(reader, start).normal;
    lands = lands &&
            zs_land_on_face(reader, &start, &normal, work->tolerance, 2 * work->contouring.margin);
    zs_xyz along = zs_xyz_unit(
        zs_xyz_cross(normal, zs_xyz_subtract(cube.points[other], cube.points[own])), zs_xyz_zero());
    ZS_ROLLED for (unsigned way = 0; way < ZS_STEP_SAMPLES; way++) {
        zs_surface_sample sample = {start, ZS_NONE};
        if (!lands || !zs_find_end_of_face(work, reader, &sample.position, normal, along)) {
            sample.position.x = ZS_NAN;
        }
        work->samples[work->sample_count + item * ZS_STEP_SAMPLES + way] = sample;
        along = zs_xyz_cross(normal, along);
    }
}

#endif
