// A GL buffer that a device writes: in place where CUDA can reach it, and otherwise through
// memory that GL maps. Used on one thread, in a current context.
#ifndef VIEWER_DRAW_SHARED_BUFFER_H
#define VIEWER_DRAW_SHARED_BUFFER_H

#include <epoxy/gl.h>

#include "engine/base/error.h"
#include "zeroset.h"

// Zero all but `device` to make an empty one.
typedef struct shared_buffer {
    zs_device *device; // The GPU to lend it to, or NULL for host memory.
    GLuint name;
    size_t capacity;
    zs_gl_buffer *registration;
} shared_buffer;

// Makes room for `size` bytes. Growing loses the contents.
bool shared_buffer_reserve(shared_buffer *self, size_t size, zs_error *error);

typedef enum map_mode {
    KEEP_CONTENTS,
    OVERWRITE, // Nothing will be read.
} map_mode;

// The address of the first `size` bytes: on the device if there is one.
void *shared_buffer_map(shared_buffer *self, size_t size, map_mode mode, zs_error *error);
bool shared_buffer_unmap(shared_buffer *self, zs_error *error);

void shared_buffer_free(shared_buffer *self);

#endif
