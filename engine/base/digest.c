#include "engine/base/digest.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "engine/base/parallel.h"

enum {
    CHUNK_SIZE = 1 << 16,  // It stays in a core's cache between reading and hashing.
    CHUNKS_PER_THREAD = 16 // Fewer are done before another thread has woken.
};

zs_digest zs_digest_of(const void *bytes, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (zs_digest){{hash.low64, hash.high64}};
}

void zs_hasher_start(zs_hasher *hasher, const char *purpose) {
    hasher->size = 0;
    zs_hasher_add_string(hasher, purpose, strlen(purpose));
}

void zs_hasher_add_string(zs_hasher *hasher, const char *bytes, size_t size) {
    zs_hasher_add_word(hasher, size);
    zs_hasher_add(hasher, bytes, size);
}

void zs_hasher_fold(zs_hasher *hasher, const void *bytes, size_t size) {
    const zs_digest both[2] = {zs_hasher_finish(hasher), zs_digest_of(bytes, size)};
    memcpy(hasher->bytes, both, sizeof both);
    hasher->size = sizeof both;
}

// A file's digest is the sum of those of its numbered chunks, so they may come in any order.
typedef struct chunks {
    const char *bytes; // If NULL, they are read from the descriptor.
    int descriptor;
    size_t size;
    _Atomic uint64_t sum[2];
} chunks;

static bool add_chunk(void *context, size_t index, int worker) {
    (void)worker;
    chunks *file = context;
    char buffer[CHUNK_SIZE];
    size_t start = index * CHUNK_SIZE;
    size_t size = file->size - start < CHUNK_SIZE ? file->size - start : CHUNK_SIZE;
    // The last chunk is never full, so a file that has grown is noticed too.
    if (!file->bytes &&
        pread(file->descriptor, buffer, sizeof buffer, (off_t)start) != (ssize_t)size) {
        return false;
    }
    const zs_digest numbered[2] = {{{index}},
                                   zs_digest_of(file->bytes ? file->bytes + start : buffer, size)};
    zs_digest share = zs_digest_of(numbered, sizeof numbered);
    file->sum[0] += share.halves[0];
    file->sum[1] += share.halves[1];
    return true;
}

static zs_digest sum_chunks(chunks *file) {
    size_t count = file->size / CHUNK_SIZE + 1;
    size_t useful = count / CHUNKS_PER_THREAD + 1;
    int threads = useful < (size_t)zs_thread_count(0) ? (int)useful : 0;
    bool is_whole = zs_parallel_for(threads, count, add_chunk, file);
    return is_whole ? (zs_digest){{file->sum[0], file->sum[1]}} : (zs_digest){0};
}

zs_digest zs_digest_of_file(const char *path) {
    chunks file = {.descriptor = open(path, O_RDONLY | O_CLOEXEC)};
    zs_digest digest = {0};
    if (file.descriptor >= 0) {
        struct stat status;
        if (fstat(file.descriptor, &status) == 0) {
            file.size = (size_t)status.st_size;
            digest = sum_chunks(&file);
        }
        close(file.descriptor);
    }
    return digest;
}

zs_digest zs_digest_as_file(const char *bytes, size_t size) {
    return sum_chunks(&(chunks){.bytes = bytes, .size = size});
}
