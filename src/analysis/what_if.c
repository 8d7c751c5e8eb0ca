#include "analysis/what_if.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "scenario/edit.h"
#include "scenario/edit_prices.h"

/* A batch pays for many points and few workloads. */
enum { BATCH_MAX_ROWS = 64, BATCH_MIN_POINTS = 32 };

static bool set_input(scenario *state, const varied_input *of, double setting, tco_error *err)
{
    const short_text amount = amount_text(setting, of->rule.measure);
    short_text text = {"*"};
    memcpy(text.text + of->is_factor, amount.text, strlen(amount.text) + 1);
    return (of->target.kind == PATH_PRICE
                ? scenario_vary_price(state, of->target.rest, text.text, err)
                : scenario_set_at(state, &of->target, text.text, err)) ||
           fail_at(err, "--vary %.200s", of->path);
}

/* Above 0, so that whatever a positive value requires is checked. */
static double first_setting(const varied_input *of)
{
    return of->current > 0 ? of->current : fmin(fmax(of->typical, of->rule.min), of->rule.max);
}

static const amount_rule *rule_of_input(size_t tag)
{
    static const amount_rule any = {MEASURE_COUNT, 0, INFINITY};
    return tag < TAG_RATE ? &fields[tag].rule : &any;
}

/* The inputs that a varied input reaches are those that differ between two of its settings. */
static bool mark_differences(what_if *pricer, uint32_t index, const evaluation *other,
                             tco_error *err)
{
    varied_input *of = &pricer->inputs[index];
    double least = of->rule.min;
    double most = of->rule.max;
    bool reached = false;
    for (size_t tag = 0; tag < TAG_OWN; tag++) {
        const series *one = evaluation_input(&pricer->varying.result->priced, tag);
        const series *two = evaluation_input(other, tag);
        const bool is_shared =
            one->column == two->column && one->index == two->index &&
            (one->column != NULL || one->value == two->value || isnan(one->value));
        const size_t rows = is_shared ? 0 : variable_rows(&pricer->varying, tag);
        for (size_t row = 0; row < rows; row++) {
            const double value = series_at(one, row);
            if (value == series_at(two, row) || isnan(value)) {
                continue;
            }
            if (variable_at(&pricer->varying, tag, row) != 0) {
                return fail(err, "%.80s and %.80s vary the same value; choose two different ones",
                            pricer->inputs[0].path, of->path);
            }
            if (!variable_assign(&pricer->varying, tag, row, index)) {
                return fail_memory(err);
            }
            least = fmax(least, rule_of_input(tag)->min / value);
            most = fmin(most, rule_of_input(tag)->max / value);
            reached = true;
        }
    }
    if (of->is_factor && of->is_zero && !reached) {
        return fail(err,
                    "--vary %.200s: it is 0, so a factor changes nothing; drop the * to vary the "
                    "value itself",
                    of->path);
    }
    pricer->reaches_cost = pricer->reaches_cost || reached;
    return !of->is_factor || varied_input_limit(of, least, most, err);
}

static bool mark_input(what_if *pricer, uint32_t index, tco_error *err)
{
    const varied_input *of = &pricer->inputs[index];
    const double step = of->rule.measure == MEASURE_WHOLE ? 1 : first_setting(of) * 1e-7;
    scenario other;
    scenario_derive(&other, &pricer->varied);
    evaluation *priced = calloc(1, sizeof *priced);
    pricer->varying.factor_bits |= (of->is_factor ? 1U : 0U) << index;
    const bool ok =
        (priced != NULL || fail_memory(err)) &&
        (set_input(&other, of, first_setting(of) - step, err) ||
         set_input(&other, of, first_setting(of) + step, err)) &&
        evaluation_begin(priced, &other,
                         (evaluation_request){.earlier = &pricer->varying.result->priced}, err) &&
        mark_differences(pricer, index, priced, err);
    if (priced != NULL) {
        evaluation_free(priced);
    }
    free(priced);
    scenario_free(&other);
    return ok;
}

