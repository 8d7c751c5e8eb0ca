/* Summary: the verdict and the ranking, on one page. */
#include "report/workbook/sheets.h"

enum {
    LABEL_WIDTH = 40,
    NUMBER_WIDTH = 15,
    PAGE_CHARACTERS = 150,
    CHART_ROWS = 20,
    WINNER_PAPER = 0xE2EFDA
};

static const ranked_column shown[] = {
    RANKED_LABEL, RANKED_BASIS, RANKED_MONTHLY, RANKED_SAVING,    RANKED_COVERED,
    RANKED_LATE,  RANKED_PLAN,  RANKED_NPV,     RANKED_SHORTFALL, RANKED_PAYBACK};

static void write_line(pen *to, cell_role role, fact content)
{
    pen_paragraph(to, role, content, COUNT_OF(shown), PAGE_CHARACTERS);
}

static fact is_number(book *in, fact value)
{
    return (fact){BOOK_TEXT(in, "ISNUMBER(%s)", value.formula), !isnan(value.number), NULL};
}

/* What could undo a winner: an SLA that it misses, or a rival's fee at its lower bound. */
static fact caveats(book *in, const ranking *ranked, fact winner, ranked_column low,
                    fact lowest_usd)
{
    const fact late = ranked_cell(in, ranked, RANKED_LATE, winner);
    const char *bound = low == RANKED_LOW
                            ? " At the lower bound of its fee, a Quanton option would win at {$}."
                            : " At the lower bound of its fee, a Quanton option would win at {$0}.";
    return SENTENCE(in, "{}{}",
                    fact_if(in, fact_less(in, FACT_ZERO, late),
                            SENTENCE(in, " It misses the SLA of {} of the workloads.", late),
                            FACT_EMPTY),
                    fact_if(in, fact_less(in, lowest_usd, ranked_cell(in, ranked, low, winner)),
                            SENTENCE(in, bound, lowest_usd), FACT_EMPTY));
}

static fact monthly_verdict(book *in, const ranking *ranked)
{
    const fact best = ranked->lines[0];
    const fact usd = ranked_cell(in, ranked, RANKED_MONTHLY, best);
    const fact saving = ranked_cell(in, ranked, RANKED_SAVING, best);
    const fact against =
        fact_if(in, fact_less(in, FACT_ZERO, saving),
                SENTENCE(in, ", {%} below today's {$}", saving, ranked->cells[0][RANKED_MONTHLY]),
                FACT_EMPTY);
    const fact next_usd = ranked_cell(in, ranked, RANKED_MONTHLY, ranked->lines[1]);
    const fact level = {BOOK_TEXT(in, "%s<=%s*(1+tie_tolerance)", next_usd.formula, usd.formula),
                        next_usd.number <= usd.number * (1 + SAME_COST), NULL};
    const fact tie = fact_if(in, level,
                             SENTENCE(in, " {} costs the same.",
                                      ranked_cell(in, ranked, RANKED_LABEL, ranked->lines[1])),
                             FACT_EMPTY);
    return SENTENCE(in, "{} is cheapest at {$} a month{}.{}{}",
                    ranked_cell(in, ranked, RANKED_LABEL, best), usd, against,
                    fact_if(in, is_number(in, ranked->lines[1]), tie, FACT_EMPTY),
                    caveats(in, ranked, best, RANKED_LOW, ranked->lowest_bound_usd));
}

static fact input_fact(book *in, key_id key)
{
    return fact_of(in, book_term(in, key_term(&in->result->priced.terms.words, key)));
}

/* A discount of 17.5% is not one of 18%. */
static fact input_percent(book *in, key_id key)
{
    const fact share = input_fact(in, key);
    return (fact){BOOK_TEXT(in, "%s/1%%", share.formula), round(1e12 * share.number) / 1e10, NULL};
}

/* The page is printed alone, so it states the terms that its figures rest on. */
static fact contract_terms(book *in)
{
    const fact month = SENTENCE(
        in, "A month has DBUs at {}% off, and the cloud's machines at the rates on Prices.",
        input_percent(in, KEY_DISCOUNT_DBU));
    if (isnan(resolved_at(&in->result->priced.inputs, KEY_COMMIT_USD, 0))) {
        return SENTENCE(in, "{} There is no commit.", month);
    }
    return SENTENCE(in, "{} Only the plan has the commit: {$0} over {} months, at {}% off.", month,
                    input_fact(in, KEY_COMMIT_USD), input_fact(in, KEY_COMMIT_MONTHS),
                    input_percent(in, KEY_COMMIT_DISCOUNT));
}

/* Without it, the plan's total does not seem to follow from the month's. */
static fact plan_scope(book *in)
{
    const fact other_usd = input_fact(in, KEY_PLAN_OTHER_SPEND);
    return SENTENCE(
        in, "The plan is {} months, with the growth and the costs of migration on Inputs.{}",
        input_fact(in, KEY_PLAN_MONTHS),
        fact_if(in, fact_less(in, FACT_ZERO, other_usd),
                SENTENCE(in, " Its totals also have other Databricks spend, {$0} a month at list.",
                         other_usd),
                FACT_EMPTY));
}

