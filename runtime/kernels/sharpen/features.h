// Extended marching cubes (Kobbelt, Botsch, Schwanecke and Seidel, 2001): where the normals within
// a cell jump, a new vertex, the feature, goes where their tangent planes meet.
//
// The field is then read again close to it. So it also lands on a crease that curves, and is
// dropped where the surface only curves, or is not where it seemed.
#ifndef ZEROSET_KERNELS_SHARPEN_FEATURES_H
#define ZEROSET_KERNELS_SHARPEN_FEATURES_H

#include "runtime/kernels/sharpen/fans.h"

// The search of bricks' cells, for patches that may span a crease and for small components

ZS_INLINE bool zs_may_be_creased(const zs_sharpening *work, unsigned triangle) {
    unsigned directions[3];
    for (unsigned i = 0; i < 3; i++) {
        unsigned vertex = zs_fetch_word(work->indices + 3 * (zs_u64)triangle + i);
        directions[i] = zs_fetch_word(work->directions + vertex);
    }
    return zs_directions_differ(directions[0], directions[1]) ||
           zs_directions_differ(directions[1], directions[2]) ||
           zs_directions_differ(directions[2], directions[0]);
}

ZS_INLINE bool zs_has_corner(const unsigned *corners, unsigned triangles, unsigned vertex) {
    bool has = false;
    for (unsigned i = 0; i < 3 * triangles; i++) {
        has |= corners[i] == vertex;
    }
    return has;
}

#define ZS_ON_EDGE 0.105f // The sine of half a foldover's angle.

// For a patch that keeps its triangles. Of two that fold over, one stands on edge at each vertex
// that they share, or leans farther.
ZS_INLINE bool zs_may_be_folded(const zs_sharpening *work, unsigned first, unsigned triangles) {
    bool leans = false;
    for (unsigned i = 0; i < triangles; i++) {
        const unsigned *corners = work->indices + 3 * (zs_u64)(first + i);
        zs_xyz origin = work->positions[corners[0]];
        zs_xyz facing = zs_xyz_cross(zs_offset_between(work, origin, work->positions[corners[1]]),
                                     zs_offset_between(work, origin, work->positions[corners[2]]));
        for (unsigned j = 0; j < 3; j++) {
            leans |= zs_xyz_dot(facing, zs_normal_of(work, corners[j])) <
                     ZS_ON_EDGE * zs_xyz_length(facing);
        }
    }
    return leans;
}

// On a thin rod or a small ball, the normals within nearly every cell differ as across a crease.
// Most such patches are told apart without reading the field. On an arc, a chord makes the same
// angle with the normals at both ends; across a crease it does so only if both are equally far
// from that. Where all are, as on a symmetric part, the normals still fall into two groups.

#define ZS_ARC_ROUNDING 4e-3f // In cells: what the margins at the ends of two edges can do.
#define ZS_TIGHTEST_ARC 0.75f // The cosine between its ends: 41 degrees, on a radius of two cells.
#define ZS_BETWEEN_GROUPS 0.05f // Of the way from one extreme normal to the other.

ZS_CALLED bool zs_is_merely_curved(const zs_sharpening *work, unsigned first, unsigned triangles) {
    const unsigned *corners = work->indices + 3 * (zs_u64)first;
    zs_xyz places[ZS_MAX_OUTLINE];
    zs_xyz normals[ZS_MAX_OUTLINE];
    float least = 1;
    unsigned ends[2] = {0, 0};
    for (unsigned i = 0; i < triangles + 2; i++) {
        // A triangle after the first adds one vertex, which is its second corner.
        unsigned vertex = corners[i < 3 ? i : 3 * i - 5];
        places[i] = zs_offset_between(work, work->positions[corners[0]], work->positions[vertex]);
        normals[i] = zs_normal_of(work, vertex);
        for (unsigned j = 0; j < i; j++) {
            zs_xyz chord = zs_xyz_subtract(places[i], places[j]);
            float cosine = zs_xyz_dot(normals[i], normals[j]);
            if (!(fabsf(zs_xyz_dot(zs_xyz_add(normals[i], normals[j]), chord)) <= ZS_ARC_ROUNDING &&
                  cosine >= ZS_TIGHTEST_ARC)) {
                return false;
            }
            ends[0] = cosine < least ? j : ends[0];
            ends[1] = cosine < least ? i : ends[1];
            least = cosine < least ? cosine : least;
        }
    }
    zs_xyz turn = zs_xyz_subtract(normals[ends[1]], normals[ends[0]]);
    float whole = zs_xyz_dot(turn, turn);
    bool has_between = false;
    for (unsigned i = 0; i < triangles + 2; i++) {
        float part = zs_xyz_dot(zs_xyz_subtract(normals[i], normals[ends[0]]), turn);
        has_between |= part > ZS_BETWEEN_GROUPS * whole && part < (1 - ZS_BETWEEN_GROUPS) * whole;
    }
    return has_between && !zs_may_be_folded(work, first, triangles);
}

