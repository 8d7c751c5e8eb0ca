/* What to change in a scenario, and what to do about each workload. */
#ifndef ANALYSIS_ADVICE_ADVICE_H
#define ANALYSIS_ADVICE_ADVICE_H

#include "base/list.h"
#include "model/comparison.h"
#include "scenario/edit.h"

typedef enum {
    SAVING_MOVE,
    SAVING_PHOTON_OFF,
    SAVING_JOB_COMPUTE,
    SAVING_SHORTER_WAIT,
    SAVING_SCHEDULE,
    SAVING_EMPTY_POOL,
    SAVING_SPOT,
    SAVING_RESERVE,
    SAVING_UNRESERVE,
    SAVING_SMALLER_DRIVER,
    SAVING_INSTANCE,
    SAVING_KIND_COUNT
} saving_kind;

typedef enum { RISK_LOW, RISK_MEDIUM, RISK_HIGH } risk_level;

/* Savings are combined twice: the given ones, and all. */
typedef enum { SUM_GIVEN, SUM_ALL, SUM_COUNT } sum_kind;

/* One change to one workload. */
typedef struct {
    double monthly_usd;       /* off today's total, if nothing else changes */
    double own_usd;           /* the workload's month after it, without Quanton's fee */
    double break_even_use;    /* of a reservation; else NaN */
    const provenance *source; /* of the catalog's spot figure; else NULL */
    uint32_t row, first_edit, edit_count;
    saving_kind kind;
    option_id option; /* that it moves to; else OPTION_NONE */
    risk_level risk;
    bool assumed;
    bool changes_processor;

    bool passed_over; /* a move that the workload's verdict does not take */
    bool in_sum[SUM_COUNT];
} saving;

/* What a run on an option that is not measured must show to beat the workload's best measured one,
 * and to meet its sla. */
typedef struct {
    option_id option;
    double speedup;       /* over today; below 1, it may be slower */
    double runtime_hours; /* NaN where only node-hours are known */
    double dbus_per_run;  /* where the option is measured in those; else NaN */
} trial;

/* Some workloads that move to one option, over the plan, while the others stay. */
typedef struct {
    option_id option;
    bool assumed; /* at today's runtime */
    bool advised;
    size_t workloads;
    double yearly_usd;                   /* saved, before the costs of migration */
    double one_time_usd, plan_saved_usd; /* the latter after all of the plan's costs */
    double payback_month;                /* NaN where it is not ahead at the plan's end */
} migration;

typedef enum { VERDICT_MOVE, VERDICT_MEASURE, VERDICT_STAY, VERDICT_COUNT } verdict;

typedef enum {
    STAY_NOT, /* it has another verdict */
    STAY_CHEAPEST,
    STAY_LATE, /* whatever meets its sla costs more, or is not measured */
    STAY_NO_PAYBACK,
    STAY_SMALL,
    STAY_OUT_OF_REACH,
    STAY_UNPRICED,
    STAY_REASON_COUNT
} stay_reason;

typedef enum {
    FIT_ALL_PURPOSE,
    FIT_NOTEBOOKS, /* on all-purpose compute or serverless */
    FIT_WAREHOUSE,
    FIT_JOB_COMPUTE,
    FIT_SERVERLESS,
    FIT_SERVERLESS_PERFORMANCE,
    FIT_COUNT
} compute_fit;

typedef struct {
    double yearly_usd;        /* today */
    double saved_yearly_usd;  /* by its move; else NaN */
    double least_speedup;     /* that any of its trials must show; else NaN */
    const migration *payback; /* of its move; else NULL */
    const trial *trials;      /* in the order of the options, which favours none */
    uint32_t row, trial_count;
    option_id option;    /* to move to; else OPTION_NONE */
    option_id unsettled; /* looks cheaper on runs that do not settle it; else OPTION_NONE */
    verdict call;
    stay_reason reason;
    compute_fit fit;
} workload_verdict;

typedef enum { GAP_SPOT_DISCOUNT, GAP_SIZE, GAP_RESERVED_PRICE, GAP_SCHEDULE, GAP_COUNT } gap_kind;

/* Workloads that a kind of advice could not be priced for. */
typedef struct {
    size_t workloads, dearest_row;
} advice_gap;

typedef LIST(row_edit) edit_list;

typedef struct {
    comparison *base;
    LIST(saving) savings; /* the largest first */
    edit_list edits;
    double combined_monthly_usd[SUM_COUNT];
    migration migrations[3 * OPTION_COUNT]; /* advised, turned down, and assumed */
    size_t migration_count;
    workload_verdict *verdicts; /* one for each workload, by verdict, the most money first */
    size_t verdict_counts[VERDICT_COUNT];
    advice_gap gaps[GAP_COUNT];
    scenario source; /* derived from the one given */
    arena memory;
} advice;

/* A `spot_discount` that is not NaN replaces the catalog's figures. `out` must not move afterwards.
 * Call advice_free() whether or not this succeeds. */
bool advice_find(advice *out, const scenario *source, double spot_discount, tco_error *err);
/* The same without the savings, which take most of the time. */
bool advice_find_verdicts(advice *out, const scenario *source, tco_error *err);
void advice_free(advice *found);

static inline const row_edit *saving_edits(const advice *found, const saving *of)
{
    return &found->edits.items[of->first_edit];
}

#endif
