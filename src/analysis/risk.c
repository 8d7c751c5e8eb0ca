#include "analysis/risk.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/batch_eval.h"
#include "analysis/ranks.h"
#include "analysis/tasks.h"
#include "base/error.h"
#include "base/order.h"
#include "formula/kernel.h"

/* Enough draws to rank the inputs; each is drawn again for that. */
enum { RANKING_DRAWS = 4 * BATCH_SIZE };

typedef struct {
    risk *run;
    batch_eval *batch[MAX_THREADS];
    size_t priced_draws; /* in earlier rounds */
    double *gaps_usd;    /* by draw, less their mean; 0 where an option is unavailable */
    size_t gap_count;
    double gap_mean_usd, gap_squares;
    input_influence *influences; /* by input */
} risk_tasks;

static bool price_chunk(void *context, size_t thread, size_t task)
{
    risk_tasks *work = context;
    const risk *run = work->run;
    const draw_chunk of = {&run->inputs, work->priced_draws + task * BATCH_SIZE};
    double *usd[MAX_MEASURES];
    for (size_t i = 0; i < run->measure_count; i++) {
        usd[i] = run->usd[i] + of.first;
    }
    work->batch[thread] = work->batch[thread] != NULL
                              ? work->batch[thread]
                              : batch_eval_make(&run->varying, run->measures, run->measure_count);
    return work->batch[thread] != NULL &&
           batch_eval_run(work->batch[thread], sampler_draw_chunk, &of,
                          smaller(run->draws - of.first, BATCH_SIZE), usd);
}

/* Those that tie for the lowest cost share the draw. `squares` sums each one's squared shares. */
static void share_draw(risk *run, const double *usd, double *squares)
{
    const compared_options *compared = &run->varying.compared;
    const size_t winner = compared_options_winner(compared, usd);
    /* Staying is not cheapest where the recommendation beats it. */
    if (winner == NO_WINNER ||
        (winner == compared->today && usd[run->advised] < usd[winner] * (1 - SAME_COST))) {
        return;
    }
    size_t tied[MAX_COMPARED_OPTIONS] = {winner};
    size_t count = 1;
    for (size_t i = winner + 1; i < compared->measured_count; i++) {
        if (costs_tie(usd[winner], usd[i])) {
            tied[count++] = i;
        }
    }
    const double share = 1 / (double)count;
    for (size_t i = 0; i < count; i++) {
        cost_distribution *of = &run->distributions[tied[i]];
        of->p_cheapest += share;
        of->p_alone += count == 1 ? 1 : 0;
        of->p_tied += count == 1 ? 0 : 1;
        squares[tied[i]] += share * share;
    }
}

static void count_wins(risk *run)
{
    const compared_options *compared = &run->varying.compared;
    const double draws = (double)run->draws;
    double squares[MAX_MEASURES] = {0};
    for (size_t draw = 0; draw < run->draws; draw++) {
        double usd[MAX_MEASURES];
        const double today_usd = run->usd[compared->today][draw] * (1 - SAME_COST);
        for (size_t i = 0; i < run->measure_count; i++) {
            usd[i] = run->usd[i][draw];
            run->distributions[i].p_below_today += usd[i] < today_usd ? 1 : 0;
        }
        share_draw(run, usd, squares);
    }
    for (size_t i = 0; i < run->measure_count; i++) {
        cost_distribution *of = &run->distributions[i];
        of->p_below_today /= draws;
        of->p_alone /= draws;
        of->p_tied /= draws;
        of->p_cheapest /= draws;
        of->p_cheapest_error =
            sqrt(fmax(squares[i] / draws - of->p_cheapest * of->p_cheapest, 0) / draws);
    }
}

