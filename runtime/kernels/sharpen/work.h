// What the passes that sharpen a mesh are given. Like all of this folder, it compiles as C and as
// CUDA. passes.h lists them.
#ifndef ZEROSET_KERNELS_SHARPEN_WORK_H
#define ZEROSET_KERNELS_SHARPEN_WORK_H

#include "runtime/kernels/marching_cubes/cells.h"
#include "runtime/kernels/sharpen/repair/mender.h"
#include "runtime/kernels/sharpen/selection.h"

#define ZS_MAX_OUTLINE (ZS_MAX_CELL_TRIANGLES + 2)
#define ZS_CHAINS_FOR_PATCH 2

enum zs_brick_list {
    ZS_SUSPECT_BRICKS,  // The field may not be smooth there.
    ZS_SEARCHED_BRICKS, // Their cells have vertices of suspect bricks.
    ZS_TROUBLED_BRICKS, // Something in or beside them needs mending.
    ZS_BRICK_LISTS
};

enum zs_selection_name {
    // The vertices of creased patches, and the first triangle of each patch that has a feature.
    ZS_PATCHED,
    ZS_ZONE, // What is taken out to be mended.
    ZS_GONE, // What mending removed.
    ZS_SELECTIONS
};

// One sheet of the surface within one cell, whose normals differ as if it spanned a crease.
// Its side i leaves vertex i of its outline.
typedef struct zs_patch {
    unsigned first_triangle;
    unsigned count;                     // Of its vertices. It has two fewer triangles.
    unsigned outline[ZS_MAX_OUTLINE];   // Counter-clockwise, and then ZS_NO_INDEX.
    unsigned spanning;                  // A bit for each side across the crease. 0 with no feature.
    float feature[3];                   // Its new vertex.
    unsigned links[ZS_MAX_OUTLINE + 1]; // In the chains of those sides, and last of the feature.
} zs_patch;

typedef struct zs_sharp_counters {
    zs_u64 selected[ZS_SELECTIONS]; // Once each has been ranked.
    unsigned bricks[ZS_BRICK_LISTS];
    unsigned patches;
    unsigned tiles_done;
    zs_mend_counters mending;
} zs_sharp_counters;

typedef struct zs_sharpening {
    // As the mesher left them.
    zs_code code;
    zs_brick_grid grid;
    zs_brick_map map;
    const zs_brick_surface *surfaces;
    zs_sums counts; // Of zs_surface_counts.
    unsigned brick_count;
    unsigned plain[2]; // How many of each zs_element.
    float *positions;  // These three have room for the features too.
    float *normals;
    unsigned *indices;

    float per_cell;
    bool projects_all;
    bool has_normals;    // If not, only settled vertices have theirs, and nobody wants those later.
    unsigned patch_room; // If this proves too small, later passes do nothing.

    // These start zeroed.
    zs_sharp_counters *counters;
    unsigned *enlisted; // For each brick, a bit for each list that it is on.
    unsigned *chains;   // Of the patches' sides and features, by hash.
    zs_selection selections[ZS_SELECTIONS];

    unsigned *directions;            // For each plain vertex.
    unsigned *lists[ZS_BRICK_LISTS]; // In no order, as are the patches.
    zs_patch *patches;
    zs_mender mender;
    unsigned *homes; // For each triangle of the draft, its place in the mesh.
} zs_sharpening;

// None, if there was too little room for them.
ZS_INLINE unsigned zs_patch_count(const zs_sharpening *work) {
    return work->counters->patches <= work->patch_room ? work->counters->patches : 0;
}

// How many vertices or triangles the mesh has with its features. Each adds one and two.
ZS_INLINE zs_u64 zs_sharp_count(const zs_sharpening *work, zs_u64 features, unsigned element) {
    return work->plain[element] + (element == ZS_TRIANGLES ? 2 : 1) * features;
}

ZS_INLINE unsigned zs_feature_count(const zs_sharp_counters *counters) {
    return zs_half_of(counters->selected[ZS_PATCHED], ZS_TRIANGLES);
}

ZS_INLINE zs_xyz zs_mesh_position(const zs_sharpening *work, unsigned vertex) {
    return zs_xyz_load(work->positions + 3 * (zs_u64)vertex);
}

// In cells.
ZS_INLINE zs_xyz zs_offset_between(const zs_sharpening *work, zs_xyz from, zs_xyz to) {
    return zs_xyz_scale(zs_xyz_subtract(to, from), work->per_cell);
}

#endif
