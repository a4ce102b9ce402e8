#include "engine/io/import/svg/svg.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/geometry/sketch/fill.h"
#include "engine/io/import/svg/path.h"
#include "engine/io/import/svg/style.h"
#include "engine/io/import/svg/values.h"

enum {
    DEEPEST = 1024,
    MOST_VISITS = 1 << 22,
};

// Elements that are still to be drawn, and what they inherit.
typedef struct group {
    size_t next;
    size_t end;
    zs_affine map;
    zs_point2 viewport; // For percentages.
    unsigned style;
    size_t user; // The <use> that names the element, or 0.
} group;

typedef struct painter {
    const zs_svg_request *request;
    zs_svg_document document;
    zs_svg_rules rules;
    ZS_ARRAY(group) groups;
    size_t element;
    group own; // For the element's children.
    zs_pen *pen;
    zs_svg_omissions *omissions;
    bool has_colored_area;
    zs_error mistake; // The first one.
} painter;

static const char *attribute(const painter *state, const char *name) {
    return zs_svg_attribute(&state->document, state->element, name);
}

static bool is_a(const painter *state, const char *name) {
    return strcmp(zs_svg_name(&state->document, state->element), name) == 0;
}

static void reject(painter *state, const char *name, const char *value) {
    if (state->mistake.status == ZS_OK) {
        zs_fail(&state->mistake, "%.600s:%zu: the attribute '%s' has a mistake at \"%.40s\"",
                state->request->name, state->document.elements.items[state->element].line, name,
                value);
    }
}

static double length_in(painter *state, size_t element, const char *name, double whole,
                        double fallback) {
    const char *text = zs_svg_attribute(&state->document, element, name);
    double length = fallback;
    if (text && *text && strcmp(text, "auto") != 0 &&
        !zs_svg_length(text, state->request->dpi, whole, &length)) {
        reject(state, name, text);
    }
    return length;
}

static zs_point2 lengths(painter *state, const char *x, const char *y, double fallback) {
    return (zs_point2){length_in(state, state->element, x, state->own.viewport.x, fallback),
                       length_in(state, state->element, y, state->own.viewport.y, fallback)};
}

// One radius stands for both.
static zs_point2 radii(painter *state) {
    zs_point2 given = lengths(state, "rx", "ry", NAN);
    return (zs_point2){fmax(isnan(given.x) ? given.y : given.x, 0),
                       fmax(isnan(given.y) ? given.x : given.y, 0)};
}

// A rectangle about `centre` whose corners are quarters of an ellipse.
static void draw_rounded(zs_pen *pen, zs_point2 centre, zs_point2 half, zs_point2 radius) {
    static const zs_point2 directions[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}};
    for (int i = 0; half.x > 0 && half.y > 0 && i < 4; i++) {
        const zs_point2 *way = &directions[i];
        zs_affine corner = {radius.x,
                            0,
                            0,
                            radius.y,
                            centre.x + (way[0].x + way[1].x) * (half.x - radius.x),
                            centre.y + (way[0].y + way[1].y) * (half.y - radius.y)};
        (i == 0 ? zs_pen_move : zs_pen_line)(pen, zs_affine_apply(corner, way[0]));
        zs_pen_arc(pen, corner, i * M_PI_2, M_PI_2, zs_affine_apply(corner, way[1]));
    }
}

static void draw_rect(painter *state) {
    zs_point2 corner = lengths(state, "x", "y", 0);
    zs_point2 size = lengths(state, "width", "height", 0);
    zs_point2 half = {size.x / 2, size.y / 2};
    zs_point2 radius = radii(state);
    bool is_round = radius.x > 0 && radius.y > 0;
    draw_rounded(state->pen, (zs_point2){corner.x + half.x, corner.y + half.y}, half,
                 (zs_point2){is_round * fmin(radius.x, half.x), is_round * fmin(radius.y, half.y)});
}

static void draw_circle(painter *state) {
    double diagonal = hypot(state->own.viewport.x, state->own.viewport.y);
    double radius = length_in(state, state->element, "r", diagonal / M_SQRT2, 0);
    draw_rounded(state->pen, lengths(state, "cx", "cy", 0), (zs_point2){radius, radius},
                 (zs_point2){radius, radius});
}

