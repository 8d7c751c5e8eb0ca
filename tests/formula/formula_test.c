#include "support.h"

#include <string.h>

#include "formula/blank_safe.h"
#include "formula/explain.h"
#include "formula/row.h"

enum { ROWS = 700, MONTHS = 300, INPUTS = 5, TERMS = 60 }; /* several blocks, and a part of one */

TEST(sums_over_workloads_feed_months_and_running_sums)
{
    static double costs[ROWS];
    static double months[MONTHS];
    formula graph;
    frame values;
    assert_true(formula_init(&graph, 32));
    const term cost = input(&graph, AXIS_WORKLOAD, "cost", "", 0);
    const term month = input(&graph, AXIS_MONTH, "month", "", 0);
    const term growth = input(&graph, AXIS_NONE, "growth", "", 0);
    const term total = sum(cost);
    const term share = over(cost, total);
    const term spent = running_sum(times(total, power(growth, month)));
    const term spent_in_all = sum(times(total, power(growth, month)));
    for (size_t i = 0; i < ROWS; i++) {
        costs[i] = (double)i + 1;
        months[i % MONTHS] = (double)(i % MONTHS);
    }
    assert_true(frame_init(&values, &graph, ROWS, MONTHS));
    frame_bind(&values, cost.id, (series){.column = costs});
    frame_bind(&values, month.id, (series){.column = months});
    const double triangle = ROWS * (ROWS + 1) / 2.0;
    static const double growths[] = {1.01, 0.5};
    for (size_t i = 0; i < COUNT_OF(growths); i++) {
        const double rate = growths[i];
        frame_set(&values, growth, rate);
        frame_evaluate(&values, (term[]){share, spent, spent_in_all}, 3);
        assert_near(frame_series(&values, share).column[ROWS - 1], ROWS / triangle);
        assert_near(frame_series(&values, spent).column[270],
                    triangle * (pow(rate, 271) - 1) / (rate - 1));
        assert_near(frame_value(&values, spent_in_all),
                    triangle * (pow(rate, MONTHS) - 1) / (rate - 1));
    }
    frame_free(&values);
    formula_free(&graph);
}

TEST(a_column_with_one_value_becomes_that_value)
{
    static const size_t odd_rows[] = {ROWS, 0, 255, 256, ROWS, 600, ROWS - 1}; /* ROWS is none */
    static double cells[ROWS];
    formula graph;
    frame values;
    assert_true(formula_init(&graph, 32));
    const term x = input(&graph, AXIS_WORKLOAD, "x", "", 0);
    const term doubled = plus(x, x);
    const term wanted[] = {doubled, named("twin", "", doubled), sum(times(doubled, x))};
    assert_true(frame_init(&values, &graph, ROWS, 0));
    for (const size_t *odd = odd_rows; odd < odd_rows + COUNT_OF(odd_rows); odd++) {
        for (size_t row = 0; row < ROWS; row++) {
            cells[row] = row == *odd ? 5 : 3;
        }
        frame_bind(&values, x.id, (series){.column = cells});
        frame_evaluate(&values, wanted, COUNT_OF(wanted));
        for (size_t i = 0; i < 2; i++) {
            const series found = frame_series(&values, wanted[i]);
            assert_int_equal(found.column == NULL, *odd == ROWS);
            for (size_t row = 0; row < ROWS; row++) {
                assert_near(series_at(&found, row), row == *odd ? 10 : 6);
            }
        }
        assert_near(frame_value(&values, wanted[2]), 18 * (ROWS - 1) + (*odd == ROWS ? 18 : 50));
    }
    frame_free(&values);
    formula_free(&graph);
}

TEST(an_unknown_is_never_zero)
{
    static const operation spreading[] = {OP_ADD, OP_MULTIPLY, OP_MIN, OP_MAX, OP_POWER};
    for (size_t i = 0; i < COUNT_OF(spreading); i++) {
        assert_true(isnan(operation_apply(spreading[i], NAN, 0, 0)));
        assert_true(isnan(operation_apply(spreading[i], 1, NAN, 0)));
    }
}

static term random_term(generator *rng, const term *terms, uint32_t count)
{
    static term (*const binaries[])(term, term) = {plus, minus, times, min_of, max_of, otherwise};
    const term a = terms[random_below(rng, count)];
    const term b = terms[random_below(rng, count)];
    const term c = terms[random_below(rng, count)];
    const uint32_t kind = random_below(rng, COUNT_OF(binaries) + 4);
    if (kind < COUNT_OF(binaries)) {
        return binaries[kind](a, b);
    }
    if (kind == COUNT_OF(binaries)) {
        return named("name", "", a);
    }
    return choose(kind % 2 == 0 ? is_less(a, c) : either(is_known(c), is_equal(a, b)), a, b);
}

static series random_binding(generator *rng, double *cells, const uint32_t *index)
{
    static const double special[] = {0, 1, NAN, 0.5};
    const certainty sure = random_below(rng, 3);
    for (size_t row = 0; row < ROWS; row++) {
        cells[row] =
            random_below(rng, 4) == 0 ? special[random_below(rng, 4)] : random_between(rng, -1, 1);
        cells[row] = certainty_of(cells[row]) < sure ? 0.25 : cells[row];
    }
    const uint32_t kind = random_below(rng, 3);
    return (series){special[random_below(rng, 4)], kind == 0 ? NULL : cells,
                    kind == 2 ? index : NULL, sure};
}

