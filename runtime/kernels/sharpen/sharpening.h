// All that the passes of sharpening are given. They turn the bevels that marching cubes leaves into
// creases and corners, by extended marching cubes (features.h), and repair what that folds over.
//
// The mesh stays a manifold of the same topology, but for the small components that are dropped,
// and no two of its vertices meet. Triangles may cross: bvh/sharpened.h looks for those. A pass's
// items may be taken in any order, or all at once, and give the same bytes, since everything is
// numbered by ranks in bit masks, and claims go by their values.
#ifndef ZEROSET_KERNELS_SHARPEN_SHARPENING_H
#define ZEROSET_KERNELS_SHARPEN_SHARPENING_H

#include "runtime/kernels/halfedge/mesh.h"
#include "runtime/kernels/lanes.h"
#include "runtime/kernels/marching_cubes/cells.h"
#include "runtime/kernels/tape/surface.h"

// In the order in which they run.
enum zs_sharp_pass {
    ZS_PASS_SCREEN, // project.h
    ZS_PASS_PROJECT,
    ZS_PASS_SEARCH, // features.h
    ZS_PASS_FEATURES,
    ZS_PASS_FANS,
    // The rest run only if those have reported a defect, and are in submesh.h.
    ZS_PASS_MARK,
    ZS_PASS_EXTRACT,
    ZS_PASS_REPAIR, // But for this one, which is all of repair.h.
    ZS_PASS_RESTORE,
    ZS_PASS_CLOSE,
    ZS_SHARP_PASSES
};

// Selections

// Sums of the two are the halves of one number, as in zs_surface_counts.
enum zs_element {
    ZS_VERTICES,
    ZS_TRIANGLES,
};

// A set of a mesh's vertices and one of its triangles. Once ranked, each numbers its members in
// the mesh's own order.
typedef struct zs_selection {
    unsigned *masks[2]; // For each element, a bit for each item and one to spare.
    unsigned word_count;
    zs_sums ranks; // Of zs_selected_in_word.
} zs_selection;

ZS_INLINE unsigned zs_half_of(zs_u64 both, unsigned element) {
    return (unsigned)(both >> 32 * element);
}

ZS_INLINE void zs_select(const zs_selection *selection, unsigned element, unsigned item) {
    zs_atomic_or(&selection->masks[element][item / 32], 1U << item % 32);
}

ZS_INLINE bool zs_is_selected(const zs_selection *selection, unsigned element, unsigned item) {
    return selection->masks[element][item / 32] >> item % 32 & 1;
}

ZS_INLINE zs_u64 zs_selected_in_word(const zs_selection *selection, unsigned word) {
    return (zs_u64)zs_count_bits(selection->masks[ZS_TRIANGLES][word]) << 32 |
           zs_count_bits(selection->masks[ZS_VERTICES][word]);
}

// How many members are below an item.
ZS_INLINE unsigned zs_selected_below(const zs_selection *selection, unsigned element,
                                     unsigned item) {
    return zs_half_of(zs_sum_before(selection->ranks, item / 32), element) +
           zs_count_bits_below(selection->masks[element][item / 32], item % 32);
}

// The member that has `rank` below it.
ZS_INLINE unsigned zs_selected_item(const zs_selection *selection, unsigned element,
                                    unsigned rank) {
    unsigned word = 0;
    for (unsigned span = selection->word_count; span > 1; span -= span / 2) {
        unsigned below = zs_half_of(zs_sum_before(selection->ranks, word + span / 2), element);
        word += below <= rank ? span / 2 : 0;
    }
    unsigned bits = selection->masks[element][word];
    for (unsigned i = zs_selected_below(selection, element, 32 * word); i < rank; i++) {
        bits &= bits - 1;
    }
    return 32 * word + zs_lowest_bit(bits);
}

// Repair

// A run that has not ended after so many rounds is left to the next. There is a run for each level,
// and two more of the last. A claim has 8 bits for the number of all their rounds.
#define ZS_ROUNDS_IN_RUN 40
#define ZS_REPAIR_RUNS 6
#define ZS_PERTURBATIONS 12 // Each tries another triangle, so this goes twice round a usual vertex.

