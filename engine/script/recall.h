// Answers a call from the scene's memo, if an earlier run made the same one.
//
// A recalled call leaves the script as running it would: with the same warnings and input paths,
// the same node ids, and as much of its time and its tree's memory used up. One that might not fit
// the limits is run instead, and fails as it would without a memo.
#ifndef ZEROSET_SCRIPT_RECALL_H
#define ZEROSET_SCRIPT_RECALL_H

#include "engine/script/call.h"

// Stands in for `call->run`. The result is kept if it is one new node with a table, or a formula
// whose nodes are all new.
int zs_recall_shape(lua_State *lua, const zs_call *call);

// Notes what the running call has read, if it is being recorded. `check` must have the effects on
// the script that reading it had.
void zs_recall_note_input(lua_State *lua, const char *name, zs_digest digest,
                          zs_input_check *check);

// As zs_shape_extent.
bool zs_recall_extent(lua_State *lua, const zs_node *shape, bool is_flat, zs_box *extent,
                      zs_error *error);

// Frees what the script's recording holds, once it has ended.
void zs_recall_finish(zs_script *script);

#endif
