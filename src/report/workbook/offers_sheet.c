/* Offers: commits that were quoted, each against having none. */
#include "report/workbook/cell_rules.h"
#include "report/workbook/sheets.h"
#include "report/workbook/workbook.h"

enum { COLUMNS = 10, PAGE_CHARACTERS = 150, TODAY = 0, MOVED = 1 };

static const amount_rule DISCOUNT_RULE = {MEASURE_SHARE, 0, MOST_COMMIT_DISCOUNT};

static fact offer_fact(book *in, term original)
{
    return fact_of(in, book_term(in, original));
}

static fact is_sound(book *in, const offer_terms *of)
{
    const char *parts[OFFER_PARTS];
    for (offer_part part = 0; part < OFFER_PARTS; part++) {
        parts[part] = offer_fact(in, of->parts[part]).formula;
    }
    const char *months = column_range(in, (place){SHEET_PLAN, 1, 0, NULL}, AXIS_MONTH);
    return (fact){BOOK_TEXT(in,
                            "AND(%s,ISNUMBER(%s),%s>=0,ISNUMBER(MATCH(%s,%s,0)),ISNUMBER(%s),%s>=0,"
                            "%s<1,OR(%s=\"%s\",%s=\"%s\"))",
                            MOVES_ARE_PRICED.formula, parts[OFFER_USD], parts[OFFER_USD],
                            parts[OFFER_MONTHS], months, parts[OFFER_DISCOUNT],
                            parts[OFFER_DISCOUNT], parts[OFFER_DISCOUNT], parts[OFFER_OVERAGE],
                            overage_names[0], parts[OFFER_OVERAGE], overage_names[1]),
                  !isnan(offer_fact(in, of->parts[OFFER_USD]).number), NULL};
}

static void write_offer(pen *to, size_t number)
{
    book *in = to->in;
    const offer_terms *of = &in->offers[number];
    pen_text(to, ROLE_PLAIN, SHAPE_TEXT, BOOK_TEXT(in, "Offer %zu", number + 1));
    for (offer_part part = 0; part < OFFER_OVERAGE; part++) {
        const key_id key = (key_id)(KEY_COMMIT_USD + (int)part);
        validate_amount(to, to->at.row, part == OFFER_DISCOUNT ? DISCOUNT_RULE : book_rule(in, key),
                        fields[key].unit);
        pen_number(to, ROLE_INPUT,
                   part == OFFER_USD ? SHAPE_WHOLE_USD
                                     : shape_of_rule(&fields[key].rule, fields[key].unit),
                   book_offer_part(in->asked, number, part));
    }
    validate_choice(to, to->at.row, overage_names, "Choose from the list.");
    pen_text(to, ROLE_INPUT, SHAPE_GENERAL,
             overage_names[(size_t)book_offer_part(in->asked, number, OFFER_OVERAGE)]);
    const term results[] = {of->without_usd[MOVED], of->with_usd[MOVED], of->unused_usd[MOVED],
                            of->yearly_saving_usd[MOVED], of->yearly_saving_usd[TODAY]};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        fact_put(to, i == 3 ? ROLE_STRONG : ROLE_PLAIN, SHAPE_WHOLE_MONEY,
                 fact_when(in, is_sound(in, of), fact_shown(in, offer_fact(in, results[i]))));
    }
    pen_down(to, 1);
}

static fact answer(book *in)
{
    const char *savings =
        BOOK_TEXT(in, "$I$%d:$I$%d", OFFER_FIRST_ROW + 1, OFFER_FIRST_ROW + BOOK_OFFER_COUNT);
    fact count = {BOOK_TEXT(in, "COUNT(%s)", savings), 0, NULL};
    fact most = {BOOK_TEXT(in, "MAX(%s)%s", savings,
                           is_converted(book_currency(in)) ? "*" EXCHANGE_RATE : ""),
                 -INFINITY, NULL};
    fact best = {BOOK_TEXT(in, "MATCH(MAX(%s),%s,0)", savings, savings), 0, NULL};
    for (size_t i = 0; i < BOOK_OFFER_COUNT; i++) {
        const double usd = offer_fact(in, in->offers[i].yearly_saving_usd[MOVED]).number;
        count.number += !isnan(usd);
        best.number = usd > most.number ? (double)i + 1 : best.number;
        most.number = fmax(most.number, usd);
    }
    most.number = count.number > 0 ? most.number : 0;
    return fact_if(
        in, fact_any(in, count),
        fact_if(in, fact_any(in, most),
                SENTENCE(in,
                         "If usage goes as planned, offer {} saves the most: {$0} a year, with the "
                         "moves on Workloads made. Before you sign, run tco commit for the chance "
                         "that it loses money.",
                         best, most),
                fact_words(in, "With the moves on Workloads made, no offer saves money.")),
        fact_words(in, "To compare offers, type the size, the term and the discount of each."));
}

void write_offers(book *in)
{
    static const heading headings[COLUMNS] = {{"", 10},
                                              {"Size (USD)", 15},
                                              {"Term (months)", 11},
                                              {"Discount", 11},
                                              {"Price past the commit", 13},
                                              {"Databricks over the term, with no commit", 18},
                                              {"With this commit", 16},
                                              {"Of that, paid and not used", 16},
                                              {"Saves a year, with the moves", 16},
                                              {"Saves a year, if nothing moves", 16}};
    pen to = pen_on(in, SHEET_OFFERS);
    for (pen top = to; top.at.col < COLUMNS; top.at.col++) {
        pen_set_width(&top, headings[top.at.col].width);
    }
    pen_paragraph(&to, ROLE_TITLE, plain_text("Offers of a Databricks commit"), COLUMNS,
                  PAGE_CHARACTERS);
    pen_paragraph(&to, ROLE_LEAD, answer(in), COLUMNS, PAGE_CHARACTERS);
    pen_down(&to, 1);
    pen_set_lines(&to, 3);
    for (size_t i = 0; i < COLUMNS; i++) {
        pen_heading(&to, (heading){headings[i].title, 0}, SHAPE_GENERAL);
    }
    pen_down(&to, 1);
    for (size_t i = 0; i < BOOK_OFFER_COUNT; i++) {
        write_offer(&to, i);
    }
    pen_down(&to, 1);
    pen_paragraph(&to, ROLE_FIXED,
                  plain_text("Each offer is set against having no commit, at the DBU discount on "
                             "Inputs, and takes the place of any commit "
                             "there. Usage grows as Inputs says. To put an offer into the "
                             "plan, type it on Inputs."),
                  COLUMNS, PAGE_CHARACTERS);
    if (!isnan(in->restated.discount)) {
        pen_paragraph(
            &to, ROLE_FIXED,
            plain_text(BOOK_TEXT(
                in,
                "Your negotiated prices came to %s off list prices at the export. Each offer's "
                "discount is taken off list prices, in their place.",
                format_percent(in->restated.discount).text)),
            COLUMNS, PAGE_CHARACTERS);
    }
    worksheet_gridlines(pen_sheet(&to), LXW_HIDE_ALL_GRIDLINES);
}
