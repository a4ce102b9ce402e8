// Holds the mesh near samples of the surface, which keeps the tolerance the other way round.
//
// Each triangle answers for a list of samples, as in Hoppe, "Progressive meshes" (1996). An edit
// must leave those of its cavity near its fan, and then hands them on. The order of a list depends
// on timing, so no result may.
#ifndef ZEROSET_KERNELS_DECIMATE_SAMPLES_H
#define ZEROSET_KERNELS_DECIMATE_SAMPLES_H

#include "kernels/contour/subcells.h"
#include "kernels/decimate/collapse.h"

// A distance and whose it is, in one word that sorts by the distance.
ZS_INLINE zs_u64 zs_distance_key(float distance, unsigned number) {
    return (zs_u64)zs_float_bits(distance) << 32 | number;
}

ZS_INLINE float zs_key_distance(zs_u64 key) {
    return zs_bits_float((unsigned)(key >> 32));
}

// How near a sample the mesh must pass.
ZS_INLINE float zs_sample_reach(const zs_remeshing *work) {
    return ZS_DENSE_SHARE * work->tolerance;
}

ZS_INLINE float zs_distance_to(const zs_halfedge_mesh *mesh, unsigned triangle, zs_xyz point) {
    zs_xyz corners[3];
    zs_load_corners(mesh, 4 * triangle, corners);
    return zs_triangle_distance(point, corners[0], corners[1], corners[2]);
}

// Whether the mesh turns by over 45 degrees at a vertex.
ZS_INLINE bool zs_is_on_feature(const zs_halfedge_mesh *mesh, unsigned vertex) {
    if (zs_has_flag(mesh, vertex, ZS_VERTEX_LOCKED)) {
        return true;
    }
    zs_xyz first = zs_shape_at(mesh, mesh->vertices[vertex].outgoing).normal;
    ZS_EACH_OUTGOING(edge, mesh, mesh->vertices[vertex].outgoing) {
        if (zs_xyz_dot(zs_shape_at(mesh, edge).normal, first) < 0.7f) {
            return true;
        }
    }
    return false;
}

// Before any measured edit, the vertices are still on the surface. In a refined cell they are so
// many that only those on rims are kept.
ZS_INLINE void zs_keep_sample(const zs_remeshing *work, unsigned vertex) {
    zs_surface_sample sample = {zs_position(&work->mesh, vertex), ZS_NONE};
    bool is_kept = zs_vertex_exists(&work->mesh, vertex);
    if (is_kept && work->contouring.finest_side < ZS_CELL_UNITS &&
        zs_is_marked(work, sample.position, ZS_MARK_FAULT)) {
        is_kept = zs_is_on_feature(&work->mesh, vertex);
    }
    sample.position.x = is_kept ? sample.position.x : ZS_NAN;
    work->samples[work->sample_count + vertex] = sample;
}

// The key of the nearest triangle; or of any that is within `enough`.
ZS_CALLED zs_u64 zs_find_nearest(const zs_remeshing *work, zs_xyz point, float enough) {
    zs_u64 nearest = zs_distance_key(ZS_INFINITY, ZS_NONE);
    float reach = enough / 4;
    while (zs_key_distance(nearest) > reach && reach < ZS_FAR) {
        reach *= 4;
        zs_bvh_search search = zs_search_box(&work->bvh, zs_box_around(point, reach));
        for (unsigned triangle; zs_key_distance(nearest) > enough &&
                                (triangle = zs_next_triangle(&work->bvh, &search)) != ZS_NONE;) {
            zs_u64 key = zs_distance_key(zs_distance_to(&work->mesh, triangle, point), triangle);
            nearest = key < nearest ? key : nearest;
        }
    }
    return nearest;
}

// Gives one of the samples from `first_sample` on to its triangle.
ZS_INLINE void zs_attach_sample(const zs_remeshing *work, unsigned item) {
    unsigned number = work->first_sample + item;
    zs_surface_sample *sample = &work->samples[number];
    if (sample->position.x == sample->position.x) {
        unsigned triangle = (unsigned)zs_find_nearest(work, sample->position, work->tolerance / 4);
        sample->next = triangle == ZS_NONE
                           ? ZS_NONE
                           : zs_atomic_swap(&work->editing.states[triangle].samples, number);
    }
}

