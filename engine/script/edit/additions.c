// Writes new primitives: the first of a scene, and those that are joined to a face or cut from it.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "engine/base/text.h"
#include "engine/base/text_file.h"
#include "engine/script/edit/numbers.h"

enum {
    MOST_MARCHING_STEPS = 400 // Through a wall. With the least step below, that is 20 sizes.
};

// In sizes of the new primitive.
static const double LEAST_MARCHING_STEP = 0.05;
static const double OVERLAP = 0.2; // It sinks into the wall by this, since faces that only touch
                                   // are not joined; and a cut stands out by it.
static const double SEAM_SIZE = 0.2;

// A normal that is within about a degree of an axis is taken to be that axis.
static const double ALONG_AXIS = 0.9998;

zs_edit *zs_edit_start(const char *path, zs_primitive primitive, zs_error *error) {
    static const char *const shapes[] = {[ZS_PRIMITIVE_BOX] = "box(60, 40, 5)",
                                         [ZS_PRIMITIVE_CYLINDER] = "cylinder(20, 10)",
                                         [ZS_PRIMITIVE_SPHERE] = "sphere(20)"};
    if ((size_t)primitive >= ZS_COUNT_OF(shapes) || !zs_path_has_extension(path, ".lua")) {
        zs_fail(error, "a scene starts with a primitive, in a file whose name ends in .lua");
        return NULL;
    }
    bool is_missing = access(path, F_OK) != 0 && errno == ENOENT;
    size_t limit = zs_limits_with_defaults((zs_limits){0}).file_size;
    zs_lua_file file = {
        (char *)path,
        is_missing ? zs_text_decode("", 0, path, error) : zs_text_file_read(path, limit, error), 0};
    zs_tokens tokens = {0};
    zs_edit *edit = NULL;
    if (file.text && (zs_tokens_scan(&tokens, file.text, 0) || zs_fail_memory(error)) &&
        (tokens.items[1].kind == ZS_TOKEN_BORDER || zs_fail(error, "%s has code already", path))) {
        const char *end = file.text + strlen(file.text);
        edit = zs_edit_create();
        zs_edit_replace(edit, &file, end, end, "%slocal part = %s\nreturn part\n",
                        end > file.text && end[-1] != '\n' ? "\n" : "", shapes[primitive]);
        edit = zs_edit_finish(edit, error);
    }
    free(tokens.items);
    free(file.text);
    return edit;
}

// How deep the solid is under a point of its surface, by sphere tracing and then bisection.
static double wall_thickness(const zs_field_reader *field, const zs_surface_point *surface,
                             double size) {
    double inside = 0;
    double depth = size * LEAST_MARCHING_STEP / 10;
    for (int i = 0; i < MOST_MARCHING_STEPS; i++) {
        double value =
            zs_field_reader_at(field, zs_vector_along(surface->point, surface->normal, -depth));
        if (value >= 0) {
            break;
        }
        inside = depth;
        depth += fmax(-value / surface->slope, size * LEAST_MARCHING_STEP);
    }
    while (depth - inside > 1e-6 * depth && depth > 1e-6 * size) {
        double middle = (inside + depth) / 2;
        bool is_inside = zs_field_reader_at(
                             field, zs_vector_along(surface->point, surface->normal, -middle)) < 0;
        *(is_inside ? &inside : &depth) = middle;
    }
    return depth;
}

static double round_to(double value, double step) {
    return step * round(value / step);
}

