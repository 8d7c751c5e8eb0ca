/* From a log's events to an application. */
#include <assert.h>
#include <stdarg.h>

#include "base/error.h"
#include "eventlog/analyse/log_analysis.h"

enum { MAX_LOG_DAYS = 1000, MAX_TASKS = 50000000 };

/* Up to here, a double holds every whole number. */
#define MAX_CORE_MS 9e15

const char *analysis_text(log_analysis *analysis, const char *format, ...)
{
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *kept = buffer_keep(&text, &analysis->app->memory);
    analysis->failed = analysis->failed || text.failed;
    buffer_free(&text);
    return kept;
}

/* A log that was cut before its application started has had no task either. */
static bool lacks_start(const log_events *events)
{
    const bool was_rolled = events->rollovers.count > 0 && events->rollovers.items[0].key > 0;
    return events->summary.app_starts == 0 &&
           (was_rolled || events->tasks.count + events->starts.count > 0);
}

static bool find_times(log_analysis *analysis, tco_error *err)
{
    const log_summary *summary = &analysis->events->summary;
    application *app = analysis->app;
    app->has_end = summary->ended_ms != NOT_LOGGED;
    analysis->end_ms = app->has_end ? summary->ended_ms : summary->latest_ms;
    analysis->lacks_start = lacks_start(analysis->events);
    analysis->start_ms = summary->started_ms != NOT_LOGGED
                             ? summary->started_ms
                             : min_int64(summary->earliest_ms, analysis->end_ms);
    if (analysis->lacks_start && analysis_excerpt_start_ms(analysis) != INT64_MAX) {
        analysis->start_ms = analysis_excerpt_start_ms(analysis);
    }
    if (analysis->start_ms == NOT_LOGGED) {
        return fail(err, "the log ends before its application starts; fetch it again later");
    }
    analysis->end_ms = max_int64(analysis->end_ms, analysis->start_ms);
    app->start_ms = analysis->start_ms;
    app->sums[SUM_DURATION] = (double)(analysis->end_ms - analysis->start_ms);
    const int64_t span_ms = max_int64(analysis->end_ms, summary->latest_ms) -
                            min_int64(analysis->start_ms, summary->earliest_ms);
    if (analysis->events->tasks.count + analysis->events->starts.count > 2 * (size_t)MAX_TASKS) {
        return fail(err, "the log has more than the limit of 50,000,000 tasks");
    }
    return span_ms <= (int64_t)MAX_LOG_DAYS * MS_PER_DAY ||
           fail(err, "the log spans more than the limit of 1,000 days, so a time in it may be "
                     "damaged; fetch it again");
}

/* Databricks logs no end of the application, so its log is whole if every job has ended. */
static void judge_completeness(log_analysis *analysis)
{
    application *app = analysis->app;
    const bool open_jobs = (double)analysis->events->summary.job_ends < app->sums[SUM_JOBS];
    app->is_excerpt = app->is_excerpt || analysis->lacks_start;
    app->partial =
        app->partial || app->is_excerpt || (!app->has_end && (!app->on_databricks || open_jobs));
    if (app->partial || !app->has_end) {
        app_warning_add(app,
                        (app_warning){.code = app->partial ? WARNING_PARTIAL : WARNING_NO_END});
    }
    /* On a shared cluster the last job is only someone's last cell, and a stream keeps its
     * progress. */
    app->failed = (analysis->events->summary.exited_with_error ||
                   analysis->events->summary.last_job_failed) &&
                  !app->partial && !app->cost.all_purpose && !app->streams;
    if (app->failed) {
        app_warning_add(app, (app_warning){.code = analysis->events->summary.exited_with_error
                                                       ? WARNING_EXITED_WITH_ERROR
                                                       : WARNING_LAST_JOB_FAILED});
    }
    if (app->cost.all_purpose) {
        app_warning_add(app, (app_warning){.code = WARNING_ALL_PURPOSE});
    }
    if (app->sums[SUM_UNFINISHED] > 0) {
        app_warning_add(app, (app_warning){WARNING_UNFINISHED_TASKS, {app->sums[SUM_UNFINISHED]}});
    }
    if (analysis->missing_events > 0 && !analysis->lacks_start) {
        app_warning_add(app,
                        (app_warning){WARNING_DROPPED_EVENTS, {(double)analysis->missing_events}});
    }
    if (analysis->executors.count == 0 && app->sums[SUM_TASKS] > 0) {
        app_warning_add(app, (app_warning){.code = WARNING_NO_EXECUTORS});
    }
}

