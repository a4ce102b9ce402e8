#include <string.h>

#include "engine/base/orbit.h"
#include "support/check.h"

static const zs_box BOX = {{10, -20, 0}, {70, 5, 12}};
static const vec3s POINT = {{25, -3, 9}};

static zs_orbit framed_orbit(bool orthographic) {
    zs_orbit orbit = zs_orbit_default();
    orbit.orthographic = orthographic;
    zs_orbit_frame(&orbit, &BOX, 800.0f / 600);
    return orbit;
}

static vec3s place_of(const zs_orbit *orbit, vec3s point) {
    zs_camera camera = zs_orbit_camera(orbit, 800, 600);
    return zs_camera_project(&camera, point);
}

static void assert_at_pixel(vec3s place, float x, float y) {
    assert_true(hypotf(place.x - x, place.y - y) < 0.02f);
}

static void framing_fills_the_picture_and_cuts_nothing(void **state) {
    (void)state;
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        zs_orbit orbit = framed_orbit(orthographic);
        float reach = 0;
        for (int corner = 0; corner < 8; corner++) {
            vec3s place = place_of(&orbit, zs_box_corner(&BOX, corner));
            reach = fmaxf(reach, fmaxf(fabsf(place.x / 400 - 1), fabsf(place.y / 300 - 1)));
        }
        assert_true(reach > 0.8f && reach < 1);
    }
}

static void gestures_keep_the_point_under_the_cursor(void **state) {
    (void)state;
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        zs_orbit orbit = framed_orbit(orthographic);
        vec3s before = place_of(&orbit, POINT);
        zs_orbit_turn(&orbit, POINT, 130, 200);
        assert_true(orbit.azimuth == 165 && orbit.elevation == 90);
        assert_at_pixel(place_of(&orbit, POINT), before.x, before.y);

        float distance = orbit.distance;
        zs_orbit_zoom(&orbit, POINT, 2);
        assert_true(orbit.distance == distance / 2);
        assert_at_pixel(place_of(&orbit, POINT), before.x, before.y);

        zs_camera camera = zs_orbit_camera(&orbit, 800, 600);
        zs_orbit_pan(&orbit, &camera, POINT, 30, -45);
        assert_at_pixel(place_of(&orbit, POINT), before.x + 30, before.y - 45);
    }
}

static void unprojecting_undoes_projecting(void **state) {
    (void)state;
    zs_orbit orbit = framed_orbit(false);
    zs_camera camera = zs_orbit_camera(&orbit, 800, 600);
    vec3s point = zs_camera_unproject(&camera, zs_camera_project(&camera, POINT));
    for (int axis = 0; axis < 3; axis++) {
        assert_true(fabsf(point.raw[axis] - POINT.raw[axis]) < 1e-3f);
    }
}

static void standard_views_follow_drawing_conventions(void **state) {
    (void)state;
    static const struct {
        const char *view;
        vec3s rightward, upward;
    } cases[] = {
        {"front", {{1, 0, 0}}, {{0, 0, 1}}},
        {"right", {{0, 1, 0}}, {{0, 0, 1}}},
        {"top", {{1, 0, 0}}, {{0, 1, 0}}},
        {"180,0", {{-1, 0, 0}}, {{0, 0, 1}}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        zs_orbit orbit = zs_orbit_default();
        assert_true(zs_orbit_turn_to(&orbit, cases[i].view, NULL));
        assert_at_pixel(place_of(&orbit, cases[i].rightward), 411.2f, 300);
        assert_at_pixel(place_of(&orbit, cases[i].upward), 400, 288.8f);
    }
}

static void unknown_views_are_named(void **state) {
    (void)state;
    const char *views[] = {"above", "", "10", "10,91", "10,nan", "inf,0", "1,2,3"};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        zs_orbit orbit = zs_orbit_default();
        zs_error error;
        assert_false(zs_orbit_turn_to(&orbit, views[i], &error));
        assert_non_null(strstr(error.message, "is no view"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(framing_fills_the_picture_and_cuts_nothing),
        cmocka_unit_test(gestures_keep_the_point_under_the_cursor),
        cmocka_unit_test(unprojecting_undoes_projecting),
        cmocka_unit_test(standard_views_follow_drawing_conventions),
        cmocka_unit_test(unknown_views_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
