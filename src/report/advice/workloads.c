/* What to do about each workload, what its trials must show, and when the moves pay back. */
#include "report/advice/parts.h"

/* clang-format off */
static const struct {
    const char *id, *title, *counted;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_MOVE] = {"move", "Move to ", "to move"},
    [VERDICT_DEPENDS] = {"depends", "Undecided on ", "undecided"},
    [VERDICT_MEASURE] = {"measure", "Measure first", "to measure first"},
    [VERDICT_STAY] = {"stay", "Stay: ", "to stay"}};

static const struct {
    const char *id, *words;
} reasons[STAY_REASON_COUNT] = {
    [STAY_CHEAPEST] = {"cheapest", "no measured saving"},
    [STAY_LATE] = {"late", "it misses its SLA, and no cheaper option is known to meet it"},
    [STAY_NO_PAYBACK] = {"no-payback", "moving does not pay back"},
    [STAY_SMALL] = {"small", "too small to try yet"},
    [STAY_OUT_OF_REACH] = {"out-of-reach", "no trial is likely to win"},
    [STAY_UNPRICED] = {"unpriced", "no other option can be priced"}};

static const char *const fit_ids[FIT_COUNT] = {
    [FIT_ALL_PURPOSE] = "all-purpose",
    [FIT_NOTEBOOKS] = "all-purpose-or-serverless-notebooks",
    [FIT_WAREHOUSE] = "serverless-warehouse",
    [FIT_JOB_COMPUTE] = "classic-job-compute",
    [FIT_SERVERLESS] = "serverless-standard",
    [FIT_SERVERLESS_PERFORMANCE] = "serverless-performance"};
/* clang-format on */

void advice_write_counts(const advice *found, buffer *text)
{
    const char *before = "Workloads:";
    for (verdict_kind kind = 0; kind < VERDICT_COUNT; kind++) {
        if (found->verdict_counts[kind] > 0) {
            buffer_printf(text, "%s %s %s", before,
                          format_number((double)found->verdict_counts[kind], 1).text,
                          verdicts[kind].counted);
            before = ",";
        }
    }
    buffer_putc(text, '.');
}

void advice_write_next_step(const currency *shown_in, const workload_verdict *of, buffer *text)
{
    if (of->verdict == VERDICT_DEPENDS) {
        buffer_printf(text, "A move to %s is undecided. ", option_labels[of->open_option]);
        advice_write_move_condition(of, text);
    } else if (of->is_unmeasured_today) {
        advice_begin_sentence(text);
        buffer_puts(text, "Today's cost is not measured. Give its runtime or, on serverless, the "
                          "DBUs of a run.");
    }
    for (const trial_limit *next = of->trials; next < of->trials + of->trial_count; next++) {
        advice_begin_sentence(text);
        buffer_puts(text, option_labels[next->option]);
        buffer_puts(text, of->verdict == VERDICT_MOVE ? " saves more if " : " saves money if ");
        buffer_puts(text, isnan(next->cluster_usd_per_run)
                              ? "a run takes under "
                              : "a run takes no longer, and its whole cluster costs under ");
        buffer_puts(text, run_limit_text(shown_in, run_limit_of_trial(next)).text);
        buffer_putc(text, '.');
    }
}

void advice_write_trial_odds(const advice *found, size_t row, const trial_limit *of, buffer *text)
{
    const published_range tests = advice_published(found, row, of);
    if (tests.count == 0) {
        return;
    }
    published_write(&tests, of->speedup, text);
    const size_t runs = advice_trial_runs(found, row, of);
    if (runs > 0) {
        buffer_printf(text, " Allow %zu runs.", runs);
    } else {
        buffer_printf(
            text, " A typical result would be so near the limit that %d runs could not settle it.",
            MOST_TRIAL_RUNS);
    }
}

/* Trials on a platform of one's own look the easiest, as running it is not in them. */
void advice_write_trial_caveat(const advice *found, buffer *text)
{
    option_set tried = 0;
    for (size_t row = 0; row < found->base->rows; row++) {
        const workload_verdict *of = &found->verdicts[row];
        for (uint32_t i = 0; i < of->trial_count; i++) {
            tried |= 1U << (uint32_t)of->trials[i].option;
        }
    }
    if (tried != 0) {
        buffer_printf(text, "The limits for trials leave out the cost of moving%s.",
                      (tried & options_with(TRAIT_SELF_RUN)) != 0 ? " and of running Spark yourself"
                                                                  : "");
    }
}

typedef struct {
    const advice *found;
    const workload_verdict *of;
} listed_verdict;

