/* What a scenario's moves promised, against what later bills show. */
#include "base/error.h"
#include "bill/query/tracking.h"
#include "report/usage/usage_report.h"

enum { UNPLANNED_SHOWN = 3 };

typedef struct {
    const usage_report *report;
    const comparison *plan;
    tracked_moves tracked;
    size_t count, counts[MOVE_STATES];
    double promised_usd[MOVE_STATES];
    double realized_usd, low_usd, high_usd;
} track_findings;

static const char *name_of(const track_findings *found, const tracked_move *move)
{
    return scenario_name(found->plan->priced.inputs.source, move->planned.row);
}

/* The moves' errors are taken to be independent. */
static void add_up(track_findings *found)
{
    for (const tracked_move *move = found->tracked.planned;
         move < found->tracked.planned + found->count; move++) {
        found->counts[move->state]++;
        found->promised_usd[move->state] += move->planned.saving_usd;
        if (move->state == MOVE_MADE) {
            found->realized_usd += move->realized_usd;
            found->low_usd = hypot(found->low_usd, move->realized_usd - move->low_usd);
            found->high_usd = hypot(found->high_usd, move->high_usd - move->realized_usd);
        }
    }
    found->low_usd = found->realized_usd - found->low_usd;
    found->high_usd = found->realized_usd + found->high_usd;
}

static void add_result(document *doc, const track_findings *found)
{
    const bool is_one = found->counts[MOVE_MADE] == 1;
    const short_text promised = format_money(doc->shown_in, found->promised_usd[MOVE_MADE]);
    if (found->low_usd > 0 || found->high_usd < 0) {
        buffer_printf(&doc->answer, " %s %s%s %s a month%s, against %s%s promised.",
                      is_one ? "It" : "They", found->realized_usd > 0 ? "save" : "cost",
                      is_one ? "s" : "",
                      format_money(doc->shown_in, fabs(found->realized_usd)).text,
                      found->realized_usd > 0 ? "" : " more",
                      found->realized_usd > 0 ? "" : "a saving of ", promised.text);
    } else {
        buffer_printf(&doc->answer,
                      " So far %s about %s a month%s, against %s promised, but the runs vary too "
                      "much to be sure.",
                      found->realized_usd >= 0 ? "the saving is" : "the cost is",
                      format_money(doc->shown_in, fabs(found->realized_usd)).text,
                      found->realized_usd >= 0 ? "" : " higher", promised.text);
    }
}

static bool loses_money(const tracked_move *move)
{
    return move->state == MOVE_MADE && move->high_usd <= -HALF_CENT;
}

/* The move that loses the most, planned or not; NULL where none does. */
static const tracked_move *worst_move(const track_findings *found, size_t *losers)
{
    const tracked_move *worst = NULL;
    for (size_t i = 0; i < found->count + found->tracked.unplanned.count; i++) {
        const tracked_move *move = i < found->count
                                       ? &found->tracked.planned[i]
                                       : &found->tracked.unplanned.items[i - found->count];
        *losers += loses_money(move);
        worst = loses_money(move) && (worst == NULL || move->realized_usd < worst->realized_usd)
                    ? move
                    : worst;
    }
    return worst;
}

static void add_answer(document *doc, const track_findings *found)
{
    const size_t *counts = found->counts;
    if (found->count == 0) {
        buffer_puts(&doc->answer, "The scenario recommends no move, so there is none to track.");
    } else if (found->count == 1) {
        static const char *const states[MOVE_STATES] = {"was made", "has not been made",
                                                        "cannot be judged from this bill"};
        buffer_printf(&doc->answer, "The move of %s %s.", name_of(found, found->tracked.planned),
                      states[found->tracked.planned->state]);
    } else if (counts[MOVE_MADE] == found->count) {
        buffer_printf(&doc->answer, "All %zu moves were made.", found->count);
    } else {
        buffer_printf(&doc->answer, "The bill shows %zu of the %zu moves as made.",
                      counts[MOVE_MADE], found->count);
    }
    if (counts[MOVE_MADE] > 0) {
        add_result(doc, found);
    }
    size_t losers = 0;
    const tracked_move *worst = worst_move(found, &losers);
    if (losers > 1) {
        buffer_printf(
            &doc->answer,
            " Consider moving %zu workloads back, above all %s, which costs %s a month more on %s.",
            losers, name_of(found, worst), format_money(doc->shown_in, -worst->realized_usd).text,
            option_labels[worst->planned.to]);
    } else if (worst != NULL && (counts[MOVE_MADE] > 1 || isnan(worst->planned.saving_usd))) {
        buffer_printf(&doc->answer, " Consider moving %s back, as it costs %s a month more on %s.",
                      name_of(found, worst), format_money(doc->shown_in, -worst->realized_usd).text,
                      option_labels[worst->planned.to]);
    } else if (counts[MOVE_NOT_MADE] > 0) {
        buffer_printf(&doc->answer, " Making %s would save %s a month%s.",
                      found->count == 1 ? "it"
                                        : (counts[MOVE_NOT_MADE] == 1 ? "the one that is not made"
                                                                      : "those that are not made"),
                      format_money(doc->shown_in, found->promised_usd[MOVE_NOT_MADE]).text,
                      counts[MOVE_MADE] > 0 ? " more" : "");
    }
}

