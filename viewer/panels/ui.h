// The few widgets that the panels are made of: a C face on Dear ImGui. For the window's thread.
//
// Lengths are in points, which are pixels on a screen of ordinary density. A `label` also
// identifies its widget and must be the program's own words; any other text may be a scene's.
#ifndef VIEWER_PANELS_UI_H
#define VIEWER_PANELS_UI_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct GLFWwindow;

typedef struct ui_point {
    float x, y;
} ui_point;

typedef struct ui_rect {
    float x, y, width, height;
} ui_rect;

typedef enum ui_tone {
    UI_PLAIN,
    UI_DIM,
    UI_ACCENT,
    UI_WARNING,
    UI_RED,
    UI_GREEN,
    UI_BLUE,
    UI_DARK, // The panels' own ground.
} ui_tone;

typedef enum ui_panel_kind {
    UI_BAR,
    UI_SIDEBAR,
    UI_DIALOG, // Floats, and is as high as its content.
    UI_ALERT,  // A dialog for errors.
} ui_panel_kind;

typedef enum ui_row_action {
    UI_ROW_NONE,
    UI_ROW_TOGGLED,
    UI_ROW_CLICKED,
    UI_ROW_DOUBLE_CLICKED,
} ui_row_action;

typedef struct ui_row {
    const char *text;
    const char *note; // Set at the right.
    size_t depth;
    ui_tone tone;
    bool can_open;
    bool open;
    bool selected;
} ui_row;

// TrueType files. Where one is NULL, a built-in font stands in.
typedef struct ui_fonts {
    const char *text;
    const char *code;
} ui_fonts;

// Chains to the window's callbacks, so set those first.
void ui_start(struct GLFWwindow *window);
void ui_stop(void);

// Call before the first frame, and between frames when a screen changes either figure.
void ui_set_scale(const ui_fonts *fonts, float pixels_per_point, float pixels_per_window_unit);

void ui_begin_frame(void);
void ui_end_frame(void);

bool ui_is_typing(void);
bool ui_has_popup(void);
bool ui_is_holding_widget(void);

void ui_begin_panel(const char *label, ui_panel_kind kind, ui_rect place);
ui_rect ui_end_panel(void);

// Makes the labels up to the next pop distinct from others.
void ui_push_scope(const char *text);
void ui_pop_scope(void);

// These put the next widget beside the last: next to it, at `x`, or `width` from the right edge.
void ui_same_line(void);
void ui_same_line_at(float x);
void ui_same_line_right(float width);

// Sets the next text level with the widgets that will follow it on its line.
void ui_align_with_widgets(void);

void ui_gap(void);
void ui_heading(const char *text);
void ui_text(ui_tone tone, const char *format, ...) __attribute__((format(printf, 2, 3)));
void ui_paragraph(ui_tone tone, const char *text);
void ui_tooltip(const char *text);
void ui_bar(float fraction);
float ui_text_width(const char *text);

// Each of these is true when the person has just used it.
bool ui_button(const char *label, bool enabled);
bool ui_toggle(const char *label, bool on);
bool ui_swatch(unsigned color); // 0xRRGGBB.
bool ui_link(const char *label);
bool ui_checkbox(const char *label, bool *value);
bool ui_slider(const char *label, double *value, double min, double max, const char *format);
bool ui_drag(const char *label, double *value, double speed, const char *format);
bool ui_choice(const char *label, size_t *chosen, const char *const *choices, size_t count);

// True when Enter is pressed.
bool ui_text_field(const char *label, char *text, size_t capacity, bool take_focus);

// A list `height` high; a height of 0 or less leaves that much free below it. Calls `draw_row`,
// which calls ui_list_row once, for the rows in sight. Scrolls to row `reveal` if there is one.
void ui_list(const char *label, float height, size_t count, size_t reveal,
             void (*draw_row)(void *user, size_t row), void *user);
ui_row_action ui_list_row(const ui_row *row);

// Fills the rest of the panel.
void ui_code(const char *label, const char *text);

// Drawn on the picture, under every panel.
void ui_overlay_line(ui_point from, ui_point to, ui_tone tone, float thickness);
void ui_overlay_path(const ui_point *points, int count, ui_tone tone, bool has_arrowhead);
void ui_overlay_box(ui_rect place);
void ui_overlay_gradient(ui_rect place, const unsigned *colors, int count); // From the left.
void ui_overlay_dot(ui_point center, float radius, ui_tone tone);
void ui_overlay_label(ui_point center, const char *text, ui_tone tone, bool boxed);

#ifdef __cplusplus
}
#endif

#endif
