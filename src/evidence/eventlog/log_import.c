#include "evidence/eventlog/log_import.h"

#include "base/error.h"
#include "base/text.h"
#include "evidence/eventlog/job_keys.h"

static bool check_place(log_import *state, const application *app, tco_error *err)
{
    const application *first = state->first_written != NULL ? state->first_written : app;
    state->first_written = first;
    if (app_lacks_machines(app, &state->request)) {
        return fail(err, "%s: %s", app->path, app->cost.unpriced);
    }
    if (app->cost.instance == NULL) {
        return fail(err, "%s: the log does not name its machines; give --instance TYPE", app->path);
    }
    if (app->sums[SUM_EXECUTORS] == 0 && !app->single_node && app->workers == 0) {
        draft_remark(state->out, "%s: the log has no executors, so give its workers.", app->name);
    }
    return name_equal(first->cost.region, app->cost.region) ||
           fail(err,
                "%s ran in %s and %s in %s, and a scenario has one region; import them apart%s",
                first->path, first->cost.region, app->path, app->cost.region,
                first->cost.cloud == app->cost.cloud ? ", or give --region" : "");
}

/* Runs a month; NaN where the logs are too few to tell. */
static double pace_of(const logged_job *job)
{
    const int64_t span_ms = job->runs[job->count - 1].start_ms - job->runs[0].start_ms;
    return job->count >= FEWEST_RUNS && span_ms >= MS_PER_DAY
               ? HOURS_PER_MONTH * (double)(job->count - 1) / ((double)span_ms / MS_PER_HOUR)
               : NAN;
}

static bool add_workload(log_import *state, const logged_job *job, tco_error *err)
{
    const application *app = job->model->app;
    draft *out = state->out;
    if (!check_place(state, app, err)) {
        return false;
    }
    const size_t row = draft_add(out, job->name, app->job_id);
    const double pace = pace_of(job);
    const double runs =
        !isnan(state->runs_per_month) ? state->runs_per_month : (isnan(pace) ? 1 : pace);
    const tco_workload work = app_workload(app, &state->request);
    if (app->job_id != NULL) {
        draft_text(out, row, KEY_WORKSPACE_ID, app->settings[SETTING_WORKSPACE]);
        draft_text(out, row, KEY_JOB_ID, app->job_id);
    }
    draft_text(out, row, KEY_CURRENT, work.option);
    draft_text(out, row, KEY_COMPUTE, app->on_databricks ? work.compute : NULL);
    draft_text(out, row, KEY_INSTANCE, work.instance);
    draft_text(out, row, KEY_DRIVER, work.driver);
    draft_amount(out, row, KEY_WORKERS, job_workers(state, job, app->photon.ran));
    draft_amount(out, row, KEY_RUNS, runs);
    const size_t samples = GATHER(state, job, hours).count;
    draft_samples(out, row, KEY_RUNTIME, state->amounts, samples);
    tell_samples(state, job, samples + put_other_engine(state, job, row));
    put_job_spot(state, job, row);
    put_job_volumes(state, job, row, runs, 1);
    put_job_uses(state, job, row, 0);
    if (app->cost.unpriced != NULL) {
        draft_remark(out, "%s cannot be priced yet: %s.", job->name, app->cost.unpriced);
    }
    state->written++;
    state->paced += !isnan(pace);
    state->by_executors += app->cost.by_executors;
    if (job->model->apart) {
        draft_note(out, "%s is the part of its job that runs on that kind of cluster.", job->name);
    }
    if (app->cost.odd_instance != NULL) {
        draft_note(out, "%s: %s", job->name, app->cost.odd_instance);
    }
    if (app->cost.shares_hosts) {
        draft_note(out,
                   "%s shared its hosts, so its workers are its share of them; it has a driver of "
                   "its own here.",
                   job->name);
    }
    if (app->cost.lacks_fee) {
        draft_note(
            out,
            "%s is priced as open-source Spark, as the fee of %s is not known for its machines.",
            job->name, app->settings[SETTING_PLATFORM]);
    }
    return true;
}

