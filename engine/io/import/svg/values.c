#include "engine/io/import/svg/values.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *zs_svg_skip(const char *text) {
    return text + strspn(text, ZS_SVG_SPACES);
}

zs_svg_span zs_svg_trim(const char *start, const char *end) {
    while (start < end && strchr(ZS_SVG_SPACES, *start)) {
        start++;
    }
    while (start < end && strchr(ZS_SVG_SPACES, end[-1])) {
        end--;
    }
    return (zs_svg_span){start, (size_t)(end - start)};
}

zs_svg_span zs_svg_unquote(zs_svg_span text) {
    bool is_quoted = text.length >= 2 && strchr("\"'", text.start[0]) &&
                     text.start[text.length - 1] == text.start[0];
    return is_quoted ? (zs_svg_span){text.start + 1, text.length - 2} : text;
}

const char *zs_svg_find(const char *text, const char *stops) {
    size_t depth = 0;
    char quote = '\0';
    for (; *text && (quote || depth > 0 || !strchr(stops, *text)); text++) {
        if (*text == '\\' && text[1]) {
            text++;
        } else if (quote) {
            quote = *text == quote || *text == '\n' ? '\0' : quote;
        } else if (*text == '"' || *text == '\'') {
            quote = *text;
        } else if (strchr("([{", *text)) {
            depth++;
        } else if (strchr(")]}", *text) && depth > 0) {
            depth--;
        }
    }
    return text;
}

static int place_in(const char *list, zs_svg_span word,
                    int (*compare)(const char *, const char *, size_t)) {
    for (int place = 0; *(list = zs_svg_skip(list)); place++) {
        size_t length = strcspn(list, ZS_SVG_SPACES);
        if (length == word.length && compare(list, word.start, length) == 0) {
            return place;
        }
        list += length;
    }
    return -1;
}

bool zs_svg_lists(const char *list, zs_svg_span word) {
    return place_in(list, word, strncmp) >= 0;
}

int zs_svg_keyword(zs_svg_span word, const char *keywords) {
    return place_in(keywords, word, strncasecmp);
}

int zs_svg_choice(const char *text, const char *keywords) {
    return zs_svg_keyword(zs_svg_trim(text, strchr(text, '\0')), keywords);
}

bool zs_svg_is(const char *text, const char *keywords) {
    return zs_svg_choice(text, keywords) >= 0;
}

zs_svg_span zs_svg_take_name(const char **text) {
    const char *start = *text;
    while (isalnum((unsigned char)**text) || **text == '-' || **text == '_' ||
           (unsigned char)**text > SCHAR_MAX) {
        ++*text;
    }
    return (zs_svg_span){start, (size_t)(*text - start)};
}

bool zs_svg_take_call(const char **text, const char *names, zs_svg_span *arguments) {
    const char *open = zs_svg_skip(*text);
    if (zs_svg_keyword(zs_svg_take_name(&open), names) < 0 || *open != '(') {
        return false;
    }
    const char *close = zs_svg_find(open + 1, ")");
    *arguments = zs_svg_unquote(zs_svg_trim(open + 1, close));
    *text = zs_svg_skip(close + (*close != '\0'));
    return true;
}

int zs_svg_numbers(const char **text, double *numbers, int most) {
    int count = 0;
    for (*text += strspn(*text, ZS_SVG_SEPARATORS); count < most; count++) {
        char *end = NULL;
        double number = strtod(*text, &end);
        if (end == *text || !isfinite(number)) {
            break;
        }
        numbers[count] = number;
        *text = end + strspn(end, ZS_SVG_SEPARATORS);
    }
    return count;
}

bool zs_svg_take_quantity(const char **text, double *number, zs_svg_span *unit) {
    char *end = NULL;
    *number = strtod(*text, &end);
    if (end == *text || !isfinite(*number)) {
        return false;
    }
    *unit = (zs_svg_span){zs_svg_skip(end), 0};
    while (isalpha((unsigned char)unit->start[unit->length]) || unit->start[unit->length] == '%') {
        unit->length++;
    }
    *text = unit->start + unit->length;
    *text += strspn(*text, ZS_SVG_SEPARATORS);
    return true;
}

