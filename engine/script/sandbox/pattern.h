// Takes every step that Lua's pattern matcher would, under the meter, and keeps no result.
#ifndef ZEROSET_SCRIPT_SANDBOX_PATTERN_H
#define ZEROSET_SCRIPT_SANDBOX_PATTERN_H

#include "engine/script/script.h"

// Both strings are followed by a NUL.
typedef struct zs_pattern_search {
    const char *subject;
    size_t subject_length;
    const char *pattern; // Without the ^ that anchors it.
    size_t pattern_length;
    size_t start;
    bool is_anchored;
    lua_Integer most_matches;
    size_t work_per_match;
} zs_pattern_search;

// Returns the number of matches. It stops at a malformed pattern, which Lua then reports.
lua_Integer zs_pattern_dry_run(lua_State *lua, const zs_pattern_search *search);

#endif