static fact plan_verdict(book *in, const ranking *ranked)
{
    const fact months = input_fact(in, KEY_PLAN_MONTHS);
    const fact best = ranked->plan_winner;
    return SENTENCE(
        in,
        "Over the {}-month plan, with growth, migration and any commit, {} is cheapest at {$0}.{}",
        months, ranked_cell(in, ranked, RANKED_LABEL, best),
        ranked_cell(in, ranked, RANKED_PLAN, best),
        caveats(in, ranked, best, RANKED_PLAN_LOW, ranked->lowest_plan_bound_usd));
}

static void write_verdicts(pen *to, const ranking *ranked)
{
    book *in = to->in;
    /* Today wins nothing while no other option has a given cost. */
    const fact contest = fact_less(in, (fact){"1", 1, NULL}, ranked->rivals);
    const fact none =
        fact_if(in, CHECKS_PASS,
                SENTENCE(in,
                         "Today costs {$} a month. No other option is measured for all its "
                         "workloads, so none is named cheapest. "
                         "Fixed results says which single workloads to move or to measure.",
                         ranked->cells[0][RANKED_MONTHLY]),
                fact_words(in, "A check on the sheet Notes fails, so no cost is shown."));
    write_line(to, ROLE_STRONG, fact_if(in, contest, monthly_verdict(in, ranked), none));
    write_line(to, ROLE_STRONG, fact_if(in, contest, plan_verdict(in, ranked), FACT_EMPTY));
}

static void mark_rows(const pen *to, lxw_row_t first, const char *condition, lxw_format *format)
{
    lxw_conditional_format rule = {
        .type = LXW_CONDITIONAL_TYPE_FORMULA, .value_string = (char *)condition, .format = format};
    book_check(to->in, worksheet_conditional_format_range(pen_sheet(to), first, 0, to->at.row - 1,
                                                          COUNT_OF(shown) - 1, &rule));
}

static void write_table(pen *to, const ranking *ranked)
{
    book *in = to->in;
    book_check(in, worksheet_set_row(pen_sheet(to), to->at.row, 2 * LINE_POINTS + 2, NULL));
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        pen_heading(to, (heading){ranked_title(shown[i]), i == 0 ? LABEL_WIDTH : NUMBER_WIDTH},
                    ranked_shape(shown[i]));
    }
    pen_down(to, 1);
    const lxw_row_t first = to->at.row;
    for (size_t line = 0; line <= in->entrant_count; line++, pen_down(to, 1)) {
        const fact which = ranked->lines[line];
        const fact divider = line < in->entrant_count
                                 ? fact_words(in, "Assumed or unavailable, so not ranked:")
                                 : FACT_EMPTY;
        for (size_t i = 0; i < COUNT_OF(shown); i++) {
            fact_put(to, ROLE_PLAIN, ranked_shape(shown[i]),
                     fact_if(in, is_number(in, which), ranked_cell(in, ranked, shown[i], which),
                             i == 0 ? divider : FACT_EMPTY));
        }
    }
    lxw_format *faint = workbook_add_format(in->file);
    lxw_format *winner = workbook_add_format(in->file);
    if (faint != NULL && winner != NULL) {
        format_set_font_color(faint, FAINT_COLOUR);
        format_set_italic(faint);
        format_set_bg_color(winner, WINNER_PAPER); /* for as long as there is a verdict */
        mark_rows(to, first, BOOK_TEXT(in, "=IF($B%u=\"given\",0,1)", first + 1), faint);
        mark_rows(&(pen){in, {SHEET_SUMMARY, first + 1, 0, NULL}}, first, "=LEN($A$4)>0", winner);
    }
}

void write_summary(book *in, const ranking *ranked)
{
    const resolved *inputs = &in->result->priced.inputs;
    const char *title = scenario_get(inputs->source, KEY_TITLE, 0).text;
    pen to = pen_on(in, SHEET_SUMMARY);
    write_line(&to, ROLE_TITLE, plain_text(title != NULL ? title : "Cost comparison"));
    write_line(&to, ROLE_FIXED,
               plain_text(BOOK_TEXT(
                   in,
                   "Cloud %s, region %s, tier %s. Change any blue number on Inputs, Workloads "
                   "or Prices, and this page follows.",
                   cloud_names[inputs->where.cloud], inputs->where.region,
                   tier_names[inputs->where.tier])));
    write_verdicts(&to, ranked);
    write_table(&to, ranked);
    write_line(&to, ROLE_FIXED,
               plain_text("An assumed cost borrows a runtime or DBUs from another option, so it "
                          "never wins. Workloads that an option cannot take stay where they are, "
                          "at today's cost. Operating your own platform is only in the plan, and "
                          "only as far as Inputs gives it. Notes has what else is not counted."));
    write_line(&to, ROLE_FIXED, contract_terms(in));
    write_line(&to, ROLE_FIXED, plan_scope(in));
    add_charts(in, ranked, to.at.row);
    worksheet_gridlines(pen_sheet(&to), LXW_HIDE_ALL_GRIDLINES);
    worksheet_fit_to_pages(pen_sheet(&to), 1, 1);
    book_check(in, worksheet_print_area(pen_sheet(&to), 0, 0, to.at.row + CHART_ROWS,
                                        COUNT_OF(shown) - 1));
}
