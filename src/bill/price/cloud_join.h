/* The cloud's bill, shared out over Databricks' usage. */
#ifndef BILL_PRICE_CLOUD_JOIN_H
#define BILL_PRICE_CLOUD_JOIN_H

#include "bill/price/cloud_cost.h"
#include "bill/read/usage_store.h"

/* They sum to the bill. */
typedef enum {
    PART_ATTRIBUTED, /* a cluster's, a pool's or a warehouse's */
    PART_SHARED,     /* Databricks' workspaces', but no cluster's */
    PART_UNUSED_COMMITMENTS,
    PART_DATABRICKS,
    PART_UNRELATED,
    PART_COUNT
} cloud_part;

/* Why some cost has no row of usage. */
typedef enum {
    ALONE_CLUSTER,    /* the usage lacks that cluster or warehouse, or that day of it */
    ALONE_OTHER_DAYS, /* before the usage or after it */
    ALONE_PLATFORM,   /* of EMR or Dataproc */
    ALONE_IDLE_POOL,
    ALONE_POOL, /* nothing says who used it */
    ALONE_SHARED,
    ALONE_DATABRICKS, /* its own charges, where no usage was given */
    ALONE_COUNT
} alone_reason;

typedef struct {
    charge row; /* from the resource's tags; only that of ALONE_DATABRICKS has a quantity */
    cloud_cost cost;
    atto_sum databricks_usd;
    uint32_t resource; /* in the cloud's bill */
    alone_reason reason;
} cloud_charge;

/* All zero where no cloud's bill was given. */
typedef struct {
    cloud_cost *costs; /* for each of the store's charges; machines_usd is NaN where not covered */
    LIST(cloud_charge) alone;
    atto_sum parts[PART_COUNT];
    double alone_usd[ALONE_COUNT];
    day_range days;        /* that the cloud's bill has */
    day_range common_days; /* those that the usage has too */
    int32_t day_count;     /* of those, which all `alone_usd` but that of other days is over */
    uint32_t *kind_rates;  /* holds the account's, once kinds were added */
} cloud_join;

struct account;

/* Once the account's rates are found. It adds kinds to the store. */
bool cloud_join_make(struct account *billed, tco_error *err);
void cloud_join_free(cloud_join *joined);

#endif
