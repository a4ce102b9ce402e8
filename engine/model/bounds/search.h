// Tightens a box round a solid, by proving with intervals that its margins are empty.
#ifndef ZEROSET_MODEL_BOUNDS_SEARCH_H
#define ZEROSET_MODEL_BOUNDS_SEARCH_H

#include "engine/base/error.h"
#include "engine/base/progress.h"
#include "engine/model/tree.h"
#include "zeroset/types.h"

// An endless side is searched from here.
#define ZS_SEARCH_HORIZON 1e7

typedef struct zs_search {
    double level;            // The solid is where the field is lower.
    bool stops_when_endless; // Leaves the sides after an endless one as they are.
    bool is_flat;            // The field does not read z, so those sides are left as they are.
    // Also drops what faces.h finds to be flush. It needs a level of zero.
    bool tries_faces;
    bool is_exact;    // Also takes `inner` right to the surface. It needs `tries_faces`.
    double tolerance; // As a part of the solid's longest side.
    size_t effort;    // About how many steps to evaluate for a finite side.
    zs_box outer; // Holds the solid. Left inside out if that is empty, and infinite where no end is
                  // found.
    zs_box inner; // Starts as a box that need not be searched, such as zs_box_empty(), and grows by
                  // the points that are found inside.
    int first_side; // Set to where it began, counting +x, -x, +y and so on.
    size_t spent;   // Set to the steps that it evaluated.
    const zs_progress *progress;
} zs_search;

bool zs_search_run(const zs_node *shape, zs_search *search, zs_error *error);

#endif
