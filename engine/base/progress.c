#include "engine/base/progress.h"

#include <time.h>

bool zs_progress_report(const zs_progress *progress, const char *stage, double fraction,
                        zs_error *error) {
    if (progress && progress->report && !progress->report(progress->user, stage, fraction)) {
        return zs_fail_cancelled(error);
    }
    return true;
}

double zs_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}
