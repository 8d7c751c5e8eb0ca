#include "bill/price/machine_days.h"

#include "bill/price/pricing.h"

/* The days that a row of usage was on; NO_KEY for none. */
typedef struct {
    uint32_t own, pool;
} days_of_row;

static const resource_text owner_ids[OWNER_NONE] = {RESOURCE_WAREHOUSE, RESOURCE_CLUSTER,
                                                    RESOURCE_PIPELINE, RESOURCE_JOB, RESOURCE_POOL};

static const charge *row_at(const joining *work, size_t i)
{
    return work->has_usage ? &work->billed->store.charges.items[i]
                           : &work->billed->joined.alone.items[i].row;
}

/* It takes NO_KEY, and texts that were added later, as an id of which nothing is known. */
static id_facts *facts_of(const joining *work, uint32_t id)
{
    id_facts *facts = &work->ids[smaller(id, work->id_count)];
    if (id >= work->id_count) {
        *facts = (id_facts){.pool = NO_KEY, .instance_type = NO_KEY};
    }
    return facts;
}

static uint32_t cluster_id_of(const joining *work, uint32_t cluster)
{
    const usage_store *store = &work->billed->store;
    return cluster != NO_KEY ? usage_store_find_text(store, usage_store_cluster_id(store, cluster))
                             : NO_KEY;
}

bool machine_days_open(joining *work)
{
    const usage_store *store = &work->billed->store;
    work->id_count = key_count(&store->texts);
    work->ids = malloc((work->id_count + 1) * sizeof *work->ids);
    if (work->ids == NULL) {
        return false;
    }
    for (size_t id = 0; id < work->id_count; id++) {
        work->ids[id] = (id_facts){.pool = NO_KEY, .instance_type = NO_KEY};
    }
    for (size_t i = 0; i < store->cloud.resources.count; i++) {
        const uint32_t *texts = store->cloud.resources.items[i].texts;
        if (texts[RESOURCE_POOL] != NO_KEY && texts[RESOURCE_CLUSTER] != NO_KEY) {
            facts_of(work, texts[RESOURCE_CLUSTER])->pool = texts[RESOURCE_POOL];
            work->names_pools = true;
        }
        if (texts[RESOURCE_INSTANCE_TYPE] != NO_KEY) {
            facts_of(work, texts[RESOURCE_POOL])->instance_type = texts[RESOURCE_INSTANCE_TYPE];
        }
    }
    uint32_t last_cluster = NO_KEY;
    for (size_t i = 0; i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        const uint32_t *attributes = store->kinds.items[row->kind].attributes;
        work->names_pools = work->names_pools || attributes[ATTRIBUTE_POOL] != NO_KEY;
        if (row->cluster == NO_KEY && account_rates_of(work->billed, row)->has_machines) {
            facts_of(work, attributes[ATTRIBUTE_JOB])->lacks_clusters = true;
            facts_of(work, attributes[ATTRIBUTE_PIPELINE])->lacks_clusters = true;
        } else if (row->cluster != last_cluster) {
            last_cluster = row->cluster;
            facts_of(work, cluster_id_of(work, row->cluster))->is_in_usage = true;
        }
    }
    return true;
}

void machine_days_free(joining *work)
{
    key_set_free(&work->keys);
    free(work->days.items);
    free(work->ids);
}

owner_day machine_days_owner(const joining *work, const cloud_line *line)
{
    const uint32_t *texts = work->billed->store.cloud.resources.items[line->resource].texts;
    /* Usage that is summed by day names only the job or the pipeline. */
    const bool skips_cluster = !facts_of(work, texts[RESOURCE_CLUSTER])->is_in_usage &&
                               (facts_of(work, texts[RESOURCE_JOB])->lacks_clusters ||
                                facts_of(work, texts[RESOURCE_PIPELINE])->lacks_clusters);
    uint32_t type = 0;
    while (type < OWNER_NONE &&
           (texts[owner_ids[type]] == NO_KEY || (type == OWNER_CLUSTER && skips_cluster))) {
        type++;
    }
    const uint32_t instance_type = facts_of(work, texts[RESOURCE_POOL])->instance_type;
    if (type == OWNER_POOL && work->has_usage && !work->names_pools && instance_type != NO_KEY) {
        return (owner_day){OWNER_POOLS_OF_A_TYPE, instance_type, line->day};
    }
    return (owner_day){type, type < OWNER_NONE ? texts[owner_ids[type]] : line->resource,
                       line->day};
}