static void draw_ellipse(painter *state) {
    draw_rounded(state->pen, lengths(state, "cx", "cy", 0), radii(state), radii(state));
}

static void draw_polygon(painter *state) {
    const char *text = attribute(state, "points");
    double point[2];
    for (bool is_first = true; text && zs_svg_numbers(&text, point, 2) == 2; is_first = false) {
        (is_first ? zs_pen_move : zs_pen_line)(state->pen, (zs_point2){point[0], point[1]});
    }
    if (text && *text) {
        reject(state, "points", text);
    }
}

static void draw_path(painter *state) {
    const char *data = attribute(state, "d");
    const char *mistake =
        data && strcmp(data, "none") != 0 ? zs_svg_draw_path(state->pen, data) : NULL;
    if (mistake) {
        reject(state, "d", mistake);
    }
}

static const struct {
    const char *name;
    void (*draw)(painter *state);
} SHAPES[] = {
    {"path", draw_path},
    {"rect", draw_rect},
    {"circle", draw_circle},
    {"ellipse", draw_ellipse},
    {"polygon", draw_polygon},
    {"polyline", draw_polygon},
    {"line", NULL},
};

static bool paint(painter *state, void (*draw)(painter *state), zs_error *error) {
    unsigned style = state->own.style;
    state->omissions->strokes += (style & ZS_SVG_STROKED) != 0;
    if (!draw || style & (ZS_SVG_UNFILLED | ZS_SVG_CLEAR_FILL)) {
        return true;
    }
    state->omissions->white_areas += (style & ZS_SVG_WHITE) != 0;
    state->has_colored_area |= !(style & ZS_SVG_WHITE);
    size_t first = state->pen->edges.count;
    state->pen->map = state->own.map;
    draw(state);
    return zs_pen_finish(state->pen, error) &&
           zs_edges_fill(&state->pen->edges, first,
                         style & ZS_SVG_EVEN_ODD ? ZS_FILL_EVEN_ODD : ZS_FILL_NONZERO,
                         state->request->progress, error);
}

static bool read_view_box(painter *state, double view[4]) {
    const char *text = attribute(state, "viewBox");
    const char *rest = text;
    if (text && (zs_svg_numbers(&rest, view, 4) != 4 || view[2] <= 0 || view[3] <= 0)) {
        reject(state, "viewBox", text);
        return false;
    }
    return text != NULL;
}

static void move_by(painter *state, zs_point2 offset) {
    state->own.map = zs_affine_compose(state->own.map, (zs_affine){1, 0, 0, 1, offset.x, offset.y});
}

// A page whose size is not given has that of its view box, and with one side given, its shape.
static zs_point2 enter_page(painter *state, const double view[4]) {
    state->own.viewport = (zs_point2){NAN, NAN};
    zs_point2 size = lengths(state, "width", "height", NAN);
    double scale = isfinite(size.x / view[2]) ? size.x / view[2] : size.y / view[3];
    scale = isfinite(scale) ? scale : 1;
    size = (zs_point2){isnan(size.x) ? view[2] * scale : size.x,
                       isnan(size.y) ? view[3] * scale : size.y};
    double mm = 25.4 / state->request->dpi;
    state->own.map = zs_affine_compose((zs_affine){mm, 0, 0, -mm, 0, size.y * mm}, state->own.map);
    return size;
}

static zs_point2 enter_inset(painter *state, size_t user) {
    zs_point2 whole = state->own.viewport;
    move_by(state, lengths(state, "x", "y", 0));
    zs_point2 size = {length_in(state, state->element, "width", whole.x, whole.x),
                      length_in(state, state->element, "height", whole.y, whole.y)};
    return user == 0 ? size
                     : (zs_point2){length_in(state, user, "width", whole.x, size.x),
                                   length_in(state, user, "height", whole.y, size.y)};
}

static void enter_viewport(painter *state, size_t user) {
    double view[4] = {0};
    bool has_view = read_view_box(state, view);
    zs_point2 size = state->element == 0 ? enter_page(state, view) : enter_inset(state, user);
    state->own.viewport = has_view ? (zs_point2){view[2], view[3]} : size;
    if (has_view) {
        zs_affine fit = zs_svg_fit(view, size, attribute(state, "preserveAspectRatio"));
        state->own.map = zs_affine_compose(state->own.map, fit);
    }
}

