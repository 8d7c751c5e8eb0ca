#include "bill/price/price_windows.h"

#include <math.h>

#include "base/error.h"
#include "base/file.h"
#include "base/order.h"

int prices_compare_keys(const price_row *a, const price_row *b)
{
    const int orders[] = {ORDER_OF(a->by, b->by), ORDER_OF(a->sku, b->sku),
                          ORDER_OF(a->cloud, b->cloud), ORDER_OF(a->unit, b->unit)};
    return first_order(orders, COUNT_OF(orders));
}

int prices_compare(const void *one, const void *other)
{
    const price_row *a = one;
    const price_row *b = other;
    const int orders[] = {prices_compare_keys(a, b), ORDER_OF(a->start_ms, b->start_ms),
                          ORDER_OF(a->end_ms, b->end_ms), ORDER_OF(a->file, b->file),
                          ORDER_OF(a->line, b->line)};
    return first_order(orders, COUNT_OF(orders));
}

static const char *file_of(const usage_store *store, const price_row *row)
{
    return file_display_name(store->files->found.items[row->file].path);
}

static bool is_foreign(const usage_store *store, const price_row *row)
{
    return row->currency != NO_KEY && strcmp(usage_store_text(store, row->currency), "USD") != 0;
}

/* A table may have each price in several currencies. The others count only where it has no dollars.
 */
static bool convert_currencies(usage_store *store, tco_error *err)
{
    bool has_dollars[PRICED_BY_COUNT] = {false};
    for (size_t i = 0; i < store->prices.count; i++) {
        const price_row *row = &store->prices.items[i];
        has_dollars[row->by] = has_dollars[row->by] || !is_foreign(store, row);
    }
    size_t kept = 0;
    for (size_t i = 0; i < store->prices.count; i++) {
        price_row row = store->prices.items[i];
        if (is_foreign(store, &row)) {
            const span code = span_of(usage_store_text(store, row.currency));
            const double usd = currency_usd(store->exchange, code);
            if (has_dollars[row.by]) {
                continue;
            }
            if (isnan(usd)) {
                return currency_fail_rate(code, "the prices are", err) ||
                       fail_at(err, "%s", file_of(store, &row));
            }
            row.effective = decimal_of(decimal_double(row.effective) * usd);
            row.regular = decimal_of(decimal_double(row.regular) * usd);
        }
        store->prices.items[kept++] = row;
    }
    store->prices.count = kept;
    return true;
}

/* An older export has the same window, not yet ended. */
static bool repeats(const price_row *kept, const price_row *row)
{
    return kept->start_ms == row->start_ms &&
           (kept->end_ms == row->end_ms || row->end_ms == INT64_MAX) &&
           decimal_atto(kept->effective) == decimal_atto(row->effective);
}

bool prices_sort_and_check(usage_store *store, tco_error *err)
{
    if (!prices_add_from_rows(store)) {
        return fail_memory(err);
    }
    list_sort(&store->prices, prices_compare);
    if (!convert_currencies(store, err)) {
        return false;
    }
    price_row *rows = store->prices.items;
    size_t kept = 0;
    for (size_t i = 0; i < store->prices.count; i++) {
        const price_row *last = kept > 0 && prices_compare_keys(&rows[kept - 1], &rows[i]) == 0
                                    ? &rows[kept - 1]
                                    : NULL;
        if (rows[i].start_ms == rows[i].end_ms || (last != NULL && repeats(last, &rows[i]))) {
            continue;
        }
        if (last != NULL && last->end_ms > rows[i].start_ms) {
            return fail(err,
                        "%s: line %zu: the price of %.100s from %s overlaps the one in %s, line "
                        "%zu. A SKU has one price at a time, so give only one account's "
                        "list_prices. If one file is of account_prices, put that in its name",
                        file_of(store, &rows[i]), rows[i].line,
                        usage_store_text(store, rows[i].sku), format_time(rows[i].start_ms).text,
                        file_of(store, last), last->line);
        }
        rows[kept++] = rows[i];
    }
    store->prices.count = kept;
    return true;
}

/* The first row whose key is not before `wanted`'s, or with `is_past` the first after it. */
static size_t find_edge(const usage_store *store, const price_row *wanted, bool is_past)
{
    size_t first = 0;
    for (size_t end = store->prices.count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        const int order = prices_compare_keys(&store->prices.items[middle], wanted);
        if (order < 0 || (is_past && order == 0)) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

price_history prices_from(const usage_store *store, size_t first)
{
    const price_row *row = &store->prices.items[first];
    return (price_history){row, find_edge(store, row, true) - first};
}

price_history prices_of(const usage_store *store, priced_by by, uint32_t sku, uint32_t cloud,
                        uint32_t unit)
{
    const price_row tries[] = {{.by = by, .sku = sku, .cloud = cloud, .unit = unit},
                               {.by = by, .sku = sku, .cloud = NO_KEY, .unit = unit},
                               {.by = by, .sku = sku, .cloud = cloud, .unit = NO_KEY},
                               {.by = by, .sku = sku, .cloud = NO_KEY, .unit = NO_KEY}};
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        const size_t first = find_edge(store, &tries[i], false);
        if (first < find_edge(store, &tries[i], true)) {
            return prices_from(store, first);
        }
    }
    return (price_history){NULL, 0};
}
