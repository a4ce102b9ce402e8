#include <stdio.h>

#include "checks.h"
#include "engine/base/array.h"
#include "engine/base/file.h"
#include "engine/base/text.h"

// Its units are millimetres, and (x, y) lands at (x, -y).
#define PAGE(body)                                                                                 \
    "<svg xmlns='http://www.w3.org/2000/svg' width='9mm' height='9mm' viewBox='0 -9 9 9'>" body    \
    "</svg>"
#define SQUARE "<rect width='4' height='4'/>"
#define NESTED "d='M0 0H9V9H0Z M3 3H6V6H3Z'"

typedef struct probe {
    const char *svg;
    double x, y, distance;
} probe;

static void check_probes(const probe *probes, size_t count) {
    for (const probe *own = probes; own < probes + count; own++) {
        zs_save_text("a.svg", own->svg);
        zs_scene *scene = zs_test_scene("return import_svg('a.svg'):extrude(999)", NULL);
        double found = zs_test_value(scene->shape, own->x, -own->y, 0);
        if (fabs(found - own->distance) > 3e-3) {
            fail_msg("%g, not %g, in: %s", found, own->distance, own->svg);
        }
        zs_scene_destroy(scene);
    }
}

static void paths_and_shapes_are_drawn(void **state) {
    (void)state;
    static const probe probes[] = {
        {PAGE("<path d='m1 1 4 0 0 4-4 0z'/>"), 8, 9, 5},
        {PAGE("<path d='M.5.5h4v4h-4zm10 0h1v1h-1z'/>"), 11, 1, -0.5},
        {PAGE("<path d='M0 0Q4 8 8 0T16 0'/>"), 12, -5, 1},
        {PAGE("<path d='M0 0c0 8 8 8 8 0s8-8 8 0'/>"), 12, -7, 1},
        {PAGE("<path d='M0 0a5 5 0 018 0'/>"), 4, -3, 1},
        {PAGE("<path d='M0 0a5 5 0 108 0'/>"), 4, 9, 1},
        {PAGE("<path d='M0 0A1 2 90 0 0 8 0'/>"), 4, 3, 1},
        {PAGE("<rect x='1' width='8' height='8' rx='2'/>"), 10, 10, 3},
        {PAGE("<circle cx='1' cy='2' r='3'/>"), 4, 6, 2},
        {PAGE("<ellipse rx='50%' ry='2'/>"), 6, 0, 1.5},
        {PAGE("<polyline points='0,0 4,0 4,4'/>"), 5, 2, 1},
        {PAGE("<path " NESTED "/>"), 4.5, 4.5, -4.5},
        {PAGE("<g fill-rule='evenodd'><path " NESTED "/></g>"), 4.5, 4.5, 1.5},
        {PAGE(SQUARE "<path d='M2 0V4H8V0'/>"), 4, 2, -2},
    };
    check_probes(probes, ZS_COUNT_OF(probes));
}

static void transforms_and_units_place_them(void **state) {
    (void)state;
    static const probe probes[] = {
        {PAGE("<g transform='translate(10) scale(2,1)'>" SQUARE "</g>"), 19, 2, 1},
        {PAGE("<g transform='rotate(90 4 4)'><g transform='matrix(1,0,0,1,1,0)'>" SQUARE
              "</g></g>"),
         6, 3, -2},
        {PAGE("<g transform='skewX(45)'>" SQUARE "</g>"), 8, 5, 1},
        {PAGE("<defs><g id='s'>" SQUARE "</g></defs><use href='#s' x='10'/>"), 2, 2, 8},
        {PAGE("<symbol id='s' viewBox='0 0 4 4'>" SQUARE
              "</symbol><use href='#s' width='6' height='2'/>"),
         0, 1, 2},
        {"<svg width='96' height='96'><rect width='1in' height='72pt'/></svg>", 26.4, -5, 1},
        {"<svg viewBox='0 0 96 48'><rect width='96' height='48'/></svg>", 5, -13.7, 1},
        {"<svg width='8cm' viewBox='0 0 4 4'>" SQUARE "</svg>", 83, -84, 5},
        {"<svg width='8mm' height='4mm' viewBox='0 0 4 4'>" SQUARE "</svg>", 0, -2, 2},
    };
    check_probes(probes, ZS_COUNT_OF(probes));
    zs_save_text("a.svg", "<svg viewBox='0 0 72 72'><rect width='72' height='72'/></svg>");
    zs_test_script("near(import_svg('a.svg', { dpi = 72 }):at(26.4, 5), 1, 1e-5)");
}

