#include <math.h>

#include "viewer/window/events.h"

// In points: how far a crease or a corner draws the cursor. From half as far beside the model's
// outline, it still finds the surface.
static const float SNAP_RADIUS = 10;

enum {
    OUTLINE_DIRECTIONS = 8
};

static void forget(app *self, snap_role role) {
    measurement *state = &self->tools.measured;
    if (state->snaps[role].kind != ZS_SNAP_NONE) {
        app_request_frames(self);
    }
    state->since[role] = 0;
    state->snaps[role].kind = ZS_SNAP_NONE;
}

bool measure_clear(app *self) {
    bool had_any = self->tools.measured.since[SNAP_FIRST] != 0;
    for (snap_role role = 0; role < SNAP_ROLES; role++) {
        forget(self, role);
    }
    self->tools.hovered.is_stale = true;
    return had_any;
}

static bool find_point(const app *self, ui_point cursor, vec3s *point) {
    for (int i = 0; i <= OUTLINE_DIRECTIONS; i++) {
        float angle = 2 * (float)M_PI * (float)i / OUTLINE_DIRECTIONS;
        float radius = i == 0 ? 0 : SNAP_RADIUS / 2;
        ui_point place = {cursor.x + radius * cosf(angle), cursor.y + radius * sinf(angle)};
        if (input_is_on_picture(self, place) && input_point_under(self, place, point)) {
            return true;
        }
    }
    return false;
}

// The mesh may lie a cell from a crease, so the reach is no less.
static void ask(app *self, snap_role role, vec3s point) {
    measurement *state = &self->tools.measured;
    double reach =
        SNAP_RADIUS * self->system.pixels_per_point * pixel_size_at(&self->camera, point);
    snap_request wanted = {++state->last_serial,
                           {{point.x, point.y, point.z}, fmax(reach, self->shown.outcome.cell)}};
    state->since[role] = state->since[role] ? state->since[role] : wanted.serial;
    worker_snap(self->worker, role, &wanted);
}

void measure_click(app *self) {
    const uint64_t *since = self->tools.measured.since;
    vec3s point;
    bool is_on_model = find_point(self, self->drag.start, &point);
    if (!is_on_model || since[SNAP_SECOND]) {
        measure_clear(self);
    }
    if (is_on_model) {
        ask(self, since[SNAP_FIRST] ? SNAP_SECOND : SNAP_FIRST, point);
    }
}

void measure_follow(app *self) {
    hover *hovered = &self->tools.hovered;
    if (!hovered->is_stale && self->cursor.x == hovered->cursor.x &&
        self->cursor.y == hovered->cursor.y) {
        return;
    }
    hovered->is_stale = false;
    hovered->cursor = self->cursor;
    vec3s point;
    if (!(self->drag.active && self->drag.moved) && input_is_on_picture(self, self->cursor) &&
        find_point(self, self->cursor, &point)) {
        ask(self, SNAP_HOVERED, point);
    } else {
        forget(self, SNAP_HOVERED);
    }
}

void measure_take_results(app *self, const snap_result fresh[SNAP_ROLES]) {
    measurement *state = &self->tools.measured;
    for (snap_role role = 0; role < SNAP_ROLES; role++) {
        if (state->since[role] == 0 || fresh[role].serial < state->since[role]) {
            continue;
        }
        state->snaps[role] = fresh[role].snap;
        app_request_frames(self);
        if (role == SNAP_HOVERED) {
            continue;
        }
        if (fresh[role].snap.kind == ZS_SNAP_NONE) {
            forget(self, role);
            forget(self, SNAP_SECOND);
            app_set_status(self, UI_WARNING, "That is a cut through the model, not its surface");
        } else {
            self->status.text[0] = '\0';
            event_measure(self);
        }
    }
}

bool measure_dimension(const app *self, snap_role to, zs_dimension *dimension) {
    const zs_snap *snaps = self->tools.measured.snaps;
    *dimension = (zs_dimension){.size = sizeof *dimension};
    return snaps[SNAP_FIRST].kind != ZS_SNAP_NONE && snaps[to].kind != ZS_SNAP_NONE &&
           zs_snap_compare(&snaps[SNAP_FIRST], &snaps[to], dimension, NULL);
}
