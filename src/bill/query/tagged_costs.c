#include "bill/query/tagged_costs.h"

#include "base/order.h"

/* The machines that one cluster, or one pool, was billed for. */
typedef struct {
    const cloud_resource *dearest;
    atto_sum dearest_usd;
    double hours, dbus;
} machine_mix;

typedef struct {
    double most_usd, most_dbus; /* of any one of its rows */
    double rated_dbus;
} running_sums;

typedef struct {
    const account *billed;
    tagged_costs *out;
    machine_mix *mixes; /* by the text of an id */
    key_set keys, runs;
    LIST(running_sums) sums;
} gathering;

market tagged_costs_market(const account *billed, const cloud_resource *resource)
{
    const cloud_id cloud = resource->cloud != CLOUD_ANY ? resource->cloud : billed->cloud;
    const char *region = usage_store_text(&billed->store, resource->texts[RESOURCE_REGION]);
    market found;
    tco_error unused;
    return region != NULL && catalog_market(billed->request.prices, cloud, region, TIER_PREMIUM,
                                            &found, &unused)
               ? found
               : billed->markets[cloud];
}

static void find_mixes(const gathering *work)
{
    const usage_store *store = &work->billed->store;
    for (size_t i = 0; i < store->cloud.lines.count; i++) {
        const cloud_line *line = &store->cloud.lines.items[i];
        const cloud_resource *resource = &store->cloud.resources.items[line->resource];
        const uint32_t *texts = resource->texts;
        const uint32_t id =
            texts[texts[RESOURCE_CLUSTER] != NO_KEY ? RESOURCE_CLUSTER : RESOURCE_POOL];
        if (line->kind != COST_MACHINES || id == NO_KEY ||
            texts[RESOURCE_INSTANCE_TYPE] == NO_KEY) {
            continue;
        }
        machine_mix *mix = &work->mixes[id];
        const market *where =
            &work->billed
                 ->markets[resource->cloud != CLOUD_ANY ? resource->cloud : work->billed->cloud];
        const char *type = usage_store_text(store, texts[RESOURCE_INSTANCE_TYPE]);
        mix->hours += line->quantity;
        mix->dbus += line->quantity * catalog_find(work->billed->request.prices, where,
                                                   PRICE_DBU_RATE, catalog_item_named(type))
                                          .value;
        if (mix->dearest == NULL || line->usd > mix->dearest_usd) {
            mix->dearest = resource;
            mix->dearest_usd = line->usd;
        }
    }
}

/* NULL where the bill names no type for its machines. */
static const machine_mix *mix_of(const gathering *work, const cloud_resource *resource)
{
    const uint32_t ids[] = {resource->texts[RESOURCE_POOL], resource->texts[RESOURCE_CLUSTER]};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        if (ids[i] != NO_KEY && work->mixes[ids[i]].dearest != NULL) {
            return &work->mixes[ids[i]];
        }
    }
    return NULL;
}

/* NO_KEY when memory runs out. EMR's clusters have no name on the bill, and go by their type. */
static uint32_t group_of(gathering *work, const cloud_charge *alone, const machine_mix *mix)
{
    const usage_store *store = &work->billed->store;
    const cloud_resource *resource = &store->cloud.resources.items[alone->resource];
    const charge_kind *kind = &store->kinds.items[alone->row.kind];
    const uint32_t own = kind->job != NO_KEY ? kind->job : kind->pipeline;
    const bool is_databricks = resource->platform == PLATFORM_DATABRICKS;
    const tagged_cost first = {
        .resource = resource,
        .job = own != NO_KEY ? store->jobs.items[own].family : NO_KEY,
        .cluster = is_databricks && own == NO_KEY ? alone->row.cluster : NO_KEY,
        .name = own == NO_KEY ? resource->texts[RESOURCE_CLUSTER_NAME] : NO_KEY,
        .runs_are_days = is_databricks && own == NO_KEY};
    const bool by_type = !is_databricks && first.name == NO_KEY && mix != NULL;
    const uint32_t key[] = {resource->platform,
                            first.job,
                            first.cluster,
                            first.cluster == NO_KEY ? first.name : NO_KEY,
                            by_type ? mix->dearest->texts[RESOURCE_INSTANCE_TYPE] : NO_KEY,
                            by_type ? mix->dearest->texts[RESOURCE_REGION] : NO_KEY};
    const uint32_t number = key_add(&work->keys, key, sizeof key);
    if (number < work->out->count || number == NO_KEY) {
        return number;
    }
    const bool has_sums = list_add(&work->sums, (running_sums){0, 0, 0});
    return has_sums && list_add(work->out, first) ? number : NO_KEY;
}

