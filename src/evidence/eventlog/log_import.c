#include "evidence/eventlog/log_import.h"

#include "base/error.h"
#include "base/text.h"
#include "evidence/eventlog/job_runs.h"
#include "model/comparison.h"

enum { LEAST_RUNS_FOR_PACE = 3 };

typedef struct {
    draft *out;
    log_request request;
    quoter *quotes;
    double *amounts; /* room for a sample of each run */
    const application *first_written;
    size_t written, paced, foreign;
} log_import;

/* The runs of one job. Its samples are those that are like the model: the latest whole run. */
typedef struct {
    const job_run *runs, *model;
    size_t count;
    const char *name;
} logged_job;

static bool same_text(const char *a, const char *b)
{
    return a == NULL || b == NULL ? a == b : name_equal(a, b);
}

static bool is_sample(const logged_job *job, const job_run *run, bool on_photon)
{
    const run_cost *a = &job->model->app->cost;
    const run_cost *b = &run->app->cost;
    return run->partial == job->model->partial && run->app->photon.ran == on_photon &&
           same_text(a->instance, b->instance) && same_text(a->driver, b->driver) &&
           a->all_purpose == b->all_purpose;
}

typedef struct {
    size_t count;
    double mean;
} sample_set;

/* Gathers one member of the runs, by its offset, into `amounts`. */
static sample_set gather(log_import *state, const logged_job *job, size_t offset, bool on_photon)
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

#define GATHER(state, job, member)                                                                 \
    gather(state, job, offsetof(job_run, member), (job)->model->app->photon.ran)

