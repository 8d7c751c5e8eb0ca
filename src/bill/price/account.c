#include "bill/price/account.h"

#include "base/error.h"
#include "bill/read/families.h"

/* A total past this could overflow an exact sum. */
static const double MOST_USD = 1e15;

static double highest_price(price_history history)
{
    double highest = 0;
    for (size_t i = 0; i < history.count; i++) {
        highest = fmax(highest, decimal_double(history.windows[i].effective));
    }
    return highest;
}

static bool check_size(const account *billed, const double *quantities, tco_error *err)
{
    double most_usd = 0;
    for (size_t kind = 0; kind < billed->store.kinds.count; kind++) {
        const sku_rates *rates = &billed->rates.items[billed->kind_rates[kind]];
        const price_row *own =
            rates->overlay_price != NULL ? rates->overlay_price : rates->default_price;
        const price_history overlaid = {own, own != NULL};
        most_usd += quantities[kind] *
                    fmax(fmax(highest_price(rates->history), highest_price(rates->account_history)),
                         highest_price(overlaid));
    }
    return most_usd < MOST_USD || fail(err, "the usage costs more than the limit of $10^15. If a "
                                            "spreadsheet dropped its decimal points, export again");
}

bool account_open(account *out, file_list *files, const account_request *request, tco_error *err)
{
    *out = (account){
        .store = {.tags = request->tags, .days = request->days, .exchange = request->exchange},
        .request = *request};
    usage_store *store = &out->store;
    if (!usage_store_read(store, files, request->threads, err) ||
        !prices_sort_and_check(store, err)) {
        return false;
    }
    for (size_t i = 0; i < store->prices.count; i++) {
        out->has_price_file = out->has_price_file || store->prices.items[i].by == PRICED_BY_LIST;
        out->has_account_prices =
            out->has_account_prices || store->prices.items[i].by == PRICED_BY_ACCOUNT;
    }
    out->quotes = node_quoter_make(request->prices);
    out->kind_rates = arena_alloc(&out->memory, store->kinds.count, sizeof *out->kind_rates);
    double *quantities = arena_zeroed(&out->memory, store->kinds.count, sizeof *quantities);
    const builtin_region **regions = (const builtin_region **)arena_alloc(
        &out->memory, store->kinds.count, sizeof(builtin_region *));
    if (regions == NULL || out->quotes == NULL || out->kind_rates == NULL || quantities == NULL) {
        return fail_memory(err);
    }
    for (size_t i = 0; i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        quantities[row->kind] += fabs(decimal_double(charge_quantity(row)));
    }
    return account_find_markets(out, quantities, regions, err) &&
           ((period_find(&out->period, store, &out->memory) && account_find_rates(out, regions)) ||
            fail_memory(err)) &&
           check_size(out, quantities, err) && cloud_join_make(out, err) &&
           ((account_measure_rates(out) && families_find(store)) || fail_memory(err));
}

void account_free(account *billed)
{
    usage_store_free(&billed->store);
    cloud_join_free(&billed->joined);
    free(billed->rates.items);
    node_quoter_free(billed->quotes);
    arena_free(&billed->memory);
}

bool account_check_usage(const account *billed, tco_error *err)
{
    const usage_store *store = &billed->store;
    if (store->table_rows[EXPORT_USAGE] == 0) {
        return fail(err,
                    "the files have no rows of usage or of a cloud's bill. Add an export of "
                    "system.billing.usage, which `tco "
                    "sql usage` prints the query for%s",
                    store->prices.count > 0 ? ". To import prices alone, use `tco prices import`"
                                            : "");
    }
    return store->charges.count > 0 ||
           fail(err, "there is no usage between --since and --until. The files run from %s to %s",
                format_day((int32_t)(store->first_s / SECONDS_PER_DAY)).text,
                format_day((int32_t)((store->last_s - 1) / SECONDS_PER_DAY)).text);
}
