#include "viewer/worker/state.h"

void worker_snap(worker *self, snap_role role, const snap_request *wanted) {
    worker_lock(self);
    self->wanted.snaps[role] = *wanted;
    worker_schedule(self, JOB_SNAP, 0);
    worker_unlock(self);
}

bool job_snap(worker *self, zs_error *error) {
    for (snap_role role = 0; role < SNAP_ROLES; role++) {
        worker_lock(self);
        snap_request wanted = self->wanted.snaps[role];
        self->wanted.snaps[role].serial = 0;
        worker_unlock(self);
        if (wanted.serial == 0) {
            continue;
        }
        snap_result found = {wanted.serial, {.size = sizeof found.snap}};
        if (!zs_solid_snap(self->solid, wanted.spot.point, wanted.spot.reach, &found.snap, error)) {
            return false;
        }
        worker_lock(self);
        self->posted.snaps[role] = found;
        worker_unlock(self);
    }
    return true;
}
