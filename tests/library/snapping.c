// Snapping and dimensions, against known values. Each part is about 30 mm across, and is tried as
// it is and then turned and moved. Places are given and checked in the part's own coordinates.
#include <stdio.h>

#include "engine/base/array.h"
#include "library/junctions.h"
#include "support/backends.h"

static const double REACH = 0.5;
static const double CLOSE = 1e-3; // Millimetres: 3e-5 of a part.
static const double CLOSE_DEGREES = 0.02;

static zs_device *device;
static zs_model *model;
static zs_solid *solid;
static bool is_placed;

static void close_part(void) {
    zs_solid_destroy(solid);
    zs_model_destroy(model);
}

static void open_part(const char *shape) {
    char text[1024];
    snprintf(text, sizeof text, "return (%s)%s", shape,
             is_placed ? ":rotate('x', 25):rotate('z', 40):move(70, -20, 9)" : "");
    close_part();
    zs_error error;
    model = zs_model_run(text, "test.lua", NULL, &error);
    solid = model ? zs_solid_create(device, model, NULL, &error) : NULL;
    if (!solid) {
        fail_msg("%s", error.message);
    }
}

static zs_vector placed(zs_vector a) {
    const double tilt = 25 * M_PI / 180, spin = 40 * M_PI / 180;
    double y = a.y * cos(tilt) - a.z * sin(tilt);
    zs_vector moved = {a.x * cos(spin) - y * sin(spin) + 70, a.x * sin(spin) + y * cos(spin) - 20,
                       a.y * sin(tilt) + a.z * cos(tilt) + 9};
    return is_placed ? moved : a;
}

static zs_snap snap_at(double x, double y, double z, zs_snap_kind kind) {
    double point[3];
    zs_vector_to(point, placed((zs_vector){x, y, z}));
    zs_snap snap = {.size = sizeof snap};
    assert_true(zs_solid_snap(solid, point, REACH, &snap, NULL));
    if (snap.kind != kind) {
        fail_msg("kind %d at %g, %g, %g", snap.kind, x, y, z);
    }
    return snap;
}

#define assert_at(found, ...)                                                                      \
    assert_near(zs_vector_distance(zs_vector_from(found), placed((zs_vector){__VA_ARGS__})), 0,    \
                CLOSE)

// Either way round. `degrees` is NAN if there should be no angle.
static void assert_apart(zs_snap a, zs_snap b, double distance, double degrees) {
    for (int swaps = 0; swaps < 2; swaps++) {
        zs_dimension found = {.size = sizeof found};
        assert_true(zs_snap_compare(swaps ? &b : &a, swaps ? &a : &b, &found, NULL));
        assert_near(found.distance, distance, CLOSE);
        assert_near(zs_vector_distance(zs_vector_from(found.from), zs_vector_from(found.to)),
                    distance, CLOSE);
        assert_int_equal(found.has_angle, !isnan(degrees));
        assert_near(found.degrees, isnan(degrees) ? 0 : degrees, CLOSE_DEGREES);
    }
}

// From all round the Z axis, a little off the circle.
static void assert_round(double radius, double z, zs_snap_kind kind, bool is_hole) {
    for (int i = 0; i < 7; i++) {
        double off = radius + 0.03 * (i - 3);
        zs_snap snap =
            snap_at(off * cos(i), off * sin(i), z + (kind == ZS_SNAP_CREASE) * 0.04, kind);
        assert_near(snap.diameter, 2 * radius, CLOSE);
        assert_at(snap.center, 0, 0, z);
        assert_true(snap.is_hole == is_hole && snap.pitch == 0 && !snap.is_straight);
    }
}

