/* The answer to a scenario: the recommendation, every option priced and ranked, and the words for
 * it. */
#ifndef MODEL_COMPARISON_H
#define MODEL_COMPARISON_H

#include "model/break_even.h"
#include "model/evaluation.h"
#include "model/note.h"
#include "model/recommendation.h"

typedef struct {
    option_id id;
    option_cost cost; /* NaN where it is unavailable; its basis counts every assumed input */
    /* Of its runtimes or DBUs alone. Only an option that is given here is ranked. */
    tco_basis measurement;
    size_t covered, moved, assumed, late, newly_late; /* workloads; see option_terms */
    double covered_share;                             /* of today's cost */
    double saving_usd, saving_share;                  /* a month, against today's all-in cost */
    double whole_usd;                                 /* a month, with other spend */
    const char *reason;                               /* why it is unavailable; else NULL */
} outcome;

/* What the workloads that are not measured on an option must do to beat their recommended cost. */
typedef struct {
    break_even at;
    double dbus, dbus_per_run; /* where what is assumed is a month's DBUs; else NaN */
} win_condition;

typedef struct {
    claim_answer answer;
    bool saves;      /* it can also be claimed to cost less than today */
    option_id rival; /* where it depends: which may cost less, or OPTION_NONE for today */
    input_claim why;
} cheapest_claim;

/* Some placement of each workload, against today. */
typedef struct {
    option_cost cost;
    double saving_usd, saving_share;
    double whole_usd; /* with other spend */
} mix_cost;

typedef struct comparison {
    evaluation priced;
    size_t rows;
    double total_runs;
    option_cost today;
    bool today_is_measured;
    double whole_usd;                 /* today's month with other spend */
    double line_usd[MAX_SPEND_LINES]; /* today's month of each line of that, after discounts */
    outcome options[OPTION_COUNT]; /* measured by cost, then the others by cost, then unavailable */
    size_t option_count;
    bool has_break_evens;
    win_condition wins[OPTION_COUNT]; /* by id, of the options in `solved_wins` */
    option_set solved_wins;
    const outcome *lowest;   /* of the measured options; NULL where there is none */
    const outcome *cheapest; /* the same where that is a claim, and else NULL */
    cheapest_claim is_cheapest;

    recommendation advised; /* the frame's mix is this one */
    mix_cost mix;
    double least_saving_usd, most_saving_usd; /* by the measure, over the assumed values */
    /* The same, with work that is late today moved to where it is in time, whatever that costs. */
    const double *in_time_choice;
    mix_cost in_time;

    const price **prices; /* those that the answer rests on */
    size_t price_count;
    const char *verdict; /* at most three sentences, of the month; see ownership_read() */
    const char *sla_caveat, *fee_caveat; /* for reports that lack the verdict; "" for none */
    scenario_note notes[MAX_NOTES];      /* the warnings first, and of those the largest */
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

/* Solved when it is first asked for. NULL when memory runs out. */
const win_condition *comparison_win(comparison *result, const outcome *option);

/* For reading another mix from the frame. Bind `advised.choice` again afterwards. */
void comparison_bind_choice(comparison *result, const double *choice);

extern const char *const basis_names[];

static inline const currency *comparison_currency(const comparison *result)
{
    return evaluation_currency(&result->priced);
}

/* Whether the option is simply today: every workload is on it. */
static inline bool outcome_is_today(const comparison *result, const outcome *option)
{
    return result->priced.inputs.current == 1U << (uint32_t)option->id;
}

/* As a warehouse beside jobs: it can run only what is on it already, so it is no alternative. */
static inline bool outcome_takes_nothing_new(const comparison *result, const outcome *option)
{
    return option_is(option->id, TRAIT_WAREHOUSE) && option->moved == 0 && option->covered > 0 &&
           !outcome_is_today(result, option);
}

static inline bool comparison_lists_today(const comparison *result)
{
    const option_set current = result->priced.inputs.current;
    return (current & (current - 1)) == 0 && (current & result->priced.inputs.compared) != 0;
}

/* Measured ones first, and then by these costs. A tie goes to the one that moves fewer workloads.
 */
int outcome_order(const outcome *a, double a_usd, const outcome *b, double b_usd);

/* The lines of other spend, and after them the older key's. The name is NULL past the last. */
tco_spend comparison_spend_line(const comparison *result, size_t index);

/* Whether today or any option may have a platform's charges, which get a column only then. */
bool comparison_has_platform_part(const comparison *result);
static inline bool comparison_has_network_part(const comparison *result)
{
    return (result->priced.terms.builder.paid & paid_bit(KEY_PAID_NETWORK)) != 0;
}
bool comparison_has_note(const comparison *result, const char *text);

/* NULL where the option is not compared. */
const outcome *comparison_outcome(const comparison *result, option_id option);

#endif
