#include "codegen/schedule/emit.h"

#include <stdlib.h>
#include <string.h>

#include "engine/model/formula.h"

enum {
    TABLE_ALIGNMENT = 4, // Floats, for loads of 16 bytes.
    TABLE_PAGE = 4096,   // As zs_table_after counts, since one float cannot hold every place.
    JOIN_COST = 12,      // Of the guard and the choice around a join.
    DIVISION_COST = 4,   // Or of a root: an estimate, and the steps that refine it.
    SERIES_COST = 12,    // Reducing the argument, and a polynomial.
};

static uint32_t function_cost(zs_function function) {
    if (zs_functions[function].reads_data) {
        return ZS_TABLE_COST;
    }
    if (function == ZS_FUNCTION_LENGTH2 || function == ZS_FUNCTION_LENGTH3 ||
        function == ZS_FUNCTION_SQRT || function == ZS_FUNCTION_DIV) {
        return DIVISION_COST;
    }
    return zs_function_is_long(function) ? SERIES_COST : 1;
}

static const zs_op_traits *traits_of(zs_emitter *emitter, zs_op op) {
    zs_op_traits *traits = &emitter->traits[op];
    zs_formula formula;
    if (traits->known || !zs_formula_parse(op, &formula, NULL)) {
        return traits;
    }
    *traits = (zs_op_traits){true, formula.reads_point, formula.reads_data,
                             (uint32_t)zs_operation_argument_count(op),
                             zs_operations[op].choice ? JOIN_COST : 0};
    for (int i = 0; i < formula.term_count; i++) {
        const zs_formula_term *term = &formula.terms[i];
        traits->cost += term->kind == ZS_TERM_CALL ? function_cost(term->index) : 0;
    }
    traits->cost += traits->cost == 0;
    emitter->program->has_heavy_operations |= !zs_formula_is_plain(&formula);
    return traits;
}

static void add_numbers(zs_emitter *emitter, const double *numbers, size_t count) {
    for (size_t i = 0; i < count && !emitter->failed; i++) {
        emitter->failed = !zs_array_push(&emitter->program->arguments, (float)numbers[i]);
    }
}

static zs_op add_placement_numbers(zs_emitter *emitter, const zs_frame *frame) {
    add_numbers(emitter, frame->pending.origin, 3);
    if (zs_frame_placement(frame) == ZS_MOVED) {
        return ZS_OP_MOVE;
    }
    for (int row = 0; row < 3; row++) {
        add_numbers(emitter, frame->pending.inverse[row], 3);
    }
    return ZS_OP_PLACE;
}

static void add_node_numbers(zs_emitter *emitter, const zs_node *node) {
    const zs_op_traits *traits = traits_of(emitter, node->op);
    uint32_t start = (uint32_t)emitter->program->arguments.count;
    add_numbers(emitter, node->arguments, traits->argument_count);
    if (traits->reads_table) {
        zs_table_use use = {node->table, start, start + traits->argument_count};
        emitter->failed |= !zs_array_push(&emitter->table_uses, use);
        add_numbers(emitter, (const double[2]){0}, 2);
    }
}

static zs_ssa_step begin_step(const zs_emitter *emitter, const zs_node *node) {
    uint32_t index = (uint32_t)emitter->program->steps.count;
    return (zs_ssa_step){
        .node = node,
        .op = node->op,
        .arguments = (uint32_t)emitter->program->arguments.count,
        .subtree_begin = index,
        .subtree_end = index + 1,
        .first_reader = ZS_NONE,
        .last_reader = ZS_NONE,
    };
}

static zs_value end_step(zs_emitter *emitter, zs_ssa_step *step) {
    const zs_operation *operation = &zs_operations[step->op];
    const zs_op_traits *traits = traits_of(emitter, step->op);
    step->cost += traits->cost;
    step->flags |= (traits->reads_point ? ZS_READS_POINT : 0) |
                   (operation->kind == ZS_KIND_WARP ? ZS_WRITES_POINT : 0) |
                   (operation->choice ? ZS_BINARY : 0);
    emitter->failed = emitter->failed || !zs_array_push(&emitter->program->steps, *step);
    return zs_value_of(step->subtree_begin);
}

