#include "scenario/sheet.h"

#include <string.h>

#include "base/value_text.h"

bool sheet_add_column(sheet *table, key_id key, arena *memory)
{
    column *added = &table->columns[key];
    if (added->numbers == NULL || added->texts == NULL) {
        added->texts = arena_zeroed(memory, table->rows, sizeof *added->texts);
    }
    if (added->numbers != NULL || added->texts == NULL) {
        return added->texts != NULL;
    }
    added->numbers = arena_alloc(memory, table->rows, sizeof(double));
    for (size_t row = 0; added->numbers != NULL && row < table->rows; row++) {
        added->numbers[row] = NAN;
    }
    return added->numbers != NULL;
}

static void *copy_of(const void *data, size_t count, size_t size, arena *memory)
{
    if (data == NULL) {
        return arena_zeroed(memory, count, size);
    }
    void *copy = arena_alloc(memory, count, size);
    return copy == NULL ? NULL : memcpy(copy, data, count * size);
}

bool sheet_begin_edit(sheet *table, key_id key, arena *memory)
{
    column own = table->columns[key];
    const size_t rows = table->rows;
    if (own.borrowed || own.edited == NULL) {
        own.edited = copy_of(own.edited, rows, sizeof *own.edited, memory);
    }
    if (own.borrowed && own.numbers != NULL) {
        own.texts = copy_of(own.texts, rows, sizeof *own.texts, memory);
        own.numbers = copy_of(own.numbers, rows, sizeof *own.numbers, memory);
        own.edited = own.texts != NULL && own.numbers != NULL ? own.edited : NULL;
    }
    if (own.edited == NULL) {
        return false;
    }
    own.borrowed = false;
    table->columns[key] = own;
    return sheet_add_column(table, key, memory);
}

decimal_mark sheet_decimal_mark(const sheet *table, key_id key, size_t row)
{
    return sheet_edited(table, key, row) ? MARK_USUAL : table->mark;
}

cell sheet_copy(const sheet *table, key_id key, size_t row, buffer *scratch, arena *memory)
{
    cell content = sheet_get(table, key, row);
    if (content.text != NULL && fields[key].type == FIELD_NUMBER) {
        value_clarify_text(content.text, sheet_decimal_mark(table, key, row), '\0', scratch);
        content.text = buffer_keep(scratch, memory);
    }
    return content;
}

void cell_write(key_id key, cell content, buffer *out)
{
    const field *info = &fields[key];
    if (isnan(content.number) || (info->type == FIELD_SET && content.text == NULL)) {
        buffer_puts(out, "none");
    } else if (content.text != NULL) {
        buffer_puts(out, content.text);
    } else if (info->type == FIELD_CHOICE) {
        buffer_puts(out, info->choices[(size_t)content.number]);
    } else {
        buffer_printf(out, "%.15g", content.number);
    }
}
