// The passes of kernels/sharpen/, but for repair. Where a GPU gives each vertex or patch its own
// threads, these take many through each step together, and so read the field in batches. The build
// defines ZS_SHARP_KERNELS for each instruction set.
#include "runtime/cpu/cpu.h"
#include "runtime/host/sharpening.h"
#include "runtime/kernels/sharpen/features.h"
#include "runtime/kernels/sharpen/project.h"
#include "runtime/kernels/sharpen/submesh.h"

enum {
    LANES = 16,         // Of the widest vector. The rest of a batch would be read one by one.
    FEWEST_BATCHED = 3, // Fewer points are read sooner alone.
    ROUND_READINGS = 4, // The most for one patch: three faces and the guess.
    PATCHES_IN_BATCH = ZS_GRADIENT_BATCH / ROUND_READINGS,
};

typedef struct batch_reader {
    const zs_sharpening *work;
    const zs_cpu_kernels *kernels;
    zs_reader single;
    bool has_tables; // Which are searched for one point at a time.
} batch_reader;

// For at most ZS_GRADIENT_BATCH points, given as x, y, z each.
static void read_batch(const batch_reader *reader, zs_tape tape, const float *points,
                       unsigned count, zs_dual *readings) {
    if (count < FEWEST_BATCHED) {
        for (size_t i = 0; i < count; i++) {
            readings[i] = zs_read_tape(reader->single, tape, points + 3 * i);
        }
        return;
    }
    float *registers = (float *)reader->single.registers;
    unsigned padded = reader->has_tables ? count : (count + LANES - 1) / LANES * LANES;
    zs_load_points(registers, points, count);
    for (size_t i = count; i < padded; i++) {
        zs_load_points(registers + i, points, 1);
    }
    const float *field =
        reader->kernels->gradients(&reader->work->surface.code, tape, registers, padded);
    for (size_t i = 0; i < count; i++) {
        readings[i] = zs_dual_load(field, i);
    }
    for (size_t i = 0; i < count; i++) { // This overwrites the registers.
        readings[i] = zs_confirm_reading(reader->single, readings[i], points + 3 * i);
    }
}

// Likewise, where each point has its own tape. Those of one tape are read together.
static void read_scattered(const batch_reader *reader, const zs_tape *tapes, const float *points,
                           unsigned count, zs_dual *readings) {
    unsigned waiting[ZS_GRADIENT_BATCH];
    for (unsigned i = 0; i < count; i++) {
        waiting[i] = i;
    }
    while (count > 0) {
        zs_tape tape = tapes[waiting[0]];
        unsigned members[ZS_GRADIENT_BATCH];
        unsigned size = 0;
        unsigned left = 0;
        for (unsigned i = 0; i < count; i++) {
            unsigned own = members[size] = waiting[left] = waiting[i];
            size += tapes[own].words == tape.words;
            left += tapes[own].words != tape.words;
        }
        float gathered[ZS_GRADIENT_BATCH][3];
        zs_dual results[ZS_GRADIENT_BATCH];
        for (size_t i = 0; i < size; i++) {
            memcpy(gathered[i], points + 3 * (size_t)members[i], sizeof *gathered);
        }
        read_batch(reader, tape, gathered[0], size, results);
        for (size_t i = 0; i < size; i++) {
            readings[members[i]] = results[i];
        }
        count = left;
    }
}

// A brick's corners are mostly beyond any band.
static void screen_bricks(const batch_reader *reader, unsigned begin, unsigned end) {
    zs_sharpening work = *reader->work;
    work.surface.map = work.surface.exact_map ? *work.surface.exact_map : work.surface.map;
    work.surface.exact_map = NULL;
    zs_reader exact = {&work.surface, reader->single.registers};
    for (unsigned rank = begin; rank < end; rank++) {
        zs_dual corners[ZS_CORNERS];
        for (unsigned corner = 0; corner < ZS_CORNERS; corner++) {
            corners[corner] = zs_read_corner(&work, rank, corner, exact);
        }
        zs_screen_brick(&work, rank, corners, 0, 1);
    }
}

// Projects at most ZS_GRADIENT_BATCH of a brick's vertices, which have these words.
static void project_vertices(const batch_reader *reader, zs_region brick, const unsigned *words,
                             unsigned first_vertex, unsigned count) {
    const zs_sharpening *work = reader->work;
    zs_root_search searches[ZS_GRADIENT_BATCH];
    unsigned moving[ZS_GRADIENT_BATCH];
    float points[ZS_GRADIENT_BATCH][3]; // Of those that are still moving.
    for (unsigned i = 0; i < count; i++) {
        searches[i] = zs_begin_search(&work->surface.grid, brick, words[i], points[i]);
        moving[i] = i;
    }
    for (int steps = 0; count > 0; steps++) {
        zs_dual readings[ZS_GRADIENT_BATCH];
        read_batch(reader, zs_region_tape(brick), points[0], count, readings);
        unsigned left = 0;
        for (unsigned i = 0; i < count; i++) {
            unsigned own = moving[i];
            if (zs_step_search(&searches[own], words[own], steps, readings[i],
                               work->surface.grid.cell, points[i])) {
                memmove(points[left], points[i], sizeof *points);
                moving[left++] = own;
            } else {
                zs_put_projected(work, words[own], first_vertex + own, points[i], readings[i]);
            }
        }
        count = left;
    }
}

