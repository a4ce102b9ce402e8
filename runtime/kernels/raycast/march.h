// Finds where a ray first enters the solid, for both back ends.
//
// A field is not a distance, so its value never lengthens a step. A ray jumps only over what
// interval arithmetic has shown to be empty, and elsewhere moves at most half a cell at a time.
#ifndef ZEROSET_KERNELS_RAYCAST_MARCH_H
#define ZEROSET_KERNELS_RAYCAST_MARCH_H

#include "runtime/kernels/raycast/field.h"
#include "runtime/kernels/raycast/ray.h"

// Lengths here are in cells.
#define ZS_LONGEST_STEP 0.5f
#define ZS_SHORTEST_STEP 0.03125f
#define ZS_RAY_EPSILON 0.004f
#define ZS_BISECTIONS 5

typedef struct zs_hit {
    bool found;
    bool at_entry;  // The ray was inside the solid where its span began.
    float inside;   // A distance along the ray at which the field is negative.
    float outside;  // One shortly before that, at which it is not.
    unsigned brick; // That of the inside point.
} zs_hit;

// How far the ray goes from `place` until it is just past its cube of a grid with this side.
ZS_INLINE float zs_axis_exit(float place, float slowness, float side) {
    float wall =
        floorf(place / side) * side + (slowness > 0 ? side + ZS_RAY_EPSILON : -ZS_RAY_EPSILON);
    return fabsf((wall - place) * slowness);
}

ZS_INLINE float zs_cube_exit(zs_xyz place, zs_xyz slowness, float side) {
    return zs_real_min(zs_axis_exit(place.x, slowness.x, side),
                       zs_real_min(zs_axis_exit(place.y, slowness.y, side),
                                   zs_axis_exit(place.z, slowness.z, side)));
}

// Moves `distance` on to a place that may be solid, and returns its brick; or ZS_NONE at `end`.
ZS_INLINE unsigned zs_skip_empty(const zs_traced_field *traced, zs_ray ray, float *distance,
                                 float end) {
    zs_xyz slowness = zs_xyz_of(1 / ray.direction.x, 1 / ray.direction.y, 1 / ray.direction.z);
    while (*distance < end) {
        zs_xyz place = zs_ray_at(ray, *distance);
        unsigned brick = zs_traced_brick(traced, place);
        if (brick != ZS_NONE && zs_traced_may_be_solid(traced, brick, place)) {
            return brick;
        }
        float side = brick == ZS_NONE ? ZS_BRICK_CELLS : ZS_BLOCK_CELLS;
        *distance = *distance * 1.0000002f + zs_cube_exit(place, slowness, side); // Never stalls.
    }
    return ZS_NONE;
}

ZS_INLINE float zs_clamp_to_brick(float place, unsigned corner) {
    float low = (float)(corner * ZS_BRICK_CELLS);
    return zs_real_min(zs_real_max(place, low), low + ZS_BRICK_CELLS);
}

// A culled brick may be empty or solid. Its sign is that of the face that it shares with `brick`.
ZS_INLINE zs_xyz zs_nearest_in_brick(const zs_traced_field *traced, unsigned brick, zs_xyz place) {
    const unsigned short *corner = traced->map.bricks[brick].corner;
    return zs_xyz_of(zs_clamp_to_brick(place.x, corner[0]), zs_clamp_to_brick(place.y, corner[1]),
                     zs_clamp_to_brick(place.z, corner[2]));
}

// Marches over distances 0 to `length` in steps no shorter than `detail`, then halves the last step
// `bisections` times. Both share one loop, so that a warp's threads evaluate the field together.
ZS_INLINE zs_hit zs_march(const zs_traced_field *traced, zs_ray ray, float length, float detail,
                          int bisections) {
    zs_hit hit = {false, false, 0, 0, ZS_NONE};
    float least = zs_real_min(zs_real_max(detail, ZS_SHORTEST_STEP), ZS_LONGEST_STEP);
    float distance = 0;
    unsigned brick = ZS_NONE; // That of the last sample, while the next is within a step of it.
    for (;;) {
        unsigned here = zs_traced_brick(traced, zs_ray_at(ray, distance));
        bool borrows = here == ZS_NONE && brick != ZS_NONE && distance < length;
        if (!borrows) {
            brick = hit.found ? here : zs_skip_empty(traced, ray, &distance, length);
        }
        if (brick == ZS_NONE) {
            return hit;
        }
        zs_xyz place = zs_ray_at(ray, distance);
        float value = zs_traced_value(traced, brick,
                                      borrows ? zs_nearest_in_brick(traced, brick, place) : place);
        if (value < 0) {
            zs_hit nearer = {true, distance == 0, distance,
                             zs_real_max(hit.outside, distance - ZS_LONGEST_STEP), brick};
            hit = nearer;
        } else {
            hit.outside = distance;
        }
        if (hit.found && (hit.at_entry || bisections-- == 0)) {
            return hit;
        }
        if (hit.found) {
            distance = (hit.inside + hit.outside) / 2;
        } else if (borrows) {
            brick = ZS_NONE;
        } else {
            distance += zs_real_min(zs_real_max(value, least), ZS_LONGEST_STEP);
        }
    }
}

// A brick with no surface is as solid as the face of the nearest one toward -X that has some.
ZS_INLINE bool zs_is_buried(const zs_traced_field *traced, zs_xyz place) {
    if (zs_traced_brick(traced, place) != ZS_NONE) {
        return false;
    }
    for (int column = (int)(place.x / ZS_BRICK_CELLS); column > 0; column--) {
        place.x = (float)(column * ZS_BRICK_CELLS) - ZS_RAY_EPSILON;
        unsigned brick = zs_traced_brick(traced, place);
        if (brick != ZS_NONE) {
            return zs_traced_value(traced, brick, place) < 0;
        }
    }
    return false;
}

#endif
