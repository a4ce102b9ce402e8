// Culls and prunes from the whole grid down to single bricks.
#include "runtime/kernels/tape/cull.h"

#include <stdlib.h>

#include "runtime/cpu/cpu.h"

enum {
    DEEPEST = 16,            // Levels of regions.
    REGIONS_FOR_THREAD = 32, // Enough for the threads to finish at about the same time.
    WORTH_A_THREAD = 20000,  // Statements.
    WORTH_A_COVER = 32,      // Binary operations. With fewer, and no table, the program is quick.
    MOST_COVER_REGIONS = 1 << 18, // 6 MiB, and quick to fill beside culling such a grid.
    COVER_SHARES = 64,            // Of a limit on memory, the cover takes at most one.
};

// Takes the children of some regions, and theirs, down to a smaller size.
typedef struct descent {
    zs_field *field;
    zs_code code;
    const zs_brick_grid *grid;
    const zs_brick_map *map; // For its cover, if it is to have one.
    zs_regions parents;
    unsigned parent_side;
    unsigned last_side;
} descent;

typedef struct sized_region {
    zs_region region;
    unsigned side;
} sized_region;

bool zs_cpu_shorten(zs_cpu *cpu, zs_cpu_worker *worker, const zs_code *code, zs_tape *tape) {
    if (!worker->pruner.may_shorten) {
        return true;
    }
    zs_survivors found = zs_prune_count(code, *tape, &worker->pruner);
    unsigned *words = zs_arena_take(&worker->arena, found.count * sizeof *words, &cpu->budget);
    if (words) {
        zs_prune_write(*tape, &worker->pruner, found, words);
        *tape = (zs_tape){.words = words, .length = found.count};
    }
    return words != NULL;
}

static void fill_cover(const descent *down, sized_region filled) {
    const unsigned short *corner = filled.region.corner;
    unsigned ends[3];
    for (int axis = 0; axis < 3; axis++) {
        unsigned end = corner[axis] + filled.side;
        ends[axis] = end < down->grid->bricks[axis] ? end : down->grid->bricks[axis];
    }
    unsigned step = down->map->cover_side;
    for (unsigned z = corner[2]; z < ends[2]; z += step) {
        for (unsigned y = corner[1]; y < ends[1]; y += step) {
            for (unsigned x = corner[0]; x < ends[0]; x += step) {
                *zs_cover_at(down->grid, down->map, x, y, z) = filled.region;
            }
        }
    }
}

// Gives the region a tape of its own; or a length of 0, if the surface misses it.
static bool examine(const descent *down, sized_region *next, zs_cpu_worker *worker) {
    zs_cpu *cpu = (zs_cpu *)down->field->backend;
    const zs_field_options *options = &down->field->options;
    zs_tape tape = zs_region_tape(next->region);
    next->region.length = 0;
    if (!zs_region_exists(down->grid, next->region)) {
        return true;
    }
    zs_load_region(down->grid, next->region, next->side, worker->pruner.registers, 1);
    zs_interval interval = cpu->kernels->bound(&down->code, tape, &worker->pruner);
    bool is_kept =
        options->no_culling || zs_region_may_cross(down->grid, next->region, next->side, interval);
    unsigned cover_side = down->map->cover_side;
    bool covers =
        down->map->cover && (is_kept ? next->side == cover_side : next->side >= cover_side);
    if (!is_kept && !covers) {
        return true;
    }
    bool ok = options->no_pruning || zs_cpu_shorten(cpu, worker, &down->code, &tape);
    next->region.words = tape.words;
    next->region.length = tape.length;
    if (covers) {
        fill_cover(down, *next);
    }
    next->region.length = is_kept ? tape.length : 0;
    return ok;
}

static bool descend(const descent *down, sized_region top, zs_cpu_worker *worker) {
    sized_region waiting[8 * DEEPEST] = {top};
    for (size_t count = 1; count > 0;) {
        sized_region next = waiting[--count];
        if (!examine(down, &next, worker)) {
            return false;
        }
        if (next.region.length == 0) {
            continue;
        }
        if (next.side == down->last_side && !zs_array_push(&worker->found, next.region)) {
            return false;
        }
        for (unsigned child = 0; next.side > down->last_side && child < 8; child++) {
            unsigned side = next.side / 2;
            waiting[count++] = (sized_region){zs_region_child(next.region, child, side), side};
        }
    }
    return true;
}

static bool descend_from_children(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    const descent *down = context;
    unsigned side = down->parent_side / 2;
    worker->pruner.band = down->grid->band;
    bool ok = true;
    for (size_t i = begin; ok && i < end; i++) {
        zs_region child = zs_region_child(down->parents.items[i / 8], i % 8, side);
        ok = descend(down, (sized_region){child, side}, worker);
    }
    return ok;
}

