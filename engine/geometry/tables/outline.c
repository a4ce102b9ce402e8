#include "engine/geometry/tables/outline.h"

#include <string.h>

#include "engine/geometry/tables/bvh.h"
#include "engine/model/arithmetic/outline.h"

static void bound_edge(const float *edge, float box[6]) {
    for (int axis = 0; axis < 2; axis++) {
        box[axis] = zs_real_min(edge[axis], edge[axis + 2]);
        box[axis + 3] = zs_real_max(edge[axis], edge[axis + 2]);
    }
    box[2] = box[5] = 0;
}

static void write_edge(const void *edges, size_t index, float *item) {
    const zs_edge *edge = (const zs_edge *)edges + index;
    const float numbers[ZS_EDGE_SIZE] = {edge->from.x, edge->from.y, edge->to.x, edge->to.y};
    memcpy(item, numbers, sizeof numbers);
}

bool zs_outline_table(const zs_edges *edges, zs_table_builder *table, zs_error *error) {
    zs_items items = {edges->items, edges->count, ZS_EDGE_SIZE, write_edge, bound_edge, "edges"};
    return zs_table_build_bvh(&items, table, error);
}
