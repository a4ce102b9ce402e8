// What a shortened tape promises, inside its band and outside.
#include "runtime/kernels/tape/prune.h"

#include <stdlib.h>

#include "runtime/host/backend.h"
#include "support/check.h"
#include "support/random_tree.h"
#include "support/scenes.h"

enum {
    MOST = 1 << 16 // Of registers and statements.
};

// `words` may not be those of the tape.
static zs_tape shorten(const zs_code *code, zs_tape tape, const float centre[3], float reach,
                       float band, unsigned *words) {
    static zs_interval intervals[MOST];
    static zs_note notes[MOST];
    for (int axis = 0; axis < 3; axis++) {
        intervals[axis] = zs_interval_make(centre[axis] - reach, centre[axis] + reach, 0);
    }
    zs_pruner pruner = {intervals, 1, notes, 1, .band = band};
    zs_prune_bound(code, tape, &pruner);
    zs_survivors found = zs_prune_count(code, tape, &pruner);
    zs_prune_write(tape, &pruner, found, words);
    return (zs_tape){words, found.count, 0};
}

static float value_at(const zs_code *code, zs_tape tape, const float point[3]) {
    static float registers[MOST];
    return zs_value_at(code, tape, point, registers, 1);
}

typedef struct tally {
    size_t within;
    size_t changed;
    size_t words[2]; // With the band, and with none.
} tally;

static void check_box(const zs_code *code, uint64_t *random, tally *seen) {
    static unsigned words[3][MOST];
    float reach = (float)zs_random_between(random, 0.005, 0.1);
    float band = (float)zs_random_between(random, 0.01, 0.1);
    float centre[3];
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = (float)zs_random_between(random, -0.8, 0.8);
    }
    zs_tape whole = zs_tape_of_range(0, code->length);
    zs_tape exact = shorten(code, whole, centre, reach, INFINITY, words[0]);
    zs_tape parent = shorten(code, whole, centre, 2 * reach, band, words[1]);
    zs_tape banded = shorten(code, parent, centre, reach, band, words[2]);
    seen->words[0] += banded.length;
    seen->words[1] += exact.length;
    for (int i = 0; i < 20; i++) {
        float point[3];
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = centre[axis] + (float)zs_random_between(random, -0.99, 0.99) * reach;
        }
        float expected = value_at(code, whole, point);
        float found = value_at(code, banded, point);
        assert_true(value_at(code, exact, point) == expected);
        if (fabsf(expected) < band) {
            assert_true(found == expected);
            seen->within++;
        } else {
            assert_true(found / expected > 0.9999F);
            seen->changed += found != expected;
        }
    }
}

static void values_are_kept_within_the_band_and_pushed_away_beyond_it(void **state) {
    (void)state;
    tally seen = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        zs_tree *tree = zs_tree_create(0);
        zs_program *program =
            zs_program_create(zs_random_tree(tree, seed, 2 + (int)seed % 60), 0, NULL);
        zs_code code = zs_code_of(program);
        uint64_t random = seed;
        for (int box = 0; box < 100; box++) {
            check_box(&code, &random, &seen);
        }
        zs_program_destroy(program);
        zs_tree_destroy(tree);
    }
    assert_true(seen.within > 10000 && seen.changed > 10000);
    assert_true(seen.words[0] < seen.words[1]);
}

static void survivors_may_lie_far_apart(void **state) {
    (void)state;
    static unsigned words[MOST];
    zs_scene *scene =
        zs_test_scene("local parts = { box(1) + torus(2, 0.1), blend = 0.3 }\n"
                      "for i = 1, 20000 do parts[#parts + 1] = sphere(1):move(9, i, 0) end\n"
                      "return union(parts):offset(0.25)",
                      NULL);
    zs_program *program = zs_program_create(scene->shape, 0, NULL);
    zs_code code = zs_code_of(program);
    const float point[3] = {0.75F, 0, 0};
    zs_tape tape = shorten(&code, zs_tape_of_range(0, code.length), point, 0.01F, 0.1F, words);
    assert_in_range(tape.length, 2, 3);
    assert_true(words[tape.length - 1] - words[0] > zs_word_of(2 * ZS_LONGEST_GAP, 0));
    assert_near(value_at(&code, tape, point), 0, 1e-6);
    zs_program_destroy(program);
    zs_scene_destroy(scene);
}

static void slopes_are_guessed(void **state) {
    (void)state;
    static const struct {
        const char *scene;
        float slope;
    } cases[] = {
        {"return (sphere(1) - box(1):rotate('x', 20)):scale(7):shell(0.1)", 1},
        {"return implicit(function(x, y) return math.max(30 * x - 1, y / 4) end)", 30},
        {"return implicit(function(x, y) return math.sqrt((3 * x) ^ 2 + (4 * y) ^ 2) - 1 end)", 5},
        {"return implicit(function(x, y) return x * y - 1 end)", INFINITY},
        {"return implicit(function(x, y) return x ^ 2 + y ^ 2 - 1 end)", INFINITY},
        {"return box(1):twist(90)", INFINITY},
    };
    for (size_t i = 0; i < ZS_COUNT_OF(cases); i++) {
        zs_scene *scene = zs_test_scene(cases[i].scene, NULL);
        zs_program *program = zs_program_create(scene->shape, 0, NULL);
        assert_true(program->lipschitz_estimate == cases[i].slope);
        zs_program_destroy(program);
        zs_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_kept_within_the_band_and_pushed_away_beyond_it),
        cmocka_unit_test(survivors_may_lie_far_apart),
        cmocka_unit_test(slopes_are_guessed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
