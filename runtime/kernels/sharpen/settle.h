// The mesher places a vertex as if the field were linear along its edge, which beside a crease it
// is not. A safeguarded Newton search finds the true crossing, and the normal there.
#ifndef ZEROSET_KERNELS_SHARPEN_SETTLE_H
#define ZEROSET_KERNELS_SHARPEN_SETTLE_H

#include "runtime/kernels/marching_cubes/normals.h"
#include "runtime/kernels/sharpen/bricks.h"
#include "runtime/kernels/sharpen/directions.h"
#include "runtime/kernels/sharpen/passes.h"

#define ZS_SETTLING_STEPS 12

// In cells.
#define ZS_NEAR_ENOUGH 2e-4f
#define ZS_SAFE_STEP 1e-3f // One this short is taken without reading the field again.

// Along a vertex's edge.
typedef struct zs_crossing_search {
    float at;
    float low; // The span that holds the crossing.
    float high;
    float least; // The nearest that the vertex may come to the edge's ends.
    float most;
} zs_crossing_search;

ZS_INLINE zs_crossing_search zs_begin_search(const zs_brick_grid *grid, zs_region brick,
                                             unsigned word, float point[3]) {
    zs_crossing_search search = {0, 0, 0, 0, 0};
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned sample = zs_first_sample(grid, brick, axis) + zs_vertex_word_sample(word, axis);
        point[axis] = zs_sample_coordinate(grid, axis, sample);
        if (axis == zs_vertex_word_axis(word)) {
            search.low = point[axis];
            search.high = zs_sample_coordinate(grid, axis, sample + 1);
        }
    }
    float margin = grid->margin * grid->cell;
    search.at = fmaf(zs_vertex_word_fraction(word), search.high - search.low, search.low);
    search.least = search.low + margin < search.at ? search.low + margin : search.at;
    search.most = search.high - margin > search.at ? search.high - margin : search.at;
    return search;
}

// Moves to the next guess. False if the field need not be read there.
ZS_INLINE bool zs_advance_search(zs_crossing_search *search, unsigned word, zs_dual reading,
                                 float cell, bool is_first) {
    float steepness = zs_xyz_length(zs_xyz_of(reading.dx, reading.dy, reading.dz));
    if (fabsf(reading.value) <= ZS_NEAR_ENOUGH * cell * steepness && steepness < ZS_INFINITY) {
        return false;
    }
    float at = search->at;
    bool is_above = zs_is_inside(reading.value) == (zs_vertex_word_outward(word) > 0);
    search->low = is_above ? at : search->low;
    search->high = is_above ? search->high : at;
    float rate = zs_component(reading.dx, reading.dy, reading.dz, zs_vertex_word_axis(word));
    float next = at - reading.value / rate;
    if (!(next >= search->low && next <= search->high)) {
        // The face that was read is not the one that is crossed, which the far end is likely to
        // see.
        next =
            is_first ? (is_above ? search->high : search->low) : (search->low + search->high) / 2;
    }
    search->at = next < search->least ? search->least : (next > search->most ? search->most : next);
    return fabsf(search->at - at) > ZS_SAFE_STEP * cell;
}

ZS_INLINE void zs_set_component(float point[3], unsigned axis, float coordinate) {
    for (unsigned i = 0; i < 3; i++) {
        point[i] = i == axis ? coordinate : point[i];
    }
}

ZS_INLINE void zs_settle_vertex(const zs_sharpening *work, zs_region brick, unsigned word,
                                zs_u64 vertex, zs_dual *registers) {
    float point[3];
    zs_crossing_search search = zs_begin_search(&work->grid, brick, word, point);
    zs_dual reading;
    ZS_ROLLED for (int step = 0;; step++) {
        zs_set_component(point, zs_vertex_word_axis(word), search.at);
        reading = zs_field_gradient(work->code, zs_region_tape(brick), point, registers);
        if (step == ZS_SETTLING_STEPS ||
            !zs_advance_search(&search, word, reading, work->grid.cell, step == 0)) {
            break;
        }
    }
    zs_set_component(point, zs_vertex_word_axis(word), search.at);
    zs_xyz_store(work->positions + 3 * vertex, zs_xyz_load(point));
    float normal[3];
    zs_vertex_normal(&work->grid, word, point, reading, normal);
    zs_xyz_store(work->normals + 3 * vertex, zs_xyz_load(normal));
    work->directions[vertex] = zs_direction_of(normal) | ZS_SETTLED;
}

// For a warp. The brick's vertices are also in the cells of the seven bricks below it, which the
// last share enlists, having least else to do.
ZS_INLINE void zs_settle_share(const zs_sharpening *work, unsigned item, zs_dual *registers) {
    unsigned rank = work->lists[ZS_SUSPECT_BRICKS][item / ZS_SETTLING_SHARES];
    unsigned share = item % ZS_SETTLING_SHARES;
    zs_brick_surface surface = work->surfaces[rank];
    zs_region brick = work->map.bricks[rank];
    unsigned first = zs_half_of(zs_sum_before(work->counts, rank), ZS_VERTICES);
    for (unsigned i = zs_warp_lane(); share == ZS_SETTLING_SHARES - 1 && i < 8;
         i += ZS_WARP_LANES) {
        zs_enlist(work, ZS_SEARCHED_BRICKS, zs_rank_below(work, brick, i));
    }
    for (unsigned i = share * ZS_WARP_LANES + zs_warp_lane(); i < surface.vertex_count;
         i += ZS_SETTLING_SHARES * ZS_WARP_LANES) {
        zs_settle_vertex(work, brick, surface.record[ZS_RECORD_ROW_WORDS + i], first + i,
                         registers);
    }
}

#endif
