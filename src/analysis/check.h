/* Holds a scenario, as it runs today, against limits. */
#ifndef ANALYSIS_CHECK_H
#define ANALYSIS_CHECK_H

#include "base/list.h"
#include "model/comparison.h"

typedef enum { LIMIT_BUDGET, LIMIT_RUN_COST, LIMIT_DBU_RATE, LIMIT_SLA, LIMIT_COUNT } limit_kind;

#define ALL_WORKLOADS SIZE_MAX

/* A breach, or a test that could not be made. */
typedef struct {
    limit_kind kind;
    size_t row;
    double value, most;   /* in USD, DBU/h or hours; the value is NaN where it is untested */
    const char *untested; /* why, and what to supply; NULL for a breach */
} check_finding;

typedef struct {
    double most;    /* NaN where there is none, and for the sla, which each workload has */
    double highest; /* of the values that were tested */
    size_t tested, breached, untested;
} limit_tally;

typedef struct {
    comparison *result;
    limit_tally limits[LIMIT_COUNT];
    LIST(check_finding) findings; /* by limit; breaches first, and the worst of them first */
    size_t breached, untested;
    bool has_lognormal_size, has_idle_workload, failed;
} check_outcome;

/* `most` has each limit but the sla, or NaN. Call check_free() whether or not this succeeds. */
bool check_run(const scenario *source, const double *most, check_outcome *out, tco_error *err);
void check_free(check_outcome *found);

static inline bool limit_applies(const limit_tally *limit)
{
    return limit->tested + limit->untested > 0;
}

#endif
