#include "io/parquet.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/error.h"

enum { MAGIC_BYTES = 4, MAX_DEPTH = 8 };

struct parquet_file {
    const parquet_library *duckdb;
    FILE *bytes;
    /* DuckDB gets the descriptor's name, as it would expand * or ~ in a path, or fetch an address.
     */
    char name[32];
    duckdb_handle connection, statement;
    duckdb_result result;
    parquet_column columns;
    buffer sql;
    int64_t rows, rows_read;
    arena memory;
};

static bool has_magic(FILE *bytes, long offset, int from)
{
    char magic[MAGIC_BYTES];
    return fseek(bytes, offset, from) == 0 && fread(magic, sizeof magic, 1, bytes) == 1 &&
           memcmp(magic, "PAR1", sizeof magic) == 0;
}

static bool open_bytes(parquet_file *file, const input_file *input, tco_error *err)
{
    if (input->member.archive == NULL && input->inlined == NULL && input->bytes > 0) {
        file->bytes = fopen(input->path, "re");
    }
    if (file->bytes != NULL && has_magic(file->bytes, 0, SEEK_SET)) {
        return true;
    }
    if (file->bytes != NULL) { /* it is compressed as a whole */
        (void)fclose(file->bytes);
    }
    char block[1U << 16U];
    bool written = (file->bytes = tmpfile()) != NULL;
    for (size_t got = sizeof block; written && got == sizeof block;) {
        if (!stream_read(input->opened, block, sizeof block, &got, err)) {
            return false;
        }
        written = fwrite_unlocked(block, 1, got, file->bytes) == got;
    }
    return (written && fflush(file->bytes) == 0) ||
           fail(err, "%s: cannot unpack it into /tmp: %s. Unpack it yourself, and give the file",
                file_display_name(input->path), strerror(errno));
}

static bool check_ends(const parquet_file *file, tco_error *err)
{
    if (!has_magic(file->bytes, 0, SEEK_SET)) {
        return fail(err, "the Parquet file is encrypted. Export it without encryption");
    }
    return has_magic(file->bytes, -MAGIC_BYTES, SEEK_END) ||
           fail(err, "the Parquet file is cut short. Download it again");
}

/* With the gist of DuckDB's words, which must not show the descriptor's number. */
static bool fail_damaged(const parquet_file *file, const char *fault, tco_error *err)
{
    if (fault != NULL && strstr(fault, "Out of Memory Error") != NULL) {
        return fail_memory(err);
    }
    const char *kind = fault != NULL ? strstr(fault, "Error: ") : NULL;
    const char *why = kind != NULL ? kind + strlen("Error: ") : "it has other rows than it says";
    const char *name = strstr(why, file->name);
    const int length = (int)strcspn(why, "\n");
    error_set(err, TCO_BAD_INPUT,
              "the Parquet file is damaged, or of a kind that tco cannot read (");
    if (name != NULL && name < why + length) {
        const char *after = name + strlen(file->name);
        error_append(err, "%.*s...%.*s", (int)(name - why), why, (int)(why + length - after),
                     after);
    } else {
        error_append(err, "%.*s", length < 200 ? length : 200, why);
    }
    return fail_adding(err, "). Download or export it again");
}

/* Ends the statement with its source, and empties the buffer. */
static bool prepare(parquet_file *file, const char *reader, const char *options, tco_error *err)
{
    const parquet_library *duckdb = file->duckdb;
    duckdb->destroy_result(&file->result);
    duckdb->destroy_prepare(&file->statement);
    buffer_printf(&file->sql, " FROM %s('%s'%s)", reader, file->name, options);
    if (file->sql.failed) {
        return fail_memory(err);
    }
    const int state = duckdb->prepare(file->connection, buffer_text(&file->sql), &file->statement);
    buffer_clear(&file->sql);
    return state == DUCKDB_OK || fail_damaged(file, duckdb->prepare_error(file->statement), err);
}

static bool prepare_rows(parquet_file *file, tco_error *err)
{
    return prepare(file, "read_parquet", ", binary_as_string = true", err);
}

static bool execute(parquet_file *file, tco_error *err)
{
    return file->duckdb->execute_prepared_streaming(file->statement, &file->result) == DUCKDB_OK ||
           fail_damaged(file, file->duckdb->result_error(&file->result), err);
}

