// Cuts faces of any number of corners, which may be concave, into triangles.
#ifndef ZEROSET_GEOMETRY_MESH_POLYGON_H
#define ZEROSET_GEOMETRY_MESH_POLYGON_H

#include "engine/base/progress.h"
#include "engine/geometry/mesh/soup.h"

// Triangles in a row that share their first corner, and together make a face.
typedef struct zs_fan {
    uint32_t first_triangle;
    uint32_t corner_count; // Of the face.
} zs_fan;

// Replaces each fan by as many triangles that lie within its face. A face may touch itself, as
// along a bridge to a hole.
bool zs_soup_recut_fans(zs_soup *soup, const zs_fan *fans, size_t count,
                        const zs_progress *progress, zs_error *error);

#endif
