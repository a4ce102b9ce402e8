// Pours each fluid into its inlet of scenes/exchanger.lua, and sees where it gets to.
#include <stdlib.h>

#include "engine/base/array.h"
#include "engine/script/scene/scene.h"
#include "support/backends.h"

// The cells end within the pipes, so only a leak leads outside. No wall is as thin as one cell.
static const float CELL = 0.6F;
enum {
    REACH_X = 55,
    REACH_Y = 36,
    REACH_Z = 70,
    CELL_COUNT = (2 * REACH_X + 1) * (2 * REACH_Y + 1) * (2 * REACH_Z + 1),
};

typedef struct cell {
    int at[3];
} cell;

typedef enum wetness {
    UNSEEN,
    SEEN,
    WET,
} wetness;

typedef struct flood {
    ZS_ARRAY(cell) queue;
    uint8_t cells[CELL_COUNT];
} flood;

static uint8_t *state_of(flood *water, cell place) {
    int row = (place.at[2] + REACH_Z) * (2 * REACH_Y + 1) + place.at[1] + REACH_Y;
    return &water->cells[row * (2 * REACH_X + 1) + place.at[0] + REACH_X];
}

static void visit(flood *water, cell place) {
    bool is_within =
        abs(place.at[0]) <= REACH_X && abs(place.at[1]) <= REACH_Y && abs(place.at[2]) <= REACH_Z;
    if (is_within && *state_of(water, place) == UNSEEN) {
        *state_of(water, place) = SEEN;
        assert_true(zs_array_push(&water->queue, place));
    }
}

// Wets the cells of the queue from `first` on that are outside the body, and queues their
// neighbours.
static void advance(flood *water, zs_field *body, size_t first) {
    size_t count = water->queue.count - first;
    float *points = calloc(4 * count + 1, sizeof *points);
    float *values = points + 3 * count;
    for (size_t i = 0; i < 3 * count; i++) {
        int place = water->queue.items[first + i / 3].at[i % 3];
        points[i] = CELL * (float)place;
    }
    assert_true(zs_field_evaluate(body, points, count, values, NULL, NULL));
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; values[i] >= 0 && side < 6; side++) {
            cell place = water->queue.items[first + i];
            *state_of(water, place) = WET;
            place.at[side / 2] += side % 2 ? -1 : 1;
            visit(water, place);
        }
    }
    free(points);
}

static void check_fluid(zs_field *body, const cell own_ports[2], const cell other_ports[2]) {
    flood *water = calloc(1, sizeof *water);
    visit(water, own_ports[0]);
    for (size_t first = 0, end = 1; first < end; first = end, end = water->queue.count) {
        advance(water, body, first);
    }
    assert_int_equal(*state_of(water, own_ports[1]), WET);
    assert_int_equal(*state_of(water, other_ports[0]), UNSEEN);
    assert_int_equal(*state_of(water, other_ports[1]), UNSEEN);
    assert_int_equal(*state_of(water, (cell){{REACH_X, REACH_Y, REACH_Z}}), UNSEEN);
    free(water->queue.items);
    free(water);
}

static void each_fluid_reaches_only_its_own_outlet(void **state) {
    (void)state;
    static const cell hot[2] = {{{0, 0, REACH_Z}}, {{0, 0, -REACH_Z}}};
    static const cell cold[2] = {{{REACH_X, 0, 20}}, {{-REACH_X, 0, -20}}};
    zs_scene_options options = {.settings = (const char *[]){"show=whole"}, .setting_count = 1};
    zs_scene *scene = zs_scene_load(ZS_SOURCE_FOLDER "/scenes/exchanger.lua", &options, NULL);
    assert_non_null(scene);
    zs_backend *backend = zs_test_backend("cpu");
    zs_field *body = zs_field_create(backend, scene->shape, NULL, NULL);
    check_fluid(body, hot, cold);
    check_fluid(body, cold, hot);
    zs_field_destroy(body);
    zs_backend_close(backend);
    zs_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_fluid_reaches_only_its_own_outlet)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
