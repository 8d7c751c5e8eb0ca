#include "bill/query/photon.h"

#include <assert.h>

/* Costs that are shown to be this close are the same, for anyone who has to choose. */
static const double SAME_COST_SHARE = 0.05;

enum { CLASSIC, PHOTON, ENGINE_COUNT };

/* A run may have serverless tasks as well. ENGINE_COUNT where it used both engines, or neither. */
static size_t engine_of(const run_facts *run)
{
    const uint32_t engines = run->engines & (uint32_t)(ON_CLASSIC | ON_PHOTON);
    return engines == ON_CLASSIC ? CLASSIC : (engines == ON_PHOTON ? PHOTON : ENGINE_COUNT);
}

/* Drivers. Spot is for workers, so a run's machines are split in two. */

typedef struct {
    double usd_per_hour, hours;
} node_use;

/* Starts zeroed. */
typedef struct {
    node_use cheapest, dearest; /* of its node types */
    double repriced_usd; /* what the latest DBU prices add, so that a new price is not put down to
                            Photon */
} run_rates;

static void add_use(node_use *kept, node_use more, bool replaces)
{
    if (kept->usd_per_hour == more.usd_per_hour) {
        kept->hours += more.hours;
    } else if (kept->usd_per_hour == 0 || replaces) {
        *kept = more;
    }
}

/* One for each of `runs`, to be freed; NULL when memory runs out. */
static run_rates *find_rates(const account *billed, const run_list *runs)
{
    run_rates *all = calloc(runs->runs.count + 1, sizeof *all);
    for (size_t i = 0; all != NULL && i < billed->store.charges.count; i++) {
        const charge *row = &billed->store.charges.items[i];
        const sku_rates *rates = account_rates_of(billed, row);
        if (row->run == NO_KEY || runs->places[row->run] == NO_KEY) {
            continue;
        }
        run_rates *own = &all[runs->places[row->run]];
        const price_row *latest = sku_rates_prices_on(rates, billed->period.days.last).paid;
        const double repriced_usd =
            pricing_net_usd(billed, latest, decimal_double(charge_quantity(row))) -
            charge_net_usd(billed, row);
        own->repriced_usd += isnan(repriced_usd) ? 0 : repriced_usd;
        if (rates->vm_usd_per_hour > 0) {
            const node_use more = {rates->vm_usd_per_hour, charge_machine_hours(rates, row)};
            add_use(&own->cheapest, more, more.usd_per_hour < own->cheapest.usd_per_hour);
            add_use(&own->dearest, more, more.usd_per_hour > own->dearest.usd_per_hour);
        }
    }
    return all;
}

/* The driver is up for the whole run, and is of the type with fewer hours. Without the timeline
 * only node-hours are known, and all count as workers'. */
static double driver_usd(const run_facts *run, const run_rates *types)
{
    const node_use *driver =
        types->cheapest.hours <= types->dearest.hours ? &types->cheapest : &types->dearest;
    return isnan(run->duration_ms)
               ? 0
               : driver->usd_per_hour * fmin(driver->hours, run->duration_ms / MS_PER_HOUR);
}

/* Costs. */

/* One engine's runs that are compared. Machines are as billed, or else at on-demand prices, and
 * `workers_usd` has only the latter. */
typedef struct {
    sample_summary dbus, minutes, nodes;
    sample_summary all_in_usd, workers_usd, rest_usd;
    double failed_workers_usd, failed_rest_usd; /* sums, over its other runs */
    uint64_t node_types;
} engine_runs;

/* A run costs rest + kept * workers. Twice their covariance is the variance of their sum, less
 * their own variances. */
static sample_summary cost_at(const engine_runs *runs, double spot_discount)
{
    const double kept = pricing_share_paid(spot_discount);
    const double together =
        runs->all_in_usd.squares - runs->rest_usd.squares - runs->workers_usd.squares;
    const double squares =
        runs->rest_usd.squares + kept * together + kept * kept * runs->workers_usd.squares;
    return (sample_summary){runs->all_in_usd.count,
                            runs->rest_usd.mean + kept * runs->workers_usd.mean, fmax(squares, 0)};
}

