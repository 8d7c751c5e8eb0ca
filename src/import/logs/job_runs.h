/* Groups logged applications into runs, and runs into jobs. */
#ifndef IMPORT_LOGS_JOB_RUNS_H
#define IMPORT_LOGS_JOB_RUNS_H

#include "eventlog/analyse/log_set.h"
#include "import/draft.h"

/* An application with all its attempts, or a Databricks run with all its clusters. */
typedef struct {
    const application *app; /* the last of them */
    int64_t start_ms, end_ms;
    double hours, worker_hours, read_gib, written_gib;
    double files_read_gib; /* NaN where it is not logged */
    uint32_t uses;
    double part_usd[PART_COUNT]; /* what it cost; NaN where that is not known */
    bool partial, is_excerpt, failed;
    bool is_one_kind; /* its job mixes kinds of cluster, and this is a run's work on one of them */
} job_run;

static inline bool job_run_is_whole(const job_run *run)
{
    return !run->partial && !run->failed;
}

/* By job, and then by time. With `by_kind`, a job that uses several kinds of cluster in one run
 * counts as a job for each. The caller frees the result, which is NULL when memory runs out. */
job_run *job_runs_from_logs(const log_set *logs, bool by_kind, size_t *count);
/* By the starts of one job's runs. NaN for fewer than three, or over less than that time. */
double job_runs_per_month(const job_run *runs, size_t count, int64_t least_span_ms);
bool job_run_same_machines(const application *a, const application *b);
bool job_run_same_job(const job_run *a, const job_run *b);

/* one_time_runs.c: gives the runs of one orchestrated activity one name, and no job id. */
void job_runs_join_one_time(const log_set *logs, draft *out);

#endif