static void check_against_rows(frame *values, const term *terms, const series *bound)
{
    double row_values[8 * TERMS];
    frame_evaluate(values, terms + TERMS - 4, 4);
    for (size_t row = 0; row < ROWS; row += 23) {
        for (size_t i = 0; i < INPUTS; i++) {
            row_values[terms[i].id] = series_at(&bound[i], row);
        }
        row_evaluate(values->graph, row_values);
        for (size_t i = TERMS - 8; i < TERMS; i++) {
            const series found = frame_series(values, terms[i]);
            assert_within(series_at(&found, row), row_values[terms[i].id], 0);
        }
    }
}

/* The frame skips, shares, keeps and reuses. None of that may change a value. */
TEST(blocks_agree_with_one_row_at_a_time)
{
    static double columns[INPUTS][ROWS];
    static uint32_t index[ROWS];
    generator rng = {4};
    for (size_t row = 0; row < ROWS; row++) {
        index[row] = random_below(&rng, ROWS);
    }
    for (int trial = 0; trial < 300; trial++) {
        formula graph;
        frame values;
        term terms[TERMS];
        series bound[INPUTS];
        assert_true(formula_init(&graph, (size_t)8 * TERMS));
        for (uint32_t i = 0; i < TERMS; i++) {
            terms[i] =
                i < INPUTS ? input(&graph, AXIS_WORKLOAD, "x", "", 0) : random_term(&rng, terms, i);
        }
        assert_true(frame_init(&values, &graph, ROWS, 0));
        frame_keep_for(&values, terms[0]);
        for (size_t i = 0; i < (size_t)3 * INPUTS; i++) {
            bound[i % INPUTS] = random_binding(&rng, columns[i % INPUTS], index);
            frame_bind(&values, terms[i % INPUTS].id, bound[i % INPUTS]);
            if (i + 1 >= INPUTS) {
                check_against_rows(&values, terms, bound);
            }
        }
        frame_free(&values);
        formula_free(&graph);
    }
}

TEST(explains_the_branch_taken_with_the_brackets_needed)
{
    formula graph;
    assert_true(formula_init(&graph, 32));
    const term a = input(&graph, AXIS_NONE, "a", "", 0);
    const term b = input(&graph, AXIS_NONE, "b", "", 0);
    const term missing = input(&graph, AXIS_NONE, "missing", "", 0);
    const term gap = minus(a, minus(b, otherwise(missing, a)));
    const term result = named("result", "", over(times(gap, plus(a, b)), times(a, max_of(a, b))));
    const term unknown = plus(a, times(b, missing));
    double values[32] = {0};
    values[a.id] = 2;
    values[b.id] = 1500;
    values[missing.id] = NAN;
    row_evaluate(&graph, values);
    const explainer row = {&graph, values, true};
    buffer text = {0};
    explain_formula(&row, result.id, WITH_NAMES, &text);
    assert_string_equal(buffer_text(&text), "(a - (b - a)) * (a + b) / (a * max(a, b))");
    buffer_clear(&text);
    explain_formula(&row, result.id, WITH_NUMBERS, &text);
    assert_string_equal(buffer_text(&text), "(2 - (1500 - 2)) * (2 + 1500) / (2 * max(2, 1500))");
    assert_string_equal(row_blame(&graph, values, unknown.id)->text, "missing");
    buffer_free(&text);
    formula_free(&graph);
}

static input_use first_is_zero(const void *context, const node *input_node)
{
    (void)context;
    return (input_use){input_node->tag == 0 ? INPUT_FIXED : INPUT_REQUIRED, AXIS_NONE, 0};
}

TEST(a_name_with_a_twin_survives_the_rewriting_for_a_spreadsheet)
{
    formula graph;
    assert_true(formula_init(&graph, 32));
    const term nothing = input(&graph, AXIS_NONE, "nothing", "", 0);
    const term x = input(&graph, AXIS_NONE, "x", "", 1);
    named("first", "", x);
    const term twin = named("twin", "", x);
    plus(nothing, twin); /* which comes to the twin itself */
    const term total = plus(times(x, x), twin);
    bool wanted[32];
    const bool needed[32] = {false};
    memset(wanted, true, sizeof wanted);
    arena memory = {0};
    blank_safe_graph made;
    assert_true(blank_safe_make(
        &made, (blank_safe_request){&graph, wanted, needed, first_is_zero, NULL, NULL}, &memory));
    double values[32] = {0};
    values[made.terms[x.id].value.id] = 5;
    row_evaluate(&made.graph, values);
    assert_near(values[made.terms[total.id].value.id], 25 + 5);
    formula_free(&made.graph);
    formula_free(&graph);
    arena_free(&memory);
}

RUN_TESTS(T(a_name_with_a_twin_survives_the_rewriting_for_a_spreadsheet),
          T(sums_over_workloads_feed_months_and_running_sums), T(an_unknown_is_never_zero),
          T(a_column_with_one_value_becomes_that_value), T(blocks_agree_with_one_row_at_a_time),
          T(explains_the_branch_taken_with_the_brackets_needed))
