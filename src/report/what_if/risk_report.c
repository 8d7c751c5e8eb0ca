#include "model/comparison_json.h"
#include "report/scenario/scenario_notes.h"
#include "report/what_if/assumed_notes.h"
#include "report/what_if/input_words.h"
#include "report/what_if/shared_parts.h"
#include "report/what_if/what_if_reports.h"

#define NOT_MEASURED "Not measured, so not ranked"

/* The measured ones by their mean, and then the others by theirs. */
static void sort_options(const risk *run, size_t *order)
{
    const compared_options *compared = &run->varying.compared;
    for (size_t i = 0; i < compared->count; i++) {
        const size_t first = i < compared->measured_count ? 0 : compared->measured_count;
        size_t at = i;
        for (; at > first &&
               run->distributions[order[at - 1]].mean_usd > run->distributions[i].mean_usd;
             at--) {
            order[at] = order[at - 1];
        }
        order[at] = i;
    }
}

/* The recommendation has a row of its own, unless it is today or comes to the same as an option. */
static bool shows_advised(const risk *run)
{
    return risk_has_moves(run) && run->pair.all[0].option == OPTION_NONE;
}

static void write_amount_cells(table_writer *rows, const risk *run, const cost_distribution *of)
{
    const double usd[] = {of->p5_usd, of->p50_usd, of->p95_usd, of->mean_usd};
    double largest_usd = 0;
    for (size_t i = 0; i < run->measure_count; i++) {
        largest_usd = fmax(largest_usd, run->distributions[i].p95_usd);
    }
    for (size_t i = 0; i < COUNT_OF(usd); i++) {
        what_if_usd_cell(rows, usd[i], largest_usd);
    }
}

static void write_option(table_writer *rows, const risk *run, const compared_option *who,
                         const cost_distribution *of, row_kind kind)
{
    const bool is_today = of == &run->distributions[run->varying.compared.today];
    const bool is_ranked = who->basis == TCO_BASIS_GIVEN;
    const bool has_rival = run->second != NO_MEASURE && !shows_advised(run);
    table_text(rows, who->id);
    table_textf(rows, "%s%s", who->label,
                is_today && who->option != OPTION_NONE && table_is_for_people(rows) ? " (today)"
                                                                                    : "");
    table_text(rows, basis_names[who->basis]);
    write_amount_cells(rows, run, of);
    /* Beside a mix of options, which one is cheapest for all the work would only distract. */
    table_number_as(rows, is_ranked && !who->is_advised ? of->p_cheapest : NAN,
                    has_rival ? NULL : "");
    table_number_as(rows, of->p_below_today, is_ranked && !is_today ? NULL : "");
    table_number(rows, of->mean_error_usd);
    table_number(rows, of->p_cheapest_error);
    table_end_row(rows, kind);
    if (of->p_available < 1 && kind != ROW_AS_DATA) {
        table_line(rows, ROW_DETAIL, "It cannot run the work in %s of cases, which are left out.",
                   format_percent(1 - of->p_available).text);
    }
}

static void write_whole_bill(table_writer *rows, const risk *run)
{
    enum { CELLS_AFTER_AMOUNTS = 4 };
    table_text(rows, NULL);
    table_text(rows, "Today, with other spend");
    table_text(rows, NULL);
    write_amount_cells(rows, run, &run->distributions[run->whole]);
    for (size_t i = 0; i < CELLS_AFTER_AMOUNTS; i++) {
        table_number(rows, NAN);
    }
    table_end_row(rows, ROW_REST);
}

/* Beside odds, an option that is not measured has a table of its own, where there is room. */
static bool is_set_apart(const risk *run, size_t option)
{
    const compared_options *compared = &run->varying.compared;
    return run->draws > 0 && option >= compared->measured_count && option != compared->today;
}

static void write_unmeasured_rows(table_writer *rows, const void *context)
{
    const risk *run = context;
    size_t order[MAX_COMPARED_OPTIONS] = {0};
    sort_options(run, order);
    for (const size_t *i = order; i < order + run->varying.compared.count; i++) {
        if (is_set_apart(run, *i)) {
            write_option(rows, run, &run->varying.compared.all[*i], &run->distributions[*i],
                         ROW_UNSURE);
        }
    }
}

