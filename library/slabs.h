// Meshes one field from the bottom up, in slabs as thick as the memory allows.
#ifndef ZEROSET_LIBRARY_SLABS_H
#define ZEROSET_LIBRARY_SLABS_H

#include "engine/base/array.h"
#include "library/ahead.h"
#include "library/task.h"

// The memory is shared among the mesher, the piece being made, the piece being written, and the
// pieces that are kept to be read again.
enum {
    ZS_MEMORY_SHARES = 4
};

// The layers of bricks in each slab. It is filled by the first run, and followed by later ones.
typedef ZS_ARRAY(int) zs_slab_plan;

typedef struct zs_slabs {
    zs_task *task;
    zs_field *field;
    bool normals;
    const zs_node *colored; // The shape to take colours from, or NULL.
    bool finds_crossings;   // And notes them in the task.
    zs_slab_plan *plan;
    zs_ahead *ahead;

    // The rest starts zeroed.
    zs_finisher *finisher;
    zs_crossing_search crossings;
    size_t made;
    int next_layer;
    int layers_to_try;
    uint64_t most_triangles; // Of any slab that has fitted.
    uint64_t crumbs;         // Dropped by the mesher.
    uint64_t vertices;
    uint64_t triangles;
} zs_slabs;

bool zs_slabs_begin(zs_slabs *slabs, zs_error *error);
void zs_slabs_free(zs_slabs *slabs);

// The last piece has a fraction of 1. The caller frees each with zs_piece_free.
bool zs_slabs_next(zs_slabs *slabs, zs_piece *piece, zs_error *error);

#endif
