// Tapes: what is left of a program's statements in some region of space.
//
// Within its region and its band (see prune.h), a tape gives the same bits as the whole program, on
// either back end. So neither culling nor pruning changes any result.
#ifndef ZEROSET_KERNELS_TAPE_TAPE_H
#define ZEROSET_KERNELS_TAPE_TAPE_H

#include "codegen/schedule/statement.h"
#include "engine/model/arithmetic/portable.h"

// A program, in the memory of the processor that runs it.
typedef struct zs_code {
    const zs_statement *statements;
    const float *arguments;
    unsigned length;
    unsigned register_count;
    unsigned result; // The register that holds the field at the end.
} zs_code;

// Which operands of a binary operation can matter. Any other statement is ZS_BOTH or ZS_DEAD.
enum zs_mode {
    ZS_DEAD = 0,
    ZS_LEFT = 1,
    ZS_RIGHT = 2,
    ZS_BOTH = 3,
};

// Each word is a statement's index, shifted past its mode. With no words, the tape is `length`
// statements in a row from `first`, all of them whole.
typedef struct zs_tape {
    const unsigned *words;
    unsigned length;
    unsigned first;
} zs_tape;

ZS_INLINE zs_tape zs_tape_of_range(unsigned begin, unsigned end) {
    zs_tape tape = {0, end - begin, begin};
    return tape;
}

ZS_INLINE unsigned zs_word_of(unsigned statement, unsigned mode) {
    return statement << 2 | mode;
}

ZS_INLINE unsigned zs_word_statement(unsigned word) {
    return word >> 2;
}

ZS_INLINE unsigned zs_word_mode(unsigned word) {
    return word & ZS_BOTH;
}

ZS_INLINE unsigned zs_tape_word(zs_tape tape, unsigned place) {
    return tape.words ? tape.words[place] : zs_word_of(tape.first + place, ZS_BOTH);
}

// Four words that move in one load or store.
typedef struct __attribute__((aligned(16), may_alias)) zs_quad {
    unsigned words[4];
} zs_quad;

// Left alone, a GPU's compiler would fetch a statement field by field.
ZS_INLINE zs_statement zs_fetch_statement(const zs_code *code, unsigned index) {
#ifdef __CUDA_ARCH__
    uint4 bits = __ldg((const uint4 *)code->statements + index);
    zs_statement statement;
    memcpy(&statement, &bits, sizeof statement);
    return statement;
#else
    return code->statements[index];
#endif
}

// The word at `place`, or any if that is off either end. A word leads to a statement, so a GPU
// thread reads it a step early, and waits for memory once a step.
ZS_INLINE unsigned zs_tape_word_ahead(zs_tape tape, unsigned place) {
    return zs_tape_word(tape, place < tape.length ? place : 0);
}

ZS_INLINE bool zs_reads_operand(zs_statement statement, unsigned mode, unsigned operand) {
    return operand < statement.operand_count && (operand == 2 || (mode >> operand & 1));
}

// How many registers a statement writes.
ZS_INLINE unsigned zs_result_width(zs_statement statement) {
    return statement.flags & ZS_WRITES_POINT ? 3 : 1;
}

// The arguments of MOVE and of PLACE.
#define ZS_MOVE_ARGUMENTS 3
#define ZS_PLACE_ARGUMENTS 12

#endif
