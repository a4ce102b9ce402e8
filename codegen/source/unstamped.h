// Kernel folders of format 1, which the first release saved. They have no stamp, so what it would
// say is found from a record of what that release printed.
#ifndef ZEROSET_SOURCE_UNSTAMPED_H
#define ZEROSET_SOURCE_UNSTAMPED_H

#include "codegen/schedule/program.h"

// Whether the program's arguments are laid out as they were then, given the same structure.
bool zs_unstamped_layout_holds(const zs_program *program);

// Finds whether the code of `source` differs from what was printed then for this program.
bool zs_unstamped_find_edits(const zs_program *program, const char *source, bool *edited,
                             zs_error *error);

#endif
