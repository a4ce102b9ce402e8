// These need the DejaVu fonts.
#include <stdlib.h>

#include "checks.h"
#include "engine/base/array.h"
#include "engine/base/file.h"
#include "engine/geometry/sketch/font.h"

#include FT_TRUETYPE_TABLES_H

#define BOUNDS "local function bounds(...) return text(...):extrude(1):bounds() end\n"

static void size_and_alignment_are_as_asked(void **state) {
    (void)state;
    zs_test_script(BOUNDS
                   "local h = bounds('HE', { size = 6 })\n"
                   "near(h.size.y, 6, 1e-5) near(h.center.x, 0, 1e-5) near(h.center.y, 0, 1e-5)\n"
                   "local left = bounds('HE', { align = 'left', baseline = true })\n"
                   "near(left.low.x, 1, 1) near(left.low.y, 0)\n"
                   "near(bounds('HE', { align = 'right' }).high.x, -1, 1)\n"
                   "near(bounds('HE', { size = 6, spacing = 2 }).size.x, h.size.x + 2, 1e-5)\n"
                   "local lines = bounds('H\\r\\n\\nH\\n', { line_height = 12 })\n"
                   "near(lines.size.y, 34, 1e-5) near(lines.center.y, 0, 1e-5)");
}

static void pairs_are_kerned_and_accents_composed(void **state) {
    (void)state;
    zs_test_script(BOUNDS
                   "assert(bounds('AV').size.x < bounds('A').size.x + bounds('V').size.x - 0.3)\n"
                   "near(bounds('e\\u{301}').high.y, bounds('é').high.y)\n"
                   "near(bounds('a\\tb').size.x, bounds('a b').size.x)");
}

static void overlapping_letters_are_one_area(void **state) {
    (void)state;
    zs_test_script(BOUNDS "local stem = bounds('I').size.x\n"
                          "local options = { spacing = stem / 2 - (bounds('II').size.x - stem) }\n"
                          "near(text('II', options):at(0, 0), -0.75 * stem, 1e-5)");
    zs_test_script(BOUNDS
                   "local lines = text('I\\nI\\n\\nI', { line_height = 9.5, baseline = true })\n"
                   "for _, y in ipairs { 5, 0.25, -23 } do near(lines:at(0, y), "
                   "-bounds('I').size.x / 2, 1e-5) end\n"
                   "near(lines:at(0, -14), 4.5, 1e-5)");
    zs_check_forms("return text('Bg&\\n8@', { spacing = -3 }):extrude(1)");
    static const char word[] = "return text('BOi'):extrude(2)";
    zs_scene *scene = zs_test_scene(word, NULL);
    zs_check_solid(word, zs_test_volume(scene->shape, 40), 3, 2);
    zs_scene_destroy(scene);
}

// `same` compares two shapes' fields outside them, where overlapping pieces make no difference.
// `row` sets pieces one by one from the left, each where the advances of those before it end.
#define SAME                                                                                       \
    BOUNDS                                                                                         \
    "local function left(s, more) more = more or {}\n"                                             \
    "  more.align, more.baseline = more.align or 'left', true return text(s, more) end\n"          \
    "local function same(a, b)\n"                                                                  \
    "  for x = -60, 90, 0.7 do for y = -19, 9, 4 do\n"                                             \
    "    near(math.max(a:at(x, y), 0), math.max(b:at(x, y), 0), 1e-4) end end\n"                   \
    "end\n"                                                                                        \
    "local function row(pieces, spacing)\n"                                                        \
    "  local all, x = {}, 0\n"                                                                     \
    "  for i, s in ipairs(pieces) do\n"                                                            \
    "    all[i] = left(s):move(x, 0)\n"                                                            \
    "    x = x + bounds(s, { align = 'left' }).low.x - bounds(s, { align = 'right' }).low.x\n"     \
    "    x = x + (spacing or 0)\n"                                                                 \
    "  end\n"                                                                                      \
    "  return union(all), x - (spacing or 0)\n"                                                    \
    "end\n"                                                                                        \
    "local alef, bet, beh, arabic_alef = '\\u{5D0}', '\\u{5D1}', '\\u{628}', '\\u{627}'\n"         \
    "local first_beh, middle_beh, last_beh = '\\u{FE91}', '\\u{FE92}', '\\u{FE90}'\n"

static void mixed_directions_come_in_reading_order(void **state) {
    (void)state;
    zs_test_script(SAME
                   "same(left(alef .. bet .. ' 25'), row { '2', '5 ', bet, alef })\n"
                   "same(left('H ' .. alef .. bet .. ' E'), row { 'H ', bet, alef, ' E' })\n"
                   "same(left(alef .. ' HE ' .. bet .. '!'), row { '!', bet, ' HE ', alef })\n"
                   "same(left(alef .. '(' .. bet .. ']'), row { '[', bet, ')', alef })\n"
                   "same(left(alef .. ' (HE)'), row { '(HE) ', alef })\n"
                   "same(left('\\u{200F}H ' .. alef), row { alef, ' H' })\n"
                   "same(left('H ' .. beh:rep(3)), row { 'H ', last_beh, middle_beh, first_beh })\n"
                   "same(left(alef .. beh:rep(2)), row { last_beh, first_beh, alef })");
}

static void each_line_has_its_own_direction(void **state) {
    (void)state;
    zs_test_script(SAME "local lines = alef .. ' 25\\nH ' .. alef .. bet\n"
                        "local upper, upper_width = row { '25 ', alef }\n"
                        "local lower, lower_width = row { 'H ', bet, alef }\n"
                        "same(left(lines, { line_height = 15 }), upper + lower:move(0, -15))\n"
                        "same(left(lines, { line_height = 15, align = 'right' }),\n"
                        "     upper:move(-upper_width, 0) + lower:move(-lower_width, -15))");
}

