// Divides bricks into tetrahedra that are small only where the surface needs it, by longest-edge
// bisection (Maubach, "Local bisection refinement for n-simplicial grids", 1995).
//
// Each sample of a brick, but for the corners, is the middle of exactly one edge of the hierarchy,
// its spine. The tetrahedra around the spine are halved if the sample is active. Whatever is
// active, they meet face to face, provided that the parents of an active sample are active too.
//
// A sample is wanted when its sign differs from both ends of its spine. Leaving out any other is an
// edge collapse that keeps the topology, so the contour has the topology of the finest grid.
#ifndef ZEROSET_KERNELS_CONTOUR_BISECTION_H
#define ZEROSET_KERNELS_CONTOUR_BISECTION_H

#include "kernels/remeshing.h"

typedef struct zs_grid_point {
    int at[3];
} zs_grid_point;

ZS_INLINE unsigned zs_sample_index(zs_grid_point local) {
    return (local.at[2] * ZS_BRICK_SIDE + local.at[1]) * ZS_BRICK_SIDE + local.at[0];
}

ZS_INLINE zs_grid_point zs_sample_place(unsigned index) {
    zs_grid_point local = {{(int)(index % ZS_BRICK_SIDE),
                            (int)(index / ZS_BRICK_SIDE % ZS_BRICK_SIDE),
                            (int)(index / (ZS_BRICK_SIDE * ZS_BRICK_SIDE))}};
    return local;
}

ZS_INLINE unsigned zs_sample_stride(unsigned axis) {
    return axis == 0 ? 1 : axis == 1 ? ZS_BRICK_SIDE : ZS_BRICK_SIDE * ZS_BRICK_SIDE;
}

ZS_INLINE bool zs_bit_at(const unsigned *words, unsigned index) {
    return words[index / 32] >> index % 32 & 1;
}

// Counted from the first sample of the whole grid, not of the slab.
ZS_INLINE zs_grid_point zs_brick_origin(const zs_remeshing *work, unsigned rank) {
    zs_grid_point origin;
    for (unsigned axis = 0; axis < 3; axis++) {
        origin.at[axis] =
            (int)zs_first_sample(&work->surface.grid, work->surface.map.bricks[rank], axis);
    }
    return origin;
}

ZS_INLINE zs_grid_point zs_grid_sum(zs_grid_point a, zs_grid_point b, int factor) {
    for (unsigned axis = 0; axis < 3; axis++) {
        a.at[axis] += factor * b.at[axis];
    }
    return a;
}

ZS_INLINE zs_xyz zs_grid_position(const zs_remeshing *work, zs_grid_point point) {
    const zs_lattice *grid = &work->surface.grid;
    return zs_xyz_of(zs_sample_coordinate(grid, 0, point.at[0]),
                     zs_sample_coordinate(grid, 1, point.at[1]),
                     zs_sample_coordinate(grid, 2, point.at[2]));
}

// Whether this plane of samples is shared with another slab.
ZS_INLINE bool zs_is_seam(const zs_remeshing *work, int z) {
    const zs_lattice *grid = &work->surface.grid;
    int first = (int)grid->first_layer * ZS_BRICK_CELLS;
    return (z == first && first > 0) ||
           (grid->seam_layer != ZS_NONE && z == first + (int)grid->seam_layer * ZS_BRICK_CELLS);
}

// How far the ends of a sample's spine are from it along an axis. A brick's corner gives 8.
ZS_INLINE int zs_spine_step(zs_grid_point point) {
    int bits = point.at[0] | point.at[1] | point.at[2] | ZS_BRICK_CELLS;
    return bits & -bits;
}

// Spines run towards the multiples of four steps, which mirrors each cube in its neighbours.
ZS_INLINE zs_grid_point zs_half_spine(zs_grid_point point) {
    int step = zs_spine_step(point);
    zs_grid_point half;
    for (unsigned axis = 0; axis < 3; axis++) {
        half.at[axis] = !(point.at[axis] & step) ? 0 : point.at[axis] & 2 * step ? step : -step;
    }
    return half;
}

// The rank of one of the up to 8 bricks that share a point, or ZS_NONE. The point is in units of
// 1 / `scale` cells.
ZS_INLINE unsigned zs_sharing_brick(const zs_remeshing *work, zs_grid_point point, int scale,
                                    unsigned which) {
    unsigned layers[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        bool below = which >> axis & 1;
        if (point.at[axis] < 0 || (below && point.at[axis] % (scale * ZS_BRICK_CELLS) != 0)) {
            return ZS_NONE;
        }
        layers[axis] = point.at[axis] / (scale * ZS_BRICK_CELLS) - below;
    }
    const zs_surface *surface = &work->surface;
    return zs_brick_at(&surface->grid, &surface->map, layers[0], layers[1],
                       layers[2] - surface->grid.first_layer);
}

