/* Records in JSON: a row on each line, an array of rows, an object of such arrays, or an envelope.
 */
#include "base/error.h"
#include "io/json_scan.h"
#include "io/record_reader.h"

bool record_json_fail(const json_scanner *json, chunk *piece, tco_error *err)
{
    const char *line_end = scan_until(json->fault, json->end, '\n', '\r', '\n');
    piece->blamed = json->fault - (json->fault == json->end && json->fault > piece->text);
    return json->fault == json->end
               ? fail(err, "the JSON is cut short. Export it again")
               : fail(err, "this is not JSON: %.*s",
                      SPAN_SHOWN(span_between(json->fault, line_end, SPAN_BARE)));
}

static bool fail_nameless(tco_error *err)
{
    return fail(err,
                "its rows are arrays without column names. Save each row as an object, in Python "
                "with row.asDict(), or save the API's whole reply, or export CSV with a header");
}

static bool has_a_row_on_its_first_line(const char *at, const char *end)
{
    const char *line_end = scan_until(at, end, '\n', '\n', '\n');
    json_scanner json = json_scan_text(at, (size_t)(line_end - at));
    return *at == '{' && line_end < end && json_scan_value(&json).kind == SPAN_NESTED &&
           json_scan_finish(&json);
}

/* Up to the next row, through the marks of an array at the top. False where there is none. */
static bool find_record(record_file *file, json_scanner *json)
{
    for (char c = json_scan_peek(json); c != '{'; c = json_scan_peek(json)) {
        if (json->at == json->end || (file->in_array ? c != ',' && c != ']' : c != '[')) {
            return json->at < json->end && json_scan_fail(json, json->at);
        }
        file->in_array = c != ']';
        json->at++;
    }
    return true;
}

bool record_json_split(record_file *file, record_chunk *work, chunk *piece, const char *at,
                       tco_error *err)
{
    const char *end = piece->text + piece->length;
    if (piece->first) {
        file->layout = has_a_row_on_its_first_line(at, end) ? LAYOUT_JSON_LINES : LAYOUT_JSON;
    }
    if (file->layout == LAYOUT_JSON_LINES) {
        (void)chunk_split_lines(NULL, piece, err);
        return piece->length == 0 ||
               list_add(&work->records, span_between(at, piece->text + piece->length, SPAN_BARE)) ||
               fail_memory(err);
    }
    json_scanner json = json_scan_text(at, (size_t)(end - at));
    const char *whole = end;
    while (find_record(file, &json)) {
        const char *start = json.at;
        const span row = json_scan_value(&json);
        whole = json.fault != NULL ? start : whole;
        if (json.fault == NULL && !list_add(&work->records, row)) {
            return fail_memory(err);
        }
    }
    if (piece->last && file->in_array) {
        (void)json_scan_fail(&json, end);
    }
    if (json.fault != NULL && (json.fault < end || piece->last)) {
        return json.fault < end && *json.fault == '[' ? fail_nameless(err)
                                                      : record_json_fail(&json, piece, err);
    }
    piece->length = (size_t)(whole - piece->text);
    work->first_record = file->records_split + 1;
    file->records_split += work->records.count;
    return true;
}

static bool read_record(record_chunk *work, json_scanner *json, chunk *piece, bool at_top,
                        tco_error *err);

/* What is no row may hold rows. */
static bool read_wrapper(record_chunk *work, span wrapper, near_format nearest, chunk *piece,
                         tco_error *err)
{
    if (work->source->is_envelope(wrapper)) {
        return work->source->read_envelope(work, wrapper, piece, err);
    }
    const size_t before = work->taken;
    json_scanner json = json_scan_text(wrapper.text, wrapper.length);
    (void)json_scan_enter(&json, '{');
    for (span key; json_scan_member(&json, &key);) {
        const span value = json_scan_value(&json);
        json_scanner rows = json_scan_text(value.text, value.length);
        const char first =
            (char)(value.kind == SPAN_NESTED && json_scan_enter(&rows, '[') ? json_scan_peek(&rows)
                                                                            : '\0');
        if (first == '[') {
            return fail_nameless(err);
        }
        while (first == '{' && json_scan_element(&rows)) {
            if (!read_record(work, &rows, piece, false, err)) {
                return false;
            }
        }
        if (first == '{' && rows.fault != NULL) {
            return record_json_fail(&rows, piece, err);
        }
    }
    return work->taken > before || record_source_fail(work->source, nearest, err);
}

