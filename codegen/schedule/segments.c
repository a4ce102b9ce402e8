// Finds the sub-trees that a thread can evaluate alone, and the wide folds that they make up.
#include <stdlib.h>

#include "codegen/schedule/passes.h"

// The most statements in a branch, and in the rest of a segment.
enum {
    LONGEST = 96
};

static bool reads_only_within(const zs_ssa_step *step, uint32_t begin) {
    zs_value reads[ZS_MAX_READS];
    for (int i = zs_ssa_reads(step, reads); i-- > 0;) {
        if (zs_value_step(reads[i]) < begin) {
            return false;
        }
    }
    return true;
}

static bool ends_branch(const zs_ssa_step *steps, uint32_t last) {
    uint32_t begin = steps[last].subtree_begin;
    if (steps[last].subtree_end != last + 1 || last - begin >= LONGEST ||
        zs_ssa_width(&steps[last]) != 1) {
        return false;
    }
    for (uint32_t i = begin; i <= last; i++) {
        if (!reads_only_within(&steps[i], begin) || (i < last && steps[i].last_reader > last)) {
            return false;
        }
    }
    return true;
}

// Sets `branch_ends` at the start of each branch that is not part of a larger one.
static void mark_branches(const zs_program *program, uint32_t *branch_ends) {
    for (uint32_t end = (uint32_t)program->steps.count; end > 0;) {
        uint32_t begin = end - 1;
        if (ends_branch(program->steps.items, end - 1)) {
            begin = program->steps.items[end - 1].subtree_begin;
            branch_ends[begin] = end;
        }
        end = begin;
    }
}

static bool is_joined_at_once(const zs_program *program, uint32_t branch_end) {
    const zs_ssa_step *steps = program->steps.items;
    return branch_end < program->steps.count && (steps[branch_end].flags & ZS_IN_PLACE) &&
           steps[branch_end].operands[1] == zs_value_of(branch_end - 1) &&
           steps[branch_end - 1].last_reader == branch_end;
}

static bool continues_fold(const zs_program *program, uint32_t join) {
    if (program->segments.count == 0) {
        return false;
    }
    const zs_segment *before = &program->segments.items[program->segments.count - 1];
    const zs_ssa_step *steps = program->steps.items;
    return before->fold && steps[join].operands[0] == zs_value_of(before->branch_end) &&
           steps[join].op == steps[before->branch_end].op;
}

static zs_segment segment_at(const zs_program *program, const uint32_t *branch_ends, uint32_t begin,
                             uint32_t *fold_count) {
    uint32_t branch_end = branch_ends[begin] ? branch_ends[begin] : begin;
    if (branch_end > begin && is_joined_at_once(program, branch_end)) {
        *fold_count += !continues_fold(program, branch_end);
        return (zs_segment){begin, branch_end, branch_end + 1, .fold = *fold_count};
    }
    uint32_t end = branch_end;
    while (end < program->steps.count && !branch_ends[end] && end - branch_end < LONGEST) {
        end++;
    }
    return (zs_segment){begin, branch_end, end, .fold = 0};
}

bool zs_find_segments(zs_program *program) {
    uint32_t *branch_ends = calloc(program->steps.count, sizeof *branch_ends);
    bool ok = branch_ends != NULL;
    if (ok) {
        mark_branches(program, branch_ends);
    }
    uint32_t fold_count = 0;
    for (uint32_t begin = 0; ok && begin < program->steps.count;) {
        zs_segment segment = segment_at(program, branch_ends, begin, &fold_count);
        program->wide_nary_members += segment.nary != 0;
        ok = zs_array_push(&program->segments, segment);
        begin = segment.end;
    }
    free(branch_ends);
    return ok;
}
