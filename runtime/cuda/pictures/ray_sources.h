// The source text of the parts that a scene's ray kernel is linked from. This needs no GPU.
//
// The first part is the frame, which is the same for every scene of its kind. The second is a
// table of the rest, which are the program's kernels.
#ifndef ZEROSET_CUDA_PICTURES_RAY_SOURCES_H
#define ZEROSET_CUDA_PICTURES_RAY_SOURCES_H

#include "zeroset/program.h"

// For each thread. Every part must keep to the same number.
enum {
    ZS_RAY_REGISTERS = 64
};

enum {
    ZS_FRAME_PART,
    ZS_TABLE_PART,
    ZS_FIRST_UNIT_PART,
};

static inline size_t zs_ray_part_count(const zs_program *program) {
    return ZS_FIRST_UNIT_PART + program->kernels.count;
}

// Whether the program's kernels are, all together, small enough for rays to run quickly.
bool zs_suits_rays(const zs_program *program);

// The same statements, cut into units that suit rays. The caller destroys the result.
zs_program *zs_recut_for_rays(const zs_program *program, zs_error *error);

// Equal for parts whose source would be, and much quicker to find.
uint64_t zs_ray_part_structure(const zs_program *program, size_t part);

// Returns a string that the caller frees.
char *zs_ray_part_source(const zs_program *program, size_t part, zs_error *error);

// Fills in the kernel of each of the program's units, as the table numbers them.
void zs_list_unit_kernels(const zs_program *program, unsigned *kernels);

#endif
