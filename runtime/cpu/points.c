// Evaluates a field at given points on the CPU, in batches whose tapes are pruned to their boxes.
//
// For a large program, the points are first sorted into a k-d tree. Each node prunes its parent's
// tape, so a batch pays only for what is near it, in whatever order the points came.
#include <stdlib.h>

#include "runtime/cpu/cpu.h"

enum {
    WORTH_PRUNING = 16,    // Statements. A shorter tape runs sooner than it is pruned.
    WORTH_SORTING = 96,    // Statements, which cost a point about as much as sorting it.
    MOST_SORTED = 1 << 21, // Points at a time, which bounds the memory.
    FEWEST_LEAVES = 16,    // With fewer, they are too large for pruning to gain much.
    CHILDREN = 8,          // Three cuts between prunings.
    NODES_FOR_THREAD = 16, // Enough for the threads to finish at about the same time.
    LEAST_SHARE = 1024,    // Points that repay waking a thread.
    DEEPEST_CUT = 16,      // Below this, nodes are halved by count, which soon ends.
    DEEPEST = DEEPEST_CUT + 8,
};

typedef struct numbered_point {
    float at[3];
    unsigned number; // In the batch.
} numbered_point;

typedef struct point_box {
    float low[3];
    float high[3];
} point_box;

typedef struct node {
    numbered_point *points;
    unsigned count;
    unsigned depth;
    zs_tape tape;
} node;

typedef ZS_ARRAY(node) nodes;

typedef struct evaluation {
    zs_cpu *cpu;
    zs_code code;
    zs_point_batch batch;
    bool prunes;
    unsigned leaf_points; // The most in a leaf: about as many as cost what pruning for them does.
    unsigned share;       // One thread takes a node of up to this many points all the way down.
    nodes parents;
    nodes children; // CHILDREN for each parent, of which some are empty.
} evaluation;

// False if a coordinate is NaN or infinite, which no box holds.
static bool find_box(const node *own, point_box *box) {
    point_box found = {{ZS_FAR, ZS_FAR, ZS_FAR}, {-ZS_FAR, -ZS_FAR, -ZS_FAR}};
    bool finite = true;
    for (size_t i = 0; i < own->count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            float coordinate = own->points[i].at[axis];
            found.low[axis] = coordinate < found.low[axis] ? coordinate : found.low[axis];
            found.high[axis] = coordinate > found.high[axis] ? coordinate : found.high[axis];
            finite &= fabsf(coordinate) < ZS_FAR;
        }
    }
    *box = found;
    return finite;
}

// Leaves the box empty if the node is not worth pruning. False when memory runs out.
static bool prune(const evaluation *state, node *own, point_box *box, zs_cpu_worker *worker) {
    if (!state->prunes || own->tape.length < WORTH_PRUNING || own->count < 2 ||
        !find_box(own, box)) {
        *box = (point_box){0};
        return true;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        worker->pruner.registers[axis] = zs_interval_make(box->low[axis], box->high[axis], 0);
    }
    state->cpu->kernels->bound(&state->code, own->tape, &worker->pruner);
    return zs_cpu_shorten(state->cpu, worker, &state->code, &own->tape);
}

static const float *run_tape(const evaluation *state, zs_tape tape, unsigned count,
                             zs_cpu_worker *worker) {
    const zs_cpu_kernels *kernels = state->cpu->kernels;
    if (state->batch.seeds) {
        return kernels->sensitivities(&state->code, state->batch.seeds, tape, worker->registers,
                                      count);
    }
    return (state->batch.gradients ? kernels->gradients
                                   : kernels->values)(&state->code, tape, worker->registers, count);
}

static void store_result(const zs_point_batch *batch, size_t number, const float *field) {
    batch->values[number] = field[0] + batch->zero;
    for (size_t row = 0; batch->seeds && row < batch->seeds->count; row++) {
        batch->gradients[row * batch->seeds->row_length + number] =
            field[(row + 1) * ZS_GRADIENT_BATCH];
    }
    for (size_t axis = 0; batch->gradients && !batch->seeds && axis < 3; axis++) {
        batch->gradients[3 * number + axis] = field[(axis + 1) * ZS_GRADIENT_BATCH] + batch->zero;
    }
}

static void number_points(const float *points, size_t count, numbered_point *numbered) {
    for (size_t i = 0; i < count; i++) {
        const float *at = points + 3 * i;
        numbered[i] = (numbered_point){{at[0], at[1], at[2]}, (unsigned)i};
    }
}

