#include "analysis/sensitivity.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/levers.h"
#include "analysis/work.h"
#include "base/error.h"
#include "base/order.h"

static bool choose_pair(comparison *base, sensitivity *out, tco_error *err)
{
    const lineup contenders = lineup_of(base);
    double usd[MAX_CONTENDERS] = {0};
    for (size_t i = 0; i < contenders.count; i++) {
        usd[i] = frame_value(&base->priced.values, contenders.all[i].usd);
    }
    const size_t best = lineup_winner(&contenders, usd);
    const size_t end = contenders.given_count > 1 ? contenders.given_count : contenders.count;
    size_t second = NO_CONTENDER;
    for (size_t i = 0; i < end; i++) {
        second = i != best && (second == NO_CONTENDER || usd[i] < usd[second]) ? i : second;
    }
    if (best == NO_CONTENDER || second == NO_CONTENDER) {
        return fail(
            err, "there are no two options to compare; `tco scenario` says what the others need");
    }
    out->best = contenders.all[best];
    out->second = contenders.all[second];
    out->per = contenders.per;
    out->lead_usd = costs_tie(usd[best], usd[second]) ? 0 : usd[second] - usd[best];
    return true;
}

static bool choose_settings(lever *of, double swing, tco_error *err)
{
    const dial *turned = &of->of;
    figure range = {.shape = SHAPE_EXACT};
    tco_error unused;
    if (turned->has_range) {
        range = (figure){.low = turned->low, .high = turned->high};
    } else if (isnan(turned->present)) {
        return fail(err, "--vary %.80s: it has no one present value; give a range, or vary %.80s=*",
                    turned->path, turned->path);
    } else if (turned->uncertain == NULL ||
               !value_from_text(turned->uncertain, &turned->rule, turned->mark, &range, &unused)) {
        const bool in_points =
            turned->target.kind == PATH_SETTING && turned->rule.measure == MEASURE_SHARE;
        const double step = in_points ? swing : swing * turned->present;
        range = (figure){.low = turned->present - step, .high = turned->present + step};
    }
    of->low = fmax(range.low, turned->rule.min);
    of->high = fmin(range.high, turned->rule.max);
    return true;
}

static double lead_at(probe *at, const sensitivity *pair, double setting)
{
    const lineup *contenders = &at->open.contenders;
    double usd[MAX_CONTENDERS];
    double lead_usd = 0;
    probe_one(at, &setting, usd);
    for (size_t i = 0; i < contenders->count; i++) {
        lead_usd += contenders->all[i].option == pair->second.option ? usd[i] : 0;
        lead_usd -= contenders->all[i].option == pair->best.option ? usd[i] : 0;
    }
    return lead_usd;
}

static bool measure_swing(probe *at, const sensitivity *pair, lever *of, double swing,
                          tco_error *err)
{
    of->of = at->dials[0];
    if (!choose_settings(of, swing, err)) {
        return false;
    }
    of->lead_at_low_usd = lead_at(at, pair, of->low);
    of->lead_at_high_usd = lead_at(at, pair, of->high);
    return probe_check(at, err);
}

/* Whether the winner at these costs only draws level with the best. */
static bool best_still_ties(const lineup *contenders, const sensitivity *pair, const double *usd)
{
    const size_t winner = lineup_winner(contenders, usd);
    bool ties = false;
    for (size_t i = 0; winner != NO_CONTENDER && i < contenders->count; i++) {
        ties = ties ||
               (contenders->all[i].option == pair->best.option && costs_tie(usd[winner], usd[i]));
    }
    return ties;
}

/* A tie at an end of the dial's range is no turn, though any step away from it may be one. */
static void flip_from_tie(probe *at, const sensitivity *pair, lever *of)
{
    const lineup *contenders = &at->open.contenders;
    const bool above = of->of.present == of->of.low;
    if (pair->lead_usd != 0 || (!above && of->of.present != of->of.high) ||
        (of->flips_at >= of->low && of->flips_at <= of->high)) {
        return;
    }
    double usd[MAX_CONTENDERS];
    probe_one(at, above ? &of->high : &of->low, usd);
    const size_t winner = lineup_winner(contenders, usd);
    if (winner != NO_CONTENDER && !best_still_ties(contenders, pair, usd)) {
        of->flips_at = of->of.present;
        of->flips_above = above;
        of->flips_to = contenders->all[winner].id;
        of->flips_to_tie = false;
    }
}

