#include <cglm/struct.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/round_step.h"
#include "viewer/panels/panels.h"
#include "viewer/window/events.h"

// A dragged value steps at most this often, in points of the cursor's way. With Ctrl it is finer.
static const float SNAP_POINTS = 8;
static const double SNAP_DEGREES = 5;
static const double FINE_SHARE = 0.1;

// The number that a key has stepped to is kept while the cursor strays no farther than this.
static const float RANK_SLACK = 16;

// A mesh lies within a cell of the surface, and a pixel's depth within a pixel or two of the mesh.
static const double REACH_IN_CELLS = 2;

// A new shape's width, as a share of the model's middle side. A hole is half as wide.
static const double ADDED_SHARE = 0.25;

static bool is_busy(const app *self) {
    return self->tools.pending.kind != CHANGE_NONE;
}

static zs_spot spot_at(const app *self, vec3s point) {
    double cell = fmax(self->shown.outcome.cell, pixel_size_at(&self->camera, point));
    return (zs_spot){{point.x, point.y, point.z}, REACH_IN_CELLS * cell};
}

static void drop_tint(app *self) {
    tinting *state = &self->tools.tint;
    self->needs_drawing |= state->is_shown;
    *state = (tinting){.serial = state->serial + 1};
}

void tools_forget_picture(app *self) {
    self->tools.hovered.is_stale = true;
    drop_tint(self);
}

static void leave_surface(app *self) {
    self->tools.hovered.is_on_surface = self->tools.hovered.is_answered = false;
    drop_tint(self);
}

// The tools point at the whole model's surface, which an isolated node does not show.
void tools_choose(app *self, tool chosen) {
    toolbox *tools = &self->tools;
    if (is_busy(self)) {
        return;
    }
    tools->chosen = chosen == tools->chosen ? TOOL_NONE : chosen;
    tools->typing.open = false;
    tools->handle_count = 0;
    tools->handles_are_stale = tools->hovered.is_stale = true;
    leave_surface(self);
    measure_clear(self);
    self->status.text[0] = '\0';
    if (tools->chosen != TOOL_NONE && self->source.isolated.count > 0) {
        app_toggle_isolation(self);
    }
    if (tools->chosen != TOOL_NONE) {
        app_assemble(self);
    }
}

static void send(app *self) {
    worker_change(self->worker, &self->tools.pending);
    app_rebuild(self);
}

static void begin_change(app *self, change wanted) {
    self->tools.pending = wanted;
    self->tools.pending.serial = ++self->tools.last_serial;
}

// The scene is shown as its files have it again.
static void end_change(app *self) {
    self->tools.pending.kind = CHANGE_NONE;
    self->drag.active &= !self->drag.uses_tool;
    self->tools.handle_count = 0;
    leave_surface(self);
    send(self);
}

static bool send_selection(app *self) {
    return app_check_memory(self,
                            worker_select(self->worker, &self->selected.path, self->tools.mark));
}

void tools_change(app *self, change_kind kind, uint32_t choice) {
    if (is_busy(self) || !self->shown.source) {
        return;
    }
    if (kind != CHANGE_SAVE && (self->tools.chosen != TOOL_SELECT || !self->selected.active)) {
        app_set_status(self, UI_DIM, "Press V and click a shape first");
    } else if (send_selection(self)) {
        begin_change(self, (change){.kind = kind, .is_final = true, .choice = choice});
        send(self);
    }
}

void tools_type_value(app *self, double value) {
    const hover *hovered = &self->tools.hovered;
    self->tools.typing.open = false;
    begin_change(self, (change){.kind = CHANGE_TYPE,
                                .is_final = true,
                                .spot = hovered->spot,
                                .rank = hovered->grip.held.rank,
                                .amount = value});
    send(self);
}

static vec2s in_picture(const app *self, ui_point place) {
    float scale = self->system.pixels_per_point;
    return (vec2s){{(place.x - self->viewport.x) * scale, (place.y - self->viewport.y) * scale}};
}

static float distance_between(ui_point a, ui_point b) {
    return hypotf(a.x - b.x, a.y - b.y);
}

