/* The billing rules that options share. */
#include "model/terms.h"

static term set_quantity(cost_terms *cost, item_kind kind, term quantity)
{
    const item_info *item = &item_kinds[kind];
    return cost->month.quantity[kind] = named(item->quantity_name, item->unit, quantity);
}

static void set_usd(cost_terms *cost, item_kind kind, term usd)
{
    cost->month.usd[kind] = named(item_kinds[kind].usd_name, "USD", usd);
}

/* Block storage is billed for as long as its machine. */
void charge_disks(model_builder *builder, cost_terms *cost, term machine_hours, term gib,
                  term usd_per_gib_month, term paid_usd_per_hour)
{
    const term zero = constant(&builder->graph, 0);
    const term has_disk = is_less(zero, key_term(builder, KEY_DISK));
    const term month = hours_per_month(builder);
    const term gib_months = set_quantity(
        cost, ITEM_DISK, choose(has_disk, over(times(machine_hours, gib), month), zero));
    set_usd(cost, ITEM_DISK,
            choose(is_known(paid_usd_per_hour), times(machine_hours, paid_usd_per_hour),
                   choose(has_disk, times(gib_months, usd_per_gib_month), zero)));
}

static term fleet_hours(model_builder *builder, const cost_terms *cost)
{
    const term up =
        plus(plus(plus(key_term(builder, KEY_STARTUP), cost->runtime), cost->idle), cost->wait);
    const term billed = max_of(up, rate_term(builder, RATE_VM_MINIMUM));
    return billed_hours(builder, cost, billed);
}

static void set_machines(model_builder *builder, cost_terms *cost, term machine_hours,
                         term list_usd)
{
    set_quantity(cost, ITEM_VM, machine_hours);
    set_usd(cost, ITEM_VM, item_total(builder, ITEM_VM, list_usd));
    /* A faster engine moves the same data. */
    if ((builder->paid & paid_bit(KEY_PAID_NETWORK)) != 0) {
        const term zero = constant(&builder->graph, 0);
        const term usd_per_run = key_term(builder, KEY_PAID_NETWORK);
        const term runs = set_quantity(
            cost, ITEM_NETWORK, choose(is_known(usd_per_run), key_term(builder, KEY_RUNS), zero));
        set_usd(cost, ITEM_NETWORK, times(runs, otherwise(usd_per_run, zero)));
    }
}

void charge_fleet(model_builder *builder, cost_terms *cost, term nodes, term usd_per_hour)
{
    const term hours = fleet_hours(builder, cost);
    set_machines(builder, cost, times(hours, nodes), times(hours, usd_per_hour));
}

/* The next run takes the machines that the pool still has, so the waits end where the month is
 * full. */
static term with_pool_waits(model_builder *builder, term hours)
{
    const term timeout = key_term(builder, KEY_POOL_TIMEOUT);
    if (is_zero_term(timeout)) {
        return hours;
    }
    const term waits = times(key_term(builder, KEY_RUNS), timeout);
    return named("pooled_hours", "h",
                 min_of(plus(hours, waits), max_of(hours, hours_per_month(builder))));
}

/* A pool replaces each machine that a cluster takes, so its idle ones are paid for all month. */
term charge_machines(model_builder *builder, cost_terms *cost)
{
    const term hours = fleet_hours(builder, cost);
    const term rented = with_pool_waits(builder, hours);
    term machine_hours = times(rented, builder->nodes);
    term list_usd = times(rented, cluster_usd_per_hour(builder));
    const term idle_nodes = key_term(builder, KEY_POOL_IDLE_NODES);
    if (!is_zero_term(idle_nodes)) {
        const term pool_hours = times(idle_nodes, hours_per_month(builder));
        machine_hours = plus(machine_hours, pool_hours);
        list_usd = plus(list_usd, times(pool_hours, worker_usd_per_hour(builder)));
    }
    set_machines(builder, cost, machine_hours, list_usd);
    charge_disks(builder, cost, cost->month.quantity[ITEM_VM], key_term(builder, KEY_DISK),
                 rate_term(builder, RATE_DISK), paid_term(builder, KEY_PAID_DISK, false));
    return hours;
}

void charge_dbus(model_builder *builder, cost_terms *cost, term dbus, rate_id usd_per_dbu)
{
    set_usd(cost, ITEM_DBU,
            price_dbus(builder, &cost->month, set_quantity(cost, ITEM_DBU, dbus), usd_per_dbu));
}

/* DBUs start once the cluster is up, so start-up is free of them and idle time is not. */
void charge_dbus_while_up(model_builder *builder, cost_terms *cost, term dbu_per_hour,
                          rate_id usd_per_dbu)
{
    cost->dbu_per_hour = dbu_per_hour;
    const term dbus = over_month(builder, cost, times(hours_up(cost), dbu_per_hour), dbu_per_hour);
    charge_dbus(builder, cost, dbus, usd_per_dbu);
}

void charge_platform(model_builder *builder, cost_terms *cost, item_kind kind, term quantity,
                     term list_usd)
{
    set_quantity(cost, kind, quantity);
    set_usd(cost, kind, item_total(builder, kind, list_usd));
}

void charge_platform_units(model_builder *builder, cost_terms *cost, item_kind kind, term quantity,
                           rate_id usd_per_unit)
{
    const term usd =
        times(set_quantity(cost, kind, quantity), item_price(builder, kind, usd_per_unit));
    set_usd(cost, kind, item_total(builder, kind, usd));
}

/* A volume that is not given is 0 where the other one is, and else unknown. */
static term volume(model_builder *builder, key_id own, key_id other)
{
    const term beside = choose(is_known(key_term(builder, other)), constant(&builder->graph, 0),
                               constant(&builder->graph, NAN));
    return because("the data that a run reads is unknown; set read or written",
                   otherwise(key_term(builder, own), beside));
}

/* Over a month, with each GiB written counting `write_weight` times. */
static term month_gib(model_builder *builder, term write_weight)
{
    const term read = volume(builder, KEY_READ, KEY_WRITTEN);
    const term written = volume(builder, KEY_WRITTEN, KEY_READ);
    return times(key_term(builder, KEY_RUNS), plus(read, times(write_weight, written)));
}

static term define_quanton_gib(model_builder *builder)
{
    return month_gib(builder, constant(&builder->graph, 1));
}

static term define_quanton_billable_gib(model_builder *builder)
{
    return month_gib(builder, rate_term(builder, RATE_WRITE_MULTIPLIER));
}

void charge_quanton(model_builder *builder, cost_terms *cost)
{
    set_quantity(cost, ITEM_QUANTON,
                 shared_term(builder, &builder->quanton_gib, define_quanton_gib));
    cost->month.billable_gib =
        named("billable_gib", "GiB",
              shared_term(builder, &builder->quanton_billable_gib, define_quanton_billable_gib));
}

void forbid(cost_terms *cost, term flag, const char *reason)
{
    const term barred = choose(flag, constant(flag.graph, NAN), constant(flag.graph, 0));
    cost->allowed = plus(cost->allowed, because(reason, barred));
}

void require_cloud(model_builder *builder, cost_terms *cost, cloud_id cloud, const char *reason)
{
    forbid(cost,
           negated(is_equal(rate_term(builder, RATE_CLOUD), constant(&builder->graph, cloud))),
           reason);
}

void forbid_cluster_control(model_builder *builder, cost_terms *cost)
{
    forbid(cost, rate_term(builder, RATE_NEEDS_CLUSTER),
           "it needs control of its machines, which this option does not give");
}
