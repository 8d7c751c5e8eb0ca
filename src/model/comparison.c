#include "model/comparison.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/text.h"
#include "model/break_even.h"
#include "model/cheapest.h"
#include "model/mix.h"
#include "model/note_writer.h"
#include "scenario/other_spend.h"

const char *const basis_names[] = {"given", "assumed", "unavailable"};

enum { MAX_TARGETS = (ITEM_COUNT + 20) * (OPTION_COUNT + 2) };

tco_spend comparison_spend_line(const comparison *result, size_t index)
{
    const resolved *inputs = &result->priced.inputs;
    const char *const *kinds = fields[line_key(0, LINE_KIND)].choices;
    double rest_usd = result->whole_usd - result->today.monthly_usd;
    for (size_t line = 0; line < MAX_SPEND_LINES; line++) {
        const char *name = spend_line_name(inputs->source, line);
        if (name != NULL && index-- == 0) {
            return (tco_spend){name,
                               kinds[(size_t)resolved_at(inputs, line_key(line, LINE_KIND), 0)],
                               result->line_usd[line]};
        }
        rest_usd -= name != NULL ? result->line_usd[line] : 0;
    }
    return index == 0 && resolved_at(inputs, KEY_PLAN_OTHER_SPEND, 0) > 0
               ? (tco_spend){fields[KEY_PLAN_OTHER_SPEND].path, kinds[SPEND_DATABRICKS], rest_usd}
               : (tco_spend){NULL, NULL, NAN};
}

const outcome *comparison_outcome(const comparison *result, option_id option)
{
    for (size_t i = 0; i < result->option_count; i++) {
        if (result->options[i].id == option) {
            return &result->options[i];
        }
    }
    return NULL;
}

bool comparison_has_platform_part(const comparison *result)
{
    const model *terms = &result->priced.terms;
    bool has = !is_zero_term(terms->today.platform_usd);
    for (size_t i = 0; i < result->option_count; i++) {
        has = has || !is_zero_term(terms->options[result->options[i].id].placed.platform_usd);
    }
    return has;
}

static double read_frame(void *values, term wanted)
{
    return frame_value(values, wanted);
}

typedef struct {
    term terms[MAX_TARGETS];
    size_t count;
} targets;

static void want(targets *wanted, const term *terms, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        wanted->terms[wanted->count] = terms[i];
        wanted->count += !is_zero_term(terms[i]);
    }
}

static void want_placement(targets *wanted, const placement *placed)
{
    want(wanted, placed->quantity, ITEM_COUNT);
    want(wanted,
         (term[]){placed->monthly_low_usd, placed->per_run_usd, placed->whole_usd, placed->assumed},
         4);
}

/* Everything that is read later, in one go, so that the rows are walked few times. */
static void evaluate_options(evaluation *priced)
{
    const model *terms = &priced->terms;
    targets wanted;
    wanted.count = 0;
    want_placement(&wanted, &terms->today);
    want(&wanted,
         (term[]){terms->today_priced_count, terms->today.own_usd, terms->today.each.billable_gib,
                  terms->today_assumed_count},
         4);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        const option_terms *on_option = &terms->options[option];
        if (option_in(priced->inputs.compared | priced->inputs.current, option)) {
            const term own[] = {on_option->covered_count,
                                on_option->moved_count,
                                on_option->assumed_count,
                                on_option->late_count,
                                on_option->covered_share,
                                on_option->covered,
                                on_option->late,
                                on_option->eligible,
                                on_option->compared_usd,
                                on_option->newly_late_count,
                                on_option->each.month.billable_gib,
                                on_option->each.month.quantity[ITEM_QUANTON]};
            want(&wanted, own, COUNT_OF(own));
            want_placement(&wanted, &on_option->placed);
        }
    }
    frame_evaluate(&priced->values, wanted.terms, wanted.count);
}

static size_t count_of(frame *values, term count)
{
    const double counted = frame_value(values, count);
    return isnan(counted) ? 0 : (size_t)counted;
}

/* A warehouse or serverless work lacks a cluster too, which would hide what all the work lacks. */
static size_t first_cluster_row(const comparison *result)
{
    for (size_t row = 0; row < result->rows; row++) {
        if (!option_is((option_id)resolved_at(&result->priced.inputs, KEY_CURRENT, row),
                       TRAIT_BY_DBUS | TRAIT_WAREHOUSE)) {
            return row;
        }
    }
    return 0;
}

