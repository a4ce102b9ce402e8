// The source text of every module that the CUDA back end loads. This needs no GPU.
#ifndef ZEROSET_CUDA_SOURCES_H
#define ZEROSET_CUDA_SOURCES_H

#include "codegen/schedule/program.h"
#include "engine/base/embedded.h"
#include "runtime/cuda/tuning.h"

// The files of device/, and all that they include.
extern const zs_embedded_file zs_device_files[];

// X(ID, file in device/, function, what it runs). Kernels of one file share a module.
#define ZS_FIXED_KERNELS(X)                                                                        \
    X(CULL, "cull.cu", "zs_cull", FIELD)                                                           \
    X(COARSE_PRUNE, "coarse_prune.cu", "zs_coarse_prune", TAPES)                                   \
    X(RANK_BRICKS, "order.cu", "zs_rank_bricks", NOTHING)                                          \
    X(PLACE_BRICKS, "order.cu", "zs_place_bricks", NOTHING)                                        \
    X(SUM_STAGES, "order.cu", "zs_sum_stages", NOTHING)                                            \
    X(LIST_JOBS, "order.cu", "zs_list_jobs", NOTHING)                                              \
    X(SUM_SURFACES, "order.cu", "zs_sum_surfaces", NOTHING)                                        \
    X(INTERPRET, "interpret.cu", "zs_interpret", FIELD)                                            \
    X(EMIT, "emit.cu", "zs_emit", NOTHING)                                                         \
    X(SHADE, "shade.cu", "zs_shade", FIELD)                                                        \
    X(SHARP_SCREEN, "sharp_screen.cu", "zs_sharp_screen", FIELD)                                   \
    X(SHARP_PROJECT, "sharp_project.cu", "zs_sharp_project", FIELD)                                \
    X(SHARP_SEARCH, "sharp.cu", "zs_sharp_search", NOTHING)                                        \
    X(SHARP_FANS, "sharp.cu", "zs_sharp_fans", NOTHING)                                            \
    X(SHARP_MARK, "sharp.cu", "zs_sharp_mark", NOTHING)                                            \
    X(SHARP_FEATURES, "sharp_features.cu", "zs_sharp_features", FIELD)                             \
    X(SHARP_RANK, "sharp.cu", "zs_sharp_rank", NOTHING)                                            \
    X(SHARP_EXTRACT, "sharp.cu", "zs_sharp_extract", NOTHING)                                      \
    X(SHARP_REPAIR, "sharp_repair.cu", "zs_sharp_repair", NOTHING)                                 \
    X(SHARP_RESTORE, "sharp.cu", "zs_sharp_restore", NOTHING)                                      \
    X(SHARP_CLOSE, "sharp.cu", "zs_sharp_close", NOTHING)                                          \
    X(REMESH_LIGHT, "remesh_light.cu", "zs_remesh_light", NOTHING)                                 \
    X(REMESH_SCAN, "remesh_light.cu", "zs_remesh_scan", NOTHING)                                   \
    X(REMESH_GEOMETRY, "remesh_geometry.cu", "zs_remesh_geometry", NOTHING)                        \
    X(REMESH_CONTOUR, "remesh_contour.cu", "zs_remesh_contour", FIELD)                             \
    X(REMESH_COARSEN, "remesh_coarsen.cu", "zs_remesh_coarsen", FIELD)                             \
    X(REMESH_PROPOSE, "remesh_propose.cu", "zs_remesh_propose", FIELD)                             \
    X(REMESH_MEASURE, "remesh_measure.cu", "zs_remesh_measure", FIELD)                             \
    X(CLASSIFY, "classify.cu", "zs_classify", FIELD)                                               \
    X(OCCUPANCY, "occupancy.cu", "zs_mark_occupancy", FIELD)                                       \
    X(TRACE, "trace.cu", "zs_trace", FIELD)                                                        \
    X(PAINT, "paint.cu", "zs_paint_mesh", TAPES)                                                   \
    X(EXTENT, "extent.cu", "zs_find_extent", NOTHING)                                              \
    X(SUM_ROWS, "occlusion.cu", "zs_sum_rows", NOTHING)                                            \
    X(SUM_COLUMNS, "occlusion.cu", "zs_sum_columns", NOTHING)                                      \
    X(AMBIENT_OCCLUSION, "occlusion.cu", "zs_estimate_ambient_occlusion", NOTHING)                 \
    X(POINT_VALUES, "points.cu", "zs_point_values", FIELD)                                         \
    X(POINT_GRADIENTS, "points.cu", "zs_point_gradients", FIELD)                                   \
    X(COUNT_POINTS, "sort_points.cu", "zs_count_points", NOTHING)                                  \
    X(SUM_BINS, "sort_points.cu", "zs_sum_bins", NOTHING)                                          \
    X(LIST_POINTS, "sort_points.cu", "zs_list_points", NOTHING)                                    \
    X(PRUNED_VALUES, "pruned_points.cu", "zs_pruned_values", FIELD)                                \
    X(PRUNED_GRADIENTS, "pruned_points.cu", "zs_pruned_gradients", FIELD)                          \
    X(SENSITIVITIES, "sensitivity.cu", "zs_point_sensitivities", TAPES)                            \
    X(SPREAD_VALUES, "spread.cu", "zs_spread_values", TAPES)                                       \
    X(SPREAD_BRANCHES, "spread.cu", "zs_spread_branches", TAPES)                                   \
    X(SPREAD_GRADIENTS, "spread.cu", "zs_spread_gradients", TAPES)

