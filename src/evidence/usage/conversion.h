/* A bill on its way to a scenario. */
#ifndef EVIDENCE_USAGE_CONVERSION_H
#define EVIDENCE_USAGE_CONVERSION_H

#include "evidence/import.h"
#include "evidence/usage/billed_runs.h"

/* Why usage is no workload. */
typedef enum {
    LEFT_IN,
    LEFT_DELETED,
    LEFT_ELSEWHERE,
    LEFT_NO_MACHINE,
    LEFT_NO_PRICE,
    LEFT_COUNT
} left_out;

typedef struct {
    account billed;
    draft *out;
    market home;
    catalog prices;   /* as the scenario will have them */
    left_out *faults; /* of each tariff */
    double months;
    size_t changed, thin;
    double changed_from_usd, changed_to_usd; /* a month */
    bool is_what_if;
    struct {
        size_t count;
        double usd;
        buffer names;
    } left[LEFT_COUNT];
    payer_history history;
    billed_runs sum;
    buffer note;
} conversion;

/* NaN where the SKU has none. */
static inline double latest_price(const tariff *rates)
{
    return rates->history.count > 0
               ? decimal_double(rates->history.windows[rates->history.count - 1].regular)
               : NAN;
}

static inline double latest_usd(const tariff *rates, double quantity)
{
    return rates->history.count > 0 ? quantity * latest_price(rates) : 0;
}

/* Chooses the scenario's cloud, region, tier and prices, and finds which tariffs they leave out. */
bool conversion_choose_market(conversion *job, const import_request *request, tco_error *err);
/* The other spend, and all that the reader must know. */
bool conversion_write_coverage(conversion *job, tco_error *err);

#endif
