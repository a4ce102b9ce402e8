// Writes the mesh from the bricks' records: one warp for each brick.
#include "cuda/device/threads.cuh"

// One warp's shared memory.
struct emit_memory {
    zs_near_row near_rows[ZS_NEAR_ROWS];
    float coordinates[3 * ZS_BRICK_SIDE];
    union {
        float staging[3 * ZS_WARP];
        // For each triangle of a round of cells: its cell's place, and above that where its
        // corners start in the table of cases.
        unsigned triangles[ZS_MAX_CELL_TRIANGLES * ZS_WARP];
    };
};

struct neighbour {
    const unsigned *record; // NULL if it has no surface. Its rows are then never asked for.
    unsigned first_vertex;
};

ZS_INLINE neighbour find_neighbour(const zs_pipeline &pipeline, unsigned rank, unsigned direction) {
    unsigned other = __ldg(&pipeline.neighbours[8 * (size_t)rank + direction]);
    if (other == ZS_NONE) {
        return {};
    }
    return {pipeline.surfaces[other].record, (unsigned)zs_sum_before(pipeline.counts, other)};
}

ZS_INLINE neighbour neighbour_of_lane(neighbour own, unsigned lane) {
    return {(const unsigned *)__shfl_sync(ZS_ALL_LANES, (zs_u64)own.record, lane),
            __shfl_sync(ZS_ALL_LANES, own.first_vertex, lane)};
}

// All 64 rows of this brick, or of the next along X: two for each lane.
ZS_INLINE void copy_all_rows(neighbour owner, unsigned past_x, zs_near_row *near_rows) {
    if (owner.record) {
        const auto *rows = (const zs_record_rows *)owner.record;
        uint2 edges = __ldg((const uint2 *)rows->edges + zs_lane());
        ushort2 firsts = __ldg((const ushort2 *)rows->first_vertex + zs_lane());
        zs_near_row *pair = near_rows + zs_near_row_entry(past_x, zs_lane() % 4 * 2, zs_lane() / 4);
        pair[0] = {edges.x, owner.first_vertex + firsts.x};
        pair[zs_near_row_entry(0, 1, 0)] = {edges.y, owner.first_vertex + firsts.y};
    }
}

ZS_INLINE void copy_row(neighbour owner, unsigned past_x, unsigned y, unsigned z,
                        zs_near_row *near_rows) {
    if (owner.record) {
        near_rows[zs_near_row_entry(past_x, y, z)] =
            zs_near_row_of(owner.record, z % 8 * 8 + y % 8, owner.first_vertex);
    }
}

// Lane n has found the neighbour in direction n.
ZS_INLINE void gather_near_rows(neighbour found, zs_near_row *near_rows) {
    copy_all_rows(neighbour_of_lane(found, 0), 0, near_rows);
    copy_all_rows(neighbour_of_lane(found, 1), 1, near_rows);
    // Directions 2 and 3 have the rows at y = 8, and 4 and 5 those at z = 8: eight lanes for each.
    unsigned direction = 2 + zs_lane() / 8;
    unsigned along = zs_lane() % 8;
    copy_row(neighbour_of_lane(found, direction), direction % 2, direction < 4 ? 8 : along,
             direction < 4 ? along : 8, near_rows);
    if (zs_lane() == 6) {
        copy_row(found, 0, 8, 8, near_rows);
    }
}

ZS_INLINE void emit_vertices(zs_brick_surface surface, emit_memory &memory, float *positions) {
    const unsigned *words = surface.record + ZS_RECORD_ROW_WORDS + zs_lane();
#pragma unroll 1
    for (int left = surface.vertex_count; left > 0; left -= ZS_WARP) {
        unsigned word = zs_lane() < left ? __ldg(words) : 0;
        zs_write_vertex(memory.coordinates, word, memory.staging + 3 * zs_lane());
        zs_warp_store_triples(memory.staging, left, positions);
        words += ZS_WARP;
        positions += 3 * ZS_WARP;
    }
}

