#include "import/logs/logged_job.h"

#include <assert.h>
#include <string.h>

#include "model/comparison.h"
#include "scenario/runtime.h"
#include "scenario/samples.h"

#define NOT_WHOLE "its log is incomplete, or its run failed"

typedef struct {
    size_t count;
    double mean;
} run_samples;

#define GATHER(state, job, member)                                                                 \
    gather_samples(state, job, offsetof(job_run, member), (job)->reference->app->photon.ran)

static bool is_sample(const logged_job *job, const job_run *run, bool on_photon)
{
    return run->partial == job->reference->partial && run->failed == job->reference->failed &&
           run->is_excerpt == job->reference->is_excerpt && run->app->photon.ran == on_photon &&
           job_run_same_machines(job->reference->app, run->app);
}

/* Gathers one member of the runs, by its offset, into `amounts`. */
static run_samples gather_samples(log_import *state, const logged_job *job, size_t offset,
                                  bool on_photon)
{
    run_samples set = {0, 0};
    for (const job_run *run = job->runs; run < job->runs + job->count; run++) {
        if (is_sample(job, run, on_photon)) {
            memcpy(&state->amounts[set.count], (const char *)run + offset, sizeof(double));
            set.mean += state->amounts[set.count++];
        }
    }
    set.mean /= (double)set.count;
    return set;
}

/* Weighted by time, so that workers times runtime is what the runs held. */
static double job_workers(log_import *state, const logged_job *job, bool on_photon)
{
    const double hours = gather_samples(state, job, offsetof(job_run, hours), on_photon).mean;
    const double held = gather_samples(state, job, offsetof(job_run, worker_hours), on_photon).mean;
    return hours > 0 ? round(held / hours * 1e4) / 1e4 : job->reference->app->workers;
}

static double fee_for(const log_import *state, const application *app, double runs, double read_gib,
                      double written_gib)
{
    tco_workload work = app_workload(app, &state->request);
    option_cost cost;
    tco_error unused;
    work.option = option_ids[OPTION_QUANTON_INFRA];
    /* The fee does not depend on the machines, which may have no price. */
    work.instance = work.driver = work.region = NULL;
    work.vm_usd_per_hour = work.dbu_per_hour = 0;
    work.runs_per_month = runs;
    work.read_gib = read_gib;
    work.written_gib = written_gib;
    return quoter_quote(state->quotes, state->request.prices, &work, &cost, &unused)
               ? cost.usd[ITEM_QUANTON]
               : NAN;
}

/* One run of the workload equals `scale` logged runs. Gives that run's volume in GiB. */
static double observe_volume(log_import *state, const logged_job *job, observed_workload *seen,
                             key_id key, double scale)
{
    const run_samples gathered =
        key == KEY_READ ? GATHER(state, job, read_gib) : GATHER(state, job, written_gib);
    /* Zero may only mean that the bytes were not logged, so it never replaces the user's value. */
    if (gathered.mean == 0 && draft_has_fact(state->out, job->row, key)) {
        return draft_get(state->out, job->row, key).number;
    }
    if (!job_run_is_whole(job->reference) || scale != 1) {
        observe_placeholder(seen, key, gathered.mean * scale,
                            scale != 1 ? "it is scaled from a logged run to a day of use"
                                       : NOT_WHOLE);
    } else {
        observe_samples(seen, key, state->amounts, gathered.count, false);
    }
    return gathered.mean * scale;
}

static void remark_on_reads(const log_import *state, const logged_job *job, double runs,
                            const double read_gib[2], double written_gib)
{
    const currency *shown_in = catalog_currency(state->out->prices);
    const double fees[] = {fee_for(state, job->reference->app, runs, read_gib[0], written_gib),
                           fee_for(state, job->reference->app, runs, read_gib[1], written_gib)};
    const bool fees_differ = fabs(fees[1] - fees[0]) >= HALF_CENT;
    const short_text read = format_bytes(read_gib[0] * BYTES_PER_GIB);
    const short_text stored = format_bytes(read_gib[1] * BYTES_PER_GIB);
    if (fees_differ) {
        draft_warn(state->out, fees[1] - fees[0],
                   "%s read %s a run, from files that hold %s. If Quanton bills by file size, its "
                   "list fee for that job alone is %s a month in place of %s, for %s.",
                   job->name, read.text, stored.text, format_money(shown_in, fees[1]).text,
                   format_money(shown_in, fees[0]).text, format_count(runs, "run").text);
    } else if (isnan(fees[0] + fees[1])) {
        draft_warn(state->out, NAN,
                   "%s read %s a run, from files that hold %s. Quanton may bill by either.",
                   job->name, read.text, stored.text);
    } else {
        draft_detail(state->out,
                     "%s read %s a run, from files that hold %s. By either, Quanton's list fee for "
                     "that job alone is %s a month, for %s.",
                     job->name, read.text, stored.text, format_money(shown_in, fees[0]).text,
                     format_count(runs, "run").text);
    }
}

