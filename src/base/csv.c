#include "base/csv.h"

#include <string.h>

#include "base/error.h"
#include "base/order.h"
#include "base/scan.h"
#include "base/text.h"

enum { MAX_TITLE_LINES = 100, MAX_NAME_BYTES = 128 };

/* The first of two quotes escapes the second, as a backslash would. So a byte that is escaped and
 * is no quote follows the closing one. */
SCAN_INLINE const char *closing_doubled(scan_finder find, const char *at, const char *end)
{
    scan_spare spare;
    uint64_t carry = 0;
    for (size_t done = 0; done <= (size_t)(end - at); done += BLOCK_BYTES) {
        const uint64_t quotes = find(scan_block(at + done, end, &spare), '"', '"', '"');
        const uint64_t outside = scan_escaped(quotes, &carry) & ~quotes;
        if (outside != 0) {
            return at + done + scan_first(outside) - 1;
        }
    }
    return end;
}

/* `start` follows the opening quote. The cell ends at `end` if no quote closes it. */
SCAN_INLINE span quoted_cell(scan_finder find, const char *start, const char *end, bool backslash)
{
    const char *stop = scan_until(start, end, '"', backslash ? '\\' : '"', '"');
    if (stop < end && *stop == '\\') {
        return span_between(start, scan_unescaped_quote(stop, end), SPAN_BACKSLASH);
    }
    if (!backslash && end - stop > 1 && stop[1] == '"') {
        return span_between(start, closing_doubled(find, stop, end), SPAN_DOUBLED);
    }
    return span_between(start, stop, SPAN_TEXT);
}

static const char *past_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ') {
        at++;
    }
    return at;
}

/* Where bare cells may end. Most are short, so one search serves for several. */
typedef struct {
    const char *block;
    uint64_t found; /* those of the block that are not yet passed */
} cell_ends;

SCAN_INLINE const char *bare_cell_end(scan_finder find, cell_ends *ends, const char *at,
                                      const char *end, char separator)
{
    for (; ends->found == 0; at += BLOCK_BYTES) {
        if (end - at < BLOCK_BYTES) {
            return scan_until(at, end, separator, '\n', '\r');
        }
        *ends = (cell_ends){at, find(at, separator, '\n', '\r')};
    }
    const char *stop = ends->block + scan_first(ends->found);
    ends->found &= ends->found - 1;
    return stop;
}

SCAN_INLINE csv_status scan_cells(scan_finder find, const char **at, const char *end,
                                  csv_dialect dialect, span *cells, size_t *count)
{
    const char *next = *at;
    cell_ends ends = {next, 0};
    for (size_t i = 0; i < CSV_MAX_COLUMNS; i++, next++) {
        const char *first = past_spaces(next, end);
        if (first < end && *first == '"') {
            cells[i] = quoted_cell(find, first + 1, end, dialect.backslash);
            next = cells[i].text + cells[i].length;
            if (next == end) {
                *count = i + 1;
                return CSV_UNCLOSED;
            }
            next = past_spaces(next + 1, end);
            ends.found = 0;
        } else {
            const char *stop = bare_cell_end(find, &ends, first, end, dialect.separator);
            cells[i] = span_between(next, stop, SPAN_BARE);
            next = stop;
        }
        if (next == end || *next != dialect.separator) {
            *count = i + 1;
            if (next < end && *next != '\n' && *next != '\r') {
                return CSV_STRAY_TEXT;
            }
            *at = next + (next < end) + (end - next > 1 && next[0] == '\r' && next[1] == '\n');
            return CSV_WHOLE;
        }
    }
    *count = CSV_MAX_COLUMNS;
    return CSV_TOO_WIDE;
}

SCAN_VERSIONS(csv_status, scan_cells,
              (const char **at, const char *end, csv_dialect dialect, span *cells, size_t *count),
              at, end, dialect, cells, count)

csv_status csv_scan_row(const char **at, const char *end, csv_dialect dialect, span *cells,
                        size_t *count)
{
    return SCAN_WIDEST(scan_cells)(at, end, dialect, cells, count);
}

