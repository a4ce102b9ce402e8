// Finds what is nearest to a point, among the triangles and the surface samples that they hold.
#ifndef ZEROSET_KERNELS_DECIMATE_NEAREST_H
#define ZEROSET_KERNELS_DECIMATE_NEAREST_H

#include "runtime/kernels/bvh/bvh.h"

// A distance and whose it is, in one word that sorts by the distance.
ZS_INLINE zs_u64 zs_distance_key(float distance, unsigned number) {
    return (zs_u64)zs_float_bits(distance) << 32 | number;
}

ZS_INLINE float zs_key_distance(zs_u64 key) {
    return zs_bits_float((unsigned)(key >> 32));
}

ZS_INLINE float zs_distance_to(const zs_halfedge_mesh *mesh, unsigned triangle, zs_xyz point) {
    zs_xyz corners[3];
    zs_load_corners(mesh, 4 * triangle, corners);
    return zs_triangle_distance(point, corners[0], corners[1], corners[2]);
}

// The key of the nearest triangle; or of any that is within `enough`.
ZS_CALLED zs_u64 zs_find_nearest(const zs_remeshing *work, zs_xyz point, float enough) {
    zs_u64 nearest = zs_distance_key(ZS_INFINITY, ZS_NONE);
    float reach = enough / 4;
    while (zs_key_distance(nearest) > reach && reach < ZS_FAR) {
        reach *= 4;
        zs_bvh_search search = zs_search_box(&work->bvh, zs_box_around(point, reach));
        for (unsigned triangle; zs_key_distance(nearest) > enough &&
                                (triangle = zs_next_triangle(&work->bvh, &search)) != ZS_NONE;) {
            zs_u64 key = zs_distance_key(zs_distance_to(&work->mesh, triangle, point), triangle);
            nearest = key < nearest ? key : nearest;
        }
    }
    return nearest;
}

// The distance to the nearest surface sample within the tolerance, or a negative number. They
// show where a tip or a fin is too thin for a search to hit.
ZS_CALLED float zs_search_samples(const zs_remeshing *work, zs_xyz point) {
    float nearest = ZS_INFINITY;
    zs_bvh_search search = zs_search_box(&work->bvh, zs_box_around(point, 2 * work->tolerance));
    for (unsigned triangle; (triangle = zs_next_triangle(&work->bvh, &search)) != ZS_NONE;) {
        for (unsigned number = work->editing.states[triangle].samples; number != ZS_NONE;
             number = work->samples[number].next) {
            nearest = zs_lesser(zs_xyz_distance(work->samples[number].position, point), nearest);
        }
    }
    return nearest <= work->tolerance ? nearest : -1;
}

#endif
