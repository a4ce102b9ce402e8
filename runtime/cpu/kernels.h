// The CPU's inner loops. kernels.c is compiled once for each instruction set.
#ifndef ZEROSET_CPU_KERNELS_H
#define ZEROSET_CPU_KERNELS_H

#include "runtime/kernels/marching_cubes/cells.h"
#include "runtime/kernels/tape/prune.h"

enum {
    ZS_BATCH = 736, // Floats in one register: a brick's samples, in whole vectors.
    ZS_GRADIENT_BATCH =
        176,            // Points in a batch with gradients. A register holds four rows of these.
    ZS_BATCH_SPARE = 3, // Registers beyond the program's, for a placed point.
    ZS_LARGEST_RECORD = ZS_RECORD_ROW_WORDS + 4 * 8 * ZS_OWNED_ROWS, // Words.
};

// All that is known once every brick has been sampled.
typedef struct zs_sampled_bricks {
    const zs_brick_grid *grid;
    const zs_cell_case *cases;
    zs_brick_map map;
    zs_brick_surface *surfaces;
    zs_u64 *counts_before; // Sums of zs_surface_counts.
} zs_sampled_bricks;

typedef struct zs_cpu_kernels {
    const char *name;
    // As in prune.h.
    zs_interval (*bound)(const zs_code *code, zs_tape tape, zs_pruner *pruner);
    // Evaluate `count` points, which are in registers 0 to 2, and return the field's register.
    // `gradients` fills in the points' own derivatives.
    float *(*values)(const zs_code *code, zs_tape tape, float *registers, unsigned count);
    float *(*gradients)(const zs_code *code, zs_tape tape, float *registers, unsigned count);
    // The field and its gradient at one point.
    zs_dual (*gradient)(const zs_code *code, zs_tape tape, const float point[3],
                        zs_dual *registers);
    // Evaluates a brick's samples.
    float *(*evaluate_brick)(const zs_code *code, const zs_brick_grid *grid, zs_region brick,
                             float *registers);
    // Likewise, and caps those on the grid's border. Sets `clipped` if that changed one.
    float *(*sample)(const zs_code *code, const zs_brick_grid *grid, zs_region brick,
                     float *registers, bool *clipped);
    // Writes the samples' record, of at most ZS_LARGEST_RECORD words. For `steepest`, see
    // zs_vertex_word.
    zs_brick_surface (*record)(const zs_brick_grid *grid, const zs_cell_case *cases,
                               zs_region brick, const float *samples, unsigned *record,
                               float *steepest);
    // Write one brick's part of the mesh's arrays.
    void (*emit)(const zs_sampled_bricks *bricks, unsigned rank, float *positions,
                 unsigned *indices);
    void (*shade)(const zs_code *code, const zs_sampled_bricks *bricks, unsigned rank,
                  float *registers, const float *positions, float *normals);
    const struct zs_picture_kernels *pictures;
    const struct zs_sharp_kernels *sharp;
} zs_cpu_kernels;

// Puts points, given as x, y, z each, into registers 0 to 2.
static inline void zs_load_points(float *registers, const float *points, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            registers[axis * ZS_BATCH + i] = points[3 * i + axis];
        }
    }
}

extern const zs_cpu_kernels zs_portable_kernels;
extern const zs_cpu_kernels zs_avx2_kernels;
extern const zs_cpu_kernels zs_avx512_kernels;

#endif
