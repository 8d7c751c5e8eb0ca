/* The answer to a scenario: every option priced and ranked, the best mix, and the words for it. */
#ifndef MODEL_COMPARISON_H
#define MODEL_COMPARISON_H

#include "model/evaluation.h"

typedef struct {
    option_id id;
    tco_cost cost;                        /* NaN where it is unavailable */
    size_t covered, moved, assumed, late; /* workloads; see option_terms */
    double covered_share;                 /* of today's cost */
    double saving_usd, saving_share;      /* a month, against today's all-in cost */
    double win_speedup;                   /* of the assumed workloads, to beat `to_beat_usd` */
    double win_dbus, win_dbus_per_run;    /* the same, where what is assumed is a month's DBUs */
    const char *reason;                   /* why it is unavailable; else NULL */
} outcome;

enum { MAX_NOTES = 64 };

typedef enum {
    NOTE_ALWAYS,      /* holds for any analysis of the scenario */
    NOTE_OWN,         /* the scenario's; it too holds for any */
    NOTE_DATES,       /* of the prices; it too holds for any */
    NOTE_ESTIMATE,    /* holds unless uncertain values are drawn */
    NOTE_IDLE_EDIT,   /* an edit, or an analysis's dial, does less than it seems */
    NOTE_HELD,        /* an edit left as it was something that may depend on it */
    NOTE_AS_IT_STANDS /* speaks of these very numbers */
} note_scope;

typedef struct {
    evaluation priced;
    size_t rows;
    double total_runs;
    tco_cost today;
    outcome options[OPTION_COUNT]; /* given by cost, then assumed by cost, then unavailable */
    size_t option_count;
    bool has_break_evens;
    const outcome *cheapest; /* NULL where no option is given */
    double to_beat_usd;      /* the cheapest option or today, whichever is less */
    tco_cost mix;
    double mix_saving_usd, mix_saving_share;
    double *choice; /* each workload's option in the mix */
    size_t mix_counts[OPTION_COUNT];
    const price **prices; /* those that the answer rests on */
    size_t price_count;
    const char *verdict;
    const char *sla_caveat, *fee_caveat; /* for reports that lack the verdict; "" for none */
    const char *notes[MAX_NOTES];
    note_scope note_scopes[MAX_NOTES];
    size_t note_count;
    arena memory;
} comparison;

/* The scenario must outlive the result and not be edited meanwhile. NULL on failure. */
comparison *comparison_make(const scenario *source, tco_error *err);
comparison *comparison_make_for(const scenario *source, evaluation_request request, tco_error *err);
void comparison_free(comparison *result); /* NULL is fine */

/* Fills each option's break_even_speedup, which the table does not show. False when memory runs
 * out. */
bool comparison_solve_break_evens(comparison *result);

extern const char *const basis_names[];

/* Whether the option is simply today: every workload is on it. */
static inline bool outcome_is_today(const comparison *result, const outcome *option)
{
    return result->priced.inputs.current == 1U << (uint32_t)option->id;
}

static inline bool comparison_lists_today(const comparison *result)
{
    const option_set current = result->priced.inputs.current;
    return (current & (current - 1)) == 0 && (current & result->priced.inputs.compared) != 0;
}

/* By basis, and then by these costs. A tie goes to the one that moves fewer workloads. */
int outcome_order(const outcome *a, double a_usd, const outcome *b, double b_usd);

/* NULL where the option is not compared. */
const outcome *comparison_outcome(const comparison *result, option_id option);

/* NaN where the cost has no such item. */
double cost_item_usd(const tco_cost *cost, item_kind kind);

#endif
