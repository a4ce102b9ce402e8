// Finds the patches that span a crease, and the zone of triangles around them.
#ifndef ZEROSET_SHARP_PATCHES_H
#define ZEROSET_SHARP_PATCHES_H

#include "sharp/locate.h"
#include "sharp/masks.h"

// The vertices whose normals need no search for their brick.
typedef struct zs_own_vertices {
    unsigned first;
    unsigned count;
} zs_own_vertices;

ZS_INLINE bool zs_is_creased(const zs_sharpening *work, zs_own_vertices own, unsigned triangle) {
    zs_xyz normals[3];
    for (unsigned i = 0; i < 3; i++) {
        unsigned vertex = work->indices[3 * (zs_u64)triangle + i];
        normals[i] = vertex - own.first < own.count
                         ? zs_xyz_load(work->normals + 3 * (zs_u64)vertex)
                         : zs_normal_of(work, vertex);
    }
    return zs_normals_span_crease(normals[0], normals[1]) ||
           zs_normals_span_crease(normals[1], normals[2]) ||
           zs_normals_span_crease(normals[2], normals[0]);
}

// Takes triangles up to `end` while they are of one patch. The table of cases lists them so that
// each after the first stands on a side of those before it, from its first corner to its last.
ZS_INLINE unsigned zs_grow_outline(const zs_sharpening *work, unsigned first, unsigned end,
                                   unsigned outline[ZS_MAX_OUTLINE]) {
    const unsigned *corners = work->indices + 3 * (zs_u64)first;
    unsigned count = 3;
    for (unsigned i = 0; i < 3; i++) {
        outline[i] = corners[i];
    }
    for (corners += 3; first + count - 2 < end; corners += 3, count++) {
        unsigned side = 0;
        while (side < count && outline[side] != corners[0]) {
            side++;
        }
        if (side == count) {
            break;
        }
        for (unsigned i = count; i > side + 1; i--) {
            outline[i] = outline[i - 1];
        }
        outline[side + 1] = corners[1];
    }
    return count;
}

// `creased` has a bit for each of a cell's triangles, which run from `first` to `end`.
ZS_INLINE void zs_list_patches(const zs_sharpening *work, unsigned first, unsigned end,
                               unsigned creased) {
    while (creased) {
        unsigned outline[ZS_MAX_OUTLINE];
        unsigned count = zs_grow_outline(work, first, end, outline);
        unsigned place = zs_count_bits_below(creased, count - 2) > 0
                             ? zs_atomic_add(&work->counters->patches, 1U)
                             : ZS_NONE;
        if (place < work->patch_room) {
            zs_patch *patch = &work->patches[place];
            patch->first_triangle = first;
            patch->count = count;
            for (unsigned i = 0; i < count; i++) {
                patch->outline[i] = outline[i];
            }
        }
        for (unsigned i = 0; place != ZS_NONE && i < count; i++) {
            zs_mask_add(work, ZS_CORE_VERTICES, outline[i]);
        }
        first += count - 2;
        creased >>= count - 2;
    }
}

// The bricks that have a cell beside this one: a bit for each step of zs_enlist_neighbour.
ZS_INLINE unsigned zs_bricks_beside(unsigned cell_word) {
    unsigned steps = 1U << 13;
    for (unsigned axis = 0, stride = 1; axis < 3; axis++, stride *= 3) {
        unsigned place = zs_cell_word_sample(cell_word, axis);
        steps |= place == 0 ? steps >> stride : (place == ZS_BRICK_CELLS - 1 ? steps << stride : 0);
    }
    return steps;
}

ZS_INLINE bool zs_has_foreign_vertices(unsigned cell_word) {
    bool at_end = false;
    for (unsigned axis = 0; axis < 3; axis++) {
        at_end |= zs_cell_word_sample(cell_word, axis) == ZS_BRICK_CELLS - 1;
    }
    return at_end;
}

// For a team.
ZS_INLINE void zs_search_brick(const zs_sharpening *work, unsigned item) {
    unsigned rank = work->lists[ZS_SEARCHED_BRICKS][item];
    zs_brick_surface surface = work->surfaces[rank];
    zs_u64 before = zs_sum_before(work->counts, rank);
    bool is_suspect = work->screened[rank].is_suspect;
    zs_own_vertices own = {(unsigned)before, is_suspect ? surface.vertex_count : 0U};
    const unsigned *cells = surface.record + ZS_RECORD_ROW_WORDS + surface.vertex_count;
    unsigned running = (unsigned)(before >> 32);
    unsigned steps = 0;
    for (unsigned done = 0; done < surface.cell_count; done += ZS_TEAM) {
        unsigned cell = done + zs_team_member();
        unsigned word = cell < surface.cell_count ? cells[cell] : 0;
        unsigned count = work->cases[zs_cell_word_pattern(word)].triangle_count;
        unsigned first = zs_team_take(&running, count);
        unsigned creased = 0;
        for (unsigned i = 0; i < count && (is_suspect || zs_has_foreign_vertices(word)); i++) {
            creased |= (unsigned)zs_is_creased(work, own, first + i) << i;
        }
        zs_list_patches(work, first, first + count, creased);
        steps |= creased ? zs_bricks_beside(word) : 0;
    }
    steps = zs_team_or(steps);
    for (unsigned step = zs_team_member(); step < 27; step += ZS_TEAM) {
        if (steps >> step & 1) {
            zs_enlist_neighbour(work, ZS_ZONE_BRICKS, work->map.bricks[rank], step);
        }
    }
}

// For a team. The zone has every triangle at a vertex of a creased patch.
ZS_INLINE void zs_mark_zone(const zs_sharpening *work, unsigned item) {
    unsigned rank = work->lists[ZS_ZONE_BRICKS][item];
    unsigned first = (unsigned)(zs_sum_before(work->counts, rank) >> 32);
    for (unsigned i = zs_team_member(); i < work->surfaces[rank].triangle_count; i += ZS_TEAM) {
        unsigned corners[3];
        bool in_zone = false;
        for (unsigned j = 0; j < 3; j++) {
            corners[j] = work->indices[3 * (zs_u64)(first + i) + j];
            in_zone |= zs_mask_has(work, ZS_CORE_VERTICES, corners[j]);
        }
        if (in_zone) {
            zs_mask_add(work, ZS_ZONE_TRIANGLES, first + i);
            for (unsigned j = 0; j < 3; j++) {
                zs_mask_add(work, ZS_ZONE_VERTICES, corners[j]);
            }
        }
    }
}

#endif
