/* What is kept of an event log: plain records, in the order of the file. Times are milliseconds
 * since 1970, and NOT_LOGGED where a log has none. */
#ifndef EVENTLOG_READ_LOG_EVENTS_H
#define EVENTLOG_READ_LOG_EVENTS_H

#include <stdint.h>

#include "base/list.h"
#include "base/order.h"

enum { NOT_LOGGED = -1, CALL_SITE_BYTES = 70 };

/* An application's totals, by their keys in a report. */
/* clang-format off */
#define LOG_TOTALS(X) \
    X(EVENTS, "events") X(DURATION, "duration_ms") X(EXECUTORS, "executors") \
    X(REMOVED, "executors_removed") X(PEAK_EXECUTORS, "peak_executors") X(HOSTS, "hosts") \
    X(PEAK_HOSTS, "peak_hosts") X(EXECUTOR_TIME, "executor_ms") X(ALLOCATED, "allocated_core_ms") \
    X(BUSY, "busy_core_ms") X(JOBS, "jobs") X(QUERIES, "sql_executions") \
    X(STAGES, "stage_attempts") X(STAGE_RETRIES, "stage_retries") X(TASKS, "tasks") \
    X(SUCCEEDED, "succeeded") X(FAILED, "failed") X(KILLED, "killed") \
    X(SPECULATIVE, "speculative") X(RESUBMITTED, "resubmitted") X(UNFINISHED, "unfinished") \
    X(NO_METRICS, "tasks_without_metrics") X(TASK_TIME, "task_ms") X(FAILED_TIME, "failed_ms") \
    X(KILLED_TIME, "killed_ms") X(RESUBMITTED_TIME, "resubmitted_ms") X(RUN_TIME, "run_ms") \
    X(CPU_NS, "cpu_ns") X(GC_TIME, "gc_ms") X(INPUT, "input_bytes") X(OUTPUT, "output_bytes") \
    X(FILES_READ, "files_read_bytes") X(SHUFFLE_READ, "shuffle_read_bytes") \
    X(SHUFFLE_WRITE, "shuffle_write_bytes") X(SHUFFLE_WRITE_NS, "shuffle_write_ns") \
    X(FETCH_WAIT, "fetch_wait_ms") X(DISK_SPILL, "disk_spill_bytes") \
    X(MEMORY_SPILL, "memory_spill_bytes") X(PHOTON_SPILL, "photon_spill_bytes") \
    X(PHOTON_NS, "photon_task_ns") X(TEXT_BYTES, "uncompressed_bytes")
/* clang-format on */

#define LOG_TOTAL_ENUM(name, key) SUM_##name,
typedef enum { LOG_TOTALS(LOG_TOTAL_ENUM) SUM_COUNT } log_total;
#undef LOG_TOTAL_ENUM
extern const char *const log_total_keys[SUM_COUNT];

/* The only text that is taken from a log's properties, which may hold secrets. */
typedef enum {
    SETTING_APP_ID,
    SETTING_ATTEMPT,
    SETTING_APP_NAME,
    SETTING_VERSION,
    SETTING_PLATFORM,
    SETTING_MASTER,
    SETTING_TASK_CPUS,
    SETTING_DYNAMIC,
    SETTING_WORKER_TYPE,
    SETTING_DRIVER_TYPE,
    SETTING_WORKERS,
    SETTING_SCALING,
    SETTING_ENGINE,
    SETTING_CLOUD,
    SETTING_REGION,
    SETTING_SOURCE,
    SETTING_AVAILABILITY,
    SETTING_FIRST_ON_DEMAND,
    SETTING_WORKSPACE,
    SETTING_CLUSTER_ID,
    SETTING_CLUSTER_NAME,
    SETTING_RUN_NAME,
    SETTING_COUNT
} setting_id;

typedef struct {
    setting_id id;
    char text[204];
} log_setting;

typedef enum {
    ENDED_SUCCEEDED,
    ENDED_KILLED,
    ENDED_BY_EXCEPTION,
    ENDED_BY_LOST_EXECUTOR,
    ENDED_BY_FAILED_FETCH,
    ENDED_OTHERWISE,
    ENDED_UNLOGGED, /* the log has its start, but not its end */
    ENDING_COUNT
} task_ending;

/* What an application's core time is divided into. */
typedef enum {
    PART_USEFUL,
    PART_DRIVER,
    PART_IDLE,
    PART_UNDERFILLED,
    PART_CHURN,
    PART_STRAGGLERS,
    PART_SKEW,
    PART_GC, /* from here on, time within tasks; the waste before it is cores without a task */
    PART_SPILL,
    PART_SPECULATION,
    PART_FAILED,
    PART_COUNT
} time_part;