static bool enter_use(painter *state) {
    const char *link = attribute(state, "href");
    if (!link || link[0] != '#' || !zs_svg_find_id(&state->document, link + 1, &state->own.next)) {
        state->omissions->lost_uses++;
        return false;
    }
    state->own.end = state->own.next + 1;
    state->own.user = state->element;
    move_by(state, lengths(state, "x", "y", 0));
    return true;
}

static void count_omissions(const painter *state, bool has_transform) {
    zs_svg_omissions *omissions = state->omissions;
    unsigned style = state->own.style;
    omissions->clips += (style & (ZS_SVG_CLIPPED | ZS_SVG_MASKED)) != 0;
    omissions->transforms +=
        style & ZS_SVG_MOVED_BY_STYLE || (has_transform && style & ZS_SVG_HAS_ORIGIN);
    omissions->texts += is_a(state, "text") || is_a(state, "flowRoot");
    omissions->images += is_a(state, "image");
}

// Sets `own` for the children, and says whether they are drawn.
static bool enter(painter *state, size_t user) {
    const char *transform = attribute(state, "transform");
    zs_affine map = ZS_AFFINE_IDENTITY;
    if (transform && !zs_svg_transform(transform, &map)) {
        reject(state, "transform", transform);
    }
    state->own.map = zs_affine_compose(state->own.map, map);
    count_omissions(state, transform != NULL);
    if (is_a(state, "svg") || (is_a(state, "symbol") && user != 0)) {
        enter_viewport(state, user);
        return true;
    }
    return is_a(state, "use") ? enter_use(state)
                              : is_a(state, "g") || is_a(state, "a") || is_a(state, "switch");
}

static bool visit_next(painter *state, zs_error *error) {
    group *parent = &state->groups.items[state->groups.count - 1];
    size_t element = state->element = parent->next;
    parent->next = state->document.elements.items[element].end;
    state->own =
        (group){element + 1, parent->next, parent->map, parent->viewport,
                .style = zs_svg_style(&state->document, &state->rules, element, parent->style)};
    if (state->own.style & (ZS_SVG_UNDISPLAYED | ZS_SVG_TRANSPARENT)) {
        return true;
    }
    if (enter(state, parent->user)) {
        return zs_array_push(&state->groups, state->own) || zs_fail_memory(error);
    }
    for (size_t i = 0; !(state->own.style & ZS_SVG_HIDDEN) && i < ZS_COUNT_OF(SHAPES); i++) {
        if (is_a(state, SHAPES[i].name)) {
            return paint(state, SHAPES[i].draw, error);
        }
    }
    return true;
}

static bool visit_all(painter *state, zs_error *error) {
    const zs_svg_request *request = state->request;
    bool ok = (zs_svg_read_rules(&state->document, &state->rules, &state->omissions->selectors) &&
               zs_array_push(&state->groups, (group){.end = 1, .map = ZS_AFFINE_IDENTITY})) ||
              zs_fail_memory(error);
    for (size_t visits = 0; ok && state->groups.count > 0; visits++) {
        const group *last = &state->groups.items[state->groups.count - 1];
        if (state->groups.count > DEEPEST || visits > MOST_VISITS) {
            return zs_fail(
                error, "%.600s has elements that use themselves, or nest or repeat past the limits",
                request->name);
        }
        if (last->next >= last->end) {
            state->groups.count--;
        } else {
            ok = zs_progress_report(request->progress, "svg", 0, error) && visit_next(state, error);
        }
        if (state->mistake.status != ZS_OK) {
            return zs_fail(error, "%s", state->mistake.message);
        }
    }
    return ok;
}

bool zs_svg_read(const zs_svg_request *request, zs_pen *pen, zs_svg_omissions *omissions,
                 zs_error *error) {
    painter state = {.request = request, .pen = pen, .omissions = omissions};
    *omissions = (zs_svg_omissions){0};
    bool ok = zs_svg_parse(request->text, request->name, &state.document, error) &&
              visit_all(&state, error) &&
              zs_edges_fill(&pen->edges, 0, ZS_FILL_POSITIVE, request->progress, error);
    omissions->white_areas = state.has_colored_area ? omissions->white_areas : 0;
    zs_svg_document_free(&state.document);
    free(state.rules.items);
    free(state.groups.items);
    return ok;
}
