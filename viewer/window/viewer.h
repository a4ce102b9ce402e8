// The interactive window. It is a module of its own, loaded only when asked for, so that the other
// commands start on a machine without OpenGL. It uses only libzeroset's public header and
// engine/base. Its own thread never waits for a script, a compile or a mesh, and a failed reload
// leaves the last good model in view.
#ifndef ZEROSET_VIEWER_WINDOW_VIEWER_H
#define ZEROSET_VIEWER_WINDOW_VIEWER_H

#include "engine/base/orbit.h"
#include "zeroset.h"

#define ZS_VIEWER_MODULE "zeroset-viewer.so"
#define ZS_VIEWER_ENTRY "zs_viewer_run"
#define ZS_VIEWER_PROBE "zs_viewer_probe"

typedef struct zs_viewer_options {
    const char *path;
    zs_load_options load; // Of its listener, `print` and `warning` are used, on another thread.
    zs_device_options device;
    zs_solid_options solid;
    zs_job job;     // Its listener is not used.
    zs_orbit orbit; // Its direction and projection.
    int width;      // Of the window, in points.
    int height;
    double ui_scale; // Pixels in a point; 0 asks the screen.
    bool no_interop;
    bool json; // Print a line on standard output for each thing that the window shows.
} zs_viewer_options;

// Returns when the window is closed.
typedef bool zs_viewer_entry(const zs_viewer_options *options, zs_error *error);

// Names the OpenGL that a window would get, without showing one.
typedef bool zs_viewer_probe_entry(char *text, size_t capacity, zs_error *error);

#endif
