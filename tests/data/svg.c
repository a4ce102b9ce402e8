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
        zs_scene *scene =
            zs_test_scene("return import_svg('a.svg', { crop = false }):extrude(999)", NULL);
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

#define STROKED(attributes, data)                                                                  \
    PAGE("<path fill='none' stroke='red' stroke-width='2' " attributes " d='" data "'/>")

static void strokes_have_caps_and_joins(void **state) {
    (void)state;
    static const probe probes[] = {
        {STROKED("", "M0 0H9"), 12, 5, 5},
        {STROKED("stroke-linecap='square'", "M0 0H9"), 13, 5, 5},
        {STROKED("stroke-linecap='round'", "M0 0H9"), 12, 4, 4},
        {STROKED("", "M0 0H9V9"), 13, -5, 5},
        {STROKED("", "M0 0H9V9"), 9, 0, -1},
        {STROKED("", "M9 0V9H0V0Z"), 13, -5, 5},
        {STROKED("stroke-linejoin='round'", "M0 0H9V9"), 12, -4, 4},
        {STROKED("stroke-linejoin='bevel'", "M0 0H9V9"), 10, -1, M_SQRT1_2},
        {STROKED("stroke-miterlimit='1.41'", "M9 9V0H0"), 10, -1, M_SQRT1_2},
        {STROKED("stroke-miterlimit='1.42'", "M9 9V0H0"), 10, -1, 0},
        {STROKED("stroke-linecap='round'", "M1 1z M9 9"), 9, 7, 9},
        {STROKED("stroke-linecap='square'", "M1 1h0"), 5, 6, 5},
        {STROKED("", "M0 0H9 M20 0h0"), 20, 0, 11},
        {STROKED("transform='scale(3 1)'", "M0 0V9"), 4, 4, 1},
        {STROKED("transform='scale(-3 1)' stroke-linecap='round'", "M0 0h0"), 0, 2, 1},
        {STROKED("transform='scale(3 1)' vector-effect='non-scaling-stroke'", "M0 0V9"), 4, 4,
         4 - 25.4 / 96},
        // A cap is square to the curve itself, and a cusp is round.
        {STROKED("", "M0 0C3 0 9 3 9 9"), -2, 0.9, 2},
        {STROKED("", "M0 0C8 8 0 8 8 0"), 4, 9, 2},
        // Bends that are tighter than the stroke is wide.
        {PAGE("<circle r='1' fill='none' stroke='red' stroke-width='8'/>"), 0.5, 0, -4.5},
        {STROKED("", "M.25 0A.25 .25 0 0 1 0 .25"), -0.3, -0.2, -0.2},
        {PAGE("<line x2='9' stroke='red' stroke-width='1em' font-size='4'/>"), 4, 3, 1},
    };
    check_probes(probes, ZS_COUNT_OF(probes));
    zs_save_text("a.svg", PAGE("<rect x='1' y='-5' width='3' height='4' stroke='red'/>"));
    zs_test_script("near(import_svg('a.svg'):at(6, 2), 1.5, 1e-5)");
    zs_test_script("near(import_svg('a.svg', { strokes = false }):at(6, 2), 2, 1e-5)");
}

