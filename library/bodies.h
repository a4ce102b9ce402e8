// Counts a solid's bodies, cavities and handles.
//
// A grid fuses what is close, and breaks an acute edge into specks and handles. Those differ from
// one grid to the next, so counts on which three grids agree are taken. The last must be fine
// enough that any wall, gap or speck of ten tolerances holds a sample. Otherwise the count is made
// on the adaptive mesh, which takes many times as long.
#ifndef ZEROSET_LIBRARY_BODIES_H
#define ZEROSET_LIBRARY_BODIES_H

#include "engine/geometry/mesh/measure.h"
#include "library/task.h"

// What measuring has found on the task's own grid.
typedef struct zs_body_evidence {
    zs_topology topology;
    double area;
    double thinnest; // Of the walls and gaps that were found, or INFINITY.
} zs_body_evidence;

// A wall or a gap that is thinner than this changes how bodies are counted.
double zs_thinnest_counted(const zs_task *task);

// For one part, or ZS_ALL_PARTS. It warns if the counts are in doubt.
bool zs_count_bodies(const zs_task *task, size_t part, const zs_body_evidence *evidence,
                     zs_topology *topology, zs_error *error);

#endif
