// A unit's own names for the registers that it touches: r0, r1 and p1, p2 in order of appearance.
// Units of like structure get the same names, wherever they stand in the program.
#ifndef ZEROSET_SCHEDULE_NAMES_H
#define ZEROSET_SCHEDULE_NAMES_H

#include "codegen/schedule/program.h"

typedef struct zs_name {
    uint32_t number;
    int axis; // -1 for a value; otherwise this is that coordinate of a point.
} zs_name;

typedef struct zs_names {
    const zs_program *program;
    uint32_t *numbers; // By register; a point's is at its x.
    uint32_t value_count;
    uint32_t point_count; // With p0, the input point.
} zs_names;

// False when memory runs out. Either way the caller frees `numbers`.
bool zs_names_create(zs_names *names, const zs_program *program);

// Names the registers of these statements, in place of any before.
void zs_names_assign(zs_names *names, uint32_t begin, uint32_t end);

zs_name zs_name_of(const zs_names *names, unsigned holder);

#endif
