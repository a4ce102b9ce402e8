// Divides bricks into tetrahedra that are small only where the surface needs it, by longest-edge
// bisection (Maubach, "Local bisection refinement for n-simplicial grids", 1995).
//
// Each point of the hierarchy, but for a brick's corners, is the middle of exactly one edge, its
// spine. The tetrahedra around the spine are halved if the point is active. Whatever is active,
// they meet face to face, provided that the parents of an active point are active too.
//
// A brick has a bit for each of its samples. The active points between samples are few, and are in
// a hash table.
#ifndef ZEROSET_KERNELS_CONTOUR_BISECTION_H
#define ZEROSET_KERNELS_CONTOUR_BISECTION_H

#include "kernels/remeshing.h"

// Points have whole coordinates in these units. The shortest edge is two, so its middle has too.
#define ZS_CELL_UNITS 32
#define ZS_BRICK_UNITS (ZS_BRICK_CELLS * ZS_CELL_UNITS)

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

// Marks the cube of 2 cells that holds a sample.
ZS_INLINE void zs_note_cube(unsigned cubes[2], zs_grid_point local) {
    unsigned cube = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        cube |= (local.at[axis] < ZS_BRICK_CELLS ? local.at[axis] / 2 : 3) << 2 * axis;
    }
    zs_atomic_or(&cubes[cube / 32], 1U << cube % 32);
}

