// Walks the elements with a stack of layers. What each layer paints is a run of the pen's edges,
// made of filled outlines that may overlap. When a layer ends, its run is cut to its viewport and
// its clip path, and becomes part of the run of the layer under it.
#include "engine/io/import/svg/svg.h"

#include <stdlib.h>
#include <string.h>

#include "engine/geometry/sketch/crop.h"
#include "engine/geometry/sketch/fill.h"
#include "engine/io/import/svg/markers.h"
#include "engine/io/import/svg/paint.h"

enum {
    DEEPEST = 1024,
    MOST_STEPS = 1 << 23, // Two for each element that a file may have.
};

static const double MM_PER_INCH = 25.4;
// Of the drawing's size. Curves are followed no closer, and files round their numbers about as
// much, so shapes that were drawn to touch may come this far apart.
static const double WIDEST_CRACK = 1e-4;
// Keeps the sides of a window clear of the edges that matter within it.
static const double WINDOW_MARGIN = 0.125;
// What CSS gives a picture that has no size.
static const zs_point2 DEFAULT_PAGE = {300, 150};
static const zs_box EVERYWHERE = {.low = {-INFINITY, -INFINITY}, .high = {INFINITY, INFINITY}};

#define TEXTS "text flowRoot foreignObject"
#define DRAWN ZS_SVG_SHAPES " " TEXTS " a g image svg switch use"

typedef struct layer {
    zs_svg_instance own;
    size_t next, end; // The elements that are still to be drawn in it.
    size_t first_mark;
    zs_affine local;       // From its contents' coordinates to those of the layer under it.
    zs_affine map;         // And to the page's pixels.
    zs_svg_viewport inner; // For its contents.
    zs_svg_context context;
    double opacity; // With that of all layers under it.
    bool is_in_clip;
    bool is_decoration; // It is a marker or a clip path, and not part of the bounds under it.
    zs_box bounds;      // Of its contents' paths, in their coordinates.
    zs_box window;      // On the page, in millimetres. Nothing outside it will be kept.
    zs_affine frame;    // From the unit square to its viewport on the page, if `is_framed`.
    bool is_framed;
    zs_affine clip_map; // The coordinates of its clip path.
    size_t first_edge;
    size_t first_clip_edge; // 0 until its clip path is begun.
    size_t texts;           // How many were omitted by then.
} layer;

typedef struct painter {
    zs_svg_reader reader;
    ZS_ARRAY(layer) layers;
    zs_svg_marks marks; // Still to be drawn.
    zs_path path;
    zs_svg_dashes dashes;
    zs_pen *pen;
    zs_affine to_millimetres;
    zs_box page; // In millimetres, or everywhere.
    bool crops;
    bool has_colored_area;
} painter;

static bool is_well(const painter *state) {
    return state->reader.failure.status == ZS_OK;
}

static layer *top(const painter *state) {
    return &state->layers.items[state->layers.count - 1];
}

static bool is_a(const layer *own, const char *names) {
    return zs_svg_is_a(&own->own.reader->document, own->own.element, names);
}

static bool has(const layer *own, zs_svg_property property, const char *keywords) {
    return zs_svg_style_is(&own->own.style, property, keywords);
}

static void place(layer *own, zs_affine map) {
    own->local = zs_affine_compose(own->local, map);
    own->clip_map = own->map = zs_affine_compose(own->map, map);
}

// By a share of its size.
static zs_box widened(zs_box box, double share) {
    double margin = share * zs_box_longest_side(&box);
    return (zs_box){.low = {box.low[0] - margin, box.low[1] - margin},
                    .high = {box.high[0] + margin, box.high[1] + margin}};
}

static void fill(painter *state, size_t first, zs_fill_rule rule) {
    if (is_well(state)) {
        zs_edges_fill(&state->pen->edges, first, rule, state->reader.request->progress,
                      &state->reader.failure);
    }
}

static size_t begin_area(painter *state, zs_affine map) {
    state->pen->map = zs_affine_compose(state->to_millimetres, map);
    return state->pen->edges.count;
}

