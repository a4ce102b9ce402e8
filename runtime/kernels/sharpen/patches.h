// Searches bricks' cells for patches that may span a crease, and for crumbs.
#ifndef ZEROSET_KERNELS_SHARPEN_PATCHES_H
#define ZEROSET_KERNELS_SHARPEN_PATCHES_H

#include "runtime/kernels/sharpen/bricks.h"
#include "runtime/kernels/sharpen/directions.h"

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
        unsigned place = zs_count_bits_below(creased, count) > 0
                             ? zs_atomic_add(&work->counters->patches, 1U)
                             : ZS_NONE;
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
        rank = zs_rank_below(work, work->map.bricks[rank], 1U << axis);
    }
    const zs_record_rows *rows =
        rank == ZS_NONE ? 0 : (const zs_record_rows *)work->surfaces[rank].record;
    return rows && rows->edges[8 * start[2] + start[1]] >> (8 * axis + start[0]) & 1;
}

// A crumb encloses one sample, so the surface crosses all six edges there.
ZS_INLINE bool zs_may_have_crumb(const zs_sharpening *work, unsigned rank, unsigned cell_word) {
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
    if (zs_may_have_crumb(work, rank, word)) {
        zs_report_trouble(work, work->indices[3 * (zs_u64)first]);
    }
}

// For a warp.
ZS_INLINE void zs_search_brick(const zs_sharpening *work, unsigned item) {
    unsigned rank = work->lists[ZS_SEARCHED_BRICKS][item];
    zs_brick_surface surface = work->surfaces[rank];
    unsigned running = zs_half_of(zs_sum_before(work->counts, rank), ZS_TRIANGLES);
    for (unsigned done = 0; done < surface.cell_count; done += ZS_WARP_LANES) {
        unsigned cell = done + zs_warp_lane();
        unsigned word = cell < surface.cell_count
                            ? surface.record[ZS_RECORD_ROW_WORDS + surface.vertex_count + cell]
                            : 0;
        zs_search_cell(work, rank, word, zs_warp_reserve(&running, zs_cell_word_triangles(word)));
    }
}

#endif
