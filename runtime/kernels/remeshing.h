// All that the passes of remeshing are given. docs/remeshing.md tells how they fit together.
//
// A pass is a function of one item, which a back end calls for all items in any order or at once.
// Results must not depend on that order: lists are made by scans, sums are of integers, and ties go
// by a hash.
#ifndef ZEROSET_KERNELS_REMESHING_H
#define ZEROSET_KERNELS_REMESHING_H

#include "kernels/halfedge/mesh.h"
#include "kernels/hash_table.h"
#include "kernels/lanes.h"
#include "kernels/tape/surface.h"

// What the host reads back.
typedef struct zs_remesh_counters {
    zs_u64 total;    // Of the last scan.
    zs_u64 farthest; // The bits of the greatest error, above the number of its triangle.
    zs_u64 missed;   // The bits of the greatest distance from a surface sample, above its number.
    zs_u64 crossings;
    zs_u64 first_crossing; // The complement of the least triangle that crosses another.
    zs_xyz place;          // Where the mesh and the surface are farthest apart.
    unsigned refused;      // Edits, so far.
    unsigned small_components;
    unsigned open_edges;
    unsigned marked_cells;
    unsigned has_new_fault; // In a cell that no earlier attempt has marked.
    unsigned clipped;
    unsigned table_is_full;
    unsigned tiles_done; // The scan's own.
} zs_remesh_counters;

// Makes a list: a pass sets `flags`, the back end scans them into `sums`, and another pass writes
// the flagged items of `source` to `list`.
typedef struct zs_filter {
    unsigned *flags;
    zs_sums sums;
    const unsigned *source; // NULL stands for 0, 1, 2 and so on.
    unsigned *list;
} zs_filter;

typedef struct zs_indexed_mesh {
    zs_xyz *positions;
    unsigned *indices;
    zs_xyz *normals;      // May be NULL.
    zs_quadric *quadrics; // May be NULL.
    unsigned vertex_count;
    unsigned triangle_count;
} zs_indexed_mesh;

#define ZS_SAMPLE_WORDS 23 // A bit for each sample of a brick.

typedef struct zs_brick_samples {
    unsigned inside[ZS_SAMPLE_WORDS];
    unsigned wanted[ZS_SAMPLE_WORDS]; // The samples that this brick needs as vertices,
    unsigned active[ZS_SAMPLE_WORDS]; // and those that it has, with what its neighbours need.
    // These have a bit for each cube of 2 cells:
    unsigned uneven[2]; // where the field is not smooth,
    unsigned sheets[2]; // where a thin sheet may pass between samples,
    unsigned steps[2];  // and where the surface has a step.
    unsigned has_split_edges;
    unsigned has_subcells;
} zs_brick_samples;

typedef struct zs_contouring {
    zs_brick_samples *bricks;
    zs_hash_table marked_cells;   // From a cell to the first attempt that marked it.
    zs_hash_table subcell_points; // From an active point between samples to whether it is inside.
    int finest_side;              // Of a cube in a marked cell, in the units of bisection.h.
    zs_hash_table split_edges;    // From an edge to the bits of the part of it where it is split.
    zs_hash_table vertices;       // From an edge to the first corner of a triangle that lies on it.
    unsigned *edges;              // For each slot of that table.
    float margin;                 // The least distance from a vertex to the ends of its edge.
} zs_contouring;

#define ZS_BVH_LEVELS 17

// Bounds as integers that sort like the floats, with the high ones complemented, so that an atomic
// minimum grows a box on any side.
typedef struct __attribute__((aligned(8))) zs_bvh_box {
    unsigned sides[6];
} zs_bvh_box;

typedef struct zs_bvh {
    // The triangles, as words at these strides, so that either kind of mesh will do.
    const float *positions;
    const unsigned *corners;
    unsigned vertex_stride;
    unsigned triangle_stride;
    unsigned *order; // The triangle of each leaf,
    unsigned *keys;  // and while it is being sorted, its Morton code.
    unsigned *spare_order;
    unsigned *spare_keys;
    unsigned *leaves;  // For each triangle. NULL if the mesh is not edited,
    unsigned *sharers; // as is this: the next triangle in the same leaf, or ZS_NONE.
    zs_bvh_box *boxes;
    unsigned starts[ZS_BVH_LEVELS + 1]; // Of each level in `boxes`, from the leaves up.
    unsigned level_count;
    unsigned edits; // Since it was built.
    unsigned step;  // The digit or the level that a pass is to work on.
} zs_bvh;

enum zs_edit_kind {
    ZS_EDIT_COLLAPSE,
    ZS_EDIT_MOVE, // Of the half-edge's origin.
    ZS_EDIT_FLIP,
    ZS_EDIT_SPLIT,
    ZS_EDIT_SPLIT_FACE,
};

enum zs_edit_state {
    ZS_EDIT_ABSENT,
    ZS_EDIT_CANDIDATE,
    ZS_EDIT_CHOSEN,
    ZS_EDIT_REFUSED,
};

