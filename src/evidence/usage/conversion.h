/* A bill on its way to a scenario. */
#ifndef EVIDENCE_USAGE_CONVERSION_H
#define EVIDENCE_USAGE_CONVERSION_H

#include "evidence/import.h"
#include "evidence/usage/billed_runs.h"

/* Why usage is no workload. */
typedef enum {
    LEFT_IN,
    LEFT_STOPPED, /* and is in no total */
    LEFT_DELETED,
    LEFT_ELSEWHERE,
    LEFT_NO_MACHINE,
    LEFT_NO_PRICE,
    LEFT_COUNT
} left_out;

/* Some workloads, for a note. */
typedef struct {
    size_t count;
    double usd;   /* over the period */
    buffer names; /* the first few, or their causes */
    bool has_more;
} tally;

typedef struct {
    account billed;
    draft *out;
    market home;
    catalog prices;   /* as the scenario will have them */
    left_out *faults; /* of each tariff */
    double months;
    week_sums no_weeks;
    period_spend all, rest;
    tally changed, suspect, unsettled, silent, left[LEFT_COUNT];
    double changed_to_usd, suspect_to_usd; /* a month */
    size_t weeks_since_stop; /* the whole weeks in which no work that stopped has run */
    bool is_what_if;
    payer_history history;
    billed_runs sum;
    buffer note;
} conversion;

/* Chooses the scenario's cloud, region, tier and prices, and finds which tariffs they leave out. */
bool conversion_choose_market(conversion *job, const import_request *request, tco_error *err);
/* The other spend, and all that the reader must know. */
bool conversion_write_coverage(conversion *job, tco_error *err);

#endif
