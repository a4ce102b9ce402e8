// What is known of a field outside a box, and how each operation changes that.
#ifndef ZEROSET_MODEL_BOUNDS_ENVELOPE_H
#define ZEROSET_MODEL_BOUNDS_ENVELOPE_H

#include "engine/base/box.h"
#include "engine/model/tree.h"

// At a point that lies a distance d past the box on some axis, the field is at least
// slope * d - slack. Sides may be infinite, and the box may be inside out.
typedef struct zs_envelope {
    zs_box box;
    double slope;
    double slack;
    bool is_tight; // The solid touches every side, so a search would gain nothing.
} zs_envelope;

// Claims nothing, which is true of any shape.
zs_envelope zs_envelope_unknown(void);
zs_envelope zs_envelope_empty(void);

// The box that holds the solid.
zs_box zs_envelope_box(const zs_envelope *envelope);

// `seam_slack` is the slack that the fold's own formula gives to the two slacks.
zs_envelope zs_envelope_unite(const zs_envelope *a, const zs_envelope *b, double seam_slack);
zs_envelope zs_envelope_intersect(const zs_envelope *a, const zs_envelope *b);

// The envelope in the frame outside the transform. The field's factor is not applied.
zs_envelope zs_envelope_outward(const zs_envelope *envelope, const zs_transform *transform);

// Replaces a side that is inside out by its middle, which keeps the claim true.
void zs_envelope_straighten(zs_envelope *envelope);

#endif