// Lists those patches of a cell that have one of the triangles whose bits are set in `creased`.
// Its patches share no vertex, and a triangle's first corner is one of an earlier triangle's.
ZS_INLINE void zs_list_patches(const zs_sharpening *work, unsigned first, unsigned end,
                               unsigned creased) {
    while (creased) {
        const unsigned *corners = work->indices + 3 * (zs_u64)first;
        unsigned count = 1;
        while (first + count < end && zs_has_corner(corners, count, corners[3 * count])) {
            count++;
        }
        bool is_listed =
            zs_count_bits_below(creased, count) > 0 && !zs_is_merely_curved(work, first, count);
        unsigned place = is_listed ? zs_atomic_add(&work->counters->patches, 1U) : ZS_NONE;
        if (place < work->patch_room) {
            work->patches[place].first_triangle = first;
            work->patches[place].count = count + 2;
        }
        first += count;
        creased >>= count;
    }
}

// Whether the surface crosses the edge that arrives along an axis at a cell's lowest corner.
ZS_INLINE bool zs_is_crossed_below(const zs_sharpening *work, unsigned rank, unsigned cell_word,
                                   unsigned axis) {
    unsigned start[3];
    for (unsigned i = 0; i < 3; i++) {
        start[i] = (zs_cell_word_sample(cell_word, i) - (i == axis)) % ZS_BRICK_CELLS;
    }
    if (zs_cell_word_sample(cell_word, axis) == 0) {
        rank = zs_rank_below(work, work->surface.map.bricks[rank], 1U << axis);
    }
    const zs_record_rows *rows =
        rank == ZS_NONE ? 0 : (const zs_record_rows *)work->surfaces[rank].record;
    return rows && rows->edges[8 * start[2] + start[1]] >> (8 * axis + start[0]) & 1;
}

// A small component encloses one sample, so the surface crosses all six edges there.
ZS_INLINE bool zs_may_have_small_component(const zs_sharpening *work, unsigned rank,
                                           unsigned cell_word) {
    unsigned near_corners = zs_cell_word_pattern(cell_word) & 0x17;
    bool is_enclosed = near_corners == 0x01 || near_corners == 0x16;
    ZS_ROLLED for (unsigned axis = 0; is_enclosed && axis < 3; axis++) {
        is_enclosed = zs_is_crossed_below(work, rank, cell_word, axis);
    }
    return is_enclosed;
}

ZS_INLINE void zs_search_cell(const zs_sharpening *work, unsigned rank, unsigned word,
                              unsigned first) {
    unsigned count = zs_cell_word_triangles(word);
    unsigned creased = 0;
    // Most cells have two, which are then fetched together.
    for (unsigned i = 0; i < count; i += 2) {
        unsigned next = i + 1 < count ? i + 1 : i;
        creased |= (unsigned)zs_may_be_creased(work, first + i) << i |
                   (unsigned)zs_may_be_creased(work, first + next) << next;
    }
    zs_list_patches(work, first, first + count, creased);
    if (zs_may_have_small_component(work, rank, word)) {
        zs_report_defect(work, work->indices[3 * (zs_u64)first]);
    }
}

// For a warp.
ZS_INLINE void zs_search_brick(const zs_sharpening *work, unsigned item) {
    zs_lanes warp = zs_lanes_of(ZS_WARP);
    unsigned rank = work->lists[ZS_SEARCHED_BRICKS][item];
    zs_brick_surface surface = work->surfaces[rank];
    unsigned running = zs_half_of(zs_sum_before(work->counts, rank), ZS_TRIANGLES);
    for (unsigned done = 0; done < surface.cell_count; done += warp.count) {
        unsigned cell = done + warp.own;
        unsigned word = cell < surface.cell_count
                            ? surface.record[ZS_RECORD_ROW_WORDS + surface.vertex_count + cell]
                            : 0;
        zs_search_cell(work, rank, word, zs_warp_reserve(&running, zs_cell_word_triangles(word)));
    }
}

