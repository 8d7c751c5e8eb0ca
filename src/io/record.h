/* One row of a file, whatever its layout: values by column, with its structs opened. */
#ifndef IO_RECORD_H
#define IO_RECORD_H

#include <strings.h>

#include "base/date.h"
#include "base/list.h"
#include "io/columns.h"
#include "io/decimal.h"
#include "io/json_members.h"

enum { KNOWN_STRUCTS = 512, MAX_FIELDS = 10 };

/* What a struct or a map holds. Most repeat from row to row, so this is kept by a hash of the text.
 */
typedef struct {
    uint64_t hash, rest;
    size_t count;
    struct {
        uint32_t offset, length;
        uint8_t meaning, kind;
    } fields[MAX_FIELDS];
} known_struct;

/* What a file's values show about how it was saved. */
typedef struct {
    uint8_t clear_marks, doubtful_marks; /* decimal marks; the second may be grouping thousands */
    uint8_t long_ids;                    /* those of more digits than a spreadsheet keeps */
} save_evidence;

enum { SAW_POINT = 1U, SAW_COMMA = 2U };
enum { SAW_ROUND_ID = 1U, SAW_UNROUNDED_ID = 2U };
enum { SPREADSHEET_DIGITS = 15 };

/* Whether it has a digit that a spreadsheet would have made 0. */
static inline bool id_is_unrounded(span id)
{
    size_t length = id.length;
    while (length > SPREADSHEET_DIGITS && id.text[length - 1] == '0') {
        length--;
    }
    return length > SPREADSHEET_DIGITS;
}

typedef union {
    int64_t ms;
    decimal number;
} record_value;

typedef struct {
    column_set named;  /* columns that the row names */
    column_set filled; /* those that are not null */
    span values[MAX_COLUMN_IDS];
    /* Parquet's times and numbers are here and have no text; nor have its structs, which are open.
     * Such a column is filled, though its span is SPAN_NULL. */
    record_value typed_values[MAX_COLUMN_IDS];
    span tags[MAX_TAG_SLOTS];
    uint32_t tag_columns; /* a bit for each slot that a column of its own has filled */
    uint64_t rest;        /* a hash of its tags and of the struct fields that are not read */
    date_order order;
    save_evidence evidence;

    bool has_header; /* so `named` has its null columns too */

    const column_table *table;
    const tag_keys *wanted;
    column_set scalars, ids; /* of the table */
    LIST(char) scratch;
    known_struct structs[KNOWN_STRUCTS];
    member_cache members;
} record;

/* It serves for row after row. Both arguments are lent. NULL when memory runs out. */
record *record_make(const column_table *table, const tag_keys *wanted);
void record_free(record *row); /* NULL is fine */

void record_begin(record *row);
/* Before the structs of a row of so many bytes are opened. False when memory runs out. */
bool record_make_room(record *row, size_t bytes);

static inline void record_set(record *row, column_id id, span value)
{
    row->values[id] = value;
    row->named |= (column_set)1 << id;
    row->filled |= (column_set)(value.length > 0) << id;
}

static inline void record_set_tag(record *row, size_t place, span value)
{
    if (value.length > 0 && (row->tag_columns >> place & 1U) == 0) {
        row->tags[place] = value;
        row->tag_columns |= 1U << place;
    }
}

static inline bool record_has(const record *row, column_id id)
{
    return (row->filled >> id & 1U) != 0;
}

static inline const char *record_column_name(const record *row, column_id id)
{
    return row->table->specs[id].name;
}

/* Empty where it is null. */
static inline span record_text(const record *row, column_id id)
{
    return record_has(row, id) ? row->values[id] : (span){"", 0, SPAN_NULL};
}

/* Reads the fields of those of these structs and maps that the row has. */
bool record_open(record *row, column_set structs, tco_error *err);

/* Calls `read` on a cell that holds JSON, however it is quoted, or Python's notation, until that
 * succeeds. */
typedef bool (*cell_reader)(void *context, json_scanner *json);
bool record_scan_cell(record *row, column_id id, cell_reader read, void *context, tco_error *err);

/* These fail, naming the column, where the value is null or cannot be read. */
bool record_need(const record *row, column_id id, tco_error *err);
bool record_time(record *row, column_id id, int64_t *ms, tco_error *err);
/* The end may not be before the start. */
bool record_period(record *row, column_id start, column_id end, int64_t *start_ms, int64_t *end_ms,
                   tco_error *err);
bool record_decimal(record *row, column_id id, decimal *out, tco_error *err);
/* Mends the ids that pandas made floats of, refuses one that is plainly rounded, and notes long
 * ones in `evidence`. */
bool record_check_ids(record *row, tco_error *err);
/* In any letter case. */
static inline bool record_says(const record *row, column_id id, const char *word)
{
    const span text = record_text(row, id);
    return text.length == strlen(word) && strncasecmp(text.text, word, text.length) == 0;
}

#endif
