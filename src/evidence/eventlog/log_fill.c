/* Filling in the workloads of --into from their logs. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "evidence/eventlog/job_keys.h"

static bool is_given(const scenario *into, key_id key, size_t row)
{
    return scenario_source(into, key, row) != NULL;
}

/* The bill calls an all-purpose cluster by its id, where it lacks its name. */
static size_t find_workload(draft *out, const application *app)
{
    const size_t row =
        app->part > 0 ? app->part - 1
                      : draft_find(out, app->settings[SETTING_WORKSPACE], app->job_id, app->name);
    if (row != NO_WORKLOAD || !app->cost.all_purpose || app->settings[SETTING_CLUSTER_ID] == NULL) {
        return row;
    }
    char name[sizeof "cluster " + sizeof(log_setting)];
    (void)snprintf(name, sizeof name, "cluster %s", app->settings[SETTING_CLUSTER_ID]);
    return draft_find(out, NULL, NULL, name);
}

/* As the imports of definitions, of logs and of a bill name the parts of a job. */
static size_t find_part(draft *out, const application *app)
{
    long_name names[] = {name_with_kind(app), {""}, {""}};
    const char *cluster = app->settings[SETTING_CLUSTER_NAME];
    int key_at = 0;
    if (cluster != NULL && sscanf(cluster, "job-%*[0-9]-run-%*[0-9]-%n", &key_at) == 0 &&
        key_at > 0) {
        (void)snprintf(names[1].text, sizeof names[1].text, "%.150s" CLUSTER_MARK "%s", app->name,
                       cluster + key_at);
    }
    (void)snprintf(names[2].text, sizeof names[2].text, "%.150s (%s)", app->name,
                   option_ids[app->photon.ran ? OPTION_PHOTON : OPTION_CLASSIC]);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const size_t row = draft_find(out, NULL, NULL, names[i].text);
        const char *id = row != NO_WORKLOAD ? scenario_get(&out->into, KEY_JOB_ID, row).text : NULL;
        if (row != NO_WORKLOAD &&
            (id == NULL || app->job_id == NULL || strcmp(id, app->job_id) == 0)) {
            return row;
        }
    }
    return NO_WORKLOAD;
}

void assign_parts(draft *out, const app_fleet *fleet)
{
    for (size_t i = 0; i < fleet->apps.count; i++) {
        application *app = fleet->apps.items[i];
        const size_t row =
            find_workload(out, app) == NO_WORKLOAD ? find_part(out, app) : NO_WORKLOAD;
        app->part = row != NO_WORKLOAD ? row + 1 : 0;
    }
}

/* How long a run of the workload takes today; NaN where it does not say. */
static double hours_today(const scenario *into, size_t row, double workers)
{
    const key_id keys[] = {KEY_NODE_HOURS, runtime_key(scenario_current(into, row)), KEY_RUNTIME};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (is_given(into, keys[i], row)) {
            return scenario_figure(into, keys[i], row).estimate /
                   (keys[i] == KEY_NODE_HOURS ? workers + 1 : 1);
        }
    }
    return NAN;
}

/* Where a workload's run is a day of use, a log may be any part of one, or many. */
static void fill_volumes(log_import *state, const logged_job *job, size_t row, double logged_runs)
{
    draft *out = state->out;
    const char *name = scenario_name(&out->into, row);
    const double runs = scenario_figure(&out->into, KEY_RUNS, row).estimate;
    if (!marked_by_day(&out->into, row)) {
        put_job_volumes(state, job, row, runs, 1);
    } else if (isfinite(logged_runs)) {
        draft_note(out,
                   "%s: " RUN_IS_A_DAY
                   ", so its volumes are those of a logged run times %s, the ratio of their hours.",
                   name, format_number(logged_runs, 4).text);
        put_job_volumes(state, job, row, runs, logged_runs);
    } else {
        draft_remark(out,
                     "%s: " RUN_IS_A_DAY
                     ", of unknown hours, so read and written are left for you to give.",
                     name);
    }
}

static bool claim_workload(log_import *state, const logged_job *job, size_t row)
{
    const char *job_id = job->model->app->job_id;
    const size_t before = key_count(&state->filled);
    if (row == NO_WORKLOAD) {
        draft_remark(state->out, "%s%s%s matches no single workload of %s, and is left out.",
                     job->name, job_id != NULL ? ", job " : "", job_id != NULL ? job_id : "",
                     state->out->into.file);
        return false;
    }
    const uint32_t number = key_add(&state->filled, &row, sizeof row);
    state->out->failed = state->out->failed || number == NO_KEY;
    if (number < before) {
        draft_remark(state->out, "%s is left out, as other logs have filled in %s.", job->name,
                     scenario_name(&state->out->into, row));
    }
    return number >= before;
}

/* Whatever the bill set stays, so that a scenario from it still ties out. */
void fill_workload(log_import *state, const logged_job *job)
{
    const application *app = job->model->app;
    draft *out = state->out;
    const scenario *into = &out->into;
    const size_t row = find_workload(out, app);
    if (!claim_workload(state, job, row)) {
        return;
    }
    if (!run_is_whole(job->model) && is_given(into, KEY_READ, row)) {
        draft_remark(out, "%s keeps its volumes, as its log is partial or of a failed run.",
                     scenario_name(into, row));
        state->written++;
        return;
    }
    const double workers = job_workers(state, job, app->photon.ran);
    const sample_set hours = GATHER(state, job, hours);
    const double today_hours = hours_today(into, row, workers);
    const bool by_dbus = option_is(scenario_current(into, row), TRAIT_BY_DBUS);
    if (isnan(today_hours) && !is_given(into, KEY_SERVERLESS_DBUS, row)) {
        draft_samples(out, row, KEY_RUNTIME, state->amounts, hours.count);
    } else if (scenario_current(into, row) == (app->photon.ran ? OPTION_CLASSIC : OPTION_PHOTON)) {
        const option_id logged = app->photon.ran ? OPTION_PHOTON : OPTION_CLASSIC;
        draft_remark(out,
                     "%s is not on %s, where its logs show %s on %s; if that was a trial on its "
                     "own cluster, set %s.",
                     scenario_name(into, row), option_ids[logged], format_duration(hours.mean).text,
                     format_count(workers, "worker").text, fields[runtime_key(logged)].path);
    } else {
        draft_remark(out, "%s keeps its runtime; its logs show %s on %s.", scenario_name(into, row),
                     format_duration(hours.mean).text, format_count(workers, "worker").text);
    }
    if (!is_given(into, KEY_WORKERS, row) && !is_given(into, KEY_NODES, row) && !by_dbus) {
        draft_amount(out, row, KEY_WORKERS, workers);
    }
    if (!by_dbus) {
        put_job_spot(state, job, row);
    }
    tell_samples(state, job, hours.count);
    fill_volumes(state, job, row, today_hours / hours.mean);
    put_job_uses(state, job, row, (uint32_t)scenario_get(into, KEY_USES, row).number);
    state->written++;
}