static void end_area(painter *state, size_t first, const zs_box *window, zs_fill_rule rule) {
    zs_error *failure = &state->reader.failure;
    if (is_well(state) && zs_pen_finish(state->pen, failure) &&
        zs_edges_crop(&state->pen->edges, first, window, failure)) {
        fill(state, first, rule);
    }
}

// Finds the element of this name that a property links to, unless it is being drawn already, which
// would never end.
static bool follow(painter *state, const layer *own, zs_svg_property property, const char *name,
                   size_t *target) {
    const char *text = own->own.style.values[property].text;
    zs_svg_span address;
    if (!zs_svg_take_call(&text, "url", &address)) {
        return false;
    }
    bool is_found = zs_svg_find_target(&state->reader.document, address, target) &&
                    zs_svg_is_a(&state->reader.document, *target, name);
    for (size_t i = 0; is_found && i < state->layers.count; i++) {
        is_found = state->layers.items[i].own.element != *target;
    }
    state->reader.omissions->lost_links += !is_found;
    return is_found;
}

// Whether it shows, and if so notes how it differs from solid ink.
static bool shows(painter *state, const layer *own, zs_svg_paint paint, zs_svg_property opacity) {
    zs_svg_omissions *omissions = state->reader.omissions;
    double share = own->opacity * zs_svg_opacity(&own->own.style, opacity);
    omissions->lost_links += share > 0 && paint.is_lost;
    share *= paint.color.opacity;
    if (share > 0) {
        omissions->patterns += paint.is_pattern;
        omissions->faint_areas += paint.is_faint || share < ZS_SVG_FAINT;
        omissions->white_areas += paint.color.is_white;
        state->has_colored_area |= !paint.color.is_white;
    }
    return share > 0;
}

static zs_svg_context paints_of(painter *state, const layer *own, bool is_flat) {
    const zs_svg_style *style = &own->own.style;
    return (zs_svg_context){
        zs_svg_paint_of(&state->reader, style, ZS_SVG_FILL, &own->context, is_flat),
        zs_svg_paint_of(&state->reader, style, ZS_SVG_STROKE, &own->context, is_flat)};
}

static bool leaves_page(const painter *state, size_t first) {
    zs_box box = zs_edges_box(&state->pen->edges, first);
    zs_box page = widened(state->page, WIDEST_CRACK);
    return box.low[0] < page.low[0] || box.low[1] < page.low[1] || box.high[0] > page.high[0] ||
           box.high[1] > page.high[1];
}

// An area far from the page is gone before the page is cropped, so it is noted as it is drawn,
// unless something else may hide it.
static void note_overflow(painter *state, size_t first) {
    bool is_cut = leaves_page(state, first);
    for (size_t i = 0; is_cut && i < state->layers.count; i++) {
        const layer *own = &state->layers.items[i];
        is_cut = !own->is_framed && has(own, ZS_SVG_CLIP_PATH, "none");
    }
    state->reader.omissions->cropped_pages |= is_cut;
}

static void fill_path(painter *state, const layer *own, zs_svg_property rule) {
    size_t first = begin_area(state, own->map);
    zs_path_draw(&state->path, state->pen);
    note_overflow(state, first);
    end_area(state, first, &own->window,
             has(own, rule, "evenodd") ? ZS_FILL_EVEN_ODD : ZS_FILL_NONZERO);
}

static void stroke_path(painter *state, const layer *own, zs_svg_paint paint) {
    if (paint.color.opacity == 0 && !paint.is_lost) {
        return;
    }
    zs_stroke stroke = zs_svg_read_stroke(&own->own, &state->dashes);
    if (stroke.width > 0 && shows(state, own, paint, ZS_SVG_STROKE_OPACITY)) {
        bool scales = has(own, ZS_SVG_VECTOR_EFFECT, "none");
        if (!scales) {
            zs_path_transform(&state->path, own->map);
        }
        size_t first = begin_area(state, scales ? own->map : ZS_AFFINE_IDENTITY);
        zs_path_stroke(&state->path, &stroke, state->pen);
        note_overflow(state, first);
        end_area(state, first, &own->window, ZS_FILL_NONZERO);
    }
}

