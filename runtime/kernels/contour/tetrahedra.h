// Marching tetrahedra over the leaves of bisection.h, with creases, after Ho and others, "Cubical
// marching squares" (2005). A leaf whose triangles are not near enough to the surface is halved.
//
// An edge that the surface passes twice is split first, so that each part of the leaf has one
// polygon. That gains a vertex in each face that a crease passes through, and is made a fan from
// one of those. A fan from a point of a tetrahedron's boundary to a loop on it cannot cross itself,
// so the contour is closed and manifold, and has no crossings.
#ifndef ZEROSET_KERNELS_CONTOUR_TETRAHEDRA_H
#define ZEROSET_KERNELS_CONTOUR_TETRAHEDRA_H

#include "runtime/kernels/contour/estimate.h"

#define ZS_MOST_LEAF_PARTS 8
#define ZS_LARGEST_POLYGON 8

// The ends of a tetrahedron's six edges.
ZS_INLINE unsigned zs_edge_corner(unsigned edge, unsigned end) {
    return (end ? 0x332321 : 0x211000) >> 4 * edge & 3;
}

// A leaf's points: its 4 corners, and then those that split its edges.
typedef struct zs_leaf_points {
    unsigned numbers[10];
    unsigned inside; // A bit for each.
    unsigned split_count;
    unsigned split_edges[6]; // In an order that all leaves around an edge share.
} zs_leaf_points;

// This and the next two are false if they have had to ask for a point.
ZS_INLINE bool zs_add_split_points(const zs_remeshing *work, zs_leaf_points *points) {
    bool is_known = true;
    ZS_ROLLED for (unsigned edge = 0; edge < 6; edge++) {
        unsigned from = zs_edge_corner(edge, 0);
        unsigned to = zs_edge_corner(edge, 1);
        const unsigned *numbers = points->numbers;
        if ((points->inside >> from ^ points->inside >> to) & 1 ||
            !zs_may_be_pierced(work, zs_point_at(work, numbers[from]),
                               zs_point_at(work, numbers[to]))) {
            continue;
        }
        unsigned split =
            zs_request_point(work, zs_unordered_key(ZS_POINT_OF_SPLIT, numbers[from], numbers[to]));
        is_known &= split != ZS_NONE;
        if (!is_known || !zs_point_exists(zs_point_at(work, split))) {
            continue;
        }
        points->numbers[4 + edge] = split;
        points->inside |= (~points->inside >> from & 1) << (4 + edge);
        unsigned place = points->split_count++;
        for (;
             place > 0 && zs_comes_before(work, split, numbers[4 + points->split_edges[place - 1]]);
             place--) {
            points->split_edges[place] = points->split_edges[place - 1];
        }
        points->split_edges[place] = edge;
    }
    return is_known;
}

// Part of a leaf: four of its points, 4 bits each, that make a right-handed frame.
ZS_INLINE unsigned zs_part_point(unsigned part, unsigned corner) {
    return part >> 4 * corner & 15;
}

// Each bit of `halves` picks a side of one of the split edges. 0 if that leaves nothing.
ZS_INLINE unsigned zs_part_of(const zs_leaf_points *points, bool is_mirrored, unsigned halves) {
    unsigned part = is_mirrored ? 0x3201 : 0x3210;
    for (unsigned i = 0; i < points->split_count; i++) {
        unsigned edge = points->split_edges[i];
        unsigned half = halves >> i & 1;
        unsigned dropped = zs_edge_corner(edge, half);
        unsigned kept = zs_edge_corner(edge, !half);
        // A corner stays in its own place until it is dropped.
        unsigned place = is_mirrored && dropped < 2 ? !dropped : dropped;
        unsigned kept_place = is_mirrored && kept < 2 ? !kept : kept;
        if (zs_part_point(part, place) == dropped && zs_part_point(part, kept_place) == kept) {
            part ^= (dropped ^ (4 + edge)) << 4 * place;
        } else if (half) {
            return 0;
        }
    }
    return part;
}

