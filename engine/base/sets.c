#include "engine/base/sets.h"

uint32_t zs_set_find(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

bool zs_set_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = zs_set_find(parents, a);
    b = zs_set_find(parents, b);
    parents[a > b ? a : b] = a < b ? a : b;
    return a != b;
}
