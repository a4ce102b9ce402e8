// Holds the mesh near samples of the surface, which keeps the tolerance the other way round.
//
// Each triangle answers for a list of samples, as in Hoppe, "Progressive meshes" (1996). An edit
// must leave those of its cavity near its fan, and then hands them on. The order of a list depends
// on timing, so no result may.
#ifndef ZEROSET_KERNELS_DECIMATE_SAMPLES_H
#define ZEROSET_KERNELS_DECIMATE_SAMPLES_H

#include "runtime/kernels/decimate/collapse.h"

// Of the tolerance. The rest is for the surface past a rough sample, which the contour bevelled.
#define ZS_ROUGH_HOLD 0.55f

// How near a sample the mesh must pass.
ZS_INLINE float zs_sample_reach(const zs_remeshing *work) {
    return ZS_DENSE_SHARE * work->tolerance;
}

// How near an edit must leave it.
ZS_INLINE float zs_sample_hold(const zs_remeshing *work, const zs_surface_sample *sample) {
    return sample->is_rough ? ZS_ROUGH_HOLD * work->tolerance : zs_sample_reach(work);
}

// Gives a sample to a triangle near it.
ZS_CALLED void zs_attach(const zs_remeshing *work, unsigned number) {
    zs_surface_sample *sample = &work->samples[number];
    if (sample->position.x == sample->position.x) {
        unsigned triangle = (unsigned)zs_find_nearest(work, sample->position, work->tolerance / 4);
        sample->next = triangle == ZS_NONE
                           ? ZS_NONE
                           : zs_atomic_swap(&work->editing.states[triangle].samples, number);
    }
}

ZS_INLINE void zs_attach_sample(const zs_remeshing *work, unsigned item) {
    zs_attach(work, work->first_sample + item);
}

// Hands on the samples of a triangle that has been dropped with its component. Only if specks are
// promised does the mesh still answer for them.
ZS_INLINE void zs_hand_on_samples(const zs_remeshing *work, unsigned triangle) {
    if (zs_triangle_exists(&work->mesh, triangle)) {
        return;
    }
    for (unsigned *first = &work->editing.states[triangle].samples; *first != ZS_NONE;) {
        unsigned number = *first;
        zs_surface_sample *sample = &work->samples[number];
        *first = sample->next;
        sample->position.x = work->seeks_detail ? sample->position.x : ZS_NAN;
        zs_attach(work, number);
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

// Goes through a lane's share of the samples of a cavity.
typedef struct zs_sample_walk {
    zs_lanes subgroups; // Each takes some of the triangles,
    zs_lanes lanes;     // and its lanes take their samples in turn.
    unsigned place;
    unsigned triangle;
    unsigned next;
    unsigned turn;
} zs_sample_walk;

ZS_INLINE zs_sample_walk zs_begin_samples(zs_lanes all) {
    zs_lanes subgroups = zs_subgroups_of(all, 16);
    zs_sample_walk walk = {subgroups,
                           zs_own_subgroup(all, subgroups),
                           subgroups.own - subgroups.count,
                           ZS_NONE,
                           ZS_NONE,
                           0};
    return walk;
}

// NULL when there are no more.
ZS_INLINE zs_surface_sample *zs_next_sample(const zs_remeshing *work, const zs_edit *edit,
                                            const zs_cavity *cavity, zs_sample_walk *walk) {
    for (;;) {
        while (walk->next != ZS_NONE) {
            zs_surface_sample *sample = &work->samples[walk->next];
            walk->next = sample->next;
            if (walk->turn++ % walk->lanes.count == walk->lanes.own) {
                return sample;
            }
        }
        walk->place += walk->subgroups.count;
        if (walk->place >= zs_cavity_places(cavity)) {
            return 0;
        }
        walk->triangle = zs_cavity_triangle(edit, cavity, walk->place);
        walk->next =
            walk->triangle == ZS_NONE ? ZS_NONE : work->editing.states[walk->triangle].samples;
    }
}

// Whether a fan holds all the samples that its cavity does, of this lane's share.
ZS_CALLED bool zs_keeps_samples(const zs_remeshing *work, const zs_edit *edit,
                                const zs_cavity *cavity) {
    zs_xyz ring[ZS_LARGEST_FAN + 1];
    zs_load_fan_ring(&work->mesh, cavity, ring);
    zs_sample_walk walk = zs_begin_samples(zs_lanes_of(work->lanes));
    for (const zs_surface_sample *sample; (sample = zs_next_sample(work, edit, cavity, &walk));) {
        float hold = zs_sample_hold(work, sample);
        float distance = zs_key_distance(
            zs_find_in_fan(ring, cavity->size, edit->apex, sample, walk.place, hold));
        // A repair needs all the room that there is.
        float most = work->editing.is_stuck                    ? 1.5f * zs_sample_reach(work)
                     : work->editing.goal >= ZS_GOAL_SUBDIVIDE ? zs_sample_reach(work)
                                                               : hold;
        float before =
            distance > most ? zs_distance_to(&work->mesh, walk.triangle, sample->position) : 0;
        if (distance > zs_greater(before, most) && before <= zs_sample_reach(work)) {
            return false;
        }
    }
    return true;
}

// Gives each sample of a chosen edit's cavity its place in the fan.
ZS_INLINE void zs_place_samples(const zs_remeshing *work, const zs_edit *edit,
                                const zs_cavity *cavity) {
    zs_xyz ring[ZS_LARGEST_FAN + 1];
    zs_load_fan_ring(&work->mesh, cavity, ring);
    zs_sample_walk walk = zs_begin_samples(zs_lanes_of(work->lanes));
    for (zs_surface_sample *sample; (sample = zs_next_sample(work, edit, cavity, &walk));) {
        sample->place = (unsigned char)zs_find_in_fan(ring, cavity->size, edit->apex, sample,
                                                      walk.place, zs_sample_hold(work, sample));
    }
}

// Takes the samples from a cavity that is about to be filled, and lists them by that place.
ZS_INLINE void zs_sort_samples(const zs_remeshing *work, const zs_edit *edit,
                               const zs_cavity *cavity, unsigned lists[ZS_LARGEST_FAN]) {
    for (unsigned place = 0; place < cavity->size; place++) {
        lists[place] = ZS_NONE;
    }
    for (unsigned place = 0; place < zs_cavity_places(cavity); place++) {
        unsigned triangle = zs_cavity_triangle(edit, cavity, place);
        for (unsigned *first = triangle == ZS_NONE ? &triangle
                                                   : &work->editing.states[triangle].samples;
             *first != ZS_NONE;) {
            unsigned number = *first;
            zs_surface_sample *sample = &work->samples[number];
            *first = sample->next;
            sample->next = lists[sample->place];
            lists[sample->place] = number;
        }
    }
}

#endif
