/* Which cloud and region each workspace is in. */
#include "base/error.h"
#include "bill/price/account.h"

/* The region that most shows for one workspace. */
typedef struct {
    double weight;
    const builtin_region *region; /* NULL where nothing shows one */
} shown_region;

typedef struct {
    account *billed;
    key_set pairs; /* a workspace and a region */
    LIST(double) weights;
    shown_region *by_workspace; /* by its text; the last is for usage that names none */
    double by_region[BUILTIN_MAX_NAMES];
} region_votes;

static size_t largest(const double *weights, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = weights[i] > weights[best] ? i : best;
    }
    return best;
}

/* By what the rows say, or else by their node types, or else by the prices or the cloud's bill. */
static cloud_id main_cloud(const account *billed, const double *quantities)
{
    const usage_store *store = &billed->store;
    double weights[CLOUD_ANY + 1] = {0};
    for (uint32_t kind = 0; kind < store->kinds.count; kind++) {
        const char *named = usage_store_attribute(store, kind, ATTRIBUTE_CLOUD);
        weights[named != NULL ? sku_cloud_named(named)
                              : catalog_cloud_with(
                                    billed->request.prices,
                                    usage_store_attribute(store, kind, ATTRIBUTE_NODE_TYPE))] +=
            quantities[kind];
    }
    const bool is_shown = weights[largest(weights, CLOUD_ANY)] > 0;
    for (size_t i = 0; !is_shown && i < store->cloud.resources.count; i++) {
        weights[store->cloud.resources.items[i].cloud]++;
    }
    const cloud_id most = (cloud_id)largest(weights, CLOUD_ANY);
    const cloud_id priced =
        store->prices.count > 0
            ? sku_cloud_named(usage_store_text(store, store->prices.items[0].cloud))
            : CLOUD_ANY;
    return weights[most] > 0 || priced == CLOUD_ANY ? most : priced;
}

cloud_id account_cloud_of(const account *billed, uint32_t kind)
{
    const char *named = usage_store_attribute(&billed->store, kind, ATTRIBUTE_CLOUD);
    return named != NULL ? sku_cloud_named(named) : billed->cloud;
}

static shown_region *shown_for(const region_votes *votes, uint32_t kind)
{
    const usage_store *store = &votes->billed->store;
    return &votes->by_workspace[smaller(store->kinds.items[kind].attributes[ATTRIBUTE_WORKSPACE],
                                        key_count(&store->texts))];
}

static bool vote(region_votes *votes, uint32_t kind, const builtin_region *region, double weight)
{
    if (region == NULL || weight == 0) {
        return true;
    }
    shown_region *shown = shown_for(votes, kind);
    const ptrdiff_t key[] = {shown - votes->by_workspace, region - builtin_regions};
    const uint32_t pair = key_add(&votes->pairs, key, sizeof key);
    if (pair == NO_KEY || (pair == votes->weights.count && !list_add(&votes->weights, 0))) {
        return false;
    }
    votes->by_region[key[1]] += weight;
    weight = votes->weights.items[pair] += weight;
    *shown = weight > shown->weight ? (shown_region){weight, region} : *shown;
    return true;
}

static const builtin_region *region_named(const char *name)
{
    for (size_t i = 0; name != NULL && i < builtin_region_count; i++) {
        if (strcmp(builtin_regions[i].name, name) == 0) {
            return &builtin_regions[i];
        }
    }
    return NULL;
}

/* The cloud's bill has the region of each cluster's machines. */
static bool vote_by_machines(region_votes *votes)
{
    const usage_store *store = &votes->billed->store;
    const size_t count = store->cloud.resources.count;
    const builtin_region **of_cluster =
        calloc(count > 0 ? key_count(&store->texts) + 1 : 1, sizeof(builtin_region *));
    for (size_t i = 0; of_cluster != NULL && i < count; i++) {
        const uint32_t *texts = store->cloud.resources.items[i].texts;
        if (texts[RESOURCE_CLUSTER] != NO_KEY && texts[RESOURCE_INSTANCE_TYPE] != NO_KEY) {
            of_cluster[texts[RESOURCE_CLUSTER]] =
                region_named(usage_store_text(store, texts[RESOURCE_REGION]));
        }
    }
    bool ok = of_cluster != NULL;
    for (size_t i = 0; ok && count > 0 && i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        const char *id = usage_store_cluster_id(store, row->cluster);
        const uint32_t text = id != NULL ? usage_store_find_text(store, id) : NO_KEY;
        ok = text == NO_KEY ||
             vote(votes, row->kind, of_cluster[text], fabs(decimal_double(charge_quantity(row))));
    }
    free((void *)of_cluster);
    return ok;
}

