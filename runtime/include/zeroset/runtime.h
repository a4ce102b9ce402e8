// Evaluates and meshes shapes, on an NVIDIA GPU or on the CPU, behind one interface.
//
// A back end and its fields are used by one thread at a time. Separate back ends share nothing
// but the device's primary context and the cache on disk.
#ifndef ZEROSET_RUNTIME_H
#define ZEROSET_RUNTIME_H

#include "zeroset/grid.h"
#include "zeroset/program.h"
#include "zeroset/progress.h"

// A device, its working memory, and the kernels that it has loaded.
typedef struct zs_backend zs_backend;

// One shape, ready to run on one back end.
typedef struct zs_field zs_field;

typedef enum zs_backend_kind {
    ZS_BACKEND_AUTO, // CUDA if it starts, otherwise the CPU.
    ZS_BACKEND_CUDA,
    ZS_BACKEND_CPU,
} zs_backend_kind;

typedef struct zs_backend_options {
    zs_backend_kind kind;
    int threads; // For meshing on the CPU, and for compiling. 0 means every core.
} zs_backend_options;

// The strings live as long as the back end.
typedef struct zs_backend_info {
    zs_backend_kind kind;
    const char *name;     // "cuda" or "cpu".
    const char *device;   // Such as "NVIDIA H100" or "16 threads, AVX2".
    const char *fallback; // Why AUTO did not take CUDA, or NULL.
    const char *warning;  // Such as a cache that cannot be written, or NULL.
    size_t working_bytes; // What it holds now for meshing, the mesh included.
} zs_backend_info;

zs_backend *zs_backend_open(const zs_backend_options *options, zs_error *error);

// Its fields must be destroyed first.
void zs_backend_close(zs_backend *backend);

zs_backend_info zs_backend_describe(const zs_backend *backend);

// Measures a large copy within the back end's memory: bytes read and written in a second.
bool zs_backend_copy_rate(zs_backend *backend, double *bytes_per_second, zs_error *error);

// What runs a field on the GPU. Both give the same bytes. The CPU always interprets.
typedef enum zs_evaluator {
    ZS_EVALUATOR_AUTO,        // Compiled kernels once they are ready, the interpreter until then.
    ZS_EVALUATOR_COMPILED,    // Waits for the compiler.
    ZS_EVALUATOR_INTERPRETED, // Never compiles the scene.
} zs_evaluator;

// How points are shared among warps.
typedef enum zs_spread {
    ZS_SPREAD_AUTO,
    ZS_SPREAD_POINTS,   // Each thread takes a point through the whole tree.
    ZS_SPREAD_SUBTREES, // The warps of a block take different sub-trees of the same points.
} zs_spread;

// Zeroed options are the defaults.
typedef struct zs_field_options {
    uint32_t split; // The most nodes in one kernel.
    zs_evaluator evaluator;
    zs_spread spread;
    int streams;               // For sub-kernels that can run side by side.
    bool no_pruning;           // Evaluate the whole tree in every brick.
    bool no_culling;           // Sample every brick of the grid.
    const char *kernel_folder; // Run the sources saved there, instead of generating them.
} zs_field_options;

typedef struct zs_field_info {
    const zs_program *program; // Owned by the field.
    zs_evaluator last_ran;     // COMPILED or INTERPRETED, once something has run.
    int kernels_compiled;      // Cache misses so far.
    int kernels_pending;       // Still being compiled.
    double codegen_ms;
    double compile_ms; // Spent loading kernels and waiting for the compiler.
} zs_field_info;

// The shape's tree must outlive the field. `options` may be NULL.
zs_field *zs_field_create(zs_backend *backend, const zs_node *shape,
                          const zs_field_options *options, zs_error *error);

// Cancels compiles that only this field was waiting for.
void zs_field_destroy(zs_field *field);

zs_field_info zs_field_describe(const zs_field *field);

// Reads x, y, z for each point, and writes its value and, unless `gradients` is NULL, three
// partial derivatives. All are in host memory.
bool zs_field_evaluate(zs_field *field, const float *points, size_t count, float *values,
                       float *gradients, zs_error *error);

typedef struct zs_mesh_options {
    bool normals;
    const zs_progress *progress;
} zs_mesh_options;

typedef struct zs_mesh_summary {
    uint64_t vertices;
    uint64_t triangles; // 0 when the grid finds no surface, which is not a failure here.
    uint64_t bricks;    // Those that were sampled.
    bool clipped;       // The solid reaches past the grid, and was capped.
    double mesh_ms;     // Until positions and indices were complete in the back end's memory.
    double normals_ms;
} zs_mesh_summary;

// Leaves the mesh in the back end's memory, until the next call on any of its fields.
bool zs_field_mesh(zs_field *field, const zs_grid *grid, const zs_mesh_options *options,
                   zs_mesh_summary *summary, zs_error *error);

// Hands over that mesh in host memory, once. The caller frees it with zs_mesh_free.
bool zs_backend_take_mesh(zs_backend *backend, zs_mesh *mesh, zs_error *error);

#endif
