// One turn of the window's loop.
#ifndef VIEWER_WINDOW_FRAME_H
#define VIEWER_WINDOW_FRAME_H

#include "viewer/window/app.h"

// Takes in the worker's results and draws the window. Fails only if the viewer cannot go on.
bool frame_run(app *self, zs_error *error);

// Sleeps until there is reason for another frame.
void frame_wait(app *self);

#endif
