// Turns the mouse, the keyboard and dropped files into changes of the window's state.
#ifndef VIEWER_WINDOW_INPUT_H
#define VIEWER_WINDOW_INPUT_H

#include "viewer/window/app.h"

void input_connect(app *self);

#endif
