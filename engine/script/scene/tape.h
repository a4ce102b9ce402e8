// Reads Fidget's .vm tapes: one step of a formula on each line.
#ifndef ZEROSET_SCRIPT_SCENE_TAPE_H
#define ZEROSET_SCRIPT_SCENE_TAPE_H

#include "engine/base/error.h"
#include "engine/model/tree.h"

// Adds the tape's shape to `tree`. Overwrites `text`, which is as zs_text_decode leaves it.
// `path` is for messages. The thread's locale must be "C".
const zs_node *zs_tape_read(zs_tree *tree, char *text, const char *path, zs_error *error);

#endif
