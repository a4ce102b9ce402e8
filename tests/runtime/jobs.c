// Runs the jobs of split programs as the GPU would, one sample at a time: stage by stage, with
// nothing passing between them but buffers.
#include "runtime/kernels/tape/jobs.h"

#include <stdlib.h>

#include "runtime/host/backend.h"
#include "runtime/kernels/tape/prune.h"
#include "support/check.h"
#include "support/random_tree.h"

enum {
    MOST = 1 << 14 // Of registers, statements, work item words and buffers.
};

typedef struct brick {
    const zs_program *program;
    zs_code code;
    float point[3];
    unsigned tape_words[MOST];
    zs_tape tape;
    _Alignas(zs_quad) unsigned work_items[MOST];
    unsigned work_item_words;
    unsigned buffer_count;
    float buffers[MOST];
    // For each buffer, the latest level and job to write it and to touch it.
    int written_at[MOST];
    int touched_at[MOST];
    const unsigned *toucher[MOST];
    float registers[MOST];
    float field;
} brick;

static void prune_around_point(brick *state, float reach) {
    static zs_interval intervals[MOST];
    static zs_note notes[MOST];
    for (int axis = 0; axis < 3; axis++) {
        intervals[axis] =
            zs_interval_make(state->point[axis] - reach, state->point[axis] + reach, 0);
    }
    zs_pruner pruner = {intervals, 1, notes, 1, .band = INFINITY};
    zs_tape whole = zs_tape_of_range(0, state->code.length);
    zs_prune_bound(&state->code, whole, &pruner);
    zs_survivors found = zs_prune_count(&state->code, whole, &pruner);
    zs_prune_write(whole, &pruner, found, state->tape_words);
    state->tape = (zs_tape){state->tape_words, found.count, 0};
}

static void write_work_items(brick *state) {
    static unsigned writers[MOST];
    const zs_program *program = state->program;
    zs_plan plan = {program->locations.items, program->units.items, program->live_values.items,
                    (unsigned)program->units.count, (unsigned)program->stages.count};
    zs_work_item_writer writer = {&plan, state->work_items, writers, .stride = 1};
    state->work_item_words = zs_count_work_item_words(&plan, state->tape);
    assert_true(state->work_item_words <= MOST);
    zs_write_work_items(&writer, &state->code, state->tape);
    assert_int_equal(writer.end, state->work_item_words);
    state->buffer_count = writer.buffer_count;
    for (unsigned i = 0; i < writer.buffer_count; i++) {
        state->written_at[i] = state->touched_at[i] = -1;
    }
}

static void run_statements(brick *state, const zs_unit *unit, const unsigned *work_item) {
    for (unsigned begin = unit->begin, end = begin; end < unit->end; end++) {
        unsigned guard = state->program->locations.items[end].guard;
        if (guard == ZS_NONE) {
            continue;
        }
        unsigned mode =
            zs_guard_mode(work_item[ZS_WORK_ITEM_GUARDS + guard / ZS_GUARDS_IN_WORD], guard);
        for (unsigned i = begin; mode != ZS_DEAD && i <= end; i++) {
            zs_real_step(&state->code, state->code.statements[i], i == end ? mode : ZS_BOTH,
                         state->registers, 1);
        }
        begin = end + 1;
    }
}

// Jobs of one level run at the same time, so none may write what another touches.
static float *touch_buffer(brick *state, unsigned buffer, int level, const unsigned *job,
                           bool writes) {
    if (writes) {
        assert_true(state->touched_at[buffer] < level || state->toucher[buffer] == job);
        state->written_at[buffer] = level;
    } else {
        assert_in_range(state->written_at[buffer], 0, level - 1);
    }
    bool shared = state->touched_at[buffer] == level && state->toucher[buffer] != job;
    state->toucher[buffer] = shared ? NULL : job;
    state->touched_at[buffer] = level;
    return &state->buffers[buffer];
}

