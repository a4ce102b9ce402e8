// What generated code is given of a brick's itinerary: see itinerary.h.
#ifndef ZEROSET_TRACE_LEG_H
#define ZEROSET_TRACE_LEG_H

#include "shared/tape.h"

#define ZS_LEG_GUARDS_IN_WORD 16

// A unit that has live statements in the brick. Two bits for each guard, its zs_mode, follow it.
typedef struct __attribute__((aligned(16))) zs_leg {
    unsigned kernel;
    unsigned arguments;
    unsigned wires;
    unsigned onward; // How far on the next leg is, in the size of this struct; or 0.
} zs_leg;

// One thread's way along an itinerary. Units pass values through the interpreter's registers.
typedef struct zs_walk {
    const zs_leg *leg;
    const float *arguments;
    const zs_wire *wires;
    void *registers; // Floats or duals.
} zs_walk;

// A GPU's threads interleave their registers.
#ifdef __CUDACC__
#define ZS_LINKED extern "C" __device__
#define ZS_WALK_STRIDE 128
#elif defined(__cplusplus)
#define ZS_LINKED extern "C"
#define ZS_WALK_STRIDE 1
#else
#define ZS_LINKED extern
#define ZS_WALK_STRIDE 1
#endif

// A kernel's generated code, which takes one leg at one point.
typedef void zs_leg_function(zs_walk walk, float x, float y, float z);

#endif
