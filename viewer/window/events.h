// With --json, prints a line for each thing that the window has shown, for scripts to follow.
#ifndef VIEWER_WINDOW_EVENTS_H
#define VIEWER_WINDOW_EVENTS_H

#include "viewer/window/app.h"

void event_mesh(const app *self);
void event_rays(const app *self);
void event_section(const app *self);
void event_pick(const app *self);
void event_warning(const app *self, size_t index);
void event_hover(const app *self, const answer *found);
void event_handles(const app *self);
void event_measure(const app *self);
void event_edit(const app *self, const zs_change *made, bool forward);
void event_view(const app *self);
void event_export(const app *self, const char *path, const export_figures *figures);
void event_file(const app *self, const char *name, const char *path);
void event_error(const app *self, const zs_error *error);

#endif
