// Looks for a solid along the faces that pass through a box, where intervals cannot decide.
//
// A flush cut leaves two faces back to back. The field is zero there and negative nowhere, yet
// every interval across them holds negative values, however small its box. So does one across a
// wall that is too thin for a box's centre to hit. Points on either side of each face tell the two
// apart.
#ifndef ZEROSET_MODEL_BOUNDS_FACES_H
#define ZEROSET_MODEL_BOUNDS_FACES_H

#include "engine/model/bounds/probe.h"

typedef enum zs_faces_finding {
    ZS_FACES_UNKNOWN,
    ZS_FACES_CLEAR,      // There is no solid in or near the box.
    ZS_FACES_FLUSH,      // The same, and faces were seen to lie back to back.
    ZS_FACES_NEAR_SOLID, // There may be solid just outside the box.
    ZS_FACES_SOLID,      // `inside` is a point of the solid within the box.
} zs_faces_finding;

// The probe must be pruned to the box. A box that is too large a part of `size`, which is that of
// the whole solid, is not looked at. What is thinner than `grain` is no solid.
zs_faces_finding zs_faces_inspect(zs_probe *probe, const zs_box *box, double size, double grain,
                                  zs_vector *inside);

#endif
