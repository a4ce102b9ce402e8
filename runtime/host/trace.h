// Rays through the field itself, and the colours and size of a mesh, on either back end.
#ifndef ZEROSET_HOST_TRACE_H
#define ZEROSET_HOST_TRACE_H

#include "runtime/host/runtime.h"
#include "zeroset/view.h"

// Kernels and working memory, on one back end and for its thread. The back end must outlive it.
// Using it leaves the back end's last mesh as it is.
typedef struct zs_tracer zs_tracer;

zs_tracer *zs_tracer_create(zs_backend *backend, zs_error *error);
void zs_tracer_destroy(zs_tracer *tracer);

// How many samples make a good picture in a reasonable time.
int zs_tracer_ample_samples(const zs_backend *backend);

typedef struct zs_trace_job {
    zs_field *field;
    const zs_grid *grid; // Rays see what lies within it, and miss no wall half a cell thick.
    zs_view view;
    int done;  // The samples of this same picture that the last calls took; 0 starts afresh.
    int count; // How many to add. The first of all is sharp; later ones soften edges and shadows.
    const zs_progress *progress;
} zs_trace_job;

// Writes the picture so far, in rows from the top, to host memory or to the back end's own.
bool zs_tracer_sample(zs_tracer *tracer, const zs_trace_job *job, zs_pixel *pixels,
                      zs_error *error);

// Fills in the colours and size of a mesh of this field and grid. Its arrays are in host memory or
// in the back end's.
bool zs_tracer_paint(zs_tracer *tracer, zs_field *field, const zs_grid *grid, const zs_mesh *mesh,
                     zs_error *error);

// The box around such a mesh, which is not empty.
bool zs_tracer_measure(zs_tracer *tracer, const zs_mesh *mesh, zs_box *extent, zs_error *error);

// The same for a mesh in host memory.
zs_box zs_host_mesh_extent(const zs_mesh *mesh);

#endif
