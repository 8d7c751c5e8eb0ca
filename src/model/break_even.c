#include "model/break_even.h"

#include <stdlib.h>

enum { MAX_STEPS = 200 };

#define MAX_SLOWDOWN 1e9
#define TOLERANCE 1e-12

/* The search for a scale of today's runtime. It starts at 0. */
typedef struct {
    double low, high;
    double older_scale, older_excess_usd;
    bool over;
} speed_search;

/* Takes the cost at `*scale`, and puts there the next one to try; or, once the search is over, the
 * answer or NaN. Cost is piecewise linear in runtime and never falls, so a secant step lands on the
 * answer once both of its points are past the last kink. The bracket guards the steps before. */
static void step(speed_search *state, double *scale, double usd, double target_usd)
{
    const double tolerance_usd = TOLERANCE * target_usd;
    const double excess_usd = usd - target_usd;
    const double tried = *scale;
    if (tried == 0) {
        *state = (speed_search){0, INFINITY, 0, excess_usd, !(excess_usd < -tolerance_usd)};
        *scale = state->over ? NAN : 1;
        return;
    }
    state->over =
        fabs(excess_usd) <= tolerance_usd || state->high - state->low <= TOLERANCE * tried;
    if (state->over) {
        return;
    }
    *(excess_usd < 0 ? &state->low : &state->high) = tried;
    double next =
        tried - excess_usd * (tried - state->older_scale) / (excess_usd - state->older_excess_usd);
    if (!(next > state->low && next < fmin(state->high, MAX_SLOWDOWN))) {
        next = isinf(state->high) ? state->low * 1000 : (state->low + state->high) / 2;
    }
    state->older_scale = tried;
    state->older_excess_usd = excess_usd;
    state->over = !(next <= MAX_SLOWDOWN);
    *scale = state->over ? NAN : next;
}

/* How far the worst of the workloads has come from its cost with no runtime, at 0, to the one that
 * it must beat, at 1. That is linear in the scale between kinks, whichever workload is worst. */
static double worst_progress(evaluation *priced, option_id option, double scale,
                             const double *least_ratios)
{
    frame_set(&priced->values, priced->terms.trial_scale, scale);
    const series ratios = frame_series(&priced->values, priced->terms.options[option].trial_ratio);
    double worst = 0;
    for (size_t row = 0; row < priced->inputs.rows; row++) {
        const double progress =
            (series_at(&ratios, row) - least_ratios[row]) / (1 - least_ratios[row]);
        worst = progress > worst ? progress : worst;
    }
    return worst;
}

static void keep_for_trials(evaluation *priced)
{
    if (!priced->keeps_for_trials) {
        frame_keep_for(&priced->values, priced->terms.trial_all);
        frame_keep_for(&priced->values, priced->terms.trial_scale);
    }
    priced->keeps_for_trials = true;
}

bool break_even_find(evaluation *priced, option_id option, trial_kind kind, break_even *out)
{
    const size_t rows = priced->inputs.rows;
    double *least_ratios = calloc(rows, sizeof *least_ratios);
    if (least_ratios == NULL) {
        return false;
    }
    keep_for_trials(priced);
    frame_set(&priced->values, priced->terms.trial_all, kind == TRY_ALL ? 1 : 0);
    frame_set(&priced->values, priced->terms.trial_scale, 0);
    const series ratios = frame_series(&priced->values, priced->terms.options[option].trial_ratio);
    size_t hopeful = 0;
    *out = (break_even){NAN, 0};
    for (size_t row = 0; row < rows; row++) {
        const double ratio = series_at(&ratios, row);
        least_ratios[row] = ratio < 1 - TOLERANCE ? ratio : NAN;
        hopeful += ratio < 1 - TOLERANCE;
        out->hopeless += ratio >= 1 - TOLERANCE;
    }
    speed_search state = {0};
    double scale = 0;
    for (size_t steps = 0; hopeful > 0 && steps <= MAX_STEPS && !state.over; steps++) {
        step(&state, &scale, steps == 0 ? 0 : worst_progress(priced, option, scale, least_ratios),
             1);
        out->speedup = state.over ? 1 / scale : NAN;
    }
    free(least_ratios);
    return !priced->values.failed;
}

bool break_even_scales(evaluation *priced, option_id option, const double *target_usd,
                       double *scales)
{
    frame *values = &priced->values;
    const size_t rows = priced->inputs.rows;
    speed_search *states = calloc(rows, sizeof *states);
    if (states == NULL) {
        return false;
    }
    keep_for_trials(priced);
    size_t left = 0;
    for (size_t row = 0; row < rows; row++) {
        states[row].over = isnan(target_usd[row]);
        scales[row] = states[row].over ? NAN : 0;
        left += !states[row].over;
    }
    for (size_t steps = 0; steps <= MAX_STEPS && left > 0; steps++) {
        frame_bind(values, priced->terms.trial_scale.id, (series){.column = scales});
        const series usd = frame_series(values, priced->terms.options[option].trial_own_usd);
        for (size_t row = 0; row < rows; row++) {
            if (!states[row].over) {
                step(&states[row], &scales[row], series_at(&usd, row), target_usd[row]);
                left -= states[row].over;
            }
        }
    }
    for (size_t row = 0; left > 0 && row < rows; row++) {
        scales[row] = states[row].over ? scales[row] : NAN;
    }
    frame_bind(values, priced->terms.trial_scale.id, (series){.column = scales});
    free(states);
    return !values->failed;
}
