// Writes the model that is shown to a file, as `zeroset export` does.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "viewer/worker/state.h"

static void keep_warning(void *user, const char *message) {
    worker *self = user;
    snprintf(self->export_warning, sizeof self->export_warning, "%s", message);
}

static bool write_mesh(worker *self, const char *path, zs_error *error) {
    zs_listener listener = {.size = sizeof listener,
                            .progress = self->progress.report,
                            .warning = keep_warning,
                            .user = self};
    // The window's grid is for looking, and does not limit the file.
    zs_job meshing = {.size = sizeof meshing,
                      .bounds = self->shown->job.bounds,
                      .tolerance = self->shown->job.tolerance,
                      .listener = &listener,
                      .adaptive = true};
    self->export_warning[0] = '\0';
    return zs_solid_export(self->solid, &meshing, path, NULL, NULL, error);
}

bool job_export(worker *self, zs_error *error) {
    mailbox_lock(self);
    char *path = self->wanted.export_path;
    self->wanted.export_path = NULL;
    mailbox_unlock(self);
    if (!path) {
        return true;
    }
    if (!write_mesh(self, path, error)) {
        free(path);
        return false;
    }
    mailbox_lock(self);
    free(self->outbox.exported);
    self->outbox.exported = path;
    memcpy(self->outbox.export_warning, self->export_warning, sizeof self->export_warning);
    mailbox_unlock(self);
    return true;
}
