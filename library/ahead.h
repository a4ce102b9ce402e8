// Runs one step of work ahead on another thread, while the caller's own thread reports its
// progress.
#ifndef ZEROSET_LIBRARY_AHEAD_H
#define ZEROSET_LIBRARY_AHEAD_H

#include <pthread.h>
#include <stdatomic.h>

#include "engine/base/progress.h"

typedef struct zs_ahead {
    zs_progress progress; // For the work to report to, on either thread.
    const zs_progress *caller_progress;
    pthread_t caller;
    pthread_t helper;
    bool helper_runs;
    bool (*work)(void *context);
    void *context;
    bool succeeded;
    atomic_bool cancelled;
    _Atomic(const char *) stage; // The latest that the work reported, which must be a literal.
    _Atomic double fraction;
} zs_ahead;

// It must not be moved afterwards.
void zs_ahead_init(zs_ahead *ahead, const zs_progress *caller_progress);

// If no thread can be started, the work is done by zs_ahead_finish.
void zs_ahead_start(zs_ahead *ahead, bool (*work)(void *context), void *context);

// Waits for the work, and returns what it did.
bool zs_ahead_finish(zs_ahead *ahead, bool cancel);

#endif
