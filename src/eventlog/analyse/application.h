/* The result of analysing one log: one attempt of one Spark application. It holds no events.
 * Numbers that are not known are NaN. */
#ifndef EVENTLOG_ANALYSE_APPLICATION_H
#define EVENTLOG_ANALYSE_APPLICATION_H

#include "base/date.h"
#include "base/hooks.h"
#include "eventlog/analyse/app_warnings.h"
#include "eventlog/read/log_events.h"
#include "model/quote.h"

enum { WORST_STAGES = 10, SHOWN_SIZES = 12, MAX_FINDINGS = PART_COUNT };

/* How far the replay has been from real runs on warm clusters; tests/spark/replay.py measures it.
 */
#define REPLAY_TOLERANCE 0.05
/* An assumption, since no metric times a spill. Each estimate that is shown must say so. */
#define SPILL_MIB_PER_SECOND 100
#define BYTES_PER_GIB 1073741824.0

/* Scripts rely on these. */
extern const char *const time_part_keys[PART_COUNT];

typedef enum { PHASE_EXTRACT, PHASE_TRANSFORM, PHASE_LOAD, PHASE_COUNT } stage_phase;
extern const char *const stage_phase_names[PHASE_COUNT];

typedef struct {
    stage_key key;
    const char *call_site; /* may be "" */
    stage_phase phase;
    double tasks, duration_ms, busy_core_ms, waste_core_ms;
    time_part main_waste;
} stage_summary;

typedef struct {
    time_part part; /* PART_USEFUL for a large shuffle, whose time is not counted as waste */
    const char *key;
    const char *evidence, *fix; /* whole sentences */
    double core_ms;
} waste_finding;

typedef enum { RANGE_LOW, RANGE_REPLAYED, RANGE_HIGH, RANGE_COUNT } size_range_point;

typedef struct {
    double workers;
    double runtime_ms[RANGE_COUNT]; /* all the same for a fixed size that ran */
} replayed_size;

typedef enum {
    SIZE_RESIZE,
    SIZE_KEEP,
    SIZE_DEPENDS,
    SIZE_NONE_FAST_ENOUGH,
    SIZE_SCALING_IS_CHEAPER,
    SIZE_REPLAY_IS_OFF, /* from here on, the replayed sizes cannot be trusted */
    SIZE_RUN_NOT_WHOLE,
    SIZE_STREAM,
    SIZE_SHARED_HOSTS,
    SIZE_NOTHING_TO_REPLAY,
    SIZE_VERDICT_COUNT
} size_verdict;

typedef struct {
    replayed_size sizes[SHOWN_SIZES]; /* by workers */
    size_t count;
    double ran_workers, worker_cores;
    double error; /* of the replay's runtime at the size that ran, as a signed share */
    /* The warm-up: the time before the first task, and the delay of each executor's first tasks. */
    double first_task_ms, cold_task_ms;
    size_verdict verdict;
    replayed_size chosen;  /* to use for SIZE_RESIZE, and to try for SIZE_DEPENDS */
    double trial_under_ms; /* for SIZE_DEPENDS, the runtime that the trial must beat */
} size_advice;

enum { MAX_PRICES_USED = 8 };

typedef struct {
    const char *instance, *region; /* NULL where not known */
    const char *driver;            /* its instance type; NULL where that is the workers' */
    cloud_id cloud;
    option_id option; /* that it is priced on */
    bool all_purpose;
    const char *unpriced; /* why it has no price; NULL where it has one */
    double driver_usd_per_hour, worker_usd_per_hour;
    double usd;                     /* of the run */
    double classic_usd, photon_usd; /* of a run of the same length on Databricks */
    price prices_used[MAX_PRICES_USED];
    size_t price_count;
} app_cost;

typedef struct {
    bool ran;             /* the application used Photon */
    bool logged;          /* `share` is a metric of the log, and no estimate */
    double share;         /* of task time: what Photon ran, or could run */
    double runtime_share; /* that as a share of the runtime, in part of which no task ran */
    double cost_ratio;    /* of an hour with Photon to one without */
    double break_even;    /* the speed-up that the share needs; infinite where none is enough */
} photon_estimate;

typedef struct {
    uint64_t host; /* the hash of its name */
    int64_t from_ms, until_ms;
} host_span;

