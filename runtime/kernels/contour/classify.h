// Reads a brick's samples for which of them the contour needs as vertices of its tetrahedra.
//
// A sample is wanted when its sign differs from both ends of its spine. Leaving out any other is an
// edge collapse that keeps the topology, so the contour has the topology of the whole grid. More
// are wanted where the surface is curved.
#ifndef ZEROSET_KERNELS_CONTOUR_CLASSIFY_H
#define ZEROSET_KERNELS_CONTOUR_CLASSIFY_H

#include "kernels/contour/bisection.h"

// Cuts a brick's sample off at the bounds, and decides one that is too near to zero to trust.
ZS_INLINE float zs_decide_sample(const zs_remeshing *work, unsigned rank, unsigned index,
                                 float value, zs_reader reader) {
    const zs_surface *surface = &work->surface;
    zs_xyz point = zs_grid_position(work, zs_sample_point(zs_brick_origin(work, rank), index));
    value = zs_decide_zero(work, point, value, reader);
    float beyond = zs_cap_at(surface, point).distance;
    return value < 0 && beyond > value && beyond > -2 * work->cell ? beyond : value;
}

ZS_INLINE void zs_decide_samples(const zs_remeshing *work, unsigned rank, float *values,
                                 unsigned lane, unsigned lanes, zs_reader reader) {
    const zs_surface *surface = &work->surface;
    bool on_border = zs_region_on_border(&surface->grid, surface->map.bricks[rank], 1);
    ZS_ROLLED for (unsigned index = lane; index < ZS_BRICK_SAMPLES; index += lanes) {
        if (on_border || fabsf(values[index]) < 2 * surface->rounding) {
            values[index] = zs_decide_sample(work, rank, index, values[index], reader);
        }
    }
}

// Whether the field bends by so little that the brick holds one plane at most.
ZS_INLINE bool zs_is_linear(const float *values) {
    const unsigned row = ZS_BRICK_SIDE;
    const unsigned layer = ZS_BRICK_SIDE * ZS_BRICK_SIDE;
    zs_xyz slope = zs_xyz_scale(zs_xyz_of(values[8] - values[0], values[8 * row] - values[0],
                                          values[8 * layer] - values[0]),
                                0.125f);
    float allowed = 0.05f * zs_xyz_length(slope);
    int bent = 0;
    for (unsigned line = 0; line < layer && !bent; line++) {
        unsigned y = line % row;
        unsigned z = line / row;
        float start = values[0] + (float)y * slope.y + (float)z * slope.z;
        for (int x = 0; x < ZS_BRICK_SIDE; x++) {
            bent |= !(fabsf(values[line * row + x] - (start + (float)x * slope.x)) <= allowed);
        }
    }
    return !bent;
}

ZS_INLINE void zs_want_sample(zs_brick_samples *brick, unsigned index) {
    if (!(zs_atomic_get(&brick->wanted[index / 32]) >> index % 32 & 1)) {
        zs_atomic_or(&brick->wanted[index / 32], 1U << index % 32);
    }
}

// Whether the field is not smooth at a sample that is within a cell or so of the surface. A third
// difference passes a curve, but shows a crease, or a step of a twentieth of a cell.
ZS_INLINE bool zs_is_uneven(const float *values, unsigned index, zs_grid_point local) {
    float steepest = 0;
    float unevenness = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t stride = zs_sample_stride(axis);
        int at = local.at[axis];
        const float *row = values + index -
                           stride * (at == 0                   ? 0
                                     : at < ZS_BRICK_CELLS - 1 ? 1
                                                               : at - 5);
        float first = row[stride] - row[0];
        float second = row[2 * stride] - row[stride];
        float third = row[3 * stride] - row[2 * stride];
        steepest =
            zs_greater(zs_greater(fabsf(first), zs_greater(fabsf(second), fabsf(third))), steepest);
        unevenness = zs_greater(fabsf(first - 2 * second + third), unevenness);
    }
    return fabsf(values[index]) < 1.5f * steepest && unevenness > 0.05f * steepest;
}

// The unit gradient in the cube with this side and least corner, or zero if no surface crosses it.
ZS_INLINE zs_xyz zs_crossed_gradient(const float *values, unsigned corner, int side) {
    unsigned inside = 0;
    zs_xyz gradient = zs_xyz_zero();
    for (int i = 0; i < 8; i++) {
        zs_grid_point offset = {{i % 2, i / 2 % 2, i / 4}};
        float value = values[corner + side * zs_sample_index(offset)];
        inside += value < 0;
        gradient = zs_xyz_along(
            gradient, zs_xyz_of(offset.at[0] - 0.5f, offset.at[1] - 0.5f, offset.at[2] - 0.5f),
            value);
    }
    return inside % 8 == 0 ? zs_xyz_zero() : zs_xyz_unit(gradient, zs_xyz_of(0.6f, 0.48f, 0.64f));
}

