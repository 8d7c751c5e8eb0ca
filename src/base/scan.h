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

static inline scan_lane scan_load_lane(const char *at)
{
    scan_lane lane;
    memcpy(&lane, at, sizeof lane);
    return lane;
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

/* The mask of those bytes of a whole block that are any of three. A loop over blocks takes one of
 * these as its first argument, and SCAN_VERSIONS compiles it for each. */
typedef uint64_t (*scan_finder)(const char *block, char a, char b, char c);

static inline uint64_t scan_find_in_lane(const char *at, char a, char b, char c)
{
    const scan_lane lane = scan_load_lane(at);
    return scan_bits((scan_lane)((lane == a) | (lane == b) | (lane == c)));
}

static inline uint64_t scan_find_narrow(const char *block, char a, char b, char c)
{
    return scan_find_in_lane(block, a, b, c) | scan_find_in_lane(block + 16, a, b, c) << 16U |
           scan_find_in_lane(block + 32, a, b, c) << 32U |
           scan_find_in_lane(block + 48, a, b, c) << 48U;
}

/* WIDEST_VECTORS cannot serve, as it has no way to spell the mask of a wider vector. */
#ifdef __x86_64__
#define SCAN_WIDE __attribute__((target("avx2")))
#define SCAN_HAS_WIDE __builtin_cpu_supports("avx2")

SCAN_WIDE static inline uint64_t scan_find_in_half(const char *at, char a, char b, char c)
{
    typedef char half_block __attribute__((vector_size(BLOCK_BYTES / 2)));
    half_block half;
    memcpy(&half, at, sizeof half);
    return (uint32_t)__builtin_ia32_pmovmskb256(
        (half_block)((half == a) | (half == b) | (half == c)));
}

SCAN_WIDE static inline uint64_t scan_find_wide(const char *block, char a, char b, char c)
{
    return scan_find_in_half(block, a, b, c) | scan_find_in_half(block + 32, a, b, c) << 32U;
}
#else
#define SCAN_WIDE
#define SCAN_HAS_WIDE false
#define scan_find_wide scan_find_narrow
#endif

#define SCAN_INLINE static inline __attribute__((always_inline))

/* Makes two functions of `loop`, of which SCAN_WIDEST(loop) is the one for this processor. */
#define SCAN_VERSIONS(result, loop, parameters, ...)                                               \
    SCAN_WIDE static result loop##_wide parameters                                                 \
    {                                                                                              \
        return loop(scan_find_wide, __VA_ARGS__);                                                  \
    }                                                                                              \
    __attribute__((noinline)) static result loop##_narrow parameters                               \
    {                                                                                              \
        return loop(scan_find_narrow, __VA_ARGS__);                                                \
    }
#define SCAN_WIDEST(loop) (SCAN_HAS_WIDE ? loop##_wide : loop##_narrow)

typedef struct {
    char bytes[BLOCK_BYTES];
} scan_spare;

const char *scan_pad(const char *at, const char *end, scan_spare *spare);

/* The block at `at`. One that would pass `end` is copied, and filled up with NULs. */
static inline const char *scan_block(const char *at, const char *end, scan_spare *spare)
{
    return __builtin_expect(end - at >= BLOCK_BYTES, 1) ? at : scan_pad(at, end, spare);
}

static inline size_t scan_first(uint64_t mask)
{
    return (size_t)__builtin_ctzll(mask);
}

/* The first of three bytes; or `end`. */
static inline const char *scan_until(const char *at, const char *end, char a, char b, char c)
{
    for (; end - at >= LANE_BYTES; at += LANE_BYTES) {
        const uint64_t found = scan_find_in_lane(at, a, b, c);
        if (found != 0) {
            return at + scan_first(found);
        }
    }
    while (at < end && *at != a && *at != b && *at != c) {
        at++;
    }
    return at;
}

/* Whether the text starts with `known`, after which a lane more must be there to read. */
SCAN_INLINE bool scan_starts_with(const char *at, const char *end, const char *known, size_t length)
{
    if (__builtin_expect((size_t)(end - at) < length + LANE_BYTES, 0)) {
        return (size_t)(end - at) >= length && memcmp(at, known, length) == 0;
    }
    for (size_t done = 0;; done += LANE_BYTES) {
        const size_t same = scan_first(
            ~scan_bits((scan_lane)(scan_load_lane(at + done) == scan_load_lane(known + done))));
        if (done + same >= length) {
            return true;
        }
        if (same < LANE_BYTES) {
            return false;
        }
    }
}

/* Eight digits at once; -1 if they are not all digits. */
static inline int64_t scan_eight_digits(const char *at)
{
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    word ^= 0x3030303030303030U;
    const bool digits = ((word | (word + 0x7676767676767676U)) & 0x8080808080808080U) == 0;
    word = (word * 10 + (word >> 8U)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16U)) & 0x0000FFFF0000FFFFU;
    return digits ? (int64_t)((word * 10000 + (word >> 32U)) & 0xFFFFFFFFU) : -1;
}

/* False unless all are digits. Up to 19 fit. */
static inline bool scan_digits(const char *at, size_t count, uint64_t *number)
{
    bool ok = true;
    uint64_t so_far = 0;
    for (; count >= 8; count -= 8, at += 8) {
        const int64_t digits = scan_eight_digits(at);
        ok = ok && digits >= 0;
        so_far = so_far * 100000000 + (uint64_t)digits;
    }
    for (; count > 0; count--, at++) {
        ok = ok && *at >= '0' && *at <= '9';
        so_far = so_far * 10 + (uint64_t)(*at - '0');
    }
    *number = so_far;
    return ok;
}

/* The bytes that a backslash escapes: those after a run of odd length. Adding a run's first bit
 * carries to its end, and the run is odd where the two positions differ in parity. `*carry`
 * is 1 where the first byte is escaped, and becomes the same for the next block. */
static inline uint64_t scan_escaped(uint64_t backslashes, uint64_t *carry)
{
    const uint64_t even = 0x5555555555555555U;
    const uint64_t first = *carry;
    const uint64_t runs = backslashes & ~first;
    const uint64_t starts = runs & ~(runs << 1U);
    uint64_t after_odd_starts = 0;
    *carry = __builtin_add_overflow(runs, starts & ~even, &after_odd_starts);
    return first | (~runs & (((runs + (starts & even)) & ~even) | (after_odd_starts & even)));
}

/* The first quote that no backslash escapes; or `end`. */
const char *scan_unescaped_quote(const char *at, const char *end);
size_t scan_count(const char *at, const char *end, char c);

#endif