#define ZS_REPAIR_THREADS 256 // In a block of a GPU.
#define ZS_ANY_VISITS (~0U)   // No limit on the work of zs_repair_submesh.

// What an edit may give up. Each is tried only on what those before it have left.
enum zs_repair_level {
    ZS_LEVEL_PRESERVE, // It keeps to the surface and its creases.
    ZS_LEVEL_TRIM,     // It may take back a piece of a crease, but nothing that was sampled.
    ZS_LEVEL_UNFOLD,   // It may remove or move any vertex, but only to take out a foldover.
    // Likewise, to shrink the triangles at a foldover that no one edit takes out, until one does.
    ZS_LEVEL_SHRINK,
};

enum zs_repair_kind {
    ZS_REPAIR_NOTHING,
    ZS_REPAIR_FLIP,
    ZS_REPAIR_COLLAPSE, // Of the half-edge's origin, into its destination.
    ZS_REPAIR_MOVE,     // Of its origin.
};

typedef struct zs_repair_edit {
    unsigned kind;
    unsigned edge;
    zs_xyz position; // Where a move ends.
} zs_repair_edit;

// How far repair has come, from zero.
typedef struct zs_repair_progress {
    unsigned run; // ZS_REPAIR_RUNS at the end.
    unsigned rounds_in_run;
    unsigned round;
    unsigned components_dropped;
    unsigned separations;
} zs_repair_progress;

typedef struct zs_repair_counters {
    zs_repair_progress progress; // As a GPU's last launch left it.
    unsigned arrivals;           // At the barriers of a GPU.
    unsigned small_components;
    unsigned listed[ZS_REPAIR_RUNS * ZS_ROUNDS_IN_RUN + 1]; // For each round.
    unsigned perturbed[ZS_REPAIR_RUNS][ZS_PERTURBATIONS];
    unsigned is_crowded; // If the last perturbation left vertices together, which is unfit to use.
} zs_repair_counters;

// The part of a mesh that is being repaired, and the working memory for that.
typedef struct zs_repairing {
    zs_halfedge_mesh mesh;
    float per_cell; // Lengths are compared in cells, so that their powers stay within a float.
    float margin;   // The grid's.
    zs_repair_counters *counters; // Zeroed.
    int threads;                  // On a CPU.
    // Each thread of a GPU has its own copy of these three.
    zs_repair_progress progress;
    enum zs_repair_level level; // Of the run.
    unsigned attempt;           // Within a separation.
    // These have one for each vertex.
    zs_xyz *normals;   // Zero on a crease.
    unsigned *numbers; // In the whole mesh.
    // So have these, which start zeroed.
    unsigned *heads;       // Of chains. Each use leaves them empty.
    unsigned *last_listed; // Each is a round plus 1.
    unsigned *last_beaten;
    // These have room for as many.
    unsigned *even_list; // Of the vertices that a round visits.
    unsigned *odd_list;
    zs_repair_edit *edits; // For those that are listed.
    unsigned *links;       // For each half-edge, and at least for each vertex.
} zs_repairing;

// One that has been written is locked, since it has triangles elsewhere.
ZS_INLINE void zs_put_repair_vertex(const zs_repairing *repair, unsigned item, zs_xyz position,
                                    zs_xyz normal, unsigned flags, unsigned number) {
    unsigned locked = flags & ZS_VERTEX_WRITTEN ? ZS_VERTEX_LOCKED : 0;
    zs_put_vertex(&repair->mesh, item, position, (flags & ~ZS_VERTEX_LOCKED) | locked);
    repair->normals[item] = normal;
    repair->numbers[item] = number;
}

// The whole work

#define ZS_MAX_OUTLINE (ZS_MAX_CELL_TRIANGLES + 2)
#define ZS_CHAINS_FOR_PATCH 2 // A patch usually has three links, so chains stay short.

// A GPU projects a brick's vertices in this many shares, since a few of them take many steps.
#define ZS_PROJECTION_SHARES 4

// A patch's parts are its sides and then its feature. Part i of patch p has the number p times
// this, plus i.
#define ZS_PATCH_PARTS (ZS_MAX_OUTLINE + 1)

