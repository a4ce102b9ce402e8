// Finds where the formula of a union's fillet or chamfer adds material outside a concave corner.
//
// The formula knows only how far each member is. So it also swells a face that another member is
// flush with, or lies just under. The faces that are found here cut that swelling off again.
#ifndef ZEROSET_GEOMETRY_SEAM_FLUSH_H
#define ZEROSET_GEOMETRY_SEAM_FLUSH_H

#include "engine/base/array.h"
#include "engine/base/progress.h"
#include "engine/base/vector.h"
#include "engine/model/tree.h"

// All the members lie behind it, where normal . p <= offset.
typedef struct zs_support_plane {
    zs_vector normal;
    double offset;
} zs_support_plane;

// Floats above a flush face by the seam's size. Within that distance of it nothing may be added.
// It may reach into the members, which are not to be cut.
typedef struct zs_disc {
    zs_vector centre;
    zs_vector axis;
    double radius;
} zs_disc;

typedef struct zs_flush_faces {
    ZS_ARRAY(zs_support_plane) planes;
    ZS_ARRAY(zs_disc) discs; // For the faces that lie in none of the planes.
    double size; // To give the formula: less than the seam's, if all its corners are too shallow.
    bool has_corner;  // Two members meet in a concave corner.
    bool is_complete; // The search did not run out of work. Otherwise it gives no faces.
    size_t work;      // The steps that were evaluated.
} zs_flush_faces;

// `seam` is a FILLET_UNION or a CHAMFER_UNION, whose radius or leg is `size`, and has 2 or 3
// dimensions. Seams between two endless members are not searched, and count as corners. The caller
// frees the faces, even after a failure.
bool zs_find_flush_faces(const zs_node *seam, double size, int dimensions, size_t most_work,
                         const zs_progress *progress, zs_flush_faces *faces, zs_error *error);

void zs_flush_faces_free(zs_flush_faces *faces);

#endif