static bool add_charge(gathering *work, const cloud_charge *alone)
{
    const usage_store *store = &work->billed->store;
    const cloud_resource *resource = &store->cloud.resources.items[alone->resource];
    const machine_mix *mix = mix_of(work, resource);
    const uint32_t number = group_of(work, alone, mix);
    if (number == NO_KEY) {
        return false;
    }
    tagged_cost *group = &work->out->items[number];
    running_sums *sums = &work->sums.items[number];
    const double dbus = decimal_double(charge_quantity(&alone->row));
    cloud_cost_add(&group->cost, &alone->cost, 1);
    group->dbus += dbus;
    group->databricks_usd += atto_double(alone->databricks_usd);
    if (alone->cost.hours != 0) {
        sums->rated_dbus += mix != NULL ? alone->cost.hours * mix->dbus / mix->hours : NAN;
    }
    if (mix != NULL && alone->cost.machines_usd > sums->most_usd) {
        sums->most_usd = alone->cost.machines_usd;
        group->resource = mix->dearest;
    }
    if (dbus > sums->most_dbus) {
        sums->most_dbus = dbus;
        group->sku = usage_store_text(store, resource->texts[RESOURCE_SKU]);
    }
    /* Serverless work has no cluster to count runs by. */
    group->runs_are_days = group->runs_are_days || alone->row.cluster == NO_KEY;
    const bool by_day = group->cluster != NO_KEY || alone->row.cluster == NO_KEY;
    const uint32_t run[] = {number, by_day ? alone->row.day : NO_KEY,
                            by_day ? NO_KEY : alone->row.run,
                            by_day || alone->row.run != NO_KEY ? NO_KEY : alone->row.cluster};
    const size_t before = key_count(&work->runs);
    const uint32_t place = key_add(&work->runs, run, sizeof run);
    group->runs += place == before;
    return place != NO_KEY;
}

static int compare_costs(const void *one, const void *other)
{
    const tagged_cost *a = one;
    const tagged_cost *b = other;
    const int orders[] = {ORDER_OF(cloud_cost_usd(&b->cost) + b->databricks_usd,
                                   cloud_cost_usd(&a->cost) + a->databricks_usd),
                          ORDER_OF(a->job, b->job), ORDER_OF(a->cluster, b->cluster),
                          ORDER_OF(a->name, b->name)};
    return first_order(orders, COUNT_OF(orders));
}

static bool is_work(const usage_store *store, const cloud_charge *alone)
{
    const charge_kind *kind = &store->kinds.items[alone->row.kind];
    return alone->reason == ALONE_PLATFORM ||
           (store->charges.count == 0 &&
            (alone->reason == ALONE_CLUSTER || alone->reason == ALONE_DATABRICKS) &&
            (kind->job != NO_KEY || kind->pipeline != NO_KEY || alone->row.cluster != NO_KEY));
}

bool tagged_costs_find(tagged_costs *out, const account *billed)
{
    const cloud_join *joined = &billed->joined;
    *out = (tagged_costs){0};
    if (joined->alone.count == 0) {
        return true;
    }
    gathering work = {billed, out, calloc(key_count(&billed->store.texts), sizeof *work.mixes),
                      .keys = {0}};
    bool ok = work.mixes != NULL;
    if (ok) {
        find_mixes(&work);
    }
    for (size_t i = 0; ok && i < joined->alone.count; i++) {
        ok = !is_work(&billed->store, &joined->alone.items[i]) ||
             add_charge(&work, &joined->alone.items[i]);
    }
    for (size_t i = 0; ok && i < work.sums.count; i++) {
        out->items[i].dbu_per_hour = work.sums.items[i].rated_dbus / out->items[i].cost.hours;
    }
    list_sort(out, compare_costs);
    free(work.mixes);
    free(work.sums.items);
    key_set_free(&work.keys);
    key_set_free(&work.runs);
    return ok;
}