static void list_marks(painter *state, const layer *own) {
    size_t markers[3];
    for (int i = 0; i < 3; i++) {
        zs_svg_property property = ZS_SVG_MARKER_START + i;
        if (!follow(state, own, property, "marker", &markers[i])) {
            markers[i] = 0;
        } else if (is_a(own, "circle ellipse rect")) { // Editors mark these, and browsers do not.
            zs_svg_ignore(&state->reader, own->own.element, zs_svg_property_name(property),
                          own->own.style.values[property].text);
            markers[i] = 0;
        }
    }
    if (!zs_svg_list_marks(&state->path, markers, &state->marks)) {
        zs_fail_memory(&state->reader.failure);
    }
}

// The transform may depend on the path's bounds, and the path's fineness on the transform.
static void read_path(painter *state, layer *own) {
    zs_path *path = &state->path;
    for (int pass = has(own, ZS_SVG_TRANSFORM_BOX, "view-box"); pass < 2; pass++) {
        if (pass == 1) {
            place(own, zs_svg_own_transform(&own->own, &own->bounds));
        }
        *path = (zs_path){own->map, !own->is_in_clip && !has(own, ZS_SVG_STROKE, "none"),
                          .points = path->points};
        path->points.count = 0;
        zs_svg_read_shape(&own->own, path);
        for (size_t i = 0; i < path->points.count; i++) {
            zs_box_add_point2(&own->bounds, path->points.items[i].at);
        }
    }
    if (is_well(state)) {
        state->reader.failure = path->failure;
    }
}

static void draw_shape(painter *state, layer *own) {
    bool is_visible = has(own, ZS_SVG_VISIBILITY, "visible");
    own->own.is_strict &= is_visible && !is_a(own, "line") && !has(own, ZS_SVG_FILL, "none");
    read_path(state, own);
    if (!is_well(state) || !is_visible) {
        return;
    }
    if (own->is_in_clip) {
        fill_path(state, own, ZS_SVG_CLIP_RULE);
        return;
    }
    bool is_flat = !(zs_box_side(&own->bounds, 0) > 0 && zs_box_side(&own->bounds, 1) > 0);
    own->context = paints_of(state, own, is_flat);
    if (!is_flat && !is_a(own, "line") &&
        shows(state, own, own->context.fill, ZS_SVG_FILL_OPACITY)) {
        fill_path(state, own, ZS_SVG_FILL_RULE);
    }
    if (!state->reader.request->skips_strokes) {
        list_marks(state, own);
        stroke_path(state, own, own->context.stroke);
    }
}

// Makes a viewport of this size at the origin, and fits the view box into it.
static void open_viewport(layer *own, zs_point2 size) {
    own->frame = zs_affine_compose(own->map, (zs_affine){.a = size.x, .d = size.y});
    own->is_framed = !has(own, ZS_SVG_OVERFLOW, "visible auto");
    own->inner.size = size;
    double view[4];
    if (zs_svg_view_box(&own->own, view)) {
        own->inner = (zs_svg_viewport){.size = {view[2], view[3]}};
        place(own, zs_svg_fit(view, size, zs_svg_own(&own->own, "preserveAspectRatio")));
    }
    own->end = size.x > 0 && size.y > 0 ? own->end : own->next;
}

// A style that stretches the page over a browser's window does not undo its printed size.
static double page_side(const layer *own, zs_svg_property property) {
    zs_svg_instance page = own->own;
    page.viewport = (zs_svg_viewport){.size = {NAN, NAN}};
    double side = zs_svg_property_length(&page, property, ZS_SVG_ACROSS, NAN);
    return isnan(side)
               ? zs_svg_attribute_length(&page, zs_svg_property_name(property), ZS_SVG_ACROSS, NAN)
               : side;
}