static void write_rows(table_writer *rows, const void *context)
{
    const risk *run = context;
    const compared_options *compared = &run->varying.compared;
    const compared_option *advised = &run->pair.all[0];
    size_t order[MAX_COMPARED_OPTIONS] = {0};
    bool has_section = false;
    sort_options(run, order);
    /* Programs get the recommendation last, so that the other rows stay where they are. */
    if (shows_advised(run) && table_is_for_people(rows)) {
        write_option(rows, run, advised, &run->distributions[run->advised], ROW_BEST);
    }
    for (size_t i = 0; i < compared->count; i++) {
        const compared_option *next = &compared->all[order[i]];
        row_kind kind = risk_has_moves(run) && next->id == advised->id ? ROW_BEST : ROW_PLAIN;
        if (i >= compared->measured_count) {
            kind = is_set_apart(run, order[i]) ? ROW_AS_DATA : ROW_UNSURE;
        }
        const outcome *option = comparison_outcome(run->varying.result, next->option);
        if (option != NULL && outcome_takes_nothing_new(run->varying.result, option)) {
            kind = ROW_AS_DATA;
        }
        if (kind == ROW_UNSURE && !has_section) {
            table_line(rows, ROW_SECTION, NOT_MEASURED ":");
            has_section = true;
        }
        write_option(rows, run, next, &run->distributions[order[i]], kind);
        if (order[i] == compared->today && run->whole != compared->today) {
            write_whole_bill(rows, run);
        }
    }
    if (shows_advised(run) && !table_is_for_people(rows)) {
        write_option(rows, run, advised, &run->distributions[run->advised], ROW_AS_DATA);
    }
    if (run->draws > 0) {
        table_line(rows, ROW_FOOTER, "Nine cases out of ten fall between Low and High.");
    }
}

static void add_table(document *doc, const risk *run)
{
    const char *measure_name = run->varying.compared.measure;
    const visibility of_odds = run->draws > 0 ? SHOWN_ALWAYS : SHOWN_TO_NOBODY;
    const table_column columns[] = {
        {.key = "id"},
        {"Option", "label", .unit = UNIT_TEXT},
        {.key = "basis"},
        {"Low", "p5_usd", UNIT_USD, .shown = of_odds},
        {run->draws > 0 ? "Middle" : measure_name, "p50_usd", .unit = UNIT_USD},
        {"High", "p95_usd", UNIT_USD, .shown = of_odds},
        {"Average", "mean_usd", UNIT_USD, .shown = run->draws > 0 ? SHOWN_WITH_ROOM : of_odds},
        {"Chance it is cheapest", "p_cheapest", UNIT_SHARE, .shown = of_odds},
        {"Chance it beats today", "p_below_today", UNIT_SHARE, .shown = of_odds},
        {.key = "mean_error_usd", .unit = UNIT_USD},
        {.key = "p_cheapest_error", .unit = UNIT_SHARE}};
    buffer *title = document_scratch(doc);
    buffer_printf(title, "%s, in %s", measure_name,
                  format_count((double)run->draws, "simulated case").text);
    document_table(doc, &(doc_table){run->draws > 0 ? buffer_text(title) : NULL, NULL, true,
                                     SHOWN_ALWAYS, columns, COUNT_OF(columns), write_rows, run});
    document_table(doc, &(doc_table){NOT_MEASURED, NULL, false, SHOWN_WITH_ROOM, columns,
                                     COUNT_OF(columns), write_unmeasured_rows, run});
}

static void add_cost_bars(document *doc, const risk *run)
{
    compared_options shown = run->varying.compared;
    double usd[MAX_COMPARED_OPTIONS];
    for (size_t i = 0; i < shown.count; i++) {
        usd[i] = run->distributions[i].p50_usd;
    }
    if (shows_advised(run) && shown.count < MAX_COMPARED_OPTIONS) {
        usd[shown.count] = run->distributions[run->advised].p50_usd;
        shown.all[shown.count++] = run->pair.all[0];
    }
    what_if_chart_costs(doc, &shown, usd);
}

static const cost_distribution *answer_of(const risk *run)
{
    return risk_has_moves(run) ? &run->saving : &run->distributions[run->advised];
}

