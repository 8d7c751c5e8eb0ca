/* Writes an event log, a line for each call, and analyses it. Times are in seconds. */
#ifndef TESTS_EVIDENCE_LITTLE_LOG_H
#define TESTS_EVIDENCE_LITTLE_LOG_H

#include <string.h>
#include <unistd.h>

#include "catalog/overlay.h"
#include "eventlog/analyse/log_set.h"
#include "support.h"

#define EPOCH_MS 1700000000000

static buffer log_text;
static int64_t next_task_id;

static inline long long ms_of(double seconds)
{
    return EPOCH_MS + llround(seconds * 1000);
}

/* With ' for ". */
#define event(name, format, ...)                                                                   \
    buffer_printf(&log_text, "{'Event':'" name "'," format "}\n", __VA_ARGS__)

static inline void begin_log(const char *properties)
{
    buffer_clear(&log_text);
    next_task_id = 0;
    event("SparkListenerEnvironmentUpdate", "'Spark Properties':{%s}", properties);
    event("SparkListenerEnvironmentUpdate", "'Spark Properties':{'%s':'box'}",
          "spark.databricks.workerNodeTypeId");
    event("SparkListenerApplicationStart", "'App ID':'app','Timestamp':%lld", ms_of(0));
}

/* A later part of a rolled log, which lacks the environment and the application's start. */
static inline void begin_excerpt(void)
{
    buffer_clear(&log_text);
    next_task_id = 0;
}

static inline void add_executor(int id, int cores, double at)
{
    event("SparkListenerExecutorAdded",
          "'Timestamp':%lld,'Executor ID':'%d','Executor Info':{'Host':'h%d','Total Cores':%d}",
          ms_of(at), id, id, cores);
}

static inline void remove_executor(int id, double at)
{
    event("SparkListenerExecutorRemoved", "'Timestamp':%lld,'Executor ID':'%d'", ms_of(at), id);
}

static inline void add_stage(int id, int attempt, int tasks, double from, double until)
{
    event("SparkListenerStageCompleted",
          "'Stage Info':{'Stage ID':%d,'Stage Attempt ID':%d,'Number of Tasks':%d,"
          "'Submission Time':%lld,'Completion Time':%lld}",
          id, attempt, tasks, ms_of(from), ms_of(until));
}

typedef struct {
    double from, until, gc, read_mib, spill_mib;
    int stage, attempt, index, executor;
    int partition;      /* + 1; 0 leaves it out, as Spark did before 3.3 */
    const char *reason; /* NULL for success, and "" for a start alone */
    bool speculative;
} little_task;

static inline void write_task(little_task task)
{
    const char *reason = task.reason != NULL ? task.reason : "Success";
    next_task_id += strcmp(reason, "Resubmitted") != 0;
    buffer_printf(&log_text,
                  "{'Event':'SparkListenerTask%s','Stage ID':%d,'Stage Attempt ID':%d,"
                  "'Task End Reason':{'Reason':'%s'},'Task Info':{'Task ID':%lld,'Index':%d,"
                  "'Partition ID':%d,'Launch Time':%lld,'Finish Time':%lld,'Executor ID':'%d',"
                  "'Speculative':%s},'Task Metrics':{'JVM GC Time':%.0f,"
                  "'Disk Bytes Spilled':%.0f,'Input Metrics':{'Bytes Read':%.0f}}}\n",
                  *reason != '\0' ? "End" : "Start", task.stage, task.attempt, reason,
                  (long long)next_task_id, task.index, task.partition - 1, ms_of(task.from),
                  ms_of(task.until), task.executor, task.speculative ? "true" : "false",
                  task.gc * 1000, task.spill_mib * 1048576, task.read_mib * 1048576);
}

#define add_task(...) write_task((little_task){__VA_ARGS__})

/* A node costs 1 + 2 x 0.5 = $2 an hour, and with Photon 1 + 6 x 0.5 = $4. */
#define LITTLE_PRICES                                                                              \
    "{'instances':{'box':{'vm_usd_per_hour':1,'dbu_per_hour':2}},"                                 \
    "'usd_per_dbu':{'jobs':0.5},'photon_multiplier':{'jobs':3}}"

/* Ends the log. The result holds until the next call. */
static inline const application *analyse_with_sla(double end, double sla)
{
    static log_set logs;
    static catalog prices;
    char path[] = "/tmp/tco-log-XXXXXX";
    char *operands[] = {path};
    tco_error err = {0};
    file_list files;
    log_set_free(&logs);
    catalog_free(&prices);
    catalog_init(&prices, NULL);
    char *json = with_double_quotes(LITTLE_PRICES);
    assert_true(overlay_add_text(&prices, json, "test", &err));
    event("SparkListenerApplicationEnd", "'Timestamp':%lld", ms_of(end));
    char *text = with_double_quotes(buffer_text(&log_text));
    const int file = mkstemp(path);
    assert_int_equal(write(file, text, strlen(text)), strlen(text));
    const log_request request = {.prices = &prices,
                                 .cloud = CLOUD_AWS,
                                 .tier = TIER_PREMIUM,
                                 .sla_hours = sla / 3600,
                                 .replays = true,
                                 .threads = 1,
                                 .option = OPTION_NONE};
    const bool ok = files_find(&files, NULL, NULL, operands, 1, &err) &&
                    log_set_read(&files, &request, &logs, &err);
    close(file);
    unlink(path);
    files_free(&files);
    free(json);
    free(text);
    assert_string_equal(ok ? "" : err.message, "");
    return logs.apps.items[0];
}

static inline const application *analyse(double end)
{
    return analyse_with_sla(end, NAN);
}

#endif
