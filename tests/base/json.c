#include "engine/base/json.h"

#include <stdlib.h>

#include "support/check.h"

static int countdown; // The allocation that finds this at 1 fails.

static void *allocate(size_t size) {
    return countdown-- == 1 ? NULL : malloc(size);
}

static char *print_sample(void) {
    cJSON *root = cJSON_CreateObject();
    cJSON *list = zs_json_add_array(root, "caf\xe9");
    zs_json_add_string(list, NULL, "\xc3\xa9\xff\"\n\xe2\x82");
    zs_json_add_string(list, NULL, "\xc0\x80 \xed\xa0\x80 \xf4\x90\x80\x80 \xf0\x9f\x98\x80");
    zs_json_add_count(zs_json_add_object(list, NULL), "n", UINT32_MAX);
    char *text = cJSON_PrintUnformatted(root);
    cJSON_Delete(root);
    return text;
}

static void names_and_strings_become_utf8(void **state) {
    (void)state;
    char *text = print_sample();
    assert_string_equal(text, "{\"caf?\":[\"\xc3\xa9?\\\"\\n??\","
                              "\"?? ??? ???? \xf0\x9f\x98\x80\",{\"n\":4294967295}]}");
    cJSON_free(text);
}

static void a_tree_that_lacks_a_member_is_not_printed(void **state) {
    (void)state;
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
    countdown = 0;
    cJSON_free(print_sample());
    int total = -countdown;
    assert_true(total > 0);
    for (int failing = 1; failing <= total; failing++) {
        countdown = failing;
        assert_null(print_sample());
    }
    cJSON_InitHooks(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_and_strings_become_utf8),
        cmocka_unit_test(a_tree_that_lacks_a_member_is_not_printed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
