/* Fixed results: what takes a search or random draws, and so cannot be a formula. */
#include "analysis/risk.h"
#include "analysis/sensitivity.h"
#include "base/error.h"
#include "base/order.h"
#include "report/advice/advice_report.h"
#include "report/what_if/input_words.h"
#include "report/what_if/what_if_reports.h"
#include "report/workbook/sheets.h"
#include "report/workbook/workbook.h"

enum { COLUMNS = 6, LABEL_WIDTH = 44, NUMBER_WIDTH = 18, PAGE_CHARACTERS = 140 };
enum { TRIAL_CHARACTERS = 100 };
enum { VERDICTS_LISTED = 50 }; /* of the moves, and of the trials */

static void write_line(pen *to, cell_role role, const char *text)
{
    pen_down(to, role == ROLE_STRONG ? 1 : 0);
    pen_paragraph(to, role, plain_text(text), COLUMNS, PAGE_CHARACTERS);
}

static void write_money(pen *to, double usd)
{
    pen_number(to, ROLE_FIXED, SHAPE_MONEY, currency_amount(book_currency(to->in), usd));
}

static void write_header(pen *to, const char *const *titles, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pen_heading(to, (heading){titles[i], 0}, i == 0 ? SHAPE_TEXT : SHAPE_GENERAL);
    }
    pen_down(to, 1);
}

static void write_costs(pen *to, const ranking *ranked)
{
    static const char *const titles[] = {"Option", "As exported", "Now"};
    book *in = to->in;
    write_line(to, ROLE_STRONG, "The plan, with the costs of moving and any commit");
    write_line(to, ROLE_PLAIN, in->plan_verdict);
    write_line(to, ROLE_STRONG, "One month, without those costs or a commit");
    write_line(to, ROLE_PLAIN, in->month_verdict);
    write_header(to, titles, COUNT_OF(titles));
    for (size_t row = 0; row < in->entrant_count; row++, pen_down(to, 1)) {
        pen_text(to, ROLE_FIXED, SHAPE_TEXT,
                 row == chosen_row(in) ? "With the moves on Workloads"
                                       : ranked->cells[row][RANKED_SHOWN].text);
        write_money(to, ranked->cells[row][RANKED_MONTHLY].number);
        pen_formula(to, ROLE_PLAIN, SHAPE_MONEY,
                    fact_shown(in, ranked->cells[row][RANKED_MONTHLY]));
    }
}

static void write_moves(pen *to, const advice *found)
{
    static const char *const titles[] = {"Move",          "A year today", "Saves a year",
                                         "Payback month", "From",         "To"};
    const size_t count = smaller(found->verdict_counts[VERDICT_MOVE], VERDICTS_LISTED);
    if (count == 0) {
        return;
    }
    write_header(to, titles, COUNT_OF(titles));
    for (const workload_verdict *next = found->verdicts; next < found->verdicts + count;
         next++, pen_down(to, 1)) {
        pen_text(to, ROLE_FIXED, SHAPE_TEXT, scenario_name(&found->source, next->row));
        write_money(to, next->yearly_usd);
        write_money(to, next->saved_yearly_usd);
        pen_number(to, ROLE_FIXED, SHAPE_GENERAL, next->payback->payback_month);
        pen_text(to, ROLE_FIXED, SHAPE_GENERAL,
                 option_labels[scenario_current(&found->source, next->row)]);
        pen_text(to, ROLE_FIXED, SHAPE_GENERAL, option_labels[next->option]);
    }
    write_line(to, ROLE_FIXED,
               "Savings are before the cost of moving. Payback counts the migration "
               "costs and any commit on Inputs, as exported; a cost of 0 makes a move free.");
}

