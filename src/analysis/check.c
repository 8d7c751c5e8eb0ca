#include "analysis/check.h"

#include "base/error.h"
#include "base/order.h"
#include "scenario/marks.h"

static const char *const ASSUMED_DBUS = "its serverless DBUs are assumed; give serverless_dbus";
static const char *const UNKNOWN_RUNS =
    "its runs are a stand-in; give runs_per_month, or import it with --runs";
static const char *const DAY_FOR_RUN =
    "its runs are days, so the cost and length of one run are unknown";
static const char *const RELABELLED =
    "it was not measured on the option that current now names; give that one's runtime";
static const char *const INCOMPLETE =
    "the import left work out; add it, and remove \"" TOTAL_IS_INCOMPLETE "\" from the note";

static void add(check_outcome *out, check_finding finding)
{
    out->failed = !list_add(&out->findings, finding) || out->failed;
}

static void add_untested(check_outcome *out, limit_kind kind, size_t row, double most,
                         const char *why)
{
    out->limits[kind].untested++;
    out->untested++;
    add(out, (check_finding){kind, row, NAN, most, why});
}

static void add_tested(check_outcome *out, check_finding test, bool breached)
{
    limit_tally *limit = &out->limits[test.kind];
    limit->tested++;
    limit->highest = fmax(limit->highest, test.value);
    if (breached) {
        limit->breached++;
        out->breached++;
        add(out, test);
    }
}

static bool exceeds(double value, double most)
{
    return value > most * (1 + SAME_COST);
}

/* For a value that may be too high. Within the limit, it settles the test all the same. */
static void add_upper_bound(check_outcome *out, check_finding test, bool breached,
                            const char *doubt)
{
    if (breached && doubt != NULL) {
        add_untested(out, test.kind, test.row, test.most, doubt);
    } else {
        add_tested(out, test, breached);
    }
}

static const scenario *source_of(const check_outcome *out)
{
    return out->result->priced.inputs.source;
}

static const option_terms *today_of(const check_outcome *out, size_t row)
{
    const evaluation *priced = &out->result->priced;
    return &priced->terms.options[(option_id)resolved_at(&priced->inputs, KEY_CURRENT, row)];
}

static double value_at(const check_outcome *out, term wanted, size_t row)
{
    const series values = frame_series(&out->result->priced.values, wanted);
    return series_at(&values, row);
}

/* Why its cost is not known; else NULL. */
static const char *assumption_in(const check_outcome *out, size_t row)
{
    if (value_at(out, today_of(out, row)->assumed, row) != 0) {
        return ASSUMED_DBUS;
    }
    return is_relabelled(source_of(out), row) ? RELABELLED : NULL;
}

/* A column for the frame to read in place of the key's, until restore(). */
static double * override(check_outcome *out, key_id key)
{
    evaluation *priced = &out->result->priced;
    double *values = arena_alloc(&out->result->memory, out->result->rows, sizeof *values);
    for (size_t row = 0; values != NULL && row < out->result->rows; row++) {
        values[row] = resolved_at(&priced->inputs, key, row);
    }
    out->failed = out->failed || values == NULL;
    return values;
}

static void bind_column(const check_outcome *out, key_id key, const double *values)
{
    evaluation *priced = &out->result->priced;
    if (priced->terms.words.inputs[key] != TERM_ZERO) {
        frame_bind(&priced->values, priced->terms.words.inputs[key],
                   (series){NAN, values, NULL, SURELY_ANYTHING});
    }
}

static void restore(const check_outcome *out, key_id key)
{
    evaluation *priced = &out->result->priced;
    if (priced->terms.words.inputs[key] != TERM_ZERO) {
        frame_bind(&priced->values, priced->terms.words.inputs[key], priced->inputs.values[key]);
    }
}

