#include "support/scenes.h"

static void traced_functions_agree_with_plain_lua(void **state) {
    (void)state;
    zs_test_script(
        "for _, text in ipairs {\n"
        "  'x + y - z', '2 - x', 'x - 2', '3 * x / 4', '5 / y', '-x * x', 'x % 0.3', 'x % y',\n"
        "  '7 % y', 'x // 0.4', 'x ^ 2', 'x ^ 7', 'y ^ -3', 'x ^ 0', 'x ^ 3.0', 'x ^ 2.0',\n"
        "  'math.abs(x) ^ 2.5', '2 ^ x', 'math.abs(x) ^ y', 'math.pow(x, 4)', '3',\n"
        "  'math.min(x, y, z, 0.5)', 'math.max(1, x)', 'math.min(math.huge, x)',\n"
        "  'math.floor(x) + math.ceil(y) * math.round(z)', 'math.sqrt(x * x + 1)',\n"
        "  'math.sin(x) + math.cos(y) * math.tan(z)', 'math.asin(x / 3) - math.acos(y / 3)',\n"
        "  'math.atan(x)', 'math.atan(y, x)', 'math.atan2(1, x)', 'math.exp(x)',\n"
        "  'math.log(x + 3)', 'math.log(x + 3, 2)', 'math.log10(x + 3)', 'math.fmod(x, y)',\n"
        "  'math.modf(x) * 10 + select(2, math.modf(x))', 'math.rad(x) + math.deg(y)',\n"
        "  'math.sinh(x) + math.cosh(y) * math.tanh(z)', 'select_if(x - y, z, 2)',\n"
        "  'select_if(1 < 2, x, y)', 'box(1):move(1, 0, 0):at(z, 2 * x, 0.25)',\n"
        "} do\n"
        "  local f = load('return function(x, y, z) return ' .. text .. ' end')()\n"
        "  local shape = implicit(f)\n"
        "  for _ = 1, 20 do\n"
        "    local x, y, z = 4 * math.random() - 2, 4 * math.random() - 2, 4 * math.random() - 2\n"
        "    local want = f(x, y, z)\n"
        "    assert(math.abs(shape:at(x, y, z) - want) < 1e-9 * (1 + math.abs(want)), text)\n"
        "  end\n"
        "end");
}

static void undefined_places_are_outside(void **state) {
    (void)state;
    zs_test_script("assert(implicit(function(x) return -math.sqrt(x) end):at(-1, 0, 0) > 0)\n"
                   "assert(implicit(function(x) return -x ^ 0.5 end):at(-1, 0, 0) > 0)\n"
                   "assert(implicit(function(x) return math.min(-1, math.log(x)) end)"
                   ":at(-1, 0, 0) > 0)\n"
                   "near(implicit(function(x) return x ^ 1.5 end):at(0, 0, 0), 0)");
}

static void what_cannot_be_traced_is_refused(void **state) {
    (void)state;
    zs_test_refusal("return implicit(function(x)\nif x < 0 then return 1 end end)", NULL,
                    "test.lua:2: a formula is traced once for all points, so it cannot branch on "
                    "x, y or z; use math.min, math.max or select_if");
    zs_test_refusal("return implicit(function(x, y) return x == y and 1 or 2 end)", NULL, "branch");
    zs_test_refusal("return implicit(function() end)", NULL, "returns nothing");
    zs_test_refusal("return implicit(function() return box(1) end)", NULL, "shape:at(x, y, z)");
    zs_test_refusal("return implicit(function(x) return sphere(x) end)", NULL, "depends on x");
    zs_test_refusal("local kept implicit(function(x) kept = x return x end)\n"
                    "return implicit(function(x) return x + kept end)",
                    NULL, "outside its own function");
    zs_test_refusal("return implicit(box(1))", NULL, "must be a function");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traced_functions_agree_with_plain_lua),
        cmocka_unit_test(undefined_places_are_outside),
        cmocka_unit_test(what_cannot_be_traced_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