// Wants a cube halved if the surface turns so much in it that a chord would be about a tolerance
// off. The two sides of a wall count as parallel.
ZS_INLINE bool zs_want_curved_cube(const zs_remeshing *work, zs_brick_samples *brick,
                                   const float *values, zs_grid_point least, int side) {
    int step = side > 2 ? 2 : 1;
    int across = side / step;
    zs_xyz first = zs_xyz_zero();
    // A chord's sag is an eighth of its length times the turn, and most edges are diagonals.
    float most_sine = 5.5f * zs_contour_tolerance(work) / ((float)side * work->cell);
    bool is_curved = false;
    for (int i = 0; i < across * across * across && !is_curved && most_sine < 1; i++) {
        zs_grid_point offset = {{i % across, i / across % across, i / (across * across)}};
        zs_xyz normal =
            zs_crossed_gradient(values, zs_sample_index(zs_grid_sum(least, offset, step)), step);
        zs_xyz turn = zs_xyz_cross(first, normal);
        is_curved = zs_xyz_dot(turn, turn) > most_sine * most_sine;
        first = zs_xyz_is_zero(first) ? normal : first;
    }
    for (unsigned edge = 0; is_curved && edge < 12; edge++) {
        zs_want_sample(brick, zs_sample_index(zs_cube_edge_middle(least, edge, side)));
    }
    return is_curved;
}

ZS_INLINE void zs_want_curved_cubes(const zs_remeshing *work, zs_brick_samples *brick,
                                    const float *values, unsigned lane, unsigned lanes) {
    const zs_grid_point origin = {{0, 0, 0}};
    if (lane == lanes - 1) {
        zs_want_curved_cube(work, brick, values, origin, ZS_BRICK_CELLS);
    }
    for (int octant = (int)lane; octant < 8; octant += (int)lanes) {
        zs_grid_point least = zs_octant_corner(origin, octant, 4);
        bool is_curved = zs_want_curved_cube(work, brick, values, least, 4);
        for (int part = 0; is_curved && part < 8; part++) {
            zs_want_curved_cube(work, brick, values, zs_octant_corner(least, part, 2), 2);
        }
    }
}

// Fills in a zeroed zs_brick_samples, but for `active`. Several lanes may share the work.
ZS_INLINE void zs_classify_brick(const zs_remeshing *work, unsigned rank, const float *values,
                                 unsigned lane, unsigned lanes) {
    zs_brick_samples *brick = &work->contouring.bricks[rank];
    zs_grid_point origin = zs_brick_origin(work, rank);
    for (unsigned word = lane; word < ZS_SAMPLE_WORDS; word += lanes) {
        unsigned bits = 0;
        for (unsigned bit = 0; bit < 32 && 32 * word + bit < ZS_BRICK_SAMPLES; bit++) {
            bits |= (unsigned)(values[32 * word + bit] < 0) << bit;
        }
        brick->inside[word] = bits;
    }
    bool at_seam =
        zs_is_seam(work, origin.at[2]) || zs_is_seam(work, origin.at[2] + ZS_BRICK_UNITS);
    if (!at_seam && zs_is_linear(values)) {
        return;
    }
    for (unsigned index = lane; index < ZS_BRICK_SAMPLES; index += lanes) {
        zs_grid_point local = zs_sample_place(index);
        zs_grid_point point = zs_grid_sum(origin, local, ZS_CELL_UNITS);
        if (zs_spine_step(point) == ZS_BRICK_UNITS) {
            continue;
        }
        unsigned half = zs_sample_index(zs_grid_quotient(zs_half_spine(point), ZS_CELL_UNITS));
        bool inside = values[index] < 0;
        // Two slabs agree on a seam by both making it as fine as it can be.
        if (((values[index + half] < 0) != inside && (values[index - half] < 0) != inside) ||
            (at_seam && zs_is_seam(work, point.at[2]))) {
            zs_want_sample(brick, index);
        }
        if (zs_is_uneven(values, index, local)) {
            zs_note_cube(brick->uneven, local);
        }
    }
    zs_want_curved_cubes(work, brick, values, lane, lanes);
}

#endif
