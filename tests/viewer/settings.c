#include <stdlib.h>

#include "support/check.h"
#include "viewer/session/settings.h"

static void a_name_has_one_value(void **state) {
    (void)state;
    settings list = {0};
    assert_true(settings_assign(&list, "wall_height=9"));
    assert_true(settings_set(&list, "wall", "3"));
    assert_true(settings_assign(&list, "wall=a=b"));
    assert_int_equal(list.count, 2);
    assert_string_equal(settings_get(&list, "wall"), "a=b");
    settings_unset(&list, "wall");
    assert_null(settings_get(&list, "wall"));
    assert_string_equal(settings_get(&list, "wall_height"), "9");
    settings_free(&list);
}

static void flags_are_safe_to_paste(void **state) {
    (void)state;
    settings list = {0};
    assert_true(settings_set(&list, "wall", "-2.5"));
    assert_true(settings_set(&list, "label", "it's $5"));
    char *flags = settings_as_flags(&list, NULL);
    assert_string_equal(flags, "--set wall=-2.5 --set 'label=it'\\''s $5'");
    free(flags);
    settings_free(&list);
}

static void edits_can_be_undone_and_redone(void **state) {
    (void)state;
    settings list = {0};
    history steps = {0};
    assert_true(history_commit(&steps, &list));
    assert_true(settings_set(&list, "wall", "2") && history_commit(&steps, &list));
    assert_true(settings_set(&list, "wall", "4") && history_commit(&steps, &list));
    assert_true(history_commit(&steps, &list));

    assert_true(history_undo(&steps, &list));
    assert_string_equal(settings_get(&list, "wall"), "2");
    assert_true(history_undo(&steps, &list));
    assert_int_equal(list.count, 0);
    assert_false(history_undo(&steps, &list));
    assert_true(history_redo(&steps, &list));
    assert_string_equal(settings_get(&list, "wall"), "2");

    assert_true(settings_set(&list, "wall", "5") && history_commit(&steps, &list));
    assert_false(history_redo(&steps, &list));
    assert_true(history_undo(&steps, &list));
    assert_string_equal(settings_get(&list, "wall"), "2");
    history_free(&steps);
    settings_free(&list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_has_one_value),
        cmocka_unit_test(flags_are_safe_to_paste),
        cmocka_unit_test(edits_can_be_undone_and_redone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
