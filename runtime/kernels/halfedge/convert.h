// Loads an indexed mesh as half-edges, and packs what is left of it back into one.
#ifndef ZEROSET_KERNELS_HALFEDGE_CONVERT_H
#define ZEROSET_KERNELS_HALFEDGE_CONVERT_H

#include "runtime/kernels/remeshing.h"

ZS_INLINE void zs_load_vertex(const zs_remeshing *work, unsigned vertex) {
    zs_put_vertex(&work->mesh, vertex, work->indexed.positions[vertex], 0);
}

// The filter's flags hold the chains.
ZS_INLINE void zs_load_triangle(const zs_remeshing *work, unsigned triangle) {
    zs_put_triangle(&work->mesh, triangle, work->indexed.indices + 3 * (zs_u64)triangle);
    zs_chain_corners(&work->mesh, work->filter.flags, triangle);
}

ZS_INLINE void zs_pair_half_edges(const zs_remeshing *work, unsigned vertex) {
    unsigned open = zs_pair_outgoing(&work->mesh, work->filter.flags, vertex);
    if (open > 0) {
        zs_atomic_add(&work->counters->open_edges, open);
    }
}

ZS_INLINE void zs_flag_vertex(const zs_remeshing *work, unsigned item) {
    work->filter.flags[item] = zs_vertex_exists(&work->mesh, zs_filtered_item(work, item));
}

ZS_INLINE void zs_flag_triangle(const zs_remeshing *work, unsigned triangle) {
    work->filter.flags[triangle] = zs_triangle_exists(&work->mesh, triangle);
}

ZS_INLINE zs_u64 zs_seam_key(zs_xyz position) {
    return (zs_u64)zs_float_bits(position.x + 0.0f) << 32 | zs_float_bits(position.y + 0.0f);
}

// Notes the vertices of `indexed` that the next slab will have too.
ZS_INLINE void zs_note_seam_vertex(const zs_remeshing *work, unsigned vertex) {
    zs_xyz position = work->indexed.positions[vertex];
    if (position.z == work->seam_height) {
        zs_table_insert(&work->seam, zs_seam_key(position), vertex);
    }
}

// Flags the vertices that packing adds, and numbers those that the last slab has added.
ZS_INLINE void zs_flag_new_vertex(const zs_remeshing *work, unsigned vertex) {
    const zs_vertex *own = &work->mesh.vertices[vertex];
    bool at_seam = work->seam.size > 0 && own->flags & ZS_VERTEX_LOCKED &&
                   own->position.z == work->seam_height;
    work->numbers[vertex] =
        at_seam ? zs_table_find(&work->seam, zs_seam_key(own->position)) : ZS_NONE;
    work->filter.flags[vertex] = own->outgoing != ZS_NONE && work->numbers[vertex] == ZS_NONE;
}

// These two append to `indexed`, whose counts the host raises afterwards.
ZS_INLINE void zs_pack_vertex(const zs_remeshing *work, unsigned vertex) {
    if (work->filter.flags[vertex]) {
        unsigned number = work->indexed.vertex_count + zs_flagged_before(work, vertex);
        work->numbers[vertex] = number;
        work->indexed.positions[number] = zs_position(&work->mesh, vertex);
        if (work->indexed.quadrics) {
            work->indexed.quadrics[number] = work->editing.quadrics[vertex];
        }
    }
}

ZS_INLINE void zs_pack_triangle(const zs_remeshing *work, unsigned triangle) {
    if (work->filter.flags[triangle]) {
        zs_u64 number = work->indexed.triangle_count + zs_flagged_before(work, triangle);
        for (unsigned corner = 0; corner < 3; corner++) {
            work->indexed.indices[3 * number + corner] =
                work->numbers[work->mesh.triangles[triangle].origins[corner]];
        }
    }
}

#endif