static void add_histogram(document *doc, const risk *run)
{
    const answer_histogram *bins = &run->of_answer;
    const double bin_usd = (bins->high_usd - bins->low_usd) / HISTOGRAM_BINS;
    buffer *text = document_scratch(doc);
    buffer_printf(text, "%s%s", risk_has_moves(run) ? "Saving" : "Today's cost", run->pair.per);
    doc_chart *drawn = document_chart(
        doc, (chart_layout){CHART_HISTOGRAM,
                            risk_has_moves(run) ? "How likely each saving is"
                                                : "How likely each cost is",
                            SHOWN_ALWAYS, UNIT_SHARE, buffer_text(text), .x_unit = UNIT_USD});
    chart_put_series(drawn, (chart_series){.label = "Share of simulated cases"});
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
        chart_put_point(drawn,
                        &(chart_point){.x = bins->low_usd + ((double)bin + 0.5) * bin_usd,
                                       .values = {(double)bins->counts[bin] / (double)run->draws}});
    }
    if (bins->low_usd < 0 && bins->high_usd > 0) {
        chart_put_mark(drawn, (chart_mark){"No saving", 0});
    }
    text = document_scratch(doc);
    buffer_printf(text, "Middle case: %s",
                  format_money(doc->shown_in, answer_of(run)->p50_usd).text);
    chart_put_mark(drawn, (chart_mark){buffer_text(text), answer_of(run)->p50_usd});
}

static void write_amounts(json_writer *json, const cost_distribution *of)
{
    json_number(json, "p5_usd", of->p5_usd);
    json_number(json, "p50_usd", of->p50_usd);
    json_number(json, "p95_usd", of->p95_usd);
    json_number(json, "mean_usd", of->mean_usd);
    json_number(json, "mean_error_usd", of->mean_error_usd);
}

static void write_amounts_as(json_writer *json, const char *key, const cost_distribution *of)
{
    json_begin_object(json, key, JSON_COMPACT);
    write_amounts(json, of);
    json_end_object(json);
}

static void write_recommendation(json_writer *json, const risk *run)
{
    const cost_distribution *of = &run->distributions[run->advised];
    json_begin_object(json, "recommendation", JSON_LINES);
    recommendation_write_json(json, run->varying.result);
    write_amounts(json, of);
    json_number(json, "p_below_today", of->p_below_today);
    json_number(json, "p_available", of->p_available);
    write_amounts_as(json, "saving", &run->saving);
    json_end_object(json);
}

