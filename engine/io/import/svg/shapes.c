#include "engine/io/import/svg/shapes.h"

#include <stdlib.h>
#include <string.h>

#include "engine/io/import/svg/path.h"

const char *zs_svg_own(const zs_svg_instance *instance, const char *name) {
    return zs_svg_attribute(&instance->reader->document, instance->element, name);
}

static void note_mistake(const zs_svg_instance *instance, const char *name, const char *value) {
    (instance->is_strict ? zs_svg_reject : zs_svg_ignore)(instance->reader, instance->element, name,
                                                          value);
}

static zs_svg_units units_for(const zs_svg_instance *instance, zs_svg_value value,
                              zs_svg_axis axis) {
    zs_point2 size = instance->viewport.size;
    const double wholes[] = {size.x, size.y, hypot(size.x, size.y) / M_SQRT2};
    const zs_svg_reader *reader = instance->reader;
    return (zs_svg_units){reader->request->dpi,
                          wholes[axis],
                          value.em,
                          reader->rem,
                          instance->viewport.is_guessed,
                          &reader->omissions->guesses};
}

static double length_of(const zs_svg_instance *instance, const char *name, zs_svg_value value,
                        zs_svg_axis axis, double fallback) {
    if (!value.text || !*value.text || zs_svg_is(value.text, "auto")) {
        return fallback;
    }
    zs_svg_units units = units_for(instance, value, axis);
    double length = 0;
    if (!zs_svg_length(value.text, &units, &length)) {
        note_mistake(instance, name, value.text);
        return fallback;
    }
    return length;
}

double zs_svg_property_length(const zs_svg_instance *instance, zs_svg_property property,
                              zs_svg_axis axis, double fallback) {
    return length_of(instance, zs_svg_property_name(property), instance->style.values[property],
                     axis, fallback);
}

double zs_svg_attribute_length(const zs_svg_instance *instance, const char *name, zs_svg_axis axis,
                               double fallback) {
    zs_svg_value value = {zs_svg_own(instance, name), instance->style.em};
    return length_of(instance, name, value, axis, fallback);
}

bool zs_svg_view_box(const zs_svg_instance *instance, double view[4]) {
    const char *text = zs_svg_own(instance, "viewBox");
    const char *rest = text;
    if (text && (zs_svg_numbers(&rest, view, 4) != 4 || view[2] <= 0 || view[3] <= 0)) {
        note_mistake(instance, "viewBox", text);
        return false;
    }
    return text != NULL;
}

// The page, like any box of CSS, turns about its centre.
zs_affine zs_svg_own_transform(const zs_svg_instance *instance, const zs_box *box) {
    const zs_svg_value *values = instance->style.values;
    if (zs_svg_style_is(&instance->style, ZS_SVG_TRANSFORM, "none")) {
        return ZS_AFFINE_IDENTITY;
    }
    zs_svg_frame frame = {units_for(instance, values[ZS_SVG_TRANSFORM], ZS_SVG_ACROSS),
                          .size = instance->viewport.size};
    zs_point2 corner = {0, 0};
    if (!zs_svg_style_is(&instance->style, ZS_SVG_TRANSFORM_BOX, "view-box")) {
        if (!box) {
            zs_svg_ignore(instance->reader, instance->element, "transform-box",
                          values[ZS_SVG_TRANSFORM_BOX].text);
        } else if (zs_box_side(box, 0) >= 0) {
            corner = (zs_point2){box->low[0], box->low[1]};
            frame.size = (zs_point2){zs_box_side(box, 0), zs_box_side(box, 1)};
        }
    }
    zs_affine map;
    if (!zs_svg_transform(values[ZS_SVG_TRANSFORM].text, &frame, &map)) {
        note_mistake(instance, "transform", values[ZS_SVG_TRANSFORM].text);
        return ZS_AFFINE_IDENTITY;
    }
    zs_point2 origin = {0, 0};
    if (*values[ZS_SVG_TRANSFORM_ORIGIN].text || instance->element == 0) {
        frame.units = units_for(instance, values[ZS_SVG_TRANSFORM_ORIGIN], ZS_SVG_ACROSS);
        zs_svg_origin(values[ZS_SVG_TRANSFORM_ORIGIN].text, &frame, &origin);
    }
    origin = (zs_point2){origin.x + corner.x, origin.y + corner.y};
    return zs_affine_compose(zs_affine_compose(zs_svg_shift(origin.x, origin.y), map),
                             zs_svg_shift(-origin.x, -origin.y));
}

