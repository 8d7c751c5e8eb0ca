/* Whether Photon paid, for each job that ran both with and without it. */
#ifndef BILL_QUERY_PHOTON_H
#define BILL_QUERY_PHOTON_H

#include "bill/query/named_cost.h"
#include "model/claim.h"

typedef struct {
    double classic, photon; /* means per run */
    double low, high;       /* the 95% interval of photon - classic */
} engine_means;

typedef enum {
    PHOTON_KEEP,
    PHOTON_TURN_OFF,
    PHOTON_SAME,
    PHOTON_DEPENDS, /* on the spot discount; from here on, the bill does not settle it */
    PHOTON_TOO_FEW,
    PHOTON_FAILURES,
    PHOTON_OTHER_WORK,
    PHOTON_UNPRICED
} photon_verdict;

typedef enum {
    COMPARED_ALL,
    COMPARED_AT_LATEST_SIZE,
    COMPARED_NEAR_CHANGE,
    COMPARED_SIDE_BY_SIDE,
    COMPARED_RESCHEDULED,
    COMPARED_STREAM
} compared_runs;

typedef struct {
    named_cost job; /* all-in, over the runs that are compared */
    size_t classic_runs, photon_runs;
    size_t classic_failures, photon_failures;
    engine_means dbus, minutes;
    engine_means all_in_usd;        /* at the stated spot discount, or else on demand */
    engine_means cheapest_spot_usd; /* at the stated one, or else at MOST_SPOT_DISCOUNT */
    claim saves;                    /* that a run costs less with Photon */
    bool costs_the_same;
    bool may_be_chance; /* by itself it would have a verdict, but not among so many jobs */
    bool has_estimate;  /* the cloud's bill lacks some of its machines */
    bool same_machines, on_photon_now;
    compared_runs compared;
    photon_verdict verdict;
} photon_comparison;

typedef LIST(photon_comparison) photon_comparisons;
/* False when memory runs out. Free out->items either way. */
bool photon_compare_jobs(photon_comparisons *out, const account *billed, const run_list *runs);

#endif