// Replaces some triangles, its cavity, with a fan around one vertex, its apex.
typedef struct zs_edit {
    zs_xyz apex;
    unsigned edge;
    zs_u64 penalty;       // Of the fan, as it is measured.
    unsigned lowest;      // The complement of the bits of the fan's greatest relative error.
    unsigned short round; // In which it was proposed.
    unsigned short priority;
    unsigned char kind;
    unsigned char state;
    unsigned char crosses;
    unsigned char is_measured;
} zs_edit;

// What a round of edits is for.
enum zs_goal {
    ZS_GOAL_SHARPEN, // Collapses the edges of bad triangles, most of which bevel a crease.
    ZS_GOAL_DECIMATE,
    ZS_GOAL_SHORTEN, // Splits edges that are longer than was asked.
    ZS_GOAL_FLIP,
    ZS_GOAL_SMOOTH,
    ZS_GOAL_REFINE,    // Splits triangles that are far from a smooth surface.
    ZS_GOAL_SUBDIVIDE, // Splits triangles that no single repair helps, so that later ones can.
    ZS_GOAL_REPAIR,
    ZS_GOAL_COVER, // Brings the mesh to surface samples that it misses.
};

enum zs_density {
    ZS_SPARSE,
    ZS_DENSE,      // Unless the sparse samples show that a triangle is well over its limit.
    ZS_EXHAUSTIVE, // Even then.
};

typedef struct zs_triangle_state {
    float relative;   // Its error, as a multiple of what it may have.
    float distance;   // From the surface, when it was last verified.
    unsigned peak;    // The weights of the point at that distance.
    float penalty;    // If the relative error is over 1.
    unsigned owner;   // The chosen edit that would replace it, or ZS_NONE.
    unsigned samples; // The first of the surface samples that it answers for, or ZS_NONE.
    zs_u64 missed;    // Like the counter of that name, among those.
} zs_triangle_state;

// A point of the surface, which the mesh must pass near.
typedef struct zs_surface_sample {
    zs_xyz position; // Its x is NaN if there is none.
    unsigned next;   // Among those of the same triangle, or ZS_NONE.
} zs_surface_sample;

typedef struct zs_editing {
    zs_edit *edits;
    const unsigned *items;       // What edits are proposed for: vertices or triangles.
    const unsigned *candidates;  // The edits that compete.
    const unsigned *listed;      // The edits that a pass is to measure, test or apply.
    zs_tangent_sample *tangents; // Two for each vertex, while coarsening.
    zs_quadric *quadrics;        // For each vertex.
    zs_triangle_state *states;
    unsigned goal;
    unsigned round;
    unsigned since;          // The first round with this goal.
    unsigned ballot;         // Counts the rounds of claims, so that old claims lose.
    unsigned density;        // Of error samples.
    unsigned measures_first; // Before they compete; otherwise only the chosen edits are measured.
} zs_editing;

typedef struct zs_remeshing {
    zs_surface surface;
    float tolerance;
    float edge;  // The length that edges should have, or 0.
    float cell;  // Of the grid that the mesh came from.
    float floor; // Vertices stay between these heights, so that no slab can cross another.
    float ceiling;
    unsigned seeks_detail;
    unsigned attempt; // From 0. Each refines the cells that the earlier ones have marked.
    unsigned lanes;   // That the back end gives each item of this pass.

    zs_remesh_counters *counters;
    zs_filter filter;
    zs_contouring contouring;
    zs_indexed_mesh indexed; // What is being loaded, or appended to.
    zs_hash_table seam;      // From a place on the top of the last slab to its vertex in `indexed`.
    float seam_height;
    unsigned *numbers; // For each vertex: its number when it is packed, or its component.
    zs_u64 *volumes;   // For each component.
    zs_halfedge_mesh mesh;
    zs_bvh bvh;
    zs_editing editing;
    zs_surface_sample *samples;
    unsigned first_sample; // Of those that belong to `mesh`. The earlier ones are of other slabs.
    unsigned sample_count;
} zs_remeshing;

ZS_INLINE unsigned zs_filtered_item(const zs_remeshing *work, unsigned item) {
    return work->filter.source ? work->filter.source[item] : item;
}

ZS_INLINE unsigned zs_flagged_before(const zs_remeshing *work, unsigned item) {
    return (unsigned)zs_sum_before(work->filter.sums, item);
}

ZS_INLINE void zs_list_flagged(const zs_remeshing *work, unsigned item) {
    if (work->filter.flags[item]) {
        work->filter.list[zs_flagged_before(work, item)] = zs_filtered_item(work, item);
    }
}

// A tolerance of more than this would pass over what the grid has resolved.
ZS_INLINE float zs_contour_tolerance(const zs_remeshing *work) {
    return zs_lesser(work->tolerance, work->cell / 2);
}

// Distances below this are taken for zero.
ZS_INLINE float zs_slack(const zs_remeshing *work) {
    return zs_greater(work->tolerance / 128, 2 * work->surface.rounding);
}

#endif
