// The first two passes: find the few bricks in which the field may not be smooth, and project their
// vertices onto the true surface.
#ifndef ZEROSET_KERNELS_SHARPEN_PROJECT_H
#define ZEROSET_KERNELS_SHARPEN_PROJECT_H

#include "runtime/kernels/marching_cubes/normals.h"
#include "runtime/kernels/sharpen/sharpening.h"

// Screening reads the field at a brick's corners. A crease that runs through the brick gives them
// different gradients. A detail that is too small for that leaves some vertex off the quadratic
// that the readings fit.

#define ZS_CORNERS 8
// Of the corners' gradients, as a share of their mean. The slightest crease spreads them by 0.2.
#define ZS_SMOOTH_SPREAD 0.14f
// Of a vertex from the quadratic, in cells. A smaller detail is hardly worth a crease.
#define ZS_SMOOTH_OFFSET 0.04f

// The field around the middle of a brick, by the cell.
typedef struct zs_quadratic {
    float value;
    float gradient[3];
    float squares[3];  // The factors of xx, yy and zz.
    float products[3]; // Of xy, yz and zx.
} zs_quadratic;

// Two slabs must project the vertices between them alike.
ZS_INLINE bool zs_is_always_projected(const zs_sharpening *work, zs_region brick) {
    return work->projects_all || brick.corner[2] == work->surface.grid.seam_layer ||
           (brick.corner[2] == 0 && work->surface.grid.first_layer > 0);
}

// The value is NaN, which no vertex fits, where the solid is capped or nothing need be read.
ZS_INLINE zs_dual zs_read_corner(const zs_sharpening *work, unsigned rank, unsigned corner,
                                 zs_reader reader) {
    const zs_brick_grid *grid = &work->surface.grid;
    zs_region brick = work->surface.map.bricks[rank];
    if (!work->surfaces[rank].record || zs_is_always_projected(work, brick)) {
        return zs_dual_make(ZS_NAN, 0, 0, 0);
    }
    float point[3];
    bool on_border = false;
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned sample =
            zs_first_sample(grid, brick, axis) + (corner >> axis & 1) * ZS_BRICK_CELLS;
        point[axis] = zs_sample_coordinate(grid, axis, sample);
        on_border |= sample == 0 || sample >= grid->cells[axis];
    }
    zs_dual reading = zs_read_tape(reader, zs_region_tape(brick), point);
    reading.value = on_border && zs_is_inside(reading.value) ? ZS_NAN : reading.value;
    return reading;
}

ZS_INLINE float zs_rate_along(zs_dual reading, unsigned axis) {
    return axis == 0 ? reading.dx : (axis == 1 ? reading.dy : reading.dz);
}

// The sum, over the brick's edges along one axis, of how much the rate along another grows.
ZS_INLINE float zs_rate_growth(const zs_dual *corners, unsigned along, unsigned axis) {
    float sum = 0;
    for (unsigned i = 0; i < ZS_CORNERS; i++) {
        sum += i >> along & 1 ? zs_rate_along(corners[i], axis) : -zs_rate_along(corners[i], axis);
    }
    return sum;
}

