// Affine maps, kept in double precision so that long chains compose without drift.
#ifndef ZEROSET_MODEL_TRANSFORM_H
#define ZEROSET_MODEL_TRANSFORM_H

#include <stdbool.h>

// A transformed shape's field at p is `factor` times its child's at inverse * (p - origin).
//
// The flags record which calls made the map, not what its numbers happen to be: a rotation by
// zero still turns. So changing a transform's numbers leaves the generated code as it is.
typedef struct zs_transform {
    double origin[3];     // Where the child's origin lands.
    double forward[3][3]; // Takes the child's directions outward.
    double inverse[3][3];
    double factor;
    bool moves;
    bool turns;  // The matrices may differ from the identity.
    bool scales; // The factor may differ from 1.
} zs_transform;

zs_transform zs_transform_identity(void);
zs_transform zs_transform_move(const double offset[3]);

// `axis` and `normal` are of any length but zero. Quarter turns are exact.
zs_transform zs_transform_rotate(const double axis[3], double degrees);
zs_transform zs_transform_mirror(const double normal[3]);

// The shortest turn that takes Z to `direction`; none if that is zero.
zs_transform zs_transform_aim(const double direction[3]);

// No factor is zero. The field is scaled by the smallest, so that it never overstates distance.
zs_transform zs_transform_scale(const double factors[3]);

// The map that applies `inner` to a shape, and then `outer`.
zs_transform zs_transform_compose(const zs_transform *outer, const zs_transform *inner);

// Takes an outer point to the child's frame.
void zs_transform_inward(const zs_transform *transform, const double outer[3], double inner[3]);

#endif