static void strokes_have_dashes_and_markers(void **state) {
    (void)state;
#define MARKED(marker, attributes)                                                                 \
    PAGE("<marker id='m' " marker "><rect width='9' height='9'/></marker>"                         \
         "<path d='M0 0V20H20' fill='none' stroke-width='2' " attributes "='url(#m)'/>")
    static const probe probes[] = {
        {STROKED("stroke-dasharray='3,5'", "M0 0H20"), 7, 0, 1},
        {STROKED("stroke-dasharray='3'", "M0 0H20"), 10, 0, 1},
        {STROKED("stroke-dasharray='3 5' stroke-dashoffset='1'", "M0 0H20"), 4, 0, 2},
        {STROKED("stroke-dasharray='3 5' stroke-dashoffset='-2'", "M0 0H20"), 0, 0, 2},
        {STROKED("stroke-dasharray='1' pathLength='4'", "M0 0H20"), 7, 0, 2},
        {STROKED("stroke-dasharray='0 6' stroke-linecap='round'", "M0 0H20"), 12, 3, 2},
        {STROKED("stroke-dasharray='0 0'", "M0 0H20"), 9, 0, -1},
        {STROKED("stroke-dasharray='3 5'", "M0 0H4 M0 9H20"), 7, 9, 1},
        {STROKED("stroke-dasharray='9'", "M0 0H9V9"), 11, -1, 2},
        {STROKED("stroke-dasharray='8' stroke-dashoffset='4'", "M0 0H8V8H0Z"), -4, -5, 5},
        {PAGE("<circle r='4' fill='none' stroke='red' stroke-dasharray='6.2832 99'/>"), -2, 4, 2},
        {MARKED("", "marker-end"), 29, 30, 5},
        {MARKED("orient='auto' overflow='visible'", "marker-start"), -21, 22, 5},
        {MARKED("orient='auto-start-reverse' markerUnits='userSpaceOnUse'", "marker-start"), 6, -7,
         5},
        {MARKED("viewBox='0 0 6 6' refX='6' refY='6'", "marker-mid"), -9, 10, 5},
    };
    check_probes(probes, ZS_COUNT_OF(probes));
}

static void clip_paths_and_viewports_cut(void **state) {
    (void)state;
#define CLIPPED(clip, children, attributes)                                                        \
    PAGE("<clipPath id='d'><rect width='3' height='9'/></clipPath><clipPath id='c' " clip          \
         ">" children "</clipPath><rect width='9' height='9' clip-path='url(#c)' " attributes      \
         "/>")
    static const probe probes[] = {
        {CLIPPED("", "<circle r='4'/>", ""), 6, 8, 6},
        {CLIPPED("", "<circle r='4'/>", ""), -2, 1, 2},
        {CLIPPED("", SQUARE "<path d='M2 0V4H8V0'/>", ""), 4, 2, -2},
        {CLIPPED("", "<path clip-rule='evenodd' " NESTED "/>", ""), 4.5, 4.5, 1.5},
        {CLIPPED("fill='none' stroke='red' transform='scale(2)'", SQUARE, ""), 9, 4, 1},
        {CLIPPED("", SQUARE, "transform='translate(10)' stroke='red'"), 16, 2, 2},
        {CLIPPED("clipPathUnits='objectBoundingBox'", "<rect width='.5' height='1'/>", "x='10'"),
         16, 4, 1.5},
        {CLIPPED("clip-path='url(#d)'", SQUARE, ""), 6, 8, 5},
        {CLIPPED("", "<rect width='9' height='4' clip-path='url(#d)'/>", ""), 6, 8, 5},
        {CLIPPED("", "<rect x='-1e9' y='-1e9' width='2e9' height='1000000001.3'/>", ""), 4, 2.3, 1},
        {PAGE("<svg x='1' width='2' height='3'>" SQUARE "</svg>"), 6, 7, 5},
        {PAGE("<svg x='1' width='2' height='3' overflow='visible'>" SQUARE "</svg>"), 8, 8, 5},
        {PAGE("<symbol id='s' viewBox='0 0 4 4' preserveAspectRatio='xMinYMin slice'>" SQUARE
              "</symbol><use href='#s' width='8' height='2'/>"),
         11, 6, 5},
    };
    check_probes(probes, ZS_COUNT_OF(probes));
}

static void the_page_crops_the_drawing(void **state) {
    (void)state;
    static const char scene[] = "return import_svg('a.svg'):extrude(1)";
    zs_save_text("a.svg", PAGE("<rect y='-4' width='1e7' height='1.3'/>"));
    zs_test_script("near(import_svg('a.svg'):at(12, 8), 5, 1e-5)");
    zs_test_script("near(import_svg('a.svg'):at(4, 2), 0.7, 1e-5)");
    zs_check_warning(scene, "cut off");
    zs_save_text("a.svg", PAGE("<circle cx='4' cy='-4' r='4'/><circle cx='400' r='1'/>"));
    zs_check_warning(scene, "cut off");
    zs_save_text("a.svg", PAGE("<rect y='-9' width='9' height='9'/>"));
    zs_check_warning(scene, NULL);
    zs_save_text("a.svg", PAGE(SQUARE));
    zs_check_warning(scene, "is kept");
}

