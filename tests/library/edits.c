// A scene that is loaded through a memo is the same as one that is loaded afresh, edit after edit.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "engine/base/parallel.h"
#include "engine/base/text.h"
#include "library/handles.h"
#include "support/backends.h"
#include "support/check.h"
#include "support/random_tree.h"

static char folder[] = "/tmp/zeroset-test-XXXXXX";
static zs_device *device;

// In place, and with the time stamp that every version has.
static void write_file(const char *name, const char *text) {
    FILE *file = fopen(name, "w");
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
    assert_int_equal(utimensat(AT_FDCWD, name, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
}

static void note(void *account, const char *line) {
    zs_text_format(account, "%s\n", line);
}

static void note_bytes(zs_text *account, const char *what, const void *bytes, size_t size) {
    zs_text_format(account, "%s %zu %llx\n", what, size,
                   (unsigned long long)zs_digest_of(bytes, size).halves[0]);
}

static void note_solid(zs_text *account, zs_solid *solid) {
    const zs_program *program = zs_field_describe(solid->whole).program;
#define NOTE(array)                                                                                \
    note_bytes(account, #array, program->array.items,                                              \
               program->array.count * sizeof *program->array.items)
    NOTE(statements);
    NOTE(arguments);
    NOTE(segments);
    NOTE(color_rules);
    NOTE(locations);
    NOTE(units);
    NOTE(live_values);
    NOTE(stages);
    zs_text_format(account, "lipschitz %a\n", program->lipschitz_estimate);
    for (uint32_t i = 0; i < program->statements.count; i++) {
        zs_text_format(account, "%d ", zs_program_node(program, i)->source.line);
    }
    float points[3 * 64];
    float values[64];
    uint64_t state = 1;
    for (size_t i = 0; i < ZS_COUNT_OF(points); i++) {
        points[i] = (float)zs_random_between(&state, -5, 5);
    }
    assert_true(zs_solid_evaluate(solid, points, ZS_COUNT_OF(values), values, NULL, NULL));
    note_bytes(account, "values", values, sizeof values);
}

// All that can be seen of one load. The model and the solid are NULL if it failed.
typedef struct loading {
    zs_text account;
    zs_model *model;
    zs_solid *solid;
} loading;

static loading load(const char *text, zs_load_options options, uint32_t split) {
    loading made = {0};
    zs_listener listener = {sizeof listener, .warning = note, .print = note, .read = note,
                            .user = &made.account};
    options.size = sizeof options;
    options.listener = &listener;
    zs_error error;
    made.model = zs_model_run(text, "test.lua", &options, &error);
    if (!made.model) {
        note(&made.account, error.message);
        return made;
    }
    for (size_t i = 0; zs_model_input_path(made.model, i); i++) {
        zs_text_format(&made.account, "input %s\n", zs_model_input_path(made.model, i));
    }
    const zs_tree *tree = made.model->scene->tree;
    zs_text_format(&made.account, "%u nodes, %zu bytes left\n", zs_tree_next_id(tree),
                   zs_tree_bytes_left(tree));
    zs_box bounds;
    assert_true(zs_model_bounds(made.model, &bounds, NULL));
    note_bytes(&made.account, "bounds", &bounds, sizeof bounds);
    zs_solid_options solid = {sizeof solid, .evaluator = "interpreted", .split = split};
    made.solid = zs_solid_create(device, made.model, &solid, NULL);
    assert_non_null(made.solid);
    note_solid(&made.account, made.solid);
    return made;
}

static void unload(loading *old) {
    zs_solid_destroy(old->solid);
    zs_model_destroy(old->model);
    zs_text_free(&old->account);
    *old = (loading){0};
}

// Replaces `shown` as the viewer does: the old solid lives until the new one is made.
static bool reload(loading *shown, const char *text, zs_load_options options, uint32_t split) {
    loading kept = load(text, options, split);
    options.memo = NULL;
    loading fresh = load(text, options, split);
    assert_string_equal(kept.account.bytes, fresh.account.bytes);
    unload(&fresh);
    unload(shown);
    *shown = kept;
    return kept.model != NULL;
}

// Each $ is one knob, which stands for one of the choices that follow it, up to the next $.
static const char *const TEMPLATE =
    "$|\n|local unused = sphere(1)\n$"
    "local mesh = import_mesh('part.obj', { tolerance = $0|0|0.3$ })\n"
    "pcall(import_mesh, '$part.obj|missing.obj|part.svg$')\n"
    "local cut = sphere($1|1.25$):move($0|1|0.5$, 0, 0)$|:rotate('z', "
    "0)|:scale(2)|:color('#f00')$\n"
    "local far = (box(3) $-|+$ cut):redistance { tolerance = $0.3|0.4$ }\n"
    "local flat = (circle($1|2$) + circle(1):move(1, 0)):redistance { tolerance = 0.1 }\n"
    "local outline = polygon { { 0, 0 }, { 1, 0 }, { 0, $1|1.5$$|, radius = 2|, radius = 3$ } }\n"
    "local pipe = sweep(outline, { { 0, 0, 0 }, { 0, 0, 2 }, { $2|0.1$, 0, $2|0$ } })\n"
    "local lift = $1|2$\n"
    "local last = $ { 0, 0, 2 }|setmetatable({ 0, 0, lift }, {})|{ 0, 0, lift }$\n"
    "local gem = hull { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, last }\n"
    "local balls = { blend = $0.1|0.2|0.3$ }\n"
    "for i = 1, $20|20|21$ do balls[i] = sphere(0.2):move(i / 5, $0|1$, 0) end\n"
    "print(cut:bounds().high[1])\n"
    "return union { mesh, $mesh|import_mesh('part.obj')|import_mesh('part.obj', { thickness = 1 "
    "})$:move(2, 0, 0), far:shell($0.2|0.3$), "
    "gem,\n"
    "  flat:extrude(1), pipe, union(balls), cut, import_svg('part.svg'):extrude($1|2$),\n"
    "  metaballs { { 0, 0, 0, 1 }, { 1, 1, 0, $1|0.5$ }, blend = $1|2$ },\n"
    "  heightmap({ { 0, 1 }, { 1, $0|0.5$ } }, { size = 3, height = 1, invert = $true|false$ }),\n"
    "  import_vm('$part.vm|./part.vm$'), $import_vm('part.vm')|sphere(1)$:move(0, 0, 1),\n"
    "  sphere(1):$move(0, 0, 0)|rotate('x', 30)|scale(0.5)$ }";

enum {
    MOST_KNOBS = 64
};

// `part` picks among the choices between bars.
static void add_choice(zs_text *text, const char *choices, size_t length, double part) {
    int count = 1;
    for (size_t i = 0; i < length; i++) {
        count += choices[i] == '|';
    }
    for (int skipped = 0; skipped < (int)(part * count); skipped++) {
        choices = strchr(choices, '|') + 1;
    }
    zs_text_append(text, choices, strcspn(choices, "|$"));
}

// Returns how many knobs it took.
static int fill_in(zs_text *text, const char *pattern, const double *knobs) {
    int count = 0;
    for (bool is_knob = false; *pattern; is_knob = !is_knob) {
        size_t length = strcspn(pattern, "$");
        if (is_knob) {
            add_choice(text, pattern, length, knobs[count++]);
        } else {
            zs_text_append(text, pattern, length);
        }
        pattern += length + (pattern[length] == '$');
    }
    return count;
}

// Every version of a file has the same size. Some warn, and one is refused.
static int write_files(const double *knobs) {
    static const char *const files[][2] = {
        {"part.obj", "v 0 0 0\nv $2|3$ 0 0\nv 0 2 0\nv 0 0 2\n"
                     "f 1 3 2\nf 1 2 4\nf 1 4 3\n$f 2 3 4|f 2 3 4|f 2 4 3|# 2 3 4|f 2 3 9$\n"},
        {"part.svg", "<svg xmlns='http://www.w3.org/2000/svg'><rect width='$8|9$' height='5'/>"
                     "<$text|desc$/></svg>"},
        {"part.vm", "x var-x\ny var-y\nz var-z\nunused neg x\nr const $1|2$\nx abs x\ny abs y\n"
                    "z abs z\n$\na add x y|a add x y\n|a max x y\n$\na max a z\na sub a r\n"},
    };
    int count = 0;
    for (size_t i = 0; i < ZS_COUNT_OF(files); i++) {
        zs_text text = {0};
        count += fill_in(&text, files[i][1], knobs + count);
        write_file(files[i][0], text.bytes);
        zs_text_free(&text);
    }
    return count;
}

static zs_load_options random_limits(uint64_t *random) {
    zs_load_options options = {0};
    double which = zs_random_between(random, 0, 12);
    options.node_limit = which < 1 ? (uint64_t)zs_random_between(random, 1, 8) : 0;
    options.file_limit = which > 11 ? (size_t)zs_random_between(random, 40, 120) : 0;
    return options;
}

static void edit_at_random(uint64_t seed, size_t budget, int edits) {
    zs_memo *memo = zs_memo_create(budget, NULL);
    double knobs[MOST_KNOBS] = {0};
    loading shown = {0};
    int loaded = 0;
    for (int edit = 0; edit < edits; edit++) {
        zs_text text = {0};
        int count = write_files(knobs);
        count += fill_in(&text, TEMPLATE, knobs + count);
        zs_load_options options = random_limits(&seed);
        options.memo = memo;
        loaded += reload(&shown, text.bytes, options, knobs[count] < 0.5 ? 0 : 5);
        zs_text_free(&text);
        assert_true(budget == 0 || zs_memo_describe(memo).bytes <= budget);
        for (int turned = 0; turned < 3; turned++) {
            knobs[(int)zs_random_between(&seed, 0, count + 0.99)] =
                zs_random_between(&seed, 0, 0.99);
        }
    }
    assert_true(loaded > edits / 3 && zs_memo_describe(memo).found > (uint64_t)edits);
    zs_memo_destroy(memo);
    unload(&shown);
}

static void random_edits_change_nothing(void **state) {
    (void)state;
    edit_at_random(1, 0, 60);
    edit_at_random(2, 60000, 20);
}

// The tables are large enough to be copied within a GPU.
static const char *large_scene(char text[512], int balls, double nudge, int slope) {
    snprintf(text, 512,
             "local function relief(slope) local rows = {}\n"
             "  for y = 1, 260 do rows[y] = {}\n"
             "    for x = 1, 260 do rows[y][x] = (slope * x + y) %% 9 / 9 end end\n"
             "  return heightmap(rows, { size = 9, height = 2 }) end\n"
             "local all = { relief(1), relief(%d):move(0, 0, -4) }\n"
             "for i = 1, %d do all[i + 2] = sphere(1):move(i, %g, 3) end return union(all)",
             slope, balls, nudge);
    return text;
}

static void only_what_changed_is_made_again(void **state) {
    (void)state;
    zs_load_options options = {.memo = zs_memo_create(0, NULL)};
    char text[512];
    loading shown = {0};
    const float *arguments[3];
    const float *numbers = NULL;
    const zs_statement *statements = NULL;
    for (int edit = 0; edit < 6; edit++) {
        assert_true(
            reload(&shown, large_scene(text, 1 + edit / 4, edit, 2 + edit / 5), options, 0));
        const zs_program *program = zs_field_describe(shown.solid->whole).program;
        arguments[edit % 3] = program->arguments.items;
        assert_true(edit < 2 || program->tables.items[0].table->numbers == numbers);
        assert_true(edit != 2 || arguments[2] == arguments[0]);
        assert_true((program->statements.items == statements) == (edit % 4 != 0));
        numbers = program->tables.items[0].table->numbers;
        statements = program->statements.items;
    }
    unload(&shown);
    zs_memo_destroy(options.memo);
}

static void text_is_kept_with_its_warnings(void **state) {
    (void)state;
    zs_load_options options = {.memo = zs_memo_create(0, NULL)};
    loading shown = {0};
    const float *numbers[3];
    for (int edit = 0; edit < 3; edit++) {
        char text[128];
        snprintf(text, sizeof text, "%.*sreturn text('Hi', { font = 'No Such Font' }):extrude(1)",
                 edit, "\n\n");
        assert_true(reload(&shown, text, options, 0));
        assert_non_null(strstr(zs_model_warning(shown.model, 0), "is not installed"));
        numbers[edit] =
            zs_field_describe(shown.solid->whole).program->tables.items[0].table->numbers;
    }
    assert_ptr_equal(numbers[1], numbers[2]);
    unload(&shown);
    zs_memo_destroy(options.memo);
}

static void a_tape_is_kept_until_its_file_changes(void **state) {
    (void)state;
    zs_load_options options = {.memo = zs_memo_create(0, NULL)};
    loading shown = {0};
    const char *sources[4];
    for (int edit = 0; edit < 4; edit++) {
        write_file("part.vm",
                   edit < 3 ? "z var-z\nh const 1\nf sub z h" : "z var-z\nh const 2\nf sub z h");
        assert_true(reload(&shown, "return import_vm('part.vm') * box(8)", options, 0));
        zs_box bounds;
        assert_true(zs_model_bounds(shown.model, &bounds, NULL));
        assert_near(bounds.high[2], edit < 3 ? 1 : 2, 0.2);
        const zs_node *tape = zs_model_shape(shown.model, ZS_ALL_PARTS)->children[0];
        assert_string_equal(tape->source.file, "part.vm");
        assert_int_equal(tape->source.line, 3);
        sources[edit] = tape->source.file;
    }
    assert_ptr_equal(sources[1], sources[2]); // A tape that is read has a name of its own.
    unload(&shown);
    zs_memo_destroy(options.memo);
}

// The file is hashed in many chunks, and each version differs in one byte of one of them.
static void any_byte_of_a_large_file_is_noticed(void **state) {
    (void)state;
    enum {
        SIZE = 3 << 20
    };
    char *text = calloc(SIZE + 1, 1);
    memset(text, 'a', SIZE);
    zs_digest first = zs_digest_as_file(text, SIZE);
    const size_t places[] = {0, 65535, 65536, SIZE / 2, SIZE - 1};
    for (size_t i = 0; i < ZS_COUNT_OF(places); i++) {
        text[places[i]] = 'b';
        write_file("part.obj", text);
        assert_false(zs_digests_match(zs_digest_of_file("part.obj"), first));
        assert_true(zs_digests_match(zs_digest_of_file("part.obj"), zs_digest_as_file(text, SIZE)));
        text[places[i]] = 'a';
    }
    assert_false(zs_digest_is_set(zs_digest_of_file("missing.obj")));
    free(text);
}

static void the_memory_limit_holds_to_the_byte(void **state) {
    (void)state;
    // The tree needs more than Lua does.
    const char *text = "local a = sphere(3):redistance { tolerance = 0.04 }\n"
                       "return a + sphere(3):redistance { tolerance = 0.04 }";
    zs_load_options options = {.memo = zs_memo_create(0, NULL), .memory_limit = 1 << 30};
    loading shown = {0};
    assert_true(reload(&shown, text, options, 0));
    options.memory_limit -= zs_tree_bytes_left(shown.model->scene->tree);
    assert_true(reload(&shown, text, options, 0));
    options.memory_limit--;
    assert_false(reload(&shown, text, options, 0));
    options.memory_limit /= 4;
    assert_false(reload(&shown, text, options, 0));
    unload(&shown);
    zs_memo_destroy(options.memo);
}

// Recalled for nothing, the calls would be done in a small part of the limit.
static void a_recalled_call_uses_up_its_time(void **state) {
    (void)state;
    zs_load_options options = {sizeof options, .memo = zs_memo_create(0, NULL)};
    const char *text = "for i = 1, param('n', 1) do a = circle(3):redistance() end "
                       "return a:extrude(1)";
    zs_model_destroy(zs_model_run(text, "test.lua", &options, NULL));
    options.settings = (const char *[]){"n=5000"};
    options.setting_count = 1;
    options.time_limit = 0.5;
    options.memory_limit = SIZE_MAX / 4;
    zs_error error;
    assert_null(zs_model_run(text, "test.lua", &options, &error));
    assert_non_null(strstr(error.message, "time limit"));
    assert_int_equal(zs_memo_describe(options.memo).bytes, 0);
    zs_memo_destroy(options.memo);
}

static bool load_on_a_thread(void *memo, size_t step, int worker) {
    (void)worker;
    char text[128];
    snprintf(text, sizeof text, "return polygon { { 0, 0 }, { %zu, 0 }, { 0, 1 } }:extrude(1)",
             1 + step % 7);
    zs_load_options options = {sizeof options, .memo = memo};
    zs_model *model = zs_model_run(text, "test.lua", &options, NULL);
    zs_box box;
    bool is_right = model && zs_model_bounds(model, &box, NULL) &&
                    fabs(box.high[0] - (double)(1 + step % 7)) < 0.1;
    zs_model_destroy(model);
    return is_right;
}

static void threads_share_a_memo(void **state) {
    (void)state;
    zs_memo *memo = zs_memo_create(4000, NULL);
    assert_true(zs_parallel_for(4, 100, load_on_a_thread, memo));
    zs_memo_destroy(memo);
}

int main(int count, char **arguments) {
    const char *backend = count > 1 ? arguments[1] : "cpu";
    zs_backend_close(zs_test_backend(backend));
    device =
        zs_device_open(&(zs_device_options){sizeof(zs_device_options), .backend = backend}, NULL);
    if (!device || !mkdtemp(folder) || chdir(folder) != 0) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_change_nothing),
        cmocka_unit_test(only_what_changed_is_made_again),
        cmocka_unit_test(text_is_kept_with_its_warnings),
        cmocka_unit_test(a_tape_is_kept_until_its_file_changes),
        cmocka_unit_test(any_byte_of_a_large_file_is_noticed),
        cmocka_unit_test(the_memory_limit_holds_to_the_byte),
        cmocka_unit_test(a_recalled_call_uses_up_its_time),
        cmocka_unit_test(threads_share_a_memo),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_device_close(device);
    unlink("part.obj");
    unlink("part.svg");
    unlink("part.vm");
    return failures || rmdir(folder) != 0;
}
