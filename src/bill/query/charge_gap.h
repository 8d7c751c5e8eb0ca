/* Databricks' charges as the cloud's bill has them, against the usage at the user's prices. */
#ifndef BILL_QUERY_CHARGE_GAP_H
#define BILL_QUERY_CHARGE_GAP_H

#include "bill/price/account.h"

/* Over the days that both have, and the clouds whose bill has such charges. Both are NaN where
 * there is nothing to compare. */
typedef struct {
    double billed_usd, priced_usd;
    bool is_of_all_clouds; /* that have usage */
} charge_gap;

charge_gap charge_gap_find(const account *billed);

/* Rounding and late rows stay well under this. */
static inline bool charge_gap_matters(charge_gap gap)
{
    return fabs(gap.billed_usd - gap.priced_usd) > fmax(0.01 * gap.priced_usd, 0.01);
}

/* The discount that would explain the gap, for usage at list prices; else NaN. */
double charge_gap_discount(charge_gap gap, const account *billed);
/* Whole sentences, which say what else may explain a gap that matters. */
void charge_gap_word(charge_gap gap, const account *billed, buffer *out);

#endif
