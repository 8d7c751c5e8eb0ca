#include "report/commit/commit_report.h"

#include "base/order.h"
#include "base/text.h"
#include "base/value_text.h"
#include "report/advice/claim_condition.h"
#include "report/advice/set_arguments.h"
#include "report/scenario/scenario_notes.h"
#include "report/what_if/assumed_notes.h"

enum { PUBLISHED_SHOWN = 8, OFFERS_DRAWN = 8, MOVES_IN_A_STEP = 4, MOST_STEPS = 2 };

static const char *const origin_ids[] = {"quoted", "published", "best-amount", "forecast",
                                         "cautious"};

static void add_usd(table_writer *rows, const commit_sizing *found, double usd)
{
    table_number_as(rows, usd, commit_format_usd(found, usd).text);
}

/* Where usage is certain, so is each outcome. */
static void add_chance(table_writer *rows, const commit_sizing *found, double chance)
{
    table_number_as(rows, chance, found->demand_varies ? NULL : "");
}

static void write_offer_details(table_writer *rows, const commit_sizing *found,
                                const commit_offer *of)
{
    buffer *text = table_scratch(rows);
    if (of->origin == OFFER_BEST_AMOUNT) {
        buffer_puts(text, found->asked.overage_discounted
                              ? " Any smaller amount that gets this discount is as good."
                              : " This amount saves the most at this discount.");
    } else if (of->origin == OFFER_FORECAST) {
        buffer_puts(text, " This amount matches your forecast, and is here for comparison.");
    } else if (of->origin == OFFER_CAUTIOUS) {
        buffer_puts(text, " This smaller amount is nearly sure to be used up.");
    }
    /* Where there is nothing to sign, the answer has the condition. */
    if (of == found->asked.offers && found->to_sign != NULL && of != found->to_sign) {
        commit_write_condition(found, text);
    }
    const bool is_named = of == found->to_sign || of == found->asked.offers;
    if (is_named && found->demand_varies && of->p_shortfall > 0) {
        buffer_printf(text, " If there is a shortfall, it averages %s.",
                      commit_format_usd(found, of->shortfall_usd / of->p_shortfall).text);
    }
    if (text->length > 0) {
        table_line(rows, ROW_DETAIL, "%s", buffer_text(text) + 1);
    }
}

static void write_offer_row(table_writer *rows, const commit_sizing *found, const commit_offer *of)
{
    table_text(rows, origin_ids[of->origin]);
    add_usd(rows, found, of->usd);
    table_number(rows, of->months);
    table_number_as(rows, of->discount, amount_format(of->discount, MEASURE_SHARE).text);
    add_usd(rows, found, of->expected_usd);
    add_usd(rows, found, of->without_usd);
    add_usd(rows, found, commit_offer_yearly_saving_usd(of));
    add_chance(rows, found, of->p_loss);
    add_chance(rows, found, of->p_shortfall);
    table_number_as(rows, of->shortfall_usd,
                    found->demand_varies || of->p_shortfall == 0
                        ? ""
                        : commit_format_usd(found, of->shortfall_usd).text);
    table_number_as(rows, of->runs_out_month, isnan(of->runs_out_month) ? "never" : NULL);
    table_number(rows, of->p_loss);
    table_text(rows, of == found->to_sign ? "sign" : NULL);
    table_end_row(rows, of == found->to_sign ? ROW_BEST : ROW_PLAIN);
    write_offer_details(rows, found, of);
}