static uint32_t find_day(const joining *work, owner_day key)
{
    return key.id != NO_KEY ? key_find(&work->keys, &key, sizeof key) : NO_KEY;
}

/* NO_KEY when memory runs out. */
static uint32_t add_day(joining *work, owner_day key)
{
    const uint32_t number = key_add(&work->keys, &key, sizeof key);
    const machine_day empty = {.key = key, .resource = NO_KEY, .first_hour = UINT32_MAX};
    return number < work->days.count || (number != NO_KEY && list_add(&work->days, empty)) ? number
                                                                                           : NO_KEY;
}

bool machine_days_add(joining *work, const cloud_line *line)
{
    const uint32_t number = add_day(work, machine_days_owner(work, line));
    if (number == NO_KEY) {
        return false;
    }
    machine_day *day = &work->days.items[number];
    const double usd = atto_double(line->usd);
    const bool is_machine = line->kind == COST_MACHINES;
    if (day->resource == NO_KEY || (is_machine && !day->has_machines)) {
        day->resource = line->resource;
    }
    if (is_machine) {
        const cloud_cost machines = {.machines_usd = usd,
                                     .hours = line->quantity,
                                     .spot_usd = line->is_spot ? usd : 0,
                                     .spot_hours = line->is_spot ? line->quantity : 0};
        cloud_cost_add(&day->cost, &machines, 1);
        day->has_machines = true;
    } else if (line->kind == COST_DISKS || line->kind == COST_NETWORK) {
        *(line->kind == COST_DISKS ? &day->cost.disks_usd : &day->cost.network_usd) += usd;
    } else {
        day->cost.other_usd += usd;
    }
    return true;
}

/* A bill by the hour may stop in the middle of a day. */
static bool may_be_on_bill(const joining *work, const charge *row)
{
    const account *billed = work->billed;
    const cloud_id cloud = account_cloud_of(billed, row->kind);
    const cloud_bill *bill = &billed->store.cloud;
    return !work->has_usage || (account_rates_of(billed, row)->has_machines &&
                                (bill->last_s[cloud] == 0 || (row->start_s < bill->last_s[cloud] &&
                                                              row->end_s > bill->first_s[cloud])));
}

static double hours_of(const joining *work, const charge *row)
{
    return work->has_usage ? charge_machine_hours(account_rates_of(work->billed, row), row) : NAN;
}

/* What stands for a row's size where its node-hours are not known. */
static double dbus_of(const joining *work, size_t i)
{
    const double dbus = decimal_double(charge_quantity(row_at(work, i)));
    return dbus != 0 || work->has_usage
               ? dbus
               : atto_double(work->billed->joined.alone.items[i].databricks_usd);
}

static void use_day(joining *work, uint32_t number, size_t i, double share)
{
    machine_day *day = &work->days.items[number];
    const charge *row = row_at(work, i);
    const double hours = share * hours_of(work, row);
    const uint32_t first_hour = row->start_s / SECONDS_PER_HOUR;
    const uint32_t last_hour = (row->end_s - (row->end_s > row->start_s)) / SECONDS_PER_HOUR;
    day->kind = row->kind;
    day->hours += hours;
    day->dbus += share * dbus_of(work, i);
    day->gross_dbus += fabs(dbus_of(work, i));
    day->first_hour = first_hour < day->first_hour ? first_hour : day->first_hour;
    if (last_hour >= day->last_hour) {
        day->hours_in_last = (last_hour == day->last_hour ? day->hours_in_last : 0) + hours;
        day->last_hour = last_hour;
    }
}

static bool find_own_days(joining *work, days_of_row *places, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const charge *row = row_at(work, i);
        const uint32_t *attributes = work->billed->store.kinds.items[row->kind].attributes;
        const uint32_t ids[] = {[OWNER_WAREHOUSE] = attributes[ATTRIBUTE_WAREHOUSE],
                                [OWNER_CLUSTER] = cluster_id_of(work, row->cluster),
                                [OWNER_PIPELINE] = attributes[ATTRIBUTE_PIPELINE],
                                [OWNER_JOB] = attributes[ATTRIBUTE_JOB]};
        days_of_row *place = &places[i];
        *place = (days_of_row){NO_KEY, NO_KEY};
        if (!may_be_on_bill(work, row)) {
            continue;
        }
        for (uint32_t type = 0; place->own == NO_KEY && type < COUNT_OF(ids); type++) {
            place->own = find_day(work, (owner_day){type, ids[type], row->day});
        }
        if (place->own == NO_KEY) {
            place->own = add_day(work, (owner_day){OWNER_UNBILLED_CLUSTER, row->cluster, row->day});
        }
        if (place->own == NO_KEY) {
            return false;
        }
        use_day(work, place->own, i, 1);
    }
    return true;
}