static void spacing_parts_only_letters_that_do_not_join(void **state) {
    (void)state;
    zs_test_script(SAME "local wide = { spacing = 2 }\n"
                        "same(left(alef .. bet .. '25', wide), row({ '2', '5', bet, alef }, 2))\n"
                        "same(left('H\\u{200E}E', wide), row({ 'H', 'E' }, 2))\n"
                        "local joined = beh .. '\\u{64E}' .. beh .. arabic_alef\n"
                        "same(left('H' .. joined .. beh, wide), row({ 'H', beh, joined }, 2))");
}

static void faces_are_found_by_their_own_names(void **state) {
    (void)state;
    static const char *const names[][2] = {
        {"DejaVuSans-Bold", "DejaVuSans-Bold"},
        {"dejavu serif bold", "DejaVuSerif-Bold"},
        {"DejaVuSansMono", "DejaVuSansMono"},
        {":fullname=DejaVu Serif Bold", "DejaVuSerif-Bold"},
        {":postscriptname=DejaVuSansMono-Bold", "DejaVuSansMono-Bold"},
        {"DejaVuSerif-Bold:regular", "DejaVuSerif"},
        {"DejaVuSerif-Regular", "DejaVuSerif"},
        {"DejaVu Serif:style=Regular", "DejaVuSerif"},
        {"DejaVu Serif:book", "DejaVuSerif"},
        {"DejaVu Serif-12:bold", "DejaVuSerif-Bold"},
    };
    zs_font_list list = {0};
    for (size_t i = 0; i < ZS_COUNT_OF(names); i++) {
        zs_font font = {0};
        assert_true(zs_font_find(&list, names[i][0], &font, NULL));
        assert_string_equal(FT_Get_Postscript_Name(font.face), names[i][1]);
        assert_false(font.is_substitute || font.lacks_style);
        zs_font_close(&font);
    }
    zs_font_list_free(&list);
}

static void a_style_that_is_not_installed_is_noticed(void **state) {
    (void)state;
    static const char *const names[] = {
        "DejaVu Serif:style=Heavy", "DejaVu Serif:black",    "DejaVu Serif:light",
        "DejaVu Serif:blod",        "DejaVu Serif:expanded", "DejaVuSerif-Black",
    };
    zs_font_list list = {0};
    for (size_t i = 0; i < ZS_COUNT_OF(names); i++) {
        zs_font font = {0};
        assert_true(zs_font_find(&list, names[i], &font, NULL));
        assert_true(font.lacks_style && !font.is_substitute);
        zs_font_close(&font);
    }
    zs_font_list_free(&list);
    zs_check_warning("return text('a', { font = 'DejaVu Serif:black' }):extrude(1)",
                     "not installed, so DejaVu Serif Bold is used");
    zs_check_warning("return text('a', { font = ':fullname=No Such' }):extrude(1)",
                     "not installed");
    zs_check_warning("return text('a', { font = 'sans-serif:bold' }):extrude(1)", NULL);
}

static void fonts_come_from_the_system_or_a_file(void **state) {
    (void)state;
    zs_font_list list = {0};
    zs_font font = {0};
    assert_true(zs_font_find(&list, "DejaVu Sans:bold", &font, NULL));
    FT_ULong size = 0;
    assert_int_equal(FT_Load_Sfnt_Table(font.face, 0, 0, NULL, &size),
                     0); // Tag 0 is the whole file.
    FT_Byte *bytes = malloc(size);
    assert_int_equal(FT_Load_Sfnt_Table(font.face, 0, 0, bytes, &size), 0);
    assert_true(zs_file_write("bold.TTF", bytes, size, NULL));
    free(bytes);
    zs_font_close(&font);
    zs_font_list_free(&list);
    zs_test_script(BOUNDS "local bold = bounds('I', { font = 'bold.TTF' }).size.x\n"
                          "near(bounds('I', { font = 'dejavusans:bold' }).size.x, bold)\n"
                          "assert(bold > 1.5 * bounds('I').size.x)");
}

static void what_is_missing_is_named(void **state) {
    (void)state;
    zs_check_warning("return text('a', { font = 'monospace' }):extrude(1)", NULL);
    zs_check_warning("return text(' '):extrude(1) + box(1)", NULL);
    zs_check_warning("return text('a\\u{10FFF0}\\u{10FFF0}'):extrude(1)", "no glyph for U+10FFF0");
    zs_check_warning("return text('a', { font = 'No Such Face' }):extrude(1)", "not installed");
    zs_save_text("bad.ttf", "not a font");
    zs_test_refusal("text('a', { font = 'bad.ttf' })", NULL, "not a font");
    zs_test_refusal("text('a', { font = '../other.ttf' })", NULL, "outside the scene's folder");
    zs_test_refusal("text('caf\\xe9')", NULL, "not UTF-8");
    zs_test_refusal("text(('()'):rep(40000))", NULL, "a line is over the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_and_alignment_are_as_asked),
        cmocka_unit_test(pairs_are_kerned_and_accents_composed),
        cmocka_unit_test(overlapping_letters_are_one_area),
        cmocka_unit_test(mixed_directions_come_in_reading_order),
        cmocka_unit_test(each_line_has_its_own_direction),
        cmocka_unit_test(spacing_parts_only_letters_that_do_not_join),
        cmocka_unit_test(faces_are_found_by_their_own_names),
        cmocka_unit_test(a_style_that_is_not_installed_is_noticed),
        cmocka_unit_test(fonts_come_from_the_system_or_a_file),
        cmocka_unit_test(what_is_missing_is_named),
    };
    return cmocka_run_group_tests(tests, zs_enter_scratch_folder, zs_leave_scratch_folder);
}