/* Today's runtime may be given twice, as `runtime` and under its option, and both must move. */
static bool is_same_value(const resolved *inputs, key_id key, key_id other, size_t row)
{
    const option_id current = scenario_current(inputs->source, row);
    return key == other || (key_hides(key, other, current) && key_hides(other, key, current) &&
                            resolved_at(inputs, key, row) == resolved_at(inputs, other, row));
}

static bool mark_alone(what_if *pricer, uint32_t index, tco_error *err)
{
    const path_target *target = &pricer->inputs[index].target;
    const resolved *inputs = &pricer->varying.result->priced.inputs;
    const bool of_defaults = target->kind == PATH_DEFAULT;
    for (size_t row = target->first_row; row < (of_defaults ? inputs->rows : target->end_row);
         row++) {
        if (of_defaults
                ? scenario_source(&pricer->varied, target->key, row) != &pricer->varied.defaults
                : !path_selects(&pricer->varied, target, row)) {
            continue;
        }
        for (key_id key = KEY_WORKERS; key < KEY_COUNT; key++) {
            if (variable_rows(&pricer->varying, key) > 0 &&
                is_same_value(inputs, target->key, key, row)) {
                pricer->reaches_cost = true;
                if (!variable_assign(&pricer->varying, key, row, index)) {
                    return fail_memory(err);
                }
            }
        }
    }
    return true;
}

/* For a pricer that was opened at its input's current value. */
static bool costs_as_before(const what_if *pricer, const comparison *base)
{
    evaluation *priced = &pricer->varying.result->priced;
    bool same = true;
    for (const outcome *was = base->options; was < base->options + base->option_count; was++) {
        const double usd =
            frame_value(&priced->values, priced->terms.options[was->id].placed.monthly_usd);
        same = same && !(fabs(usd - was->cost.monthly_usd) > SAME_COST * usd);
    }
    return same;
}

static bool prepare_column(what_if *pricer, size_t tag)
{
    variable_scenario *varying = &pricer->varying;
    evaluation *priced = &varying->result->priced;
    const size_t rows = variable_rows(varying, tag);
    double *bases = pricer->bases[tag] = arena_alloc(&varying->memory, rows, sizeof *bases);
    pricer->columns[tag] = arena_alloc(&varying->memory, rows, sizeof(double));
    for (size_t row = 0; bases != NULL && row < rows; row++) {
        const uint32_t variable = varying->variables[tag][row];
        const bool keeps = variable == 0 || variable_is_factor(varying, variable - 1);
        bases[row] = keeps ? series_at(evaluation_input(priced, tag), row) : 1;
    }
    frame_keep_for(&priced->values,
                   (term){&priced->terms.builder.graph, priced->terms.builder.inputs[tag]});
    return bases != NULL && pricer->columns[tag] != NULL;
}

static bool open_pricer(what_if *out, const comparison *base, const varied_input *inputs,
                        size_t count, bool terms_only, const work_hooks *hooks, tco_error *err)
{
    *out = (what_if){.input_count = count};
    scenario_derive(&out->varied, base->priced.inputs.source);
    out->varied.numbers_only = true;
    evaluation_request request = {.measure = base->priced.measure,
                                  .earlier = &base->priced,
                                  .choice = base->advised.choice,
                                  .terms_only = terms_only};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        out->inputs[i] = inputs[i];
        if (inputs[i].target.key == KEY_PLAN_MONTHS || inputs[i].target.key == KEY_COMMIT_MONTHS) {
            request.least_months = (size_t)inputs[i].rule.max;
        }
        ok = inputs[i].moves_alone ||
             set_input(&out->varied, &inputs[i], first_setting(&inputs[i]), err);
    }
    ok = ok && variable_scenario_open(&out->varying, &out->varied, request, hooks, err);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = inputs[i].moves_alone ? mark_alone(out, i, err) : mark_input(out, i, err);
    }
    if (ok && count == 1 && inputs->current > 0 && varied_input_may_replace(inputs) &&
        !costs_as_before(out, base)) {
        out->inputs[0].current = NAN; /* no setting of it gives the scenario as it is */
    }
    for (size_t tag = 0; ok && tag < TAG_OWN; tag++) {
        ok = out->varying.variables[tag] == NULL || prepare_column(out, tag) || fail_memory(err);
    }
    return ok;
}

