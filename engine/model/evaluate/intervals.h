// Bounds a list of steps over a box, and drops the steps that cannot matter there.
#ifndef ZEROSET_MODEL_EVALUATE_INTERVALS_H
#define ZEROSET_MODEL_EVALUATE_INTERVALS_H

#include "engine/model/arithmetic.h"
#include "engine/model/evaluate/steps.h"
#include "zeroset/types.h"

// What one step may give: a point, or a value in its first place.
typedef struct zs_step_intervals {
    zs_interval ranges[3];
    uint32_t stand_in; // The step that gives the same value throughout the box; at worst itself.
    uint32_t place;    // Used while pruning.
} zs_step_intervals;

// Fills `ranges`, which has room for each step of `list`, and returns the last step's range.
zs_interval zs_steps_bound(const zs_steps *steps, const zs_step_list *list, const zs_box *box,
                           zs_step_intervals *ranges);

// After zs_steps_bound, writes a list that gives the same values within the box. `pruned` has room
// for all of `list`.
void zs_steps_prune(const zs_step_list *list, zs_step_intervals *ranges, zs_step_list *pruned);

// No value of the node anywhere is lower. It is -INFINITY when memory runs out.
double zs_lowest_value(const zs_node *node);

#endif
