#include "bill/query/history.h"

#include "base/order.h"
#include "base/text.h"
#include "bill/query/redeploys.h"

/* Other products, such as predictive optimization, bill under the SKUs of jobs too. */
static bool is_spark_work(const usage_store *store, uint32_t kind)
{
    static const char *const products[] = {"JOBS", "DLT", "ALL_PURPOSE", "SQL"};
    const char *product = usage_store_attribute(store, kind, ATTRIBUTE_PRODUCT);
    size_t i = 0;
    while (i < COUNT_OF(products) && text_order(product, products[i]) != 0) {
        i++;
    }
    return i < COUNT_OF(products);
}

option_id history_option_of(const sku_rates *rates)
{
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (option_is(option, TRAIT_WAREHOUSE) &&
            strcmp(option_ids[option], rates->sku.family->item) == 0) {
            return option;
        }
    }
    const option_id on_machines = rates->sku.photon ? OPTION_PHOTON : OPTION_CLASSIC;
    return rates->has_machines ? on_machines : OPTION_SERVERLESS;
}

static uint32_t resource_of(const account *billed, const uint32_t *latest_jobs, const charge *row)
{
    const usage_store *store = &billed->store;
    const charge_kind *kind = &store->kinds.items[row->kind];
    const sku_rates *rates = account_rates_of(billed, row);
    if (!rates->is_dbu || rates->sku.family == NULL) {
        return NO_KEY;
    }
    if (option_is(history_option_of(rates), TRAIT_WAREHOUSE)) {
        const uint32_t id = kind->attributes[ATTRIBUTE_WAREHOUSE];
        return id != NO_KEY ? (uint32_t)(store->jobs.count + store->clusters.count) + id : NO_KEY;
    }
    if (rates->sku.family->compute == COMPUTE_ALL_PURPOSE && rates->has_machines &&
        row->cluster != NO_KEY) {
        return (uint32_t)store->jobs.count + row->cluster;
    }
    const uint32_t own = kind->pipeline != NO_KEY ? kind->pipeline : kind->job;
    const uint32_t of_run = row->run != NO_KEY ? store->run_jobs.items[row->run] : own;
    return of_run != NO_KEY ? latest_jobs[of_run] : NO_KEY;
}

/* A stream's runs are the times between its restarts, so it goes by days. */
static const run_facts *run_of(const run_list *runs, const charge *row)
{
    const uint32_t place = row->run != NO_KEY ? runs->places[row->run] : NO_KEY;
    return place != NO_KEY && !runs->runs.items[place].of_stream ? &runs->runs.items[place] : NULL;
}

static int compare_pieces(const void *one, const void *other)
{
    const history_piece *a = one;
    const history_piece *b = other;
    const int orders[] = {ORDER_OF(a->resource, b->resource), ORDER_OF(a->start_ms, b->start_ms),
                          ORDER_OF((uintptr_t)a->run, (uintptr_t)b->run),
                          ORDER_OF(a->rates_number, b->rates_number), ORDER_OF(a->mode, b->mode)};
    return first_order(orders, COUNT_OF(orders));
}

static bool add_spend(product_spend *spend, account *billed, const charge *row, double usd)
{
    const day_range days = billed->period.whole_days;
    if (spend->daily_usd == NULL) {
        spend->daily_usd =
            arena_zeroed(&billed->memory, (size_t)range_length(days) + 1, sizeof usd);
        for (int32_t day = days.first; spend->daily_usd != NULL && day <= days.last; day++) {
            spend->daily_usd[day - days.first] =
                period_has_whole_day(&billed->period, day) ? 0 : NAN;
        }
    }
    spend->usd += usd;
    if (spend->daily_usd != NULL && range_has(days, row->day)) {
        spend->daily_usd[row->day - days.first] += usd;
    }
    return spend->daily_usd != NULL;
}

typedef struct {
    bool is_spark_work;
    uint8_t mode;
    uint32_t product; /* its place in the list */
} kind_facts;

static uint8_t mode_of(const account *billed, uint32_t kind)
{
    const char *name = usage_store_attribute(&billed->store, kind, ATTRIBUTE_SERVERLESS_MODE);
    const sku_family *family = billed->rates.items[billed->kind_rates[kind]].sku.family;
    if (name == NULL || family == NULL || family->work != WORK_SERVERLESS) {
        return MODE_UNSTATED;
    }
    return name_equal(name, "STANDARD") ? MODE_STANDARD : MODE_PERFORMANCE;
}

