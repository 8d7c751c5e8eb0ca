#include "base/scan.h"

#include "base/order.h"

scan_block scan_load_short(const char *at, const char *end)
{
    scan_block block = {{{0}}};
    memcpy(&block, at, smaller((size_t)(end - at), sizeof block));
    return block;
}

const char *scan_unescaped_quote(const char *at, const char *end)
{
    scan_state state = {0, 0};
    for (size_t done = 0; done < (size_t)(end - at); done += BLOCK_BYTES) {
        const scan_block block = scan_load(at + done, end);
        const uint64_t quotes =
            scan_match(&block, '"') & ~scan_escaped(scan_match(&block, '\\'), &state);
        if (quotes != 0) {
            return at + done + scan_first(quotes);
        }
    }
    return end;
}

size_t scan_count(const char *at, const char *end, char c)
{
    enum { BLOCKS_PER_SUM = 31 }; /* so that a byte holds its lane's count */
    size_t count = 0;
    while (at < end) {
        scan_lane counts = {0};
        for (size_t i = 0; i < BLOCKS_PER_SUM && at < end; i++) {
            const scan_block block = scan_load(at, end);
            counts -= (scan_lane)((block.lanes[0] == c) + (block.lanes[1] == c) +
                                  (block.lanes[2] == c) + (block.lanes[3] == c));
            at += smaller((size_t)(end - at), BLOCK_BYTES);
        }
        for (size_t i = 0; i < LANE_BYTES; i++) {
            count += (unsigned char)counts[i];
        }
    }
    return count;
}
