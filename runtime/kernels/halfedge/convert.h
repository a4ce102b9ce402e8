// Loads an indexed mesh as half-edges, and packs what is left of it back into one.
#ifndef ZEROSET_KERNELS_HALFEDGE_CONVERT_H
#define ZEROSET_KERNELS_HALFEDGE_CONVERT_H

#include "runtime/kernels/remeshing.h"

ZS_INLINE void zs_load_vertex(const zs_remeshing *work, unsigned vertex) {
    zs_vertex loaded = {work->indexed.positions[vertex], ZS_NONE, 0, 0, 0, 0};
    work->mesh.vertices[vertex] = loaded;
}

// Chains each vertex's outgoing half-edges, in any order, through the filter's flags.
ZS_INLINE void zs_load_triangle(const zs_remeshing *work, unsigned triangle) {
    const unsigned *corners = work->indexed.indices + 3 * (zs_u64)triangle;
    zs_triangle loaded = {
        {corners[0], corners[1], corners[2]}, {ZS_NONE, ZS_NONE, ZS_NONE}, {0, 0, 0}, 0};
    work->mesh.triangles[triangle] = loaded;
    for (unsigned edge = 4 * triangle; edge < 4 * triangle + 3; edge++) {
        work->filter.flags[edge] =
            zs_atomic_swap(&work->mesh.vertices[corners[edge % 4]].outgoing, edge);
    }
}

// The twin of a half-edge out of a vertex is the one that comes into it from the same neighbour.
ZS_INLINE void zs_pair_half_edges(const zs_remeshing *work, unsigned vertex) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    const unsigned *chain = work->filter.flags;
    zs_vertex *own = &mesh->vertices[vertex];
    unsigned least = ZS_NONE;
    for (unsigned edge = own->outgoing; edge != ZS_NONE; edge = chain[edge]) {
        unsigned neighbour = zs_destination(mesh, edge);
        unsigned other = own->outgoing;
        while (other != ZS_NONE && zs_opposite(mesh, other) != neighbour) {
            other = chain[other];
        }
        if (other == ZS_NONE) {
            own->flags |= ZS_VERTEX_LOCKED;
            zs_atomic_add(&work->counters->open_edges, 1U);
        } else {
            mesh->triangles[edge / 4].twins[edge % 4] = zs_previous(other);
        }
        least = edge < least ? edge : least;
    }
    own->outgoing = least;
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
