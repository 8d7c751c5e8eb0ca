#include "import/logs/log_import.h"

#include "base/error.h"
#include "base/text.h"
#include "import/logs/log_match.h"
#include "import/logs/logged_job.h"

static bool check_place(log_import *state, const application *app, tco_error *err)
{
    const application *first = state->first_imported != NULL ? state->first_imported : app;
    state->first_imported = first;
    if (app_lacks_machines(app, &state->request)) {
        return fail(err, "%s: %s", app->path, app->cost.unpriced);
    }
    if (app->cost.instance == NULL) {
        return fail(err, "%s: the log does not name its machine type; give it with --instance TYPE",
                    app->path);
    }
    if (app->sums[SUM_EXECUTORS] == 0 && !app->single_node && app->workers == 0) {
        draft_warn(state->out, INFINITY,
                   "%s logged no executors, so its size is not known. Fill in its \"workers\".",
                   app->name);
    }
    return name_equal(first->cost.region, app->cost.region) ||
           fail(err,
                "%s ran in %s and %s in %s, but an import of logs takes one region; import them "
                "separately%s",
                first->path, first->cost.region, app->path, app->cost.region,
                first->cost.cloud == app->cost.cloud ? ", or give --region" : "");
}

static void remark_on_machines(log_import *state, const logged_job *job)
{
    const application *app = job->reference->app;
    draft *out = state->out;
    if (app->cost.unpriced != NULL) {
        draft_remark(out, "%s cannot be priced yet, as %s.", job->name, app->cost.unpriced);
    }
    if (app_warning_find(app, WARNING_BY_EXECUTORS) != NULL) {
        name_tally_add(&state->by_executors, job->name);
    }
    if (job->reference->is_one_kind) {
        draft_detail(out,
                     "%s is only part of a job. Each kind of cluster that the job uses is a "
                     "workload of its own.",
                     job->name);
    }
    const app_warning *odd_instance = app_warning_find(app, WARNING_ODD_INSTANCE);
    if (odd_instance != NULL) {
        buffer_clear(&out->scratch);
        app_warning_write(catalog_currency(state->out->prices), app, odd_instance, &out->scratch);
        draft_warn(out, NAN, "%s: %s", job->name, buffer_text(&out->scratch));
    }
    if (app_warning_find(app, WARNING_SHARED_HOSTS) != NULL) {
        draft_warn(out, NAN,
                   "%s shared machines with other applications. It is priced on its share of "
                   "them, plus a driver of its own.",
                   job->name);
    }
    if (app_warning_find(app, WARNING_UNKNOWN_FEE) != NULL) {
        const char *platform = app->settings[SETTING_PLATFORM];
        draft_remark(out,
                     "%s is priced as open-source Spark. That leaves out the %s fee, which is not "
                     "known for its machines.",
                     job->name, platform);
        draft_leave_out(out, (omission){job->name, NULL,
                                        "its platform's fee is not known for its machines",
                                        hash_bytes(platform, strlen(platform), 0)});
    }
}

static bool add_workload(log_import *state, logged_job *job, const workload_identity *id,
                         tco_error *err)
{
    const application *app = job->reference->app;
    if (!check_place(state, app, err)) {
        return false;
    }
    const tco_workload work = app_workload(app, &state->request);
    observed_workload seen = {.out = state->out, .evidence = SOURCE_LOGS};
    job->name = draft_keep(state->out, id->name);
    observe_text(&seen, KEY_COMPUTE, app->on_databricks ? work.compute : NULL);
    observe_text(&seen, KEY_INSTANCE, work.instance);
    observe_text(&seen, KEY_DRIVER, work.driver);
    logged_job_observe(state, job, &seen);
    (void)merge_workload(&seen, id, NO_WORKLOAD);
    remark_on_machines(state, job);
    state->written++;
    return true;
}

