#include "scenario/read_csv.h"

#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/value_text.h"
#include "scenario/csv_header.h"
#include "scenario/recent_cells.h"

typedef struct {
    scenario *state;
    sheet *table;
    csv_reader reader;
    csv_header header;
    csv_row row;
    size_t capacity;
    uint32_t *lines;
    recent_cells recent;
    recent_place places[KEY_COUNT]; /* of one row's cells */
} loader;

static size_t count_lines(const char *text)
{
    size_t count = 1;
    for (const char *end = strchr(text, '\n'); end != NULL; end = strchr(end + 1, '\n')) {
        count++;
    }
    for (const char *end = strchr(text, '\r'); end != NULL; end = strchr(end + 1, '\r')) {
        count += end[1] != '\n';
    }
    return count;
}

static bool make_room(loader *load, tco_error *err)
{
    const size_t lines = count_lines(load->reader.next);
    const size_t rows = lines < MAX_WORKLOADS ? lines : MAX_WORKLOADS;
    arena *memory = &load->state->memory;
    load->capacity = rows;
    load->table->lines = load->lines = arena_alloc(memory, rows, sizeof(uint32_t));
    bool ok = load->table->lines != NULL &&
              recent_cells_init(&load->recent, rows * load->header.key_count, load->reader.end);
    for (size_t at = 0; ok && at < load->header.row.count; at++) {
        if (load->header.keys[at] != KEY_NONE) {
            column *added = &load->table->columns[load->header.keys[at]];
            *added = (column){.numbers = arena_alloc(memory, rows, sizeof(double)),
                              .csv_column = at + 1};
            ok = added->numbers != NULL;
        }
    }
    return ok || fail_memory(err);
}

static bool is_total(const char *name)
{
    static const char *const totals[] = {
        "total", "totals", "total:", "grand total", "subtotal", "sum"};
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        if (name_fold(*name) == *totals[i] && name_equal(name, totals[i])) {
            return true;
        }
    }
    return false;
}

/* With defaults, a footer could pass for a workload and be priced as one. */
static bool check_name(const loader *load, size_t filled, tco_error *err)
{
    const size_t name_column = load->table->columns[KEY_NAME].csv_column;
    const char *name = name_column == 0 ? NULL : load->row.cells[name_column - 1];
    if (name != NULL && *name == '\0') {
        return fail(err, "the row has no name; give it one, or remove it if it is a total");
    }
    if (name != NULL && (is_total(name) || (filled == 1 && load->header.key_count > 1))) {
        return fail(err,
                    QUOTED " looks like a total or a remark; remove the row, or if it is a "
                           "workload %s",
                    name, is_total(name) ? "rename it" : "give it a value");
    }
    return true;
}

static bool check_row(const loader *load, size_t filled, tco_error *err)
{
    const csv_row *row = &load->row;
    const csv_row *header = &load->header.row;
    for (size_t at = 0; at < row->count; at++) {
        const char *text = row->cells[at];
        const bool unnamed = at >= header->count || *header->cells[at] == '\0';
        /* pandas writes its row numbers into a first column without a name. */
        if (unnamed && *text != '\0' && (at > 0 || text[strspn(text, "0123456789")] != '\0')) {
            return fail(err,
                        "column %zu has a value but no key in the header; name the column, or "
                        "quote a cell that holds the separator",
                        at + 1);
        }
    }
    for (size_t at = row->count; at < header->count; at++) {
        if (*header->cells[at] != '\0') {
            return fail(err,
                        "the row ends before column %zu (%.80s); is the file cut short? An "
                        "empty cell keeps its separator",
                        at + 1, header->cells[at]);
        }
    }
    return check_name(load, filled, err);
}

/* Until a cell is parsed, its number is its place in the file. */
static const char *unparsed_text(const loader *load, key_id key, size_t row)
{
    return load->header.start + (ptrdiff_t)load->table->columns[key].numbers[row];
}

static bool split_row(loader *load, tco_error *err)
{
    csv_row *row = &load->row;
    sheet *table = load->table;
    const bool hashed = *load->reader.next == '#';
    if (!csv_read_row(&load->reader, row, err)) {
        return false;
    }
    size_t filled = 0;
    for (size_t at = 0; at < row->count; at++) {
        row->cells[at] = text_trim(row->cells[at], row->lengths[at]);
        filled += *row->cells[at] != '\0';
    }
    const bool comment =
        *row->cells[0] == '#' && (filled == 1 || (hashed && row->count < load->header.key_count));
    if (filled == 0 || comment || csv_header_repeats(&load->header, row)) {
        return true;
    }
    if (hashed && load->header.keys[0] != KEY_NONE) {
        return fail(err,
                    "line %zu: is this a comment or a workload? Delete the line, or put its first "
                    "cell in double quotes",
                    row->line);
    }
    if (table->rows == load->capacity) {
        return fail(err, "more than the limit of 1,000,000 workloads; split the file");
    }
    if (!check_row(load, filled, err)) {
        return fail_at(err, "line %zu", row->line) ||
               mistakes_keep(load->state->mistakes, table->file, SIZE_MAX, err);
    }
    for (size_t at = 0; at < load->header.row.count; at++) {
        if (load->header.keys[at] != KEY_NONE) {
            table->columns[load->header.keys[at]].numbers[table->rows] =
                (double)(row->cells[at] - load->header.start);
        }
    }
    load->lines[table->rows++] = (uint32_t)row->line;
    return true;
}

