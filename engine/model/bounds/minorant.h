// What is known of a field outside a box, and how each operation changes that.
#ifndef ZEROSET_MODEL_BOUNDS_MINORANT_H
#define ZEROSET_MODEL_BOUNDS_MINORANT_H

#include "engine/base/box.h"
#include "engine/model/tree.h"

// At a point that lies a distance d past the box on some axis, the field is at least
// slope * d - slack. Sides may be infinite, and the box may be inside out.
typedef struct zs_minorant {
    zs_box box;
    double slope;
    double slack;
    bool is_tight; // The solid touches every side, so a search would gain nothing.
} zs_minorant;

// Claims nothing, which is true of any shape.
zs_minorant zs_minorant_unknown(void);
zs_minorant zs_minorant_empty(void);

// The box that holds the solid.
zs_box zs_minorant_box(const zs_minorant *envelope);

// `seam_slack` is the slack that the fold's own formula gives to the two slacks.
zs_minorant zs_minorant_unite(const zs_minorant *a, const zs_minorant *b, double seam_slack);
zs_minorant zs_minorant_intersect(const zs_minorant *a, const zs_minorant *b);

// The envelope in the frame outside the transform. The field's factor is not applied.
zs_minorant zs_minorant_outward(const zs_minorant *envelope, const zs_transform *transform);

// Replaces a side that is inside out by its middle, which keeps the claim true.
void zs_minorant_straighten(zs_minorant *envelope);

#endif