static void write_option_json(json_writer *json, const char *key, const compared_option *who,
                              const cost_distribution *of)
{
    json_begin_object(json, key, JSON_LINES);
    json_string(json, "id", who->id);
    json_string(json, "basis", basis_names[who->basis]);
    write_amounts(json, of);
    json_number(json, "p_cheapest", of->p_cheapest);
    json_number(json, "p_cheapest_error", of->p_cheapest_error);
    json_number(json, "p_below_today", of->p_below_today);
    json_number(json, "p_available", of->p_available);
    json_begin_array(json, "histogram", JSON_COMPACT);
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
        json_number(json, NULL, (double)of->histogram[bin]);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_json(json_writer *json, const void *context)
{
    const risk *run = context;
    const compared_options *compared = &run->varying.compared;
    size_t order[MAX_COMPARED_OPTIONS] = {0};
    sort_options(run, order);
    write_recommendation(json, run);
    json_number(json, "draws", (double)run->draws);
    json_number(json, "seed", (double)run->inputs.seed);
    json_number(json, "uncertain_inputs", (double)run->inputs.count);
    json_number(json, "histogram_from_usd", run->histogram_low_usd);
    json_number(json, "histogram_to_usd", run->histogram_high_usd);
    json_begin_array(json, "options", JSON_LINES);
    for (size_t i = 0; i < compared->count; i++) {
        if (compared->all[order[i]].option != OPTION_NONE) {
            write_option_json(json, NULL, &compared->all[order[i]], &run->distributions[order[i]]);
        }
    }
    json_end_array(json);
    write_option_json(json, "today", &compared->all[compared->today],
                      &run->distributions[compared->today]);
    write_amounts_as(json, "total", &run->distributions[run->whole]);
    json_begin_array(json, "measure_next", JSON_LINES);
    for (const input_influence *next = run->influences;
         next < run->influences + run->influence_count; next++) {
        json_begin_object(json, NULL, JSON_COMPACT);
        json_string(json, "path", next->uncertain->path);
        json_number(json, "variance_share", next->variance_share);
        json_number(json, "worth_usd", next->worth_usd);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_facts(document *doc, const risk *run)
{
    const cost_distribution *of = answer_of(run);
    const char *const cases[] = {", low case", run->draws > 0 ? ", middle case" : "",
                                 ", high case"};
    const double usd[] = {of->p5_usd, of->p50_usd, of->p95_usd};
    if (risk_has_moves(run) && run->draws > 0) {
        document_fact(doc, (doc_fact){NULL, "Chance of a saving", UNIT_SHARE,
                                      run->distributions[run->advised].p_below_today, NULL});
    }
    for (size_t i = 0; i < COUNT_OF(usd); i++) {
        buffer *label = document_scratch(doc);
        buffer_printf(label, "%s%s%s", risk_has_moves(run) ? "Saving" : "Today's cost",
                      run->pair.per, cases[i]);
        if (run->draws > 0 || i == 1) {
            document_fact(doc, (doc_fact){NULL, buffer_text(label), UNIT_USD, usd[i], NULL});
        }
    }
}

/* Any scenario has a number of runs, so that is the example. */
static void add_example_step(document *doc, const comparison *result)
{
    const double runs = fmax(resolved_at(&result->priced.inputs, KEY_RUNS, 0), 1);
    const double most = fields[KEY_RUNS].rule.max;
    buffer word = {0};
    scenario_write_path(result->priced.inputs.source, KEY_RUNS, 0, &word);
    buffer_printf(&word, "=%.0f to %.0f", fmax(floor(0.8 * runs), 1), fmin(ceil(1.2 * runs), most));
    buffer *more = document_scratch(doc);
    buffer_puts(more, " --set ");
    shell_write_word(buffer_text(&word), more);
    what_if_add_step(doc, result, "To try a range for the number of runs", "risk", more);
    (void)document_check(doc, !word.failed);
    buffer_free(&word);
}

static void note_sampling_error(document *doc, const risk *run)
{
    double error_usd = 0;
    double p_error = 0;
    for (size_t i = 0; i < run->varying.compared.count; i++) {
        error_usd = fmax(error_usd, run->distributions[i].mean_error_usd);
        p_error = fmax(p_error, run->distributions[i].p_cheapest_error);
    }
    /* Where no draw went the other way, the rule of three bounds the chance. */
    document_note(doc,
                  "The simulation varied %s, with seed %.0f. With another seed, an average could "
                  "differ by about %s, and a chance by %s points.",
                  format_count((double)run->inputs.count, "input").text, (double)run->inputs.seed,
                  format_money(doc->shown_in, Z_95 * error_usd).text,
                  format_number(100 * fmax(Z_95 * p_error, 3 / (double)run->draws), 2).text);
}

void report_risk(document *doc, const risk *run)
{
    const comparison *result = run->varying.result;
    if (run->draws > 0) {
        risk_write_answer(run, &doc->answer);
    } else {
        buffer_puts(&doc->answer, "Nothing here has a range, so there are no odds until you add "
                                  "one, such as \"30m to 2h\".");
        assumed_write_placeholder(&result->priced, &run->assumed, &doc->answer);
    }
    report_scenario_subject(doc, result);
    add_facts(doc, run);
    document_data(doc, write_json, run);
    add_table(doc, run);
    if (answer_of(run)->p95_usd - answer_of(run)->p5_usd >= HALF_CENT) {
        add_histogram(doc, run);
    } else {
        add_cost_bars(doc, run);
    }
    buffer *advice = document_scratch(doc);
    risk_write_advice(run, advice);
    if (advice->length > 0) {
        document_paragraph(doc, SHOWN_ALWAYS, "%s", buffer_text(advice) + 1);
    }
    if (run->draws > 0) {
        what_if_add_step(doc, result, "To see what each input does by itself", "sensitivity",
                         document_scratch(doc));
        note_sampling_error(doc, run);
    } else {
        add_example_step(doc, result);
    }
    report_assumed_inputs(doc, &result->priced, &run->assumed);
    what_if_note_scenario(doc, result, NOTE_IDLE_EDIT);
    what_if_note_unavailable(doc, result, &run->varying.compared);
}
