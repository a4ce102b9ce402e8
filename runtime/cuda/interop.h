// Lends OpenGL's buffers to the CUDA back end. Every call needs a GL context that has the buffer
// to be current on the calling thread.
#ifndef ZEROSET_CUDA_INTEROP_H
#define ZEROSET_CUDA_INTEROP_H

#include "runtime/host/runtime.h"

typedef struct zs_gl_buffer zs_gl_buffer;

// Fails, saying why, unless the back end is CUDA and GL draws on its device. The buffer must keep
// its storage until it is unregistered.
zs_gl_buffer *zs_gl_register(zs_backend *backend, unsigned name, zs_error *error);
void zs_gl_unregister(zs_gl_buffer *buffer);

// Returns the buffer's address in device memory. GL must leave it alone until it is unmapped.
void *zs_gl_map(zs_gl_buffer *buffer, zs_error *error);

// All work on the buffer must be complete.
bool zs_gl_unmap(zs_gl_buffer *buffer, zs_error *error);

#endif
