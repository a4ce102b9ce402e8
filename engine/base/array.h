// Growable arrays of any item type. A zeroed array is empty; its owner frees `items`.
#ifndef ZEROSET_BASE_ARRAY_H
#define ZEROSET_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define ZS_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be bracketed */          \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

#define ZS_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

// Makes room for `wanted` items. False when memory runs out, which leaves the array as it was.
#define zs_array_reserve(array, wanted)                                                            \
    ((array)->items =                                                                              \
         zs_array_grown((array)->items, &(array)->capacity, (wanted), sizeof *(array)->items),     \
     (array)->items != NULL && (array)->capacity >= (wanted))

// Appends one item. False when memory runs out.
#define zs_array_push(array, ...)                                                                  \
    (zs_array_reserve(array, (array)->count + 1) &&                                                \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

// Behind zs_array_reserve: returns the new storage, or the old when it cannot grow.
void *zs_array_grown(void *items, size_t *capacity, size_t wanted, size_t item_size);

#endif
