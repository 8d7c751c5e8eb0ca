#include "evidence/usage/account.h"

#include "base/error.h"
#include "base/text.h"

/* A total past this could overflow an exact sum. */
static const double MOST_USD = 1e15;

static size_t largest(const double *weights, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = weights[i] > weights[best] ? i : best;
    }
    return best;
}

/* By what the rows say, or else by their node types, or else by the prices. */
static cloud_id main_cloud(const account *billed, const double *quantities)
{
    const ledger *book = &billed->book;
    double weights[CLOUD_ANY + 1] = {0};
    for (uint32_t kind = 0; kind < book->kinds.count; kind++) {
        const char *named = kind_text(book, kind, FACET_CLOUD);
        weights[named != NULL ? cloud_named(named)
                              : catalog_cloud_with(billed->request.prices,
                                                   kind_text(book, kind, FACET_NODE_TYPE))] +=
            quantities[kind];
    }
    const cloud_id most = (cloud_id)largest(weights, CLOUD_ANY);
    const cloud_id priced = book->prices.count > 0
                                ? cloud_named(ledger_text(book, book->prices.items[0].cloud))
                                : CLOUD_ANY;
    return weights[most] > 0 || priced == CLOUD_ANY ? most : priced;
}

static cloud_id cloud_of_kind(const account *billed, uint32_t kind)
{
    const char *named = kind_text(&billed->book, kind, FACET_CLOUD);
    return named != NULL ? cloud_named(named) : billed->cloud;
}

/* Only the SKUs of serverless and SQL Pro say where a workspace is. */
static bool find_homes(account *billed, const double *quantities, tco_error *err)
{
    const ledger *book = &billed->book;
    const account_request *request = &billed->request;
    market given = {.cloud = CLOUD_ANY};
    if (request->region != NULL && !catalog_market(request->prices, request->cloud, request->region,
                                                   TIER_PREMIUM, &given, err)) {
        return fail_at(err, "--region");
    }
    billed->cloud = request->cloud != CLOUD_ANY ? request->cloud : main_cloud(billed, quantities);
    double weights[CLOUD_ANY + 1][BUILTIN_MAX_NAMES] = {{0}};
    bool used[CLOUD_ANY + 1] = {[CLOUD_ANY] = true};
    for (uint32_t kind = 0; kind < book->kinds.count; kind++) {
        const cloud_id cloud = cloud_of_kind(billed, kind);
        const builtin_region *region = sku_read(kind_text(book, kind, FACET_SKU), cloud).region;
        weights[cloud][region != NULL ? region - builtin_regions : 0] +=
            region != NULL ? quantities[kind] : 0;
        used[cloud] = true;
    }
    if (!used[given.cloud] && book->kinds.count > 0) {
        return fail(err, "--region: %s is a region of %s, but the usage is on %s", given.region,
                    cloud_names[given.cloud], cloud_names[billed->cloud]);
    }
    billed->cloud = given.cloud != CLOUD_ANY ? given.cloud : billed->cloud;
    for (cloud_id cloud = 0; cloud < CLOUD_ANY; cloud++) {
        const size_t most = largest(weights[cloud], builtin_region_count);
        const bool shown = weights[cloud][most] > 0;
        billed->home_bases[cloud] =
            cloud == given.cloud ? REGION_GIVEN : (shown ? REGION_FROM_SKUS : REGION_DEFAULT);
        const char *region =
            cloud == given.cloud ? given.region : (shown ? builtin_regions[most].name : NULL);
        if (!catalog_market(request->prices, cloud, region, TIER_PREMIUM, &billed->homes[cloud],
                            err)) {
            return false;
        }
    }
    return true;
}

static bool take_catalog_price(account *billed, tariff *rates)
{
    market where;
    const price listed =
        rates->is_dbu && rates->sku.family != NULL &&
                sku_market(billed->request.prices, &rates->sku, rates->cloud, &where)
            ? catalog_find(billed->request.prices, &where, PRICE_USD_PER_DBU,
                           catalog_item_named(rates->sku.family->item))
            : (price){.value = NAN};
    price_row *always =
        listed.origin != NULL ? arena_alloc(&billed->memory, 1, sizeof *always) : NULL;
    if (always == NULL) {
        return listed.origin == NULL;
    }
    *always = (price_row){.end_ms = INT64_MAX,
                          .effective = decimal_of(listed.value),
                          .regular = decimal_of(listed.value)};
    rates->history = (price_history){always, 1};
    const char *as_of = listed.origin->layer == 0 ? listed.origin->as_of : NULL;
    billed->has_own_prices = billed->has_own_prices || listed.origin->layer > 0;
    billed->oldest_price =
        text_order(as_of, billed->oldest_price) < 0 ? as_of : billed->oldest_price;
    billed->newest_price =
        billed->newest_price == NULL || (as_of != NULL && strcmp(as_of, billed->newest_price) > 0)
            ? as_of
            : billed->newest_price;
    return true;
}

static uint32_t text_of_cloud(const ledger *book, cloud_id cloud)
{
    static const char *const codes[] = {"AWS", "AZURE", "GCP", ""};
    return ledger_find_text(book, codes[cloud]);
}

