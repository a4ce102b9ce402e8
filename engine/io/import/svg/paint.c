#include "engine/io/import/svg/paint.h"

#include <math.h>
#include <string.h>

enum {
    LONGEST_CHAIN = 16, // Of gradients that take after each other. A longer one is a cycle.
};

// What is kept of a gradient.
enum {
    HAS_INK = 1 << 0,
    HAS_COLOR = 1 << 1, // Other than white.
    FADES = 1 << 2,
    FITS_BOX = 1 << 3,
};

static const char GRADIENTS[] = "linearGradient radialGradient";

static zs_svg_color color_in(const zs_svg_style *style, const char *text) {
    zs_svg_color color = {0};
    text = zs_svg_is(text, "currentColor") ? style->values[ZS_SVG_COLOR].text : text;
    return zs_svg_read_color(text, &color) ? color : (zs_svg_color){0};
}

// False if the gradient has no stop of its own.
static bool read_stops(zs_svg_reader *reader, size_t gradient, uint32_t *traits) {
    const zs_svg_element *elements = reader->document.elements.items;
    zs_svg_style own;
    zs_svg_style_in_place(reader, gradient, &own);
    bool has_stops = false;
    for (size_t i = gradient + 1; i < elements[gradient].end; i = elements[i].end) {
        if (zs_svg_is_a(&reader->document, i, "stop")) {
            zs_svg_style stop;
            zs_svg_style_under(reader, i, &own, &stop);
            zs_svg_color color = color_in(&stop, stop.values[ZS_SVG_STOP_COLOR].text);
            double opacity = color.opacity * zs_svg_opacity(&stop, ZS_SVG_STOP_OPACITY);
            *traits |= (opacity > 0 ? HAS_INK : 0) | (color.is_white ? 0 : HAS_COLOR) |
                       (opacity < ZS_SVG_FAINT ? FADES : 0);
            has_stops = true;
        }
    }
    zs_svg_style_release(reader, &own);
    return has_stops;
}

// What a gradient does not say itself, it takes from those that it links to.
typedef struct chain {
    const zs_svg_document *document;
    size_t links[LONGEST_CHAIN];
    int count;
} chain;

static const char *attribute_of(const chain *own, const char *name, const char *fallback) {
    for (int i = 0; i < own->count; i++) {
        const char *value = zs_svg_attribute(own->document, own->links[i], name);
        if (value) {
            return value;
        }
    }
    return fallback;
}

// A radial gradient whose focus is outside its circle paints only a cone.
static bool may_be_cone(const chain *own, const zs_svg_units *units) {
    const char *x = attribute_of(own, "cx", "50%");
    const char *y = attribute_of(own, "cy", "50%");
    const char *texts[] = {x,
                           y,
                           attribute_of(own, "fx", x),
                           attribute_of(own, "fy", y),
                           attribute_of(own, "r", "50%"),
                           attribute_of(own, "fr", "0")};
    double v[ZS_COUNT_OF(texts)] = {0};
    for (size_t i = 0; i < ZS_COUNT_OF(texts); i++) {
        zs_svg_length(texts[i], units, &v[i]);
    }
    return (texts[2] != x || texts[3] != y) && !(hypot(v[2] - v[0], v[3] - v[1]) + v[5] <= v[4]);
}

static uint32_t read_gradient(zs_svg_reader *reader, size_t gradient) {
    chain own = {.document = &reader->document};
    uint32_t traits = 0;
    bool has_stops = false;
    size_t link = gradient;
    do {
        own.links[own.count++] = link;
        has_stops = has_stops || read_stops(reader, link, &traits);
    } while (own.count < LONGEST_CHAIN && zs_svg_follow_href(own.document, link, &link) &&
             zs_svg_is_a(own.document, link, GRADIENTS));
    bool fits_box = strcmp(attribute_of(&own, "gradientUnits", ""), "userSpaceOnUse") != 0;
    zs_svg_frame frame = {.units = {reader->request->dpi, .whole = fits_box ? 1 : NAN}};
    zs_affine map;
    if (zs_svg_transform(attribute_of(&own, "gradientTransform", ""), &frame, &map) &&
        map.a * map.d == map.b * map.c) {
        return 0;
    }
    bool is_cone =
        zs_svg_is_a(own.document, gradient, "radialGradient") && may_be_cone(&own, &frame.units);
    return traits | (fits_box ? FITS_BOX : 0) | (is_cone ? FADES : 0);
}

static uint32_t traits_of(zs_svg_reader *reader, size_t gradient) {
    uint32_t traits = 0;
    if (!zs_index_map_find(&reader->gradients, gradient, &traits)) {
        traits = read_gradient(reader, gradient);
        if (!zs_index_map_add(&reader->gradients, gradient, traits)) {
            zs_fail_memory(&reader->failure);
        }
    }
    return traits;
}

zs_svg_paint zs_svg_paint_of(zs_svg_reader *reader, const zs_svg_style *style,
                             zs_svg_property property, const zs_svg_context *context,
                             bool is_flat) {
    const char *text = style->values[property].text;
    int borrowed = zs_svg_choice(text, "context-fill context-stroke");
    if (borrowed >= 0) {
        return borrowed == 0 ? context->fill : context->stroke;
    }
    zs_svg_span address;
    if (!zs_svg_take_call(&text, "url", &address)) {
        return (zs_svg_paint){.color = color_in(style, text)};
    }
    size_t server = 0;
    bool is_found = zs_svg_find_target(&reader->document, address, &server);
    if (is_found && zs_svg_is_a(&reader->document, server, "pattern hatch meshgradient")) {
        return (zs_svg_paint){{.opacity = 1}, .is_pattern = true};
    }
    if (is_found && zs_svg_is_a(&reader->document, server, GRADIENTS)) {
        uint32_t traits = traits_of(reader, server);
        if (!(is_flat && traits & FITS_BOX)) {
            return (zs_svg_paint){{(traits & HAS_INK) != 0, !(traits & HAS_COLOR)},
                                  .is_faint = traits & FADES};
        }
    }
    return (zs_svg_paint){color_in(style, text), .is_lost = !is_found && !*text};
}