enum zs_brick_list {
    ZS_NONSMOOTH_BRICKS, // The field may not be smooth there.
    ZS_SEARCHED_BRICKS,  // Their cells have vertices of those.
    ZS_DEFECTIVE_BRICKS, // Something in or beside them needs repair.
    ZS_BRICK_LISTS
};

enum zs_selection_name {
    // The vertices of creased patches, and the first triangle of each patch that has a feature.
    ZS_PATCHED,
    ZS_SUBMESH, // What is taken out to be repaired.
    ZS_REMOVED, // What repair removed.
    ZS_SELECTIONS
};

// One sheet of the surface within one cell, whose normals differ as if it spanned a crease.
// Its side i leaves vertex i of its outline.
typedef struct zs_patch {
    unsigned first_triangle;
    unsigned count;                     // Of its vertices. It has two fewer triangles.
    unsigned outline[ZS_MAX_OUTLINE];   // Counter-clockwise, and then ZS_NONE.
    unsigned spanning;                  // A bit for each side across the crease. 0 with no feature.
    zs_xyz feature;                     // Its new vertex.
    unsigned links[ZS_MAX_OUTLINE + 1]; // In the chains of those sides, and last of the feature.
} zs_patch;

typedef struct zs_sharp_counters {
    zs_u64 selected[ZS_SELECTIONS]; // Once each has been ranked.
    unsigned bricks[ZS_BRICK_LISTS];
    unsigned patches;
    unsigned tiles_done;
    zs_repair_counters repair;
} zs_sharp_counters;