/* A bit for each mark that a number shows, and MARK_USUAL's for one that needs a mark. */
static uint32_t marks_shown(const char *text)
{
    uint32_t marks = 0;
    for (const char *end = value_amounts_end(text); text < end && *text != '{';) {
        const numeral read = number_read(text, MARK_UNKNOWN);
        marks |= 1U << (uint32_t)(read.status == NUMBER_AMBIGUOUS ? MARK_USUAL : read.shows);
        text = read.end > text ? read.end : text + 1;
    }
    return marks;
}

/* Names never repeat, so they are not looked for. */
static void locate_row(loader *load, size_t row)
{
    for (size_t at = 0; at < load->header.row.count; at++) {
        const key_id key = load->header.keys[at];
        if (key != KEY_NONE && key != KEY_NAME) {
            recent_locate(&load->recent, key, unparsed_text(load, key, row), &load->places[key]);
        }
    }
}

static uint32_t new_marks_in_row(loader *load, size_t row)
{
    uint32_t marks = 0;
    locate_row(load, row);
    for (size_t at = 0; at < load->header.row.count; at++) {
        const key_id key = load->header.keys[at];
        const spelling *spelled = load->header.spelled[at];
        if (key != KEY_NONE &&
            (spelled != NULL ? &spelled->info : &fields[key])->type == FIELD_NUMBER) {
            const char *text = unparsed_text(load, key, row);
            const bool is_new = !recent_meet(&load->places[key], key);
            marks |= is_new && strpbrk(text, ".,") != NULL ? marks_shown(text) : 0;
        }
    }
    return marks;
}

/* 1.234 and 1,234 mean what the file's other numbers show them to mean. */
static decimal_mark mark_of(uint32_t marks, char separator)
{
    const bool point = (marks & 1U << MARK_POINT) != 0;
    const bool comma = (marks & 1U << MARK_COMMA) != 0;
    /* Where commas part the cells, one decimal comma is more likely a slip than the file's way. */
    if (point != comma && (point || separator != ',')) {
        return point ? MARK_POINT : MARK_COMMA;
    }
    return !comma && separator == ',' ? MARK_USUAL : MARK_UNKNOWN;
}

/* For a cell that is no plain value. Where it is no amount of another currency, `err` stays. */
static bool read_in_dollars(loader *load, key_id key, const char **text, figure *out,
                            tco_error *err)
{
    short_text dollars;
    const char *converted = *text;
    if (!field_put_in_dollars(key, scenario_exchange(load->state), &converted, &dollars, err) ||
        converted == *text) {
        return false;
    }
    if (load->table->mark == MARK_COMMA && strchr(dollars.text, '.') != NULL) {
        *strchr(dollars.text, '.') = ',';
    }
    *text = arena_copy(&load->state->memory, converted, strlen(converted));
    return (*text != NULL || fail_memory(err)) &&
           field_parse(key, *text, load->table->mark, out, err);
}

/* The text becomes that of the spelling's key, with the file's decimal mark. */
static bool convert_spelled(loader *load, const spelling *spelled, const char **text,
                            tco_error *err)
{
    buffer usual = {0};
    buffer marked = {0};
    bool ok = spelling_convert(spelled, *text, load->table->mark, &usual, err);
    if (ok) {
        value_clarify_text(buffer_text(&usual), MARK_USUAL,
                           load->table->mark == MARK_COMMA ? ',' : '\0', &marked);
        *text = buffer_keep(&marked, &load->state->memory);
        ok = !marked.failed || fail_memory(err);
    }
    buffer_free(&usual);
    buffer_free(&marked);
    return ok;
}

static bool parse_text(loader *load, size_t at, const char **text, figure *out, tco_error *err)
{
    const key_id key = load->header.keys[at];
    return **text == '\0' || ((load->header.spelled[at] == NULL ||
                               convert_spelled(load, load->header.spelled[at], text, err)) &&
                              (field_parse(key, *text, load->table->mark, out, err) ||
                               read_in_dollars(load, key, text, out, err)));
}

/* What stays of a cell's text. With `numbers_only`, the file's text is about to be freed. */
static bool keep_text(loader *load, key_id key, bool is_plain, cell *content, tco_error *err)
{
    if (!load->state->numbers_only) {
        return true;
    }
    if (isnan(content->number) || (is_plain && key_needs_no_text(key))) {
        content->text = NULL;
        return true;
    }
    content->text = arena_string(&load->state->memory, content->text);
    return content->text != NULL || fail_memory(err);
}

