// What the generator shows of a program: its source, its figures, and its files.
#ifndef ZEROSET_CODEGEN_SOURCE_LISTING_H
#define ZEROSET_CODEGEN_SOURCE_LISTING_H

#include "codegen/schedule/program.h"

// Each returns a string that the caller frees, the same on every run.

// One self-contained CUDA file with every sub-kernel, the stream plan, and kernels that evaluate
// the whole field.
char *zs_listing_source(const zs_program *program, zs_error *error);

// The tree's figures and the plan, as JSON.
char *zs_listing_report(const zs_program *program, zs_error *error);

// The tree as a Graphviz graph.
char *zs_listing_tree(const zs_node *shape, zs_error *error);

// One kernel's function alone, as zs_listing_save writes it.
char *zs_listing_kernel(const zs_program *program, uint32_t kernel, zs_error *error);

// A kernel as the mesher runs it: the function zs_sample_unit, after what it calls. It evaluates
// ZS_PACK samples at a time, and asks a job which statements pruning has left.
char *zs_listing_sampler(const zs_program *program, uint32_t kernel, zs_error *error);

// Writes one .cu file for each distinct kernel, the arguments and the report into `folder`.
// kernel_folder.h reads them back.
bool zs_listing_save(const zs_program *program, const char *folder, zs_error *error);

#endif
