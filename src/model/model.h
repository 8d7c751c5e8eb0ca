/* The whole cost model as one graph: today, each option, and any mix of them. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "model/plan.h"

/* All the bills and today come first in the graph, and take no more terms than this. */
enum { MAX_BILL_TERMS = 2048 };

/* The cost that an analysis compares. */
typedef enum { YARDSTICK_MONTHLY, YARDSTICK_PLAN, YARDSTICK_NPV, YARDSTICK_COUNT } yardstick;

/* An option that takes every workload that it can; the others stay where they are. */
typedef struct {
    bill each;
    term own_usd;                       /* a workload's month there, without Quanton's fee */
    term priced;                        /* unknown where the workload cannot go there */
    term covered, moved, assumed, late; /* flags; `late` is known to miss its sla */
    term eligible;                      /* a flag: given, and known to meet its sla */
    term unproven, unproven_count;      /* it would move, and is given, but not in hours */
    term clock_hours;                   /* the runtime, where it is in hours */
    placement placed;
    term covered_count, moved_count, assumed_count, late_count;
    term covered_share; /* of today's cost */
    term saving_usd, saving_share;
    term trial_usd, trial_dbus, trial_dbus_per_run; /* with the trial's runtimes; see `model` */
    /* Only in a model that is `by_workload`, and for each workload. */
    term lone_fee_usd;    /* how much Quanton's whole fee rises if it alone moves here */
    term lone_saving_usd; /* and how much today's total falls */
    term trial_own_usd, trial_own_dbus; /* its month in the trial; the DBUs are of one run */
} option_terms;

/* From the flags above. */
static inline tco_basis basis_of(double covered, double assumed)
{
    if (covered == 0) {
        return TCO_BASIS_UNAVAILABLE;
    }
    return assumed != 0 ? TCO_BASIS_ASSUMED : TCO_BASIS_GIVEN;
}

typedef struct model {
    vocabulary words;
    term total_runs;
    placement today;
    term today_priced, today_priced_count, today_assumed_count, today_late_count;
    option_terms options[OPTION_COUNT];
    term choice; /* an input: each workload's option in the mix */
    placement mix;
    term mix_saving_usd, mix_saving_share;
    plan years; /* only where it was asked for */
    /* For each option, and last for today. A cost is unknown unless the flag `exists` is set: the
     * option covers some workload, and leaves none where it cannot run. */
    term exists[OPTION_COUNT + 1];
    term yardsticks[OPTION_COUNT + 1][YARDSTICK_COUNT];
    /* Inputs: in a trial, the workloads that move take `trial_scale` times today's runtime. Where
     * the flag `trial_all` is not set, only the assumed ones do. */
    term trial_scale, trial_all;
    /* With `by_workload`, each has its own `trial_scale`, and the input `destination` is the only
     * option that may take it, or unknown for any. */
    bool by_workload;
    term destination;
} model;

/* All that the graph's terms depend on. It has the options in `compared` and in `current`. */
typedef struct {
    option_set compared, current;
    between_runs_set absent;
    size_t band_count;
    bool with_plan, by_workload;
} model_shape;

/* Neither may move afterwards. */
bool model_build(model *out, model_shape shape);
/* Only `today` and the option's bill, for workloads that are all on it. */
bool model_build_alone(model *out, option_id option, between_runs_set absent, size_t band_count);
void model_free(model *terms);

/* Why the workload of `row_values` leaves `unknown` so, and what would supply it. */
void model_describe_gap(const model *terms, const double *row_values, term unknown,
                        const rate_finder *finder, buffer *out);

#endif