static stage_phase phase_of(const stage_attempt *stage)
{
    if (stage->output_bytes > 0 || (stage->facts.does & DOES_WRITE) != 0) {
        return PHASE_LOAD;
    }
    const bool reads = stage->input_bytes > 0 || (stage->facts.does & DOES_SCAN) != 0;
    return reads && stage->input_bytes >= stage->shuffle_read_bytes ? PHASE_EXTRACT
                                                                    : PHASE_TRANSFORM;
}

static stage_summary summary_of(const stage_attempt *stage)
{
    const stage_event *facts = &stage->facts;
    const bool timed = facts->submitted_ms != NOT_LOGGED && facts->completed_ms != NOT_LOGGED;
    stage_summary out = {facts->key,
                         facts->call_site,
                         phase_of(stage),
                         (double)stage->count,
                         timed ? (double)max_int64(facts->completed_ms - facts->submitted_ms, 0)
                               : NAN,
                         stage->task_ms * (double)stage->cpus,
                         0,
                         PART_DRIVER};
    for (time_part part = PART_DRIVER; part < PART_COUNT; part++) {
        out.waste_core_ms += stage->parts[part];
        out.main_waste = stage->parts[part] > stage->parts[out.main_waste] ? part : out.main_waste;
    }
    return out;
}

static void rank_stages(log_analysis *analysis)
{
    application *app = analysis->app;
    for (size_t i = 0; i < analysis->stages.count; i++) {
        const stage_summary stage = summary_of(&analysis->stages.items[i]);
        app->phase_core_ms[stage.phase] += stage.busy_core_ms;
        const bool full = app->worst_count == WORST_STAGES;
        if (stage.waste_core_ms <= (full ? app->worst[WORST_STAGES - 1].waste_core_ms : 0)) {
            continue;
        }
        app->worst_count += !full;
        size_t at = app->worst_count - 1;
        for (; at > 0 && app->worst[at - 1].waste_core_ms < stage.waste_core_ms; at--) {
            app->worst[at] = app->worst[at - 1];
        }
        app->worst[at] = stage;
    }
    for (size_t i = 0; i < app->worst_count; i++) {
        app->worst[i].call_site = analysis_text(analysis, "%s", app->worst[i].call_site);
    }
}

static void assert_parts_sum_to_whole(const application *app)
{
    int64_t sum_ms = 0;
    for (size_t part = 0; part < PART_COUNT; part++) {
        assert(app->parts[part] >= 0);
        sum_ms += app->parts[part];
    }
    assert(sum_ms == app->whole_core_ms);
}

static bool take_steps(log_analysis *analysis, tco_error *err)
{
    application *app = analysis->app;
    analysis_identify(analysis);
    if ((analysis->lacks_start && !analysis_fit_excerpt(analysis)) ||
        !analysis_follow_executors(analysis) || !analysis_group_tasks(analysis) ||
        !analysis_classify_stages(analysis)) {
        return fail_memory(err);
    }
    const double whole_core_ms = fmax(app->sums[SUM_ALLOCATED], app->sums[SUM_BUSY]);
    if (whole_core_ms > MAX_CORE_MS) {
        return fail(err, "the log's core time is impossibly large, so a time or a count in it may "
                         "be damaged; fetch it again");
    }
    app->whole_core_ms = (int64_t)whole_core_ms;
    judge_completeness(analysis);
    if (!analysis_judge_outcomes(analysis) || !analysis_divide_busy_time(analysis) ||
        !analysis_divide_free_time(analysis)) {
        return fail_memory(err);
    }
    assert_parts_sum_to_whole(app);
    analysis_price(analysis);
    analysis_estimate_photon(analysis);
    rank_stages(analysis);
    analysis_list_findings(analysis);
    return (analysis_advise_size(analysis) && !analysis->failed) || fail_memory(err);
}

bool analysis_run(log_events *events, const log_request *request, const quoter *quotes,
                  application *app, tco_error *err)
{
    log_analysis analysis = {.events = events, .app = app, .request = request, .quotes = quotes};
    memcpy(app->sums, events->summary.sums, sizeof app->sums);
    const bool ok = find_times(&analysis, err) && take_steps(&analysis, err);
    free(analysis.executors.items);
    free(analysis.latest_lives.items);
    free(analysis.stages.items);
    key_set_free(&analysis.executor_ids);
    key_set_free(&analysis.stage_keys);
    arena_free(&analysis.memory);
    return ok;
}