bool zs_svg_fraction(const char *text, double *fraction) {
    zs_svg_span unit;
    if (!zs_svg_take_quantity(&text, fraction, &unit)) {
        return false;
    }
    *fraction /= unit.length > 0 ? 100 : 1;
    return !*text && (unit.length == 0 || zs_svg_lists("%", unit));
}

static bool in_pixels(zs_svg_span unit, const zs_svg_units *units, double *length) {
    double dpi = units->dpi;
    const double pixels[] = {1,         dpi / 25.4,    dpi / 2.54, dpi / 101.6,
                             dpi,       dpi / 72,      dpi / 6,    units->whole / 100,
                             units->em, units->em / 2, units->rem};
    int place = unit.length == 0 ? 0 : zs_svg_keyword(unit, "px mm cm q in pt pc % em ex rem");
    if (units->guesses) {
        *units->guesses += zs_svg_keyword(unit, units->is_whole_guessed ? "ex %" : "ex") >= 0;
    }
    *length *= place < 0 ? 0 : pixels[place];
    return place >= 0;
}

bool zs_svg_take_length(const char **text, const zs_svg_units *units, double *length) {
    zs_svg_span unit;
    return zs_svg_take_quantity(text, length, &unit) && in_pixels(unit, units, length);
}

bool zs_svg_length(const char *text, const zs_svg_units *units, double *length) {
    return zs_svg_take_length(&text, units, length) && !*text;
}

static bool in_radians(zs_svg_span unit, double *angle) {
    const double radians[] = {M_PI / 180, M_PI / 200, 1, 2 * M_PI};
    int place = unit.length == 0 ? 0 : zs_svg_keyword(unit, "deg grad rad turn");
    *angle *= place < 0 ? 0 : radians[place];
    return place >= 0;
}

bool zs_svg_angle(const char *text, double *radians) {
    zs_svg_span unit;
    return zs_svg_take_quantity(&text, radians, &unit) && in_radians(unit, radians) && !*text;
}

typedef enum function {
    MATRIX,
    TRANSLATE,
    TRANSLATE_X,
    TRANSLATE_Y,
    SCALE,
    SCALE_X,
    SCALE_Y,
    ROTATE,
    SKEW,
    SKEW_X,
    SKEW_Y,
} function;

static const char FUNCTION_NAMES[] =
    "matrix translate translateX translateY scale scaleX scaleY rotate skew skewX skewY";

// A letter for each argument: a number, a length along X or Y, or an angle. The list may also end
// at a '|'.
static const char *const ARGUMENTS[] = {"nnnnnn", "x|y",  "x",   "y", "n|n", "n",
                                        "n",      "a|xy", "a|a", "a", "a"};

static bool take_argument(const char **text, char kind, const zs_svg_frame *frame, double *number) {
    zs_svg_span unit;
    if (!zs_svg_take_quantity(text, number, &unit) ||
        (frame->needs_units && kind != 'n' && unit.length == 0 && *number != 0)) {
        return false;
    }
    zs_svg_units units = frame->units;
    units.whole = kind == 'x' ? frame->size.x : frame->size.y;
    return kind == 'n' ? unit.length == 0
                       : (kind == 'a' ? in_radians(unit, number) : in_pixels(unit, &units, number));
}

