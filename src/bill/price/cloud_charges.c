/* Rows for the cloud's cost that no usage has, so that it can be grouped as usage is. */
#include <assert.h>

#include "base/text.h"
#include "bill/price/machine_days.h"
#include "bill/read/parsed_row.h"

struct cloud_charge_maker {
    account *billed;
    tco_error *refused;
    uint32_t *workspaces; /* by the text of a job's, pipeline's, warehouse's or cluster's id */
    size_t text_count;    /* before any was added here */
    uint32_t rates;       /* which have no price and no machines */
    LIST(uint32_t) kind_rates;
    parsed_batch batch;
    file_usage made;
};

static const resource_text IDS[] = {RESOURCE_JOB, RESOURCE_PIPELINE, RESOURCE_WAREHOUSE,
                                    RESOURCE_CLUSTER};

static void place(cloud_charge_maker *maker, uint32_t id, uint32_t workspace)
{
    if (id < maker->text_count && maker->workspaces[id] == NO_KEY) {
        maker->workspaces[id] = workspace;
    }
}

/* A cloud's tags seldom name the workspace, without which one job would be listed twice. */
static void find_workspaces(cloud_charge_maker *maker)
{
    const usage_store *store = &maker->billed->store;
    memset(maker->workspaces, UINT8_MAX, maker->text_count * sizeof *maker->workspaces);
    for (size_t i = 0; i < store->kinds.count; i++) {
        const uint32_t *attributes = store->kinds.items[i].attributes;
        place(maker, attributes[ATTRIBUTE_JOB], attributes[ATTRIBUTE_WORKSPACE]);
        place(maker, attributes[ATTRIBUTE_PIPELINE], attributes[ATTRIBUTE_WORKSPACE]);
        place(maker, attributes[ATTRIBUTE_WAREHOUSE], attributes[ATTRIBUTE_WORKSPACE]);
    }
    for (size_t i = 0; i < store->jobs.count; i++) {
        place(maker, store->jobs.items[i].id, store->jobs.items[i].workspace);
    }
    for (uint32_t i = 0; i < store->clusters.count; i++) {
        const char *workspace = usage_store_cluster_workspace(store, i);
        place(maker, usage_store_find_text(store, usage_store_cluster_id(store, i)),
              workspace != NULL ? usage_store_find_text(store, workspace) : NO_KEY);
    }
    for (size_t i = 0; i < store->cloud.resources.count; i++) {
        const uint32_t *texts = store->cloud.resources.items[i].texts;
        for (size_t id = 0; id < COUNT_OF(IDS); id++) {
            place(maker, texts[IDS[id]], texts[RESOURCE_WORKSPACE]);
        }
    }
}

cloud_charge_maker *cloud_charge_maker_open(account *billed, tco_error *refused)
{
    usage_store *store = &billed->store;
    cloud_charge_maker *maker = calloc(1, sizeof *maker);
    if (maker == NULL) {
        return NULL;
    }
    const uint32_t unit = key_add(&store->texts, "DBU", strlen("DBU"));
    maker->billed = billed;
    maker->refused = refused;
    maker->text_count = key_count(&store->texts);
    maker->workspaces = malloc((maker->text_count + 1) * sizeof *maker->workspaces);
    maker->rates = (uint32_t)billed->rates.count;
    const sku_rates none = {.sku_name = NO_KEY,
                            .unit = unit,
                            .node_type = NO_KEY,
                            .cloud = CLOUD_ANY,
                            .where = billed->markets[billed->cloud],
                            .warehouse_size = -1,
                            .dbu_per_hour = NAN,
                            .vm_usd_per_hour = NAN};
    bool ok = unit != NO_KEY && maker->workspaces != NULL && list_add(&billed->rates, none);
    for (size_t kind = 0; ok && kind < store->kinds.count; kind++) {
        ok = list_add(&maker->kind_rates, billed->kind_rates[kind]);
    }
    if (!ok) {
        cloud_charge_maker_free(maker);
        return NULL;
    }
    find_workspaces(maker);
    return maker;
}

static const char *product_of(const cloud_resource *resource, alone_reason reason)
{
    static const char *const products[ALONE_COUNT] = {[ALONE_OTHER_DAYS] = "DAYS_WITHOUT_USAGE",
                                                      [ALONE_IDLE_POOL] = "IDLE_POOLS",
                                                      [ALONE_POOL] = "POOLS",
                                                      [ALONE_SHARED] = "SHARED_BY_WORKSPACES"};
    const uint32_t *texts = resource->texts;
    if (products[reason] != NULL) {
        return products[reason];
    }
    if (reason == ALONE_PLATFORM) {
        return resource->platform == PLATFORM_EMR ? "EMR" : "DATAPROC";
    }
    if (texts[RESOURCE_WAREHOUSE] != NO_KEY || texts[RESOURCE_PIPELINE] != NO_KEY) {
        return texts[RESOURCE_WAREHOUSE] != NO_KEY ? "SQL" : "DLT";
    }
    if (texts[RESOURCE_JOB] != NO_KEY || texts[RESOURCE_CLUSTER] != NO_KEY) {
        return texts[RESOURCE_JOB] != NO_KEY ? "JOBS" : "OTHER_CLUSTERS";
    }
    return "OTHER_DATABRICKS_CHARGES";
}

static span text_of(const usage_store *store, uint32_t text)
{
    return text != NO_KEY ? span_of(usage_store_text(store, text)) : NO_TEXT;
}

