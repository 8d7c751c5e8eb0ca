/* The JSON reader for bulk input. It builds nothing, and skips what is not asked for, checking
 * there only that strings and brackets close. Once it has failed, every call does nothing:
 *
 *     json_scan_enter(&json, '{');
 *     for (span key; json_scan_member(&json, &key);) {
 *         const span value = json_scan_value(&json);    or enter it
 *     }
 *     if (json.fault != NULL) ...
 */
#ifndef IO_JSON_SCAN_H
#define IO_JSON_SCAN_H

#include "base/scan.h"
#include "base/span.h"

typedef struct {
    const char *at, *end;
    const char *fault; /* where the text stopped being JSON; `end` if it stopped short */
    /* JSON inside a cell or a string has "" or \" for each quote, and is read as it lies. This is
     * the first of those two bytes, or NUL for plain JSON. Any other escape is then a fault. */
    char quote_lead;
    bool just_entered;
} json_scanner;

/* What ends the object or array at `at`, or NULL. */
const char *json_scan_past_nested(const char *at, const char *end, char quote_lead);
/* A whole number, quoted or not. False for any other value, and past 64 bits. */
bool json_scan_integer(span value, int64_t *number);

SCAN_INLINE json_scanner json_scan_text(const char *text, size_t length)
{
    return (json_scanner){text, text + length, NULL, '\0', false};
}

SCAN_INLINE bool json_scan_fail(json_scanner *json, const char *where)
{
    json->fault = json->fault != NULL ? json->fault : where;
    json->at = json->end;
    return false;
}

/* The next byte that is not white space; NUL at the end. */
SCAN_INLINE char json_scan_peek(json_scanner *json)
{
    for (; json->at < json->end; json->at++) {
        const char c = *json->at;
        if (__builtin_expect((unsigned char)c > ' ', 1) ||
            (c != ' ' && c != '\n' && c != '\r' && c != '\t')) {
            return c;
        }
    }
    return '\0';
}

SCAN_INLINE bool json_scan_take(json_scanner *json, char c)
{
    if (json_scan_peek(json) != c) {
        return json_scan_fail(json, json->at);
    }
    json->at++;
    return true;
}

SCAN_INLINE bool json_scan_enter(json_scanner *json, char bracket)
{
    json->just_entered = true;
    return json_scan_take(json, bracket);
}

/* Whether more follows in what `bracket` closes. If not, it leaves that. */
SCAN_INLINE bool json_scan_more(json_scanner *json, char bracket)
{
    const bool first = json->just_entered;
    json->just_entered = false;
    const char next = json_scan_peek(json);
    if (next == bracket || (next == ',' && !first)) {
        json->at++;
        return next == ',';
    }
    return first ? json->fault == NULL : json_scan_fail(json, json->at);
}

/* From after its opening quote. */
SCAN_INLINE span json_scan_rest_of_string(json_scanner *json)
{
    const char lead = json->quote_lead;
    const char *start = json->at;
    const char *stop = scan_until(start, json->end, '"', '\\', '"');
    span_kind kind = SPAN_TEXT;
    if (lead == '\0' && stop < json->end && *stop == '\\') {
        kind = SPAN_ESCAPED;
        stop = scan_unescaped_quote(stop, json->end);
    }
    if (lead == '\0' ? stop == json->end
                     : json->end - stop < 2 || stop[0] != lead || stop[1] != '"') {
        (void)json_scan_fail(json, stop);
        return (span){json->end, 0, SPAN_NULL};
    }
    json->at = stop + (lead == '\0' ? 1 : 2);
    return span_between(start, stop, kind);
}

SCAN_INLINE span json_scan_string(json_scanner *json)
{
    return (json->quote_lead == '\0' || json_scan_take(json, json->quote_lead)) &&
                   json_scan_take(json, '"')
               ? json_scan_rest_of_string(json)
               : (span){json->end, 0, SPAN_NULL};
}

/* Reads up to the next member's value, which the caller must then read. */
SCAN_INLINE bool json_scan_member(json_scanner *json, span *key)
{
    if (!json_scan_more(json, '}')) {
        return false;
    }
    *key = json_scan_string(json);
    return json_scan_take(json, ':');
}

SCAN_INLINE bool json_scan_element(json_scanner *json)
{
    return json_scan_more(json, ']');
}

SCAN_INLINE span json_scan_bare(json_scanner *json)
{
    const char *start = json->at;
    const char *stop = scan_until(start, json->end, ',', '}', ']');
    while (stop > start && (unsigned char)stop[-1] <= ' ') {
        stop--;
    }
    json->at = stop;
    return span_between(start, stop, SPAN_BARE);
}

/* A value without quotes or brackets that starts with no digit. */
SCAN_INLINE span json_scan_word(json_scanner *json)
{
    const char *start = json->at;
    if (json->end - start >= 4 && memcmp(start, "null", 4) == 0) {
        json->at += 4;
        return span_between(start, start, SPAN_NULL);
    }
    const span word = json_scan_bare(json);
    if (word.length > 0 && *start == '-') {
        return word;
    }
    /* Python and Spark write NaN, though it is not JSON. */
    if (span_is(word, "true") || span_is(word, "false") ||
        (!span_is(word, "NaN") && json_scan_fail(json, start))) {
        return word;
    }
    return span_between(start, start, SPAN_NULL);
}

/* Reads or skips any value. */
SCAN_INLINE span json_scan_value(json_scanner *json)
{
    const char first = json_scan_peek(json);
    const char *start = json->at;
    if (first == '"' && json->quote_lead == '\0') {
        json->at++;
        return json_scan_rest_of_string(json);
    }
    if (first >= '0' && first <= '9') {
        return json_scan_bare(json);
    }
    if (first == '"' || first == '\\') {
        return json_scan_string(json);
    }
    if (first != '{' && first != '[') {
        return json_scan_word(json);
    }
    const char *stop = json_scan_past_nested(start, json->end, json->quote_lead);
    if (stop == NULL) {
        (void)json_scan_fail(json, json->end);
        return span_between(start, start, SPAN_NULL);
    }
    json->at = stop;
    return span_between(start, stop, SPAN_NESTED);
}

/* The first member of that name in the object that comes next; empty where there is none. */
SCAN_INLINE span json_scan_find(json_scanner json, const char *name)
{
    (void)json_scan_enter(&json, '{');
    for (span key; json_scan_member(&json, &key);) {
        const span value = json_scan_value(&json);
        if (span_is(key, name)) {
            return value;
        }
    }
    return (span){"", 0, SPAN_NULL};
}

/* Whether all of the text has been read without a fault. */
SCAN_INLINE bool json_scan_finish(json_scanner *json)
{
    (void)json_scan_peek(json);
    return json->at == json->end ? json->fault == NULL : json_scan_fail(json, json->at);
}

#endif
