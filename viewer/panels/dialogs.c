// The panels that float over the picture.
#include <math.h>

#include "viewer/panels/panels.h"
#include "viewer/window/commands.h"

static const float MARGIN = 16;

// Centred on the picture, as far as the window allows.
static ui_rect dialog_place(const app *self, float width, float drop) {
    ui_rect view = self->viewport;
    float room = platform_area(&self->system).width;
    width = fminf(width, room);
    float x = fminf(fmaxf(view.x + (view.width - width) / 2, 0), room - width);
    return (ui_rect){x, view.y + fmaxf(drop, MARGIN), width, 0};
}

static void draw_error(app *self) {
    ui_begin_panel("error", UI_ALERT, dialog_place(self, self->viewport.width - 2 * MARGIN, 0));
    ui_paragraph(UI_PLAIN, self->model_error.message);
    self->dialog = ui_end_panel();
}

static void draw_help_entry(int column, const char *keys, const char *meaning) {
    const float column_width = 350;
    const float left = 14 + (float)column * column_width;
    if (column > 0) {
        ui_same_line_at(left);
    }
    ui_text(UI_ACCENT, "%s", keys);
    ui_same_line_at(left + 110);
    ui_text(UI_PLAIN, "%s", meaning);
}

static void draw_help(app *self) {
    static const char *const gestures[][2] = {
        {"Drag", "Orbit the point under the cursor"},
        {"Right drag", "Pan; also Shift or middle drag"},
        {"Wheel", "Zoom toward the cursor"},
        {"Click", "Name the node and its line"},
        {"Ctrl+click", "Type a slider's value"},
        {"Drop a file", "Open it"},
    };
    ui_begin_panel("help", UI_DIALOG, dialog_place(self, 720, (self->viewport.height - 570) / 2));
    ui_heading("Mouse");
    for (int i = 0; i < (int)ZS_COUNT_OF(gestures); i++) {
        draw_help_entry(i % 2, gestures[i][0], gestures[i][1]);
    }
    ui_gap();
    ui_heading("Keys");
    int rows = (COMMAND_COUNT + 1) / 2;
    for (int row = 0; row < rows; row++) {
        for (int id = row; id < COMMAND_COUNT; id += rows) {
            draw_help_entry(id / rows, commands[id].keys, commands[id].help);
        }
    }
    self->dialog = ui_end_panel();
}

void dialogs_draw(app *self) {
    self->dialog = (ui_rect){0};
    if (self->model_error.status != ZS_OK && self->tools.can_start) {
        start_dialog_draw(self, dialog_place(self, 320, self->viewport.height / 3));
    } else if (self->model_error.status != ZS_OK) {
        draw_error(self);
    } else if (self->open_warning) {
        warning_note_draw(self);
    }
    if (self->tools.typing.open) {
        value_dialog_draw(self);
    }
    if (self->export.open) {
        float height = self->viewport.height;
        float drop = fminf(height / 3, height - export_dialog_height(self));
        export_dialog_draw(self, dialog_place(self, 460, drop));
    } else if (self->shows[FEATURE_HELP]) {
        draw_help(self);
    }
}