static zs_point2 lengths(const zs_svg_instance *instance, zs_svg_property x, zs_svg_property y,
                         double fallback) {
    return (zs_point2){zs_svg_property_length(instance, x, ZS_SVG_ACROSS, fallback),
                       zs_svg_property_length(instance, y, ZS_SVG_DOWN, fallback)};
}

// One radius stands for both.
static zs_point2 radii(const zs_svg_instance *instance) {
    zs_point2 given = lengths(instance, ZS_SVG_RX, ZS_SVG_RY, -1);
    return (zs_point2){fmax(given.x < 0 ? given.y : given.x, 0),
                       fmax(given.y < 0 ? given.x : given.y, 0)};
}

// A rectangle about `centre` whose corners are quarters of an ellipse. It starts with the side that
// faces so many quarter turns from X, which matters to dashes.
static void add_rounded(zs_path *path, zs_point2 centre, zs_point2 half, zs_point2 radius,
                        int first_side) {
    static const zs_point2 directions[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}};
    if (!(half.x > 0 && half.y > 0)) {
        return;
    }
    for (int step = -1; step < 4; step++) {
        int side = (first_side + step + 4) % 4;
        const zs_point2 *way = &directions[side];
        zs_affine corner = {.a = radius.x,
                            .d = radius.y,
                            .e = centre.x + (way[0].x + way[1].x) * (half.x - radius.x),
                            .f = centre.y + (way[0].y + way[1].y) * (half.y - radius.y)};
        if (step < 0) {
            zs_path_move(path, zs_affine_apply(corner, way[1]));
            continue;
        }
        zs_path_line(path, zs_affine_apply(corner, way[0]));
        if (radius.x > 0) {
            zs_path_arc(path, corner, side * M_PI_2, M_PI_2, zs_affine_apply(corner, way[1]));
        }
    }
    zs_path_close(path);
}

static void add_rect(const zs_svg_instance *instance, zs_path *path) {
    zs_point2 corner = lengths(instance, ZS_SVG_X, ZS_SVG_Y, 0);
    zs_point2 size = lengths(instance, ZS_SVG_WIDTH, ZS_SVG_HEIGHT, 0);
    zs_point2 half = {size.x / 2, size.y / 2};
    zs_point2 radius = radii(instance);
    bool is_round = radius.x > 0 && radius.y > 0;
    add_rounded(path, (zs_point2){corner.x + half.x, corner.y + half.y}, half,
                (zs_point2){is_round * fmin(radius.x, half.x), is_round * fmin(radius.y, half.y)},
                3);
}

static void add_circle(const zs_svg_instance *instance, zs_path *path) {
    double r = zs_svg_property_length(instance, ZS_SVG_R, ZS_SVG_DIAGONAL, 0);
    zs_point2 radius = {r, r};
    add_rounded(path, lengths(instance, ZS_SVG_CX, ZS_SVG_CY, 0), radius, radius, 0);
}

static void add_ellipse(const zs_svg_instance *instance, zs_path *path) {
    zs_point2 radius = radii(instance);
    add_rounded(path, lengths(instance, ZS_SVG_CX, ZS_SVG_CY, 0), radius, radius, 0);
}

