#include "engine/io/import/svg/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FONT_PIXELS = 16 // The default size of an em.
};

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

bool zs_svg_length(const char *text, double dpi, double whole, double *length) {
    const struct {
        const char *name;
        double pixels;
    } units[] = {
        {"", 1},
        {"px", 1},
        {"mm", dpi / 25.4},
        {"cm", dpi / 2.54},
        {"in", dpi},
        {"pt", dpi / 72},
        {"pc", dpi / 6},
        {"%", whole / 100},
        {"em", FONT_PIXELS},
        {"ex", FONT_PIXELS / 2.0},
    };
    if (zs_svg_numbers(&text, length, 1) != 1) {
        return false;
    }
    size_t size = strcspn(text, ZS_SVG_SPACES);
    for (size_t i = 0; i < ZS_COUNT_OF(units); i++) {
        if (size == strlen(units[i].name) && strncasecmp(text, units[i].name, size) == 0) {
            *length *= units[i].pixels;
            return true;
        }
    }
    return false;
}

static bool is_named(const char *name, const char *wanted) {
    return strncmp(name, wanted, strlen(wanted)) == 0;
}

// Numbers that were left out are 0.
static bool make_step(const char *name, const double v[6], int count, zs_affine *step) {
    double angle = v[0] * (M_PI / 180);
    if (is_named(name, "matrix") && count == 6) {
        *step = (zs_affine){v[0], v[1], v[2], v[3], v[4], v[5]};
    } else if (is_named(name, "translate") && count <= 2) {
        *step = (zs_affine){1, 0, 0, 1, v[0], v[1]};
    } else if (is_named(name, "scale") && count <= 2) {
        *step = (zs_affine){v[0], 0, 0, count == 2 ? v[1] : v[0], 0, 0};
    } else if (is_named(name, "rotate") && (count == 1 || count == 3)) {
        zs_affine turn = {cos(angle), sin(angle), -sin(angle), cos(angle), v[1], v[2]};
        *step = zs_affine_compose(turn, (zs_affine){1, 0, 0, 1, -v[1], -v[2]});
    } else if (is_named(name, "skewX") && count == 1) {
        *step = (zs_affine){1, 0, tan(angle), 1, 0, 0};
    } else if (is_named(name, "skewY") && count == 1) {
        *step = (zs_affine){1, tan(angle), 0, 1, 0, 0};
    } else {
        return false;
    }
    return count > 0;
}

bool zs_svg_transform(const char *text, zs_affine *map) {
    *map = ZS_AFFINE_IDENTITY;
    while (*(text += strspn(text, ZS_SVG_SEPARATORS)) && strcmp(text, "none") != 0) {
        const char *name = text;
        text += strcspn(text, "(");
        text += *text == '(';
        double numbers[6] = {0};
        int count = zs_svg_numbers(&text, numbers, 6);
        zs_affine step;
        if (*text++ != ')' || !make_step(name, numbers, count, &step)) {
            return false;
        }
        *map = zs_affine_compose(*map, step);
    }
    return true;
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
