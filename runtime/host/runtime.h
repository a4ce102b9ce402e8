// Evaluates and meshes shapes, on an NVIDIA GPU or on the CPU, behind one interface.
//
// A back end and its fields are used by one thread at a time. Separate back ends share nothing
// but the device's primary context and the cache on disk.
#ifndef ZEROSET_HOST_RUNTIME_H
#define ZEROSET_HOST_RUNTIME_H

#include "codegen/schedule/program.h"
#include "engine/base/progress.h"
#include "runtime/host/grid.h"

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
    bool is_full; // The memory that was last wanted was refused because a GPU had too little free.
    uint64_t downloaded_bytes;         // Of meshes, copied from a GPU to the host so far.
    uint64_t downloaded_picture_bytes; // Likewise of ray-traced pictures.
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
    bool never_waits;          // A call that needs a kernel that is still being compiled fails.
    const char *kernel_folder; // Run the sources saved there, instead of generating them.
    zs_memo *memo;             // For zs_program_recall.
} zs_field_options;

typedef struct zs_field_info {
    const zs_program *program; // Owned by the field.
    zs_evaluator last_ran;     // COMPILED or INTERPRETED, once something has run.
    int kernels_compiled;      // Cache misses so far.
    int kernels_pending;       // Still being compiled.
    double codegen_ms;
    double compile_ms;   // Spent loading kernels and waiting for the compiler.
    const char *warning; // About the kernel folder, or NULL. Owned by the field.
} zs_field_info;

// The shape's tree must outlive the field. `options` may be NULL.
zs_field *zs_field_create(zs_backend *backend, const zs_node *shape,
                          const zs_field_options *options, zs_error *error);

// Cancels compiles that only this field was waiting for.
void zs_field_destroy(zs_field *field);

zs_field_info zs_field_describe(const zs_field *field);

typedef struct zs_kernel_info {
    bool ready;
    bool cached;   // It was not compiled for this field.
    int registers; // Of the hardware, for each thread.
    double compile_ms;
} zs_kernel_info;

// How one of the program's kernels stands. All zero until it is ready, and always on the CPU.
zs_kernel_info zs_field_describe_kernel(const zs_field *field, uint32_t kernel);

// Reads x, y, z for each point, and writes its value and, unless `gradients` is NULL, three
// partial derivatives. All are in host memory.
bool zs_field_evaluate(zs_field *field, const float *points, size_t count, float *values,
                       float *gradients, zs_error *error);

// The same, with every pointer in the back end's own memory.
bool zs_field_evaluate_resident(zs_field *field, const float *points, size_t count, float *values,
                                float *gradients, zs_error *error);

// Lets a caller supply the arrays that a mesh is written to.
typedef struct zs_mesh_target {
    // Given a mesh's counts, which are not 0, sets its positions, its indices and, if they are
    // wanted, its normals. All are in the back end's memory, and stay the caller's.
    bool (*reserve)(void *user, zs_mesh *mesh, zs_error *error);
    void *user;
} zs_mesh_target;

typedef struct zs_mesh_options {
    bool normals;
    // Recovers edges and corners, and drops small components. A vertex on a crease has a normal of
    // zero. Creases are left apart at the seams between slabs, for finish.h to connect.
    bool sharp;
    bool projected; // Moves every vertex along its edge onto the true surface.
    // Meshes only these of the grid's layers; a count of 0 means all the rest. Two such slabs have
    // the same bits for the vertices of the face between them.
    int first_layer;
    int layer_count;
    // Needing more working memory than this fails with ZS_OUT_OF_MEMORY, as does a full device or
    // a mesh too large for 32-bit indices. The back end stays usable. 0 sets no limit.
    size_t memory_limit;
    zs_mesh_target target;
    const zs_progress *progress;
} zs_mesh_options;

typedef struct zs_mesh_summary {
    uint64_t vertices;
    uint64_t triangles;        // 0 when the grid finds no surface, which is not a failure here.
    uint64_t bricks;           // Those that were sampled.
    uint64_t patches;          // The cells that sharpening tried for a crease,
    uint64_t repaired;         // and the triangles that it took out to repair.
    uint64_t small_components; // Shells smaller than a cell, which sharpening dropped.
    bool clipped;              // The solid reaches past the grid, and was capped.
    double mesh_ms; // Until positions and indices were complete in the back end's memory.
    double normals_ms;
} zs_mesh_summary;

// Leaves the mesh in the back end's memory, until any of its fields is meshed again.
bool zs_field_mesh(zs_field *field, const zs_grid *grid, const zs_mesh_options *options,
                   zs_mesh_summary *summary, zs_error *error);

// That mesh, where it lies. The arrays stay the back end's.
zs_mesh zs_backend_peek_mesh(const zs_backend *backend);

// Hands over that mesh in host memory, once. The caller frees it with zs_mesh_free.
bool zs_backend_take_mesh(zs_backend *backend, zs_mesh *mesh, zs_error *error);

// The function of a zs_mesher, whose user is a zs_backend, or NULL for the CPU. The CPU also takes
// each step that a GPU has no room for, or whose kernels are still being compiled.
bool zs_mesh_for_scene(void *backend, const zs_node *shape, const zs_box *box, float cell,
                       const zs_progress *progress, zs_mesh *mesh, float origin[3],
                       zs_error *error);

// Its `remesh`.
bool zs_remesh_for_scene(void *backend, const zs_node *shape, const zs_box *box, double cell,
                         double tolerance, const zs_progress *progress, zs_mesh *mesh,
                         double *deviation, zs_error *error);

#endif
