#include "engine/model/bounds/minorant.h"

#include <math.h>

// Loses every max, without the NaN that an infinity would make in a blend's formula.
static const double NO_SLACK = -1e15;

zs_minorant zs_minorant_unknown(void) {
    zs_box all = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    return (zs_minorant){all, INFINITY, NO_SLACK, .is_tight = false};
}

zs_minorant zs_minorant_empty(void) {
    return (zs_minorant){zs_box_empty(), INFINITY, NO_SLACK, .is_tight = true};
}

zs_box zs_minorant_box(const zs_minorant *envelope) {
    double growth = envelope->slack > 0 ? envelope->slack / envelope->slope : 0;
    if (!isfinite(growth)) {
        return zs_minorant_unknown().box;
    }
    zs_box box = envelope->box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= growth;
        box.high[axis] += growth;
    }
    return box;
}

zs_minorant zs_minorant_unite(const zs_minorant *a, const zs_minorant *b, double seam_slack) {
    zs_minorant both = {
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

zs_minorant zs_minorant_intersect(const zs_minorant *a, const zs_minorant *b) {
    zs_box first = zs_minorant_box(a);
    zs_box second = zs_minorant_box(b);
    zs_minorant both = {
        .slope = fmin(a->slope, b->slope),
        .slack = fmin(fmax(a->slack, b->slack), 0), // The rest has gone into the boxes.
    };
    for (int axis = 0; axis < 3; axis++) {
        both.box.low[axis] = fmax(first.low[axis], second.low[axis]);
        both.box.high[axis] = fmin(first.high[axis], second.high[axis]);
    }
    return both;
}

void zs_minorant_straighten(zs_minorant *envelope) {
    zs_box *box = &envelope->box;
    for (int axis = 0; axis < 3; axis++) {
        if (box->low[axis] > box->high[axis]) {
            double middle = (box->low[axis] + box->high[axis]) / 2;
            box->low[axis] = box->high[axis] = isfinite(middle) ? middle : 0;
        }
    }
}

zs_minorant zs_minorant_outward(const zs_minorant *envelope, const zs_transform *transform) {
    zs_minorant inner = *envelope;
    zs_minorant_straighten(&inner);
    zs_minorant outer = inner;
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