// Cuts a brick's sample off at the bounds, and decides one that is too near to zero to trust. That
// is read again a little aside: a face hidden in the solid has the same sign on both its sides.
ZS_INLINE float zs_decide_sample(const zs_remeshing *work, unsigned rank, unsigned index,
                                 float value, zs_reader reader) {
    const zs_surface *surface = &work->surface;
    zs_xyz point =
        zs_grid_position(work, zs_grid_sum(zs_brick_origin(work, rank), zs_sample_place(index), 1));
    if (fabsf(value) < 2 * surface->rounding) {
        zs_xyz aside = zs_xyz_along(point, zs_xyz_of(0.23f, 0.35f, 0.61f), work->contouring.margin);
        value =
            zs_sample_tangent(reader, aside).distance < 0 ? -surface->rounding : surface->rounding;
    }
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

// Whether the field bends sharply along some axis, at a sample that is within a cell of the
// surface.
ZS_INLINE bool zs_has_kink(const float *values, unsigned index, zs_grid_point local) {
    float steepest = 0;
    float bend = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned stride = zs_sample_stride(axis);
        float before = values[index] - values[local.at[axis] > 0 ? index - stride : index];
        float after =
            values[local.at[axis] < ZS_BRICK_CELLS ? index + stride : index] - values[index];
        steepest = zs_greater(zs_greater(fabsf(before), fabsf(after)), steepest);
        bend = zs_greater(local.at[axis] % ZS_BRICK_CELLS ? fabsf(after - before) : 0, bend);
    }
    return fabsf(values[index]) < 1.5f * steepest && bend > 0.4f * steepest;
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
    float most_sine = zs_contour_tolerance(work) *
                      (side == 2 && work->k[2] ? work->k[2]
                       : work->k[0]            ? work->k[0]
                                               : 5.5f) /
                      ((float)side * work->cell);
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
        zs_grid_point middle = least;
        middle.at[edge / 4] += side / 2;
        middle.at[(edge / 4 + 1) % 3] += edge & 1 ? side : 0;
        middle.at[(edge / 4 + 2) % 3] += edge & 2 ? side : 0;
        zs_want_sample(brick, zs_sample_index(middle));
    }
    return is_curved;
}

ZS_INLINE zs_grid_point zs_octant_corner(zs_grid_point least, int octant, int side) {
    zs_grid_point offset = {{octant % 2, octant / 2 % 2, octant / 4}};
    return zs_grid_sum(least, offset, side);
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
        zs_is_seam(work, origin.at[2]) || zs_is_seam(work, origin.at[2] + ZS_BRICK_CELLS);
    if (!at_seam && zs_is_linear(values)) {
        return;
    }
    for (unsigned index = lane; index < ZS_BRICK_SAMPLES; index += lanes) {
        zs_grid_point local = zs_sample_place(index);
        zs_grid_point point = zs_grid_sum(origin, local, 1);
        if (zs_spine_step(point) == ZS_BRICK_CELLS) {
            continue;
        }
        unsigned half = zs_sample_index(zs_half_spine(point));
        bool inside = values[index] < 0;
        // Two slabs agree on a seam by both making it as fine as it can be.
        if (((values[index + half] < 0) != inside && (values[index - half] < 0) != inside) ||
            (at_seam && zs_is_seam(work, point.at[2]))) {
            zs_want_sample(brick, index);
        }
        if (zs_has_kink(values, index, local)) {
            unsigned cube = 0;
            for (unsigned axis = 0; axis < 3; axis++) {
                cube |= (local.at[axis] < ZS_BRICK_CELLS ? local.at[axis] / 2 : 3) << 2 * axis;
            }
            zs_atomic_or(&brick->kinks[cube / 32], 1U << cube % 32);
        }
    }
    zs_want_curved_cubes(work, brick, values, lane, lanes);
}

// Sets a sample's bit in every brick that has it. True if any lacked it.
ZS_INLINE bool zs_activate(const zs_remeshing *work, zs_grid_point point) {
    bool is_new = false;
    for (unsigned which = 0; which < 8; which++) {
        unsigned rank = zs_sharing_brick(work, point, 1, which);
        if (rank != ZS_NONE) {
            unsigned index = zs_sample_index(zs_grid_sum(point, zs_brick_origin(work, rank), -1));
            unsigned *word = &work->contouring.bricks[rank].active[index / 32];
            unsigned bit = 1U << index % 32;
            is_new |= !(zs_atomic_get(word) & bit) && !(zs_atomic_or(word, bit) & bit);
        }
    }
    return is_new;
}