// The key of the place in a fan that is to answer for a sample: the first from `start` on that is
// within `enough`, or else the nearest.
ZS_CALLED zs_u64 zs_find_in_fan(const zs_xyz *ring, unsigned size, zs_xyz apex,
                                const zs_surface_sample *sample, unsigned start, float enough) {
    zs_u64 nearest = zs_distance_key(ZS_INFINITY, 0);
    ZS_ROLLED for (unsigned i = 0; i < size && zs_key_distance(nearest) > enough; i++) {
        unsigned place = (start + (i % 2 ? (i + 1) / 2 : size - i / 2)) % size;
        zs_u64 key = zs_distance_key(
            zs_triangle_distance(sample->position, ring[place], ring[place + 1], apex), place);
        nearest = key < nearest ? key : nearest;
    }
    return nearest;
}

// The vertices around a fan, from each half-edge of its boundary to the next.
ZS_INLINE void zs_load_fan_ring(const zs_halfedge_mesh *mesh, const zs_cavity *cavity,
                                zs_xyz ring[ZS_LARGEST_FAN + 1]) {
    for (unsigned place = 0; place < cavity->size; place++) {
        ring[place] = zs_position(mesh, zs_origin(mesh, cavity->boundary[place]));
        ring[place + 1] = zs_position(mesh, zs_destination(mesh, cavity->boundary[place]));
    }
}

// Whether a fan reaches all the samples that its cavity does. Each
// lane answers for some of the cavity's triangles.
ZS_CALLED bool zs_keeps_samples(const zs_remeshing *work, zs_lanes lanes, const zs_edit *edit,
                                const zs_cavity *cavity) {
    const zs_halfedge_mesh *mesh = &work->mesh;
    zs_xyz ring[ZS_LARGEST_FAN + 1];
    zs_load_fan_ring(mesh, cavity, ring);
    ZS_ROLLED for (unsigned place = lanes.own; place < cavity->size + 2; place += lanes.count) {
        unsigned triangle = zs_cavity_triangle(mesh, edit, cavity, place);
        for (unsigned number = triangle == ZS_NONE ? ZS_NONE
                                                   : work->editing.states[triangle].samples;
             number != ZS_NONE; number = work->samples[number].next) {
            const zs_surface_sample *sample = &work->samples[number];
            float reach = zs_sample_reach(work);
            float distance = zs_key_distance(
                zs_find_in_fan(ring, cavity->size, edit->apex, sample, place, reach));
            if (distance > reach && zs_distance_to(mesh, triangle, sample->position) <= reach) {
                return false;
            }
        }
    }
    return true;
}

// Takes the samples from a cavity that is about to be filled, and lists them by place in its fan.
ZS_INLINE void zs_sort_samples(const zs_remeshing *work, const zs_edit *edit,
                               const zs_cavity *cavity, unsigned lists[ZS_LARGEST_FAN]) {
    zs_xyz ring[ZS_LARGEST_FAN + 1];
    zs_load_fan_ring(&work->mesh, cavity, ring);
    for (unsigned place = 0; place < cavity->size; place++) {
        lists[place] = ZS_NONE;
    }
    for (unsigned place = 0; place < cavity->size + 2; place++) {
        unsigned triangle = zs_cavity_triangle(&work->mesh, edit, cavity, place);
        for (unsigned *first = triangle == ZS_NONE ? &triangle
                                                   : &work->editing.states[triangle].samples;
             *first != ZS_NONE;) {
            unsigned number = *first;
            zs_surface_sample *sample = &work->samples[number];
            unsigned *list = &lists[(unsigned)zs_find_in_fan(ring, cavity->size, edit->apex, sample,
                                                             place, zs_sample_reach(work))];
            *first = sample->next;
            sample->next = *list;
            *list = number;
        }
    }
}

#endif