// A page whose size is not given has that of its view box, and with one side given, its shape.
static void open_page(painter *state, layer *own) {
    zs_point2 size = {page_side(own, ZS_SVG_WIDTH), page_side(own, ZS_SVG_HEIGHT)};
    double view[4];
    if (zs_svg_view_box(&own->own, view)) {
        double scale = isnan(size.x) ? size.y / view[3] : size.x / view[2];
        scale = isnan(scale) ? 1 : scale;
        size = (zs_point2){isnan(size.x) ? view[2] * scale : size.x,
                           isnan(size.y) ? view[3] * scale : size.y};
    }
    double mm = MM_PER_INCH / state->reader.request->dpi;
    state->to_millimetres = (zs_affine){mm, 0, 0, -mm, 0, isnan(size.y) ? 0 : size.y * mm};
    own->inner.is_guessed = isnan(size.x + size.y);
    if (state->crops && !own->inner.is_guessed) {
        state->page = (zs_box){.high = {size.x * mm, size.y * mm}};
        own->window = widened(state->page, WINDOW_MARGIN);
    }
    own->inner.size = (zs_point2){isnan(size.x) ? DEFAULT_PAGE.x : size.x,
                                  isnan(size.y) ? DEFAULT_PAGE.y : size.y};
    own->own.viewport = own->inner;
    place(own, zs_svg_own_transform(&own->own, NULL));
    zs_affine outside_view = own->map;
    open_viewport(own, own->inner.size);
    own->clip_map = outside_view;
    own->is_framed = false;
}

static double inset_side(const layer *own, const layer *user, zs_svg_property property,
                         zs_svg_axis axis) {
    double side = is_a(user, "use") ? zs_svg_property_length(&user->own, property, axis, NAN) : NAN;
    return isnan(side) ? zs_svg_property_length(&own->own, property, axis, NAN) : side;
}

static void move_to_corner(layer *own) {
    place(own, zs_svg_shift(zs_svg_property_length(&own->own, ZS_SVG_X, ZS_SVG_ACROSS, 0),
                            zs_svg_property_length(&own->own, ZS_SVG_Y, ZS_SVG_DOWN, 0)));
}

// A side that is not given is as long as that of the viewport around it.
static void open_inset(painter *state, layer *own, const layer *parent) {
    zs_point2 size = {inset_side(own, parent, ZS_SVG_WIDTH, ZS_SVG_ACROSS),
                      inset_side(own, parent, ZS_SVG_HEIGHT, ZS_SVG_DOWN)};
    zs_svg_viewport around = own->own.viewport;
    bool is_guessed = around.is_guessed && isnan(size.x + size.y);
    own->inner.is_guessed = is_guessed;
    move_to_corner(own);
    open_viewport(own, (zs_point2){isnan(size.x) ? around.size.x : size.x,
                                   isnan(size.y) ? around.size.y : size.y});
    own->is_framed &= !is_guessed;
    state->reader.omissions->guesses += is_guessed && zs_svg_own(&own->own, "viewBox");
}

static void open_use(painter *state, layer *own) {
    move_to_corner(own);
    own->context = paints_of(state, own, false);
    bool is_found = zs_svg_follow_href(&state->reader.document, own->own.element, &own->next);
    own->end = own->next + is_found;
    state->reader.omissions->lost_links += !is_found;
}

// As in a browser that is set to English, and has no extension but HTML.
static bool applies(const zs_svg_document *document, size_t element) {
    const char *extensions = zs_svg_attribute(document, element, "requiredExtensions");
    const char *languages = zs_svg_attribute(document, element, "systemLanguage");
    bool is_spoken = !languages;
    while (!is_spoken && *(languages += strspn(languages, ZS_SVG_SEPARATORS))) {
        is_spoken =
            zs_svg_keyword((zs_svg_span){languages, strcspn(languages, ZS_SVG_SEPARATORS "-")},
                           "en") >= 0;
        languages += strcspn(languages, ",");
    }
    return is_spoken && (!extensions || zs_svg_is(extensions, "http://www.w3.org/1999/xhtml"));
}

// HTML cannot be drawn, so the child that stands in for it is.
static void open_switch(painter *state, layer *own) {
    const zs_svg_document *document = &state->reader.document;
    for (; own->next < own->end; own->next = document->elements.items[own->next].end) {
        const char *name = zs_svg_name(document, own->next);
        if (!applies(document, own->next) || *name == '?' ||
            zs_svg_is(name, "desc metadata title")) {
            continue;
        }
        if (zs_svg_is(name, "foreignObject")) {
            state->reader.omissions->texts++;
        } else if (zs_svg_is(name, DRAWN)) {
            own->end = own->next + 1;
            return;
        } else {
            zs_svg_ignore(&state->reader, own->next, "the switch's child", name);
        }
    }
}

