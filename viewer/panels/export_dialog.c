// Asks for the file, the format, the parts and the tolerance of an export.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "viewer/panels/panels.h"

static const struct {
    const char *label;
    const char *extension;
    const char *keeps;
} FORMATS[] = {
    {"STL", ".stl", "One mesh, with no colours."},
    {"3MF", ".3mf", "Keeps parts and colours. Best for a slicer."},
    {"OBJ", ".obj", "Keeps parts and colours."},
    {"PLY", ".ply", "One mesh, with colours."},
    {"GLB", ".glb", "Keeps parts and colours. Best for the web."},
};

// In points. A longer list of parts scrolls.
static const float LABEL_WIDTH = 120;
static const float PLAIN_HEIGHT = 250;
static const float ROW_HEIGHT = 22;
static const float LIST_PADDING = 10;
static const size_t MOST_ROWS = 5;

// An isolated node has no parts to choose from.
static size_t count_choices(const app *self) {
    size_t count = count_parts(self->shown.source->whole);
    return count > 1 && self->source.isolated.count == 0 ? count : 0;
}

static float list_height(const app *self) {
    size_t count = count_choices(self);
    return count ? ROW_HEIGHT * (float)(count < MOST_ROWS ? count : MOST_ROWS) + LIST_PADDING : 0;
}

float export_dialog_height(const app *self) {
    return PLAIN_HEIGHT + list_height(self);
}

static void begin_row(const char *label) {
    ui_align_with_widgets();
    ui_text(UI_DIM, "%s", label);
    ui_same_line_at(LABEL_WIDTH);
}

static void set_extension(export_dialog *dialog, const char *extension) {
    const char *dot = strrchr(file_name_of(dialog->path), '.');
    size_t length = dot ? (size_t)(dot - dialog->path) : strlen(dialog->path);
    snprintf(dialog->path + length, sizeof dialog->path - length, "%s", extension);
}

// The file's extension is the only record of the format.
static void draw_formats(export_dialog *dialog) {
    begin_row("Format");
    for (size_t i = 0; i < ZS_COUNT_OF(FORMATS); i++) {
        if (i > 0) {
            ui_same_line();
        }
        if (ui_toggle(FORMATS[i].label,
                      zs_path_has_extension(dialog->path, FORMATS[i].extension))) {
            set_extension(dialog, FORMATS[i].extension);
        }
        ui_tooltip(FORMATS[i].keeps);
    }
}

static void draw_part(void *user, size_t index) {
    app *self = user;
    const char *name = zs_model_part_name(self->shown.source->whole, index);
    bool is_hidden = settings_get(&self->source.hidden, name);
    ui_row row = {name, is_hidden ? "left out" : "included", .tone = is_hidden ? UI_DIM : UI_PLAIN,
                  .selected = !is_hidden};
    if (ui_list_row(&row) != UI_ROW_NONE) {
        parts_toggle(self, name);
    }
}

// An empty field gives 0, which asks for the default.
static bool read_tolerance(const char *text, double *tolerance) {
    char *end;
    *tolerance = strtod(text, &end);
    end += strspn(end, " ");
    return text[0] == '\0' ||
           (*tolerance > 0 && isfinite(*tolerance) && (!*end || strcmp(end, "mm") == 0));
}

// True if an export can go ahead.
static bool draw_advice(const export_dialog *dialog, double *tolerance) {
    zs_error error;
    if (!zs_export_accepts(dialog->path, NULL, &error)) {
        ui_paragraph(UI_WARNING, error.message);
        return false;
    }
    if (!read_tolerance(dialog->tolerance, tolerance)) {
        ui_paragraph(UI_WARNING, "The tolerance must be a positive length, such as 0.02.");
        return false;
    }
    if (access(dialog->path, F_OK) == 0) {
        ui_paragraph(UI_WARNING, "This replaces the file that is there.");
    } else if (*tolerance > 0) {
        ui_text(UI_DIM, "The mesh stays within %g mm of the surface.", *tolerance);
    } else {
        ui_paragraph(UI_DIM, "Left empty, the tolerance is the scene's, or 1/5000 of the size.");
    }
    return true;
}

void export_dialog_draw(app *self, ui_rect place) {
    export_dialog *dialog = &self->export;
    ui_begin_panel("export", UI_DIALOG, place);
    ui_heading(self->source.isolated.count > 0 ? "Export the isolated node" : "Export the mesh");
    bool focuses = dialog->frames_open++ == 1; // In its first frame, a dialog is only measured.
    if (focuses) {
        app_request_frames(self);
    }
    begin_row("File");
    bool entered = ui_text_field("##path", dialog->path, sizeof dialog->path, focuses);
    draw_formats(dialog);
    begin_row("Tolerance, mm");
    entered |= ui_text_field("##tolerance", dialog->tolerance, sizeof dialog->tolerance, false);
    if (count_choices(self) > 0) {
        begin_row("Parts");
        ui_list("##parts", list_height(self), count_choices(self), SIZE_MAX, draw_part, self);
    }
    double tolerance = 0;
    bool is_sound = draw_advice(dialog, &tolerance);
    bool exists = access(dialog->path, F_OK) == 0;
    if ((ui_button(exists ? "Replace" : "Export", is_sound) || entered) && is_sound) {
        app_export(self, tolerance);
    }
    ui_same_line();
    if (ui_button("Cancel", true)) {
        dialog->open = false;
    }
    self->dialog = ui_end_panel();
}
