// A table from 64-bit keys to words, which many threads fill at once, by linear probing.
#ifndef ZEROSET_KERNELS_HASH_TABLE_H
#define ZEROSET_KERNELS_HASH_TABLE_H

#include "runtime/kernels/scalar.h"
#include "runtime/kernels/tape/tape.h"

#define ZS_NO_KEY (~(zs_u64)0)
#define ZS_MOST_PROBES 512

// It is empty when every bit is set. Which slot a key gets depends on timing, so no result may.
typedef struct __attribute__((aligned(16))) zs_hash_slot {
    zs_u64 key;
    unsigned value;
} zs_hash_slot;

typedef struct zs_hash_table {
    zs_hash_slot *slots;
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
        zs_u64 seen = zs_atomic_get(&table->slots[slot].key);
        seen = seen == ZS_NO_KEY ? zs_atomic_compare_swap(&table->slots[slot].key, ZS_NO_KEY, key)
                                 : seen;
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
        zs_atomic_min(&table->slots[slot].value, value);
    }
    return slot;
}

// The key's value, or ZS_NONE. One that the same pass inserts may not be found.
ZS_INLINE unsigned zs_table_find(const zs_hash_table *table, zs_u64 key) {
    unsigned slot = zs_first_slot(table, key);
    for (unsigned probe = 0; probe < ZS_MOST_PROBES; probe++) {
        zs_u64 seen = zs_atomic_get(&table->slots[slot].key);
        if (seen == key || seen == ZS_NO_KEY) {
            return seen == key ? zs_atomic_get(&table->slots[slot].value) : ZS_NONE;
        }
        slot = slot + 1 < table->size ? slot + 1 : 0;
    }
    return ZS_NONE;
}

#endif