/* NULL when memory runs out. */
static kind_facts *find_products(account_spend *spent, const account *billed)
{
    const usage_store *store = &billed->store;
    kind_facts *kinds = calloc(store->kinds.count + 1, sizeof *kinds);
    key_set products = {0};
    bool ok = kinds != NULL;
    for (uint32_t kind = 0; ok && kind < store->kinds.count; kind++) {
        const uint32_t product = store->kinds.items[kind].attributes[ATTRIBUTE_PRODUCT];
        const uint32_t place = key_add(&products, &product, sizeof product);
        kinds[kind] = (kind_facts){is_spark_work(store, kind), mode_of(billed, kind), place};
        ok = place != NO_KEY && (place < spent->products.count ||
                                 list_add(&spent->products, (product_spend){.product = product}));
    }
    key_set_free(&products);
    if (!ok) {
        free(kinds);
    }
    return ok ? kinds : NULL;
}

bool history_has_whole_day(const account *billed, cloud_id cloud, int32_t day)
{
    const cloud_bill *bill = &billed->store.cloud;
    const int64_t start_s = (int64_t)day * SECONDS_PER_DAY;
    return period_has_whole_day(&billed->period, day) && bill->first_s[cloud] <= start_s &&
           bill->last_s[cloud] >= start_s + SECONDS_PER_DAY;
}

void history_add_machines(machine_spend *sum, const account *billed, const history_piece *piece)
{
    const sku_rates *rates = &billed->rates.items[piece->rates_number];
    const covered_usage covered = piece->covered != NULL ? *piece->covered : (covered_usage){0};
    const double estimated_usd =
        (atto_double(piece->dbus) - covered.dbus) / rates->dbu_per_hour * rates->vm_usd_per_hour;
    sum->billed_usd += cloud_cost_usd(&covered.cost);
    sum->estimated_usd += rates->has_machines && !isnan(estimated_usd) ? estimated_usd : 0;
}

static bool add_row(history_piece *piece, account *billed, const charge *row)
{
    const sku_rates *rates = account_rates_of(billed, row);
    const cloud_cost *cost = charge_paid_cost(billed, row);
    const double dbus = decimal_double(charge_quantity(row));
    piece->dbus += decimal_atto(charge_quantity(row));
    piece->runs_begun += row->runs_begun;
    piece->span_hours += (float)copysign((row->end_s - row->start_s) / 3600.0, dbus);
    piece->is_cut =
        piece->is_cut || cost == NULL || !history_has_whole_day(billed, rates->cloud, row->day);
    if (cost != NULL && piece->covered == NULL) {
        piece->covered = arena_zeroed(&billed->memory, 1, sizeof *piece->covered);
    }
    if (cost != NULL && piece->covered != NULL) {
        cloud_cost_add(&piece->covered->cost, cost, 1);
        piece->covered->dbus += dbus;
    }
    return cost == NULL || piece->covered != NULL;
}

bool history_find(history_pieces *out, account_spend *spent, account *billed,
                  const double *unit_usd, const run_list *runs)
{
    *spent = (account_spend){0};
    const usage_store *store = &billed->store;
    key_set keys = {0};
    kind_facts *kinds = find_products(spent, billed);
    uint32_t *latest_jobs = redeploys_find(store);
    bool ok = kinds != NULL && latest_jobs != NULL;
    for (size_t i = 0; ok && i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        const uint32_t resource =
            kinds[row->kind].is_spark_work ? resource_of(billed, latest_jobs, row) : NO_KEY;
        const double usd =
            decimal_double(charge_quantity(row)) * unit_usd[billed->kind_rates[row->kind]];
        const run_facts *run = resource < store->jobs.count ? run_of(runs, row) : NULL;
        history_piece next = {.resource = resource,
                              .rates_number = billed->kind_rates[row->kind],
                              .start_ms =
                                  run != NULL ? run->start_ms : (int64_t)row->day * MS_PER_DAY,
                              .run = run,
                              .cluster = row->cluster,
                              .kind = row->kind,
                              .mode = kinds[row->kind].mode};
        if (resource == NO_KEY) {
            product_spend *own = &spent->products.items[kinds[row->kind].product];
            covered_usage covered = {0};
            next.covered = &covered;
            ok = add_row(&next, billed, row) && add_spend(own, billed, row, usd);
            history_add_machines(&own->machines, billed, &next);
            continue;
        }
        const uint32_t key[] = {resource, next.rates_number, run != NULL ? row->run : NO_KEY,
                                (run != NULL ? 0U : row->day) * MODE_COUNT + next.mode};
        const uint32_t number = key_add(&keys, key, sizeof key);
        ok = number != NO_KEY && (number < out->count || list_add(out, next)) &&
             add_row(&out->items[number], billed, row);
    }
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++) {
        out->items[kept] = out->items[i];
        kept += out->items[i].dbus != 0;
    }
    out->count = kept;
    key_set_free(&keys);
    free(kinds);
    free(latest_jobs);
    list_sort(out, compare_pieces);
    return ok;
}
