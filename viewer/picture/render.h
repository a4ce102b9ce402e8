// A ray-traced picture of a solid, with no window.
#ifndef ZEROSET_VIEWER_PICTURE_RENDER_H
#define ZEROSET_VIEWER_PICTURE_RENDER_H

#include "viewer/picture/orbit.h"
#include "zeroset.h"

enum {
    ZS_LARGEST_PICTURE = 16384 // Pixels along a side.
};

typedef struct zs_render_options {
    zs_orbit orbit; // Its direction and projection. It is moved to frame the solid.
    float zoom;     // 1 just fits.
    int width;
    int height;
    int samples;      // For each pixel; 0 chooses by the back end.
    bool transparent; // No backdrop.
} zs_render_options;

typedef struct zs_render_outcome {
    int samples;
    double prepare_ms;
    double first_sample_ms;
    double trace_ms; // For all the samples.
    double write_ms;
} zs_render_outcome;

// Writes a PNG file, or standard output if `path` is "-". The job gives the bounds and the cell.
bool zs_render(zs_solid *solid, const zs_job *job, const zs_render_options *options,
               const char *path, zs_render_outcome *outcome, zs_error *error);

#endif