static void faces_creases_and_corners_of_a_block(void **state) {
    (void)state;
    static const char *const blocks[] = {
        "box(30, 20, 10)",
        "polygon { {-15, -10}, {15, -10}, {15, 10}, {-15, 10} }:extrude(10)",
        "box(3, 40, 1):scale(10, 0.5, 10)",
        ("implicit(function(x, y, z) return math.max(x*x*x*x - 50625, 0.001 * (y*y - 100),\n"
         "  math.exp(math.abs(z)) - math.exp(5)) end)"),
    };
    for (size_t i = 0; i < ZS_COUNT_OF(blocks); i++) {
        open_part(blocks[i]);
        zs_snap top = snap_at(3, 2, 5.2, ZS_SNAP_FACE);
        zs_snap edge = snap_at(4, 9.8, 5.1, ZS_SNAP_CREASE);
        zs_snap corner = snap_at(14.8, -9.8, -4.9, ZS_SNAP_CORNER);
        assert_at(top.point, 3, 2, 5);
        assert_at(edge.point, 4, 10, 5);
        assert_at(corner.point, 15, -10, -5);
        assert_near(edge.crease_degrees, 90, CLOSE_DEGREES);
        assert_true(top.is_straight && edge.is_straight && top.diameter == 0);
        assert_apart(top, snap_at(-7, 1, -4.9, ZS_SNAP_FACE), 10, 0);
        assert_apart(top, snap_at(15, 2, 0, ZS_SNAP_FACE), 13, 90);
        assert_apart(top, corner, 10, NAN);
        assert_apart(edge, corner, hypot(20, 10), NAN);
        assert_apart(edge, snap_at(-9, -10, 5, ZS_SNAP_CREASE), 20, 0);
        assert_apart(edge, snap_at(0, -10, 0, ZS_SNAP_FACE), 20, 0);
        assert_apart(corner, snap_at(-15, 10, 5, ZS_SNAP_CORNER), sqrt(1400), NAN);
        snap_at(0, 0, 5.6, ZS_SNAP_NONE);
    }
}

static void sharp_blunt_and_concave_angles(void **state) {
    (void)state;
    open_part("polygon { {0, 0}, {30, 0}, {30, 10}, {20, 10}, {15, 15} }:extrude(10)");
    zs_snap tip = snap_at(0.2, 0.1, 1, ZS_SNAP_CREASE);
    assert_at(tip.point, 0, 0, 1);
    assert_near(tip.crease_degrees, 45, CLOSE_DEGREES);
    assert_near(snap_at(20.1, 10.1, 0, ZS_SNAP_CREASE).crease_degrees, 135, CLOSE_DEGREES);
    assert_at(snap_at(20.1, 9.9, 4.8, ZS_SNAP_CORNER).point, 20, 10, 5);
    assert_apart(snap_at(8, 0, 0, ZS_SNAP_FACE), snap_at(8, 8, 0, ZS_SNAP_FACE), 8, 45);
    assert_apart(snap_at(8, 0, 5, ZS_SNAP_CREASE), snap_at(8, 8, 5, ZS_SNAP_CREASE), 8, 45);
}

static void holes_and_bosses_have_diameters(void **state) {
    (void)state;
    open_part(
        "box(30, 30, 10) + cylinder(7, 20) - cylinder(1.6, 40) - cylinder(0.4, 40):move(11, 5, 0)");
    assert_round(1.6, 2, ZS_SNAP_FACE, true);
    assert_round(1.6, 10, ZS_SNAP_CREASE, true);
    assert_round(7, 8, ZS_SNAP_FACE, false);
    assert_round(7, 10, ZS_SNAP_CREASE, false);
    assert_round(7, 5, ZS_SNAP_CREASE, false);
    zs_snap pin = snap_at(11.5, 5.1, 5, ZS_SNAP_CREASE);
    assert_near(pin.diameter, 0.8, CLOSE);
    zs_snap mouth = snap_at(1.6, 0, 10, ZS_SNAP_CREASE);
    assert_apart(mouth, pin, hypot(11, 5), 0);
    assert_apart(mouth, snap_at(0, 1.6, -10, ZS_SNAP_CREASE), 20, 0);
    assert_apart(pin, snap_at(15, -4, 0, ZS_SNAP_FACE), 4, 0);
    assert_apart(pin, snap_at(-3, 15, 5, ZS_SNAP_CREASE), 10, 90);

    open_part("box(30, 30, 10) *\n"
              "implicit(function(x, y, z) return (16 - x*x - y*y) * (40 + z + x) end)");
    assert_round(4, 5, ZS_SNAP_CREASE, true);
    assert_round(4, -1, ZS_SNAP_FACE, true);
}

