#include "engine/model/corrections.h"

#include <stdlib.h>

#include "engine/base/array.h"

typedef ZS_ARRAY(const zs_node *) node_list;

// `nodes` has the replacements of those below it.
static const zs_node *replace(zs_tree *tree, const zs_node *node, const zs_node *const *nodes,
                              node_list *children) {
    if (node->uncorrected) {
        return nodes[node->uncorrected->id];
    }
    bool is_same = true;
    children->count = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const zs_node *child = nodes[node->children[i]->id];
        is_same &= child == node->children[i];
        if (!zs_array_push(children, child)) {
            return NULL;
        }
    }
    return is_same ? node : zs_tree_with_children(tree, node, children->items);
}

const zs_node *zs_shape_uncorrected(zs_tree *tree, const zs_node *shape) {
    const zs_node **nodes = calloc((size_t)shape->id + 1, sizeof *nodes);
    if (!nodes) {
        return NULL;
    }
    nodes[shape->id] = shape;
    for (uint32_t id = shape->id + 1; id-- > 0;) {
        const zs_node *node = nodes[id];
        if (node && node->uncorrected) {
            nodes[node->uncorrected->id] = node->uncorrected;
            continue;
        }
        for (uint32_t i = 0; node && i < node->child_count; i++) {
            nodes[node->children[i]->id] = node->children[i];
        }
    }
    node_list children = {0};
    for (uint32_t id = 0; id <= shape->id; id++) {
        nodes[id] = nodes[id] ? replace(tree, nodes[id], nodes, &children) : NULL;
    }
    const zs_node *result = nodes[shape->id];
    free(children.items);
    free(nodes);
    return result;
}
