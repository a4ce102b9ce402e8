// The panel on the left: parameters, how the model is shown, the section and the mesh.
#include <math.h>

#include "viewer/panels/panels.h"
#include "viewer/window/commands.h"

enum {
    RESOLUTION_STEP = 16,
    LEAST_RESOLUTION = 32,
    MOST_RESOLUTION = 1024,
};

static void begin_group(const char *heading) {
    ui_gap();
    ui_heading(heading);
}

static void draw_display(app *self) {
    static const command_id toggles[] = {COMMAND_GRID,    COMMAND_SIZE, COMMAND_WIREFRAME,
                                         COMMAND_SECTION, COMMAND_RAYS, COMMAND_OCCLUSION};
    begin_group("Display");
    for (size_t i = 0; i < ZS_COUNT_OF(toggles); i++) {
        if (i % 4 != 0) {
            ui_same_line();
        }
        command_button(self, toggles[i], true);
    }
}

static void draw_section(app *self) {
    static const char *const axes[] = {"X", "Y", "Z"};
    section_plane *plane = &self->plane;
    begin_group("Section");
    for (int axis = 0; axis < 3; axis++) {
        if (ui_toggle(axes[axis], plane->axis == axis)) {
            app_cut_across(self, axis);
        }
        ui_same_line();
    }
    bool moved = ui_button("Flip", true);
    plane->flipped ^= moved;
    double low = self->shown.mesh.extent.low[plane->axis];
    double high = self->shown.mesh.extent.high[plane->axis];
    moved |= ui_slider("##position", &plane->position, low, high,
                       format_for_step((high - low) / 500, " mm").text);
    if (moved) {
        app_move_cut(self);
    }
    if (self->section) {
        ui_text(UI_DIM, "Contours every %g mm of field",
                contour_step(self->section, &self->camera));
    }
}

static void draw_mesh(app *self) {
    const model *shown = self->shown.source;
    int old = self->source.resolution > 0 ? self->source.resolution : (int)shown->grid.resolution;
    double cells = old;
    begin_group("Mesh");
    if (ui_slider("##resolution", &cells, LEAST_RESOLUTION, MOST_RESOLUTION, "%.0f cells")) {
        int step = ui_is_typing() ? 1 : RESOLUTION_STEP;
        self->source.resolution = step * (int)lround(cells / step);
        if (self->source.resolution != old) {
            app_rebuild(self);
        }
    }
    if (ui_checkbox("Sharp edges", &self->source.sharp)) {
        app_rebuild(self);
    }
    ui_text(UI_DIM, "Each cell is %.3g mm", shown->grid.cell);
    warnings_draw(self);
    for (size_t i = 0; zs_model_warning(shown->whole, i); i++) {
        ui_paragraph(UI_WARNING, zs_model_warning(shown->whole, i));
    }
    if (shown->kernel_warning[0]) {
        ui_paragraph(UI_WARNING, shown->kernel_warning);
    }
}

void sidebar_draw(app *self) {
    if (!self->shown.source) {
        return;
    }
    tool_draw(self);
    ui_heading("Parameters");
    parameters_draw(self);
    draw_display(self);
    if (self->shows[FEATURE_SECTION]) {
        draw_section(self);
    }
    coloring_draw(self);
    parts_draw(self);
    draw_mesh(self);
}