// Puts a layer for the element on the stack. It lacks its style.
static layer *push_layer(painter *state, size_t element) {
    if (!zs_array_reserve(&state->layers, state->layers.count + 1)) {
        zs_fail_memory(&state->reader.failure);
        return NULL;
    }
    const layer *parent = top(state);
    layer *own = &state->layers.items[state->layers.count++];
    *own = (layer){
        .own = {&state->reader, element, .viewport = parent->inner,
                .is_strict = parent->own.is_strict},
        .next = element + 1,
        .end = state->reader.document.elements.items[element].end,
        .first_mark = state->marks.count,
        .local = ZS_AFFINE_IDENTITY,
        .map = parent->map,
        .inner = parent->inner,
        .context = parent->context,
        .opacity = parent->opacity,
        .is_in_clip = parent->is_in_clip,
        .bounds = zs_box_empty(),
        .window = parent->window,
        .first_edge = state->pen->edges.count,
    };
    return own;
}

static void note_effects(painter *state, layer *own) {
    if (!own->is_in_clip) {
        own->opacity *= zs_svg_opacity(&own->own.style, ZS_SVG_OPACITY);
        own->own.is_strict &= own->opacity > 0;
        state->reader.omissions->masks += own->opacity > 0 && !has(own, ZS_SVG_MASK, "none");
        state->reader.omissions->filters += own->opacity > 0 && !has(own, ZS_SVG_FILTER, "none");
    }
}

static void pop_layer(painter *state) {
    zs_svg_style_release(&state->reader, &top(state)->own.style);
    state->layers.count--;
}

static bool is_drawn(const layer *parent, size_t element) {
    const zs_svg_document *document = &parent->own.reader->document;
    bool is_used = is_a(parent, "use");
    if (parent->is_in_clip) {
        return zs_svg_is_a(document, element,
                           is_used ? ZS_SVG_SHAPES " text" : ZS_SVG_SHAPES " text use");
    }
    return zs_svg_is_a(document, element, is_used ? DRAWN " symbol" : DRAWN);
}

static void enter_child(painter *state) {
    size_t element = top(state)->next;
    top(state)->next = state->reader.document.elements.items[element].end;
    if (!is_drawn(top(state), element) || !applies(&state->reader.document, element)) {
        return;
    }
    layer *own = push_layer(state, element);
    if (!own) {
        return;
    }
    const layer *parent = own - 1;
    zs_svg_style_under(&state->reader, element, &parent->own.style, &own->own.style);
    if (has(own, ZS_SVG_DISPLAY, "none")) {
        pop_layer(state);
        return;
    }
    note_effects(state, own);
    if (is_a(own, ZS_SVG_SHAPES)) {
        own->next = own->end;
        draw_shape(state, own);
        return;
    }
    place(own, zs_svg_own_transform(&own->own, NULL));
    if (is_a(own, "svg symbol")) {
        open_inset(state, own, parent);
    } else if (is_a(own, "use")) {
        open_use(state, own);
    } else if (is_a(own, "switch")) {
        open_switch(state, own);
    } else if (is_a(own, TEXTS " image")) {
        own->next = own->end;
        zs_svg_omissions *omissions = state->reader.omissions;
        *(is_a(own, "image") ? &omissions->images : &omissions->texts) += own->opacity > 0;
    }
}

// Its style and its percentages come from where it stands in the file, not from what it is drawn
// for.
static layer *push_decoration(painter *state, size_t element) {
    layer *own = push_layer(state, element);
    if (!own) {
        return NULL;
    }
    const zs_svg_element *elements = state->reader.document.elements.items;
    const layer *home = own - 1;
    while (home->own.element > element || elements[home->own.element].end <= element) {
        home--; // The page's layer holds every element.
    }
    own->inner = own->own.viewport = home->inner;
    own->is_decoration = true;
    own->own.is_strict = false;
    zs_svg_style_in_place(&state->reader, element, &own->own.style);
    return own;
}

