#include <string.h>

#include "analysis/current_value.h"
#include "base/error.h"
#include "base/text.h"
#include "base/value_text.h"
#include "catalog/price_path.h"
#include "cli/repl/session.h"
#include "scenario/other_spend.h"
#include "scenario/write.h"

enum { MAX_ROWS_SHOWN = 50 };

typedef struct {
    const char *name, *value, *source;
    const char *detail; /* a line below it; may be NULL */
} value_row;

typedef struct {
    document *doc; /* holds the list, and its texts */
    LIST(value_row) rows;
    size_t unlisted;
} value_list;

static void release_list(void *list)
{
    free(((value_list *)list)->rows.items);
}

static void add_row(value_list *list, value_row row)
{
    document *doc = list->doc;
    const value_row kept = {document_text(doc, row.name), document_text(doc, row.value),
                            document_text(doc, row.source), document_text(doc, row.detail)};
    (void)document_check(doc, list_add(&list->rows, kept));
}

static void write_rows(table_writer *rows, const void *context)
{
    const value_list *list = context;
    for (size_t i = 0; i < list->rows.count; i++) {
        const value_row *row = &list->rows.items[i];
        table_text(rows, row->name);
        table_text(rows, row->value);
        table_text(rows, row->source);
        table_end_row(rows, ROW_PLAIN);
        if (row->detail != NULL) {
            table_line(rows, ROW_DETAIL, "%s", row->detail);
        }
    }
    if (list->unlisted > 0) {
        table_line(rows, ROW_DETAIL, "and %s more", format_number((double)list->unlisted, 1).text);
    }
}

static void write_value(value_list *list, comparison *result, const char *label, const sheet *only,
                        key_id key, size_t row)
{
    const scenario *source = result->priced.inputs.source;
    const sheet *from = only != NULL ? only : scenario_source(source, key, row);
    const cell content = only != NULL ? sheet_get(only, key, 0) : scenario_get(source, key, row);
    const bool derivable = only == NULL && fields[key].type == FIELD_NUMBER &&
                           (isnan(content.number) || (key == KEY_SPOT_DISCOUNT && from == NULL));
    const double derived = derivable ? current_value_in_row(result, key, row) : NAN;
    const char *whence = from == NULL
                             ? "not given"
                             : (from == &source->defaults && only == NULL ? "from defaults" : "");
    whence = key == KEY_SPOT_DISCOUNT && derived > 0 ? "from the catalog's spot price" : whence;
    buffer *text = document_scratch(list->doc);
    if (key == KEY_REGION) {
        buffer_puts(text, result->priced.inputs.where.region);
    } else if (from != NULL && !isnan(content.number)) {
        write_cell_text(from, key, from == &source->workloads ? row : 0, true, text);
    } else if (isnan(derived)) {
        cell_write(key, content, text);
    } else {
        buffer_puts(text, amount_format(derived, fields[key].rule.measure).text);
    }
    const char *value = buffer_keep(text, &list->doc->memory);
    buffer_puts(text, "because ");
    const size_t lead = text->length;
    value_write_because(fields[key].type == FIELD_NUMBER ? content.text : NULL, text);
    add_row(list, (value_row){label, value, whence, text->length > lead ? text->data : NULL});
}

static bool write_price(value_list *list, const comparison *result, const char *text,
                        tco_error *err)
{
    const resolved *inputs = &result->priced.inputs;
    price_path path;
    if (!price_path_parse_one(text, &path, err)) {
        return false;
    }
    const price found = catalog_find_path(&inputs->prices, &inputs->where, &path);
    const short_text amount = amount_format(found.value, price_kinds[path.kind].rule.measure);
    if (found.origin == NULL) {
        add_row(list, (value_row){text, "none", NULL, NULL});
    } else {
        add_row(list, (value_row){text, found.uncertain != NULL ? found.uncertain : amount.text,
                                  provenance_name(found.origin), NULL});
    }
    return true;
}

