#include "engine/script/scene/scene.h"

#include <inttypes.h>

#include "engine/model/tree_size.h"

zs_limits zs_limits_with_defaults(zs_limits limits) {
    return (zs_limits){
        .script_seconds = limits.script_seconds > 0 ? limits.script_seconds : 20,
        .script_memory = limits.script_memory ? limits.script_memory : (size_t)1 << 30,
        .tree_nodes = limits.tree_nodes ? limits.tree_nodes : 10000000,
        .file_size = limits.file_size ? limits.file_size : (size_t)512 << 20,
    };
}

bool zs_limits_admit_shape(const zs_limits *limits, const zs_node *shape, zs_error *error) {
    // The exact count, which takes a walk, is no more than this.
    if (shape->expanded_size < UINT32_MAX && shape->expanded_size <= limits->tree_nodes) {
        return true;
    }
    zs_tree_size size;
    if (!zs_tree_measure(shape, &size, error)) {
        return false;
    }
    if (size.nodes > limits->tree_nodes) {
        return zs_fail(error,
                       "the shape expands to %s%" PRIu64 " nodes, over the limit of %" PRIu64
                       " on the size of a tree",
                       size.nodes == UINT64_MAX ? "more than " : "", size.nodes,
                       limits->tree_nodes);
    }
    return true;
}
