// Remeshes a part to a tolerance, and judges the result.
#ifndef ZEROSET_LIBRARY_REMESHING_H
#define ZEROSET_LIBRARY_REMESHING_H

#include "library/task.h"

static inline bool zs_task_remeshes(const zs_task *task) {
    return task->job.adaptive || task->job.tolerance > 0;
}

// Leaves the mesh of one part, or of ZS_ALL_PARTS, in the back end, and adds it to the outcome. An
// adaptive task gets that part's grid. A strict one fails if the tolerance is not met.
bool zs_task_remesh(zs_task *task, size_t part, bool normals, zs_error *error);

#endif
