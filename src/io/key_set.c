#include "io/key_set.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/order.h"

enum { FIRST_SLOTS = 64, KEYS_AT_ONCE = 32 };

uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed)
{
    return seed == 0 ? XXH3_64bits(bytes, length) : XXH3_64bits_withSeed(bytes, length, seed);
}

/* From `at` on, the first slot that is free or may have this hash. */
static inline size_t next_candidate(const key_set *set, size_t at, uint64_t hash)
{
    at &= set->mask;
    while (set->slots[at] != 0 && !key_slot_may_hold(set->slots[at], set->mask, hash)) {
        at = (at + 1) & set->mask;
    }
    return at;
}

static inline key_slot *slot_for(const key_set *set, const void *key, size_t length, uint64_t hash)
{
    for (size_t at = hash;; at++) {
        at = next_candidate(set, at, hash);
        const uint32_t number = key_slot_number(set->slots[at], set->mask);
        if (number == NO_KEY || (key_length(set, number) == length &&
                                 memcmp(key_bytes(set, number), key, length) == 0)) {
            return &set->slots[at];
        }
    }
}

uint32_t key_guess(const key_set *set, uint64_t hash)
{
    return set->slots != NULL
               ? key_slot_number(set->slots[next_candidate(set, hash, hash)], set->mask)
               : NO_KEY;
}

static void place_keys(const key_set *set)
{
    uint64_t hashes[KEYS_AT_ONCE];
    for (size_t first = 0; first < key_count(set); first += KEYS_AT_ONCE) {
        const size_t count = smaller(key_count(set) - first, KEYS_AT_ONCE);
        for (size_t i = 0; i < count; i++) {
            hashes[i] = hash_bytes(key_bytes(set, first + i), key_length(set, first + i), 0);
            key_prefetch(set, hashes[i]);
        }
        for (size_t i = 0; i < count; i++) {
            size_t at = hashes[i] & set->mask;
            while (set->slots[at] != 0) {
                at = (at + 1) & set->mask;
            }
            set->slots[at] = key_slot_of(hashes[i], set->mask, first + i);
        }
    }
}

static bool grow(key_set *set)
{
    const size_t size = set->slots == NULL ? FIRST_SLOTS : 2 * ((size_t)set->mask + 1);
    key_slot *slots = size <= UINT32_MAX ? reallocarray(set->slots, size, sizeof *slots) : NULL;
    if (slots == NULL) {
        return false;
    }
    set->slots = memset(slots, 0, size * sizeof *slots);
    set->mask = (uint32_t)(size - 1);
    place_keys(set);
    return true;
}

uint32_t key_add_hashed(key_set *set, const void *key, size_t length, uint64_t hash)
{
    if (3 * key_count(set) >= 2 * (size_t)set->mask && !grow(set)) {
        return NO_KEY;
    }
    key_slot *slot = slot_for(set, key, length, hash);
    if (*slot == 0) {
        const size_t end = set->bytes.count + length + 1;
        if (end > UINT32_MAX || !list_reserve(&set->bytes, length + 1) ||
            !list_add(&set->ends, (uint32_t)end)) {
            return NO_KEY;
        }
        memcpy(set->bytes.items + set->bytes.count, key, length);
        set->bytes.items[end - 1] = '\0';
        set->bytes.count = end;
        *slot = key_slot_of(hash, set->mask, key_count(set) - 1);
    }
    return key_slot_number(*slot, set->mask);
}

uint32_t key_add(key_set *set, const void *key, size_t length)
{
    return key_add_hashed(set, key, length, hash_bytes(key, length, 0));
}

uint32_t key_find(const key_set *set, const void *key, size_t length)
{
    return set->slots == NULL
               ? NO_KEY
               : key_slot_number(*slot_for(set, key, length, hash_bytes(key, length, 0)),
                                 set->mask);
}

void key_set_free(key_set *set)
{
    free(set->slots);
    free(set->ends.items);
    free(set->bytes.items);
    *set = (key_set){0};
}