static bool count_rows(parquet_file *file, tco_error *err)
{
    buffer_puts(&file->sql, "SELECT num_rows::BIGINT");
    if (!prepare(file, "parquet_file_metadata", "", err) || !execute(file, err)) {
        return false;
    }
    parquet_batch only = {file->duckdb->fetch_chunk(file->result), 1};
    if (only.held == NULL) {
        return fail_damaged(file, file->duckdb->result_error(&file->result), err);
    }
    file->rows = *(const int64_t *)parquet_vector_of(file, only, 0, PARQUET_TIME).rows.values;
    parquet_batch_free(file, &only);
    return true;
}

static parquet_type type_of(const parquet_library *duckdb, duckdb_handle type)
{
    switch (duckdb->get_type_id(type)) {
    case DUCKDB_DATE:
    case DUCKDB_TIMESTAMP:
    case DUCKDB_TIMESTAMP_NS:
    case DUCKDB_TIMESTAMP_TZ:
        return PARQUET_TIME;
    case DUCKDB_DECIMAL:
        return PARQUET_DECIMAL;
    case DUCKDB_DOUBLE:
        return PARQUET_DOUBLE;
    case DUCKDB_STRUCT:
        return PARQUET_STRUCT;
    case DUCKDB_MAP: {
        duckdb_handle value = duckdb->map_type_value_type(type);
        const bool of_text = duckdb->get_type_id(value) == DUCKDB_VARCHAR;
        duckdb->destroy_logical_type(&value);
        return of_text ? PARQUET_TEXT_MAP : PARQUET_TEXT;
    }
    default:
        return PARQUET_TEXT;
    }
}

/* `type` is the struct's, or NULL for the file. Columns are selected by place, so that no name is
 * ever part of a statement. False when memory runs out. */
static bool describe_fields(parquet_file *file, parquet_column *parent, duckdb_handle type,
                            size_t depth)
{
    const parquet_library *duckdb = file->duckdb;
    const size_t count = type != NULL ? duckdb->struct_type_child_count(type)
                                      : duckdb->prepared_statement_column_count(file->statement);
    parent->fields = arena_zeroed(&file->memory, count + 1, sizeof *parent->fields);
    parent->field_count = count;
    bool ok = parent->fields != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        parquet_column *field = &parent->fields[i];
        char *name = type != NULL ? duckdb->struct_type_child_name(type, i)
                                  : duckdb->prepared_statement_column_name(file->statement, i);
        duckdb_handle own =
            type != NULL ? duckdb->struct_type_child_type(type, i)
                         : duckdb->prepared_statement_column_logical_type(file->statement, i);
        const int id = duckdb->get_type_id(own);
        field->name = arena_string(&file->memory, name != NULL ? name : "");
        field->selector = type != NULL ? arena_printf(&file->memory, "struct_extract_at(%s, %zu)",
                                                      parent->selector, i + 1)
                                       : arena_printf(&file->memory, "#%zu", i + 1);
        field->type =
            id == DUCKDB_STRUCT && depth > MAX_DEPTH ? PARQUET_TEXT : type_of(duckdb, own);
        field->nested = id == DUCKDB_LIST || id == DUCKDB_STRUCT || id == DUCKDB_MAP;
        field->scale = duckdb->decimal_scale(own);
        ok = field->name != NULL && field->selector != NULL &&
             (field->type != PARQUET_STRUCT || describe_fields(file, field, own, depth + 1));
        duckdb->free(name);
        duckdb->destroy_logical_type(&own);
    }
    return ok;
}

static bool read_footer(parquet_file *file, tco_error *err)
{
    const parquet_library *duckdb = file->duckdb;
    (void)snprintf(file->name, sizeof file->name, "/proc/self/fd/%d", fileno(file->bytes));
    if (!(duckdb->connect(duckdb->database, &file->connection) == DUCKDB_OK || fail_memory(err)) ||
        !check_ends(file, err) || !count_rows(file, err)) {
        return false;
    }
    buffer_puts(&file->sql, "SELECT *");
    return prepare_rows(file, err) &&
           (describe_fields(file, &file->columns, NULL, 0) || fail_memory(err));
}

