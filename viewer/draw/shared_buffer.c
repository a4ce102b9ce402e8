#include "viewer/draw/shared_buffer.h"

// A binding point that drawing does not use.
static const GLenum TARGET = GL_COPY_WRITE_BUFFER;

static void unregister(shared_buffer *self) {
    zs_gl_buffer_unregister(self->registration);
    self->registration = NULL;
    self->capacity = 0;
}

bool shared_buffer_reserve(shared_buffer *self, size_t size, zs_error *error) {
    if (size <= self->capacity) {
        return true;
    }
    unregister(self);
    if (!self->name) {
        glGenBuffers(1, &self->name);
    }
    size_t capacity = size + size / 2; // Registering is slow, and a drag grows a mesh by steps.
    glBindBuffer(TARGET, self->name);
    glBufferData(TARGET, (GLsizeiptr)capacity, NULL, GL_DYNAMIC_DRAW);
    if (glGetError() != GL_NO_ERROR) {
        return zs_fail(error, "OpenGL has no room for %zu MB: lower the resolution",
                       capacity >> 20);
    }
    if (self->device &&
        !(self->registration = zs_gl_buffer_register(self->device, self->name, error))) {
        return false;
    }
    self->capacity = capacity;
    return true;
}

void *shared_buffer_map(shared_buffer *self, size_t size, map_mode mode, zs_error *error) {
    if (!shared_buffer_reserve(self, size, error)) {
        return NULL;
    }
    if (self->device) {
        return zs_gl_buffer_map(self->registration, error);
    }
    glBindBuffer(TARGET, self->name);
    GLbitfield access = mode == OVERWRITE ? GL_MAP_INVALIDATE_RANGE_BIT : GL_MAP_READ_BIT;
    void *bytes = glMapBufferRange(TARGET, 0, (GLsizeiptr)size, access | GL_MAP_WRITE_BIT);
    if (!bytes) {
        zs_fail(error, "OpenGL cannot map a buffer (error 0x%x)", glGetError());
    }
    return bytes;
}

bool shared_buffer_unmap(shared_buffer *self, zs_error *error) {
    if (self->device) {
        return zs_gl_buffer_unmap(self->registration, error);
    }
    glBindBuffer(TARGET, self->name);
    return glUnmapBuffer(TARGET) || zs_fail(error, "OpenGL lost a buffer's contents");
}

void shared_buffer_free(shared_buffer *self) {
    unregister(self);
    glDeleteBuffers(1, &self->name);
    self->name = 0;
}