// `axis` is the one that the normal lies along, or -1.
static void write_primitive(zs_text *text, zs_primitive primitive, double size, double length,
                            zs_vector normal, int axis) {
    if (primitive == ZS_PRIMITIVE_SPHERE) {
        zs_text_format(text, "sphere(%s)", zs_numeral_of(size / 2).text);
        return;
    }
    if (primitive == ZS_PRIMITIVE_BOX) {
        zs_text_format(text, "box(%s, %s, %s)", zs_numeral_of(axis == 0 ? length : size).text,
                       zs_numeral_of(axis == 1 ? length : size).text,
                       zs_numeral_of(axis == 0 || axis == 1 ? size : length).text);
    } else {
        zs_text_format(text, "cylinder(%s, %s)", zs_numeral_of(size / 2).text,
                       zs_numeral_of(length).text);
        zs_text_add(text, axis == 0 ? ":rotate(\"y\", 90)" : axis == 1 ? ":rotate(\"x\", 90)" : "");
    }
    if (axis < 0) {
        double azimuth = round(atan2(normal.y, normal.x) * 180 / M_PI);
        zs_text_format(text, ":rotate(\"y\", %.0f)", acos(normal.z) * 180 / M_PI);
        if (azimuth != 0) {
            zs_text_format(text, ":rotate(\"z\", %.0f)", azimuth);
        }
    }
}

static void write_shape(zs_text *text, const zs_field_reader *field,
                        const zs_surface_point *surface, const zs_addition *addition, double size) {
    double step = zs_round_step(size / 5);
    double wall = wall_thickness(field, surface, size);
    double overlap =
        zs_round_step(addition->cuts ? OVERLAP * size : fmin(OVERLAP * size, wall / 2));
    double below = addition->cuts ? round_to(wall, step / 10) + overlap : overlap;
    double above = addition->cuts ? overlap : size;
    double lift = addition->primitive == ZS_PRIMITIVE_SPHERE ? 0 : (above - below) / 2;
    double normal[3];
    double centre[3];
    zs_vector_to(normal, surface->normal);
    zs_vector_to(centre, zs_vector_along(surface->point, surface->normal, lift));
    int axis = -1;
    for (int i = 0; i < 3; i++) {
        axis = fabs(normal[i]) > ALONG_AXIS ? i : axis;
    }
    for (int i = 0; i < 3; i++) { // Along a face it snaps; its height over the face must be kept.
        centre[i] = round_to(centre[i], axis < 0 ? step / 10 : i == axis ? step / 1000 : step);
    }
    write_primitive(text, addition->primitive, size, above + below, surface->normal, axis);
    if (centre[0] != 0 || centre[1] != 0 || centre[2] != 0) {
        zs_text_format(text, ":move(%s, %s, %s)", zs_numeral_of(centre[0]).text,
                       zs_numeral_of(centre[1]).text, zs_numeral_of(centre[2]).text);
    }
}

static const zs_part *part_at(const zs_scene *scene, const double point[3], zs_error *error) {
    const zs_part *nearest = scene->parts;
    double least = INFINITY;
    for (size_t i = 0; scene->part_count > 1 && i < scene->part_count; i++) {
        double value = 0;
        if (!zs_reference_evaluate(scene->parts[i].shape, point, 1, &value, error)) {
            return NULL;
        }
        nearest = fabs(value) < least ? &scene->parts[i] : nearest;
        least = fmin(least, fabs(value));
    }
    return nearest;
}

// The expression that gives the part, in the scene's last statement.
static bool find_result(const zs_editor *editor, const zs_part *part, zs_span *result,
                        zs_error *error) {
    const zs_token *at = editor->tokens.items + 1;
    while (at->kind != ZS_TOKEN_BORDER && !zs_token_is(at, "return")) {
        at += at->partner + 1;
    }
    *result = at->kind == ZS_TOKEN_BORDER ? (zs_span){0} : zs_expression_from(at + 1);
    if (result->first && zs_token_is(result->first, "{")) {
        const zs_token *parts = zs_item_named(result->first, "parts").first;
        *result = parts ? zs_item_named(parts, part->name) : zs_item_at(result->first, 0);
    }
    if (!result->first) {
        zs_editor_refuse(editor, at,
                         "a shape can be added only to a part that the scene's last `return` lists",
                         error);
    }
    return result->first;
}

// The text that goes before a part, between it and the new shape, and after that.
typedef struct joining {
    const char *before;
    const char *between;
    char after[64];
} joining;

