#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CACHE_LINE_BYTES = 64,
    SMALL_BLOCK_BYTES = 4096,
    LARGE_BYTES = 1U << 19U,
    HUGE_PAGE_BYTES = 1U << 21U,
    LARGE_BLOCK_BYTES = 4 * HUGE_PAGE_BYTES,
    ALIGNMENT = alignof(max_align_t)
};

/* Columns start on a cache line, or every wide load would straddle two. */
struct arena_block {
    struct arena_block *older;
    alignas(CACHE_LINE_BYTES) char data[];
};

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

static arena_space add_block(arena *memory, size_t bytes)
{
    struct arena_block *block = NULL;
    size_t size = sizeof *block + bytes;
    if (bytes < LARGE_BYTES) {
        size = round_up(size, CACHE_LINE_BYTES);
        block = aligned_alloc(CACHE_LINE_BYTES, size);
    } else {
        /* Faulting columns in by small pages takes a quarter of a large portfolio's time. */
        size = size < LARGE_BLOCK_BYTES ? LARGE_BLOCK_BYTES : round_up(size, HUGE_PAGE_BYTES);
        block = aligned_alloc(HUGE_PAGE_BYTES, size);
#ifdef MADV_HUGEPAGE
        (void)madvise(block, block != NULL ? size : 0, MADV_HUGEPAGE);
#endif
    }
    if (block == NULL) {
        return (arena_space){NULL, 0};
    }
    block->older = memory->blocks;
    memory->blocks = block;
    return (arena_space){block->data, size - sizeof *block};
}

void *arena_alloc(arena *memory, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        return NULL;
    }
    bytes = round_up(bytes, bytes < LARGE_BYTES ? ALIGNMENT : CACHE_LINE_BYTES);
    if (bytes > SMALL_BLOCK_BYTES / 4 && bytes < LARGE_BYTES) {
        return add_block(memory, bytes).next;
    }
    arena_space *space = bytes < LARGE_BYTES ? &memory->small : &memory->large;
    if (space->next == NULL || bytes > space->left) {
        *space = add_block(memory, bytes < LARGE_BYTES ? SMALL_BLOCK_BYTES : bytes);
        if (space->next == NULL) {
            return NULL;
        }
    }
    space->next += bytes;
    space->left -= bytes;
    return space->next - bytes;
}

void *arena_zeroed(arena *memory, size_t count, size_t size)
{
    void *data = arena_alloc(memory, count, size);
    return data == NULL ? NULL : memset(data, 0, count * size);
}

char *arena_copy(arena *memory, const char *text, size_t length)
{
    /* Text needs no alignment, so it is packed from the far end of the block. */
    arena_space *space = &memory->small;
    const bool fits = length < space->left;
    space->left -= fits ? length + 1 : 0;
    char *copy = fits ? space->next + space->left : arena_alloc(memory, length + 1, 1);
    if (copy != NULL) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *arena_string(arena *memory, const char *text)
{
    return arena_copy(memory, text, strlen(text));
}

char *arena_printf(arena *memory, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : arena_alloc(memory, (size_t)length + 1, 1);
    if (text != NULL) {
        va_start(arguments, format);
        (void)vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void arena_absorb(arena *memory, arena *from)
{
    struct arena_block **end = &memory->blocks;
    while (*end != NULL) {
        end = &(*end)->older;
    }
    *end = from->blocks;
    *from = (arena){0};
}

void arena_free(arena *memory)
{
    while (memory->blocks != NULL) {
        struct arena_block *older = memory->blocks->older;
        free(memory->blocks);
        memory->blocks = older;
    }
    *memory = (arena){0};
}
