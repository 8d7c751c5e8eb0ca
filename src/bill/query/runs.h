/* Each run of a job or a pipeline: what it was billed, and how long it took. */
#ifndef BILL_QUERY_RUNS_H
#define BILL_QUERY_RUNS_H

#include "bill/price/pricing.h"

enum { ON_CLASSIC = 1U, ON_PHOTON = 2U, ON_SERVERLESS = 4U, ON_OTHER = 8U };

/* Runs that come twice as often may each do half the work, so they cannot be compared. */
static inline bool runs_differ_in_schedule(double frequency_ratio)
{
    return frequency_ratio >= 2 || frequency_ratio <= 0.5;
}

/* Start-up is a larger part of a shorter run, which lowers its average size. */
#define SAME_SIZE_SHARE 0.2

/* As charge_cloud_cost(), but NULL too where the bill shows committed machines as free. */
static inline const cloud_cost *charge_paid_cost(const account *billed, const charge *row)
{
    return billed->store.cloud.is_unamortized[account_rates_of(billed, row)->cloud]
               ? NULL
               : charge_cloud_cost(billed, row);
}

typedef struct {
    uint32_t run, job; /* the job is the first of its family */
    int64_t start_ms;  /* of its timeline, or else of its first bill */

    double dbus, usd, machines_usd; /* after the discount; NaN where a price is missing */
    double paid_usd;                /* of `machines_usd`: on the cloud's bill, disks included */
    double machine_hours;
    uint64_t node_types; /* a hash of the set */
    uint8_t engines;     /* none where nothing was billed */

    bool has_timeline;
    double duration_ms; /* NaN without a whole timeline */
    double lost_ms;     /* in attempts that did not succeed */
    float billed_days;  /* from its first bill to its last, without a repair */
    float size; /* its data, as a share of the latest run's, by the trend; 1 where there is none */
    float trend_error; /* the standard error of that trend, as a share a day */
    uint32_t attempts;
    run_end end;
    bool cut;       /* the usage may lack its start or its end */
    bool of_stream; /* its job's runs go on for days */
    bool drifted;   /* unlike its engine's runs near the job's last change of engine */
} run_facts;

typedef struct {
    LIST(run_facts) runs; /* by job, and then by time */
    uint32_t *places;     /* of each of the store's runs; NO_KEY for one that is left out */
} run_list;

/* It leaves out runs that never started, and those outside the days. It sorts the store's slices.
 */
bool runs_find(run_list *out, account *billed);
void runs_free(run_list *list);

typedef struct {
    run_facts *first, *end;
} job_runs;

/* Moves on to the next job, from a zeroed `job` to the first. False after the last. */
bool runs_next_job(const run_list *list, job_runs *job);
/* As runs_next_job(), passing over pipelines. */
bool runs_next_job_not_pipeline(const usage_store *store, const run_list *runs, job_runs *job);

/* The compared runs on each side of it. */
typedef struct {
    const run_facts *before, *after;
} engine_change;

/* For jobs that changed engine. trend.c sets `size`, and is false when memory runs out; drift.c
 * then sets `drifted`. */
bool runs_find_trend(const job_runs *job);
void runs_mark_drift(const job_runs *job, engine_change last);

/* On average. */
double run_nodes(const run_facts *run);

/* Whether the run stands for what the job takes: it is whole, and did not fail. */
static inline bool run_is_typical(const run_facts *run)
{
    return !run->cut && (run->has_timeline ? run->end == END_SUCCEEDED : true);
}

static inline bool run_is_compared(const run_facts *run)
{
    return run->engines != 0 && run_is_typical(run);
}

/* What it would have been billed on the data of the latest run. */
static inline double run_dbus_now(const run_facts *run)
{
    return run->dbus / run->size;
}

/* Whether two runs could have done the same work on two engines; a test or a backfill is further
 * off. */
static inline bool runs_may_be_same_work(double dbus, double other_dbus)
{
    return fmax(dbus, other_dbus) <= 4 * fmin(dbus, other_dbus);
}

#endif
