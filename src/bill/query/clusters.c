#include "bill/query/clusters.h"

#include <assert.h>

#include <stdio.h>

#include "base/order.h"

static bool is_all_purpose(const sku_rates *rates)
{
    return rates->has_machines && rates->sku.family->compute == COMPUTE_ALL_PURPOSE;
}

static bool make_job_rates_for(account *billed, const sku_rates *own, const char *ending,
                               sku_rates *out)
{
    char name[sizeof(short_text)];
    (void)snprintf(name, sizeof name, "%.*s_JOBS_COMPUTE%s", (int)strlen(tier_names[own->sku.tier]),
                   usage_store_text(&billed->store, own->sku_name), ending);
    return sku_rates_on(billed, name, own, out);
}

/* Photon costs no more a DBU, so the plain SKU serves where a table of prices lacks Photon's. */
static bool make_job_rates(account *billed, const sku_rates *own, sku_rates *out)
{
    sku_rates photon = {.history.count = 0};
    if (!make_job_rates_for(billed, own, "", out) ||
        (own->sku.photon && !make_job_rates_for(billed, own, "_(PHOTON)", &photon))) {
        return false;
    }
    if (photon.history.count > 0 && photon.history.windows->by == PRICED_BY_LIST) {
        out->history = photon.history;
    }
    if (photon.account_history.count > 0) {
        out->account_history = photon.account_history;
    }
    return true;
}

/* Photon emits more DBUs on job compute than on all-purpose compute. */
static double job_dbus_per_dbu(const account *billed, const sku_rates *own,
                               const sku_rates *on_jobs)
{
    if (!own->sku.photon || !isnan(own->dbu_per_hour + on_jobs->dbu_per_hour)) {
        return own->sku.photon ? on_jobs->dbu_per_hour / own->dbu_per_hour : 1;
    }
    const catalog *prices = billed->request.prices;
    const market *where = &own->where;
    return catalog_find(prices, where, PRICE_PHOTON_MULTIPLIER,
                        catalog_item_named(on_jobs->sku.family->item))
               .value /
           catalog_find(prices, where, PRICE_PHOTON_MULTIPLIER,
                        catalog_item_named(own->sku.family->item))
               .value;
}

bool all_purpose_find(all_purpose_clusters *out, account *billed)
{
    const usage_store *store = &billed->store;
    sku_rates *on_jobs = arena_alloc(&billed->memory, billed->rates.count, sizeof *on_jobs);
    uint32_t *places = arena_zeroed(&billed->memory, store->clusters.count + 1, sizeof *places);
    bool ok = on_jobs != NULL && places != NULL;
    for (size_t i = 0; ok && i < billed->rates.count; i++) {
        ok = !is_all_purpose(&billed->rates.items[i]) ||
             make_job_rates(billed, &billed->rates.items[i], &on_jobs[i]);
    }
    for (size_t i = 0; ok && i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        const sku_rates *own = account_rates_of(billed, row);
        uint32_t *place = &places[row->cluster != NO_KEY ? row->cluster : store->clusters.count];
        if (!is_all_purpose(own)) {
            continue;
        }
        if (*place == 0) {
            const named_cost cluster = named_cost_of_cluster(store, row->cluster, 0);
            if (!list_add(out, (all_purpose_cluster){cluster, 0, 0, 0})) {
                return false;
            }
            *place = (uint32_t)out->count;
        }
        all_purpose_cluster *sum = &out->items[*place - 1];
        const sku_rates *moved = &on_jobs[billed->kind_rates[row->kind]];
        const double job_dbus =
            decimal_double(charge_quantity(row)) * job_dbus_per_dbu(billed, own, moved);
        sum->cluster.usd += charge_net_usd(billed, row);
        sum->dbus += decimal_double(charge_quantity(row));
        sum->job_dbus += job_dbus;
        sum->job_usd += pricing_net_usd(billed, charge_prices(moved, row).paid, job_dbus);
    }
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++) {
        out->items[kept] = out->items[i];
        kept += fabs(out->items[i].dbus) > 1e-9;
    }
    out->count = kept;
    list_sort(out, named_cost_order);
    return ok;
}

static int compare_loads(const void *one, const void *other)
{
    const int order = (((const cluster_load *)other)->busy < LOW_CPU_SHARE) -
                      (((const cluster_load *)one)->busy < LOW_CPU_SHARE);
    return order != 0 ? order : named_cost_order(one, other);
}

static cluster_load load_of(const usage_store *store, uint32_t cluster)
{
    const double whole = 1e8; /* millionths of a percent */
    const node_load *driver = &store->loads.items[store->clusters.items[cluster].load];
    assert(driver[0].minutes + driver[1].minutes > 0);
    const node_load *working = driver[1].minutes > 0 ? &driver[1] : driver;
    return (cluster_load){named_cost_of_cluster(store, cluster, NAN),
                          NAN,
                          driver->minutes,
                          driver[1].minutes,
                          (double)working->busy / (double)working->minutes / whole,
                          working->memory_minutes > 0
                              ? (double)working->memory / (double)working->memory_minutes / whole
                              : NAN};
}

bool cluster_loads_find(cluster_loads *out, const account *billed)
{
    const usage_store *store = &billed->store;
    const size_t count = store->loads.count / 2;
    bool *has_usage = calloc(count + 1, sizeof *has_usage);
    if (has_usage == NULL || !list_reserve(out, count)) {
        free(has_usage);
        return false;
    }
    out->count = count;
    for (uint32_t cluster = 0; cluster < store->clusters.count; cluster++) {
        if (store->clusters.items[cluster].load != NO_KEY) {
            out->items[store->clusters.items[cluster].load / 2] = load_of(store, cluster);
        }
    }
    for (size_t i = 0; i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        const uint32_t first =
            row->cluster != NO_KEY ? store->clusters.items[row->cluster].load : NO_KEY;
        if (first == NO_KEY) {
            continue;
        }
        cluster_load *sum = &out->items[first / 2];
        const charge_kind *kind = &store->kinds.items[row->kind];
        const uint32_t job = kind->is_shared_out ? NO_KEY : kind->job;
        sum->cluster.usd =
            (has_usage[first / 2] ? sum->cluster.usd : 0) + charge_net_usd(billed, row);
        const cloud_cost *paid = charge_paid_cost(billed, row);
        sum->machines_usd =
            (has_usage[first / 2] ? sum->machines_usd : 0) +
            (paid != NULL ? paid->machines_usd
                          : pricing_machines_net_usd(
                                billed, charge_machines_usd(account_rates_of(billed, row), row)));
        sum->cluster.name = job != NO_KEY ? usage_store_text(store, store->jobs.items[job].name)
                                          : sum->cluster.name;
        has_usage[first / 2] = true;
    }
    free(has_usage);
    list_sort(out, compare_loads);
    return true;
}
