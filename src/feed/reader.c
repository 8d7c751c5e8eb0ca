#include "feed/reader.h"

#include <math.h>

#include "base/date.h"
#include "base/text.h"
#include "io/decimal.h"

enum { MAX_TEXT_BYTES = 128 };

bool feed_check_memory(feed_reader *reader, bool enough)
{
    if (!enough) {
        reader->window.failed = !fail_memory(reader->window.err);
    }
    return enough;
}

double feed_amount(feed_reader *reader, span text)
{
    const decimal_reading read = decimal_read(text);
    const double value = atto_double(decimal_atto(read.value));
    if (read.status == DECIMAL_OK && read.doubtful && read.mark == ',') {
        (void)window_fail(
            &reader->window, text.text,
            "the comma in %.*s could mean two things; give the file as it was fetched",
            SPAN_SHOWN(text));
    }
    if (read.status == DECIMAL_OK && value > 0) {
        return value;
    }
    reader->out->gaps[FEED_GAP_AMOUNT]++;
    return NAN;
}

double feed_dollars(feed_reader *reader, span text, span currency_code)
{
    if (span_is(currency_code, "USD")) {
        return feed_amount(reader, text);
    }
    reader->out->gaps[FEED_GAP_CURRENCY]++;
    return NAN;
}

double feed_round(double value)
{
    return round(value * 1e6) / 1e6;
}

/* As the catalog spells it. False for what could name no item. */
static bool spell_item(span item, char name[BUILTIN_NAME_BYTES])
{
    bool fits = item.length > 0 && item.length < BUILTIN_NAME_BYTES;
    memset(name, 0, BUILTIN_NAME_BYTES);
    for (size_t i = 0; fits && i < item.length; i++) {
        const char folded = name_fold(item.text[i]);
        fits = (folded >= 'a' && folded <= 'z') || (folded >= '0' && folded <= '9') ||
               folded == '_' || folded == '.';
        name[i] = (char)(item.text[i] == ' ' ? '_' : item.text[i]);
    }
    return fits;
}

static bool is_wanted(const feed_reader *reader, feed_key key)
{
    const feed_filter *wanted = &reader->wanted;
    return (wanted->cloud == CLOUD_ANY || wanted->cloud == key.cloud) &&
           (wanted->tier == TIER_ANY || key.tier == TIER_ANY || wanted->tier == key.tier) &&
           (wanted->region == NULL || key.region == NULL || wanted->region == key.region) &&
           !(wanted->without_savings_plans && reader->feed == FEED_AWS_SAVINGS_PLANS);
}

void feed_add(feed_reader *reader, feed_key key, double value)
{
    feed_prices *out = reader->out;
    char name[BUILTIN_NAME_BYTES];
    if (isnan(value) || reader->window.failed || !spell_item(key.item, name)) {
        return;
    }
    if (!is_wanted(reader, key)) {
        out->unwanted++;
        return;
    }
    if (value <= 0 || value > price_kinds[key.kind].rule.max) {
        out->gaps[FEED_GAP_AMOUNT]++;
        return;
    }
    if (out->prices.count == FEED_MAX_PRICES) {
        reader->window.failed =
            !fail(reader->window.err,
                  "the feeds have more than the limit of %s prices; choose some with --region",
                  format_number(FEED_MAX_PRICES, 1).text);
        return;
    }
    const builtin_item *known = catalog_item_named(name).builtin;
    const feed_price added = {.item =
                                  known != NULL ? known->name : arena_string(&out->memory, name),
                              .region = key.region,
                              .value = value,
                              .rival = NAN,
                              .day = reader->day,
                              .kind = key.kind,
                              .cloud = key.cloud,
                              .tier = key.tier,
                              .feed = reader->feed};
    (void)feed_check_memory(reader, added.item != NULL && list_add(&out->prices, added));
}

void feed_add_regional(feed_reader *reader, feed_key key, double value)
{
    if (key.region != NULL) {
        feed_add(reader, key, value);
    } else if (!isnan(value) && reader->wanted.region == NULL && is_wanted(reader, key)) {
        reader->out->gaps[FEED_GAP_REGION]++;
    }
}

void feed_add_size(feed_reader *reader, feed_key key, span text)
{
    char name[BUILTIN_NAME_BYTES];
    char digits[BUILTIN_NAME_BYTES] = "";
    if (spell_item(key.item, name) && catalog_item_named(name).builtin == NULL &&
        text.length < sizeof digits) {
        memcpy(digits, text.text, text.length);
        const numeral size = number_read(digits, MARK_POINT);
        feed_add(reader, key, size.status == NUMBER_OK && *size.end == '\0' ? size.value : NAN);
    }
}

const builtin_region *feed_region(cloud_id cloud, span name)
{
    for (size_t i = 0; name.length > 0 && i < builtin_region_count; i++) {
        const builtin_region *region = &builtin_regions[i];
        if (region->cloud == cloud &&
            (span_is(name, region->name) || span_is(name, region->label))) {
            return region;
        }
    }
    return NULL;
}

