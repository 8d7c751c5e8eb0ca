/* What each logged job costs and wastes in a year: the mean of its whole runs, times how often it
 * runs. */
#ifndef IMPORT_LOGS_JOB_YEARS_H
#define IMPORT_LOGS_JOB_YEARS_H

#include "import/logs/job_runs.h"

/* A schedule repeats within a week, and a shorter burst of runs may be a backfill or a test. */
enum { YEAR_LEAST_SPAN_DAYS = 7 };

typedef enum {
    RUNS_UNKNOWN,
    RUNS_BY_FLAG,
    RUNS_BY_SCENARIO,
    RUNS_BY_DATES,
    RUNS_BASIS_COUNT
} runs_basis;

typedef struct {
    const char *name, *job_id;      /* the id may be NULL */
    const application *latest;      /* of its whole runs, or else of all */
    size_t logged_runs, whole_runs; /* a whole run did not fail, and has a price */
    int64_t first_ms, last_ms;      /* the starts of its logged runs */
    runs_basis basis;
    double runs_per_month;       /* NaN where the basis is unknown */
    double part_usd[PART_COUNT]; /* of the mean whole run; NaN where there is none */
    double run_usd, run_waste_usd;
    double run_hours;
    double usual_hours; /* of a run by the scenario that counts the runs; else NaN */
} job_year;

/* A zeroed one is empty. */
typedef struct {
    LIST(job_year) jobs; /* by waste in a year, and those without a year by waste in a run */
    size_t known_count;  /* of those that have a year */
    draft known;         /* with `fills_in` set, its scenario says how often jobs run */
} job_years;

/* `runs_per_month` is for every job, or NaN. The logs must outlive the result. False when memory
 * runs out. */
bool job_years_find(job_years *years, const log_set *logs, double runs_per_month);
void job_years_free(job_years *years);

/* People fetch the log of a run that went badly, and a year of those can exceed the job's bill. */
static inline bool job_year_is_untypical(const job_year *job)
{
    return job->run_hours > 2 * job->usual_hours;
}

/* NaN where the job's runs are not known, or its logged ones are not typical. */
static inline double job_year_of(const job_year *job, double run_usd)
{
    return job_year_is_untypical(job) ? NAN : run_usd * job->runs_per_month * MONTHS_PER_YEAR;
}

#endif
