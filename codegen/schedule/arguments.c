#include "codegen/schedule/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/index_map.h"
#include "engine/model/formula.h"

enum {
    TABLE_ALIGNMENT = 4, // Floats, for loads of 16 bytes.
    TABLE_PAGE = 4096,   // As zs_table_after counts, since one float cannot hold every place.
    // A wide blend visits its nodes in a scattered order, so each read would miss the cache. What
    // is read so many sources later is fetched early.
    LOOKAHEAD = 16,
};

uint32_t zs_source_width(zs_source_kind kind, const zs_node *node) {
    static const uint32_t widths[] = {
        [ZS_SOURCE_MOVE] = 3, [ZS_SOURCE_PLACE] = 12, [ZS_SOURCE_FACTOR] = 1};
    if (kind != ZS_SOURCE_ARGUMENTS) {
        return widths[kind];
    }
    const zs_formula *formula = &zs_formulas()[node->op];
    return (uint32_t)formula->argument_count + (formula->reads_data ? 2 : 0);
}

// Each table is stored once, however many copies of its node there are. `starts` has their places.
static bool place_tables(zs_program *program, zs_index_map *starts, size_t *end) {
    *end = program->number_count;
    for (size_t i = 0; program->has_tables && i < program->sources.count; i++) {
        const zs_argument_source *source = &program->sources.items[i];
        const zs_table *table =
            source->kind == ZS_SOURCE_ARGUMENTS ? program->nodes[source->node]->table : NULL;
        uint32_t start = 0;
        if (!table || zs_index_map_find(starts, (uintptr_t)table, &start)) {
            continue;
        }
        *end += -*end % TABLE_ALIGNMENT + table->count;
        start = (uint32_t)(*end - table->count);
        if (*end >= ZS_NONE || !zs_index_map_add(starts, (uintptr_t)table, start) ||
            !zs_array_push(&program->tables, (zs_placed_table){table, start})) {
            return false;
        }
    }
    return true;
}

// The arguments of a program that is gone, with its tables still in place.
typedef struct spare_arguments {
    float *items;
    size_t capacity;
    size_t number_count;
} spare_arguments;

static void free_spare(void *spare) {
    free(((spare_arguments *)spare)->items);
}

// Not set if there is nothing to keep, or nowhere.
static zs_digest key_of_tables(const zs_program *program) {
    zs_hasher hasher;
    zs_hasher_start(&hasher, "arguments");
    bool is_known = program->memo && program->tables.count > 0;
    for (size_t i = 0; is_known && i < program->tables.count; i++) {
        const zs_digest *digest = &program->tables.items[i].table->digest;
        zs_hasher_add(&hasher, digest, sizeof *digest);
        is_known = zs_digest_is_set(*digest);
    }
    return is_known ? zs_hasher_finish(&hasher) : (zs_digest){0};
}

static bool store_tables(zs_program *program, size_t end) {
    zs_digest key = key_of_tables(program);
    spare_arguments *spare = zs_digest_is_set(key) ? zs_memo_take(program->memo, key) : NULL;
    bool are_in_place = spare && spare->number_count == program->number_count;
    if (spare) {
        program->arguments.items = spare->items;
        program->arguments.capacity = spare->capacity;
        spare->items = NULL;
        zs_shared_release(spare);
    }
    // The array exists even if no statement has a number.
    if (!zs_array_reserve(&program->arguments, end + 1)) {
        return false;
    }
    program->arguments.count = end;
    float *next = program->arguments.items + program->number_count;
    for (size_t i = 0; !are_in_place && i < program->tables.count; i++) {
        zs_placed_table placed = program->tables.items[i];
        float *start = program->arguments.items + placed.start;
        memset(next, 0, (size_t)(start - next) * sizeof *next);
        next = mempcpy(start, placed.table->numbers, placed.table->count * sizeof *next);
    }
    return true;
}

void zs_release_arguments(zs_program *program) {
    zs_digest key = program->arguments.count > 0 ? key_of_tables(program) : (zs_digest){0};
    spare_arguments *spare =
        zs_digest_is_set(key) ? zs_shared_create(sizeof *spare, free_spare) : NULL;
    if (spare) {
        *spare = (spare_arguments){program->arguments.items, program->arguments.capacity,
                                   program->number_count};
        zs_memo_keep(program->memo, key, spare, spare->capacity * sizeof(float));
        zs_shared_release(spare);
    } else {
        free(program->arguments.items);
    }
    free(program->tables.items);
}

