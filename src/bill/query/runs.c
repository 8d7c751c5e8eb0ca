#include "bill/query/runs.h"

#include <assert.h>

#include "base/order.h"

enum { ENGINES = 4, STREAM_DAYS = 2 };

/* What is needed only until a run is summed up. */
typedef struct {
    uint64_t quantities[ENGINES]; /* their lowest 64 bits; zero where all was retracted */
    uint32_t first_end_s, last_end_s;
    int64_t end_ms;
} run_sums;

static int compare_slices(const void *one, const void *other)
{
    const run_slice *a = one;
    const run_slice *b = other;
    const int orders[] = {ORDER_OF(a->run, b->run), ORDER_OF(a->start_ms, b->start_ms),
                          ORDER_OF(b->end_ms, a->end_ms), ORDER_OF(b->end, a->end)};
    return first_order(orders, COUNT_OF(orders));
}

static int compare_runs(const void *one, const void *other)
{
    const run_facts *a = one;
    const run_facts *b = other;
    const int orders[] = {ORDER_OF(a->job, b->job), ORDER_OF(a->start_ms, b->start_ms),
                          ORDER_OF(a->dbus, b->dbus), ORDER_OF(a->run, b->run)};
    return first_order(orders, COUNT_OF(orders));
}

/* A share of a cluster's hour says nothing of what an engine costs. */
static uint8_t engine_of(const charge_kind *kind, const sku_rates *rates)
{
    const work_kind work =
        rates->sku.family != NULL && !kind->is_shared_out ? rates->sku.family->work : WORK_OTHER;
    if (work == WORK_CLASSIC && rates->is_dbu) {
        return rates->sku.photon ? ON_PHOTON : ON_CLASSIC;
    }
    return work == WORK_SERVERLESS ? ON_SERVERLESS : ON_OTHER;
}

static void add_usage(const account *billed, run_facts *runs, run_sums *sums)
{
    const usage_store *store = &billed->store;
    for (size_t i = 0; i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        if (row->run == NO_KEY) {
            continue;
        }
        const sku_rates *rates = account_rates_of(billed, row);
        const uint8_t engine = engine_of(&store->kinds.items[row->kind], rates);
        run_facts *run = &runs[row->run];
        run_sums *sum = &sums[row->run];
        const int64_t start_ms = (int64_t)row->start_s * MS_PER_SECOND;
        if (run->engines == 0 || start_ms < run->start_ms) {
            run->start_ms = start_ms;
            sum->first_end_s = row->end_s;
        }
        sum->quantities[__builtin_ctz(engine)] += (uint64_t)decimal_atto(charge_quantity(row));
        sum->last_end_s = row->end_s > sum->last_end_s ? row->end_s : sum->last_end_s;
        run->engines |= engine;
        run->dbus += rates->is_dbu ? decimal_double(charge_quantity(row)) : 0;
        run->usd += charge_net_usd(billed, row);
        const cloud_cost *paid = charge_paid_cost(billed, row);
        run->machines_usd += paid != NULL ? cloud_cost_usd(paid) : charge_machines_usd(rates, row);
        run->paid_usd += paid != NULL ? cloud_cost_usd(paid) : 0;
        run->machine_hours += charge_machine_hours(rates, row);
        run->node_types |= rates->node_type_bits;
    }
}

/* The wait before a repair is no part of a run, so its slices are added up. Overlapping exports
 * repeat slices, an older one perhaps before it had ended. */
static size_t add_slices(const run_slice *slices, size_t count, run_facts *run, run_sums *sum)
{
    assert(count > 0 && !run->has_timeline);
    double attempt_ms = 0;
    size_t used = 0;
    run->has_timeline = true;
    run->cut = run->engines != 0 && (int64_t)sum->first_end_s * MS_PER_SECOND < slices[0].start_ms;
    run->start_ms = run->cut ? run->start_ms : slices[0].start_ms;
    for (; used < count && slices[used].run == slices[0].run; used++) {
        const run_slice *slice = &slices[used];
        if (used > 0 && slice->start_ms == slice[-1].start_ms) {
            continue;
        }
        attempt_ms += (double)(slice->end_ms - slice->start_ms);
        sum->end_ms = slice->end_ms;
        run->end = slice->end;
        if (slice->end != END_NONE) {
            run->attempts++;
            run->duration_ms += attempt_ms;
            run->lost_ms += slice->end != END_SUCCEEDED ? attempt_ms : 0;
            attempt_ms = 0;
        }
    }
    assert(run->lost_ms <= run->duration_ms);
    return used;
}

/* DBUs start some minutes after a run does, and may stop a little before it. */
static bool is_within_bill(const account *billed, int64_t ms)
{
    const int64_t slack_ms = MS_PER_HOUR / 6;
    return range_has(billed->request.days, (int32_t)(ms / MS_PER_DAY)) &&
           (billed->store.charges.count == 0 ||
            (ms >= (int64_t)billed->period.first_s * MS_PER_SECOND - slack_ms &&
             ms <= (int64_t)billed->period.last_s * MS_PER_SECOND + slack_ms));
}

