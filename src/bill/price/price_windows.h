/* The rows of list_prices and account_prices, as windows of time that never overlap. */
#ifndef BILL_PRICE_PRICE_WINDOWS_H
#define BILL_PRICE_PRICE_WINDOWS_H

#include "bill/read/usage_store.h"

/* One SKU's prices from one table, the oldest first. */
typedef struct {
    const price_row *windows;
    size_t count;
} price_history;

/* Sorts the store's prices, drops repeats, and refuses overlaps and other currencies. */
bool prices_sort_and_check(usage_store *store, tco_error *err);
/* The history that starts with this row of the settled prices. */
price_history prices_from(const usage_store *store, size_t first);
/* By texts. A price without a cloud or a unit holds for any. */
price_history prices_of(const usage_store *store, priced_by by, uint32_t sku, uint32_t cloud,
                        uint32_t unit);

/* NULL where none is in force. A window has its start and not its end. */
static inline const price_row *prices_at(price_history history, int64_t ms)
{
    size_t after = 0; /* the first that starts later */
    for (size_t end = history.count; after < end;) {
        const size_t middle = after + (end - after) / 2;
        if (history.windows[middle].start_ms <= ms) {
            after = middle + 1;
        } else {
            end = middle;
        }
    }
    return after > 0 && ms < history.windows[after - 1].end_ms ? &history.windows[after - 1] : NULL;
}

/* By their source, SKU, cloud and unit; and the second by their times too. */
int prices_compare_keys(const price_row *a, const price_row *b);
int prices_compare(const void *one, const void *other);
/* row_prices.c: for each source that has no table of its own. False when memory runs out. */
bool prices_add_from_rows(usage_store *store);

#endif
