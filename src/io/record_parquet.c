/* Records in Parquet. A row gets to its adapter as a CSV's does, but times and numbers are not
 * spelled out, and structs come opened. */
#include <math.h>
#include <stdio.h>

#include "base/error.h"
#include "io/key_set.h"
#include "io/parquet_number.h"
#include "io/record_reader.h"

enum { NO_CELL = UINT16_MAX };
enum { END_DAY = 47482 }; /* 2100-01-01, where time_read() stops too */

/* A column of the file, or a field of one, that is read. */
typedef struct {
    parquet_type type;
    uint8_t scale;
    uint16_t cell;      /* its place in the header, if it goes there as text */
    column_id id;       /* otherwise; NO_COLUMN where it only tells rows apart */
    column_set structs; /* that it is in */
    uint64_t name_hash;
} chosen_column;

struct parquet_plan {
    chosen_column *columns;
    size_t count;
    char lines[PARQUET_BATCH_ROWS]; /* the chunk's text, so that a row's number is its line's */
};

/* A chosen column in the batch at hand. */
struct parquet_source {
    const chosen_column *column;
    parquet_vector vector;
    LIST(char) text; /* of the row's value, where the batch has none */
};

typedef struct {
    parquet_file *file;
    const column_table *table;
    parquet_plan *plan;
} planning;

static size_t count_leaves(const parquet_column *column)
{
    size_t count = 1;
    for (size_t i = 0; i < column->field_count; i++) {
        count += count_leaves(&column->fields[i]);
    }
    return count;
}

/* `own` says where it goes. A struct follows read_fields() of record.c, so that a row is the same
 * as its copy in CSV or JSON. */
static void choose(const planning *making, const parquet_column *column, chosen_column own,
                   bool hashed)
{
    const column_spec *spec = &making->table->specs[own.id];
    if (column->type == PARQUET_STRUCT &&
        (spec->type == HOLDS_STRUCT || (own.id == NO_COLUMN && own.cell == NO_CELL))) {
        chosen_column field = {.cell = NO_CELL, .structs = own.structs | COLUMN_BIT(own.id)};
        hashed = hashed || (spec->traits & COLUMN_HASHES_REST) != 0;
        field.structs &= ~COLUMN_BIT(NO_COLUMN);
        for (size_t i = 0; i < column->field_count; i++) {
            const span name = span_of(column->fields[i].name);
            field.id =
                columns_find(making->table, own.id != NO_COLUMN ? own.id : IN_UNREAD_STRUCT, name);
            field.name_hash = hash_bytes(name.text, name.length, 0);
            if (hashed || field.id != NO_COLUMN) {
                choose(making, &column->fields[i], field, hashed);
            }
        }
        return;
    }
    const bool is_typed = column->type == PARQUET_DOUBLE ||
                          (column->type == PARQUET_DECIMAL && spec->type == HOLDS_NUMBER) ||
                          (column->type == PARQUET_TIME && spec->type == HOLDS_TIME);
    own.type = is_typed || column->type == PARQUET_TEXT_MAP ? column->type : PARQUET_TEXT;
    own.scale = column->scale;
    own.cell = is_typed && own.id != NO_COLUMN ? NO_CELL : own.cell;
    making->plan->columns[making->plan->count++] = own;
    parquet_choose(making->file, column, own.type);
}

static bool read_header(record_file *file, const record_chunk *work, parquet_file *from,
                        tco_error *err)
{
    const parquet_column *all = parquet_columns(from);
    span names[CSV_MAX_COLUMNS];
    if (all->field_count > CSV_MAX_COLUMNS) {
        return fail(err,
                    "it has more than the limit of %d columns. Export only those that tco "
                    "reads",
                    CSV_MAX_COLUMNS);
    }
    for (size_t i = 0; i < all->field_count; i++) {
        names[i] = span_of(all->fields[i].name);
    }
    parquet_plan *plan = arena_zeroed(parquet_memory(from), 1, sizeof *plan);
    file->plan = plan;
    file->header = calloc(1, sizeof *file->header);
    if (plan == NULL || file->header == NULL ||
        (plan->columns =
             arena_alloc(parquet_memory(from), count_leaves(all), sizeof *plan->columns)) == NULL) {
        return fail_memory(err);
    }
    if (!record_header_make(file->header, work, names, all->field_count, err)) {
        return false;
    }
    memset(plan->lines, '\n', sizeof plan->lines);
    const planning making = {from, file->header->format->columns, plan};
    for (size_t i = 0; i < all->field_count; i++) {
        const uint8_t meaning = file->header->meanings[i];
        const chosen_column own = {.cell = (uint16_t)i,
                                   .id = meaning < MAX_COLUMN_IDS ? meaning : NO_COLUMN};
        if (meaning != NO_COLUMN) {
            choose(&making, &all->fields[i], own, false);
        }
    }
    return true;
}

bool record_parquet_split(record_file *file, record_chunk *work, chunk *piece, tco_error *err)
{
    if ((piece->first && !read_header(file, work, piece->parquet, err)) ||
        !parquet_read(piece->parquet, &work->parquet.batch, err)) {
        return false;
    }
    work->header = file->header;
    work->parquet.plan = file->plan;
    piece->text = file->plan->lines;
    piece->length = piece->line_breaks = work->parquet.batch.rows;
    piece->last = piece->length == 0;
    return true;
}