/* The task after the measures' is the saving's. */
static bool summarise(void *context, size_t thread, size_t index)
{
    risk *run = ((risk_tasks *)context)->run;
    const bool is_saving = index == run->measure_count;
    const double *drawn_usd = run->usd[is_saving ? run->varying.compared.today : index];
    cost_distribution *of = is_saving ? &run->saving : &run->distributions[index];
    double *usd = malloc(run->draws * sizeof *usd);
    size_t count = 0;
    double sum_usd = 0;
    double squares = 0;
    (void)thread;
    for (size_t draw = 0; usd != NULL && draw < run->draws; draw++) {
        usd[count] = drawn_usd[draw] - (is_saving ? run->usd[run->advised][draw] : 0);
        if (!isnan(usd[count])) {
            /* Measured from the first draw, so that the squares do not cancel. */
            sum_usd += usd[count] - usd[0];
            squares += (usd[count] - usd[0]) * (usd[count] - usd[0]);
            count++;
        }
    }
    const double n = (double)count;
    of->p_available = n / (double)run->draws;
    of->p5_usd = of->p50_usd = of->p95_usd = of->mean_usd = of->mean_error_usd = NAN;
    if (count > 0) {
        const size_t tail = count / 20;
        of->mean_usd = usd[0] + sum_usd / n;
        of->mean_error_usd = run->inputs.count == 0
                                 ? 0
                                 : sqrt(fmax(squares - sum_usd * sum_usd / n, 0) / (n - 1) / n);
        double found_usd[3];
        ranks_select(usd, count, (const size_t[]){tail, count / 2, count - 1 - tail}, 3, found_usd);
        of->p5_usd = found_usd[0];
        of->p50_usd = found_usd[1];
        of->p95_usd = found_usd[2];
    }
    free(usd);
    return usd != NULL;
}

/* On one axis for all, which reaches past P5 and P95 by half of their distance from the median. */
static void fill_histograms(risk *run)
{
    const size_t count =
        run->varying.compared.count + (run->advised == run->varying.compared.count);
    double low = INFINITY;
    double high = -INFINITY;
    for (const cost_distribution *of = run->distributions; of < run->distributions + count; of++) {
        low = fmin(low, fmax(of->p5_usd - (of->p50_usd - of->p5_usd) / 2, of->p5_usd * 0));
        high = fmax(high, of->p95_usd + (of->p95_usd - of->p50_usd) / 2);
    }
    run->histogram_low_usd = low;
    run->histogram_high_usd = high;
    const double bins_per_usd = high > low ? HISTOGRAM_BINS / (high - low) : 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t draw = 0; draw < run->draws; draw++) {
            const double bin = (run->usd[i][draw] - low) * bins_per_usd;
            const size_t inside =
                bin > 0 ? (size_t)(bin < HISTOGRAM_BINS ? bin : HISTOGRAM_BINS - 1) : 0;
            run->distributions[i].histogram[inside] += !isnan(bin);
        }
    }
}

static void fill_answer_histogram(risk *run)
{
    const bool is_saving = risk_has_moves(run);
    const double *today_usd = run->usd[run->varying.compared.today];
    const cost_distribution *of = is_saving ? &run->saving : &run->distributions[run->advised];
    const double margin_usd = (of->p95_usd - of->p5_usd) / 3;
    answer_histogram *bins = &run->of_answer;
    bins->low_usd = fmax(of->p5_usd - margin_usd, is_saving ? -INFINITY : 0);
    bins->high_usd = of->p95_usd + margin_usd;
    const double bins_per_usd = HISTOGRAM_BINS / (bins->high_usd - bins->low_usd);
    for (size_t draw = 0; margin_usd > 0 && draw < run->draws; draw++) {
        const double usd = today_usd[draw] - (is_saving ? run->usd[run->advised][draw] : 0);
        const double bin = (usd - bins->low_usd) * bins_per_usd;
        if (bin >= 0 && bin < HISTOGRAM_BINS) {
            bins->counts[(size_t)bin]++;
        }
    }
}

static void measure_gaps(risk_tasks *work)
{
    const risk *run = work->run;
    const bool paired = run->second != NO_MEASURE;
    work->gap_mean_usd = run->distributions[paired ? run->second : run->best].mean_usd -
                         (paired ? run->distributions[run->best].mean_usd : 0);
    for (size_t draw = 0; draw < work->gap_count; draw++) {
        const double gap_usd = paired ? run->usd[run->second][draw] - run->usd[run->best][draw]
                                      : run->usd[run->best][draw];
        work->gaps_usd[draw] = isnan(gap_usd) ? 0 : gap_usd - work->gap_mean_usd;
        work->gap_squares += work->gaps_usd[draw] * work->gaps_usd[draw];
    }
}

