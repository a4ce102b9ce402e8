// How large a tree is, found without expanding it.
#ifndef ZEROSET_MODEL_TREE_SIZE_H
#define ZEROSET_MODEL_TREE_SIZE_H

#include "engine/base/error.h"
#include "engine/model/tree.h"

typedef struct zs_tree_size {
    // Every use of a shared shape counts; a step of a formula counts once in that formula.
    // Stops at UINT64_MAX.
    uint64_t nodes;
    uint64_t distinct_nodes;
    uint64_t height; // In edges.
    uint64_t arity;  // The most children that one node has.
} zs_tree_size;

bool zs_tree_measure(const zs_node *shape, zs_tree_size *size, zs_error *error);

#endif