// A patch's faces. Two or three of its vertices' tangent planes stand for them. From here on,
// places are in cells from the patch's first vertex.

// How far a third normal must lean along the crease of two others, for the three to be a corner.
#define ZS_CORNER_SINE 0.17f // 10 degrees, as for a crease.

#define ZS_CLEARANCE 2e-3f // Between a crease and a vertex: the least margin at an edge's ends.
#define ZS_OPPOSITE_FACES (-0.995f) // Below this cosine, they meet nowhere near.
#define ZS_SMOOTH_SIDE_WEIGHT 1e-3f // Beside a side across the crease. It counts if there is none.

// A face is read this share of the way from the feature to its vertex, where it has had little room
// to curve; and this much farther in, which is more than a good guess is off by.
#define ZS_TOWARD_VERTEX 0.15f
#define ZS_INTO_FACE 0.04f

typedef struct zs_tangent_plane {
    zs_xyz point;
    zs_xyz normal;
} zs_tangent_plane;

typedef struct zs_outline {
    zs_xyz origin;
    unsigned count;
    unsigned spanning; // A bit for each side.
    unsigned numbers[ZS_MAX_OUTLINE];
    zs_tangent_plane vertices[ZS_MAX_OUTLINE];
} zs_outline;

typedef struct zs_patch_faces {
    unsigned count;
    unsigned sampled; // So many have a vertex. A third may have been found beyond the patch.
    unsigned vertices[3];
    zs_tangent_plane planes[3]; // As near to the feature as they have been read.
} zs_patch_faces;

// Each of a patch's triangles after the first stands on a side of those before it, which runs from
// its first corner to its last.
ZS_INLINE void zs_trace_outline(const zs_sharpening *work, const zs_patch *patch,
                                unsigned outline[ZS_MAX_OUTLINE]) {
    const unsigned *corners = work->indices + 3 * (zs_u64)patch->first_triangle;
    for (unsigned i = 0; i < 3; i++) {
        outline[i] = corners[i];
    }
    for (unsigned count = 3; count < patch->count; count++) {
        corners += 3;
        unsigned place = count;
        for (; place > 1 && outline[place - 1] != corners[0]; place--) {
            outline[place] = outline[place - 1];
        }
        outline[place] = corners[1];
    }
}

ZS_INLINE void zs_load_outline(const zs_sharpening *work, const zs_patch *patch,
                               zs_outline *outline) {
    zs_trace_outline(work, patch, outline->numbers);
    outline->origin = work->positions[outline->numbers[0]];
    outline->count = patch->count;
    outline->spanning = 0;
    zs_tangent_plane *vertices = outline->vertices;
    for (unsigned i = 0; i < patch->count; i++) {
        vertices[i].point =
            zs_offset_between(work, outline->origin, work->positions[outline->numbers[i]]);
        vertices[i].normal = zs_normal_of(work, outline->numbers[i]);
    }
    for (unsigned i = 0; i < patch->count; i++) {
        zs_xyz next = vertices[zs_side_end(i, patch->count)].normal;
        outline->spanning |= (unsigned)zs_normals_span_crease(vertices[i].normal, next) << i;
    }
}

// Zero if the first two faces are parallel.
ZS_INLINE zs_xyz zs_crease_direction(const zs_patch_faces *faces) {
    return zs_xyz_unit(zs_xyz_cross(faces->planes[0].normal, faces->planes[1].normal),
                       zs_xyz_zero());
}

// The two vertices whose normals differ most, and a third if it makes a corner with them.
ZS_INLINE zs_patch_faces zs_choose_faces(const zs_outline *outline) {
    const zs_tangent_plane *vertices = outline->vertices;
    zs_patch_faces faces = {0};
    float least = ZS_INFINITY;
    for (unsigned i = 1; i < outline->count; i++) {
        for (unsigned j = 0; j < i; j++) {
            float cosine = zs_xyz_dot(vertices[i].normal, vertices[j].normal);
            cosine = cosine < ZS_OPPOSITE_FACES ? 1 : cosine;
            faces.vertices[0] = cosine < least ? i : faces.vertices[0];
            faces.vertices[1] = cosine < least ? j : faces.vertices[1];
            least = cosine < least ? cosine : least;
        }
    }
    faces.planes[0] = vertices[faces.vertices[0]];
    faces.planes[1] = vertices[faces.vertices[1]];
    zs_xyz direction = zs_crease_direction(&faces);
    float most = ZS_CORNER_SINE;
    for (unsigned i = 0; i < outline->count; i++) {
        float lean = fabsf(zs_xyz_dot(vertices[i].normal, direction));
        faces.vertices[2] = lean > most ? i : faces.vertices[2];
        most = lean > most ? lean : most;
    }
    faces.planes[2] = vertices[faces.vertices[2]];
    faces.count = faces.sampled = most > ZS_CORNER_SINE ? 3 : 2;
    return faces;
}

