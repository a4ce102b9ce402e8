// How long work tells its caller where it stands, and learns that it should stop.
#ifndef ZEROSET_BASE_PROGRESS_H
#define ZEROSET_BASE_PROGRESS_H

#include "engine/base/error.h"

// Reported before a result first touches its path, so that cancelling then leaves no trace.
#define ZS_STAGE_WRITING "writing"

typedef struct zs_progress {
    // Called on the thread that started the work, with a fraction from 0 to 1. Returning false
    // cancels. May be NULL.
    bool (*report)(void *user, const char *stage, double fraction);
    void *user;
} zs_progress;

// False, with ZS_CANCELLED in `error`, if the work should stop. `progress` may be NULL.
bool zs_progress_report(const zs_progress *progress, const char *stage, double fraction,
                        zs_error *error);

// A steady clock, for timing stages.
double zs_milliseconds(void);

#endif
