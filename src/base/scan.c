#include "base/scan.h"

#include "base/order.h"

const char *scan_pad(const char *at, const char *end, scan_spare *spare)
{
    *spare = (scan_spare){{0}};
    return memcpy(spare->bytes, at, smaller((size_t)(end - at), sizeof spare->bytes));
}

SCAN_INLINE const char *unescaped_quote(scan_finder find, const char *at, const char *end)
{
    scan_spare spare;
    uint64_t carry = 0;
    for (size_t done = 0; done < (size_t)(end - at); done += BLOCK_BYTES) {
        const char *block = scan_block(at + done, end, &spare);
        const uint64_t quotes =
            find(block, '"', '"', '"') & ~scan_escaped(find(block, '\\', '\\', '\\'), &carry);
        if (quotes != 0) {
            return at + done + scan_first(quotes);
        }
    }
    return end;
}

SCAN_VERSIONS(const char *, unescaped_quote, (const char *at, const char *end), at, end)

const char *scan_unescaped_quote(const char *at, const char *end)
{
    return SCAN_WIDEST(unescaped_quote)(at, end);
}

SCAN_INLINE size_t count_bytes(scan_finder find, const char *at, const char *end, char c)
{
    size_t count = 0;
    for (; end - at >= BLOCK_BYTES; at += BLOCK_BYTES) {
        count += (size_t)__builtin_popcountll(find(at, c, c, c));
    }
    for (; at < end; at++) {
        count += *at == c;
    }
    return count;
}

SCAN_VERSIONS(size_t, count_bytes, (const char *at, const char *end, char c), at, end, c)

size_t scan_count(const char *at, const char *end, char c)
{
    return SCAN_WIDEST(count_bytes)(at, end, c);
}