/* Ranges are not shared with the rows below, as one text stands for one uncertain value. */
static bool parse_cell(loader *load, size_t at, size_t row, cell *out, tco_error *err)
{
    const key_id key = load->header.keys[at];
    recent_cell *recent = load->places[key].slot;
    if (recent_meet(&load->places[key], key) && recent->is_read) {
        *out = recent->content;
        return true;
    }
    const char *text = unparsed_text(load, key, row);
    figure read = {.estimate = NAN};
    if (!parse_text(load, at, &text, &read, err)) {
        error_prefix(err, "line %u, column %zu (%s)", load->table->lines[row], at + 1,
                     load->header.spelled[at] != NULL ? load->header.spelled[at]->info.path
                                                      : fields[key].path);
        *out = (cell){NAN, NULL};
        return mistakes_keep(load->state->mistakes, load->table->file, row, err);
    }
    *out = (cell){read.estimate, text};
    const bool is_plain = read.shape == SHAPE_EXACT && !read.is_assumed;
    if (!keep_text(load, key, is_plain, out, err)) {
        return false;
    }
    if (!is_plain) {
        load->table->columns[key].forms |= value_form(text);
        load->state->has_uncertain = load->state->has_uncertain || read.shape != SHAPE_EXACT;
    } else if (recent != NULL) {
        recent->is_read = true;
        recent->content = *out;
    }
    return true;
}

static bool parse_row(loader *load, size_t row, tco_error *err)
{
    locate_row(load, row);
    for (size_t at = 0; at < load->header.row.count; at++) {
        if (load->header.keys[at] == KEY_NONE) {
            continue;
        }
        column *cells = &load->table->columns[load->header.keys[at]];
        cell content;
        if (!parse_cell(load, at, row, &content, err)) {
            return false;
        }
        if (content.text != NULL && cells->texts == NULL) {
            cells->texts = arena_zeroed(&load->state->memory, load->capacity, sizeof *cells->texts);
            if (cells->texts == NULL) {
                return fail_memory(err);
            }
        }
        cells->numbers[row] = content.number;
        if (cells->texts != NULL) {
            cells->texts[row] = content.text;
        }
    }
    return true;
}

static bool load_all(loader *load, char *text, tco_error *err)
{
    bool ok = csv_header_read(&load->reader, text, &load->header, load->state, err) &&
              make_room(load, err);
    /* Without quotes, no number in a comma-separated file can hold a comma. */
    const bool plain = ok && load->reader.separator == ',' && !strchr(load->reader.next, '"');
    size_t parsed = 0;
    uint32_t marks = 0;
    while (ok && !csv_done(&load->reader)) {
        const size_t row = load->table->rows;
        ok = split_row(load, err);
        if (ok && plain && row < load->table->rows) {
            ok = parse_row(load, parsed++, err); /* while the row is in the cache */
        } else if (ok && row < load->table->rows) {
            marks |= new_marks_in_row(load, row);
        }
    }
    if (ok && !plain) {
        load->table->depends_on_decimal_mark = (marks & 1U << MARK_USUAL) != 0;
        load->table->mark = mark_of(marks, load->reader.separator);
    }
    while (ok && parsed < load->table->rows) {
        ok = parse_row(load, parsed++, err);
    }
    return ok && (load->table->rows > 0 || fail(err, "there is no workload below the header"));
}

bool scenario_read_csv(scenario *state, const char *path, const scenario_text *text, tco_error *err)
{
    scenario_origin *origin = &state->origin;
    if (text->csv != NULL) {
        origin->csv_cells = strdup(text->csv);
    } else if (file_has_suffix(path, WORKBOOK_SUFFIXES)) {
        if (text->files == NULL || text->files->read_workbook == NULL) {
            return fail(err, "%s: this library reads no workbook; save it as CSV", path);
        }
        if (!text->files->read_workbook(text->files, path, &origin->csv_cells, err)) {
            return false;
        }
    } else if (!file_read(text->files, path, CSV_MAX_MIB, &origin->csv_cells, err)) {
        return false;
    }
    if (origin->csv_cells != NULL && text->keep_texts) {
        origin->csv_text = arena_string(&state->memory, origin->csv_cells);
    }
    if (origin->csv_cells == NULL || (text->keep_texts && origin->csv_text == NULL)) {
        return fail_memory(err);
    }
    loader load = {.state = state, .table = &state->workloads};
    state->workloads.file = path;
    const bool ok = load_all(&load, origin->csv_cells + file_bom_length(origin->csv_cells), err);
    free(load.recent.slots);
    if (state->numbers_only) {
        free(origin->csv_cells);
        origin->csv_cells = NULL;
    }
    return ok || fail_at(err, "%s", path);
}