bool parquet_open(parquet_file **out, parquet_library *duckdb, const input_file *input,
                  tco_error *err)
{
    const char *name = file_display_name(input->path);
    if (!parquet_library_open(duckdb, err)) {
        return fail_at(err, "%s", name);
    }
    parquet_file *file = *out = calloc(1, sizeof *file);
    if (file == NULL) {
        return fail_memory(err);
    }
    file->duckdb = duckdb;
    return open_bytes(file, input, err) && (read_footer(file, err) || fail_at(err, "%s", name));
}

void parquet_close(parquet_file *file)
{
    if (file == NULL) {
        return;
    }
    file->duckdb->destroy_result(&file->result);
    file->duckdb->destroy_prepare(&file->statement);
    file->duckdb->disconnect(&file->connection);
    if (file->bytes != NULL) {
        (void)fclose(file->bytes);
    }
    buffer_free(&file->sql);
    arena_free(&file->memory);
    free(file);
}

const parquet_column *parquet_columns(const parquet_file *file)
{
    return &file->columns;
}

arena *parquet_memory(parquet_file *file)
{
    return &file->memory;
}

double parquet_share_read(const parquet_file *file)
{
    return file->rows_read < file->rows ? (double)file->rows_read / (double)file->rows : 1;
}

void parquet_choose(parquet_file *file, const parquet_column *column, parquet_type as)
{
    assert(as != PARQUET_STRUCT && (as == column->type || as == PARQUET_TEXT));
    buffer *sql = &file->sql;
    const char *selector = column->selector;
    buffer_puts(sql, sql->length == 0 ? "SELECT " : ", ");
    if (as == PARQUET_TIME) {
        buffer_printf(sql, "epoch_ms(%s)", selector);
    } else if (as == PARQUET_DECIMAL) {
        buffer_printf(sql, "%s::DECIMAL(38, %d)", selector, column->scale);
    } else if (as == PARQUET_DOUBLE) {
        buffer_puts(sql, selector);
    } else if (as == PARQUET_TEXT_MAP) {
        buffer_printf(sql, "%s::MAP(VARCHAR, VARCHAR)", selector);
    } else if (column->type == PARQUET_TIME) { /* in no time zone but UTC */
        buffer_printf(sql, "epoch_ms(epoch_ms(%s))::VARCHAR", selector);
    } else {
        buffer_printf(sql, "%s(%s)::VARCHAR", column->nested ? "to_json" : "", selector);
    }
}

bool parquet_read(parquet_file *file, parquet_batch *out, tco_error *err)
{
    const parquet_library *duckdb = file->duckdb;
    *out = (parquet_batch){NULL, 0};
    if (file->rows_read == 0) {
        buffer_puts(&file->sql, file->sql.length == 0 ? "SELECT NULL" : "");
        if (!prepare_rows(file, err) || !execute(file, err)) {
            return false;
        }
    }
    out->held = duckdb->fetch_chunk(file->result);
    out->rows = out->held != NULL ? duckdb->data_chunk_get_size(out->held) : 0;
    assert(out->rows <= PARQUET_BATCH_ROWS);
    file->rows_read += (int64_t)out->rows;
    const char *fault = duckdb->result_error(&file->result);
    return out->rows > 0 || (fault == NULL && file->rows_read == file->rows) ||
           fail_damaged(file, fault, err);
}

static parquet_array array_of(const parquet_library *duckdb, duckdb_handle vector)
{
    return (parquet_array){duckdb->vector_get_data(vector), duckdb->vector_get_validity(vector)};
}

parquet_vector parquet_vector_of(const parquet_file *file, parquet_batch batch, size_t number,
                                 parquet_type type)
{
    const parquet_library *duckdb = file->duckdb;
    duckdb_handle vector = duckdb->data_chunk_get_vector(batch.held, number);
    parquet_vector out = {.rows = array_of(duckdb, vector)};
    if (type == PARQUET_TEXT_MAP) {
        duckdb_handle entries = duckdb->list_vector_get_child(vector);
        out.keys = array_of(duckdb, duckdb->struct_vector_get_child(entries, 0));
        out.values = array_of(duckdb, duckdb->struct_vector_get_child(entries, 1));
    }
    return out;
}

void parquet_batch_free(const parquet_file *file, parquet_batch *batch)
{
    file->duckdb->destroy_data_chunk(&batch->held);
}