static outcome read_outcome(comparison *result, option_id option, buffer *text)
{
    frame *values = &result->priced.values;
    const option_terms *on_option = &result->priced.terms.options[option];
    outcome read = {.id = option,
                    .cost = cost_unavailable(option_ids[option]),
                    .covered = count_of(values, on_option->covered_count),
                    .moved = count_of(values, on_option->moved_count),
                    .assumed = count_of(values, on_option->assumed_count),
                    .late = count_of(values, on_option->late_count),
                    .newly_late = count_of(values, on_option->newly_late_count),
                    .measurement = TCO_BASIS_UNAVAILABLE,
                    .whole_usd = NAN};
    read.saving_usd = read.saving_share = NAN;
    if (read.covered == 0) {
        evaluation_describe_gap(&result->priced, option, first_cluster_row(result), text);
        read.reason = buffer_keep(text, &result->memory);
        return read;
    }
    placement_read(&on_option->placed, read_frame, values, &read.cost);
    read.measurement = basis_of(1, (double)read.assumed);
    read.cost.basis =
        basis_of(1, (double)read.assumed + frame_value(values, on_option->placed.assumed));
    read.whole_usd = frame_value(values, on_option->placed.whole_usd);
    read.covered_share =
        read.covered == result->rows ? 1 : frame_value(values, on_option->covered_share);
    read.saving_usd = read.moved == 0 ? 0 : frame_value(values, on_option->saving_usd);
    read.saving_share = read.moved == 0 ? 0 : frame_value(values, on_option->saving_share);
    return read;
}

int outcome_order(const outcome *a, double a_usd, const outcome *b, double b_usd)
{
    if (a->measurement != b->measurement) {
        return (int)a->measurement - (int)b->measurement;
    }
    if (fabs(a_usd - b_usd) > SAME_COST * a_usd) {
        return a_usd < b_usd ? -1 : 1;
    }
    if (a->moved != b->moved) {
        return a->moved < b->moved ? -1 : 1;
    }
    return (int)a->id - (int)b->id;
}

static int compare_outcomes(const void *left, const void *right)
{
    const outcome *a = left;
    const outcome *b = right;
    return outcome_order(a, a->whole_usd, b, b->whole_usd);
}

static void rank_options(comparison *result, buffer *text)
{
    evaluation *priced = &result->priced;
    result->total_runs = frame_value(&priced->values, priced->terms.total_runs);
    result->today.break_even_speedup = NAN;
    placement_read(&priced->terms.today, read_frame, &priced->values, &result->today);
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (option_in(priced->inputs.compared, option)) {
            result->options[result->option_count++] = read_outcome(result, option, text);
        }
    }
    const double unmeasured = frame_value(&priced->values, priced->terms.today_assumed_count);
    result->today_is_measured = unmeasured == 0;
    result->today.basis =
        basis_of(1, unmeasured + frame_value(&priced->values, priced->terms.today.assumed));
    result->whole_usd = frame_value(&priced->values, priced->terms.today.whole_usd);
    for (size_t line = 0; line < MAX_SPEND_LINES; line++) {
        result->line_usd[line] = frame_value(&priced->values, priced->terms.line_usd[line]);
    }
    qsort(result->options, result->option_count, sizeof(outcome), compare_outcomes);
    result->lowest = result->options[0].measurement == TCO_BASIS_GIVEN ? result->options : NULL;
}

bool comparison_solve_break_evens(comparison *result)
{
    const outcome *end = result->options + (result->has_break_evens ? 0 : result->option_count);
    bool ok = true;
    for (outcome *option = result->options; ok && option < end && option->covered > 0; option++) {
        break_even found = {1, 0};
        ok = option->moved == 0 || break_even_find(&result->priced, option->id, TRY_ALL, &found);
        option->cost.break_even_speedup = break_even_for_all(found);
    }
    result->has_break_evens = ok;
    return ok && !result->priced.values.failed;
}

const win_condition *comparison_win(comparison *result, const outcome *option)
{
    evaluation *priced = &result->priced;
    win_condition *win = &result->wins[option->id];
    if (option_in(result->solved_wins, option->id)) {
        return win;
    }
    *win = (win_condition){{NAN, 0}, NAN, NAN};
    if (option->assumed > 0 && !break_even_find(priced, option->id, TRY_ASSUMED, &win->at)) {
        return NULL;
    }
    if (!isnan(break_even_for_all(win->at)) && option_is(option->id, TRAIT_BY_DBUS)) {
        const option_terms *on_option = &priced->terms.options[option->id];
        win->dbus = frame_value(&priced->values, on_option->trial_dbus);
        win->dbus_per_run = frame_value(&priced->values, on_option->trial_dbus_per_run);
    }
    result->solved_wins |= 1U << (uint32_t)option->id;
    return priced->values.failed ? NULL : win;
}

void comparison_bind_choice(comparison *result, const double *choice)
{
    frame_bind(&result->priced.values, result->priced.terms.choice.id,
               (series){.column = choice, .sure = SURELY_FINITE});
}

static mix_cost read_mix(comparison *result)
{
    frame *values = &result->priced.values;
    const model *terms = &result->priced.terms;
    targets wanted;
    wanted.count = 0;
    want_placement(&wanted, &terms->mix);
    frame_evaluate(values, wanted.terms, wanted.count);
    const double assumed =
        (result->today_is_measured ? 0 : 1) + frame_value(values, terms->mix.assumed);
    mix_cost read = {{.basis = basis_of(1, assumed), .break_even_speedup = NAN},
                     frame_value(values, terms->mix_saving_usd),
                     frame_value(values, terms->mix_saving_share),
                     frame_value(values, terms->mix.whole_usd)};
    placement_read(&terms->mix, read_frame, values, &read.cost);
    return read;
}

