#include "viewer/session/outline.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef ZS_ARRAY(outline_row) row_stack;

zs_node_info node_describe(const zs_node *node) {
    zs_node_info info = {.size = sizeof info};
    zs_node_describe(node, &info);
    return info;
}

static bool is_a(const zs_node *node, const char *operation) {
    return node && strcmp(node_describe(node).operation, operation) == 0;
}

const char *node_name(const zs_node *node) {
    static const char *const differences[][2] = {
        {"intersection", "difference"},
        {"blend_intersection", "blend_difference"},
        {"fillet_intersection", "fillet_difference"},
        {"chamfer_intersection", "chamfer_difference"},
    };
    zs_node_info info = node_describe(node);
    for (size_t i = 0; i < ZS_COUNT_OF(differences); i++) {
        if (is_a(node, differences[i][0]) &&
            is_a(zs_node_child(node, info.child_count - 1), "complement")) {
            return differences[i][1];
        }
    }
    return info.operation;
}

const zs_node *path_follow(const zs_node *root, const zs_tree_path *path) {
    for (size_t i = 0; root && i < path->count; i++) {
        root = zs_node_child(root, path->items[i]);
    }
    return root;
}

bool path_copy(zs_tree_path *to, const zs_tree_path *from) {
    uint32_t *items = realloc(to->items, (from->count + 1) * sizeof *items);
    if (items) {
        *to = (zs_tree_path){items, from->count};
    }
    for (size_t i = 0; items && i < from->count; i++) {
        items[i] = from->items[i];
    }
    return items;
}

static uint64_t child_key(uint64_t parent, uint32_t child) {
    return XXH3_64bits_withSeed(&child, sizeof child, parent);
}

uint64_t outline_key(const zs_tree_path *path) {
    uint64_t key = 0;
    for (size_t i = 0; i < path->count; i++) {
        key = child_key(key, path->items[i]);
    }
    return key;
}

static bool is_open(const outline *self, uint64_t key) {
    uint32_t place = 0;
    return zs_index_map_find(&self->places, key, &place) && self->open.items[place];
}

static bool set_open(outline *self, uint64_t key, bool open) {
    uint32_t place = (uint32_t)self->open.count;
    if (zs_index_map_find(&self->places, key, &place)) {
        self->open.items[place] = open;
        return true;
    }
    return zs_array_push(&self->open, open) && zs_index_map_add(&self->places, key, place);
}

// Moves a row past the nodes that are not shown, and fills in what follows from its node.
static outline_row skip_hidden(const outline *self, outline_row row) {
    while (is_a(row.node, "transform") || is_a(row.node, "complement") || is_a(row.node, "color")) {
        row.subtracted ^= is_a(row.node, "complement");
        row.node = zs_node_child(row.node, 0);
        row.key = child_key(row.key, 0);
        row.hidden++;
    }
    for (uint32_t child = node_describe(row.node).child_count; child-- > 0 && !row.can_open;) {
        row.can_open = zs_node_child(row.node, child);
    }
    row.open = row.can_open && (row.depth == 0 || is_open(self, row.key));
    return row;
}

static bool push_children(const outline *self, size_t parent, row_stack *waiting) {
    const outline_row *row = &self->rows.items[parent];
    for (uint32_t child = row->open ? node_describe(row->node).child_count : 0; child-- > 0;) {
        outline_row below = {.node = zs_node_child(row->node, child),
                             .key = child_key(row->key, child),
                             .parent = parent,
                             .child = child,
                             .depth = row->depth + 1};
        if (below.node && !zs_array_push(waiting, below)) {
            return false;
        }
    }
    return true;
}

bool outline_list(outline *self, const zs_node *root) {
    row_stack waiting = {0};
    self->rows.count = 0;
    bool fits = zs_array_push(&waiting, (outline_row){.node = root});
    while (fits && waiting.count > 0) {
        outline_row row = skip_hidden(self, waiting.items[--waiting.count]);
        fits =
            zs_array_push(&self->rows, row) && push_children(self, self->rows.count - 1, &waiting);
    }
    free(waiting.items);
    return fits;
}

bool outline_toggle(outline *self, const outline_row *row) {
    return set_open(self, row->key, !is_open(self, row->key));
}

bool outline_reveal(outline *self, const zs_tree_path *path) {
    uint64_t key = 0;
    bool fits = true;
    for (size_t i = 0; fits && i < path->count; i++) {
        fits = set_open(self, key, true);
        key = child_key(key, path->items[i]);
    }
    return fits;
}

bool outline_path(const outline *self, size_t row, zs_tree_path *path) {
    const outline_row *rows = self->rows.items;
    size_t length = rows[0].hidden;
    for (size_t at = row; at > 0; at = rows[at].parent) {
        length += 1 + rows[at].hidden;
    }
    // Each hidden node has only the child 0.
    *path = (zs_tree_path){calloc(length + 1, sizeof *path->items), length};
    if (!path->items) {
        return false;
    }
    for (size_t at = row; at > 0; at = rows[at].parent) {
        length -= 1 + rows[at].hidden;
        path->items[length] = rows[at].child;
    }
    return true;
}

void outline_free(outline *self) {
    free(self->rows.items);
    free(self->open.items);
    zs_index_map_free(&self->places);
    *self = (outline){0};
}
