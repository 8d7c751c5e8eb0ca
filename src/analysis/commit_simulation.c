#include "analysis/commit_simulation.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

#include "analysis/batch_eval.h"
#include "base/error.h"
#include "base/order.h"
#include "formula/kernel.h"

enum { WITHOUT, DEMAND, NEGOTIATED, COVERED_MONTHS, EXISTS, OUTPUTS, MAX_SETTLEMENT_TERMS = 64 };

/* Of one offer over one chunk of draws. Chunks are added in order, whichever thread took them. */
typedef struct {
    double usd, squares, without_usd, saving_squares, shortfall_usd, shortfalls, losses,
        losses_past, draws;
    bool demand_varies;
} offer_sums;

/* What a term costs depends only on its whole demand. So the plan's rules are applied to it as to
 * one long month, and the months, whose growth takes most of the time, are walked once a term. */
typedef struct {
    model_builder builder;
    databricks_usage used; /* inputs; a row is a draw */
    term cash_usd, shortfall_usd;
} settlement;

/* Over one term, in those draws of a chunk in which the work can run. */
typedef struct {
    double usd[NEGOTIATED + 1][BATCH_SIZE];
    size_t count;
} term_demand;

typedef struct {
    batch_eval *batch;
    frame settled;
    draw_chunk chunk;
    size_t drawn;
    term_demand demand;
    double covered_months[BATCH_SIZE], exists[BATCH_SIZE];
} commit_worker;

/* The first chunk has a worker to itself, as the months in which offers run out are read from it.
 */
enum { FIRST_CHUNK_WORKER = MAX_THREADS, WORKERS };

typedef struct {
    commit_sizing *run;
    term measures[OUTPUTS];
    settlement rules;
    commit_worker *workers[WORKERS];
    term_demand *demands;          /* by chunk, where they decide the offers; else NULL */
    offer_sums *sums_by_chunk;     /* by chunk and offer */
    size_t given_offers;           /* those at a flat discount come after these */
    size_t earlier_chunks, chunks; /* before this round, and with it */
} commit_simulation;

static bool define_settlement(settlement *out, bool has_negotiated)
{
    model_builder *builder = &out->builder;
    if (!model_builder_init(builder, 0, MAX_SETTLEMENT_TERMS)) {
        return false;
    }
    out->used.negotiated_usd = has_negotiated ? input(&builder->graph, AXIS_WORKLOAD,
                                                      "term_negotiated_usd", "USD", TAG_OWN)
                                              : constant(&builder->graph, 0);
    out->used.list_usd = input(&builder->graph, AXIS_WORKLOAD, "term_list_usd", "USD", TAG_OWN);
    const commit_deal deal = commit_keys(builder);
    out->shortfall_usd = commit_left_usd(deal, commit_demand_usd(deal, out->used));
    out->cash_usd = commit_cash_usd(deal, out->used);
    return true;
}

static void free_worker(commit_worker *own)
{
    if (own != NULL) {
        batch_eval_free(own->batch);
        frame_free(&own->settled);
        free(own);
    }
}

/* NULL when memory runs out. */
static commit_worker *worker_of(commit_simulation *work, size_t index)
{
    if (work->workers[index] != NULL) {
        return work->workers[index];
    }
    commit_worker *own = calloc(1, sizeof *own);
    if (own == NULL) {
        return NULL;
    }
    own->batch = batch_eval_make(&work->run->varying, work->measures, OUTPUTS);
    if (own->batch == NULL ||
        !frame_init(&own->settled, &work->rules.builder.graph, BATCH_SIZE, 0)) {
        free_worker(own);
        return NULL;
    }
    return work->workers[index] = own;
}

/* An unknown amount is no commit. A draw in which the work cannot run has no demand to size a
 * commit for, and is dropped. */
static bool walk_term(commit_worker *own, double usd, double months, double discount)
{
    term_demand *demand = &own->demand;
    batch_eval_set(own->batch, KEY_COMMIT_USD, usd);
    batch_eval_set(own->batch, KEY_COMMIT_MONTHS, months);
    batch_eval_set(own->batch, KEY_PLAN_MONTHS, months);
    batch_eval_set(own->batch, KEY_COMMIT_DISCOUNT, discount);
    double *const outputs[OUTPUTS] = {demand->usd[WITHOUT], demand->usd[DEMAND],
                                      demand->usd[NEGOTIATED], own->covered_months, own->exists};
    const bool ok = batch_eval_finish(own->batch, (size_t)months, outputs);
    demand->count = 0;
    for (size_t draw = 0; draw < own->drawn; draw++) {
        for (size_t i = 0; i <= NEGOTIATED; i++) {
            demand->usd[i][demand->count] = demand->usd[i][draw];
        }
        own->covered_months[demand->count] = own->covered_months[draw];
        demand->count += own->exists[draw] != 0;
    }
    return ok;
}

