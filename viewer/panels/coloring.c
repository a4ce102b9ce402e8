// The choice of what the model is coloured by, and its legend.
#include <math.h>

#include "viewer/panels/panels.h"

static const float LEGEND_WIDTH = 300;
static const float LEGEND_MARGIN = 10;

// Ranges whose quarters are round numbers too.
static const double RANGES[] = {0.1, 0.2, 0.4, 0.8, 1, 2, 4, 8, 12, 20, 40, 100};

static bool can_color_by(const app *self, coloring which) {
    return which != COLORING_CLEARANCE || model_has_neighbours(self->shown.source);
}

static void color_by(app *self, coloring which) {
    self->source.coloring = which;
    self->source.color_range = 0;
    app_rebuild(self);
}

void coloring_step(app *self) {
    if (self->shown.source) {
        coloring next = (self->source.coloring + 1) % COLORING_COUNT;
        color_by(self, can_color_by(self, next) ? next : COLORING_PLAIN);
    }
}

// False if the model has its own colours.
static bool read_legend(const app *self, zs_legend *legend) {
    zs_inspection inspection = model_inspection(self->shown.source);
    *legend = (zs_legend){.size = sizeof *legend};
    return inspection.figure && zs_inspection_legend(&inspection, legend, NULL);
}

static void draw_range(app *self, double shown) {
    double range = self->source.color_range > 0 ? self->source.color_range : shown;
    size_t step = 0;
    while (step + 1 < ZS_COUNT_OF(RANGES) && RANGES[step] < range) {
        step++;
    }
    double wanted = range;
    if (ui_button("\u2212##range", step > 0) && step > 0) {
        wanted = RANGES[step - 1];
    }
    ui_same_line();
    bool can_grow = step + 1 < ZS_COUNT_OF(RANGES);
    if (ui_button("+##range", can_grow) && can_grow) {
        wanted = RANGES[step + 1];
    }
    ui_same_line();
    ui_text(UI_DIM, "The scale ends at %g mm", range);
    if (wanted != range) {
        self->source.color_range = wanted;
        app_rebuild(self);
    }
}

void coloring_draw(app *self) {
    static const char *const labels[] = {[COLORING_THICKNESS] = "Walls", "Overhang", "Clearance"};
    static const char *const tips[] = {[COLORING_THICKNESS] = "Wall thickness (C)",
                                       "How far a face leans out from upright (C)",
                                       "The gap to the next part (C)"};
    ui_gap();
    ui_heading("Colour by");
    for (coloring which = COLORING_THICKNESS; which < COLORING_COUNT; which++) {
        bool is_on = self->source.coloring == which;
        if (which > COLORING_THICKNESS) {
            ui_same_line();
        }
        if (can_color_by(self, which) ? ui_toggle(labels[which], is_on)
                                      : ui_button(labels[which], false)) {
            color_by(self, is_on ? COLORING_PLAIN : which);
        }
        ui_tooltip(tips[which]);
    }
    zs_legend legend;
    if (read_legend(self, &legend) && self->shown.source->source.coloring != COLORING_OVERHANG) {
        draw_range(self, legend.range);
    }
}

void legend_draw(const app *self) {
    zs_legend legend;
    if (!read_legend(self, &legend)) {
        return;
    }
    ui_rect view = self->viewport;
    float width = fminf(LEGEND_WIDTH, view.width - 2 * LEGEND_MARGIN);
    ui_rect box = {view.x + (view.width - width) / 2, view.y + LEGEND_MARGIN, width, 66};
    ui_rect bar = {box.x + 20, box.y + 28, box.width - 40, 11};
    ui_overlay_box(box);
    ui_overlay_label((ui_point){box.x + box.width / 2, box.y + 15}, legend.title, UI_PLAIN, false);
    ui_overlay_gradient(bar, legend.colors, (int)legend.mark_count);
    for (uint32_t mark = 0; mark < legend.mark_count; mark++) {
        float x = bar.x + bar.width * (float)mark / (float)(legend.mark_count - 1);
        ui_overlay_label((ui_point){x, box.y + 52}, legend.labels[mark], UI_PLAIN, false);
    }
}
