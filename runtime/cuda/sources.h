// The source text of every module that the CUDA back end loads. This needs no GPU.
#ifndef ZEROSET_CUDA_SOURCES_H
#define ZEROSET_CUDA_SOURCES_H

#include "zeroset/embedded.h"
#include "zeroset/program.h"
#include "zeroset/tuning.h"

// The files of device/, and all that they include.
extern const zs_embedded_file zs_device_files[];

// X(ID, file in device/, function, reads_field). Kernels of one file share a module.
#define ZS_FIXED_KERNELS(X)                                                                        \
    X(CULL, "cull.cu", "zs_cull", true)                                                            \
    X(THIN, "thin.cu", "zs_thin", false)                                                           \
    X(RANK_BRICKS, "order.cu", "zs_rank_bricks", false)                                            \
    X(PLACE_BRICKS, "order.cu", "zs_place_bricks", false)                                          \
    X(SUM_STAGES, "order.cu", "zs_sum_stages", false)                                              \
    X(LIST_JOBS, "order.cu", "zs_list_jobs", false)                                                \
    X(SUM_SURFACES, "order.cu", "zs_sum_surfaces", false)                                          \
    X(INTERPRET, "interpret.cu", "zs_interpret", true)                                             \
    X(EMIT, "emit.cu", "zs_emit", false)                                                           \
    X(SHADE, "shade.cu", "zs_shade", true)                                                         \
    X(SHARP_SCREEN, "sharp_screen.cu", "zs_sharp_screen", true)                                    \
    X(SHARP_SETTLE, "sharp_settle.cu", "zs_sharp_settle", true)                                    \
    X(SHARP_SEARCH, "sharp_zone.cu", "zs_sharp_search", false)                                     \
    X(SHARP_MARK, "sharp_zone.cu", "zs_sharp_mark", false)                                         \
    X(SHARP_FEATURES, "sharp_features.cu", "zs_sharp_features", true)                              \
    X(SHARP_RANK, "sharp_zone.cu", "zs_sharp_rank", false)                                         \
    X(SHARP_DRAFT, "sharp_zone.cu", "zs_sharp_draft", false)                                       \
    X(SHARP_LINK, "sharp_zone.cu", "zs_sharp_link", false)                                         \
    X(SHARP_MEND, "sharp_mend.cu", "zs_sharp_mend", false)                                         \
    X(SHARP_SUM, "sharp_zone.cu", "zs_sharp_sum", false)                                           \
    X(SHARP_RESTORE, "sharp_zone.cu", "zs_sharp_restore", false)                                   \
    X(SHARP_CLOSE, "sharp_zone.cu", "zs_sharp_close", false)                                       \
    X(SURVEY, "survey.cu", "zs_survey", true)                                                      \
    X(ITINERARIES, "itineraries.cu", "zs_write_itineraries", false)                                \
    X(TRACE, "trace.cu", "zs_trace", true)                                                         \
    X(PAINT, "paint.cu", "zs_paint_mesh", false)                                                   \
    X(EXTENT, "extent.cu", "zs_find_extent", false)                                                \
    X(SUM_ROWS, "occlusion.cu", "zs_sum_rows", false)                                              \
    X(SUM_COLUMNS, "occlusion.cu", "zs_sum_columns", false)                                        \
    X(OPENNESS, "occlusion.cu", "zs_estimate_openness", false)                                     \
    X(POINT_VALUES, "points.cu", "zs_point_values", true)                                          \
    X(POINT_SLOPES, "points.cu", "zs_point_slopes", true)                                          \
    X(SPREAD_VALUES, "spread.cu", "zs_spread_values", false)                                       \
    X(SPREAD_SLOPES, "spread.cu", "zs_spread_slopes", false)

// The kernels that are the same for every scene. One that reads the field does so through
// evaluator.cuh, and can also be built around printed source.
typedef enum zs_fixed_kernel {
#define ZS_ROW(ID, file, function, reads_field) ZS_KERNEL_##ID,
    ZS_FIXED_KERNELS(ZS_ROW)
#undef ZS_ROW
    ZS_FIXED_KERNEL_COUNT
} zs_fixed_kernel;

typedef struct zs_fixed_kernel_info {
    const char *file;
    const char *function;
    bool reads_field;
} zs_fixed_kernel_info;

extern const zs_fixed_kernel_info zs_fixed_kernels[ZS_FIXED_KERNEL_COUNT];

// Equal for stages whose source would be, and much quicker to find.
uint64_t zs_stage_structure(const zs_program *program, uint32_t stage, const zs_tuning *tuning);

// Each returns a string that the caller frees.

// `printed` is the text of zs_listing_source, or NULL for the interpreter. That compiles several
// times sooner, and runs in fewer registers, with only the plain operations.
char *zs_fixed_source(zs_fixed_kernel kernel, const char *printed, bool all_operations,
                      zs_error *error);

// The module of one of a program's stages. Its kernel is zs_sample.
char *zs_stage_source(const zs_program *program, uint32_t stage, const zs_tuning *tuning,
                      zs_error *error);

#endif