static void styles_cascade(void **state) {
    (void)state;
// The rules must leave out the larger square alone.
#define RULED(rules)                                                                               \
    {                                                                                              \
        PAGE("<style>" rules "</style><g id='g'><a>" SQUARE "<desc/><rect class='x y' width='9' "  \
             "height='9' lang='en-GB' style='opacity:1'/></a></g>"),                               \
            6, 2, 2                                                                                \
    }
    static const probe probes[] = {
        RULED("#g .x{fill:none} g>rect{fill:none}"),
        RULED("desc+rect{display:none}"),
        RULED("rect~rect{fill:none}"),
        RULED("rect:not(:first-child){fill:none} rect:hover{fill:none}"),
        RULED("[lang|=en][width='9']:last-child{fill:none}"),
        RULED(".y{opacity:0 !important}"),
        RULED("@media print{*{fill:none}} @media screen{.x{fill:none}} a{content:'}'}"),
        RULED(":root{--a:var(--b);--b:none} .x{--b:red;fill:var(--a)}"),
        RULED(".x{fill:var(--gone,var(--too,none))}"),
        RULED(".x{fill:url(#gone) none}"),
        RULED("g{color:hsl(9 9% 9% / 0)} .x{fill:currentColor}"),
        RULED(".x{width:1px;height:1px}"),
        RULED(".x{transform:scale(.1) translateX(5px)}"),
        {PAGE("<g font-size='2'><rect style='font:bold 150%/2 a' width='2em' height='1'/></g>"), 7,
         0, 1},
        {PAGE("<g transform='scale(2)' transform-origin='1 1'>" SQUARE "</g>"), -2, 2, 1},
        {PAGE("<rect x='4' width='4' height='2' style='transform:rotate(.25turn);"
              "transform-box:fill-box;transform-origin:bottom right'/>"),
         13, 6, 5},
        {PAGE("<path style='d:path(\"M0 0H4V4H0\")'/>"), 6, 2, 2},
        {PAGE("<switch><circle systemLanguage='de' r='9'/><circle requiredExtensions='a' r='9'/>"
              "<circle systemLanguage='de, en-US' r='2'/><circle r='9'/></switch>"),
         3, 0, 1},
        {PAGE("<linearGradient id='g'/><circle r='9' fill='url(#g)'/>" SQUARE), 6, 2, 2},
        {"<svg style='width:8mm;height:8mm' viewBox='0 0 4 4'>" SQUARE "</svg>", 9, -4, 1},
        {"<svg width='8mm' style='width:100%' viewBox='0 0 4 4'>" SQUARE "</svg>", 9, -4, 1},
    };
    check_probes(probes, ZS_COUNT_OF(probes));
}

