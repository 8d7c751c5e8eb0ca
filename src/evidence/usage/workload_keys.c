/* A workload's keys, from its billed runs. */
#include "evidence/usage/billed_runs.h"

/* How far a measured runtime may move the cost from what was billed. */
static const double MACHINES_TOLERANCE = 0.03;
static const double SIZE_TOLERANCE = 0.005;
/* What an option's failed runs may add to its cost before they count. */
static const double FAILURES_TOLERANCE = 0.05;
/* Four decimals of a worker, so that rounding in the bill leaves 14 as 14. */
static const double WORKERS_SCALE = 1e4;

typedef struct {
    const node_hours *worker, *driver; /* the driver is NULL where it has no type of its own */
    double workers;                    /* NaN where only node-hours are known */
    double hours;                      /* of a run at that size */
} cluster_shape;

static const char *type_name(const account *billed, const node_hours *type)
{
    return ledger_text(&billed->book, type->rates->node_type);
}

/* Runs that the timeline lacks are taken to have had the same size, and so a time to suit their
 * DBUs. */
static double mean_duration(const billed_runs *sum)
{
    return sum->is_pure && sum->timed_dbus > 0
               ? sum->duration_hours * sum->dbus / sum->timed_dbus / sum->runs
               : NAN;
}

/* Samples scaled to this mean, or the mean alone. */
static void write_spread(const run_keys *to, key_id key, const double *samples, size_t count,
                         double mean)
{
    double scaled[MAX_SAMPLES];
    double sum = 0;
    bool usable = count > 0 && count <= MAX_SAMPLES;
    for (size_t i = 0; usable && i < count; i++) {
        sum += samples[i];
        usable = samples[i] >= 0;
    }
    for (size_t i = 0; usable && i < count; i++) {
        scaled[i] = samples[i] * mean * (double)count / sum;
    }
    draft_samples(to->out, to->workload, key, usable ? scaled : &mean, usable ? count : 1);
}

static size_t run_samples(const billed_runs *sum)
{
    return (double)sum->episodes == sum->runs ? sum->episodes : 0;
}

/* The bill has hours by type. Of two types, the one with fewer is the driver's. */
static cluster_shape shape_of(const account *billed, const billed_runs *sum)
{
    const double duration = mean_duration(sum);
    const double hours = sum->hours / sum->runs;
    cluster_shape shape = {sum->types.items, NULL, hours / duration - 1, duration};
    if (sum->types.count != 2) {
        return shape.workers < 0 ? (cluster_shape){shape.worker, NULL, 0, hours} : shape;
    }
    const bool swapped = text_order(sum->driver, type_name(billed, &sum->types.items[0])) == 0;
    shape.worker = &sum->types.items[swapped];
    shape.driver = &sum->types.items[!swapped];
    const tariff *worker = shape.worker->rates;
    const tariff *driver = shape.driver->rates;
    shape.workers =
        (sum->dbus / sum->runs / duration - driver->dbu_per_hour) / worker->dbu_per_hour;
    const double machines_usd =
        duration * (driver->vm_usd_per_hour + shape.workers * worker->vm_usd_per_hour);
    const double billed_usd = (shape.driver->hours * driver->vm_usd_per_hour +
                               shape.worker->hours * worker->vm_usd_per_hour) /
                              sum->runs;
    if (!(shape.workers > 0 &&
          fabs(machines_usd - billed_usd) <= MACHINES_TOLERANCE * billed_usd)) {
        shape.workers = shape.worker->hours / shape.driver->hours;
        shape.hours = shape.driver->hours / sum->runs;
    }
    return shape;
}

/* A workload has one type of worker, so more than two types become one average node. */
static void write_blend(const run_keys *to, const billed_runs *sum)
{
    double usd = 0;
    double plain_dbus = 0;
    buffer_puts(to->note, " Its rates are averages over");
    for (size_t i = 0; i < sum->types.count; i++) {
        const node_hours *type = &sum->types.items[i];
        const catalog_item item = catalog_item_named(type_name(to->billed, type));
        usd += type->hours * type->rates->vm_usd_per_hour;
        plain_dbus +=
            type->hours * catalog_find(to->billed->request.prices,
                                       &to->billed->homes[type->rates->cloud], PRICE_DBU_RATE, item)
                              .value;
        buffer_printf(to->note, "%s %s", i > 0 ? "," : "", i < MAX_SAMPLES ? item.name : "");
    }
    buffer_putc(to->note, '.');
    draft_amount(to->out, to->workload, KEY_VM_USD_PER_HOUR, usd / sum->hours);
    draft_amount(to->out, to->workload, KEY_DBU_PER_HOUR, plain_dbus / sum->hours);
    draft_amount(to->out, to->workload, KEY_PHOTON_MULTIPLIER,
                 sum->line.option == OPTION_PHOTON ? sum->dbus / plain_dbus : NAN);
}

