// A tree as the rows of a list that folds open. Transforms, colours and complements get no row of
// their own: a person wrote `a - b:move(...)`, and looks for a and b.
#ifndef VIEWER_SESSION_OUTLINE_H
#define VIEWER_SESSION_OUTLINE_H

#include "engine/model/evaluate/tree_path.h"

typedef struct outline_row {
    const zs_node *node;
    uint64_t key;    // Of its route, so the same from one run of a scene to the next.
    size_t parent;   // A row. The first is its own parent.
    uint32_t child;  // Which of the parent's children leads here.
    uint32_t hidden; // The nodes without a row between that child and this node.
    size_t depth;
    bool subtracted;
    bool can_open;
    bool open;
} outline_row;

// A zeroed outline is empty. Functions that return false have run out of memory.
typedef struct outline {
    ZS_ARRAY(outline_row) rows;
    ZS_ARRAY(uint64_t) open_keys; // Sorted.
} outline;

// Lists the rows that can be seen. Call it for each new tree, and after toggling or revealing.
bool outline_list(outline *self, const zs_node *root);

bool outline_toggle(outline *self, const outline_row *row);

// Opens every row above the route's end.
bool outline_reveal(outline *self, const zs_tree_path *route);

uint64_t outline_key(const zs_tree_path *route);
bool outline_route(const outline *self, size_t row, zs_tree_path *route);

// What a scene would call the node.
const char *node_name(const zs_node *node);

void outline_free(outline *self);

#endif
