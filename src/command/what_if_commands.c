/* breakeven, sweep, sensitivity and risk: from their options to their reports. */
#include "analysis/sweep.h"
#include "base/error.h"
#include "base/suggest.h"
#include "base/text.h"
#include "command/commands.h"
#include "command/varied_words.h"
#include "report/what_if/what_if_reports.h"
#include "scenario/edit.h"

enum { DEFAULT_MAP_POINTS = 21, MAX_WHOLE_STEPS = 20, MAX_EFFECTS = 256 };

static exit_status fail_usage(invocation *call, const char *message)
{
    (void)fail(&call->err, "%s", message);
    return EXIT_BAD_COMMAND_LINE;
}

static cost_metric measure_of(const invocation *call)
{
    return (cost_metric)argument_choice(&call->args, FLAG_MEASURE, METRIC_MONTHLY);
}

/* Growth that is only assumed is the largest risk, and today's month does not show it. */
static cost_metric risk_measure_of(const invocation *call)
{
    const bool is_assumed =
        value_form(scenario_get(call->source, KEY_PLAN_GROWTH, 0).text) == FORM_ASSUMED;
    return (cost_metric)argument_choice(&call->args, FLAG_MEASURE,
                                        is_assumed ? METRIC_PLAN : METRIC_MONTHLY);
}

/* What the document reads as it is rendered. It starts zeroed, and a command fills what it needs.
 */
typedef struct {
    scenario two_options;
    comparison *base;
    what_if pricer;
    breakeven crossings;
    sensitivity effects;
} what_if_results;

static void release_results(void *held)
{
    what_if_results *results = held;
    arena_free(&results->effects.memory);
    breakeven_free(&results->crossings);
    what_if_free(&results->pricer);
    comparison_free(results->base);
    scenario_free(&results->two_options);
}

/* NULL when memory runs out. */
static what_if_results *hold_results(invocation *call)
{
    what_if_results *results = document_hold(call->doc, sizeof *results, release_results);
    (void)(results != NULL || fail_memory(&call->err));
    return results;
}

static bool price_base(invocation *call, const scenario *source, what_if_results *results)
{
    results->base =
        comparison_make_for(source, (evaluation_request){.measure = measure_of(call)}, &call->err);
    return results->base != NULL;
}

/* The two need not be among the scenario's options, and the others' notes are beside the point. */
static bool compare_only(scenario *source, char *const *ids, tco_error *err)
{
    buffer listed = {0};
    for (size_t i = 0; i < 2; i++) {
        size_t option = scenario_current(source, 0);
        if (!name_equal(ids[i], "today") &&
            !choice_parse(ids[i], option_ids, "option", &option, err)) {
            buffer_free(&listed);
            return fail_adding(err, "; or today");
        }
        buffer_printf(&listed, "%s ", option_ids[option]);
    }
    const bool ok = (!listed.failed || fail_memory(err)) &&
                    scenario_set(source, fields[KEY_OPTIONS].path, buffer_text(&listed), err);
    buffer_free(&listed);
    return ok;
}

exit_status run_breakeven(invocation *call)
{
    const char *vary = NULL;
    size_t count = 0;
    if (!read_varied_words(call, 2, &vary, 1, &count)) {
        return EXIT_BAD_INPUT;
    }
    if (count != 1) {
        return fail_usage(call,
                          "after the two options, name one input to vary, such as discounts.dbu");
    }
    tco_error *err = &call->err;
    char *const *ids = call->args.operands;
    what_if_results *results = hold_results(call);
    if (results == NULL) {
        return EXIT_BAD_INPUT;
    }
    scenario_derive(&results->two_options, call->source);
    varied_input varied;
    return exit_for(
        compare_only(&results->two_options, ids, err) &&
        price_base(call, &results->two_options, results) &&
        varied_input_parse(results->base, vary, &call->doc->memory, &varied, err) &&
        (varied.list == NULL ||
         fail(err, "--vary %.200s: breakeven takes a range; write it as FROM..TO", vary)) &&
        what_if_open(&results->pricer, results->base, &varied, 1, call->hooks, err) &&
        breakeven_find(&results->crossings, &results->pricer, ids[0], ids[1], err) &&
        report_breakeven(call->doc, results->base, &results->crossings, err));
}

static size_t default_points(const varied_input *of, bool across_map)
{
    const double steps = of->high - of->low;
    const bool whole =
        of->rule.measure <= MEASURE_WHOLE && of->low == floor(of->low) && steps == floor(steps);
    if (whole && steps > 1 && steps <= MAX_WHOLE_STEPS && !of->is_logarithmic) {
        return (size_t)steps + 1;
    }
    return across_map ? DEFAULT_MAP_POINTS : DEFAULT_SWEEP_POINTS;
}

