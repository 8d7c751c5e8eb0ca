/* What a job's runs show: Photon before and after, and durations. */

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

#include "base/order.h"
#include "evidence/means.h"
#include "evidence/usage/findings.h"

static const double SAME_COST_SHARE = 0.05;

subject subject_of_job(const ledger *book, uint32_t job, double usd)
{
    const owner *found = &book->owners.items[job];
    return (subject){usd, ledger_text(book, found->workspace),
                     found->submitted ? NULL : ledger_text(book, found->id),
                     ledger_text(book, found->name)};
}

int subject_order(const void *one, const void *other)
{
    const subject *a = one;
    const subject *b = other;
    const int by_cost = isnan(a->usd) || isnan(b->usd) ? ORDER_OF(isnan(a->usd), isnan(b->usd))
                                                       : ORDER_OF(b->usd, a->usd);
    if (by_cost != 0) {
        return by_cost;
    }
    const int orders[] = {text_order(a->workspace, b->workspace), text_order(a->id, b->id),
                          text_order(a->name, b->name)};
    return first_order(orders, COUNT_OF(orders));
}

static double dbus_of(const run_facts *run)
{
    return run->dbus;
}

static double minutes_of(const run_facts *run)
{
    return run->duration_ms / MS_PER_MINUTE;
}

/* A run may have serverless tasks as well. */
static uint32_t engine_of(const run_facts *run)
{
    return run->engines & (uint32_t)(ON_CLASSIC | ON_PHOTON);
}

static double all_in_usd_of(const run_facts *run)
{
    return run->usd + run->machines_usd;
}

static two_means compare_engines(const job_runs *job, double (*value_of)(const run_facts *))
{
    running_mean sides[2] = {{0, 0, 0}, {0, 0, 0}};
    for (const run_facts *run = job->first; run < job->end; run++) {
        if ((engine_of(run) == ON_CLASSIC || engine_of(run) == ON_PHOTON) && run_is_typical(run) &&
            !run->drifted &&
            (run->has_timeline || (value_of != minutes_of && value_of != run_nodes))) {
            mean_add(&sides[engine_of(run) == ON_PHOTON], value_of(run));
        }
    }
    const interval change = mean_difference(&sides[0], &sides[1]);
    return (two_means){sides[0].count > 0 ? sides[0].mean : NAN,
                       sides[1].count > 0 ? sides[1].mean : NAN, change.low, change.high};
}

/* The mean time from one run to the next on an engine; NaN where they span under a week. */
static double usual_gap_ms(const job_runs *job, uint32_t engine)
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

static compared_runs judge_runs(const job_runs *job, size_t changes, compared_runs so_far)
{
    const double ratio = usual_gap_ms(job, ON_PHOTON) / usual_gap_ms(job, ON_CLASSIC);
    if (job->first->of_stream) {
        return COMPARED_STREAM;
    }
    /* A trial is two changes: there, and back. */
    if (changes > 2) {
        return COMPARED_SIDE_BY_SIDE;
    }
    return is_other_schedule(ratio) ? COMPARED_RESCHEDULED : so_far;
}

static photon_verdict judge(const photon_trial *trial)
{
    if (isnan(trial->all_in_usd.classic + trial->all_in_usd.photon)) {
        return PHOTON_UNPRICED;
    }
    if (trial->classic_runs < FEWEST_RUNS || trial->photon_runs < FEWEST_RUNS) {
        return PHOTON_TOO_FEW;
    }
    if (trial->compared == COMPARED_STREAM || trial->compared == COMPARED_RESCHEDULED ||
        (trial->compared == COMPARED_SIDE_BY_SIDE &&
         !may_be_same_work(trial->dbus.classic, trial->dbus.photon))) {
        return PHOTON_OTHER_WORK;
    }
    const two_means *usd = &trial->all_in_usd;
    const double with_failures_usd =
        usd->photon + trial->photon_failed_usd / (double)trial->photon_runs - usd->classic -
        trial->classic_failed_usd / (double)trial->classic_runs;
    if (usd->high < -1e-9 * usd->classic) {
        return with_failures_usd < 0 ? PHOTON_KEEP : PHOTON_FAILURES;
    }
    if (usd->low > 1e-9 * usd->classic) {
        return with_failures_usd > 0 ? PHOTON_TURN_OFF : PHOTON_FAILURES;
    }
    return fmax(-usd->low, usd->high) <= SAME_COST_SHARE * usd->classic ? PHOTON_SAME
                                                                        : PHOTON_TOO_FEW;
}