static offer_sums *sums_of(const commit_simulation *work, size_t chunk, size_t offer)
{
    return &work->sums_by_chunk[chunk * (work->given_offers + FLAT_OFFERS) + offer];
}

static bool settle(const commit_simulation *work, frame *values, const term_demand *demand,
                   size_t chunk, size_t offer)
{
    const commit_offer *of = &work->run->asked.offers[offer];
    offer_sums *out = sums_of(work, chunk, offer);
    const size_t count = demand->count;
    if (count == 0) {
        *out = (offer_sums){0};
        return true;
    }
    const settlement *rules = &work->rules;
    const term_id *inputs = rules->builder.inputs;
    const double *demand_usd = demand->usd[DEMAND];
    frame_forget_all(values);
    values->rows[AXIS_WORKLOAD] = count;
    const double *negotiated_usd = demand->usd[NEGOTIATED];
    frame_bind(values, rules->used.list_usd.id, (series){.column = demand_usd});
    if (!is_zero_term(rules->used.negotiated_usd)) {
        frame_bind(values, rules->used.negotiated_usd.id, (series){.column = negotiated_usd});
    }
    frame_bind(values, inputs[KEY_COMMIT_USD], (series){.value = of->usd});
    frame_bind(values, inputs[KEY_COMMIT_DISCOUNT], (series){.value = of->discount});
    frame_bind(values, inputs[KEY_COMMIT_OVERAGE],
               (series){.value = work->run->asked.overage_discounted ? 1 : 0});
    const series shortfall_usd = frame_series(values, rules->shortfall_usd);
    const series cash_usd = frame_series(values, rules->cash_usd);
    offer_sums sums = {.without_usd = kernel_sum(demand->usd[WITHOUT], count),
                       .draws = (double)count};
    for (size_t draw = 0; draw < count; draw++) {
        const double above_usd = series_at(&cash_usd, draw) - of->usd;
        const double saving_usd = demand->usd[WITHOUT][draw] - series_at(&cash_usd, draw);
        sums.usd += above_usd;
        sums.squares += above_usd * above_usd;
        sums.shortfall_usd += series_at(&shortfall_usd, draw);
        sums.shortfalls += series_at(&shortfall_usd, draw) >= HALF_CENT ? 1 : 0;
        sums.saving_squares += saving_usd * saving_usd;
        sums.losses += saving_usd <= -HALF_CENT ? 1 : 0;
        sums.losses_past += saving_usd <= -HALF_CENT && above_usd >= HALF_CENT ? 1 : 0;
        sums.demand_varies = sums.demand_varies || demand_usd[draw] != demand_usd[0] ||
                             negotiated_usd[draw] != negotiated_usd[0];
    }
    *out = sums;
    return !values->failed;
}

static bool draw_demand(void *context, size_t thread, size_t task)
{
    commit_simulation *work = context;
    const commit_request *asked = &work->run->asked;
    const size_t chunk = work->earlier_chunks + task;
    commit_worker *own = worker_of(work, chunk == 0 ? FIRST_CHUNK_WORKER : thread);
    if (own == NULL) {
        return false;
    }
    own->chunk = (draw_chunk){&work->run->inputs, chunk * BATCH_SIZE};
    own->drawn = smaller(work->run->draws - own->chunk.first, BATCH_SIZE);
    batch_eval_begin(own->batch, sampler_draw_chunk, &own->chunk, own->drawn);
    bool ok = true;
    if (work->demands != NULL) {
        ok = walk_term(own, NAN, asked->flat_months, 0);
        work->demands[chunk] = own->demand;
    }
    for (size_t i = 0; ok && i < work->given_offers; i++) {
        const commit_offer *of = &asked->offers[i];
        const bool same_term = i > 0 && of[-1].months == of->months;
        ok = (same_term || walk_term(own, NAN, of->months, 0)) &&
             settle(work, &own->settled, &own->demand, chunk, i);
    }
    return ok;
}

