#include "engine/geometry/tables/leaf.h"

static const int STRIDES[3] = {1, 5, 25};

// The first place of one of the 25 rows along an axis.
static int row_start(int axis, int row) {
    return row % 5 * STRIDES[(axis + 1) % 3] + row / 5 * STRIDES[(axis + 2) % 3];
}

static int patch_place(int patch, int i) {
    return 2 * (patch & 1) + 5 * (patch & 2) + 50 * (patch / 4) + i % 3 + i / 3 % 3 * 5 +
           i / 9 * 25;
}

void zs_leaf_predict(float *samples) {
    for (int axis = 0; axis < 3; axis++) {
        for (int row = 0, step = STRIDES[axis]; row < 25; row++) {
            float *v = samples + row_start(axis, row);
            v[step] = (3 * v[0] + 6 * v[2 * step] - v[4 * step]) / 8;
            v[3 * step] = (3 * v[4 * step] + 6 * v[2 * step] - v[0]) / 8;
        }
    }
}

float zs_leaf_roughness(const float *samples, float drift, float patches[8]) {
    float smooth[ZS_LEAF_SAMPLES];
    memcpy(smooth, samples, sizeof smooth);
    zs_leaf_predict(smooth);
    float worst = 0;
    for (int patch = 0; patch < 8; patch++) {
        patches[patch] = 0;
        for (int i = 0; i < 27; i++) {
            int place = patch_place(patch, i);
            float miss = fabsf(smooth[place] - samples[place]) - drift * fabsf(samples[place]);
            patches[patch] = zs_real_max(patches[patch], miss);
        }
        worst = zs_real_max(worst, patches[patch]);
    }
    return worst;
}

static void keep_inside(const float *samples, int patch, float *leaf) {
    float highest = -INFINITY;
    for (int i = 0; i < 27; i++) {
        highest = zs_real_max(highest, samples[patch_place(patch, i)]);
    }
    for (int i = 0; highest < 0 && i < 27; i++) {
        leaf[patch_place(patch, i)] = zs_real_min(leaf[patch_place(patch, i)], -ZS_BARELY);
    }
}

static float lipschitz_bound(const float *leaf, int axis) {
    float steepest = 0;
    for (int row = 0, step = STRIDES[axis]; row < 25; row++) {
        const float *v = leaf + row_start(axis, row);
        for (int i = 0; i < 4; i++) {
            steepest = zs_real_max(steepest, 4 * fabsf(v[(i + 1) * step] - v[i * step]));
        }
    }
    return steepest * (1 + ZS_ROUNDING);
}

void zs_leaf_fit(const float *samples, bool is_creased, float leaf[ZS_LEAF_SIZE]) {
    memcpy(leaf, samples, ZS_LEAF_SAMPLES * sizeof *leaf);
    for (int axis = 0; axis < 3; axis++) {
        for (int row = 0, step = STRIDES[axis]; row < 25; row++) {
            float *v = leaf + row_start(axis, row);
            v[step] = 2 * v[step] - (v[0] + v[2 * step]) / 2;
            v[3 * step] = 2 * v[3 * step] - (v[2 * step] + v[4 * step]) / 2;
        }
    }
    for (int patch = 0; is_creased && patch < 8; patch++) {
        keep_inside(samples, patch, leaf);
    }
    for (int axis = 0; axis < 3; axis++) {
        leaf[ZS_LEAF_SLOPES + axis] = lipschitz_bound(leaf, axis);
    }
}

zs_interval zs_leaf_limits(const float *leaf) {
    zs_interval interval = zs_interval_constant(leaf[0]);
    for (int i = 1; i < ZS_LEAF_SAMPLES; i++) {
        interval = zs_interval_hull(interval, zs_interval_constant(leaf[i]));
    }
    float slack = (fabsf(interval.low) + fabsf(interval.high)) * ZS_ROUNDING;
    return zs_interval_make(interval.low - slack, interval.high + slack, 0);
}