bool tools_press(app *self) {
    toolbox *tools = &self->tools;
    const gesture *drag = &self->drag;
    stroke start = {self->camera, in_picture(self, drag->start), in_picture(self, drag->start)};
    size_t handle = handle_under(self, drag->start);
    tools->typing.open = false;
    if (is_busy(self)) {
        return false;
    }
    if (tools->chosen == TOOL_PULL && drag->on_surface) {
        bool is_ranked = distance_between(drag->start, tools->hovered.ranked_at) <= RANK_SLACK;
        begin_change(self, (change){.kind = CHANGE_PULL,
                                    .spot = spot_at(self, drag->anchor),
                                    .rank = is_ranked ? tools->hovered.rank : 0,
                                    .drag = start});
    } else if (handle < tools->handle_count && send_selection(self)) {
        begin_change(self,
                     (change){.kind = CHANGE_HANDLE, .drag = start, .choice = (uint32_t)handle});
    }
    return is_busy(self);
}

static double snapping_share(const app *self) {
    GLFWwindow *window = self->system.window;
    bool is_fine = glfwGetKey(window, GLFW_KEY_LEFT_CONTROL) == GLFW_PRESS ||
                   glfwGetKey(window, GLFW_KEY_RIGHT_CONTROL) == GLFW_PRESS;
    return is_fine ? FINE_SHARE : 1;
}

static double precision_at(const app *self, vec3s point) {
    return SNAP_POINTS * snapping_share(self) * self->system.pixels_per_point *
           pixel_size_at(&self->camera, point);
}

// A size or a scale stops a step short of nothing.
static double amount_of(const app *self, const zs_handle *handle, const stroke *drag) {
    vec3s point = vec3_of(handle->point);
    vec3s direction = vec3_of(handle->direction);
    if (handle->kind == ZS_HANDLE_TURN) {
        double step = SNAP_DEGREES * snapping_share(self);
        return step * round(stroke_about(drag, point, direction) / step);
    }
    double step = zs_round_step(precision_at(self, point) / glms_vec3_norm(direction));
    double steps = round(stroke_along(drag, point, direction) / step);
    double fewest =
        handle->kind == ZS_HANDLE_MOVE ? -INFINITY : 1 - ceil(handle->value / step - 1e-3);
    return step * fmax(steps, fmin(fewest, 0));
}

void tools_drag(app *self) {
    change *pending = &self->tools.pending;
    pending->drag.to = in_picture(self, self->cursor);
    if (pending->kind == CHANGE_PULL) {
        pending->precision = precision_at(self, vec3_of(pending->spot.point));
        send(self);
        return;
    }
    double amount = amount_of(self, &self->tools.handles[pending->choice], &pending->drag);
    if (amount != pending->amount) {
        pending->amount = amount;
        send(self);
    }
}

void tools_release(app *self) {
    toolbox *tools = &self->tools;
    if (self->drag.moved) {
        tools->pending.is_final = true;
        send(self);
        return;
    }
    if (tools->pending.kind == CHANGE_PULL && tools->hovered.is_answered &&
        tools->hovered.grip.held.found) {
        tools->typing = (value_dialog){.open = true};
        snprintf(tools->typing.text, sizeof tools->typing.text, "%.12g",
                 tools->hovered.grip.held.value);
    }
    tools->pending.kind = CHANGE_NONE;
}

static double middle_side(const zs_box *box) {
    double x = box->high[0] - box->low[0];
    double y = box->high[1] - box->low[1];
    return fmax(fmin(x, y), fmin(fmax(x, y), box->high[2] - box->low[2]));
}