static void fill_in_workload(log_import *state, logged_job *job, const workload_identity *id)
{
    draft *out = state->out;
    if (job->reference->app->into_row == 0) {
        draft_remark(out, "%s%s%s%s is left out, as it does not match exactly one workload in %s.",
                     id->name, id->job_id != NULL ? " (job " : "",
                     id->job_id != NULL ? id->job_id : "", id->job_id != NULL ? ")" : "",
                     out->result.file);
        return;
    }
    job->row = job->reference->app->into_row - 1;
    job->name = scenario_name(&out->result, job->row);
    if (out->is_merged[job->row]) {
        draft_remark(out, "%s is left out, as other logs have already filled in %s.", id->name,
                     job->name);
        return;
    }
    observed_workload seen = {.out = out, .evidence = SOURCE_LOGS};
    logged_job_observe(state, job, &seen);
    (void)merge_workload(&seen, id, job->row);
    state->written++;
}

static void warn_of(draft *out, double monthly_usd, const name_tally *jobs, const char *clauses)
{
    if (jobs->count > 0) {
        draft_warn(out, monthly_usd, "For %s, %s", draft_names(out, jobs), clauses);
    }
}

static void remark_on_jobs(const log_import *state)
{
    draft *out = state->out;
    warn_of(out, INFINITY, &state->runs_estimated,
            "the number of runs a month comes from the dates of the logs. It is too low if "
            "any log is missing.");
    warn_of(out, INFINITY, &state->runs_assumed,
            "the logs are too few to show a schedule, so the number of runs a month is "
            "assumed. Give the real number with --runs.");
    warn_of(out, INFINITY, &state->not_whole,
            "no log shows a whole, successful run. The runtime and data volumes are too "
            "low, and are marked as assumed.");
    warn_of(out, NAN, &state->by_executors,
            "each worker is counted only while Spark used it. Raise \"workers\" if the "
            "machines were kept for the whole run.");
    warn_of(out, NAN, &state->on_spot,
            "spot workers are priced at on-demand rates, which is too high. Give your "
            "discount with --spot-discount.");
    if (state->on_demand.count > 0) {
        draft_remark(out,
                     "For %s, the logs show no spot workers, so --spot-discount does not apply.",
                     draft_names(out, &state->on_demand));
    }
}

static void describe_scenario(const log_import *state, const import_request *request)
{
    draft *out = state->out;
    const app_cost *first = &state->first_imported->cost;
    import_write_market(
        out, &(market){first->cloud, state->request.tier, first->region, REGION_ANY, NULL});
    if (request->option != OPTION_NONE) {
        draft_note(out,
                   "Today's cost is priced as %s because of --option, as if each run took the same "
                   "time there.",
                   option_labels[request->option]);
    }
    draft_note(out,
               "Logs do not show a cluster's start-up, its idle time at the end, or spot prices.");
}

/* A whole run tells most, and an excerpt least. */
static int evidence_in(const job_run *run)
{
    return job_run_is_whole(run) ? 2 : !run->is_excerpt;
}

/* An excerpt says nothing of how long a run takes, but it can be scaled to a day of use. */
static bool leave_out_excerpt(draft *out, const job_run *run, const char *name)
{
    const size_t row = run->app->into_row;
    if (!run->is_excerpt || (row > 0 && draft_get(out, row - 1, KEY_RUNS_ARE_DAYS).number == 1)) {
        return false;
    }
    draft_remark(out,
                 "%s is left out, as only some of its log's rolled files were given, so its "
                 "runtime is not known. Give the whole folder.",
                 name);
    if (!out->fills_in) {
        draft_leave_out(out, (omission){draft_keep(out, name), NULL,
                                        "only part of its log was given", (uint64_t)run->start_ms});
    }
    return true;
}

