#include "io/record.h"

#include <assert.h>

#include "base/error.h"
#include "io/key_set.h"
#include "io/python_literal.h"

enum { MAX_DEPTH = 8 };

record *record_make(const column_table *table, const tag_keys *wanted)
{
    record *row = calloc(1, sizeof *row);
    if (row == NULL) {
        return NULL;
    }
    row->table = table;
    row->wanted = wanted;
    row->members.table = table;
    row->members.wanted = wanted;
    for (size_t id = NO_COLUMN + 1; id < table->count; id++) {
        const column_type type = table->specs[id].type;
        row->scalars |= type != HOLDS_STRUCT && type != HOLDS_TAGS ? COLUMN_BIT(id) : 0;
        row->ids |= type == HOLDS_ID || type == HOLDS_HEX_ID ? COLUMN_BIT(id) : 0;
    }
    return row;
}

void record_free(record *row)
{
    free(row != NULL ? row->scratch.items : NULL);
    free(row);
}

void record_begin(record *row)
{
    row->named = row->filled = row->rest = row->tag_columns = 0;
    row->evidence = (save_evidence){0, 0, 0};
    memset(row->tags, 0, MAX_TAGS * sizeof *row->tags);
}

bool record_make_room(record *row, size_t bytes)
{
    row->scratch.count = 0;
    /* A cell may be unescaped, translated, and its strings unescaped; so may a struct in it. */
    return list_reserve(&row->scratch, (size_t)4 * (PYTHON_GROWTH + 1) * bytes + 1);
}

static span unescaped(record *row, span value)
{
    if (!span_has_escapes(value)) {
        return value;
    }
    char *text = row->scratch.items + row->scratch.count;
    const size_t length = span_unescape(value, text);
    row->scratch.count += length;
    return (span){text, (uint32_t)length, SPAN_TEXT};
}

typedef struct {
    record *row;
    const char *start;
    known_struct *out;
    column_id id;
} struct_reading;

/* A sum, so that the order of the fields does not matter. */
static inline void add_to_rest(const struct_reading *open, uint64_t name_hash, span value)
{
    const span text = unescaped(open->row, value);
    open->out->rest += hash_bytes(text.text, text.length, name_hash);
}

/* No struct has more fields that are read; one that repeats a name loses the last. */
static inline void add_field(const struct_reading *open, uint8_t meaning, span value)
{
    known_struct *out = open->out;
    if (out->count < MAX_FIELDS) {
        out->fields[out->count].offset = (uint32_t)(value.text - open->start);
        out->fields[out->count].length = value.length;
        out->fields[out->count].kind = (uint8_t)value.kind;
        out->fields[out->count++].meaning = meaning;
    }
}

static void read_tags(const struct_reading *open, json_scanner *json)
{
    if (json_scan_peek(json) == '[') { /* pandas' empty map */
        (void)(json_scan_enter(json, '[') && json_scan_take(json, ']'));
        return;
    }
    member_cursor at = members_enter(&open->row->members, json, IN_TAGS);
    for (const known_member *known = NULL; (known = members_next(&at, json)) != NULL;) {
        const span value = json_scan_value(json);
        if (known->meaning < MAX_TAGS) {
            add_field(open, known->meaning, value);
        }
        if (value.length > 0) {
            add_to_rest(open, known->hash, value);
        }
    }
}

static void read_fields(const struct_reading *open, json_scanner *outer, column_id parent,
                        bool hashed, size_t depth)
{
    json_scanner json = *outer; /* so that it can stay in registers */
    member_cursor at = members_enter(&open->row->members, &json, parent);
    for (const known_member *known = NULL; (known = members_next(&at, &json)) != NULL;) {
        const column_id id = known->meaning;
        if (json_scan_peek(&json) == '{' && depth < MAX_DEPTH && (hashed || id != NO_COLUMN)) {
            *outer = json;
            read_fields(open, outer, id != NO_COLUMN ? id : IN_UNREAD_STRUCT, hashed, depth + 1);
            json = *outer;
            continue;
        }
        const span value = json_scan_value(&json);
        if (value.kind != SPAN_NULL && (open->row->scalars & COLUMN_BIT(id)) != 0) {
            add_field(open, id, value);
        } else if (hashed && value.length > 0) {
            add_to_rest(open, known->hash, value);
        }
    }
    *outer = json;
}