static bool add_trial(photon_trials *out, const ledger *book, const job_runs *job)
{
    photon_trial trial = {.job = subject_of_job(book, job->first->job, 0)};
    uint64_t node_types[2] = {0};
    size_t changes = 0;
    for (const run_facts *run = job->first; run < job->end; run++) {
        const bool photon = engine_of(run) == ON_PHOTON;
        if (!photon && engine_of(run) != ON_CLASSIC) {
            continue;
        }
        if (run->drifted) {
            trial.compared = COMPARED_NEAR_CHANGE;
        } else if (run_is_typical(run)) {
            changes += trial.classic_runs + trial.photon_runs > 0 && photon != trial.on_photon_now;
            trial.on_photon_now = photon;
            *(photon ? &trial.photon_runs : &trial.classic_runs) += 1;
            trial.job.usd += all_in_usd_of(run);
            node_types[photon] |= run->node_types;
        } else if (run->end == END_FAILED) {
            *(photon ? &trial.photon_failures : &trial.classic_failures) += 1;
            *(photon ? &trial.photon_failed_usd : &trial.classic_failed_usd) += all_in_usd_of(run);
        }
    }
    if (trial.classic_runs == 0 || trial.photon_runs == 0) {
        return true;
    }
    trial.compared = judge_runs(job, changes, trial.compared);
    const two_means nodes = compare_engines(job, run_nodes);
    trial.same_machines = node_types[0] == node_types[1] &&
                          !(fabs(nodes.photon / nodes.classic - 1) > SAME_SIZE_SHARE);
    trial.dbus = compare_engines(job, dbus_of);
    trial.minutes = compare_engines(job, minutes_of);
    trial.all_in_usd = compare_engines(job, all_in_usd_of);
    trial.verdict = judge(&trial);
    return list_add(out, trial);
}

/* Pipelines are passed over. */
static bool next_job(const ledger *book, const run_list *runs, job_runs *job)
{
    bool found = runs_next_job(runs, job);
    while (found && book->owners.items[job->first->job].is_pipeline) {
        found = runs_next_job(runs, job);
    }
    return found;
}

bool photon_trials_find(photon_trials *out, const account *billed, const run_list *runs)
{
    job_runs job = {NULL, NULL};
    bool ok = true;
    while (ok && next_job(&billed->book, runs, &job)) {
        ok = add_trial(out, &billed->book, &job);
    }
    list_sort(out, subject_order);
    return ok;
}

/* A repaired run's cost is shared between its attempts by their time. */
static void count_outcome(job_durations *sum, const run_facts *run)
{
    sum->runs++;
    sum->job.usd += run->usd;
    sum->cancelled_runs += run->end == END_CANCELLED;
    if (run->end == END_FAILED) {
        sum->failed_runs++;
        sum->failed_usd += run->usd;
        sum->lost_usd += run->usd;
    } else if (run->end == END_SUCCEEDED && run->attempts > 1) {
        sum->repaired_runs++;
        sum->repaired_usd += run->usd;
        sum->lost_usd += run->duration_ms > 0 ? run->usd * run->lost_ms / run->duration_ms : 0;
    }
}

static bool add_durations(run_durations *out, const ledger *book, const job_runs *job,
                          double *minutes)
{
    job_durations sum = {
        .job = subject_of_job(book, job->first->job, 0), .p50_minutes = NAN, .p95_minutes = NAN};
    for (const run_facts *run = job->first; run < job->end; run++) {
        count_outcome(&sum, run);
        if (run->end == END_SUCCEEDED && !isnan(run->duration_ms)) {
            minutes[sum.timed_runs++] = minutes_of(run);
        }
    }
    if (sum.timed_runs > 0) {
        gsl_sort(minutes, 1, sum.timed_runs);
        sum.p50_minutes = gsl_stats_quantile_from_sorted_data(minutes, 1, sum.timed_runs, 0.5);
        sum.p95_minutes = gsl_stats_quantile_from_sorted_data(minutes, 1, sum.timed_runs, 0.95);
    }
    bool ok = true;
    for (const run_facts *run = job->first; ok && run < job->end; run++) {
        if (minutes_of(run) > sum.p95_minutes * (1 + 1e-12)) {
            sum.slow_runs++;
            ok = list_add(
                &out->slow,
                (slow_run){subject_of_job(book, book->run_owners.items[run->run], run->usd), run,
                           sum.p95_minutes});
        }
    }
    return ok && list_add(&out->jobs, sum);
}

static int compare_slow(const void *one, const void *other)
{
    const int order = subject_order(one, other);
    return order != 0 ? order
                      : ORDER_OF(((const slow_run *)one)->run->start_ms,
                                 ((const slow_run *)other)->run->start_ms);
}

bool durations_find(run_durations *out, const account *billed, const run_list *runs)
{
    job_runs job = {NULL, NULL};
    double *minutes = malloc((runs->runs.count + 1) * sizeof *minutes);
    bool ok = minutes != NULL;
    while (ok && next_job(&billed->book, runs, &job)) {
        ok = add_durations(out, &billed->book, &job, minutes);
    }
    free(minutes);
    list_sort(&out->jobs, subject_order);
    list_sort(&out->slow, compare_slow);
    return ok;
}
