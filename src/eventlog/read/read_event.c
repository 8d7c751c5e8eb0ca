/* Finds a line's kind of event, and reads those of the application, its executors and its jobs. */
#include "base/error.h"
#include "base/text.h"
#include "eventlog/read/log_line.h"
#include "io/key_set.h"

/* clang-format off */
enum {
    ID, ATTEMPT, NAME, TIME, OUTER, INNER, HOST, CORES, REASON, STAGES, QUERY, STREAM, JOB, RUN,
    TASK_RUN, RESULT, SLOTS
};
/* clang-format on */

static const wanted_member *const app_members =
    WANTED(WANT("App ID", ID), WANT("App Attempt ID", ATTEMPT), WANT("App Name", NAME),
           WANT("Timestamp", TIME));
static const wanted_member *const log_members =
    WANTED(WANT("Spark Version", NAME), WANT("Timestamp", TIME), WANT("Rollover Number", ATTEMPT),
           WANT("SparkContext Id", ID));
static const wanted_member *const time_members =
    WANTED(WANT("Timestamp", TIME), WANT("time", TIME));
static const wanted_member *const end_members =
    WANTED(WANT("Timestamp", TIME), WANT("ExitCode", RESULT), WANT("Completion Time", TIME),
           WANT_INSIDE("Job Result", OUTER, WANT("Result", RESULT),
                       WANT_INSIDE("Exception", INNER, WANT("Message", REASON))));
static const wanted_member *const executor_members =
    WANTED(WANT("Timestamp", TIME), WANT("Executor ID", ID), WANT("Removed Reason", REASON),
           WANT_INSIDE("Executor Info", OUTER, WANT("Host", HOST), WANT("Total Cores", CORES)));
static const wanted_member *const profile_members =
    WANTED(WANT("Resource Profile Id", ID),
           WANT_INSIDE("Task Resource Requests", OUTER,
                       WANT_INSIDE("cpus", INNER, WANT("Amount", CORES))));
static const wanted_member *const job_members = WANTED(
    WANT("Submission Time", TIME), WANT("Stage IDs", STAGES),
    WANT_INSIDE("Properties", OUTER, WANT("spark.sql.execution.id", QUERY),
                WANT("spark.databricks.job.id", JOB), WANT("spark.databricks.job.parentRunId", RUN),
                WANT("spark.databricks.job.runId", TASK_RUN), WANT("spark.job.description", NAME),
                WANT("sql.streaming.queryId", STREAM)));

static void read_log_start(log_line *line)
{
    span got[SLOTS] = {{0}};
    line_read_members(&line->json, log_members, got);
    line_keep_setting(line, SETTING_VERSION, got[NAME]);
    if (span_holds(got[NAME], "-amzn-")) {
        line_keep_setting(line, SETTING_PLATFORM, span_of("EMR"));
    }
    if (got[ATTEMPT].kind != SPAN_NULL) {
        const int64_t opened_ms = line_time(line, got[TIME]);
        if (opened_ms > 0) {
            line->out->summary.opened_ms = min_int64(line->out->summary.opened_ms, opened_ms);
        }
        line_keep_setting(line, SETTING_PLATFORM, span_of("Databricks"));
        line_keep(
            line, rollovers,
            (log_pair){line_int32(line, got[ATTEMPT]), line_number(line, got[ID], INT64_MAX, 0)});
    }
}

static void read_app_start(log_line *line)
{
    span got[SLOTS] = {{0}};
    line_read_members(&line->json, app_members, got);
    line_keep_setting(line, SETTING_APP_ID, got[ID]);
    line_keep_setting(line, SETTING_ATTEMPT, got[ATTEMPT]);
    line_keep_setting(line, SETTING_APP_NAME, got[NAME]);
    line->out->summary.started_ms = line_time(line, got[TIME]);
    line->out->summary.app_starts++;
}

static span time_of(log_line *line)
{
    span got[SLOTS] = {{0}};
    line_read_members(&line->json, time_members, got);
    return got[TIME];
}

static void read_app_end(log_line *line)
{
    span got[SLOTS] = {{0}};
    line_read_members(&line->json, end_members, got);
    line->out->summary.ended_ms = line_time(line, got[TIME]);
    line->out->summary.exited_with_error =
        got[RESULT].kind != SPAN_NULL && !span_is(got[RESULT], "0");
}

static void read_moment(log_line *line)
{
    (void)line_event_time(line, time_of(line));
}

/* Adaptive execution and a stream that stops cancel jobs, which Spark logs as failures too. */
static void read_job_end(log_line *line)
{
    span got[SLOTS] = {{0}};
    line_read_members(&line->json, end_members, got);
    (void)line_event_time(line, got[TIME]);
    line->out->summary.last_job_failed =
        span_is(got[RESULT], "JobFailed") &&
        (span_holds(got[REASON], "Job aborted") || !span_holds(got[REASON], "cancel"));
    line->out->summary.job_ends++;
}

