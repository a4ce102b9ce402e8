// The numbered files of a stack of layers. They are written under hidden names, and take their own
// only once all are complete, so that a printer is never given half of one stack and half of
// another.
#ifndef ZEROSET_LIBRARY_STACK_H
#define ZEROSET_LIBRARY_STACK_H

#include "engine/base/error.h"

typedef struct zs_stack {
    const char *path; // A folder, or the name of a file to put the number in.
    bool is_folder;
    const char *extension;
    size_t count; // Of the layers that have been begun.
} zs_stack;

// The hidden name for one more layer, which the caller frees.
char *zs_stack_add(zs_stack *stack, zs_error *error);

// `outgrown` tells whether files of an earlier, taller stack remain.
bool zs_stack_commit(zs_stack *stack, bool *outgrown, zs_error *error);

// Removes the layers that were not committed.
void zs_stack_discard(const zs_stack *stack);

#endif