static void observe_volumes(log_import *state, const logged_job *job, observed_workload *seen,
                            double runs, double scale)
{
    const double files_gib = GATHER(state, job, files_read_gib).mean * scale;
    const bool reads = GATHER(state, job, read_gib).mean > 0 || files_gib > 0;
    if (!reads && GATHER(state, job, written_gib).mean == 0) {
        draft_warn(state->out, NAN,
                   "%s logged no data volumes, as happens with JDBC or Kafka. Fill in its "
                   "\"read\" and \"written\".",
                   job->name);
        return;
    }
    const double written_gib = observe_volume(state, job, seen, KEY_WRITTEN, scale);
    const double read_gib[] = {observe_volume(state, job, seen, KEY_READ, scale), files_gib};
    if (!reads && read_gib[0] == 0) {
        observe_placeholder(seen, KEY_READ, 0, "its tasks logged no bytes read");
        draft_warn(state->out, NAN,
                   "%s logged what it wrote but not what it read, as happens with JDBC or Kafka. "
                   "Fill in its \"read\".",
                   job->name);
    }
    if (app_reads_are_far_apart(read_gib[0], files_gib)) {
        remark_on_reads(state, job, runs, read_gib, written_gib);
    }
}

/* Where a workload's run is a day of use, a log may be any part of one, or many. */
static void observe_day(log_import *state, const logged_job *job, observed_workload *seen)
{
    draft *out = state->out;
    const double nodes = job_workers(state, job, job->reference->app->photon.ran) + 1;
    const double logged_runs =
        merge_held_hours(out, job->row, scenario_current(&out->result, job->row), nodes) /
        GATHER(state, job, hours).mean;
    if (!isfinite(logged_runs)) {
        draft_warn(out, NAN,
                   "%s is counted in days of use, and the hours in such a day are not known. "
                   "Fill in its \"read\" and \"written\" for a day.",
                   job->name);
        return;
    }
    draft_warn(out, NAN,
               "%s is counted in days of use. A day is %s times as long as a logged run, so it "
               "is assumed to read and write that many times as much.",
               job->name, format_number(logged_runs, 3).text);
    observe_volumes(state, job, seen, draft_get(out, job->row, KEY_RUNS).number, logged_runs);
}

/* Gives the runs a month that the workload will have. */
static double observe_runs(log_import *state, const logged_job *job, observed_workload *seen)
{
    if (!isnan(state->runs_per_month)) {
        observe_amount(seen, KEY_RUNS, state->runs_per_month);
        observe_source(seen, KEY_RUNS, SOURCE_FLAG);
        return state->runs_per_month;
    }
    const double held = draft_get(state->out, job->row, KEY_RUNS).number;
    if (draft_has_fact(state->out, job->row, KEY_RUNS)) {
        return held;
    }
    const double monthly_runs = job_runs_per_month(job->runs, job->count, MS_PER_DAY);
    if (isnan(monthly_runs)) {
        observe_placeholder(seen, KEY_RUNS, 1, "the logs are too few to show a schedule");
        name_tally_add(&state->runs_assumed, job->name);
        return isnan(held) ? 1 : held;
    }
    observe_amount(seen, KEY_RUNS, monthly_runs);
    name_tally_add(&state->runs_estimated, job->name);
    return monthly_runs;
}

/* A run with the other engine, on the same cluster and with a like volume, is a measured runtime
 * for that option. Gives how many there are. */
static size_t observe_other_engine(log_import *state, const logged_job *job,
                                   observed_workload *seen)
{
    const bool on_photon = job->reference->app->photon.ran;
    const option_id other = on_photon ? OPTION_CLASSIC : OPTION_PHOTON;
    const double read_gib = GATHER(state, job, read_gib).mean;
    const run_samples reads = gather_samples(state, job, offsetof(job_run, read_gib), !on_photon);
    if (reads.count == 0 || job->row != NO_WORKLOAD || state->request.option != OPTION_NONE) {
        return 0;
    }
    if (job_workers(state, job, on_photon) != job_workers(state, job, !on_photon) ||
        app_reads_are_far_apart(read_gib, reads.mean) ||
        app_reads_are_far_apart(reads.mean, read_gib) || !job_run_is_whole(job->reference)) {
        observe_placeholder(
            seen, speedup_key(other), 1,
            "its logged runs on that engine differ too much from today's to compare");
        return 0;
    }
    (void)gather_samples(state, job, offsetof(job_run, hours), !on_photon);
    observe_samples(seen, runtime_key(other), state->amounts, reads.count, true);
    return reads.count;
}

