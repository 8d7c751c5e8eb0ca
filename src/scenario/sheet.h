/* Keys by column: the workloads, and with one row the defaults and the scenario's own keys. */
#ifndef SCENARIO_SHEET_H
#define SCENARIO_SHEET_H

#include <math.h>

#include "base/arena.h"
#include "scenario/fields.h"

typedef struct {
    double number;    /* NaN where the key is not given */
    const char *text; /* as the user wrote it; NULL for a bare JSON number, or see `numbers_only` */
} cell;

/* A moved value is still the file's, though under another key. */
typedef enum { CELL_AS_READ, CELL_MOVED, CELL_SET } cell_history;

typedef struct {
    double *numbers;    /* NULL while no row has the key */
    const char **texts; /* may be NULL while no row has a text */
    uint8_t *edited;    /* a cell_history for each row; NULL while all are as read */
    size_t csv_column;  /* from 1; 0 where it is not in a CSV */
    uint8_t forms;      /* the value_form() of every cell that it has had */
    bool borrowed;      /* from the scenario that this one was derived from */
} column;

typedef struct {
    size_t rows;
    column columns[KEY_COUNT];
    const char *file;
    const uint32_t *lines;   /* of the CSV's rows, by origin; else NULL */
    const uint32_t *origins; /* each row's place in the file; NULL while none is added or removed */
    decimal_mark mark;       /* of the texts that came from the file */
    bool depends_on_decimal_mark; /* some number would read differently with another */
} sheet;

/* As the user wrote it, or else as they would; "none" where it is not given. */
void cell_write(key_id key, cell content, buffer *out);

/* Whether the number says all that pricing and editing need of a cell that is neither uncertain nor
 * assumed. A whole number is scaled through its text, which rounds 1.1 x 10 to 11. */
static inline bool key_needs_no_text(key_id key)
{
    const field *info = &fields[key];
    return info->type == FIELD_CHOICE ||
           (info->type == FIELD_NUMBER && info->rule.measure != MEASURE_WHOLE);
}

/* Makes room for a key's numbers and texts. If it is new, no row has it. */
bool sheet_add_column(sheet *table, key_id key, arena *memory);
/* Makes the column this sheet's own, with room to mark edits. */
bool sheet_begin_edit(sheet *table, key_id key, arena *memory);

enum { ROW_ADDED = INT32_MAX };

static inline size_t sheet_origin(const sheet *keys, size_t row)
{
    return keys->origins == NULL ? row : keys->origins[row];
}

/* How to read the numbers in a cell's text. */
decimal_mark sheet_decimal_mark(const sheet *table, key_id key, size_t row);
/* A cell to put elsewhere, where its numbers cannot lean on the file's decimal mark. Sets
 * scratch->failed when memory runs out. */
cell sheet_copy(const sheet *table, key_id key, size_t row, buffer *scratch, arena *memory);

static inline bool sheet_has(const sheet *keys, key_id key, size_t row)
{
    return keys->columns[key].numbers != NULL && !isnan(keys->columns[key].numbers[row]);
}

static inline cell sheet_get(const sheet *keys, key_id key, size_t row)
{
    const column *of = &keys->columns[key];
    if (!sheet_has(keys, key, row)) {
        return (cell){NAN, NULL};
    }
    return (cell){of->numbers[row], of->texts != NULL ? of->texts[row] : NULL};
}

static inline void sheet_put(sheet *keys, key_id key, size_t row, cell content)
{
    keys->columns[key].numbers[row] = content.number;
    keys->columns[key].texts[row] = content.text;
    keys->columns[key].forms |= fields[key].type == FIELD_NUMBER ? value_form(content.text) : 0U;
}

static inline cell_history sheet_history(const sheet *keys, key_id key, size_t row)
{
    const uint8_t *edited = keys->columns[key].edited;
    return edited == NULL ? CELL_AS_READ : (cell_history)edited[row];
}

static inline bool sheet_edited(const sheet *keys, key_id key, size_t row)
{
    return sheet_history(keys, key, row) != CELL_AS_READ;
}

#endif