/* Weighted by time, so that workers times runtime is what the runs held. */
static double workers_of(log_import *state, const logged_job *job, bool on_photon)
{
    const double hours = gather(state, job, offsetof(job_run, hours), on_photon).mean;
    const double held = gather(state, job, offsetof(job_run, worker_hours), on_photon).mean;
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

static void put_volumes(log_import *state, const logged_job *job, size_t row, double runs)
{
    const sample_set reads = GATHER(state, job, read_gib);
    const double files_gib = GATHER(state, job, files_read_gib).mean;
    const double written_gib = GATHER(state, job, written_gib).mean;
    if (reads.mean + written_gib == 0 && !(files_gib > 0)) {
        draft_remark(state->out,
                     "%s: its tasks logged no bytes, as with JDBC or Kafka, so read and written "
                     "are left for you to give.",
                     job->name);
        return;
    }
    draft_samples(state->out, row, KEY_WRITTEN, state->amounts, reads.count);
    draft_samples(state->out, row, KEY_READ, state->amounts, GATHER(state, job, read_gib).count);
    if (!reads_are_far_apart(reads.mean, files_gib)) {
        return;
    }
    const double fees[] = {fee_for(state, job->model->app, runs, reads.mean, written_gib),
                           fee_for(state, job->model->app, runs, files_gib, written_gib)};
    draft_note(state->out, "%s: its tasks read %s a run, from files of %s.", job->name,
               format_bytes(reads.mean * BYTES_PER_GIB).text,
               format_bytes(files_gib * BYTES_PER_GIB).text);
    if (!isnan(fees[0] + fees[1])) {
        draft_note(
            state->out,
            "By the files' size, Quanton's list fee for %s alone would be %s a month, not %s.",
            job->name, format_usd(fees[1]).text, format_usd(fees[0]).text);
    }
}

static void put_uses(log_import *state, const logged_job *job, size_t row, uint32_t uses)
{
    for (size_t i = 0; i < job->count; i++) {
        uses |= job->runs[i].uses;
    }
    if (uses == 0) {
        return;
    }
    cJSON *names = cJSON_CreateArray();
    for (uint32_t bit = 0; fields[KEY_USES].choices[bit] != NULL; bit++) {
        if ((uses >> bit & 1U) != 0 &&
            !cJSON_AddItemToArray(names, cJSON_CreateString(fields[KEY_USES].choices[bit]))) {
            state->out->failed = true;
        }
    }
    draft_put(state->out, row, KEY_USES, names);
}

static void tell_samples(log_import *state, const logged_job *job, size_t used)
{
    if (job->model->partial) {
        draft_note(state->out, "%s: its log is partial, so its runtime and volumes are too low.",
                   job->name);
    }
    if (used < job->count) {
        draft_remark(state->out,
                     "%s: %zu of %zu runs are no samples, being partial or on another kind of "
                     "cluster than the latest.",
                     job->name, job->count - used, job->count);
    }
}

/* A run with the other engine, on the same cluster, is a measured runtime for that option. */
static size_t put_other_engine(log_import *state, const logged_job *job, size_t row)
{
    const bool on_photon = job->model->app->photon.ran;
    const bool alike = workers_of(state, job, on_photon) == workers_of(state, job, !on_photon);
    const size_t count = gather(state, job, offsetof(job_run, hours), !on_photon).count;
    if (alike && !job->model->partial) {
        draft_samples(state->out, row, runtime_key(on_photon ? OPTION_CLASSIC : OPTION_PHOTON),
                      state->amounts, count);
    }
    return alike && !job->model->partial ? count : 0;
}

static bool check_place(log_import *state, const application *app, tco_error *err)
{
    const application *first = state->first_written != NULL ? state->first_written : app;
    state->first_written = first;
    if (app->cost.instance == NULL) {
        return fail(err, "%s: the log does not name its machines; give --instance TYPE", app->path);
    }
    if (app->sums[SUM_EXECUTORS] == 0 && !app->single_node && app->workers == 0) {
        draft_remark(state->out, "%s: the log has no executors, so give its workers.", app->name);
    }
    return same_text(first->cost.region, app->cost.region) ||
           fail(err,
                "%s ran in %s and %s in %s, and a scenario has one region; import them apart%s",
                first->path, first->cost.region, app->path, app->cost.region,
                first->cost.cloud == app->cost.cloud ? ", or give --region" : "");
}

static bool add_workload(log_import *state, const logged_job *job, tco_error *err)
{
    const application *app = job->model->app;
    draft *out = state->out;
    if (!check_place(state, app, err)) {
        return false;
    }
    const size_t row = draft_add(out, job->name, app->job_id);
    const double span_hours =
        (double)(job->runs[job->count - 1].start_ms - job->runs[0].start_ms) / MS_PER_HOUR;
    const bool paced = job->count >= LEAST_RUNS_FOR_PACE && span_hours * MS_PER_HOUR >= MS_PER_DAY;
    const double runs = paced ? HOURS_PER_MONTH * (double)(job->count - 1) / span_hours : 1;
    const tco_workload work = app_workload(app, &state->request);
    if (app->job_id != NULL) {
        draft_text(out, row, KEY_WORKSPACE_ID, app->settings[SETTING_WORKSPACE]);
        draft_text(out, row, KEY_JOB_ID, app->job_id);
    }
    draft_text(out, row, KEY_CURRENT, work.option);
    draft_text(out, row, KEY_COMPUTE, work.compute);
    draft_text(out, row, KEY_INSTANCE, work.instance);
    draft_text(out, row, KEY_DRIVER, work.driver);
    draft_amount(out, row, KEY_WORKERS, workers_of(state, job, app->photon.ran));
    draft_amount(out, row, KEY_RUNS, runs);
    const size_t samples = GATHER(state, job, hours).count;
    draft_samples(out, row, KEY_RUNTIME, state->amounts, samples);
    tell_samples(state, job, samples + put_other_engine(state, job, row));
    put_volumes(state, job, row, runs);
    put_uses(state, job, row, 0);
    if (app->cost.unpriced != NULL) {
        draft_remark(out, "%s cannot be priced yet: %s.", job->name, app->cost.unpriced);
    }
    state->written++;
    state->paced += paced;
    state->foreign += !app->on_databricks;
    return true;
}

static bool is_given(const scenario *into, key_id key, size_t row)
{
    return scenario_source(into, key, row) != NULL;
}

/* Whatever sets today's cost stays, so that a scenario from the bill still ties out with it. */
static void fill_workload(log_import *state, const logged_job *job)
{
    const application *app = job->model->app;
    draft *out = state->out;
    const scenario *into = &out->into;
    const size_t row = draft_find(out, app->settings[SETTING_WORKSPACE], app->job_id, job->name);
    if (row == NO_WORKLOAD) {
        draft_remark(out, "%s%s%s matches no single workload of %s, and is left out.", job->name,
                     app->job_id != NULL ? ", job " : "", app->job_id != NULL ? app->job_id : "",
                     into->file);
        return;
    }
    const double workers = workers_of(state, job, app->photon.ran);
    const sample_set hours = GATHER(state, job, hours);
    const option_id current = scenario_current(into, row);
    const bool timed = is_given(into, KEY_RUNTIME, row) || is_given(into, KEY_NODE_HOURS, row) ||
                       is_given(into, runtime_key(current), row) ||
                       is_given(into, KEY_SERVERLESS_DBUS, row);
    if (!timed) {
        draft_samples(out, row, KEY_RUNTIME, state->amounts, hours.count);
    } else {
        draft_remark(out, "%s keeps its billed time; its logs show %s on %s.",
                     scenario_name(into, row), format_duration(hours.mean).text,
                     format_count(workers, "worker").text);
    }
    if (!is_given(into, KEY_WORKERS, row) && !is_given(into, KEY_NODES, row) &&
        !option_is(current, TRAIT_BY_DBUS)) {
        draft_amount(out, row, KEY_WORKERS, workers);
    }
    tell_samples(state, job, hours.count);
    put_volumes(state, job, row, scenario_get(into, KEY_RUNS, row).number);
    put_uses(state, job, row, (uint32_t)scenario_get(into, KEY_USES, row).number);
    state->written++;
}

static void describe_scenario(const log_import *state, const import_request *request)
{
    draft *out = state->out;
    draft_text(out, WHOLE_SCENARIO, KEY_CLOUD, cloud_names[state->first_written->cost.cloud]);
    draft_text(out, WHOLE_SCENARIO, KEY_REGION, state->first_written->cost.region);
    draft_text(out, WHOLE_SCENARIO, KEY_TIER, tier_names[request->tier]);
    if (state->paced > 0) {
        draft_note(out,
                   "For %s, runs_per_month is the pace of the logged runs, which holds if none is "
                   "missing.",
                   format_count((double)state->paced, "job").text);
    }
    if (state->paced < state->written) {
        draft_note(
            out, "For %s, the logs are too few to show a schedule: runs_per_month is 1, so set it.",
            format_count((double)(state->written - state->paced), "job").text);
    }
    if (state->foreign > 0) {
        draft_note(out,
                   "%s did not run on Databricks; today's cost is that of the same cluster there.",
                   format_count((double)state->foreign, "job").text);
    }
    draft_note(out, "Logs show neither start-up, idle time at the end nor spot prices.");
}

static bool write_jobs(log_import *state, const job_run *runs, size_t count, tco_error *err)
{
    for (size_t first = 0, next = 0; first < count; first = next) {
        const job_run *latest = &runs[first];
        for (; next < count && runs_share_job(&runs[first], &runs[next]); next++) {
            latest = latest->partial || !runs[next].partial ? &runs[next] : latest;
        }
        const logged_job job = {runs + first, latest, next - first, latest->app->name};
        if (state->out->fills_in) {
            fill_workload(state, &job);
        } else if (!add_workload(state, &job, err)) {
            return false;
        }
    }
    return state->written > 0 ||
           fail(err, "%s",
                count == 0 ? "no application began between --since and --until"
                           : "no log matches a workload of --into, by job_id or by name");
}

static size_t keep_days(job_run *runs, size_t count, day_range days)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (range_has(days, (int32_t)(runs[i].start_ms / MS_PER_DAY))) {
            runs[kept++] = runs[i];
        }
    }
    return kept;
}

