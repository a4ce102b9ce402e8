// Compiles CUDA source on a pool of threads, through the cache on disk. It needs no GPU.
// One thread at a time calls these functions.
#ifndef ZEROSET_CUDA_COMPILER_H
#define ZEROSET_CUDA_COMPILER_H

#include "engine/base/progress.h"
#include "runtime/cuda/nvrtc.h"

typedef struct zs_compiler zs_compiler;

// One source's way to a CUBIN. Requests for the same code share one.
typedef struct zs_compile zs_compile;

typedef enum zs_urgency {
    // Only while nothing else is compiling, and on half of the threads, unless it is waited for.
    // Any other request that misses stops it, and it starts again later.
    ZS_IN_BACKGROUND = -1,
    ZS_IN_TURN,
    ZS_AT_ONCE,
} zs_urgency;

typedef struct zs_compiled {
    const char *image; // Lives as long as the compile is held.
    double milliseconds;
} zs_compiled;

// `nvrtc` and `headers` must outlive it. If the cache cannot be written, `warning` says so.
zs_compiler *zs_compiler_create(const zs_nvrtc *nvrtc, const zs_embedded_file *headers,
                                int architecture, int threads, zs_error *warning);

// Lets compiles that have begun finish, so that the next run finds them in the cache. Those in
// the background are stopped.
void zs_compiler_destroy(zs_compiler *compiler);

// Finds the source's code, or queues it. Takes `source` over. Sets `missed` if it has to be
// compiled. Comments are not part of the key. Any compile that nobody holds any more is stopped, to
// make way. NULL when memory runs out.
zs_compile *zs_compiler_request(zs_compiler *compiler, char *source, zs_urgency urgency,
                                bool *missed);

// Each request is ended by this. A compile that nobody holds leaves the queue.
void zs_compiler_release(zs_compiler *compiler, zs_compile *compile);

// Whether it has succeeded or failed.
bool zs_compile_ended(const zs_compile *compile);

// Waits until one of two has ended. Reports `fraction` as the progress meanwhile, and fails if that
// cancels.
bool zs_compiler_wait_for_either(zs_compiler *compiler, const zs_compile *first,
                                 const zs_compile *second, const zs_progress *progress,
                                 double fraction, zs_error *error);

// Likewise for one, and gives its code or its error.
bool zs_compiler_wait(zs_compiler *compiler, const zs_compile *compile, const zs_progress *progress,
                      double fraction, zs_compiled *result, zs_error *error);

#endif
