// Takes a mesh through the passes of kernels/sharpen/, on either back end.
#ifndef ZEROSET_HOST_SHARPENING_H
#define ZEROSET_HOST_SHARPENING_H

#include "runtime/host/backend.h"
#include "runtime/kernels/sharpen/passes.h"

enum zs_sharp_block {
    ZS_SHARP_POSITIONS, // These three are the mesher's own.
    ZS_SHARP_NORMALS,
    ZS_SHARP_INDICES,
    ZS_SHARP_BRICKS,
    ZS_SHARP_PATCHES,
    ZS_SHARP_ZONE,
    ZS_SHARP_DRAFT,
    ZS_SHARP_BLOCKS
};

typedef struct zs_sharpener zs_sharpener;

// A back end may only queue what it is asked to do, until `count`.
typedef struct zs_sharpener_methods {
    // A block that grows keeps its first `kept` bytes.
    void *(*reserve)(zs_sharpener *self, enum zs_sharp_block block, size_t size, size_t kept);
    bool (*clear)(zs_sharpener *self, void *bytes, size_t size);
    // `expected` is a guess at the number of items, for a back end that cannot know it yet.
    bool (*run)(zs_sharpener *self, enum zs_sharp_pass pass, uint64_t expected);
    bool (*rank)(zs_sharpener *self, enum zs_selection_name selection);
    // Waits for all of that, and gives the counters in host memory; or NULL.
    const zs_sharp_counters *(*count)(zs_sharpener *self);
} zs_sharpener_methods;

// The back end fills in these, and the work's code, map, surfaces and counts. It may also set the
// room for patches to what an earlier mesh left there.
struct zs_sharpener {
    const zs_sharpener_methods *methods;
    zs_mesh_job *job;
    zs_error *error;
    zs_sharpening work;
};

// Sharpens or settles the mesh that the job has just left in its back end.
bool zs_sharpen(zs_sharpener *self);

#endif
