// Thins wide folds in the coarsest regions, where one thread would take too long over the tape.
//
// A block takes a region, and each thread bounds one member. A fold's accumulator is never above
// any member before it, so a member that loses to an earlier one cannot matter.
#include "cuda/device/descent.cuh"
#include "shared/prune.h"

// Orders by fold, the latest lowest, and then by the bound. So the least key before a member
// belongs to its own fold, if that has begun.
ZS_INLINE zs_u64 rival_key(unsigned fold, float bound) {
    unsigned bits = zs_float_bits(bound);
    return (zs_u64)~fold << 32 | (bits >> 31 ? ~bits : bits | 1U << 31);
}

ZS_INLINE float rival_in(unsigned fold, zs_u64 key) {
    unsigned bits = (unsigned)key;
    return key >> 32 == ~fold ? zs_bits_float(bits >> 31 ? bits ^ 1U << 31 : ~bits) : ZS_INFINITY;
}

ZS_INLINE unsigned segment_number(zs_region region, unsigned place) {
    return region.words ? region.words[place] : place;
}

ZS_INLINE unsigned words_for(const zs_descent &descent, zs_segment segment) {
    return descent.writes_tapes ? segment.end - segment.begin : 1;
}

// Room in the pool of tapes for the whole block, or NULL.
ZS_INLINE unsigned *block_take(const zs_pipeline &pipeline, zs_u64 words) {
    __shared__ zs_u64 start;
    __syncthreads();
    if (threadIdx.x == 0) {
        start = atomicAdd(&pipeline.counters->used[ZS_POOL_TAPES], words);
    }
    __syncthreads();
    return start + words <= pipeline.capacity[ZS_POOL_TAPES] ? pipeline.tapes + start : nullptr;
}

// In a sharp fold a later member can beat an earlier one too. Each slot keeps the least key of
// the latest fold that maps to it.
constexpr unsigned FOLD_SLOTS = ZS_THREADS;

// Sets a bit in `kept` for each segment that stays. Returns the words that this thread's need.
ZS_INLINE unsigned mark_segments(const zs_code &code, const zs_descent &descent, zs_region region,
                                 zs_interval *registers, unsigned *kept) {
    unsigned words = 0;
    zs_u64 best = zs_least::nothing;
    __shared__ zs_u64 best_of_fold[FOLD_SLOTS];
    if (threadIdx.x < FOLD_SLOTS) {
        best_of_fold[threadIdx.x] = zs_least::nothing;
    }
    for (unsigned first = 0; first < region.length; first += blockDim.x) {
        unsigned place = first + threadIdx.x;
        bool exists = place < region.length;
        zs_segment segment =
            exists ? descent.segments[segment_number(region, place)] : zs_segment{};
        zs_join_rule rule = {};
        zs_interval member = {};
        if (segment.fold) {
            zs_statement join = zs_fetch_statement(&code, segment.branch_end);
            zs_tape branch = zs_tape_of_range(segment.begin, segment.branch_end);
            rule = zs_rule_of(join.op, code.arguments + join.arguments);
            member = zs_rule_turn(rule, zs_interval_run(&code, branch, registers, blockDim.x));
        }
        zs_u64 key = segment.fold ? rival_key(segment.fold, member.high) : zs_least::nothing;
        zs_u64 *slot = &best_of_fold[segment.fold % FOLD_SLOTS];
        float rival = rival_in(segment.fold, best);
        // After the first rounds, few have a member that beats all before it.
        if (__syncthreads_or(key < best)) {
            rival = rival_in(segment.fold, zs_block_scan<zs_least>(key, best));
            if (segment.is_sharp && member.high < rival) {
                atomicMin(slot, key);
            }
            __syncthreads();
        }
        rival = segment.is_sharp ? fminf(rival, rival_in(segment.fold, *slot)) : rival;
        bool keep = exists && !(segment.fold && zs_rule_drops(rule, member, rival));
        unsigned votes = __ballot_sync(ZS_ALL_LANES, keep);
        if (exists && zs_lane() == 0) {
            kept[place / ZS_WARP] = votes;
        }
        words += keep ? words_for(descent, segment) : 0;
    }
    return words;
}

ZS_INLINE unsigned *write_segment(const zs_descent &descent, unsigned number, unsigned *words) {
    if (!descent.writes_tapes) {
        *words = number;
        return words + 1;
    }
    zs_segment segment = descent.segments[number];
    for (unsigned statement = segment.begin; statement < segment.end; statement++) {
        *words++ = zs_word_of(statement, ZS_BOTH);
    }
    return words;
}

// Each thread takes the segments of one word of `kept`.
ZS_INLINE void write_kept(const zs_descent &descent, zs_region region, const unsigned *kept,
                          unsigned *words) {
    zs_u64 written = 0;
    for (unsigned first = 0; first < region.length; first += blockDim.x * ZS_WARP) {
        unsigned place = first + threadIdx.x * ZS_WARP;
        unsigned votes = place < region.length ? kept[place / ZS_WARP] : 0;
        unsigned size = 0;
        for (unsigned left = votes; left; left &= left - 1) {
            unsigned number = segment_number(region, place + zs_lowest_bit(left));
            size += words_for(descent, descent.segments[number]);
        }
        unsigned *next = words + zs_block_scan<zs_sum>(size, written);
        for (unsigned left = votes; left; left &= left - 1) {
            next =
                write_segment(descent, segment_number(region, place + zs_lowest_bit(left)), next);
        }
    }
}

ZS_INLINE void thin_region(const zs_pipeline &pipeline, const zs_descent &descent, zs_region region,
                           zs_interval *registers) {
    unsigned *kept = block_take(pipeline, (region.length + ZS_WARP - 1) / ZS_WARP);
    if (!kept) {
        return;
    }
    zs_load_region(&pipeline.lattice, region, descent.side, registers, blockDim.x);
    zs_u64 length = 0;
    zs_block_scan<zs_sum>(mark_segments(pipeline.code, descent, region, registers, kept), length);
    unsigned *words = block_take(pipeline, length);
    if (!words) {
        return;
    }
    write_kept(descent, region, kept, words);
    if (threadIdx.x == 0) {
        region.words = words;
        region.length = (unsigned)length;
        zs_u64 place = atomicAdd(descent.child_count, 1ULL);
        if (place < pipeline.capacity[ZS_POOL_BRICKS]) {
            descent.children[place] = region;
        }
    }
}

ZS_KERNEL(ZS_MOST_THREADS)
zs_thin(ZS_GIVEN zs_pipeline pipeline, ZS_GIVEN zs_descent descent, char *spill) {
    auto *registers = zs_thread_registers<zs_interval>(spill, pipeline.code.register_count);
    zs_u64 count = zs_candidate_count(pipeline, descent);
    for (zs_u64 index = blockIdx.x; index < count; index += gridDim.x) {
        zs_region region = zs_candidate(pipeline.lattice, descent, index, descent.segment_count);
        if (zs_region_exists(&pipeline.lattice, region)) {
            thin_region(pipeline, descent, region, registers);
        }
    }
}
