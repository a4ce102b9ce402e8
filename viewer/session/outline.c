#include "viewer/session/outline.h"

#include <stdlib.h>
#include <xxhash.h>

typedef ZS_ARRAY(outline_row) row_stack;

static uint64_t child_key(uint64_t parent, uint32_t child) {
    return XXH3_64bits_withSeed(&child, sizeof child, parent);
}

uint64_t outline_key(const zs_tree_path *route) {
    uint64_t key = 0;
    for (size_t i = 0; i < route->count; i++) {
        key = child_key(key, route->items[i]);
    }
    return key;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

// Searches the first `count` keys.
static uint64_t *find_key(const outline *self, size_t count, uint64_t key) {
    return count > 0 ? bsearch(&key, self->open_keys.items, count, sizeof key, compare_keys) : NULL;
}

static void sort_keys(outline *self) {
    if (self->open_keys.count > 0) {
        qsort(self->open_keys.items, self->open_keys.count, sizeof(uint64_t), compare_keys);
    }
}

// Moves a row past the nodes that are not shown, and fills in what follows from its node.
static outline_row settle(const outline *self, outline_row row) {
    while (row.node->op == ZS_OP_TRANSFORM || row.node->op == ZS_OP_COMPLEMENT ||
           row.node->op == ZS_OP_COLOR) {
        row.subtracted ^= row.node->op == ZS_OP_COMPLEMENT;
        row.node = row.node->children[0];
        row.key = child_key(row.key, 0);
        row.hidden++;
    }
    for (uint32_t child = 0; child < row.node->child_count && !row.can_open; child++) {
        row.can_open = zs_tree_path_can_take(row.node, child);
    }
    row.open = row.can_open && (row.depth == 0 || find_key(self, self->open_keys.count, row.key));
    return row;
}

static bool push_children(const outline *self, size_t parent, row_stack *waiting) {
    const outline_row *row = &self->rows.items[parent];
    for (uint32_t child = row->open ? row->node->child_count : 0; child-- > 0;) {
        outline_row below = {.node = row->node->children[child],
                             .key = child_key(row->key, child),
                             .parent = parent,
                             .child = child,
                             .depth = row->depth + 1};
        if (zs_tree_path_can_take(row->node, child) && !zs_array_push(waiting, below)) {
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
        outline_row row = settle(self, waiting.items[--waiting.count]);
        fits =
            zs_array_push(&self->rows, row) && push_children(self, self->rows.count - 1, &waiting);
    }
    free(waiting.items);
    return fits;
}

bool outline_toggle(outline *self, const outline_row *row) {
    uint64_t *known = find_key(self, self->open_keys.count, row->key);
    if (known) {
        *known = self->open_keys.items[--self->open_keys.count];
    } else if (!zs_array_push(&self->open_keys, row->key)) {
        return false;
    }
    sort_keys(self);
    return true;
}

bool outline_reveal(outline *self, const zs_tree_path *route) {
    size_t sorted = self->open_keys.count;
    uint64_t key = 0;
    bool fits = true;
    for (size_t i = 0; fits && i < route->count; i++) {
        fits = find_key(self, sorted, key) || zs_array_push(&self->open_keys, key);
        key = child_key(key, route->items[i]);
    }
    sort_keys(self);
    return fits;
}

bool outline_route(const outline *self, size_t row, zs_tree_path *route) {
    const outline_row *rows = self->rows.items;
    size_t length = rows[0].hidden;
    for (size_t at = row; at > 0; at = rows[at].parent) {
        length += 1 + rows[at].hidden;
    }
    for (route->count = 0; route->count < length;) {
        if (!zs_array_push(route, 0)) { // A hidden node has only this child.
            return false;
        }
    }
    for (size_t at = row; at > 0; at = rows[at].parent) {
        length -= 1 + rows[at].hidden;
        route->items[length] = rows[at].child;
    }
    return true;
}

const char *node_name(const zs_node *node) {
    static const char *const differences[ZS_OP_COUNT] = {
        [ZS_OP_INTERSECTION] = "difference",
        [ZS_OP_BLEND_INTERSECTION] = "blend_difference",
        [ZS_OP_FILLET_INTERSECTION] = "fillet_difference",
        [ZS_OP_CHAMFER_INTERSECTION] = "chamfer_difference",
    };
    bool subtracts =
        differences[node->op] && node->children[node->child_count - 1]->op == ZS_OP_COMPLEMENT;
    return subtracts ? differences[node->op] : zs_operations[node->op].name;
}

void outline_free(outline *self) {
    free(self->rows.items);
    free(self->open_keys.items);
    *self = (outline){0};
}