static void run_job(brick *state, const unsigned *job, const zs_stage *stage) {
    const zs_program *program = state->program;
    uint32_t carried = program->kernels.items[stage->kernel].carried_input;
    for (const unsigned *work_item = job; work_item;
         work_item = work_item[ZS_WORK_ITEM_NEXT] ? work_item + work_item[ZS_WORK_ITEM_NEXT]
                                                  : NULL) {
        const zs_unit *unit = &program->units.items[work_item[ZS_WORK_ITEM_UNIT]];
        const zs_live_value *live_values = &program->live_values.items[unit->live_values];
        const unsigned *buffers = work_item + zs_work_item_inputs(unit->guard_count);
        for (unsigned i = 0; i < state->code.register_count; i++) {
            state->registers[i] = i < 3 ? state->point[i] : -12345.0f;
        }
        for (unsigned i = 0; i < unit->input_count; i++) {
            if (i == carried && work_item != job) {
                state->registers[live_values[i].holder] = state->field;
            } else if (buffers[i] != ZS_NONE) {
                state->registers[live_values[i].holder] =
                    *touch_buffer(state, buffers[i], (int)stage->level, job, false);
            }
        }
        run_statements(state, unit, work_item);
        state->field = state->registers[live_values[unit->input_count].holder];
        for (int i = unit->input_count; i < unit->input_count + unit->output_count; i++) {
            if (buffers[i] != ZS_NONE) {
                *touch_buffer(state, buffers[i], (int)stage->level, job, true) =
                    state->registers[live_values[i].holder];
            }
        }
    }
}

// Returns how many buffers the outputs would take if none were used twice.
static unsigned run_stages(brick *state) {
    const zs_program *program = state->program;
    unsigned closing_jobs = 0;
    unsigned outputs = 0;
    for (uint32_t stage = 0; stage < program->stages.count; stage++) {
        for (unsigned at = 0; at < state->work_item_words;) {
            const unsigned *work_item = state->work_items + at;
            const zs_unit *unit = &program->units.items[work_item[ZS_WORK_ITEM_UNIT]];
            at += zs_work_item_words(unit);
            const unsigned *buffers = work_item + zs_work_item_inputs(unit->guard_count);
            for (unsigned i = 0; stage == 0 && i < unit->output_count; i++) {
                outputs += buffers[unit->input_count + i] != ZS_NONE;
            }
            if (unit->stage == stage && work_item[ZS_WORK_ITEM_PLACE] != ZS_NONE) {
                run_job(state, work_item, &program->stages.items[stage]);
                closing_jobs += stage + 1 == program->stages.count;
            }
        }
    }
    assert_int_equal(closing_jobs, 1);
    return outputs;
}

static unsigned count_jobs(const brick *state) {
    unsigned jobs = 0;
    for (const unsigned *work_item = state->work_items;
         work_item < state->work_items + state->work_item_words;) {
        jobs += work_item[ZS_WORK_ITEM_PLACE] != ZS_NONE;
        work_item += zs_work_item_words(&state->program->units.items[work_item[ZS_WORK_ITEM_UNIT]]);
    }
    return jobs;
}

static void jobs_give_the_field_and_reuse_buffers(void **unused) {
    (void)unused;
    static brick state;
    unsigned outputs = 0;
    unsigned buffers = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        zs_tree *tree = zs_tree_create(0);
        const zs_node *shape = zs_random_tree(tree, seed, 1 + (int)seed);
        zs_program *program = zs_program_create(shape, 1 + seed % 17, NULL);
        state.program = program;
        state.code = zs_code_of(program);
        assert_true(state.code.length <= MOST);
        for (uint64_t random = seed, trial = 0; trial < 12; trial++) {
            for (int axis = 0; axis < 3; axis++) {
                state.point[axis] = (float)zs_random_between(&random, -1, 1);
            }
            prune_around_point(&state, powf(0.3f, (float)(trial % 6)));
            write_work_items(&state);
            outputs += run_stages(&state);
            buffers += state.buffer_count;
            assert_int_equal(count_jobs(&state) == 1, state.buffer_count == 0);
            zs_tape whole = zs_tape_of_range(0, state.code.length);
            float expected = zs_value_at(&state.code, whole, state.point, state.registers, 1);
            assert_true(state.field == expected);
        }
        zs_program_destroy(program);
        zs_tree_destroy(tree);
    }
    assert_true(buffers > 0 && buffers < outputs * 3 / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(jobs_give_the_field_and_reuse_buffers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
