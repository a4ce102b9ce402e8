// A draft in host memory.
#ifndef ZEROSET_HOST_FINISH_HOST_DRAFT_H
#define ZEROSET_HOST_FINISH_HOST_DRAFT_H

#include "engine/base/vector.h"
#include "engine/geometry/mesh/mesh.h"
#include "runtime/kernels/sharpen/repair/faults.h"

// Makes room for this many more. A zeroed draft is empty. False when memory runs out.
bool zs_draft_reserve(zs_draft *draft, size_t vertices, size_t triangles);
void zs_draft_free(zs_draft *draft);

// Adds one of a slab's vertices, for which there is room. `seam` is the height of the slab's top.
zs_vertex *zs_draft_add_vertex(zs_draft *draft, const zs_mesh *slab, size_t vertex, float seam);

// Whether the mesher has marked a vertex, by its normal, as being on a crease.
static inline bool zs_marks_crease(const float normal[3]) {
    return normal[0] == 0 && normal[1] == 0 && normal[2] == 0;
}

#endif
