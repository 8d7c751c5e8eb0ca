#include "io/decimal.h"

#include <stdlib.h>

#include "base/scan.h"

enum { PLACES = 18, WHOLE_DIGITS = 12, GROUP_DIGITS = 3, LONGEST_BYTES = 80 };

typedef struct {
    char digits[LONGEST_BYTES];
    int count, whole_count;
    char mark;
} digit_string;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_group_mark(char c)
{
    return c == '.' || c == ',' || c == ' ' || c == '\'';
}

/* The last '.' or ',' is the decimal mark, and must be the only one of its kind: a spreadsheet
 * that takes 0.249983125 for 249.983.125 has lost the size for good. */
static decimal_status read_digits(const char *at, const char *end, digit_string *out)
{
    const char *mark = end;
    for (const char *c = at; c < end; c++) {
        mark = *c == '.' || *c == ',' ? c : mark;
    }
    out->mark = (char)(mark < end ? *mark : '\0');
    for (const char *c = at; c < end; c++) {
        if (is_digit(*c)) {
            out->digits[out->count++] = *c;
            out->whole_count += c < mark;
        } else if (c != mark && *c == out->mark) {
            return DECIMAL_DAMAGED;
        } else if (c != mark && (!is_group_mark(*c) || c == at || c > mark ||
                                 (mark - c) % (GROUP_DIGITS + 1) != 0)) {
            return DECIMAL_BAD;
        }
    }
    return out->count > 0 ? DECIMAL_OK : DECIMAL_BAD;
}

static bool read_exponent(const char *at, const char *end, int *exponent)
{
    const bool negative = at < end && *at == '-';
    at += at < end && (*at == '-' || *at == '+');
    bool ok = at < end && end - at <= GROUP_DIGITS;
    for (; ok && at < end; at++) {
        ok = is_digit(*at);
        *exponent = *exponent * 10 + (*at - '0');
    }
    *exponent = negative ? -*exponent : *exponent;
    return ok;
}

static int64_t digit_at(const digit_string *text, int place)
{
    return place >= 0 && place < text->count ? text->digits[place] - '0' : 0;
}

static decimal_reading read_any(const char *at, const char *end)
{
    digit_string text = {.count = 0};
    const char *stop = at;
    while (stop < end && *stop != 'e' && *stop != 'E') {
        stop++;
    }
    int exponent = 0;
    decimal_reading out = {.status = read_digits(at, stop, &text), .mark = '\0'};
    if (out.status != DECIMAL_OK || (stop < end && !read_exponent(stop + 1, end, &exponent))) {
        out.status = out.status != DECIMAL_OK ? out.status : DECIMAL_BAD;
        return out;
    }
    const int point = text.whole_count + exponent;
    for (int place = 0; place < point && out.status == DECIMAL_OK; place++) {
        out.value.whole = out.value.whole * 10 + digit_at(&text, place);
        out.status =
            (double)out.value.whole < powers_of_ten[WHOLE_DIGITS] ? DECIMAL_OK : DECIMAL_TOO_LARGE;
    }
    for (int place = point; place < point + PLACES; place++) {
        out.value.atto = out.value.atto * 10 + digit_at(&text, place);
    }
    out.value.atto += digit_at(&text, point + PLACES) >= 5;
    if (out.value.atto == ATTO_PER_UNIT) {
        out.value = (decimal){out.value.whole + 1, 0};
    }
    out.mark = text.mark;
    out.doubtful = stop == end && text.count - text.whole_count == GROUP_DIGITS && *at != '0' &&
                   text.whole_count > 0 && text.whole_count <= GROUP_DIGITS;
    return out;
}

/* Nearly every number is a few digits, and perhaps a point and at most 18 more. */
static bool read_usual(const char *at, const char *end, decimal_reading *out)
{
    const char *start = at;
    int64_t whole = 0;
    for (; at < end && is_digit(*at) && at - start < WHOLE_DIGITS; at++) {
        whole = whole * 10 + (*at - '0');
    }
    const ptrdiff_t places = at < end ? end - at - 1 : 0;
    if (at == start || (at < end && *at != '.') || places > PLACES || places == GROUP_DIGITS) {
        return false;
    }
    const char mark = at < end ? '.' : '\0';
    uint64_t fraction = 0;
    if (!scan_digits(end - places, (size_t)places, &fraction)) {
        return false;
    }
    const int64_t atto = (int64_t)fraction * (int64_t)powers_of_ten[PLACES - places];
    *out = (decimal_reading){{whole, atto}, DECIMAL_OK, mark, false};
    return true;
}

/* Whether it is negative: with a hyphen, a minus sign, or an accountant's brackets. */
static bool take_sign(const char **at, const char **end)
{
    const char first = **at;
    const bool minus_sign = *end - *at > 3 && memcmp(*at, "\xE2\x88\x92", 3) == 0;
    const bool brackets = first == '(' && (*end)[-1] == ')';
    *at += minus_sign ? 3 : first == '-' || first == '+' || brackets;
    *end -= brackets;
    return minus_sign || brackets || first == '-';
}

decimal_reading decimal_read(span text)
{
    decimal_reading out = {.status = DECIMAL_BAD, .mark = '.'};
    if (text.length == 0 || text.length >= LONGEST_BYTES) {
        return out;
    }
    const char *at = text.text;
    const char *end = at + text.length;
    const bool negative = !is_digit(*at) && take_sign(&at, &end);
    at += at < end && *at == '$';
    if (!read_usual(at, end, &out)) {
        out = read_any(at, end);
    }
    out.value = negative ? (decimal){-out.value.whole, -out.value.atto} : out.value;
    return out;
}

decimal decimal_of(double value)
{
    const short_text text = format_exact(value);
    return decimal_read(span_of(text.text)).value;
}
