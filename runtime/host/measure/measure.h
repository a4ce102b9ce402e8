// What can be learned of a solid by sampling its field, without a mesh.
#ifndef ZEROSET_HOST_MEASURE_MEASURE_H
#define ZEROSET_HOST_MEASURE_MEASURE_H

#include "runtime/host/probe.h"

typedef struct zs_wall {
    double thickness; // INFINITY when none was found.
    double place[3];  // Midway through it.
} zs_wall;

// Material between two faces that are within 15 degrees of parallel and not about to meet, so that
// an edge is no wall. A gap is the same with air between. A hidden face, where the field is zero
// but does not change sign, bounds neither.
typedef struct zs_wall_search {
    // It begins at these, which may be NULL, and at `scattered` more points throughout the grid,
    // and takes each to the surface first.
    const zs_readings *starts;
    size_t scattered;
    double wall_reach; // Only thinner walls are looked for,
    double gap_reach;  // and narrower gaps. 0 looks for none.
} zs_wall_search;

// Finds the thinnest of each.
bool zs_find_walls(const zs_probe *probe, const zs_wall_search *request, zs_wall *wall,
                   zs_wall *gap, zs_error *error);

enum {
    ZS_SAMPLE_SETS = 8
};

// Which points of a fixed random pattern in the grid lie inside a solid. The pattern is several
// independent sets, each with one point in every cell of a coarse lattice.
typedef struct zs_sample {
    uint64_t *inside; // A bit for each point.
    size_t words_per_set;
    double volume_per_point; // Within one set.
} zs_sample;

typedef struct zs_estimate {
    double value;
    double standard_error;
} zs_estimate;

// The caller frees `inside`. Samples of the same grid and size can be compared.
bool zs_sample_solid(const zs_probe *probe, size_t about_count, zs_sample *sample, zs_error *error);

// The volume that is inside both, which may be the same.
zs_estimate zs_sample_volume(const zs_sample *a, const zs_sample *b);

#endif
