// The library's insides begin here: what its opaque handles hold, and how a caller's structs are
// read and filled. Every public call copies those through zs_receive and zs_deliver, so a program
// that was built against any version is never read or written past the sizes that it states.
#ifndef ZEROSET_LIBRARY_HANDLES_H
#define ZEROSET_LIBRARY_HANDLES_H

#include "engine/script/scene/scene.h"
#include "runtime/host/occlusion.h"
#include "runtime/host/trace.h"
#include "zeroset.h"

// Where a part of an arranged model came from.
typedef struct zs_placement {
    size_t part;
    double offset[3];
} zs_placement;

struct zs_model {
    zs_scene *scene;          // Of an isolated node: its tree has only the nodes that place it.
    const zs_model *assembly; // What it was arranged from, or NULL,
    const zs_placement *placements; // and how, for each of its parts.
};

struct zs_device {
    zs_backend *backend;
    int threads;
    size_t host_memory;      // What the process could count on when the device was opened.
    zs_tracer *tracer;       // Made when first needed,
    zs_occlusion *occlusion; // as is this.
};

// The search for a shape's bounds can take longer than its mesh, so the result is kept.
typedef struct zs_found_bounds {
    bool known;
    zs_box box;
} zs_found_bounds;

struct zs_solid {
    zs_device *device;
    const zs_model *model;
    const zs_scene *scene; // The model's.
    zs_field *whole;
    zs_field **parts;         // Each is made when first needed.
    zs_field *last_used;      // One of the above.
    zs_field_options options; // For the parts.
    bool has_edited_kernels;
    zs_found_bounds bounds;
    zs_solid *assembly; // Of the model's, made when a clearance first needs it.
};

// Takes over the scene, which is NULL after a failure.
zs_model *zs_model_of(zs_scene *scene, zs_error *error);

// The result points to `progress`, and to what the options point to.
zs_scene_options zs_scene_options_of(const zs_load_options *options, const zs_listener *listener,
                                     const zs_progress *progress);

// The device owns it.
zs_tracer *zs_device_tracer(zs_device *device, zs_error *error);

// The field of one of the scene's parts, or of ZS_ALL_PARTS, which the solid owns.
zs_field *zs_solid_part(zs_solid *solid, size_t part, zs_error *error);

// Copies the caller's struct, which may be NULL, into ours, and zeroes the members that it lacks.
// Fails if it sets one that we lack.
#define zs_receive(ours, theirs, error) zs_receive_bytes(ours, sizeof *(ours), theirs, error)
bool zs_receive_bytes(void *ours, size_t size, const void *theirs, zs_error *error);

// Fills as much of the caller's struct, which may be NULL, as it has room for.
#define zs_deliver(theirs, ours) zs_deliver_bytes(theirs, ours, sizeof *(ours))
void zs_deliver_bytes(void *theirs, const void *ours, size_t size);

// The place of `name` in the list, which ends in NULL. A NULL name is the first.
bool zs_choose(const char *what, const char *name, const char *const *choices, int *choice,
               zs_error *error);

// Passes 0 too, which asks for the default.
bool zs_check_positive(const char *name, double number, zs_error *error);

zs_progress zs_listener_progress(const zs_listener *listener);
void zs_listener_warn(const zs_listener *listener, const char *format, ...) ZS_PRINTF(2);
void zs_listener_warn_at(const zs_listener *listener, const double place[3], const char *format,
                         ...) ZS_PRINTF(3);

#endif