typedef struct zs_sharpening {
    // As the mesher left them.
    zs_surface surface;
    const zs_brick_surface *surfaces;
    zs_sums counts; // Of zs_surface_counts.
    unsigned brick_count;
    unsigned plain[2]; // How many of each zs_element.
    zs_xyz *positions; // These three have room for the features too.
    zs_xyz *normals;
    unsigned *indices;

    bool projects_all;
    bool has_normals; // If not, only projected vertices have theirs, and nobody wants those later.
    unsigned patch_room; // If this proves too small, later passes do nothing.

    // These start zeroed.
    zs_sharp_counters *counters;
    unsigned *enlisted; // For each brick, a bit for each list that it is on.
    unsigned *chains;   // Of the patches' sides and features, by hash.
    zs_selection selections[ZS_SELECTIONS];

    unsigned *directions;            // For each plain vertex.
    unsigned *lists[ZS_BRICK_LISTS]; // In no order, as are the patches.
    zs_patch *patches;
    zs_repairing repair;
    unsigned *homes; // For each triangle of the submesh, its place in the mesh.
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

// In cells.
ZS_INLINE zs_xyz zs_offset_between(const zs_sharpening *work, zs_xyz from, zs_xyz to) {
    return zs_xyz_scale(zs_xyz_subtract(to, from), work->surface.per_cell);
}

ZS_INLINE unsigned zs_pass_items(const zs_sharpening *work, unsigned pass) {
    const zs_sharp_counters *counters = work->counters;
    switch (pass) {
    case ZS_PASS_SCREEN:
        return work->brick_count;
    case ZS_PASS_PROJECT:
        return ZS_PROJECTION_SHARES * counters->bricks[ZS_NONSMOOTH_BRICKS];
    case ZS_PASS_SEARCH:
        return counters->bricks[ZS_SEARCHED_BRICKS];
    case ZS_PASS_FEATURES:
        return zs_patch_count(work);
    case ZS_PASS_FANS:
        return ZS_PATCH_PARTS * zs_patch_count(work);
    case ZS_PASS_MARK:
        return counters->bricks[ZS_DEFECTIVE_BRICKS];
    case ZS_PASS_CLOSE:
        return counters->selected[ZS_REMOVED] == 0
                   ? 0
                   : (unsigned)zs_sharp_count(work, zs_feature_count(counters), ZS_TRIANGLES);
    default:
        return work->repair.mesh.vertex_count + work->repair.mesh.triangle_count;
    }
}

// Lists of bricks

// In cells: how far around a defect repair may need to edit. Most features lie nearer to their
// patch.
#define ZS_DEFECT_REACH 3

ZS_INLINE unsigned zs_rank_at(const zs_sharpening *work, unsigned x, unsigned y, unsigned z) {
    return zs_brick_at(&work->surface.grid, &work->surface.map, x, y, z);
}

// Of the brick one step lower along each axis whose bit is set in `direction`.
ZS_INLINE unsigned zs_rank_below(const zs_sharpening *work, zs_region brick, unsigned direction) {
    return zs_rank_at(work, brick.corner[0] - (direction & 1),
                      brick.corner[1] - (direction >> 1 & 1), brick.corner[2] - (direction >> 2));
}

// For a coordinate within the grid.
ZS_INLINE unsigned zs_nearest_sample(const zs_sharpening *work, unsigned axis, float coordinate) {
    return (unsigned)((coordinate - work->surface.grid.origin[axis]) * work->surface.per_cell +
                      0.5f);
}

// Does nothing for ZS_NONE, or for a brick that is on the list.
ZS_INLINE void zs_enlist(const zs_sharpening *work, unsigned list, unsigned rank) {
    if (rank != ZS_NONE && !(zs_atomic_or(&work->enlisted[rank], 1U << list) >> list & 1)) {
        work->lists[list][zs_atomic_add(&work->counters->bricks[list], 1U)] = rank;
    }
}

// Has the surroundings of a plain vertex repaired.
ZS_INLINE void zs_report_defect(const zs_sharpening *work, unsigned vertex) {
    const float *position = (const float *)&work->positions[vertex];
    ZS_ROLLED for (unsigned corner = 0; corner < 8; corner++) {
        unsigned layers[3];
        for (unsigned axis = 0; axis < 3; axis++) {
            int cell = (int)zs_nearest_sample(work, axis, position[axis]) +
                       (corner >> axis & 1 ? ZS_DEFECT_REACH - 1 : -ZS_DEFECT_REACH);
            layers[axis] = cell > 0 ? (unsigned)cell / ZS_BRICK_CELLS : 0;
        }
        zs_enlist(
            work, ZS_DEFECTIVE_BRICKS,
            zs_rank_at(work, layers[0], layers[1], layers[2] - work->surface.grid.first_layer));
    }
}

// Directions: a normal in one word, with ten bits for each axis. A projected vertex has its own,
// and its full normal besides. Any other has its brick's, which is within a few degrees of that.

// Normals whose cosine is below this, 11 degrees apart, may belong to different faces.
#define ZS_CREASE_COSINE 0.98f

#define ZS_DIRECTION_STEPS 511 // In a length of 1.
#define ZS_PROJECTED (1U << 30)

// The chord of ZS_CREASE_COSINE, less what rounding may take from it.
#define ZS_CREASE_STEPS 100

ZS_INLINE unsigned zs_direction_of(const float normal[3]) {
    unsigned direction = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        direction |= (unsigned)fmaf(normal[axis], ZS_DIRECTION_STEPS, ZS_DIRECTION_STEPS + 0.5f)
                     << 10 * axis;
    }
    return direction;
}

ZS_INLINE int zs_direction_part(unsigned direction, unsigned axis) {
    return (int)(direction >> 10 * axis & 0x3ff) - ZS_DIRECTION_STEPS;
}

ZS_INLINE bool zs_directions_differ(unsigned a, unsigned b) {
    int squared = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        int difference = zs_direction_part(a, axis) - zs_direction_part(b, axis);
        squared += difference * difference;
    }
    return squared > ZS_CREASE_STEPS * ZS_CREASE_STEPS;
}

// Of a plain vertex.
ZS_INLINE zs_xyz zs_normal_of(const zs_sharpening *work, unsigned vertex) {
    unsigned direction = work->directions[vertex];
    if (direction & ZS_PROJECTED) {
        return work->normals[vertex];
    }
    zs_xyz steps =
        zs_xyz_of((float)zs_direction_part(direction, 0), (float)zs_direction_part(direction, 1),
                  (float)zs_direction_part(direction, 2));
    return zs_xyz_unit(steps, steps);
}

ZS_INLINE bool zs_normals_span_crease(zs_xyz a, zs_xyz b) {
    return zs_xyz_dot(a, b) < ZS_CREASE_COSINE;
}

#endif
