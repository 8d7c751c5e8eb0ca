#include "bill/read/formats.h"

#include <assert.h>
#include <ctype.h>

#include "base/error.h"
#include "base/text.h"
#include "bill/read/statement_api.h"

/* Usage comes first, since users join it to the other tables. */
static const record_format *const formats[] = {
    &system_usage_format.records,    &system_prices_format.records,
    &system_unused_format.records,   &system_runs_format.records,
    &system_jobs_format.records,     &system_nodes_format.records,
    &system_queries_format.records,  &system_tasks_format.records,
    &system_clusters_format.records, &system_warehouses_format.records,
    &legacy_usage_format.records,    &aws_cur_format.records,
    &azure_costs_format.records,     &gcp_export_format.records,
    &focus_format.records,
};

static const bill_format *as_bill_format(const record_format *format)
{
    return (const bill_format *)(const void *)format;
}

static bool is_column_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const bool was_tried = i > 0 && formats[i]->columns == formats[i - 1]->columns;
        if (!was_tried &&
            columns_find(formats[i]->columns, NO_COLUMN, span_of(name)) != NO_COLUMN) {
            return true;
        }
    }
    return false;
}

static void note_columns(bill_sink *sink, const bill_format *format, const record *row)
{
    const column_set named = row->named & ~(COLUMN_BIT(NO_COLUMN) | COLUMN_BIT(format->row_count));
    sink->has_header = sink->has_header || row->has_header;
    if (format == sink->format && (named & ~sink->columns) == 0) {
        return;
    }
    sink->columns = named | (format == sink->format ? sink->columns : 0);
    sink->format = format;
    const column_set columns = columns_with_fields(format->records.columns, named);
    for (size_t detail = 0; detail < DETAIL_COUNT; detail++) {
        sink->details |= (columns & format->details[detail]) != 0 ? DETAIL_BIT(detail) : 0;
    }
}

static bool take_charge(bill_sink *sink, const bill_format *format, record *row, tco_error *err)
{
    stated_charge stated;
    explicit_bzero(&stated, sizeof stated); /* an initializer becomes a slower instruction */
    note_columns(sink, format, row);
    if (!format->to_charge(row, &stated, err)) {
        return false;
    }
    memcpy(&stated.texts[ATTRIBUTE_TAG], row->tags, MAX_TAGS * sizeof *row->tags);
    parsed_batch_add_charge(&sink->batch, &stated, (uint32_t)row->rest);
    return true;
}

static bool read_stated_rows(const record *row, column_id id, uint32_t *out, tco_error *err)
{
    if (id == NO_COLUMN || !record_has(row, id)) {
        return true;
    }
    const span text = row->values[id];
    uint64_t rows = 0;
    size_t digits = 0;
    for (; digits < text.length && isdigit((unsigned char)text.text[digits]) && rows <= UINT32_MAX;
         digits++) {
        rows = rows * 10 + (uint64_t)(text.text[digits] - '0');
    }
    /* pandas writes a column of whole numbers so, once it has a null. */
    const span rest = span_between(text.text + digits, text.text + text.length, SPAN_BARE);
    *out = (uint32_t)rows;
    return (rows > 0 && rows <= UINT32_MAX && (rest.length == 0 || span_is(rest, ".0"))) ||
           fail(err,
                "%s: \"%.*s\" is not a count of rows. Export again without opening the file in a "
                "spreadsheet",
                record_column_name(row, id), SPAN_SHOWN(text));
}

static bool take_row(void *context, const record_format *matched, record *row, span text,
                     tco_error *err)
{
    bill_sink *sink = context;
    parsed_batch *batch = &sink->batch;
    const bill_format *format = as_bill_format(matched);
    if (format->to_cloud_row != NULL) {
        return cloud_batch_add(&sink->cloud, format->to_cloud_row, row, err) &&
               read_stated_rows(row, format->row_count, &sink->cloud.stated_rows, err);
    }
    const size_t first = batch->rows.count;
    uint32_t stated_rows = 0;
    const bool ok = (format->to_charge == NULL || take_charge(sink, format, row, err)) &&
                    (format->to_others == NULL || format->to_others(row, batch, err)) &&
                    read_stated_rows(row, format->row_count, &stated_rows, err);
    if (!ok || batch->failed) {
        batch->rows.count = first;
        return ok && fail_memory(err);
    }
    assert(batch->rows.count > first && batch->rows.items[first].table == format->holds);
    /* Whatever else the row brought along is no row of its query. */
    batch->rows.items[first].stated_rows = stated_rows;
    for (size_t i = first; i < batch->rows.count; i++) {
        batch->rows.items[i].source = text.text;
    }
    return true;
}

const record_source bill_source = {.formats = formats,
                                   .format_count = COUNT_OF(formats),
                                   .is_column_name = is_column_name,
                                   .advice =
                                       "`tco sql` prints the queries that export what tco needs",
                                   .take = take_row,
                                   .is_envelope = statement_api_is_reply,
                                   .read_envelope = statement_api_read};

bool bill_formats_recognise(const char *head)
{
    if (!record_head_is_json(head)) {
        return record_head_has_header(&bill_source, head) || parquet_head_fits(head);
    }
    static const char *const names[] = {
        "\"account_id\"",        "\"workspace_id\"",  "\"sku_name\"",     "\"usage_start_time\"",
        "\"ChargePeriodStart\"", "\"MeterCategory\"", "UsageStartDate\"", "_usage_start_date\""};
    size_t i = 0;
    while (i < COUNT_OF(names) && !name_contains(head, names[i])) {
        i++;
    }
    return i < COUNT_OF(names);
}

const char *bill_formats_name(export_kind holds)
{
    size_t i = 0;
    while (as_bill_format(formats[i])->holds != holds) {
        i++;
        assert(i < COUNT_OF(formats));
    }
    return formats[i]->name;
}
