/* The steps of the join. The cloud's cost is gathered by owner and day, and each row of usage finds
 * those of its warehouse, cluster or pool. */
#ifndef BILL_PRICE_MACHINE_DAYS_H
#define BILL_PRICE_MACHINE_DAYS_H

#include "bill/price/account.h"

/* What a resource belongs to: the first of these that its tags name. */
typedef enum {
    OWNER_WAREHOUSE,
    OWNER_CLUSTER,
    OWNER_PIPELINE,
    OWNER_JOB,
    OWNER_POOL,
    OWNER_NONE,            /* so the resource stands for itself */
    OWNER_POOLS_OF_A_TYPE, /* where nothing says which pool a cluster was on */
    OWNER_UNBILLED_CLUSTER /* one that only the usage has */
} owner_type;

typedef struct {
    uint32_t type; /* an owner_type */
    uint32_t id;   /* a text; but a resource for OWNER_NONE, and a cluster for the last */
    uint32_t day;
} owner_day;

typedef struct {
    owner_day key;
    uint32_t resource; /* whose tags stand for it; NO_KEY where the cloud billed nothing */
    cloud_cost cost;
    bool has_machines;

    /* Of the usage on it. */
    uint32_t first_hour, last_hour; /* since 1970 */
    uint32_t kind;                  /* of any of its rows */
    double hours;                   /* of nodes; NaN where some are not known */
    double hours_in_last;           /* those of them in `last_hour` */
    double dbus, gross_dbus;        /* the second counts a retraction as more */
} machine_day;

typedef LIST(machine_day) machine_days;

static inline bool machine_day_is_used(const machine_day *day)
{
    return day->dbus > 1e-9 * day->gross_dbus; /* a retraction leaves only rounding */
}

static inline bool machine_day_is_pool(const machine_day *day)
{
    return day->key.type == OWNER_POOL || day->key.type == OWNER_POOLS_OF_A_TYPE;
}

/* The share of the day's cost that its usage bears. The rest of a pool's was idle. */
static inline double machine_day_used_share(const machine_day *day)
{
    if (!machine_day_is_used(day)) {
        return 0;
    }
    return machine_day_is_pool(day) && day->hours < day->cost.hours ? day->hours / day->cost.hours
                                                                    : 1;
}

/* What is known of a text that is an id. */
typedef struct {
    uint32_t pool;          /* of a cluster, as Databricks' own rows on the bill show it */
    uint32_t instance_type; /* of a pool */
    bool is_in_usage;       /* a cluster */
    bool lacks_clusters;    /* a job or a pipeline whose usage does not name them */
} id_facts;

/* Zero all but the first two. */
typedef struct {
    account *billed;
    bool has_usage;   /* or else Databricks' own rows on the bill stand for it */
    bool names_pools; /* something says which pool a cluster was on */
    day_range usage_days;
    key_set keys;
    machine_days days;
    id_facts *ids;
    size_t id_count;
} joining;

/* In this order. Those that can fail are false when memory runs out. */
bool machine_days_open(joining *work);
owner_day machine_days_owner(const joining *work, const cloud_line *line);
bool machine_days_add(joining *work, const cloud_line *line);
/* Gives each row of usage its cost. */
bool machine_days_share_out(joining *work);
void machine_days_free(joining *work);

/* machine_reuse.c: moves cost to the clusters that lost their tag to the next. False when memory
 * runs out. */
bool machine_days_return_reused(machine_days *days, const account *billed);

/* cloud_charges.c: rows for cost that no usage has. */
typedef struct cloud_charge_maker cloud_charge_maker;

/* NULL when memory runs out. `refused` gets the reason where a row's texts cannot be stored. */
cloud_charge_maker *cloud_charge_maker_open(account *billed, tco_error *refused);
/* Adds to the account's `joined.alone`, with a row made from the resource's tags. */
bool cloud_charge_add(cloud_charge_maker *maker, cloud_charge next, int32_t day, double dbus);
void cloud_charge_maker_free(cloud_charge_maker *maker); /* NULL is fine */

#endif
