#include "engine/model/bounds/reshaping.h"

#include <math.h>

typedef void reshaping_rule(const double *arguments, zs_minorant *envelope);

static double farthest(const zs_box *box, int axis) {
    return fmax(fabs(box->low[axis]), fabs(box->high[axis]));
}

static void set_reach(zs_box *box, int axis, double reach) {
    box->low[axis] = -reach;
    box->high[axis] = reach;
}

static void twist(const double *arguments, zs_minorant *envelope) {
    (void)arguments;
    double radius = hypot(farthest(&envelope->box, 0), farthest(&envelope->box, 1));
    set_reach(&envelope->box, 0, radius);
    set_reach(&envelope->box, 1, radius);
    envelope->slope /= M_SQRT2;
    envelope->is_tight = false;
}

static void bend(const double *arguments, zs_minorant *envelope) {
    zs_box *box = &envelope->box;
    double centre = arguments[0];
    double radius = fmax(centre > 0 ? centre - box->low[1] : box->high[1] - centre, 0);
    set_reach(box, 0, radius);
    box->low[1] = centre - radius;
    box->high[1] = centre + radius;
    envelope->is_tight = false;
}

static void taper(const double *arguments, zs_minorant *envelope) {
    double least = arguments[2];
    double most = arguments[3];
    for (int axis = 0; axis < 2; axis++) {
        envelope->box.low[axis] *= envelope->box.low[axis] < 0 ? most : least;
        envelope->box.high[axis] *= envelope->box.high[axis] > 0 ? most : least;
    }
    envelope->slope /= fmax(most, 1);
    envelope->is_tight = false;
}

static void extrude(const double *arguments, zs_minorant *envelope) {
    zs_minorant slab = zs_minorant_unknown();
    set_reach(&slab.box, 2, arguments[0] + arguments[1]);
    slab.slope = 1;
    slab.slack = 0;
    bool is_tight = envelope->is_tight && envelope->slack == 0 && arguments[1] == 0;
    *envelope = zs_minorant_intersect(envelope, &slab);
    envelope->is_tight = is_tight;
}

static void draft(const double *arguments, zs_minorant *envelope) {
    double widening = fmax(-2 * arguments[2] * arguments[1], 0);
    envelope->slope *= arguments[0];
    envelope->slack = envelope->slack * arguments[0] + widening;
    envelope->is_tight = false;
}

static void loft(const double *arguments, zs_minorant *envelope) {
    (void)arguments;
    *envelope = (zs_minorant){zs_minorant_box(envelope), .slope = envelope->slope / 4};
}

static void revolve(const double *arguments, zs_minorant *envelope) {
    (void)arguments;
    zs_box *box = &envelope->box;
    double radius = fmax(box->high[0], 0);
    envelope->is_tight &= box->low[0] >= 0;
    box->low[2] = box->low[1];
    box->high[2] = box->high[1];
    set_reach(box, 0, radius);
    set_reach(box, 1, radius);
}

static reshaping_rule *const RULES[ZS_OP_COUNT] = {
    [ZS_OP_BEND] = bend,   [ZS_OP_TAPER] = taper, [ZS_OP_EXTRUDE] = extrude,
    [ZS_OP_DRAFT] = draft, [ZS_OP_LOFT] = loft,   [ZS_OP_REVOLVE] = revolve,
    [ZS_OP_TWIST] = twist,
};

bool zs_reshapes(zs_op op) {
    return RULES[op] != NULL;
}

zs_minorant zs_reshape_minorant(const zs_node *node, zs_minorant inner) {
    zs_minorant_straighten(&inner);
    RULES[node->op](node->arguments, &inner);
    return inner;
}