bool csv_fail(csv_status fault, tco_error *err)
{
    if (fault == CSV_TOO_WIDE) {
        return fail(err, "more than the limit of %d columns; remove some", CSV_MAX_COLUMNS);
    }
    return fail(err, fault == CSV_UNCLOSED ? "a quote is never closed; is the file cut short?"
                                           : "text follows a closing quote; write a quote as \"\"");
}

size_t csv_count_cells(const char *line, const char *end, char separator,
                       bool (*is_known)(const char *name))
{
    span cells[CSV_MAX_COLUMNS];
    size_t count = 0;
    size_t known = 0;
    const bool whole =
        csv_scan_row(&line, end, (csv_dialect){separator, false}, cells, &count) == CSV_WHOLE;
    for (size_t i = 0; i + !whole < count; i++) {
        char name[MAX_NAME_BYTES + 1];
        cells[i].length = (uint32_t)smaller(cells[i].length, MAX_NAME_BYTES);
        known += is_known(text_trim(name, span_unescape(cells[i], name)));
    }
    return known;
}

static bool find_line(const char *line, const char *end, bool (*is_known)(const char *name),
                      size_t least, csv_header_place *found)
{
    for (size_t above = 0; above <= MAX_TITLE_LINES && line < end; above++) {
        const char *stop = scan_until(line, end, '\n', '\r', '\n');
        const bool comment = stop - line >= 2 && memcmp(line, "# ", 2) == 0;
        size_t most = least - 1;
        for (const char *separator = ",;\t|"; !comment && *separator != '\0'; separator++) {
            const size_t known = csv_count_cells(line, stop, *separator, is_known);
            if (known > most) {
                most = known;
                *found = (csv_header_place){line, *separator, above};
            }
        }
        if (most >= least) {
            return true;
        }
        line = stop + (stop < end) + (end - stop > 1 && stop[0] == '\r' && stop[1] == '\n');
    }
    return false;
}

bool csv_find_header(const char *text, const char *end, bool (*is_known)(const char *name),
                     csv_header_place *found)
{
    return find_line(text, end, is_known, 2, found) || find_line(text, end, is_known, 1, found);
}

static size_t count_line_breaks(span quoted)
{
    const char *end = quoted.text + quoted.length;
    size_t breaks = 0;
    for (const char *at = quoted.text; (at = scan_until(at, end, '\n', '\r', '\n')) < end; at++) {
        breaks += *at == '\n' || at[1] != '\n';
    }
    return breaks;
}

bool csv_read_row(csv_reader *reader, csv_row *row, tco_error *err)
{
    span cells[CSV_MAX_COLUMNS];
    char *start = reader->next;
    const char *next = start;
    const csv_status status = csv_scan_row(
        &next, reader->end, (csv_dialect){reader->separator, false}, cells, &row->count);
    row->line = ++reader->lines_read;
    if (status != CSV_WHOLE) {
        (void)csv_fail(status, err);
        return status == CSV_TOO_WIDE ? fail_at(err, "line %zu", row->line)
                                      : fail_at(err, "line %zu, column %zu", row->line, row->count);
    }
    for (size_t i = 0; i < row->count; i++) {
        char *text = row->cells[i] = start + (cells[i].text - start);
        row->lengths[i] = cells[i].length;
        if (cells[i].kind != SPAN_BARE) {
            reader->lines_read += count_line_breaks(cells[i]);
            row->lengths[i] = (uint32_t)span_unescape(cells[i], text);
        }
        text[row->lengths[i]] = '\0';
    }
    reader->next = start + (next - start);
    return true;
}

void csv_write_cell(const char *text, bool quoted, buffer *out)
{
    quoted = quoted || strpbrk(text, "\"\r\n") != NULL;
    buffer_add(out, "\"", quoted);
    for (const char *quote = strchr(text, '"'); quote != NULL; quote = strchr(text, '"')) {
        buffer_printf(out, "%.*s\"\"", (int)(quote - text), text);
        text = quote + 1;
    }
    buffer_puts(out, text);
    buffer_add(out, "\"", quoted);
}
