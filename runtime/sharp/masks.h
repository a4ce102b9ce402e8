// Sets of the mesh's vertices and triangles, which number their members in the mesh's own order.
#ifndef ZEROSET_SHARP_MASKS_H
#define ZEROSET_SHARP_MASKS_H

#include "sharp/work.h"

ZS_INLINE unsigned zs_mask_word(const zs_sharpening *work, unsigned mask, unsigned item) {
    return work->mask_starts[mask] + item / 32;
}

ZS_INLINE void zs_mask_add(const zs_sharpening *work, unsigned mask, unsigned item) {
    zs_atomic_or(&work->masks[zs_mask_word(work, mask, item)], 1U << item % 32);
}

ZS_INLINE bool zs_mask_has(const zs_sharpening *work, unsigned mask, unsigned item) {
    return work->masks[zs_mask_word(work, mask, item)] >> item % 32 & 1;
}

// The last of `count` items with at most `sum` before it, in the low halves of the sums.
ZS_INLINE unsigned zs_item_at_sum(zs_sums sums, unsigned count, unsigned sum) {
    unsigned low = 0;
    for (unsigned span = count; span > 1; span -= span / 2) {
        low += (unsigned)zs_sum_before(sums, low + span / 2) <= sum ? span / 2 : 0;
    }
    return low;
}

// The rest need the masks to have been ranked.

ZS_INLINE unsigned zs_bits_before_mask(const zs_sharpening *work, unsigned mask) {
    return (unsigned)zs_sum_before(work->ranks, work->mask_starts[mask]);
}

// How many members are below an item.
ZS_INLINE unsigned zs_mask_rank(const zs_sharpening *work, unsigned mask, unsigned item) {
    unsigned word = zs_mask_word(work, mask, item);
    return (unsigned)zs_sum_before(work->ranks, word) - zs_bits_before_mask(work, mask) +
           zs_count_bits_below(work->masks[word], item % 32);
}

// The member with this rank.
ZS_INLINE unsigned zs_mask_member(const zs_sharpening *work, unsigned mask, unsigned rank) {
    unsigned sum = zs_bits_before_mask(work, mask) + rank;
    unsigned word = zs_item_at_sum(work->ranks, work->mask_starts[ZS_RANKED_MASKS], sum);
    unsigned bits = work->masks[word];
    for (unsigned skipped = (unsigned)zs_sum_before(work->ranks, word); skipped < sum; skipped++) {
        bits &= bits - 1;
    }
    return 32 * (word - work->mask_starts[mask]) + zs_lowest_bit(bits);
}

ZS_INLINE zs_zone_size zs_measure_zone(const zs_sharpening *work) {
    zs_zone_size zone = {zs_mask_rank(work, ZS_ZONE_VERTICES, work->vertex_count),
                         zs_mask_rank(work, ZS_ZONE_TRIANGLES, work->triangle_count),
                         zs_mask_rank(work, ZS_FAN_STARTS, work->triangle_count)};
    return zone;
}

#endif