bool tariff_make(account *billed, const char *sku_name, uint32_t unit, uint32_t node_type,
                 cloud_id cloud, bool photon, tariff *out)
{
    const ledger *book = &billed->book;
    *out = (tariff){ledger_find_text(book, sku_name),
                    unit,
                    node_type,
                    cloud,
                    sku_read(sku_name, cloud),
                    {NULL, 0},
                    strcmp(ledger_text(book, unit), "DBU") == 0,
                    false,
                    NAN,
                    NAN,
                    0};
    out->has_machines =
        out->is_dbu && out->sku.family != NULL && out->sku.family->work == WORK_CLASSIC;
    out->sku.photon = out->has_machines && (out->sku.photon || photon);
    if (out->has_machines && node_type != NO_KEY && cloud != CLOUD_ANY) {
        const char *type = ledger_text(book, node_type);
        for (uint64_t seed = 0; seed < 3; seed++) {
            out->node_mark |= UINT64_C(1) << hash_bytes(type, strlen(type), seed) % 64;
        }
        const node_rates hourly =
            node_rates_of(billed->quotes, &billed->homes[cloud], &out->sku, type);
        out->dbu_per_hour = hourly.dbu_per_hour;
        out->vm_usd_per_hour = hourly.vm_usd_per_hour;
    }
    if (billed->has_price_file) {
        out->history = prices_of(book, out->sku_name, text_of_cloud(book, cloud), unit);
        return true;
    }
    return take_catalog_price(billed, out);
}

static bool add_tariffs(account *billed)
{
    ledger *book = &billed->book;
    key_set keys = {0};
    bool ok = true;
    for (uint32_t kind = 0; ok && kind < book->kinds.count; kind++) {
        uint32_t *facets = book->kinds.items[kind].facets;
        const cloud_id cloud = cloud_of_kind(billed, kind);
        const uint32_t key[] = {facets[FACET_SKU], facets[FACET_UNIT], facets[FACET_NODE_TYPE],
                                facets[FACET_PHOTON], cloud};
        const uint32_t number = billed->kind_tariffs[kind] = key_add(&keys, key, sizeof key);
        tariff rates;
        ok = number != NO_KEY && (number < billed->tariffs.count ||
                                  (tariff_make(billed, kind_text(book, kind, FACET_SKU), key[1],
                                               key[2], cloud, key[3] != NO_KEY, &rates) &&
                                   list_add(&billed->tariffs, rates)));
        billed->cloud_is_assumed = billed->cloud_is_assumed || (facets[FACET_CLOUD] == NO_KEY &&
                                                                billed->request.cloud == CLOUD_ANY);
        /* Older exports name no product. */
        const sku_family *family = ok ? billed->tariffs.items[number].sku.family : NULL;
        if (family != NULL && facets[FACET_PRODUCT] == NO_KEY) {
            facets[FACET_PRODUCT] = key_add(&book->texts, family->product, strlen(family->product));
        }
    }
    key_set_free(&keys);
    return ok;
}

static bool check_size(const account *billed, const double *quantities, tco_error *err)
{
    double most_usd = 0;
    for (size_t kind = 0; kind < billed->book.kinds.count; kind++) {
        const price_history history = billed->tariffs.items[billed->kind_tariffs[kind]].history;
        for (size_t i = 0; i < history.count; i++) {
            most_usd += quantities[kind] * decimal_double(history.windows[i].effective);
        }
    }
    return most_usd < MOST_USD || fail(err, "the usage costs more than the limit of $10^15; did a "
                                            "spreadsheet drop its decimal points?");
}

bool account_open(account *out, file_list *files, const account_request *request, tco_error *err)
{
    *out = (account){.book = {.tags = request->tags, .days = request->days}, .request = *request};
    ledger *book = &out->book;
    if (!ledger_read(book, files, request->threads, err) || !prices_settle(book, err)) {
        return false;
    }
    out->has_price_file = book->table_rows[TABLE_PRICES] > 0;
    out->quotes = node_quoter_make(request->prices);
    out->kind_tariffs = arena_alloc(&out->memory, book->kinds.count, sizeof *out->kind_tariffs);
    double *quantities = arena_zeroed(&out->memory, book->kinds.count, sizeof *quantities);
    if (out->quotes == NULL || out->kind_tariffs == NULL || quantities == NULL) {
        return fail_memory(err);
    }
    for (size_t i = 0; i < book->rows.count; i++) {
        const usage_row *row = &book->rows.items[i];
        quantities[row->kind] += fabs(decimal_double(row->quantity));
    }
    return find_homes(out, quantities, err) &&
           ((period_find(&out->period, book, &out->memory) && add_tariffs(out)) ||
            fail_memory(err)) &&
           check_size(out, quantities, err);
}

void account_free(account *billed)
{
    ledger_free(&billed->book);
    free(billed->tariffs.items);
    node_quoter_free(billed->quotes);
    arena_free(&billed->memory);
}

bool account_check_usage(const account *billed, tco_error *err)
{
    const ledger *book = &billed->book;
    if (book->table_rows[TABLE_USAGE] + book->table_rows[TABLE_LEGACY] == 0) {
        return fail(err,
                    "the files have no usage; add an export of system.billing.usage, as from `tco "
                    "sql usage`%s",
                    billed->has_price_file ? ". For prices alone there is `tco prices import`"
                                           : "");
    }
    return book->rows.count > 0 ||
           fail(err, "no usage is within --since and --until; the files run from %s to %s",
                format_day((int32_t)(book->first_s / SECONDS_PER_DAY)).text,
                format_day((int32_t)((book->last_s - 1) / SECONDS_PER_DAY)).text);
}
