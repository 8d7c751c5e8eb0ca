/* Summary: what to do, what that saves and what it depends on, on one page. */
#include <string.h>

#include "base/date.h"
#include "report/workbook/cell_rules.h"
#include "report/workbook/sheets.h"

enum { COLUMNS = 6, PAGE_CHARACTERS = 128, LEAD_CHARACTERS = 98, LEAD_LINES = 3, CHART_ROWS = 21 };
enum { LABEL_WIDTH = 32, NUMBER_WIDTH = 14, EVIDENCE_WIDTH = 31 };

static void write_line(pen *to, cell_role role, fact content)
{
    pen_paragraph(to, role, content, COLUMNS, PAGE_CHARACTERS);
}

static void write_section(pen *to, const char *title)
{
    book_check(to->in, worksheet_set_row(pen_sheet(to), to->at.row, LINE_POINTS / 2.0, NULL));
    pen_text(to, ROLE_PLAIN, SHAPE_TEXT, NULL);
    pen_down(to, 1);
    write_line(to, ROLE_SECTION, plain_text(title));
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
    bool has_negotiated = false;
    for (size_t i = 0; i < in->prices.count; i++) {
        has_negotiated = has_negotiated || in->prices.items[i].found.origin->negotiated;
    }
    const fact month =
        SENTENCE(in,
                 has_negotiated ? "The discount on DBUs is {}%, but not off negotiated prices."
                                : "The discount on DBUs is {}%.",
                 input_percent(in, KEY_DISCOUNT_DBU));
    const fact usd = input_fact(in, KEY_COMMIT_USD);
    return SENTENCE(
        in, "{} {}", month,
        fact_if(in, fact_is_number(in, usd),
                SENTENCE(in, "Only the plan counts the commit: {$0} over {} months, at {}% off.",
                         usd, input_fact(in, KEY_COMMIT_MONTHS),
                         input_percent(in, KEY_COMMIT_DISCOUNT)),
                fact_words(in, "There is no commit.")));
}

/* Without it, the plan's total does not seem to follow from the month's. */
static fact plan_scope(book *in)
{
    const fact other_usd = fact_of(in, book_term(in, in->entrants[0].placed->other_usd));
    return SENTENCE(
        in, "A year is twelve of today's months. The plan adds growth and the costs of moving.{}",
        fact_when(in, fact_any(in, other_usd),
                  SENTENCE(in, " Every figure includes other spend, which is {$} a month today.",
                           other_usd)));
}

static const char *markets_text(book *in)
{
    const resolved *inputs = &in->result->priced.inputs;
    buffer_printf(&in->text, "%s ", format_count((double)in->rows, "workload").text);
    markets_describe(&inputs->markets, &in->text);
    return buffer_keep(&in->text, &in->memory);
}

static cell_shape money_shape(const ranking *ranked)
{
    return ranked->cells[0][RANKED_WHOLE].number < CENTS_BELOW_USD ? SHAPE_MONEY
                                                                   : SHAPE_WHOLE_MONEY;
}

static void write_header(pen *to, const char *first, const char *last)
{
    book *in = to->in;
    const char *const titles[] = {"A month", "A year", NULL, "Share of a month saved"};
    pen_set_lines(to, 2);
    pen_heading(to, (heading){first, 0}, SHAPE_TEXT);
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        if (titles[i] != NULL) {
            pen_heading(to, (heading){titles[i], 0}, SHAPE_GENERAL);
        } else {
            fact_put(to, ROLE_HEADER, SHAPE_GENERAL,
                     SENTENCE(in, "The plan of {} months", input_fact(in, KEY_PLAN_MONTHS)));
        }
    }
    pen_heading(to, (heading){last, 0}, SHAPE_TEXT);
    pen_down(to, 1);
}

typedef struct {
    fact label, month_usd, plan_usd, saving, evidence;
} cost_line;

static void write_costs(pen *to, cell_role role, cell_shape shape, fact is_shown, cost_line line)
{
    book *in = to->in;
    const fact amounts[] = {line.month_usd, fact_yearly(in, line.month_usd), line.plan_usd};
    fact_put(to, role, SHAPE_TEXT, line.label);
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        fact_put(to, role, shape, fact_when(in, is_shown, fact_shown(in, amounts[i])));
    }
    fact_put(to, role, SHAPE_SHARE, fact_when(in, is_shown, line.saving));
    fact_put(to, role, SHAPE_TEXT, line.evidence);
    pen_down(to, 1);
}

static void write_savings(pen *to, const ranking *ranked)
{
    book *in = to->in;
    const fact *today = ranked->cells[0];
    const fact *chosen = ranked->cells[chosen_row(in)];
    const cell_shape shape = money_shape(ranked);
    write_header(to, "", "Evidence");
    write_costs(to, ROLE_PLAIN, shape, CHECKS_PASS,
                (cost_line){fact_words(in, "Today"), today[RANKED_WHOLE], today[RANKED_PLAN],
                            FACT_EMPTY, today[RANKED_EVIDENCE]});
    write_costs(to, ROLE_PLAIN, shape, MOVES_ARE_PRICED,
                (cost_line){chosen[RANKED_LABEL], chosen[RANKED_WHOLE], chosen[RANKED_PLAN],
                            FACT_EMPTY, chosen[RANKED_EVIDENCE]});
    write_costs(to, ROLE_SECTION, shape, MOVES_ARE_PRICED,
                (cost_line){fact_words(in, "Saving"),
                            fact_minus(in, today[RANKED_WHOLE], chosen[RANKED_WHOLE]),
                            fact_minus(in, today[RANKED_PLAN], chosen[RANKED_PLAN]),
                            chosen[RANKED_SAVING], FACT_EMPTY});
}

