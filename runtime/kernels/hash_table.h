// Hashes, and two kinds of table that many threads fill at once: chains through the caller's own
// items, and a table from 64-bit keys to words, by linear probing.
#ifndef ZEROSET_KERNELS_HASH_TABLE_H
#define ZEROSET_KERNELS_HASH_TABLE_H

#include "runtime/kernels/scalar.h"
#include "runtime/kernels/tape/tape.h"

// Puts an item at the front of a chain, and returns the link to the rest. A link is an item plus 1,
// so a zeroed chain is empty.
ZS_INLINE unsigned zs_chain_push(unsigned *head, unsigned item) {
    return zs_atomic_swap(head, item + 1);
}

// Mixes a word into a hash, whose high bits are the good ones.
ZS_INLINE unsigned zs_hash_add(unsigned hash, unsigned word) {
    return (hash ^ hash >> 15 ^ word) * 0x9e3779b1U;
}

// Adding zero turns -0 into 0.
ZS_INLINE unsigned zs_hash_position(zs_xyz position) {
    unsigned hash = zs_hash_add(0, zs_float_bits(position.x + 0.0f));
    hash = zs_hash_add(hash, zs_float_bits(position.y + 0.0f));
    return zs_hash_add(hash, zs_float_bits(position.z + 0.0f));
}

ZS_INLINE unsigned zs_hash_bucket(unsigned hash, unsigned bucket_count) {
    return (unsigned)((zs_u64)hash * bucket_count >> 32);
}

#define ZS_NO_KEY (~(zs_u64)0)
#define ZS_MOST_PROBES 512 // So long a run means that the table is as good as full.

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