static void write_how_to_read(table_writer *rows, const commit_sizing *found, bool falls_short)
{
    const figure own =
        scenario_figure(found->varying.result->priced.inputs.source, KEY_DISCOUNT_DBU, 0);
    buffer *text = table_scratch(rows);
    if (found->asked.option == OPTION_NONE) {
        buffer_puts(text, "Offers are sized on the work as it runs today, with any growth. ");
    }
    buffer_puts(text, "Savings are against having no commit");
    if (!isnan(found->restated.discount)) {
        buffer_puts(text, ", at your negotiated prices");
    } else if (found->holds_own_discount) {
        buffer_printf(text, ", at %s off DBUs, the most that you are assumed to get today",
                      amount_format(own.high, MEASURE_SHARE).text);
    } else if (own.high > own.low) {
        buffer_printf(text, ", on average over DBU discounts of %s to %s",
                      amount_format(own.low, MEASURE_SHARE).text,
                      amount_format(own.high, MEASURE_SHARE).text);
    } else if (own.estimate > 0) {
        buffer_printf(text, ", at the scenario's DBU discount of %s",
                      amount_format(own.estimate, MEASURE_SHARE).text);
    }
    table_line(rows, ROW_FOOTER, "%s.%s", buffer_text(text),
               falls_short ? " They are after any shortfall, which is the part of the commit that "
                             "you pay for and do not use."
                           : "");
}

static void write_offers(table_writer *rows, const void *context)
{
    const commit_sizing *found = context;
    const commit_request *asked = &found->asked;
    const row_limit limit = {found->published_source != NULL ? PUBLISHED_SHOWN : SIZE_MAX,
                             SIZE_MAX};
    const size_t listed = table_listed(rows, asked->count, limit);
    bool falls_short = false;
    for (size_t i = 0; i < asked->count; i++) {
        if (i < listed || &asked->offers[i] == found->to_sign) {
            write_offer_row(rows, found, &asked->offers[i]);
            falls_short = falls_short || asked->offers[i].p_shortfall > 0;
        }
    }
    if (listed < asked->count) {
        table_line(rows, ROW_FOOTER,
                   "These are the best of Azure's pre-purchase plans. Add --format csv for all.");
    }
    write_how_to_read(rows, found, falls_short);
}

static void add_offers(document *doc, const commit_sizing *found)
{
    const visibility if_certain = found->demand_varies ? SHOWN_WITH_ROOM : SHOWN_ALWAYS;
    const table_column columns[] = {
        {NULL, "kind", .unit = UNIT_TEXT},
        {"Commit", "usd", .unit = UNIT_USD},
        {"Months", "months", .unit = UNIT_NUMBER},
        {"Discount", "discount", .unit = UNIT_SHARE},
        {"Cost over the term", "expected_usd", .unit = UNIT_USD, .shown = SHOWN_WITH_ROOM},
        {"Cost with no commit", "without_usd", .unit = UNIT_USD, .shown = SHOWN_WITH_ROOM},
        {"Saves a year", "yearly_saving_usd", .unit = UNIT_USD},
        {"Chance it loses money", NULL, .unit = UNIT_SHARE},
        {"Chance some goes unused", "p_shortfall", .unit = UNIT_SHARE},
        {"Shortfall", "shortfall_usd", .unit = UNIT_USD},
        {"Used up in", "runs_out_month", .unit = UNIT_MONTH, .shown = if_certain},
        {NULL, "p_loss", .unit = UNIT_SHARE},
        {"Advice", NULL, .unit = UNIT_TEXT}};
    document_table(doc, &(doc_table){.is_main = true,
                                     .columns = columns,
                                     .column_count = COUNT_OF(columns),
                                     .write_rows = write_offers,
                                     .context = found});
}

static void write_offer_json(json_writer *json, const char *key, const commit_offer *of)
{
    if (of == NULL) {
        json_string(json, key, NULL);
        return;
    }
    json_begin_object(json, key, JSON_COMPACT);
    json_string(json, "kind", origin_ids[of->origin]);
    json_number(json, "usd", of->usd);
    json_number(json, "months", of->months);
    json_number(json, "discount", of->discount);
    json_number(json, "list_usd", commit_offer_list_usd(of));
    json_number(json, "expected_usd", of->expected_usd);
    json_number(json, "expected_error_usd", of->expected_error_usd);
    json_number(json, "without_usd", of->without_usd);
    json_number(json, "yearly_saving_usd", commit_offer_yearly_saving_usd(of));
    json_number(json, "yearly_saving_error_usd",
                of->saving_error_usd * MONTHS_PER_YEAR / of->months);
    json_number(json, "p_shortfall", of->p_shortfall);
    json_number(json, "shortfall_usd", of->shortfall_usd);
    json_number(json, "runs_out_month", of->runs_out_month);
    json_number(json, "p_loss", of->p_loss);
    json_end_object(json);
}

