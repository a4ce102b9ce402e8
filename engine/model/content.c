#include "engine/model/content.h"

#include <stdlib.h>

// The operation, the number of children, and which calls made a transform.
static uint64_t kind_of(const zs_node *node) {
    const zs_transform *map = node->transform;
    uint32_t calls = map ? map->moves | map->turns << 1 | map->scales << 2 : 0;
    return (uint64_t)node->child_count << 32 | calls << 16 | node->op;
}

static void add_numbers(zs_hasher *hasher, const zs_node *node) {
    size_t count = (size_t)zs_operation_argument_count(node->op);
    zs_hasher_add(hasher, node->arguments, count * sizeof *node->arguments);
    if (node->transform) {
        zs_hasher_add(hasher, node->transform, offsetof(zs_transform, moves));
    }
    const zs_table *table = node->table;
    if (table) {
        zs_digest digest = zs_digest_is_set(table->digest)
                               ? table->digest
                               : zs_digest_of(table->numbers, table->count * sizeof(float));
        zs_hasher_add(hasher, &digest, sizeof digest);
    }
}

bool zs_hasher_add_shape(zs_hasher *hasher, const zs_node *shape) {
    const zs_node **nodes = zs_tree_nodes(shape);
    uint32_t *ranks = nodes ? calloc((size_t)shape->id + 1, sizeof *ranks) : NULL;
    bool fits = ranks != NULL;
    uint32_t count = 0;
    for (uint32_t id = 0; fits && id <= shape->id; id++) {
        const zs_node *node = nodes[id];
        if (node) {
            ranks[id] = count++;
            zs_hasher_add_word(hasher, kind_of(node));
            add_numbers(hasher, node);
            for (uint32_t i = 0; i < node->child_count; i++) {
                zs_hasher_add(hasher, &ranks[node->children[i]->id], sizeof *ranks);
            }
        }
    }
    zs_hasher_add_word(hasher, UINT64_MAX); // No node is of this kind.
    free(ranks);
    free(nodes);
    return fits;
}

// Every node but the shape is a child, so every id is covered.
void zs_hasher_add_structure(zs_hasher *hasher, const zs_node *shape, const zs_node *const *nodes) {
    zs_hasher_add_word(hasher, shape->id);
    for (uint32_t id = 0; id <= shape->id; id++) {
        const zs_node *node = nodes[id];
        if (node) {
            zs_hasher_add_word(hasher, kind_of(node));
            for (uint32_t i = 0; i < node->child_count; i++) {
                zs_hasher_add(hasher, &node->children[i]->id, sizeof id);
            }
        }
    }
}