// GCC would drop a call that does nothing but prefetch.
__attribute__((always_inline)) static inline void prefetch(const zs_program *program,
                                                           const zs_argument_source *source) {
    __builtin_prefetch(&program->nodes[source[3 * LOOKAHEAD].node]);
    const zs_node *later = program->nodes[source[2 * LOOKAHEAD].node];
    __builtin_prefetch(later);
    __builtin_prefetch(&later->transform);
    const zs_node *sooner = program->nodes[source[LOOKAHEAD].node];
    if (source[LOOKAHEAD].kind == ZS_SOURCE_TRANSFORM) {
        __builtin_prefetch(sooner->transform);
        __builtin_prefetch(sooner->transform->forward[2]);
        __builtin_prefetch(sooner->transform->inverse[1]);
        __builtin_prefetch(&sooner->transform->moves);
    } else {
        __builtin_prefetch(sooner->arguments);
    }
}

// Sets a frame, or gives numbers and returns how many. A table's place is not among them.
static inline size_t follow_source(const zs_argument_source *source, const zs_node *node,
                                   zs_transform *frames, double numbers[ZS_MAX_ARGUMENTS]) {
    zs_transform *frame = &frames[source->frame];
    size_t count = 0;
    switch (source->kind) {
    case ZS_SOURCE_IDENTITY:
        *frame = zs_transform_identity();
        break;
    case ZS_SOURCE_TRANSFORM:
        *frame = zs_transform_compose(&frames[source->outer], node->transform);
        break;
    case ZS_SOURCE_MOVE:
    case ZS_SOURCE_PLACE:
        memcpy(numbers, frame->origin, sizeof frame->origin);
        memcpy(numbers + 3, frame->inverse, sizeof frame->inverse);
        return zs_source_width(source->kind, node);
    case ZS_SOURCE_FACTOR:
        numbers[count++] = node->transform->factor;
        break;
    case ZS_SOURCE_ARGUMENTS:
        count = (size_t)zs_formulas()[node->op].argument_count;
        memcpy(numbers, node->arguments, count * sizeof *numbers);
        break;
    }
    return count;
}

static void follow_sources(zs_program *program, const zs_index_map *starts, zs_transform *frames) {
    float *next = program->arguments.items;
    for (size_t i = 0; i < program->sources.count; i++) {
        const zs_argument_source *source = &program->sources.items[i];
        if (i + 3 * (size_t)LOOKAHEAD < program->sources.count) {
            prefetch(program, source);
        }
        const zs_node *node = program->nodes[source->node];
        uint32_t own = (uint32_t)(next - program->arguments.items);
        double numbers[ZS_MAX_ARGUMENTS];
        size_t count = follow_source(source, node, frames, numbers);
        for (size_t j = 0; j < count; j++) {
            *next++ = (float)numbers[j];
        }
        uint32_t start = 0;
        if (source->kind == ZS_SOURCE_ARGUMENTS && node->table &&
            zs_index_map_find(starts, (uintptr_t)node->table, &start)) {
            uint32_t pages = (start - own) / TABLE_PAGE;
            *next++ = (float)pages;
            *next++ = (float)((start - own) % TABLE_PAGE);
        }
    }
}

double *zs_exact_arguments(const zs_program *program) {
    zs_transform *frames = calloc(program->frame_count, sizeof *frames);
    double *exact = frames ? calloc(program->number_count + 1, sizeof *exact) : NULL;
    for (size_t i = 0, place = 0; exact && i < program->sources.count; i++) {
        const zs_argument_source *source = &program->sources.items[i];
        const zs_node *node = program->nodes[source->node];
        double numbers[ZS_MAX_ARGUMENTS];
        size_t count = follow_source(source, node, frames, numbers);
        memcpy(exact + place, numbers, count * sizeof *numbers);
        place += zs_source_width(source->kind, node);
    }
    free(frames);
    return exact;
}

bool zs_fill_arguments(zs_program *program) {
    zs_index_map starts = {0};
    size_t end = 0;
    zs_transform *frames = calloc(program->frame_count, sizeof *frames);
    bool ok = frames && place_tables(program, &starts, &end) && store_tables(program, end);
    if (ok) {
        follow_sources(program, &starts, frames);
    }
    free(frames);
    zs_index_map_free(&starts);
    return ok;
}
