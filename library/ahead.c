#include "library/ahead.h"

#include <time.h>

enum {
    POLL_NANOSECONDS = 50 * 1000 * 1000,
    SECOND = 1000 * 1000 * 1000,
};

static bool relay(void *user, const char *stage, double fraction) {
    zs_ahead *ahead = user;
    ahead->stage = stage;
    ahead->fraction = fraction;
    if (pthread_equal(pthread_self(), ahead->caller) &&
        !zs_progress_report(ahead->caller_progress, stage, fraction, NULL)) {
        ahead->cancelled = true;
    }
    return !ahead->cancelled;
}

void zs_ahead_init(zs_ahead *ahead, const zs_progress *caller_progress) {
    *ahead = (zs_ahead){.progress = {relay, ahead},
                        .caller_progress = caller_progress,
                        .caller = pthread_self(),
                        .stage = "meshing"};
}

static void *run_work(void *argument) {
    zs_ahead *ahead = argument;
    ahead->succeeded = ahead->work(ahead->context);
    return NULL;
}

void zs_ahead_start(zs_ahead *ahead, bool (*work)(void *context), void *context) {
    ahead->work = work;
    ahead->context = context;
    ahead->helper_runs = pthread_create(&ahead->helper, NULL, run_work, ahead) == 0;
}

static bool join_soon(pthread_t thread) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += (limit.tv_nsec + POLL_NANOSECONDS) / SECOND;
    limit.tv_nsec = (limit.tv_nsec + POLL_NANOSECONDS) % SECOND;
    return pthread_timedjoin_np(thread, NULL, &limit) == 0;
}

bool zs_ahead_finish(zs_ahead *ahead, bool cancel) {
    if (cancel) {
        ahead->cancelled = true;
    }
    if (!ahead->helper_runs) {
        return ahead->work(ahead->context);
    }
    while (!join_soon(ahead->helper)) {
        if (!zs_progress_report(ahead->caller_progress, ahead->stage, ahead->fraction, NULL)) {
            ahead->cancelled = true;
        }
    }
    return ahead->succeeded;
}
