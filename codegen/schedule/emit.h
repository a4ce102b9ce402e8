// Appends steps and their numbers to a program.
#ifndef ZEROSET_SCHEDULE_EMIT_H
#define ZEROSET_SCHEDULE_EMIT_H

#include "codegen/schedule/frame.h"
#include "engine/base/index_map.h"

typedef struct zs_table_use {
    const zs_table *table;
    uint32_t arguments; // Those of the operation that reads it.
    uint32_t slot;      // Where its place is to be written.
} zs_table_use;

// Running out of memory sets `failed` and makes later calls do nothing, so a caller checks once.
typedef struct zs_emitter {
    zs_program *program;
    uint32_t costs[ZS_OP_COUNT];
    ZS_ARRAY(zs_table_use) table_uses;
    bool failed;
} zs_emitter;

// The node's own operation, at the frame's point.
zs_value zs_emit_node(zs_emitter *emitter, const zs_node *node, const zs_frame *frame,
                      const zs_value *operands, int operand_count);

// The frame's point, with its pending transform applied.
zs_value zs_emit_placement(zs_emitter *emitter, const zs_node *node, const zs_frame *frame);

// What a TRANSFORM that scales does to its child's value.
zs_value zs_emit_rescale(zs_emitter *emitter, const zs_node *node, zs_value value);

// Appends the tables, finds each step's readers, and frees the emitter's own memory.
bool zs_emit_finish(zs_emitter *emitter);

#endif