static bool read_sweep_inputs(invocation *call, comparison *base, const char *const *varies,
                              const size_t *points, size_t count, varied_input *inputs)
{
    tco_error *err = &call->err;
    double total = 1;
    for (size_t i = 0; i < count; i++) {
        varied_input *of = &inputs[i];
        if (!varied_input_parse(base, varies[i], &call->doc->memory, of, err)) {
            return false;
        }
        of->is_logarithmic = of->list == NULL && argument_given(&call->args, FLAG_LOG) != NULL;
        if (!of->has_range && of->rule.measure != MEASURE_SHARE) {
            return fail(err, "--vary %.200s: add a range as =FROM..TO, or a list as =A,B,C",
                        of->path);
        }
        if (of->is_logarithmic && of->low <= 0) {
            return fail(err, "--vary %.200s: with --log, the range must start above 0", varies[i]);
        }
        if (of->list == NULL) {
            of->points = points[i] > 0 ? points[i] : default_points(of, count > 1 && i == 0);
        }
        total *= (double)of->points;
    }
    return total <= MAX_POINTS ||
           fail(err, "%s points are more than the limit of 10,000,000; lower --points",
                format_number(total, 1).text);
}

static void release_choices(void *found)
{
    choice_sweep_free(found);
}

static exit_status sweep_choices(invocation *call, const char *spec)
{
    choice_sweep *found = document_hold(call->doc, sizeof *found, release_choices);
    const bool ok = found == NULL ? fail_memory(&call->err)
                                  : choice_sweep_run(found, call->source, spec, measure_of(call),
                                                     call->hooks, &call->err);
    if (ok) {
        report_choice_sweep(call->doc, found);
    }
    return exit_for(ok);
}

exit_status run_sweep(invocation *call)
{
    const char *varies[MAX_VARIED_INPUTS] = {NULL};
    const given_flag *given_points[MAX_VARIED_INPUTS] = {NULL};
    size_t count = 0;
    if (!read_varied_words(call, 0, varies, MAX_VARIED_INPUTS, &count)) {
        return EXIT_BAD_INPUT;
    }
    if (count == 0 || count > MAX_VARIED_INPUTS ||
        argument_all(&call->args, FLAG_POINTS, given_points, MAX_VARIED_INPUTS) > count) {
        return fail_usage(call, "name one or two inputs with their values, as in nodes 2..20, and "
                                "at most one --points for each");
    }
    if (choice_sweep_takes(call->source, varies[0]) ||
        choice_sweep_takes(call->source, varies[count - 1])) {
        return count == 1
                   ? sweep_choices(call, varies[0])
                   : fail_usage(call, "a choice, such as instance or region, is swept by itself");
    }
    size_t points[MAX_VARIED_INPUTS] = {0};
    for (size_t i = 0; i < count; i++) {
        points[i] = points[0];
        if (!flag_count(given_points[i], 2, MAX_POINTS, &points[i], &call->err)) {
            return EXIT_BAD_COMMAND_LINE;
        }
    }
    what_if_results *results = hold_results(call);
    varied_input inputs[MAX_VARIED_INPUTS];
    return exit_for(
        results != NULL && price_base(call, call->source, results) &&
        read_sweep_inputs(call, results->base, varies, points, count, inputs) &&
        what_if_open(&results->pricer, results->base, inputs, count, call->hooks, &call->err) &&
        report_sweep(call->doc, results->base, &results->pricer,
                     points[0] > 0 || inputs[0].list != NULL, &call->err));
}

exit_status run_sensitivity(invocation *call)
{
    const arguments *args = &call->args;
    const char *specs[MAX_EFFECTS];
    sensitivity_request request = {DEFAULT_SWING, specs, 0, DEFAULT_EFFECTS, call->hooks};
    if (!read_varied_words(call, 0, specs, MAX_EFFECTS, &request.spec_count)) {
        return EXIT_BAD_INPUT;
    }
    if (request.spec_count > MAX_EFFECTS) {
        return fail_usage(call, "give at most 256 of --vary");
    }
    request.top = request.spec_count > 0 ? MAX_EFFECTS : request.top;
    if (!flag_amount(argument_given(args, FLAG_SWING), (amount_rule){MEASURE_SHARE, 1e-4, 1},
                     &request.swing, &call->err) ||
        !flag_count(argument_given(args, FLAG_TOP), 0, MAX_WORKLOADS, &request.top, &call->err)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    what_if_results *results = hold_results(call);
    const bool ok = results != NULL && price_base(call, call->source, results) &&
                    sensitivity_find(results->base, request, &results->effects, &call->err);
    if (ok) {
        report_sensitivity(call->doc, results->base, &results->effects);
    }
    return exit_for(ok);
}

bool read_simulation(const arguments *args, simulation *how, tco_error *err)
{
    size_t seed = 1;
    const bool ok =
        flag_count(argument_given(args, FLAG_DRAWS), MIN_DRAWS, MAX_DRAWS, &how->draws, err) &&
        flag_count(argument_given(args, FLAG_SEED), 0, 1e15, &seed, err) &&
        read_threads(args, &how->threads, err);
    how->seed = seed;
    return ok;
}

static void release_risk(void *run)
{
    risk_free(run);
}

exit_status run_risk(invocation *call)
{
    simulation how = {.draws = DRAWS_UNTIL_SETTLED, .hooks = call->hooks};
    if (!read_simulation(&call->args, &how, &call->err)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    risk *run = document_hold(call->doc, sizeof *run, release_risk);
    const bool ok = run == NULL
                        ? fail_memory(&call->err)
                        : risk_run(run, call->source, risk_measure_of(call), how, &call->err);
    if (ok) {
        report_risk(call->doc, run);
    }
    return exit_for(ok);
}
