#include "scenario/edit_changes.h"

#include <stdlib.h>

#include "base/error.h"

bool add_change(edit *work, sheet *table, key_id key, size_t row, cell content, tco_error *err)
{
    if (!sheet_begin_edit(table, key, &work->state->memory)) {
        return fail_memory(err);
    }
    if (work->count == work->capacity) {
        const size_t capacity = 2 * work->capacity + work->target.end_row - work->target.first_row;
        change *larger = realloc(work->changes, capacity * sizeof *larger);
        if (larger == NULL) {
            return fail_memory(err);
        }
        work->changes = larger;
        work->capacity = capacity;
    }
    work->changes[work->count++] = (change){table, key, (uint32_t)row, content, CELL_SET};
    return true;
}

bool parse_cell(edit *work, key_id key, const char *text, cell *out, tco_error *err)
{
    figure read;
    if (!field_parse(key, text, MARK_USUAL, &read, err)) {
        return false;
    }
    work->uncertain = work->uncertain || read.shape != SHAPE_EXACT;
    *out = (cell){read.estimate, arena_string(&work->state->memory, text)};
    return out->text != NULL || fail_memory(err);
}

bool carry_over(edit *work, const sheet *from, key_id key, sheet *table, key_id to, size_t row,
                tco_error *err)
{
    const size_t from_row = from == table ? row : 0;
    const bool was_set = sheet_history(from, key, from_row) == CELL_SET;
    buffer_clear(&work->scratch);
    const cell content = sheet_copy(from, key, from_row, &work->scratch, &work->state->memory);
    if (work->scratch.failed || !add_change(work, table, to, row, content, err)) {
        return fail_memory(err);
    }
    work->changes[work->count - 1].history = was_set ? CELL_SET : CELL_MOVED;
    return true;
}

bool scale_cell(edit *work, const sheet *from, key_id key, size_t row, double factor, cell *out,
                tco_error *err)
{
    const cell present =
        from == NULL ? (cell){fields[key].fallback, NULL} : sheet_get(from, key, row);
    buffer_clear(&work->scratch);
    if (present.text == NULL ||
        (work->state->numbers_only && from == &work->state->workloads && key_needs_no_text(key) &&
         value_form(present.text) == 0 && !value_is_uncertain(present.text))) {
        *out = (cell){present.number * factor, NULL};
        return amount_check(out->number, &fields[key].rule, err);
    }
    /* Each what-if starts so, and writing a range anew takes most of an edit's time. */
    if (factor == 1) {
        *out = sheet_copy(from, key, row, &work->scratch, &work->state->memory);
        return !work->scratch.failed || fail_memory(err);
    }
    value_scale_text(present.text, sheet_decimal_mark(from, key, row), factor, &work->scratch);
    return (!work->scratch.failed || fail_memory(err)) &&
           parse_cell(work, key, buffer_text(&work->scratch), out, err);
}
