// Runs the steps of a loop on a pool of threads.
#ifndef ZEROSET_BASE_PARALLEL_H
#define ZEROSET_BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

enum {
    ZS_MAX_THREADS = 256
};

// One step. `worker` is below the thread count, and no two threads share one, so it can index
// scratch space. Returning false stops the steps that have not begun.
typedef bool zs_loop_body(void *context, size_t step, int worker);

// The threads to use when a caller asks for `requested`; 0 asks for every available core.
int zs_thread_count(int requested);

// Runs steps 0 to count - 1, begun in that order, on zs_thread_count(threads) threads, of which
// the caller's is worker 0. True if every step returned true.
//
// Loops may nest, or run from several threads at once, and each gets threads of its own. While they
// work for it, these have the caller's signal mask, cores and floating-point environment.
bool zs_parallel_for(int threads, size_t count, zs_loop_body *step, void *context);

#endif
