// Finds the points of the surface on both sides of a step, where the field jumps or has a ledge too
// small for the grid. They become surface samples, so that no triangle passes over it unchecked.
//
// Where a brick's samples are uneven, each cell is read with its gradients. If two of those show a
// step between them, the face under each is followed until it ends.
#ifndef ZEROSET_KERNELS_CONTOUR_STEPS_H
#define ZEROSET_KERNELS_CONTOUR_STEPS_H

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

#define ZS_NO_STEP 8

// The corner of a cube with the greatest step between it and the centre, or ZS_NO_STEP. Over a
// smooth face or across one crease, the slope of a secant lies between those at its ends.
ZS_INLINE unsigned zs_find_step(const zs_remeshing *work, const zs_cube_samples *cube) {
    const zs_dual *centre = &cube->fields[8];
    zs_xyz inner = zs_xyz_of(centre->dx, centre->dy, centre->dz);
    unsigned step = ZS_NO_STEP;
    float greatest = 0.05f * work->tolerance;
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
        if (height > greatest && cube->near & (1U << i | 1U << 8)) {
            greatest = height;
            step = i;
        }
    }
    return step;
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

// Follows a face from a point on it, by bisection. False if it goes on for a cell and a half.
ZS_INLINE bool zs_find_end_of_face(const zs_remeshing *work, zs_reader reader, zs_xyz *point,
                                   zs_xyz normal, zs_xyz direction) {
    const int halvings = 7;
    float stride = 1.5f * work->cell;
    ZS_ROLLED for (int i = 0; i <= halvings; i++, stride /= 2) {
        zs_xyz ahead = zs_xyz_along(
            *point, zs_xyz_along(direction, normal, -zs_xyz_dot(direction, normal)), stride);
        zs_xyz facing = normal;
        // A curved face falls away from its tangent plane by far less than this, and a step by
        // more.
        float reach = zs_slack(work) + stride * stride / (16 * work->cell);
        if (zs_land_on_face(reader, &ahead, &facing, reach, 8 * work->surface.rounding)) {
            if (i == 0) {
                return false;
            }
            *point = ahead;
            normal = facing;
        }
    }
    return true;
}

#define ZS_LAYER_CELLS 128 // A layer of a brick's cubes of 2 cells.

// The least corner of a cell, counted by cube and then by octant.
ZS_INLINE zs_grid_point zs_layer_cell(const zs_remeshing *work, unsigned layer, unsigned cell) {
    zs_grid_point cube = {{(int)(cell / 8 % 4), (int)(cell / 32), (int)(layer % 4)}};
    return zs_octant_corner(zs_grid_sum(zs_brick_origin(work, layer / 4), cube, 2 * ZS_CELL_UNITS),
                            (int)(cell % 8), ZS_CELL_UNITS);
}

// Counts the cells with steps in one of a brick's four layers.
ZS_CALLED void zs_flag_steps(const zs_remeshing *work, unsigned layer, zs_reader reader) {
    zs_brick_samples *brick = &work->contouring.bricks[layer / 4];
    bool is_own = work->surface.map.bricks[layer / 4].corner[2] != work->surface.grid.seam_layer;
    unsigned count = 0;
    for (unsigned cubes = is_own ? brick->uneven[layer % 4 / 2] >> 16 * (layer % 2) & 0xffff : 0;
         cubes; cubes &= cubes - 1) {
        ZS_ROLLED for (unsigned octant = 0; octant < 8; octant++) {
            unsigned cell = 8 * zs_lowest_bit(cubes) + octant;
            zs_cube_samples cube;
            zs_sample_cube(work, reader, zs_layer_cell(work, layer, cell), ZS_CELL_UNITS, &cube);
            if (zs_find_step(work, &cube) != ZS_NO_STEP) {
                brick->steps[(layer % 4 * ZS_LAYER_CELLS + cell) / 32] |= 1U << cell % 32;
                count++;
            }
        }
    }
    work->filter.flags[layer] = count;
}

ZS_INLINE void zs_list_steps(const zs_remeshing *work, unsigned layer) {
    const unsigned *steps = work->contouring.bricks[layer / 4].steps;
    unsigned *list = work->filter.list + zs_flagged_before(work, layer);
    for (unsigned cell = 0; work->filter.flags[layer] && cell < ZS_LAYER_CELLS; cell++) {
        if (zs_bit_at(steps, layer % 4 * ZS_LAYER_CELLS + cell)) {
            *list++ = layer * ZS_LAYER_CELLS + cell;
        }
    }
}

#define ZS_STEP_SAMPLES 4 // For each of a listed cell's two faces: the ways that it is followed.

// Writes the surface samples of one face of a listed cell.
ZS_CALLED void zs_sample_step(const zs_remeshing *work, unsigned item, zs_reader reader) {
    unsigned cell = work->filter.list[item / 2];
    zs_cube_samples cube;
    zs_sample_cube(work, reader, zs_layer_cell(work, cell / ZS_LAYER_CELLS, cell % ZS_LAYER_CELLS),
                   ZS_CELL_UNITS, &cube);
    unsigned corner = zs_find_step(work, &cube);
    unsigned own = item % 2 ? corner : 8;
    unsigned other = item % 2 ? 8 : corner;
    zs_xyz normal = cube.planes[own].normal;
    zs_xyz start = zs_xyz_along(cube.points[own], normal, -cube.planes[own].distance);
    bool lands = cube.near >> own & 1 && zs_land_on_face(reader, &start, &normal, work->tolerance,
                                                         2 * work->contouring.margin);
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