/* Where the verdict first changes on the way out from the present value. */
static bool find_flip(probe *at, const sensitivity *pair, lever *of, tco_error *err)
{
    lineup *contenders = &at->open.contenders;
    const double present = isnan(of->of.present) ? (of->low + of->high) / 2 : of->of.present;
    turn_list turns;
    if (!turns_find(at, &turns, err)) {
        return false;
    }
    for (const turn *next = turns.all; next < turns.all + turns.count; next++) {
        const bool leaves_above =
            next->below != NO_CONTENDER && contenders->all[next->below].option == pair->best.option;
        const bool leaves_below =
            next->above != NO_CONTENDER && contenders->all[next->above].option == pair->best.option;
        const size_t other = leaves_above ? next->above : next->below;
        if ((leaves_above || leaves_below) && other != NO_CONTENDER &&
            !(fabs(next->at - present) >= fabs(of->flips_at - present))) {
            double usd[MAX_CONTENDERS];
            const double beyond = turns_midway(&turns, next, leaves_above, &of->of);
            probe_one(at, &beyond, usd);
            of->flips_to_tie = best_still_ties(contenders, pair, usd);
            of->flips_at = next->at;
            of->flips_above = leaves_above;
            of->flips_to = contenders->all[other].id;
        }
    }
    flip_from_tie(at, pair, of);
    return probe_check(at, err);
}

/* In millionths of a dollar, so that rounding does not order equals. */
static double strength(const lever *of)
{
    const double swing_usd = fabs(of->lead_at_high_usd - of->lead_at_low_usd);
    return isnan(swing_usd) ? INFINITY
                            : round(swing_usd * 1e6); /* an option that drops out matters most */
}

/* In swings; very far where it never flips. */
static double distance_to_flip(const lever *of)
{
    return fmin(fabs(of->flips_at - (of->low + of->high) / 2) / (of->high - of->low), 1e18);
}

static int strongest_first(const void *left, const void *right)
{
    const double a = strength(left);
    const double b = strength(right);
    if (a == b) {
        const double further = distance_to_flip(left) - distance_to_flip(right);
        return fabs(further) > 1e-6
                   ? (further > 0 ? 1 : -1)
                   : strcmp(((const lever *)left)->of.path, ((const lever *)right)->of.path);
    }
    return a > b ? -1 : 1;
}

typedef struct {
    const comparison *base;
    sensitivity *out;
    double swing;
    tco_error *errors; /* for each lever */
} pulling;

static bool pull_lever(void *context, size_t thread, size_t task)
{
    const pulling *all = context;
    lever *next = &all->out->levers[task];
    tco_error *err = &all->errors[task];
    probe *at = malloc(sizeof *at);
    (void)thread;
    if (at == NULL) {
        return false;
    }
    if (probe_open(at, all->base, &next->of, 1, err) &&
        measure_swing(at, all->out, next, all->swing, err) && find_flip(at, all->out, next, err)) {
        err->status = TCO_OK;
    }
    probe_free(at);
    free(at);
    return true;
}

static bool pull_levers(comparison *base, sensitivity_request request, sensitivity *out,
                        tco_error *err)
{
    enum { MOST_THREADS = 4 }; /* each prices a whole copy of the scenario */
    lever_list own = {.count = 0};
    const bool chosen = request.spec_count > 0;
    if (!chosen && !levers_list(base, &out->memory, &own)) {
        return fail_memory(err);
    }
    const size_t count = request.spec_count + own.count;
    pulling all = {base, out, request.swing, arena_alloc(&out->memory, count, sizeof(tco_error))};
    out->ranges_left_out = own.ranges_left_out;
    out->levers = arena_alloc(&out->memory, count, sizeof *out->levers);
    bool ok = (out->levers != NULL && all.errors != NULL) || fail_memory(err);
    for (size_t i = 0; ok && i < count; i++) {
        lever *next = &out->levers[i];
        *next = (lever){.flips_at = NAN};
        ok =
            dial_parse(base, (chosen ? request.specs : own.specs)[i], &out->memory, &next->of, err);
        next->of.alone = ok && next->of.written && dial_may_replace(&next->of);
    }
    ok = ok && run_tasks(count, smaller(available_threads(), MOST_THREADS), pull_lever, &all, err);
    for (size_t i = 0; ok && i < count; i++) {
        const lever next = out->levers[out->count] = out->levers[i];
        ok = all.errors[i].status == TCO_OK;
        *err = ok ? *err : all.errors[i];
        out->count +=
            ok && (chosen || strength(&next) > 1e-3 * fabs(out->lead_usd) || !isnan(next.flips_at));
    }
    return ok;
}

bool sensitivity_find(comparison *base, sensitivity_request request, sensitivity *out,
                      tco_error *err)
{
    *out = (sensitivity){.count = 0};
    if (!choose_pair(base, out, err) || !pull_levers(base, request, out, err)) {
        return false;
    }
    qsort(out->levers, out->count, sizeof *out->levers, strongest_first);
    /* A weak lever that flips the verdict within its swing stays, however short the list is. */
    size_t kept = 0;
    for (size_t i = 0; i < out->count; i++) {
        const lever *next = &out->levers[i];
        if (i < request.top || (next->flips_at >= next->low && next->flips_at <= next->high)) {
            out->levers[kept++] = out->levers[i];
        }
    }
    out->count = kept;
    return true;
}
