#include "evidence/eventlog/job_keys.h"

#include <stdio.h>
#include <string.h>

#include "model/comparison.h"
#include "scenario/write.h"

static bool is_sample(const logged_job *job, const job_run *run, bool on_photon)
{
    return run->partial == job->model->partial && run->failed == job->model->failed &&
           run->app->photon.ran == on_photon && same_machines(job->model->app, run->app);
}

sample_set gather_samples(log_import *state, const logged_job *job, size_t offset, bool on_photon)
{
    sample_set set = {0, 0};
    for (const job_run *run = job->runs; run < job->runs + job->count; run++) {
        if (is_sample(job, run, on_photon)) {
            memcpy(&state->amounts[set.count], (const char *)run + offset, sizeof(double));
            set.mean += state->amounts[set.count++];
        }
    }
    set.mean /= (double)set.count;
    return set;
}

double job_workers(log_import *state, const logged_job *job, bool on_photon)
{
    const double hours = gather_samples(state, job, offsetof(job_run, hours), on_photon).mean;
    const double held = gather_samples(state, job, offsetof(job_run, worker_hours), on_photon).mean;
    return hours > 0 ? round(held / hours * 1e4) / 1e4 : job->model->app->workers;
}

static double fee_for(const log_import *state, const application *app, double runs, double read_gib,
                      double written_gib)
{
    tco_workload work = app_workload(app, &state->request);
    tco_cost cost;
    tco_error unused;
    work.option = option_ids[OPTION_QUANTON_INFRA];
    /* The fee does not depend on the machines, which may have no price. */
    work.instance = work.driver = work.region = NULL;
    work.vm_usd_per_hour = work.dbu_per_hour = 0;
    work.runs_per_month = runs;
    work.read_gib = read_gib;
    work.written_gib = written_gib;
    return quoter_quote(state->quotes, state->request.prices, &work, &cost, &unused)
               ? cost_item_usd(&cost, ITEM_QUANTON)
               : NAN;
}

static double put_volume(log_import *state, sample_set gathered, size_t row, key_id key,
                         double scale)
{
    /* No bytes may mean that none were logged, so they replace nothing that the user gave. */
    const draft *out = state->out;
    if (gathered.mean == 0 && out->fills_in && scenario_source(&out->into, key, row) != NULL) {
        return scenario_figure(&out->into, key, row).estimate;
    }
    if (scale == 1) {
        draft_samples(state->out, row, key, state->amounts, gathered.count);
    } else {
        draft_amount(state->out, row, key, gathered.mean * scale);
    }
    return gathered.mean * scale;
}

void put_job_volumes(log_import *state, const logged_job *job, size_t row, double runs,
                     double scale)
{
    const double files_gib = GATHER(state, job, files_read_gib).mean * scale;
    const bool reads = GATHER(state, job, read_gib).mean > 0 || files_gib > 0;
    if (!reads && GATHER(state, job, written_gib).mean == 0) {
        draft_remark(state->out,
                     "%s: its tasks logged no bytes, as with JDBC or Kafka, so read and written "
                     "are left for you to give.",
                     job->name);
        return;
    }
    const double written_gib =
        put_volume(state, GATHER(state, job, written_gib), row, KEY_WRITTEN, scale);
    const double read_gib = put_volume(state, GATHER(state, job, read_gib), row, KEY_READ, scale);
    if (!reads && read_gib == 0) {
        draft_note(
            state->out,
            "%s: its tasks wrote but logged no bytes read, as with JDBC or Kafka, so give read.",
            job->name);
    }
    if (!reads_are_far_apart(read_gib, files_gib)) {
        return;
    }
    const double fees[] = {fee_for(state, job->model->app, runs, read_gib, written_gib),
                           fee_for(state, job->model->app, runs, files_gib, written_gib)};
    draft_note(state->out, "%s: its tasks read %s a run, from files of %s.", job->name,
               format_bytes(read_gib * BYTES_PER_GIB).text,
               format_bytes(files_gib * BYTES_PER_GIB).text);
    if (fabs(fees[1] - fees[0]) < HALF_CENT) {
        draft_note(state->out, "By either, Quanton's list fee for %s alone is %s a month, at %s.",
                   job->name, format_usd(fees[0]).text, format_count(runs, "run").text);
    } else if (!isnan(fees[0] + fees[1])) {
        draft_note(state->out,
                   "By the files' size, Quanton's list fee for %s alone would be %s a month, not "
                   "%s, at %s.",
                   job->name, format_usd(fees[1]).text, format_usd(fees[0]).text,
                   format_count(runs, "run").text);
    }
}