static bool is_map(const record *row, column_id id)
{
    return row->table->specs[id].type == HOLDS_TAGS;
}

static bool has_trait(const record *row, column_id id, uint8_t trait)
{
    return (row->table->specs[id].traits & trait) != 0;
}

static inline void take_fields(record *row, column_id id, const char *start,
                               const known_struct *found)
{
    const bool are_tags = is_map(row, id);
    column_set named = 0;
    column_set filled = 0;
    for (size_t i = 0; i < found->count; i++) {
        const uint8_t meaning = found->fields[i].meaning;
        const span value = {start + found->fields[i].offset, found->fields[i].length,
                            found->fields[i].kind};
        (are_tags ? row->tags : row->values)[meaning] = value;
        named |= (column_set)!are_tags << meaning;
        filled |= (column_set)(value.length > 0) << meaning;
    }
    row->rest += found->rest;
    row->named |= named;
    row->filled |= filled & named;
}

static bool read_struct(void *context, json_scanner *json)
{
    struct_reading *open = context;
    record *row = open->row;
    const size_t used = row->scratch.count;
    open->start = json->at;
    open->out->hash = open->out->rest = open->out->count = 0;
    if (is_map(row, open->id)) {
        read_tags(open, json);
    } else {
        read_fields(open, json, open->id, has_trait(row, open->id, COLUMN_HASHES_REST), 0);
    }
    row->scratch.count = used;
    return json_scan_finish(json);
}

/* Where the first name is in single quotes or none. */
static bool is_python(span text)
{
    const char second = (char)(text.length > 1 ? text.text[1] : '\0');
    return *text.text == 'R' || second == '\'' || second == '(';
}

static bool scan_text(span text, char quote_lead, cell_reader read, void *context)
{
    json_scanner json = {text.text, text.text + text.length, NULL, quote_lead, false};
    return read(context, &json);
}

bool record_scan_cell(record *row, column_id id, cell_reader read, void *context, tco_error *err)
{
    const span whole = row->values[id];
    const char lead =
        (char)(whole.kind == SPAN_DOUBLED ? '"' : (span_has_escapes(whole) ? '\\' : '\0'));
    if (!is_python(whole) && scan_text(whole, lead, read, context)) {
        return true;
    }
    const span plain = unescaped(row, whole);
    if (lead != '\0' && !is_python(plain) && scan_text(plain, '\0', read, context)) {
        return true;
    }
    char *json = row->scratch.items + row->scratch.count;
    const size_t length = python_to_json(plain, json);
    row->scratch.count += length;
    return scan_text(span_between(json, json + length, SPAN_NESTED), '\0', read, context) ||
           fail(err,
                "%s: %.*s%s cannot be read as a struct or a map. A cast to a string loses its "
                "names and quotes, so export to_json(%s) instead",
                record_column_name(row, id), SPAN_SHOWN(plain), plain.length > 80 ? "..." : "",
                record_column_name(row, id));
}

static bool open_struct(record *row, column_id id, tco_error *err)
{
    const span whole = row->values[id];
    const uint64_t hash =
        !has_trait(row, id, COLUMN_SELDOM_REPEATS)
            ? hash_bytes(whole.text, whole.length, 0) + ((uint32_t)id << 3U | whole.kind)
            : 0;
    struct_reading open = {row, whole.text, &row->structs[hash % KNOWN_STRUCTS], id};
    if (hash == 0 || open.out->hash != hash) {
        if (!record_scan_cell(row, id, read_struct, &open, err)) {
            return false;
        }
        open.out->hash = open.start == whole.text ? hash : 0;
    }
    take_fields(row, id, open.start, open.out);
    return true;
}

bool record_open(record *row, column_set structs, tco_error *err)
{
    assert((structs & row->scalars) == 0);
    bool ok = true;
    for (column_set left = structs & row->filled; ok && left != 0; left &= left - 1) {
        const column_id id = (column_id)scan_first(left);
        ok = row->values[id].kind == SPAN_NULL || open_struct(row, id, err);
    }
    return ok;
}

bool record_need(const record *row, column_id id, tco_error *err)
{
    return record_has(row, id) ||
           fail(err, "%s has no value. If the row is a total or a remark, remove it",
                record_column_name(row, id));
}

