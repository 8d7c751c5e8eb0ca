/* How much to commit to Databricks. Each offer goes through the plan's own commit formulas, for
 * every draw of the scenario's uncertain demand. */
#ifndef ANALYSIS_COMMIT_H
#define ANALYSIS_COMMIT_H

#include "analysis/assumed_inputs.h"
#include "analysis/commit_claim.h"
#include "analysis/commit_prices.h"
#include "analysis/sampler.h"
#include "analysis/simulation.h"
#include "analysis/tasks.h"

enum { MAX_GIVEN_OFFERS = 62, FLAT_OFFERS = 3, MAX_OFFERS = MAX_GIVEN_OFFERS + FLAT_OFFERS };
#define MOST_COMMIT_DISCOUNT 0.99

typedef enum {
    OFFER_QUOTED,
    OFFER_PUBLISHED,
    OFFER_BEST_AMOUNT,
    OFFER_FORECAST,
    OFFER_CAUTIOUS
} offer_origin;

typedef struct {
    offer_origin origin;
    double usd, months, discount;
    /* Means over the draws, for Databricks charges during the term. */
    double expected_usd, without_usd;
    double expected_error_usd, saving_error_usd; /* standard errors */
    double p_shortfall, shortfall_usd;           /* the latter counts 0 for a draw without one */
    double p_loss;                               /* that the term costs more than with no commit */
    double p_loss_past;                          /* the same, with all of the commit used */
    double runs_out_month; /* the median over the first chunk; NaN if most fall short */
} commit_offer;

typedef struct {
    commit_offer offers[MAX_OFFERS];
    size_t count;
    double flat_discount, flat_months; /* the discount is NaN unless the best amount is wanted */
    bool overage_discounted;
    option_id option; /* OPTION_NONE for today's demand */
    simulation how;
} commit_request;

/* It must not move once it has begun. */
typedef struct {
    commit_request asked; /* with its offers filled in, the best first */
    /* The first, if it saves on average, and that rests on no placeholder; else NULL. */
    const commit_offer *best;
    /* The first that can be claimed to pay, and does in all but CLAIM_ERROR_RATE of the draws. */
    const commit_offer *to_sign;
    commit_claim first_claim; /* of the first offer */
    bool is_measured;         /* the option that the demand is for; today's counts as that */
    assumed_list assumed;     /* that the demand rests on */
    const provenance *published_source; /* of the published offers, if they are used */
    bool has_commit;                    /* the scenario has one already */
    bool has_negotiated;                /* some usage may be at prices that no discount comes off */
    restated_prices restated;
    bool holds_own_discount; /* at the top of its assumed range */
    bool demand_varies;      /* between draws */
    size_t draws;
    size_t possible_draws; /* in which all the work can run; only these count */
    scenario varied;
    variable_scenario varying;
    sampler inputs;
} commit_sizing;

/* Call commit_sizing_free() whether or not this succeeds. */
bool commit_sizing_find(commit_sizing *out, const scenario *source, const commit_request *request,
                        tco_error *err);
void commit_sizing_free(commit_sizing *found);

/* The usage that it covers. */
static inline double commit_offer_list_usd(const commit_offer *of)
{
    return of->usd / (1 - of->discount);
}

/* Offers with different terms compare by this. */
static inline double commit_offer_yearly_saving_usd(const commit_offer *of)
{
    const double usd = of->without_usd - of->expected_usd;
    return fabs(usd) < HALF_CENT ? 0 : usd * MONTHS_PER_YEAR / of->months;
}

#endif
