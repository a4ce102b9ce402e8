// The tools. Select with its handles, Pull and Add change the scene's files; Measure only looks.
#ifndef VIEWER_WINDOW_TOOLS_H
#define VIEWER_WINDOW_TOOLS_H

#include "viewer/panels/ui.h"
#include "viewer/window/measure.h"
#include "viewer/worker/editing.h"

typedef enum tool {
    TOOL_NONE,
    TOOL_SELECT,
    TOOL_PULL,
    TOOL_ADD,
    TOOL_MEASURE,
} tool;

// What Pull knows of the surface under the cursor.
typedef struct hover {
    bool is_on_surface;
    bool is_answered;
    bool is_stale;
    ui_point cursor;
    zs_spot spot;
    uint32_t rank;
    ui_point ranked_at; // Where the cursor was when the rank was last raised.
    named_grip grip;
} hover;

// Marks the surface that the hovered number moves, or the selected shape.
typedef struct tinting {
    uint64_t serial;
    bool is_due; // A number has been found in this very picture.
    bool is_asked;
    bool is_shown;
} tinting;

typedef struct value_dialog {
    bool open;
    int frames_open;
    char text[32];
} value_dialog;

typedef struct toolbox {
    tool chosen;
    zs_addition addition;
    bool can_start; // The scene's file is missing or empty.

    change pending; // Of kind CHANGE_NONE unless one is being dragged or waited for.
    uint64_t last_serial;

    bool is_prepared; // The worker has been told to make ready for pulls on this model.
    hover hovered;
    tinting tint;
    value_dialog typing;
    measurement measured;

    zs_handle handles[ZS_MOST_HANDLES];
    size_t handle_count;
    uint64_t handles_key; // Of the selection that they were asked for.
    bool handles_are_stale;
    uint64_t mark; // Of the shape that the last edit left, until its handles have come.
} toolbox;

struct app;

// Choosing the tool in hand puts it down.
void tools_choose(struct app *self, tool chosen);

// Each is true if the tool took the event, which then does not move the camera or pick.
bool tools_press(struct app *self);
bool tools_click(struct app *self);
bool tools_dismiss(struct app *self);

// These follow a press that was taken.
void tools_drag(struct app *self);
void tools_release(struct app *self);

void tools_next_number(struct app *self);
void tools_type_value(struct app *self, double value);

// Starts a change that needs no drag. `choice` is as in that struct.
void tools_change(struct app *self, change_kind kind, uint32_t choice);

// Takes what it keeps out of the results.
void tools_take_results(struct app *self, tool_results *fresh);

// Says that the picture no longer shows what was hovered over.
void tools_forget_picture(struct app *self);

// Asks the worker about what is now under the cursor, or selected. The picture must be drawn.
void tools_follow(struct app *self);

// writing.c

// Writes an edit to its files, as a step that can be undone, and takes it over.
bool writing_commit(struct app *self, zs_edit *edit);

// Redoes or undoes one that is in the history.
bool writing_repeat(struct app *self, zs_edit *edit, bool forward);

void writing_start_scene(struct app *self, zs_primitive primitive);
void writing_report(struct app *self, const zs_error *refusal);

#endif