static void write_json_members(json_writer *json, const void *context)
{
    const commit_sizing *found = context;
    json_number(json, "draws", (double)found->draws);
    json_number(json, "seed", (double)found->asked.how.seed);
    write_offer_json(json, "sign", found->to_sign);
    write_offer_json(json, "best", found->best);
    if (commit_first_depends(found)) {
        json_begin_object(json, "depends", JSON_COMPACT);
        claim_write_json(&found->first_claim.priced, &found->first_claim.pays, json);
        json_end_object(json);
    } else {
        json_string(json, "depends", NULL);
    }
    json_begin_array(json, "offers", JSON_LINES);
    for (size_t i = 0; i < found->asked.count; i++) {
        write_offer_json(json, NULL, &found->asked.offers[i]);
    }
    json_end_array(json);
}

static void add_facts(document *doc, const commit_sizing *found)
{
    const commit_offer *of = found->to_sign != NULL ? found->to_sign : found->asked.offers;
    const doc_fact facts[] = {
        {NULL, found->to_sign != NULL ? "Commit to sign" : "Best offer, not advised", UNIT_USD,
         of->usd, NULL},
        {NULL, "Usage it covers, at list price", UNIT_USD, commit_offer_list_usd(of), NULL},
        {NULL, "Expected cost over the term", UNIT_USD, of->expected_usd, NULL},
        {NULL, "The same with no commit", UNIT_USD, of->without_usd, NULL}};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        document_fact(doc, facts[i]);
    }
}

/* Usage may grow, so each length of term has a bar of its own for no commit. */
static void add_chart(document *doc, const commit_sizing *found)
{
    const commit_offer *offers = found->asked.offers;
    const size_t count = smaller(found->asked.count, OFFERS_DRAWN);
    bool is_drawn[OFFERS_DRAWN] = {false};
    doc_chart *bars = document_chart(
        doc, (chart_layout){CHART_BARS, "Expected Databricks cost a year, over each term",
                            SHOWN_WITH_ROOM, .unit = UNIT_USD});
    chart_put_series(bars, (chart_series){"Usage", false});
    chart_put_series(bars, (chart_series){"Shortfall", false});
    for (size_t first = 0; first < count; first++) {
        const double years = offers[first].months / MONTHS_PER_YEAR;
        if (is_drawn[first]) {
            continue;
        }
        buffer *label = document_scratch(doc);
        buffer_printf(label, "No commit, %s", format_count(offers[first].months, "month").text);
        chart_put_point(bars, &(chart_point){buffer_text(label),
                                             .values = {offers[first].without_usd / years, NAN}});
        for (size_t i = first; i < count; i++) {
            const commit_offer *of = &offers[i];
            if (of->months == offers[first].months) {
                is_drawn[i] = true;
                label = document_scratch(doc);
                buffer_printf(label, "%s at %s off", commit_format_usd(found, of->usd).text,
                              amount_format(of->discount, MEASURE_SHARE).text);
                chart_put_point(
                    bars, &(chart_point){buffer_text(label),
                                         .values = {(of->expected_usd - of->shortfall_usd) / years,
                                                    of->shortfall_usd / years}});
            }
        }
    }
}

