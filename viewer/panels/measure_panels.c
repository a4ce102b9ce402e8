// What Measure shows: its marks and figures on the picture, and its part of the sidebar.
#include <cglm/struct.h>
#include <stdio.h>

#include "viewer/panels/panels.h"

enum {
    CIRCLE_SIDES = 72,
    TEXT_SIZE = 96,
};

// Figures are shown to this share of the model's size, which they are good to.
static const double SHOWN_SHARE = 1e-4;

// In points.
static const float MARK_LENGTH = 14;
static const float LABEL_RISE = 22;
static const float SHORTEST_LABELLED = 130; // A shorter dimension has its label beside it.

typedef struct text {
    char letters[TEXT_SIZE];
} text;

static text length_text(const app *self, const char *prefix, double length) {
    const zs_box *box = &self->shown.mesh.extent;
    double size =
        self->shown.outcome.cell + glms_vec3_distance(zs_box_corner(box, 0), zs_box_corner(box, 7));
    char figure[TEXT_SIZE / 2];
    snprintf(figure, sizeof figure, format_for_step(SHOWN_SHARE * size, " mm").text, length);
    text result;
    snprintf(result.letters, TEXT_SIZE, "%s%s", prefix, figure);
    return result;
}

static text describe(const app *self, const zs_snap *snap) {
    if (snap->diameter > 0) {
        const char *name = snap->pitch > 0 ? "Thread Ø " : snap->is_hole ? "Hole Ø " : "Boss Ø ";
        return length_text(self, name, snap->diameter);
    }
    text result = {"Corner"};
    if (snap->kind == ZS_SNAP_CREASE) {
        snprintf(result.letters, TEXT_SIZE, "Crease of %.1f°", snap->crease_degrees);
    } else if (snap->kind == ZS_SNAP_FACE) {
        snprintf(result.letters, TEXT_SIZE, snap->is_straight ? "Flat face" : "Curved face");
    }
    return result;
}

static void draw_label(const app *self, ui_point place, const char *words, ui_tone tone) {
    ui_rect view = self->viewport;
    float half = ui_text_width(words) / 2 + 8;
    if (input_is_on_picture(self, place)) {
        place.x = fmaxf(fminf(place.x, view.x + view.width - half), view.x + half);
        ui_overlay_label(place, words, tone, true);
    }
}

// Fills in the places of its ends. False if either is behind the camera.
static bool draw_line(const app *self, vec3s from, vec3s to, ui_tone tone, ui_point ends[2]) {
    bool is_seen = overlay_locate(self, from, &ends[0]) && overlay_locate(self, to, &ends[1]);
    if (is_seen) {
        ui_overlay_path(ends, 2, tone, false);
    }
    return is_seen;
}

// Moves `edge` to the circle's top or bottom in the window, as `side` is -1 or 1.
static void draw_circle(const app *self, const zs_snap *snap, ui_tone tone, float side,
                        ui_point *edge) {
    vec3s center = vec3_of(snap->center);
    vec3s spoke = glms_vec3_sub(vec3_of(snap->point), center);
    ui_point places[CIRCLE_SIDES + 1];
    bool is_seen = true;
    for (int i = 0; i <= CIRCLE_SIDES; i++) {
        vec3s turned =
            glms_vec3_rotate(spoke, 2 * GLM_PIf * (float)i / CIRCLE_SIDES, vec3_of(snap->axis));
        is_seen &= overlay_locate(self, glms_vec3_add(center, turned), &places[i]);
    }
    ui_point middle;
    if (is_seen && overlay_locate(self, center, &middle)) {
        ui_overlay_path(places, CIRCLE_SIDES + 1, tone, false);
        ui_overlay_dot(middle, 2.5f, tone);
        for (int i = 0; i < CIRCLE_SIDES; i++) {
            *edge = (ui_point){middle.x, side * fmaxf(side * edge->y, side * places[i].y)};
        }
    }
}

// A name goes above its mark, unless the dimension comes from there.
static float side_for_name(const app *self, const zs_snap *snap, ui_point place) {
    const zs_snap *snaps = self->tools.measured.snaps;
    const zs_snap *last =
        &snaps[snaps[SNAP_SECOND].kind != ZS_SNAP_NONE ? SNAP_SECOND : SNAP_HOVERED];
    const zs_snap *other = snap == last ? &snaps[SNAP_FIRST] : last;
    ui_point there;
    bool is_tied = (snap == last || snap == &snaps[SNAP_FIRST]) && other->kind != ZS_SNAP_NONE;
    return is_tied && overlay_locate(self, vec3_of(other->point), &there) &&
                   there.y < place.y - LABEL_RISE
               ? 1
               : -1;
}

// A face has a stroke along its normal, and a crease one along itself.
static void draw_snap(const app *self, const zs_snap *snap, ui_tone tone, bool is_named) {
    vec3s point = vec3_of(snap->point);
    ui_point place;
    if (snap->kind == ZS_SNAP_NONE || !overlay_locate(self, point, &place)) {
        return;
    }
    ui_point edge = place;
    float side = side_for_name(self, snap, place);
    float length =
        MARK_LENGTH * self->system.pixels_per_point * pixel_size_at(&self->camera, point);
    vec3s half = glms_vec3_scale(vec3_of(snap->direction), length);
    if (snap->diameter > 0) {
        draw_circle(self, snap, tone, side, &edge);
    } else if (snap->kind != ZS_SNAP_CORNER) {
        vec3s from = snap->kind == ZS_SNAP_FACE ? point : glms_vec3_sub(point, half);
        draw_line(self, from, glms_vec3_add(point, half), tone, (ui_point[2]){0});
    }
    ui_overlay_dot(place, snap->kind == ZS_SNAP_CORNER ? 5.5f : 3.5f, tone);
    if (is_named) {
        draw_label(self, (ui_point){edge.x, edge.y + side * LABEL_RISE},
                   describe(self, snap).letters, tone);
    }
}

