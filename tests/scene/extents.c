// Bounds and extents against meshes, for seeded random shapes: every call's example with other
// numbers, flush cuts, and the scenes of fuzz/random_scene.lua.
// Arguments: [ROUNDS [FIRST_SEED [TEST]]]
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/box.h"
#include "engine/base/text.h"
#include "engine/base/vector.h"
#include "engine/model/bounds/bounds.h"
#include "engine/script/call.h"
#include "support/backends.h"
#include "support/random_scene.h"
#include "support/random_tree.h"
#include "support/scenes.h"

enum {
    RESOLUTION = 32,
    FINEST_RESOLUTION = 2048, // For a tip that the coarser meshes miss.
    ATTEMPTS = 20,            // Other numbers may be refused, so each attempt changes them less.
    SHAPES_PER_ROUND = 2,     // Of the kinds that are not examples.
};

static const double MOST_SPREAD = 0.4;

// As parts of the solid's longest side.
static const double INSET = 1e-5;
static const double LEVEL_TIPS = 1e-3; // Of two that differ by less, the extent may take the lower.
static const double TIP_DEPTH = 0.03;  // The mesh must come this near to each side of the extent.
static const double ROUNDING = 2e-5;

// `nest` turns and changes a shape at random. Each change is about as large as the shape.
static const char NESTING[] =
    "local function between(low, high) return low + (high - low) * math.random() end\n"
    "local function pick(list) return list[math.random(#list)] end\n"
    "local function vector(r) return { between(-r, r), between(-r, r), between(-r, r) } end\n"
    "local function turn(s) return s:rotate(vector(1), between(0, 360)) end\n"
    "local function nest(s) for _ = 1, math.random(0, 2) do s = pick { turn, turn,\n"
    "  function(s) return s:rotate(pick { 'x', 'y' }, 90):move(vector(30)) end,\n"
    "  function(s) return s:scale(between(0.5, 2), between(0.5, 2), -1) end,\n"
    "  function(s) return s:twist(between(-3, 3)) end,\n"
    "  function(s) return s:bend(pick { -1, 1 } * 10 ^ between(1.8, 3)) end,\n"
    "  function(s) return s:taper(between(0.5, 1.5), pick { 0, 0.7, 1.5 }, 30) end,\n"
    "  function(s) return s * half_space(vector(1), between(1, 4)) end,\n"
    "  function(s) return s + turn(s):move(vector(9)) end,\n"
    "}(s) end return s end\n";

// A prism of some section, less one or two that share its walls or touch them.
static const char FLUSH_CUT[] =
    "local r, h = between(3, 9), between(8, 30)\n"
    "local square = { { -r, -r }, { r, -r }, { r, r }, { -r, r } }\n"
    "local round = { function(h) return cylinder(r, h) end,\n"
    "  function(h) return circle(r):extrude(h) end,\n"
    "  function(h) return cylinder(1, 1):scale(r, r, h):rotate('z', 17) end,\n"
    "  function(h) return cone(r, r, h) end,\n"
    "  function(h) return rect(r, h):move(r / 2, 0):revolve() end }\n"
    "local flat = { function(h) return box(2 * r, 2 * r, h) end,\n"
    "  function(h) return polygon(square):extrude(h) end,\n"
    "  function(h) return regular_polygon(4, r * math.sqrt(2)):rotate(45):extrude(h) end }\n"
    "local sections = pick { round, flat }\n"
    "local shape, top = pick(sections)(h), h / 2\n"
    "for _ = 1, math.random(2) do\n"
    "  local depth = between(0.1, 0.4) * h\n"
    "  shape = shape - pick(pick { sections, flat })(depth):move(0, 0, top - depth / 2)\n"
    "  top = top - depth end\n"
    "return shape";

typedef struct run {
    zs_backend *backend;
    long rounds;
    long first_seed;
    double most_margin; // Of the bounds past the extent, as a part of its longest side.
    long faults;
} run;

