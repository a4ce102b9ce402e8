// These driver functions are looked up apart from the rest, since not every driver has them.
#include "runtime/cuda/interop.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/cuda/driver.h"

typedef struct resource_handle *resource;

struct zs_gl_buffer {
    zs_driver driver;
    zs_gpu gpu;
    zs_cu_context context; // The primary one, which the back ends share.
    resource registered;
    int (*register_buffer)(resource *made, unsigned name, unsigned flags);
    int (*unregister)(resource gone);
    int (*map)(unsigned count, resource *resources, zs_cu_stream stream);
    int (*unmap)(unsigned count, resource *resources, zs_cu_stream stream);
    int (*mapped_address)(void **address, size_t *size, resource mapped);
};

static bool find(const zs_gl_buffer *self, const char *symbol, void *function, zs_error *error) {
    void *address = dlsym(self->driver.library, symbol);
    memcpy(function, &address, sizeof address);
    return address || zs_fail(error, "the NVIDIA driver lacks %s", symbol);
}

static bool check(const zs_gl_buffer *self, int status, const char *what, zs_error *error) {
    return zs_driver_check(&self->driver, status, what, error);
}

static bool connect_driver(zs_gl_buffer *self, zs_error *error) {
    return zs_driver_load(&self->driver, error) &&
           find(self, "cuGraphicsGLRegisterBuffer", &self->register_buffer, error) &&
           find(self, "cuGraphicsUnregisterResource", &self->unregister, error) &&
           find(self, "cuGraphicsMapResources", &self->map, error) &&
           find(self, "cuGraphicsUnmapResources", &self->unmap, error) &&
           find(self, "cuGraphicsResourceGetMappedPointer_v2", &self->mapped_address, error) &&
           zs_driver_find_gpu(&self->driver, &self->gpu, error) &&
           check(self, self->driver.context_retain(&self->context, self->gpu.device),
                 "open its context", error);
}

static bool enter(const zs_gl_buffer *self, zs_error *error) {
    return check(self, self->driver.context_push(self->context), "use its context", error);
}

// Ends what `enter` began, with the status of what was done between them.
static bool leave(const zs_gl_buffer *self, int status, const char *what, zs_error *error) {
    zs_cu_context left;
    int popped = self->driver.context_pop(&left);
    return check(self, status != 0 ? status : popped, what, error);
}

zs_gl_buffer *zs_gl_register(zs_backend *backend, unsigned name, zs_error *error) {
    if (zs_backend_describe(backend).kind != ZS_BACKEND_CUDA) {
        zs_fail(error, "only the CUDA back end can share OpenGL's buffers");
        return NULL;
    }
    zs_gl_buffer *self = calloc(1, sizeof *self);
    if (!self) {
        zs_fail_memory(error);
        return NULL;
    }
    resource registered = NULL;
    if (connect_driver(self, error) && enter(self, error) &&
        leave(self, self->register_buffer(&registered, name, 0),
              "share a buffer with OpenGL, which may be drawing on another GPU", error)) {
        self->registered = registered;
        return self;
    }
    zs_gl_unregister(self);
    return NULL;
}

void zs_gl_unregister(zs_gl_buffer *buffer) {
    if (buffer && buffer->registered && enter(buffer, NULL)) {
        leave(buffer, buffer->unregister(buffer->registered), "unregister a buffer", NULL);
    }
    if (buffer && buffer->context) {
        buffer->driver.context_release(buffer->gpu.device);
    }
    free(buffer);
}

// A map orders only its own stream after GL's work, so this waits: then any stream may write.
static int map_and_wait(zs_gl_buffer *self, void **address) {
    int status = self->map(1, &self->registered, NULL);
    if (status != 0) {
        return status;
    }
    size_t size = 0;
    status = self->mapped_address(address, &size, self->registered);
    status = status != 0 ? status : self->driver.stream_finish(NULL);
    if (status != 0) {
        self->unmap(1, &self->registered, NULL);
    }
    return status;
}

void *zs_gl_map(zs_gl_buffer *buffer, zs_error *error) {
    void *address = NULL;
    bool mapped = enter(buffer, error) &&
                  leave(buffer, map_and_wait(buffer, &address), "map an OpenGL buffer", error);
    return mapped ? address : NULL;
}

bool zs_gl_unmap(zs_gl_buffer *buffer, zs_error *error) {
    return enter(buffer, error) && leave(buffer, buffer->unmap(1, &buffer->registered, NULL),
                                         "hand a buffer back to OpenGL", error);
}