/* Gives how many runs it used. */
static size_t observe_runtime(log_import *state, const logged_job *job, observed_workload *seen)
{
    draft *out = state->out;
    const bool on_photon = job->reference->app->photon.ran;
    const option_id logged = on_photon ? OPTION_PHOTON : OPTION_CLASSIC;
    const bool fills_in = job->row != NO_WORKLOAD;
    const option_id current = fills_in ? scenario_current(&out->result, job->row) : logged;
    const size_t others = observe_other_engine(state, job, seen);
    const double workers = job_workers(state, job, on_photon);
    const run_samples hours = GATHER(state, job, hours);
    if (option_is(current, TRAIT_BY_DBUS)) {
        return hours.count;
    }
    observe_amount(seen, KEY_WORKERS, workers);
    if (current == (on_photon ? OPTION_CLASSIC : OPTION_PHOTON)) {
        draft_warn(out, INFINITY,
                   "%s is not on %s today, but its logs are. They show %s on %s. If that was a "
                   "trial on its usual cluster, set its \"%s\" to that time.",
                   job->name, option_labels[logged], format_duration(hours.mean).text,
                   format_count(workers, "worker").text, fields[runtime_key(logged)].path);
        observe_placeholder(seen, KEY_RUNTIME, hours.mean, "its logs are from another engine");
    } else if (!job_run_is_whole(job->reference)) {
        observe_placeholder(seen, KEY_RUNTIME, hours.mean, NOT_WHOLE);
    } else {
        /* Where there are runs on the other engine, even one run is kept as a sample, so that the
         * comparison allows for its noise. */
        const bool compared =
            others > 0 ||
            (fills_in && runtime_is_measured(&out->result, job->row,
                                             on_photon ? OPTION_CLASSIC : OPTION_PHOTON));
        observe_samples(seen, KEY_RUNTIME, state->amounts, hours.count, compared);
    }
    return hours.count + others;
}

static void remark_on_unused(log_import *state, const logged_job *job, size_t used)
{
    size_t failed = 0;
    for (size_t i = 0; i < job->count; i++) {
        failed += job->runs[i].failed && !job->reference->failed;
    }
    if (!job_run_is_whole(job->reference)) {
        name_tally_add(&state->not_whole, job->name);
    }
    if (failed > 0) {
        draft_remark(state->out,
                     "%s failed in %zu of its %zu logged runs. Failed runs are left out.",
                     job->name, failed, job->count);
    }
    if (used + failed < job->count) {
        draft_remark(state->out,
                     "%s has %zu of its %zu logged runs left out. Such a run has an incomplete "
                     "log, or differs from the latest in its cluster, engine or data volume.",
                     job->name, job->count - used - failed, job->count);
    }
}

static void observe_market(log_import *state, const logged_job *job, observed_workload *seen)
{
    const double share = app_spot_share(job->reference->app);
    if (isnan(state->spot_discount) && share > 0 &&
        !draft_has_fact(state->out, job->row, KEY_SPOT_DISCOUNT)) {
        name_tally_add(&state->on_spot, job->name);
    } else if (!isnan(state->spot_discount) && share == 0) {
        name_tally_add(&state->on_demand, job->name);
    }
    observe_spot(seen, share, state->spot_discount);
}

void logged_job_observe(log_import *state, const logged_job *job, observed_workload *seen)
{
    assert(job->reference >= job->runs && job->reference < job->runs + job->count);
    const draft *out = state->out;
    uint32_t uses = 0;
    for (size_t i = 0; i < job->count; i++) {
        uses |= job->runs[i].uses;
    }
    observe_amount(seen, KEY_USES, uses);
    if (job_run_is_whole(job->reference)) {
        observe_amount(seen, KEY_PHOTON_SHARE,
                       round(100 * job->reference->app->photon.runtime_share) / 100);
    }
    if (!option_is((option_id)draft_get(out, job->row, KEY_CURRENT).number, TRAIT_BY_DBUS)) {
        observe_market(state, job, seen);
    }
    if (draft_get(out, job->row, KEY_RUNS_ARE_DAYS).number == 1) {
        if (!isnan(state->runs_per_month)) {
            draft_remark(state->out,
                         "%s is counted in days of use, so --runs does not apply to it.",
                         job->name);
        }
        remark_on_unused(state, job, GATHER(state, job, hours).count);
        observe_day(state, job, seen);
        return;
    }
    remark_on_unused(state, job, observe_runtime(state, job, seen));
    observe_volumes(state, job, seen, observe_runs(state, job, seen), 1);
}
