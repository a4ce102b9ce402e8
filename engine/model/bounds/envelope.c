#include "engine/model/bounds/envelope.h"

#include <math.h>

// Loses every max, without the NaN that an infinity would make in a blend's formula.
static const double NO_SLACK = -1e15;

zs_envelope zs_envelope_unknown(void) {
    zs_box all = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    return (zs_envelope){all, INFINITY, NO_SLACK, .is_tight = false};
}

zs_envelope zs_envelope_empty(void) {
    return (zs_envelope){zs_box_empty(), INFINITY, NO_SLACK, .is_tight = true};
}

zs_box zs_envelope_box(const zs_envelope *envelope) {
    double growth = envelope->slack > 0 ? envelope->slack / envelope->slope : 0;
    if (!isfinite(growth)) {
        return zs_envelope_unknown().box;
    }
    zs_box box = envelope->box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= growth;
        box.high[axis] += growth;
    }
    return box;
}

zs_envelope zs_envelope_unite(const zs_envelope *a, const zs_envelope *b, double seam_slack) {
    zs_envelope both = {
        .slope = fmin(a->slope, b->slope),
        .slack = seam_slack,
        .is_tight = a->is_tight && b->is_tight,
    };
    for (int axis = 0; axis < 3; axis++) {
        both.box.low[axis] = fmin(a->box.low[axis], b->box.low[axis]);
        both.box.high[axis] = fmax(a->box.high[axis], b->box.high[axis]);
    }
    return both;
}

zs_envelope zs_envelope_intersect(const zs_envelope *a, const zs_envelope *b) {
    zs_box first = zs_envelope_box(a);
    zs_box second = zs_envelope_box(b);
    zs_envelope both = {
        .slope = fmin(a->slope, b->slope),
        .slack = fmin(fmax(a->slack, b->slack), 0), // The rest has gone into the boxes.
    };
    for (int axis = 0; axis < 3; axis++) {
        both.box.low[axis] = fmax(first.low[axis], second.low[axis]);
        both.box.high[axis] = fmin(first.high[axis], second.high[axis]);
    }
    return both;
}

void zs_envelope_straighten(zs_envelope *envelope) {
    zs_box *box = &envelope->box;
    for (int axis = 0; axis < 3; axis++) {
        if (box->low[axis] > box->high[axis]) {
            double middle = (box->low[axis] + box->high[axis]) / 2;
            box->low[axis] = box->high[axis] = isfinite(middle) ? middle : 0;
        }
    }
}

zs_envelope zs_envelope_outward(const zs_envelope *envelope, const zs_transform *transform) {
    zs_envelope inner = *envelope;
    zs_envelope_straighten(&inner);
    zs_envelope outer = inner;
    double stretch = 0;
    for (int row = 0; row < 3; row++) {
        double row_size = 0;
        int entries = 0;
        outer.box.low[row] = outer.box.high[row] = transform->origin[row];
        for (int column = 0; column < 3; column++) {
            double entry = transform->forward[row][column];
            if (entry != 0) {
                outer.box.low[row] += entry * (entry > 0 ? inner.box.low : inner.box.high)[column];
                outer.box.high[row] += entry * (entry > 0 ? inner.box.high : inner.box.low)[column];
                row_size += fabs(entry);
                entries++;
            }
        }
        stretch = fmax(stretch, row_size);
        outer.is_tight &= entries == 1;
    }
    outer.slope /= stretch;
    return outer;
}
