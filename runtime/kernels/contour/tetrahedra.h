// Marching tetrahedra over the leaves of bisection.h. Every vertex lies strictly inside an edge of
// a tetrahedron, so the contour is closed and manifold, and does not cross itself.
//
// A sheet that is thinner than an edge can pass between its ends, as it must near any knife edge,
// and would come out full of holes. Such an edge is split inside the sheet first.
#ifndef ZEROSET_KERNELS_CONTOUR_TETRAHEDRA_H
#define ZEROSET_KERNELS_CONTOUR_TETRAHEDRA_H

#include "kernels/contour/cubes.h"

// The point that splits an edge is named by the edge's middle. That is no vertex otherwise, or the
// edge would be no leaf's. This gives the ends from the name.
ZS_INLINE void zs_edge_ends(const zs_remeshing *work, zs_grid_point name, zs_xyz ends[2]) {
    ends[0] = zs_grid_position(work, zs_grid_sum(name, zs_half_spine(name), 1));
    ends[1] = zs_grid_position(work, zs_grid_sum(name, zs_half_spine(name), -1));
}

// The field at a part of an edge, with the sign that makes the edge's ends positive.
typedef struct zs_edge_sample {
    float part;
    float height;
    float slope;
    zs_xyz normal;
} zs_edge_sample;

ZS_INLINE zs_edge_sample zs_sample_edge(const zs_xyz ends[2], float sign, float part,
                                        zs_reader reader) {
    zs_xyz along = zs_xyz_subtract(ends[1], ends[0]);
    zs_tangent_sample tangent = zs_sample_tangent(reader, zs_xyz_along(ends[0], along, part));
    zs_edge_sample sample = {part, sign * tangent.distance,
                             sign * zs_xyz_dot(tangent.normal, along), tangent.normal};
    return sample;
}

// Searches an edge, whose ends are on the side that `sign` gives, for a point on the other side.
// The distance along it has a valley there, whose floor is where the tangents of its slopes meet.
// Other faces can hide the slopes from afar, so the edge is taken in short stretches. Returns the
// part of the edge at which the point lies, or 0.
ZS_INLINE float zs_find_sheet(const zs_remeshing *work, const zs_xyz ends[2], float sign,
                              zs_reader reader) {
    const float end_room = 1.0f / 64; // Keeps the halves of the tetrahedra from being flat.
    float depth = -work->contouring.margin;
    int stretches = (int)(zs_xyz_distance(ends[0], ends[1]) / work->cell) + 1;
    zs_edge_sample next = zs_sample_edge(ends, sign, end_room, reader);
    ZS_ROLLED for (int stretch = 1; stretch <= stretches && next.height >= depth; stretch++) {
        zs_edge_sample down = next;
        next = zs_sample_edge(ends, sign,
                              zs_lesser((float)stretch / (float)stretches, 1 - end_room), reader);
        zs_edge_sample up = next;
        ZS_ROLLED for (int step = 0; step < 4 && down.slope < 0 && up.slope > 0; step++) {
            float part = (up.height - down.height + down.slope * down.part - up.slope * up.part) /
                         (down.slope - up.slope);
            if (!(part > down.part && part < up.part &&
                  down.height + down.slope * (part - down.part) < depth)) {
                break;
            }
            zs_edge_sample floor = zs_sample_edge(ends, sign, part, reader);
            if (floor.height < depth) {
                return zs_xyz_dot(down.normal, up.normal) < ZS_SHEET_COSINE ? part : 0;
            }
            *(floor.slope < 0 ? &down : &up) = floor;
        }
    }
    return next.height < depth ? next.part : 0;
}

// Whether an edge's box touches a cube of 2 cells that may hold a sheet.
ZS_INLINE bool zs_passes_sheet(const zs_brick_samples *brick, zs_grid_point a, zs_grid_point b) {
    zs_u64 cubes = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        int low = (a.at[axis] < b.at[axis] ? a.at[axis] : b.at[axis]) / (2 * ZS_CELL_UNITS);
        int high = (a.at[axis] < b.at[axis] ? b.at[axis] : a.at[axis]) / (2 * ZS_CELL_UNITS);
        zs_u64 row = cubes;
        cubes = 0;
        for (int i = low < 3 ? low : 3; i <= high && i < 4; i++) {
            cubes |= row << (i << 2 * axis);
        }
    }
    return (cubes & ((zs_u64)brick->sheets[1] << 32 | brick->sheets[0])) != 0;
}

