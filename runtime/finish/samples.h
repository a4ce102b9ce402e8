// Where the grid's samples, and the caps at its ends, lie.
#ifndef ZEROSET_FINISH_SAMPLES_H
#define ZEROSET_FINISH_SAMPLES_H

#include <math.h>

#include "zeroset/grid.h"

static inline float zs_sample_at(const zs_grid *grid, int axis, int sample) {
    float even = fmaf((float)sample, grid->cell, grid->origin[axis]);
    return sample < grid->cells[axis] ? even : grid->end[axis];
}

// The last sample at or below the coordinate. Comparing floats makes that exact.
static inline int zs_sample_below(const zs_grid *grid, int axis, float coordinate) {
    int nearest = (int)(((double)coordinate - grid->origin[axis]) / grid->cell + 0.5);
    nearest = nearest < grid->cells[axis] ? nearest : grid->cells[axis];
    return nearest - (zs_sample_at(grid, axis, nearest) > coordinate);
}

// The box on whose faces a solid that reaches past the grid is capped.
static inline zs_box zs_grid_caps(const zs_grid *grid) {
    zs_box caps;
    double margin = (double)grid->margin * grid->cell;
    for (int axis = 0; axis < 3; axis++) {
        caps.low[axis] = grid->origin[axis] + margin;
        caps.high[axis] = grid->end[axis] - margin;
    }
    return caps;
}

#endif
