// Device memory, and copies to and from it.
#include <stdlib.h>

#include "engine/base/parallel.h"
#include "runtime/cuda/cuda.h"
#include "runtime/host/memory.h"

enum {
    COPY_BYTES = 512 << 20,
    COPY_ROUNDS = 5,
    STAGING_BYTES = 32 << 20, // For each of two halves.
    STAGING_STEP = 2 << 20,
    // Left free for the display, for kernels and their stacks, and for small allocations.
    HEADROOM = 128 << 20,
    LEAST_CHECKED = 2 << 20, // The driver carves smaller allocations from pages that it holds.
};

size_t zs_cuda_working_bytes(const zs_backend *backend) {
    size_t bytes = 0;
    for (int i = 0; i < ZS_BUFFER_COUNT; i++) {
        bytes += ((const zs_cuda *)backend)->buffers[i].size;
    }
    return bytes;
}

// The driver waits for kernels that may still be using the memory.
void zs_buffer_release(zs_cuda *cuda, zs_buffer *buffer) {
    if (buffer->address) {
        cuda->driver.free(buffer->address);
    }
    *buffer = (zs_buffer){0};
}

static bool find_room(zs_cuda *cuda, size_t *room) {
    size_t unused = 0;
    size_t total = 0;
    bool ok = ZS_CUDA(cuda, "tell its free memory", memory_info(&unused, &total));
    *room = unused > HEADROOM ? unused - HEADROOM : 0;
    return ok;
}

// Under WSL2 the driver would not refuse, but spill into the host's memory, and crawl.
void *zs_cuda_allocate(zs_cuda *cuda, size_t size) {
    size_t room = size;
    if (size >= LEAST_CHECKED && !find_room(cuda, &room)) {
        return NULL;
    }
    cuda->base.info.is_full = size > room;
    if (size > room) {
        zs_error_set(cuda->error, ZS_OUT_OF_MEMORY,
                     "the GPU is out of memory: %zu MiB more are needed, and it can spare %zu. "
                     "Close other programs that use it, or use the CPU back end",
                     (size >> 20) + 1, room >> 20);
        return NULL;
    }
    void *address = NULL;
    return ZS_CUDA(cuda, "allocate memory", allocate(&address, size ? size : 1)) ? address : NULL;
}

void *zs_cuda_reserve(zs_cuda *cuda, unsigned buffer, size_t size) {
    zs_buffer *own = &cuda->buffers[buffer];
    if (own->address && size <= own->size) {
        return own->address;
    }
    zs_buffer_release(cuda, own);
    if (cuda->memory_limit && zs_cuda_working_bytes(&cuda->base) + size > cuda->memory_limit) {
        cuda->base.info.is_full = false;
        zs_fail_memory_limit(cuda->memory_limit, cuda->error);
        return NULL;
    }
    void *address = zs_cuda_allocate(cuda, size);
    *own = (zs_buffer){address, address ? size : 0};
    return address;
}

void *zs_cuda_extend(zs_cuda *cuda, unsigned buffer, size_t size, size_t kept) {
    zs_buffer old = cuda->buffers[buffer];
    if (kept == 0 || size <= old.size) {
        return zs_cuda_reserve(cuda, buffer, size);
    }
    cuda->buffers[buffer] = (zs_buffer){0};
    void *address = zs_cuda_reserve(cuda, buffer, size);
    bool ok = address && zs_cuda_copy(cuda, address, old.address, kept) && zs_cuda_finish(cuda);
    zs_buffer_release(cuda, &old);
    return ok ? address : NULL;
}

void zs_cuda_shed(zs_cuda *cuda) {
    for (int i = 0; i < ZS_BUFFER_COUNT; i++) {
        zs_buffer_release(cuda, &cuda->buffers[i]);
    }
    memset(cuda->capacity, 0, sizeof cuda->capacity);
    cuda->patch_room = 0;
}

size_t zs_cuda_make_room(zs_backend *backend) {
    zs_cuda *cuda = (zs_cuda *)backend;
    size_t room = 0;
    if (zs_cuda_enter(cuda, NULL)) {
        zs_cuda_shed(cuda);
        zs_cuda_leave(cuda, find_room(cuda, &room));
    }
    return room;
}

bool zs_cuda_copy(zs_cuda *cuda, void *to, const void *from, size_t size) {
    return size == 0 || ZS_CUDA(cuda, "copy memory", copy(to, from, size, cuda->streams[0]));
}

bool zs_cuda_fill(zs_cuda *cuda, void *bytes, unsigned char value, size_t size) {
    return ZS_CUDA(cuda, "fill memory", fill(bytes, value, size, cuda->streams[0]));
}

