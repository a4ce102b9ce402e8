// Evaluates a large tree at few points. A block takes 32 points, and its warps take different
// branches of the tree. They leave their values in shared memory, where the first warp combines
// them in the program's own order, while the others go on to the next branches.
#include "runtime/cuda/device/point_results.cuh"
#include "runtime/kernels/tape/branches.h"

constexpr unsigned BRANCH_WARPS = ZS_MOST_THREADS / ZS_WARP - 1;

ZS_INLINE void load_coordinate(float &target, float coordinate, unsigned) {
    target = coordinate;
}

ZS_INLINE void load_coordinate(zs_dual &target, float coordinate, unsigned axis) {
    target = zs_dual_coordinate(coordinate, axis);
}

ZS_INLINE void run(const zs_code &code, unsigned begin, unsigned end, float *registers) {
    zs_real_run(&code, zs_tape_of_range(begin, end), registers, ZS_MOST_THREADS);
}

ZS_INLINE void run(const zs_code &code, unsigned begin, unsigned end, zs_dual *registers) {
    zs_dual_run(&code, zs_tape_of_range(begin, end), registers, ZS_MOST_THREADS);
}

// What a warp hands to the first.
template <class T>
struct delivery {
    T values[ZS_WARP];
    zs_segment segment;
    unsigned holder; // The register that the values belong in.
};

template <class T>
ZS_INLINE void run_branch(const zs_code &code, zs_segment segment, T *registers, delivery<T> &out) {
    unsigned holder = ZS_NONE;
    if (segment.branch_end > segment.begin) {
        run(code, segment.begin, segment.branch_end, registers);
        holder = zs_fetch_statement(&code, segment.branch_end - 1).result;
        out.values[zs_lane()] = registers[holder * ZS_MOST_THREADS];
    }
    if (zs_lane() == 0) {
        out.segment = segment;
        out.holder = holder;
    }
}

template <class T>
ZS_INLINE void join_branches(const zs_code &code, const delivery<T> *round, unsigned count,
                             T *registers) {
#pragma unroll 1
    for (unsigned i = 0; i < count; i++) {
        if (round[i].holder != ZS_NONE) {
            registers[round[i].holder * ZS_MOST_THREADS] = round[i].values[zs_lane()];
        }
        run(code, round[i].segment.branch_end, round[i].segment.end, registers);
    }
}

template <class T>
ZS_INLINE void run_segments(const zs_code &code, const zs_points &batch, T *registers) {
    __shared__ delivery<T> rounds[2][BRANCH_WARPS];
    unsigned warp = zs_warp_in_block();
    for (unsigned round = 0, first = 0; first < batch.segment_count + BRANCH_WARPS;
         round ^= 1, first += BRANCH_WARPS) {
        if (warp == 0 && first > 0) {
            unsigned count = min(BRANCH_WARPS, batch.segment_count + BRANCH_WARPS - first);
            join_branches(code, rounds[round ^ 1], count, registers);
        } else if (warp > 0 && first + warp - 1 < batch.segment_count) {
            run_branch(code, batch.segments[first + warp - 1], registers, rounds[round][warp - 1]);
        }
        __syncthreads();
    }
}

template <class T>
ZS_INLINE void spread(const zs_code &code, const zs_points &batch, char *spill) {
    T *registers = zs_thread_registers<T>(spill, code.register_count);
    for (size_t first = blockIdx.x * ZS_WARP; first < batch.count; first += gridDim.x * ZS_WARP) {
        bool exists = first + zs_lane() < batch.count;
        size_t index = exists ? first + zs_lane() : first;
        for (unsigned axis = 0; axis < 3; axis++) {
            load_coordinate(registers[axis * ZS_MOST_THREADS], batch.points[3 * index + axis],
                            axis);
        }
        run_segments(code, batch, registers);
        if (exists && threadIdx.x < ZS_WARP) {
            zs_store_result(batch, index, registers[code.result * ZS_MOST_THREADS]);
        }
    }
}

ZS_KERNEL(ZS_MOST_THREADS)
zs_spread_values(ZS_GIVEN zs_code code, ZS_GIVEN zs_points batch, char *spill) {
    spread<float>(code, batch, spill);
}

ZS_KERNEL(ZS_MOST_THREADS)
zs_spread_gradients(ZS_GIVEN zs_code code, ZS_GIVEN zs_points batch, char *spill) {
    spread<zs_dual>(code, batch, spill);
}

// For picking. With only one point, every thread of every warp takes a branch of its own. It leaves
// the value of each statement there in `batch.values`, and the host combines the branches.
ZS_KERNEL(ZS_THREADS)
zs_spread_branches(ZS_GIVEN zs_code code, ZS_GIVEN zs_points batch, char *spill) {
    float *registers = zs_thread_registers<float>(spill, code.register_count);
    for (unsigned axis = 0; axis < 3; axis++) {
        registers[axis * ZS_THREADS] = batch.points[axis];
    }
    for (unsigned index = blockIdx.x * ZS_THREADS + threadIdx.x; index < batch.segment_count;
         index += gridDim.x * ZS_THREADS) {
        zs_segment segment = batch.segments[index];
        zs_run_keeping_values(&code, segment.begin, segment.branch_end, registers, ZS_THREADS,
                              batch.values);
    }
}