bool tools_click(app *self) {
    toolbox *tools = &self->tools;
    if (tools->chosen == TOOL_MEASURE) {
        measure_click(self);
        return true;
    }
    if (!self->drag.on_surface || tools->chosen == TOOL_NONE) {
        return false;
    }
    zs_spot spot = spot_at(self, self->drag.anchor);
    if (tools->chosen == TOOL_SELECT && !is_busy(self)) {
        tools->mark = 0;
        self->selected.active = false;
        worker_ask(self->worker, &(question){.kind = ASK_SHAPE, .spot = spot});
    } else if (tools->chosen == TOOL_ADD && !is_busy(self)) {
        zs_addition addition = tools->addition;
        double side = middle_side(&self->shown.mesh.extent) + self->shown.outcome.cell;
        addition.size = ADDED_SHARE * side / (addition.cuts ? 2 : 1);
        begin_change(self,
                     (change){CHANGE_ADD, .is_final = true, .spot = spot, .addition = addition});
        send(self);
    }
    return true;
}

bool tools_dismiss(app *self) {
    toolbox *tools = &self->tools;
    if (tools->typing.open) {
        tools->typing.open = false;
    } else if (is_busy(self)) {
        end_change(self);
    } else if (measure_clear(self)) {
        return true;
    } else if (tools->chosen != TOOL_NONE &&
               !(tools->chosen == TOOL_SELECT && self->selected.active)) {
        tools_choose(self, TOOL_NONE);
    } else {
        return false;
    }
    return true;
}

void tools_next_number(app *self) {
    hover *hovered = &self->tools.hovered;
    if (self->tools.chosen == TOOL_PULL && hovered->is_answered && !is_busy(self)) {
        hovered->rank = hovered->grip.held.rank + 1;
        hovered->ranked_at = self->cursor;
        hovered->is_stale = true;
    }
}

static void ask_for_tint(app *self) {
    toolbox *tools = &self->tools;
    const canvas *picture = &self->renderer.picture;
    tint *depths =
        malloc(sizeof *depths + (size_t)picture->width * (size_t)picture->height * sizeof(float));
    tools->tint.is_asked = true;
    app_check_memory(self, depths);
    if (depths) {
        *depths =
            (tint){.serial = tools->tint.serial,
                   .grip = tools->chosen == TOOL_PULL ? tools->hovered.grip.held : (zs_grip){0},
                   .cell = self->shown.outcome.cell,
                   .camera = self->camera};
        canvas_read_depths(picture, depths->values);
        worker_tint(self->worker, depths);
    }
}

static void follow_cursor(app *self) {
    hover *hovered = &self->tools.hovered;
    vec3s point;
    if (self->tools.tint.is_due && !self->tools.tint.is_asked) {
        ask_for_tint(self);
    }
    if (!hovered->is_stale && distance_between(self->cursor, hovered->cursor) == 0) {
        return;
    }
    hovered->is_stale = false;
    hovered->cursor = self->cursor;
    if (distance_between(self->cursor, hovered->ranked_at) > RANK_SLACK) {
        hovered->rank = 0;
    }
    if (!input_is_on_picture(self, self->cursor) ||
        !input_point_under(self, self->cursor, &point)) {
        leave_surface(self);
        return;
    }
    hovered->is_on_surface = true;
    hovered->spot = spot_at(self, point);
    worker_ask(self->worker, &(question){ASK_GRIP, hovered->spot, hovered->rank});
}

static void follow_selection(app *self) {
    toolbox *tools = &self->tools;
    bool are_stale = tools->handles_are_stale || tools->handles_key != self->selected.key;
    if (!self->selected.active || (are_stale && ui_is_holding_widget())) {
        tools->handle_count = 0;
        drop_tint(self);
    } else if (are_stale && send_selection(self)) {
        tools->handles_are_stale = false;
        tools->handles_key = self->selected.key;
        worker_ask(self->worker, &(question){.kind = ASK_HANDLES});
    } else if (tools->handle_count > 0 && !tools->tint.is_asked && !self->drag.active &&
               send_selection(self)) {
        ask_for_tint(self);
    }
    tools->mark = self->selected.active ? tools->mark : 0;
}

void tools_follow(app *self) {
    toolbox *tools = &self->tools;
    if (!self->shown.source || self->shown.source->is_draft || is_busy(self)) {
        return;
    }
    if (tools->chosen == TOOL_PULL && !tools->is_prepared && !ui_is_holding_widget()) {
        tools->is_prepared = true;
        worker_prepare_pulls(self->worker);
    }
    if (tools->chosen == TOOL_PULL && !self->drag.active && !tools->typing.open) {
        follow_cursor(self);
    } else if (tools->chosen == TOOL_SELECT) {
        follow_selection(self);
    } else if (tools->chosen == TOOL_MEASURE) {
        measure_follow(self);
    }
    if (self->needs_drawing) {
        app_request_frames(self);
    }
}