static void step_to_vary_growth(document *doc, const commit_sizing *found, const char *flags)
{
    enum { POINTS = 20, LEAST_PERCENT = -90 };
    const resolved *inputs = &found->varying.result->priced.inputs;
    const double percent = round(100 * resolved_at(inputs, KEY_PLAN_GROWTH, 0));

    buffer *text = document_scratch(doc);
    buffer_printf(
        text, "%s%s--set 'plan.growth={\"min\":\"%.0f%%\",\"mode\":\"%.0f%%\",\"max\":\"%.0f%%\"}'",
        flags, *flags != '\0' ? " " : "", fmin(fmax(percent - POINTS, LEAST_PERCENT), percent),
        percent, percent + POINTS);
    document_step(doc, "To see the risk if yearly growth is up to 20 points higher or lower",
                  "commit", buffer_text(text));
}

static void step_to_best_amount(document *doc, const commit_offer *like, const char *flags)
{
    buffer *text = document_scratch(doc);
    buffer_printf(text, "--discount %s --months %.0f%s",
                  value_amount_text(like->discount, MEASURE_SHARE).text, like->months, flags);
    const char *words = document_text(doc, buffer_text(text));
    text = document_scratch(doc);
    buffer_printf(text, "To find the best amount to commit at %s off",
                  amount_format(like->discount, MEASURE_SHARE).text);
    document_step(doc, buffer_text(text), "commit", words);
}

static void warn_of_moves(document *doc, const comparison *planned, const char *flags)
{
    const recommendation *advised = &planned->advised;
    const scenario *source = planned->priced.inputs.source;
    document_warning(doc, "commit-before-moves", INFINITY,
                     "Moving %s, as tco plan recommends, would change your Databricks usage. "
                     "These figures leave that out. If you will move any work, size the commit "
                     "after the moves.",
                     format_count((double)advised->move_count, "workload").text);
    if (advised->move_count > MOVES_IN_A_STEP) {
        document_step(doc, "To see the moves before you commit", "plan", "");
        return;
    }
    buffer *text = document_scratch(doc);
    buffer_puts(text, flags);
    for (uint32_t row = 0; row < planned->rows; row++) {
        if ((option_id)advised->choice[row] != scenario_current(source, row)) {
            buffer_puts(text, " --set ");
            set_argument_write_quoted(
                source, &(row_edit){row, KEY_CURRENT, {advised->choice[row], NULL}}, text);
        }
    }
    document_step(doc, "To size the commit with the recommended moves made", "commit",
                  text_skip_space(buffer_text(text)));
}

static void add_steps(document *doc, const commit_sizing *found, commit_flags given)
{
    const commit_request *asked = &found->asked;
    const commit_claim *first = &found->first_claim;
    const char *same_question = text_skip_space(given.all);
    const bool has_usage = asked->offers[0].without_usd >= HALF_CENT;
    if (!found->is_measured) {
        document_step(doc, "To see what to measure", "advise", "");
        return;
    }
    if (found->to_sign != asked->offers && commit_first_depends(found) && !first->is_of_forecast &&
        first->pays.is.input != CLAIM_ON_NOISE) {
        claim_condition_add_step(doc, &first->priced, &first->pays, "commit", same_question);
    } else if (found->to_sign != NULL && commit_takes_growth_as_certain(found)) {
        step_to_vary_growth(doc, found, same_question);
    }
    if (has_usage && asked->offers[0].origin == OFFER_QUOTED && asked->offers[0].discount > 0 &&
        isnan(asked->flat_discount) && doc->steps.count < MOST_STEPS) {
        step_to_best_amount(doc, asked->offers, given.without_offers);
    }
    if (doc->steps.count == 0) {
        document_step(doc, "To see what you could save without a commit", "advise", "");
    }
}

