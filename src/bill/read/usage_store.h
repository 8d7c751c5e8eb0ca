/* All that was read from an account's exports. Things refer to each other by number, and NO_KEY
 * stands for none. */
#ifndef BILL_READ_USAGE_STORE_H
#define BILL_READ_USAGE_STORE_H

#include "base/buffer.h"
#include "base/currency.h"
#include "base/order.h"
#include "bill/cloud/cloud_bill.h"
#include "bill/read/charge.h"
#include "bill/read/warnings.h"
#include "catalog/price.h"
#include "io/files.h"
#include "io/key_set.h"

/* What the rows of an export are. */
typedef enum {
    EXPORT_USAGE,
    EXPORT_PRICES,
    EXPORT_UNUSED, /* a table that has nothing for tco */
    EXPORT_RUNS,
    EXPORT_JOBS,
    EXPORT_NODES,
    EXPORT_QUERIES,
    EXPORT_TASKS,
    EXPORT_CLUSTERS,
    EXPORT_WAREHOUSES,
    EXPORT_NONE
} export_kind;

/* A job or a pipeline. */
typedef struct {
    uint32_t workspace, id, name; /* texts */
    int64_t named_ms;             /* the latest name wins */
    uint32_t family;              /* the first of the one-time jobs of its activity; else itself */
    bool is_pipeline, deleted, submitted;
    bool has_siblings; /* it is the first of a family of several */
    bool is_listed;    /* in the table of jobs */
} billed_job;

/* Where a price is from. Each wins over those before it. */
typedef enum {
    PRICED_BY_CATALOG,
    PRICED_BY_LIST,    /* system.billing.list_prices */
    PRICED_BY_ACCOUNT, /* system.billing.account_prices */
    PRICED_BY_OVERLAY,
    PRICED_BY_COUNT
} priced_by;

typedef struct {
    uint32_t sku, cloud, unit, currency; /* texts */
    int64_t start_ms, end_ms;            /* INT64_MAX while it holds */
    decimal effective, regular;
    priced_by by;
    bool negotiated; /* no discount comes off it */
    bool is_of_row;  /* so its times are those of the first and the last row that had it */
    uint32_t file;
    size_t line;
} price_row;

typedef enum { END_NONE, END_SUCCEEDED, END_FAILED, END_CANCELLED, END_SKIPPED } run_end;

typedef struct {
    int64_t start_ms, end_ms;
    uint32_t run;
    run_end end;
} run_slice;

typedef struct {
    int64_t start_ms, end_ms;
    uint32_t run, cluster;
} cluster_use;

typedef struct {
    int64_t start_ms, end_ms;
    double task_ms;
    float read_gib, written_gib, spilled_gib, shuffled_gib;
    float read_files, pruned_files;      /* NaN where the export lacks them */
    uint32_t workspace, warehouse, user; /* texts */
    uint32_t run;                        /* that it is billed to, where it was on no warehouse */
} statement;

/* Sums over a cluster's node-minutes, in millionths of a percent. */
typedef struct {
    int64_t minutes, busy, memory, memory_minutes;
    int64_t received_mib, sent_mib; /* over the network */
    int64_t first_ms, last_ms;      /* the starts of its first and last minute */
    uint32_t node_type;             /* a text */
    bool has_other_types;
} node_load;

typedef struct {
    uint32_t name;    /* a text */
    uint32_t load;    /* its driver's in `loads`, and then its workers' */
    int64_t named_ms; /* the latest name wins */
} cluster_facts;

typedef struct {
    uint32_t name, size; /* texts */
    int64_t named_ms;
} warehouse_facts;

enum { RUN_OWNER_BYTES = sizeof(uint64_t) };

typedef struct {
    tag_keys tags;
    day_range days;                 /* rows outside it are left out */
    const exchange_rates *exchange; /* lent; may be NULL */

    key_set texts;
    key_set kind_keys, job_keys;
    key_set run_keys;       /* a hash of its job's texts, a NUL and the id */
    key_set cluster_keys;   /* the workspace, a NUL and the id */
    key_set statement_keys; /* the id */
    key_set minute_keys;    /* an instance and a stretch of 64 minutes */
    key_set warehouse_keys; /* the text of the id */
    key_set row_price_keys; /* a SKU, a price and a day */
    LIST(charge_kind) kinds;
    LIST(billed_job) jobs;
    LIST(uint32_t) run_jobs;
    LIST(cluster_facts) clusters;
    LIST(uint64_t) minutes_seen;
    LIST(node_load) loads;
    charge_list charges;
    LIST(price_row) prices, row_prices;
    LIST(warehouse_facts) warehouses;
    LIST(cluster_use) cluster_uses;
    LIST(run_slice) slices;
    LIST(statement) statements;
    cloud_bill cloud;

    size_t table_rows[EXPORT_NONE]; /* as read */
    size_t usage_rows, duplicates;  /* within `days`; the first has the second */
    uint32_t first_s, last_s;       /* of all usage, whatever `days` is */
    detail_set details;             /* those that every file of usage has, as far as is known */
    const file_list *files;         /* lent */
    bool is_unmatched[EXPORT_NONE]; /* the table shares no workspace with the usage */
    bill_warnings warnings;
} usage_store;

/* `store` comes zeroed but for `tags`, `days` and `exchange`. Free it whether or not this succeeds.
 */
bool usage_store_read(usage_store *store, file_list *files, size_t threads, tco_error *err);
void usage_store_free(usage_store *store);
/* For whatever matches the usage with this table. Fails where it was given and their ids differ. */
bool usage_store_check_match(const usage_store *store, export_kind which, tco_error *err);

/* NULL for NO_KEY. */
static inline const char *usage_store_text(const usage_store *store, uint32_t text)
{
    return text != NO_KEY ? key_bytes(&store->texts, text) : NULL;
}

static inline const char *usage_store_attribute(const usage_store *store, uint32_t kind,
                                                attribute_id attribute)
{
    return usage_store_text(store, store->kinds.items[kind].attributes[attribute]);
}

static inline uint32_t usage_store_find_text(const usage_store *store, const char *text)
{
    return key_find(&store->texts, text, strlen(text));
}

/* `id` is a text. One that the table of warehouses lacks has no name and no size. */
warehouse_facts usage_store_warehouse(const usage_store *store, uint32_t id);
const char *usage_store_run_id(const usage_store *store, uint32_t run);
const char *usage_store_cluster_id(const usage_store *store, uint32_t cluster);
const char *usage_store_cluster_workspace(const usage_store *store, uint32_t cluster);

#endif
