/* AWS's price list as CSV: a few lines about the file, a header, and a row for each price. */
#include "base/csv.h"
#include "base/text.h"
#include "feed/aws.h"

typedef struct {
    feed_reader *reader;
    csv_dialect dialect;
    size_t header_count;
    size_t columns[AWS_FIELD_COUNT]; /* CSV_MAX_COLUMNS where the file lacks one */
    size_t count;
    span cells[CSV_MAX_COLUMNS + 1]; /* of the row; the last stays empty */
} aws_table;

/* False at the end of the file, and on failure. */
static bool next_row(aws_table *table)
{
    stream_window *window = &table->reader->window;
    while (!window->failed && (window->at < window->end || !window->ended)) {
        const char *next = window->at;
        const csv_status status =
            csv_scan_row(&next, window->end, table->dialect, table->cells, &table->count);
        if (!window->ended && (status == CSV_UNCLOSED || next == window->end)) {
            (void)window_read_more(window);
        } else if (status != CSV_WHOLE) {
            return csv_fail(status, window->err) || window_blame(window, window->at);
        } else {
            window->at = next;
            return true;
        }
    }
    return false;
}

static span trimmed(span cell)
{
    while (feed_cut_start(&cell, " ") || feed_cut_end(&cell, " ")) {
    }
    return cell;
}

static bool is_letter(char folded)
{
    return folded >= 'a' && folded <= 'z';
}

/* By their letters alone, as "Pre Installed S/W" is preInstalledSw. */
static bool is_named(span title, const char *name)
{
    for (size_t i = 0; i < title.length; i++) {
        const char letter = name_fold(title.text[i]);
        if (is_letter(letter) && letter != name_fold(*name++)) {
            return false;
        }
    }
    return *name == '\0';
}

static bool is_header_cell(const char *title)
{
    return is_named(span_of(title), "sku") || is_named(span_of(title), "rateCode");
}

static size_t find_column(const aws_table *table, const char *name)
{
    for (size_t i = 0; i < table->count; i++) {
        if (is_named(table->cells[i], name)) {
            return i;
        }
    }
    return CSV_MAX_COLUMNS;
}

static bool read_header(aws_table *table)
{
    feed_reader *reader = table->reader;
    while (next_row(table) && find_column(table, "rateCode") == CSV_MAX_COLUMNS) {
        if (table->count > 1 && is_named(table->cells[0], "publicationDate")) {
            feed_read_day(reader, trimmed(table->cells[1]));
        } else if (table->count > 1 && is_named(table->cells[0], "offerCode")) {
            aws_check_offer(reader, trimmed(table->cells[1]));
        }
    }
    if (reader->window.failed) {
        return false;
    }
    table->header_count = table->count;
    for (size_t field = 0; field < AWS_FIELD_COUNT; field++) {
        table->columns[field] = find_column(table, aws_json_names[field]);
    }
    table->columns[AWS_BAND_START] = find_column(table, "startingRange");
    table->columns[AWS_BAND_END] = find_column(table, "endingRange");
    return table->columns[AWS_AMOUNT] != table->columns[AWS_PLAN_AMOUNT] ||
           window_fail(&reader->window, table->cells[0].text,
                       "the header has no PricePerUnit; give the file as it was fetched");
}

static void take_row(const aws_table *table)
{
    span fields[AWS_FIELD_COUNT];
    feed_key product;
    for (size_t field = 0; field < AWS_FIELD_COUNT; field++) {
        const span cell = table->cells[table->columns[field]];
        fields[field] = cell.kind == SPAN_BARE ? trimmed(cell) : cell;
    }
    if (aws_product_key(fields, &product)) {
        aws_take_price(table->reader, product, fields);
    } else if (span_is(fields[AWS_FAMILY], "ComputeSavingsPlans") &&
               span_is(fields[AWS_PURCHASE], "No Upfront")) {
        if (span_is(fields[AWS_LEASE], "1")) {
            aws_take_plan_rate(table->reader, PRICE_VM_1Y, fields);
        } else if (span_is(fields[AWS_LEASE], "3")) {
            aws_take_plan_rate(table->reader, PRICE_VM_3Y, fields);
        }
    }
}

static bool is_blank_row(const aws_table *table)
{
    size_t at = 0;
    while (at < table->count && trimmed(table->cells[at]).length == 0) {
        at++;
    }
    return at == table->count;
}

void aws_read_csv(feed_reader *reader)
{
    stream_window *window = &reader->window;
    csv_header_place header;
    if (!csv_find_header(window->at, window->end, is_header_cell, &header)) {
        (void)window_fail(window, window->at,
                          "no header names the columns SKU and RateCode; fetch the file again");
        return;
    }
    aws_table table = {.reader = reader,
                       .dialect = {header.separator, false},
                       .cells[CSV_MAX_COLUMNS] = span_of("")};
    for (bool ok = read_header(&table); ok && next_row(&table);) {
        if (table.count == table.header_count) {
            take_row(&table);
        } else if (!is_blank_row(&table)) {
            ok = window_fail(window, table.cells[0].text,
                             "the row has %s, and the header has %zu; is the file cut short?",
                             format_count((double)table.count, "cell").text, table.header_count);
        }
    }
}
