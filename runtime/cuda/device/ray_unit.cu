// One of a scene's kernels, as two functions for rays to call. A host C++ compiler builds it too.
//
// The host puts these before this file:
//   scene::zs_sample_unit   the kernel, for a pack of one sample
//   ZS_NAMED(prefix)        the prefix, followed by the kernel's structure
//   ZS_INPUTS               how many it has
//   ZS_CARRIED_INPUT        the one that it takes from its result, or ZS_NONE
#include "trace/leg.h"

// What the kernel asks of its leg. Every wire is there: one that pruning has left unwritten is
// also one that nothing reads.
#ifdef __CUDACC__
#define ZS_VIEW_METHOD __device__
#else
#define ZS_VIEW_METHOD
#endif

namespace {

template <class T>
struct leg_view {
    const unsigned *guards;
    const zs_wire *wires;
    T *registers;

    ZS_VIEW_METHOD bool needs_any_from(unsigned guard) const {
        return guards[guard / ZS_LEG_GUARDS_IN_WORD] != 0;
    }
    ZS_VIEW_METHOD unsigned mode(unsigned guard) const {
        return guards[guard / ZS_LEG_GUARDS_IN_WORD] >> guard % ZS_LEG_GUARDS_IN_WORD * 2 & ZS_BOTH;
    }
    ZS_VIEW_METHOD bool needs(unsigned guard) const {
        return mode(guard) != ZS_DEAD;
    }
    ZS_VIEW_METHOD T choose(unsigned guard, T right, T joined) const {
        return mode(guard) == ZS_RIGHT ? right : joined;
    }
    ZS_VIEW_METHOD T choose(unsigned guard, T left, T right, T joined) const {
        return mode(guard) == ZS_LEFT ? left : choose(guard, right, joined);
    }

    ZS_VIEW_METHOD bool has_input(unsigned) const {
        return true;
    }
    ZS_VIEW_METHOD T &input(unsigned wire, unsigned) const {
        return registers[wires[wire].holder * ZS_WALK_STRIDE];
    }
    ZS_VIEW_METHOD bool has_output(unsigned) const {
        return true;
    }
    ZS_VIEW_METHOD T &output(unsigned wire, unsigned sample) const {
        return input(ZS_INPUTS + wire, sample);
    }
};

} // namespace

template <class T>
ZS_INLINE void take_leg(zs_walk walk, scene::zs_point<T> point) {
#ifdef __CUDACC__
    __builtin_assume(__isGlobal(walk.leg));
    __builtin_assume(__isGlobal(walk.arguments));
    __builtin_assume(__isGlobal(walk.wires));
#endif
    zs_leg leg = *walk.leg;
    leg_view<T> view = {(const unsigned *)(walk.leg + 1), walk.wires + leg.wires,
                        (T *)walk.registers};
    T result = ZS_CARRIED_INPUT == ZS_NONE ? T(0) : view.input(ZS_CARRIED_INPUT, 0);
    scene::zs_sample_unit(&point, walk.arguments + leg.arguments, view, &result);
    view.output(0, 0) = result;
}

ZS_LINKED void ZS_NAMED(zs_value_)(zs_walk walk, float x, float y, float z) {
    take_leg<float>(walk, {x, y, z});
}

ZS_LINKED void ZS_NAMED(zs_slope_)(zs_walk walk, float x, float y, float z) {
    take_leg<scene::zs_slope>(
        walk, {scene::zs_dual{x, 1, 0, 0}, scene::zs_dual{y, 0, 1, 0}, scene::zs_dual{z, 0, 0, 1}});
}
