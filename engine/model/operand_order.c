#include "engine/model/operand_order.h"

#include <stdlib.h>

// Fewer like members than this stay as they were written, which reads better.
enum {
    SCATTER_FROM = 32
};

typedef struct sortable {
    zs_operand_key member;
    uint32_t group; // The place of the first member with this structure.
    uint32_t rank;
} sortable;

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_structure(const void *left, const void *right) {
    const zs_operand_key *a = left;
    const zs_operand_key *b = right;
    int order = compare_numbers(a->structure, b->structure);
    return order ? order : compare_numbers(a->place, b->place);
}

static int by_final_order(const void *left, const void *right) {
    const sortable *a = left;
    const sortable *b = right;
    int order = compare_numbers(b->member.sethi_ullman, a->member.sethi_ullman);
    order = order ? order : compare_numbers(a->group, b->group);
    order = order ? order : compare_numbers(a->rank, b->rank);
    return order ? order : compare_numbers(a->member.place, b->member.place);
}

static void rank_group(const zs_operand_key *group, size_t count, sortable *ranked) {
    for (size_t i = 0; i < count; i++) {
        uint64_t scattered = zs_hash_mix(zs_hash_mix(0, i), 0);
        ranked[i] = (sortable){
            .member = group[i],
            .group = group[0].place,
            .rank = (uint32_t)(count < SCATTER_FROM ? i : scattered),
        };
    }
}

bool zs_order_operands(zs_operand_key *members, size_t count) {
    if (count < 2) {
        return true;
    }
    sortable *ranked = malloc(count * sizeof *ranked);
    if (!ranked) {
        return false;
    }
    qsort(members, count, sizeof *members, by_structure);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && members[end].structure == members[begin].structure) {
            end++;
        }
        rank_group(members + begin, end - begin, ranked + begin);
    }
    qsort(ranked, count, sizeof *ranked, by_final_order);
    for (size_t i = 0; i < count; i++) {
        members[i] = ranked[i].member;
    }
    free(ranked);
    return true;
}