/* Of the SKUs, only those of serverless and SQL Pro name a region. */
static bool count_votes(region_votes *votes, const double *quantities)
{
    const account *billed = votes->billed;
    bool ok = votes->by_workspace != NULL && vote_by_machines(votes);
    for (uint32_t kind = 0; ok && kind < billed->store.kinds.count; kind++) {
        const char *sku = usage_store_attribute(&billed->store, kind, ATTRIBUTE_SKU);
        ok = vote(votes, kind, sku_read(sku, account_cloud_of(billed, kind)).region,
                  quantities[kind]);
    }
    return ok;
}

static bool find_usual_markets(const region_votes *votes, market given, tco_error *err)
{
    account *billed = votes->billed;
    for (cloud_id cloud = 0; cloud < CLOUD_ANY; cloud++) {
        const char *region = NULL;
        double most = 0;
        for (size_t i = 0; i < builtin_region_count; i++) {
            if (builtin_regions[i].cloud == cloud && votes->by_region[i] > most) {
                most = votes->by_region[i];
                region = builtin_regions[i].name;
            }
        }
        billed->region_sources[cloud] =
            cloud == given.cloud ? REGION_GIVEN : (most > 0 ? REGION_FROM_BILL : REGION_DEFAULT);
        if (!catalog_market(billed->request.prices, cloud,
                            cloud == given.cloud ? given.region : region, TIER_PREMIUM,
                            &billed->markets[cloud], err)) {
            return false;
        }
    }
    return true;
}

/* --region is for the workspaces that show none. Where each shows another, it is for all. */
static bool place_kinds(const region_votes *votes, market given, const builtin_region **regions,
                        tco_error *err)
{
    account *billed = votes->billed;
    bool uses_cloud = false;
    billed->region_replaces_all = given.cloud != CLOUD_ANY;
    for (uint32_t kind = 0; kind < billed->store.kinds.count; kind++) {
        const cloud_id cloud = account_cloud_of(billed, kind);
        const builtin_region *shown = shown_for(votes, kind)->region;
        regions[kind] = shown != NULL && shown->cloud == cloud ? shown : NULL;
        uses_cloud = uses_cloud || cloud == given.cloud;
        if (cloud == given.cloud && billed->region_replaces_all) {
            billed->region_replaces_all =
                regions[kind] != NULL && strcmp(regions[kind]->name, given.region) != 0;
        }
    }
    for (uint32_t kind = 0; billed->region_replaces_all && kind < billed->store.kinds.count;
         kind++) {
        regions[kind] = account_cloud_of(billed, kind) == given.cloud ? NULL : regions[kind];
    }
    if (given.cloud != CLOUD_ANY && !uses_cloud && billed->store.kinds.count > 0) {
        return fail(err, "--region: %s is a region of %s, but the usage is on %s", given.region,
                    cloud_labels[given.cloud], cloud_labels[billed->cloud]);
    }
    billed->cloud = given.cloud != CLOUD_ANY ? given.cloud : billed->cloud;
    return true;
}

bool account_find_markets(account *billed, const double *quantities, const builtin_region **regions,
                          tco_error *err)
{
    const account_request *request = &billed->request;
    market given = {.cloud = CLOUD_ANY};
    if (request->region != NULL && !catalog_market(request->prices, request->cloud, request->region,
                                                   TIER_PREMIUM, &given, err)) {
        return fail_at(err, "--region");
    }
    billed->cloud = request->cloud != CLOUD_ANY ? request->cloud : main_cloud(billed, quantities);
    region_votes votes = {.billed = billed,
                          .by_workspace =
                              calloc(key_count(&billed->store.texts) + 1, sizeof(shown_region))};
    const bool ok = (count_votes(&votes, quantities) || fail_memory(err)) &&
                    place_kinds(&votes, given, regions, err) &&
                    find_usual_markets(&votes, given, err);
    key_set_free(&votes.pairs);
    free(votes.weights.items);
    free(votes.by_workspace);
    return ok;
}
