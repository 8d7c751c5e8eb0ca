/* Tries a commit's offers on draws of the demand. */
#ifndef ANALYSIS_COMMIT_SIMULATION_H
#define ANALYSIS_COMMIT_SIMULATION_H

#include "analysis/commit.h"

/* Fills in the offers' figures, and at a flat discount finds the offers too. Those with one term
 * should be side by side. `own` has the demand. */
bool commit_simulate(commit_sizing *run, const plan_terms *own, tco_error *err);

#endif