static void take_grip(app *self, const answer *found) {
    hover *hovered = &self->tools.hovered;
    if (found->grip.held.number != hovered->grip.held.number) {
        drop_tint(self);
    }
    hovered->is_answered = true;
    hovered->grip = found->grip;
    self->tools.tint.is_due = found->grip.held.found && !hovered->is_stale;
    event_hover(self, found);
}

static void take_shape(app *self, answer *found) {
    toolbox *tools = &self->tools;
    tools->handle_count = found->handle_count;
    self->selected.active &= !tools->mark; // Its old path may lead to another shape.
    tools->mark = 0;
    drop_tint(self);
    if (found->refusal.status != ZS_OK) {
        return;
    }
    memcpy(tools->handles, found->handles, sizeof tools->handles);
    app_check_memory(self, outline_reveal(&self->tree, &found->path));
    app_select(self, &found->path);
    self->selected.needs_reveal = self->tree_is_stale = true;
    tools->handles_key = self->selected.key;
    if (found->kind == ASK_SHAPE) {
        tools->handles_are_stale = false;
        event_pick(self);
    }
    event_handles(self);
}

static void take_answer(app *self, answer *found) {
    const toolbox *tools = &self->tools;
    if (found->refusal.status != ZS_OK) {
        app_set_status(self, UI_WARNING, "%s", found->refusal.message);
    }
    if (found->kind == ASK_GRIP) {
        if (tools->hovered.is_on_surface && !tools->typing.open && !self->shown.source->is_draft) {
            take_grip(self, found);
        }
    } else if (tools->chosen == TOOL_SELECT && !is_busy(self) &&
               (found->kind == ASK_SHAPE || self->selected.active)) {
        take_shape(self, found);
    }
}

// What an edit has added or changed stays selected, though its path may be another.
static void finish_change(app *self, zs_edit *edit) {
    toolbox *tools = &self->tools;
    change_kind kind = tools->pending.kind;
    uint64_t mark = zs_edit_mark(edit);
    if (kind == CHANGE_SAVE && !zs_edit_change(edit, 0)) {
        app_set_status(self, UI_DIM, "Every parameter is at its default");
        app_keep_status(self);
    }
    if (writing_commit(self, edit) && (mark || kind == CHANGE_DELETE)) {
        tools->mark = mark;
        tools->chosen = TOOL_SELECT;
        self->selected.active = mark != 0;
    }
}

static void take_draft(app *self, draft *made) {
    hover *hovered = &self->tools.hovered;
    bool is_refused = made->refusal.status != ZS_OK;
    if (!made->is_final && is_refused) {
        app_set_status(self, UI_WARNING, "%s", made->refusal.message);
    } else if (!made->is_final) {
        hovered->grip = made->grip;
        hovered->is_answered = made->grip.held.found;
    } else if (is_refused) {
        writing_report(self, &made->refusal);
    } else {
        finish_change(self, made->edit);
        made->edit = NULL;
    }
    if (made->is_final) {
        end_change(self);
    }
}

void tools_take_results(app *self, tool_results *fresh) {
    toolbox *tools = &self->tools;
    if (fresh->has_answer) {
        take_answer(self, &fresh->answer);
    }
    if (fresh->has_draft && is_busy(self) && fresh->draft.serial == tools->pending.serial) {
        take_draft(self, &fresh->draft);
    }
    if (fresh->tint && fresh->tint->serial == tools->tint.serial) {
        renderer_load_tint(&self->renderer, fresh->tint->values, fresh->tint->width,
                           fresh->tint->height, fresh->tint->stride);
        tools->tint.is_shown = self->needs_drawing = true;
    }
    if (fresh->has_answer || fresh->has_draft) {
        app_request_frames(self);
    }
}
