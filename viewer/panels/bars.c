// The toolbar and the status line.
#include <stdio.h>

#include "viewer/panels/panels.h"
#include "viewer/window/commands.h"

static const float BUTTON_MARGIN = 24; // Its padding, and the space to the next.

static void add_buttons(app *self, const command_id *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0) {
            ui_same_line();
        }
        command_button(self, ids[i], true);
    }
}

void toolbar_draw(app *self) {
    static const command_id views[] = {COMMAND_FRAME, COMMAND_ISO, COMMAND_FRONT,
                                       COMMAND_RIGHT, COMMAND_TOP, COMMAND_ORTHOGRAPHIC};
    static const command_id actions[] = {COMMAND_EXPORT, COMMAND_SCREENSHOT, COMMAND_INSPECTOR,
                                         COMMAND_HELP};
    ui_text(UI_PLAIN, "%.30s", file_name_of(self->source.path));
    ui_tooltip(self->source.path);
    ui_same_line_at(self->viewport.x);
    add_buttons(self, views, ZS_COUNT_OF(views));
    float width = -6;
    for (size_t i = 0; i < ZS_COUNT_OF(actions); i++) {
        width += ui_text_width(commands[actions[i]].label) + BUTTON_MARGIN;
    }
    ui_same_line_right(width);
    add_buttons(self, actions, ZS_COUNT_OF(actions));
}

static void describe_count(uint64_t count, char *text, size_t capacity) {
    if (count >= 1000000) {
        snprintf(text, capacity, "%.2f M", (double)count / 1e6);
    } else if (count >= 10000) {
        snprintf(text, capacity, "%.0f k", (double)count / 1e3);
    } else {
        snprintf(text, capacity, "%d", (int)count);
    }
}

static void show_progress(const app *self) {
    char triangles[32];
    describe_count(self->shown.outcome.triangles, triangles, sizeof triangles);
    if (self->activity[0]) {
        ui_text(UI_ACCENT, "%s…", self->activity);
    } else if (self->status.text[0]) {
        ui_text(self->status.tone, "%s", self->status.text);
    } else if (!self->shown.source) {
        ui_text(UI_DIM, self->model_error.status == ZS_OK ? "Starting…" : "Waiting for a save");
    } else if (self->rays.buffer) {
        ui_text(UI_DIM, "%s triangles  ·  ray-traced%s, %d sample%s", triangles,
                self->rays.generated ? " by the generated kernel" : "", self->rays.samples,
                self->rays.samples == 1 ? "" : "s");
    } else {
        ui_text(UI_DIM, "%s triangles%s", triangles, self->shown.preview ? "  ·  preview" : "");
    }
}

void status_draw(app *self) {
    show_progress(self);
    const device_results *device = &self->device;
    if (!self->shown.source) {
        return;
    }
    bool uploads = !device->in_place;
    char text[256];
    if (uploads) {
        snprintf(text, sizeof text, "%s  ·  mesh uploaded to OpenGL", device->name);
    } else {
        snprintf(text, sizeof text, "%s  ·  mesh drawn in place, %llu bytes downloaded",
                 device->name, (unsigned long long)self->shown.downloaded_bytes);
    }
    ui_same_line_right(ui_text_width(text));
    ui_text(UI_DIM, "%s", text);
    if (uploads) {
        ui_tooltip(device->upload_reason.message);
    }
}
