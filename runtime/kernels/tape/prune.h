// Bounds a field in a box, and shortens its tape to the statements that can matter there.
//
// The shorter tape gives the same bits as the longer wherever the field is within a *band* around
// zero. Elsewhere it gives a value of the same sign that is at least as far from zero. An infinite
// band keeps every value.
#ifndef ZEROSET_KERNELS_TAPE_PRUNE_H
#define ZEROSET_KERNELS_TAPE_PRUNE_H

#include "runtime/kernels/tape/binary.h"
#include "runtime/kernels/tape/interpreter.h"

// What the first pass leaves for the second, about one word of the tape: its zs_mode. For a join
// that keeps both operands, also which is the farther from winning, and about how far at least.
typedef unsigned short zs_note;

#define ZS_NOTE_LEFT_IS_FARTHER 4U

// One thread's working memory.
typedef struct zs_pruner {
    zs_interval *registers;
    unsigned stride;
    zs_note *notes; // One for each word of the tape.
    unsigned note_stride;
    float band;
    bool may_shorten; // What the first pass found.
} zs_pruner;

// Keeps the float's exponent and five more bits, which rounds it down.
ZS_INLINE unsigned zs_note_of_binary(float left, float right) {
    unsigned least = zs_float_bits(zs_real_max(zs_real_max(left, right), 0)) >> 15 & 0xfff8;
    return least | (left > right ? ZS_NOTE_LEFT_IS_FARTHER : 0) | ZS_BOTH;
}

ZS_INLINE float zs_note_least(unsigned note) {
    return zs_bits_float((note & 0xfff8) << 15);
}

// Gives the join's note.
ZS_INLINE unsigned zs_prune_binary(const zs_code *code, zs_statement join, zs_pruner *pruner) {
    const float *k = code->arguments + join.arguments;
    zs_binary_rule rule = zs_rule_of(join.op, k);
    zs_interval a = pruner->registers[join.operands[0] * pruner->stride];
    zs_interval b = pruner->registers[join.operands[1] * pruner->stride];
    zs_interval left = zs_rule_turn(rule, a);
    zs_interval right = zs_rule_turn(rule, b);
    bool drops_right = zs_rule_drops(rule, zs_least_of(right), left.high);
    bool drops_left = zs_rule_drops(rule, zs_least_of(left), right.high);
    unsigned note = drops_right ? ZS_LEFT : ZS_RIGHT;
    zs_interval result = drops_right ? a : b;
    if (!drops_right && !drops_left) {
        note = zs_note_of_binary(zs_least_of(left), zs_least_of(right));
        result = zs_binary_intervals(join.op, k, rule, a, b);
    }
    pruner->registers[join.result * pruner->stride] = result;
    pruner->may_shorten |= drops_right || drops_left || zs_note_least(note) > pruner->band;
    return note;
}

// First pass, with the box in registers 0 to 2: gives the field's range, and writes the notes.
ZS_INLINE zs_interval zs_prune_bound(const zs_code *code, zs_tape tape, zs_pruner *pruner) {
    pruner->may_shorten = false;
    unsigned word = zs_tape_word(tape, 0);
    zs_note *notes = pruner->notes;
    for (unsigned place = 0; place < tape.length; place++, notes += pruner->note_stride) {
        zs_statement statement = zs_fetch_statement(code, zs_word_statement(word));
        unsigned note = zs_word_mode(word);
        word = zs_tape_word_ahead(tape, place + 1);
        if (note == ZS_BOTH && (statement.flags & ZS_BINARY)) {
            note = zs_prune_binary(code, statement, pruner);
        } else {
            zs_interval_step(code, statement, note, pruner->registers, pruner->stride);
        }
        *notes = (zs_note)note;
    }
    return pruner->registers[code->result * pruner->stride];
}

// The second pass has no use for the intervals. In their place it keeps the band in which each
// register is wanted, or 0.
ZS_INLINE float *zs_wanted(const zs_pruner *pruner, unsigned holder) {
    return &pruner->registers[holder * pruner->stride].low;
}

ZS_INLINE void zs_want(const zs_pruner *pruner, unsigned holder, float band) {
    *zs_wanted(pruner, holder) = zs_real_max(*zs_wanted(pruner, holder), band);
}

ZS_INLINE float zs_take_wanted(const zs_pruner *pruner, unsigned holder) {
    float band = *zs_wanted(pruner, holder);
    *zs_wanted(pruner, holder) = 0;
    return band;
}

// Gives the mode that a wanted join is left with, and wants what it then reads.
ZS_INLINE unsigned zs_want_operands_of_binary(const zs_code *code, zs_statement join, unsigned note,
                                              float band, const zs_pruner *pruner) {
    bool left_is_farther = note & ZS_NOTE_LEFT_IS_FARTHER;
    unsigned mode = zs_word_mode(note);
    float nearer_band = band;
    if (mode == ZS_BOTH) {
        zs_binary_rule rule = zs_rule_of(join.op, code->arguments + join.arguments);
        if (zs_rule_drops(rule, zs_note_least(note), band)) {
            mode = left_is_farther ? ZS_RIGHT : ZS_LEFT;
        } else {
            nearer_band = zs_rule_widen(rule, band, zs_note_least(note));
            band = zs_rule_widen(rule, band, 0);
        }
    }
    if (mode & ZS_LEFT) {
        zs_want(pruner, join.operands[0], left_is_farther ? band : nearer_band);
    }
    if (mode & ZS_RIGHT) {
        zs_want(pruner, join.operands[1], left_is_farther ? nearer_band : band);
    }
    return mode == ZS_LEFT && (join.flags & ZS_IN_PLACE) ? ZS_DEAD : mode;
}

