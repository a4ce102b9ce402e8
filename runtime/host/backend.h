// What the two back ends have in common, and what each must supply.
#ifndef ZEROSET_HOST_BACKEND_H
#define ZEROSET_HOST_BACKEND_H

#include "runtime/host/runtime.h"
#include "runtime/kernels/tape/bricks.h"

typedef struct zs_point_batch {
    const float *points;
    size_t count;
    float *values;
    float *gradients; // May be NULL.
    bool resident;    // The pointers are in the back end's memory, not the host's.
} zs_point_batch;

typedef struct zs_mesh_job {
    zs_field *field;
    zs_brick_grid grid;
    zs_mesh_options options;
    zs_mesh_summary summary;
    // The greatest change of the field along a vertex's edge. If that is too steep for the
    // grid's band, the back end sets it and `summary.mesh_ms`, and makes no mesh.
    float steepest;
} zs_mesh_job;

typedef struct zs_backend_methods {
    void (*close)(zs_backend *backend);
    size_t (*working_bytes)(const zs_backend *backend);
    bool (*copy_rate)(zs_backend *backend, double *bytes_per_second, zs_error *error);
    // `edited_source` is NULL unless the field is to run saved source that has been changed.
    bool (*attach)(zs_field *field, const char *edited_source, zs_error *error);
    // These three are called only for a field that `attach` has given a state.
    void (*detach)(zs_field *field);
    void (*describe_compiles)(const zs_field *field, zs_field_info *info);
    zs_kernel_info (*describe_kernel)(const zs_field *field, uint32_t kernel);
    bool (*evaluate)(zs_field *field, const zs_point_batch *batch, zs_error *error);
    bool (*mesh)(zs_mesh_job *job, zs_error *error);
    // Within the back end's memory.
    bool (*copy)(zs_backend *backend, void *to, const void *from, size_t size, zs_error *error);
    bool (*take_mesh)(zs_backend *backend, zs_mesh *mesh, zs_error *error);
    const struct zs_runner_methods *runner; // See remesh/runner.h.
    const struct zs_picture_methods *pictures;
} zs_backend_methods;

// The first member of each back end's own struct.
struct zs_backend {
    const zs_backend_methods *methods;
    zs_backend_info info;
    int threads;
    zs_mesh mesh; // The last one made. It does not own its arrays.
    char device[256];
    zs_error fallback;
};

struct zs_field {
    zs_backend *backend;
    zs_program *program;
    zs_field_options options; // Without the folder.
    zs_field_info info;
    zs_error warning; // Holds the text of `info.warning`.
    void *state;      // The back end's.
};

zs_backend *zs_cpu_open(int threads, zs_error *error);
zs_backend *zs_cuda_open(int threads, zs_error *error);

// With pointers into the host's copy of the program.
zs_code zs_code_of(const zs_program *program);

// All of the grid if `layer_count` is 0.
zs_brick_grid zs_brick_grid_of(const zs_grid *grid, int first_layer, int layer_count);

// The width in bricks of the one region that holds the whole grid: a power of two, at least 2.
unsigned zs_root_side(const zs_brick_grid *grid);

// Whether the mesher's own vertices are only the start.
static inline bool zs_is_refined(const zs_mesh_options *options) {
    return options->sharp || options->projected;
}

// A generous guess at how many vertices sharpening adds to a mesh.
static inline size_t zs_usual_features(size_t vertex_count) {
    return vertex_count / 64 + 256;
}

// Fails if a mesh of this size cannot be indexed.
bool zs_check_mesh_size(uint64_t vertices, uint64_t triangles, zs_error *error);

// Copies the back end's mesh into a caller's arrays.
bool zs_copy_to_target(zs_backend *backend, zs_mesh_target target, zs_error *error);

bool zs_fail_memory_limit(size_t limit, zs_error *error);

#endif
