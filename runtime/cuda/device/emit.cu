// Writes the mesh from the bricks' records: one warp for each brick.
#include "runtime/cuda/device/threads.cuh"

constexpr unsigned ROUND_TRIANGLES = ZS_MAX_CELL_TRIANGLES * ZS_WARP; // From a cell for each lane.
constexpr unsigned LISTED_TRIANGLES = 416;

// One warp's shared memory.
struct emit_memory {
    zs_near_row near_rows[ZS_NEAR_ROWS];
    float coordinates[3 * ZS_BRICK_SIDE];
    // For each triangle: its cell's place, and above that where its corners start in the table of
    // cases.
    unsigned triangles[LISTED_TRIANGLES];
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

ZS_INLINE zs_near_row read_row(neighbour owner, unsigned row) {
    const auto *rows = (const zs_record_rows *)owner.record;
    if (!rows) {
        return {};
    }
    return {__ldg(&rows->edges[row]), owner.first_vertex + __ldg(&rows->first_vertex[row])};
}

// Lane n has found the neighbour in direction n. All is read before any is stored, so that the
// warp waits for memory once.
ZS_INLINE void gather_near_rows(neighbour found, zs_near_row *near_rows) {
    unsigned along = zs_lane() % 8;
    // This brick and the next along X have 64 rows each, which alternate in the table.
    neighbour beside = neighbour_of_lane(found, zs_lane() % 2);
    zs_near_row inner[4];
    for (unsigned turn = 0; turn < 4; turn++) {
        inner[turn] = read_row(beside, 16 * turn + zs_lane() / 2);
    }
    // Directions 2 and 3 have the rows at y = 8, and 4 and 5 those at z = 8: eight lanes for each.
    unsigned direction = 2 + zs_lane() / 8;
    zs_near_row outer =
        read_row(neighbour_of_lane(found, direction), direction < 4 ? 8 * along : along);
    zs_near_row last = read_row(zs_lane() == 6 ? found : neighbour{}, 0);

    for (unsigned turn = 0; turn < 4; turn++) {
        near_rows[zs_near_row_entry(zs_lane() % 2, zs_lane() / 2 % 8, 2 * turn + zs_lane() / 16)] =
            inner[turn];
    }
    near_rows[zs_near_row_entry(direction % 2, direction < 4 ? 8 : along,
                                direction < 4 ? along : 8)] = outer;
    if (zs_lane() == 6) {
        near_rows[zs_near_row_entry(0, 8, 8)] = last;
    }
}

// Writes part(item, 0) to part(item, 2) for each of `count` items. Each store of the warp fills one
// line of the cache, which it takes at twice the rate of parts of two.
template <class T, class Part>
ZS_INLINE void store_triples(T *destination, unsigned count, Part part) {
    unsigned skew = (unsigned)(size_t)destination / sizeof(T) % ZS_WARP;
    // Counted from one round before the start, so that it is never negative.
    unsigned ahead = 3 * ZS_WARP + zs_lane() - skew;
    unsigned items[3];
    unsigned parts[3];
    for (unsigned i = 0; i < 3; i++) {
        items[i] = (ahead + i * ZS_WARP) / 3 - ZS_WARP;
        parts[i] = (ahead + i * ZS_WARP) % 3;
    }
    destination += (int)(zs_lane() - skew);
#pragma unroll 1
    for (unsigned first = 0; 3 * first < 3 * count + skew; first += ZS_WARP) {
        T values[3];
        for (unsigned i = 0; i < 3; i++) {
            values[i] = part(min(first + items[i], count - 1), parts[i]);
        }
        for (unsigned i = 0; i < 3; i++) {
            if (first + items[i] < count) {
                __stcs(&destination[i * ZS_WARP], values[i]);
            }
        }
        destination += 3 * ZS_WARP;
    }
}

// Lists the triangles of one cell for each lane, and returns how many there are.
ZS_INLINE unsigned list_triangles(unsigned cell_word, unsigned *triangles) {
    constexpr unsigned triangle_size = 3 * sizeof(zs_cell_case::corners[0]);
    unsigned own = zs_cell_word_triangles(cell_word);
    unsigned up_to_here = zs_warp_scan<zs_sum>(own);
    unsigned first = zs_cell_word_place(cell_word) |
                     zs_cell_word_pattern(cell_word) * (unsigned)sizeof(zs_cell_case) << 16;
    unsigned *listed = triangles + (up_to_here - own);
    for (unsigned i = 0; i < ZS_MAX_CELL_TRIANGLES; i++) {
        if (i < own) {
            listed[i] = first + (i * triangle_size << 16);
        }
    }
    return zs_from_last_lane(up_to_here);
}

ZS_INLINE unsigned read_cell(zs_brick_surface surface, unsigned first) {
    const unsigned *cells = surface.record + ZS_RECORD_ROW_WORDS + surface.vertex_count;
    return first + zs_lane() < surface.cell_count ? __ldg(&cells[first + zs_lane()]) : 0;
}

ZS_INLINE void emit_triangles(const zs_cell_case *cases, zs_brick_surface surface,
                              emit_memory &memory, unsigned *indices) {
    auto corner_of = [&](unsigned listed, unsigned corner) {
        unsigned triangle = memory.triangles[listed];
        const char *corners = (const char *)cases + ((triangle >> 16) + 2 * corner);
        return zs_edge_vertex(memory.near_rows, triangle + __ldg((const unsigned short *)corners));
    };
#pragma unroll 1
    for (unsigned first = 0; first < surface.cell_count;) {
        unsigned count = 0;
#pragma unroll 1
        do {
            count += list_triangles(read_cell(surface, first), memory.triangles + count);
            first += ZS_WARP;
        } while (first < surface.cell_count && count + ROUND_TRIANGLES <= LISTED_TRIANGLES);
        __syncwarp();
        if (count > 0) {
            store_triples(indices, count, corner_of);
        }
        indices += 3 * count;
        __syncwarp();
    }
}

// Starts bringing a record's words into the cache, without waiting for them.
ZS_INLINE void prefetch_words(zs_brick_surface surface) {
    constexpr unsigned sector = 8;
    if (ZS_RECORD_ROW_WORDS + sector * zs_lane() < zs_record_words(surface)) {
        asm volatile("prefetch.global.L1 [%0];"
                     :
                     : "l"(surface.record + ZS_RECORD_ROW_WORDS + sector * zs_lane()));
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
        prefetch_words(surface);
        if (zs_lane() < 3 * ZS_BRICK_SIDE) {
            memory.coordinates[zs_lane()] = zs_brick_coordinate(&pipeline.grid, brick, zs_lane());
        }
        gather_near_rows(found, memory.near_rows);
        __syncwarp();
        auto coordinate_of = [&](unsigned vertex, unsigned axis) {
            unsigned word = __ldg(&surface.record[ZS_RECORD_ROW_WORDS + vertex]);
            return zs_vertex_coordinate(memory.coordinates, word, axis);
        };
        if (surface.vertex_count > 0) {
            store_triples(pipeline.positions + 3 * (before & 0xffffffff), surface.vertex_count,
                          coordinate_of);
        }
        emit_triangles(pipeline.cases, surface, memory, pipeline.indices + 3 * (before >> 32));
    }
}