/* Fits the gap to a straight line in the input. Knowing the input would save whatever that line
 * falls below zero: the regression estimate of Strong, Oakley and Brennan (2014). */
static bool weigh_input(void *context, size_t thread, size_t variable)
{
    const risk_tasks *work = context;
    const size_t count = work->gap_count;
    double values[RANKING_DRAWS] = {0};
    (void)thread;
    for (size_t first = 0; first < count; first += BATCH_SIZE) {
        sampler_draw(&work->run->inputs, (uint32_t)variable, first,
                     smaller(count - first, BATCH_SIZE), values + first);
    }
    const double mean = kernel_sum(values, count) / (double)count;
    double squares = 0;
    double products = 0;
    for (size_t draw = 0; draw < count; draw++) {
        squares += (values[draw] - mean) * (values[draw] - mean);
        products += (values[draw] - mean) * work->gaps_usd[draw];
    }
    const double slope = squares > 1e-24 * mean * mean * (double)count ? products / squares : 0;
    double saved_usd = 0;
    for (size_t draw = 0; draw < count; draw++) {
        const double gap_usd = work->gap_mean_usd + slope * (values[draw] - mean);
        saved_usd -= gap_usd < 0 ? gap_usd : 0;
    }
    work->influences[variable] =
        (input_influence){&work->run->inputs.inputs[variable], slope * products / work->gap_squares,
                          work->run->second != NO_MEASURE ? saved_usd / (double)count : NAN};
    return true;
}

static int largest_first(const void *left, const void *right)
{
    const input_influence *a = left;
    const input_influence *b = right;
    if (a->variance_share != b->variance_share) {
        return a->variance_share > b->variance_share ? -1 : 1;
    }
    return strcmp(a->uncertain->path, b->uncertain->path);
}

static bool rank_inputs(risk_tasks *work, size_t threads, tco_error *err)
{
    risk *run = work->run;
    const size_t inputs = run->inputs.count;
    work->gap_count = smaller(run->draws, RANKING_DRAWS);
    work->gaps_usd = arena_alloc(&run->varying.memory, work->gap_count, sizeof(double));
    work->influences = arena_alloc(&run->varying.memory, inputs, sizeof(input_influence));
    if (work->gaps_usd == NULL || work->influences == NULL) {
        return fail_memory(err);
    }
    measure_gaps(work);
    if (!(sqrt(work->gap_squares / (double)work->gap_count) >
          1e-9 * run->distributions[run->best].mean_usd)) {
        return true;
    }
    if (!tasks_run(inputs, threads, weigh_input, work, run->varying.hooks, err)) {
        return false;
    }
    qsort(work->influences, inputs, sizeof(input_influence), largest_first);
    /* An input that has no effect still shows a share of about one over the draws. */
    while (run->influence_count < INPUTS_RANKED && run->influence_count < inputs &&
           work->influences[run->influence_count].variance_share * (double)work->gap_count > 16) {
        run->influences[run->influence_count] = work->influences[run->influence_count];
        run->influence_count++;
    }
    return true;
}

static size_t add_measure(risk *run, term usd)
{
    run->measures[run->measure_count] = usd;
    return run->measure_count++;
}

static size_t place_of(const compared_options *compared, option_id option)
{
    size_t index = 0;
    while (index + 1 < compared->count && compared->all[index].option != option) {
        index++;
    }
    return index;
}

/* An option's cost serves where it comes to the same, and no draw can change what it covers. */
static size_t measure_advised(risk *run)
{
    const compared_option *advised = &run->pair.all[0];
    const option_terms *options = run->varying.result->priced.terms.options;
    const bool has_measure =
        !advised->is_advised ||
        (advised->option != OPTION_NONE && is_zero_term(options[advised->option].each.allowed));
    return has_measure ? place_of(&run->varying.compared, advised->option)
                       : add_measure(run, advised->usd);
}

