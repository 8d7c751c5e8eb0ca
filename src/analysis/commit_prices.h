/* An offer's discount is off list prices, so an offer takes the place of negotiated ones. */
#ifndef ANALYSIS_COMMIT_PRICES_H
#define ANALYSIS_COMMIT_PRICES_H

#include "model/evaluation.h"

typedef struct {
    double discount; /* at which list prices cost the same; NaN where offers replace nothing */
    /* What a dollar of negotiated usage then is: so much at list, and so much that has no list
     * price. */
    double list_usd, negotiated_usd;
} restated_prices;

/* Where most of the usage is at negotiated prices, puts `state` at list prices and that discount.
 */
bool commit_restate_at_list(scenario *state, restated_prices *out, tco_error *err);

#endif
