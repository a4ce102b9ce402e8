// These need the DejaVu fonts.
#include <stdlib.h>

#include "checks.h"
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
    zs_check_forms("return text('Bg&\\n8@', { spacing = -3 }):extrude(1)");
    static const char word[] = "return text('BOi'):extrude(2)";
    zs_scene *scene = zs_test_scene(word, NULL);
    zs_check_solid(word, zs_test_volume(scene->shape, 40), 3, 2);
    zs_scene_destroy(scene);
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
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(size_and_alignment_are_as_asked),
        cmocka_unit_test(pairs_are_kerned_and_accents_composed),
        cmocka_unit_test(overlapping_letters_are_one_area),
        cmocka_unit_test(fonts_come_from_the_system_or_a_file),
        cmocka_unit_test(what_is_missing_is_named),
    };
    return cmocka_run_group_tests(tests, zs_enter_scratch_folder, zs_leave_scratch_folder);
}
