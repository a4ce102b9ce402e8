#include "viewer/session/stroke.h"

#include <cglm/struct.h>

// The sine of about 12 degrees. Nearer to the line of sight than that, a line or a plane would turn
// one pixel into a long way.
static const float LEAST_SINE = 0.2f;

// A quarter turn of a ring that is seen edge-on takes a drag of 90 pixels.
static const double DEGREES_PER_PIXEL = 1;

typedef struct ray {
    vec3s origin;
    vec3s heading; // A unit vector.
} ray;

float pixel_size_at(const zs_camera *camera, vec3s point) {
    return zs_camera_pixel_size(camera, zs_camera_project(camera, point).z);
}

// It starts at the depth of `near`, so that floats keep their digits in a large scene.
static ray ray_through(const zs_camera *camera, vec2s pixel, vec3s near) {
    float depth = zs_camera_project(camera, near).z;
    float ahead = depth + (float)camera->height * zs_camera_pixel_size(camera, depth);
    vec3s origin = zs_camera_unproject(camera, (vec3s){{pixel.x, pixel.y, depth}});
    vec3s farther = zs_camera_unproject(camera, (vec3s){{pixel.x, pixel.y, ahead}});
    return (ray){origin, glms_vec3_normalize(glms_vec3_sub(farther, origin))};
}

// How far along a line, whose direction is a unit vector, it comes nearest to the ray.
static float nearest_along(ray sight, vec3s point, vec3s unit) {
    float cosine = glms_vec3_dot(unit, sight.heading);
    vec3s across = glms_vec3_sub(unit, glms_vec3_scale(sight.heading, cosine));
    return glms_vec3_dot(glms_vec3_sub(sight.origin, point), across) /
           fmaxf(1 - cosine * cosine, LEAST_SINE * LEAST_SINE / 4);
}

double stroke_along(const stroke *drag, vec3s point, vec3s direction) {
    float length = glms_vec3_norm(direction);
    vec3s unit = glms_vec3_divs(direction, length);
    ray first = ray_through(&drag->camera, drag->from, point);
    if (glms_vec3_norm(glms_vec3_cross(unit, first.heading)) < LEAST_SINE) {
        float toward_eye = (drag->from.y - drag->to.y) * pixel_size_at(&drag->camera, point);
        return (glms_vec3_dot(unit, first.heading) < 0 ? toward_eye : -toward_eye) / length;
    }
    ray last = ray_through(&drag->camera, drag->to, point);
    return (nearest_along(last, point, unit) - nearest_along(first, point, unit)) / length;
}

// From the centre to where the ray meets the plane.
static vec3s arm_in_plane(ray sight, vec3s centre, vec3s axis) {
    vec3s offset = glms_vec3_sub(sight.origin, centre);
    float distance = -glms_vec3_dot(offset, axis) / glms_vec3_dot(sight.heading, axis);
    return glms_vec3_add(offset, glms_vec3_scale(sight.heading, distance));
}

double stroke_about(const stroke *drag, vec3s centre, vec3s axis) {
    ray first = ray_through(&drag->camera, drag->from, centre);
    ray last = ray_through(&drag->camera, drag->to, centre);
    if (fabsf(glms_vec3_dot(first.heading, axis)) < LEAST_SINE) {
        vec3s near_side = glms_vec3_normalize(glms_vec3_cross(first.heading, axis));
        double pixels = glms_vec3_dot(glms_vec3_sub(last.origin, first.origin), near_side) /
                        pixel_size_at(&drag->camera, centre);
        return remainder(pixels * DEGREES_PER_PIXEL, 360);
    }
    vec3s from = arm_in_plane(first, centre, axis);
    vec3s to = arm_in_plane(last, centre, axis);
    float sine = glms_vec3_dot(glms_vec3_cross(from, to), axis);
    return isfinite(sine) ? glm_deg(atan2f(sine, glms_vec3_dot(from, to))) : 0;
}
