// Fills a program's arguments from its shape. Lowering only says where each number comes from, so
// what it makes serves every shape of the same structure.
#ifndef ZEROSET_SCHEDULE_ARGUMENTS_H
#define ZEROSET_SCHEDULE_ARGUMENTS_H

#include "codegen/schedule/program.h"

// The sources are followed in order. The first two set a frame, and the rest append numbers.
typedef enum zs_source_kind {
    ZS_SOURCE_IDENTITY,
    ZS_SOURCE_TRANSFORM, // The node's, within the frame `outer`.
    ZS_SOURCE_MOVE,      // Of the frame.
    ZS_SOURCE_PLACE,     // Likewise.
    ZS_SOURCE_ARGUMENTS, // The node's own, and where its table is.
    ZS_SOURCE_FACTOR,    // Of the node's transform.
} zs_source_kind;

typedef struct zs_argument_source {
    zs_source_kind kind;
    uint32_t node; // Its id.
    uint32_t frame;
    uint32_t outer;
} zs_argument_source;

// How many numbers a source appends.
uint32_t zs_source_width(zs_source_kind kind, const zs_node *node);

// Fills `arguments` and `tables`. False when memory runs out.
bool zs_fill_arguments(zs_program *program);

// The program's `number_count` numbers before they are rounded to floats, with zeros for the places
// of tables. The caller frees them. NULL when memory runs out.
double *zs_exact_arguments(const zs_program *program);

// Frees `arguments` and `tables`, or leaves them to the program's memo, so that the next need not
// copy the tables.
void zs_release_arguments(zs_program *program);

#endif
