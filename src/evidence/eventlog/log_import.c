#include "evidence/eventlog/log_import.h"

#include "base/error.h"
#include "base/text.h"
#include "evidence/eventlog/job_keys.h"

enum { LEAST_RUNS_FOR_PACE = 3 };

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
    return name_equal(first->cost.region, app->cost.region) ||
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
    draft_text(out, row, KEY_COMPUTE, app->on_databricks ? work.compute : NULL);
    draft_text(out, row, KEY_INSTANCE, work.instance);
    draft_text(out, row, KEY_DRIVER, work.driver);
    draft_amount(out, row, KEY_WORKERS, job_workers(state, job, app->photon.ran));
    draft_amount(out, row, KEY_RUNS, runs);
    const size_t samples = GATHER(state, job, hours).count;
    draft_samples(out, row, KEY_RUNTIME, state->amounts, samples);
    tell_samples(state, job, samples + put_other_engine(state, job, row));
    put_job_volumes(state, job, row, runs);
    put_job_uses(state, job, row, 0);
    if (app->cost.unpriced != NULL) {
        draft_remark(out, "%s cannot be priced yet: %s.", job->name, app->cost.unpriced);
    }
    state->written++;
    state->paced += paced;
    if (job->model->mixed) {
        draft_note(out,
                   "%s: a run has clusters of several kinds, and all their time is priced as the "
                   "last one's.",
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
    const double workers = job_workers(state, job, app->photon.ran);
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
    put_job_volumes(state, job, row, scenario_get(into, KEY_RUNS, row).number);
    put_job_uses(state, job, row, (uint32_t)scenario_get(into, KEY_USES, row).number);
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
