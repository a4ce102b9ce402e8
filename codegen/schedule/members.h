// Finds what an n-ary operation combines, and in what order.
#ifndef ZEROSET_SCHEDULE_MEMBERS_H
#define ZEROSET_SCHEDULE_MEMBERS_H

#include "codegen/schedule/emit.h"

// How often each node is a child, by id up to the shape's: 0, 1, or 2 for more. The caller frees
// the array. NULL when memory runs out.
uint8_t *zs_count_uses(const zs_program *program);

// Appends the members of `nary`, in the order of combining. Where order cannot change the value,
// n-ary operations of the same kind below it are opened too, so that a chain of unions is one wide
// union. False when memory runs out, or there are more than `limit`.
bool zs_gather_members(zs_member nary, const uint8_t *uses, size_t limit, zs_emitter *emitter,
                       zs_members *members);

#endif
