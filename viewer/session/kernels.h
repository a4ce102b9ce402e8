// A copy of what a field's kernels are, for the window to show.
#ifndef VIEWER_SESSION_KERNELS_H
#define VIEWER_SESSION_KERNELS_H

#include "runtime/host/runtime.h"

typedef struct kernel_entry {
    char name[64];
    char figures[128]; // Its live values, registers and compile time.
    char *source;
} kernel_entry;

typedef struct kernel_list {
    char summary[160];
    size_t count;
    kernel_entry entries[];
} kernel_list;

kernel_list *kernel_list_create(const zs_field *field, zs_error *error);
void kernel_list_destroy(kernel_list *self);

#endif