// By Cramer's rule; not finite if they do not meet in a point. zs_quadric_minimum would damp that
// case, but these faces are known to be apart, and it would move every feature's last bits.
ZS_INLINE zs_xyz zs_meet(zs_tangent_plane a, zs_tangent_plane b, zs_tangent_plane c) {
    zs_xyz across = zs_xyz_cross(b.normal, c.normal);
    zs_xyz sum = zs_xyz_scale(across, zs_xyz_dot(a.normal, a.point));
    sum = zs_xyz_along(sum, zs_xyz_cross(c.normal, a.normal), zs_xyz_dot(b.normal, b.point));
    sum = zs_xyz_along(sum, zs_xyz_cross(a.normal, b.normal), zs_xyz_dot(c.normal, c.point));
    return zs_xyz_scale(sum, 1 / zs_xyz_dot(a.normal, across));
}

// Midway between the sides that cross the crease, so that neighbours' features fall in order.
ZS_INLINE zs_xyz zs_anchor_of(const zs_outline *outline) {
    zs_xyz sum = {0, 0, 0};
    float total = 0;
    for (unsigned i = 0; i < outline->count; i++) {
        zs_xyz ends = zs_xyz_add(outline->vertices[i].point,
                                 outline->vertices[zs_side_end(i, outline->count)].point);
        float weight = outline->spanning >> i & 1 ? 1 : ZS_SMOOTH_SIDE_WEIGHT;
        sum = zs_xyz_along(sum, ends, weight / 2);
        total += weight;
    }
    return zs_xyz_scale(sum, 1 / total);
}

ZS_INLINE zs_xyz zs_place_feature(const zs_patch_faces *faces, zs_xyz anchor) {
    zs_tangent_plane across = {anchor, zs_crease_direction(faces)};
    return zs_meet(faces->planes[0], faces->planes[1],
                   faces->count == 3 ? faces->planes[2] : across);
}

// The unit vector that leads from the feature across one of the sampled faces, away from the other.
ZS_INLINE zs_xyz zs_into_face(const zs_outline *outline, const zs_patch_faces *faces, unsigned face,
                              zs_xyz feature) {
    zs_tangent_plane own = outline->vertices[faces->vertices[face]];
    zs_tangent_plane other = outline->vertices[faces->vertices[face == 0]];
    float concavity = zs_xyz_dot(zs_xyz_subtract(own.point, feature), other.normal) +
                      zs_xyz_dot(zs_xyz_subtract(other.point, feature), own.normal);
    zs_xyz aside = zs_xyz_along(other.normal, own.normal, -zs_xyz_dot(other.normal, own.normal));
    return zs_xyz_scale(zs_xyz_unit(aside, zs_xyz_zero()), concavity < 0 ? -1.0f : 1.0f);
}

// A point near the feature, on one of the sampled faces, whose vertex may be almost on the crease.
ZS_INLINE zs_xyz zs_point_on_face(const zs_outline *outline, const zs_patch_faces *faces,
                                  unsigned face, zs_xyz feature) {
    zs_xyz toward = zs_xyz_subtract(outline->vertices[faces->vertices[face]].point, feature);
    return zs_xyz_along(zs_xyz_along(feature, toward, ZS_TOWARD_VERTEX),
                        zs_into_face(outline, faces, face, feature), ZS_INTO_FACE);
}