/* False where the path is no group. */
static bool write_group(value_list *list, comparison *result, const char *path)
{
    const scenario *source = result->priced.inputs.source;
    const char *name = name_after(path, "workloads.");
    const bool of_defaults = name_equal(path, "defaults");
    size_t row = 0;
    const bool of_workload = name != NULL
                                 ? scenario_has_workload(source, name, &row)
                                 : !of_defaults && field_find(LEVEL_EITHER, path) == KEY_NONE &&
                                       field_below(LEVEL_SCENARIO, path) == KEY_NONE &&
                                       scenario_has_workload(source, path, &row);
    const bool of_settings = field_below(LEVEL_SCENARIO, path) != KEY_NONE;
    if (of_workload) {
        const series usd =
            frame_series(&result->priced.values, result->priced.terms.today.workload_usd);
        buffer_printf(&list->doc->answer, "%s costs %s a month today.", scenario_name(source, row),
                      format_money(list->doc->shown_in, series_at(&usd, row)).text);
    }
    for (key_id key = KEY_TITLE; key < KEY_COUNT; key++) {
        const bool given = of_defaults ? sheet_has(&source->defaults, key, 0)
                                       : scenario_source(source, key, row) != NULL;
        if (key < KEY_NAME ? of_settings && name_after(fields[key].path, path) != NULL &&
                                 (given || key < KEY_MIGRATION_OF)
                           : (of_defaults || of_workload) && given) {
            write_value(list, result, fields[key].path, of_defaults ? &source->defaults : NULL, key,
                        row);
        }
    }
    return of_defaults || of_workload || of_settings;
}

/* Every line of other_spend, or the one that the path names. */
static bool write_lines(value_list *list, comparison *result, const char *rest)
{
    const scenario *source = result->priced.inputs.source;
    buffer label = {0};
    bool found = *rest == '\0';
    for (key_id key = KEY_LINE_OF; key_is_of_line(key); key++) {
        if (part_of_key(key) != LINE_NAME && sheet_has(&source->settings, key, 0) &&
            (*rest == '\0' || strcmp(rest + 1, spend_line_name(source, line_of_key(key))) == 0)) {
            buffer_clear(&label);
            scenario_write_path(source, key, 0, &label);
            write_value(list, result, buffer_text(&label), NULL, key, 0);
            found = true;
        }
    }
    (void)document_check(list->doc, !label.failed);
    buffer_free(&label);
    return found;
}

static void write_left_out(value_list *list, const scenario *source)
{
    for (size_t i = 0; i < source->left_out_count; i++) {
        const left_out_entry *entry = &source->left_out[i];
        add_row(list, (value_row){entry->name, entry->field, entry->because, NULL});
    }
}

static bool write_path(value_list *list, comparison *result, const char *path, tco_error *err)
{
    const scenario *source = result->priced.inputs.source;
    path_target target = {PATH_EVERY_WORKLOAD, KEY_CURRENT, 0, result->rows, NULL};
    const char *of_lines = name_after(path, OTHER_SPEND);
    if (write_group(list, result, path) ||
        (of_lines != NULL && write_lines(list, result, of_lines))) {
        return true;
    }
    if (!name_equal(path, "workloads") && !path_resolve(source, path, &target, err)) {
        return false;
    }
    if (target.kind == PATH_PRICE) {
        return write_price(list, result, target.rest, err);
    }
    if (target.kind == PATH_LEFT_OUT) {
        write_left_out(list, source);
        return true;
    }
    const bool by_name =
        target.kind == PATH_EVERY_WORKLOAD || (target.kind == PATH_WORKLOAD && target.rest != NULL);
    size_t count = 0;
    for (size_t row = target.first_row; row < target.end_row; row++) {
        if (path_selects(source, &target, row) && count++ < MAX_ROWS_SHOWN) {
            write_value(list, result, by_name ? scenario_name(source, row) : path,
                        target.kind == PATH_DEFAULT ? &source->defaults : NULL, target.key, row);
        }
    }
    list->unlisted = count > MAX_ROWS_SHOWN ? count - MAX_ROWS_SHOWN : 0;
    return true;
}

exit_status run_get(invocation *call)
{
    static const table_column columns[] = {{"", .unit = UNIT_TEXT, .is_sentence = true},
                                           {"", .unit = UNIT_TEXT, .is_sentence = true},
                                           {"", .unit = UNIT_TEXT, .is_sentence = true}};
    document *doc = call->doc;
    if (call->args.operand_count == 0) {
        scenario_write_json(call->source, NULL, &doc->file);
        doc->file_is_json = true;
        return EXIT_DONE;
    }
    value_list *list = document_hold(doc, sizeof *list, release_list);
    if (list == NULL) {
        return exit_for(fail_memory(&call->err));
    }
    list->doc = doc;
    document_table(doc, &(doc_table){.columns = columns,
                                     .column_count = COUNT_OF(columns),
                                     .write_rows = write_rows,
                                     .context = list});
    comparison *result = session_result(call);
    return exit_for(result != NULL && write_path(list, result, call->args.operands[0], &call->err));
}