static void write_measurements(pen *to, const advice *found, verdict_kind kind)
{
    const char *const titles[] = {
        kind == VERDICT_DEPENDS ? "Depends" : "Measure first", "A year today", "", "", "", ""};
    book *in = to->in;
    const workload_verdict *first = advice_verdicts(found, kind);
    const size_t count = smaller(found->verdict_counts[kind], VERDICTS_LISTED);
    if (count == 0) {
        return;
    }
    write_header(to, titles, COUNT_OF(titles));
    for (const workload_verdict *next = first; next < first + count; next++) {
        pen_text(to, ROLE_FIXED, SHAPE_TEXT, scenario_name(&found->source, next->row));
        write_money(to, next->yearly_usd);
        advice_write_next_step(comparison_currency(found->base), next, &in->text);
        if (next->trial_count > 0 && !isnan(next->trials->likely_yearly_usd)) {
            buffer_printf(&in->text, " Try %s first. ", option_labels[next->trials->option]);
            advice_write_trial_odds(found, next->row, next->trials, &in->text);
        }
        pen_paragraph(to, ROLE_FIXED, plain_text(buffer_keep(&in->text, &in->memory)), COLUMNS,
                      TRIAL_CHARACTERS);
    }
    advice_write_trial_caveat(found, &in->text);
    write_line(to, ROLE_FIXED, buffer_keep(&in->text, &in->memory));
}

static void write_effects(pen *to, comparison *base, const sensitivity *found)
{
    book *in = to->in;
    const char *amount = sensitivity_amount_name(found);
    const char *const titles[] = {"Input",
                                  "Low",
                                  "High",
                                  BOOK_TEXT(in, "%s at low", amount),
                                  BOOK_TEXT(in, "%s at high", amount),
                                  sensitivity_flip_title(found)};
    sensitivity_write_answer(base, found, &in->text);
    buffer_puts(&in->text, " " FACTOR_NOTE);
    write_line(to, ROLE_PLAIN, buffer_keep(&in->text, &in->memory));
    write_header(to, titles, COUNT_OF(titles));
    for (const input_effect *next = found->effects; next < found->effects + found->count;
         next++, pen_down(to, 1)) {
        input_write_title(base->priced.inputs.source, next->of.path, &in->text);
        pen_text(to, ROLE_FIXED, SHAPE_TEXT, buffer_keep(&in->text, &in->memory));
        pen_text(to, ROLE_FIXED, SHAPE_GENERAL, varied_input_format(&next->of, next->low).text);
        pen_text(to, ROLE_FIXED, SHAPE_GENERAL, varied_input_format(&next->of, next->high).text);
        write_money(to, next->gap_at_low_usd);
        write_money(to, next->gap_at_high_usd);
        if (!isnan(next->flips_at)) {
            sensitivity_write_flip(next, &in->text);
            pen_text(to, ROLE_FIXED, SHAPE_GENERAL, buffer_keep(&in->text, &in->memory));
        }
    }
}

static void write_distributions(pen *to, const risk *run)
{
    static const char *const titles[] = {"Option", "P5",   "Median",
                                         "P95",    "Mean", "Chance of being cheapest"};
    write_header(to, titles, COUNT_OF(titles));
    for (size_t i = 0; i < run->varying.compared.count; i++, pen_down(to, 1)) {
        const compared_option *of = &run->varying.compared.all[i];
        const cost_distribution *drawn = &run->distributions[i];
        const bool given = of->basis == TCO_BASIS_GIVEN;
        const double usd[] = {drawn->p5_usd, drawn->p50_usd, drawn->p95_usd, drawn->mean_usd};
        pen_text(to, ROLE_FIXED, SHAPE_TEXT,
                 BOOK_TEXT(to->in, "%s%s", of->label, given ? "" : " (not measured)"));
        for (size_t k = 0; k < COUNT_OF(usd); k++) {
            write_money(to, usd[k]);
        }
        pen_number(to, ROLE_FIXED, SHAPE_SHARE, given ? drawn->p_cheapest : NAN);
    }
}

/* A scenario with nothing to compare or to draw still has a workbook, which says so. */
static bool excuse(pen *to, const work_hooks *hooks, tco_error *err)
{
    write_line(to, ROLE_PLAIN, BOOK_TEXT(to->in, "None: %s.", err->message));
    return err->status != TCO_NO_MEMORY && work_may_continue(hooks, err);
}

