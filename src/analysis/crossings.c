#include "analysis/crossings.h"

#include <float.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_min.h>
#include <gsl/gsl_roots.h>
#include <gsl/gsl_sort.h>
#include <stdlib.h>

#include "base/error.h"

enum { SCAN_POINTS = 2048, FEW_SCAN_POINTS = 128, MANY_ROWS = 1000, MAX_STEPS = 200 };

#define FINEST 1e-6   /* of the current value; nothing narrower is told apart */
#define RESIDUAL 1e-8 /* of the cost; a root that leaves more is a step */

typedef struct {
    double at, gap_usd, usd;
    cheaper_side of;
} gap_point;

typedef struct {
    what_if *pricer;
    option_and_rivals between;
    crossing_list *out;
    gsl_root_fsolver solver;
    gsl_min_fminimizer minimizer;
    bool overflowed;
} crossing_search;

/* Half of the points are evenly spaced, and half close in on the low end. */
bool cost_scan_make_of(what_if *pricer, size_t points, cost_scan *out, tco_error *err)
{
    const varied_input *of = &pricer->inputs[0];
    const size_t half = points / 2;
    const double width = of->high - of->low;
    const double nearest = fmin(of->typical, width) * FINEST;
    out->count = 2 * half;
    out->settings = arena_alloc(&pricer->varying.memory, out->count * (MAX_COMPARED_OPTIONS + 1),
                                sizeof(double));
    if (out->settings == NULL) {
        return fail_memory(err);
    }
    for (size_t i = 0; i < half; i++) {
        out->settings[i] =
            i + 1 == half ? of->high : of->low + width * (double)i / (double)(half - 1);
        out->settings[half + i] =
            width == 0 ? of->low
                       : of->low + nearest * pow(width / nearest, (double)i / (double)half);
    }
    gsl_sort(out->settings, 1, out->count);
    for (size_t i = 0; i < MAX_COMPARED_OPTIONS; i++) {
        out->usd[i] = out->settings + (i + 1) * out->count;
    }
    what_if_price_many(pricer, (const double *const[]){out->settings}, out->count, out->usd);
    return what_if_check(pricer, err);
}

bool cost_scan_make(what_if *pricer, cost_scan *out, tco_error *err)
{
    return cost_scan_make_of(
        pricer, pricer->varying.result->rows > MANY_ROWS ? FEW_SCAN_POINTS : SCAN_POINTS, out, err);
}

bool cost_scan_is_flat(const cost_scan *points, size_t index)
{
    const double *usd = points->usd[index];
    bool flat = true;
    for (size_t i = 0; flat && i < points->count; i++) {
        flat = costs_tie(usd[0], usd[i]);
    }
    return flat;
}

static gap_point compare_at(const crossing_search *search, double setting, const double *usd)
{
    double rival_usd = NAN;
    for (size_t i = 0; i < search->pricer->varying.compared.count; i++) {
        rival_usd = (search->between.rivals >> i & 1U) != 0 ? fmin(rival_usd, usd[i]) : rival_usd;
    }
    gap_point compared_point = {setting, usd[search->between.first] - rival_usd,
                                usd[search->between.first], CHEAPER_UNAVAILABLE};
    if (costs_tie(compared_point.usd, rival_usd)) {
        compared_point.of = CHEAPER_TIE;
    } else if (!isnan(compared_point.gap_usd)) {
        compared_point.of = compared_point.gap_usd < 0 ? CHEAPER_FIRST : CHEAPER_RIVAL;
    }
    return compared_point;
}

static gap_point point_at(const crossing_search *search, double setting)
{
    double usd[MAX_COMPARED_OPTIONS];
    what_if_price(search->pricer, &setting, usd);
    return compare_at(search, setting, usd);
}

static gap_point scanned(const crossing_search *search, const cost_scan *points, size_t index)
{
    double usd[MAX_COMPARED_OPTIONS] = {0};
    for (size_t i = 0; i < search->pricer->varying.compared.count; i++) {
        usd[i] = points->usd[i][index];
    }
    return compare_at(search, points->settings[index], usd);
}

/* GSL's error handler aborts, and belongs to the host. So GSL is given only what it accepts: ends
 * that are checked first, and finite values. */
typedef struct {
    const crossing_search *search;
    double sign;
    gap_point ends[2]; /* as they were checked; a search that is stopped would price them anew */
    bool met_hole;     /* a setting at which there is no gap; GSL's answer is then of no use */
} gap_curve;

