// What the tool in hand shows: its part of the sidebar, its label on the picture, and its dialogs.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "viewer/panels/panels.h"
#include "viewer/window/commands.h"

static const char *const PRIMITIVES[] = {[ZS_PRIMITIVE_BOX] = "Box",
                                         [ZS_PRIMITIVE_CYLINDER] = "Cylinder",
                                         [ZS_PRIMITIVE_SPHERE] = "Sphere"};

// A row of buttons of which one is lit. Returns that one.
static int choose_one(const char *const *labels, int count, int chosen) {
    int result = chosen;
    for (int i = 0; i < count; i++) {
        if (i > 0) {
            ui_same_line();
        }
        result = ui_toggle(labels[i], i == chosen) ? i : result;
    }
    return result;
}

static void draw_add(app *self) {
    static const char *const actions[] = {"Join", "Cut"};
    static const char *const seams[] = {
        [ZS_SEAM_SHARP] = "Sharp", [ZS_SEAM_FILLET] = "Fillet", [ZS_SEAM_BLEND] = "Blend"};
    zs_addition *addition = &self->tools.addition;
    ui_heading("Add a shape");
    addition->primitive = choose_one(PRIMITIVES, ZS_COUNT_OF(PRIMITIVES), addition->primitive);
    addition->cuts = choose_one(actions, ZS_COUNT_OF(actions), addition->cuts);
    addition->seam = choose_one(seams, ZS_COUNT_OF(seams), addition->seam);
    ui_paragraph(UI_DIM, "Click a face to put it there.");
}

static void draw_select(app *self) {
    static const uint32_t colors[] = {0xd94f3d, 0xf2a03d, 0xf2d649, 0x5bb25f,
                                      0x3f7fca, 0x8e6bc9, 0xf0f0eb, 0x33363b};
    static const char *const mirrors[] = {"Mirror X", "Mirror Y", "Mirror Z"};
    const zs_node *node = app_selected_node(self);
    char heading[160] = "Select";
    if (node) {
        char source[128];
        describe_source(node, source, sizeof source);
        snprintf(heading, sizeof heading, "Selected: %s", source);
    }
    ui_heading(heading);
    if (!self->selected.active) {
        ui_paragraph(UI_DIM, "Click a shape to move, turn or size it.");
        return;
    }
    command_button(self, COMMAND_DUPLICATE, true);
    ui_same_line();
    command_button(self, COMMAND_DELETE, true);
    int axis = choose_one(mirrors, ZS_COUNT_OF(mirrors), -1);
    if (axis >= 0) {
        tools_change(self, CHANGE_MIRROR, (uint32_t)axis);
    }
    for (size_t i = 0; i < ZS_COUNT_OF(colors); i++) {
        if (i > 0) {
            ui_same_line();
        }
        if (ui_swatch(colors[i])) {
            tools_change(self, CHANGE_COLOR, colors[i]);
        }
    }
    ui_paragraph(UI_DIM,
                 "Arrows move it, arcs turn it and dots size it. Hold Ctrl for finer steps.");
}

void tool_draw(app *self) {
    if (self->tools.chosen == TOOL_NONE) {
        return;
    }
    if (self->tools.chosen == TOOL_MEASURE) {
        measure_sidebar_draw(self);
        ui_gap();
        return;
    }
    ui_push_scope("tool");
    if (self->tools.chosen == TOOL_ADD) {
        draw_add(self);
    } else if (self->tools.chosen == TOOL_SELECT) {
        draw_select(self);
    } else {
        ui_heading("Pull");
        ui_paragraph(UI_DIM, "Drag the surface, or click it to type. N steps to another number. "
                             "Hold Ctrl for finer steps.");
    }
    if (!zs_model_parameter(self->shown.source->whole, 0)) { // Otherwise the sliders have these.
        command_button(self, COMMAND_UNDO, history_can_undo(&self->edits));
        ui_same_line();
        command_button(self, COMMAND_REDO, history_can_redo(&self->edits));
    }
    ui_pop_scope();
    ui_gap();
}

void grip_draw(const app *self) {
    const hover *hovered = &self->tools.hovered;
    const zs_grip *grip = &hovered->grip.held;
    bool orbits = self->drag.active && !self->drag.uses_tool;
    if (self->tools.chosen != TOOL_PULL || !hovered->is_answered || self->tools.typing.open ||
        orbits) {
        return;
    }
    char text[200] = "No number moves this";
    if (grip->found) {
        snprintf(text, sizeof text, "%s = %.12g   %s:%d", grip->name, grip->value,
                 hovered->grip.file, grip->line);
    }
    ui_rect view = self->viewport;
    float half = ui_text_width(text) / 2 + 8;
    ui_point place = {fmaxf(fminf(self->cursor.x, view.x + view.width - half), view.x + half),
                      fmaxf(self->cursor.y - 26, view.y + 14)};
    ui_overlay_label(place, text, grip->found ? UI_WARNING : UI_DIM, true);
}

void value_dialog_draw(app *self) {
    const float width = 220;
    const hover *hovered = &self->tools.hovered;
    value_dialog *dialog = &self->tools.typing;
    ui_rect view = self->viewport;
    ui_rect place = {fminf(hovered->cursor.x + 12, view.x + view.width - width),
                     fminf(hovered->cursor.y + 12, view.y + view.height - 110), width, 0};
    ui_begin_panel("value", UI_DIALOG, place);
    ui_text(UI_PLAIN, "%s", hovered->grip.held.name);
    bool focuses = dialog->frames_open++ == 1; // In its first frame, a dialog is only measured.
    bool entered = ui_text_field("##value", dialog->text, sizeof dialog->text, focuses);
    if (dialog->frames_open <= 2) {
        app_request_frames(self);
    }
    char *end = NULL;
    double value = strtod(dialog->text, &end);
    if (entered && end != dialog->text && *end == '\0') {
        tools_type_value(self, value);
    } else if (entered) {
        app_set_status(self, UI_WARNING, "Type a number such as 2.5");
        dialog->frames_open = 1;
    }
    self->dialog = ui_end_panel();
}

void start_dialog_draw(app *self, ui_rect place) {
    ui_begin_panel("start", UI_DIALOG, place);
    ui_heading("A new scene");
    ui_text(UI_PLAIN, "Start %.40s with a", file_name_of(self->source.path));
    int chosen = choose_one(PRIMITIVES, ZS_COUNT_OF(PRIMITIVES), -1);
    ui_text(UI_DIM, "or write it in your editor, and save.");
    self->dialog = ui_end_panel();
    if (chosen >= 0) {
        writing_start_scene(self, chosen);
    }
}
