#include "analysis/sensitivity.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/sensitivity_inputs.h"
#include "analysis/tasks.h"
#include "base/error.h"
#include "base/order.h"

/* There are many inputs, and a gap is straight between its few kinks. */
enum { FLIP_SCAN_POINTS = 24 };

static double gap_of(const compared_options *pair, const double *usd)
{
    if (pair->count == 1) {
        return usd[0];
    }
    return costs_tie(usd[0], usd[1]) ? 0 : usd[1] - usd[0];
}

static void choose_pair(comparison *base, sensitivity *out)
{
    double usd[MAX_COMPARED_OPTIONS] = {0};
    out->pair = compared_options_of_answer(base);
    for (size_t i = 0; i < out->pair.count; i++) {
        usd[i] = frame_value(&base->priced.values, out->pair.all[i].usd);
    }
    out->best_usd = usd[0];
    out->gap_usd = gap_of(&out->pair, usd);
}

static bool choose_settings(input_effect *of, double swing, tco_error *err)
{
    const varied_input *varied = &of->of;
    figure range = {.shape = SHAPE_EXACT};
    tco_error unused;
    if (varied->has_range) {
        range = (figure){.low = varied->low, .high = varied->high};
    } else if (isnan(varied->current)) {
        return fail(
            err,
            "--vary %.80s: it has no single value to start from; give a range, or vary %.80s=*",
            varied->path, varied->path);
    } else if (varied->uncertain == NULL ||
               !value_from_text(varied->uncertain, &varied->rule, varied->mark, &range, &unused)) {
        const bool in_points =
            varied->target.kind == PATH_SETTING && varied->rule.measure == MEASURE_SHARE;
        const double step = in_points ? swing : swing * varied->current;
        range = (figure){.low = varied->current - step, .high = varied->current + step};
    }
    of->low = fmax(range.low, varied->rule.min);
    of->high = fmin(range.high, varied->rule.max);
    return true;
}

static double gap_at(what_if *pricer, double setting)
{
    double usd[MAX_COMPARED_OPTIONS];
    what_if_price(pricer, &setting, usd);
    return gap_of(&pricer->varying.compared, usd);
}

static bool measure_swing(what_if *pricer, input_effect *of, double swing, tco_error *err)
{
    of->of = pricer->inputs[0];
    if (!choose_settings(of, swing, err)) {
        return false;
    }
    of->gap_at_low_usd = gap_at(pricer, of->low);
    of->gap_at_high_usd = gap_at(pricer, of->high);
    return what_if_check(pricer, err);
}

static cheaper_side side_of_gap(double gap_usd)
{
    if (gap_usd == 0) {
        return CHEAPER_TIE;
    }
    return gap_usd > 0 ? CHEAPER_FIRST : CHEAPER_RIVAL;
}

static void keep_if_nearer(input_effect *of, double current, crossing found, cheaper_side now,
                           const compared_options *pair)
{
    const bool above = found.below == now;
    const cheaper_side beyond = above ? found.above : found.below;
    if ((above || found.above == now) && beyond <= CHEAPER_TIE &&
        !(fabs(found.at - current) >= fabs(of->flips_at - current))) {
        const cheaper_side to =
            beyond == CHEAPER_TIE ? CHEAPER_FIRST + CHEAPER_RIVAL - now : beyond;
        of->flips_at = found.at;
        of->flips_above = above;
        of->flips_to = pair->all[to].id;
        of->flips_to_tie = beyond == CHEAPER_TIE;
    }
}

/* Where the order of the two first changes, on the way out from the current value. */
static bool find_flip(what_if *pricer, const sensitivity *found, input_effect *of, tco_error *err)
{
    const double current = isnan(of->of.current) ? (of->low + of->high) / 2 : of->of.current;
    const cheaper_side now = side_of_gap(found->gap_usd);
    cost_scan points;
    crossing_list crossings = {.count = 0};
    if (found->pair.count == 1) {
        return true;
    }
    if (!cost_scan_make_of(pricer, FLIP_SCAN_POINTS, &points, err) ||
        !crossings_find(pricer, &points, (option_and_rivals){0, 1U << 1U}, &crossings, err)) {
        return false;
    }
    for (size_t i = 0; i < crossings.count; i++) {
        crossing next = crossings.all[i];
        /* From a tie that holds only at this value, the side that matters is the second's. */
        if (now == CHEAPER_TIE && next.below != CHEAPER_TIE && next.above != CHEAPER_TIE) {
            if (next.above == CHEAPER_RIVAL) {
                next.below = CHEAPER_TIE;
            } else {
                next.above = CHEAPER_TIE;
            }
        }
        keep_if_nearer(of, current, next, now, &found->pair);
    }
    return true;
}