static bool fill_from_logs(import_request *request, draft *out, tco_error *err)
{
    log_import state = {.out = out,
                        .request = {out->prices, request->instance, request->region, request->cloud,
                                    request->tier == TIER_ANY ? TIER_PREMIUM : request->tier, 0,
                                    NAN, false, request->threads}};
    app_fleet fleet;
    size_t count = 0;
    bool ok = fleet_read(&request->files, &state.request, &fleet, err);
    for (size_t i = 0; i < fleet.faults.count; i++) {
        draft_remark(out, "%s", fleet.faults.items[i]);
        request->incomplete = true;
    }
    job_run *runs = runs_of_fleet(&fleet, &count);
    state.amounts = calloc(count + 1, sizeof *state.amounts);
    state.quotes = quoter_make(MAX_BANDS);
    ok = ok &&
         ((runs != NULL && state.amounts != NULL && state.quotes != NULL) || fail_memory(err)) &&
         write_jobs(&state, runs, keep_days(runs, count, request->days), err);
    if (ok && !out->fills_in) {
        describe_scenario(&state, request);
    }
    if (ok) {
        draft_note(out,
                   "Volumes are the bytes that tasks read and wrote, not the size of the files.");
    }
    free(runs);
    free(state.amounts);
    quoter_free(state.quotes);
    fleet_free(&fleet);
    return ok;
}

/* A zip that can be listed has become its members; any other gets its message from here. */
static bool recognises_log(const char *head)
{
    return looks_like_event_log(head) || strncmp(head, ZIP_MAGIC, strlen(ZIP_MAGIC)) == 0;
}

const importer log_importer = {"a Spark event log", recognises_log, fill_from_logs};
