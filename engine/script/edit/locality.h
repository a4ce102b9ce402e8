// Orders a scene's numbers by how local they are to one node: first those in the call that made it,
// then those that its names lead to, and then the same for each node above it.
//
// Names are followed without regard to scope. That costs only time, since whether a number does
// move the surface is decided by running the scene.
#ifndef ZEROSET_SCRIPT_EDIT_LOCALITY_H
#define ZEROSET_SCRIPT_EDIT_LOCALITY_H

#include "engine/script/edit/editor.h"

typedef ZS_ARRAY(const zs_token *) zs_token_list;

// Lists every number that could be a dimension. The caller frees the items, even after a failure.
bool zs_numbers_by_locality(const zs_editor *editor, const zs_tree_path *path,
                            zs_token_list *numbers, zs_error *error);

#endif