static void write_json_members(json_writer *json, const void *context)
{
    const listed_verdict *listed = context;
    const workload_verdict *of = listed->of;
    json_begin_array(json, "trials", JSON_COMPACT);
    for (const trial_limit *next = of->trials; next < of->trials + of->trial_count; next++) {
        json_begin_object(json, NULL, JSON_COMPACT);
        json_string(json, "option", option_ids[next->option]);
        json_number(json, "speedup", next->speedup);
        json_number(json, "runtime_hours", next->runtime_hours);
        json_number(json, "dbus_per_run", next->dbus_per_run);
        if (!isnan(next->cluster_usd_per_run)) {
            json_number(json, "cluster_usd_per_run", next->cluster_usd_per_run);
            json_number(json, "cluster_usd_per_hour",
                        next->cluster_usd_per_run / next->runtime_hours);
        }
        const published_range tests = advice_published(listed->found, of->row, next);
        const size_t runs = advice_trial_runs(listed->found, of->row, next);
        published_write_json(&tests, json);
        json_number(json, "likely_saving_yearly_usd", next->likely_yearly_usd);
        json_number(json, "runs", runs > 0 ? (double)runs : NAN);
        json_end_object(json);
    }
    json_end_array(json);
    if (of->why != NULL) {
        advice_write_move_depends(of, json);
    }
}

static void add_advice_cell(table_writer *rows, const workload_verdict *of)
{
    const option_id to = of->verdict == VERDICT_MOVE ? of->option : of->open_option;
    const char *rest = of->verdict == VERDICT_STAY ? reasons[of->reason].words : "";
    table_textf(rows, "%s%s", verdicts[of->verdict].title,
                to != OPTION_NONE && of->verdict < VERDICT_MEASURE ? option_labels[to] : rest);
}

static void write_workload(table_writer *rows, const advice *found, const workload_verdict *of)
{
    const option_id current = scenario_current(&found->source, of->row);
    table_text(rows, scenario_name(&found->source, of->row));
    table_text(rows, verdicts[of->verdict].id);
    table_text_as(rows, option_ids[current], option_labels[current]);
    table_number(rows, of->yearly_usd);
    table_text(rows, option_ids[of->option]);
    table_text(rows, reasons[of->reason].id);
    const bool is_for_people = table_wants_cell(rows);
    add_advice_cell(rows, of);
    table_number(rows, of->saved_yearly_usd);
    table_number(rows, of->payback != NULL ? of->payback->payback_month : NAN);
    table_number(rows, of->verdict == VERDICT_MEASURE ? of->least_speedup : NAN);
    table_text(rows, fit_ids[of->fit]);
    buffer *text = table_scratch(rows);
    if (table_wants_cell(rows)) {
        advice_write_next_step(table_currency(rows), of, text);
    }
    table_text(rows, buffer_text(text));
    table_text(rows, option_ids[of->open_option]);
    advice_add_doubt_cells(rows, of->why);
    const listed_verdict listed = {found, of};
    table_nest(rows, write_json_members, &listed);
    table_end_row(rows, ROW_PLAIN);
    if (is_for_people && of->verdict == VERDICT_DEPENDS) {
        text = table_scratch(rows);
        advice_write_move_condition(of, text);
        table_line(rows, ROW_DETAIL, "%s", buffer_text(text));
    }
}

static void write_workloads(table_writer *rows, const void *context)
{
    const advice_report *report = context;
    const advice *found = &report->found;
    bool is_cut = false;
    for (verdict_kind kind = 0; kind < VERDICT_COUNT; kind++) {
        const workload_verdict *first = advice_verdicts(found, kind);
        const size_t listed = table_listed(rows, found->verdict_counts[kind], report->top);
        is_cut = is_cut || listed < found->verdict_counts[kind];
        for (const workload_verdict *next = first; next < first + listed; next++) {
            write_workload(rows, found, next);
        }
    }
    if (is_cut) {
        buffer *text = table_scratch(rows);
        advice_write_counts(found, text);
        table_line(rows, ROW_FOOTER, "These are the largest of each kind. %s", buffer_text(text));
    }
}

static void write_trials(table_writer *rows, const void *context)
{
    const advice_report *report = context;
    const advice *found = &report->found;
    for (verdict_kind kind = 0; kind < VERDICT_COUNT; kind++) {
        const workload_verdict *first = advice_verdicts(found, kind);
        const bool is_wanted = report->by_workload || kind == VERDICT_MEASURE;
        const size_t count = is_wanted ? found->verdict_counts[kind] : 0;
        const workload_verdict *end = first + table_listed(rows, count, report->top);
        for (const workload_verdict *of = first; of < end; of++) {
            for (uint32_t i = 0; i < of->trial_count; i++) {
                table_text(rows, scenario_name(&found->source, of->row));
                table_text(rows, option_labels[of->trials[i].option]);
                run_limit_add_cells(rows, run_limit_of_trial(&of->trials[i]));
                buffer *text = table_scratch(rows);
                advice_write_trial_odds(found, of->row, &of->trials[i], text);
                table_text(rows, buffer_text(text));
                table_end_row(rows, ROW_PLAIN);
            }
        }
    }
}

