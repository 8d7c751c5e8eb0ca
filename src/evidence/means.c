#include "evidence/means.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

void mean_add(running_mean *to, double value)
{
    const double apart = value - to->mean;
    to->mean += apart / ++to->count;
    to->squares += apart * (value - to->mean);
}

static double error_squared(const running_mean *of)
{
    return of->count > 1 ? of->squares / (of->count - 1) / of->count : NAN;
}

interval mean_difference(const running_mean *a, const running_mean *b)
{
    const double errors[] = {error_squared(a), error_squared(b)};
    const double variance = errors[0] + errors[1];
    const double freedom =
        variance * variance /
        (errors[0] * errors[0] / (a->count - 1) + errors[1] * errors[1] / (b->count - 1));
    const double margin = variance > 0 && freedom > 0
                              ? gsl_cdf_tdist_Pinv(0.975, freedom) * sqrt(variance)
                              : variance;
    return (interval){b->mean - a->mean - margin, b->mean - a->mean + margin};
}

bool means_differ(const running_mean *a, const running_mean *b)
{
    const interval change = mean_difference(a, b);
    return a->count >= FEWEST_RUNS && b->count >= FEWEST_RUNS &&
           (change.low > 0 || change.high < 0);
}
