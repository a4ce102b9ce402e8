// Where a sub-tree is evaluated. Moves and turns are not applied on the way down: they pile up
// here, and each leaf applies their product once.
#ifndef ZEROSET_SCHEDULE_FRAME_H
#define ZEROSET_SCHEDULE_FRAME_H

#include "codegen/schedule/step.h"

// The product itself is left to arguments.h.
typedef struct zs_frame {
    zs_value point;
    uint8_t placement; // What the pending transform takes: ZS_MOVED, ZS_PLACED or 0.
    uint32_t scope;    // Steps of a formula are shared only within one scope.
} zs_frame;

// A node in a frame, which is named by its place in the emitter.
typedef struct zs_member {
    const zs_node *node;
    uint32_t frame;
    uint32_t use; // As in zs_ssa_step.
} zs_member;

typedef ZS_ARRAY(zs_member) zs_members;

// Appends the children of `parent`, all in this frame. False when memory runs out.
static inline bool zs_push_children(zs_members *members, zs_member parent, uint32_t frame) {
    uint32_t use = parent.use + 1;
    for (uint32_t i = 0; i < parent.node->child_count; i++) {
        zs_member child = {parent.node->children[i], frame, use};
        if (!zs_array_push(members, child)) {
            return false;
        }
        use += child.node->expanded_size;
    }
    return true;
}

// The placement of a TRANSFORM's child.
static inline uint8_t zs_placement_within(uint8_t outer, const zs_node *transform) {
    const zs_transform *own = transform->transform;
    if (outer == ZS_PLACED || own->turns || own->scales) {
        return ZS_PLACED;
    }
    return own->moves ? ZS_MOVED : outer;
}

#endif