static void note_usage(document *doc, const commit_sizing *found)
{
    comparison *result = found->varying.result;
    const spend_terms *lines = &result->priced.terms.spend;
    const outcome *moved =
        found->asked.option == OPTION_NONE ? NULL : comparison_outcome(result, found->asked.option);
    const double other_usd = frame_value(&result->priced.values, lines->databricks_list_usd);
    const double add_ons = frame_value(&result->priced.values, lines->databricks_share);
    if (other_usd > 0) {
        document_note(doc, "Usage includes %s a month of other Databricks spend, at list price.",
                      commit_format_usd(found, other_usd).text);
    }
    if (add_ons > 0) {
        document_note(doc, "Usage includes add-ons of %s on top of the DBUs.",
                      amount_format(add_ons, MEASURE_SHARE).text);
    }
    if (moved != NULL && moved->covered < result->rows) {
        document_note(doc, "%s that %s does not cover %s counted as today.",
                      format_count((double)(result->rows - moved->covered), "workload").text,
                      option_labels[moved->id], result->rows - moved->covered == 1 ? "is" : "are");
    }
    if (found->demand_varies) {
        document_note(
            doc,
            "The odds come from %s. Another --seed could move the first offer's saving by "
            "about %s, and a chance by %s points.",
            format_count((double)found->possible_draws, "simulated case").text,
            commit_format_usd(found, Z_95 * found->asked.offers[0].saving_error_usd).text,
            format_number(100 * Z_95 * sqrt(0.25 / (double)found->possible_draws), 2).text);
    }
    if (found->possible_draws < found->draws) {
        document_note(
            doc, "This leaves out %s in which a workload cannot run on its option.",
            format_count((double)(found->draws - found->possible_draws), "simulated case").text);
    }
}

static void add_notes(document *doc, const commit_sizing *found)
{
    const comparison *base = found->varying.result;
    document_note(doc, "Only Databricks' charges are counted. Usage past the commit %s.",
                  found->asked.overage_discounted ? "keeps the discount" : "is at list price");
    if (found->has_commit) {
        document_warning(doc, "commit-replaced", INFINITY,
                         "The scenario already has a commit. Each offer is priced in its place, "
                         "not on top of it.");
    }
    if (markets_have_two_sellers(&base->priced.inputs.markets)) {
        document_warning(
            doc, "commit-two-clouds", INFINITY,
            "This counts the work on Azure, which Microsoft bills, together with the "
            "rest. Unless the offer covers both, give tco only the exports of one cloud.");
    }
    if (found->published_source != NULL) {
        document_note(doc, "The offers are from %s, as of %s. Each plan is priced alone.",
                      provenance_name(found->published_source), found->published_source->as_of);
    }
    note_usage(doc, found);
    if (!isnan(found->restated.discount)) {
        document_warning(doc, "offer-replaces-negotiated", INFINITY,
                         "Your negotiated prices come to %s off list prices. Each offer's discount "
                         "is taken off list prices, in their place.",
                         format_percent(found->restated.discount).text);
    } else if (found->has_negotiated) {
        document_warning(doc, "discount-not-on-negotiated", INFINITY,
                         "An offer's discount does not come off your negotiated prices. If the "
                         "offer replaces them, compare it in a scenario at list prices.");
    }
    assumed_list drawn = {.count = 0};
    for (const assumed_input *of = found->assumed.all;
         of < found->assumed.all + found->assumed.count; of++) {
        drawn.all[drawn.count] = *of;
        drawn.count += !found->holds_own_discount || of->first.tag != KEY_DISCOUNT_DBU;
    }
    report_assumed_inputs(doc, &base->priced, &drawn);
    report_scenario_notes(doc, base, NOTE_MISSING | NOTE_PRICES | NOTE_HELD | NOTE_IDLE_EDIT);
}

void report_commit(document *doc, const commit_sizing *found, const comparison *planned,
                   commit_flags given)
{
    commit_write_answer(found, planned != NULL, &doc->answer);
    report_scenario_subject(doc, found->varying.result);
    if (found->asked.option != OPTION_NONE) {
        buffer_printf(&doc->subject, ", once moved to %s", option_labels[found->asked.option]);
    }
    add_facts(doc, found);
    document_data(doc, write_json_members, found);
    add_offers(doc, found);
    add_chart(doc, found);
    if (planned != NULL) {
        warn_of_moves(doc, planned, given.all);
    }
    add_steps(doc, found, given);
    add_notes(doc, found);
}
