// The inner loops of pictures. picture_kernels.c is compiled once for each instruction set.
#ifndef ZEROSET_CPU_PICTURE_KERNELS_H
#define ZEROSET_CPU_PICTURE_KERNELS_H

#include "runtime/kernels/raycast/ambient_occlusion.h"
#include "runtime/kernels/raycast/paint.h"
#include "runtime/kernels/raycast/sampling.h"

// Each takes items `begin` to `end`: bricks, pixels, vertices, or rows.
typedef struct zs_picture_kernels {
    void (*survey)(const zs_traced_field *traced, size_t begin, size_t end);
    void (*sample)(const zs_sampling *job, size_t begin, size_t end);
    void (*paint)(const zs_painting *job, size_t begin, size_t end);
    void (*estimate)(const zs_depth_picture *picture, int begin, int end);
} zs_picture_kernels;

#endif
