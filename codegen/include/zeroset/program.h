// A tree lowered to statements, scheduled, and split into kernels.
#ifndef ZEROSET_PROGRAM_H
#define ZEROSET_PROGRAM_H

#include "zeroset/error.h"
#include "zeroset/tree.h"

typedef struct zs_program zs_program;

// `split` is the most nodes in one kernel; 0 chooses. The shape's tree must outlive the program.
zs_program *zs_program_create(const zs_node *shape, uint32_t split, zs_error *error);
void zs_program_destroy(zs_program *program);

#endif
