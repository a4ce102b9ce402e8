#include "tables/outline.h"

#include <stdlib.h>

#include "tables/hierarchy.h"
#include "zeroset/arithmetic/outline.h"

static void bound_edge(const float *edge, float box[6]) {
    for (int axis = 0; axis < 2; axis++) {
        box[axis] = zs_real_min(edge[axis], edge[axis + 2]);
        box[axis + 3] = zs_real_max(edge[axis], edge[axis + 2]);
    }
    box[2] = box[5] = 0;
}

bool zs_outline_table(const zs_edges *edges, zs_table_draft *table, zs_error *error) {
    float *numbers = calloc(edges->count, ZS_EDGE_SIZE * sizeof *numbers);
    if (!numbers) {
        return zs_fail_memory(error);
    }
    for (size_t i = 0; i < edges->count; i++) {
        const zs_edge *edge = &edges->items[i];
        const float item[ZS_EDGE_SIZE] = {edge->from.x, edge->from.y, edge->to.x, edge->to.y};
        memcpy(numbers + ZS_EDGE_SIZE * i, item, sizeof item);
    }
    zs_items items = {numbers, edges->count, ZS_EDGE_SIZE, bound_edge, "edges"};
    bool built = zs_hierarchy_build(&items, table, error);
    free(numbers);
    return built;
}

bool zs_outline_edges(const float *table, zs_edges *edges) {
    for (size_t i = 0; i < (size_t)table[ZS_HIERARCHY_COUNT]; i++) {
        const float *item = zs_hierarchy_items(table) + ZS_EDGE_SIZE * i;
        if (!zs_array_push(edges, (zs_edge){{item[0], item[1]}, {item[2], item[3]}})) {
            return false;
        }
    }
    return true;
}
