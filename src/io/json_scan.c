#include "io/json_scan.h"

/* Only the one kind of bracket is counted, so that an array of flat objects costs no branch. A
 * bracket is inside a string where an odd number of quotes come before it. */
SCAN_INLINE const char *past_plain(scan_finder find, const char *at, const char *end, char open,
                                   char close)
{
    scan_spare spare;
    uint64_t carry = 0;
    uint64_t earlier_quotes = 0; /* only their parity is kept */
    size_t depth = 0;
    for (size_t done = 0; done < (size_t)(end - at); done += BLOCK_BYTES) {
        const char *block = scan_block(at + done, end, &spare);
        uint64_t quotes = find(block, '"', '"', '"');
        uint64_t left = find(block, open, close, '\\');
        if ((left | carry) != 0) {
            const uint64_t backslashes = find(block, '\\', '\\', '\\');
            quotes &= (backslashes | carry) != 0 ? ~scan_escaped(backslashes, &carry) : quotes;
            left &= ~backslashes;
        }
        for (; left != 0; left &= left - 1) {
            if (__builtin_parityll(earlier_quotes ^ (quotes & (left ^ (left - 1)))) == 0) {
                const char *bracket = at + done + scan_first(left);
                depth = *bracket == open ? depth + 1 : depth - 1;
                if (depth == 0) {
                    return bracket + 1;
                }
            }
        }
        earlier_quotes ^= quotes;
    }
    return NULL;
}

SCAN_VERSIONS(const char *, past_plain, (const char *at, const char *end, char open, char close),
              at, end, open, close)

__attribute__((noinline)) static const char *past_quoted(const char *at, const char *end, char open,
                                                         char close, char quote_lead)
{
    json_scanner json = {at, end, NULL, quote_lead, false};
    for (size_t depth = 0; (json.at = scan_until(json.at, end, open, close, quote_lead)) < end;) {
        if (*json.at == quote_lead) {
            (void)json_scan_string(&json);
        } else if (*json.at++ == open) {
            depth++;
        } else if (--depth == 0) {
            return json.at;
        }
    }
    return NULL;
}

const char *json_scan_past_nested(const char *at, const char *end, char quote_lead)
{
    const char open = *at;
    const char close = open == '{' ? '}' : ']';
    return quote_lead == '\0' ? SCAN_WIDEST(past_plain)(at, end, open, close)
                              : past_quoted(at, end, open, close, quote_lead);
}

bool json_scan_integer(span value, int64_t *number)
{
    const bool negative = value.length > 0 && value.text[0] == '-';
    const uint64_t limit = (uint64_t)INT64_MAX + negative;
    uint64_t size = 0;
    const bool ok = value.length > (uint32_t)negative && value.length <= 19U + negative &&
                    scan_digits(value.text + negative, value.length - negative, &size);
    *number = (int64_t)(negative ? 0 - size : size);
    return ok && size <= limit;
}
