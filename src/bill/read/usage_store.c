#include "bill/read/usage_store.h"

void usage_store_free(usage_store *store)
{
    key_set *const sets[] = {&store->texts,       &store->kind_keys,      &store->job_keys,
                             &store->run_keys,    &store->cluster_keys,   &store->statement_keys,
                             &store->minute_keys, &store->warehouse_keys, &store->row_price_keys};
    void *const lists[] = {
        store->kinds.items,       store->jobs.items,         store->run_jobs.items,
        store->clusters.items,    store->minutes_seen.items, store->loads.items,
        store->charges.items,     store->prices.items,       store->slices.items,
        store->statements.items,  store->warnings.items,     store->cloud.resources.items,
        store->cloud.lines.items, store->row_prices.items,   store->warehouses.items,
        store->cluster_uses.items};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        key_set_free(sets[i]);
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        free(lists[i]);
    }
}

warehouse_facts usage_store_warehouse(const usage_store *store, uint32_t id)
{
    const uint32_t number = key_find(&store->warehouse_keys, &id, sizeof id);
    return number != NO_KEY ? store->warehouses.items[number]
                            : (warehouse_facts){NO_KEY, NO_KEY, 0};
}

static const char *part_of(const char *key, size_t part)
{
    for (; part > 0; part--) {
        key += strlen(key) + 1;
    }
    return *key != '\0' ? key : NULL;
}

const char *usage_store_run_id(const usage_store *store, uint32_t run)
{
    return run != NO_KEY ? part_of(key_bytes(&store->run_keys, run) + RUN_OWNER_BYTES, 1) : NULL;
}

const char *usage_store_cluster_id(const usage_store *store, uint32_t cluster)
{
    return cluster != NO_KEY ? part_of(key_bytes(&store->cluster_keys, cluster), 1) : NULL;
}

const char *usage_store_cluster_workspace(const usage_store *store, uint32_t cluster)
{
    return cluster != NO_KEY ? part_of(key_bytes(&store->cluster_keys, cluster), 0) : NULL;
}
