// The types that generated source is written in. As in the arithmetic headers, only the
// definitions in use are printed.
#include "engine/model/arithmetic.h"

template <class T>
struct zs_point {
    T x, y, z;
};

#ifdef __CUDACC__
#define ZS_METHOD __device__ __forceinline__
#else
#define ZS_METHOD
#endif

// An interval, in a form that mixes with plain numbers.
struct zs_range : zs_interval {
    zs_range() = default;
    ZS_METHOD zs_range(zs_interval range) : zs_interval(zs_interval_settle(range)) {}
    ZS_METHOD zs_range(float number) : zs_interval(zs_interval_constant(number)) {}
};

// A value with its gradient, in a form that mixes with plain numbers.
struct zs_slope : zs_dual {
    zs_slope() = default;
    ZS_METHOD zs_slope(zs_dual slope) : zs_dual(slope) {}
    ZS_METHOD zs_slope(float number) : zs_dual(zs_dual_constant(number)) {}
};

// Inlined into one function, sub-kernels would take the compiler as long as the whole tree.
#ifdef __CUDACC__
#define ZS_SUBKERNEL __device__ __noinline__
#else
#define ZS_SUBKERNEL
#endif