static void add_line(const zs_svg_instance *instance, zs_path *path) {
    zs_path_move(path, (zs_point2){zs_svg_attribute_length(instance, "x1", ZS_SVG_ACROSS, 0),
                                   zs_svg_attribute_length(instance, "y1", ZS_SVG_DOWN, 0)});
    zs_path_line(path, (zs_point2){zs_svg_attribute_length(instance, "x2", ZS_SVG_ACROSS, 0),
                                   zs_svg_attribute_length(instance, "y2", ZS_SVG_DOWN, 0)});
}

static void add_polyline(const zs_svg_instance *instance, zs_path *path) {
    const char *text = zs_svg_own(instance, "points");
    double point[2];
    for (bool is_first = true; text && zs_svg_numbers(&text, point, 2) == 2; is_first = false) {
        (is_first ? zs_path_move : zs_path_line)(path, (zs_point2){point[0], point[1]});
    }
    if (text && *text) {
        note_mistake(instance, "points", text);
    }
}

static void add_polygon(const zs_svg_instance *instance, zs_path *path) {
    add_polyline(instance, path);
    if (path->points.count > 0) {
        zs_path_close(path);
    }
}

// A style gives the data as path("..."), which is copied to give it an end.
static void add_path(const zs_svg_instance *instance, zs_path *path) {
    const char *data = instance->style.values[ZS_SVG_D].text;
    zs_text copy = {0};
    zs_svg_span quoted;
    if (zs_svg_take_call(&data, "path", &quoted)) {
        zs_text_append(&copy, quoted.start, quoted.length);
        data = copy.bytes ? copy.bytes : "";
    }
    data = zs_svg_skip(data);
    if (copy.failed) {
        zs_fail_memory(&path->failure);
    } else if (*data == 'M' || *data == 'm') {
        const char *mistake = zs_svg_read_path(path, data);
        if (mistake) {
            note_mistake(instance, "d", mistake);
        }
    } else if (*data && !zs_svg_is(data, "none")) {
        zs_svg_ignore(instance->reader, instance->element, "d", data);
    }
    zs_text_free(&copy);
}

void zs_svg_read_shape(const zs_svg_instance *instance, zs_path *path) {
    static void (*const adders[])(const zs_svg_instance *, zs_path *) = {
        add_path, add_rect, add_circle, add_ellipse, add_line, add_polygon, add_polyline};
    const char *name = zs_svg_name(&instance->reader->document, instance->element);
    adders[zs_svg_choice(name, ZS_SVG_SHAPES)](instance, path);
}

zs_stroke zs_svg_read_stroke(const zs_svg_instance *instance, zs_svg_dashes *dashes) {
    const zs_svg_value *values = instance->style.values;
    const char *text = values[ZS_SVG_DASH_ARRAY].text;
    zs_svg_units units = units_for(instance, values[ZS_SVG_DASH_ARRAY], ZS_SVG_DIAGONAL);
    dashes->count = 0;
    for (double length = 0; zs_svg_take_length(&text, &units, &length);) {
        if (!zs_array_push(dashes, length)) {
            zs_fail_memory(&instance->reader->failure);
        }
    }
    const char *path_length = zs_svg_own(instance, "pathLength");
    return (zs_stroke){
        .width = zs_svg_property_length(instance, ZS_SVG_STROKE_WIDTH, ZS_SVG_DIAGONAL, 1),
        .cap = zs_svg_choice(values[ZS_SVG_LINE_CAP].text, ZS_SVG_LINE_CAPS),
        .join = zs_svg_choice(values[ZS_SVG_LINE_JOIN].text, ZS_SVG_LINE_JOINS),
        .miter_limit = strtod(values[ZS_SVG_MITER_LIMIT].text, NULL),
        .dashes = dashes->items,
        .dash_count = dashes->count,
        .dash_offset = zs_svg_property_length(instance, ZS_SVG_DASH_OFFSET, ZS_SVG_DIAGONAL, 0),
        .path_length = path_length ? strtod(path_length, NULL) : 0,
    };
}
