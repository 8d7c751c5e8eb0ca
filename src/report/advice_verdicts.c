/* What to do about each workload, and when the moves pay back. */
#include "base/order.h"
#include "report/advice_report.h"
#include "report/table.h"

static const struct {
    const char *id, *title;
} verdicts[VERDICT_COUNT] = {{"move", "Move"}, {"measure", "Measure first"}, {"stay", "Stay"}};

typedef struct {
    const char *id, *words;
} label;

static const label fits[] = {
    [FIT_ALL_PURPOSE] = {"all-purpose", "all-purpose"},
    [FIT_NOTEBOOKS] = {"all-purpose-or-serverless-notebooks", "notebooks"},
    [FIT_WAREHOUSE] = {"serverless-warehouse", "warehouse"},
    [FIT_JOB_COMPUTE] = {"classic-job-compute", "job cluster"},
    [FIT_SERVERLESS] = {"serverless-standard", "serverless"},
    [FIT_SERVERLESS_PERFORMANCE] = {"serverless-performance", "performance"}};

static const char *const fit_meanings[FIT_COUNT] = {
    [FIT_ALL_PURPOSE] = "all-purpose compute",
    [FIT_NOTEBOOKS] = "all-purpose compute or serverless notebooks",
    [FIT_WAREHOUSE] = "a serverless SQL warehouse",
    [FIT_JOB_COMPUTE] = "classic job compute",
    [FIT_SERVERLESS] = "serverless jobs in standard mode",
    [FIT_SERVERLESS_PERFORMANCE] = "serverless jobs in performance mode"};

static const label reasons[STAY_REASON_COUNT] = {
    [STAY_CHEAPEST] = {"cheapest", "cheapest measured"},
    [STAY_LATE] = {"late", "misses its sla"},
    [STAY_NO_PAYBACK] = {"no-payback", "no payback"},
    [STAY_SMALL] = {"small", "too small to try yet"},
    [STAY_OUT_OF_REACH] = {"out-of-reach", "no trial in reach"},
    [STAY_UNPRICED] = {"unpriced", "too little known"}};

static void write_payback(table *grid, const migration *of)
{
    const double month = of != NULL ? of->payback_month : NAN;
    if (page_is_prose(grid->to) && of != NULL && isnan(month)) {
        table_text(grid, "never");
    } else if (page_is_prose(grid->to) && of != NULL) {
        table_text(grid, format_month(month).text);
    } else {
        table_count(grid, month);
    }
}

void write_verdict_counts(const advice *found, buffer *text)
{
    const size_t *counts = found->verdict_counts;
    buffer_printf(text, "Workloads: %s to move, %s to measure first, %s to stay.",
                  format_number((double)counts[VERDICT_MOVE], 7).text,
                  format_number((double)counts[VERDICT_MEASURE], 7).text,
                  format_number((double)counts[VERDICT_STAY], 7).text);
}

/* A move's saving may not be its option's doing: one that is not measured may cost less still, at
 * today's speed. A platform of one's own nearly always seems to, so it does not count. */
static bool shows_trials(const workload_verdict *of)
{
    bool rivalled = false;
    for (const trial *next = of->trials; next < of->trials + of->trial_count; next++) {
        rivalled = rivalled || (next->speedup <= 1 && !option_is(next->option, TRAIT_SELF_RUN));
    }
    return of->call == VERDICT_MEASURE || (of->call == VERDICT_MOVE && rivalled);
}

void write_trials(const workload_verdict *of, buffer *text)
{
    if (of->unsettled != OPTION_NONE) {
        buffer_printf(text, "Its runs on %s look cheaper, but do not settle it.%s",
                      option_ids[of->unsettled], of->trial_count > 0 ? " " : "");
    } else if (of->call == VERDICT_MEASURE && of->trial_count == 0) {
        buffer_puts(text, "Today's cost is itself assumed; give serverless_dbus.");
    }
    const char *lead =
        of->call == VERDICT_MOVE ? "Not tried, and may do better. To win: " : "To win: ";
    for (const trial *next = of->trials; next < of->trials + of->trial_count; next++) {
        buffer_printf(text, "%s%s ", next == of->trials ? lead : ", ", option_ids[next->option]);
        if (!isnan(next->dbus_per_run)) {
            buffer_printf(text, "under %s DBU a run", format_number(next->dbus_per_run, 3).text);
        } else if (isnan(next->runtime_hours)) {
            buffer_printf(text, "%sx", format_fixed(next->speedup, 2).text);
        } else {
            buffer_printf(text, "%sx (%s)", format_fixed(next->speedup, 2).text,
                          format_duration(next->runtime_hours).text);
        }
    }
}