// Numbers that were left out are 0.
static zs_affine make_step(function name, const double v[6], int count) {
    switch (name) {
    case MATRIX:
        return (zs_affine){v[0], v[1], v[2], v[3], v[4], v[5]};
    case TRANSLATE:
    case TRANSLATE_X:
        return zs_svg_shift(v[0], v[1]);
    case TRANSLATE_Y:
        return zs_svg_shift(0, v[0]);
    case SCALE:
        return (zs_affine){.a = v[0], .d = count == 2 ? v[1] : v[0]};
    case SCALE_X:
        return (zs_affine){.a = v[0], .d = 1};
    case SCALE_Y:
        return (zs_affine){.a = 1, .d = v[0]};
    case ROTATE:
        return zs_affine_compose(
            (zs_affine){cos(v[0]), sin(v[0]), -sin(v[0]), cos(v[0]), v[1], v[2]},
            zs_svg_shift(-v[1], -v[2]));
    case SKEW_Y:
        return (zs_affine){1, tan(v[0]), 0, 1, 0, 0};
    default:
        return (zs_affine){1, tan(v[1]), tan(v[0]), 1, 0, 0};
    }
}

zs_affine zs_svg_shift(double x, double y) {
    return (zs_affine){1, 0, 0, 1, x, y};
}

bool zs_svg_transform(const char *text, const zs_svg_frame *frame, zs_affine *map) {
    *map = ZS_AFFINE_IDENTITY;
    while (*(text += strspn(text, ZS_SVG_SEPARATORS)) && !zs_svg_is(text, "none")) {
        int name = zs_svg_keyword(zs_svg_take_name(&text), FUNCTION_NAMES);
        text = zs_svg_skip(text);
        if (name < 0 || *text++ != '(') {
            return false;
        }
        double numbers[6] = {0};
        int count = 0;
        for (const char *kind = ARGUMENTS[name]; *kind && !(*kind == '|' && *text == ')'); kind++) {
            if (*kind != '|' && !take_argument(&text, *kind, frame, &numbers[count++])) {
                return false;
            }
        }
        if (*text++ != ')') {
            return false;
        }
        *map = zs_affine_compose(*map, make_step(name, numbers, count));
    }
    return true;
}

// One coordinate of an origin. `sides` names the axis's two ends, with the centre between them.
static bool read_place(zs_svg_span word, const char *sides, zs_svg_units units, double *place) {
    int side = word.length == 0 ? 1 : zs_svg_keyword(word, sides);
    char *unit = NULL;
    *place = side >= 0 ? side * units.whole / 2 : strtod(word.start, &unit);
    return side >= 0 || (unit != word.start && isfinite(*place) &&
                         in_pixels(zs_svg_trim(unit, word.start + word.length), &units, place));
}

bool zs_svg_origin(const char *text, const zs_svg_frame *frame, zs_point2 *origin) {
    zs_svg_span words[2];
    for (int i = 0; i < 2; i++) {
        const char *start = zs_svg_skip(text);
        text = zs_svg_find(start, ZS_SVG_SPACES);
        words[i] = zs_svg_trim(start, text);
    }
    bool is_y_first =
        zs_svg_keyword(words[0], "top bottom") >= 0 || zs_svg_keyword(words[1], "left right") >= 0;
    zs_svg_units across = frame->units;
    zs_svg_units down = frame->units;
    across.whole = frame->size.x;
    down.whole = frame->size.y;
    return read_place(words[is_y_first], "left center right", across, &origin->x) &&
           read_place(words[!is_y_first], "top center bottom", down, &origin->y);
}

// The part of the spare room that comes first.
static double share(const char *aspect, const char *least, const char *most) {
    return strstr(aspect, least) ? 0 : (strstr(aspect, most) ? 1 : 0.5);
}

zs_affine zs_svg_fit(const double view[4], zs_point2 size, const char *aspect) {
    zs_point2 scale = {size.x / view[2], size.y / view[3]};
    aspect = aspect ? aspect : "";
    if (!strstr(aspect, "none")) {
        scale.x = scale.y =
            strstr(aspect, "slice") ? fmax(scale.x, scale.y) : fmin(scale.x, scale.y);
    }
    return (zs_affine){
        .a = scale.x,
        .d = scale.y,
        .e = (size.x - view[2] * scale.x) * share(aspect, "xMin", "xMax") - view[0] * scale.x,
        .f = (size.y - view[3] * scale.y) * share(aspect, "YMin", "YMax") - view[1] * scale.y,
    };
}