static double failures_usd_at(const engine_runs *runs, double spot_discount)
{
    return (runs->failed_rest_usd + pricing_share_paid(spot_discount) * runs->failed_workers_usd) /
           runs->all_in_usd.count;
}

static engine_means compare_means(sample_summary classic, sample_summary photon)
{
    engine_means means = {classic.count > 0 ? classic.mean : NAN,
                          photon.count > 0 ? photon.mean : NAN, NAN, NAN};
    const double change = means.photon - means.classic;
    if (classic.count >= SAMPLES_FEWEST && photon.count >= SAMPLES_FEWEST && !isnan(change)) {
        const sampled_part parts[] = {{classic, -1}, {photon, 1}};
        means.low = change - samples_noise(parts, COUNT_OF(parts), SAMPLES_COMPARED, true);
        means.high = change + samples_noise(parts, COUNT_OF(parts), SAMPLES_COMPARED, false);
    }
    return means;
}

/* Claims. */

/* Is the weighted sum of the two engines' mean costs above 0? */
typedef struct {
    const engine_runs *engines;
    const account_request *request;
    double weights[ENGINE_COUNT];
    bool with_failures; /* which are too few to sample, so then only the means count */
    sampled_part parts[ENGINE_COUNT];
} cost_question;

static claim_point margin_at(void *context, const double *values)
{
    cost_question *asked = context;
    const double spot_discount =
        asked->request->spot_is_stated ? asked->request->spot_discount : values[0];
    claim_point point = {.parts = asked->parts,
                         .part_count = asked->with_failures ? 0 : ENGINE_COUNT};
    for (size_t engine = 0; engine < ENGINE_COUNT; engine++) {
        const engine_runs *runs = &asked->engines[engine];
        const sample_summary cost = cost_at(runs, spot_discount);
        const double usd =
            cost.mean + (asked->with_failures ? failures_usd_at(runs, spot_discount) : 0);
        asked->parts[engine] = (sampled_part){cost, asked->weights[engine]};
        point.margin += asked->weights[engine] * usd;
        point.size += fabs(usd);
    }
    return point;
}

static claim decide(cost_question asked)
{
    const claim_input spot_discount = {0, 0, MOST_SPOT_DISCOUNT, false};
    return claim_decide(&(claim_question){&spot_discount, asked.request->spot_is_stated ? 0 : 1,
                                          margin_at, &asked, SAMPLES_COMPARED});
}

static bool costs_the_same(const engine_runs *engines, const account_request *request)
{
    const cost_question not_dearer = {engines, request, .weights = {1 + SAME_COST_SHARE, -1}};
    const cost_question not_cheaper = {engines, request, .weights = {SAME_COST_SHARE - 1, 1}};
    return decide(not_dearer).answer == CLAIM_YES && decide(not_cheaper).answer == CLAIM_YES;
}

static bool is_other_work(const photon_comparison *result)
{
    return result->compared == COMPARED_STREAM || result->compared == COMPARED_RESCHEDULED ||
           (result->compared == COMPARED_SIDE_BY_SIDE &&
            !runs_may_be_same_work(result->dbus.classic, result->dbus.photon));
}

