// Registers, and how trees are split into kernels.
#include <stdio.h>

#include "codegen/schedule/program.h"
#include "engine/model/tree_size.h"
#include "support/random_tree.h"
#include "support/scenes.h"

static void live_values_stay_within_the_bound(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        zs_tree *tree = zs_tree_create(0);
        const zs_node *shape = zs_random_tree(tree, seed, 1 + (int)(seed * 7 % 200));
        zs_program *program = zs_program_create(shape, 0, NULL);
        zs_tree_size size;
        assert_true(program && zs_tree_measure(shape, &size, NULL));
        assert_in_range(program->value_registers, 1, size.height * (size.arity - !!size.arity) + 1);
        zs_program_destroy(program);
        zs_tree_destroy(tree);
    }
}

static void no_kernel_is_larger_than_asked(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 300; seed++) {
        zs_tree *tree = zs_tree_create(0);
        uint32_t split = 1 + seed % 40;
        zs_program *program = zs_program_create(zs_random_tree(tree, seed, 80), split, NULL);
        unsigned covered = 0;
        for (size_t i = 0; i < program->units.count; i++) {
            const zs_unit *unit = &program->units.items[i];
            assert_int_equal(unit->begin, covered);
            assert_in_range(unit->end - unit->begin, 1, split);
            covered = unit->end;
        }
        assert_int_equal(covered, program->statements.count);
        zs_program_destroy(program);
        zs_tree_destroy(tree);
    }
}

typedef struct planned {
    zs_scene *scene;
    zs_program *program;
} planned;

static planned plan(const char *text) {
    zs_scene *scene = zs_test_scene(text, NULL);
    zs_program *program = zs_program_create(scene->shape, 0, NULL);
    assert_non_null(program);
    return (planned){scene, program};
}

static void discard(planned done) {
    zs_program_destroy(done.program);
    zs_scene_destroy(done.scene);
}

static void a_deep_chain_needs_two_registers_whichever_side_is_deep(void **state) {
    (void)state;
    planned chain = plan("local shape = box(1)\n"
                         "for i = 1, 50000 do\n"
                         "  shape = union { sphere(1):move(i, 0, 0), shape, blend = 0.1 }\n"
                         "end\n"
                         "return shape");
    assert_int_equal(chain.program->value_registers, 2);
    assert_in_range(chain.program->kernels.count, 1, 3);
    discard(chain);
}

static void like_members_share_one_kernel_and_one_launch(void **state) {
    (void)state;
    planned row = plan("return (box(1) - sphere(0.6)):array(5000, { 2, 0, 0 })");
    assert_int_equal(row.program->kernels.count,
                     2); // The first member, and the rest with their binary operation.
    assert_int_equal(row.program->stages.count, 2);
    assert_int_equal(row.program->wide_nary_members, 4999);
    discard(row);
}

static size_t count_new_kernels(const zs_program *before, const zs_program *after) {
    size_t count = 0;
    for (size_t i = 0; i < after->kernels.count; i++) {
        bool known = false;
        for (size_t j = 0; j < before->kernels.count; j++) {
            known |= after->kernels.items[i].structure == before->kernels.items[j].structure;
        }
        count += !known;
    }
    return count;
}

// Forty unlike parts of twelve leaves, combined by `join`. An edit adds a torus to the twentieth.
static planned plan_parts(const char *join, bool edited) {
    char text[1024];
    snprintf(text, sizeof text,
             "local all\n"
             "for i = 1, 40 do\n"
             "  local part = box(1)\n"
             "  for j = 1, 11 do\n"
             "    local leaf = (math.random() < 0.5 and sphere(1) or box(1)):rotate('x', j)\n"
             "    part = math.random() < 0.5 and part + leaf or part - leaf\n"
             "  end\n"
             "  if i == 20 and %s then part = part - torus(2, 1) end\n"
             "  part = part:offset(0):move(i, 0, 0)\n"
             "  all = all and (%s) or part\n"
             "end\n"
             "return all",
             edited ? "true" : "false", join);
    return plan(text);
}

static void an_edit_changes_only_the_kernels_on_its_path(void **state) {
    (void)state;
    static const char *const joins[] = {"all + part", "intersection { all, part, fillet = 1 }"};
    for (size_t i = 0; i < ZS_COUNT_OF(joins); i++) {
        planned before = plan_parts(joins[i], false);
        planned after = plan_parts(joins[i], true);
        const zs_stage *last = &after.program->stages.items[after.program->stages.count - 1];
        assert_true(after.program->kernels.count > 30);
        assert_in_range(count_new_kernels(before.program, after.program), 1, 2);
        assert_in_range(last->level, 1, 2); // The parts run side by side.
        discard(before);
        discard(after);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(live_values_stay_within_the_bound),
        cmocka_unit_test(no_kernel_is_larger_than_asked),
        cmocka_unit_test(a_deep_chain_needs_two_registers_whichever_side_is_deep),
        cmocka_unit_test(like_members_share_one_kernel_and_one_launch),
        cmocka_unit_test(an_edit_changes_only_the_kernels_on_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
