// Gathers the warnings of meshing, and searches for walls and gaps that the grid is too coarse for.
#include "viewer/worker/state.h"

static void hear_at(void *user, const char *message, const double place[3]) {
    worker *self = user;
    warnings_add(&self->heard, message, place);
}

static void hear(void *user, const char *message) {
    hear_at(user, message, NULL);
}

zs_listener listen_for_warnings(worker *self) {
    zs_listener listener = self->listener;
    listener.warning = hear;
    listener.warning_at = hear_at;
    self->heard.count = 0;
    return listener;
}

bool job_check(worker *self, zs_error *error) {
    zs_listener listener = listen_for_warnings(self);
    zs_job grid = self->shown->job;
    grid.listener = &listener;
    if (!zs_solid_check_grid(self->solid, &grid, error)) {
        return false;
    }
    worker_lock(self);
    self->posted.late_warnings = self->heard;
    worker_unlock(self);
    return true;
}
