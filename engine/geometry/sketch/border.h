// Finds the edges of any 2D shape.
#ifndef ZEROSET_GEOMETRY_SKETCH_BORDER_H
#define ZEROSET_GEOMETRY_SKETCH_BORDER_H

#include "engine/base/box.h"
#include "engine/base/progress.h"
#include "engine/geometry/sketch/edges.h"
#include "engine/model/tree.h"

// A cross-section of a sweep or a loft.
typedef struct zs_cross_section {
    zs_edges edges;   // As zs_edges_fill leaves them.
    double tolerance; // How near they are to the shape's border.
} zs_cross_section;

// Fills empty `edges`, as zs_edges_fill leaves them, within `tolerance` of the border of a shape
// that lies in the box. Primitives and outlines that keep clear of each other give their own
// corners. Any other shape is contoured, and may lose what is thinner than 1/2,048 of the box.
bool zs_sketch_border(const zs_node *sketch, const zs_box *box, double tolerance,
                      const zs_progress *progress, zs_edges *edges, zs_error *error);

// An item of an OUTLINE node's table, which holds the edges in an order of its own.
zs_edge zs_table_edge(const float *table, size_t index);

// Appends the edges that an OUTLINE node holds. False when memory runs out.
bool zs_outline_edges(const zs_node *outline, zs_edges *edges);

#endif
