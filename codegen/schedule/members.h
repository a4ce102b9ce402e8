// Finds what a fold joins, and in what order.
#ifndef ZEROSET_SCHEDULE_MEMBERS_H
#define ZEROSET_SCHEDULE_MEMBERS_H

#include "schedule/frame.h"

// For each node id up to the shape's, how many parents read it, counted up to 2. The caller frees
// the array. NULL when memory runs out.
uint8_t *zs_count_parents(const zs_node *shape);

// Appends the members of `fold`, in the order of joining. Where order cannot change the value,
// folds of the same kind below it are opened too, so that a chain of unions is one wide union.
// False when memory runs out, or there are more than `limit`.
bool zs_gather_members(zs_member fold, const uint8_t *parents, size_t limit, zs_frames *frames,
                       zs_members *members);

#endif
