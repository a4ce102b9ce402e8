// The points of a contour, each computed once and then found by its key.
//
// A pass asks for the points that it needs. One that is not known yet is only noted, and the pass
// tries again after intersections.h has placed it. So neighbouring tetrahedra share their points,
// and no thread waits for another. A point's number depends on timing, so no result may.
#ifndef ZEROSET_KERNELS_CONTOUR_POINTS_H
#define ZEROSET_KERNELS_CONTOUR_POINTS_H

#include "runtime/kernels/remeshing.h"

// The top two bits of a key. The rest are coordinates for the first kind, and two points for the
// others.
enum zs_point_kind {
    ZS_POINT_OF_GRID,  // A corner of tetrahedra.
    ZS_POINT_OF_SPLIT, // Between two of those that have the same sign, with the other sign.
    ZS_POINT_OF_EDGE,  // Where the surface cuts the edge from an inside point to an outside one.
    ZS_POINT_OF_FACE,  // Where a crease passes through a face, between two points of its edges.
};

ZS_INLINE zs_u64 zs_pair_key(enum zs_point_kind kind, unsigned first, unsigned second) {
    return (zs_u64)kind << 62 | (zs_u64)first << 31 | second;
}

ZS_INLINE unsigned zs_key_kind(zs_u64 key) {
    return (unsigned)(key >> 62);
}

// `which` is 0 or 1.
ZS_INLINE unsigned zs_key_point(zs_u64 key, unsigned which) {
    return (unsigned)(which ? key : key >> 31) & 0x7fffffffU;
}

ZS_INLINE zs_contour_point *zs_point_at(const zs_remeshing *work, unsigned number) {
    return &work->contouring.points[number];
}

ZS_INLINE bool zs_point_is_inside(const zs_contour_point *point) {
    return point->planes[0].distance < 0;
}

// An edge may prove to need no split, and a face to have no crease.
ZS_INLINE bool zs_point_exists(const zs_contour_point *point) {
    return point->position.x == point->position.x;
}

ZS_INLINE bool zs_is_on_crease(const zs_contour_point *point) {
    return !zs_xyz_is_zero(point->planes[1].normal);
}

// An order of points that does not depend on their numbers.
ZS_INLINE bool zs_comes_before(const zs_remeshing *work, unsigned first, unsigned second) {
    zs_xyz a = zs_point_at(work, first)->position;
    zs_xyz b = zs_point_at(work, second)->position;
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

ZS_INLINE zs_u64 zs_unordered_key(enum zs_point_kind kind, unsigned a, unsigned b) {
    return a < b ? zs_pair_key(kind, a, b) : zs_pair_key(kind, b, a);
}

// The point's number if it has been placed, and otherwise ZS_NONE.
ZS_CALLED unsigned zs_request_point(const zs_remeshing *work, zs_u64 key) {
    const unsigned claimed = ZS_NONE - 1;
    const zs_contouring *contouring = &work->contouring;
    unsigned slot = zs_table_slot(&contouring->table, key);
    if (slot == ZS_NONE) {
        zs_atomic_put(&work->counters->requests.overflows, 1U);
        return ZS_NONE;
    }
    unsigned *value = &contouring->table.slots[slot].value;
    unsigned number = zs_atomic_get(value);
    if (number == ZS_NONE && zs_atomic_compare_swap(value, ZS_NONE, claimed) == ZS_NONE) {
        number = contouring->point_count + zs_atomic_add(&work->counters->requests.points, 1U);
        if (number < contouring->point_room) {
            contouring->points[number].key = key;
            zs_atomic_put(value, number);
        } else {
            zs_atomic_put(&work->counters->requests.overflows, 1U);
        }
    }
    return number < contouring->point_count ? number : ZS_NONE;
}

// Fills a new table.
ZS_INLINE void zs_enter_point(const zs_remeshing *work, unsigned number) {
    zs_table_insert(&work->contouring.table, zs_point_at(work, number)->key, number);
}

// A vertex keeps this far from the ends of its edge, so that rounding cannot carry it out of its
// tetrahedra. A sheet must be twice as thick to be seen.
ZS_INLINE float zs_contour_margin(const zs_remeshing *work) {
    return zs_greater(zs_contour_tolerance(work) / 256, 16 * work->surface.rounding);
}

// How far the contour may be from the surface. The rest of the tolerance is for what the estimates
// of that miss.
ZS_INLINE float zs_contour_limit(const zs_remeshing *work) {
    return 0.72f * zs_contour_tolerance(work);
}

#endif
