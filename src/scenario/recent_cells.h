/* The texts that a table's columns have had lately, and what each was read as. Most cells repeat
 * one above them, and finding that takes a fraction of the time of reading it again. */
#ifndef SCENARIO_RECENT_CELLS_H
#define SCENARIO_RECENT_CELLS_H

#include <stdlib.h>
#include <string.h>

#include "scenario/sheet.h"

enum { RECENT_WORDS = 3, RECENT_BYTES = 8 * RECENT_WORDS, MOST_RECENT_CELLS = 1U << 14U };

typedef struct {
    uint64_t text[RECENT_WORDS]; /* padded with NULs */
    key_id key;
    bool is_read; /* so that `content` holds */
    cell content;
} recent_cell;

typedef struct {
    recent_cell *slots; /* the owner frees them */
    size_t mask;
    const char *end; /* of the memory that all the texts are in */
} recent_cells;

static inline bool recent_cells_init(recent_cells *recent, size_t cells, const char *end)
{
    size_t size = 1;
    while (size < cells && size < MOST_RECENT_CELLS) {
        size *= 2;
    }
    *recent = (recent_cells){calloc(size, sizeof(recent_cell)), size - 1, end};
    return recent->slots != NULL;
}

/* A text, and the one slot that may have it. */
typedef struct {
    uint64_t text[RECENT_WORDS];
    recent_cell *slot; /* NULL for a text that is too long, or too near the end to load as words */
} recent_place;

/* It only starts to fetch the slot, so that a row's cells can wait for memory together. */
static inline void recent_locate(const recent_cells *recent, key_id key, const char *text,
                                 recent_place *out)
{
    static const uint64_t ones_then_zeros[2 * RECENT_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const size_t length = strlen(text);
    out->slot = NULL;
    if (length > RECENT_BYTES || recent->end - text < RECENT_BYTES) {
        return;
    }
    const char *mask = (const char *)ones_then_zeros + RECENT_BYTES - length;
    uint64_t hash = key;
#pragma GCC unroll 3
    for (size_t i = RECENT_WORDS; i-- > 0;) {
        uint64_t word = 0;
        uint64_t kept = 0;
        memcpy(&word, text + i * sizeof word, sizeof word);
        memcpy(&kept, mask + i * sizeof kept, sizeof kept);
        out->text[i] = word & kept;
        hash = (hash + out->text[i]) * 0x9E3779B97F4A7C15U;
    }
    out->slot = &recent->slots[hash >> 48U & recent->mask];
    __builtin_prefetch(out->slot);
    __builtin_prefetch(&out->slot->content.text);
}

/* Whether the workload key has had the text lately. If not, it takes over the slot, unread. */
static inline bool recent_meet(const recent_place *place, key_id key)
{
    recent_cell *slot = place->slot;
    const bool is_known =
        slot != NULL && slot->key == key && memcmp(slot->text, place->text, sizeof slot->text) == 0;
    if (slot != NULL && !is_known) {
        *slot = (recent_cell){.key = key};
        memcpy(slot->text, place->text, sizeof slot->text);
    }
    return is_known;
}

#endif
