// Bisects below the size of a cell, where an earlier mesh could not be made right.
//
// Triangles that no repair has helped mark the cells around them. In the next contour a marked cell
// is halved, and its eighths in turn, until each holds one face or is smaller than the tolerance.
// The contour of those needs only the field's sign, so it is right where tangent planes mislead.
#ifndef ZEROSET_KERNELS_CONTOUR_SUBCELLS_H
#define ZEROSET_KERNELS_CONTOUR_SUBCELLS_H

#include "kernels/contour/cubes.h"

#define ZS_CELL_KEY_BITS 20 // For each axis.

// Of the cell that holds a place, among those of the whole grid. It is one more along each axis, so
// that every cell has neighbours.
ZS_INLINE zs_u64 zs_cell_key(const zs_remeshing *work, zs_xyz place) {
    const float at[3] = {place.x, place.y, place.z};
    zs_u64 key = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        float cell = (at[axis] - work->surface.grid.origin[axis]) / work->cell;
        key |= (zs_u64)(zs_clamped(cell, 0, 1 << (ZS_CELL_KEY_BITS - 1)) + 1)
               << ZS_CELL_KEY_BITS * axis;
    }
    return key;
}

// A cell's key has the kind of its mark in the bit above its coordinates.
#define ZS_MARK_FAULT ((zs_u64)0)
#define ZS_MARK_CROSSING ((zs_u64)1 << 3 * ZS_CELL_KEY_BITS)

// Whether an earlier attempt has marked the cell at a place.
ZS_INLINE bool zs_is_marked(const zs_remeshing *work, zs_xyz place, zs_u64 kind) {
    const zs_hash_table *table = &work->contouring.marked_cells;
    return table->size > 0 && zs_table_find(table, zs_cell_key(work, place) | kind) < work->attempt;
}

// Returns the first attempt that has marked the cell, or ZS_NONE. Once the table is half full, the
// count alone has meaning.
ZS_CALLED unsigned zs_mark_cell(const zs_remeshing *work, zs_u64 key) {
    const zs_hash_table *table = &work->contouring.marked_cells;
    unsigned slot = zs_atomic_get(&work->counters->marked_cells) > table->size / 2
                        ? ZS_NONE
                        : zs_table_slot(table, key);
    unsigned old = slot == ZS_NONE ? ZS_NONE : zs_atomic_min(&table->values[slot], work->attempt);
    if (slot != ZS_NONE && old == ZS_NONE) {
        zs_atomic_add(&work->counters->marked_cells, 1U);
    }
    return old;
}

// Marks the cell at a place and its 26 neighbours, unless an earlier attempt has marked the first.
ZS_INLINE void zs_mark_around(const zs_remeshing *work, zs_xyz place, zs_u64 kind) {
    zs_u64 centre = zs_cell_key(work, place) | kind;
    if (zs_mark_cell(work, centre) < work->attempt) {
        return;
    }
    zs_atomic_put(&work->counters->has_new_fault, 1U);
    ZS_ROLLED for (int i = 0; i < 27; i++) {
        zs_u64 key = centre;
        for (int axis = 0, digits = i; axis < 3; axis++, digits /= 3) {
            key += (zs_u64)(digits % 3 - 1) << ZS_CELL_KEY_BITS * axis;
        }
        zs_mark_cell(work, key);
    }
}

// Whether a cube holds no surface, or only one gently curved face.
ZS_INLINE bool zs_is_simple_cube(const zs_remeshing *work, zs_reader reader, zs_grid_point least,
                                 int side) {
    zs_cube_samples cube;
    zs_sample_cube(work, reader, least, side, &cube);
    bool is_plane = cube.near && zs_find_step(work, &cube).height == 0;
    // No point of a cube is farther than 0.56 of its side from all of its samples.
    bool is_empty = !cube.has_both_signs;
    for (int i = 0; i < ZS_CUBE_SAMPLES; i++) {
        is_plane &= zs_xyz_dot(cube.planes[i].normal, cube.planes[8].normal) > ZS_ONE_FACE;
        is_empty &= fabsf(cube.planes[i].distance) > 0.6f * cube.side;
    }
    return is_plane || is_empty;
}

// Tells the brick of a cell that there are points between its samples, and perhaps thin sheets.
ZS_INLINE void zs_note_subcells(const zs_remeshing *work, zs_grid_point centre) {
    unsigned rank = zs_sharing_brick(work, centre, 0);
    if (rank != ZS_NONE) {
        zs_brick_samples *brick = &work->contouring.bricks[rank];
        zs_atomic_put(&brick->has_subcells, 1U);
        zs_note_cube(
            brick->sheets,
            zs_grid_quotient(zs_grid_sum(centre, zs_brick_origin(work, rank), -1), ZS_CELL_UNITS));
    }
}

// Two slabs agree on their seam because both refine all the marked cells that can reach it.
ZS_INLINE bool zs_is_near_slab(const zs_remeshing *work, int z) {
    const zs_lattice *grid = &work->surface.grid;
    int over = z - (int)grid->first_layer * ZS_BRICK_UNITS;
    return over >= -2 * ZS_CELL_UNITS &&
           (grid->seam_layer == ZS_NONE ||
            over <= (int)grid->seam_layer * ZS_BRICK_UNITS + ZS_CELL_UNITS);
}

// Activates the points of one slot of the marked cells, going through its cubes depth first.
ZS_CALLED void zs_refine_cell(const zs_remeshing *work, unsigned slot, zs_reader reader) {
    const zs_hash_table *table = &work->contouring.marked_cells;
    if (table->keys[slot] & ZS_MARK_CROSSING) {
        return;
    }
    zs_grid_point cube;
    for (unsigned axis = 0; axis < 3; axis++) {
        int cell =
            (int)(table->keys[slot] >> ZS_CELL_KEY_BITS * axis & ((1U << ZS_CELL_KEY_BITS) - 1));
        cube.at[axis] = (cell - 1) * ZS_CELL_UNITS;
    }
    int side = ZS_CELL_UNITS;
    for (bool is_left = zs_is_near_slab(work, cube.at[2]); is_left;
         is_left = side < ZS_CELL_UNITS) {
        if (!zs_is_simple_cube(work, reader, cube, side)) {
            ZS_ROLLED for (unsigned edge = 0; edge < 12; edge++) {
                zs_activate(work, zs_cube_edge_middle(cube, edge, side));
            }
            if (side / 2 > work->contouring.finest_side) {
                side /= 2;
                continue;
            }
        }
        // Counts on in octal, with a bit of each coordinate to a digit.
        for (unsigned axis = 0; side < ZS_CELL_UNITS && !((cube.at[axis] ^= side) & side);) {
            axis = (axis + 1) % 3;
            side *= axis == 0 ? 2 : 1;
        }
    }
}

// Gives one slot of the active points between samples its sign.
ZS_CALLED void zs_sample_subcell_point(const zs_remeshing *work, unsigned slot, zs_reader reader) {
    const zs_hash_table *table = &work->contouring.subcell_points;
    if (table->keys[slot] == ZS_NO_KEY) {
        return;
    }
    zs_grid_point point = zs_point_of_key(work, table->keys[slot]);
    zs_xyz position = zs_grid_position(work, point);
    table->values[slot] =
        zs_decide_zero(work, position, zs_sample_tangent(reader, position).distance, reader) < 0;
    if (point.at[0] & point.at[1] & point.at[2] & ZS_CELL_UNITS / 2 &&
        zs_spine_step(point) == ZS_CELL_UNITS / 2) {
        zs_note_subcells(work, point);
    }
}

#endif