static void choose_measures(risk *run)
{
    comparison *result = run->varying.result;
    const compared_options *compared = &run->varying.compared;
    compared_options_costs(compared, run->measures);
    run->measure_count = compared->count;
    run->pair = compared_options_of_answer(result);
    run->advised = run->best = measure_advised(run);
    run->second = run->pair.count > 1 ? place_of(compared, run->pair.all[1].option) : NO_MEASURE;
    const bool leaves_out =
        result->priced.measure == METRIC_MONTHLY && result->whole_usd > result->today.monthly_usd;
    run->whole =
        leaves_out ? add_measure(run, result->priced.terms.today.whole_usd) : compared->today;
}

static bool find_assumed(risk *run)
{
    const compared_options *compared = &run->varying.compared;
    compared_option costs[MAX_MEASURES + 1];
    size_t count = compared->measured_count;
    memcpy(costs, compared->all, count * sizeof *costs);
    costs[count++] = run->pair.all[0];
    costs[count] = compared->all[compared->today];
    costs[count++].usd = run->measures[run->whole];
    return assumed_inputs_find(&run->varying.result->priced, costs, count, &run->assumed);
}

static bool is_settled(const risk *run)
{
    bool settled = simulation_mean_is_settled(run->saving.mean_usd, run->saving.mean_error_usd);
    for (const cost_distribution *of = run->distributions;
         of < run->distributions + run->measure_count; of++) {
        settled = settled && simulation_mean_is_settled(of->mean_usd, of->mean_error_usd);
    }
    return settled;
}

static bool simulate(risk_tasks *work, simulation how, tco_error *err)
{
    risk *run = work->run;
    work->batch[0] = batch_eval_make(&run->varying, run->measures, run->measure_count);
    bool ok = work->batch[0] != NULL;
    for (size_t i = 0; ok && i < run->measure_count; i++) {
        run->usd[i] = arena_alloc(&run->varying.memory, simulation_most_draws(how), sizeof(double));
        ok = run->usd[i] != NULL;
    }
    if (!ok) {
        return fail_memory(err);
    }
    run->saving.p_available = 1;
    run->draws = simulation_first_draws(how, batch_eval_varied_workloads(work->batch[0]));
    while (ok && work->priced_draws < run->draws) {
        ok = tasks_run((run->draws - work->priced_draws + BATCH_SIZE - 1) / BATCH_SIZE, how.threads,
                       price_chunk, work, how.hooks, err) &&
             tasks_run(run->measure_count + risk_has_moves(run), how.threads, summarise, work,
                       how.hooks, err);
        work->priced_draws = run->draws;
        run->draws = is_settled(run) ? run->draws : simulation_next_draws(how, run->draws);
    }
    return ok;
}

bool risk_run(risk *out, const scenario *source, cost_metric measured, simulation how,
              tco_error *err)
{
    memset(out, 0, sizeof *out);
    if (!variable_scenario_open(&out->varying, source, sampler_request(source, measured), how.hooks,
                                err)) {
        return false;
    }
    choose_measures(out);
    if (!find_assumed(out) || !sampler_open(&out->inputs, &out->varying, how.seed)) {
        return fail_memory(err);
    }
    /* With nothing uncertain, the scenario is priced once, and that is no draw. */
    const bool is_certain = out->inputs.count == 0;
    how.draws = is_certain ? 1 : how.draws;
    risk_tasks work = {.run = out};
    const bool ok = simulate(&work, how, err);
    for (size_t thread = 0; thread < MAX_THREADS; thread++) {
        batch_eval_free(work.batch[thread]);
    }
    if (!ok) {
        return false;
    }
    count_wins(out);
    out->draws = is_certain ? 0 : out->draws;
    fill_histograms(out);
    fill_answer_histogram(out);
    return is_certain || rank_inputs(&work, how.threads, err);
}

void risk_free(risk *run)
{
    variable_scenario_free(&run->varying);
}