zs_value zs_emit_node(zs_emitter *emitter, const zs_node *node, const zs_frame *frame,
                      const zs_value *operands, int operand_count) {
    zs_ssa_step step = begin_step(emitter, node);
    step.operand_count = (uint8_t)operand_count;
    for (int i = 0; i < operand_count; i++) {
        step.operands[i] = operands[i];
    }
    if (traits_of(emitter, node->op)->reads_point) {
        step.point = frame->point;
        step.flags = zs_frame_placement(frame);
    }
    if (step.flags) {
        step.cost = traits_of(emitter, add_placement_numbers(emitter, frame))->cost;
    }
    add_node_numbers(emitter, node);
    return end_step(emitter, &step);
}

zs_value zs_emit_placement(zs_emitter *emitter, const zs_node *node, const zs_frame *frame) {
    if (!zs_frame_placement(frame)) {
        return frame->point;
    }
    zs_ssa_step step = begin_step(emitter, node);
    step.point = frame->point;
    step.op = add_placement_numbers(emitter, frame);
    return end_step(emitter, &step);
}

zs_value zs_emit_rescale(zs_emitter *emitter, const zs_node *node, zs_value value) {
    zs_ssa_step step = begin_step(emitter, node);
    step.op = ZS_OP_RESCALE;
    step.operands[step.operand_count++] = value;
    add_numbers(emitter, &node->transform->factor, 1);
    return end_step(emitter, &step);
}

static bool append_table(zs_program *program, const zs_table *table, uint32_t *start) {
    size_t padding = -program->arguments.count % TABLE_ALIGNMENT;
    size_t end = program->arguments.count + padding + table->count;
    if (end >= ZS_NONE || !zs_array_reserve(&program->arguments, end)) {
        return false;
    }
    float *tail = program->arguments.items + program->arguments.count;
    memset(tail, 0, padding * sizeof *tail);
    memcpy(tail + padding, table->numbers, table->count * sizeof *tail);
    program->arguments.count = end;
    *start = (uint32_t)(end - table->count);
    return true;
}

// Each table is stored once, however many copies of its node there are.
static bool append_tables(zs_emitter *emitter) {
    zs_program *program = emitter->program;
    zs_index_map starts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < emitter->table_uses.count; i++) {
        zs_table_use use = emitter->table_uses.items[i];
        uint64_t key = (uintptr_t)use.table;
        uint32_t start = 0;
        ok = zs_index_map_find(&starts, key, &start) ||
             (append_table(program, use.table, &start) && zs_index_map_add(&starts, key, start));
        uint32_t pages = (start - use.arguments) / TABLE_PAGE;
        program->arguments.items[use.slot] = (float)pages;
        program->arguments.items[use.slot + 1] = (float)((start - use.arguments) % TABLE_PAGE);
        program->has_tables = true;
    }
    zs_index_map_free(&starts);
    return ok;
}

static void find_readers(zs_ssa_step *steps, uint32_t count) {
    for (uint32_t reader = 0; reader < count; reader++) {
        zs_value reads[ZS_MAX_READS];
        for (int i = zs_ssa_reads(&steps[reader], reads); i-- > 0;) {
            zs_ssa_step *maker = &steps[zs_value_step(reads[i])];
            maker->first_reader = maker->first_reader == ZS_NONE ? reader : maker->first_reader;
            maker->last_reader = reader;
        }
    }
}

static void mark_joins_in_place(zs_ssa_step *steps, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        zs_value left = steps[i].operands[0];
        if (!(steps[i].flags & ZS_BINARY) || zs_value_is_input(left)) {
            continue;
        }
        const zs_ssa_step *maker = &steps[zs_value_step(left)];
        if (maker->first_reader == maker->last_reader && zs_ssa_width(maker) == 1 &&
            left != steps[i].operands[1]) {
            steps[i].flags |= ZS_IN_PLACE;
        }
    }
}

bool zs_emit_finish(zs_emitter *emitter) {
    zs_program *program = emitter->program;
    // The array exists even if no statement has a number.
    bool ok = !emitter->failed && append_tables(emitter) &&
              zs_array_reserve(&program->arguments, program->arguments.count + 1);
    free(emitter->table_uses.items);
    if (ok) {
        find_readers(program->steps.items, (uint32_t)program->steps.count);
        mark_joins_in_place(program->steps.items, (uint32_t)program->steps.count);
    }
    return ok;
}
