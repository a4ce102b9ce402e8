// Finds what a fold joins, and in what order.
#ifndef ZEROSET_SCHEDULE_MEMBERS_H
#define ZEROSET_SCHEDULE_MEMBERS_H

#include "codegen/schedule/frame.h"

typedef struct zs_node_usage {
    uint16_t size; // Nodes in the expanded sub-tree. Counting stops at a few hundred.
    bool is_shared;
} zs_node_usage;

// One for each node id up to the shape's. The caller frees the array. NULL when memory runs out.
zs_node_usage *zs_find_usage(const zs_node *shape);

// Appends the members of `fold`, in the order of joining. Where order cannot change the value,
// folds of the same kind below it are opened too, so that a chain of unions is one wide union.
// False when memory runs out, or there are more than `limit`.
bool zs_gather_members(zs_member fold, const zs_node_usage *census, size_t limit, zs_frames *frames,
                       zs_members *members);

#endif
