// One sample of one pixel, and the pixel that its samples add up to, for both back ends.
// Rays run in the grid's own space, where a cell is one unit.
#ifndef ZEROSET_KERNELS_RAYCAST_SAMPLE_H
#define ZEROSET_KERNELS_RAYCAST_SAMPLE_H

#include "runtime/kernels/atomics.h"
#include "runtime/kernels/raycast/lighting.h"
#include "runtime/kernels/raycast/march.h"
#include "runtime/kernels/raycast/paint.h"
#include "runtime/kernels/raycast/sampling.h"

#define ZS_KEY_SPREAD 0.2f      // The key light's radius, as seen from the shape.
#define ZS_OCCLUSION_REACH 0.2f // Of the shape's size.
#define ZS_LIFT 0.06f           // Cells between a surface and the rays that leave it.

// What a sample draws random points for.
enum zs_use {
    ZS_WITHIN_PIXEL,
    ZS_TOWARD_KEY,
    ZS_ANYWHERE,
};

typedef struct zs_sample_id {
    int x, y, index;
} zs_sample_id;

typedef struct zs_contact {
    bool found;
    bool on_cut; // On the section plane.
    float distance;
    zs_xyz point;
    zs_xyz face;    // Not zero where the solid ends at a plane, and not at its own surface.
    zs_xyz inside;  // A point just within the solid,
    unsigned brick; // and its brick.
} zs_contact;

typedef struct zs_visibility {
    float lit;
    float open;
} zs_visibility;

ZS_INLINE unsigned zs_scramble(unsigned bits) {
    bits = (bits ^ bits >> 16) * 0x9e3779b1U;
    bits = (bits ^ bits >> 15) * 0x85ebca77U;
    return bits ^ bits >> 13;
}

// A point of the unit square. A pixel's points step by the inverse powers of the plastic number,
// which spreads them evenly, from a start that is random for each pixel and each `use`.
ZS_INLINE zs_xyz zs_scatter(zs_sample_id id, unsigned use) {
    unsigned start = zs_scramble(zs_scramble((unsigned)id.x << 16 | (unsigned)id.y) + use);
    unsigned x = start + (unsigned)id.index * 0xc13fa9a9U;
    unsigned y = zs_scramble(start) + (unsigned)id.index * 0x91e10da5U;
    return zs_xyz_of((float)(int)(x >> 8) / 16777216, (float)(int)(y >> 8) / 16777216, 0);
}

ZS_INLINE zs_xyz zs_on_sphere(zs_xyz square) {
    float z = 1 - 2 * square.x;
    float radius = sqrtf(fmaxf(1 - z * z, 0));
    float angle = 2 * ZS_PI * square.y;
    return zs_xyz_of(radius * zs_real_cos(angle), radius * zs_real_sin(angle), z);
}

ZS_INLINE zs_xyz zs_from_camera(const zs_camera *camera, float x, float y, float z) {
    zs_xyz sum = zs_xyz_scale(zs_xyz_load(camera->right), x);
    sum = zs_xyz_along(sum, zs_xyz_load(camera->up), y);
    return zs_xyz_along(sum, zs_xyz_load(camera->forward), -z);
}

