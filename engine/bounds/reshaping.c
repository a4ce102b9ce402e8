#include "bounds/reshaping.h"

#include <math.h>

typedef void reshaping_rule(const double *arguments, zs_envelope *envelope);

static double farthest(const zs_box *box, int axis) {
    return fmax(fabs(box->low[axis]), fabs(box->high[axis]));
}

static void set_reach(zs_box *box, int axis, double reach) {
    box->low[axis] = -reach;
    box->high[axis] = reach;
}

static void twist(const double *arguments, zs_envelope *envelope) {
    (void)arguments;
    double radius = hypot(farthest(&envelope->box, 0), farthest(&envelope->box, 1));
    set_reach(&envelope->box, 0, radius);
    set_reach(&envelope->box, 1, radius);
    envelope->slope /= M_SQRT2;
    envelope->is_tight = false;
}

static reshaping_rule *const RULES[ZS_OP_COUNT] = {
    [ZS_OP_TWIST] = twist,
};

bool zs_reshapes(zs_op op) {
    return RULES[op] != NULL;
}

zs_envelope zs_reshape_envelope(const zs_node *node, zs_envelope inner) {
    zs_envelope_straighten(&inner);
    RULES[node->op](node->arguments, &inner);
    return inner;
}
