// A warp reduces one brick's samples to its record, as cells.h describes.
#pragma once

#include "cuda/device/threads.cuh"

// One warp's shared memory.
struct zs_brick_memory {
    float samples[ZS_BRICK_SAMPLES];
    zs_near_row rows[ZS_OWNED_ROWS];
    unsigned short cells[8 * ZS_OWNED_ROWS]; // Those that the surface passes through.
    unsigned short signs[ZS_SAMPLE_ROWS];
};

// The part of the pool of records that a warp has taken and not yet filled. Taking a chunk at a
// time keeps every warp of the GPU from queueing at one counter.
struct zs_record_space {
    zs_u64 next = 0;
    unsigned left = 0;

    // NULL if the pool is too small.
    __device__ unsigned *take(const zs_pipeline &pipeline, unsigned words) {
        if (words > left) {
            left = max(words, pipeline.record_chunk / 2 * 2); // Records are aligned to pairs.
            if (zs_lane() == 0) {
                next = atomicAdd(&pipeline.counters->used[ZS_POOL_RECORDS], (zs_u64)left);
            }
            next = __shfl_sync(ZS_ALL_LANES, next, 0);
        }
        next += words;
        left -= words;
        return next <= pipeline.capacity[ZS_POOL_RECORDS] ? pipeline.records + (next - words)
                                                          : nullptr;
    }
};

ZS_INLINE void zs_cap_samples(const zs_pipeline &pipeline, zs_region brick, float *samples) {
    bool clipped = false;
#pragma unroll 1
    for (unsigned i = zs_lane(); i < ZS_BRICK_SAMPLES; i += ZS_WARP) {
        clipped |= zs_cap_sample(&pipeline.lattice, brick, i, &samples[i]);
    }
    if (__any_sync(ZS_ALL_LANES, clipped) && zs_lane() == 0) {
        pipeline.counters->clipped = 1;
    }
    __syncwarp();
}

ZS_INLINE void zs_find_signs(zs_brick_memory &memory) {
    constexpr unsigned lanes = ZS_SAMPLE_ROWS / 3;
    if (zs_lane() < lanes) {
        for (unsigned turn = 0; turn < 3; turn++) {
            unsigned row = turn * lanes + zs_lane();
            unsigned signs = 0;
            for (unsigned x = ZS_BRICK_SIDE; x-- > 0;) {
                // Adding zero clears the sign of -0 and of NaN, which leaves it set only inside.
                float sample = __fadd_rn(memory.samples[row * ZS_BRICK_SIDE + x], 0);
                signs = __funnelshift_l(zs_float_bits(sample), signs, 1);
            }
            memory.signs[row] = signs;
        }
    }
    __syncwarp();
}

// Each lane takes two rows. Fills in the rows and the list of cells, and gives their counts.
ZS_INLINE zs_brick_surface zs_survey_rows(zs_brick_memory &memory, bool is_seam) {
    unsigned row = 2 * zs_lane();
    unsigned edges[2];
    unsigned cells = 0;
    for (unsigned i = 0; i < 2; i++) {
        zs_row_signs around = zs_signs_around(memory.signs, row + i);
        edges[i] = zs_row_edges(around, row + i, is_seam);
        cells |= zs_row_cells(around, row + i, is_seam) << 8 * i;
    }
    zs_brick_surface surface = {};
    if (!__any_sync(ZS_ALL_LANES, cells)) {
        return surface;
    }
    // Vertices in the low half, and cells in the high.
    unsigned own = zs_count_bits(edges[0]) + zs_count_bits(edges[1]) + (zs_count_bits(cells) << 16);
    unsigned up_to_here = zs_warp_scan<zs_sum>(own);
    unsigned first_vertex = (up_to_here - own) & 0xffff;
    memory.rows[row] = {edges[0], first_vertex};
    memory.rows[row + 1] = {edges[1], first_vertex + zs_count_bits(edges[0])};
    for (unsigned place = (up_to_here - own) >> 16; cells; cells &= cells - 1) {
        memory.cells[place++] = 8 * row + zs_lowest_bit(cells);
    }
    __syncwarp();
    unsigned totals = zs_from_last_lane(up_to_here);
    surface.vertex_count = totals & 0xffff;
    surface.cell_count = totals >> 16;
    return surface;
}

// Returns the number of triangles.
ZS_INLINE unsigned zs_write_record(const zs_pipeline &pipeline, const zs_brick_memory &memory,
                                   zs_brick_surface surface, bool is_seam, unsigned *record) {
    auto *rows = (zs_record_rows *)record;
    for (unsigned turn = 0; turn < ZS_OWNED_ROWS / ZS_WARP; turn++) {
        unsigned row = turn * ZS_WARP + zs_lane();
        rows->edges[row] = memory.rows[row].edges;
        rows->first_vertex[row] = memory.rows[row].first_vertex;
    }
    unsigned *vertices = record + ZS_RECORD_ROW_WORDS;
    unsigned triangles = 0;
#pragma unroll 1
    for (unsigned i = zs_lane(); i < surface.cell_count; i += ZS_WARP) {
        unsigned cell = memory.cells[i];
        zs_near_row row = memory.rows[cell / 8];
        unsigned pattern =
            zs_cell_pattern(zs_signs_around(memory.signs, cell / 8), cell % 8, is_seam);
        vertices[surface.vertex_count + i] = zs_cell_word(cell, pattern);
        triangles += __ldg(&pipeline.cases[pattern].triangle_count);
        zs_write_cell_vertices(memory.samples, cell, row.edges, pipeline.lattice.margin,
                               vertices + row.first_vertex);
    }
    return zs_warp_total(triangles);
}

// The whole warp calls this, once it has put the brick's samples in `memory`.
ZS_INLINE void zs_record_brick(const zs_pipeline &pipeline, unsigned rank, zs_region brick,
                               zs_brick_memory &memory, zs_record_space &space) {
    __syncwarp();
    if (zs_region_on_border(&pipeline.lattice, brick, 1)) {
        zs_cap_samples(pipeline, brick, memory.samples);
    }
    zs_find_signs(memory);
    bool is_seam = brick.corner[2] == pipeline.lattice.seam_layer;
    zs_brick_surface surface = zs_survey_rows(memory, is_seam);
    unsigned *record =
        surface.cell_count ? space.take(pipeline, zs_record_words(surface)) : nullptr;
    if (record) {
        surface.triangle_count = zs_write_record(pipeline, memory, surface, is_seam, record);
        surface.record = record;
    }
    if (zs_lane() == 0) {
        pipeline.surfaces[rank] = surface;
    }
    __syncwarp();
}