static void enter_marker(painter *state) {
    zs_svg_mark mark = state->marks.items[--state->marks.count];
    layer *own = push_decoration(state, mark.marker);
    if (!own) {
        return;
    }
    const layer *shape = own - 1;
    const zs_svg_instance *marker = &own->own;
    note_effects(state, own);
    own->map = ZS_AFFINE_IDENTITY;
    open_viewport(own,
                  (zs_point2){zs_svg_attribute_length(marker, "markerWidth", ZS_SVG_ACROSS, 3),
                              zs_svg_attribute_length(marker, "markerHeight", ZS_SVG_DOWN, 3)});
    zs_affine onto = zs_svg_place_marker(marker, own->map, mark, &shape->own, shape->map);
    own->frame = zs_affine_compose(onto, own->frame);
    own->clip_map = own->map = zs_affine_compose(onto, own->map);
}

// Unites a layer's areas, so that they can be intersected with another. Gives a box around them.
static zs_box unite(painter *state, const layer *own) {
    fill(state, own->first_edge, ZS_FILL_POSITIVE);
    return widened(zs_edges_box(&state->pen->edges, own->first_edge), WINDOW_MARGIN);
}

static void cut_to_frame(painter *state, layer *own) {
    static const zs_point2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    zs_box window = unite(state, own);
    size_t first = begin_area(state, own->frame);
    for (size_t i = 0; i < ZS_COUNT_OF(corners); i++) {
        (i == 0 ? zs_pen_move : zs_pen_line)(state->pen, corners[i]);
    }
    end_area(state, first, &window, ZS_FILL_NONZERO);
    fill(state, own->first_edge, ZS_FILL_OVERLAP);
}

// A clip path that is itself clipped passes on the coordinates and bounds that it was given.
static void enter_clip(painter *state, size_t clip) {
    zs_box window = unite(state, top(state));
    if (state->pen->edges.count == top(state)->first_edge) {
        return;
    }
    top(state)->first_clip_edge = state->pen->edges.count;
    top(state)->texts = state->reader.omissions->texts;
    layer *own = push_decoration(state, clip);
    if (!own) {
        return;
    }
    const layer *clipped = own - 1;
    own->is_in_clip = true;
    own->opacity = 1;
    own->window = window;
    own->bounds = clipped->bounds;
    own->map = clipped->clip_map;
    place(own, zs_svg_own_transform(&own->own, NULL));
    const char *units = zs_svg_own(&own->own, "clipPathUnits");
    if (units && zs_svg_is(units, "objectBoundingBox")) {
        const zs_box *box = &own->bounds;
        place(own, (zs_affine){zs_box_side(box, 0), 0, 0, zs_box_side(box, 1), box->low[0],
                               box->low[1]});
    }
    own->clip_map = clipped->clip_map;
}

// A clip path with text in it is not known, so what it clips stays whole.
static void cut_to_clip(painter *state, const layer *own) {
    if (state->reader.omissions->texts > own->texts) {
        state->pen->edges.count = own->first_clip_edge;
    } else {
        fill(state, own->first_clip_edge, ZS_FILL_POSITIVE);
        fill(state, own->first_edge, ZS_FILL_OVERLAP);
    }
}

static void leave(painter *state) {
    const layer *own = top(state);
    if (own->first_clip_edge > 0) {
        cut_to_clip(state, own);
    }
    layer *parent = state->layers.count > 1 ? top(state) - 1 : NULL;
    if (parent && !own->is_decoration && !is_a(parent, "clipPath") &&
        zs_box_side(&own->bounds, 0) >= 0) {
        for (int corner = 0; corner < 4; corner++) {
            zs_point2 point = {(corner & 1 ? own->bounds.high : own->bounds.low)[0],
                               (corner & 2 ? own->bounds.high : own->bounds.low)[1]};
            zs_box_add_point2(&parent->bounds, zs_affine_apply(own->local, point));
        }
    }
    pop_layer(state);
}

