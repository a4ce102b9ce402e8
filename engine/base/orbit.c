#include "engine/base/orbit.h"

#include <cglm/struct.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/array.h"

// The tangent of half the vertical field of view, 30 degrees: a narrow one distorts little.
static const float TAN_HALF_FOV = 0.26795f;

// How much of the picture a framed box may fill.
static const float FILL = 0.86f;

// Zooming stops at this part of the anchor's distance from the origin. Any nearer, and float32
// could not tell neighbouring pixels apart. The other two keep squared lengths within its range.
static const float NEAREST_SHARE = 1e-3f;
static const float LEAST_DISTANCE = 1e-9f;
static const float GREATEST_DISTANCE = 1e12f;

static const struct {
    const char *name;
    float azimuth;
    float elevation;
} VIEWS[] = {
    {"iso", 35, 28},  {"front", 0, 0}, {"back", 180, 0},   {"left", -90, 0},
    {"right", 90, 0}, {"top", 0, 90},  {"bottom", 0, -90},
};

// Columns: rightward, upward and forward.
static mat3s axes_of(const zs_orbit *orbit) {
    float azimuth = glm_rad(orbit->azimuth);
    float elevation = glm_rad(orbit->elevation);
    vec3s right = {{cosf(azimuth), sinf(azimuth), 0}};
    vec3s forward = {{-right.y * cosf(elevation), right.x * cosf(elevation), -sinf(elevation)}};
    return (mat3s){.col = {right, glms_vec3_cross(right, forward), forward}};
}

static vec3s load(const float triple[3]) {
    return (vec3s){{triple[0], triple[1], triple[2]}};
}

static mat3s camera_axes(const zs_camera *camera) {
    return (mat3s){.col = {load(camera->right), load(camera->up), load(camera->forward)}};
}

static vec3s components_along(mat3s axes, vec3s vector) {
    return glms_mat3_mulv(glms_mat3_transpose(axes), vector);
}

zs_orbit zs_orbit_default(void) {
    return (zs_orbit){
        .distance = 100, .azimuth = VIEWS[0].azimuth, .elevation = VIEWS[0].elevation};
}

static bool parse_angles(const char *text, float *azimuth, float *elevation) {
    char *end = NULL;
    *azimuth = strtof(text, &end);
    if (end == text || *end != ',') {
        return false;
    }
    text = end + 1;
    *elevation = strtof(text, &end);
    return end != text && *end == '\0' && isfinite(*azimuth) && fabsf(*elevation) <= 90;
}

bool zs_orbit_turn_to(zs_orbit *orbit, const char *view, zs_error *error) {
    for (size_t i = 0; i < ZS_COUNT_OF(VIEWS); i++) {
        if (strcmp(view, VIEWS[i].name) == 0) {
            orbit->azimuth = VIEWS[i].azimuth;
            orbit->elevation = VIEWS[i].elevation;
            return true;
        }
    }
    float azimuth = 0;
    float elevation = 0;
    if (!parse_angles(view, &azimuth, &elevation)) {
        return zs_fail(error,
                       "'%s' is no view: give iso, front, back, left, right, top, bottom, or "
                       "AZIMUTH,ELEVATION in degrees with an elevation from -90 to 90",
                       view);
    }
    orbit->azimuth = remainderf(azimuth, 360);
    orbit->elevation = elevation;
    return true;
}

vec3s zs_box_corner(const zs_box *box, int corner) {
    vec3s point;
    for (int axis = 0; axis < 3; axis++) {
        point.raw[axis] = (float)((corner >> axis) & 1 ? box->high[axis] : box->low[axis]);
    }
    return point;
}

