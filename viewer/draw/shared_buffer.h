// A GL buffer that a back end writes: in place where CUDA can reach it, and otherwise through
// memory that GL maps. Used on one thread, in a current context.
#ifndef VIEWER_DRAW_SHARED_BUFFER_H
#define VIEWER_DRAW_SHARED_BUFFER_H

#include <epoxy/gl.h>

#include "runtime/cuda/interop.h"

// Zero all but `device` to make an empty one.
typedef struct shared_buffer {
    zs_backend *device; // The CUDA back end to lend it to, or NULL for host memory.
    GLuint name;
    size_t capacity;
    zs_gl_buffer *registration;
} shared_buffer;

// Makes room for `size` bytes. Growing loses the contents.
bool shared_buffer_reserve(shared_buffer *self, size_t size, zs_error *error);

// Uploads bytes to room that has been reserved.
void shared_buffer_write(shared_buffer *self, size_t offset, const void *bytes, size_t size);

typedef enum map_mode {
    KEEP_CONTENTS,
    OVERWRITE, // Every byte will be written, and none read.
} map_mode;

// The address of the first `size` bytes: on the device if there is one.
void *shared_buffer_map(shared_buffer *self, size_t size, map_mode mode, zs_error *error);
bool shared_buffer_unmap(shared_buffer *self, zs_error *error);

void shared_buffer_free(shared_buffer *self);

#endif
