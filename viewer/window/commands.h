// What keys and buttons do: one table for the keyboard, the toolbar and the help.
#ifndef VIEWER_WINDOW_COMMANDS_H
#define VIEWER_WINDOW_COMMANDS_H

#include "viewer/window/app.h"

typedef enum command_id {
    COMMAND_SELECT,
    COMMAND_PULL,
    COMMAND_NEXT_NUMBER,
    COMMAND_ADD,
    COMMAND_MEASURE,
    COMMAND_DUPLICATE,
    COMMAND_DELETE,
    COMMAND_FRAME,
    COMMAND_ISO,
    COMMAND_FRONT,
    COMMAND_RIGHT,
    COMMAND_TOP,
    COMMAND_BACK,
    COMMAND_LEFT,
    COMMAND_BOTTOM,
    COMMAND_ORTHOGRAPHIC,
    COMMAND_GRID,
    COMMAND_SIZE,
    COMMAND_WIREFRAME,
    COMMAND_OCCLUSION,
    COMMAND_RAYS,
    COMMAND_SECTION,
    COMMAND_COLORING,
    COMMAND_EXPLODE,
    COMMAND_ISOLATE,
    COMMAND_UNDO,
    COMMAND_REDO,
    COMMAND_SAVE,
    COMMAND_RESET,
    COMMAND_COPY,
    COMMAND_EXPORT,
    COMMAND_SCREENSHOT,
    COMMAND_INSPECTOR,
    COMMAND_PANELS,
    COMMAND_HELP,
    COMMAND_DISMISS,
    COMMAND_QUIT,
    COMMAND_COUNT,
} command_id;

typedef struct command {
    const char *label;
    const char *help;
    const char *keys; // As a person reads them.
    int key;          // As GLFW names them.
    int modifiers;
    // A command does one of four things: this, turning to a view, taking up a tool, or toggling a
    // feature.
    void (*run)(app *self);
    const char *view;
    tool takes;
    feature toggles;
} command;

extern const command commands[COMMAND_COUNT];

void command_run(app *self, command_id id);

// A button for the command, lit while its tool or feature is on.
void command_button(app *self, command_id id, bool enabled);

#endif
