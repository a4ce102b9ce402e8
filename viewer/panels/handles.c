// The handles of the selected shape: where each lies on the screen, and how it is drawn.
#include <cglm/struct.h>
#include <stdio.h>

#include "viewer/panels/panels.h"

enum {
    ARC_POINTS = 13
};

// In points. An arrow begins away from the middle, where the three would cover each other.
static const float ARROW_START = 16;
static const float ARROW_END = 96;
static const float ARC_RADIUS = 64;
static const float GRAB_DISTANCE = 9;

// An arrow that looks shorter than this is seen end-on, and an arc with less area edge-on.
static const float SHORTEST_ARROW = 20;
static const float LEAST_ARC_AREA = 500;

// An arc stops short of the two arrows that it lies between.
static const float ARC_MARGIN = 0.16f;

// A line of points, of which a size has one. It has none if it cannot be seen.
typedef struct trace {
    ui_point points[ARC_POINTS];
    int count;
} trace;

static vec3s along(vec3s point, vec3s direction, float distance) {
    return glms_vec3_add(point, glms_vec3_scale(direction, distance));
}

// One that lies across the line of sight does not, however it is rounded.
static bool points_away(const app *self, size_t index) {
    const float *forward = self->camera.forward;
    vec3s unit = glms_vec3_normalize(vec3_of(self->tools.handles[index].direction));
    return glms_vec3_dot(unit, (vec3s){{forward[0], forward[1], forward[2]}}) > 0.01f;
}

// The first three handles are the arrows. One that points away from the eye is drawn the other way,
// which spreads the arcs out.
static float facing(const app *self, int axis) {
    return points_away(self, (size_t)axis % 3) ? -1 : 1;
}

static vec3s unit_axis(const app *self, int axis) {
    return glms_vec3_scale_as(vec3_of(self->tools.handles[axis % 3].direction), facing(self, axis));
}

static bool is_held(const app *self, size_t index) {
    return self->tools.pending.kind == CHANGE_HANDLE && self->tools.pending.choice == index;
}

static bool can_be_grabbed(const trace *line) {
    ui_point first = line->points[0];
    ui_point middle = line->points[line->count / 2];
    ui_point last = line->points[line->count - 1];
    if (line->count == 2) {
        return hypotf(last.x - first.x, last.y - first.y) >= SHORTEST_ARROW;
    }
    float area =
        (middle.x - first.x) * (last.y - first.y) - (middle.y - first.y) * (last.x - first.x);
    return line->count == 1 || fabsf(area) >= LEAST_ARC_AREA / 2;
}

static trace trace_of(const app *self, size_t index) {
    const zs_handle *handle = &self->tools.handles[index];
    float amount = is_held(self, index) ? (float)self->tools.pending.amount : 0;
    bool turns = handle->kind == ZS_HANDLE_TURN;
    vec3s centre = along(vec3_of(handle->point), vec3_of(handle->direction), turns ? 0 : amount);
    float unit = pixel_size_at(&self->camera, centre) * self->system.pixels_per_point;
    trace line = {.count = turns ? ARC_POINTS : handle->kind == ZS_HANDLE_MOVE ? 2 : 1};
    for (int i = 0; i < line.count; i++) {
        vec3s point = centre;
        if (turns) {
            float sense = facing(self, handle->axis + 1) * facing(self, handle->axis + 2);
            float angle = sense * glm_rad(amount) +
                          glm_lerp(ARC_MARGIN, GLM_PI_2f - ARC_MARGIN, (float)i / (ARC_POINTS - 1));
            point =
                along(point, unit_axis(self, handle->axis + 1), unit * ARC_RADIUS * cosf(angle));
            point =
                along(point, unit_axis(self, handle->axis + 2), unit * ARC_RADIUS * sinf(angle));
        } else if (line.count == 2) {
            point =
                along(point, unit_axis(self, handle->axis), unit * (i ? ARROW_END : ARROW_START));
        }
        if (!overlay_locate(self, point, &line.points[i])) {
            return (trace){0};
        }
    }
    return is_held(self, index) || can_be_grabbed(&line) ? line : (trace){0};
}

static float distance_to(const trace *line, ui_point place) {
    float least = INFINITY;
    for (int i = 0; i < line->count; i++) {
        ui_point from = line->points[i > 0 ? i - 1 : 0];
        vec2s side = {{line->points[i].x - from.x, line->points[i].y - from.y}};
        vec2s offset = {{place.x - from.x, place.y - from.y}};
        float share = glm_clamp_zo(glms_vec2_dot(offset, side) / fmaxf(glms_vec2_norm2(side), 1));
        least = fminf(least, glms_vec2_distance(offset, glms_vec2_scale(side, share)));
    }
    return least;
}

// A size is a small target, so it wins over a line that runs through it. Of two, the one that faces
// the eye does.
size_t handle_under(const app *self, ui_point place) {
    size_t found = SIZE_MAX;
    float best = INFINITY;
    for (size_t i = 0; i < self->tools.handle_count; i++) {
        trace line = trace_of(self, i);
        float distance = distance_to(&line, place);
        float score =
            line.count == 1 ? distance - GRAB_DISTANCE + (float)points_away(self, i) : distance;
        if (distance <= GRAB_DISTANCE && score < best) {
            best = score;
            found = i;
        }
    }
    return found;
}

bool handle_place(const app *self, size_t index, ui_point *place) {
    trace line = trace_of(self, index);
    *place = line.points[line.count / 2];
    return line.count > 0;
}

static void label_handle(const app *self, size_t index, ui_point place) {
    const zs_handle *handle = &self->tools.handles[index];
    double value = handle->value + (is_held(self, index) ? self->tools.pending.amount : 0);
    char text[48];
    if (handle->kind == ZS_HANDLE_SIZE || handle->kind == ZS_HANDLE_SCALE) {
        snprintf(text, sizeof text, handle->kind == ZS_HANDLE_SIZE ? "%.5g mm" : "× %.5g", value);
    } else if (is_held(self, index)) {
        snprintf(text, sizeof text, handle->kind == ZS_HANDLE_TURN ? "%+.5g°" : "%+.5g mm", value);
    } else {
        snprintf(text, sizeof text,
                 handle->kind == ZS_HANDLE_TURN ? "Turn about %c" : "Move along %c",
                 "XYZ"[handle->axis]);
    }
    ui_overlay_label((ui_point){place.x, place.y - 24}, text, UI_WARNING, true);
}

void handles_draw(const app *self) {
    const toolbox *tools = &self->tools;
    bool is_dragging = tools->pending.kind == CHANGE_HANDLE;
    size_t lit = is_dragging         ? tools->pending.choice
                 : self->drag.active ? SIZE_MAX
                                     : handle_under(self, self->cursor);
    for (size_t i = 0; i < tools->handle_count; i++) {
        trace line = is_dragging && i != lit ? (trace){0} : trace_of(self, i);
        ui_tone tone = i == lit ? UI_WARNING : tone_of_axis(tools->handles[i].axis);
        if (line.count == 1) {
            bool is_behind = points_away(self, i);
            ui_overlay_dot(line.points[0], is_behind ? 3.5f : 5,
                           i == lit    ? UI_WARNING
                           : is_behind ? UI_DIM
                                       : UI_PLAIN);
        } else if (line.count > 0) {
            ui_overlay_path(line.points, line.count, tone, line.count == 2);
        }
    }
    ui_point place;
    if (lit < tools->handle_count && handle_place(self, lit, &place)) {
        label_handle(self, lit, place);
    }
}