// The kernels that are the same for every scene.
typedef enum zs_fixed_kernel {
#define ZS_ROW(ID, file, function, runs) ZS_KERNEL_##ID,
    ZS_FIXED_KERNELS(ZS_ROW)
#undef ZS_ROW
    ZS_FIXED_KERNEL_COUNT
} zs_fixed_kernel;

typedef enum zs_kernel_runs {
    ZS_RUNS_NOTHING,
    ZS_RUNS_TAPES, // In the interpreter.
    // Through evaluator.h, in blocks of ZS_THREADS. It can also be built around printed source.
    ZS_RUNS_FIELD,
} zs_kernel_runs;

typedef struct zs_fixed_kernel_info {
    const char *file;
    const char *function;
    zs_kernel_runs runs;
} zs_fixed_kernel_info;

extern const zs_fixed_kernel_info zs_fixed_kernels[ZS_FIXED_KERNEL_COUNT];

// Equal for stages whose source would be, and much quicker to find.
uint64_t zs_stage_structure(const zs_program *program, uint32_t stage, const zs_tuning *tuning);

// What a fixed kernel may take for granted. Each makes it quicker to compile or to run.
enum zs_interpreter_form {
    ZS_FORM_PLAIN = 1,         // Only the plain operations occur.
    ZS_FORM_FEW_REGISTERS = 2, // A block's registers fit in shared memory.
    ZS_FORM_COLORLESS = 4,     // Rays need no interpreter for colours.
    ZS_FORM_COUNT = 8,
};

// All the flags that zs_fixed_form can give this kernel without printed source.
unsigned zs_interpreter_forms(zs_fixed_kernel kernel);

// The flags that suit this program, which is NULL for a kernel that has none.
unsigned zs_fixed_form(zs_fixed_kernel kernel, const zs_program *program, bool printed);

// Each returns a string that the caller frees.

// `printed` is the text of zs_listing_source, or NULL for the interpreter.
char *zs_fixed_source(zs_fixed_kernel kernel, const char *printed, unsigned form, zs_error *error);

// The module of one of a program's stages. Its kernel is zs_sample.
char *zs_stage_source(const zs_program *program, uint32_t stage, const zs_tuning *tuning,
                      zs_error *error);

#endif
