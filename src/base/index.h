/* A hash index over rows that live elsewhere. It has a fixed size, as its users know theirs. */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/arena.h"

typedef struct {
    uint32_t *slots; /* a row's number + 1, or 0 where free */
    size_t mask;
} row_index;

typedef bool (*row_matcher)(const void *wanted, size_t row);

static inline bool index_init(row_index *index, arena *memory, size_t max_rows)
{
    size_t size = 2;
    while (size < 2 * max_rows) {
        size *= 2;
    }
    *index = (row_index){arena_zeroed(memory, size, sizeof(uint32_t)), size - 1};
    return index->slots != NULL;
}

/* Unlike name_hash(), it tells "ab" from "aB". */
static inline uint32_t index_hash_text(const char *text)
{
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    const size_t length = strlen(text);
    uint64_t hash = length;
    uint64_t word = 0;
    for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
        memcpy(&word, text + at, sizeof word);
        hash = (hash ^ word) * odd;
        hash ^= hash >> 32U;
    }
    if (length >= sizeof word) {
        memcpy(&word, text + length - sizeof word, sizeof word);
    } else {
        memcpy(&word, text, length);
    }
    hash = (hash ^ word) * odd;
    return (uint32_t)((hash ^ hash >> 32U) * odd >> 32U);
}

/* The slot of the row that matches, or the free slot where it belongs. */
static inline size_t index_probe(const uint32_t *slots, size_t mask, uint32_t hash,
                                 row_matcher matches, const void *wanted)
{
    size_t at = hash & mask;
    while (slots[at] != 0 && !matches(wanted, slots[at] - 1)) {
        at = (at + 1) & mask;
    }
    return at;
}

static inline uint32_t *index_slot(const row_index *index, uint32_t hash, row_matcher matches,
                                   const void *wanted)
{
    return &index->slots[index_probe(index->slots, index->mask, hash, matches, wanted)];
}

#endif
