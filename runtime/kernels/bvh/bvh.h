// A bounding volume hierarchy over triangles. They are sorted along a Morton curve, and each node
// holds four neighbours in that order, so the tree needs no pointers and a search needs no stack.
// An edit only grows boxes; the host builds the tree again when they have become loose.
#ifndef ZEROSET_KERNELS_BVH_BVH_H
#define ZEROSET_KERNELS_BVH_BVH_H

#include "runtime/kernels/remeshing.h"

#define ZS_BVH_WIDTH 4
#define ZS_SORT_RUN 128 // The keys that one item of the radix sort takes.
#define ZS_SORT_BITS 6  // In a digit.
#define ZS_MORTON_BITS 30

ZS_INLINE zs_bvh_box zs_box_around(zs_xyz point, float radius) {
    zs_bvh_box box = {{zs_ordered_bits(point.x - radius), zs_ordered_bits(point.y - radius),
                       zs_ordered_bits(point.z - radius), ~zs_ordered_bits(point.x + radius),
                       ~zs_ordered_bits(point.y + radius), ~zs_ordered_bits(point.z + radius)}};
    return box;
}

ZS_INLINE zs_bvh_box zs_box_union(zs_bvh_box a, zs_bvh_box b) {
    for (unsigned side = 0; side < 6; side++) {
        a.sides[side] = b.sides[side] < a.sides[side] ? b.sides[side] : a.sides[side];
    }
    return a;
}

ZS_INLINE bool zs_boxes_overlap(const zs_bvh_box *a, const zs_bvh_box *b) {
    bool overlap = true;
    for (unsigned axis = 0; axis < 3; axis++) {
        overlap &= a->sides[axis] <= ~b->sides[axis + 3];
        overlap &= b->sides[axis] <= ~a->sides[axis + 3];
    }
    return overlap;
}

// A triangle, with the numbers of its vertices.
typedef struct zs_facet {
    zs_xyz corners[3];
    unsigned vertices[3];
} zs_facet;

ZS_INLINE zs_bvh_box zs_facet_box(const zs_facet *facet, float radius) {
    return zs_box_union(zs_box_around(facet->corners[0], radius),
                        zs_box_union(zs_box_around(facet->corners[1], radius),
                                     zs_box_around(facet->corners[2], radius)));
}

ZS_INLINE zs_facet zs_facet_of(const zs_bvh *bvh, unsigned triangle) {
    zs_facet facet;
    for (unsigned corner = 0; corner < 3; corner++) {
        unsigned vertex = bvh->corners[(zs_u64)triangle * bvh->triangle_stride + corner];
        facet.vertices[corner] = vertex;
        facet.corners[corner] = zs_xyz_load(bvh->positions + (zs_u64)vertex * bvh->vertex_stride);
    }
    return facet;
}

ZS_INLINE void zs_find_morton_code(const zs_remeshing *work, unsigned leaf) {
    const zs_surface *surface = &work->surface;
    zs_facet facet = zs_facet_of(&work->bvh, work->bvh.order[leaf]);
    float centre[3];
    zs_xyz_store(centre, zs_triangle_point(facet.corners, 1.0f / 3, 1.0f / 3));
    float side = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        side = zs_greater(surface->high[axis] - surface->low[axis], side);
    }
    unsigned code = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned place =
            (unsigned)zs_clamped((centre[axis] - surface->low[axis]) / side * 1024, 0, 1023);
        for (unsigned bit = 0; bit < ZS_MORTON_BITS / 3; bit++) {
            code |= (place >> bit & 1) << (3 * bit + axis);
        }
    }
    work->bvh.keys[leaf] = code;
}

ZS_INLINE unsigned zs_sort_runs(const zs_bvh *bvh) {
    return (bvh->starts[1] + ZS_SORT_RUN - 1) / ZS_SORT_RUN;
}

ZS_INLINE unsigned zs_sort_digit(const zs_bvh *bvh, unsigned leaf) {
    return bvh->keys[leaf] >> bvh->step * ZS_SORT_BITS & ((1U << ZS_SORT_BITS) - 1);
}

// The counts are laid out by digit and then by run, so that their scan gives each run its places.
ZS_INLINE void zs_count_digits(const zs_remeshing *work, unsigned run) {
    const zs_bvh *bvh = &work->bvh;
    unsigned counts[1 << ZS_SORT_BITS] = {0};
    for (unsigned leaf = run * ZS_SORT_RUN; leaf < (run + 1) * ZS_SORT_RUN && leaf < bvh->starts[1];
         leaf++) {
        counts[zs_sort_digit(bvh, leaf)]++;
    }
    for (unsigned digit = 0; digit < 1 << ZS_SORT_BITS; digit++) {
        work->filter.flags[digit * zs_sort_runs(bvh) + run] = counts[digit];
    }
}

ZS_INLINE void zs_scatter_by_digit(const zs_remeshing *work, unsigned run) {
    const zs_bvh *bvh = &work->bvh;
    unsigned places[1 << ZS_SORT_BITS];
    for (unsigned digit = 0; digit < 1 << ZS_SORT_BITS; digit++) {
        places[digit] = zs_flagged_before(work, digit * zs_sort_runs(bvh) + run);
    }
    for (unsigned leaf = run * ZS_SORT_RUN; leaf < (run + 1) * ZS_SORT_RUN && leaf < bvh->starts[1];
         leaf++) {
        unsigned place = places[zs_sort_digit(bvh, leaf)]++;
        bvh->spare_keys[place] = bvh->keys[leaf];
        bvh->spare_order[place] = bvh->order[leaf];
    }
}

