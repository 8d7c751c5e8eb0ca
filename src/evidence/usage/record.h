/* One row of an export, whatever its format: values by column, with its structs opened. */
#ifndef EVIDENCE_USAGE_RECORD_H
#define EVIDENCE_USAGE_RECORD_H

#include "base/date.h"
#include "base/list.h"
#include "evidence/usage/columns.h"
#include "evidence/usage/decimal.h"

enum { MAX_TAGS = 4, KNOWN_NAME_BYTES = 46, KNOWN_NAMES = 1024 };

/* The tags that a report asks for; no other is kept. */
typedef struct {
    const char *keys[MAX_TAGS];
    size_t count;
} tag_keys;

/* A name that was looked up before. */
typedef struct {
    uint64_t hash;
    char text[KNOWN_NAME_BYTES];
    uint8_t length, parent;
    uint8_t meaning; /* a column; in a map of tags, the tag's number */
} known_name;

/* What a file's numbers show about its decimal mark: a bit for '.', and a bit for ','. */
typedef struct {
    uint8_t clear, doubtful;
} mark_evidence;

enum { SAW_POINT = 1U, SAW_COMMA = 2U };

typedef struct {
    column_set named;  /* columns that the row names */
    column_set filled; /* those that are not null */
    span values[COLUMN_COUNT + 1];
    span tags[MAX_TAGS];
    uint64_t rest; /* a hash of its tags and of the struct fields that are not read */
    date_order order;
    mark_evidence marks;

    const tag_keys *wanted;
    LIST(char) scratch;
    known_name known[KNOWN_NAMES];
} record;

void record_begin(record *row);
/* Before the structs of a row of so many bytes are opened. False when memory runs out. */
bool record_make_room(record *row, size_t bytes);
const known_name *record_look_up(record *row, column_id parent, span name);

static inline void record_set(record *row, column_id id, span value)
{
    row->values[id] = value;
    row->named |= (column_set)1 << id;
    row->filled |= (column_set)(value.length > 0) << id;
}

static inline bool record_has(const record *row, column_id id)
{
    return (row->filled >> id & 1U) != 0;
}

/* Empty where it is null. */
static inline span record_text(const record *row, column_id id)
{
    return record_has(row, id) ? row->values[id] : (span){"", 0, SPAN_NULL};
}

/* Reads the fields of those of these structs and maps that the row has. */
bool record_open(record *row, column_set structs, tco_error *err);

/* These fail, naming the column, where the value is null or cannot be read. */
bool record_need(const record *row, column_id id, tco_error *err);
bool record_time(record *row, column_id id, int64_t *ms, tco_error *err);
bool record_decimal(record *row, column_id id, decimal *out, tco_error *err);
/* Mends an id that pandas made a float of, and refuses one that a spreadsheet rounded. */
bool record_check_id(record *row, column_id id, tco_error *err);
/* In any letter case. */
bool record_says(const record *row, column_id id, const char *word);

#endif
