// The warnings of meshing: a list in the sidebar, and a numbered marker where each has its cause.
#include <cglm/struct.h>

#include "viewer/panels/panels.h"
#include "viewer/window/events.h"

static const float MARKER_RADIUS = 10;
static const float NOTE_WIDTH = 420;
static const float NOTE_MARGIN = 10;

// The eye stops this many cells outside the model's box, so that it sees the cells round a marker.
static const double STAND_OFF_CELLS = 80;

static vec3s point_of(const mesh_warning *warning) {
    return (vec3s){{(float)warning->place[0], (float)warning->place[1], (float)warning->place[2]}};
}

bool marker_place(const app *self, size_t index, ui_point *place) {
    const mesh_warning *warning = &self->shown.warnings.items[index];
    return warning->has_place && overlay_locate(self, point_of(warning), place);
}

static void go_to(app *self, size_t index) {
    const mesh_warning *warning = &self->shown.warnings.items[index];
    const zs_box *extent = &self->shown.mesh.extent;
    double to_outside = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double backward = -self->camera.forward[axis];
        double side = backward > 0 ? extent->high[axis] : extent->low[axis];
        if (backward != 0) {
            to_outside = fmin(to_outside, fmax((side - warning->place[axis]) / backward, 0));
        }
    }
    self->orbit.target = point_of(warning);
    self->orbit.distance = (float)(to_outside + STAND_OFF_CELLS * self->shown.outcome.cell);
    self->open_warning = warning;
    event_warning(self, index);
}

bool markers_click(app *self) {
    for (size_t i = self->shown.warnings.count; i-- > 0;) {
        ui_point place;
        if (marker_place(self, i, &place) &&
            hypotf(place.x - self->cursor.x, place.y - self->cursor.y) <= MARKER_RADIUS + 2) {
            go_to(self, i);
            return true;
        }
    }
    return false;
}

void markers_draw(const app *self) {
    for (size_t i = 0; i < self->shown.warnings.count; i++) {
        ui_point place;
        if (marker_place(self, i, &place)) {
            ui_overlay_dot(place, MARKER_RADIUS, UI_WARNING);
            ui_overlay_dot(place, MARKER_RADIUS - 3.5f, UI_DARK);
            ui_overlay_label(place, (char[]){(char)('1' + i), '\0'}, UI_WARNING, false);
        }
    }
}

void warnings_draw(app *self) {
    for (size_t i = 0; i < self->shown.warnings.count; i++) {
        const mesh_warning *warning = &self->shown.warnings.items[i];
        char label[48];
        snprintf(label, sizeof label, "Go to marker %zu", i + 1);
        ui_paragraph(UI_WARNING, warning->text);
        if (warning->has_place && ui_link(label)) {
            go_to(self, i);
        }
    }
}

// Under the marker, which the camera has put in the middle.
void warning_note_draw(app *self) {
    ui_rect view = self->viewport;
    float width = fminf(NOTE_WIDTH, view.width - 2 * NOTE_MARGIN);
    ui_rect place = {view.x + (view.width - width) / 2,
                     view.y + view.height / 2 + 4 * MARKER_RADIUS, width, 0};
    ui_begin_panel("warning", UI_DIALOG, place);
    ui_paragraph(UI_WARNING, self->open_warning->text);
    if (ui_button("Close", true)) {
        self->open_warning = NULL;
    }
    self->dialog = ui_end_panel();
}