static void read_executor(log_line *line, bool added)
{
    span got[SLOTS] = {{0}};
    line_read_members(&line->json, executor_members, got);
    executor_event event = {
        .executor = hash_bytes(got[ID].text, got[ID].length, 0),
        .host = hash_bytes(got[HOST].text, got[HOST].length, 0),
        .at_ms = line_event_time(line, got[TIME]),
        .cores =
            added ? (int32_t)max_int64(line_number(line, got[CORES], MAX_CORES, 0), 0) : NOT_LOGGED,
        .is_driver = span_is(got[ID], "driver"),
        .released = span_holds(got[REASON], "killed by driver") || span_holds(got[REASON], "idle")};
    line_text(got[ID], event.name, sizeof event.name);
    line_require(line, event.at_ms != NOT_LOGGED && got[ID].length > 0);
    line_keep(line, executors, event);
}

static void read_executor_added(log_line *line)
{
    read_executor(line, true);
}

static void read_executor_removed(log_line *line)
{
    read_executor(line, false);
}

static void read_profile(log_line *line)
{
    span got[SLOTS] = {{0}};
    line_read_members(&line->json, profile_members, got);
    const char *point = text_search(got[CORES].text, got[CORES].length, ".");
    const span whole = point != NULL ? span_between(got[CORES].text, point, SPAN_BARE) : got[CORES];
    line_keep(line, profiles,
              (log_pair){line_int32(line, got[ID]), line_number(line, whole, MAX_CORES, 0)});
}

/* Users can set or redact any property, so a value that is no number is not damage. */
static int64_t property_number(span value)
{
    int64_t number = 0;
    return json_scan_integer(value, &number) && number >= 0 ? number : NOT_LOGGED;
}

static void read_job_start(log_line *line)
{
    span got[SLOTS] = {{0}};
    line_read_members(&line->json, job_members, got);
    (void)line_event_time(line, got[TIME]);
    line->out->summary.sums[SUM_JOBS]++;
    job_stage link = {got[QUERY].length > 0 ? max_int64(property_number(got[QUERY]), 0)
                                            : NOT_LOGGED,
                      property_number(got[JOB]),
                      property_number(got[RUN]),
                      property_number(got[TASK_RUN]),
                      0,
                      span_starts(got[NAME], "Listing leaf files"),
                      got[STREAM].length > 0};
    json_scanner ids = line_inside(got[STAGES], '[');
    while (json_scan_element(&ids)) {
        link.stage_id = line_int32(line, json_scan_value(&ids));
        line_keep(line, job_stages, link);
    }
    line_leave(line, &ids);
}

static void read_query_start(log_line *line)
{
    line_read_query_plan(line);
    line->out->summary.sums[SUM_QUERIES]++;
}

static void skip_event(log_line *line)
{
    (void)json_scan_value(&line->json);
}

#define CORE "SparkListener"
#define SQL "org.apache.spark.sql.execution.ui.SparkListener"

static const struct {
    const char *name;
    void (*read)(log_line *line);
} readers[] = {
    {CORE "TaskEnd", line_read_task_end},
    {CORE "TaskStart", line_read_task_start},
    {CORE "StageSubmitted", line_read_stage_submitted},
    {CORE "StageCompleted", line_read_stage_completed},
    {CORE "JobStart", read_job_start},
    {CORE "JobEnd", read_job_end},
    {CORE "ExecutorAdded", read_executor_added},
    {CORE "ExecutorRemoved", read_executor_removed},
    {CORE "BlockManagerAdded", read_moment},
    {CORE "BlockManagerRemoved", read_moment},
    {CORE "ResourceProfileAdded", read_profile},
    {CORE "EnvironmentUpdate", line_read_environment},
    {CORE "ApplicationStart", read_app_start},
    {CORE "ApplicationEnd", read_app_end},
    {CORE "LogStart", read_log_start},
    {"DBCEventLoggingListenerMetadata", read_log_start},
    {SQL "SQLExecutionStart", read_query_start},
    {SQL "SQLAdaptiveExecutionUpdate", line_read_query_plan},
    {SQL "SQLExecutionEnd", read_moment},
    {SQL "DriverAccumUpdates", line_read_driver_metrics},
};

bool line_read_event(span text, bool may_be_photon, log_events *out, tco_error *err)
{
    log_line line = {json_scan_text(text.text, text.length), out, may_be_photon, NULL, false};
    if (json_scan_peek(&line.json) == '\0' && line.json.at == line.json.end) {
        return true;
    }
    /* Spark writes it first, but a tool that rewrote the log may not have. */
    const span name = json_scan_find(line.json, "Event");
    size_t kind = 0;
    while (kind < COUNT_OF(readers) && !span_is(name, readers[kind].name)) {
        kind++;
    }
    (kind < COUNT_OF(readers) ? readers[kind].read : skip_event)(&line);
    out->summary.sums[SUM_EVENTS]++;
    if (line.out_of_memory) {
        return fail_memory(err);
    }
    if (line.fault != NULL && line.json.fault == NULL) {
        return fail(err, "%s", line.fault);
    }
    return (json_scan_finish(&line.json) && name.length > 0) ||
           fail(err,
                "the log is damaged, as this line is not a complete event; fetch the file again");
}
