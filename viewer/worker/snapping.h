// What Measure asks of the worker: to snap spots to the true surface of the model that is shown.
#ifndef VIEWER_WORKER_SNAPPING_H
#define VIEWER_WORKER_SNAPPING_H

#include "zeroset.h"

// Each has a request of its own, so that hovering cannot displace a click.
typedef enum snap_role {
    SNAP_FIRST,
    SNAP_SECOND,
    SNAP_HOVERED,
    SNAP_ROLES,
} snap_role;

// In both, a serial of 0 means that there is none.
typedef struct snap_request {
    uint64_t serial;
    zs_spot spot;
} snap_request;

typedef struct snap_result {
    uint64_t serial;
    zs_snap snap;
} snap_result;

struct worker;

void worker_snap(struct worker *self, snap_role role, const snap_request *wanted);

#endif
