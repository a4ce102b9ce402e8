// Floats as integers in the same order, for a GPU's atomic maximum.
#ifndef ZEROSET_KERNELS_RAYCAST_EXTENT_H
#define ZEROSET_KERNELS_RAYCAST_EXTENT_H

#include "engine/model/arithmetic/portable.h"

#define ZS_SIGN_BIT 0x80000000U

ZS_INLINE unsigned zs_order_key(float number) {
    unsigned bits = zs_float_bits(number);
    return bits & ZS_SIGN_BIT ? ~bits : bits | ZS_SIGN_BIT;
}

ZS_INLINE float zs_keyed_number(unsigned key) {
    return zs_bits_float(key & ZS_SIGN_BIT ? key & ~ZS_SIGN_BIT : ~key);
}

#endif
