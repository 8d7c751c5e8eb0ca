/* How many cases a Monte Carlo simulation draws. */
#ifndef ANALYSIS_SIMULATION_H
#define ANALYSIS_SIMULATION_H

#include <stddef.h>

#include "base/hooks.h"

enum { DRAWS_UNTIL_SETTLED = 0, USUAL_DRAWS = 100000 };

typedef struct {
    size_t draws;   /* or DRAWS_UNTIL_SETTLED */
    size_t threads; /* the result does not depend on them */
    uint64_t seed;
    const work_hooks *hooks; /* may be NULL */
} simulation;

static inline size_t simulation_most_draws(simulation how)
{
    return how.draws == DRAWS_UNTIL_SETTLED ? USUAL_DRAWS : how.draws;
}

/* Draws come in rounds, and all but the last round end on a whole batch. These give the total
 * after the first round, where each draw prices so many workloads, and after the next one. */
size_t simulation_first_draws(simulation how, size_t varied_workloads);
size_t simulation_next_draws(simulation how, size_t draws);

bool simulation_mean_is_settled(double mean, double standard_error);
/* Whether more draws are unlikely to put a chance on the other side of `limit`. */
bool simulation_chance_is_settled(double chance, double limit, size_t draws);

#endif
