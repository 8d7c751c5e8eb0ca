#include "model/evaluation.h"

#include <string.h>

#include "base/error.h"
#include "base/format.h"
#include "model/assumptions.h"
#include "scenario/runtime.h"

void evaluation_bind(const evaluation *priced, const model_builder *builder, frame *values)
{
    for (size_t tag = 0; tag < TAG_OWN; tag++) {
        if (builder->inputs[tag] != TERM_ZERO) {
            frame_bind(values, builder->inputs[tag], *evaluation_input(priced, tag));
        }
    }
}

void evaluation_succeed(evaluation *later, evaluation *earlier)
{
    if (later->borrows_rates) {
        arena_absorb(&later->rates.memory, &earlier->inputs.prices.memory);
        arena_absorb(&later->rates.memory, &earlier->rates.memory);
    }
}

/* The months to lay out: the plan's, or the commit's if that is longer. */
static bool count_months(const scenario *source, size_t least, size_t *months, tco_error *err)
{
    const bool committed = scenario_source(source, KEY_COMMIT_USD, 0) != NULL;
    for (key_id key = KEY_COMMIT_MONTHS; key <= KEY_COMMIT_OVERAGE; key++) {
        const bool given = scenario_source(source, key, 0) != NULL;
        if (committed ? key == KEY_COMMIT_MONTHS && !given : given) {
            (void)fail(err, "a commit needs both usd and months");
            return scenario_fail_at(source, committed ? key : KEY_COMMIT_USD, 0, err);
        }
    }
    const cell lengths[] = {scenario_get(source, KEY_PLAN_MONTHS, 0),
                            scenario_get(source, KEY_COMMIT_MONTHS, 0)};
    *months = (size_t)ceil(fmax(fmax(lengths[0].number, lengths[1].number), (double)least));
    return true;
}

static bool bind_months(evaluation *out, size_t months)
{
    double *numbers = arena_alloc(&out->inputs.memory, months, sizeof *numbers);
    for (size_t month = 0; numbers != NULL && month < months; month++) {
        numbers[month] = (double)month + 1;
    }
    frame_bind(&out->values, out->terms.years.month.id,
               (series){NAN, numbers, NULL, SURELY_POSITIVE});
    return numbers != NULL;
}

static between_runs_set absent_keys(const scenario *source)
{
    between_runs_set absent = 0;
    for (key_id key = KEY_AUTO_TERMINATION; key_is_between_runs(key); key++) {
        absent |= scenario_may_give(source, key) ? 0 : key_bit(key);
    }
    return absent;
}

static paid_set paid_keys(const scenario *source)
{
    paid_set given = 0;
    for (key_id key = KEY_PAID_WORKER; key <= KEY_PAID_NETWORK; key++) {
        given |= scenario_may_give(source, key) ? paid_bit(key) : 0;
    }
    return given;
}

/* Those that the graph reads, and those that notes and what-ifs compare a workload's own with. */
static bool find_rates(evaluation *out, const band_table *bands, const evaluation *earlier,
                       tco_error *err)
{
    rate_set wanted = {{0}};
    const bool has_drivers = scenario_may_give(out->inputs.source, KEY_DRIVER);
    for (rate_id rate = 0; rate < RATE_COUNT; rate++) {
        const bool read = out->terms.builder.inputs[TAG_RATE + rate] != TERM_ZERO;
        if ((read || rate <= RATE_PHOTON_MULTIPLIER) && (has_drivers || !rate_is_of_driver(rate))) {
            rate_add(&wanted, rate);
        }
    }
    const bool is_grouped = earlier != NULL && out->inputs.placeholders == NULL &&
                            earlier->inputs.placeholders == NULL &&
                            rate_table_groups_serve(earlier->inputs.source, out->inputs.source);
    out->borrows_rates = is_grouped &&
                         earlier->inputs.source->prices == out->inputs.source->prices &&
                         earlier->inputs.source->dbus_at_list == out->inputs.source->dbus_at_list &&
                         memcmp(&wanted, &earlier->rates.wanted, sizeof wanted) == 0;
    if (!out->borrows_rates) {
        return rate_table_build(&out->inputs, wanted, bands, is_grouped ? &earlier->rates : NULL,
                                &out->rates, err);
    }
    out->rates = earlier->rates;
    out->rates.memory = (arena){0};
    return true;
}

