// Where a sub-tree is evaluated. Moves and turns are not applied on the way down: they pile up
// here, and each leaf applies their product once.
#ifndef ZEROSET_SCHEDULE_FRAME_H
#define ZEROSET_SCHEDULE_FRAME_H

#include "codegen/schedule/step.h"

typedef struct zs_frame {
    zs_value point;
    zs_transform pending;
    uint32_t scope; // Steps of a formula are shared only within one scope.
} zs_frame;

// A node in a frame, which is named by its place in a zs_frames.
typedef struct zs_member {
    const zs_node *node;
    uint32_t frame;
} zs_member;

typedef ZS_ARRAY(zs_frame) zs_frames;
typedef ZS_ARRAY(zs_member) zs_members;

// ZS_MOVED, ZS_PLACED or 0.
static inline uint8_t zs_frame_placement(const zs_frame *frame) {
    if (frame->pending.turns || frame->pending.scales) {
        return ZS_PLACED;
    }
    return frame->pending.moves ? ZS_MOVED : 0;
}

// The frame of a TRANSFORM's child.
static inline zs_frame zs_frame_within(const zs_frame *outer, const zs_node *transform) {
    zs_frame inner = *outer;
    inner.pending = zs_transform_compose(&outer->pending, transform->transform);
    return inner;
}

#endif
