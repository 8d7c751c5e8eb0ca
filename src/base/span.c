#include "base/span.h"

#include "base/text.h"

enum { HEX_ESCAPE_BYTES = 6, HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATES = 0x400 };

/* The number of the \uXXXX at `at`; 0 where there is none. */
static uint32_t hex_escape(const char *at, const char *end)
{
    static const char digits[] = "0123456789abcdef";
    uint32_t code = 0;
    if (end - at < HEX_ESCAPE_BYTES || at[0] != '\\' || at[1] != 'u') {
        return 0;
    }
    for (size_t i = 2; i < HEX_ESCAPE_BYTES; i++) {
        const char *digit = memchr(digits, at[i] >= 'A' ? at[i] | ' ' : at[i], sizeof digits - 1);
        if (digit == NULL) {
            return 0;
        }
        code = code * 16 + (uint32_t)(digit - digits);
    }
    return code;
}

static char *write_utf8(uint32_t code, char *out)
{
    static const uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    uint32_t more = (uint32_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0) {
        *out++ = (char)(0x80U | (code >> 6 * more & 0x3FU));
    }
    return out;
}

/* The character that the escape at `*at` stands for; moves past it. */
static uint32_t read_json_escape(const char **at, const char *end)
{
    static const char letters[] = "\"\\/bfnrt";
    const uint32_t code = hex_escape(*at, end);
    if (code == 0) {
        const char *letter = memchr(letters, (*at)[1], sizeof letters - 1);
        *at += end - *at >= HEX_ESCAPE_BYTES && memcmp(*at, "\\u0000", HEX_ESCAPE_BYTES) == 0
                   ? HEX_ESCAPE_BYTES
                   : 2;
        return letter != NULL ? (uint32_t) "\"\\/\b\f\n\r\t"[letter - letters] : '?';
    }
    *at += HEX_ESCAPE_BYTES;
    const uint32_t low = hex_escape(*at, end) - LOW_SURROGATE;
    if (code - HIGH_SURROGATE < SURROGATES && low < SURROGATES) {
        *at += HEX_ESCAPE_BYTES;
        return 0x10000 + (code - HIGH_SURROGATE) * SURROGATES + low;
    }
    return code - HIGH_SURROGATE < 2 * SURROGATES ? '?' : code;
}

size_t span_unescape(span value, char *out)
{
    if (!span_has_escapes(value)) {
        memmove(out, value.length > 0 ? value.text : "", value.length);
        return value.length;
    }
    const char lead = value.kind == SPAN_DOUBLED ? '"' : '\\';
    const char *end = value.text + value.length;
    const char *start = out;
    for (const char *at = value.text; at < end;) {
        const bool escape = *at == lead && at + 1 < end;
        if (escape && value.kind == SPAN_ESCAPED) {
            out = write_utf8(read_json_escape(&at, end), out);
        } else {
            at += escape && (at[1] == '"' || at[1] == lead);
            *out++ = *at++;
        }
    }
    return (size_t)(out - start);
}

bool span_holds(span value, const char *part)
{
    return text_search(value.text, value.length, part) != NULL;
}
