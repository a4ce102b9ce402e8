#include "zeroset/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct loop {
    zs_step_function *step;
    void *context;
    size_t count;
    atomic_size_t next_step;
    atomic_int next_worker;
    atomic_bool stopped;
} loop;

static void take_steps(loop *shared, int worker) {
    while (!atomic_load(&shared->stopped)) {
        size_t step = atomic_fetch_add(&shared->next_step, 1);
        if (step >= shared->count) {
            return;
        }
        if (!shared->step(shared->context, step, worker)) {
            atomic_store(&shared->stopped, true);
        }
    }
}

static void *run_helper(void *argument) {
    loop *shared = argument;
    take_steps(shared, atomic_fetch_add(&shared->next_worker, 1));
    return NULL;
}

int zs_thread_count(int requested) {
    int count = requested;
    if (count <= 0) {
        cpu_set_t allowed;
        count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    }
    return count < ZS_MAX_THREADS ? count : ZS_MAX_THREADS;
}

bool zs_parallel_for(int threads, size_t count, zs_step_function *step, void *context) {
    loop shared = {.step = step, .context = context, .count = count, .next_worker = 1};
    size_t wanted = (size_t)zs_thread_count(threads);
    pthread_t helpers[ZS_MAX_THREADS];
    size_t started = 0;
    // A thread that cannot start only makes the loop slower.
    while (started + 1 < wanted && started + 1 < count &&
           pthread_create(&helpers[started], NULL, run_helper, &shared) == 0) {
        started++;
    }
    take_steps(&shared, 0);
    for (size_t i = 0; i < started; i++) {
        pthread_join(helpers[i], NULL);
    }
    return !atomic_load(&shared.stopped);
}