static bool settle_flat_offers(void *context, size_t thread, size_t chunk)
{
    commit_simulation *work = context;
    commit_worker *own = worker_of(work, chunk == 0 ? FIRST_CHUNK_WORKER : thread);
    bool ok = own != NULL;
    for (size_t i = work->given_offers; ok && i < work->run->asked.count; i++) {
        ok = settle(work, &own->settled, &work->demands[chunk], chunk, i);
    }
    return ok;
}

/* One more dollar of cover costs 1 - d for sure, and saves a dollar only if demand reaches it. So
 * the best cover is the d-quantile of demand; and with discounted overage, the least there is. */
static bool choose_flat_offers(const commit_simulation *work)
{
    commit_request *asked = &work->run->asked;
    const double off = asked->flat_discount;
    double *demand_usd = malloc(work->run->draws * sizeof *demand_usd);
    if (demand_usd == NULL) {
        return false;
    }
    size_t draws = 0;
    double list_usd = 0;
    double negotiated_usd = 0;
    for (const term_demand *of = work->demands; of < work->demands + work->chunks; of++) {
        for (size_t draw = 0; draw < of->count; draw++) {
            demand_usd[draws++] = of->usd[DEMAND][draw] * (1 - off) + of->usd[NEGOTIATED][draw];
        }
        list_usd += kernel_sum(of->usd[DEMAND], of->count);
        negotiated_usd += kernel_sum(of->usd[NEGOTIATED], of->count);
    }
    asked->count = work->given_offers;
    if (draws > 0) {
        /* Nothing comes off the negotiated part. */
        const double off_all =
            off * (negotiated_usd > 0 ? list_usd / (list_usd + negotiated_usd) : 1);
        const double forecast_usd = gsl_stats_select(demand_usd, 1, draws, draws / 2);
        const double best_usd = gsl_stats_select(
            demand_usd, 1, draws,
            asked->overage_discounted ? 0 : (size_t)(off_all * (double)(draws - 1)));
        asked->offers[asked->count++] =
            (commit_offer){OFFER_BEST_AMOUNT, best_usd, asked->flat_months, .discount = off};
        if (forecast_usd != best_usd) {
            asked->offers[asked->count++] =
                (commit_offer){OFFER_FORECAST, forecast_usd, asked->flat_months, .discount = off};
        }
        /* For where the best amount is not sure to pay: one that is seldom left unused. */
        const double cautious_usd = gsl_stats_select(
            demand_usd, 1, draws, (size_t)(CLAIM_ERROR_RATE * (double)(draws - 1)));
        if (cautious_usd < best_usd && cautious_usd >= HALF_CENT) {
            asked->offers[asked->count++] =
                (commit_offer){OFFER_CAUTIOUS, cautious_usd, asked->flat_months, .discount = off};
        }
    }
    free(demand_usd);
    return true;
}

static double standard_error(double sum, double squares, double draws)
{
    return sqrt(fmax(squares - sum * sum / draws, 0) / (draws - 1) / draws);
}

static void add_up(const commit_simulation *work, size_t index)
{
    commit_offer *of = &work->run->asked.offers[index];
    offer_sums all = {0};
    for (size_t chunk = 0; chunk < work->chunks; chunk++) {
        const offer_sums *part = sums_of(work, chunk, index);
        all = (offer_sums){all.usd + part->usd,
                           all.squares + part->squares,
                           all.without_usd + part->without_usd,
                           all.saving_squares + part->saving_squares,
                           all.shortfall_usd + part->shortfall_usd,
                           all.shortfalls + part->shortfalls,
                           all.losses + part->losses,
                           all.losses_past + part->losses_past,
                           all.draws + part->draws,
                           all.demand_varies || part->demand_varies};
    }
    const double draws = all.draws;
    work->run->possible_draws = (size_t)draws;
    of->expected_usd = of->usd + all.usd / draws;
    of->without_usd = all.without_usd / draws;
    if (all.demand_varies) {
        const double savings_usd = (of->without_usd - of->expected_usd) * draws;
        of->expected_error_usd = standard_error(all.usd, all.squares, draws);
        of->saving_error_usd = standard_error(savings_usd, all.saving_squares, draws);
        work->run->demand_varies = true;
    }
    of->shortfall_usd = all.shortfall_usd / draws;
    of->p_shortfall = all.shortfalls / draws;
    of->p_loss = all.losses / draws;
    of->p_loss_past = all.losses_past / draws;
}

