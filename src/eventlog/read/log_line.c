#include "eventlog/read/log_line.h"

#include "base/text.h"

#define YEAR_2100_MS 4102444800000

static bool is_wanted(const wanted_member *member, span key)
{
    return member->length == key.length + strlen("\"\":") &&
           memcmp(member->quoted + 1, key.text, key.length) == 0;
}

/* Reads up to the next member's value, and gives its row, or the table's end. Spark keeps its keys
 * in one order, and to test for the expected one is much faster than to find where a key ends. */
SCAN_INLINE const wanted_member *take_key(json_scanner *json, const wanted_member *wanted,
                                          const wanted_member *expected)
{
    if (expected->quoted != NULL &&
        scan_starts_with(json->at, json->end, expected->quoted, expected->length)) {
        json->at += expected->length;
        return expected;
    }
    const span key = json_scan_string(json);
    (void)json_scan_take(json, ':');
    while (wanted->quoted != NULL && !is_wanted(wanted, key)) {
        wanted++;
    }
    return wanted;
}

void line_read_members(json_scanner *json, const wanted_member *wanted, span *slots)
{
    json_scanner own = *json; /* so that it can stay in registers */
    (void)json_scan_enter(&own, '{');
    for (const wanted_member *expected = wanted; json_scan_more(&own, '}');) {
        const wanted_member *match = take_key(&own, wanted, expected);
        expected = match->quoted != NULL ? match + 1 : expected;
        if (match->inner != NULL && json_scan_peek(&own) == '{') {
            slots[match->slot].kind = SPAN_NESTED;
            json->at = own.at;
            line_read_members(json, match->inner, slots);
            own.at = json->at;
            own.fault = json->fault;
        } else {
            const span value = json_scan_value(&own);
            if (match->quoted != NULL) {
                slots[match->slot] = value;
            }
        }
    }
    *json = own;
}

json_scanner line_inside(span value, char bracket)
{
    const bool fits = value.kind == SPAN_NESTED && value.length > 0 && value.text[0] == bracket;
    json_scanner inner = fits ? json_scan_text(value.text, value.length)
                              : json_scan_text(bracket == '[' ? "[]" : "{}", 2);
    (void)json_scan_enter(&inner, bracket);
    return inner;
}

void line_leave(log_line *line, const json_scanner *inner)
{
    if (inner->fault != NULL) {
        (void)json_scan_fail(&line->json, inner->fault);
    }
}

int64_t line_number(log_line *line, span value, int64_t most, int64_t fallback)
{
    int64_t number = 0;
    if (value.kind == SPAN_NULL) {
        return fallback;
    }
    if (!json_scan_integer(value, &number) || number > most) {
        line->fault = "the log is damaged, as a number here is not whole or is out of range; fetch "
                      "the file again";
        return fallback;
    }
    return number;
}

int32_t line_int32(log_line *line, span value)
{
    return (int32_t)max_int64(line_number(line, value, INT32_MAX, NOT_LOGGED), NOT_LOGGED);
}

int64_t line_time(log_line *line, span value)
{
    return max_int64(line_number(line, value, YEAR_2100_MS, NOT_LOGGED), NOT_LOGGED);
}

int64_t line_event_time(log_line *line, span value)
{
    log_summary *summary = &line->out->summary;
    const int64_t ms = line_time(line, value);
    summary->earliest_ms = ms > 0 ? min_int64(summary->earliest_ms, ms) : summary->earliest_ms;
    summary->latest_ms = max_int64(summary->latest_ms, ms);
    return ms;
}

void line_require(log_line *line, bool present)
{
    if (!present && line->fault == NULL) {
        line->fault =
            "the log is damaged, as this event lacks an id or a time; fetch the file again";
    }
}

void line_text(span value, char *out, size_t room)
{
    value.length = value.length < room ? value.length : (uint32_t)room - 1;
    out[text_valid_length(out, span_unescape(value, out))] = '\0';
    text_make_printable(out);
}