// The box round the mesh of what lies within `region`. Beside a face that a flush cut took away, a
// vertex may stray by a cell, or make a speck. So the mesh is of a slightly smaller solid, and only
// vertices that the reference finds within the whole one count.
static zs_box meshed_box(const run *plan, const zs_node *shape, zs_box region, int resolution) {
    zs_grid grid;
    assert_true(zs_grid_plan(&(zs_grid_request){region, .resolution = resolution}, &grid, NULL));
    zs_tree *tree = zs_tree_create_above(shape);
    const double inset = -INSET * zs_box_longest_side(&region);
    const zs_node *smaller =
        zs_tree_add(tree, &(zs_node_spec){ZS_OP_OFFSET, &shape, 1, .arguments = &inset});
    zs_mesh mesh =
        zs_test_mesh(plan->backend, smaller, &grid, NULL, &(zs_mesh_options){.projected = true});
    zs_box box = zs_box_empty();
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        zs_vector vertex = zs_vector_load(mesh.positions, i);
        const double place[3] = {vertex.x, vertex.y, vertex.z};
        zs_box grown = box;
        bool grows = false;
        for (int axis = 0; axis < 3; axis++) {
            grown.low[axis] = fmin(box.low[axis], place[axis]);
            grown.high[axis] = fmax(box.high[axis], place[axis]);
            grows |= zs_box_side(&grown, axis) > zs_box_side(&box, axis);
        }
        box = grows && zs_test_value(shape, vertex.x, vertex.y, vertex.z) < inset / 4 ? grown : box;
    }
    zs_mesh_free(&mesh);
    zs_tree_destroy(tree);
    return box;
}

// How far the box goes toward +x, -x, +y and so on.
static double reach(const zs_box *box, int side) {
    return side % 2 ? -box->low[side / 2] : box->high[side / 2];
}

static bool has_tip(const run *plan, const zs_node *shape, zs_box extent, int side) {
    double depth = TIP_DEPTH * zs_box_longest_side(&extent);
    if (side % 2) {
        extent.high[side / 2] = extent.low[side / 2] + depth;
    } else {
        extent.low[side / 2] = extent.high[side / 2] - depth;
    }
    for (int resolution = 4 * RESOLUTION; resolution <= FINEST_RESOLUTION; resolution *= 4) {
        if (isfinite(meshed_box(plan, shape, extent, resolution).low[0])) {
            return true;
        }
    }
    return false;
}

// Returns false if the shape is empty or endless. Faults are counted, so that one run lists all.
static bool check_shape(run *plan, const zs_node *shape, const char *name, long seed) {
    zs_box bounds;
    zs_box extent;
    if (!zs_shape_bounds(shape, &bounds, NULL) ||
        !zs_shape_extent(shape, false, NULL, &extent, NULL)) {
        return false;
    }
    double size = zs_box_longest_side(&extent);
    zs_box meshed = meshed_box(plan, shape, zs_box_grown(bounds, size / 4), RESOLUTION);
    if (isinf(meshed.low[0])) {
        return false;
    }
    for (int side = 0; side < 6; side++) {
        double shortfall = (reach(&extent, side) - reach(&meshed, side)) / size;
        double margin = (reach(&bounds, side) - reach(&extent, side)) / size;
        const char *fault = NULL;
        if (shortfall + margin < 0) {
            fault = "the mesh passes the bounds";
        } else if (shortfall < -LEVEL_TIPS) {
            fault = "the mesh passes the extent";
        } else if (margin < -ROUNDING) {
            fault = "the extent passes the bounds";
        } else if (shortfall > TIP_DEPTH && !has_tip(plan, shape, extent, side)) {
            fault = "the extent is loose";
        } else if (margin > plan->most_margin) {
            fault = "the bounds are loose";
        }
        if (fault) {
            print_error("%s, seed %ld, side %d: %s (mesh %g, extent %g, bounds %g, size %g)\n",
                        name, seed, side, fault, reach(&meshed, side), reach(&extent, side),
                        reach(&bounds, side), size);
            plan->faults++;
        }
    }
    return true;
}

static bool check_nested(run *plan, const char *body, const char *name, long seed) {
    zs_text text = {0};
    zs_text_format(&text, "math.randomseed(%ld)\n%sreturn nest((function() %s\nend)())", seed,
                   NESTING, body);
    assert_false(text.failed);
    zs_scene_options options = zs_test_options(NULL);
    zs_scene *scene =
        zs_scene_run(text.bytes, ZS_SOURCE_FOLDER "/scenes/example.lua", &options, NULL);
    bool is_solid = scene && check_shape(plan, scene->shape, name, seed);
    zs_scene_destroy(scene);
    zs_text_free(&text);
    return is_solid;
}

