// Scenes that between them take every way through the ray kernels. Each fits the unit cube.
#ifndef ZEROSET_TESTS_RAY_SCENES_H
#define ZEROSET_TESTS_RAY_SCENES_H

#include "engine/base/orbit.h"
#include "support/scenes.h"

typedef struct ray_scene {
    const char *text;
    uint32_t split;
} ray_scene;

static const ray_scene RAY_SCENES[] = {
    {"return (box(1.2) - cylinder(0.3, 2)):twist(40)", 0},
    // Colours are interpreted beside generated values.
    {"return union { sphere(0.5):color('#ff4020'), torus(0.6, 0.15):color('#2040ff'), blend = 0.2 "
     "}",
     0},
    // Points and colours pass between units.
    {"local arm = capsule({0, 0, 0}, {0.7, 0, 0.4}, 0.12):color('#ff4020')\n"
     "local body = union { arm, torus(0.5, 0.1):color('#2040ff'), blend = 0.2 }\n"
     "return (body - box(0.3, 2, 0.3) + sphere(0.2):move(0, 0.5, 0.5)):twist(50)",
     3},
    // One unit, of which pruning leaves the interpreter little.
    {"local beads = { blend = 0.05 }\n"
     "for i = 1, 12 do\n"
     "  beads[i] = sphere(0.25):move(0.7 * math.sin(i), 0.7 * math.sin(2.3 * i), i / 9 - 0.7)\n"
     "end\n"
     "return union(beads)",
     100},
    // Like members share one kernel.
    {"local balls = { blend = 0.1 }\n"
     "for i = 1, 200 do\n"
     "  balls[i] = sphere(0.08):move(0.8 * math.sin(i), 0.8 * math.sin(2.3 * i), i / 125 - 0.8)\n"
     "end\n"
     "return union(balls)",
     0},
    // A long formula in one unit.
    {"return implicit(function(x, y, z)\n"
     "  local d = 1\n"
     "  for i = 1, 24 do\n"
     "    local along = i % 3 == 0 and x or i % 3 == 1 and y or z\n"
     "    d = math.min(d, math.max(math.abs(along - i / 15 + 0.8) - 0.02, x * x + y * y + z * z - "
     "i / 30))\n"
     "  end\n"
     "  return d\n"
     "end)",
     400},
    // Searches of tables.
    {"local star = polygon { {0.6, 0}, {0.1, 0.1}, {0, 0.6}, {-0.1, 0.1}, {-0.6, 0}, {0, -0.2} }\n"
     "local path = { {-0.7, -0.7, -0.5}, {0.6, -0.6, -0.5}, {0.7, 0.6, 0.2} }\n"
     "local drops = metaballs { {-0.5, 0.5, 0.5, 0.2}, {-0.2, 0.6, 0.6, 0.15}, blend = 0.1 }\n"
     "return star:extrude(0.4) + sweep(regular_polygon(5, 0.1), path) + drops",
     0},
    // Many distinct kernels.
    {"local kinds = { sphere(0.08), box(0.15) }\n"
     "local heaps = {}\n"
     "for i = 1, 24 do\n"
     "  local heap = sphere(0.15)\n"
     "  for j = 1, 12 do\n"
     "    local piece = kinds[math.random(2)]:rotate('x', 7 * j):move(0.15 * math.sin(j), 0, j / "
     "40 - 0.15)\n"
     "    heap = union { heap, piece, blend = 0.02 }\n"
     "  end\n"
     "  heaps[i] = heap:move(0.6 * math.sin(i), 0.6 * math.cos(i), i / 24 - 0.5)\n"
     "end\n"
     "return union(heaps)",
     0},
};

// The unit cube from the view of this name.
static inline zs_view view_of_unit_cube(const char *view, bool orthographic, int side) {
    static const zs_box cube = {{-1, -1, -1}, {1, 1, 1}};
    zs_orbit orbit = {.orthographic = orthographic};
    assert_true(zs_orbit_turn_to(&orbit, view, NULL));
    zs_orbit_frame(&orbit, &cube, 1);
    zs_camera camera = zs_orbit_camera(&orbit, side, side);
    return zs_view_of(&camera, &cube);
}

#endif