// A brick's first share stands for all of them.
static void project_bricks(const batch_reader *reader, unsigned begin, unsigned end) {
    const zs_sharpening *work = reader->work;
    for (unsigned item = begin + -begin % ZS_PROJECTION_SHARES; item < end;
         item += ZS_PROJECTION_SHARES) {
        unsigned rank = work->lists[ZS_NONSMOOTH_BRICKS][item / ZS_PROJECTION_SHARES];
        zs_brick_surface surface = work->surfaces[rank];
        zs_region brick = work->surface.map.bricks[rank];
        unsigned first = zs_half_of(zs_sum_before(work->counts, rank), ZS_VERTICES);
        zs_enlist_for_search(work, brick, zs_lanes_of(1));
        for (unsigned done = 0; done < surface.vertex_count; done += ZS_GRADIENT_BATCH) {
            unsigned left = surface.vertex_count - done;
            project_vertices(reader, brick, surface.record + ZS_RECORD_ROW_WORDS + done,
                             first + done, left < ZS_GRADIENT_BATCH ? left : ZS_GRADIENT_BATCH);
        }
    }
}

// One round, for those of at most PATCHES_IN_BATCH searches that go on.
static void refine_features(const batch_reader *reader, zs_feature_search *searches,
                            unsigned count) {
    zs_tape tapes[ZS_GRADIENT_BATCH];
    float points[ZS_GRADIENT_BATCH][3];
    zs_dual readings[ZS_GRADIENT_BATCH];
    unsigned next = 0;
    for (const zs_feature_search *own = searches; own < searches + count; own++) {
        for (unsigned reading = 0; zs_needs_reading(own, reading); reading++, next++) {
            tapes[next] = zs_plan_reading(reader->work, own, reading, points[next]);
        }
    }
    read_scattered(reader, tapes, points[0], next, readings);
    next = 0;
    for (zs_feature_search *own = searches; own < searches + count; own++) {
        for (unsigned reading = 0; zs_needs_reading(own, reading); reading++, next++) {
            zs_note_reading(own, reading,
                            zs_sample_near_patch(reader->work, own->outline.origin,
                                                 zs_xyz_load(points[next]), readings[next]));
        }
        if (own->goes_on) {
            zs_judge_guess(own);
        }
    }
}

static void place_features(const batch_reader *reader, unsigned begin, unsigned end) {
    const zs_sharpening *work = reader->work;
    for (unsigned first = begin; first < end; first += PATCHES_IN_BATCH) {
        zs_feature_search searches[PATCHES_IN_BATCH];
        unsigned count = end - first < PATCHES_IN_BATCH ? end - first : PATCHES_IN_BATCH;
        for (unsigned i = 0; i < count; i++) {
            zs_begin_feature(work, &work->patches[first + i], &searches[i]);
        }
        for (int round = 0; round < ZS_REFINEMENTS; round++) {
            refine_features(reader, searches, count);
        }
        for (unsigned i = 0; i < count; i++) {
            zs_end_feature(work, first + i, &searches[i]);
        }
    }
}

bool ZS_SHARP_KERNELS(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    static void (*const reading[ZS_SHARP_PASSES])(const batch_reader *, unsigned, unsigned) = {
        [ZS_PASS_SCREEN] = screen_bricks,
        [ZS_PASS_PROJECT] = project_bricks,
        [ZS_PASS_FEATURES] = place_features,
    };
    static void (*const others[ZS_SHARP_PASSES])(const zs_sharpening *, unsigned) = {
        [ZS_PASS_SEARCH] = zs_search_brick,     [ZS_PASS_FANS] = zs_put_fan_part,
        [ZS_PASS_MARK] = zs_mark_submesh,       [ZS_PASS_EXTRACT] = zs_extract_submesh,
        [ZS_PASS_RESTORE] = zs_restore_submesh, [ZS_PASS_CLOSE] = zs_close_holes,
    };
    const zs_sharpener *self = context;
    const zs_field *field = self->job->field;
    if (reading[self->pass]) {
        batch_reader reader = {&self->work,
                               ((const zs_cpu *)field->backend)->kernels,
                               {&self->work.surface, (zs_dual *)worker->registers},
                               field->program->has_tables};
        reading[self->pass](&reader, (unsigned)begin, (unsigned)end);
        return true;
    }
    for (unsigned item = (unsigned)begin; item < end; item++) {
        others[self->pass](&self->work, item);
    }
    return true;
}