// A curved crease is drawn as chords, and one could pass on the wrong side of a vertex that is all
// but on the crease. So the feature steps back from such a vertex.
ZS_INLINE zs_xyz zs_clear_of_vertices(const zs_outline *outline, const zs_patch_faces *faces,
                                      zs_xyz feature) {
    ZS_ROLLED for (unsigned face = 0; face < 2; face++) {
        zs_xyz inward = zs_into_face(outline, faces, face, feature);
        float room = ZS_CLEARANCE;
        for (unsigned i = 0; i < outline->count; i++) {
            zs_tangent_plane vertex = outline->vertices[i];
            float distance = zs_xyz_dot(zs_xyz_subtract(vertex.point, feature), inward);
            bool is_own = !zs_normals_span_crease(vertex.normal, faces->planes[face].normal);
            room = is_own && distance < room && distance > -ZS_CLEARANCE ? distance : room;
        }
        feature = zs_xyz_along(feature, inward, room - ZS_CLEARANCE);
    }
    return feature;
}

// Refining the feature against the field

#define ZS_PAIR 2              // The lanes of a patch, which take its readings two at a time.
#define ZS_REFINEMENTS 4       // Each is a step of Newton's method, so more seldom help.
#define ZS_SAME_READING 0.985f // The cosine between two of one face: within a crease's.

// In cells.
// From its patch. A sharper neighbour or edge is left blunt. The grid finds an edge that sharp in
// small components, and a fan that reached for it would run through them.
#define ZS_FARTHEST_CORNER 4.0f
#define ZS_FARTHEST_CREASE 2.0f
#define ZS_ON_SURFACE 0.02f // A guess that is farther off has found no feature.

typedef struct zs_patch_sample {
    zs_tangent_plane
        plane;      // Where the surface seems to be. The normal is zero if there is no telling.
    float distance; // From the point that was read. Never NaN.
} zs_patch_sample;

// It divides by the gradient's length in two steps, where zs_tangent_of takes one. The last bits of
// every feature depend on that.
ZS_INLINE zs_patch_sample zs_sample_near_patch(const zs_sharpening *work, zs_xyz origin, zs_xyz at,
                                               zs_dual reading) {
    const zs_surface *surface = &work->surface;
    zs_xyz gradient = zs_xyz_of(reading.dx, reading.dy, reading.dz);
    float size = fabsf(gradient.x) + fabsf(gradient.y) + fabsf(gradient.z);
    zs_tangent_sample seen = {{0, 0, 0}, reading.value < 0 ? -ZS_FAR : ZS_FAR};
    if (size > 1e-30f && size < 1e30f && fabsf(reading.value / size) < ZS_FAR) {
        gradient = zs_xyz_scale(gradient, 1 / size);
        float scale = 1 / zs_xyz_length(gradient);
        seen.normal = zs_xyz_scale(gradient, scale);
        seen.distance = reading.value / size * scale;
    }
    zs_tangent_sample cap = zs_cap_at(surface, at);
    seen = cap.distance > seen.distance ? cap : seen;
    float distance = seen.distance * surface->per_cell;
    zs_patch_sample sample = {
        {zs_xyz_along(zs_offset_between(work, origin, at), seen.normal, -distance), seen.normal},
        distance};
    return sample;
}

ZS_INLINE zs_xyz zs_fetch_xyz(zs_lanes pair, zs_xyz own, unsigned lane) {
    return zs_xyz_of(zs_warp_fetch(pair, own.x, lane), zs_warp_fetch(pair, own.y, lane),
                     zs_warp_fetch(pair, own.z, lane));
}

// The sample that one of a pair has.
ZS_INLINE zs_patch_sample zs_fetch_sample(zs_lanes pair, zs_patch_sample own, unsigned lane) {
    zs_patch_sample seen = {
        {zs_fetch_xyz(pair, own.plane.point, lane), zs_fetch_xyz(pair, own.plane.normal, lane)},
        zs_warp_fetch(pair, own.distance, lane)};
    return seen;
}

// The search for one patch's feature. Both of a pair have the same, and share its readings.
typedef struct zs_feature_search {
    zs_outline outline;
    zs_patch_faces faces;
    zs_xyz anchor;
    zs_xyz guess;
    zs_xyz seen_normals[3]; // In this round, toward each sampled face.
    zs_patch_sample seen_at_guess;
    zs_xyz feature;
    bool is_found;
    bool goes_on;
} zs_feature_search;

ZS_INLINE bool zs_is_same_face(zs_xyz a, zs_xyz b) {
    return zs_xyz_dot(a, b) > ZS_SAME_READING;
}