/* A scenario that assumes nothing is spared those terms. */
static bool add_basis(evaluation *out)
{
    bool may_be_assumed[TAG_OWN];
    bool any = false;
    for (size_t tag = 0; tag < TAG_OWN; tag++) {
        may_be_assumed[tag] = (assumptions_forms(out, tag) & FORM_ASSUMED) != 0;
        any = any || may_be_assumed[tag];
    }
    return !any || model_add_basis(&out->terms, may_be_assumed);
}

bool evaluation_begin(evaluation *out, const scenario *source, evaluation_request request,
                      tco_error *err)
{
    size_t months = 0;
    out->measure = request.measure;
    if (request.measure != METRIC_MONTHLY &&
        !count_months(source, request.least_months, &months, err)) {
        return false;
    }
    const resolved *inputs = &out->inputs;
    if (!scenario_resolve(source, &out->inputs, err)) {
        return false;
    }
    band_table bands;
    catalog_bands(&inputs->prices, &inputs->where, &bands);
    const model_shape shape = {inputs->compared,
                               inputs->current |
                                   (request.current_may_change ? inputs->compared : 0),
                               absent_keys(source),
                               bands.count,
                               months > 0,
                               request.by_workload,
                               inputs->any_placeholders,
                               &source->settings,
                               discounts_with_negotiated(&inputs->prices),
                               paid_keys(source),
                               request.current_may_change};
    if (!model_build(&out->terms, shape)) {
        return fail_memory(err);
    }
    if (!find_rates(out, &bands, request.earlier, err)) {
        return false;
    }
    if (!add_basis(out) ||
        !frame_init(&out->values, &out->terms.builder.graph, inputs->rows, months) ||
        (months > 0 && !bind_months(out, months))) {
        return fail_memory(err);
    }
    evaluation_bind(out, &out->terms.builder, &out->values);
    return assumptions_bind(out) || fail_memory(err);
}

void evaluation_free(evaluation *priced)
{
    frame_free(&priced->values);
    model_free(&priced->terms);
    rate_table_free(&priced->rates);
    resolved_free(&priced->inputs);
}

double evaluation_cluster_limit(const evaluation *priced, option_id option, size_t row)
{
    const resolved *inputs = &priced->inputs;
    if ((option != OPTION_CLASSIC && option != OPTION_PHOTON) ||
        !resolved_lacks_cluster(inputs, row)) {
        return NAN;
    }
    double row_values[MAX_BILL_TERMS];
    const term today = priced->terms.options[OPTION_SERVERLESS].own_usd;
    frame_row(&priced->values, row, today.id + 1U, row_values);
    const double hours =
        resolved_at(inputs, KEY_RUNS, row) * runtime_today(inputs->source, row).hours;
    return hours > 0 ? row_values[today.id] / hours : NAN;
}

void evaluation_describe_gap(const evaluation *priced, option_id option, size_t row, buffer *out)
{
    const double limit_usd = evaluation_cluster_limit(priced, option, row);
    if (!isnan(limit_usd)) {
        buffer_printf(out,
                      "it has no cluster; at today's runtime, one saves money if its machines and "
                      "DBUs cost under %s an hour. Give instance and workers to price one",
                      format_money(evaluation_currency(priced), limit_usd).text);
        return;
    }
    double row_values[MAX_BILL_TERMS];
    const term unknown = priced->terms.options[option].priced;
    const rate_finder finder = rate_table_finder(&priced->rates, &priced->inputs, row);
    frame_row(&priced->values, row, unknown.id + 1U, row_values);
    model_describe_gap(&priced->terms, row_values, unknown, &finder, out);
}

bool evaluation_check_today(evaluation *priced, tco_error *err)
{
    if (frame_value(&priced->values, priced->terms.today_priced_count) ==
        (double)priced->inputs.rows) {
        return true;
    }
    const series today = frame_series(&priced->values, priced->terms.today_priced);
    if (priced->values.failed) {
        return fail_memory(err);
    }
    for (size_t row = 0; row < priced->inputs.rows; row++) {
        if (isnan(series_at(&today, row))) {
            const option_id current = scenario_current(priced->inputs.source, row);
            buffer reason = {0};
            evaluation_describe_gap(priced, current, row, &reason);
            error_set(err, reason.failed ? TCO_NO_MEMORY : TCO_UNAVAILABLE,
                      "today's cost on %s cannot be priced: %s", option_labels[current],
                      buffer_text(&reason));
            buffer_free(&reason);
            return scenario_fail_at(priced->inputs.source, KEY_NONE, row, err);
        }
    }
    return true;
}