void zs_orbit_frame(zs_orbit *orbit, const zs_box *box, float aspect) {
    mat3s axes = axes_of(orbit);
    orbit->target = glms_vec3_center(zs_box_corner(box, 0), zs_box_corner(box, 7));
    orbit->distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        vec3s offset = glms_vec3_sub(zs_box_corner(box, corner), orbit->target);
        vec3s seen = components_along(axes, offset);
        float fitting = fmaxf(fabsf(seen.x) / aspect, fabsf(seen.y)) / (TAN_HALF_FOV * FILL);
        orbit->distance = fmaxf(orbit->distance, fitting - (orbit->orthographic ? 0 : seen.z));
    }
}

void zs_orbit_turn(zs_orbit *orbit, vec3s pivot, float azimuth, float elevation) {
    vec3s seen = components_along(axes_of(orbit), glms_vec3_sub(orbit->target, pivot));
    orbit->azimuth = remainderf(orbit->azimuth + azimuth, 360);
    orbit->elevation = glm_clamp(orbit->elevation + elevation, -90, 90);
    orbit->target = glms_vec3_add(pivot, glms_mat3_mulv(axes_of(orbit), seen));
}

void zs_orbit_pan(zs_orbit *orbit, const zs_camera *camera, vec3s anchor, float x, float y) {
    float pixel = zs_camera_pixel_size(camera, zs_camera_project(camera, anchor).z);
    vec3s slide = {{-x * pixel, y * pixel, 0}};
    orbit->target = glms_vec3_add(orbit->target, glms_mat3_mulv(axes_of(orbit), slide));
}

void zs_orbit_zoom(zs_orbit *orbit, vec3s anchor, float factor) {
    float nearest = fmaxf(glms_vec3_norm(anchor) * NEAREST_SHARE, LEAST_DISTANCE);
    float distance = orbit->distance / factor;
    if (factor > 1 ? distance < nearest : distance > GREATEST_DISTANCE) {
        return;
    }
    orbit->distance = distance;
    orbit->target =
        glms_vec3_add(anchor, glms_vec3_divs(glms_vec3_sub(orbit->target, anchor), factor));
}

zs_camera zs_orbit_camera(const zs_orbit *orbit, int width, int height) {
    mat3s axes = axes_of(orbit);
    float growth = 2 * TAN_HALF_FOV / (float)height;
    zs_camera camera = {.pixel_size = orbit->orthographic ? growth * orbit->distance : 0,
                        .pixel_growth = orbit->orthographic ? 0 : growth,
                        .width = width,
                        .height = height};
    for (int axis = 0; axis < 3; axis++) {
        camera.right[axis] = axes.col[0].raw[axis];
        camera.up[axis] = axes.col[1].raw[axis];
        camera.forward[axis] = axes.col[2].raw[axis];
        camera.eye[axis] = orbit->target.raw[axis] - orbit->distance * camera.forward[axis];
    }
    return camera;
}

float zs_camera_pixel_size(const zs_camera *camera, float depth) {
    return camera->pixel_size + depth * camera->pixel_growth;
}

vec3s zs_camera_project(const zs_camera *camera, vec3s point) {
    vec3s seen = components_along(camera_axes(camera), glms_vec3_sub(point, load(camera->eye)));
    float pixel = zs_camera_pixel_size(camera, seen.z);
    return (vec3s){{(float)camera->width / 2 + seen.x / pixel,
                    (float)camera->height / 2 - seen.y / pixel, seen.z}};
}

vec3s zs_camera_unproject(const zs_camera *camera, vec3s place) {
    float pixel = zs_camera_pixel_size(camera, place.z);
    vec3s seen = {{(place.x - (float)camera->width / 2) * pixel,
                   ((float)camera->height / 2 - place.y) * pixel, place.z}};
    return glms_vec3_add(load(camera->eye), glms_mat3_mulv(camera_axes(camera), seen));
}

zs_view zs_view_of(const zs_camera *camera, const zs_box *extent) {
    vec3s low = zs_box_corner(extent, 0);
    return (zs_view){.camera = *camera,
                     .floor = low.z,
                     .size = glms_vec3_distance(low, zs_box_corner(extent, 7))};
}