/* Databricks names a job's cluster job-JOB-run-RUN, and may add to that. */
static span run_in(span cluster_name)
{
    const char *run =
        name_after(cluster_name.text, "job-") != NULL ? strstr(cluster_name.text, "-run-") : NULL;
    run = run != NULL ? run + strlen("-run-") : "";
    return span_between(run, run + strspn(run, "0123456789"), SPAN_TEXT);
}

static void describe_work(const cloud_charge_maker *maker, const uint32_t *texts,
                          stated_charge *out)
{
    const usage_store *store = &maker->billed->store;
    uint32_t workspace = NO_KEY;
    for (size_t i = 0; workspace == NO_KEY && i < COUNT_OF(IDS); i++) {
        workspace = texts[IDS[i]] != NO_KEY ? maker->workspaces[texts[IDS[i]]] : NO_KEY;
    }
    const span name = text_of(store, texts[RESOURCE_CLUSTER_NAME]);
    out->texts[ATTRIBUTE_WORKSPACE] =
        text_of(store, workspace != NO_KEY ? workspace : texts[RESOURCE_WORKSPACE]);
    out->texts[ATTRIBUTE_JOB] = text_of(store, texts[RESOURCE_JOB]);
    out->texts[ATTRIBUTE_PIPELINE] = text_of(store, texts[RESOURCE_PIPELINE]);
    out->texts[ATTRIBUTE_WAREHOUSE] = text_of(store, texts[RESOURCE_WAREHOUSE]);
    out->texts[ATTRIBUTE_USER] = text_of(store, texts[RESOURCE_CREATOR]);
    out->cluster =
        texts[RESOURCE_WAREHOUSE] == NO_KEY ? text_of(store, texts[RESOURCE_CLUSTER]) : NO_TEXT;
    out->run = run_in(name).length > 0 ? run_in(name) : out->cluster;
    out->run_is_pipeline = texts[RESOURCE_PIPELINE] != NO_KEY && texts[RESOURCE_JOB] == NO_KEY;
    /* The names in Databricks' own tables are whole; a tag's may have been cut or lowered. */
    if (store->charges.count == 0) {
        out->texts[ATTRIBUTE_JOB_NAME] = text_of(store, texts[RESOURCE_JOB_NAME]);
        out->texts[TEXT_CLUSTER_NAME] = run_in(name).length == 0 ? name : NO_TEXT;
    }
}

static stated_charge describe(const cloud_charge_maker *maker, const cloud_charge *of, int32_t day)
{
    const usage_store *store = &maker->billed->store;
    const cloud_resource *resource = &store->cloud.resources.items[of->resource];
    const uint32_t *texts = resource->texts;
    stated_charge out = {.start_ms = (int64_t)day * MS_PER_DAY,
                         .end_ms = ((int64_t)day + 1) * MS_PER_DAY,
                         .day = day};
    out.texts[ATTRIBUTE_SKU] =
        texts[RESOURCE_SKU] != NO_KEY ? text_of(store, texts[RESOURCE_SKU]) : span_of("CLOUD_BILL");
    out.texts[ATTRIBUTE_UNIT] = span_of("DBU");
    out.texts[ATTRIBUTE_PRODUCT] = span_of(product_of(resource, of->reason));
    out.texts[ATTRIBUTE_POOL] = text_of(store, texts[RESOURCE_POOL]);
    for (size_t tag = 0; tag < MAX_TAGS; tag++) {
        out.texts[ATTRIBUTE_TAG + tag] = text_of(store, texts[RESOURCE_TAG + tag]);
    }
    /* A job's cost is that of the runs in the usage. */
    if (of->reason != ALONE_OTHER_DAYS) {
        describe_work(maker, texts, &out);
    }
    return out;
}

bool cloud_charge_add(cloud_charge_maker *maker, cloud_charge next, int32_t day, double dbus)
{
    account *billed = maker->billed;
    usage_store *store = &billed->store;
    const stated_charge stated = describe(maker, &next, day);
    maker->batch.rows.count = maker->batch.bytes.count = maker->made.charges.count = 0;
    parsed_batch_add_charge(&maker->batch, &stated, 0);
    /* It is no row of usage. */
    const uint32_t first_s = store->first_s;
    const uint32_t last_s = store->last_s;
    const size_t rows = store->table_rows[EXPORT_USAGE];
    bool ok =
        !maker->batch.failed && usage_store_add(store, &maker->made, &maker->batch,
                                                maker->batch.rows.items, 0, 0, maker->refused);
    store->first_s = first_s;
    store->last_s = last_s;
    store->table_rows[EXPORT_USAGE] = rows;
    while (ok && maker->kind_rates.count < store->kinds.count) {
        ok = list_add(&maker->kind_rates, maker->rates);
    }
    if (!ok) {
        return false;
    }
    assert(maker->made.charges.count == 1);
    billed->kind_rates = billed->joined.kind_rates = maker->kind_rates.items;
    next.row = maker->made.charges.items[0];
    charge_set_quantity(&next.row, decimal_of(dbus));
    return list_add(&billed->joined.alone, next);
}

void cloud_charge_maker_free(cloud_charge_maker *maker)
{
    if (maker != NULL) {
        maker->billed->joined.kind_rates = maker->kind_rates.items;
        free(maker->workspaces);
        free(maker->batch.rows.items);
        free(maker->batch.bytes.items);
        free(maker->made.charges.items);
    }
    free(maker);
}
