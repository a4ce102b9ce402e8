// Writes the mesh from the bricks' records: one warp for each brick.
#include "cuda/device/threads.cuh"

// One warp's shared memory.
struct emit_memory {
    zs_near_row near_rows[ZS_NEAR_ROWS];
    union {
        float staging[3 * ZS_WARP];
        // For each triangle of a round of cells: its cell's place, and where its corners start
        // in the table of cases.
        unsigned triangles[ZS_MAX_CELL_TRIANGLES * ZS_WARP];
    };
};

// The first eight lanes each find one neighbour, and then all lanes fetch rows.
ZS_INLINE void gather_near_rows(const zs_pipeline &pipeline, zs_region brick,
                                zs_near_row *near_rows) {
    unsigned owner = zs_neighbour_rank(&pipeline.lattice, &pipeline.map, brick, zs_lane() % 8);
    const unsigned *record = owner == ZS_NONE ? nullptr : pipeline.surfaces[owner].record;
    unsigned first_vertex = owner == ZS_NONE ? 0 : (unsigned)zs_sum_before(pipeline.counts, owner);
    unsigned offset = record ? (unsigned)(record - pipeline.records) : ZS_NONE;
#pragma unroll
    for (unsigned first = 0; first < ZS_NEAR_ROWS; first += ZS_WARP) {
        unsigned entry = first + zs_lane();
        unsigned row = 0;
        unsigned direction = zs_near_row_owner(entry, &row);
        unsigned owner_offset = __shfl_sync(ZS_ALL_LANES, offset, direction);
        unsigned owner_vertex = __shfl_sync(ZS_ALL_LANES, first_vertex, direction);
        if (entry < ZS_NEAR_ROWS && owner_offset != ZS_NONE) {
            near_rows[entry] = zs_near_row_of(pipeline.records + owner_offset, row, owner_vertex);
        }
    }
}

ZS_INLINE void emit_vertices(const zs_lattice &lattice, zs_region brick, zs_brick_surface surface,
                             float *staging, float *positions) {
    const unsigned *words = surface.record + ZS_RECORD_ROW_WORDS;
#pragma unroll 1
    for (unsigned first = 0; first < surface.vertex_count; first += ZS_WARP) {
        unsigned left = surface.vertex_count - first;
        unsigned word = zs_lane() < left ? __ldg(&words[first + zs_lane()]) : 0;
        float position[3];
        for (unsigned axis = 0; axis < 3; axis++) {
            position[axis] = zs_vertex_coordinate(&lattice, brick, word, axis);
        }
        zs_warp_store_triples(position, left, staging, positions + 3 * first);
    }
}

// Lists the triangles of one cell for each lane, and returns how many there are.
ZS_INLINE unsigned list_triangles(const zs_cell_case *cases, unsigned cell_word,
                                  unsigned *triangles) {
    constexpr unsigned case_size = sizeof(zs_cell_case) / sizeof(unsigned short);
    unsigned pattern = zs_cell_word_pattern(cell_word);
    unsigned own = __ldg(&cases[pattern].triangle_count);
    unsigned up_to_here = zs_warp_scan<zs_sum>(own);
    for (unsigned i = 0; i < ZS_MAX_CELL_TRIANGLES; i++) {
        if (i < own) {
            triangles[up_to_here - own + i] =
                zs_cell_word_place(cell_word) | (pattern * case_size + 3 * i) << 16;
        }
    }
    __syncwarp();
    return zs_from_last_lane(up_to_here);
}

// One lane for each index, so that the warp writes whole rows of memory.
ZS_INLINE void emit_triangles(const zs_cell_case *cases, zs_brick_surface surface,
                              emit_memory &memory, unsigned *indices) {
    const unsigned *cells = surface.record + ZS_RECORD_ROW_WORDS + surface.vertex_count;
    const auto *edge_codes = (const unsigned short *)cases;
#pragma unroll 1
    for (unsigned first = 0; first < surface.cell_count; first += ZS_WARP) {
        unsigned cell = first + zs_lane();
        unsigned word = cell < surface.cell_count ? __ldg(&cells[cell]) : 0;
        unsigned corners = 3 * list_triangles(cases, word, memory.triangles);
#pragma unroll 1
        for (unsigned corner = zs_lane(); corner < corners; corner += ZS_WARP) {
            unsigned triangle = memory.triangles[corner / 3];
            unsigned edge = __ldg(&edge_codes[(triangle >> 16) + corner % 3]);
            indices[corner] = zs_edge_vertex(memory.near_rows, triangle + edge);
        }
        indices += corners;
        __syncwarp();
    }
}

ZS_KERNEL(ZS_THREADS) zs_emit(ZS_GIVEN zs_pipeline pipeline) {
    __shared__ emit_memory memories[ZS_WARPS];
    emit_memory &memory = memories[zs_warp_in_block()];
    unsigned count = zs_brick_count(pipeline, ZS_POOL_COUNT);
    for (unsigned rank = zs_warp_in_grid(); rank < count; rank += zs_warps_in_grid()) {
        zs_brick_surface surface = pipeline.surfaces[rank];
        zs_region brick = pipeline.map.bricks[rank];
        zs_u64 before = zs_sum_before(pipeline.counts, rank);
        if (surface.record) {
            gather_near_rows(pipeline, brick, memory.near_rows);
            emit_vertices(pipeline.lattice, brick, surface, memory.staging,
                          pipeline.positions + 3 * (before & 0xffffffff));
            emit_triangles(pipeline.cases, surface, memory, pipeline.indices + 3 * (before >> 32));
        }
    }
}