// Anticlockwise, seen from outside.
typedef struct zs_polygon {
    unsigned size;
    unsigned points[ZS_LARGEST_POLYGON];
    unsigned apexes; // A bit for each point that a fan may start from.
    unsigned rough;  // A bit for each triangle of the fan.
    float error;     // Of its sides, where the search for a crease has found something else.
} zs_polygon;

ZS_INLINE bool zs_march_part(const zs_remeshing *work, const zs_leaf_points *points, unsigned part,
                             zs_polygon *polygon) {
    unsigned sorted[4] = {0, 0, 0, 0}; // The inside points come first.
    unsigned inside = 0;
    unsigned outside = 0;
    unsigned swaps = 0;
    for (unsigned corner = 0; corner < 4; corner++) {
        unsigned point = zs_part_point(part, corner);
        swaps += outside;
        sorted[points->inside >> point & 1 ? inside++ : 3 - outside++] = points->numbers[point];
    }
    polygon->size = inside == 2 ? 4 : inside % 2 * 3;
    // Two digits for each corner: the places in `sorted` of its edge's ends.
    unsigned edges = inside == 1 ? 0x030201 : inside == 2 ? 0x12130302 : 0x231303;
    bool is_known = true;
    ZS_ROLLED for (unsigned i = 0; i < polygon->size; i++) {
        unsigned digits = edges >> 8 * (swaps % 2 ? polygon->size - 1 - i : i);
        polygon->points[i] = zs_request_point(
            work, zs_pair_key(ZS_POINT_OF_EDGE, sorted[digits >> 4 & 3], sorted[digits & 3]));
        is_known &= polygon->points[i] != ZS_NONE;
    }
    return is_known;
}

ZS_INLINE bool zs_add_creases(const zs_remeshing *work, zs_polygon *polygon) {
    const zs_polygon plain = *polygon;
    bool is_known = true;
    polygon->size = polygon->apexes = polygon->rough = 0;
    polygon->error = 0;
    ZS_ROLLED for (unsigned i = 0; i < plain.size; i++) {
        unsigned from = plain.points[i];
        unsigned to = plain.points[i + 1 < plain.size ? i + 1 : 0];
        polygon->points[polygon->size++] = from;
        if (zs_may_have_crease(work, zs_point_at(work, from), zs_point_at(work, to))) {
            unsigned crease = zs_request_point(work, zs_unordered_key(ZS_POINT_OF_FACE, from, to));
            is_known &= crease != ZS_NONE;
            if (is_known && zs_point_exists(zs_point_at(work, crease))) {
                polygon->apexes |= 1U << polygon->size;
                polygon->points[polygon->size++] = crease;
            } else if (is_known) {
                polygon->error = zs_greater(zs_point_at(work, crease)->error, polygon->error);
            }
        }
    }
    polygon->apexes = polygon->apexes ? polygon->apexes : plain.size == 4 ? 3 : 1;
    return is_known;
}

ZS_INLINE void zs_fan_triangle(const zs_polygon *polygon, unsigned apex, unsigned triangle,
                               unsigned corners[3]) {
    for (unsigned i = 0; i < 3; i++) {
        unsigned place = i == 0 ? apex : apex + triangle + i;
        corners[i] = polygon->points[place < polygon->size ? place : place - polygon->size];
    }
}

// Leaves a polygon the apex of its best fan, and returns the error of that.
ZS_CALLED zs_estimate zs_choose_fan(const zs_remeshing *work, zs_reader reader,
                                    zs_polygon *polygon) {
    zs_estimate best = {ZS_INFINITY, false, false};
    ZS_ROLLED for (unsigned left = polygon->apexes;
                   left && (best.error > zs_contour_limit(work) / 2 || !best.is_smooth);
                   left &= left - 1) {
        zs_estimate worst = {-1, false, true};
        unsigned rough = 0;
        ZS_ROLLED for (unsigned i = 0; i + 2 < polygon->size && worst.error < best.error; i++) {
            unsigned corners[3];
            zs_fan_triangle(polygon, zs_lowest_bit(left), i, corners);
            zs_estimate estimate = zs_estimate_triangle(work, reader, corners);
            worst = estimate.error > worst.error ? estimate : worst;
            rough |= (unsigned)estimate.is_rough << i;
        }
        if (worst.error < best.error) {
            best = worst;
            polygon->apexes = left;
            polygon->rough = rough;
        }
    }
    polygon->rough |= polygon->error > ZS_ROUGH_HEIGHT * zs_contour_tolerance(work) ? ~0U : 0;
    zs_estimate of_sides = {polygon->error, true, false};
    return polygon->error > best.error ? of_sides : best;
}