// The samples whose bisections make the tetrahedra around this one's spine: the middles of 3 edges
// for the centre of a cube, 2 centres of cubes for a face, and 4 centres of faces for an edge.
ZS_INLINE unsigned zs_list_parents(zs_grid_point point, zs_grid_point *parents) {
    int step = zs_spine_step(point);
    zs_grid_point half = zs_half_spine(point);
    bool is_centre = half.at[0] && half.at[1] && half.at[2];
    unsigned count = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (is_centre && 2 * step < ZS_BRICK_CELLS) {
            parents[count] = zs_grid_sum(point, half, 1);
            parents[count++].at[axis] -= 2 * half.at[axis];
        }
        for (int side = -1; half.at[axis] == 0 && side <= 1; side += 2) {
            parents[count] = point;
            parents[count++].at[axis] += side * step;
        }
    }
    return count;
}

// Activates the samples that one word of a brick's `wanted` names, and all their ancestors.
ZS_CALLED void zs_activate_wanted(const zs_remeshing *work, unsigned item) {
    unsigned rank = item / ZS_SAMPLE_WORDS;
    unsigned word = item % ZS_SAMPLE_WORDS;
    for (unsigned left = work->contouring.bricks[rank].wanted[word]; left; left &= left - 1) {
        zs_grid_point waiting[24]; // Each of 9 generations leaves up to 3 siblings waiting.
        waiting[0] = zs_grid_sum(zs_brick_origin(work, rank),
                                 zs_sample_place(32 * word + zs_lowest_bit(left)), 1);
        for (unsigned count = 1; count > 0;) {
            zs_grid_point point = waiting[--count];
            count += zs_activate(work, point) ? zs_list_parents(point, waiting + count) : 0;
        }
    }
}

// Corners are indices of a brick's samples. The edge from the first to corner `far` is the spine.
typedef struct zs_tetrahedron {
    unsigned short corners[4];
    unsigned char far;
    unsigned char depth;
    bool is_mirrored; // Its corners make a left-handed frame.
} zs_tetrahedron;

#define ZS_ROOT_TETRAHEDRA 6
#define ZS_BISECTIONS 9 // Three halve a cube.

// Goes through the leaves of one of a brick's root tetrahedra.
typedef struct zs_leaf_walk {
    const zs_brick_samples *brick;
    unsigned count;
    zs_tetrahedron waiting[ZS_BISECTIONS + 1];
} zs_leaf_walk;

// A root is a path along three edges of the brick, from one end of its spine to the other.
ZS_INLINE void zs_begin_leaves(const zs_remeshing *work, unsigned item, zs_leaf_walk *walk) {
    unsigned rank = item / ZS_ROOT_TETRAHEDRA;
    unsigned first_axis = item % 3;
    bool backwards = item % ZS_ROOT_TETRAHEDRA >= 3;
    zs_grid_point corner = zs_brick_origin(work, rank);
    zs_tetrahedron root = {{0, 0, 0, 0}, 3, 0, backwards};
    for (unsigned axis = 0; axis < 3; axis++) {
        corner.at[axis] &= ZS_BRICK_CELLS;
        root.is_mirrored ^= corner.at[axis] != 0;
    }
    for (unsigned i = 0; i < 4; i++) {
        root.corners[i] = (unsigned short)zs_sample_index(corner);
        corner.at[(first_axis + (backwards ? 2 * i : i)) % 3] ^= ZS_BRICK_CELLS;
    }
    walk->brick = &work->contouring.bricks[rank];
    walk->count = work->surface.map.bricks[rank].corner[2] != work->surface.grid.seam_layer;
    walk->waiting[0] = root;
}

ZS_INLINE bool zs_next_leaf(zs_leaf_walk *walk, zs_tetrahedron *leaf) {
    if (walk->count == 0) {
        return false;
    }
    zs_tetrahedron near = walk->waiting[--walk->count];
    for (;;) {
        unsigned far = near.far;
        unsigned short middle = (unsigned short)((near.corners[0] + near.corners[far]) / 2);
        if (near.depth == ZS_BISECTIONS || !zs_bit_at(walk->brick->active, middle)) {
            *leaf = near;
            return true;
        }
        near.far = (unsigned char)(far > 1 ? far - 1 : 3);
        near.depth++;
        zs_tetrahedron other = near;
        for (unsigned i = 0; i < far; i++) {
            other.corners[i] = near.corners[i + 1];
        }
        other.corners[far] = near.corners[far] = middle;
        other.is_mirrored ^= far % 2;
        walk->waiting[walk->count++] = other;
    }
}

#endif
