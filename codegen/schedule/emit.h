// Appends steps, and the sources of their numbers, to a program.
#ifndef ZEROSET_SCHEDULE_EMIT_H
#define ZEROSET_SCHEDULE_EMIT_H

#include "codegen/schedule/frame.h"

// Running out of memory sets `failed` and makes later calls do nothing, so a caller checks once.
typedef struct zs_emitter {
    zs_program *program;
    uint32_t costs[ZS_OP_COUNT];
    ZS_ARRAY(zs_frame) frames; // A stack.
    bool failed;
} zs_emitter;

// These push a frame and return its place: one with nothing pending, or that of a TRANSFORM's
// child. After a failure that is 0.
uint32_t zs_emit_frame_at(zs_emitter *emitter, zs_value point, uint32_t scope);
uint32_t zs_emit_frame_within(zs_emitter *emitter, zs_member transform, uint32_t scope);

// The node's own operation, at the frame's point.
zs_value zs_emit_node(zs_emitter *emitter, const zs_node *node, uint32_t frame,
                      const zs_value *operands, int operand_count);

// The frame's point, with its pending transform applied.
zs_value zs_emit_placement(zs_emitter *emitter, const zs_node *node, uint32_t frame);

// What a TRANSFORM that scales does to its child's value.
zs_value zs_emit_rescale(zs_emitter *emitter, const zs_node *node, zs_value value);

// Finds each step's readers, and frees the emitter's own memory.
bool zs_emit_finish(zs_emitter *emitter);

#endif
