#include "base/error.h"
#include "bill/price/machine_days.h"

static cloud_part part_of(const joining *work, const cloud_line *line)
{
    const spark_platform platform =
        work->billed->store.cloud.resources.items[line->resource].platform;
    if (line->kind == COST_DATABRICKS || line->kind == COST_UNUSED_COMMITMENT) {
        return line->kind == COST_DATABRICKS ? PART_DATABRICKS : PART_UNUSED_COMMITMENTS;
    }
    if (line->kind == COST_OF_ACCOUNT || platform == PLATFORM_NONE) {
        return PART_UNRELATED;
    }
    return platform == PLATFORM_DATABRICKS && machine_days_owner(work, line).type == OWNER_NONE
               ? PART_SHARED
               : PART_ATTRIBUTED;
}

/* Databricks' own export and the cloud's bill have the same charges, of which the first has more
 * detail. It is part of `cloud` only where it comes alone. */
static bool add_lines(joining *work, cloud_charge_maker *maker)
{
    const cloud_bill *bill = &work->billed->store.cloud;
    cloud_join *joined = &work->billed->joined;
    bool has_source[2] = {false, false};
    for (size_t i = 0; i < bill->resources.count; i++) {
        has_source[bill->resources.items[i].is_from_databricks] = true;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < bill->lines.count; i++) {
        const cloud_line *line = &bill->lines.items[i];
        const bool is_own_export = bill->resources.items[line->resource].is_from_databricks;
        const cloud_part part = part_of(work, line);
        joined->parts[part] += !is_own_export || !has_source[false] ? line->usd : 0;
        if (part == PART_ATTRIBUTED || part == PART_SHARED) {
            ok = machine_days_add(work, line);
        } else if (part == PART_DATABRICKS && !work->has_usage &&
                   is_own_export == has_source[true]) {
            const cloud_charge own = {.databricks_usd = line->usd,
                                      .resource = line->resource,
                                      .reason = ALONE_DATABRICKS};
            ok = cloud_charge_add(maker, own, line->day, line->quantity);
        }
    }
    return ok;
}

static alone_reason reason_for(const joining *work, const machine_day *day)
{
    if (!range_has(work->usage_days, (int32_t)day->key.day)) {
        return ALONE_OTHER_DAYS;
    }
    if (work->billed->store.cloud.resources.items[day->resource].platform != PLATFORM_DATABRICKS) {
        return ALONE_PLATFORM;
    }
    if (machine_day_is_pool(day)) {
        return work->names_pools || day->key.type == OWNER_POOLS_OF_A_TYPE ? ALONE_IDLE_POOL
                                                                           : ALONE_POOL;
    }
    return day->key.type == OWNER_NONE ? ALONE_SHARED : ALONE_CLUSTER;
}

static bool add_the_rest(joining *work, cloud_charge_maker *maker)
{
    bool ok = true;
    for (size_t i = 0; ok && i < work->days.count; i++) {
        const machine_day *day = &work->days.items[i];
        if (day->resource != NO_KEY && machine_day_used_share(day) < 1) {
            cloud_charge rest = {.resource = day->resource, .reason = reason_for(work, day)};
            cloud_cost_add(&rest.cost, &day->cost, 1 - machine_day_used_share(day));
            work->billed->joined.alone_usd[rest.reason] += cloud_cost_usd(&rest.cost);
            ok = cloud_charge_add(maker, rest, (int32_t)day->key.day, 0);
        }
    }
    return ok;
}

/* Tax and fees may be dated on any day of their month. */
static bool find_days(joining *work)
{
    account *billed = work->billed;
    const cloud_bill *bill = &billed->store.cloud;
    cloud_join *joined = &billed->joined;
    day_range of_use = {INT32_MAX, 0};
    day_range of_any = {INT32_MAX, 0};
    for (const cloud_line *line = bill->lines.items; line < bill->lines.items + bill->lines.count;
         line++) {
        of_any = range_with(of_any, line->day);
        of_use = line->kind < COST_UNUSED_COMMITMENT ? range_with(of_use, line->day) : of_use;
    }
    joined->days = of_use.first <= of_use.last ? of_use : of_any;
    billing_period *period = &billed->period;
    if (!work->has_usage) {
        const size_t count = (size_t)(joined->days.last - joined->days.first) + 1;
        *period = (billing_period){.days = joined->days,
                                   .whole_days = joined->days,
                                   .length_days = (double)count,
                                   .missing = arena_zeroed(&billed->memory, count, sizeof(bool))};
    }
    work->usage_days = period->days;
    if (period->whole_days.first <= period->whole_days.last) {
        work->usage_days =
            range_with(range_with(period->days, period->whole_days.first), period->whole_days.last);
    }
    joined->common_days = (day_range){
        joined->days.first > work->usage_days.first ? joined->days.first : work->usage_days.first,
        joined->days.last < work->usage_days.last ? joined->days.last : work->usage_days.last};
    joined->day_count = joined->common_days.first <= joined->common_days.last
                            ? joined->common_days.last - joined->common_days.first + 1
                            : 0;
    return period->missing != NULL;
}

bool cloud_join_make(account *billed, tco_error *err)
{
    const usage_store *store = &billed->store;
    if (store->cloud.lines.count == 0) {
        return true;
    }
    joining work = {.billed = billed, .has_usage = store->charges.count > 0};
    tco_error refused = {0};
    cloud_charge_maker *maker = cloud_charge_maker_open(billed, &refused);
    const bool ok = maker != NULL && find_days(&work) && machine_days_open(&work) &&
                    add_lines(&work, maker) && machine_days_share_out(&work) &&
                    add_the_rest(&work, maker);
    cloud_charge_maker_free(maker);
    machine_days_free(&work);
    return ok || (refused.status == TCO_BAD_INPUT
                      ? fail(err, "in the tags of the cloud's bill, %s", refused.message)
                      : fail_memory(err));
}

void cloud_join_free(cloud_join *joined)
{
    free(joined->costs);
    free(joined->alone.items);
    free(joined->kind_rates);
}
