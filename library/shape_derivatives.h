// The derivatives of volume, area and centroid by parameters, as integrals over a mesh.
#ifndef ZEROSET_LIBRARY_SHAPE_DERIVATIVES_H
#define ZEROSET_LIBRARY_SHAPE_DERIVATIVES_H

#include "runtime/host/probe.h"
#include "runtime/host/sensitivity.h"
#include "zeroset.h"

// The mesh is closed, and is that of the probe's field, as the sensitivity is. That has `count`
// parameters, and each gets a result.
bool zs_differentiate_measures(const zs_probe *probe, zs_sensitivity *sensitivity,
                               const zs_mesh *mesh, size_t count, zs_measure_derivatives *results,
                               zs_error *error);

#endif