// A thin line ties an end that is not at its snap to that.
static void draw_extension(const app *self, const zs_snap *snap, const double end[3]) {
    ui_point from, to;
    if (overlay_locate(self, vec3_of(snap->diameter > 0 ? snap->center : snap->point), &from) &&
        overlay_locate(self, vec3_of(end), &to)) {
        ui_overlay_line(from, to, UI_WARNING, 1.2f);
    }
}

static void draw_dimension(const app *self, snap_role to) {
    const zs_snap *snaps = self->tools.measured.snaps;
    zs_dimension found;
    ui_point ends[2];
    if (!measure_dimension(self, to, &found) ||
        !draw_line(self, vec3_of(found.from), vec3_of(found.to), UI_WARNING, ends)) {
        return;
    }
    draw_extension(self, &snaps[SNAP_FIRST], found.from);
    draw_extension(self, &snaps[to], found.to);
    ui_overlay_dot(ends[0], 2.5f, UI_WARNING);
    ui_overlay_dot(ends[1], 2.5f, UI_WARNING);
    char words[2 * TEXT_SIZE];
    snprintf(words, sizeof words, found.degrees > 0.05 ? "%s   %.1f°" : "%s",
             length_text(self, "", found.distance).letters, found.degrees);
    ui_point place = {(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2};
    ui_point way = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
    if (hypotf(way.x, way.y) < SHORTEST_LABELLED && 2 * fabsf(way.y) < fabsf(way.x)) {
        place.y += 2 * LABEL_RISE;
    } else if (hypotf(way.x, way.y) < SHORTEST_LABELLED) {
        place.x += ui_text_width(words) / 2 + LABEL_RISE;
        place.y += copysignf(LABEL_RISE / 2, -way.x * way.y);
    }
    draw_label(self, place, words, UI_PLAIN);
}

// Just after a click, the cursor is still over what it chose.
static bool is_chosen(const app *self, const zs_snap *hovered, snap_role role) {
    const zs_snap *chosen = &self->tools.measured.snaps[role];
    bool is_round = hovered->diameter > 0;
    vec3s point = vec3_of(is_round ? hovered->center : hovered->point);
    float apart = glms_vec3_distance(point, vec3_of(is_round ? chosen->center : chosen->point));
    return chosen->kind == hovered->kind && is_round == (chosen->diameter > 0) &&
           apart + fabs(hovered->diameter - chosen->diameter) <
               2 * pixel_size_at(&self->camera, point);
}

void measure_marks_draw(const app *self) {
    const zs_snap *snaps = self->tools.measured.snaps;
    const zs_snap *hovered = &snaps[SNAP_HOVERED];
    bool hovers = hovered->kind != ZS_SNAP_NONE && !is_chosen(self, hovered, SNAP_FIRST) &&
                  !is_chosen(self, hovered, SNAP_SECOND);
    bool has_second = snaps[SNAP_SECOND].kind != ZS_SNAP_NONE;
    for (snap_role role = SNAP_FIRST; role <= SNAP_SECOND; role++) {
        draw_snap(self, &snaps[role], UI_WARNING,
                  snaps[role].diameter > 0 || !(hovers || has_second));
    }
    if (has_second || hovers) {
        draw_dimension(self, has_second ? SNAP_SECOND : SNAP_HOVERED);
    }
    if (hovers) {
        draw_snap(self, hovered, UI_PLAIN, true);
    }
}

static void draw_row(const char *name, const char *value) {
    const float value_column = 92;
    ui_text(UI_DIM, "%s", name);
    ui_same_line_at(value_column);
    ui_text(UI_PLAIN, "%s", value);
}

void measure_sidebar_draw(const app *self) {
    const zs_snap *snaps = self->tools.measured.snaps;
    ui_heading("Measure");
    for (snap_role role = SNAP_FIRST; role <= SNAP_SECOND && snaps[role].kind != ZS_SNAP_NONE;
         role++) {
        draw_row(role == SNAP_FIRST ? "From" : "To", describe(self, &snaps[role]).letters);
        if (snaps[role].pitch > 0) {
            draw_row("Pitch", length_text(self, "", snaps[role].pitch).letters);
        }
    }
    zs_dimension found;
    if (!measure_dimension(self, SNAP_SECOND, &found)) {
        ui_paragraph(UI_DIM, snaps[SNAP_FIRST].kind == ZS_SNAP_NONE
                                 ? "Click a face, crease, corner or hole."
                                 : "Click another, for the distance and angle.");
        return;
    }
    draw_row("Distance", length_text(self, "", found.distance).letters);
    for (int axis = 0; axis < 3; axis++) {
        draw_row((const char *[]){"Along X", "Along Y", "Along Z"}[axis],
                 length_text(self, "", fabs(found.to[axis] - found.from[axis])).letters);
    }
    if (found.has_angle) {
        text angle;
        snprintf(angle.letters, TEXT_SIZE, "%.1f°", found.degrees);
        draw_row("Angle", angle.letters);
    }
}
