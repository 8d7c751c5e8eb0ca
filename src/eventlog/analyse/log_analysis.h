/* The working state while one log is analysed, and the steps of the analysis. */
#ifndef EVENTLOG_ANALYSE_LOG_ANALYSIS_H
#define EVENTLOG_ANALYSE_LOG_ANALYSIS_H

#include "base/date.h"
#include "eventlog/analyse/application.h"
#include "io/key_set.h"

typedef struct {
    const executor_event *added;
    int64_t from_ms, until_ms; /* within the application's time */
    int64_t first_task_ms;     /* the earliest launch of a task */
    int64_t last_task_ms;      /* the latest finish; NOT_LOGGED where it ran no task */
    int64_t warm_from_ms;      /* the earliest finish */
    int64_t idle_from_ms;      /* from when its cores count as idle; `until_ms` for never */
    bool removed;
} executor_life;

typedef struct {
    stage_event facts;
    int64_t cpus;        /* that a task holds */
    size_t first, count; /* its tasks, in the analysis' `order` */
    size_t successes;
    bool abandoned;        /* it failed, and was not tried again */
    bool may_have_repeats; /* some attempt of the stage failed, lost or repeated a task */
    double input_bytes, output_bytes, shuffle_read_bytes, shuffle_write_bytes, spill_bytes;
    double task_ms, gc_ms;
    int64_t p75_ms; /* the 75th percentile of its successful tasks */
    double p75_bytes, p75_records;
    const log_task *slowest;  /* NULL where no task counts as slow */
    double parts[PART_COUNT]; /* in core milliseconds */
} stage_attempt;

typedef struct {
    log_events *events;
    application *app;
    const log_request *request;
    const quoter *quotes;
    int64_t start_ms, end_ms;
    bool lacks_start; /* the application was under way when this part of its log began */
    LIST(executor_life) executors;
    key_set executor_ids;
    LIST(uint32_t) latest_lives; /* for each of those ids, its last place in `executors` */
    double host_ms, peak_cores, peak_host_cores;
    LIST(stage_attempt) stages;
    key_set stage_keys;
    uint32_t *order;       /* of the tasks: by stage, and then by launch */
    double active_ms;      /* in which some task ran */
    size_t missing_events; /* tasks whose events Spark dropped, at the least */
    arena memory;
    bool failed; /* memory ran out in analysis_text() */
} log_analysis;

typedef struct {
    uint64_t key;
    uint32_t index, tag;
} radix_item;

/* By key, and stable; false when memory runs out. qsort() takes ten times as long, which is more
 * than reading the log does. */
bool radix_sort(radix_item *items, size_t count);

static inline log_task *stage_task(const log_analysis *analysis, const stage_attempt *stage,
                                   size_t place)
{
    return &analysis->events->tasks.items[analysis->order[stage->first + place]];
}

static inline int64_t task_finish_ms(const log_task *task)
{
    return task->start.launch_ms + task->duration_ms;
}

/* The text lasts as long as the application. */
const char *analysis_text(log_analysis *analysis, const char *format, ...) PRINTF_LIKE(2);
bool app_setting_is(const application *app, setting_id id, const char *text);
double app_setting_number(const application *app, setting_id id); /* NaN where it is none */
executor_life *analysis_executor(const log_analysis *analysis,
                                 uint64_t id); /* NULL for one never added */

double analysis_vcpus(const log_analysis *analysis, const char *instance); /* NaN if unknown */
int64_t analysis_task_cpus(const log_analysis *analysis); /* of a stage without a profile */

/* Where the log lacks its start: when its oldest part began, or INT64_MAX if nothing says. */
int64_t analysis_excerpt_start_ms(const log_analysis *analysis);

/* The steps, in their order. They give false when memory runs out. */
void analysis_identify(log_analysis *analysis);
bool analysis_fit_excerpt(log_analysis *analysis); /* only where the log lacks its start */
bool analysis_follow_executors(log_analysis *analysis);
bool analysis_group_tasks(log_analysis *analysis);
bool analysis_classify_stages(log_analysis *analysis);
bool analysis_judge_outcomes(log_analysis *analysis);
bool analysis_divide_busy_time(log_analysis *analysis);
bool analysis_divide_free_time(log_analysis *analysis);
void analysis_price(log_analysis *analysis);
void analysis_estimate_photon(log_analysis *analysis);
void analysis_list_findings(log_analysis *analysis);
bool analysis_measure_warm_up(log_analysis *analysis); /* only where there are tasks */
bool analysis_advise_size(log_analysis *analysis);

/* Takes every step. `app` comes with its path, `partial` and `is_excerpt` set. It changes `events`.
 */
bool analysis_run(log_events *events, const log_request *request, const quoter *quotes,
                  application *app, tco_error *err);

#endif