static char *write_json_string(char *at, parquet_array texts, size_t number)
{
    if (!parquet_has(texts, number)) {
        return (char *)memcpy(at, "null", sizeof "null") + strlen("null");
    }
    const span text = parquet_text(texts, number);
    *at++ = '"';
    for (const char *c = text.text; c < text.text + text.length; c++) {
        if (*c == '"' || *c == '\\') {
            *at++ = '\\';
        }
        *at++ = (char)(*c != '\0' ? *c : '?');
    }
    *at++ = '"';
    return at;
}

static span map_as_json(parquet_source *source, size_t row)
{
    const parquet_vector *map = &source->vector;
    const parquet_entries entries = ((const parquet_entries *)map->rows.values)[row];
    const size_t end = entries.first + entries.count;
    size_t room = sizeof "{}";
    for (size_t i = entries.first; i < end; i++) {
        const size_t value = parquet_has(map->values, i) ? parquet_text(map->values, i).length : 0;
        room += 2 * (parquet_text(map->keys, i).length + value) + sizeof "\"\":null,";
    }
    if (!list_reserve(&source->text, room)) {
        return (span){NULL, 0, SPAN_NULL};
    }
    char *at = source->text.items;
    for (size_t i = entries.first; i < end; i++) {
        *at++ = ',';
        at = write_json_string(at, map->keys, i);
        *at++ = ':';
        at = write_json_string(at, map->values, i);
    }
    at += entries.count == 0;
    *source->text.items = '{';
    *at++ = '}';
    return span_between(source->text.items, at, SPAN_NESTED);
}

static atto_sum scaled_at(const parquet_source *source, size_t row)
{
    atto_sum scaled = 0;
    memcpy(&scaled, (const char *)source->vector.rows.values + row * sizeof scaled, sizeof scaled);
    return scaled;
}

/* As pandas would write it, so that an id which became a double is seen to be one. */
static short_text spell_double(double value)
{
    short_text out = {""};
    if (isfinite(value) && value != trunc(value)) {
        return format_exact(value);
    }
    if (!isnan(value)) {
        (void)snprintf(out.text, sizeof out.text, isinf(value) ? "%.0f" : "%.0f.0", value);
    }
    return out;
}

static short_text spell(const parquet_source *source, size_t row)
{
    const void *values = source->vector.rows.values;
    switch (source->column->type) {
    case PARQUET_TIME:
        return format_time(((const int64_t *)values)[row]);
    case PARQUET_DECIMAL:
        return format_exact((double)scaled_at(source, row) / pow(10, source->column->scale));
    default:
        return spell_double(((const double *)values)[row]);
    }
}

static span made_text(parquet_source *source, size_t row)
{
    if (source->column->type == PARQUET_TEXT_MAP) {
        return map_as_json(source, row);
    }
    const short_text spelled = spell(source, row);
    return list_reserve(&source->text, sizeof spelled)
               ? span_of(memcpy(source->text.items, &spelled, sizeof spelled))
               : (span){NULL, 0, SPAN_NULL};
}

/* Values are short, and a call of memchr() for each took a third of the time. A lane can be read
 * from 4 bytes before one that is held in place. */
static inline bool has_zero_byte(span text)
{
    if (text.length <= PARQUET_INLINE_BYTES) {
        const uint64_t zeros = scan_find_in_lane(text.text - sizeof(uint32_t), 0, 0, 0);
        return (zeros >> sizeof(uint32_t) & ((1U << text.length) - 1)) != 0;
    }
    if (text.length < LANE_BYTES) {
        return memchr(text.text, '\0', text.length) != NULL;
    }
    uint64_t zeros = scan_find_in_lane(text.text + text.length - LANE_BYTES, 0, 0, 0);
    for (size_t at = 0; at + LANE_BYTES < text.length; at += LANE_BYTES) {
        zeros |= scan_find_in_lane(text.text + at, 0, 0, 0);
    }
    return zeros != 0;
}

/* Those before the first that has a zero byte. To go by columns also brings them into the cache. */
static size_t count_sound_rows(const parquet_work *work)
{
    size_t rows = work->batch.rows;
    for (const parquet_source *each = work->sources.items; each < work->sources.items + work->count;
         each++) {
        const parquet_array texts = each->vector.rows;
        for (size_t row = 0; each->column->type == PARQUET_TEXT && row < rows; row++) {
            if (parquet_has(texts, row) && has_zero_byte(parquet_text(texts, row))) {
                rows = row;
            }
        }
    }
    return rows;
}

/* For a value that is not null. Its text is NULL when memory runs out. */
static inline span text_of(parquet_source *source, size_t row)
{
    return source->column->type == PARQUET_TEXT ? parquet_text(source->vector.rows, row)
                                                : made_text(source, row);
}

