// Estimates ambient occlusion from a picture's depths alone, through their summed-area table.
#ifndef ZEROSET_HOST_OCCLUSION_H
#define ZEROSET_HOST_OCCLUSION_H

#include "runtime/host/runtime.h"
#include "zeroset/view.h"

// Holds the kernels and the table. The back end must outlive it.
typedef struct zs_tracer zs_occlusion;

zs_occlusion *zs_occlusion_create(zs_backend *backend, zs_error *error);
void zs_occlusion_destroy(zs_occlusion *occlusion);

// `pixels`, in host memory or the back end's, holds a depth from `near` to `far` for each pixel of
// the camera, or ZS_NO_DEPTH. Replaces each with how open to its surroundings that point is, from 0
// to 1.
bool zs_occlusion_estimate(zs_occlusion *occlusion, const zs_camera *camera, float near, float far,
                           float *pixels, zs_error *error);

#endif
