// Triangle meshes in host memory, which the library's interface shares. Triangles run
// counter-clockwise seen from outside.
#ifndef ZEROSET_GEOMETRY_MESH_MESH_H
#define ZEROSET_GEOMETRY_MESH_MESH_H

#include "zeroset/types.h"

// A corner is a place in a mesh's indices: corner c belongs to triangle c / 3.
static inline uint32_t zs_corner_next(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t zs_corner_previous(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

#endif