/* Sets the verdict that the job would have by itself. */
static void set_verdict(photon_comparison *result, const engine_runs *engines,
                        const account_request *request)
{
    result->saves = (claim){.answer = CLAIM_DEPENDS, .p_value = NAN, .input = CLAIM_ON_NOISE};
    result->verdict = PHOTON_TOO_FEW;
    if (isnan(result->all_in_usd.classic + result->all_in_usd.photon)) {
        result->verdict = PHOTON_UNPRICED;
        return;
    }
    if (result->classic_runs < SAMPLES_FEWEST || result->photon_runs < SAMPLES_FEWEST) {
        return;
    }
    if (is_other_work(result)) {
        result->verdict = PHOTON_OTHER_WORK;
        return;
    }
    const claim saves = result->saves =
        decide((cost_question){engines, request, .weights = {1, -1}});
    result->costs_the_same = costs_the_same(engines, request);
    const bool is_tie =
        fmax(-saves.least, saves.most) <= SAME_COST * 2 * result->all_in_usd.classic;
    if (saves.answer != CLAIM_DEPENDS && !is_tie) {
        const claim with_failures =
            decide((cost_question){engines, request, .weights = {1, -1}, .with_failures = true});
        const photon_verdict decided = saves.answer == CLAIM_YES ? PHOTON_KEEP : PHOTON_TURN_OFF;
        result->verdict = with_failures.answer == saves.answer ? decided : PHOTON_FAILURES;
    } else if (result->costs_the_same) {
        result->verdict = PHOTON_SAME;
    } else if (saves.input != CLAIM_ON_NOISE && saves.p_value <= CLAIM_ERROR_RATE) {
        result->verdict = PHOTON_DEPENDS;
    }
}

/* Runs. */

/* The mean time from one run to the next on an engine; NaN where they span under a week. */
static double usual_gap_ms(const job_runs *job, size_t engine)
{
    double gaps = 0;
    double sum_ms = 0;
    for (const run_facts *run = job->first + 1; run < job->end; run++) {
        const bool follows = engine_of(run) == engine && engine_of(run - 1) == engine;
        gaps += follows;
        sum_ms += follows ? (double)(run->start_ms - run[-1].start_ms) : 0;
    }
    return sum_ms >= (double)DAYS_PER_WEEK * MS_PER_DAY ? sum_ms / gaps : NAN;
}

static compared_runs classify_runs(const job_runs *job, size_t changes, compared_runs so_far)
{
    const double ratio = usual_gap_ms(job, PHOTON) / usual_gap_ms(job, CLASSIC);
    if (job->first->of_stream) {
        return COMPARED_STREAM;
    }
    /* A trial is two changes, there and back, and the move after it is a third. */
    if (changes > 3) {
        return COMPARED_SIDE_BY_SIDE;
    }
    return runs_differ_in_schedule(ratio) ? COMPARED_RESCHEDULED : so_far;
}

static void add_run(engine_runs *to, const run_facts *run, double usd, double workers_usd)
{
    const double all_in_usd = usd / run->size;
    samples_add(&to->dbus, run_dbus_now(run));
    samples_add(&to->all_in_usd, all_in_usd);
    samples_add(&to->workers_usd, workers_usd / run->size);
    samples_add(&to->rest_usd, all_in_usd - workers_usd / run->size);
    if (run->has_timeline) {
        samples_add(&to->minutes, run->duration_ms / MS_PER_MINUTE / run->size);
        samples_add(&to->nodes, run_nodes(run));
    }
    to->node_types |= run->node_types;
}

/* `rates` are those of the job's runs. */
static void gather_runs(photon_comparison *result, engine_runs *engines, const job_runs *job,
                        const run_rates *rates)
{
    size_t changes = 0;
    for (const run_facts *run = job->first; run < job->end; run++) {
        const size_t engine = engine_of(run);
        if (engine == ENGINE_COUNT) {
            continue;
        }
        const bool photon = engine == PHOTON;
        const double usd = run->usd + rates[run - job->first].repriced_usd + run->machines_usd;
        const double workers_usd =
            fmax(run->machines_usd - run->paid_usd - driver_usd(run, &rates[run - job->first]), 0);
        result->has_estimate = result->has_estimate || run->machines_usd != run->paid_usd;
        if (run->size != 1 && result->compared == COMPARED_ALL) {
            result->compared = COMPARED_AT_LATEST_SIZE;
        }
        if (run->drifted) {
            result->compared = COMPARED_NEAR_CHANGE;
        } else if (run_is_typical(run)) {
            changes +=
                result->classic_runs + result->photon_runs > 0 && photon != result->on_photon_now;
            result->on_photon_now = photon;
            result->photon_runs += photon;
            result->classic_runs += !photon;
            add_run(&engines[engine], run, usd, workers_usd);
        } else if (run->end == END_FAILED) {
            result->photon_failures += photon;
            result->classic_failures += !photon;
            engines[engine].failed_workers_usd += workers_usd;
            engines[engine].failed_rest_usd += usd - workers_usd;
        }
    }
    result->compared = classify_runs(job, changes, result->compared);
}

