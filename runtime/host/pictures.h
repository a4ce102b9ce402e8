// What each back end supplies for pictures.
#ifndef ZEROSET_HOST_PICTURES_H
#define ZEROSET_HOST_PICTURES_H

#include "runtime/host/backend.h"
#include "runtime/host/occlusion.h"
#include "runtime/host/trace.h"
#include "runtime/kernels/raycast/ambient_occlusion.h"
#include "runtime/kernels/raycast/paint.h"
#include "runtime/kernels/raycast/sampling.h"

typedef struct zs_picture_methods zs_picture_methods;

// These two are the first members of each back end's own structs.

struct zs_tracer {
    const zs_picture_methods *methods;
};

struct zs_occlusion {
    const zs_picture_methods *methods;
};

// Of a job's traced, only the grid and `has_color` are given. The back end finds the rest,
// and supplies all working memory.
struct zs_picture_methods {
    zs_tracer *(*create_tracer)(zs_backend *backend, zs_error *error);
    void (*destroy_tracer)(zs_tracer *tracer);
    bool (*sample)(zs_tracer *tracer, zs_field *field, zs_sampling *job,
                   const zs_progress *progress, zs_error *error);
    bool (*paint)(zs_tracer *tracer, zs_field *field, zs_painting *job, zs_error *error);
    bool (*measure)(zs_tracer *tracer, const zs_mesh *mesh, zs_box *extent, zs_error *error);

    zs_occlusion *(*create_occlusion)(zs_backend *backend, zs_error *error);
    void (*destroy_occlusion)(zs_occlusion *occlusion);
    bool (*estimate)(zs_occlusion *occlusion, zs_depth_picture *picture, zs_error *error);
};

static inline size_t zs_pixel_count(const zs_camera *camera) {
    return (size_t)camera->width * (size_t)camera->height;
}

static inline size_t zs_table_size(const zs_camera *camera) {
    return ((size_t)camera->width + 1) * ((size_t)camera->height + 1) * sizeof(zs_depth_sum);
}

#endif
