// Disjoint sets, by union-find with path halving. parents[i] starts as i, and a set is named by its
// least member.
#ifndef ZEROSET_BASE_SETS_H
#define ZEROSET_BASE_SETS_H

#include <stdbool.h>
#include <stdint.h>

uint32_t zs_set_find(uint32_t *parents, uint32_t member);

// False if the two were in one set already.
bool zs_set_join(uint32_t *parents, uint32_t a, uint32_t b);

#endif