bool record_time(record *row, column_id id, int64_t *ms, tco_error *err)
{
    assert(row->table->specs[id].type == HOLDS_TIME);
    if (!record_need(row, id, err)) {
        return false;
    }
    if (row->values[id].kind == SPAN_NULL) {
        *ms = row->typed_values[id].ms;
        return true;
    }
    date_order order = row->order;
    const time_status status = time_read(row->values[id], &order, ms);
    return status == TIME_OK ||
           fail(err,
                "%s: \"%.*s\" %s. Write it as 2026-09-30 14:00:00, or export again without opening "
                "the file in a spreadsheet",
                record_column_name(row, id), SPAN_SHOWN(row->values[id]),
                status == TIME_AMBIGUOUS ? "may have the day or the month first"
                                         : "is not a date or time that tco can read");
}

bool record_period(record *row, column_id start, column_id end, int64_t *start_ms, int64_t *end_ms,
                   tco_error *err)
{
    return record_time(row, start, start_ms, err) && record_time(row, end, end_ms, err) &&
           (*start_ms <= *end_ms ||
            fail(err, "%s is before %s. Correct the row, or export again",
                 record_column_name(row, end), record_column_name(row, start)));
}

bool record_decimal(record *row, column_id id, decimal *out, tco_error *err)
{
    static const char *const faults[] = {
        [DECIMAL_BAD] = "is not a number",
        [DECIMAL_DAMAGED] = "was damaged by a spreadsheet, which lost its decimal point. Export "
                            "again, and do not save the file from a spreadsheet",
        [DECIMAL_TOO_LARGE] = "is above the limit of a trillion. If a spreadsheet dropped its "
                              "decimal point, export again"};
    assert(row->table->specs[id].type == HOLDS_NUMBER);
    if (!record_need(row, id, err)) {
        return false;
    }
    if (row->values[id].kind == SPAN_NULL) {
        *out = row->typed_values[id].number;
        return true;
    }
    const decimal_reading read = decimal_read(row->values[id]);
    const uint8_t mark = read.mark == '.' ? SAW_POINT : (read.mark == ',' ? SAW_COMMA : 0);
    *(read.doubtful ? &row->evidence.doubtful_marks : &row->evidence.clear_marks) |= mark;
    *out = read.value;
    return read.status == DECIMAL_OK || fail(err, "%s: \"%.*s\" %s", record_column_name(row, id),
                                             SPAN_SHOWN(row->values[id]), faults[read.status]);
}

/* For an id that ends as 1.0 or 1E+15 would. */
static bool mend_id(record *row, column_id id, tco_error *err)
{
    const int64_t exact_in_a_double = INT64_C(1) << 53U;
    span *text = &row->values[id];
    const char *end = text->text + text->length;
    int64_t whole = 0;
    const bool floated = memcmp(end - 2, ".0", 2) == 0 &&
                         json_scan_integer(span_between(text->text, end - 2, SPAN_BARE), &whole);
    const bool rounded = text->length > 4 && (end[-4] == 'E' || end[-4] == 'e') && end[-3] == '+';
    if (rounded || (floated && whole >= exact_in_a_double)) {
        return fail(err,
                    "%s: \"%.*s\" was rounded by a spreadsheet or by pandas. Export again, or keep "
                    "the ids as text",
                    record_column_name(row, id), SPAN_SHOWN(*text));
    }
    text->length -= floated ? 2 : 0;
    return true;
}

bool record_check_ids(record *row, tco_error *err)
{
    for (column_set left = row->ids & row->filled; left != 0; left &= left - 1) {
        const column_id id = (column_id)scan_first(left);
        const span *text = &row->values[id];
        if (text->length < 3 || *text->text < '0' || *text->text > '9') {
            continue;
        }
        const char *end = text->text + text->length;
        if ((end[-2] == '.' || end[-3] == '+') && !mend_id(row, id, err)) {
            return false;
        }
        if (text->length > SPREADSHEET_DIGITS && row->table->specs[id].type == HOLDS_ID) {
            row->evidence.long_ids |= id_is_unrounded(*text) ? SAW_UNROUNDED_ID : SAW_ROUND_ID;
        }
    }
    return true;
}
