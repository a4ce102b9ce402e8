// Writes the mended draft back into the mesh, leaving the rest of that where it is.
//
// Every triangle of the zone, and every vertex that was removed, leaves a hole in the mesh's
// arrays. The draft's triangles and features fill those in order, and then go on the end. Should
// holes be left, as when crumbs were dropped, what is at the end of the array is moved into them.
#ifndef ZEROSET_SHARP_RESTORE_H
#define ZEROSET_SHARP_RESTORE_H

#include "sharp/masks.h"

// More than the draft has of either, so that the sum before the last item is the total.
ZS_INLINE unsigned zs_change_items(zs_zone_size zone) {
    unsigned vertices = zs_draft_vertices(zone);
    return 1 + (vertices > zs_draft_triangles(zone) ? vertices : zs_draft_triangles(zone));
}

// In the high half, whether that triangle of the draft is left. In the low half, whether that
// vertex is one of the zone's that was removed, or a feature that was not.
ZS_INLINE zs_u64 zs_draft_changes(const zs_sharpening *work, zs_zone_size zone, unsigned item) {
    const zs_draft *draft = &work->mender.draft;
    bool triangle = item < zs_draft_triangles(zone) && draft->tails[3 * item] != ZS_NO_INDEX;
    bool vertex = item < zs_draft_vertices(zone) &&
                  zs_draft_is(draft, item, ZS_VERTEX_REMOVED) == (item < zone.vertices);
    return (zs_u64)triangle << 32 | vertex;
}

// Of one of the mesh's arrays.
typedef struct zs_holes {
    bool of_vertices;
    unsigned count;
    unsigned fillers;
    unsigned old_length;
} zs_holes;

ZS_INLINE zs_holes zs_find_holes(const zs_sharpening *work, bool of_vertices) {
    zs_zone_size zone = work->counters->zone;
    zs_u64 totals = zs_sum_before(work->changes, zs_change_items(zone) - 1);
    unsigned removed = (unsigned)zs_sum_before(work->changes, zone.vertices);
    zs_holes vertices = {true, removed, (unsigned)totals - removed, work->vertex_count};
    zs_holes triangles = {false, zone.triangles, (unsigned)(totals >> 32), work->triangle_count};
    return of_vertices ? vertices : triangles;
}

ZS_INLINE unsigned zs_new_length(zs_holes holes) {
    return holes.old_length - holes.count + holes.fillers;
}

// The place of the hole with this number. After the last come the places past the old end.
ZS_INLINE unsigned zs_hole_place(const zs_sharpening *work, zs_holes holes, unsigned hole) {
    if (hole >= holes.count) {
        return holes.old_length + hole - holes.count;
    }
    if (!holes.of_vertices) {
        return work->homes[hole];
    }
    unsigned removed = zs_item_at_sum(work->changes, work->counters->zone.vertices, hole);
    return work->mender.draft.vertices[removed].number;
}

ZS_INLINE unsigned zs_holes_below(const zs_sharpening *work, zs_holes holes, unsigned place) {
    if (!holes.of_vertices) {
        return zs_mask_rank(work, ZS_ZONE_TRIANGLES, place);
    }
    return (unsigned)zs_sum_before(work->changes, zs_mask_rank(work, ZS_ZONE_VERTICES, place));
}

ZS_INLINE unsigned zs_restored_vertex(const zs_sharpening *work, zs_holes holes, unsigned vertex) {
    return vertex < work->counters->zone.vertices
               ? work->mender.draft.vertices[vertex].number
               : zs_hole_place(work, holes,
                               (unsigned)zs_sum_before(work->changes, vertex) - holes.count);
}

// Takes the draft's vertex and triangle with this number.
ZS_INLINE void zs_restore_item(const zs_sharpening *work, unsigned item) {
    const zs_draft *draft = &work->mender.draft;
    zs_holes vertices = zs_find_holes(work, true);
    zs_holes triangles = zs_find_holes(work, false);
    zs_u64 changes = zs_draft_changes(work, work->counters->zone, item);
    if (item >= work->counters->zone.vertices && (unsigned)changes) {
        zs_u64 place = zs_restored_vertex(work, vertices, item);
        zs_xyz_store(work->positions + 3 * place, zs_xyz_load(draft->vertices[item].position));
        zs_xyz_store(work->normals + 3 * place, zs_xyz_of(0, 0, 0));
    }
    if (changes >> 32) {
        unsigned filler = (unsigned)(zs_sum_before(work->changes, item) >> 32);
        zs_u64 place = zs_hole_place(work, triangles, filler);
        for (unsigned i = 0; i < 3; i++) {
            work->indices[3 * place + i] =
                zs_restored_vertex(work, vertices, draft->tails[3 * item + i]);
        }
    }
    if (item == 0) {
        work->counters->vertices = zs_new_length(vertices);
        work->counters->triangles = zs_new_length(triangles);
    }
}

// Where what is at a place goes when the holes are closed, or ZS_NONE if the place is an open hole.
ZS_INLINE unsigned zs_closed_place(const zs_sharpening *work, zs_holes holes, unsigned place) {
    unsigned below = zs_holes_below(work, holes, place);
    unsigned end = zs_new_length(holes);
    if (below >= holes.fillers && zs_holes_below(work, holes, place + 1) > below) {
        return ZS_NONE;
    }
    if (place < end) {
        return place;
    }
    unsigned earlier = (place - end) - (below - zs_holes_below(work, holes, end));
    return zs_hole_place(work, holes, holes.fillers + earlier);
}

// A closed surface loses two triangles with each vertex, and a crumb fewer. So the mesh has fewer
// vertices than it had whenever it has fewer triangles.
ZS_INLINE unsigned zs_closing_items(const zs_sharpening *work) {
    unsigned triangles = work->counters->triangles;
    unsigned items = triangles > work->triangle_count ? triangles : work->triangle_count;
    items = items > work->vertex_count ? items : work->vertex_count;
    return work->counters->vertices < work->vertex_count ? items : 0;
}

// Takes the mesh's vertex and triangle with this number. Only open holes are written to by others.
ZS_INLINE void zs_close_holes(const zs_sharpening *work, unsigned item) {
    zs_holes vertices = zs_find_holes(work, true);
    zs_holes triangles = zs_find_holes(work, false);
    unsigned vertex_end = zs_new_length(vertices);
    zs_u64 place = item >= vertex_end && item < vertices.old_length
                       ? zs_closed_place(work, vertices, item)
                       : ZS_NONE;
    if (place != ZS_NONE) {
        zs_xyz_store(work->positions + 3 * place, zs_mesh_position(work, item));
        zs_xyz_store(work->normals + 3 * place, zs_xyz_load(work->normals + 3 * (zs_u64)item));
    }
    place = item < zs_new_length(triangles) ? item : ZS_NONE;
    if (triangles.fillers < triangles.count && item < triangles.old_length) {
        place = zs_closed_place(work, triangles, item);
    }
    for (unsigned i = 0; place != ZS_NONE && i < 3; i++) {
        unsigned vertex = work->indices[3 * (zs_u64)item + i];
        work->indices[3 * place + i] =
            vertex < vertex_end ? vertex : zs_closed_place(work, vertices, vertex);
    }
}

#endif
