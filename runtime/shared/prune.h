// Bounds a field in a box, and shortens its tape to the statements that can matter there.
// The shorter tape gives the same bits as the longer at every point of the box.
#ifndef ZEROSET_SHARED_PRUNE_H
#define ZEROSET_SHARED_PRUNE_H

#include "shared/bits.h"
#include "shared/interpreter.h"

#define ZS_MARKS_IN_WORD 16

// One thread's working memory.
typedef struct zs_pruner {
    zs_interval *registers;
    unsigned stride;
    unsigned *marks; // A zs_mode for each word of the tape: zs_mark_words of these.
    unsigned mark_stride;
    bool chose; // Whether some join has just lost an operand.
} zs_pruner;

ZS_INLINE unsigned zs_mark_words(unsigned tape_length) {
    return (tape_length + ZS_MARKS_IN_WORD - 1) / ZS_MARKS_IN_WORD;
}

// How a join chooses between its operands: see zs_choice and zs_reach.
typedef struct zs_join_rule {
    bool keeps_higher;
    float gap;   // The loser must lose by this much,
    float level; // and be this far from zero.
} zs_join_rule;

// Each extends a test of `join`. A switch would cost a GPU an indirect branch.
#define ZS_OR_KEEPS_HIGHER(ID, op, higher, gap, level) || ((higher) && join == (op))
#define ZS_OR_REACHES_GAP(ID, op, higher, gap, level) || ((gap) && join == (op))
#define ZS_OR_REACHES_LEVEL(ID, op, higher, gap, level) || ((level) && join == (op))

ZS_INLINE zs_join_rule zs_rule_of(unsigned join, const float *k) {
    bool keeps_higher = false ZS_EACH_JOIN(ZS_OR_KEEPS_HIGHER);
    bool reaches_gap = false ZS_EACH_JOIN(ZS_OR_REACHES_GAP);
    bool reaches_level = false ZS_EACH_JOIN(ZS_OR_REACHES_LEVEL);
    zs_join_rule rule = {keeps_higher, reaches_gap ? k[0] : 0.0f,
                         reaches_level ? k[0] : -ZS_INFINITY};
    return rule;
}

// Turns an operand so that lower wins, whichever the join keeps.
ZS_INLINE zs_interval zs_rule_turn(zs_join_rule rule, zs_interval operand) {
    return rule.keeps_higher ? zs_interval_neg(operand) : operand;
}

// Whether a turned operand cannot matter, when the other is at most `rival`.
ZS_INLINE bool zs_rule_drops(zs_join_rule rule, zs_interval operand, float rival) {
    return !operand.nan && operand.low > rival && operand.low - rival >= rule.gap &&
           operand.low >= rule.level;
}

#define ZS_JOIN_CASE(ID, op, higher, reaches_gap, reaches_level)                                   \
    case op:                                                                                       \
        zs_real_##ID(lows, k, k, &joined.low);                                                     \
        zs_real_##ID(highs, k, k, &joined.high);                                                   \
        break;

// A join rises with both operands, so its corners bound it far better than its formula would.
ZS_INLINE zs_interval zs_join_intervals(unsigned op, const float *k, zs_join_rule rule,
                                        zs_interval a, zs_interval b) {
    zs_interval joined = {0, 0, a.nan | b.nan};
    float lows[5] = {0, 0, 0, a.low, b.low};
    float highs[5] = {0, 0, 0, a.high, b.high};
    switch (op) {
        ZS_EACH_JOIN(ZS_JOIN_CASE)
    default:
        break;
    }
    // A rounded blend may stray from rising by its last bits.
    float reach = zs_real_max(rule.gap, rule.level);
    if (reach > 0) {
        joined.low -= 2e-6f * (fabsf(joined.low) + reach);
        joined.high += 2e-6f * (fabsf(joined.high) + reach);
    }
    return joined;
}

ZS_INLINE unsigned zs_prune_join(const zs_code *code, zs_statement join, zs_pruner *pruner) {
    const float *k = code->arguments + join.arguments;
    zs_join_rule rule = zs_rule_of(join.op, k);
    zs_interval a = pruner->registers[join.operands[0] * pruner->stride];
    zs_interval b = pruner->registers[join.operands[1] * pruner->stride];
    zs_interval *result = &pruner->registers[join.result * pruner->stride];
    if (zs_rule_drops(rule, zs_rule_turn(rule, b), zs_rule_turn(rule, a).high)) {
        *result = a;
        return ZS_LEFT;
    }
    if (zs_rule_drops(rule, zs_rule_turn(rule, a), zs_rule_turn(rule, b).high)) {
        *result = b;
        return ZS_RIGHT;
    }
    *result = zs_join_intervals(join.op, k, rule, a, b);
    return ZS_BOTH;
}

