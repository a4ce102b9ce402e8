#include "viewer/picture/orbit.h"

#include <cglm/struct.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/array.h"

// The tangent of half the vertical field of view, 30 degrees: a long lens distorts little.
static const float SPREAD = 0.26795f;

// How much of the picture a framed box may fill.
static const float FILL = 0.86f;

static const struct {
    const char *name;
    float azimuth;
    float elevation;
} VIEWS[] = {
    {"iso", 35, 28},  {"front", 0, 0}, {"back", 180, 0},   {"left", -90, 0},
    {"right", 90, 0}, {"top", 0, 90},  {"bottom", 0, -90},
};

// Columns: rightward, upward and forward.
static mat3s axes_of(const zs_camera *camera) {
    float azimuth = glm_rad(camera->azimuth);
    float elevation = glm_rad(camera->elevation);
    vec3s right = {{cosf(azimuth), sinf(azimuth), 0}};
    vec3s forward = {{-right.y * cosf(elevation), right.x * cosf(elevation), -sinf(elevation)}};
    return (mat3s){.col = {right, glms_vec3_cross(right, forward), forward}};
}

static vec3s load(const float triple[3]) {
    return (vec3s){{triple[0], triple[1], triple[2]}};
}

static mat3s lens_axes(const zs_lens *lens) {
    return (mat3s){.col = {load(lens->right), load(lens->up), load(lens->forward)}};
}

static vec3s components_along(mat3s axes, vec3s vector) {
    return glms_mat3_mulv(glms_mat3_transpose(axes), vector);
}

zs_camera zs_camera_default(void) {
    return (zs_camera){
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

bool zs_camera_turn_to(zs_camera *camera, const char *view, zs_error *error) {
    for (size_t i = 0; i < ZS_COUNT_OF(VIEWS); i++) {
        if (strcmp(view, VIEWS[i].name) == 0) {
            camera->azimuth = VIEWS[i].azimuth;
            camera->elevation = VIEWS[i].elevation;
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
    camera->azimuth = remainderf(azimuth, 360);
    camera->elevation = elevation;
    return true;
}

vec3s zs_box_corner(const zs_box *box, int corner) {
    vec3s point;
    for (int axis = 0; axis < 3; axis++) {
        point.raw[axis] = (float)((corner >> axis) & 1 ? box->high[axis] : box->low[axis]);
    }
    return point;
}

void zs_camera_frame(zs_camera *camera, const zs_box *box, float aspect) {
    mat3s axes = axes_of(camera);
    camera->target = glms_vec3_center(zs_box_corner(box, 0), zs_box_corner(box, 7));
    camera->distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        vec3s offset = glms_vec3_sub(zs_box_corner(box, corner), camera->target);
        vec3s seen = components_along(axes, offset);
        float fitting = fmaxf(fabsf(seen.x) / aspect, fabsf(seen.y)) / (SPREAD * FILL);
        camera->distance = fmaxf(camera->distance, fitting - (camera->orthographic ? 0 : seen.z));
    }
}

void zs_camera_orbit(zs_camera *camera, vec3s pivot, float azimuth, float elevation) {
    vec3s seen = components_along(axes_of(camera), glms_vec3_sub(camera->target, pivot));
    camera->azimuth = remainderf(camera->azimuth + azimuth, 360);
    camera->elevation = glm_clamp(camera->elevation + elevation, -90, 90);
    camera->target = glms_vec3_add(pivot, glms_mat3_mulv(axes_of(camera), seen));
}

void zs_camera_pan(zs_camera *camera, const zs_lens *lens, vec3s anchor, float x, float y) {
    float pixel = zs_lens_pixel_size(lens, zs_lens_project(lens, anchor).z);
    vec3s slide = {{-x * pixel, y * pixel, 0}};
    camera->target = glms_vec3_add(camera->target, glms_mat3_mulv(axes_of(camera), slide));
}

void zs_camera_zoom(zs_camera *camera, vec3s anchor, float factor) {
    // Any nearer, and float32 could not tell neighbouring pixels apart.
    float nearest = fmaxf(glms_vec3_norm(anchor) * 1e-3f, 1e-9f);
    float distance = camera->distance / factor;
    if (factor > 1 ? distance < nearest : distance > 1e12f) {
        return;
    }
    camera->distance = distance;
    camera->target =
        glms_vec3_add(anchor, glms_vec3_divs(glms_vec3_sub(camera->target, anchor), factor));
}

zs_lens zs_camera_lens(const zs_camera *camera, int width, int height) {
    mat3s axes = axes_of(camera);
    float growth = 2 * SPREAD / (float)height;
    zs_lens lens = {.pixel_size = camera->orthographic ? growth * camera->distance : 0,
                    .pixel_growth = camera->orthographic ? 0 : growth,
                    .width = width,
                    .height = height};
    for (int axis = 0; axis < 3; axis++) {
        lens.right[axis] = axes.col[0].raw[axis];
        lens.up[axis] = axes.col[1].raw[axis];
        lens.forward[axis] = axes.col[2].raw[axis];
        lens.eye[axis] = camera->target.raw[axis] - camera->distance * lens.forward[axis];
    }
    return lens;
}

float zs_lens_pixel_size(const zs_lens *lens, float depth) {
    return lens->pixel_size + depth * lens->pixel_growth;
}

vec3s zs_lens_project(const zs_lens *lens, vec3s point) {
    vec3s seen = components_along(lens_axes(lens), glms_vec3_sub(point, load(lens->eye)));
    float pixel = zs_lens_pixel_size(lens, seen.z);
    return (vec3s){{(float)lens->width / 2 + seen.x / pixel,
                    (float)lens->height / 2 - seen.y / pixel, seen.z}};
}

vec3s zs_lens_unproject(const zs_lens *lens, vec3s place) {
    float pixel = zs_lens_pixel_size(lens, place.z);
    vec3s seen = {{(place.x - (float)lens->width / 2) * pixel,
                   ((float)lens->height / 2 - place.y) * pixel, place.z}};
    return glms_vec3_add(load(lens->eye), glms_mat3_mulv(lens_axes(lens), seen));
}

zs_shot zs_shot_of(const zs_lens *lens, const zs_box *extent) {
    vec3s low = zs_box_corner(extent, 0);
    return (zs_shot){
        .lens = *lens, .floor = low.z, .size = glms_vec3_distance(low, zs_box_corner(extent, 7))};
}