static bool write_jobs(log_import *state, const job_run *runs, size_t count, tco_error *err)
{
    bool market_is_unknown = false;
    bool has_excerpts = false;
    for (size_t i = 0; i < count; i++) {
        market_is_unknown = market_is_unknown || isnan(app_spot_share(runs[i].app));
    }
    if (market_is_unknown && isnan(state->spot_discount)) {
        draft_default_spot(state->out, NAN);
    }
    for (size_t first = 0, next = 0; first < count; first = next) {
        const job_run *latest = &runs[first];
        for (; next < count && job_run_same_job(&runs[first], &runs[next]); next++) {
            latest = evidence_in(&runs[next]) >= evidence_in(latest) ? &runs[next] : latest;
        }
        workload_name_text name = {""};
        const workload_identity id =
            log_match_identify(state->out, latest->app, latest->is_one_kind, &name);
        logged_job job = {runs + first, latest, next - first, NULL, NO_WORKLOAD};
        if (leave_out_excerpt(state->out, latest, id.name)) {
            has_excerpts = true;
        } else if (state->out->fills_in) {
            fill_in_workload(state, &job, &id);
        } else if (!add_workload(state, &job, &id, err)) {
            return false;
        }
    }
    if (state->written == 0 && has_excerpts) {
        return fail(
            err,
            "no log shows a run from its start to its end; `tco waste` reports on a part of one");
    }
    return state->written > 0 ||
           fail(err, "%s",
                count == 0 ? "no logged run began between --since and --until; widen those dates"
                           : "no log matches a workload of the scenario; give a workload "
                             "the job_id or the name of its log");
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

static bool check_flags(const import_request *request, tco_error *err)
{
    if (request->runtime != NULL) {
        return fail(err, "--runtime is only for job definitions, as an event log shows its own "
                         "runtime; leave it out");
    }
    return true;
}

static bool fill_from_logs(import_request *request, draft *out, tco_error *err)
{
    if (!check_flags(request, err)) {
        return false;
    }
    log_import state = {
        .out = out,
        .request = {.prices = out->prices,
                    .instance = request->instance,
                    .driver = request->driver,
                    .region = request->region,
                    .cloud = request->cloud,
                    .tier = request->tier == TIER_ANY ? TIER_PREMIUM : request->tier,
                    .sla_hours = NAN,
                    .threads = request->threads,
                    .option = request->option},
        .runs_per_month = request->runs_per_month,
        .spot_discount = request->spot_discount};
    log_set logs;
    size_t count = 0;
    bool ok = log_set_read(&request->files, &state.request, &logs, err);
    for (size_t i = 0; i < logs.faults.count; i++) {
        draft_remark(out, "%s", logs.faults.items[i]);
        request->incomplete = true;
        /* With --into, a log adds no workload, so the total lacks nothing. */
        if (!out->fills_in) {
            const char *fault = logs.faults.items[i];
            draft_leave_out(out, (omission){"logs that could not be read", NULL, fault,
                                            hash_bytes(fault, strlen(fault), 0)});
        }
    }
    job_runs_join_one_time(&logs, out);
    if (out->fills_in) {
        log_match_rows(out, &logs);
    }
    job_run *runs = job_runs_from_logs(&logs, !out->fills_in, &count);
    state.amounts = calloc(count + 1, sizeof *state.amounts);
    state.quotes = quoter_make(MAX_BANDS, out->prices);
    const bool was_read =
        ok && ((runs != NULL && state.amounts != NULL && state.quotes != NULL) || fail_memory(err));
    ok = was_read && write_jobs(&state, runs, keep_days(runs, count, request->days), err);
    request->found_nothing = was_read && state.written == 0;
    if (ok) {
        remark_on_jobs(&state);
    }
    if (ok && !out->fills_in) {
        describe_scenario(&state, request);
    }
    if (ok) {
        draft_note(out,
                   "Data volumes are what the tasks read and wrote, not the size of the files.");
    }
    free(runs);
    free(state.amounts);
    quoter_free(state.quotes);
    log_set_free(&logs);
    return ok;
}

const importer log_importer = {"The event logs", fill_from_logs};
