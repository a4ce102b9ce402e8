// The arguments of a pass of rays, as the host fills them in and sample.h reads them.
#ifndef ZEROSET_KERNELS_RAYCAST_SAMPLING_H
#define ZEROSET_KERNELS_RAYCAST_SAMPLING_H

#include "runtime/kernels/raycast/traced_field.h"
#include "zeroset/view.h"

// Sums over a pixel's samples.
typedef struct zs_accumulator {
    float light[3]; // Linear, from those that met the solid.
    float coverage; // How many did.
    float shadow;   // On the floor, from the others.
    float depth;    // Of the first alone.
} zs_accumulator;

// What a kernel needs to add samples to a picture.
typedef struct zs_sampling {
    zs_traced_field traced;
    zs_view view;
    int done;
    int count;
    zs_accumulator *accumulators;
    zs_pixel *pixels;
} zs_sampling;

#endif
