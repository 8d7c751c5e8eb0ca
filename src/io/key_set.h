/* Numbers distinct strings of bytes from 0, in the order in which they come. A zeroed set is
 * empty. */
#ifndef IO_KEY_SET_H
#define IO_KEY_SET_H

#include <stdint.h>

#include "base/list.h"

#define NO_KEY UINT32_MAX

/* A slot of a hash table has an item's number + 1 in the bits of a mask, and some of its hash in
 * the others, which spares nearly every look at another item. It is 0 where free. */
typedef uint32_t key_slot;

static inline key_slot key_slot_of(uint64_t hash, uint32_t mask, size_t number)
{
    return ((uint32_t)(hash >> 32U) & ~mask) | (uint32_t)(number + 1);
}

static inline bool key_slot_may_hold(key_slot held, uint32_t mask, uint64_t hash)
{
    return (held ^ (uint32_t)(hash >> 32U)) <= mask;
}

/* NO_KEY where it is free. */
static inline uint32_t key_slot_number(key_slot held, uint32_t mask)
{
    return (held & mask) - 1;
}

typedef struct {
    key_slot *slots;
    uint32_t mask; /* the slots - 1 */
    LIST(uint32_t) ends;
    LIST(char) bytes;
} key_set;

uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed);

/* The key's number, or NO_KEY when memory runs out or the keys pass 4 GiB. */
uint32_t key_add(key_set *set, const void *key, size_t length);
/* The same, where another thread has worked out hash_bytes() with a seed of 0. */
uint32_t key_add_hashed(key_set *set, const void *key, size_t length, uint64_t hash);
/* NO_KEY where the set lacks it. */
uint32_t key_find(const key_set *set, const void *key, size_t length);

/* A large set is slow for its misses of the cache. To ask for many keys' places first lets those
 * overlap. The guess is the number of a key that may have this hash, or NO_KEY. */
static inline void key_prefetch(const key_set *set, uint64_t hash)
{
    if (set->slots != NULL) {
        __builtin_prefetch(&set->slots[hash & set->mask]);
    }
}

uint32_t key_guess(const key_set *set, uint64_t hash);

static inline size_t key_count(const key_set *set)
{
    return set->ends.count;
}

/* Followed by a NUL, not aligned, and lent until the next key is added. */
static inline const char *key_bytes(const key_set *set, size_t number)
{
    return set->bytes.items + (number > 0 ? set->ends.items[number - 1] : 0);
}

static inline size_t key_length(const key_set *set, size_t number)
{
    return (size_t)(set->bytes.items + set->ends.items[number] - 1 - key_bytes(set, number));
}

void key_set_free(key_set *set);

#endif