/* False for what is out of range, which is then refused as its text would be. */
static inline bool set_typed(record *out, const parquet_source *source, size_t row)
{
    const chosen_column *column = source->column;
    const void *values = source->vector.rows.values;
    record_value *value = &out->typed_values[column->id];
    switch (column->type) {
    case PARQUET_TIME:
        value->ms = ((const int64_t *)values)[row];
        return value->ms >= 0 && value->ms < (int64_t)END_DAY * MS_PER_DAY;
    case PARQUET_DECIMAL:
        return decimal_from_scaled(scaled_at(source, row), column->scale, &value->number);
    case PARQUET_DOUBLE:
        return out->table->specs[column->id].type == HOLDS_NUMBER &&
               decimal_from_double(((const double *)values)[row], &value->number);
    default:
        return false;
    }
}

bool record_parquet_complete(const parquet_work *work, record *row, tco_error *err)
{
    parquet_source *sources = work->sources.items;
    size_t bytes = work->cell_bytes;
    column_set structs = 0;
    for (parquet_source *each = sources + work->cell_count; each < sources + work->count; each++) {
        const column_id id = each->column->id;
        if (!parquet_has(each->vector.rows, work->row)) {
            continue;
        }
        const bool typed =
            each->column->type != PARQUET_TEXT && !work->spelled && set_typed(row, each, work->row);
        const span text = typed ? (span){"", 0, SPAN_NULL} : text_of(each, work->row);
        if (text.text == NULL) {
            return fail_memory(err);
        }
        structs |= each->column->structs;
        bytes += text.length;
        if (id != NO_COLUMN) {
            row->values[id] = text;
            row->filled |= (column_set)(typed || text.length > 0) << id;
        } else if (text.length > 0) {
            row->rest += hash_bytes(text.text, text.length, each->column->name_hash);
        }
    }
    row->filled |= structs;
    for (; structs != 0; structs &= structs - 1) {
        row->values[scan_first(structs)] = (span){"{}", 2, SPAN_NULL};
    }
    return record_make_room(row, bytes) || fail_memory(err);
}

static bool is_all_null(parquet_array array, size_t rows)
{
    size_t word = 0;
    while (array.present != NULL && word * 64 < rows && array.present[word] == 0) {
        word++;
    }
    return word * 64 >= rows;
}

/* Lists the cells first. Most fields of a struct are null in all rows, and are left out. */
static bool find_sources(parquet_work *work, const parquet_file *from)
{
    const parquet_plan *plan = work->plan;
    while (work->sources.count < plan->count) {
        if (!list_add(&work->sources, (parquet_source){0})) {
            return false;
        }
    }
    work->count = 0;
    for (int cells = 1; cells >= 0; cells--) {
        work->cell_count = work->count;
        for (size_t i = 0; i < plan->count; i++) {
            if ((plan->columns[i].cell != NO_CELL) == cells) {
                parquet_source *next = &work->sources.items[work->count];
                next->column = &plan->columns[i];
                next->vector = parquet_vector_of(from, work->batch, i, next->column->type);
                work->count += !is_all_null(next->vector.rows, work->batch.rows);
            }
        }
    }
    return true;
}

static bool take_row(record_chunk *work, span place, tco_error *err)
{
    parquet_work *own = &work->parquet;
    own->cell_bytes = 0;
    for (size_t i = 0; i < own->cell_count; i++) {
        parquet_source *source = &own->sources.items[i];
        const span cell = parquet_has(source->vector.rows, own->row) ? text_of(source, own->row)
                                                                     : (span){"", 0, SPAN_NULL};
        if (cell.text == NULL) {
            return fail_memory(err);
        }
        work->cells.items[source->column->cell] = cell;
        own->cell_bytes += cell.length;
    }
    own->spelled = false;
    if (record_header_take_row(work->header, work, work->cells.items, place, err)) {
        return true;
    }
    own->spelled = true; /* once more, for a message that shows the value */
    (void)record_header_take_row(work->header, work, work->cells.items, place, err);
    return false;
}

bool record_parquet_parse(record_chunk *work, chunk *piece, tco_error *err)
{
    parquet_work *own = &work->parquet;
    bool ok =
        own->batch.rows == 0 ||
        (list_reserve(&work->cells, work->header->count) && find_sources(own, piece->parquet)) ||
        fail_memory(err);
    for (size_t i = 0; ok && own->batch.rows > 0 && i < work->header->count; i++) {
        work->cells.items[i] = (span){"", 0, SPAN_NULL};
    }
    const size_t sound_rows = ok && own->batch.rows > 0 ? count_sound_rows(own) : 0;
    for (own->row = 0; ok && own->row < own->batch.rows; own->row++) {
        const span place = {piece->text + own->row, 1, SPAN_BARE};
        ok = own->row < sound_rows
                 ? take_row(work, place, err)
                 : fail(err, "a value holds a zero byte. Download or export the file again");
        piece->blamed = ok ? NULL : place.text;
    }
    parquet_batch_free(piece->parquet, &own->batch);
    return ok;
}

void record_parquet_free(parquet_work *work)
{
    for (size_t i = 0; i < work->sources.count; i++) {
        free(work->sources.items[i].text.items);
    }
    free(work->sources.items);
}