typedef struct {
    int32_t id, attempt;
} stage_key;

typedef struct {
    int64_t id, launch_ms;
    uint64_t executor; /* the hash of its id */
    stage_key stage;
} task_start;

typedef struct {
    task_start start;
    int64_t duration_ms;
    int64_t input_bytes, shuffle_read_bytes, shuffle_write_bytes, output_bytes, spill_bytes;
    float records_read;
    int32_t gc_ms, index, partition;
    int32_t overhead_ms; /* beyond its run on the executor, as for loading its code; 0 if unknown */
    uint8_t ending;      /* a task_ending */
    bool speculative;
    /* The analysis fills in the rest. */
    uint8_t outcome;    /* PART_USEFUL, PART_SPECULATION or PART_FAILED */
    uint8_t slow_cause; /* PART_SKEW or PART_STRAGGLERS; PART_USEFUL where it was not slow */
    uint32_t stage;     /* its place in the analysis' stages */
} log_task;

/* What a stage or an operator does. The first three are also a scenario's `uses`. */
enum {
    DOES_UDF = 1U << 0U,
    DOES_RDD = 1U << 1U,
    DOES_STATE = 1U << 2U,
    DOES_PYTHON_RDD = 1U << 3U,
    DOES_PHOTON = 1U << 4U,
    DOES_SCAN = 1U << 5U,
    DOES_WRITE = 1U << 6U,
    DOES_LISTING = 1U << 7U,    /* Spark's own listing of files, or inference of a schema */
    DOES_COUNT_FILES = 1U << 8U /* an accumulator: it is the size of the files selected */
};

typedef struct {
    stage_key key;
    int64_t submitted_ms, completed_ms;
    int32_t task_count, profile_id;
    uint32_t does;
    bool is_submission, failed;
    char call_site[CALL_SITE_BYTES];
} stage_event;

typedef struct {
    uint64_t executor, host; /* hashes */
    int64_t at_ms;
    int32_t cores; /* NOT_LOGGED for a removal */
    bool is_driver;
    bool released; /* it was removed on purpose, as for being idle */
    char name[26];
} executor_event;

/* Two numbers that belong together; each list says which. */
typedef struct {
    int64_t key, value;
} log_pair;

typedef struct {
    int64_t query;                                    /* the SQL execution */
    int64_t databricks_job, databricks_run, task_run; /* ids; NOT_LOGGED for none */
    int32_t stage_id;
    bool lists_files, streams;
} job_stage;

/* clang-format off */
#define LOG_LISTS(X) \
    X(log_task, tasks) \
    X(task_start, starts) \
    X(int64_t, resubmitted) /* task ids */ \
    X(stage_event, stages) \
    X(job_stage, job_stages) \
    X(executor_event, executors) \
    X(log_setting, settings) \
    X(log_pair, profiles)       /* id, cpus for a task */ \
    X(log_pair, rollovers)      /* number, SparkContext id */ \
    X(log_pair, stage_metrics)  /* accumulator, stage id */ \
    X(log_pair, metric_traits)  /* accumulator, DOES_ flags */ \
    X(log_pair, query_traits)   /* SQL execution, DOES_ flags that no accumulator carries */ \
    X(log_pair, driver_metrics) /* accumulator, value */
/* clang-format on */

#define LOG_LIST_MEMBER(type, name) LIST(type) name; /* NOLINT(bugprone-macro-parentheses) */

typedef struct {
    double sums[SUM_COUNT];
    int64_t started_ms, ended_ms;   /* of the application */
    int64_t earliest_ms, latest_ms; /* of anything else */
    int64_t opened_ms;              /* of Databricks' oldest part; INT64_MAX for none */
    size_t app_starts, job_ends;
    bool last_job_failed, exited_with_error;
} log_summary;

typedef struct {
    LOG_LISTS(LOG_LIST_MEMBER)
    log_summary summary;
} log_events;

#undef LOG_LIST_MEMBER

/* Empties them, and keeps their memory. Zeroed events need this before they are used. */
void log_events_clear(log_events *events);
/* False when memory runs out. */
bool log_events_append(log_events *to, const log_events *later);
void log_events_free(log_events *events);

/* By key. */
int log_pair_compare(const void *a, const void *b);

static inline int64_t min_int64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max_int64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

#endif