// Lists the triangles of one cell for each lane, and returns how many there are.
ZS_INLINE unsigned list_triangles(const zs_cell_case *cases, unsigned cell_word,
                                  unsigned *triangles) {
    constexpr unsigned corner_size = sizeof cases->corners[0];
    unsigned pattern = zs_cell_word_pattern(cell_word);
    unsigned own = __ldg(&cases[pattern].triangle_count);
    unsigned up_to_here = zs_warp_scan<zs_sum>(own);
    unsigned first = zs_cell_word_place(cell_word) | pattern * (unsigned)sizeof(zs_cell_case) << 16;
    for (unsigned i = 0; i < ZS_MAX_CELL_TRIANGLES; i++) {
        if (i < own) {
            triangles[up_to_here - own + i] = first + (3 * i * corner_size << 16);
        }
    }
    __syncwarp();
    return zs_from_last_lane(up_to_here);
}

// Three lanes for each triangle, so that the warp writes whole rows of memory.
ZS_INLINE void emit_triangles(const zs_cell_case *cases, zs_brick_surface surface,
                              emit_memory &memory, unsigned *indices) {
    constexpr unsigned at_once = ZS_WARP / 3;
    const unsigned *cells = surface.record + ZS_RECORD_ROW_WORDS + surface.vertex_count + zs_lane();
    const char *corners = (const char *)&cases->corners[zs_lane() % 3];
    unsigned first = zs_lane() < 3 * at_once ? zs_lane() / 3 : ZS_NONE;
    indices += zs_lane() % 3;
#pragma unroll 1
    for (int left = surface.cell_count; left > 0; left -= ZS_WARP, cells += ZS_WARP) {
        unsigned count =
            list_triangles(cases, zs_lane() < left ? __ldg(cells) : 0, memory.triangles);
#pragma unroll 1
        for (unsigned i = first; i < count; i += at_once) {
            unsigned triangle = memory.triangles[i];
            unsigned edge = __ldg((const unsigned short *)(corners + (triangle >> 16)));
            __stcs(&indices[3 * i], zs_edge_vertex(memory.near_rows, triangle + edge));
        }
        indices += 3 * count;
        __syncwarp();
    }
}

ZS_KERNEL_OF_WARPS(ZS_THREADS, 48) zs_emit(ZS_GIVEN zs_pipeline pipeline) {
    __shared__ emit_memory memories[ZS_WARPS];
    emit_memory &memory = memories[zs_warp_in_block()];
    unsigned count = zs_brick_count(pipeline, ZS_POOL_COUNT);
    for (unsigned rank = zs_warp_in_grid(); rank < count; rank += zs_warps_in_grid()) {
        zs_brick_surface surface = pipeline.surfaces[rank];
        zs_region brick = pipeline.map.bricks[rank];
        zs_u64 before = zs_sum_before(pipeline.counts, rank);
        neighbour found = find_neighbour(pipeline, rank, zs_lane() % 8);
        if (!surface.record) {
            continue;
        }
        // The rest of the record arrives while the rows are gathered.
        if (ZS_RECORD_ROW_WORDS + 8 * zs_lane() < zs_record_words(surface)) {
            asm volatile("prefetch.global.L2 [%0];"
                         :
                         : "l"(surface.record + ZS_RECORD_ROW_WORDS + 8 * zs_lane()));
        }
        if (zs_lane() < 3 * ZS_BRICK_SIDE) {
            memory.coordinates[zs_lane()] =
                zs_brick_coordinate(&pipeline.lattice, brick, zs_lane());
        }
        gather_near_rows(found, memory.near_rows);
        __syncwarp();
        emit_vertices(surface, memory, pipeline.positions + 3 * (before & 0xffffffff));
        emit_triangles(pipeline.cases, surface, memory, pipeline.indices + 3 * (before >> 32));
    }
}