static void write_next_step(const advice *found, buffer *text)
{
    const workload_verdict *first = advice_verdicts(found, VERDICT_MEASURE);
    const currency *shown_in = comparison_currency(found->base);
    if (found->verdict_counts[VERDICT_MEASURE] == 0) {
        return;
    }
    workload_verdict likeliest = *first;
    likeliest.trial_count = first->trial_count > 0;
    buffer_printf(text, "Trials may find more. Start with %.80s, which costs %s a year.",
                  scenario_name(&found->source, first->row),
                  format_money(shown_in, first->yearly_usd).text);
    advice_write_next_step(shown_in, &likeliest, text);
    if (first->trial_count > 0 && !isnan(first->trials->likely_yearly_usd)) {
        buffer_putc(text, ' ');
        advice_write_trial_odds(found, first->row, first->trials, text);
    }
}

static bool write_advice(pen *to, buffer *next_step, const work_hooks *hooks, tco_error *err)
{
    book *in = to->in;
    write_line(to, ROLE_STRONG, "Workload by workload (fixed)");
    advice found;
    const bool ok = advice_find_verdicts(&found, in->result->priced.inputs.source, hooks, err);
    if (ok) {
        advice_write_counts(&found, &in->text);
        if (found.verdict_counts[VERDICT_MOVE] > VERDICTS_LISTED ||
            found.verdict_counts[VERDICT_DEPENDS] > VERDICTS_LISTED ||
            found.verdict_counts[VERDICT_MEASURE] > VERDICTS_LISTED) {
            buffer_printf(&in->text, " Each list has the %d largest at most.", VERDICTS_LISTED);
        }
        write_line(to, ROLE_PLAIN, buffer_keep(&in->text, &in->memory));
        write_next_step(&found, next_step);
        write_moves(to, &found);
        write_measurements(to, &found, VERDICT_DEPENDS);
        write_measurements(to, &found, VERDICT_MEASURE);
    }
    advice_free(&found);
    return ok || excuse(to, hooks, err);
}

static bool write_sensitivity(pen *to, const work_hooks *hooks, tco_error *err)
{
    write_line(to, ROLE_STRONG, "Sensitivity (fixed)");
    comparison *base = to->in->month;
    sensitivity found = {.count = 0};
    const bool ok = sensitivity_find(
        base, (sensitivity_request){.swing = DEFAULT_SWING, .top = DEFAULT_EFFECTS, .hooks = hooks},
        &found, err);
    if (ok) {
        write_effects(to, base, &found);
    }
    arena_free(&found.memory);
    return ok || excuse(to, hooks, err);
}

static bool write_risk(pen *to, simulation how, tco_error *err)
{
    risk run;
    const bool ok = risk_run(&run, to->in->result->priced.inputs.source, METRIC_MONTHLY, how, err);
    const bool has_draws = ok && run.draws > 0;
    write_line(to, ROLE_STRONG,
               has_draws ? BOOK_TEXT(to->in, "Risk (fixed; %s with seed %llu)",
                                     format_count((double)run.draws, "draw").text,
                                     (unsigned long long)how.seed)
                         : "Risk (fixed)");
    if (has_draws) {
        risk_write_answer(&run, &to->in->text);
        risk_write_advice(&run, &to->in->text);
        write_line(to, ROLE_PLAIN, buffer_keep(&to->in->text, &to->in->memory));
        write_distributions(to, &run);
    } else if (ok) {
        write_line(to, ROLE_PLAIN, "None: the scenario has no uncertain value.");
    }
    risk_free(&run);
    return ok || excuse(to, how.hooks, err);
}

bool write_fixed_results(book *in, const ranking *ranked, buffer *next_step, tco_error *err)
{
    const simulation how = in->asked->how;
    pen to = pen_on(in, SHEET_FIXED);
    book_check(in, worksheet_set_column(pen_sheet(&to), 0, 0, LABEL_WIDTH, NULL));
    book_check(in, worksheet_set_column(pen_sheet(&to), 1, COLUMNS - 2, NUMBER_WIDTH + 2, NULL));
    book_check(in,
               worksheet_set_column(pen_sheet(&to), COLUMNS - 1, COLUMNS - 1, LABEL_WIDTH, NULL));
    worksheet_gridlines(pen_sheet(&to), LXW_HIDE_ALL_GRIDLINES);
    write_line(&to, ROLE_HEADER,
               "Fixed results: tco worked these out when it exported the scenario. They do not "
               "follow your changes.");
    write_costs(&to, ranked);
    return write_advice(&to, next_step, how.hooks, err) && write_sensitivity(&to, how.hooks, err) &&
           write_risk(&to, how, err);
}