static void write_detail(table_writer *rows, const tracked_move *move)
{
    if (move->doubt == DOUBT_FEW_RUNS) {
        table_line(rows, ROW_DETAIL, "It has had %s there, and it takes three to tell.",
                   format_count((double)move->runs, "run").text);
    } else if (move->doubt == DOUBT_NO_RUNS) {
        table_line(rows, ROW_DETAIL,
                   "The bill has no recent run of a job with its id or its name.");
    } else if (move->doubt == DOUBT_UNSEEN) {
        table_line(rows, ROW_DETAIL,
                   "Databricks' bill cannot show this move. Check that vendor's own bill.");
    } else if (loses_money(move)) {
        table_line(rows, ROW_DETAIL, "It costs more than before the move.");
    } else if (move->state == MOVE_MADE && move->high_usd < move->planned.saving_usd - HALF_CENT) {
        table_line(rows, ROW_DETAIL, "It saves less than was promised.");
    }
}

static void write_move(table_writer *rows, const track_findings *found, const tracked_move *move)
{
    static const char *const states[MOVE_STATES][2] = {
        {"made", "made"}, {"not-made", "not made"}, {"too-early", "too early"}};
    const char *unless_made = move->state == MOVE_MADE ? NULL : "";
    table_text(rows, name_of(found, move));
    table_text(rows, option_ids[move->planned.from]);
    table_text_as(rows, option_ids[move->planned.to], option_labels[move->planned.to]);
    table_text_as(rows, states[move->state][0], states[move->state][1]);
    table_text(rows, move->made_day != NO_STEP ? format_day(move->made_day).text : NULL);
    table_number(rows, (double)move->runs);
    table_number_as(rows, move->planned.saving_usd, isnan(move->planned.saving_usd) ? "" : NULL);
    table_number_as(rows, move->realized_usd, unless_made);
    table_number_as(rows, move->low_usd, unless_made);
    table_number_as(rows, move->high_usd, unless_made);
    table_end_row(rows, ROW_PLAIN);
    write_detail(rows, move);
}

static void write_unplanned(table_writer *rows, const void *context)
{
    const track_findings *found = context;
    const size_t count = found->tracked.unplanned.count;
    const row_limit asked = found->report->rows;
    const row_limit usual = {smaller(asked.shown, UNPLANNED_SHOWN), asked.as_data};
    const size_t listed = table_listed(rows, count, asked.as_data == SIZE_MAX ? usual : asked);
    for (size_t i = 0; i < listed; i++) {
        write_move(rows, found, &found->tracked.unplanned.items[i]);
    }
    usage_write_footer(rows, listed, count);
}

static void write_moves(table_writer *rows, const void *context)
{
    const track_findings *found = context;
    const size_t listed = table_listed(rows, found->count, found->report->rows);
    for (size_t i = 0; i < listed; i++) {
        write_move(rows, found, &found->tracked.planned[i]);
    }
    if (found->counts[MOVE_MADE] > 0) {
        table_line(rows, ROW_FOOTER,
                   "Runs vary, so the true saving is between Low and High, with 95%% confidence.");
    }
    usage_write_footer(rows, listed, found->count);
}

static void release_findings(void *held)
{
    free(((track_findings *)held)->tracked.unplanned.items);
}

bool usage_report_track(document *doc, usage_report *report, tco_error *err)
{
    static const table_column columns[] = {
        {"Workload", .key = "workload"},
        {.key = "from"},
        {"Move to", "to", .is_sentence = true},
        {"State", .key = "state"},
        {"Since", "since", .shown = SHOWN_WITH_ROOM},
        {"Runs there", "runs", UNIT_NUMBER, .shown = SHOWN_WITH_ROOM},
        {"Promised", "promised_usd", .unit = UNIT_USD},
        {"Saved", "realized_usd", .unit = UNIT_USD},
        {"Low", "realized_low_usd", .unit = UNIT_USD},
        {"High", "realized_high_usd", .unit = UNIT_USD}};
    track_findings *found = document_hold(doc, sizeof *found, release_findings);
    if (found == NULL || !tracking_find(&found->tracked, report->plan, &report->billed)) {
        return fail_memory(err);
    }
    const tracked_move *moves = found->tracked.planned;
    found->report = report;
    found->plan = report->plan;
    found->count = report->plan->advised.move_count;
    add_up(found);
    add_answer(doc, found);
    buffer_puts(&doc->subject, "Savings a month, at the scenario's runs and prices");
    const double *promised = found->promised_usd;
    document_fact(doc, (doc_fact){"promised_usd", "Promised a month", UNIT_USD,
                                  promised[0] + promised[1] + promised[2], NULL});
    document_fact(doc,
                  (doc_fact){"realized_usd", "Saved a month", UNIT_USD, found->realized_usd, NULL});
    doc_chart *drawn =
        usage_bars(doc, "Savings a month (pale bars are promised)", UNIT_USD, "Saving", NULL);
    for (const tracked_move *move = moves; move < moves + smaller(found->count, USAGE_CHART_BARS);
         move++) {
        chart_put_point(drawn,
                        &(chart_point){name_of(found, move), 0, true, {move->planned.saving_usd}});
        if (move->state == MOVE_MADE) {
            chart_put_point(drawn, &(chart_point){"saved", .values = {move->realized_usd}});
        }
    }
    if (found->count == 0) {
        chart_put_point(drawn, &(chart_point){"No move", .values = {0}});
    }
    document_table(doc, &(doc_table){NULL, "moves", true,
                                     found->count > 0 ? SHOWN_ALWAYS : SHOWN_TO_NOBODY, columns,
                                     COUNT_OF(columns), write_moves, found});
    document_table(
        doc, &(doc_table){"Moves that the scenario did not recommend", "unplanned_moves", false,
                          found->tracked.unplanned.count > 0 ? SHOWN_ALWAYS : SHOWN_TO_NOBODY,
                          columns, COUNT_OF(columns), write_unplanned, found});
    return true;
}