/* The share of a row's nodes that came from its pool, as a driver may not have. */
static double pooled_share(const machine_day *own)
{
    const double share = 1 - own->cost.hours / own->hours;
    return own->has_machines && !isnan(share) ? fmax(share, 0) : 1;
}

static void find_pool_days(joining *work, days_of_row *places, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        days_of_row *place = &places[i];
        if (place->own == NO_KEY) {
            continue;
        }
        const charge *row = row_at(work, i);
        const machine_day *own = &work->days.items[place->own];
        const uint32_t *attributes = work->billed->store.kinds.items[row->kind].attributes;
        const uint32_t pool = attributes[ATTRIBUTE_POOL] != NO_KEY
                                  ? attributes[ATTRIBUTE_POOL]
                                  : facts_of(work, cluster_id_of(work, row->cluster))->pool;
        place->pool = find_day(work, pool != NO_KEY || own->has_machines
                                         ? (owner_day){OWNER_POOL, pool, row->day}
                                         : (owner_day){OWNER_POOLS_OF_A_TYPE,
                                                       attributes[ATTRIBUTE_NODE_TYPE], row->day});
        if (place->pool != NO_KEY) {
            use_day(work, place->pool, i, pooled_share(own));
        }
    }
}

/* A cluster's machines start before its DBUs do, and stop after them, which may be on another
 * day. */
static void join_edges(joining *work)
{
    for (machine_day *day = work->days.items; day < work->days.items + work->days.count; day++) {
        const bool is_edge = day->key.type <= OWNER_JOB && !machine_day_is_used(day) &&
                             range_has(work->usage_days, (int32_t)day->key.day);
        for (int step = 1; is_edge && day->resource != NO_KEY && step >= -1; step -= 2) {
            const uint32_t other =
                find_day(work, (owner_day){day->key.type, day->key.id, day->key.day + step});
            if (other != NO_KEY && machine_day_is_used(&work->days.items[other])) {
                cloud_cost_add(&work->days.items[other].cost, &day->cost, 1);
                day->resource = NO_KEY;
            }
        }
    }
}

/* Adds a row's part of the day, and says whether that has machines. */
static bool take_share(const joining *work, cloud_cost *cost, const machine_day *day, size_t i,
                       double share)
{
    if (!machine_day_is_used(day)) {
        return false;
    }
    const double part = day->hours > 0 ? hours_of(work, row_at(work, i)) / day->hours
                                       : dbus_of(work, i) / day->dbus;
    cloud_cost_add(cost, &day->cost, share * part * machine_day_used_share(day));
    return day->has_machines;
}

static void share_out(joining *work, const days_of_row *places, size_t count)
{
    cloud_join *joined = &work->billed->joined;
    for (size_t i = 0; i < count; i++) {
        const days_of_row place = places[i];
        cloud_cost *cost = work->has_usage ? &joined->costs[i] : &joined->alone.items[i].cost;
        bool has_machines = false;
        if (place.own != NO_KEY) {
            const machine_day *own = &work->days.items[place.own];
            has_machines = take_share(work, cost, own, i, 1);
            if (place.pool != NO_KEY) {
                has_machines =
                    take_share(work, cost, &work->days.items[place.pool], i, pooled_share(own)) ||
                    has_machines;
            }
        }
        cost->machines_usd = has_machines || !work->has_usage ? cost->machines_usd : NAN;
    }
}

bool machine_days_share_out(joining *work)
{
    cloud_join *joined = &work->billed->joined;
    const size_t charges = work->billed->store.charges.count;
    const size_t count = work->has_usage ? charges : joined->alone.count;
    days_of_row *places = malloc((count + 1) * sizeof *places);
    joined->costs = calloc(charges + 1, sizeof *joined->costs);
    bool ok = places != NULL && joined->costs != NULL && find_own_days(work, places, count);
    if (ok) {
        join_edges(work);
        find_pool_days(work, places, count);
    }
    ok = ok && (!work->has_usage || machine_days_return_reused(&work->days, work->billed));
    if (ok) {
        share_out(work, places, count);
    }
    free(places);
    return ok;
}