// Not within a name, and not an exponent, which an odd value would make a solid endless by.
static bool starts_number(const char *text, const char *place) {
    return place < text + 2 || (!isalnum(place[-1]) && place[-2] != '^');
}

// Changes each number outside the strings. Whole numbers stay whole.
static zs_text with_other_numbers(const char *example, double spread, uint64_t seed) {
    zs_text text = {0};
    bool is_quoted = false;
    for (const char *next = example; *next;) {
        is_quoted ^= *next == '"';
        if (is_quoted || !isdigit(*next) || !starts_number(example, next)) {
            zs_text_append(&text, next++, 1);
            continue;
        }
        char *end = NULL;
        double number = strtod(next, &end);
        double changed = number * zs_random_between(&seed, 1 - spread, 1 + spread);
        zs_text_format(&text, "%g", number == round(number) ? round(changed) : changed);
        next = end;
    }
    assert_false(text.failed);
    return text;
}

static void check_call(run *plan, const zs_call *call, long first_seed) {
    bool is_checked = false;
    for (long seed = first_seed; !is_checked && seed < first_seed + ATTEMPTS; seed++) {
        double spread = MOST_SPREAD * (double)(first_seed + ATTEMPTS - 1 - seed) / ATTEMPTS;
        zs_text body = with_other_numbers(call->example, spread, (uint64_t)seed);
        is_checked = check_nested(plan, body.bytes, call->name, seed);
        zs_text_free(&body);
    }
    if (!is_checked) {
        fail_msg("the example of %s makes no solid with other numbers", call->name);
    }
}

static void every_call_is_bounded_tightly(void **state) {
    run plan = *(run *)*state;
    plan.most_margin = 0.25;
    long seed = plan.first_seed;
    for (long round = 0; round < plan.rounds; round++) {
        for (size_t i = 0; i < zs_chapter_count; i++) {
            for (size_t j = 0; j < zs_chapters[i]->call_count; j++) {
                const zs_call *call = &zs_chapters[i]->calls[j];
                if (!call->returns || strstr(call->returns, "Shape")) {
                    check_call(&plan, call, seed++);
                }
            }
        }
    }
    assert_int_equal(plan.faults, 0);
}

static void flush_cuts_are_bounded_tightly(void **state) {
    run plan = *(run *)*state;
    plan.most_margin = 0.1;
    long solids = 0;
    for (long i = 0; i < SHAPES_PER_ROUND * plan.rounds; i++) {
        solids += check_nested(&plan, FLUSH_CUT, "flush cut", plan.first_seed + i);
    }
    assert_int_equal(plan.faults, 0);
    assert_true(solids >= SHAPES_PER_ROUND * plan.rounds / 2);
}

static void random_scenes_are_bounded_tightly(void **state) {
    run plan = *(run *)*state;
    plan.most_margin = INFINITY; // Intervals are poor on formulas that are nested in warps.
    long solids = 0;
    for (long i = 0; i < SHAPES_PER_ROUND * plan.rounds; i++) {
        char setting[32];
        snprintf(setting, sizeof setting, "seed=%ld", plan.first_seed + i);
        zs_scene *scene = zs_random_scene(setting, NULL);
        solids += scene && check_shape(&plan, scene->shape, "random scene", plan.first_seed + i);
        zs_scene_destroy(scene);
    }
    assert_int_equal(plan.faults, 0);
    assert_true(solids >= SHAPES_PER_ROUND * plan.rounds / 2);
}

int main(int count, char **arguments) {
    run plan = {
        .backend = zs_test_backend("cpu"),
        .rounds = count > 1 ? strtol(arguments[1], NULL, 10) : 1,
        .first_seed = count > 2 ? strtol(arguments[2], NULL, 10) : 0,
    };
    if (count > 3) {
        cmocka_set_test_filter(arguments[3]);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_call_is_bounded_tightly, &plan),
        cmocka_unit_test_prestate(flush_cuts_are_bounded_tightly, &plan),
        cmocka_unit_test_prestate(random_scenes_are_bounded_tightly, &plan),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    zs_backend_close(plan.backend);
    return failures;
}