size_t feed_choice(span word, const char *const *names)
{
    size_t at = 0;
    while (names[at] != NULL && !span_is_in_any_case(word, names[at])) {
        at++;
    }
    return at;
}

void feed_read_day(feed_reader *reader, span text)
{
    date_order order = ORDER_UNKNOWN;
    int64_t ms = 0;
    if (text.length == 0) {
        return;
    }
    if (time_read(text, &order, &ms) == TIME_OK) {
        reader->day = (int32_t)(ms / MS_PER_DAY);
    } else {
        (void)window_fail(&reader->window, text.text,
                          "\"%.*s\" cannot be read as a date; give the file as it was fetched",
                          SPAN_SHOWN(text));
    }
}

void feed_remark_on(feed_reader *reader, feed_remark_kind kind, span service)
{
    arena *memory = &reader->out->memory;
    const feed_remark added = {kind,
                               arena_string(memory, file_display_name(reader->window.file->path)),
                               arena_printf(memory, "%.*s", SPAN_SHOWN(service))};
    (void)feed_check_memory(reader, added.path != NULL && added.service != NULL &&
                                        list_add(&reader->out->remarks, added));
}

void feed_end_page(feed_reader *reader, bool has_next)
{
    const char *list_name = reader->list_name.text;
    if (*list_name == '\0') {
        feed_remark_on(reader, FEED_FILE_EMPTY, span_of(""));
    }
    const uint32_t number = *list_name == '\0' && reader->lists.count > 0
                                ? reader->latest_list
                                : key_add(&reader->list_names, list_name, strlen(list_name));
    if (feed_check_memory(reader, number != NO_KEY &&
                                      (number < reader->lists.count ||
                                       list_add(&reader->lists, (paged_list){NULL, false})))) {
        paged_list *list = &reader->lists.items[number];
        reader->latest_list = number;
        list->open_path = has_next ? reader->window.file->path : list->open_path;
        list->has_last_page = list->has_last_page || !has_next;
    }
    reader->list_name = (short_text){""};
}

bool feed_read_list(feed_reader *reader, const char *list_name, const char *link_name,
                    void (*take)(feed_reader *reader, span element))
{
    json_stream *json = &reader->json;
    bool has_next = false;
    json_stream_enter(json, '{');
    for (span key; json_stream_member(json, &key);) {
        if (span_is(key, list_name)) {
            json_stream_enter(json, '[');
            while (json_stream_element(json)) {
                take(reader, json_stream_value(json));
            }
        } else {
            const bool is_given = json_stream_value(json).length > 0;
            has_next = has_next || (is_given && link_name != NULL && span_is(key, link_name));
        }
    }
    return has_next;
}

feed_cursor feed_each(span nested)
{
    feed_cursor cursor = {.scan = json_scan_text(nested.text, nested.length), .key = span_of("")};
    if (nested.kind == SPAN_NESTED) {
        cursor.closing = *nested.text == '{' ? '}' : ']';
        (void)json_scan_enter(&cursor.scan, *nested.text);
    }
    return cursor;
}

bool feed_next(feed_reader *reader, feed_cursor *cursor)
{
    json_scanner *scan = &cursor->scan;
    if (cursor->closing == '\0' || reader->window.failed) {
        return false;
    }
    const bool found =
        cursor->closing == '}' ? json_scan_member(scan, &cursor->key) : json_scan_element(scan);
    if (found) {
        cursor->value = json_scan_value(scan);
    }
    return scan->fault == NULL ? found : json_stream_fail(&reader->json, scan->fault);
}

void feed_members(feed_reader *reader, span object, const char *const *names, size_t count,
                  span *out)
{
    for (size_t i = 0; i < count; i++) {
        out[i] = (span){"", 0, SPAN_NULL};
    }
    for (feed_cursor member = feed_each(object); feed_next(reader, &member);) {
        for (size_t i = 0; member.key.length > 0 && i < count; i++) {
            if (*member.key.text == *names[i] && feed_text_is(member.key, names[i])) {
                out[i] = member.value;
            }
        }
    }
}

span feed_member(feed_reader *reader, span object, const char *name)
{
    span value;
    feed_members(reader, object, &name, 1, &value);
    return value;
}

bool feed_text_is(span value, const char *text)
{
    char plain[MAX_TEXT_BYTES];
    if (!span_has_escapes(value) || value.length > sizeof plain) {
        return span_is(value, text);
    }
    const size_t length = span_unescape(value, plain);
    return span_is(span_between(plain, plain + length, SPAN_TEXT), text);
}

bool feed_cut_start(span *value, const char *start)
{
    const uint32_t length = (uint32_t)strlen(start);
    const bool fits = value->length >= length && memcmp(value->text, start, length) == 0;
    value->text += fits ? length : 0;
    value->length -= fits ? length : 0;
    return fits;
}

bool feed_cut_end(span *value, const char *end)
{
    const uint32_t length = (uint32_t)strlen(end);
    const bool fits =
        value->length >= length && memcmp(value->text + value->length - length, end, length) == 0;
    value->length -= fits ? length : 0;
    return fits;
}