static bool collect(zs_cpu *cpu, zs_regions *all) {
    all->count = 0;
    for (int i = 0; i < cpu->base.threads; i++) {
        zs_regions *found = &cpu->workers[i].found;
        if (found->count > 0) {
            if (!zs_array_reserve(all, all->count + found->count)) {
                return false;
            }
            memcpy(all->items + all->count, found->items, found->count * sizeof *found->items);
            all->count += found->count;
        }
    }
    return true;
}

// Level by level while there are too few regions to share out, and then all the way.
static bool descend_further(descent *down, const zs_progress *progress, zs_error *error) {
    zs_cpu *cpu = (zs_cpu *)down->field->backend;
    size_t children = 8 * down->parents.count;
    bool enough = children >= (size_t)REGIONS_FOR_THREAD * cpu->base.threads;
    down->last_side = enough ? 1 : down->parent_side / 2;
    size_t step = enough ? 1 : WORTH_A_THREAD / down->code.length + 1;
    for (int i = 0; i < cpu->base.threads; i++) {
        cpu->workers[i].found.count = 0;
    }
    zs_cpu_loop loop = {cpu,  &down->code, children, step, descend_from_children,
                        down, progress,    "culling"};
    if (!zs_cpu_run(&loop, error)) {
        return false;
    }
    down->parent_side = down->last_side;
    return collect(cpu, &down->parents) || zs_fail_memory(error);
}

static bool map_bricks(zs_cpu *cpu, const zs_brick_grid *grid, const zs_regions *bricks,
                       zs_brick_map *map) {
    size_t words = zs_mask_words(grid);
    size_t tiles = words / ZS_SCAN_TILE + 1;
    zs_u64 *ranks =
        zs_block_reserve(&cpu->blocks[ZS_CPU_RANKS], (words + tiles) * sizeof *ranks, &cpu->budget);
    map->mask = zs_block_reserve(&cpu->blocks[ZS_CPU_MASK], words * sizeof(unsigned), &cpu->budget);
    map->bricks = zs_block_reserve(&cpu->blocks[ZS_CPU_BRICKS], bricks->count * sizeof(zs_region),
                                   &cpu->budget);
    if (!ranks || !map->mask || !map->bricks) {
        return false;
    }
    // One thread sums the whole mask, so every tile starts from zero.
    map->ranks = (zs_sums){ranks, memset(ranks + words, 0, tiles * sizeof *ranks)};
    memset(map->mask, 0, words * sizeof(unsigned));
    for (size_t i = 0; i < bricks->count; i++) {
        zs_u64 number = zs_region_number(grid, bricks->items[i]);
        map->mask[number / 32] |= 1U << number % 32;
    }
    zs_u64 sum = 0;
    for (size_t word = 0; word < words; word++) {
        ranks[word] = sum;
        sum += map->mask[word] ? zs_count_bits(map->mask[word]) : 0;
    }
    for (size_t i = 0; i < bricks->count; i++) {
        map->bricks[zs_brick_rank(map, zs_region_number(grid, bricks->items[i]))] =
            bricks->items[i];
    }
    return true;
}

static bool reserve_cover(zs_cpu *cpu, const zs_brick_grid *grid, zs_brick_map *map) {
    size_t fitting = cpu->budget.limit / COVER_SHARES / sizeof *map->cover;
    size_t most = cpu->budget.limit && fitting < MOST_COVER_REGIONS ? fitting : MOST_COVER_REGIONS;
    // Pruning for each culled brick would cost more than the few readings there.
    uint64_t pairs = zs_regions_in(grid, 2);
    map->cover_side = zs_side_for(grid, pairs < most ? pairs : most);
    size_t size = zs_regions_in(grid, map->cover_side) * sizeof *map->cover;
    map->cover = zs_block_reserve(&cpu->blocks[ZS_CPU_COVER], size, &cpu->budget);
    return map->cover != NULL;
}

bool zs_cpu_cull(zs_field *field, const zs_brick_grid *grid, bool covers,
                 const zs_progress *progress, zs_brick_map *map, size_t *count, zs_error *error) {
    zs_cpu *cpu = (zs_cpu *)field->backend;
    for (int i = 0; i < cpu->base.threads; i++) {
        zs_arena_reset(&cpu->workers[i].arena);
    }
    descent down = {field, zs_code_of(field->program), grid, map,
                    .parent_side = zs_root_side(grid)};
    covers &= !field->options.no_pruning &&
              (field->program->binary_count >= WORTH_A_COVER || field->program->has_tables);
    map->cover = NULL;
    bool ok = (!covers || reserve_cover(cpu, grid, map) || zs_cpu_fail_memory(cpu, error)) &&
              (zs_array_push(&down.parents, (zs_region){.length = down.code.length}) ||
               zs_fail_memory(error));
    while (ok && down.parent_side > 1) {
        ok = descend_further(&down, progress, error);
    }
    ok = ok && (map_bricks(cpu, grid, &down.parents, map) || zs_cpu_fail_memory(cpu, error));
    *count = down.parents.count;
    free(down.parents.items);
    return ok;
}