// Points that come in order tend to lie together.
static bool evaluate_in_order(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    const evaluation *state = context;
    const float *points = state->batch.points + 3 * begin;
    numbered_point numbered[ZS_BATCH];
    node own = {numbered, (unsigned)(end - begin), .tape = zs_tape_of_range(0, state->code.length)};
    zs_arena before = worker->arena;
    if (state->prunes) {
        number_points(points, own.count, numbered);
        if (!prune(state, &own, &(point_box){0}, worker)) {
            return false;
        }
    }
    zs_load_points(worker->registers, points, own.count);
    const float *field = run_tape(state, own.tape, own.count, worker);
    const zs_point_batch batch = state->batch; // No store can change a copy.
    for (size_t i = 0; i < own.count; i++) {
        store_result(&batch, begin + i, field + i);
    }
    zs_arena_rewind(&worker->arena, before);
    return true;
}

static void evaluate_leaf(const evaluation *state, const node *leaf, zs_cpu_worker *worker) {
    for (size_t i = 0; i < leaf->count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            worker->registers[axis * ZS_BATCH + i] = leaf->points[i].at[axis];
        }
    }
    const float *field = run_tape(state, leaf->tape, leaf->count, worker);
    for (size_t i = 0; i < leaf->count; i++) {
        store_result(&state->batch, leaf->points[i].number, field + i);
    }
}

// Moves those whose coordinate is below `level` to the front, with no branch, and counts them.
static unsigned partition(const node *own, size_t axis, float level) {
    unsigned below = 0;
    for (size_t i = 0; i < own->count; i++) {
        numbered_point point = own->points[i];
        own->points[i] = own->points[below];
        own->points[below] = point;
        below += point.at[axis] < level;
    }
    return below;
}

// Cuts across the middle of the box's longest side, or by count if that separates nothing.
static void halve(node *lower, point_box *lower_box, node *upper, point_box *upper_box) {
    const float *low = lower_box->low;
    const float *high = lower_box->high;
    size_t axis = high[1] - low[1] > high[0] - low[0];
    axis = high[2] - low[2] > high[axis] - low[axis] ? 2 : axis;
    float middle = (low[axis] + high[axis]) / 2;
    bool cuts =
        low[axis] < high[axis] && lower->depth < DEEPEST_CUT && lower->tape.length >= WORTH_PRUNING;
    unsigned below = cuts ? partition(lower, axis, middle) : 0;
    *upper_box = *lower_box;
    if (below > 0 && below < lower->count) {
        lower_box->high[axis] = upper_box->low[axis] = middle;
    } else {
        below = lower->count / 2;
    }
    *upper = (node){lower->points + below, lower->count - below, lower->depth, lower->tape};
    lower->count = below;
}

// Prunes a node, and then evaluates or divides it. Returns the number of its children, or -1 when
// memory runs out.
static int visit(const evaluation *state, node own, node *children, zs_cpu_worker *worker) {
    point_box boxes[CHILDREN];
    if (!prune(state, &own, &boxes[0], worker)) {
        return -1;
    }
    if (own.count <= state->leaf_points) {
        evaluate_leaf(state, &own, worker);
        return 0;
    }
    own.depth++;
    children[0] = own;
    int count = 1;
    for (int cuts = 1; cuts < CHILDREN; cuts *= 2) {
        for (int i = count; i-- > 0;) {
            if (children[i].count > state->leaf_points) {
                halve(&children[i], &boxes[i], &children[count], &boxes[count]);
                count++;
            }
        }
    }
    return count;
}

// Depth first, so that a node's tape can take the place of its sibling's.
static bool descend(const evaluation *state, node top, zs_cpu_worker *worker) {
    node waiting[CHILDREN * DEEPEST] = {top};
    zs_arena at_depth[DEEPEST + 1];
    at_depth[top.depth] = worker->arena;
    for (int count = 1; count > 0;) {
        node next = waiting[--count];
        zs_arena_rewind(&worker->arena, at_depth[next.depth]);
        int children = visit(state, next, waiting + count, worker);
        if (children < 0) {
            return false;
        }
        at_depth[next.depth + 1] = worker->arena;
        count += children;
    }
    zs_arena_rewind(&worker->arena, at_depth[top.depth]);
    return true;
}