/* A month is billed in cents, so less than half of one is no breach. */
static void test_budget(check_outcome *out, double most)
{
    const double usd = out->result->today.monthly_usd;
    add_tested(out, (check_finding){LIMIT_BUDGET, ALL_WORKLOADS, usd, most, NULL},
               exceeds(round_cents(usd), most));
    for (size_t row = 0; row < out->result->rows; row++) {
        if (resolved_at(&out->result->priced.inputs, KEY_RUNS, row) > 0 &&
            assumption_in(out, row) != NULL) {
            add_untested(out, LIMIT_BUDGET, row, most, assumption_in(out, row));
        } else if (marked_runs_unknown(source_of(out), row)) {
            add_untested(out, LIMIT_BUDGET, row, most, UNKNOWN_RUNS);
        }
    }
}

/* Why a workload's month may be more than its runs cost, or NULL. */
static const char *doubt_of_run_cost(const check_outcome *out, size_t row)
{
    const resolved *inputs = &out->result->priced.inputs;
    if (marked_by_day(source_of(out), row)) {
        return DAY_FOR_RUN;
    }
    const bool pays_all_month = resolved_at(inputs, KEY_POOL_IDLE_NODES, row) > 0 ||
                                resolved_at(inputs, KEY_ALWAYS_ON, row) != 0 ||
                                resolved_at(inputs, KEY_AUTO_TERMINATION, row) >= HOURS_PER_MONTH;
    const bool lacks_runs =
        resolved_at(inputs, KEY_RUNS, row) == 0 || marked_runs_unknown(source_of(out), row);
    return pays_all_month && lacks_runs
               ? "it pays for the whole month, and has no known runs to share that"
               : NULL;
}

static void test_run_cost(check_outcome *out, size_t row, double runs, double most)
{
    const double usd = value_at(out, out->result->priced.terms.today.workload_usd, row) / runs;
    if (assumption_in(out, row) != NULL) {
        add_untested(out, LIMIT_RUN_COST, row, most, assumption_in(out, row));
    } else {
        add_upper_bound(out, (check_finding){LIMIT_RUN_COST, row, usd, most, NULL},
                        exceeds(usd, most), doubt_of_run_cost(out, row));
    }
}

/* Work with no runs is priced for one, and apart, as that would move the others' Quanton fee. */
static void test_run_costs(check_outcome *out, double most)
{
    const resolved *inputs = &out->result->priced.inputs;
    double *runs = override(out, KEY_RUNS);
    for (size_t row = 0; runs != NULL && row < inputs->rows; row++) {
        if (runs[row] > 0) {
            test_run_cost(out, row, runs[row], most);
        } else {
            runs[row] = 1;
            out->has_idle_workload = true;
        }
    }
    if (!out->has_idle_workload) {
        return;
    }
    bind_column(out, KEY_RUNS, runs);
    for (size_t row = 0; row < inputs->rows; row++) {
        if (resolved_at(inputs, KEY_RUNS, row) == 0) {
            test_run_cost(out, row, 1, most);
        }
    }
    restore(out, KEY_RUNS);
}

/* Raises each uncertain size to its top. A fraction there is an average, which hides the top. */
static void bind_largest(check_outcome *out, key_id key, bool *is_average)
{
    double *sizes = override(out, key);
    for (size_t row = 0; sizes != NULL && row < out->result->rows; row++) {
        const bool on_warehouse = option_is(today_of(out, row)->each.option, TRAIT_WAREHOUSE);
        if (!isnan(sizes[row]) && on_warehouse == (key == KEY_WAREHOUSE_CLUSTERS)) {
            const figure size = scenario_figure(source_of(out), key, row);
            double low = NAN;
            double high = NAN;
            sizes[row] = key == KEY_WORKERS && marked_range(source_of(out), row, &low, &high)
                             ? high
                             : size.high;
            is_average[row] = sizes[row] != floor(sizes[row]);
            out->has_lognormal_size = out->has_lognormal_size || size.shape == SHAPE_LOGNORMAL;
        }
    }
    if (sizes != NULL) {
        bind_column(out, key, sizes);
    }
}

