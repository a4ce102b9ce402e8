// The point that lies nearest to a set of planes, by least squares.
#ifndef ZEROSET_FINISH_PLANES_H
#define ZEROSET_FINISH_PLANES_H

#include "zeroset/vector.h"

// Starts zeroed.
typedef struct zs_planes {
    double products[3][3]; // The sum of each normal times itself.
    zs_vector pull;        // The sum of each normal times its plane's offset.
} zs_planes;

// Adds the plane of the points p with dot(normal, p) = offset. The normal is a unit vector.
void zs_planes_add(zs_planes *planes, zs_vector normal, double offset, double weight);

// Leaves at zero each direction in which the normals hardly vary.
zs_vector zs_planes_solve(const zs_planes *planes);

#endif