static void write_trials_json(json_writer *json, const workload_verdict *of)
{
    json_begin_array(json, "trials", JSON_COMPACT);
    for (const trial *next = of->trials; next < of->trials + of->trial_count; next++) {
        json_begin_object(json, NULL, JSON_COMPACT);
        json_string(json, "option", option_ids[next->option]);
        json_number(json, "speedup", next->speedup);
        json_number(json, "runtime_hours", next->runtime_hours);
        json_number(json, "dbus_per_run", next->dbus_per_run);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_verdict_row(table *grid, const advice *found, const workload_verdict *of,
                              double largest_usd)
{
    page *to = grid->to;
    const bool prose = page_is_prose(to);
    const char *option = option_ids[of->option];
    const char *current = option_ids[scenario_current(&found->source, of->row)];
    table_text(grid, scenario_name(&found->source, of->row));
    table_text(grid, verdicts[of->call].id);
    table_text(grid, current);
    table_usd(grid, of->yearly_usd, largest_usd);
    table_text(grid, option);
    table_text(grid, reasons[of->reason].id);
    if (of->call == VERDICT_STAY) {
        buffer_puts(page_scratch(to), reasons[of->reason].words);
    } else if (of->call == VERDICT_MOVE) {
        buffer_printf(page_scratch(to), "%s to %s", current, option);
    } else {
        buffer_printf(page_scratch(to), "on %s", current);
    }
    table_text(grid, buffer_text(&to->scratch));
    table_usd(grid, of->saved_yearly_usd, largest_usd);
    write_payback(grid, of->payback);
    table_count(grid, of->call == VERDICT_MEASURE ? of->least_speedup : NAN);
    table_text(grid, prose ? fits[of->fit].words : fits[of->fit].id);
    buffer *text = page_scratch(to);
    if (to->format == FORMAT_JSON) {
        write_trials_json(&to->json, of);
    } else if (!prose || shows_trials(of)) {
        write_trials(of, text);
    }
    table_text(grid, buffer_text(text));
    table_text(grid, option_ids[of->unsettled]);
    table_end_row(grid, STYLE_PLAIN, NAN);
    if (text->length > 0) {
        table_detail(grid, buffer_text(text));
    }
}

/* Trials on a platform of one's own look the easiest, as running it is not in them. */
void explain_trials(const advice *found, buffer *text)
{
    option_set tried = 0;
    for (const workload_verdict *next = found->verdicts; next < found->verdicts + found->base->rows;
         next++) {
        for (uint32_t i = 0; shows_trials(next) && i < next->trial_count; i++) {
            tried |= 1U << (uint32_t)next->trials[i].option;
        }
    }
    if (tried == 0) {
        return;
    }
    buffer_puts(text, "To win: the speed-up over today, and the runtime, at which a trial breaks "
                      "even, before any cost of moving. Below 1x it may be slower.");
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (option_in(tried, option) && option_is(option, TRAIT_SELF_RUN)) {
            buffer_printf(text, " You would run %s yourself, which its figure leaves out.",
                          option_ids[option]);
        }
    }
}

static void count_reasons(table *grid, const advice *found)
{
    size_t counts[STAY_REASON_COUNT] = {0};
    for (size_t i = 0; i < found->base->rows; i++) {
        counts[found->verdicts[i].reason]++;
    }
    buffer *text = page_scratch(grid->to);
    for (stay_reason reason = STAY_NOT + 1; reason < STAY_REASON_COUNT; reason++) {
        if (counts[reason] > 0) {
            buffer_printf(text, "%s%s %s", text->length > 0 ? "; " : "In all: ",
                          format_number((double)counts[reason], 7).text, reasons[reason].words);
        }
    }
    table_detail(grid, buffer_text(text));
}

static void count_fits(page *to, const advice *found)
{
    size_t counts[FIT_COUNT] = {0};
    for (size_t i = 0; i < found->base->rows; i++) {
        counts[found->verdicts[i].fit]++;
    }
    buffer *text = page_scratch(to);
    for (compute_fit fit = 0; fit < FIT_COUNT; fit++) {
        if (counts[fit] > 0) {
            buffer_printf(text, "%s%s for %s",
                          text->length > 0 ? "; " : "What fits their uses, whatever it costs: ",
                          fit_meanings[fit], format_number((double)counts[fit], 7).text);
        }
    }
    buffer_puts(text, ". --workloads has each one's.");
    page_bullet(to, buffer_text(text));
}

void report_verdicts(page *to, const advice_report *report)
{
    const advice *found = report->found;
    const size_t *counts = found->verdict_counts;
    const uint32_t of_moves = counts[VERDICT_MOVE] > 0 ? IN_ALL : IN_DATA;
    const table_column columns[] = {
        {"Workload", "workload", ALIGN_CUT, IN_ALL},
        {"Verdict", "verdict", ALIGN_LEFT, IN_FILES},
        {NULL, "current", ALIGN_LEFT, IN_DATA},
        {"A year", "current_yearly_usd", ALIGN_RIGHT, IN_ALL},
        {NULL, "option", ALIGN_LEFT, IN_DATA},
        {NULL, "reason", ALIGN_LEFT, IN_DATA},
        {"Where, or why", NULL, ALIGN_CUT, IN_PROSE},
        {"Saves", "saving_yearly_usd", ALIGN_RIGHT, of_moves},
        {"Payback", "payback_month", ALIGN_LEFT, of_moves},
        {NULL, "needed_speedup", ALIGN_RIGHT, IN_DATA},
        {"Fits", "fit", ALIGN_LEFT, report->by_workload ? IN_ALL : IN_FILES},
        {"Trials", "trials", ALIGN_LEFT, IN_CSV | IN_MARKDOWN},
        {NULL, "unsettled", ALIGN_LEFT, IN_DATA}};
    const size_t tops[VERDICT_COUNT] = {report->top, report->top, report->top_stay};
    bool cut = false;
    table grid;
    table_begin_list(&grid, to, "workloads", columns, COUNT_OF(columns));
    const workload_verdict *first = found->verdicts;
    for (verdict call = 0; call < VERDICT_COUNT; first += counts[call++]) {
        if (counts[call] > 0) {
            buffer_printf(page_scratch(to), "%s: %s", verdicts[call].title,
                          format_count((double)counts[call], "workload").text);
            table_section(&grid, buffer_text(&to->scratch));
        }
        for (size_t i = 0; i < smaller(counts[call], tops[call]); i++) {
            /* Whole dollars leave room for names, unless all is small. */
            write_verdict_row(&grid, found, &first[i], 100 * found->base->today.yearly_usd);
        }
        cut = cut || counts[call] > tops[call];
    }
    if (counts[VERDICT_STAY] > report->top_stay) {
        count_reasons(&grid, found);
    }
    table_end(&grid);
    page_gap(to);
    if (cut) {
        page_note(to, "This lists the largest of each kind; --top 0 lists all.");
    }
    explain_trials(found, page_scratch(to));
    if (to->scratch.length > 0) {
        page_bullet(to, buffer_text(&to->scratch));
    }
    count_fits(to, found);
}

static const char *standing_of(const migration *of)
{
    return of->assumed ? "assumed" : (of->advised ? "advised" : "rejected");
}

void report_migrations(page *to, const advice *found)
{
    static const table_column columns[] = {{"Moves to", "option", ALIGN_CUT, IN_ALL},
                                           {"Status", "status", ALIGN_LEFT, IN_ALL},
                                           {"Workloads", "workloads", ALIGN_RIGHT, IN_ALL},
                                           {"A year", "saving_yearly_usd", ALIGN_RIGHT, IN_ALL},
                                           {"Once", "one_time_usd", ALIGN_RIGHT, IN_ALL},
                                           {"Net", "plan_saving_usd", ALIGN_RIGHT, IN_ALL},
                                           {"Payback", "payback_month", ALIGN_LEFT, IN_ALL}};
    if (found->migration_count == 0 && page_is_prose(to)) {
        return;
    }
    const double largest_usd = 100 * found->base->today.yearly_usd;
    bool assumed = false;
    bool rejected = false;
    page_gap(to);
    table grid;
    table_begin_list(&grid, to, "migrations", columns, COUNT_OF(columns));
    for (const migration *next = found->migrations;
         next < found->migrations + found->migration_count; next++) {
        table_text(&grid, option_ids[next->option]);
        table_text(&grid, standing_of(next));
        table_count(&grid, (double)next->workloads);
        table_usd(&grid, next->yearly_usd, largest_usd);
        table_usd(&grid, next->one_time_usd, largest_usd);
        table_usd(&grid, next->plan_saved_usd, largest_usd);
        write_payback(&grid, next);
        table_end_row(&grid, next->advised ? STYLE_PLAIN : STYLE_FAINT, NAN);
        assumed = assumed || next->assumed;
        rejected = rejected || (!next->assumed && !next->advised);
    }
    table_end(&grid);
    page_gap(to);
    if (found->migration_count > 0) {
        page_note(
            to,
            "Net: saved over the plan's %s, after plan.migration and any commit, if only "
            "these move.%s%s",
            format_count(floor(resolved_at(&found->base->priced.inputs, KEY_PLAN_MONTHS, 0)),
                         "month")
                .text,
            rejected ? " Rejected: they do better without it." : "",
            assumed
                ? " Assumed: those to measure first that would save there at the assumed runtime."
                : "");
    }
}
