#include "analysis/simulation.h"

#include <math.h>

#include "analysis/batch_eval.h"
#include "base/order.h"

/* Up to FEW_WORKLOADS, all the draws take a blink, so there is nothing to gain by stopping. */
enum { FEW_WORKLOADS = 100, FIRST_ROUND_DRAWS = 2 * BATCH_SIZE };

#define SETTLED_ERROR_SHARE 0.005
#define SETTLED_STANDARD_ERRORS 3

size_t simulation_first_draws(simulation how, size_t varied_workloads)
{
    return how.draws == DRAWS_UNTIL_SETTLED && varied_workloads > FEW_WORKLOADS
               ? FIRST_ROUND_DRAWS
               : simulation_most_draws(how);
}

size_t simulation_next_draws(simulation how, size_t draws)
{
    return smaller(2 * draws, simulation_most_draws(how));
}

bool simulation_mean_is_settled(double mean, double standard_error)
{
    return !(standard_error > SETTLED_ERROR_SHARE * fabs(mean));
}

bool simulation_chance_is_settled(double chance, double limit, size_t draws)
{
    return fabs(chance - limit) >
           SETTLED_STANDARD_ERRORS * sqrt(limit * (1 - limit) / (double)draws);
}