// Counted from the first sample of the whole grid, not of the slab.
ZS_INLINE zs_grid_point zs_brick_origin(const zs_remeshing *work, unsigned rank) {
    zs_grid_point origin;
    for (unsigned axis = 0; axis < 3; axis++) {
        origin.at[axis] =
            ZS_CELL_UNITS *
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

ZS_INLINE zs_grid_point zs_grid_quotient(zs_grid_point point, int divisor) {
    for (unsigned axis = 0; axis < 3; axis++) {
        point.at[axis] /= divisor;
    }
    return point;
}

ZS_INLINE zs_grid_point zs_octant_corner(zs_grid_point least, int octant, int side) {
    zs_grid_point offset = {{octant % 2, octant / 2 % 2, octant / 4}};
    return zs_grid_sum(least, offset, side);
}

// The middle of one of a cube's 12 edges.
ZS_INLINE zs_grid_point zs_cube_edge_middle(zs_grid_point least, unsigned edge, int side) {
    least.at[edge / 4] += side / 2;
    least.at[(edge / 4 + 1) % 3] += edge & 1 ? side : 0;
    least.at[(edge / 4 + 2) % 3] += edge & 2 ? side : 0;
    return least;
}

ZS_INLINE zs_grid_point zs_sample_point(zs_grid_point brick_origin, unsigned index) {
    return zs_grid_sum(brick_origin, zs_sample_place(index), ZS_CELL_UNITS);
}

ZS_INLINE zs_xyz zs_grid_position(const zs_remeshing *work, zs_grid_point point) {
    const float *origin = work->surface.grid.origin;
    return zs_xyz_of(fmaf((float)point.at[0] / ZS_CELL_UNITS, work->cell, origin[0]),
                     fmaf((float)point.at[1] / ZS_CELL_UNITS, work->cell, origin[1]),
                     fmaf((float)point.at[2] / ZS_CELL_UNITS, work->cell, origin[2]));
}

// Keys have room for a brick on each side of the slab, and for the sum of two points.
ZS_INLINE zs_u64 zs_key_span(const zs_remeshing *work, unsigned axis) {
    return 2 * (zs_u64)(ZS_CELL_UNITS * work->surface.grid.cells[axis] + 2 * ZS_BRICK_UNITS);
}

ZS_INLINE zs_u64 zs_point_key(const zs_remeshing *work, zs_grid_point point) {
    int z = point.at[2] - ZS_BRICK_UNITS * ((int)work->surface.grid.first_layer - 1);
    return (z * zs_key_span(work, 1) + (point.at[1] + ZS_BRICK_UNITS)) * zs_key_span(work, 0) +
           (point.at[0] + ZS_BRICK_UNITS);
}

ZS_INLINE zs_grid_point zs_point_of_key(const zs_remeshing *work, zs_u64 key) {
    zs_grid_point point;
    for (unsigned axis = 0; axis < 2; key /= zs_key_span(work, axis++)) {
        point.at[axis] = (int)(key % zs_key_span(work, axis)) - ZS_BRICK_UNITS;
    }
    point.at[2] = (int)key + ZS_BRICK_UNITS * ((int)work->surface.grid.first_layer - 1);
    return point;
}

// A value that is too near to zero to trust is read again a little aside: a face that is hidden in
// the solid has the same sign on both its sides.
ZS_INLINE float zs_decide_zero(const zs_remeshing *work, zs_xyz point, float value,
                               zs_reader reader) {
    float rounding = work->surface.rounding;
    if (!(fabsf(value) < 2 * rounding)) {
        return value;
    }
    zs_xyz aside = zs_xyz_along(point, zs_xyz_of(0.23f, 0.35f, 0.61f), work->contouring.margin);
    return zs_sample_tangent(reader, aside).distance < 0 ? -rounding : rounding;
}

// Whether this plane is shared with another slab.
ZS_INLINE bool zs_is_seam(const zs_remeshing *work, int z) {
    const zs_lattice *grid = &work->surface.grid;
    int first = (int)grid->first_layer * ZS_BRICK_UNITS;
    return (z == first && first > 0) ||
           (grid->seam_layer != ZS_NONE && z == first + (int)grid->seam_layer * ZS_BRICK_UNITS);
}

// How far the ends of a point's spine are from it along an axis. A brick's corner gives its side.
ZS_INLINE int zs_spine_step(zs_grid_point point) {
    int bits = point.at[0] | point.at[1] | point.at[2] | ZS_BRICK_UNITS;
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

// The rank of one of the up to 8 bricks that share a point, or ZS_NONE.
ZS_INLINE unsigned zs_sharing_brick(const zs_remeshing *work, zs_grid_point point, unsigned which) {
    unsigned layers[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        bool below = which >> axis & 1;
        if (point.at[axis] < 0 || (below && point.at[axis] % ZS_BRICK_UNITS != 0)) {
            return ZS_NONE;
        }
        layers[axis] = point.at[axis] / ZS_BRICK_UNITS - below;
    }
    const zs_surface *surface = &work->surface;
    return zs_brick_at(&surface->grid, &surface->map, layers[0], layers[1],
                       layers[2] - surface->grid.first_layer);
}

// True if the point was not yet in the table.
ZS_INLINE bool zs_activate_between_samples(const zs_remeshing *work, zs_grid_point point) {
    const zs_hash_table *table = &work->contouring.subcell_points;
    unsigned slot = zs_table_slot(table, zs_point_key(work, point));
    if (slot == ZS_NONE) {
        zs_atomic_put(&work->counters->table_is_full, 1U);
        return false;
    }
    return zs_atomic_get(&table->values[slot]) && zs_atomic_swap(&table->values[slot], 0U);
}

// Sets a sample's bit in every brick that has it. True if any lacked it.
ZS_INLINE bool zs_activate_sample(const zs_remeshing *work, zs_grid_point point) {
    bool is_new = false;
    for (unsigned which = 0; which < 8; which++) {
        unsigned rank = zs_sharing_brick(work, point, which);
        if (rank != ZS_NONE) {
            unsigned index = zs_sample_index(zs_grid_quotient(
                zs_grid_sum(point, zs_brick_origin(work, rank), -1), ZS_CELL_UNITS));
            unsigned *word = &work->contouring.bricks[rank].active[index / 32];
            unsigned bit = 1U << index % 32;
            is_new |= !(zs_atomic_get(word) & bit) && !(zs_atomic_or(word, bit) & bit);
        }
    }
    return is_new;
}

// The points whose bisections make the tetrahedra around this one's spine: the middles of 3 edges
// for the centre of a cube, 2 centres of cubes for a face, and 4 centres of faces for an edge.
ZS_INLINE unsigned zs_list_parents(zs_grid_point point, zs_grid_point *parents) {
    int step = zs_spine_step(point);
    zs_grid_point half = zs_half_spine(point);
    bool is_centre = half.at[0] && half.at[1] && half.at[2];
    unsigned count = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (is_centre && 2 * step < ZS_BRICK_UNITS) {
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

// Three halve a cube, and take it from a brick's side to a cell's, and then to 2 units.
#define ZS_CELL_BISECTIONS 9
#define ZS_MOST_BISECTIONS 21

// Activates a point and all its ancestors.
ZS_CALLED void zs_activate(const zs_remeshing *work, zs_grid_point first) {
    zs_grid_point
        waiting[2 * ZS_MOST_BISECTIONS + 4]; // Three generations leave 6 siblings waiting.
    waiting[0] = first;
    for (unsigned count = 1; count > 0;) {
        zs_grid_point point = waiting[--count];
        bool is_new = zs_spine_step(point) < ZS_CELL_UNITS
                          ? zs_activate_between_samples(work, point)
                          : zs_activate_sample(work, point);
        count += is_new ? zs_list_parents(point, waiting + count) : 0;
    }
}

// Activates the samples that one word of a brick's `wanted` names.
ZS_INLINE void zs_activate_wanted(const zs_remeshing *work, unsigned item) {
    unsigned rank = item / ZS_SAMPLE_WORDS;
    unsigned word = item % ZS_SAMPLE_WORDS;
    for (unsigned left = work->contouring.bricks[rank].wanted[word]; left; left &= left - 1) {
        zs_activate(work,
                    zs_sample_point(zs_brick_origin(work, rank), 32 * word + zs_lowest_bit(left)));
    }
}

// Corners are points of a brick, with 10 bits for each axis, so that their mean is the middle of
// their edge. The edge from the first to corner `far` is the spine.
typedef struct zs_tetrahedron {
    unsigned corners[4];
    unsigned char inside; // A bit for each.
    unsigned char far;
    unsigned char depth;
    bool is_mirrored; // Its corners make a left-handed frame.
} zs_tetrahedron;

ZS_INLINE zs_grid_point zs_unpack_corner(unsigned corner) {
    zs_grid_point local = {
        {(int)(corner & 1023), (int)(corner >> 10 & 1023), (int)(corner >> 20 & 1023)}};
    return local;
}

ZS_INLINE unsigned zs_pack_corner(zs_grid_point local) {
    return (unsigned)(local.at[0] | local.at[1] << 10 | local.at[2] << 20);
}

ZS_INLINE unsigned zs_corner_sample(unsigned corner) {
    return zs_sample_index(zs_grid_quotient(zs_unpack_corner(corner), ZS_CELL_UNITS));
}

#define ZS_ROOT_TETRAHEDRA 6

// Goes through the leaves of one of a brick's root tetrahedra.
typedef struct zs_leaf_walk {
    const zs_brick_samples *brick;
    zs_grid_point origin;
    unsigned count;
    zs_tetrahedron waiting[ZS_MOST_BISECTIONS + 1];
} zs_leaf_walk;

// A root is a path along three edges of the brick, from one end of its spine to the other.
ZS_INLINE void zs_begin_leaves(const zs_remeshing *work, unsigned item, zs_leaf_walk *walk) {
    unsigned rank = item / ZS_ROOT_TETRAHEDRA;
    unsigned first_axis = item % 3;
    bool backwards = item % ZS_ROOT_TETRAHEDRA >= 3;
    walk->brick = &work->contouring.bricks[rank];
    walk->origin = zs_brick_origin(work, rank);
    zs_grid_point corner = walk->origin;
    zs_tetrahedron root = {{0, 0, 0, 0}, 0, 3, 0, backwards};
    for (unsigned axis = 0; axis < 3; axis++) {
        corner.at[axis] &= ZS_BRICK_UNITS;
        root.is_mirrored ^= corner.at[axis] != 0;
    }
    for (unsigned i = 0; i < 4; i++) {
        root.corners[i] = zs_pack_corner(corner);
        root.inside |= zs_bit_at(walk->brick->inside, zs_corner_sample(root.corners[i])) << i;
        corner.at[(first_axis + (backwards ? 2 * i : i)) % 3] ^= ZS_BRICK_UNITS;
    }
    walk->count = work->surface.map.bricks[rank].corner[2] != work->surface.grid.seam_layer;
    walk->waiting[0] = root;
}

// 1 if the middle of a tetrahedron's spine is inside, 0 if it is outside, ZS_NONE if not active.
ZS_INLINE unsigned zs_look_up_middle(const zs_remeshing *work, const zs_leaf_walk *walk,
                                     unsigned depth, unsigned middle) {
    const zs_brick_samples *brick = walk->brick;
    if (depth < ZS_CELL_BISECTIONS) {
        unsigned index = zs_corner_sample(middle);
        return zs_bit_at(brick->active, index) ? zs_bit_at(brick->inside, index) : ZS_NONE;
    }
    return brick->has_subcells
               ? zs_table_find(
                     &work->contouring.subcell_points,
                     zs_point_key(work, zs_grid_sum(walk->origin, zs_unpack_corner(middle), 1)))
               : ZS_NONE;
}

ZS_INLINE bool zs_next_leaf(const zs_remeshing *work, zs_leaf_walk *walk, zs_tetrahedron *leaf) {
    if (walk->count == 0) {
        return false;
    }
    zs_tetrahedron near = walk->waiting[--walk->count];
    for (;;) {
        unsigned far = near.far;
        unsigned middle = (near.corners[0] + near.corners[far]) / 2;
        unsigned is_inside = zs_look_up_middle(work, walk, near.depth, middle);
        if (is_inside == ZS_NONE) {
            *leaf = near;
            return true;
        }
        unsigned before = (1U << far) - 1;
        unsigned from_far = (near.inside & ~(2 * before + 1)) | is_inside << far;
        near.far = (unsigned char)(far > 1 ? far - 1 : 3);
        near.depth++;
        zs_tetrahedron other = near;
        for (unsigned i = 0; i < far; i++) {
            other.corners[i] = near.corners[i + 1];
        }
        other.corners[far] = near.corners[far] = middle;
        other.inside = (unsigned char)((near.inside >> 1 & before) | from_far);
        near.inside = (unsigned char)((near.inside & before) | from_far);
        other.is_mirrored ^= far % 2;
        walk->waiting[walk->count++] = other;
    }
}

#endif