static engine_means compare_costs(const engine_runs *engines, double spot_discount)
{
    return compare_means(cost_at(&engines[CLASSIC], spot_discount),
                         cost_at(&engines[PHOTON], spot_discount));
}

static bool add_comparison(photon_comparisons *out, const account *billed, const job_runs *job,
                           const run_rates *rates)
{
    const account_request *request = &billed->request;
    photon_comparison result = {.job = named_cost_of_job(&billed->store, job->first->job, 0)};
    engine_runs engines[ENGINE_COUNT] = {{.node_types = 0}, {.node_types = 0}};
    gather_runs(&result, engines, job, rates);
    if (result.classic_runs == 0 || result.photon_runs == 0) {
        return true;
    }
    assert(engines[CLASSIC].all_in_usd.count == (double)result.classic_runs &&
           engines[PHOTON].all_in_usd.count == (double)result.photon_runs);
    const engine_runs *classic = &engines[CLASSIC];
    const engine_runs *photon = &engines[PHOTON];
    const bool both_sized = classic->nodes.count > 0 && photon->nodes.count > 0;
    result.same_machines =
        classic->node_types == photon->node_types &&
        !(both_sized && fabs(photon->nodes.mean / classic->nodes.mean - 1) > SAME_SIZE_SHARE);
    result.dbus = compare_means(classic->dbus, photon->dbus);
    result.minutes = compare_means(classic->minutes, photon->minutes);
    result.all_in_usd = compare_costs(engines, request->spot_discount);
    result.cheapest_spot_usd =
        request->spot_is_stated ? result.all_in_usd : compare_costs(engines, MOST_SPOT_DISCOUNT);
    result.job.usd = result.all_in_usd.classic * (double)result.classic_runs +
                     result.all_in_usd.photon * (double)result.photon_runs;
    set_verdict(&result, engines, request);
    return list_add(out, result);
}

static bool allow_for_chance(photon_comparisons *jobs)
{
    if (jobs->count > 0 &&
        !claims_control_luck(&jobs->items[0].saves, jobs->count, sizeof jobs->items[0])) {
        return false;
    }
    for (size_t i = 0; i < jobs->count; i++) {
        photon_comparison *result = &jobs->items[i];
        const bool was_decided = result->verdict == PHOTON_KEEP ||
                                 result->verdict == PHOTON_TURN_OFF ||
                                 result->verdict == PHOTON_FAILURES;
        if (was_decided && result->saves.answer == CLAIM_DEPENDS) {
            result->may_be_chance = true;
            result->verdict = result->costs_the_same ? PHOTON_SAME : PHOTON_TOO_FEW;
        }
    }
    return true;
}

bool photon_compare_jobs(photon_comparisons *out, const account *billed, const run_list *runs)
{
    assert(billed->request.spot_is_stated || billed->request.spot_discount == 0);
    run_rates *rates = find_rates(billed, runs);
    job_runs job = {NULL, NULL};
    bool ok = rates != NULL;
    while (ok && runs_next_job_not_pipeline(&billed->store, runs, &job)) {
        ok = add_comparison(out, billed, &job, &rates[job.first - runs->runs.items]);
    }
    free(rates);
    list_sort(out, named_cost_order);
    return ok && allow_for_chance(out);
}
