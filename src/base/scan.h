/* Finding bytes many at a time, in the compiler's portable vectors. The CSV and bulk JSON readers
 * share this. Bit n of a mask stands for byte n. */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { LANE_BYTES = 16, BLOCK_BYTES = 64 };

typedef char scan_lane __attribute__((vector_size(LANE_BYTES)));

typedef struct {
    scan_lane lanes[BLOCK_BYTES / LANE_BYTES];
} scan_block;

/* What lies past `end` reads as NUL. */
scan_block scan_load_short(const char *at, const char *end);

static inline scan_lane scan_load_lane(const char *at)
{
    scan_lane lane;
    memcpy(&lane, at, sizeof lane);
    return lane;
}

static inline scan_block scan_load(const char *at, const char *end)
{
    scan_block block;
    if (__builtin_expect(end - at < BLOCK_BYTES, 0)) {
        return scan_load_short(at, end);
    }
    memcpy(&block, at, sizeof block);
    return block;
}

/* The mask of a comparison's result. Vectors have no portable spelling for this one step. */
static inline uint64_t scan_bits(scan_lane truths)
{
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_pmovmskb128(truths);
#else
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "byte 0 must be the lowest");
    uint64_t halves[2];
    memcpy(halves, &truths, sizeof halves);
    const uint64_t own_bit = 0x8040201008040201U;
    const uint64_t to_top = 0x0101010101010101U;
    return (halves[0] & own_bit) * to_top >> 56U | ((halves[1] & own_bit) * to_top >> 56U) << 8U;
#endif
}

static inline uint64_t scan_match(const scan_block *block, char c)
{
    return scan_bits((scan_lane)(block->lanes[0] == c)) |
           scan_bits((scan_lane)(block->lanes[1] == c)) << 16U |
           scan_bits((scan_lane)(block->lanes[2] == c)) << 32U |
           scan_bits((scan_lane)(block->lanes[3] == c)) << 48U;
}

static inline size_t scan_first(uint64_t mask)
{
    return (size_t)__builtin_ctzll(mask);
}

/* The first of three bytes; or `end`. */
static inline const char *scan_until(const char *at, const char *end, char a, char b, char c)
{
    for (; end - at >= LANE_BYTES; at += LANE_BYTES) {
        const scan_lane lane = scan_load_lane(at);
        const uint64_t found = scan_bits((scan_lane)((lane == a) | (lane == b) | (lane == c)));
        if (found != 0) {
            return at + scan_first(found);
        }
    }
    while (at < end && *at != a && *at != b && *at != c) {
        at++;
    }
    return at;
}

/* What one block tells the next. */
typedef struct {
    uint64_t inside;  /* all ones within quotes */
    uint64_t escaped; /* 1 where a backslash escapes its first byte */
} scan_state;

/* The bytes that a backslash escapes: those after a run of odd length. Adding a run's first bit
 * carries to its end, and the run is odd where the two positions differ in parity. */
static inline uint64_t scan_escaped(uint64_t backslashes, scan_state *state)
{
    const uint64_t even = 0x5555555555555555U;
    const uint64_t first = state->escaped;
    const uint64_t runs = backslashes & ~first;
    const uint64_t starts = runs & ~(runs << 1U);
    uint64_t after_odd_starts = 0;
    state->escaped = __builtin_add_overflow(runs, starts & ~even, &after_odd_starts);
    return first | (~runs & (((runs + (starts & even)) & ~even) | (after_odd_starts & even)));
}

/* The bytes from each opening quote up to, but not with, its closing one. */
static inline uint64_t scan_inside(uint64_t quotes, scan_state *state)
{
    quotes ^= quotes << 1U;
    quotes ^= quotes << 2U;
    quotes ^= quotes << 4U;
    quotes ^= quotes << 8U;
    quotes ^= quotes << 16U;
    quotes ^= quotes << 32U;
    quotes ^= state->inside;
    state->inside = 0 - (quotes >> 63U);
    return quotes;
}

/* The first quote that no backslash escapes; or `end`. */
const char *scan_unescaped_quote(const char *at, const char *end);
size_t scan_count(const char *at, const char *end, char c);

#endif