static void describe_scenario(const log_import *state, const import_request *request)
{
    draft *out = state->out;
    draft_text(out, WHOLE_SCENARIO, KEY_CLOUD, cloud_names[state->first_written->cost.cloud]);
    draft_text(out, WHOLE_SCENARIO, KEY_REGION, state->first_written->cost.region);
    draft_text(out, WHOLE_SCENARIO, KEY_TIER, tier_names[request->tier]);
    const bool counts_runs = isnan(state->runs_per_month);
    if (counts_runs && state->paced > 0) {
        draft_note(out,
                   "For %s, runs_per_month is the pace of the logged runs, which holds if none is "
                   "missing.",
                   format_count((double)state->paced, "job").text);
    }
    if (counts_runs && state->paced < state->written) {
        draft_note(out,
                   "For %s, the logs are too few to show a schedule: runs_per_month is 1, so set "
                   "it or give --runs.",
                   format_count((double)(state->written - state->paced), "job").text);
    }
    if (state->by_executors > 0) {
        draft_note(out,
                   "For %s, workers counts a machine only while it held an executor; raise it if "
                   "the machines were kept.",
                   format_count((double)state->by_executors, "job").text);
    }
    if (request->option != OPTION_NONE) {
        draft_note(out,
                   "Today's option is %s by --option, with the runtimes of wherever the logs ran.",
                   option_ids[request->option]);
    }
    draft_note(out, "Logs show neither start-up, idle time at the end nor spot prices.");
}

static bool write_jobs(log_import *state, const job_run *runs, size_t count, tco_error *err)
{
    for (size_t first = 0, next = 0; first < count; first = next) {
        const job_run *latest = &runs[first];
        for (; next < count && runs_share_job(&runs[first], &runs[next]); next++) {
            latest = !run_is_whole(latest) || run_is_whole(&runs[next]) ? &runs[next] : latest;
        }
        const application *app = latest->app;
        const long_name kind = name_with_kind(app);

        const logged_job job = {runs + first, latest, next - first,
                                latest->apart ? kind.text : app->name};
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

static bool check_flags(const import_request *request, draft *out, tco_error *err)
{
    if (request->runtime != NULL) {
        return fail(
            err, "--runtime is for job definitions, and event logs have their own; leave it out");
    }
    if (out->fills_in && request->option != OPTION_NONE) {
        return fail(
            err,
            "--option cannot go with --into, whose workloads keep their `current`; leave it out");
    }
    if (out->fills_in && !isnan(request->runs_per_month)) {
        draft_remark(out, "--runs was not used, as the workloads of --into keep their runs.");
    }
    return true;
}

static bool fill_from_logs(import_request *request, draft *out, tco_error *err)
{
    if (!check_flags(request, out, err)) {
        return false;
    }
    log_import state = {
        .out = out,
        .request = {.prices = out->prices,
                    .instance = request->instance,
                    .region = request->region,
                    .cloud = request->cloud,
                    .tier = request->tier == TIER_ANY ? TIER_PREMIUM : request->tier,
                    .sla_hours = NAN,
                    .threads = request->threads,
                    .option = request->option},
        .runs_per_month = request->runs_per_month,
        .spot_discount = request->spot_discount};
    app_fleet fleet;
    size_t count = 0;
    bool ok = fleet_read(&request->files, &state.request, &fleet, err);
    for (size_t i = 0; i < fleet.faults.count; i++) {
        draft_remark(out, "%s", fleet.faults.items[i]);
        request->incomplete = true;
    }
    if (out->fills_in) {
        assign_parts(out, &fleet);
    }
    job_run *runs = runs_of_fleet(&fleet, !out->fills_in, &count);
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
    key_set_free(&state.filled);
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