// Bounds one node of the level `step`, from the level under it.
ZS_INLINE void zs_bound_node(const zs_remeshing *work, unsigned node) {
    const zs_bvh *bvh = &work->bvh;
    if (bvh->step == 0) {
        unsigned triangle = bvh->order[node];
        zs_facet facet = zs_facet_of(bvh, triangle);
        bvh->boxes[node] = zs_facet_box(&facet, 0);
        if (bvh->leaves) {
            bvh->leaves[triangle] = node;
            bvh->sharers[triangle] = ZS_NONE;
        }
        return;
    }
    unsigned first = bvh->starts[bvh->step - 1] + node * ZS_BVH_WIDTH;
    zs_bvh_box box = bvh->boxes[first];
    for (unsigned child = first + 1; child < first + ZS_BVH_WIDTH && child < bvh->starts[bvh->step];
         child++) {
        box = zs_box_union(box, bvh->boxes[child]);
    }
    bvh->boxes[bvh->starts[bvh->step] + node] = box;
}

// Makes a triangle's leaf, and all above it, hold a box. Whichever thread grows a side of a node
// goes on to the parent, so the others need not.
ZS_INLINE void zs_bvh_grow(const zs_bvh *bvh, unsigned triangle, zs_bvh_box box) {
    unsigned node = bvh->leaves[triangle];
    bool grew = true;
    for (unsigned level = 0; grew && level < bvh->level_count; level++, node /= ZS_BVH_WIDTH) {
        unsigned *sides = bvh->boxes[bvh->starts[level] + node].sides;
        grew = false;
        for (unsigned side = 0; side < 6; side++) {
            grew |= zs_atomic_get(&sides[side]) > box.sides[side] &&
                    zs_atomic_min(&sides[side], box.sides[side]) > box.sides[side];
        }
    }
}

// Puts a new triangle into the leaf of an old one, which must be large enough for it.
ZS_INLINE void zs_bvh_share_leaf(const zs_bvh *bvh, unsigned old, unsigned added) {
    bvh->leaves[added] = bvh->leaves[old];
    bvh->sharers[added] = bvh->sharers[old];
    bvh->sharers[old] = added;
}

typedef struct zs_bvh_search {
    zs_bvh_box box;
    unsigned level;
    unsigned node;
    unsigned triangle; // The next one in the leaf that was last found.
    unsigned leaf;     // That leaf.
    // Lanes share a search by each taking one of the leaves under the nodes of this level.
    unsigned last_level;
    unsigned lane;
} zs_bvh_search;

ZS_INLINE zs_bvh_search zs_search_box(const zs_bvh *bvh, zs_bvh_box box) {
    zs_bvh_search search = {box, bvh->level_count - 1, 0, ZS_NONE, 0, 0, 0};
    return search;
}

// Moves past the node and all that is under it.
ZS_INLINE void zs_skip_node(zs_bvh_search *search) {
    for (search->node++; search->node % ZS_BVH_WIDTH == 0; search->node /= ZS_BVH_WIDTH) {
        search->level++;
    }
}

// For the later leaves that overlap this one, so that each pair is found once. It climbs from the
// leaf, which also spares it the way down from the root.
ZS_INLINE zs_bvh_search zs_search_after(const zs_bvh *bvh, unsigned leaf) {
    zs_bvh_search search = {bvh->boxes[leaf], 0, leaf, ZS_NONE, 0, 0, 0};
    zs_skip_node(&search);
    return search;
}

// False for a lane that gets no share.
ZS_INLINE bool zs_share_search(zs_bvh_search *search, zs_lanes lanes) {
    while (search->last_level < search->level && 4U << 2 * search->last_level <= lanes.count) {
        search->last_level++;
    }
    search->lane = lanes.own;
    return lanes.own < 1U << 2 * search->last_level;
}

// The next triangle whose leaf overlaps the box, or ZS_NONE when there are no more.
ZS_INLINE unsigned zs_next_triangle(const zs_bvh *bvh, zs_bvh_search *search) {
    for (;;) {
        unsigned triangle = search->triangle;
        if (triangle != ZS_NONE) {
            search->triangle = bvh->sharers ? bvh->sharers[triangle] : ZS_NONE;
            if (bvh->corners[(zs_u64)triangle * bvh->triangle_stride] != ZS_NONE) {
                return triangle;
            }
            continue;
        }
        unsigned place = bvh->starts[search->level] + search->node;
        if (place >= bvh->starts[search->level + 1]) {
            return ZS_NONE;
        }
        bool overlaps = zs_boxes_overlap(&bvh->boxes[place], &search->box);
        if (overlaps && search->level > search->last_level) {
            search->level--;
            search->node *= ZS_BVH_WIDTH;
            continue;
        }
        unsigned leaf = (search->node << 2 * search->last_level) + search->lane;
        if (overlaps &&
            (search->last_level == 0 ||
             (leaf < bvh->starts[1] && zs_boxes_overlap(&bvh->boxes[leaf], &search->box)))) {
            search->triangle = bvh->order[leaf];
            search->leaf = leaf;
        }
        zs_skip_node(search);
    }
}

#endif
