// Tapes: what is left of a program's statements in some region of space.
// Like all of this folder, it compiles as C and as CUDA.
#ifndef ZEROSET_SHARED_TAPE_H
#define ZEROSET_SHARED_TAPE_H

#include "zeroset/arithmetic/portable.h"
#include "zeroset/statement.h"

// A program, in the memory of the processor that runs it.
typedef struct zs_code {
    const zs_statement *statements;
    const float *arguments;
    unsigned length;
    unsigned register_count;
    unsigned result; // The register that holds the field at the end.
} zs_code;

// Which operands of a join can matter. Any other statement is ZS_BOTH or ZS_DEAD.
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
ZS_INLINE zs_quad zs_fetch_packed(const zs_code *code, unsigned index) {
#ifdef __CUDA_ARCH__
    uint4 bits = __ldg((const uint4 *)code->statements + index);
    return {{bits.x, bits.y, bits.z, bits.w}};
#else
    return ((const zs_quad *)code->statements)[index];
#endif
}

ZS_INLINE zs_statement zs_unpack_statement(zs_quad packed) {
    zs_statement statement;
    memcpy(&statement, &packed, sizeof statement);
    return statement;
}

ZS_INLINE zs_statement zs_fetch_statement(const zs_code *code, unsigned index) {
    return zs_unpack_statement(zs_fetch_packed(code, index));
}

// Reads a tape in either direction. A word leads to a statement, so a GPU thread that fetched them
// only when needed would wait for memory twice in each step.
typedef struct zs_tape_reader {
    unsigned words[3]; // The present one, and the two after it.
    zs_quad statements[2];
    unsigned place; // Of the next word to fetch.
    int direction;
} zs_tape_reader;

// Past the end, any word will do.
ZS_INLINE unsigned zs_reader_fetch(zs_tape_reader *reader, zs_tape tape) {
    unsigned word = zs_tape_word(tape, reader->place < tape.length ? reader->place : 0);
    reader->place += reader->direction;
    return word;
}

ZS_INLINE zs_tape_reader zs_reader_start(const zs_code *code, zs_tape tape, int direction) {
    zs_tape_reader reader;
    reader.place = direction > 0 ? 0 : tape.length - 1;
    reader.direction = direction;
    for (int i = 0; i < 3; i++) {
        reader.words[i] = zs_reader_fetch(&reader, tape);
    }
    for (int i = 0; i < 2; i++) {
        reader.statements[i] = zs_fetch_packed(code, zs_word_statement(reader.words[i]));
    }
    return reader;
}

// Gives the next statement and its word.
ZS_INLINE zs_statement zs_reader_take(zs_tape_reader *reader, const zs_code *code, zs_tape tape,
                                      unsigned *word) {
    zs_statement statement = zs_unpack_statement(reader->statements[0]);
    *word = reader->words[0];
    reader->statements[0] = reader->statements[1];
    reader->statements[1] = zs_fetch_packed(code, zs_word_statement(reader->words[2]));
    reader->words[0] = reader->words[1];
    reader->words[1] = reader->words[2];
    reader->words[2] = zs_reader_fetch(reader, tape);
    return statement;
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