static void a_chamfered_mouth_has_two_circles(void **state) {
    (void)state;
    open_part("difference { box(30, 30, 10), cylinder(3, 40), chamfer = 1 }");
    assert_round(3, 4, ZS_SNAP_CREASE, true);
    assert_round(4, 5, ZS_SNAP_CREASE, true);
    assert_near(snap_at(3.5, 0, 4.5, ZS_SNAP_FACE).diameter, 7, CLOSE);

    // Both are within reach.
    open_part("difference { box(30, 30, 10), cylinder(3, 40), chamfer = 0.3 }");
    assert_round(3, 4.7, ZS_SNAP_CREASE, true);
    assert_round(3.3, 5, ZS_SNAP_CREASE, true);
}

// ISO 68-1: the basic minor diameter is 5/4 of the fundamental triangle's height less than the
// major.
static void a_thread_has_diameters_and_a_pitch(void **state) {
    (void)state;
    open_part("box(30, 30, 20) - thread('M12', { length = 30 })");
    double minor = 12 - 1.25 * 1.75 * sqrt(3) / 2;
    for (int i = 0; i < 14; i++) {
        double z = 1.75 * i / (2 * M_PI) + (i % 2 ? 0.875 : 0) + 0.1;
        double diameter = i % 2 ? minor : 12;
        zs_snap snap = snap_at(diameter / 2 * cos(i), diameter / 2 * sin(i), z, ZS_SNAP_CREASE);
        assert_near(snap.diameter, diameter, CLOSE);
        assert_near(snap.pitch, 1.75, CLOSE);
        assert_true(snap.is_hole);
    }
}

static void what_is_smooth_or_no_circle_is_not_taken_for_one(void **state) {
    (void)state;
    open_part("box(30, 20, 10, { round = 0.3 })");
    zs_snap rounded = snap_at(0, 10, 5, ZS_SNAP_FACE);
    assert_at(rounded.point, 0, 9.7 + 0.3 * M_SQRT1_2, 4.7 + 0.3 * M_SQRT1_2);
    assert_true(rounded.diameter == 0 && !rounded.is_straight);
    open_part("box(30, 30, 10) - cylinder(3, 40):scale(1.02, 1, 1)");
    assert_true(snap_at(0, 3, 5, ZS_SNAP_CREASE).diameter == 0);
    assert_true(snap_at(0, 3, 0, ZS_SNAP_FACE).diameter == 0);
    open_part("box(30, 30, 10) - cylinder(3, 40):rotate('x', 20)");
    assert_true(snap_at(3, -5 * tan(M_PI / 9), 5, ZS_SNAP_CREASE).diameter == 0);
    assert_near(snap_at(3, 0, 0, ZS_SNAP_FACE).diameter, 6, CLOSE);
    open_part("sphere(15)");
    assert_true(snap_at(9, 12, 0, ZS_SNAP_FACE).diameter == 0);
}

static void mistakes_are_refused(void **state) {
    (void)state;
    open_part("sphere(15)");
    zs_snap nothing = snap_at(0, 0, 0, ZS_SNAP_NONE);
    assert_false(zs_snap_compare(&nothing, &nothing, NULL, NULL));
    assert_false(zs_solid_snap(solid, (double[]){15, 0, 0}, 0, &nothing, NULL));
    assert_false(zs_solid_snap(solid, (double[]){NAN, 0, 0}, 1, &nothing, NULL));
}

int main(int count, char **arguments) {
    const char *backend = count > 1 ? arguments[1] : "cpu";
    zs_backend_close(zs_test_backend(backend));
    device = zs_device_open(&(zs_device_options){sizeof(zs_device_options), backend, 1}, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_creases_and_corners_of_a_block),
        cmocka_unit_test(sharp_blunt_and_concave_angles),
        cmocka_unit_test(holes_and_bosses_have_diameters),
        cmocka_unit_test(a_chamfered_mouth_has_two_circles),
        cmocka_unit_test(a_thread_has_diameters_and_a_pitch),
        cmocka_unit_test(what_is_smooth_or_no_circle_is_not_taken_for_one),
        cmocka_unit_test(mistakes_are_refused),
    };
    int failures = cmocka_run_group_tests_name("as they are", tests, NULL, NULL);
    is_placed = true;
    failures += cmocka_run_group_tests_name("turned and moved", tests, NULL, NULL);
    close_part();
    zs_device_close(device);
    return failures;
}
