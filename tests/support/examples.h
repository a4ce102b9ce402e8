// Scenes that between them, and with tests/fuzz/every_opcode.vm, use every operation.
#ifndef ZEROSET_TESTS_EXAMPLES_H
#define ZEROSET_TESTS_EXAMPLES_H

#include "engine/model/tree.h"

// Each call's example and a few more, to be run as a file in scenes/. NULL past the last.
const char *zs_test_example_text(size_t index);

// Sets the flag of each operation in the shape.
void zs_test_note_operations(const zs_node *shape, bool was_run[ZS_OP_COUNT]);

// Fails unless every row of the operation table that a tree can hold has its flag.
void zs_test_require_every_operation(const bool was_run[ZS_OP_COUNT]);

#endif