ZS_INLINE void zs_store_triangles(const zs_remeshing *work, zs_tetrahedron *leaf,
                                  const zs_polygon *polygons, unsigned polygon_count) {
    const zs_contouring *contouring = &work->contouring;
    unsigned count = 0;
    for (unsigned i = 0; i < polygon_count; i++) {
        count += polygons[i].size - 2;
    }
    unsigned first = contouring->triangle_count +
                     (count ? zs_atomic_add(&work->counters->requests.triangles, count) : 0);
    if (first + count > contouring->triangle_room) {
        zs_atomic_put(&work->counters->requests.overflows, 1U);
        return;
    }
    leaf->first = first;
    leaf->triangle_count = count;
    leaf->has_passed |= count > 0;
    for (const zs_polygon *polygon = polygons; polygon < polygons + polygon_count; polygon++) {
        for (unsigned i = 0; i + 2 < polygon->size; i++) {
            unsigned *corners = contouring->triangles + 3 * (zs_u64)first++;
            zs_fan_triangle(polygon, zs_lowest_bit(polygon->apexes), i, corners);
            for (unsigned corner = 0; corner < 3 && polygon->rough >> i & 1; corner++) {
                zs_atomic_put(&zs_point_at(work, corners[corner])->is_rough, (unsigned char)1);
            }
        }
    }
}

// Asks for a leaf to be halved if one of its polygons is too far from the surface.
ZS_INLINE bool zs_refine_if_far(const zs_remeshing *work, zs_tetrahedron *leaf,
                                zs_estimate estimate) {
    // A leaf that was halved only for a neighbour's sake gets more room. Otherwise it could fail by
    // chance and halve the next in turn, all the way along a crease.
    const float leniency = 1.3f;
    const float gain_of_halving = 1.6f; // Three take a smooth face's error down by four.
    float excess = estimate.error / zs_contour_limit(work) /
                   (leaf->has_passed && !estimate.is_smooth ? leniency : 1);
    if (!(excess > 1 && zs_refine_leaf(work, leaf))) {
        return false;
    }
    leaf->has_passed = 0;
    // The halves that are sure to fail too are spared their polygons.
    for (leaf->halvings = 1;
         estimate.is_smooth && excess > gain_of_halving * gain_of_halving && leaf->halvings < 4;
         excess /= gain_of_halving) {
        leaf->halvings++;
    }
    return true;
}

// Gives a leaf its triangles, or asks for it to be halved. False if it must wait for points.
ZS_INLINE bool zs_march_leaf(const zs_remeshing *work, zs_reader reader, zs_tetrahedron *leaf) {
    zs_leaf_points points;
    points.inside = points.split_count = 0;
    for (unsigned i = 0; i < 4; i++) {
        points.numbers[i] = leaf->corners[i];
        points.inside |= (unsigned)zs_point_is_inside(zs_point_at(work, leaf->corners[i])) << i;
    }
    if (leaf->halvings > 0 && points.inside % 15 != 0 && zs_refine_leaf(work, leaf)) {
        return true;
    }
    if (!zs_add_split_points(work, &points)) {
        return false;
    }
    zs_polygon polygons[ZS_MOST_LEAF_PARTS];
    unsigned count = 0;
    bool is_known = true;
    ZS_ROLLED for (unsigned halves = 0; halves < 1U << points.split_count; halves++) {
        unsigned part = zs_part_of(&points, leaf->is_mirrored, halves);
        if (part) {
            is_known &= zs_march_part(work, &points, part, &polygons[count]) &&
                        zs_add_creases(work, &polygons[count]);
            count += polygons[count].size > 0;
        }
    }
    if (!is_known) {
        return false;
    }
    ZS_ROLLED for (unsigned i = 0; i < count; i++) {
        if (zs_refine_if_far(work, leaf, zs_choose_fan(work, reader, &polygons[i]))) {
            return true;
        }
    }
    zs_store_triangles(work, leaf, polygons, count);
    return true;
}