static void write_cluster(const run_keys *to, const billed_runs *sum, key_id runtime)
{
    const cluster_shape shape = shape_of(to->billed, sum);
    if (sum->types.count > 2) {
        write_blend(to, sum);
    } else {
        draft_text(to->out, to->workload, KEY_INSTANCE, type_name(to->billed, shape.worker));
        draft_text(to->out, to->workload, KEY_DRIVER,
                   shape.driver != NULL ? type_name(to->billed, shape.driver) : NULL);
    }
    draft_amount(to->out, to->workload, KEY_WORKERS,
                 round(shape.workers * WORKERS_SCALE) / WORKERS_SCALE);
    if (isnan(mean_duration(sum))) {
        write_spread(to, KEY_NODE_HOURS, sum->hour_samples, run_samples(sum),
                     sum->hours / sum->runs);
        return;
    }
    write_spread(to, runtime, sum->duration_samples, sum->timed, shape.hours);
    if (fabs(shape.hours / mean_duration(sum) - 1) > 1e-6) {
        buffer_printf(to->note,
                      " Its runtime is the time that was billed; a run takes %s from start to end.",
                      format_duration(mean_duration(sum)).text);
    }
}

static bool fits_serverless(const account *billed, const billed_runs *sum)
{
    const price_kind kind = PRICE_SERVERLESS_MAX_RUNTIME;
    return mean_duration(sum) <= catalog_find(billed->request.prices, &billed->homes[billed->cloud],
                                              kind, catalog_item_named(price_kinds[kind].items[0]))
                                     .value;
}

static void write_serverless(const run_keys *to, const billed_runs *sum, key_id runtime)
{
    write_spread(to, KEY_SERVERLESS_DBUS, sum->dbu_samples, run_samples(sum),
                 sum->dbus / sum->runs);
    if (fits_serverless(to->billed, sum)) {
        write_spread(to, runtime, sum->duration_samples, sum->timed, mean_duration(sum));
    }
}

static bool same_types(const billed_runs *a, const billed_runs *b)
{
    uint64_t marks[2] = {0, 0};
    for (size_t i = 0; i < a->types.count && a->types.count == b->types.count; i++) {
        marks[0] |= a->types.items[i].rates->node_mark;
        marks[1] |= b->types.items[i].rates->node_mark;
    }
    return marks[0] != 0 && marks[0] == marks[1];
}

/* The other engine's runtime stands as it was measured only if its cluster was as large, and no
 * failed or drifted run is in today's mean. Otherwise the ratio of their node-hours gives its cost.
 */
static void write_other_engine(const run_keys *to, const billed_runs *base,
                               const billed_runs *typical, const billed_runs *other)
{
    const cluster_shape shape = shape_of(to->billed, base);
    const cluster_shape own = shape_of(to->billed, other);
    const option_id option = other->line.option;
    if (!same_types(base, other)) {
        buffer_printf(to->note, " Its runs on %s were on other node types, and are not used.",
                      option_ids[option]);
    } else if (base->is_typical && !isnan(mean_duration(base) + mean_duration(other)) &&
               fabs((own.workers + 1) / (shape.workers + 1) - 1) <= SIZE_TOLERANCE) {
        write_spread(to, runtime_key(option), other->duration_samples, other->timed, own.hours);
    } else if (typical != NULL && typical->episodes > 0) {
        draft_amount(to->out, to->workload, speedup_key(option),
                     other->runs / other->hours * typical->hours / typical->runs);
        buffer_printf(to->note, " speedup.%s is the ratio of the node-hours that a run took.",
                      option_ids[option]);
    }
}