ZS_CALLED void zs_split_if_pierced(const zs_remeshing *work, zs_grid_point name, bool is_inside,
                                   zs_reader reader) {
    zs_xyz ends[2];
    zs_edge_ends(work, name, ends);
    float part = zs_find_sheet(work, ends, is_inside ? -1.0f : 1.0f, reader);
    if (part == 0) {
        return;
    }
    if (zs_table_insert(&work->contouring.split_edges, zs_point_key(work, name),
                        zs_float_bits(part)) == ZS_NONE) {
        zs_atomic_put(&work->counters->table_is_full, 1U);
    }
    for (unsigned which = 0; which < 8; which++) {
        unsigned rank = zs_sharing_brick(work, name, which);
        if (rank != ZS_NONE) {
            zs_atomic_put(&work->contouring.bricks[rank].has_split_edges, 1U);
        }
    }
}

// The ends of a tetrahedron's six edges.
ZS_INLINE unsigned zs_edge_corner(unsigned edge, unsigned end) {
    return (end ? 0x332321 : 0x211000) >> 4 * edge & 3;
}

// Finds the edges under one root tetrahedron that must be split. Every lane walks them all, and
// takes one in turn. A search waits until each has one, so that they run side by side.
ZS_CALLED void zs_find_pierced_edges(const zs_remeshing *work, unsigned item, zs_reader reader) {
    zs_leaf_walk walk;
    zs_begin_leaves(work, item, &walk);
    const zs_brick_samples *brick = walk.brick;
    if (!(brick->sheets[0] | brick->sheets[1])) {
        return;
    }
    zs_lanes lanes = zs_lanes_of(work->lanes);
    unsigned found = 0;
    zs_grid_point name = {{0, 0, 0}};
    bool is_inside = false;
    unsigned recent[32] = {0}; // Neighbouring leaves share most of their edges.
    zs_tetrahedron leaf;
    while (zs_next_leaf(work, &walk, &leaf)) {
        ZS_ROLLED for (unsigned edge = 0; edge < 6; edge++) {
            unsigned from = zs_edge_corner(edge, 0);
            unsigned to = zs_edge_corner(edge, 1);
            unsigned middle = (leaf.corners[from] + leaf.corners[to]) / 2;
            unsigned *seen = &recent[zs_scramble(middle) % 32];
            if ((leaf.inside >> from ^ leaf.inside >> to) & 1 || *seen == middle) {
                continue;
            }
            *seen = middle;
            zs_grid_point a = zs_unpack_corner(leaf.corners[from]);
            zs_grid_point b = zs_unpack_corner(leaf.corners[to]);
            bool in_seam = a.at[2] == b.at[2] && zs_is_seam(work, walk.origin.at[2] + a.at[2]);
            if (in_seam || !zs_passes_sheet(brick, a, b)) {
                continue;
            }
            if (found++ % lanes.count == lanes.own) {
                name = zs_grid_sum(walk.origin, zs_unpack_corner(middle), 1);
                is_inside = leaf.inside >> from & 1;
            }
            if (found % lanes.count == 0) {
                zs_split_if_pierced(work, name, is_inside, reader);
            }
        }
    }
    if (lanes.own < found % lanes.count) {
        zs_split_if_pierced(work, name, is_inside, reader);
    }
}

// A leaf's points: its 4 corners, and then those that split its edges.
typedef struct zs_leaf_points {
    zs_grid_point names[10];
    unsigned inside; // A bit for each.
    unsigned split_count;
    unsigned split_edges[6]; // In the order of their keys, which all leaves around an edge share.
} zs_leaf_points;

ZS_INLINE void zs_add_split_points(const zs_remeshing *work, zs_leaf_points *points) {
    for (unsigned edge = 0; edge < 6; edge++) {
        unsigned from = zs_edge_corner(edge, 0);
        unsigned to = zs_edge_corner(edge, 1);
        zs_grid_point name =
            zs_grid_quotient(zs_grid_sum(points->names[from], points->names[to], 1), 2);
        zs_u64 key = zs_point_key(work, name);
        if ((points->inside >> from ^ points->inside >> to) & 1 ||
            zs_table_find(&work->contouring.split_edges, key) == ZS_NONE) {
            continue;
        }
        points->names[4 + edge] = name;
        points->inside |= (~points->inside >> from & 1) << (4 + edge);
        unsigned place = points->split_count++;
        for (; place > 0 &&
               zs_point_key(work, points->names[4 + points->split_edges[place - 1]]) > key;
             place--) {
            points->split_edges[place] = points->split_edges[place - 1];
        }
        points->split_edges[place] = edge;
    }
}

// Part of a leaf: four of its points, 4 bits each, that make a right-handed frame.
ZS_INLINE unsigned zs_part_point(unsigned part, unsigned corner) {
    return part >> 4 * corner & 15;
}

