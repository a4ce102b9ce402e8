// What the two back ends have in common, and what each must supply.
#ifndef ZEROSET_HOST_BACKEND_H
#define ZEROSET_HOST_BACKEND_H

#include "runtime/host/remesh/blocks.h"
#include "runtime/host/runtime.h"
#include "runtime/kernels/tape/bricks.h"
#include "runtime/kernels/tape/seeds.h"

// More blocks of memory that both back ends have. Like the mesh's, they last from one mesh to the
// next. Each back end numbers its own from ZS_SHARED_BLOCKS.
enum {
    ZS_BLOCK_SHARP_BRICKS = ZS_REMESH_BLOCKS,
    ZS_BLOCK_SHARP_PATCHES,
    ZS_BLOCK_SHARP_SELECTIONS,
    ZS_BLOCK_SHARP_SUBMESH,
    ZS_SHARED_BLOCKS
};

typedef struct zs_point_batch {
    const float *points;
    size_t count;
    float *values;
    float *gradients; // May be NULL.
    bool resident;    // The pointers are in the back end's memory, not the host's.
    float zero;       // To be added to every result: see zs_field.
    // If set, `gradients` gets their rows of derivatives instead. Their own `arguments` are in the
    // host's memory, and their neighbours' in the back end's.
    const zs_seeds *seeds;
} zs_point_batch;

// At most `most` points, from `first` on.
static inline zs_point_batch zs_part_of_batch(const zs_point_batch *batch, size_t first,
                                              size_t most) {
    size_t left = batch->count - first;
    zs_point_batch part = *batch;
    part.points += 3 * first;
    part.count = left < most ? left : most;
    part.values += first;
    part.gradients = batch->gradients ? batch->gradients + (batch->seeds ? 1 : 3) * first : NULL;
    return part;
}

typedef struct zs_mesh_job {
    zs_field *field;
    zs_brick_grid grid;
    zs_mesh_options options;
    zs_mesh_summary summary;
    // The greatest change of the field along a vertex's edge. If that is too steep for the
    // grid's band, the back end sets it and `summary.mesh_ms`, and makes no mesh.
    float steepest;
} zs_mesh_job;

// A band that should hold both ends of every crossed edge. INFINITY if none is worth having.
float zs_usual_band(const zs_mesh_job *job);

typedef struct zs_backend_methods {
    void (*close)(zs_backend *backend);
    size_t (*working_bytes)(const zs_backend *backend);
    // Gives back all working memory, and returns how much could then be had. NULL on the CPU.
    size_t (*make_room)(zs_backend *backend);
    bool (*copy_rate)(zs_backend *backend, double *bytes_per_second, zs_error *error);
    // `edited_source` is NULL unless the field is to run saved source that has been changed.
    bool (*attach)(zs_field *field, const char *edited_source, zs_error *error);
    // These three are called only for a field that `attach` has given a state.
    void (*detach)(zs_field *field);
    void (*describe_compiles)(const zs_field *field, zs_field_info *info);
    zs_kernel_info (*describe_kernel)(const zs_field *field, uint32_t kernel);
    bool (*evaluate)(zs_field *field, const zs_point_batch *batch, zs_error *error);
    // Writes the value at one point of each statement in a branch: see zs_segment. `values` is in
    // the host's memory and has a place for every statement, of which the rest are left undefined.
    bool (*evaluate_branches)(zs_field *field, const float point[3], float *values,
                              zs_error *error);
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
    zs_tree *tree; // Holds the program's shape, if that is not the caller's. Otherwise NULL.
    zs_field_options options; // Without the folder.
    zs_field_info info;
    zs_error warning; // Holds the text of `info.warning`.
    // A blend turns -0 into 0 even where it does nothing else, and pruning then leaves it out. So a
    // field with blends adds 0 to its results at points. Any other adds -0, which changes nothing.
    float zero;
    const float *arguments; // The program's, in the back end's memory.
    void *state;            // The back end's.
};

zs_backend *zs_cpu_open(int threads, zs_error *error);
zs_backend *zs_cuda_open(int threads, zs_error *error);

// With pointers into the host's copy of the program.
zs_code zs_code_of(const zs_program *program);

// All of the grid if `layer_count` is 0.
zs_brick_grid zs_brick_grid_of(const zs_grid *grid, int first_layer, int layer_count);

// The width in bricks of the one region that holds the whole grid: a power of two, at least 2.
unsigned zs_root_side(const zs_brick_grid *grid);

// The width of the smallest regions of which the grid has at most `count`, up to half of that.
unsigned zs_side_for(const zs_brick_grid *grid, uint64_t count);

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
