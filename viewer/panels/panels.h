// The panels around the picture, and the overlay on it.
#ifndef VIEWER_PANELS_PANELS_H
#define VIEWER_PANELS_PANELS_H

#include "viewer/window/app.h"

// The part of the window that the panels leave to the picture. It is never empty.
ui_rect panels_viewport(const app *self);

// Draws the controls, and acts on what the person does with them.
void panels_draw_controls(app *self);

// Draws what reports on the picture, so comes after the frame's results.
void panels_draw_reports(app *self);

// Each of these fills the panel that has been begun.
void toolbar_draw(app *self);
void sidebar_draw(app *self);
void tool_draw(app *self);
void measure_sidebar_draw(const app *self);
void parameters_draw(app *self);
void inspector_draw(app *self);
void status_draw(app *self);

// What the model is coloured by: its group in the sidebar, its key, and its legend on the picture.
void coloring_draw(app *self);
void coloring_step(app *self);
void legend_draw(const app *self);

// The parts: their group in the sidebar, showing or hiding one, and the key that explodes them.
void parts_draw(app *self);
void parts_toggle(app *self, const char *name);
void parts_toggle_explosion(app *self);

// The warnings of meshing: their list in the sidebar, their markers, and the text of the open one.
void warnings_draw(app *self);
void markers_draw(const app *self);
void warning_note_draw(app *self);

// False if that warning has no marker in front of the camera.
bool marker_place(const app *self, size_t index, ui_point *place);

// Goes to the marker under the cursor. False if there is none.
bool markers_click(app *self);

// The error, the help and the export dialog, which float over the picture.
void dialogs_draw(app *self);
void value_dialog_draw(app *self);
void start_dialog_draw(app *self, ui_rect place);
void export_dialog_draw(app *self, ui_rect place);
float export_dialog_height(const app *self);

// The size, the axes and the selection, and then these three for the tools.
void overlay_draw(const app *self);
void grip_draw(const app *self);
void handles_draw(const app *self);
void measure_marks_draw(const app *self);

// A point's place in the window. False if it is behind the camera.
bool overlay_locate(const app *self, vec3s point, ui_point *place);

static inline ui_tone tone_of_axis(int axis) {
    return (const ui_tone[]){UI_RED, UI_GREEN, UI_BLUE}[axis];
}

// The handle that a press here would take, or SIZE_MAX.
size_t handle_under(const app *self, ui_point place);

// Where a handle can be taken. False if it is not shown.
bool handle_place(const app *self, size_t index, ui_point *place);

// Writes "file:line", or nothing if the node's source is unknown.
void describe_source(const zs_node *node, char *text, size_t capacity);

// A printf format with enough decimals to tell apart lengths that differ by `step`.
typedef struct number_format {
    char text[16];
} number_format;

number_format format_for_step(double step, const char *unit);

#endif