/* In millionths of a dollar, so that rounding does not order equals. */
static double strength(const input_effect *of)
{
    const double swing_usd = fabs(of->gap_at_high_usd - of->gap_at_low_usd);
    return isnan(swing_usd) ? INFINITY
                            : round(swing_usd * 1e6); /* an option that drops out matters most */
}

/* In swings; very far where it never flips. */
static double distance_to_flip(const input_effect *of)
{
    return fmin(fabs(of->flips_at - (of->low + of->high) / 2) / (of->high - of->low), 1e18);
}

static int strongest_first(const void *left, const void *right)
{
    const double a = strength(left);
    const double b = strength(right);
    if (a == b) {
        const double further = distance_to_flip(left) - distance_to_flip(right);
        return fabs(further) > 1e-6 ? (further > 0 ? 1 : -1)
                                    : strcmp(((const input_effect *)left)->of.path,
                                             ((const input_effect *)right)->of.path);
    }
    return a > b ? -1 : 1;
}

typedef struct {
    const comparison *base;
    sensitivity *out;
    double swing;
    const work_hooks *hooks;
    tco_error *errors; /* for each input */
} effect_tasks;

static bool find_effect(void *context, size_t thread, size_t task)
{
    const effect_tasks *all = context;
    input_effect *next = &all->out->effects[task];
    tco_error *err = &all->errors[task];
    what_if *pricer = malloc(sizeof *pricer);
    (void)thread;
    if (pricer == NULL) {
        return false;
    }
    if (what_if_open_for(pricer, all->base, &next->of, &all->out->pair, all->hooks, err) &&
        measure_swing(pricer, next, all->swing, err) && find_flip(pricer, all->out, next, err)) {
        err->status = TCO_OK;
    }
    what_if_free(pricer);
    free(pricer);
    return true;
}

static bool find_effects(comparison *base, sensitivity_request request, sensitivity *out,
                         tco_error *err)
{
    enum { MOST_THREADS = 4 }; /* each prices a whole copy of the scenario */
    sensitivity_inputs own = {.count = 0};
    const bool chosen = request.spec_count > 0;
    if (!chosen && !sensitivity_inputs_list(base, &out->memory, &own)) {
        return fail_memory(err);
    }
    const size_t count = request.spec_count + own.count;
    effect_tasks all = {base, out, request.swing, request.hooks,
                        arena_alloc(&out->memory, count, sizeof(tco_error))};
    out->ranges_left_out = own.ranges_left_out;
    out->effects = arena_alloc(&out->memory, count, sizeof *out->effects);
    bool ok = (out->effects != NULL && all.errors != NULL) || fail_memory(err);
    for (size_t i = 0; ok && i < count; i++) {
        input_effect *next = &out->effects[i];
        *next = (input_effect){.flips_at = NAN};
        ok = varied_input_parse(base, (chosen ? request.specs : own.specs)[i], &out->memory,
                                &next->of, err);
        next->of.moves_alone = ok && next->of.is_written && varied_input_may_replace(&next->of);
    }
    ok = ok && tasks_run(count, smaller(tasks_available_threads(), MOST_THREADS), find_effect, &all,
                         request.hooks, err);
    for (size_t i = 0; ok && i < count; i++) {
        const input_effect next = out->effects[out->count] = out->effects[i];
        ok = all.errors[i].status == TCO_OK;
        *err = ok ? *err : all.errors[i];
        out->count +=
            ok && (chosen || strength(&next) > 1e-3 * fabs(out->gap_usd) || !isnan(next.flips_at));
    }
    return ok;
}

bool sensitivity_find(comparison *base, sensitivity_request request, sensitivity *out,
                      tco_error *err)
{
    *out = (sensitivity){.count = 0};
    choose_pair(base, out);
    if (!find_effects(base, request, out, err)) {
        return false;
    }
    qsort(out->effects, out->count, sizeof *out->effects, strongest_first);
    /* A weak input that flips the verdict within its swing stays, however short the list is. */
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++) {
        const input_effect *next = &out->effects[i];
        if (i < request.top || input_effect_flips_in_range(next)) {
            out->effects[kept++] = out->effects[i];
        }
    }
    out->count = kept;
    return true;
}
