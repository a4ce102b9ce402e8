// The arithmetic on one leaf's 5 by 5 by 5 samples, in which X counts fastest.
#ifndef ZEROSET_GEOMETRY_TABLES_LEAF_H
#define ZEROSET_GEOMETRY_TABLES_LEAF_H

#include "engine/model/arithmetic/octree.h"

enum {
    ZS_LEAF_SAMPLES = 125
};

// Sets the samples that have an odd place from the quadratic through the others.
void zs_leaf_predict(float *samples);

// How far any sample lies from that prediction, less `drift` times its size: in each patch, and in
// all.
float zs_leaf_roughness(const float *samples, float drift, float patches[8]);

// Makes a leaf of the samples. At a crease, quadratics overshoot; `is_creased` keeps that from
// opening a cavity in a patch whose samples are all inside.
void zs_leaf_fit(const float *samples, bool is_creased, float leaf[ZS_LEAF_SIZE]);

// Holds every value of the leaf, rounding included.
zs_interval zs_leaf_limits(const float *leaf);

#endif