bool what_if_open(what_if *out, const comparison *base, const varied_input *inputs, size_t count,
                  const work_hooks *hooks, tco_error *err)
{
    return open_pricer(out, base, inputs, count, false, hooks, err);
}

bool what_if_open_for(what_if *out, const comparison *base, const varied_input *input,
                      const compared_options *compared, const work_hooks *hooks, tco_error *err)
{
    if (!open_pricer(out, base, input, 1, true, hooks, err)) {
        return false;
    }
    out->varying.compared = *compared;
    compared_options_move_to(&out->varying.compared, &out->varying.result->priced);
    return true;
}

void what_if_free(what_if *pricer)
{
    batch_eval_free(pricer->batch);
    variable_scenario_free(&pricer->varying);
    scenario_free(&pricer->varied);
}

bool what_if_derive(const what_if *pricer, const double *settings, scenario *out, tco_error *err)
{
    bool ok = true;
    scenario_derive(out, &pricer->varied);
    for (size_t i = 0; ok && i < pricer->input_count; i++) {
        ok = set_input(out, &pricer->inputs[i], settings[i], err);
    }
    return ok;
}

void what_if_bind(what_if *pricer, const double *settings)
{
    const variable_scenario *varying = &pricer->varying;
    evaluation *priced = &varying->result->priced;
    const double by_variable[1 + MAX_VARIED_INPUTS] = {1, settings[0],
                                                       settings[pricer->input_count - 1]};
    for (size_t tag = 0; tag < TAG_OWN; tag++) {
        if (pricer->bases[tag] == NULL) {
            continue;
        }
        const size_t rows = variable_rows(varying, tag);
        const double *bases = pricer->bases[tag];
        const uint32_t *variables = varying->variables[tag];
        double *values = pricer->columns[tag];
        for (size_t row = 0; row < rows; row++) {
            values[row] = bases[row] * by_variable[variables[row]];
        }
        frame_bind(&priced->values, priced->terms.builder.inputs[tag],
                   (series){.column = values, .sure = certainty_of_all(values, rows)});
    }
}

void what_if_price(what_if *pricer, const double *settings, double *usd)
{
    const variable_scenario *varying = &pricer->varying;
    evaluation *priced = &varying->result->priced;
    term costs[MAX_COMPARED_OPTIONS];
    what_if_bind(pricer, settings);
    compared_options_costs(&varying->compared, costs);
    frame_evaluate(&priced->values, costs, varying->compared.count);
    for (size_t i = 0; i < varying->compared.count; i++) {
        usd[i] = frame_value(&priced->values, costs[i]);
    }
    pricer->failed = pricer->failed || priced->values.failed;
}

static void copy_settings(const void *settings, uint32_t variable, size_t count, double *out)
{
    memcpy(out, ((const double *const *)settings)[variable], count * sizeof *out);
}

void what_if_price_many(what_if *pricer, const double *const *settings, size_t count,
                        double *const *usd)
{
    if (count >= BATCH_MIN_POINTS && pricer->varying.result->rows <= BATCH_MAX_ROWS) {
        pricer->batch =
            pricer->batch != NULL ? pricer->batch : batch_eval_for_options(&pricer->varying);
        pricer->failed = pricer->failed || pricer->batch == NULL ||
                         !batch_eval_run(pricer->batch, copy_settings, settings, count, usd);
        return;
    }
    for (size_t point = 0; point < count && !work_should_stop(pricer->varying.hooks); point++) {
        const double setting[MAX_VARIED_INPUTS] = {settings[0][point],
                                                   settings[pricer->input_count - 1][point]};
        double costs[MAX_COMPARED_OPTIONS];
        what_if_price(pricer, setting, costs);
        for (size_t i = 0; i < pricer->varying.compared.count; i++) {
            usd[i][point] = costs[i];
        }
    }
}

bool what_if_check(const what_if *pricer, tco_error *err)
{
    return work_may_continue(pricer->varying.hooks, err) && (!pricer->failed || fail_memory(err));
}