// Takes a queued leaf, or its halves, as far as the known points allow. If the pass overflows, it
// is run again, and so it does nothing twice that would matter.
ZS_CALLED void zs_advance_leaf(const zs_remeshing *work, unsigned item, zs_reader reader) {
    unsigned number = work->contouring.queued[item];
    zs_tetrahedron *leaf = zs_tetrahedron_at(work, number);
    unsigned middle = zs_is_leaf(leaf) ? zs_placed_middle(work, leaf) : ZS_NONE;
    if (middle != ZS_NONE) {
        zs_bisect(work, number, middle);
    }
    unsigned count = zs_is_leaf(leaf) ? 1 : 2;
    number = zs_is_leaf(leaf) ? number : leaf->first;
    ZS_ROLLED for (; count > 0; count--, number++) {
        leaf = zs_tetrahedron_at(work, number);
        if (zs_placed_middle(work, leaf) != ZS_NONE || !zs_march_leaf(work, reader, leaf)) {
            zs_queue_leaf(work, number);
        }
    }
}

// The rest puts the triangles in the order of a depth-first walk, which does not depend on timing.
// First the filter's flags count those under each tetrahedron.
ZS_INLINE void zs_count_contour(const zs_remeshing *work, unsigned number) {
    const zs_tetrahedron *leaf = zs_tetrahedron_at(work, number);
    for (; zs_is_leaf(leaf) && leaf->triangle_count > 0 && number != ZS_NONE;
         number = zs_tetrahedron_at(work, number)->parent) {
        zs_atomic_add(&work->filter.flags[number], leaf->triangle_count);
    }
}

// Leaves each corner's index as the number of a point.
ZS_INLINE void zs_emit_contour(const zs_remeshing *work, unsigned number) {
    const zs_tetrahedron *leaf = zs_tetrahedron_at(work, number);
    if (!zs_is_leaf(leaf) || leaf->triangle_count == 0) {
        return;
    }
    unsigned before = 0;
    for (unsigned parent; (parent = zs_tetrahedron_at(work, number)->parent) != ZS_NONE;
         number = parent) {
        before +=
            number > zs_tetrahedron_at(work, parent)->first ? work->filter.flags[number - 1] : 0;
    }
    before += zs_flagged_before(work, number);
    for (unsigned i = 0; i < 3 * leaf->triangle_count; i++) {
        unsigned point = work->contouring.triangles[3 * (zs_u64)leaf->first + i];
        work->indexed.indices[3 * before + i] = point;
        zs_atomic_min(&zs_point_at(work, point)->first_corner, 3 * before + i);
    }
}

// Vertices are numbered in the order of the first corners that lie on them.
ZS_INLINE void zs_flag_first_corner(const zs_remeshing *work, unsigned corner) {
    work->filter.flags[corner] =
        zs_point_at(work, work->indexed.indices[corner])->first_corner == corner;
}

ZS_INLINE void zs_number_corner(const zs_remeshing *work, unsigned corner) {
    const zs_contour_point *point = zs_point_at(work, work->indexed.indices[corner]);
    unsigned vertex = zs_flagged_before(work, point->first_corner);
    work->indexed.indices[corner] = vertex;
    if (point->first_corner == corner) {
        work->indexed.positions[vertex] = point->position;
        work->numbers[vertex] = point->is_rough ? ZS_VERTEX_ROUGH : 0;
        work->tangents[2 * (zs_u64)vertex] = point->planes[0];
        work->tangents[2 * (zs_u64)vertex + 1] = point->planes[1];
    }
}

#endif
