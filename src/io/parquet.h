/* A Parquet file's columns, and batches of the rows of those that are chosen. */
#ifndef IO_PARQUET_H
#define IO_PARQUET_H

#include "base/span.h"
#include "io/files.h"
#include "io/parquet_library.h"

enum { PARQUET_BATCH_ROWS = 2048, PARQUET_INLINE_BYTES = 12 };

typedef struct parquet_file parquet_file;

typedef enum {
    PARQUET_TEXT,    /* any value can be had so: what is nested, as JSON */
    PARQUET_TIME,    /* int64_t milliseconds since 1970 */
    PARQUET_DECIMAL, /* 128 bits, scaled by 10^`scale` */
    PARQUET_DOUBLE,
    PARQUET_TEXT_MAP, /* a parquet_entries for each row */
    PARQUET_STRUCT    /* its fields are chosen one by one */
} parquet_type;

typedef struct parquet_column {
    const char *name;
    const char *selector; /* in SQL */
    parquet_type type;
    bool nested;
    uint8_t scale;
    struct parquet_column *fields; /* of a struct; the file is one too */
    size_t field_count;
} parquet_column;

typedef struct {
    uint64_t first, count;
} parquet_entries;

typedef struct {
    const void *values;
    const uint64_t *present; /* a bit for each; NULL where none is null */
} parquet_array;

typedef struct {
    parquet_array rows;
    parquet_array keys, values; /* of a map's entries */
} parquet_vector;

typedef struct {
    duckdb_handle held;
    size_t rows; /* 0 at the end of the file */
} parquet_batch;

static inline bool parquet_head_fits(const char *head)
{
    return strncmp(head, "PAR1", 4) == 0 || strncmp(head, "PARE", 4) == 0;
}

/* What is no plain file on disk is first copied from its open stream to a temporary one. Only this
 * function's messages name the file. Close `*out` even on failure. */
bool parquet_open(parquet_file **out, parquet_library *duckdb, const input_file *input,
                  tco_error *err);
void parquet_close(parquet_file *file); /* NULL is fine */

const parquet_column *parquet_columns(const parquet_file *file);
arena *parquet_memory(parquet_file *file); /* freed with it */
double parquet_share_read(const parquet_file *file);

/* Columns are chosen, each as its own type or as text, before the first batch is read. */
void parquet_choose(parquet_file *file, const parquet_column *column, parquet_type as);
bool parquet_read(parquet_file *file, parquet_batch *out, tco_error *err);
/* These two may run beside the reading of later batches. `number` counts the chosen columns. */
parquet_vector parquet_vector_of(const parquet_file *file, parquet_batch batch, size_t number,
                                 parquet_type type);
void parquet_batch_free(const parquet_file *file, parquet_batch *batch);

static inline bool parquet_has(parquet_array array, size_t at)
{
    return array.present == NULL || (array.present[at / 64] >> at % 64 & 1U) != 0;
}

/* A text takes 16 bytes: its length, and then itself if it fits, or else its address at the end. */
static inline span parquet_text(parquet_array array, size_t at)
{
    const char *held = (const char *)array.values + at * 16;
    span text = {held + sizeof(uint32_t), 0, SPAN_TEXT};
    memcpy(&text.length, held, sizeof text.length);
    const char *address = NULL;
    memcpy(&address, held + 8, sizeof address);
    text.text = text.length > PARQUET_INLINE_BYTES ? address : text.text;
    return text;
}

#endif
