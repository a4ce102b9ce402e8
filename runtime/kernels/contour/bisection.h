// Divides bricks into tetrahedra that are small only where the surface needs it, by longest-edge
// bisection (Maubach, "Local bisection refinement for n-simplicial grids", 1995).
//
// Each point of the hierarchy, but for a brick's corners, is the middle of exactly one edge, its
// spine. The tetrahedra around the spine are halved if the point is active, which is to say that it
// has been asked for. Whatever is active, they meet face to face, provided that the parents of an
// active point are active too.
#ifndef ZEROSET_KERNELS_CONTOUR_BISECTION_H
#define ZEROSET_KERNELS_CONTOUR_BISECTION_H

#include "runtime/kernels/contour/points.h"

#define ZS_GRID_POINT_BITS 20 // For each axis.
#define ZS_ROOT_TETRAHEDRA 6  // In a brick.

// In the units of the contouring, from the first sample of the whole grid and not of the slab.
typedef struct zs_grid_point {
    int at[3];
} zs_grid_point;

ZS_INLINE int zs_brick_units(const zs_remeshing *work) {
    return ZS_BRICK_CELLS << work->contouring.cell_shift;
}

ZS_INLINE zs_grid_point zs_brick_origin(const zs_remeshing *work, unsigned rank) {
    zs_grid_point origin;
    for (unsigned axis = 0; axis < 3; axis++) {
        origin.at[axis] =
            (int)zs_first_sample(&work->surface.grid, work->surface.map.bricks[rank], axis)
            << work->contouring.cell_shift;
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
    const float *origin = work->surface.grid.origin;
    float unit = work->cell / (float)(1 << work->contouring.cell_shift);
    return zs_xyz_of(fmaf((float)point.at[0], unit, origin[0]),
                     fmaf((float)point.at[1], unit, origin[1]),
                     fmaf((float)point.at[2], unit, origin[2]));
}

ZS_INLINE zs_u64 zs_grid_key(zs_grid_point point) {
    return ((zs_u64)point.at[2] << ZS_GRID_POINT_BITS | point.at[1]) << ZS_GRID_POINT_BITS |
           point.at[0];
}

ZS_INLINE zs_grid_point zs_grid_point_of(zs_u64 key) {
    zs_grid_point point;
    for (unsigned axis = 0; axis < 3; axis++) {
        point.at[axis] = (int)(key >> ZS_GRID_POINT_BITS * axis) & ((1 << ZS_GRID_POINT_BITS) - 1);
    }
    return point;
}

// Whether this plane is shared with another slab.
ZS_INLINE bool zs_is_seam(const zs_remeshing *work, int z) {
    const zs_brick_grid *grid = &work->surface.grid;
    int first = (int)grid->first_layer * zs_brick_units(work);
    return (z == first && first > 0) || (grid->seam_layer != ZS_NONE &&
                                         z == first + (int)grid->seam_layer * zs_brick_units(work));
}

// How far the ends of a point's spine are from it along an axis. A brick's corner gives its side.
ZS_INLINE int zs_spine_step(const zs_remeshing *work, zs_grid_point point) {
    int bits = point.at[0] | point.at[1] | point.at[2] | zs_brick_units(work);
    return bits & -bits;
}

// Spines run towards the multiples of four steps, which mirrors each cube in its neighbours.
ZS_INLINE zs_grid_point zs_half_spine(zs_grid_point point, int step) {
    zs_grid_point half;
    for (unsigned axis = 0; axis < 3; axis++) {
        half.at[axis] = !(point.at[axis] & step) ? 0 : point.at[axis] & 2 * step ? step : -step;
    }
    return half;
}

// The rank of one of the slab's up to 8 bricks that share a point, or ZS_NONE.
ZS_INLINE unsigned zs_sharing_brick(const zs_remeshing *work, zs_grid_point point, unsigned which) {
    const zs_surface *surface = &work->surface;
    unsigned layers[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        bool below = which >> axis & 1;
        if (point.at[axis] < 0 || (below && point.at[axis] & (zs_brick_units(work) - 1))) {
            return ZS_NONE;
        }
        layers[axis] = (point.at[axis] >> work->contouring.cell_shift) / ZS_BRICK_CELLS - below;
    }
    unsigned z = layers[2] - surface->grid.first_layer;
    return z == surface->grid.seam_layer
               ? ZS_NONE
               : zs_brick_at(&surface->grid, &surface->map, layers[0], layers[1], z);
}

// Whether a point is in one of the slab's bricks, and has not been asked for.
ZS_INLINE bool zs_is_inactive(const zs_remeshing *work, zs_grid_point point) {
    ZS_ROLLED for (unsigned which = 0; which < 8; which++) {
        if (zs_sharing_brick(work, point, which) != ZS_NONE) {
            return zs_table_find(&work->contouring.table, zs_grid_key(point)) == ZS_NONE;
        }
    }
    return false;
}

// The points whose bisections make the tetrahedra around this one's spine: the middles of 3 edges
// for the centre of a cube, 2 centres of cubes for a face, and 4 centres of faces for an edge.
ZS_INLINE unsigned zs_list_parents(const zs_remeshing *work, zs_grid_point point,
                                   zs_grid_point parents[4]) {
    int step = zs_spine_step(work, point);
    zs_grid_point half = zs_half_spine(point, step);
    bool is_centre = half.at[0] && half.at[1] && half.at[2];
    unsigned count = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (is_centre && 2 * step < zs_brick_units(work)) {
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

// Activates a point, after its ancestors. So whoever finds a point active need look no further.
ZS_CALLED void zs_activate(const zs_remeshing *work, zs_grid_point point) {
    zs_u64 line[3 * ZS_GRID_POINT_BITS]; // Each is a parent of the last. Three halve a cube.
    line[0] = zs_grid_key(point);
    for (unsigned count = zs_is_inactive(work, point);
         count > 0 && !zs_atomic_get(&work->counters->requests.overflows);) {
        zs_grid_point parents[4];
        unsigned left = zs_list_parents(work, zs_grid_point_of(line[count - 1]), parents);
        while (left > 0 && !zs_is_inactive(work, parents[left - 1])) {
            left--;
        }
        if (left > 0) {
            line[count++] = zs_grid_key(parents[left - 1]);
        } else {
            zs_request_point(work, line[--count]);
        }
    }
}

ZS_INLINE zs_tetrahedron *zs_tetrahedron_at(const zs_remeshing *work, unsigned number) {
    return &work->contouring.tetrahedra[number];
}

ZS_INLINE bool zs_is_leaf(const zs_tetrahedron *tetrahedron) {
    return tetrahedron->triangle_count != ZS_NONE;
}

// Has the next step look at a leaf.
ZS_INLINE void zs_queue_leaf(const zs_remeshing *work, unsigned leaf) {
    const zs_contouring *contouring = &work->contouring;
    if (zs_atomic_swap(&zs_tetrahedron_at(work, leaf)->step, contouring->step + 1) <=
        contouring->step) {
        contouring->queue[zs_atomic_add(&work->counters->queued, 1U)] = leaf;
    }
}

// A root is a path along three edges of the brick, from one end of its spine to the other. This
// gives the axis of each.
ZS_INLINE unsigned zs_root_axis(unsigned root, unsigned edge) {
    return (root + (root % ZS_ROOT_TETRAHEDRA >= 3 ? 2 * edge : edge)) % 3;
}

// Roots come first among the tetrahedra, by brick. This is run twice, since the first time only
// asks for their corners.
ZS_INLINE void zs_make_root(const zs_remeshing *work, unsigned root) {
    unsigned rank = root / ZS_ROOT_TETRAHEDRA;
    zs_tetrahedron made = {
        {0, 0, 0, 0}, ZS_NONE, 0, 0, 0, 0, 3, root % ZS_ROOT_TETRAHEDRA >= 3, 0, 0};
    zs_grid_point origin = zs_brick_origin(work, rank);
    zs_grid_point corner = origin;
    for (unsigned axis = 0; axis < 3; axis++) {
        corner.at[axis] &= zs_brick_units(work);
        made.is_mirrored ^= corner.at[axis] != 0;
    }
    bool is_own = work->surface.map.bricks[rank].corner[2] != work->surface.grid.seam_layer;
    for (unsigned i = 0; i < 4 && is_own; i++) {
        made.corners[i] = zs_request_point(work, zs_grid_key(zs_grid_sum(origin, corner, 1)));
        corner.at[zs_root_axis(root, i)] ^= zs_brick_units(work);
    }
    *zs_tetrahedron_at(work, root) = made;
    if (is_own && made.corners[0] != ZS_NONE) {
        zs_queue_leaf(work, root);
    }
}

// False if the spine is as short as can be.
ZS_INLINE bool zs_find_middle(const zs_remeshing *work, const zs_tetrahedron *leaf,
                              zs_grid_point *middle) {
    zs_grid_point sum =
        zs_grid_sum(zs_grid_point_of(zs_point_at(work, leaf->corners[0])->key),
                    zs_grid_point_of(zs_point_at(work, leaf->corners[leaf->far])->key), 1);
    for (unsigned axis = 0; axis < 3; axis++) {
        middle->at[axis] = sum.at[axis] / 2;
    }
    return (sum.at[0] | sum.at[1] | sum.at[2]) % 2 == 0;
}

// Asks for a leaf to be halved. False if it is too small.
ZS_INLINE bool zs_refine_leaf(const zs_remeshing *work, const zs_tetrahedron *leaf) {
    zs_grid_point middle;
    if (!zs_find_middle(work, leaf, &middle) ||
        zs_spine_step(work, middle) < work->contouring.least_step) {
        return false;
    }
    zs_activate(work, middle);
    return true;
}

// The middle of a leaf's spine if it has been placed, and otherwise ZS_NONE.
ZS_INLINE unsigned zs_placed_middle(const zs_remeshing *work, zs_tetrahedron *leaf) {
    zs_grid_point place;
    unsigned middle = leaf->new_points > 0 && zs_find_middle(work, leaf, &place)
                          ? zs_table_find(&work->contouring.table, zs_grid_key(place))
                          : ZS_NONE;
    bool is_placed = middle < work->contouring.point_count;
    leaf->new_points = is_placed ? leaf->new_points : 0;
    return is_placed ? middle : ZS_NONE;
}

ZS_INLINE void zs_bisect(const zs_remeshing *work, unsigned number, unsigned middle) {
    const zs_contouring *contouring = &work->contouring;
    zs_tetrahedron *leaf = zs_tetrahedron_at(work, number);
    unsigned far = leaf->far;
    zs_tetrahedron near = *leaf;
    near.new_points--;
    near.parent = number;
    near.triangle_count = 0;
    near.far = (unsigned char)(far > 1 ? far - 1 : 3);
    near.halvings -= near.halvings > 0;
    zs_tetrahedron other = near;
    for (unsigned i = 0; i < far; i++) {
        other.corners[i] = near.corners[i + 1];
    }
    other.corners[far] = near.corners[far] = middle;
    other.is_mirrored ^= far % 2;
    leaf->first = contouring->root_count + zs_atomic_add(&work->counters->halves, 2U);
    leaf->triangle_count = ZS_NONE;
    *zs_tetrahedron_at(work, leaf->first) = near;
    *zs_tetrahedron_at(work, leaf->first + 1) = other;
}

// A place in a tetrahedron, by barycentric coordinates. For a grid point they are whole, and exact.
typedef struct zs_barycentric {
    unsigned tetrahedron;
    float weights[4];
} zs_barycentric;

// `offset` is from the origin of the root's brick. False if the place is not in this root.
ZS_INLINE bool zs_locate_in_root(const zs_remeshing *work, unsigned root, zs_grid_point origin,
                                 const float offset[3], zs_barycentric *location) {
    float side = (float)zs_brick_units(work);
    float last = side;
    bool is_within = true;
    location->tetrahedron = root;
    for (unsigned i = 0; i < 3; i++) {
        unsigned axis = zs_root_axis(root, i);
        float along = origin.at[axis] & zs_brick_units(work) ? side - offset[axis] : offset[axis];
        location->weights[i] = last - along;
        is_within &= along <= last;
        last = along;
    }
    location->weights[3] = last;
    return is_within;
}

// The same place in the first or the second half.
ZS_INLINE zs_barycentric zs_locate_in_half(const zs_tetrahedron *whole, zs_barycentric location,
                                           bool is_second) {
    float *weights = location.weights;
    float shared = weights[is_second ? 0 : whole->far];
    weights[is_second ? whole->far : 0] -= shared;
    for (unsigned i = 0; is_second && i < whole->far; i++) {
        weights[i] = weights[i + 1];
    }
    weights[whole->far] = 2 * shared;
    location.tetrahedron = whole->first + is_second;
    return location;
}

// Queues the leaves that a newly placed point lies on: at most the 8 around its spine.
ZS_CALLED void zs_queue_leaves_at(const zs_remeshing *work, zs_grid_point point) {
    zs_barycentric waiting[8];
    unsigned count = 0;
    ZS_ROLLED for (unsigned which = 0; which < 8; which++) {
        unsigned rank = zs_sharing_brick(work, point, which);
        zs_grid_point origin = rank == ZS_NONE ? point : zs_brick_origin(work, rank);
        zs_grid_point local = zs_grid_sum(point, origin, -1);
        const float offset[3] = {(float)local.at[0], (float)local.at[1], (float)local.at[2]};
        ZS_ROLLED for (unsigned i = 0; i < ZS_ROOT_TETRAHEDRA && rank != ZS_NONE && count < 8;
                       i++) {
            count += zs_locate_in_root(work, rank * ZS_ROOT_TETRAHEDRA + i, origin, offset,
                                       &waiting[count]);
        }
    }
    while (count > 0) {
        zs_barycentric location = waiting[--count];
        zs_tetrahedron *own = zs_tetrahedron_at(work, location.tetrahedron);
        if (zs_is_leaf(own)) {
            zs_atomic_add(&own->new_points, 1U);
            zs_queue_leaf(work, location.tetrahedron);
            continue;
        }
        if (location.weights[0] >= location.weights[own->far]) {
            waiting[count++] = zs_locate_in_half(own, location, false);
        }
        if (location.weights[0] <= location.weights[own->far]) {
            waiting[count++] = zs_locate_in_half(own, location, true);
        }
    }
}

// A leaf that holds a place, or NULL if the slab has no brick there.
ZS_CALLED const zs_tetrahedron *zs_find_leaf(const zs_remeshing *work, zs_xyz place) {
    float offset[3];
    zs_xyz_store(offset, place);
    zs_grid_point origin;
    for (unsigned axis = 0; axis < 3; axis++) {
        float units = (offset[axis] - work->surface.grid.origin[axis]) * work->surface.per_cell *
                      (float)(1 << work->contouring.cell_shift);
        units = zs_clamped(units, 0, 1 << ZS_GRID_POINT_BITS);
        origin.at[axis] = (int)units & -zs_brick_units(work);
        offset[axis] = units - (float)origin.at[axis];
    }
    unsigned rank = zs_sharing_brick(work, origin, 0);
    if (rank == ZS_NONE) {
        return 0;
    }
    zs_barycentric location;
    for (unsigned root = rank * ZS_ROOT_TETRAHEDRA;
         !zs_locate_in_root(work, root, origin, offset, &location);) {
        root++;
    }
    const zs_tetrahedron *own;
    while (!zs_is_leaf(own = zs_tetrahedron_at(work, location.tetrahedron))) {
        location =
            zs_locate_in_half(own, location, location.weights[0] < location.weights[own->far]);
    }
    return own;
}

// Two slabs agree on their seam because each activates all that any contour has had there.
ZS_INLINE void zs_activate_seam_point(const zs_remeshing *work, unsigned item) {
    zs_grid_point point = zs_grid_point_of(work->contouring.seam_points[item]);
    if (zs_is_seam(work, point.at[2])) {
        zs_activate(work, point);
    }
}

ZS_INLINE void zs_flag_seam_point(const zs_remeshing *work, unsigned number) {
    zs_u64 key = zs_point_at(work, number)->key;
    zs_grid_point point = zs_grid_point_of(key);
    work->filter.flags[number] = zs_key_kind(key) == ZS_POINT_OF_GRID &&
                                 zs_is_seam(work, point.at[2]) &&
                                 zs_spine_step(work, point) < zs_brick_units(work);
}

ZS_INLINE void zs_unflag_seam_point(const zs_remeshing *work, unsigned item) {
    unsigned number = zs_table_find(&work->contouring.table, work->contouring.seam_points[item]);
    if (number != ZS_NONE) {
        work->filter.flags[number] = 0;
    }
}

ZS_INLINE void zs_add_seam_point(const zs_remeshing *work, unsigned number) {
    if (work->filter.flags[number]) {
        work->contouring
            .seam_points[work->contouring.seam_count + zs_flagged_before(work, number)] =
            zs_point_at(work, number)->key;
    }
}

#endif