static void what_is_not_painted_is_left_out(void **state) {
    (void)state;
#define WITH_BIG(before, attributes, after)                                                        \
    { PAGE(SQUARE before "<rect width='9' height='9' " attributes "/>" after), 6, 2, 2 }
    static const probe probes[] = {
        WITH_BIG("", "fill='none'", ""),
        WITH_BIG("", "fill='red' style='opacity:1; fill : none'", ""),
        WITH_BIG("<style><![CDATA[#b{fill:none} /* } */ .x,.y{fill:#000;}]]></style>",
                 "id='b' class='w y'", ""),
        WITH_BIG("<g style='display:none'>", "display='inline'", "</g>"),
        WITH_BIG("<g visibility='hidden'>", "", "</g>"),
        WITH_BIG("<clipPath>", "", "</clipPath>"),
        WITH_BIG("<e:g xmlns:e='editor'>", "", "</e:g>"),
        WITH_BIG("", "fill='rgba(9, 9, 9, 0)'", ""),
        WITH_BIG("", "style='fill:#12345600'", ""),
        WITH_BIG("", "fill='#fff0'", ""),
        WITH_BIG("", "fill-opacity='0.0'", ""),
    };
    check_probes(probes, ZS_COUNT_OF(probes));
}

static void files_read_as_people_save_them(void **state) {
    (void)state;
    static const probe probes[] = {
        {"\xef\xbb\xbf\r\n<?xml version='1.0' encoding='UTF-16'?>\r\n" PAGE("\r\n\t" SQUARE), 6, 2,
         2},
        {PAGE("<g id='pi\xe8"
              "ce' class='pièce'>" SQUARE "</g>"),
         6, 2, 2},
        {"<!DOCTYPE svg PUBLIC 'svg' 'svg11.dtd' [<!ENTITY w '4'>]>" PAGE(
             "<switch><foreignObject/><rect width='&w;' height='4'/></switch>"),
         6, 2, 2},
    };
    check_probes(probes, ZS_COUNT_OF(probes));
    zs_text wide = {0};
    zs_text_add(&wide, "\xff\xfe");
    for (const char *c = PAGE(SQUARE); *c; c++) {
        zs_text_append(&wide, (char[]){*c, '\0'}, 2);
    }
    assert_true(zs_file_write("dessin été.SVG", wide.bytes, wide.length, NULL));
    zs_text_free(&wide);
    zs_test_script("near(import_svg('dessin été.SVG'):at(6, -2), 2, 1e-5)");
}

static void omissions_and_mistakes_are_named(void **state) {
    (void)state;
    static const char *const warnings[][2] = {
        {PAGE(SQUARE "<text>a</text>"), "text"},
        {PAGE(SQUARE "<line x2='4' stroke='red'/>"), "strokes"},
        {PAGE("<g clip-path='url(#c)'>" SQUARE "</g>"), "clip"},
        {PAGE(SQUARE "<use href='other.svg#a'/>"), "<use>"},
        {PAGE("<style>g rect, rect[x] { fill: none }</style>" SQUARE), "class or id alone (2)"},
        {PAGE("<g style='transform: scale(2)'>" SQUARE "</g>"), "transforms in styles"},
        {PAGE("<g transform='scale(2)' transform-origin='1 1'>" SQUARE "</g>"), "are ignored (1)"},
        {PAGE("<g fill='#FFF'>" SQUARE "</g>" SQUARE), "white areas"},
        {PAGE("<style>a:hover { cursor: help }</style><g fill='white' transform='scale(2)'>" SQUARE
              "</g>"),
         NULL},
    };
    static const char *const refusals[][2] = {
        {"<svg><rect", "a.svg:1: the file is not whole"},
        {"<html/>", "not SVG"},
        {PAGE(""), "no filled area"},
        {PAGE("\n<path d='M0 0 L1 x'/>"), "a.svg:2: the attribute 'd' has a mistake at \"L1 x\""},
        {PAGE("<rect width='4 furlongs' height='1'/>"), "'width'"},
        {PAGE("<g transform='spin(4)'/>"), "'transform'"},
        {PAGE("<g id='a'><use href='#a'/></g>"), "use themselves"},
        {PAGE("<circle r='1e30'/>"), "1e12"},
    };
    for (size_t i = 0; i < ZS_COUNT_OF(warnings); i++) {
        zs_save_text("a.svg", warnings[i][0]);
        zs_check_warning("return import_svg('a.svg'):extrude(1)", warnings[i][1]);
    }
    for (size_t i = 0; i < ZS_COUNT_OF(refusals); i++) {
        zs_save_text("a.svg", refusals[i][0]);
        zs_test_refusal("import_svg('a.svg')", NULL, refusals[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_and_shapes_are_drawn),
        cmocka_unit_test(transforms_and_units_place_them),
        cmocka_unit_test(what_is_not_painted_is_left_out),
        cmocka_unit_test(files_read_as_people_save_them),
        cmocka_unit_test(omissions_and_mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, zs_enter_scratch_folder, zs_leave_scratch_folder);
}
