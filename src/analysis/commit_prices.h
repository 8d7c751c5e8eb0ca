/* An offer's discount is off list prices, so an offer takes the place of negotiated ones. */
#ifndef ANALYSIS_COMMIT_PRICES_H
#define ANALYSIS_COMMIT_PRICES_H

#include "model/evaluation.h"

/* Where most of the usage is at negotiated prices, puts `state` at list prices, with the one
 * discount at which it costs the same. `*discount` is that, or NaN where nothing is changed. */
bool commit_restate_at_list(scenario *state, double *discount, tco_error *err);

#endif
