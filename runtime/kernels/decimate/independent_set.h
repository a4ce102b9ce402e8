// Chooses edits that can all be applied at once, by the rounds of Luby, "A simple parallel
// algorithm for the maximal independent set problem" (1986). Two edits conflict when a vertex of
// one's core is in, or next to, the other's.
#ifndef ZEROSET_KERNELS_DECIMATE_INDEPENDENT_SET_H
#define ZEROSET_KERNELS_DECIMATE_INDEPENDENT_SET_H

#include "runtime/kernels/decimate/cavity.h"

// No two edits have the same.
ZS_INLINE zs_u64 zs_claim_key(const zs_editing *editing, unsigned number) {
    return (zs_u64)editing->ballot << 42 | (zs_u64)editing->edits[number].priority << 32 |
           zs_scramble(number + editing->ballot * 0x61c88647U);
}

// Claims the core of a candidate that no chosen edit conflicts with.
ZS_INLINE void zs_claim_core(const zs_remeshing *work, unsigned item) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned number = work->editing.candidates[item];
    zs_edit *edit = &work->editing.edits[number];
    edit->is_measured = (unsigned char)work->editing.measures_first;
    if (edit->state == ZS_EDIT_CANDIDATE && edit->lowest == 0) {
        zs_refuse(work, edit);
    }
    if (edit->state != ZS_EDIT_CANDIDATE) {
        return;
    }
    zs_vertex *core[3];
    unsigned size = zs_core_size(edit->kind);
    for (unsigned member = 0; member < size; member++) {
        core[member] =
            &mesh->vertices[zs_origin(mesh, zs_core_edge(mesh, edit->kind, edit->edge, member))];
        if (core[member]->taken == work->editing.round) {
            return;
        }
    }
    for (unsigned member = 0; member < size; member++) {
        zs_atomic_max(&core[member]->claim, zs_claim_key(&work->editing, number));
    }
}

ZS_INLINE bool zs_has_best_claim(const zs_halfedge_mesh *mesh, const zs_edit *edit, zs_u64 key) {
    for (unsigned member = 0; member < zs_core_size(edit->kind); member++) {
        if (mesh->vertices[zs_origin(mesh, zs_core_edge(mesh, edit->kind, edit->edge, member))]
                .claim != key) {
            return false;
        }
    }
    for (unsigned member = 0; member < zs_core_size(edit->kind); member++) {
        ZS_EACH_OUTGOING(edge, mesh, zs_core_edge(mesh, edit->kind, edit->edge, member)) {
            if (mesh->vertices[zs_destination(mesh, edge)].claim > key) {
                return false;
            }
        }
    }
    return true;
}

// Flags the edits that have been chosen so far.
ZS_INLINE void zs_choose_edit(const zs_remeshing *work, unsigned item) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    unsigned number = work->editing.candidates[item];
    zs_edit *edit = &work->editing.edits[number];
    if (edit->state == ZS_EDIT_CANDIDATE &&
        zs_has_best_claim(mesh, edit, zs_claim_key(&work->editing, number))) {
        edit->state = ZS_EDIT_CHOSEN;
        unsigned short round = (unsigned short)work->editing.round;
        for (unsigned member = 0; member < zs_core_size(edit->kind); member++) {
            ZS_EACH_OUTGOING(edge, mesh, zs_core_edge(mesh, edit->kind, edit->edge, member)) {
                zs_atomic_put(&mesh->vertices[zs_destination(mesh, edge)].taken, round);
            }
        }
        zs_atomic_put(&mesh->vertices[zs_origin(mesh, edit->edge)].taken, round);
    }
    work->filter.flags[item] = edit->state == ZS_EDIT_CHOSEN;
}

#endif