static gap_curve curve_between(const crossing_search *search, double sign, double low, double high)
{
    return (gap_curve){search, sign, {point_at(search, low), point_at(search, high)}, false};
}

static double gap_at(double setting, void *context)
{
    gap_curve *curve = context;
    const gap_point *end = &curve->ends[setting == curve->ends[1].at];
    const double gap_usd =
        setting == end->at ? end->gap_usd : point_at(curve->search, setting).gap_usd;
    curve->met_hole = curve->met_hole || !isfinite(gap_usd);
    return isfinite(gap_usd) ? curve->sign * gap_usd : DBL_MAX;
}

static bool is_root(gap_point candidate)
{
    return fabs(candidate.gap_usd) <= RESIDUAL * candidate.usd + 1e-12;
}

/* A tie too narrow to matter is one crossing, and not two. */
static void add(crossing_search *search, crossing found)
{
    crossing_list *out = search->out;
    crossing *last = out->count > 0 ? &out->all[out->count - 1] : NULL;
    if (last != NULL && found.below == CHEAPER_TIE &&
        found.at - last->at < FINEST * search->pricer->inputs[0].typical) {
        if (last->below != CHEAPER_OUT_OF_RANGE) {
            last->at = found.above == CHEAPER_OUT_OF_RANGE ? found.at : (last->at + found.at) / 2;
        }
        last->above = found.above;
    } else if (out->count < MAX_CROSSINGS) {
        out->all[out->count++] = found;
    } else {
        search->overflowed = true;
    }
}

static gap_point solve(crossing_search *search, gap_point low, gap_point high)
{
    gsl_root_fsolver *solver = &search->solver;
    gap_curve curve = curve_between(search, 1, low.at, high.at);
    gsl_function gap = {gap_at, &curve};
    const double ends_usd[] = {gap_at(low.at, &curve), gap_at(high.at, &curve)};
    double root = (low.at + high.at) / 2;
    bool going = !curve.met_hole && low.at <= high.at && fmin(ends_usd[0], ends_usd[1]) <= 0 &&
                 fmax(ends_usd[0], ends_usd[1]) >= 0 &&
                 gsl_root_fsolver_set(solver, &gap, low.at, high.at) == GSL_SUCCESS;
    for (size_t step = 0; going && step < MAX_STEPS; step++) {
        going = gsl_root_fsolver_iterate(solver) == GSL_SUCCESS && !curve.met_hole;
        root = going ? solver->root : root;
        going = going &&
                gsl_root_test_interval(solver->x_lower, solver->x_upper, 0, 1e-14) == GSL_CONTINUE;
    }
    return point_at(search, root);
}

/* Brent's method needs a change of sign, and settles on a step as it would on a root. The edge of
 * a tie, and a step, are found by halving. */
static void find_between(crossing_search *search, gap_point low, gap_point high)
{
    if (low.of + high.of == CHEAPER_FIRST + CHEAPER_RIVAL) {
        const gap_point root = solve(search, low, high);
        if (is_root(root)) {
            add(search, (crossing){root.at, true, root.usd, low.of, high.of});
            return;
        }
    }
    while (low.of != high.of && !search->overflowed) {
        gap_point past = high;
        /* Where nothing costs anything at 0, halving would close in on 0 for ever. */
        const bool is_narrow = low.at == 0 && low.of == CHEAPER_TIE &&
                               high.at <= FINEST * search->pricer->inputs[0].typical;
        for (size_t step = 0;
             !is_narrow && step < MAX_STEPS && past.at - low.at > 1e-14 * fabs(past.at); step++) {
            const gap_point middle = point_at(search, (low.at + past.at) / 2);
            if (middle.of == low.of) {
                low = middle;
            } else {
                past = middle;
            }
        }
        const gap_point edge = past.of == CHEAPER_TIE ? past : low;
        add(search, (crossing){edge.at, is_root(low) && is_root(past), edge.usd, low.of, past.of});
        low = past;
    }
}

/* Two crossings may lie between neighbouring points, around a kink. Gives the point nearest to
 * crossing where the gap dips far enough for that, and else `middle`. */
