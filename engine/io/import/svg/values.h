// The words, numbers, lengths and transforms in SVG's attributes and styles. The thread's locale
// must be "C". A function that takes something moves `*text` past it.
#ifndef ZEROSET_IO_IMPORT_SVG_VALUES_H
#define ZEROSET_IO_IMPORT_SVG_VALUES_H

#include "engine/geometry/sketch/pen.h"

#define ZS_SVG_SPACES " \t\r\n"
#define ZS_SVG_SEPARATORS " \t\r\n,"

// Part of a string.
typedef struct zs_svg_span {
    const char *start;
    size_t length;
} zs_svg_span;

// How many pixels there are in an inch, in 100%, in an em, and in the root's em.
typedef struct zs_svg_units {
    double dpi, whole, em, rem;
    bool is_whole_guessed;
    size_t *guesses; // Counts the lengths that only a font or a window could settle. May be NULL.
} zs_svg_units;

// What the lengths of a transform refer to.
typedef struct zs_svg_frame {
    zs_svg_units units;
    zs_point2 size;   // 100% along each axis.
    bool needs_units; // As in CSS.
} zs_svg_frame;

// These leave out spaces.
const char *zs_svg_skip(const char *text);
zs_svg_span zs_svg_trim(const char *start, const char *end);

zs_svg_span zs_svg_unquote(zs_svg_span text);

// The first of `stops` that is outside all quotes and brackets, or else the string's end.
const char *zs_svg_find(const char *text, const char *stops);

// Lists have spaces between their words. Keywords match in either case; their place in the list is
// returned, or -1.
bool zs_svg_lists(const char *list, zs_svg_span word);
int zs_svg_keyword(zs_svg_span word, const char *keywords);
int zs_svg_choice(const char *text, const char *keywords);
bool zs_svg_is(const char *text, const char *keywords);

zs_svg_span zs_svg_take_name(const char **text);

// Takes a function with one of these names, such as url('#id'), if one comes next.
bool zs_svg_take_call(const char **text, const char *names, zs_svg_span *arguments);

// Takes up to `most` numbers, and the separators after them. Returns how many there were.
int zs_svg_numbers(const char **text, double *numbers, int most);

// Takes a number, its unit, which may be empty, and the separators after them.
bool zs_svg_take_quantity(const char **text, double *number, zs_svg_span *unit);

// The rest are false if the text has a mistake. Lengths are in pixels.
bool zs_svg_take_length(const char **text, const zs_svg_units *units, double *length);
bool zs_svg_length(const char *text, const zs_svg_units *units, double *length);
bool zs_svg_fraction(const char *text, double *fraction); // A number or a percentage.
bool zs_svg_angle(const char *text, double *radians);
bool zs_svg_transform(const char *text, const zs_svg_frame *frame, zs_affine *map);
bool zs_svg_origin(const char *text, const zs_svg_frame *frame, zs_point2 *origin);

zs_affine zs_svg_shift(double x, double y);

// Fits a view box {x, y, width, height} into a viewport at the origin. `aspect` is the attribute
// preserveAspectRatio, or NULL.
zs_affine zs_svg_fit(const double view[4], zs_point2 size, const char *aspect);

#endif