typedef struct application {
    const char *path;
    const char
        *operand; /* gives this log to another command: its path, or its zip's; NULL for a pipe */
    const char *settings[SETTING_COUNT]; /* NULL where the log has none */
    const char *name;
    const char *job_id, *run_id; /* Databricks', or NULL */
    bool on_databricks, single_node, scales, streams, has_end;
    bool partial;    /* it is live or cut, so all totals are too low */
    bool is_excerpt; /* partial, as it is only some of the files of a rolled log */
    bool failed;     /* by its exit code or its last job, so that its work must be done again */
    int64_t start_ms;
    double sums[SUM_COUNT];
    double workers;         /* machines, on average; the driver's is not among them */
    uint32_t uses;          /* DOES_UDF, DOES_RDD and DOES_STATE */
    const host_span *hosts; /* those that other applications may have held too */
    size_t host_count;
    size_t into_row; /* for an import with --into: 1 + the row of its workload; 0 for none */

    int64_t whole_core_ms, parts[PART_COUNT]; /* the parts sum to the whole */
    double phase_core_ms[PHASE_COUNT];
    stage_summary worst[WORST_STAGES];
    size_t worst_count;
    waste_finding findings[MAX_FINDINGS]; /* the largest first */
    size_t finding_count;
    app_warning warnings[WARNING_COUNT];
    size_t warning_count;

    app_cost cost;
    size_advice sizing;
    photon_estimate photon;
    arena memory;
} application;

/* What the user asks of the analysis. */
typedef struct {
    const catalog *prices;
    const char *instance, *driver, *region; /* NULL where not given */
    cloud_id cloud;                         /* CLOUD_ANY where not given */
    tier_id tier;
    double dbu_discount;
    double sla_hours; /* NaN for none */
    bool replays;     /* on other sizes, which an import does not need */
    size_t threads;
    const work_hooks *hooks; /* log_set_read() gives it those of the files */
    option_id option;        /* to price on; OPTION_NONE for where each log ran */
} log_request;

/* A log's times are whole milliseconds. */
static inline double log_request_sla_ms(const log_request *request)
{
    return round(request->sla_hours * MS_PER_HOUR);
}

/* That the option, the instance types and the region can be used, where they are given. */
bool log_request_check(const log_request *request, tco_error *err);

void app_free(application *app); /* NULL is fine */

/* The run's cost is spread evenly over its core time, where that is known. */
static inline double app_usd_of(const application *app, double core_ms)
{
    return app->sums[SUM_ALLOCATED] > 0 ? app->cost.usd * core_ms / (double)app->whole_core_ms
                                        : NAN;
}

static inline double app_usd_on(const application *app, double workers, double runtime_ms)
{
    return runtime_ms / MS_PER_HOUR *
           (app->cost.driver_usd_per_hour + workers * app->cost.worker_usd_per_hour);
}

/* NaN where no size is recommended. */
static inline double app_best_workers(const application *app)
{
    if (app->sizing.verdict == SIZE_KEEP) {
        return app->sizing.ran_workers;
    }
    return app->sizing.verdict == SIZE_RESIZE ? app->sizing.chosen.workers : NAN;
}

static inline double app_waste_core_ms(const application *app)
{
    return (double)(app->whole_core_ms - app->parts[PART_USEFUL]);
}

/* The cost of a run of the same length on Databricks, with Photon if it had that. */
static inline double app_databricks_usd(const application *app)
{
    return app->photon.ran ? app->cost.photon_usd : app->cost.classic_usd;
}

static inline double app_databricks_waste_usd(const application *app)
{
    return app->sums[SUM_ALLOCATED] > 0
               ? app_databricks_usd(app) * app_waste_core_ms(app) / (double)app->whole_core_ms
               : NAN;
}

/* Its average number of workers is below its peak, which is the size that the replay starts from.
 */
static inline bool app_ran_below_peak(const application *app)
{
    return app->workers < app->sizing.ran_workers;
}

/* Of its workers, by a Databricks log; NaN where the log does not say how they were bought. */
double app_spot_share(const application *app);
/* It ran on a service that bills no machines, and no other option was chosen. */
bool app_lacks_machines(const application *app, const log_request *request);

/* Whether the two measures of bytes read differ enough to change a fee. */
bool app_reads_are_far_apart(double input_bytes, double files_read_bytes);

/* The application as a workload that runs once for an hour, on today's option. */
tco_workload app_workload(const application *app, const log_request *request);

#endif
