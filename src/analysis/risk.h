/* Monte Carlo over a scenario's uncertain values. The recommendation is made once, at the
 * scenario's own values, and each draw prices it beside today and the options. */
#ifndef ANALYSIS_RISK_H
#define ANALYSIS_RISK_H

#include "analysis/assumed_inputs.h"
#include "analysis/batch_eval.h"
#include "analysis/sampler.h"
#include "analysis/simulation.h"
#include "analysis/tasks.h"

enum { MIN_DRAWS = 2, MAX_DRAWS = 10000000, HISTOGRAM_BINS = 40, INPUTS_RANKED = 5 };
enum { NO_MEASURE = MAX_MEASURES };

/* Of one option's cost, over the draws in which it is available. Errors are standard errors. */
typedef struct {
    double p5_usd, p50_usd, p95_usd, mean_usd, mean_error_usd;
    double p_cheapest, p_cheapest_error; /* among the measured ones; 0 for the others */
    double p_alone, p_tied; /* cheapest by itself, or with others; p_cheapest shares those draws */
    double p_below_today, p_available;
    size_t histogram[HISTOGRAM_BINS]; /* the end bins take what lies beyond them */
} cost_distribution;

typedef struct {
    const uncertainty *uncertain;
    double variance_share; /* of the gap, that a straight line in this input explains */
    double worth_usd;      /* the expected saving from knowing it before choosing */
} input_influence;

/* Over its own range, without the few draws beyond that. */
typedef struct {
    double low_usd, high_usd;
    size_t counts[HISTOGRAM_BINS];
} answer_histogram;

/* It must not move once it has begun. */
typedef struct {
    variable_scenario varying;
    sampler inputs;
    size_t draws; /* 0 where nothing is uncertain; the figures are then exact */
    /* The options', in their order, and then those that `advised` and `whole` add. */
    cost_distribution distributions[MAX_MEASURES];
    term measures[MAX_MEASURES];
    double *usd[MAX_MEASURES];
    size_t measure_count;
    size_t advised; /* the recommendation; today where it has no moves */
    size_t whole;   /* today with other spend; today where the measure has that, or there is none */
    cost_distribution saving; /* of the recommendation against today */
    double histogram_low_usd, histogram_high_usd;
    answer_histogram of_answer; /* of that saving; with no moves, of today's cost */
    /* Inputs are ranked by their effect on the gap between these two, or on the only one. */
    compared_options pair;
    size_t best, second;                       /* their measures; the second may be NO_MEASURE */
    input_influence influences[INPUTS_RANKED]; /* the largest first */
    size_t influence_count;
    assumed_list assumed; /* that today or a measured cost rests on */
} risk;

/* Call risk_free() whether or not this succeeds. */
bool risk_run(risk *out, const scenario *source, cost_metric measured, simulation how,
              tco_error *err);
void risk_free(risk *run);

static inline bool risk_has_moves(const risk *run)
{
    return run->varying.result->advised.move_count > 0;
}

#endif