// Notes that a corner of a triangle lies on the edge from an inside point to an outside one, and
// returns the edge's slot. No two edges have the same middle, so that is the key. The slot's word
// in `edges` has the rest: the way from one end to the other, and which of them split edges.
ZS_INLINE unsigned zs_note_corner(const zs_remeshing *work, const zs_leaf_points *points,
                                  unsigned inner, unsigned outer, unsigned corner) {
    const zs_grid_point bias = {{ZS_BRICK_UNITS, ZS_BRICK_UNITS, ZS_BRICK_UNITS}};
    const zs_grid_point *names = points->names;
    zs_u64 key = zs_point_key(work, names[inner]) + zs_point_key(work, names[outer]);
    unsigned slot = zs_table_insert(&work->contouring.vertices, key, corner);
    if (slot == ZS_NONE) {
        zs_atomic_put(&work->counters->table_is_full, 1U);
        return slot;
    }
    zs_grid_point way = zs_grid_sum(zs_grid_sum(bias, names[outer], 1), names[inner], -1);
    zs_atomic_put(&work->contouring.edges[slot],
                  zs_pack_corner(way) << 2 | (outer >= 4) << 1 | (inner >= 4));
    return slot;
}

// The ends of the edge in a slot.
ZS_INLINE void zs_load_edge(const zs_remeshing *work, unsigned slot, zs_xyz points[2]) {
    const zs_grid_point bias = {{ZS_BRICK_UNITS, ZS_BRICK_UNITS, ZS_BRICK_UNITS}};
    const zs_contouring *contouring = &work->contouring;
    unsigned word = contouring->edges[slot];
    zs_grid_point way = zs_grid_sum(zs_unpack_corner(word >> 2), bias, -1);
    zs_u64 apart = zs_point_key(work, zs_grid_sum(bias, way, 1)) - zs_point_key(work, bias);
    zs_grid_point name = zs_point_of_key(work, (contouring->vertices.keys[slot] - apart) / 2);
    for (unsigned i = 0; i < 2; i++, name = zs_grid_sum(name, way, 1)) {
        points[i] = zs_grid_position(work, name);
        if (word >> i & 1) {
            zs_xyz ends[2];
            zs_edge_ends(work, name, ends);
            unsigned part = zs_table_find(&contouring->split_edges, zs_point_key(work, name));
            points[i] = zs_xyz_between(ends[0], ends[1], zs_bits_float(part));
        }
    }
}

// Writes a part's triangles from number `first` on, unless that is ZS_NONE, and returns how many.
// Their indices are left as slots of the table of vertices.
ZS_INLINE unsigned zs_march_part(const zs_remeshing *work, const zs_leaf_points *points,
                                 unsigned part, unsigned first) {
    unsigned sorted[4] = {0, 0, 0, 0}; // The inside points come first.
    unsigned inside = 0;
    unsigned outside = 0;
    unsigned swaps = 0;
    for (unsigned corner = 0; corner < 4; corner++) {
        unsigned point = zs_part_point(part, corner);
        if (points->inside >> point & 1) {
            sorted[inside++] = point;
            swaps += outside;
        } else {
            swaps += outside;
            sorted[3 - outside++] = point;
        }
    }
    unsigned count = inside == 2 ? 2 : inside % 2;
    // Two digits for each corner of the polygon: the places in `sorted` of its edge's ends.
    unsigned polygon = inside == 1 ? 0x030201 : inside == 2 ? 0x12130302 : 0x231303;
    for (unsigned i = 0; first != ZS_NONE && i < 3 * count; i++) {
        unsigned corner = i % 3 == 0 ? 0 : i / 3 + (swaps % 2 ? 3 - i % 3 : i % 3);
        unsigned inner = sorted[polygon >> (8 * corner + 4) & 3];
        unsigned outer = sorted[polygon >> 8 * corner & 3];
        work->indexed.indices[3 * first + i] =
            zs_note_corner(work, points, inner, outer, 3 * first + i);
    }
    return count;
}

// Likewise for a whole leaf. Each bit of `halves` picks a side of one of its split edges.
ZS_INLINE unsigned zs_march_leaf(const zs_remeshing *work, const zs_leaf_points *points,
                                 bool is_mirrored, unsigned first) {
    unsigned count = 0;
    for (unsigned halves = 0; halves < 1U << points->split_count; halves++) {
        unsigned part = is_mirrored ? 0x3201 : 0x3210;
        bool exists = true;
        for (unsigned i = 0; i < points->split_count && exists; i++) {
            unsigned edge = points->split_edges[i];
            unsigned half = halves >> i & 1;
            unsigned dropped = zs_edge_corner(edge, half);
            unsigned kept = zs_edge_corner(edge, !half);
            // A corner stays in its own place until it is dropped.
            unsigned place = is_mirrored && dropped < 2 ? !dropped : dropped;
            unsigned kept_place = is_mirrored && kept < 2 ? !kept : kept;
            if (zs_part_point(part, place) == dropped && zs_part_point(part, kept_place) == kept) {
                part ^= (dropped ^ (4 + edge)) << 4 * place;
            } else {
                exists = !half;
            }
        }
        count += exists
                     ? zs_march_part(work, points, part, first == ZS_NONE ? first : first + count)
                     : 0;
    }
    return count;
}

