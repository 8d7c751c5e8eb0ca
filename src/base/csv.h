/* The CSV row reader: RFC 4180 with any separator and line ending, and Spark's backslashes. */
#ifndef BASE_CSV_H
#define BASE_CSV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/span.h"
#include "tco.h"

enum { CSV_MAX_COLUMNS = 1024 };

typedef struct {
    char separator;
    bool backslash; /* Spark writes \" for a quote, and not "" */
} csv_dialect;

typedef enum { CSV_WHOLE, CSV_UNCLOSED, CSV_STRAY_TEXT, CSV_TOO_WIDE } csv_status;

/* Finds the cells of the row at `*at`, and moves past its line ending. `cells` has room for
 * CSV_MAX_COLUMNS. On a fault, the last that it counts is the one at fault. */
csv_status csv_scan_row(const char **at, const char *end, csv_dialect dialect, span *cells,
                        size_t *count);
bool csv_fail(csv_status fault, tco_error *err);

typedef struct {
    const char *start;
    char separator;
    size_t lines_above;
} csv_header_place;

/* Those of one line whose start, trimmed, passes the test. */
size_t csv_count_cells(const char *line, const char *end, char separator,
                       bool (*is_known)(const char *name));
/* Below any title, the first line with two cells that `is_known`, or else with one. */
bool csv_find_header(const char *text, const char *end, bool (*is_known)(const char *name),
                     csv_header_place *found);

/* For a text that is all in memory. It unquotes in place. */
typedef struct {
    char *next;
    const char *end; /* at a NUL */
    char separator;
    size_t lines_read;
} csv_reader;

typedef struct {
    size_t line; /* where the row starts, from 1 */
    size_t count;
    char *cells[CSV_MAX_COLUMNS]; /* unquoted, in the reader's text */
    uint32_t lengths[CSV_MAX_COLUMNS];
} csv_row;

static inline csv_reader csv_reader_on(char *text, char separator)
{
    return (csv_reader){text, text + strlen(text), separator, 0};
}

static inline bool csv_done(const csv_reader *reader)
{
    return reader->next == reader->end;
}

bool csv_read_row(csv_reader *reader, csv_row *row, tco_error *err);

/* Quotes the text if `quoted` says so, or if it holds a quote or a line break. */
void csv_write_cell(const char *text, bool quoted, buffer *out);

#endif
