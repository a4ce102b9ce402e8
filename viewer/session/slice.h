// The field's values on a section plane.
#ifndef VIEWER_SESSION_SLICE_H
#define VIEWER_SESSION_SLICE_H

#include "runtime/host/runtime.h"
#include "runtime/kernels/raycast/view.h"

// A plane at right angles to an axis. What lies above it on that axis is cut away, or below if it
// is flipped.
typedef struct cut {
    int axis;
    double position;
    bool flipped;
} cut;

zs_section cut_as_section(const cut *plane);

// Samples at the centres of `counts[0]` by `counts[1]` tiles that cover `area`. They run along the
// axis after the plane's own, in rows along the one after that.
typedef struct slice {
    cut plane;
    zs_box area;
    int counts[2];
    float depth; // How far below zero the field goes.
    float values[];
} slice;

// Covers `extent` and a border, with `resolution` samples on the longer side. The caller frees it.
slice *slice_take(zs_field *field, const cut *plane, const zs_box *extent, int resolution,
                  const zs_progress *progress, zs_error *error);

#endif