static bool visit_parent(void *context, size_t begin, size_t end, zs_cpu_worker *worker) {
    (void)end;
    const evaluation *state = context;
    node parent = state->parents.items[begin];
    node *children = state->children.items + CHILDREN * begin;
    memset(children, 0, CHILDREN * sizeof *children);
    return parent.count <= state->share ? descend(state, parent, worker)
                                        : visit(state, parent, children, worker) >= 0;
}

// Level by level, until the nodes are small enough to share out.
static bool evaluate_levels(evaluation *state, zs_error *error) {
    while (state->parents.count > 0) {
        size_t slots = CHILDREN * state->parents.count;
        zs_cpu_loop loop = {state->cpu, &state->code, state->parents.count,
                            1,          visit_parent, .context = state};
        if (!zs_array_reserve(&state->children, slots) ||
            !zs_array_reserve(&state->parents, slots)) {
            return zs_fail_memory(error);
        }
        if (!zs_cpu_run(&loop, error)) {
            return false;
        }
        state->parents.count = 0;
        for (size_t i = 0; i < slots; i++) {
            if (state->children.items[i].count > 0) {
                state->parents.items[state->parents.count++] = state->children.items[i];
            }
        }
    }
    return true;
}

// Points that no box holds get a root of their own, so that the rest are still pruned.
static bool plant_roots(evaluation *state, numbered_point *points) {
    unsigned count = (unsigned)state->batch.count;
    unsigned finite = count;
    number_points(state->batch.points, count, points);
    for (unsigned i = count; i-- > 0;) {
        numbered_point point = points[i];
        if (!(fabsf(point.at[0]) < ZS_FAR && fabsf(point.at[1]) < ZS_FAR &&
              fabsf(point.at[2]) < ZS_FAR)) {
            points[i] = points[--finite];
            points[finite] = point;
        }
    }
    zs_tape whole = zs_tape_of_range(0, state->code.length);
    return (finite == 0 || zs_array_push(&state->parents, ((node){points, finite, 0, whole}))) &&
           (finite == count ||
            zs_array_push(&state->parents, ((node){points + finite, count - finite, 0, whole})));
}

static bool evaluate_sorted(evaluation *state, numbered_point *points, zs_error *error) {
    zs_cpu *cpu = state->cpu;
    size_t share = state->batch.count / ((size_t)NODES_FOR_THREAD * cpu->base.threads);
    state->share = share > LEAST_SHARE ? (unsigned)share : LEAST_SHARE;
    for (int i = 0; i < cpu->base.threads; i++) {
        cpu->workers[i].arena_before_points = cpu->workers[i].arena;
    }
    bool ok = plant_roots(state, points) ? evaluate_levels(state, error) : zs_fail_memory(error);
    for (int i = 0; i < cpu->base.threads; i++) {
        zs_arena_rewind(&cpu->workers[i].arena, cpu->workers[i].arena_before_points);
    }
    return ok;
}

bool zs_cpu_evaluate(zs_field *field, const zs_point_batch *batch, zs_error *error) {
    const zs_program *program = field->program;
    evaluation state = {(zs_cpu *)field->backend, zs_code_of(program), .batch = *batch};
    state.prunes = !field->options.no_pruning && program->binary_count > 0 &&
                   state.code.length >= WORTH_PRUNING;
    state.leaf_points = batch->gradients || program->has_tables ? ZS_GRADIENT_BATCH : ZS_BATCH;
    if (!state.prunes || batch->count < (size_t)FEWEST_LEAVES * state.leaf_points ||
        (state.code.length < WORTH_SORTING && !program->has_tables)) {
        size_t step = batch->gradients ? ZS_GRADIENT_BATCH : ZS_BATCH;
        zs_cpu_loop loop = {state.cpu, &state.code,       batch->count,
                            step,      evaluate_in_order, .context = &state};
        return zs_cpu_run(&loop, error);
    }
    numbered_point *points =
        malloc((batch->count < MOST_SORTED ? batch->count : MOST_SORTED) * sizeof *points);
    bool ok = points || zs_fail_memory(error);
    for (size_t done = 0; ok && done < batch->count; done += MOST_SORTED) {
        state.batch = zs_part_of_batch(batch, done, MOST_SORTED);
        ok = evaluate_sorted(&state, points, error);
    }
    free(points);
    free(state.parents.items);
    free(state.children.items);
    return ok;
}
