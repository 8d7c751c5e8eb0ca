/* A value where it lies in its file, not yet unescaped. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

typedef enum {
    SPAN_NULL,      /* also a value that is not there */
    SPAN_BARE,      /* an unquoted cell; in JSON a number, true or false */
    SPAN_TEXT,      /* it was in quotes, and has no escapes */
    SPAN_DOUBLED,   /* a quoted cell, in which "" is a quote */
    SPAN_BACKSLASH, /* a quoted cell, in which \" is a quote and \\ a backslash */
    SPAN_ESCAPED,   /* a JSON string with escapes */
    SPAN_NESTED     /* a JSON object or array, with its brackets */
} span_kind;

typedef struct {
    const char *text;
    uint32_t length;
    span_kind kind;
} span;

static inline span span_between(const char *start, const char *end, span_kind kind)
{
    return (span){start, (uint32_t)(end - start), kind};
}

static inline span span_of(const char *text)
{
    return (span){text, (uint32_t)strlen(text), SPAN_TEXT};
}

static inline bool span_is(span value, const char *text)
{
    const size_t length = strlen(text);
    return value.length == length && memcmp(value.text, text, length) == 0;
}

static inline bool span_is_in_any_case(span value, const char *text)
{
    return value.length == strlen(text) && strncasecmp(value.text, text, value.length) == 0;
}

bool span_holds(span value, const char *part);

static inline bool span_has_escapes(span value)
{
    return value.kind >= SPAN_DOUBLED && value.kind <= SPAN_ESCAPED;
}

/* For "%.*s" in a message. */
#define SPAN_SHOWN(value) (int)((value).length < 80 ? (value).length : 80), (value).text

/* Writes the value's text, which is never longer, and gives its length. `out` may be where the
 * value lies. A JSON escape that stands for no character, or for NUL, gives '?'. */
size_t span_unescape(span value, char *out);

#endif