void put_job_spot(log_import *state, const logged_job *job, size_t row)
{
    const double share = app_spot_share(job->model->app);
    if (isnan(state->spot_discount)) {
        if (share > 0 && !state->out->fills_in) {
            draft_note(state->out,
                       "Workers that ran on spot are priced on demand; give --spot-discount.");
        }
    } else if (share == 0) {
        draft_remark(state->out, "%s had no spot workers, so it gets no --spot-discount.",
                     job->name);
    } else {
        draft_amount(state->out, row, KEY_SPOT_DISCOUNT,
                     state->spot_discount * (isnan(share) ? 1 : share));
    }
}

void put_job_uses(log_import *state, const logged_job *job, size_t row, uint32_t uses)
{
    for (size_t i = 0; i < job->count; i++) {
        uses |= job->runs[i].uses;
    }
    if (uses != 0) {
        draft_put(state->out, row, KEY_USES, json_of_cell(KEY_USES, (cell){uses, NULL}));
    }
}

#define NOT_WHOLE                                                                                  \
    "%s: its log is partial or of a failed run, so its runtime and volumes are too low."

void tell_samples(log_import *state, const logged_job *job, size_t used)
{
    size_t failed = 0;
    for (size_t i = 0; i < job->count; i++) {
        failed += job->runs[i].failed && !job->model->failed;
    }
    if (run_is_whole(job->model)) {
        draft_retract(state->out, NOT_WHOLE, job->name);
    } else {
        draft_note(state->out, NOT_WHOLE, job->name);
    }
    if (failed > 0) {
        draft_note(state->out, "%s: its samples leave out the runs that failed, %zu of %zu.",
                   job->name, failed, job->count);
    }
    used += failed;
    if (used < job->count) {
        draft_remark(state->out,
                     "%s: left out %zu of %zu runs, as partial or unlike the latest in cluster, "
                     "engine or volume.",
                     job->name, job->count - used, job->count);
    }
}

/* Its mean is NaN where the machines have no price. */
static running_mean usd_per_run(const logged_job *job, bool on_photon)
{
    running_mean usd = {0, 0, 0};
    for (const job_run *run = job->runs; run < job->runs + job->count; run++) {
        if (is_sample(job, run, on_photon)) {
            const run_cost *rates = &run->app->cost;
            mean_add(&usd, run->hours * rates->driver_usd_per_hour +
                               run->worker_hours * rates->worker_usd_per_hour);
        }
    }
    return usd;
}

size_t put_other_engine(log_import *state, const logged_job *job, size_t row)
{
    const bool on_photon = job->model->app->photon.ran;
    const double read_gib = GATHER(state, job, read_gib).mean;
    const double other_gib =
        gather_samples(state, job, offsetof(job_run, read_gib), !on_photon).mean;
    const bool alike = job_workers(state, job, on_photon) == job_workers(state, job, !on_photon) &&
                       !reads_are_far_apart(read_gib, other_gib) &&
                       !reads_are_far_apart(other_gib, read_gib) && run_is_whole(job->model) &&
                       state->request.option == OPTION_NONE;
    const size_t count = gather_samples(state, job, offsetof(job_run, hours), !on_photon).count;
    const option_id other = on_photon ? OPTION_CLASSIC : OPTION_PHOTON;
    if (alike) {
        draft_samples(state->out, row, runtime_key(other), state->amounts, count);
    }
    const running_mean sides[] = {usd_per_run(job, false), usd_per_run(job, true)};
    if (alike && count > 0 && !means_differ(&sides[0], &sides[1])) {
        draft_text(state->out, row, KEY_NOTE, mark_of_unsettled(other).text);
        draft_note(
            state->out,
            "%s: its runs with and without Photon do not settle which costs less; measure more.",
            job->name);
    }
    return alike ? count : 0;
}

long_name name_with_kind(const application *app)
{
    long_name name;
    (void)snprintf(name.text, sizeof name.text, "%.150s (%s%s)", app->name,
                   app->cost.instance != NULL ? app->cost.instance : "?",
                   app->photon.ran ? ", photon" : "");
    return name;
}
