// Compiles a function for each instruction set, and runs the widest that the machine has. All give
// the same bits, but without these instructions fmaf is a call, which takes much longer.
#ifndef ZEROSET_GEOMETRY_TABLES_WIDEST_H
#define ZEROSET_GEOMETRY_TABLES_WIDEST_H

// Defines `name`, which passes its two pointers to the inline function `body`.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be bracketed.
#ifdef __x86_64__
#define ZS_WIDEST(name, body, first_type, second_type)                                             \
    __attribute__((target("avx2,fma,avx512f,avx512dq,avx512vl"))) static void name##_avx512(       \
        first_type *first, second_type *second) {                                                  \
        body(first, second);                                                                       \
    }                                                                                              \
    __attribute__((target("avx2,fma"))) static void name##_avx2(first_type *first,                 \
                                                                second_type *second) {             \
        body(first, second);                                                                       \
    }                                                                                              \
    static void name(first_type *first, second_type *second) {                                     \
        if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {            \
            name##_avx512(first, second);                                                          \
        } else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {              \
            name##_avx2(first, second);                                                            \
        } else {                                                                                   \
            body(first, second);                                                                   \
        }                                                                                          \
    }
#else
#define ZS_WIDEST(name, body, first_type, second_type)                                             \
    static void name(first_type *first, second_type *second) {                                     \
        body(first, second);                                                                       \
    }
#endif
// NOLINTEND(bugprone-macro-parentheses)

#endif
