// Finds the node that makes the surface at a point, from the values of a field's statements.
#ifndef ZEROSET_HOST_PICK_H
#define ZEROSET_HOST_PICK_H

#include "runtime/host/runtime.h"

// As zs_tree_path_pick from the root, but in floats, which are the same on either back end. The
// shape's `expanded_size` must be below UINT32_MAX. The caller frees the items of `picked`.
bool zs_field_pick(zs_field *field, const float point[3], zs_tree_path *picked, zs_error *error);

// The `evaluate_branches` of a back end that runs on the host.
bool zs_evaluate_branches_here(zs_field *field, const float point[3], float *values,
                               zs_error *error);

#endif
