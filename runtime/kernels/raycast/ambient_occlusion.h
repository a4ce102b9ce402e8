// Ambient occlusion from depths, for both back ends. A point is as dark as it lies behind the mean
// depth around it; a summed-area table (Crow, 1984) gives that mean, for any window, in four reads.
#ifndef ZEROSET_KERNELS_RAYCAST_AMBIENT_OCCLUSION_H
#define ZEROSET_KERNELS_RAYCAST_AMBIENT_OCCLUSION_H

#include "engine/model/arithmetic/real.h"
#include "runtime/kernels/raycast/lighting.h"
#include "zeroset/view.h"

// A sum of depths in the high bits, and how many they are in the low. As integers, the table's
// entries may wrap around and a window's sum is still exact, which floats would not be.
typedef unsigned long long zs_depth_sum;

#define ZS_COUNT_BITS 22
#define ZS_DEPTH_LEVELS 1048575.0f
#define ZS_WIDEST_WINDOW 1000 // A radius, within which the count still fits its bits.

typedef struct zs_depth_picture {
    zs_camera camera;
    float near;
    float far;
    float *pixels;
    // Entry (x, y) sums the pixels before column x and row y, so a row has one more than the
    // camera.
    zs_depth_sum *table;
} zs_depth_picture;

ZS_INLINE zs_depth_sum *zs_table_entry(const zs_depth_picture *picture, int x, int y) {
    return &picture->table[(size_t)y * (size_t)(picture->camera.width + 1) + (size_t)x];
}

ZS_INLINE float *zs_picture_pixel(const zs_depth_picture *picture, int x, int y) {
    return &picture->pixels[(size_t)y * (size_t)picture->camera.width + (size_t)x];
}

// What one pixel adds to the table.
ZS_INLINE zs_depth_sum zs_depth_term(const zs_depth_picture *picture, int x, int y) {
    float depth = *zs_picture_pixel(picture, x, y);
    float along =
        zs_real_min(zs_real_max((depth - picture->near) / (picture->far - picture->near), 0), 1);
    zs_depth_sum level = (unsigned)(along * ZS_DEPTH_LEVELS);
    return depth < ZS_NO_DEPTH ? level << ZS_COUNT_BITS | 1 : 0;
}

// A window stays centred at the picture's edge, so that a tilted plane is as near as it is far.
ZS_INLINE int zs_window_reach(int radius, int place, int size) {
    int room = place < size - 1 - place ? place : size - 1 - place;
    return radius < room ? radius : room;
}

// How far the pixel lies behind the surface around it, in radii of the window.
ZS_INLINE float zs_relative_depth(const zs_depth_picture *picture, int x, int y, int radius) {
    int across = zs_window_reach(radius, x, picture->camera.width);
    int down = zs_window_reach(radius, y, picture->camera.height);
    zs_depth_sum sum = *zs_table_entry(picture, x + across + 1, y + down + 1) -
                       *zs_table_entry(picture, x - across, y + down + 1) -
                       *zs_table_entry(picture, x + across + 1, y - down) +
                       *zs_table_entry(picture, x - across, y - down);
    float count = (float)(unsigned)(sum & ((1U << ZS_COUNT_BITS) - 1));
    float level = (float)(long long)(sum >> ZS_COUNT_BITS) / count;
    float mean = picture->near + level * (picture->far - picture->near) / ZS_DEPTH_LEVELS;

    float depth = *zs_picture_pixel(picture, x, y);
    float length =
        (float)radius * (picture->camera.pixel_size + depth * picture->camera.pixel_growth);
    float covered = count / (float)((2 * across + 1) * (2 * down + 1));
    return covered * (depth - mean) / length - 2 * (1 - covered); // Empty pixels count as behind.
}

ZS_INLINE float zs_ambient_occlusion(const zs_depth_picture *picture, int x, int y) {
    if (!(*zs_picture_pixel(picture, x, y) < ZS_NO_DEPTH)) {
        return 1;
    }
    float ambient = 1;
    int radius = picture->camera.height / 128 + 1;
    for (int scale = 0; scale < 3 && radius <= ZS_WIDEST_WINDOW; scale++, radius *= 3) {
        float sunk = zs_real_max(zs_relative_depth(picture, x, y, radius), 0);
        ambient *= 1 - 0.5f * sunk / (1 + sunk * sunk); // What is far in front casts no shade.
    }
    return ambient;
}

#endif