static void take_step(painter *state) {
    layer *own = top(state);
    bool has_edges = state->pen->edges.count > own->first_edge;
    size_t clip = 0;
    if (own->next < own->end) {
        enter_child(state);
    } else if (state->marks.count > own->first_mark) {
        enter_marker(state);
    } else if (has_edges && own->is_framed) {
        own->is_framed = false;
        cut_to_frame(state, own);
    } else if (has_edges && own->first_clip_edge == 0 &&
               follow(state, own, ZS_SVG_CLIP_PATH, "clipPath", &clip)) {
        enter_clip(state, clip);
    } else {
        leave(state);
    }
}

static void enter_page(painter *state) {
    zs_svg_reader *reader = &state->reader;
    layer page = {.own = {reader, .is_strict = true},
                  .next = 1,
                  .end = reader->document.elements.count,
                  .local = ZS_AFFINE_IDENTITY,
                  .map = ZS_AFFINE_IDENTITY,
                  .opacity = 1,
                  .bounds = zs_box_empty(),
                  .window = EVERYWHERE};
    state->page = EVERYWHERE;
    zs_svg_style_under(reader, 0, NULL, &page.own.style);
    note_effects(state, &page);
    open_page(state, &page);
    if (!has(&page, ZS_SVG_DISPLAY, "none") && !zs_array_push(&state->layers, page)) {
        zs_fail_memory(&reader->failure);
    }
}

// Leaves the union of all that is painted within a margin around the page.
static void paint_all(painter *state) {
    zs_svg_reader *reader = &state->reader;
    *reader->omissions =
        (zs_svg_omissions){.rules = reader->sheet.unread_rules, .imports = reader->sheet.imports};
    for (size_t i = 0; i < reader->document.elements.count; i++) {
        reader->omissions->animations +=
            zs_svg_is_a(&reader->document, i, "animate animateMotion animateTransform script set");
    }
    enter_page(state);
    for (size_t steps = 0; is_well(state) && state->layers.count > 0; steps++) {
        if (state->layers.count > DEEPEST || steps > MOST_STEPS) {
            zs_fail(&reader->failure,
                    "%.600s has elements that use themselves, or nest or repeat past the limits",
                    reader->request->name);
        } else if (zs_progress_report(reader->request->progress, "svg", 0, &reader->failure)) {
            take_step(state);
        }
    }
    fill(state, 0, ZS_FILL_POSITIVE);
}

static void crop_to_page(painter *state) {
    if (is_well(state) && leaves_page(state, 0)) {
        state->reader.omissions->cropped_pages = 1;
        end_area(state, 0, &state->page, ZS_FILL_POSITIVE);
    }
}

bool zs_svg_read(const zs_svg_request *request, zs_pen *pen, zs_svg_omissions *omissions,
                 zs_error *error) {
    painter state = {
        {request, .omissions = omissions}, .pen = pen, .crops = !request->keeps_overflow};
    zs_svg_reader *reader = &state.reader;
    *omissions = (zs_svg_omissions){0};
    if (zs_svg_parse(request->text, request->name, &reader->document, &reader->failure) &&
        zs_svg_read_sheet(&reader->document, request->progress, &reader->sheet, &reader->failure)) {
        paint_all(&state);
        crop_to_page(&state);
    }
    if (is_well(&state) && pen->edges.count == 0 && state.crops) {
        state.crops = false;
        paint_all(&state);
        omissions->empty_pages = 1;
    }
    if (is_well(&state)) {
        zs_box box = zs_edges_box(&pen->edges, 0);
        zs_edges_seal(&pen->edges, WIDEST_CRACK * zs_box_longest_side(&box), request->progress,
                      &reader->failure);
    }
    omissions->white_areas = state.has_colored_area ? omissions->white_areas : 0;
    zs_svg_reader_free(reader);
    free(state.layers.items);
    free(state.marks.items);
    free(state.path.points.items);
    free(state.dashes.items);
    if (!is_well(&state)) {
        zs_error_set(error, reader->failure.status, "%s", reader->failure.message);
    }
    return is_well(&state);
}