bool zs_cuda_copy_within(zs_backend *backend, void *to, const void *from, size_t size,
                         zs_error *error) {
    zs_cuda *cuda = (zs_cuda *)backend;
    return zs_cuda_enter(cuda, error) &&
           zs_cuda_leave(cuda, zs_cuda_copy(cuda, to, from, size) && zs_cuda_finish(cuda));
}

static bool time_copies(zs_cuda *cuda, double *bytes_per_second) {
    char *bytes = zs_cuda_allocate(cuda, 2 * (size_t)COPY_BYTES);
    if (!bytes) {
        return false;
    }
    bool ok = zs_cuda_fill(cuda, bytes, 1, COPY_BYTES);
    *bytes_per_second = 0;
    for (int round = 0; ok && round < COPY_ROUNDS; round++) {
        double start = zs_milliseconds();
        ok = zs_cuda_copy(cuda, bytes + COPY_BYTES, bytes, COPY_BYTES) &&
             zs_cuda_copy(cuda, bytes, bytes + COPY_BYTES, COPY_BYTES) && zs_cuda_finish(cuda);
        *bytes_per_second = fmax(*bytes_per_second, 4e3 * COPY_BYTES / (zs_milliseconds() - start));
    }
    cuda->driver.free(bytes);
    return ok;
}

bool zs_cuda_copy_rate(zs_backend *backend, double *bytes_per_second, zs_error *error) {
    zs_cuda *cuda = (zs_cuda *)backend;
    return zs_cuda_enter(cuda, error) && zs_cuda_leave(cuda, time_copies(cuda, bytes_per_second));
}

typedef struct piece {
    char *to;
    const char *from;
    size_t size;
} piece;

static bool copy_step(void *context, size_t step, int thread) {
    (void)thread;
    const piece *whole = context;
    size_t start = step * STAGING_STEP;
    size_t left = whole->size - start;
    memcpy(whole->to + start, whole->from + start, left < STAGING_STEP ? left : STAGING_STEP);
    return true;
}

// The bus fills one half of the pinned memory while the host's threads empty the other. Left to
// the driver, one thread would do that, and would also take every page fault of the new array.
static bool download_staged(zs_cuda *cuda, char *to, const char *from, size_t size) {
    if (!cuda->staging &&
        !ZS_CUDA(cuda, "pin memory",
                 allocate_pinned((void **)&cuda->staging, 2 * (size_t)STAGING_BYTES))) {
        return false;
    }
    piece arrived = {0};
    for (size_t done = 0, half = 0; done < size || arrived.size > 0; half ^= 1) {
        size_t left = size - done;
        char *staging = cuda->staging + half * STAGING_BYTES;
        piece coming = {to + done, staging, left < STAGING_BYTES ? left : STAGING_BYTES};
        if (!zs_cuda_copy(cuda, staging, from + done, coming.size)) {
            return false;
        }
        zs_parallel_for(cuda->base.threads, (arrived.size + STAGING_STEP - 1) / STAGING_STEP,
                        copy_step, &arrived);
        if (!zs_cuda_finish(cuda)) {
            return false;
        }
        arrived = coming;
        done += coming.size;
    }
    return true;
}

// Leaves `*array` for the caller to free, even after a failure.
static bool download(zs_cuda *cuda, void **array, const void *from, size_t size) {
    zs_block block = {0};
    *array = zs_block_reserve(&block, size, &(zs_budget){0});
    if (!*array) {
        return zs_fail_memory(cuda->error);
    }
    cuda->base.info.downloaded_bytes += size;
    // Pinning memory takes as long as a small download.
    if (size < 2 * (size_t)STAGING_BYTES && !cuda->staging) {
        return zs_cuda_copy(cuda, *array, from, size) && zs_cuda_finish(cuda);
    }
    return download_staged(cuda, *array, from, size);
}

static bool download_mesh(zs_cuda *cuda, zs_mesh *mesh) {
    const zs_mesh *resident = &cuda->base.mesh;
    size_t vertex_bytes = 3 * resident->vertex_count * sizeof(float);
    mesh->vertex_count = resident->vertex_count;
    mesh->triangle_count = resident->triangle_count;
    return download(cuda, (void **)&mesh->positions, resident->positions, vertex_bytes) &&
           download(cuda, (void **)&mesh->indices, resident->indices,
                    3 * resident->triangle_count * sizeof(uint32_t)) &&
           (!resident->normals ||
            download(cuda, (void **)&mesh->normals, resident->normals, vertex_bytes));
}

bool zs_cuda_take_mesh(zs_backend *backend, zs_mesh *mesh, zs_error *error) {
    zs_cuda *cuda = (zs_cuda *)backend;
    bool ok = zs_cuda_enter(cuda, error) && zs_cuda_leave(cuda, download_mesh(cuda, mesh));
    if (!ok) {
        zs_mesh_free(mesh);
    }
    return ok;
}
