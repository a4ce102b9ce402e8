// A table from 64-bit keys to words, which many threads fill at once, by linear probing.
#ifndef ZEROSET_KERNELS_HASH_TABLE_H
#define ZEROSET_KERNELS_HASH_TABLE_H

#include "kernels/scalar.h"
#include "shared/tape.h"

#define ZS_NO_KEY (~(zs_u64)0)
#define ZS_MOST_PROBES 512

// It is empty when every bit is set. Which slot a key gets depends on timing, so no result may.
typedef struct zs_hash_table {
    zs_u64 *keys;
    unsigned *values;
    unsigned size;
} zs_hash_table;

ZS_INLINE unsigned zs_first_slot(const zs_hash_table *table, zs_u64 key) {
    return zs_hash_bucket(zs_scramble(zs_scramble((unsigned)(key >> 32)) ^ (unsigned)key),
                          table->size);
}

// Finds a key's slot, or takes one for it. ZS_NONE if the table is full.
ZS_INLINE unsigned zs_table_slot(const zs_hash_table *table, zs_u64 key) {
    unsigned slot = zs_first_slot(table, key);
    for (unsigned probe = 0; probe < ZS_MOST_PROBES; probe++) {
        zs_u64 seen = zs_atomic_get(&table->keys[slot]);
        seen =
            seen == ZS_NO_KEY ? zs_atomic_compare_swap(&table->keys[slot], ZS_NO_KEY, key) : seen;
        if (seen == ZS_NO_KEY || seen == key) {
            return slot;
        }
        slot = slot + 1 < table->size ? slot + 1 : 0;
    }
    return ZS_NONE;
}

// Likewise, and of the values that are given for a key, keeps the least.
ZS_INLINE unsigned zs_table_insert(const zs_hash_table *table, zs_u64 key, unsigned value) {
    unsigned slot = zs_table_slot(table, key);
    if (slot != ZS_NONE) {
        zs_atomic_min(&table->values[slot], value);
    }
    return slot;
}

// The key's value, or ZS_NONE. No pass may both insert and find.
ZS_INLINE unsigned zs_table_find(const zs_hash_table *table, zs_u64 key) {
    unsigned slot = zs_first_slot(table, key);
    for (unsigned probe = 0; probe < ZS_MOST_PROBES && table->keys[slot] != ZS_NO_KEY; probe++) {
        if (table->keys[slot] == key) {
            return table->values[slot];
        }
        slot = slot + 1 < table->size ? slot + 1 : 0;
    }
    return ZS_NONE;
}

#endif
