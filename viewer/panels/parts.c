// Shows and hides a scene's parts, and draws them apart.
#include "viewer/panels/panels.h"

// In percent. At 100, the parts are clear of each other.
static const double USUAL_EXPLOSION = 100;
static const double MOST_EXPLOSION = 200;

static bool has_parts(const app *self) {
    return self->shown.source && zs_model_part_name(self->shown.source->whole, 1);
}

// The tools point at the whole model's surface, so they are put down.
static void rearrange(app *self) {
    tools_choose(self, TOOL_NONE);
    self->source.isolated.count = 0;
    self->selected.has_point = false;
    app_rebuild(self);
}

void parts_toggle_explosion(app *self) {
    if (!has_parts(self)) {
        app_set_status(self, UI_DIM, "Only a scene with several parts can be exploded");
        return;
    }
    self->source.explosion = self->source.explosion > 0 ? 0 : USUAL_EXPLOSION / 100;
    self->needs_framing = true;
    rearrange(self);
}

// The last part that is shown stays.
void parts_toggle(app *self, const char *name) {
    if (settings_get(&self->source.hidden, name)) {
        settings_unset(&self->source.hidden, name);
        rearrange(self);
    } else if (count_shown_parts(self->shown.source->whole, &self->source) != 1) {
        app_check_memory(self, settings_set(&self->source.hidden, name, ""));
        rearrange(self);
    }
}

static void draw_part(app *self, const char *name) {
    bool is_shown = !settings_get(&self->source.hidden, name);
    ui_push_scope(name);
    if (ui_checkbox("##shown", &is_shown)) {
        parts_toggle(self, name);
    }
    ui_same_line();
    ui_text(is_shown ? UI_PLAIN : UI_DIM, "%s", name);
    ui_pop_scope();
}

void parts_draw(app *self) {
    if (!has_parts(self)) {
        return;
    }
    ui_gap();
    ui_heading("Parts");
    const zs_model *whole = self->shown.source->whole;
    for (size_t i = 0; zs_model_part_name(whole, i); i++) {
        draw_part(self, zs_model_part_name(whole, i));
    }
    double percent = 100 * self->source.explosion;
    if (ui_slider("##explosion", &percent, 0, MOST_EXPLOSION, "Explode %.0f%%")) {
        self->source.explosion = percent / 100;
        rearrange(self);
    }
}