/* False for a run that is left out. */
static bool finish_run(const account *billed, run_facts *run, const run_sums *sum)
{
    const bool never_ran = run->has_timeline && run->duration_ms == 0 && run->end != END_NONE;
    run->engines = 0;
    for (uint32_t engine = 0; engine < ENGINES; engine++) {
        run->engines |= (uint8_t)((sum->quantities[engine] != 0) << engine);
    }
    /* A repair may come days later. */
    run->billed_days = run->engines != 0 && run->attempts <= 1
                           ? (float)(sum->last_end_s - sum->first_end_s) / SECONDS_PER_DAY
                           : 0;
    if (run->engines == 0) {
        run->dbus = run->machines_usd = run->paid_usd = run->usd = 0;
    }
    run->duration_ms =
        !run->has_timeline || run->cut || run->end == END_NONE ? NAN : run->duration_ms;
    if (run->has_timeline) {
        run->cut = isnan(run->duration_ms) || !is_within_bill(billed, run->start_ms) ||
                   !is_within_bill(billed, sum->end_ms - 1);
    } else {
        /* It may still be going. */
        run->cut = sum->last_end_s >= billed->period.last_s &&
                   (billed->store.slices.count > 0 || billed->period.never_idle);
    }
    return run->engines != 0 ||
           (run->has_timeline && !never_ran && is_within_bill(billed, run->start_ms));
}

static void mark_streams(const run_list *list)
{
    for (job_runs job = {NULL, NULL}; runs_next_job(list, &job);) {
        size_t lasting = 0;
        double days = 0;
        for (const run_facts *run = job.first; run < job.end; run++) {
            lasting += run->billed_days > STREAM_DAYS;
            days += run->billed_days > STREAM_DAYS ? run->billed_days : 0;
        }
        for (run_facts *run = job.first; run < job.end; run++) {
            /* One run that hung for a weekend makes no stream of a nightly job. */
            run->of_stream = days >= DAYS_PER_WEEK || 4 * lasting >= (size_t)(job.end - job.first);
        }
    }
}

/* `before` is NULL where there is none. */
static engine_change last_engine_change(const job_runs *job)
{
    const run_facts *after = NULL;
    for (const run_facts *run = job->end; run > job->first;) {
        run--;
        if (run_is_compared(run) && after != NULL && run->engines != after->engines) {
            return (engine_change){run, after};
        }
        after = run_is_compared(run) ? run : after;
    }
    return (engine_change){NULL, NULL};
}

bool runs_find(run_list *out, account *billed)
{
    usage_store *store = &billed->store;
    const size_t count = store->run_jobs.count;
    *out = (run_list){.places = malloc((count + 1) * sizeof *out->places)};
    run_sums *sums = calloc(count + 1, sizeof *sums);
    run_facts *runs = out->runs.items = calloc(count + 1, sizeof *runs);
    if (out->places == NULL || sums == NULL || runs == NULL) {
        free(sums);
        return false;
    }
    add_usage(billed, runs, sums);
    list_sort(&store->slices, compare_slices);
    for (size_t i = 0; i < store->slices.count;) {
        const run_slice *first = &store->slices.items[i];
        i += add_slices(first, store->slices.count - i, &runs[first->run], &sums[first->run]);
    }
    for (uint32_t run = 0; run < count; run++) {
        out->places[run] = NO_KEY;
        runs[run].run = run;
        runs[run].size = 1;
        runs[run].job = store->jobs.items[store->run_jobs.items[run]].family;
        if (finish_run(billed, &runs[run], &sums[run])) {
            runs[out->runs.count++] = runs[run];
        }
    }
    free(sums);
    list_sort(&out->runs, compare_runs);
    for (uint32_t place = 0; place < out->runs.count; place++) {
        out->places[runs[place].run] = place;
    }
    mark_streams(out);
    bool ok = true;
    for (job_runs job = {NULL, NULL}; ok && runs_next_job(out, &job);) {
        const engine_change last = last_engine_change(&job);
        if (last.before != NULL) {
            ok = runs_find_trend(&job);
            runs_mark_drift(&job, last);
        }
    }
    return ok;
}

void runs_free(run_list *list)
{
    free(list->runs.items);
    free(list->places);
}

bool runs_next_job(const run_list *list, job_runs *job)
{
    const run_facts *last = list->runs.items + list->runs.count;
    job->first = job->end = job->end != NULL ? job->end : list->runs.items;
    while (job->end < last && job->end->job == job->first->job) {
        job->end++;
    }
    return job->first < last;
}

bool runs_next_job_not_pipeline(const usage_store *store, const run_list *runs, job_runs *job)
{
    bool found = runs_next_job(runs, job);
    while (found && store->jobs.items[job->first->job].is_pipeline) {
        found = runs_next_job(runs, job);
    }
    return found;
}

double run_nodes(const run_facts *run)
{
    return run->machine_hours * MS_PER_HOUR / run->duration_ms;
}
