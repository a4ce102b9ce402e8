// The arrays that remeshing keeps in a back end's memory.
#ifndef ZEROSET_HOST_BLOCKS_H
#define ZEROSET_HOST_BLOCKS_H

typedef enum zs_remesh_block {
    ZS_BLOCK_COUNTERS,
    ZS_BLOCK_FLAGS,
    ZS_BLOCK_SUMS,
    ZS_BLOCK_SAMPLES,
    ZS_BLOCK_JOINED_POSITIONS,
    ZS_BLOCK_JOINED_INDICES,
    ZS_BLOCK_JOINED_QUADRICS,
    // The rest hold nothing from one slab to the next.
    ZS_BLOCK_BRICKS,
    ZS_BLOCK_SPLIT_EDGES,
    ZS_BLOCK_TABLE,
    ZS_BLOCK_NUMBERS,
    ZS_BLOCK_VERTICES,
    ZS_BLOCK_TRIANGLES,
    ZS_BLOCK_TANGENTS,
    ZS_BLOCK_QUADRICS,
    ZS_BLOCK_STATES,
    ZS_BLOCK_EDITS,
    ZS_BLOCK_ITEMS,
    ZS_BLOCK_CANDIDATES,
    ZS_BLOCK_LISTED,
    ZS_BLOCK_BVH,
    ZS_BLOCK_LEAVES,
    ZS_BLOCK_SHARERS,
    ZS_OWN_BLOCKS,
    // These are the back end's mesh, which marching cubes writes too.
    ZS_BLOCK_POSITIONS = ZS_OWN_BLOCKS,
    ZS_BLOCK_NORMALS,
    ZS_BLOCK_INDICES,
    ZS_REMESH_BLOCKS
} zs_remesh_block;

#endif
