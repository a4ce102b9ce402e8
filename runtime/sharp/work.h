// What the passes that sharpen a mesh are given. Like all of this folder, it compiles as C and as
// CUDA. passes.h says what each pass does.
#ifndef ZEROSET_SHARP_WORK_H
#define ZEROSET_SHARP_WORK_H

#include "draft/mender.h"
#include "shared/cells.h"

#define ZS_MAX_OUTLINE (ZS_MAX_CELL_TRIANGLES + 2)

enum zs_brick_list {
    ZS_SUSPECT_BRICKS,  // The field may not be smooth there.
    ZS_SEARCHED_BRICKS, // Their cells have vertices of suspect bricks.
    ZS_ZONE_BRICKS,     // Their cells have vertices of creased patches.
    ZS_BRICK_LISTS
};

typedef struct __attribute__((aligned(16))) zs_screened_brick {
    float normal[3]; // Within a few degrees of all its normals, unless it is suspect.
    unsigned is_suspect;
} zs_screened_brick;

// One sheet of the surface within one cell, whose normals differ as if it spanned a crease.
typedef struct zs_patch {
    unsigned first_triangle;
    unsigned count;                   // Of its vertices. It has two fewer triangles.
    unsigned outline[ZS_MAX_OUTLINE]; // Counter-clockwise. Side i leaves vertex i.
    unsigned spanning;                // A bit for each side across the crease. 0 if none was found.
    unsigned links[ZS_MAX_OUTLINE];   // Of those sides, in their chains.
    float feature[3];                 // Its new vertex.
} zs_patch;

// Each has a bit for every vertex or triangle of the plain mesh.
enum zs_mask {
    ZS_ZONE_VERTICES,
    ZS_ZONE_TRIANGLES,
    ZS_FAN_STARTS, // The first triangle of each patch that has a feature.
    ZS_RANKED_MASKS,
    ZS_FAN_TRIANGLES = ZS_RANKED_MASKS, // All of those patches' triangles.
    ZS_CORE_VERTICES,                   // Those of creased patches.
    ZS_MASKS
};

// Counts of what the draft is made of. Each feature adds a vertex and two triangles to the zone.
typedef struct zs_zone_size {
    unsigned vertices;
    unsigned triangles;
    unsigned features;
} zs_zone_size;

typedef struct zs_sharp_counters {
    unsigned bricks[ZS_BRICK_LISTS];
    unsigned patches;
    zs_zone_size zone;
    unsigned vertices; // Of the result.
    unsigned triangles;
    unsigned tiles_done;
    unsigned blocks_done;
    zs_mend_counters mending;
} zs_sharp_counters;

typedef struct zs_sharpening {
    // As the mesher left them.
    zs_code code;
    zs_lattice lattice;
    zs_brick_map map;
    const zs_cell_case *cases;
    const zs_brick_surface *surfaces;
    zs_sums counts; // Of zs_surface_counts.
    unsigned brick_count;
    unsigned vertex_count;
    unsigned triangle_count;
    float *positions; // These three have room for the features too.
    float *normals;
    unsigned *indices;

    bool settles_all;
    // If one of these proves too small, later passes do nothing.
    unsigned patch_room;
    unsigned vertex_room; // Of the draft.
    unsigned triangle_room;

    // These start zeroed.
    zs_sharp_counters *counters;
    unsigned *enlisted; // For each brick, a bit for each list that it is on.
    unsigned *masks;    // One after another.
    unsigned *sides; // Chains of the patches' spanning sides, as many as there is room for patches.

    unsigned mask_starts[ZS_MASKS + 1]; // In words.
    zs_sums ranks;                      // Of the bits in each word of the ranked masks.
    zs_screened_brick *screened;
    unsigned *lists[ZS_BRICK_LISTS]; // In no order, as are the patches.
    zs_patch *patches;
    zs_mender mender; // Without the draft's counts.
    unsigned *homes;  // For each triangle of the zone, its place in the mesh.
    zs_sums changes;  // Of zs_draft_changes.
} zs_sharpening;

ZS_INLINE unsigned zs_draft_vertices(zs_zone_size zone) {
    return zone.vertices + zone.features;
}

ZS_INLINE unsigned zs_draft_triangles(zs_zone_size zone) {
    return zone.triangles + 2 * zone.features;
}

// None, if there was too little room for them.
ZS_INLINE unsigned zs_patch_count(const zs_sharpening *work) {
    return work->counters->patches <= work->patch_room ? work->counters->patches : 0;
}

ZS_INLINE bool zs_draft_fits(const zs_sharpening *work) {
    zs_zone_size zone = work->counters->zone;
    return work->counters->patches <= work->patch_room &&
           zs_draft_vertices(zone) <= work->vertex_room &&
           zs_draft_triangles(zone) <= work->triangle_room;
}

// Its draft is empty if it did not fit.
ZS_INLINE zs_mender zs_zone_mender(const zs_sharpening *work) {
    zs_mender mender = work->mender;
    if (zs_draft_fits(work)) {
        mender.draft.vertex_count = zs_draft_vertices(work->counters->zone);
        mender.draft.triangle_count = zs_draft_triangles(work->counters->zone);
    }
    return mender;
}

ZS_INLINE void zs_enlist(const zs_sharpening *work, unsigned list, unsigned rank) {
    if (!(zs_atomic_or(&work->enlisted[rank], 1U << list) >> list & 1)) {
        work->lists[list][zs_atomic_add(&work->counters->bricks[list], 1U)] = rank;
    }
}

// Enlists a brick's neighbour, if that has cells. `step` counts through -1, 0 and 1 along X, then Y
// and then Z.
ZS_INLINE void zs_enlist_neighbour(const zs_sharpening *work, unsigned list, zs_region brick,
                                   unsigned step) {
    unsigned x = brick.corner[0] + step % 3 - 1;
    unsigned y = brick.corner[1] + step / 3 % 3 - 1;
    unsigned z = brick.corner[2] + step / 9 - 1;
    if (zs_lattice_holds(&work->lattice, x, y, z)) {
        unsigned rank = zs_brick_rank(&work->map, zs_brick_number(&work->lattice, x, y, z));
        if (rank != ZS_NONE && work->surfaces[rank].triangle_count > 0) {
            zs_enlist(work, list, rank);
        }
    }
}

ZS_INLINE zs_xyz zs_mesh_position(const zs_sharpening *work, unsigned vertex) {
    return zs_xyz_load(work->positions + 3 * (zs_u64)vertex);
}

#endif
