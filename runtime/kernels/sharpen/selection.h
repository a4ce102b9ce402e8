// A set of a mesh's vertices and one of its triangles. Once ranked, each numbers its members in
// the mesh's own order.
#ifndef ZEROSET_KERNELS_SHARPEN_SELECTION_H
#define ZEROSET_KERNELS_SHARPEN_SELECTION_H

#include "runtime/kernels/atomics.h"
#include "runtime/kernels/tape/bricks.h"

// Sums of the two are the halves of one number, as in zs_surface_counts.
enum zs_element {
    ZS_VERTICES,
    ZS_TRIANGLES,
};

typedef struct zs_selection {
    unsigned *masks[2]; // For each element, a bit for each item and one to spare.
    unsigned word_count;
    zs_sums ranks; // Of zs_selected_in_word.
} zs_selection;

ZS_INLINE unsigned zs_half_of(zs_u64 both, unsigned element) {
    return (unsigned)(both >> 32 * element);
}

ZS_INLINE void zs_select(const zs_selection *selection, unsigned element, unsigned item) {
    zs_atomic_or(&selection->masks[element][item / 32], 1U << item % 32);
}

ZS_INLINE bool zs_is_selected(const zs_selection *selection, unsigned element, unsigned item) {
    return selection->masks[element][item / 32] >> item % 32 & 1;
}

ZS_INLINE zs_u64 zs_selected_in_word(const zs_selection *selection, unsigned word) {
    return (zs_u64)zs_count_bits(selection->masks[ZS_TRIANGLES][word]) << 32 |
           zs_count_bits(selection->masks[ZS_VERTICES][word]);
}

// How many members are below an item.
ZS_INLINE unsigned zs_selected_below(const zs_selection *selection, unsigned element,
                                     unsigned item) {
    return zs_half_of(zs_sum_before(selection->ranks, item / 32), element) +
           zs_count_bits_below(selection->masks[element][item / 32], item % 32);
}

// The member that has `rank` below it.
ZS_INLINE unsigned zs_selected_item(const zs_selection *selection, unsigned element,
                                    unsigned rank) {
    unsigned word = 0;
    for (unsigned span = selection->word_count; span > 1; span -= span / 2) {
        unsigned below = zs_half_of(zs_sum_before(selection->ranks, word + span / 2), element);
        word += below <= rank ? span / 2 : 0;
    }
    unsigned bits = selection->masks[element][word];
    for (unsigned i = zs_selected_below(selection, element, 32 * word); i < rank; i++) {
        bits &= bits - 1;
    }
    return 32 * word + zs_lowest_bit(bits);
}

#endif