static void test_dbu_rate(check_outcome *out, size_t row, bool is_average, double most)
{
    const bill *on = &today_of(out, row)->each;
    const bool bills_dbus = !is_zero_term(on->month.quantity[ITEM_DBU]);
    const bool has_rate = !is_zero_term(on->dbu_per_hour);
    const double rate = has_rate ? value_at(out, on->dbu_per_hour, row) : 0;
    const bool breached = exceeds(rate, most);
    const char *why = NULL;
    if (bills_dbus && !has_rate) {
        why = "serverless has no cluster whose size tco could know";
    } else if (has_rate && value_at(out, out->result->priced.terms.words.sized, row) == 0) {
        why = "node_hours do not say how large its cluster is; give workers as well";
    } else if (has_rate && is_average) {
        why = "its size is an average; give the range as {min, mode, max}";
    }
    /* What is over the cap at less than its largest size is over it. */
    if (why != NULL && !breached) {
        add_untested(out, LIMIT_DBU_RATE, row, most, why);
    } else {
        add_tested(out, (check_finding){LIMIT_DBU_RATE, row, rate, most, NULL}, breached);
    }
}

static void test_dbu_rates(check_outcome *out, double most)
{
    static const key_id sizes[] = {KEY_WORKERS, KEY_NODES, KEY_WAREHOUSE_CLUSTERS};
    bool *is_average = arena_zeroed(&out->result->memory, out->result->rows, sizeof *is_average);
    out->failed = out->failed || is_average == NULL;
    for (size_t i = 0; !out->failed && i < COUNT_OF(sizes); i++) {
        bind_largest(out, sizes[i], is_average);
    }
    for (size_t row = 0; !out->failed && row < out->result->rows; row++) {
        test_dbu_rate(out, row, is_average[row], most);
    }
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        restore(out, sizes[i]);
    }
}

static void test_slas(check_outcome *out)
{
    for (size_t row = 0; row < out->result->rows; row++) {
        const double most = resolved_at(&out->result->priced.inputs, KEY_SLA, row);
        const option_terms *on = today_of(out, row);
        if (isnan(most)) {
            continue;
        }
        const double hours = value_at(out, on->clock_hours, row);
        if (isnan(hours) || value_at(out, on->each.timed, row) == 0) {
            add_untested(out, LIMIT_SLA, row, most,
                         "its runtime is unknown; give runtime, or workers beside node_hours");
        } else if (is_relabelled(source_of(out), row)) {
            add_untested(out, LIMIT_SLA, row, most, RELABELLED);
        } else {
            add_upper_bound(out, (check_finding){LIMIT_SLA, row, hours, most, NULL},
                            value_at(out, on->late, row) != 0,
                            marked_by_day(source_of(out), row) ? DAY_FOR_RUN : NULL);
        }
    }
}

static int worst_first(const void *left, const void *right)
{
    const check_finding *a = left;
    const check_finding *b = right;
    const double a_over = a->untested != NULL ? -1 : a->value - a->most;
    const double b_over = b->untested != NULL ? -1 : b->value - b->most;
    const int orders[] = {ORDER_OF(a->kind, b->kind), ORDER_OF(b_over, a_over),
                          ORDER_OF(a->row, b->row)};
    return first_order(orders, COUNT_OF(orders));
}

bool check_run(const scenario *source, const double *most, check_outcome *out, tco_error *err)
{
    static void (*const tests[LIMIT_SLA])(check_outcome *, double) = {test_budget, test_run_costs,
                                                                      test_dbu_rates};
    *out = (check_outcome){.result = comparison_make(source, err)};
    if (out->result == NULL) {
        return false;
    }
    for (limit_kind kind = 0; kind < LIMIT_COUNT; kind++) {
        out->limits[kind] =
            (limit_tally){.most = kind < LIMIT_SLA ? most[kind] : NAN, .highest = NAN};
        if (kind < LIMIT_SLA && !isnan(most[kind])) {
            tests[kind](out, most[kind]);
            if (marked_incomplete(source)) {
                add_untested(out, kind, ALL_WORKLOADS, most[kind], INCOMPLETE);
            }
        }
    }
    test_slas(out);
    list_sort(&out->findings, worst_first);
    return !(out->failed || out->result->priced.values.failed) || fail_memory(err);
}

void check_free(check_outcome *found)
{
    comparison_free(found->result);
    free(found->findings.items);
}