static bool is_settled(const commit_sizing *run)
{
    const commit_offer *best = run->asked.offers;
    bool settled = run->possible_draws > 0;
    for (const commit_offer *of = best; settled && of < run->asked.offers + run->asked.count;
         of++) {
        const double yearly_usd = commit_offer_yearly_saving_usd(of);
        best = yearly_usd > commit_offer_yearly_saving_usd(best) ? of : best;
        settled = yearly_usd <= 0 ||
                  simulation_chance_is_settled(of->p_loss, CLAIM_ERROR_RATE, run->possible_draws);
    }
    return settled && simulation_mean_is_settled(best->without_usd - best->expected_usd,
                                                 best->saving_error_usd);
}

static size_t chunks_for(size_t draws)
{
    return (draws + BATCH_SIZE - 1) / BATCH_SIZE;
}

static bool run_round(commit_simulation *work, tco_error *err)
{
    const simulation how = work->run->asked.how;
    work->earlier_chunks = work->chunks;
    work->chunks = chunks_for(work->run->draws);
    bool ok = tasks_run(work->chunks - work->earlier_chunks, how.threads, draw_demand, work,
                        how.hooks, err);
    if (ok && work->demands != NULL) {
        ok = (choose_flat_offers(work) || fail_memory(err)) &&
             tasks_run(work->chunks, how.threads, settle_flat_offers, work, how.hooks, err);
    }
    for (size_t i = 0; ok && i < work->run->asked.count; i++) {
        add_up(work, i);
    }
    return ok;
}

/* This takes a walk for each offer, and one chunk's draws are plenty for a median month. */
static bool find_run_out(commit_worker *own, commit_offer *of)
{
    const bool ok = walk_term(own, of->usd, of->months, of->discount);
    const size_t count = own->demand.count;
    of->runs_out_month = NAN;
    if (count > 0 && of->p_shortfall <= 0.5) {
        const double covered = gsl_stats_select(own->covered_months, 1, count, (count - 1) / 2);
        of->runs_out_month = fmin(covered + 1, of->months);
    }
    return ok;
}

static bool simulate(commit_simulation *work, tco_error *err)
{
    commit_sizing *run = work->run;
    const simulation how = run->asked.how;
    const size_t most_chunks = chunks_for(simulation_most_draws(how));
    const bool is_flat = !isnan(run->asked.flat_discount);
    work->given_offers = run->asked.count;
    work->demands =
        is_flat ? arena_alloc(&run->varying.memory, most_chunks, sizeof(term_demand)) : NULL;
    work->sums_by_chunk = arena_alloc(
        &run->varying.memory, most_chunks * (work->given_offers + FLAT_OFFERS), sizeof(offer_sums));
    commit_worker *first = worker_of(work, FIRST_CHUNK_WORKER);
    if ((is_flat && work->demands == NULL) || work->sums_by_chunk == NULL || first == NULL) {
        return fail_memory(err);
    }
    run->draws = simulation_first_draws(how, batch_eval_varied_workloads(first->batch));
    bool ok = run_round(work, err);
    while (ok && run->draws < simulation_most_draws(how) && !is_settled(run)) {
        run->draws = simulation_next_draws(how, run->draws);
        ok = run_round(work, err);
    }
    if (ok && run->possible_draws == 0) {
        return fail_as(err, TCO_UNAVAILABLE,
                       "in every simulated case, some workload cannot run on its option. Narrow "
                       "the ranges, or simulate more cases with --draws");
    }
    for (size_t i = 0; ok && i < run->asked.count; i++) {
        ok = find_run_out(first, &run->asked.offers[i]) || fail_memory(err);
    }
    return ok && work_may_continue(how.hooks, err);
}

bool commit_simulate(commit_sizing *run, const plan_terms *own, tco_error *err)
{
    const model *terms = &run->varying.result->priced.terms;
    commit_simulation work = {run, .measures = {own->databricks_usd, own->term_usage.list_usd,
                                                own->term_usage.negotiated_usd, own->covered_months,
                                                terms->exists[run->asked.option]}};
    const bool ok = (define_settlement(&work.rules, run->has_negotiated) || fail_memory(err)) &&
                    simulate(&work, err);
    for (size_t i = 0; i < WORKERS; i++) {
        free_worker(work.workers[i]);
    }
    formula_free(&work.rules.builder.graph);
    return ok;
}