static void write_others(const run_keys *to, const billed_runs *today, billed_runs *on)
{
    const billed_runs *cluster = today->line.option != OPTION_SERVERLESS ? today : NULL;
    const option_id engines[] = {OPTION_CLASSIC, OPTION_PHOTON};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        const billed_runs *other = &on[i];
        if (engines[i] == today->line.option || !billed_runs_are_priced(other)) {
            continue;
        }
        if (cluster != NULL) {
            write_other_engine(to, cluster, cluster == today ? &on[!i] : NULL, other);
        } else if (!isnan(mean_duration(other)) && fits_serverless(to->billed, today)) {
            cluster = other;
            write_cluster(to, other, runtime_key(engines[i]));
        }
    }
    if (today->line.option != OPTION_SERVERLESS && billed_runs_are_priced(&on[COUNT_OF(engines)])) {
        on[COUNT_OF(engines)].timed *= !isnan(mean_duration(today));
        write_serverless(to, &on[COUNT_OF(engines)], runtime_key(OPTION_SERVERLESS));
    }
}

static double dbus_per_run(const billed_runs *sum)
{
    return sum->dbus / sum->runs;
}

/* Drops another option's runs where they were no fair trial, and charges them with its failures.
 * Gives whether what is left fails to show which of the two costs less. */
static bool weigh_trial(const run_keys *to, const payer_history *history, const billed_runs *today,
                        const billed_runs *typical, billed_runs *other)
{
    const bool is_thin = other->runs < FEWEST_RUNS || today->runs < FEWEST_RUNS;
    const double excess = (1 + other->failed_dbus / other->dbus) /
                          (typical->dbus > 0 ? 1 + typical->failed_dbus / typical->dbus : 1);
    buffer_printf(to->note, " It had %s on %s", format_count(other->runs, "run").text,
                  option_ids[other->line.option]);
    const bool goes_on = other->last >= &history->episodes.items[history->since];
    if (goes_on || (is_thin && !may_be_same_work(dbus_per_run(today), dbus_per_run(other)))) {
        buffer_puts(to->note, goes_on ? ", which may do other work, and so measure nothing here."
                                      : ", too unlike today's to be used.");
        other->episodes = 0;
        return false;
    }
    if (excess > 1 + FAILURES_TOLERANCE) {
        buffer_printf(to->note, ", to which its failed runs there add %s",
                      format_percent(excess - 1).text);
        other->runs /= excess;
    }
    /* Between two engines on a cluster, a speed-up carries it over to today's mean run. */
    if (!today->is_typical && typical->runs > 0 &&
        (today->line.option == OPTION_SERVERLESS || other->line.option == OPTION_SERVERLESS)) {
        other->runs *= dbus_per_run(typical) / dbus_per_run(today);
    }
    const bool is_settled =
        !is_thin && !history->by_turns && means_differ(&typical->run_usd, &other->run_usd);
    buffer_printf(to->note, "%s%s.", is_settled ? "" : "; ",
                  is_settled ? "" : mark_of_unsettled(other->line.option).text);
    return !is_settled;
}

bool billed_runs_write(const run_keys *to, const payer_history *history, const billed_runs *today,
                       size_t comparable, bool *is_unsettled)
{
    static const option_id options[] = {OPTION_CLASSIC, OPTION_PHOTON, OPTION_SERVERLESS};
    if (today->line.option == OPTION_SERVERLESS) {
        write_serverless(to, today, KEY_RUNTIME);
    } else {
        write_cluster(to, today, KEY_RUNTIME);
    }
    /* A day on one engine does other work than a day on another. */
    if (!today->is_pure || history->by_day) {
        return true;
    }
    billed_runs on[COUNT_OF(options)];
    const billed_runs *typical = on;
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const bool is_today = options[i] == today->line.option;
        typical = is_today ? &on[i] : typical;
        memset(&on[i].types, 0, sizeof on[i].types);
        ok = billed_runs_sum(&on[i], to->billed, history, is_today ? history->since : comparable,
                             (billing_line){options[i], today->line.compute}, true) &&
             ok;
    }
    for (size_t i = 0; ok && i < COUNT_OF(options); i++) {
        if (&on[i] != typical && on[i].runs > 0) {
            *is_unsettled = weigh_trial(to, history, today, typical, &on[i]) || *is_unsettled;
        }
    }
    if (ok) {
        write_others(to, today, on);
    }
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        free(on[i].types.items);
    }
    return ok;
}