ZS_INLINE bool zs_is_within(zs_xyz a, zs_xyz b, float distance) {
    zs_xyz offset = zs_xyz_subtract(a, b);
    return zs_xyz_dot(offset, offset) <= distance * distance;
}

// A round reads toward each sampled face, and then at the guess.
ZS_INLINE bool zs_needs_reading(const zs_feature_search *search, unsigned reading) {
    return search->goes_on && reading <= search->faces.sampled;
}

// Where a reading is taken, in the model's own coordinates, and from which tape.
ZS_INLINE zs_tape zs_plan_reading(const zs_sharpening *work, const zs_feature_search *search,
                                  unsigned reading, float point[3]) {
    const zs_surface *surface = &work->surface;
    zs_xyz place = reading < search->faces.sampled
                       ? zs_point_on_face(&search->outline, &search->faces, reading, search->guess)
                       : search->guess;
    zs_xyz_store(point, zs_xyz_along(search->outline.origin, place, surface->grid.cell));
    return zs_tape_at(&surface->code, &surface->grid, &surface->map, surface->per_cell, point,
                      false);
}

// A reading replaces the plane of a face if it found that face.
ZS_INLINE void zs_note_reading(zs_feature_search *search, unsigned reading, zs_patch_sample seen) {
    zs_patch_faces *faces = &search->faces;
    if (reading == faces->sampled) {
        search->seen_at_guess = seen;
        return;
    }
    search->seen_normals[reading] = seen.plane.normal;
    if (zs_is_same_face(seen.plane.normal,
                        search->outline.vertices[faces->vertices[reading]].normal)) {
        faces->planes[reading] = seen.plane;
    }
}

ZS_INLINE void zs_take_readings(const zs_sharpening *work, zs_feature_search *search,
                                zs_reader reader) {
    zs_lanes pair = zs_lanes_of(ZS_PAIR);
    ZS_ROLLED for (unsigned first = 0; zs_warp_any(zs_needs_reading(search, first));
                   first += pair.count) {
        unsigned own = first + pair.own;
        zs_patch_sample own_sample = {{{0, 0, 0}, {0, 0, 0}}, 0};
        if (zs_needs_reading(search, own)) {
            float point[3];
            zs_tape tape = zs_plan_reading(work, search, own, point);
            own_sample = zs_sample_near_patch(work, search->outline.origin, zs_xyz_load(point),
                                              zs_read_tape(reader, tape, point));
        }
        for (unsigned member = 0; member < pair.count; member++) {
            zs_patch_sample seen = zs_fetch_sample(pair, own_sample, member);
            if (zs_needs_reading(search, first + member)) {
                zs_note_reading(search, first + member, seen);
            }
        }
    }
}

// Closer in, the normals of a surface that merely curves have drawn together.
ZS_INLINE bool zs_normals_jump(const zs_feature_search *search) {
    const zs_xyz *normals = search->seen_normals;
    return !zs_is_same_face(normals[0], normals[1]) ||
           (search->faces.sampled == 3 && !zs_is_same_face(normals[0], normals[2]));
}

// A guess that is off the surface is either at a corner that a curved face only seemed to make, or
// has run past a face that the patch does not touch.
ZS_INLINE void zs_reconsider_corner(zs_feature_search *search) {
    zs_patch_faces *faces = &search->faces;
    const zs_xyz *normals = search->seen_normals;
    zs_tangent_plane seen = search->seen_at_guess.plane;
    if (fabsf(search->seen_at_guess.distance) <= ZS_ON_SURFACE / 10) {
        return;
    }
    if (faces->sampled == 3) {
        bool is_curve =
            zs_is_same_face(normals[2], normals[0]) || zs_is_same_face(normals[2], normals[1]);
        faces->count = faces->sampled = is_curve ? 2 : 3;
    } else if (fabsf(zs_xyz_dot(seen.normal, zs_crease_direction(faces))) > ZS_CORNER_SINE) {
        faces->planes[2] = seen;
        faces->count = 3;
    }
}

ZS_INLINE void zs_guess_feature(zs_feature_search *search) {
    search->guess = zs_place_feature(&search->faces, search->anchor);
    search->goes_on = zs_is_within(search->guess, search->anchor, 4 * ZS_FARTHEST_CORNER);
}

