/* The JSON reader for bulk input. It builds nothing, and skips what is not asked for, checking
 * there only that strings and brackets close. Once it has failed, every call does nothing:
 *
 *     skim_enter(&json, '{');
 *     for (span key; skim_member(&json, &key);) {
 *         const span value = skim_value(&json);    or enter it
 *     }
 *     if (json.fault != NULL) ...
 */
#ifndef EVIDENCE_INPUT_SKIM_H
#define EVIDENCE_INPUT_SKIM_H

#include "base/scan.h"
#include "base/span.h"

#define SKIM_INLINE static inline __attribute__((always_inline))

typedef struct {
    const char *at, *end;
    const char *fault; /* where the text stopped being JSON; `end` if it stopped short */
    /* JSON inside a cell or a string has "" or \" for each quote, and is read as it lies. This is
     * the first of those two bytes, or NUL for plain JSON. Any other escape is then a fault. */
    char quote_lead;
    bool just_entered;
} skimmer;

/* What ends the object or array at `at`, or NULL. */
const char *skim_past_nested(const char *at, const char *end, char quote_lead);
/* A whole number, quoted or not. False for any other value, and past 64 bits. */
bool skim_integer(span value, int64_t *number);
/* From the end of a member, past most of the null ones that follow. Only for objects whose keys are
 * plain words. */
const char *skim_past_nulls(const char *member, const char *end);

SKIM_INLINE skimmer skim_text(const char *text, size_t length)
{
    return (skimmer){text, text + length, NULL, '\0', false};
}

SKIM_INLINE bool skim_fail(skimmer *json, const char *where)
{
    json->fault = json->fault != NULL ? json->fault : where;
    json->at = json->end;
    return false;
}

/* The next byte that is not white space; NUL at the end. */
SKIM_INLINE char skim_peek(skimmer *json)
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

SKIM_INLINE bool skim_take(skimmer *json, char c)
{
    if (skim_peek(json) != c) {
        return skim_fail(json, json->at);
    }
    json->at++;
    return true;
}

SKIM_INLINE bool skim_enter(skimmer *json, char bracket)
{
    json->just_entered = true;
    return skim_take(json, bracket);
}

/* Whether more follows in what `bracket` closes. If not, it leaves that. */
SKIM_INLINE bool skim_more(skimmer *json, char bracket)
{
    const bool first = json->just_entered;
    json->just_entered = false;
    if (skim_peek(json) == bracket) {
        json->at++;
        return false;
    }
    return first ? json->fault == NULL : skim_take(json, ',');
}

SKIM_INLINE span skim_string(skimmer *json)
{
    const span none = {json->end, 0, SPAN_NULL};
    const char lead = json->quote_lead;
    if ((lead != '\0' && !skim_take(json, lead)) || !skim_take(json, '"')) {
        return none;
    }
    const char *start = json->at;
    const char *stop = scan_until(start, json->end, '"', '\\', '"');
    span_kind kind = SPAN_TEXT;
    if (lead == '\0' && stop < json->end && *stop == '\\') {
        kind = SPAN_ESCAPED;
        stop = scan_unescaped_quote(stop, json->end);
    }
    if (lead == '\0' ? stop == json->end
                     : json->end - stop < 2 || stop[0] != lead || stop[1] != '"') {
        (void)skim_fail(json, stop);
        return none;
    }
    json->at = stop + (lead == '\0' ? 1 : 2);
    return span_between(start, stop, kind);
}

/* Reads up to the next member's value, which the caller must then read. */
SKIM_INLINE bool skim_member(skimmer *json, span *key)
{
    if (!skim_more(json, '}')) {
        return false;
    }
    *key = skim_string(json);
    return skim_take(json, ':');
}

SKIM_INLINE bool skim_element(skimmer *json)
{
    return skim_more(json, ']');
}

SKIM_INLINE span skim_word(skimmer *json)
{
    const char *start = json->at;
    if (json->end - start >= 4 && memcmp(start, "null", 4) == 0) {
        json->at += 4;
        return span_between(start, start, SPAN_NULL);
    }
    const char *stop = scan_until(start, json->end, ',', '}', ']');
    while (stop > start && (unsigned char)stop[-1] <= ' ') {
        stop--;
    }
    json->at = stop;
    const span word = span_between(start, stop, SPAN_BARE);
    if (word.length > 0 && ((*start >= '0' && *start <= '9') || *start == '-')) {
        return word;
    }
    /* Python and Spark write NaN, though it is not JSON. */
    if (span_is(word, "true") || span_is(word, "false") ||
        (!span_is(word, "NaN") && skim_fail(json, start))) {
        return word;
    }
    return span_between(start, start, SPAN_NULL);
}

/* Reads or skips any value. */
SKIM_INLINE span skim_value(skimmer *json)
{
    const char first = skim_peek(json);
    const char *start = json->at;
    if (first == '"' || first == '\\') {
        return skim_string(json);
    }
    if (first != '{' && first != '[') {
        return skim_word(json);
    }
    const char *stop = skim_past_nested(start, json->end, json->quote_lead);
    if (stop == NULL) {
        (void)skim_fail(json, json->end);
        return span_between(start, start, SPAN_NULL);
    }
    json->at = stop;
    return span_between(start, stop, SPAN_NESTED);
}

/* The first member of that name in the object that comes next; empty where there is none. */
SKIM_INLINE span skim_find(skimmer json, const char *name)
{
    (void)skim_enter(&json, '{');
    for (span key; skim_member(&json, &key);) {
        const span value = skim_value(&json);
        if (span_is(key, name)) {
            return value;
        }
    }
    return (span){"", 0, SPAN_NULL};
}

/* Whether all of the text has been read without a fault. */
SKIM_INLINE bool skim_finish(skimmer *json)
{
    (void)skim_peek(json);
    return json->at == json->end ? json->fault == NULL : skim_fail(json, json->at);
}

#endif