// Each row of tiles is cut in other places, and each tile's numbers are rounded on their own.
static void shapes_that_touch_have_no_edge_between_them(void **state) {
    (void)state;
    for (int turn = 0; turn < 90; turn += 7) {
        zs_text text = {0};
        zs_text_add(&text, "<svg width='60mm' height='60mm' viewBox='-30 -30 60 60'>");
        for (int row = 0; row < 4; row++) {
            int count = 2 + (row * row + turn) % 3;
            for (int i = 0; i < count; i++) {
                double x = 40.0 * i / count - 20;
                zs_text_format(
                    &text,
                    "<rect transform='rotate(%.3f) translate(%.3f %d)' width='%.3f' height='10'/>",
                    turn + 0.001 * (i % 2), x, 10 * row - 20, 40.0 / count);
            }
        }
        zs_text_add(&text, "</svg>");
        zs_save_text("a.svg", text.bytes);
        zs_text_free(&text);
        zs_test_script("near(import_svg('a.svg'):at(30, 30), -20, 2e-3)");
    }
    static const probe probes[] = {
        {PAGE("<circle r='5' transform='rotate(.5)'/>"
              "<circle r='7' fill='none' stroke='red' stroke-width='4'/>"),
         0, 0, -9},
        {PAGE(SQUARE "<rect x='4.01' width='4' height='4'/>"), 4.005, 2, 0.005},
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
        {PAGE(SQUARE "<image/>"), "images"},
        {PAGE("<g clip-path='url(#c)'>" SQUARE "</g>"), "clip"},
        {PAGE("<clipPath id='c' clip-path='url(#c)'>" SQUARE
              "</clipPath><g clip-path='url(#c)'>" SQUARE "</g>"),
         "names itself"},
        {PAGE("<clipPath id='c'><text>a</text></clipPath><g clip-path='url(#c)'>" SQUARE "</g>"),
         "text"},
        {PAGE("<g display='none'><clipPath id='c'>" SQUARE
              "</clipPath></g><g clip-path='url(#c)'>" SQUARE "</g>"),
         "display: none"},
        {PAGE("<g style='mask:url(#m)'>" SQUARE "</g>"), "masks"},
        {PAGE("<g filter='blur(1px)'>" SQUARE "</g>"), "filters"},
        {PAGE("<pattern id='p'/><g fill='url(#p)'>" SQUARE "</g>"), "patterns"},
        {PAGE("<linearGradient id='g'><stop/><stop stop-opacity='0'/></linearGradient><g "
              "fill='url(#g)'>" SQUARE "</g>"),
         "fade out"},
        {PAGE("<g opacity='.1'><g fill-opacity='10%'>" SQUARE "</g></g>"), "nearly clear"},
        {PAGE("<g><set attributeName='opacity' to='0'/>" SQUARE "</g>"), "animations"},
        {PAGE("<style>@import 'a.css';</style>" SQUARE), "other files"},
        {"<?xml-stylesheet href='a.css'?>" PAGE(SQUARE), "other files"},
        {PAGE("<rect width='2ex' height='1'/>"), "guessed"},
        {"<svg><rect width='50%' height='1'/></svg>", "guessed"},
        {PAGE("\n<g stroke='null'>" SQUARE "</g>"), "stroke \"null\" on line 2"},
        {PAGE("<g style='--a:var(--b);--b:var(--a);fill:var(--a)'>" SQUARE "</g>"), "var(--a)"},
        {PAGE("<g style='rotate:9deg'>" SQUARE "</g>"), "rotate \"9deg\""},
        {PAGE("<path d='M0 0H4L1 x' fill='none' stroke='red'/>"), "d \"L1 x\""},
        {PAGE(SQUARE "<use href='other.svg#a'/>"), "<use>"},
        {PAGE("<style>rect:nth-child(2), g:has(a) { fill: none }</style>" SQUARE), "not known (2)"},
        {PAGE("<style>@media (min-width: 9px) { * { fill: none } }</style>" SQUARE), "not known"},
        {PAGE("<g style='transform: rotateY(9deg)'>" SQUARE "</g>"), "rotateY"},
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
        zs_check_warning("return import_svg('a.svg', { crop = false }):extrude(1)", warnings[i][1]);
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
        cmocka_unit_test(strokes_have_caps_and_joins),
        cmocka_unit_test(strokes_have_dashes_and_markers),
        cmocka_unit_test(clip_paths_and_viewports_cut),
        cmocka_unit_test(the_page_crops_the_drawing),
        cmocka_unit_test(styles_cascade),
        cmocka_unit_test(shapes_that_touch_have_no_edge_between_them),
        cmocka_unit_test(files_read_as_people_save_them),
        cmocka_unit_test(omissions_and_mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, zs_enter_scratch_folder, zs_leave_scratch_folder);
}
