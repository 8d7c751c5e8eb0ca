/* From the runs that were billed on one option to a workload's keys, such that its DBUs and its
 * machines come to what the bill shows. */
#ifndef IMPORT_BILL_BILLED_RUNS_H
#define IMPORT_BILL_BILLED_RUNS_H

#include "bill/query/volumes.h"
#include "import/observed.h"

enum { MAX_SAMPLES = 60 }; /* of more runs, the mean is known well enough */

/* What a workload has just one of. */
typedef struct {
    option_id option;
    compute_type compute;
    uint8_t mode;
} billing_line;

billing_line billing_line_of(const account *billed, const history_piece *piece);

static inline bool billing_lines_equal(billing_line a, billing_line b)
{
    return a.option == b.option && a.compute == b.compute && a.mode == b.mode;
}

typedef struct {
    const sku_rates *rates;
    double hours;
} node_hours;

/* Sums over some runs or days' pieces on one line. */
typedef struct {
    billing_line line;
    double runs, dbus, hours;
    size_t runs_or_days, timed;
    const run_or_day *last;
    double duration_hours, timed_dbus; /* of those that are timed */
    double sizes;                      /* the sum of those of the runs or days; see run_facts */
    double failed_dbus;                /* of runs that `only_typical` leaves out */
    bool is_pure;                      /* no run had anything on another line */
    machine_spend machines;
    uint32_t rates_number;        /* of the last piece */
    double span_hours;            /* of the rows */
    covered_usage covered, uncut; /* all that the cloud's bill has, and the whole runs of that */
    LIST(node_hours) types;       /* the most hours first */
    const char *driver;           /* its type, where node_timeline shows it */
    /* Of a run, in the last runs or days. */
    double dbu_samples[MAX_SAMPLES], hour_samples[MAX_SAMPLES], duration_samples[MAX_SAMPLES];
} billed_runs;

/* Over the runs or days from `first`; with `only_typical`, over just the pure and typical ones that
 * have not drifted. `out` may be used again; free its types at the end. False when memory runs out.
 */
bool billed_runs_sum(billed_runs *out, const account *billed, const resource_history *history,
                     size_t first, billing_line line, bool only_typical);

/* False too where retractions leave less than nothing. */
bool billed_runs_are_priced(const billed_runs *sum);

/* What gives the rates that were paid; NULL where the cloud's bill has none of the runs. */
const covered_usage *billed_runs_covered(const billed_runs *sum);
/* Of a run, from its start to its end; NaN where the timeline does not say. */
double billed_runs_duration(const billed_runs *sum);

/* The workload that is being observed, and its note. */
typedef struct {
    observed_workload *seen;
    const account *billed;
    buffer *note;
    const statement_volumes *volumes;
    const bool *is_unlisted; /* for each set of rates: only the bills give them */
    double fixed_nodes;      /* the size that --into has; else NaN */
} run_keys;

typedef struct {
    const node_hours *worker, *driver; /* the driver is NULL where it has no type of its own */
    double workers;                    /* NaN where only node-hours are known */
    double hours;                      /* of a run at that size, without its start-up */
} cluster_shape;

/* billed_cluster.c */
cluster_shape billed_cluster_shape(const run_keys *to, const billed_runs *sum);
/* All of its keys but its time. */
cluster_shape billed_cluster_observe(const run_keys *to, const billed_runs *sum);
void billed_warehouse_observe(const run_keys *to, const billed_runs *sum);
/* billed_volume.c */
void billed_volume_observe(const run_keys *to, const resource_history *history,
                           const billed_runs *sum);

/* Today's keys, and what the job's runs on other options measured from the run or day `comparable`
 * on. False when memory runs out. */
bool billed_runs_observe(const run_keys *to, const resource_history *history,
                         const billed_runs *today, size_t comparable);

#endif