ZS_INLINE zs_span zs_clip_to_grid(const zs_traced_field *traced, zs_ray ray, zs_span span) {
    const zs_brick_grid *grid = &traced->grid;
    for (int axis = 0; axis < 3; axis++) {
        zs_xyz up = zs_xyz_of((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
        float side = (grid->end[axis] - grid->origin[axis]) / grid->cell;
        span = zs_span_clip(span, ray, up, side - ZS_RAY_EPSILON);
        span = zs_span_clip(span, ray, zs_xyz_scale(up, -1), -ZS_RAY_EPSILON);
    }
    return span;
}

ZS_INLINE zs_contact zs_cast(const zs_sampling *job, zs_ray ray, float from, float to, float detail,
                             int bisections) {
    const zs_traced_field *traced = &job->traced;
    zs_span span = {from, to, {0, 0, 0}};
    span = zs_clip_to_grid(traced, ray, span);
    float uncut_enter = span.enter;
    zs_xyz normal = zs_xyz_load(job->view.section.normal);
    float offset = job->view.section.offset - zs_xyz_dot(normal, zs_xyz_load(traced->grid.origin));
    span = zs_span_clip(span, ray, normal, offset / traced->grid.cell);

    zs_ray within = {zs_ray_at(ray, span.enter), ray.direction};
    bool crosses_cut = span.enter > uncut_enter && span.enter < span.leave;
    zs_hit hit = {true, true, 0, 0, ZS_NONE};
    if (!crosses_cut || !zs_is_buried(traced, within.origin)) {
        hit = zs_march(traced, within, span.leave - span.enter, detail, bisections);
    }
    zs_contact contact = {hit.found,
                          hit.at_entry && crosses_cut,
                          span.enter + hit.outside,
                          zs_ray_at(within, hit.outside),
                          zs_xyz_scale(span.face, hit.at_entry ? 1.0f : 0.0f),
                          zs_ray_at(within, hit.inside),
                          hit.brick};
    return contact;
}

// One ray goes toward the key light, and one anywhere. They share a loop so that the march is
// compiled once. The first sample has a sharp shadow and no occlusion, so that it is free of noise.
ZS_INLINE zs_visibility zs_look_around(const zs_sampling *job, zs_sample_id id, zs_xyz point,
                                       zs_xyz normal) {
    zs_xyz key = zs_from_camera(&job->view.camera, ZS_KEY_X, ZS_KEY_Y, ZS_KEY_Z);
    float reach = ZS_OCCLUSION_REACH * job->view.size / job->traced.grid.cell;
    zs_visibility seen = {1, 1};
    unsigned last = id.index > 0 ? ZS_ANYWHERE : ZS_TOWARD_KEY;
    ZS_ROLLED
    for (unsigned use = ZS_TOWARD_KEY; use <= last; use++) {
        bool toward_key = use == ZS_TOWARD_KEY;
        if (toward_key && !(zs_xyz_dot(normal, key) > 0)) {
            continue;
        }
        zs_xyz middle = toward_key ? key : normal;
        float spread = toward_key ? ZS_KEY_SPREAD : 1;
        zs_xyz stray = zs_xyz_scale(zs_on_sphere(zs_scatter(id, use)), id.index > 0 ? spread : 0);
        zs_ray ray = {zs_xyz_along(point, normal, ZS_LIFT),
                      zs_xyz_unit(zs_xyz_along(middle, stray, 1), middle)};
        zs_contact blocker = zs_cast(job, ray, 0, toward_key ? ZS_FAR : reach, ZS_LONGEST_STEP, 0);
        if (blocker.found && toward_key) {
            seen.lit = 0;
        } else if (blocker.found) {
            seen.open = 0.15f + 0.85f * blocker.distance / reach;
        }
    }
    return seen;
}

ZS_INLINE zs_ray zs_camera_ray(const zs_sampling *job, zs_sample_id id) {
    const zs_camera *camera = &job->view.camera;
    zs_xyz within = id.index > 0 ? zs_scatter(id, ZS_WITHIN_PIXEL) : zs_xyz_of(0.5f, 0.5f, 0);
    zs_xyz sideways = zs_from_camera(camera, (float)id.x + within.x - (float)camera->width / 2,
                                     (float)camera->height / 2 - (float)id.y - within.y, 0);
    zs_xyz eye = zs_xyz_along(zs_xyz_load(camera->eye), zs_xyz_load(job->traced.grid.origin), -1);
    zs_xyz forward = zs_xyz_load(camera->forward);
    zs_ray ray = {
        zs_xyz_scale(zs_xyz_along(eye, sideways, camera->pixel_size), 1 / job->traced.grid.cell),
        zs_xyz_unit(zs_xyz_along(forward, sideways, camera->pixel_growth), forward)};
    return ray;
}

// About how many cells wide a pixel is where the ray reaches the grid.
ZS_INLINE float zs_pixel_footprint(const zs_sampling *job, zs_ray ray) {
    zs_span span = {0, ZS_FAR, {0, 0, 0}};
    return job->view.camera.pixel_size / job->traced.grid.cell +
           job->view.camera.pixel_growth * zs_clip_to_grid(&job->traced, ray, span).enter;
}

ZS_INLINE zs_xyz zs_contact_normal(const zs_traced_field *traced, const zs_contact *contact,
                                   zs_xyz toward_eye) {
    if (zs_xyz_dot(contact->face, contact->face) > 0) {
        return contact->face;
    }
    return zs_xyz_unit(zs_traced_gradient(traced, contact->brick, contact->inside), toward_eye);
}

ZS_INLINE zs_xyz zs_contact_color(const zs_traced_field *traced, const zs_contact *contact) {
    if (contact->on_cut) {
        return zs_xyz_of(ZS_CUT_COLOR);
    }
    if (traced->has_color) {
        return zs_traced_color(traced, contact->brick, zs_traced_point(traced, contact->inside));
    }
    return zs_xyz_of(ZS_BODY_COLOR);
}

ZS_INLINE void zs_add_light(const zs_camera *camera, zs_xyz albedo, zs_xyz normal,
                            zs_visibility seen, zs_accumulator *sum) {
    float x = zs_xyz_dot(normal, zs_xyz_load(camera->right));
    float y = zs_xyz_dot(normal, zs_xyz_load(camera->up));
    float z = -zs_xyz_dot(normal, zs_xyz_load(camera->forward));
    sum->light[0] += zs_lighting_shade(albedo.x, 1, x, y, z, seen.lit, seen.open);
    sum->light[1] += zs_lighting_shade(albedo.y, 0, x, y, z, seen.lit, seen.open);
    sum->light[2] += zs_lighting_shade(albedo.z, -1, x, y, z, seen.lit, seen.open);
    sum->coverage += 1;
}

ZS_INLINE void zs_add_sample(const zs_sampling *job, zs_sample_id id, zs_accumulator *sum) {
    const zs_traced_field *traced = &job->traced;
    const zs_camera *camera = &job->view.camera;
    zs_ray ray = zs_camera_ray(job, id);
    float from = camera->pixel_growth > 0 ? 0 : -ZS_FAR;
    zs_contact contact =
        zs_cast(job, ray, from, ZS_FAR, zs_pixel_footprint(job, ray), ZS_BISECTIONS);
    if (id.index == 0) {
        float per_cell =
            traced->grid.cell * zs_xyz_dot(ray.direction, zs_xyz_load(camera->forward));
        sum->depth = contact.found ? contact.distance * per_cell : ZS_NO_DEPTH;
    }

    zs_xyz normal = zs_xyz_of(0, 0, 1);
    if (contact.found) {
        normal = zs_contact_normal(traced, &contact, zs_xyz_scale(ray.direction, -1));
    } else {
        float floor_height = (job->view.floor - traced->grid.origin[2]) / traced->grid.cell;
        float distance = (floor_height - ray.origin.z) / ray.direction.z;
        if (!(ray.direction.z < -1e-3f && distance > from)) {
            return;
        }
        contact.point = zs_ray_at(ray, distance);
    }

    zs_visibility seen = zs_look_around(job, id, contact.point, normal);
    if (contact.found) {
        zs_add_light(camera, zs_contact_color(traced, &contact), normal, seen, sum);
    } else {
        sum->shadow += 0.2f * (1 - seen.lit) + 0.45f * (1 - seen.open);
    }
}

ZS_INLINE zs_pixel zs_resolve_pixel(const zs_accumulator *sum, int samples) {
    float share = 255 / (float)samples;
    zs_pixel pixel;
    for (int channel = 0; channel < 3; channel++) {
        float level = zs_srgb_encode(sum->light[channel] / fmaxf(sum->coverage, 1));
        pixel.color[channel] = (unsigned char)rintf(level * sum->coverage * share);
    }
    pixel.color[3] = (unsigned char)rintf((sum->coverage + sum->shadow) * share);
    pixel.depth = sum->depth;
    return pixel;
}

ZS_INLINE void zs_sample_pixel(const zs_sampling *job, int x, int y) {
    size_t place = (size_t)y * (size_t)job->view.camera.width + (size_t)x;
    zs_accumulator sum = {{0, 0, 0}, 0, 0, 0};
    if (job->done > 0) {
        sum = job->accumulators[place];
    }
    for (int index = job->done; index < job->done + job->count; index++) {
        zs_sample_id id = {x, y, index};
        zs_add_sample(job, id, &sum);
    }
    job->accumulators[place] = sum;
    job->pixels[place] = zs_resolve_pixel(&sum, job->done + job->count);
}

#endif
