// What the library's opaque handles hold.
#ifndef ZEROSET_LIBRARY_HANDLES_H
#define ZEROSET_LIBRARY_HANDLES_H

#include "engine/script/scene/scene.h"
#include "runtime/host/runtime.h"
#include "zeroset.h"

struct zs_model {
    zs_scene *scene;
};

struct zs_device {
    zs_backend *backend;
    int threads;
};

struct zs_solid {
    zs_device *device;
    const zs_scene *scene;
    zs_field *whole;
    zs_field **parts;         // Each is made when first needed.
    zs_field *last_used;      // One of the above.
    zs_field_options options; // For the parts.
    bool has_edited_kernels;
};

// The field of one of the scene's parts, or of ZS_ALL_PARTS, which the solid owns.
zs_field *zs_solid_part(zs_solid *solid, size_t part, zs_error *error);

// The shape of the same.
const zs_node *zs_solid_shape(const zs_solid *solid, size_t part);

#endif
