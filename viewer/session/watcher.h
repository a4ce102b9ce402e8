// Tells when any of a set of files has been saved, however the editor goes about it.
#ifndef VIEWER_SESSION_WATCHER_H
#define VIEWER_SESSION_WATCHER_H

#include "engine/base/error.h"

typedef struct watcher watcher;

// `on_change` runs on the watcher's own thread, once for a burst of changes.
watcher *watcher_create(void (*on_change)(void *user), void *user, zs_error *error);
void watcher_destroy(watcher *self);

// The file need not exist yet, nor its folder.
bool watcher_add(watcher *self, const char *path, zs_error *error);

// A sweep forgets the files that have not been added since the last mark. So a set of files can be
// replaced with no moment in which a save would be missed.
void watcher_mark(watcher *self);
void watcher_sweep(watcher *self);

#endif
