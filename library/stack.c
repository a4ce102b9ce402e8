#include "library/stack.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "engine/base/text.h"

static char *layer_path(const zs_stack *stack, size_t layer, bool hidden, zs_error *error) {
    zs_text path = {0};
    if (stack->is_folder) {
        zs_text_format(&path, "%s/%s", stack->path, hidden ? "." : "");
    } else {
        const char *name = basename(stack->path);
        const char *dot = strrchr(name, '.');
        zs_text_append(&path, stack->path, (size_t)(name - stack->path));
        zs_text_format(&path, "%s%.*s-", hidden ? "." : "", dot ? (int)(dot - name) : -1, name);
    }
    zs_text_format(&path, "%05zu.%s", layer, stack->extension);
    if (hidden) {
        zs_text_format(&path, ".%ld.tmp", (long)getpid());
    }
    return zs_text_finish(&path, error);
}

char *zs_stack_add(zs_stack *stack, zs_error *error) {
    if (stack->count == 0 && stack->is_folder && !zs_folder_create(stack->path, error)) {
        return NULL;
    }
    return layer_path(stack, stack->count++, true, error);
}

bool zs_stack_commit(zs_stack *stack, bool *outgrown, zs_error *error) {
    bool done = true;
    for (size_t layer = 0; done && layer < stack->count; layer++) {
        char *hidden = layer_path(stack, layer, true, error);
        char *path = layer_path(stack, layer, false, error);
        done = hidden && path &&
               (rename(hidden, path) == 0 ||
                zs_fail(error, "cannot write %s: %s", path, strerror(errno)));
        free(hidden);
        free(path);
    }
    char *next = layer_path(stack, stack->count, false, NULL);
    *outgrown = next && access(next, F_OK) == 0;
    free(next);
    stack->count = done ? 0 : stack->count;
    return done;
}

void zs_stack_discard(const zs_stack *stack) {
    for (size_t layer = 0; layer < stack->count; layer++) {
        char *hidden = layer_path(stack, layer, true, NULL);
        if (hidden) {
            unlink(hidden);
        }
        free(hidden);
    }
}
