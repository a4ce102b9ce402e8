// The toolbar and the status line.
#include <stdio.h>

#include "viewer/panels/panels.h"
#include "viewer/window/commands.h"

static const float BUTTON_MARGIN = 24; // Its padding, and the space to the next.
static const float GROUP_GAP = 14;
static const float BAR_PADDING = 14;

typedef enum button_group {
    TOOLS,
    VIEWS,
    ACTIONS, // These stand at the right.
} button_group;

// In a narrow window the file's name gives way, and then the buttons of the least rank. Each of
// those has a key.
static const struct {
    command_id id;
    button_group group;
    int rank;
} BUTTONS[] = {
    {COMMAND_SELECT, TOOLS, 5},       {COMMAND_PULL, TOOLS, 5},        {COMMAND_ADD, TOOLS, 5},
    {COMMAND_MEASURE, TOOLS, 5},      {COMMAND_FRAME, VIEWS, 4},       {COMMAND_ISO, VIEWS, 3},
    {COMMAND_FRONT, VIEWS, 3},        {COMMAND_RIGHT, VIEWS, 3},       {COMMAND_TOP, VIEWS, 3},
    {COMMAND_ORTHOGRAPHIC, VIEWS, 2}, {COMMAND_SAVE, ACTIONS, 4},      {COMMAND_EXPORT, ACTIONS, 4},
    {COMMAND_SCREENSHOT, ACTIONS, 0}, {COMMAND_INSPECTOR, ACTIONS, 1}, {COMMAND_HELP, ACTIONS, 5},
};

static const int HIGHEST_RANK = 5;

// Of the buttons from `first` on that have at least this rank.
static float buttons_width(size_t first, int rank) {
    float width = -6; // No space follows the last.
    for (size_t i = first; i < ZS_COUNT_OF(BUTTONS); i++) {
        if (BUTTONS[i].rank >= rank) {
            width += ui_text_width(commands[BUTTONS[i].id].label) + BUTTON_MARGIN;
        }
    }
    return width;
}

void toolbar_draw(app *self) {
    float room = platform_area(&self->system).width - 2 * BAR_PADDING - 2 * GROUP_GAP;
    int rank = 0;
    while (rank < HIGHEST_RANK && buttons_width(0, rank) > room) {
        rank++;
    }
    if (self->viewport.x + buttons_width(0, 0) <= room + BAR_PADDING) {
        ui_text(UI_PLAIN, "%.30s", file_name_of(self->source.path));
        ui_tooltip(self->source.path);
        ui_same_line_at(self->viewport.x);
    }
    button_group group = TOOLS;
    for (size_t i = 0; i < ZS_COUNT_OF(BUTTONS); i++) {
        if (BUTTONS[i].rank < rank) {
            continue;
        }
        if (BUTTONS[i].group == ACTIONS && group != ACTIONS) {
            ui_same_line_right(buttons_width(i, rank));
        } else if (BUTTONS[i].group != group) {
            ui_same_line();
            ui_gap();
            ui_same_line();
        } else if (i > 0) {
            ui_same_line();
        }
        group = BUTTONS[i].group;
        command_button(self, BUTTONS[i].id,
                       BUTTONS[i].id != COMMAND_SAVE || self->source.values.count > 0);
    }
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
