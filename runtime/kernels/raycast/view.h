// What a ray-traced picture shows, and its pixels. Compiles as C and as CUDA.
#ifndef ZEROSET_KERNELS_RAYCAST_VIEW_H
#define ZEROSET_KERNELS_RAYCAST_VIEW_H

#include "runtime/kernels/raycast/camera.h"

// The points p with dot(normal, p) > offset are cut away. A zeroed section cuts nothing.
typedef struct zs_section {
    float normal[3];
    float offset;
} zs_section;

typedef struct zs_view {
    zs_camera camera;
    zs_section section;
    float floor; // The height of an unseen plane that catches the shape's shadow.
    float size;  // About how large the shape is. It sets how far hollows darken.
} zs_view;

typedef struct zs_pixel {
    unsigned char color[4]; // sRGB red, green and blue, premultiplied by the alpha that follows.
    float depth;            // At the pixel's centre, or ZS_NO_DEPTH.
} zs_pixel;

#endif