static void read_members(record *row, json_scanner *outer)
{
    json_scanner json = json_scan_text(outer->at, (size_t)(outer->end - outer->at));
    record_begin(row);
    row->has_header = false;
    row->order = ORDER_UNKNOWN;
    column_set named = 0;
    column_set filled = 0;
    member_cursor at = members_enter(&row->members, &json, NO_COLUMN);
    for (const known_member *known = NULL; (known = members_next(&at, &json)) != NULL;) {
        const span value = json_scan_value(&json);
        if (known->meaning < MAX_COLUMN_IDS) {
            row->values[known->meaning] = value;
            named |= COLUMN_BIT(known->meaning);
            filled |= (column_set)(value.length > 0) << known->meaning;
        } else {
            record_set_tag(row, known->meaning - MAX_COLUMN_IDS, value);
        }
    }
    row->named = named;
    row->filled = filled;
    outer->at = json.at;
    outer->fault = outer->fault != NULL ? outer->fault : json.fault;
}

static bool read_record(record_chunk *work, json_scanner *json, chunk *piece, bool at_top,
                        tco_error *err)
{
    const record_source *source = work->source;
    (void)json_scan_peek(json);
    const char *start = piece->blamed = json->at;
    near_format nearest = {0};
    /* No row fits two tables, so that of the last row is tried first. */
    for (size_t tried = 0; tried < source->format_count;) {
        const size_t first = (work->last_format + tried) % source->format_count;
        size_t next = first;
        record *row = record_chunk_row(work, next);
        if (row == NULL) {
            return fail_memory(err);
        }
        json->at = start;
        read_members(row, json);
        if (json->fault != NULL) {
            return record_json_fail(json, piece, err);
        }
        if (work->folders.columns.count > 0) {
            record_folders_supply(work, next, ~row->named, row);
        }
        const record_format *format = record_source_match(source, &next, row->named, &nearest);
        tried += next - first;
        if (format != NULL) {
            work->last_format = first;
            return record_chunk_take(work, format, row, span_between(start, json->at, SPAN_NESTED),
                                     err);
        }
    }
    return at_top
               ? read_wrapper(work, span_between(start, json->at, SPAN_NESTED), nearest, piece, err)
               : record_source_fail(source, nearest, err);
}

static bool parse_lines(record_chunk *work, span lines, chunk *piece, tco_error *err)
{
    const char *end = lines.text + lines.length;
    for (const char *at = lines.text; at < end;) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        json_scanner json = json_scan_text(at, (size_t)((line_end != NULL ? line_end : end) - at));
        while (json_scan_peek(&json) != '\0' || json.at < json.end) {
            if (!read_record(work, &json, piece, true, err)) {
                return false;
            }
        }
        at = line_end != NULL ? line_end + 1 : end;
    }
    return true;
}

bool record_json_parse(record_chunk *work, chunk *piece, tco_error *err)
{
    work->order = ORDER_UNKNOWN;
    for (size_t i = 0; i < work->records.count; i++) {
        const span text = work->records.items[i];
        json_scanner json = json_scan_text(text.text, text.length);
        if (text.kind != SPAN_NESTED ? !parse_lines(work, text, piece, err)
                                     : !read_record(work, &json, piece, true, err)) {
            /* An array may be all on one line. */
            return text.kind == SPAN_NESTED && work->first_record + work->records.count > 2 &&
                   fail_at(err, "row %zu", work->first_record + i);
        }
    }
    piece->blamed = NULL;
    return true;
}