// Keeps the last guess that was on the surface, or the next if that hardly differs.
ZS_INLINE void zs_judge_guess(zs_feature_search *search) {
    zs_xyz judged = search->guess;
    bool on_surface = fabsf(search->seen_at_guess.distance) <= ZS_ON_SURFACE;
    search->is_found = on_surface ? zs_normals_jump(search) : search->is_found;
    zs_reconsider_corner(search);
    zs_guess_feature(search);
    bool has_converged = zs_is_within(search->guess, judged, ZS_ON_SURFACE / 2);
    search->goes_on &= !has_converged;
    if (on_surface) {
        search->feature = has_converged ? search->guess : judged;
    }
}

ZS_INLINE void zs_begin_feature(const zs_sharpening *work, const zs_patch *patch,
                                zs_feature_search *search) {
    zs_lanes pair = zs_lanes_of(ZS_PAIR);
    zs_load_outline(work, patch, &search->outline);
    for (unsigned i = pair.own; i < search->outline.count; i += pair.count) {
        zs_select(&work->selections[ZS_PATCHED], ZS_VERTICES, search->outline.numbers[i]);
    }
    search->faces = zs_choose_faces(&search->outline);
    search->feature = search->anchor = zs_anchor_of(&search->outline);
    search->is_found = false;
    zs_guess_feature(search);
    search->goes_on &= search->outline.spanning != 0;
}

// Once the rounds are over. False if the patch has no feature.
ZS_INLINE bool zs_settle_feature(zs_feature_search *search) {
    if (search->is_found && search->faces.count == 2) {
        search->feature = zs_clear_of_vertices(&search->outline, &search->faces, search->feature);
    }
    float reach = search->faces.count == 2 ? ZS_FARTHEST_CREASE : ZS_FARTHEST_CORNER;
    return search->is_found && zs_is_within(search->feature, search->anchor, reach);
}

ZS_INLINE bool zs_is_on_sample(const zs_sharpening *work, unsigned axis, float coordinate) {
    return coordinate > work->surface.grid.origin[axis] &&
           coordinate == zs_sample_coordinate(&work->surface.grid, axis,
                                              zs_nearest_sample(work, axis, coordinate));
}

// A plain vertex is level with samples along two axes. A feature that would be is moved by one
// float, so that the two can never meet. Adding zero turns -0 into 0.
ZS_INLINE zs_xyz zs_off_grid_edges(const zs_sharpening *work, zs_xyz place) {
    float feature[3];
    const float position[3] = {place.x + 0.0f, place.y + 0.0f, place.z + 0.0f};
    bool was_level = false;
    for (unsigned axis = 0; axis < 3; axis++) {
        bool is_level = zs_is_on_sample(work, axis, position[axis]);
        feature[axis] = zs_bits_float(zs_float_bits(position[axis]) + (is_level && was_level));
        was_level |= is_level;
    }
    return zs_xyz_load(feature);
}

// Writes what the search has found.
ZS_INLINE void zs_end_feature(const zs_sharpening *work, unsigned item, zs_feature_search *search) {
    zs_patch *patch = &work->patches[item];
    const zs_outline *outline = &search->outline;
    bool is_found = zs_settle_feature(search);
    for (unsigned i = 0; i < ZS_MAX_OUTLINE; i++) {
        patch->outline[i] = i < outline->count ? outline->numbers[i] : ZS_NONE;
    }
    patch->spanning = is_found ? outline->spanning : 0;
    if (is_found) {
        patch->feature = zs_off_grid_edges(
            work, zs_xyz_along(outline->origin, search->feature, work->surface.grid.cell));
        zs_announce_fan(work, item);
    } else if (zs_may_be_folded(work, patch->first_triangle, patch->count - 2)) {
        zs_report_defect(work, outline->numbers[0]);
    }
}

// For a warp of a GPU, with an item for each pair. Those past the last patch only keep the others
// company. A CPU takes the same steps for many patches at once.
ZS_INLINE void zs_feature_patch(const zs_sharpening *work, unsigned item, zs_reader reader) {
    unsigned last = zs_patch_count(work) - 1;
    zs_feature_search search;
    zs_begin_feature(work, &work->patches[item < last ? item : last], &search);
    ZS_ROLLED for (int round = 0; round < ZS_REFINEMENTS && zs_warp_any(search.goes_on); round++) {
        zs_take_readings(work, &search, reader);
        if (search.goes_on) {
            zs_judge_guess(&search);
        }
    }
    if (item <= last && zs_lanes_of(ZS_PAIR).own == 0) {
        zs_end_feature(work, item, &search);
    }
}

#endif
