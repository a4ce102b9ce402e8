#include "runtime/host/grid.h"

#include <float.h>
#include <math.h>

// Parts of a cell. Flush faces and round sizes would put samples exactly on the surface; a shift
// that differs by axis moves them off diagonal planes too.
static const double SHIFTS[3] = {0.0031, 0.0043, 0.0059};
static const double LEAST_MARGIN = 0.002; // Keeps vertices apart, and moves none visibly.
static const double GREATEST_MARGIN =
    0.2; // With more, the mesh would show the grid and not the shape.

static const double WHOLE_CELLS = 1e-3; // A side that is over by less than this gets no more.

// Floats that must lie between a vertex and the end of its edge.
static const double ROOM = 3;

// The squares of lengths must stay within float's range.
static const double LARGEST_COORDINATE = 1e12;
static const double SMALLEST_CELL = 1e-12;

enum {
    HARD_LIMIT = 1 << 18, // Regions name their bricks in 16 bits.
    CELLS_IN_LAYER = 8,
};

static bool choose_cell(const zs_grid_request *request, double *cell, zs_error *error) {
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = request->bounds.low[axis];
        double high = request->bounds.high[axis];
        if (!(low < high && -low < LARGEST_COORDINATE && high < LARGEST_COORDINATE)) {
            return zs_fail(error,
                           "the bounds along %c, %g to %g, must run from low to high, within %g",
                           "XYZ"[axis], low, high, LARGEST_COORDINATE);
        }
        longest = fmax(longest, high - low);
    }
    int resolution = request->resolution ? request->resolution : ZS_DEFAULT_RESOLUTION;
    *cell = request->cell != 0 ? request->cell : longest / resolution;
    if (!(*cell >= SMALLEST_CELL && *cell < LARGEST_COORDINATE)) {
        return zs_fail(error, "the cell size, %g, must be between %g and %g", *cell, SMALLEST_CELL,
                       LARGEST_COORDINATE);
    }
    int limit = request->limit ? request->limit : ZS_DEFAULT_GRID_LIMIT;
    limit = limit < HARD_LIMIT ? limit : HARD_LIMIT;
    if (round(longest / *cell) > limit) {
        return zs_fail(error,
                       "the grid would have %.0f cells along a side, over the limit of %d: use a "
                       "larger cell or a lower resolution, or raise the limit",
                       longest / *cell, limit);
    }
    return true;
}

// Returns the length of the shortest cell on this axis.
static double plan_axis(const zs_grid_request *request, int axis, zs_grid *grid) {
    double cell = grid->cell;
    double low = request->bounds.low[axis];
    double high = request->bounds.high[axis];
    if (request->holds_solid) {
        // The second sample falls just within a face on the bounds, which keeps its edges crisp.
        grid->cells[axis] = (int)ceil((high - low) / cell - WHOLE_CELLS) + 2;
        grid->origin[axis] = (float)(low - (1 - SHIFTS[axis]) * cell);
        grid->end[axis] = fmaf((float)grid->cells[axis], grid->cell, grid->origin[axis]);
        return cell;
    }
    grid->cells[axis] = (int)fmax(1, round((high - low) / cell));
    grid->origin[axis] = (float)(low - SHIFTS[axis] * cell);
    grid->end[axis] = (float)(high + SHIFTS[axis] * cell);
    double last = fmaf((float)(grid->cells[axis] - 1), grid->cell, grid->origin[axis]);
    return grid->cells[axis] > 1 ? fmin(cell, grid->end[axis] - last) : cell;
}

bool zs_grid_plan(const zs_grid_request *request, zs_grid *grid, zs_error *error) {
    double cell = 0;
    if (!choose_cell(request, &cell, error)) {
        return false;
    }
    *grid = (zs_grid){.cell = (float)cell, .bounds = request->bounds};
    double margin = LEAST_MARGIN;
    for (int axis = 0; axis < 3; axis++) {
        double shortest = plan_axis(request, axis, grid);
        float farthest = fmaxf(fabsf(grid->origin[axis]), fabsf(grid->end[axis]));
        double spacing = nextafterf(farthest, FLT_MAX) - farthest;
        if (!(ROOM * spacing <= GREATEST_MARGIN * shortest)) {
            return zs_fail(error,
                           "a cell of %g is too fine for float32 coordinates %g from the origin: "
                           "move the model nearer to the origin, or use a larger cell",
                           cell, farthest);
        }
        margin = fmax(margin, ROOM * spacing / shortest);
    }
    grid->margin = (float)margin;
    return true;
}

int zs_grid_layers(const zs_grid *grid) {
    return (grid->cells[2] + CELLS_IN_LAYER - 1) / CELLS_IN_LAYER;
}

zs_box zs_grid_caps(const zs_grid *grid) {
    zs_box caps;
    double margin = (double)grid->margin * grid->cell;
    for (int axis = 0; axis < 3; axis++) {
        caps.low[axis] = grid->origin[axis] + margin;
        caps.high[axis] = grid->end[axis] - margin;
    }
    return caps;
}

// As a part of the largest coordinate, which is some hundreds of floats, and at least and at most
// in cells.
static const double CLEARANCE = 3e-5;
static const double LEAST_CLEARANCE = 0.004;
static const double MOST_CLEARANCE = 0.05;

float zs_grid_clearance(const zs_grid *grid) {
    double farthest = 0;
    for (int axis = 0; axis < 3; axis++) {
        farthest = fmax(farthest, fmaxf(fabsf(grid->origin[axis]), fabsf(grid->end[axis])));
    }
    return (float)fmin(fmax(CLEARANCE * farthest, LEAST_CLEARANCE * grid->cell),
                       MOST_CLEARANCE * grid->cell);
}
