// The parts of the source that people read: straight-line functions, with no guards.
#ifndef ZEROSET_SOURCE_FIELD_TEXT_H
#define ZEROSET_SOURCE_FIELD_TEXT_H

#include "codegen/source/printer.h"

// Precedes the hash of the statements, by which saved source is matched to a scene.
#define ZS_STRUCTURE_MARK "#define ZS_STRUCTURE "

// Saved folders hold this hash, so how it is computed must not change.
uint64_t zs_program_structure(const zs_program *program);

// The comment that opens a listing.
void zs_print_introduction(const zs_program *program, zs_text *text);

// One kernel's function. In a program of one unit, this is zs_field itself.
void zs_print_kernel(zs_printer *printer, zs_text *text, uint32_t kernel);

// The zs_field that calls the kernels in turn. Nothing in a program of one unit.
void zs_print_driver(const zs_program *program, zs_text *text);

// What follows the kernels: the driver, the arguments, and the entry points.
void zs_print_ending(const zs_program *program, zs_text *text);

#endif
