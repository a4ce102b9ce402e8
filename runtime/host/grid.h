// The grid of points at which a field is sampled.
#ifndef ZEROSET_HOST_GRID_H
#define ZEROSET_HOST_GRID_H

#include "engine/base/error.h"
#include "engine/geometry/mesh/mesh.h"

enum {
    ZS_DEFAULT_RESOLUTION = 256,
    ZS_DEFAULT_GRID_LIMIT = 8192,
};

typedef struct zs_grid_request {
    zs_box bounds;
    // True when the bounds were found to hold the solid: the grid then reaches a little past them.
    // Otherwise it starts at their low corner, and caps what they cut.
    bool holds_solid;
    int resolution; // Cells along the longest side; 0 means the default.
    double cell;    // Used instead of the resolution when it is not 0.
    int limit;      // The most cells along a side; 0 means the default.
} zs_grid_request;

// Sample i of an axis lies at fmaf(i, cell, origin), except the last, number `cells`. That lies at
// `end`, so that a cap falls on the bounds; its cell is from a half to one and a half cells long.
// The first and the last count as outside, whatever the field says, so that every mesh is closed.
typedef struct zs_grid {
    float origin[3];
    float end[3];
    float cell;
    int cells[3];
    float margin; // The least part of an edge that lies between a vertex and either end.
    zs_box bounds;
} zs_grid;

// Fails if the grid is over the limit, or too fine for float32 this far from the origin.
bool zs_grid_plan(const zs_grid_request *request, zs_grid *grid, zs_error *error);

// How many layers of bricks, each 8 cells high, the grid has along Z.
int zs_grid_layers(const zs_grid *grid);

// The box on whose faces a solid that reaches past the grid is capped.
zs_box zs_grid_caps(const zs_grid *grid);

// How far off the surface to read a gradient, which on the surface itself may be mostly rounding.
float zs_grid_clearance(const zs_grid *grid);

#endif