ZS_CALLED unsigned zs_march_root(const zs_remeshing *work, unsigned item, unsigned first) {
    zs_leaf_walk walk;
    zs_begin_leaves(work, item, &walk);
    unsigned count = 0;
    zs_tetrahedron leaf;
    while (zs_next_leaf(work, &walk, &leaf)) {
        zs_leaf_points points;
        points.inside = leaf.inside;
        points.split_count = 0;
        if (points.inside % 15 == 0 && !walk.brick->has_split_edges) {
            continue;
        }
        for (unsigned i = 0; i < 4; i++) {
            points.names[i] = zs_grid_sum(walk.origin, zs_unpack_corner(leaf.corners[i]), 1);
        }
        if (walk.brick->has_split_edges) {
            zs_add_split_points(work, &points);
        }
        count += zs_march_leaf(work, &points, leaf.is_mirrored,
                               first == ZS_NONE ? first : first + count);
    }
    return count;
}

ZS_INLINE void zs_count_contour(const zs_remeshing *work, unsigned item) {
    work->filter.flags[item] = zs_march_root(work, item, ZS_NONE);
}

ZS_INLINE void zs_emit_contour(const zs_remeshing *work, unsigned item) {
    if (work->filter.flags[item]) {
        zs_march_root(work, item, zs_flagged_before(work, item));
    }
}

// Vertices are numbered in the order of the first corners that lie on them.
ZS_INLINE void zs_flag_first_corner(const zs_remeshing *work, unsigned corner) {
    work->filter.flags[corner] =
        work->contouring.vertices.values[work->indexed.indices[corner]] == corner;
}

ZS_INLINE void zs_number_corner(const zs_remeshing *work, unsigned corner) {
    unsigned slot = work->indexed.indices[corner];
    unsigned vertex = zs_flagged_before(work, work->contouring.vertices.values[slot]);
    work->indexed.indices[corner] = vertex;
    if (work->filter.flags[corner]) {
        work->numbers[vertex] = slot;
    }
}

// Newton's method inside a bracket. Each step aims a little past the root, so that only a change
// of sign ends the search, and the zero of a hidden face does not.
ZS_INLINE zs_xyz zs_find_root(const zs_remeshing *work, zs_xyz inner, zs_xyz outer,
                              zs_reader reader) {
    zs_xyz along = zs_xyz_subtract(outer, inner);
    float margin = zs_lesser(work->contouring.margin / zs_xyz_length(along), 0.25f);
    float low = 0;
    float high = 1;
    float part = 0.5f;
    float root = 0.5f;
    ZS_ROLLED for (int step = 0; step < 32 && high - low > margin; step++) {
        zs_tangent_sample sample = zs_sample_tangent(reader, zs_xyz_along(inner, along, part));
        float slope = zs_xyz_dot(sample.normal, along);
        low = sample.distance < 0 ? part : low;
        high = sample.distance < 0 ? high : part;
        root = part - sample.distance / slope;
        part = root + (sample.distance < 0 ? 0.25f : -0.25f) * margin;
        if (!(slope > 0 && root >= low && root <= high)) {
            root = part = 0.5f * (low + high);
        } else if (!(part > low && part < high) || step % 8 == 7) {
            part = 0.5f * (low + high);
        }
    }
    return zs_xyz_along(inner, along, zs_clamped(root, margin, 1 - margin));
}

ZS_CALLED void zs_place_contour_vertex(const zs_remeshing *work, unsigned vertex,
                                       zs_reader reader) {
    zs_xyz points[2];
    zs_load_edge(work, work->numbers[vertex], points);
    zs_xyz root = zs_find_root(work, points[0], points[1], reader);
    work->indexed.positions[vertex] = root;
    if (zs_cap_at(&work->surface, root).distance > -work->contouring.margin / 4 &&
        zs_are_parallel(zs_cap_at(&work->surface, root).normal,
                        zs_sample_tangent(reader, root).normal)) {
        zs_atomic_put(&work->counters->clipped, 1U);
    }
}

#endif