// Each extends a test of `op`.
#define ZS_OR_CARRIES(ID, row, shifts, scales) || op == (row)
#define ZS_OR_SHIFTS(ID, row, shifts, scales) || ((shifts) && op == (row))
#define ZS_OR_SCALES(ID, row, shifts, scales) || ((scales) && op == (row))

// The band of an operation's operand, given that of its result: see zs_carry.
ZS_INLINE float zs_carry_band(unsigned op, const float *k, float band) {
    if (false ZS_EACH_CARRIER(ZS_OR_SHIFTS)) {
        return (band + fabsf(k[0])) * ZS_CARRY_MARGIN;
    }
    if (false ZS_EACH_CARRIER(ZS_OR_SCALES)) {
        return zs_real_max(band / fabsf(k[0]) * ZS_CARRY_MARGIN, ZS_LEAST_BAND);
    }
    return false ZS_EACH_CARRIER(ZS_OR_CARRIES) ? band : ZS_INFINITY;
}

ZS_INLINE void zs_want_operands(const zs_code *code, zs_statement statement, float band,
                                const zs_pruner *pruner) {
    for (unsigned axis = 0; statement.point >= ZS_INPUT_REGISTERS && axis < 3; axis++) {
        *zs_wanted(pruner, statement.point + axis) = ZS_INFINITY;
    }
    if (statement.operand_count > 0) {
        zs_want(pruner, statement.operands[0],
                zs_carry_band(statement.op, code->arguments + statement.arguments, band));
        for (unsigned i = 1; i < 3; i++) {
            if (i < statement.operand_count) {
                *zs_wanted(pruner, statement.operands[i]) = ZS_INFINITY;
            }
        }
    }
}

// Gives a statement's final mode. If it is needed, its operands are now wanted instead of it.
ZS_INLINE unsigned zs_prune_statement(const zs_code *code, zs_statement statement, unsigned note,
                                      const zs_pruner *pruner) {
    float band = zs_take_wanted(pruner, statement.result);
    if (statement.flags & ZS_WRITES_POINT) {
        band += zs_take_wanted(pruner, statement.result + 1);
        band += zs_take_wanted(pruner, statement.result + 2);
    }
    if (band == 0) {
        return ZS_DEAD;
    }
    if (statement.flags & ZS_BINARY) {
        return zs_want_operands_of_binary(code, statement, note, band, pruner);
    }
    zs_want_operands(code, statement, band, pruner);
    return ZS_BOTH;
}

// Second pass, backward: finds what is needed, and counts it.
//
// It lists those words at the end of the notes, in the place of the ones that it has read. An entry
// is the word's mode, and above that how many words on the next one is. One whose mode is ZS_DEAD
// only bridges a gap too long for an entry.
typedef struct zs_survivors {
    unsigned count;
    unsigned first_place; // In the tape.
    unsigned first_entry; // In the notes.
} zs_survivors;

#define ZS_LONGEST_GAP 0x3fffU

ZS_INLINE zs_survivors zs_prune_count(const zs_code *code, zs_tape tape, const zs_pruner *pruner) {
    for (unsigned holder = ZS_INPUT_REGISTERS; holder < code->register_count; holder++) {
        *zs_wanted(pruner, holder) = holder == code->result ? pruner->band : 0;
    }
    zs_survivors found = {0, tape.length, tape.length};
    unsigned word = zs_tape_word(tape, tape.length - 1);
    unsigned note = pruner->notes[(tape.length - 1) * pruner->note_stride];
    for (unsigned place = tape.length; place-- > 0;) {
        unsigned next_note = pruner->notes[(place > 0 ? place - 1 : 0) * pruner->note_stride];
        zs_statement statement = zs_fetch_statement(code, zs_word_statement(word));
        word = zs_tape_word_ahead(tape, place - 1);
        unsigned mode = zs_prune_statement(code, statement, note, pruner);
        unsigned gap = found.first_place - place;
        if (mode != ZS_DEAD || gap == ZS_LONGEST_GAP) {
            pruner->notes[--found.first_entry * pruner->note_stride] = (zs_note)(gap << 2 | mode);
            found.first_place = place;
            found.count += mode != ZS_DEAD;
        }
        note = next_note;
    }
    return found;
}

// Last: writes as many words as were counted.
ZS_INLINE void zs_prune_write(zs_tape tape, const zs_pruner *pruner, zs_survivors found,
                              unsigned *words) {
    for (unsigned place = found.first_place, i = found.first_entry; i < tape.length; i++) {
        unsigned entry = pruner->notes[i * pruner->note_stride];
        if (zs_word_mode(entry) != ZS_DEAD) {
            *words++ =
                zs_word_of(zs_word_statement(zs_tape_word(tape, place)), zs_word_mode(entry));
        }
        place += entry >> 2;
    }
}

#endif