static gap_point bottom_of_dip(crossing_search *search, gap_point low, gap_point middle,
                               gap_point high)
{
    const double depth = fabs(middle.gap_usd);
    const double rim = fmin(fabs(low.gap_usd), fabs(high.gap_usd));
    const double slope = fmax((fabs(low.gap_usd) - depth) / (middle.at - low.at),
                              (fabs(high.gap_usd) - depth) / (high.at - middle.at));
    if (middle.of > CHEAPER_RIVAL || low.of != middle.of || high.of != middle.of ||
        !(depth < rim) || depth > 2 * slope * (high.at - low.at)) {
        return middle;
    }
    gsl_min_fminimizer *minimizer = &search->minimizer;
    gap_curve curve = curve_between(search, middle.of == CHEAPER_FIRST ? -1 : 1, low.at, high.at);
    gsl_function gap = {gap_at, &curve};
    const double low_usd = gap_at(low.at, &curve);
    const double middle_usd = gap_at(middle.at, &curve);
    const double high_usd = gap_at(high.at, &curve);
    const bool dips = !curve.met_hole && low.at < middle.at && middle.at < high.at &&
                      middle_usd < fmin(low_usd, high_usd);
    if (!dips || gsl_min_fminimizer_set_with_values(minimizer, &gap, middle.at, middle_usd, low.at,
                                                    low_usd, high.at, high_usd) != GSL_SUCCESS) {
        return middle;
    }
    for (size_t step = 0; step < MAX_STEPS / 2 && minimizer->f_minimum > 0 && !curve.met_hole &&
                          gsl_min_fminimizer_iterate(minimizer) == GSL_SUCCESS;) {
        step++;
    }
    return point_at(search, minimizer->x_minimum);
}

/* A tie that reaches an end of the range is no crossing there; nor is a tie at no cost at all. */
static void drop_ends(crossing_list *list)
{
    size_t kept = 0;
    for (const crossing *next = list->all; next < list->all + list->count; next++) {
        const bool at_end =
            next->below == CHEAPER_OUT_OF_RANGE || next->above == CHEAPER_OUT_OF_RANGE;
        list->start = next->below == CHEAPER_OUT_OF_RANGE ? next->above : list->start;
        if (!at_end ||
            (next->below != CHEAPER_TIE && next->above != CHEAPER_TIE && next->usd > 1e-9)) {
            list->all[kept++] = *next;
        }
    }
    list->count = kept;
}

static void walk(crossing_search *search, const cost_scan *points)
{
    gap_point last = scanned(search, points, 0);
    search->out->start = last.of;
    if (last.of == CHEAPER_TIE) {
        add(search, (crossing){last.at, true, last.usd, CHEAPER_OUT_OF_RANGE, CHEAPER_TIE});
    }
    for (size_t i = 1; i < points->count && !work_should_stop(search->pricer->varying.hooks); i++) {
        gap_point next = scanned(search, points, i);
        if (i + 1 < points->count && last.at < next.at && next.at < points->settings[i + 1]) {
            next = bottom_of_dip(search, last, next, scanned(search, points, i + 1));
        }
        if (next.at > last.at) {
            find_between(search, last, next);
            last = next;
        }
    }
    if (last.of == CHEAPER_TIE) {
        add(search, (crossing){last.at, true, last.usd, CHEAPER_TIE, CHEAPER_OUT_OF_RANGE});
    }
    drop_ends(search->out);
}

bool crossings_find(what_if *pricer, const cost_scan *points, option_and_rivals between,
                    crossing_list *out, tco_error *err)
{
    /* GSL's own constructors would call its handler when memory runs out. */
    crossing_search search = {
        pricer,
        between,
        out,
        {gsl_root_fsolver_brent, .state = malloc(gsl_root_fsolver_brent->size)},
        {gsl_min_fminimizer_goldensection, .state = malloc(gsl_min_fminimizer_goldensection->size)},
        false};
    out->count = 0;
    pricer->failed =
        pricer->failed || search.solver.state == NULL || search.minimizer.state == NULL;
    if (!pricer->failed) {
        walk(&search, points);
    }
    free(search.solver.state);
    free(search.minimizer.state);
    return what_if_check(pricer, err) &&
           (!search.overflowed ||
            fail(err, "the costs cross more than %d times; narrow the range", MAX_CROSSINGS));
}

option_and_rivals option_against_all(const compared_options *compared, size_t first)
{
    return (option_and_rivals){
        first, (((1U << compared->measured_count) - 1) | 1U << compared->today) & ~(1U << first)};
}

size_t winner_beside(what_if *pricer, double setting, bool above)
{
    const varied_input *of = &pricer->inputs[0];
    const double step = FINEST * fmax(fabs(setting), of->typical * FINEST);
    const double beside = fmin(fmax(setting + (above ? step : -step), of->rule.min), of->rule.max);
    double usd[MAX_COMPARED_OPTIONS];
    what_if_price(pricer, &beside, usd);
    return compared_options_winner(&pricer->varying.compared, usd);
}