static bool find_in_time(comparison *result)
{
    evaluation *priced = &result->priced;
    result->in_time_choice = result->advised.choice;
    result->in_time = result->mix;
    if (frame_value(&priced->values, priced->terms.today_late_count) == 0) {
        return true;
    }
    double *choice = arena_alloc(&result->memory, result->rows, sizeof *choice);
    const mix_rules rules = {priced->inputs.compared, result->advised.refused, true};
    if (choice == NULL || !mix_choose(priced, rules, choice)) {
        return false;
    }
    comparison_bind_choice(result, choice);
    result->in_time_choice = choice;
    result->in_time = read_mix(result);
    comparison_bind_choice(result, result->advised.choice);
    return true;
}

static bool recommend(comparison *result, const double *choice)
{
    evaluation *priced = &result->priced;
    input_claim saving = {.is = {.least = 0, .most = 0}};
    if (!cheapest_decide(result, choice == NULL ? result->lowest : NULL, false,
                         &result->is_cheapest) ||
        !(choice != NULL ? recommendation_adopt(priced, choice, &result->advised, &result->memory)
                         : recommendation_find(priced, &result->advised, &result->memory)) ||
        (choice == NULL && result->advised.move_count > 0 &&
         !recommendation_weigh(priced, false, &saving))) {
        return false;
    }
    result->cheapest = result->is_cheapest.answer == CLAIM_YES ? result->lowest : NULL;
    result->least_saving_usd = saving.is.least;
    result->most_saving_usd = saving.is.most;
    result->mix = read_mix(result);
    return find_in_time(result);
}

static int compare_prices(const void *left, const void *right)
{
    const price *a = *(const price *const *)left;
    const price *b = *(const price *const *)right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : name_compare(a->item, b->item);
}

static bool list_prices(comparison *result)
{
    const model *terms = &result->priced.terms;
    const rate_table *rates = &result->priced.rates;
    bool *used = arena_zeroed(&result->memory, terms->builder.graph.count, sizeof *used);
    result->prices = arena_alloc(&result->memory, rates->cited_count, sizeof(const price *));
    if (used == NULL || result->prices == NULL) {
        return false;
    }
    used[terms->today.monthly_usd.id] = true;
    for (size_t i = 0; i < result->option_count && result->options[i].covered > 0; i++) {
        const option_cost *cost = &result->options[i].cost;
        const placement *placed = &terms->options[result->options[i].id].placed;
        used[(cost->monthly_low_usd < cost->monthly_usd ? placed->monthly_low_usd
                                                        : placed->monthly_usd)
                 .id] = true;
    }
    formula_flag_reachable(&terms->builder.graph, used);
    rate_set used_rates = {{0}};
    for (rate_id rate = 0; rate < RATE_COUNT; rate++) {
        const term_id id = terms->builder.inputs[TAG_RATE + rate];
        if (id != TERM_ZERO && used[id]) {
            rate_add(&used_rates, rate);
        }
    }
    for (size_t i = 0; i < rates->cited_count; i++) {
        if (rates_overlap(&rates->cited[i].rates, &used_rates)) {
            result->prices[result->price_count++] = &rates->cited[i].found;
        }
    }
    qsort(result->prices, result->price_count, sizeof(const price *), compare_prices);
    return true;
}

static bool fill(comparison *result, const scenario *source, evaluation_request request,
                 buffer *text, tco_error *err)
{
    if (!evaluation_begin(&result->priced, source, request, err)) {
        return false;
    }
    result->rows = result->priced.inputs.rows;
    if (request.terms_only) {
        return (recommendation_adopt(&result->priced, request.choice, &result->advised,
                                     &result->memory) ||
                fail_memory(err)) &&
               evaluation_check_today(&result->priced, err);
    }
    evaluate_options(&result->priced);
    if (!evaluation_check_today(&result->priced, err)) {
        return false;
    }
    rank_options(result, text);
    if (!recommend(result, request.choice) || !list_prices(result)) {
        return fail_memory(err);
    }
    note_writer writer = {.result = result};
    verdict_write_monthly(&writer);
    notes_write(&writer);
    return (note_writer_finish(&writer) && !text->failed && !result->priced.values.failed) ||
           fail_memory(err);
}

comparison *comparison_make(const scenario *source, tco_error *err)
{
    return comparison_make_for(source, (evaluation_request){0}, err);
}

comparison *comparison_make_for(const scenario *source, evaluation_request request, tco_error *err)
{
    buffer text = {0};
    comparison *result = calloc(1, sizeof *result);
    const bool ok = result != NULL ? fill(result, source, request, &text, err) : fail_memory(err);
    buffer_free(&text);
    comparison_free(ok ? NULL : result);
    return ok ? result : NULL;
}

void comparison_free(comparison *result)
{
    if (result != NULL) {
        evaluation_free(&result->priced);
        free(result->advised.open_moves.items);
        arena_free(&result->memory);
        free(result);
    }
}
