// Wall thickness, overhang and clearance: their values at points, their colours, and pictures.
#ifndef ZEROSET_LIBRARY_INSPECTION_H
#define ZEROSET_LIBRARY_INSPECTION_H

#include "library/task.h"

enum {
    ZS_INSPECTION_BATCH = 1 << 16, // Points at a time, which bounds the memory.
};

typedef enum zs_figure {
    ZS_FIGURE_THICKNESS,
    ZS_FIGURE_OVERHANG,
    ZS_FIGURE_CLEARANCE,
} zs_figure;

// A zs_inspection that has been checked, and has its defaults.
typedef struct zs_inspector {
    zs_task *task;
    zs_figure figure;
    double range;
    double bed;
    zs_solid *assembly;    // For a clearance: every part in its place,
    zs_grid assembly_grid; // and the grid that holds them.
} zs_inspector;

// A point on the surface, and what was found there.
typedef struct zs_finding {
    zs_vector point;
    zs_vector normal;
    size_t part;
    double value;
} zs_finding;

// ---- inspection.c

bool zs_inspector_begin(zs_inspector *self, zs_task *task, const zs_inspection *given,
                        zs_error *error);

// Moves each point onto the surface, and fills in the rest.
bool zs_inspector_measure(const zs_inspector *self, zs_finding *findings, size_t count,
                          zs_error *error);

// ---- legend.c

zs_legend zs_inspector_legend(const zs_inspector *self);
void zs_inspector_color(const zs_inspector *self, double value, uint8_t color[4]);

// The rows that a picture of this size gives to its legend.
int zs_legend_height(int width, int height);

// Draws on pixels that are clear. With no font there is a warning, and there are no words.
void zs_inspector_draw_legend(const zs_inspector *self, zs_pixel *pixels, int width, int height);

// ---- inspection_picture.c

bool zs_inspector_trace(const zs_inspector *self, const zs_view *view, int samples,
                        zs_pixel *pixels, zs_error *error);

#endif
