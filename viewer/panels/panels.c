#include "viewer/panels/panels.h"

#include <math.h>
#include <stdio.h>

static const float TOOLBAR_HEIGHT = 44;
static const float STATUS_HEIGHT = 28;
static const float SIDEBAR_WIDTH = 270;
static const float INSPECTOR_WIDTH = 300;
static const float CODE_INSPECTOR_WIDTH = 620;
static const float LEAST_VIEWPORT_WIDTH = 200;

// In a narrow window the inspector gives way.
static float inspector_width(const app *self) {
    float room = platform_area(&self->system).width - SIDEBAR_WIDTH - LEAST_VIEWPORT_WIDTH;
    if (!self->shows[FEATURE_INSPECTOR] || room < INSPECTOR_WIDTH) {
        return 0;
    }
    return fminf(room, self->tab == TAB_KERNELS ? CODE_INSPECTOR_WIDTH : INSPECTOR_WIDTH);
}

ui_rect panels_viewport(const app *self) {
    ui_rect area = platform_area(&self->system);
    if (self->shows[FEATURE_PANELS]) {
        area = (ui_rect){SIDEBAR_WIDTH, TOOLBAR_HEIGHT,
                         area.width - SIDEBAR_WIDTH - inspector_width(self),
                         area.height - TOOLBAR_HEIGHT - STATUS_HEIGHT};
    }
    return (ui_rect){area.x, area.y, fmaxf(area.width, 2), fmaxf(area.height, 2)};
}

static void draw_panel(app *self, const char *label, ui_panel_kind kind, ui_rect place,
                       void (*fill)(app *self)) {
    ui_begin_panel(label, kind, place);
    fill(self);
    ui_end_panel();
}

void panels_draw_controls(app *self) {
    ui_rect view = self->viewport;
    float width = platform_area(&self->system).width;
    float right = view.x + view.width;
    bool inspecting = self->shows[FEATURE_PANELS] && inspector_width(self) > 0;
    if (self->shows[FEATURE_PANELS]) {
        draw_panel(self, "toolbar", UI_BAR, (ui_rect){0, 0, width, TOOLBAR_HEIGHT}, toolbar_draw);
        draw_panel(self, "sidebar", UI_SIDEBAR, (ui_rect){0, view.y, SIDEBAR_WIDTH, view.height},
                   sidebar_draw);
    }
    if (inspecting) {
        draw_panel(self, "inspector", UI_SIDEBAR,
                   (ui_rect){right, view.y, width - right, view.height}, inspector_draw);
    }
    worker_list_kernels(self->worker, inspecting && self->tab == TAB_KERNELS);
}

void panels_draw_reports(app *self) {
    if (self->shows[FEATURE_PANELS]) {
        ui_rect place = {0, self->viewport.y + self->viewport.height,
                         platform_area(&self->system).width, STATUS_HEIGHT};
        draw_panel(self, "status", UI_BAR, place, status_draw);
    }
    dialogs_draw(self);
    if (self->shown.source) {
        overlay_draw(self);
        markers_draw(self);
        legend_draw(self);
    }
}

void describe_source(const zs_node *node, char *text, size_t capacity) {
    zs_node_info info = node_describe(node);
    text[0] = '\0';
    if (info.file) {
        snprintf(text, capacity, info.line > 0 ? "%s:%d" : "%s", file_name_of(info.file),
                 info.line);
    }
}

number_format format_for_step(double step, const char *unit) {
    number_format format;
    int decimals = (int)fmin(fmax(ceil(-log10(step) - 1e-9), 0), 12);
    snprintf(format.text, sizeof format.text, "%%.%df%s", decimals, unit);
    return format;
}
