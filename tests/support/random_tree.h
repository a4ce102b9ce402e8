// Seeded random models for property tests.
#ifndef ZEROSET_TESTS_RANDOM_TREE_H
#define ZEROSET_TESTS_RANDOM_TREE_H

#include "engine/model/tree.h"

// A shape of `leaves` leaves over all the core operations, which lies within about [-1, 1] on
// each axis. Now and then it is empty. NULL when the tree's memory runs out.
const zs_node *zs_random_tree(zs_tree *tree, uint64_t seed, int leaves);

// The next number of the sequence that `state` holds. Any state is a good seed.
double zs_random_between(uint64_t *state, double low, double high);

#endif
