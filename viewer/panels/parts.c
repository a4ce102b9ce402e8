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
static void draw_part(app *self, const char *name, bool is_last) {
    bool is_shown = !settings_get(&self->source.hidden, name);
    ui_push_scope(name);
    bool changed = ui_checkbox("##shown", &is_shown);
    ui_same_line();
    ui_text(is_shown ? UI_PLAIN : UI_DIM, "%s", name);
    ui_pop_scope();
    if (changed && is_shown) {
        settings_unset(&self->source.hidden, name);
        rearrange(self);
    } else if (changed && !is_last) {
        app_check_memory(self, settings_set(&self->source.hidden, name, ""));
        rearrange(self);
    }
}

void parts_draw_choice(app *self) {
    const zs_model *whole = self->shown.source->whole;
    bool has_one_left = count_shown_parts(whole, &self->source) == 1;
    for (size_t i = 0; zs_model_part_name(whole, i); i++) {
        draw_part(self, zs_model_part_name(whole, i), has_one_left);
    }
}

void parts_draw(app *self) {
    if (!has_parts(self)) {
        return;
    }
    ui_gap();
    ui_heading("Parts");
    parts_draw_choice(self);
    double percent = 100 * self->source.explosion;
    if (ui_slider("##explosion", &percent, 0, MOST_EXPLOSION, "Explode %.0f%%")) {
        self->source.explosion = percent / 100;
        rearrange(self);
    }
}
