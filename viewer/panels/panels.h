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
void parameters_draw(app *self);
void inspector_draw(app *self);
void status_draw(app *self);

// The error, the help and the export dialog, which float over the picture.
void dialogs_draw(app *self);

// The size, the axes and the selection.
void overlay_draw(const app *self);

// Writes "file:line", or nothing if the node's source is unknown.
void describe_source(const zs_node *node, char *text, size_t capacity);

// A printf format with enough decimals to tell apart lengths that differ by `step`.
typedef struct number_format {
    char text[16];
} number_format;

number_format format_for_step(double step, const char *unit);

#endif
