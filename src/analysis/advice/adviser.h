/* What the steps of advice_find() share. */
#ifndef ANALYSIS_ADVICE_ADVISER_H
#define ANALYSIS_ADVICE_ADVISER_H

#include "analysis/advice/advice.h"

enum { USES_PAST_PHOTON = USES_UDF | USES_RDD | USES_STATEFUL_STREAMING };

/* Each workload on one option. */
typedef struct {
    series covered, assumed, late, own_usd, runtime, timed, wait;
    series lone_fee_usd, lone_saving_usd;
} option_facts;

typedef struct {
    advice *found;
    const scenario *source;
    const resolved *inputs;
    evaluation *plans; /* by workload, and with the plan */
    option_facts on[OPTION_COUNT];
    series own_usd, workload_usd, vm_usd, dbu_usd, machine_hours; /* today's */
    series sized, nodes, today_runtime;
    double spot_discount;
    double *destinations; /* each workload's advised option, which may be today's */
    uint8_t *turned_down; /* a flag: it has a cheaper option that does not pay back */
    double *repriced_usd; /* see reprice() */
    bool failed;          /* memory ran out */
    arena memory;
    tco_error *err;
} adviser;

static inline double key_at(const adviser *work, key_id key, size_t row)
{
    return resolved_at(work->inputs, key, row);
}

static inline bool gives(const adviser *work, key_id key, size_t row)
{
    return !isnan(key_at(work, key, row));
}

static inline option_id current_at(const adviser *work, size_t row)
{
    return (option_id)key_at(work, KEY_CURRENT, row);
}

static inline bool uses_any(const adviser *work, size_t row, uint32_t features)
{
    return ((uint32_t)key_at(work, KEY_USES, row) & features) != 0;
}

static inline bool is_sized(const adviser *work, size_t row)
{
    return series_at(&work->sized, row) != 0;
}

static inline bool is_reserved(const adviser *work, size_t row)
{
    return key_at(work, KEY_VM_PRICING, row) != VM_ON_DEMAND;
}

static inline bool is_late_today(const adviser *work, size_t row)
{
    return series_at(&work->on[current_at(work, row)].late, row) != 0;
}

/* As on serverless without serverless_dbus. */
static inline bool is_assumed_today(const adviser *work, size_t row)
{
    return series_at(&work->on[current_at(work, row)].assumed, row) != 0;
}

/* A bill that names an all-purpose cluster and no job does not show that its work is scheduled. */
static inline bool is_billed_without_job(const adviser *work, size_t row)
{
    return key_at(work, KEY_COMPUTE, row) == COMPUTE_ALL_PURPOSE &&
           gives(work, KEY_WORKSPACE_ID, row) && !gives(work, KEY_JOB_ID, row);
}

/* People keep the cluster up for as long as they work, however fast it is. */
static inline bool is_attended(const adviser *work, size_t row)
{
    return uses_any(work, row, USES_INTERACTIVE) || is_billed_without_job(work, row);
}

/* Whether the option rents the workload's own cluster. */
static inline bool has_cluster(option_id option)
{
    return !option_is(option, TRAIT_ALL_IN | TRAIT_WAREHOUSE);
}

/* proposals.c */
/* Starts a saving, which holds until the next. NULL when memory runs out. */
saving *propose(adviser *work, saving_kind kind, size_t row, risk_level risk, bool assumed);
/* Both add an edit to the last one proposed. */
void propose_number(adviser *work, key_id key, double number);
void propose_text(adviser *work, key_id key, const char *text);
/* Counts a workload that could not be advised. */
void note_gap(adviser *work, gap_kind kind, size_t row);
/* Prices the scenario with these edits: each workload's month without Quanton's fee goes to
 * `repriced_usd`, as NaN where it cannot be priced. `total_usd` may be NULL. */
bool reprice(adviser *work, const row_edit *edits, size_t count, double *total_usd);
/* Proposes at most one saving for the workload, which must leave Quanton's fee as it is. */
typedef void (*rule)(adviser *work, size_t row, void *context);
/* Runs the rule on every workload, prices what it proposes, and keeps what saves. */
bool try_rule(adviser *work, rule proposer, void *context);
/* Of the savings from `first` on, keeps each workload's largest. */
bool keep_best(adviser *work, size_t first);

/* The steps, in order. The first fills `destinations`, `turned_down` and the measured migrations.
 */
bool choose_destinations(adviser *work);
bool advise_moves(adviser *work);
bool advise_uptime(adviser *work);
bool advise_purchases(adviser *work);
bool advise_machines(adviser *work);
bool combine_savings(adviser *work);
bool reach_verdicts(adviser *work);

/* migrations.c */
/* Whether plan.migration or a commit can make a move there cost more than its month shows. */
bool costs_to_adopt(const adviser *work, option_id option);
/* The plan's figures where each workload goes to its destination, if that is `option`. */
migration price_migration(adviser *work, option_id option, const double *destinations);

/* purchases.c: whether the sla leaves time to run again after losing spot machines. */
bool has_time_to_rerun(const adviser *work, size_t row, double runtime_hours);

/* trials.c: fills each verdict's trials. They are still in the order of the workloads. */
bool find_trials(adviser *work);

#endif
