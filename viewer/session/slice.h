// The field's values on a section plane.
#ifndef VIEWER_SESSION_SLICE_H
#define VIEWER_SESSION_SLICE_H

#include "engine/base/progress.h"
#include "zeroset.h"

// A plane at right angles to an axis. What lies above it on that axis is cut away, or below if it
// is flipped.
typedef struct section_plane {
    int axis;
    double position;
    bool flipped;
} section_plane;

zs_section section_of_plane(const section_plane *plane);

// Samples at the centres of `counts[0]` by `counts[1]` tiles that cover `area`. They run along the
// axis after the plane's own, in rows along the one after that.
typedef struct slice {
    section_plane plane;
    zs_box area;
    int counts[2];
    float depth; // How far below zero the field goes.
    float values[];
} slice;

// Covers `extent` and a border, with `resolution` samples on the longer side. The caller frees it.
slice *slice_take(zs_solid *solid, const section_plane *plane, const zs_box *extent, int resolution,
                  const zs_progress *progress, zs_error *error);

#endif