// First pass, with the box in registers 0 to 2: gives the field's range, and marks each join.
ZS_INLINE zs_interval zs_prune_bound(const zs_code *code, zs_tape tape, zs_pruner *pruner) {
    unsigned marks = 0;
    pruner->chose = false;
    zs_tape_reader reader = zs_reader_start(code, tape, 1);
    for (unsigned place = 0; place < tape.length; place++) {
        unsigned word = 0;
        zs_statement statement = zs_reader_take(&reader, code, tape, &word);
        unsigned mode = zs_word_mode(word);
        if (mode == ZS_BOTH && (statement.flags & ZS_JOINS)) {
            mode = zs_prune_join(code, statement, pruner);
            pruner->chose |= mode != ZS_BOTH;
        } else {
            zs_interval_step(code, statement, mode, pruner->registers, pruner->stride);
        }
        marks |= mode << (place % ZS_MARKS_IN_WORD * 2);
        if ((place + 1) % ZS_MARKS_IN_WORD == 0 || place + 1 == tape.length) {
            pruner->marks[place / ZS_MARKS_IN_WORD * pruner->mark_stride] = marks;
            marks = 0;
        }
    }
    return pruner->registers[code->result * pruner->stride];
}

// The intervals are spent by the second pass, which keeps its flags in their place.
ZS_INLINE unsigned *zs_wanted(const zs_pruner *pruner, unsigned holder) {
    return &pruner->registers[holder * pruner->stride].nan;
}

ZS_INLINE unsigned zs_take_wanted(const zs_pruner *pruner, unsigned holder) {
    unsigned wanted = *zs_wanted(pruner, holder);
    *zs_wanted(pruner, holder) = 0;
    return wanted;
}

// Whether a statement is needed. If so, its operands are now wanted instead of its result.
ZS_INLINE bool zs_prune_keeps(zs_statement statement, unsigned mode, const zs_pruner *pruner) {
    if (mode == ZS_LEFT && (statement.flags & ZS_IN_PLACE)) {
        return false;
    }
    unsigned wanted = zs_take_wanted(pruner, statement.result);
    if (statement.flags & ZS_WRITES_POINT) {
        wanted |= zs_take_wanted(pruner, statement.result + 1);
        wanted |= zs_take_wanted(pruner, statement.result + 2);
    }
    if (!wanted) {
        return false;
    }
    for (unsigned axis = 0; statement.point >= ZS_INPUT_REGISTERS && axis < 3; axis++) {
        *zs_wanted(pruner, statement.point + axis) = 1;
    }
    for (unsigned i = 0; i < 3; i++) {
        if (zs_reads_operand(statement, mode, i)) {
            *zs_wanted(pruner, statement.operands[i]) = 1;
        }
    }
    return true;
}

// Second pass, backward: marks what no one reads as dead, and counts the rest.
ZS_INLINE unsigned zs_prune_count(const zs_code *code, zs_tape tape, const zs_pruner *pruner) {
    for (unsigned holder = ZS_INPUT_REGISTERS; holder < code->register_count; holder++) {
        *zs_wanted(pruner, holder) = holder == code->result;
    }
    unsigned count = 0;
    unsigned marks = 0;
    zs_tape_reader reader = zs_reader_start(code, tape, -1);
    for (unsigned place = tape.length; place-- > 0;) {
        unsigned *stored = &pruner->marks[place / ZS_MARKS_IN_WORD * pruner->mark_stride];
        unsigned shift = place % ZS_MARKS_IN_WORD * 2;
        unsigned word = 0;
        if ((place + 1) % ZS_MARKS_IN_WORD == 0 || place + 1 == tape.length) {
            marks = *stored;
        }
        zs_statement statement = zs_reader_take(&reader, code, tape, &word);
        if (zs_prune_keeps(statement, marks >> shift & ZS_BOTH, pruner)) {
            count++;
        } else {
            marks &= ~((unsigned)ZS_BOTH << shift);
        }
        if (shift == 0) {
            *stored = marks;
        }
    }
    return count;
}

// Last: writes as many words as were counted.
ZS_INLINE void zs_prune_write(zs_tape tape, const zs_pruner *pruner, unsigned *words) {
    for (unsigned group = 0; group < zs_mark_words(tape.length); group++) {
        for (unsigned marks = pruner->marks[group * pruner->mark_stride]; marks;) {
            unsigned shift = zs_lowest_bit(marks) & ~1U;
            unsigned word = zs_tape_word(tape, group * ZS_MARKS_IN_WORD + shift / 2);
            *words++ = zs_word_of(zs_word_statement(word), marks >> shift & ZS_BOTH);
            marks &= ~((unsigned)ZS_BOTH << shift);
        }
    }
}

#endif