static joining joining_for(const zs_addition *addition, double size) {
    if (addition->seam == ZS_SEAM_SHARP) {
        return (joining){"", addition->cuts ? " - " : " + ", ""};
    }
    joining parts = {addition->cuts ? "difference { " : "union { ", ", ", ""};
    bool is_fillet = addition->seam == ZS_SEAM_FILLET;
    snprintf(parts.after, sizeof parts.after, ", %s = %s }", is_fillet ? "fillet" : "blend",
             zs_numeral_of(zs_round_step(SEAM_SIZE * size) * (is_fillet ? 1 : 2)).text);
    return parts;
}

static bool is_variable(zs_span expression) {
    const zs_token *name = expression.first;
    if (name->kind != ZS_TOKEN_NAME || expression.end != name + 1) {
        return false;
    }
    for (const zs_token *use = name + name->namesake; use != name; use += use->namesake) {
        if (zs_token_is(use + 1, "<")) { // As in `<const>`.
            return false;
        }
    }
    return true;
}

// Each addition is a statement of its own: `part = part - cylinder(...)`.
static void write_step(zs_edit *edit, const zs_lua_file *file, zs_span result, const joining *join,
                       const char *shape) {
    const zs_token *keyword = result.first - 1;
    bool is_named = is_variable(result);
    int length = is_named ? result.first->length : (int)strlen("part");
    const char *name = is_named ? result.first->text : "part";
    const char *place = keyword->text;
    if (!is_named) {
        zs_edit_replace(edit, file, keyword->text, zs_token_end(keyword), "local part =");
        place = zs_token_end(result.end - !zs_token_is(result.end, ";"));
        const char *rest = place + strspn(place, " \t");
        place = strncmp(rest, "--", 2) == 0 && rest[2] != '[' ? rest + strcspn(rest, "\n") : place;
    }
    zs_edit_replace(edit, file, place, place, "%s%.*s = %s%.*s%s%s%s\n%s", is_named ? "" : "\n",
                    length, name, join->before, length, name, join->between, shape, join->after,
                    is_named ? "" : "return part");
    zs_edit_set_mark(edit, file, place,
                     !is_named + 2 * (size_t)length + strlen(" = ") + strlen(join->before) +
                         strlen(join->between));
}

// In a table, another part may be made from the same variable, so the expression itself grows.
static void write_in_table(zs_edit *edit, const zs_lua_file *file, zs_span result,
                           const joining *join, const char *shape) {
    bool binds_loosely = zs_expression_has(result, "and or");
    const char *start = result.first->text;
    const char *end = zs_token_end(result.end - 1);
    zs_edit_replace(edit, file, start, start, "%s%s", join->before, binds_loosely ? "(" : "");
    zs_edit_replace(edit, file, end, end, "%s%s%s%s", binds_loosely ? ")" : "", join->between,
                    shape, join->after);
    zs_edit_set_mark(edit, file, end, binds_loosely + strlen(join->between));
}

zs_edit *zs_editor_add(zs_editor *editor, const zs_spot *spot, const zs_addition *addition,
                       zs_error *error) {
    zs_surface_point surface;
    if (!(addition->size > 0 && isfinite(addition->size)) ||
        !zs_editor_find_surface(editor, spot, &surface)) {
        zs_fail(error, "a new shape needs a positive size, and a place on the model's surface");
        return NULL;
    }
    const zs_part *part = part_at(editor->scene, spot->point, error);
    zs_span result;
    if (!part || !find_result(editor, part, &result, error)) {
        return NULL;
    }
    double size = zs_round_step(addition->size);
    zs_text text = {0};
    write_shape(&text, &editor->field, &surface, addition, size);
    char *shape = zs_text_finish(&text, NULL);
    zs_edit *edit = shape ? zs_edit_create() : NULL;
    joining join = joining_for(addition, size);
    if (edit && zs_token_is(result.first - 1, "return")) {
        write_step(edit, zs_file_of(editor, result.first), result, &join, shape);
    } else if (edit) {
        write_in_table(edit, zs_file_of(editor, result.first), result, &join, shape);
    }
    free(shape);
    return zs_edit_finish(edit, error);
}