// A brick that the grid's end cuts short fits badly, and so is projected.
ZS_INLINE zs_quadratic zs_fit_quadratic(const zs_dual *corners, float cell) {
    const float half = ZS_BRICK_CELLS / 2.0f;
    zs_quadratic quadratic = {0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    for (unsigned i = 0; i < ZS_CORNERS; i++) {
        quadratic.value = fmaf(corners[i].value, 1.0f / ZS_CORNERS, quadratic.value);
        for (unsigned axis = 0; axis < 3; axis++) {
            quadratic.gradient[axis] =
                fmaf(zs_rate_along(corners[i], axis), cell / ZS_CORNERS, quadratic.gradient[axis]);
        }
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        float scale = cell / (ZS_CORNERS * half);
        quadratic.squares[axis] = zs_rate_growth(corners, axis, axis) * scale / 2;
        quadratic.products[axis] = zs_rate_growth(corners, (axis + 1) % 3, axis) * scale;
        quadratic.value -= quadratic.squares[axis] * (half * half);
    }
    return quadratic;
}

// The diagonal of the box that holds the gradients.
ZS_INLINE float zs_gradient_spread(const zs_dual *corners) {
    float sides[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        float least = zs_rate_along(corners[0], axis);
        float most = least;
        for (unsigned i = 1; i < ZS_CORNERS; i++) {
            least = zs_real_min(least, zs_rate_along(corners[i], axis));
            most = zs_real_max(most, zs_rate_along(corners[i], axis));
        }
        sides[axis] = most - least;
    }
    return zs_xyz_length(zs_xyz_load(sides));
}

ZS_INLINE float zs_quadratic_at_vertex(const zs_quadratic *quadratic, unsigned word) {
    float place[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        float sample = (float)zs_vertex_word_sample(word, axis) - ZS_BRICK_CELLS / 2.0f;
        place[axis] =
            axis == zs_vertex_word_axis(word) ? sample + zs_vertex_word_fraction(word) : sample;
    }
    float value = quadratic->value;
    for (unsigned axis = 0; axis < 3; axis++) {
        float rate = fmaf(quadratic->squares[axis], place[axis], quadratic->gradient[axis]);
        value =
            fmaf(fmaf(quadratic->products[axis], place[(axis + 1) % 3], rate), place[axis], value);
    }
    return value;
}

// Several threads may share a brick: each takes every `step`th vertex from its own `first`.
ZS_INLINE void zs_screen_brick(const zs_sharpening *work, unsigned rank, const zs_dual *corners,
                               unsigned first, unsigned step) {
    zs_brick_surface surface = work->surfaces[rank];
    unsigned *directions = work->directions + (unsigned)zs_sum_before(work->counts, rank);
    zs_quadratic quadratic = zs_fit_quadratic(corners, work->surface.grid.cell);
    float steepness = zs_xyz_length(zs_xyz_load(quadratic.gradient));
    if (!(steepness > 1e-15f && steepness < 1e15f && fabsf(quadratic.value) < ZS_INFINITY &&
          zs_gradient_spread(corners) * work->surface.grid.cell <= ZS_SMOOTH_SPREAD * steepness)) {
        zs_enlist(work, ZS_NONSMOOTH_BRICKS, first == 0 && surface.record ? rank : ZS_NONE);
        return;
    }
    float normal[3];
    zs_xyz_store(normal, zs_xyz_scale(zs_xyz_load(quadratic.gradient), 1 / steepness));
    unsigned direction = zs_direction_of(normal);
    float allowed = (ZS_SMOOTH_OFFSET + work->surface.grid.margin) * steepness;
    bool fits = true;
    for (unsigned i = first; i < surface.vertex_count; i += step) {
        unsigned word = zs_fetch_word(surface.record + ZS_RECORD_ROW_WORDS + i);
        fits &= fabsf(zs_quadratic_at_vertex(&quadratic, word)) <= allowed;
        directions[i] = direction;
    }
    zs_enlist(work, ZS_NONSMOOTH_BRICKS, fits ? ZS_NONE : rank);
}

// The mesher places a vertex as if the field were linear along its edge, which beside a crease it
// is not. Newton's method, safeguarded by bisection, finds the true crossing and the normal there.
// Unlike zs_project, it keeps the vertex on its edge, so that no triangle leaves its cell.

#define ZS_PROJECTION_STEPS 12 // Bisection alone would then be about near enough.

// In cells.
#define ZS_NEAR_ENOUGH 2e-4f // A tenth of the least margin at the ends of an edge.
#define ZS_SAFE_STEP 1e-3f   // One this short is taken without reading the field again.

// Along a vertex's edge.
typedef struct zs_root_search {
    float at;
    float low; // The span that holds the crossing.
    float high;
    float least; // The nearest that the vertex may come to the edge's ends.
    float most;
} zs_root_search;

ZS_INLINE void zs_set_component(float point[3], unsigned axis, float coordinate) {
    for (unsigned i = 0; i < 3; i++) {
        point[i] = i == axis ? coordinate : point[i];
    }
}

// Sets the point of the first reading.
ZS_INLINE zs_root_search zs_begin_search(const zs_brick_grid *grid, zs_region brick, unsigned word,
                                         float point[3]) {
    zs_root_search search = {0, 0, 0, 0, 0};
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
    zs_set_component(point, zs_vertex_word_axis(word), search.at);
    return search;
}

// Moves to the next guess. False if the field need not be read there.
ZS_INLINE bool zs_advance_search(zs_root_search *search, unsigned word, zs_dual reading, float cell,
                                 bool is_first) {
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

// Takes the reading at `point`, which follows so many `steps`, and moves the point. False if the
// search has ended.
ZS_INLINE bool zs_step_search(zs_root_search *search, unsigned word, int steps, zs_dual reading,
                              float cell, float point[3]) {
    bool goes_on =
        steps < ZS_PROJECTION_STEPS && zs_advance_search(search, word, reading, cell, steps == 0);
    zs_set_component(point, zs_vertex_word_axis(word), search->at);
    return goes_on;
}

ZS_INLINE void zs_put_projected(const zs_sharpening *work, unsigned word, zs_u64 vertex,
                                const float point[3], zs_dual reading) {
    work->positions[vertex] = zs_xyz_load(point);
    float normal[3];
    zs_vertex_normal(&work->surface.grid, word, point, reading, normal);
    work->normals[vertex] = zs_xyz_load(normal);
    work->directions[vertex] = zs_direction_of(normal) | ZS_PROJECTED;
}

// A brick's vertices are also in the cells of the seven bricks below it.
ZS_INLINE void zs_enlist_for_search(const zs_sharpening *work, zs_region brick, zs_lanes lanes) {
    for (unsigned i = lanes.own; i < 8; i += lanes.count) {
        zs_enlist(work, ZS_SEARCHED_BRICKS, zs_rank_below(work, brick, i));
    }
}

// For a warp of a GPU; a CPU takes a brick's vertices in batches. The last share enlists, having
// least else to do.
ZS_INLINE void zs_project_share(const zs_sharpening *work, unsigned item, zs_reader reader) {
    unsigned rank = work->lists[ZS_NONSMOOTH_BRICKS][item / ZS_PROJECTION_SHARES];
    zs_lanes warp = zs_lanes_of(ZS_WARP);
    unsigned share = item % ZS_PROJECTION_SHARES;
    zs_brick_surface surface = work->surfaces[rank];
    zs_region brick = work->surface.map.bricks[rank];
    unsigned first = zs_half_of(zs_sum_before(work->counts, rank), ZS_VERTICES);
    if (share == ZS_PROJECTION_SHARES - 1) {
        zs_enlist_for_search(work, brick, warp);
    }
    for (unsigned i = share * warp.count + warp.own; i < surface.vertex_count;
         i += ZS_PROJECTION_SHARES * warp.count) {
        unsigned word = surface.record[ZS_RECORD_ROW_WORDS + i];
        float point[3];
        zs_root_search search = zs_begin_search(&work->surface.grid, brick, word, point);
        zs_dual reading;
        ZS_ROLLED for (int steps = 0;; steps++) {
            reading = zs_read_tape(reader, zs_region_tape(brick), point);
            if (!zs_step_search(&search, word, steps, reading, work->surface.grid.cell, point)) {
                break;
            }
        }
        zs_put_projected(work, word, first + i, point, reading);
    }
}

#endif