static void write_options(pen *to, const ranking *ranked)
{
    static const ranked_column shown[] = {RANKED_LABEL, RANKED_WHOLE, RANKED_PLAN, RANKED_SAVING,
                                          RANKED_EVIDENCE};
    book *in = to->in;
    write_header(to, "Option", "Evidence");
    for (pen first = *to; first.at.col < COLUMNS; first.at.col++) {
        mark_while(&first, to->at.row + (lxw_row_t)chosen_row(in) - 1,
                   BOOK_TEXT(in, "=$%c%u=\"" NOT_MEASURED "\"", 'A' + COLUMNS - 1, to->at.row + 1),
                   in->unsure_look);
    }
    for (const fact *which = ranked->lines; which < ranked->lines + chosen_row(in); which++) {
        fact cells[COUNT_OF(shown)];
        for (size_t i = 0; i < COUNT_OF(shown); i++) {
            cells[i] = fact_when(in, fact_is_number(in, *which),
                                 ranked_cell(in, ranked, shown[i], *which));
        }
        write_costs(to, ROLE_PLAIN, money_shape(ranked), fact_is_number(in, cells[1]),
                    (cost_line){cells[0], cells[1], cells[2], cells[3], cells[4]});
    }
}

static bool has_code(const comparison *result, const char *code)
{
    size_t at = 0;
    while (at < result->note_count &&
           (result->notes[at].code == NULL || strcmp(result->notes[at].code, code) != 0)) {
        at++;
    }
    return at < result->note_count;
}

/* Those of the verdict that does not lead would speak of another. */
static void write_warnings(pen *to, const char *next_step)
{
    book *in = to->in;
    const bool month_leads = month_tells_all(in);
    const comparison *results[] = {month_leads ? in->month : in->result,
                                   month_leads ? in->result : in->month};
    const lxw_row_t first = to->at.row;
    if (*next_step != '\0') {
        write_line(to, ROLE_PLAIN, plain_text(BOOK_TEXT(in, "\u2022 %s", next_step)));
    }
    for (size_t k = 0; k < COUNT_OF(results); k++) {
        for (const scenario_note *note = results[k]->notes;
             note < results[k]->notes + results[k]->note_count; note++) {
            if (note->code != NULL &&
                (k == 0 || (note->scope != NOTE_VERDICT && !has_code(results[0], note->code)))) {
                write_line(to, ROLE_PLAIN, plain_text(BOOK_TEXT(in, "\u2022 %s", note->text)));
            }
        }
    }
    if (to->at.row == first) {
        write_line(to, ROLE_PLAIN, plain_text("tco has no warning about this scenario."));
    }
}

void write_summary(pen *data, const ranking *ranked, const answers *said, const char *next_step)
{
    book *in = data->in;
    const char *title = scenario_get(in->widened, KEY_TITLE, 0).text;
    pen to = pen_on(in, SHEET_SUMMARY);
    for (pen top = to; top.at.col < COLUMNS; top.at.col++) {
        pen_set_width(&top, top.at.col == 0
                                ? LABEL_WIDTH
                                : (top.at.col + 1 < COLUMNS ? NUMBER_WIDTH : EVIDENCE_WIDTH));
    }
    write_line(&to, ROLE_TITLE, plain_text(title != NULL ? title : "Cost comparison"));
    write_line(
        &to, ROLE_FIXED,
        plain_text(BOOK_TEXT(in, "As of %s. %s.", format_day(day_today()).text, markets_text(in))));
    pen_tall_paragraph(&to, ROLE_LEAD, said->lead, COLUMNS, LEAD_CHARACTERS, LEAD_LINES);
    write_savings(&to, ranked);
    write_line(&to, ROLE_FIXED, plan_scope(in));
    write_line(&to, ROLE_PLAIN, said->moving);
    write_line(&to, ROLE_PLAIN, said->moves);
    write_section(&to, "What the answer depends on, as it was exported");
    write_warnings(&to, next_step);
    write_section(&to,
                  in->rows > 1 ? "If one option took all the work that it can" : "Each option");
    write_options(&to, ranked);
    write_line(&to, ROLE_FIXED, contract_terms(in));
    add_charts(data, ranked, to.at.row);
    worksheet_gridlines(pen_sheet(&to), LXW_HIDE_ALL_GRIDLINES);
    worksheet_set_portrait(pen_sheet(&to));
    worksheet_fit_to_pages(pen_sheet(&to), 1, 1);
    book_check(in, worksheet_print_area(pen_sheet(&to), 0, 0, to.at.row + CHART_ROWS, COLUMNS - 1));
}
