// Finds and removes closed shells of few vertices that hold less than a cell's volume. They may be
// longer than a cell: along an acute edge, mending leaves them flat, and so folded.
#ifndef ZEROSET_KERNELS_SHARPEN_REPAIR_CRUMBS_H
#define ZEROSET_KERNELS_SHARPEN_REPAIR_CRUMBS_H

#include "runtime/kernels/sharpen/repair/faults.h"
#include "runtime/kernels/sharpen/repair/mender.h"

// Six on the edges around one sample, and one for each of the eight cells there.
#define ZS_MOST_CRUMB_VERTICES 14

typedef struct zs_crumb {
    unsigned vertices[ZS_MOST_CRUMB_VERTICES];
    int count;
} zs_crumb;

// Adds the vertex unless it is there. False if the shell has too many for a crumb.
ZS_INLINE bool zs_crumb_add(zs_crumb *crumb, unsigned vertex) {
    for (int i = 0; i < crumb->count; i++) {
        if (crumb->vertices[i] == vertex) {
            return true;
        }
    }
    if (crumb->count == ZS_MOST_CRUMB_VERTICES) {
        return false;
    }
    crumb->vertices[crumb->count++] = vertex;
    return true;
}

// Each shell is judged from its first vertex, so most searches end at once.
ZS_INLINE bool zs_gather_crumb(const zs_draft *draft, unsigned start, zs_crumb *crumb) {
    crumb->vertices[0] = start;
    crumb->count = 1;
    for (int next = 0; next < crumb->count; next++) {
        if (zs_draft_is(draft, crumb->vertices[next], ZS_VERTEX_LOCKED | ZS_VERTEX_REMOVED)) {
            return false;
        }
        unsigned first = draft->vertices[crumb->vertices[next]].spoke;
        unsigned spoke = first;
        do {
            unsigned neighbour = zs_draft_head(draft, spoke);
            if (neighbour < start || !zs_crumb_add(crumb, neighbour)) {
                return false;
            }
            spoke = zs_draft_next_spoke(draft, spoke);
        } while (spoke != first);
    }
    return true;
}

// In cells. Each triangle is met at each of its three corners.
ZS_INLINE float zs_crumb_volume(const zs_draft *draft, const zs_crumb *crumb) {
    float sum = 0;
    for (int i = 0; i < crumb->count; i++) {
        unsigned vertex = crumb->vertices[i];
        zs_xyz offset = zs_draft_offset(draft, crumb->vertices[0], vertex);
        unsigned spoke = draft->vertices[vertex].spoke;
        do {
            sum += zs_xyz_dot(offset, zs_facing_of(draft, vertex, zs_draft_head(draft, spoke),
                                                   zs_draft_apex(draft, spoke)));
            spoke = zs_draft_next_spoke(draft, spoke);
        } while (spoke != draft->vertices[vertex].spoke);
    }
    return fabsf(sum) / (3 * 6);
}

// Lists the vertex if it is the first of a crumb.
ZS_INLINE void zs_find_crumb(const zs_mender *mender, unsigned vertex) {
    zs_crumb crumb;
    if (zs_gather_crumb(&mender->draft, vertex, &crumb) &&
        zs_crumb_volume(&mender->draft, &crumb) < 1) {
        mender->links[zs_atomic_add(&mender->counters->crumbs, 1U) - mender->crumbs_dropped] =
            vertex;
    }
}

ZS_INLINE void zs_drop_crumb(const zs_mender *mender, unsigned item) {
    const zs_draft *draft = &mender->draft;
    zs_crumb crumb;
    zs_gather_crumb(draft, mender->links[item], &crumb);
    for (int i = 0; i < crumb.count; i++) {
        zs_vertex *vertex = &draft->vertices[crumb.vertices[i]];
        unsigned spoke = vertex->spoke;
        do {
            zs_draft_remove_triangle(draft, spoke / 3);
            spoke = zs_draft_next_spoke(draft, spoke);
        } while (spoke != vertex->spoke);
        vertex->flags |= ZS_VERTEX_REMOVED;
    }
}

#endif