static void write_migration(table_writer *rows, const advice *found, const destination *of)
{
    const key_id once = plan_migration_key(of->option, MIGRATION_ONE_TIME);
    const char *refusal = of->pays_back.is.answer == CLAIM_DEPENDS ? "depends" : "rejected";
    table_text_as(rows, option_ids[of->option], option_labels[of->option]);
    table_text(rows, of->is_advised ? "advised" : refusal);
    table_number(rows, (double)of->workloads);
    table_number(rows, MONTHS_PER_YEAR * of->saving_usd);
    table_number(rows, resolved_at(&found->base->priced.inputs, once, 0));
    table_number(rows, of->plan_saving_usd);
    table_number_as(rows, of->payback_month, isnan(of->payback_month) ? "never" : NULL);
    table_end_row(rows, of->is_advised ? ROW_PLAIN : ROW_UNSURE);
}

static void write_migrations(table_writer *rows, const void *context)
{
    const advice *found = context;
    const recommendation *advised = &found->base->advised;
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < advised->destination_count; i++) {
            if (advised->destinations[i].is_advised == (pass == 0)) {
                write_migration(rows, found, &advised->destinations[i]);
            }
        }
    }
    table_line(rows, ROW_FOOTER,
               "The plan is %s long, and counts the cost of moving and any commit. A move is "
               "rejected if the plan costs less without it.",
               format_count(advice_plan_months(found), "month").text);
}

static void add_migrations(document *doc, const advice *found, visibility shown)
{
    static const table_column columns[] = {
        {"Moves to", "option", .unit = UNIT_TEXT, .is_sentence = true},
        {"Status", "status", .unit = UNIT_TEXT},
        {"Workloads", "workloads", .unit = UNIT_NUMBER, .shown = SHOWN_WITH_ROOM},
        {"Saves a year", "saving_yearly_usd", .unit = UNIT_USD},
        {"Cost to move", "one_time_usd", .unit = UNIT_USD},
        {"Saves in plan", "plan_saving_usd", .unit = UNIT_USD},
        {"Pays back", "payback_month", .unit = UNIT_MONTH}};
    const recommendation *advised = &found->base->advised;
    bool pays_at_once = true;
    for (size_t i = 0; i < advised->destination_count; i++) {
        const destination *to = &advised->destinations[i];
        pays_at_once = pays_at_once && to->is_advised && to->payback_month == 1;
    }
    document_table(doc, &(doc_table){"Whether moving pays back", "migrations",
                                     .shown = pays_at_once ? SHOWN_TO_NOBODY : shown,
                                     .columns = columns, .column_count = COUNT_OF(columns),
                                     .write_rows = write_migrations, .context = found});
}

void advice_add_workloads(document *doc, const advice_report *report)
{
    static const table_column columns[] = {
        {"Workload", "workload", .unit = UNIT_TEXT},
        {NULL, "verdict", .unit = UNIT_TEXT},
        {"Runs on", "current", .unit = UNIT_TEXT, .is_sentence = true},
        {"Costs a year", "current_yearly_usd", .unit = UNIT_USD},
        {NULL, "option", .unit = UNIT_TEXT},
        {NULL, "reason", .unit = UNIT_TEXT},
        {"Advice", NULL, .unit = UNIT_TEXT, .is_sentence = true},
        {"Saves a year", "saving_yearly_usd", .unit = UNIT_USD, .shown = SHOWN_WITH_ROOM},
        {NULL, "payback_month", .unit = UNIT_MONTH},
        {NULL, "needed_speedup", .unit = UNIT_FACTOR},
        {NULL, "fit", .unit = UNIT_TEXT},
        {NULL, "trials", .unit = UNIT_TEXT, .is_flat = true},
        {NULL, "unsettled", .unit = UNIT_TEXT},
        {NULL, "depends_on", .unit = UNIT_TEXT, .is_flat = true},
        {NULL, "flips_at", .unit = UNIT_NUMBER, .is_flat = true}};
    static const table_column trial_columns[] = {
        {"Workload", NULL, .unit = UNIT_TEXT},
        {"Option", NULL, .unit = UNIT_TEXT, .is_sentence = true},
        {"Wins if a run is", NULL, .unit = UNIT_TEXT, .is_sentence = true},
        {"Runtime today", NULL, .unit = UNIT_HOURS},
        {"What others found", NULL, .unit = UNIT_TEXT, .is_sentence = true,
         .shown = SHOWN_WITH_ROOM}};
    const advice *found = &report->found;
    const visibility shown = report->by_workload ? SHOWN_ALWAYS : SHOWN_WITH_ROOM;
    /* Without a saving or anything to try, why each workload stays is all that there is to say. */
    const bool all_stay = found->verdict_counts[VERDICT_STAY] == found->base->rows;
    const bool is_alone = all_stay && found->savings.count == 0;
    document_table(doc, &(doc_table){report->by_workload || is_alone ? NULL : "Workloads",
                                     "workloads", .is_main = report->by_workload,
                                     .shown = is_alone ? SHOWN_ALWAYS : shown, .columns = columns,
                                     .column_count = COUNT_OF(columns),
                                     .write_rows = write_workloads, .context = report});
    document_table(doc,
                   &(doc_table){"What a trial must show", .shown = shown, .columns = trial_columns,
                                .column_count = COUNT_OF(trial_columns), .write_rows = write_trials,
                                .context = report});
    add_migrations(doc, found, shown);
}
