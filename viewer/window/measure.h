// The tool Measure: the two places that have been clicked, and the one under the cursor.
#ifndef VIEWER_WINDOW_MEASURE_H
#define VIEWER_WINDOW_MEASURE_H

#include "viewer/worker/snapping.h"

typedef struct measurement {
    zs_snap snaps[SNAP_ROLES];
    uint64_t
        since[SNAP_ROLES]; // The first request whose result counts, or 0 while the role is free.
    uint64_t last_serial;
} measurement;

struct app;

// True if anything had been clicked.
bool measure_clear(struct app *self);

void measure_click(struct app *self);

// Asks the worker about what is now under the cursor. The picture must be drawn.
void measure_follow(struct app *self);

void measure_take_results(struct app *self, const snap_result fresh[SNAP_ROLES]);

// From the first snap to the one in this role. False unless there are both.
bool measure_dimension(const struct app *self, snap_role to, zs_dimension *dimension);

#endif
