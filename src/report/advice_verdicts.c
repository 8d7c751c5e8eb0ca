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

static const char *const fit_meanings[COUNT_OF(fits)] = {
    [FIT_ALL_PURPOSE] = "all-purpose compute, for interactive work that needs its own cluster",
    [FIT_NOTEBOOKS] = "all-purpose compute or serverless notebooks, for interactive work",
    [FIT_WAREHOUSE] = "a serverless SQL warehouse, for SQL-only work",
    [FIT_JOB_COMPUTE] = "classic job compute, for work that serverless cannot run",
    [FIT_SERVERLESS] = "serverless jobs in standard mode",
    [FIT_SERVERLESS_PERFORMANCE] =
        "serverless in performance mode, as the sla leaves no time to start"};

static const label reasons[] = {[STAY_NOT] = {NULL, NULL},
                                [STAY_CHEAPEST] = {"cheapest", "best measured"},
                                [STAY_LATE] = {"late", "misses its sla"},
                                [STAY_NO_PAYBACK] = {"no-payback", "no payback"},
                                [STAY_SMALL] = {"small", "measure later"},
                                [STAY_OUT_OF_REACH] = {"out-of-reach", "no trial in reach"},
                                [STAY_UNPRICED] = {"unpriced", "no other priced"}};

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

static void write_trials(const workload_verdict *of, buffer *text)
{
    if (of->call == VERDICT_MEASURE && of->trial_count == 0) {
        buffer_puts(text, "Today's cost is itself assumed; give serverless_dbus.");
    }
    for (const trial *next = of->trials; next < of->trials + of->trial_count; next++) {
        buffer_printf(text, "%s%s ", next == of->trials ? "To win: " : ", ",
                      option_ids[next->option]);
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
    table_text(grid, scenario_name(&found->source, of->row));
    table_text(grid, verdicts[of->call].id);
    table_text(grid, option_ids[scenario_current(&found->source, of->row)]);
    table_usd(grid, of->yearly_usd, largest_usd);
    table_text(grid, option);
    table_text(grid, reasons[of->reason].id);
    buffer_puts(page_scratch(to), of->call == VERDICT_MEASURE ? "try " : "");
    buffer_puts(&to->scratch, option != NULL ? option : reasons[of->reason].words);
    table_text(grid, buffer_text(&to->scratch));
    table_usd(grid, of->saved_yearly_usd, largest_usd);
    write_payback(grid, of->payback);
    table_count(grid,
                of->call == VERDICT_MEASURE && of->trial_count > 0 ? of->trials->speedup : NAN);
    table_text(grid, prose ? fits[of->fit].words : fits[of->fit].id);
    buffer *text = page_scratch(to);
    if (to->format == FORMAT_JSON) {
        write_trials_json(&to->json, of);
    } else if (!prose || of->call == VERDICT_MEASURE) {
        write_trials(of, text);
    }
    table_text(grid, buffer_text(text));
    table_end_row(grid, STYLE_PLAIN, NAN);
    if (text->length > 0) {
        table_detail(grid, buffer_text(text));
    }
}

static void explain_verdicts(page *to, const advice *found, const bool *fits_shown)
{
    if (found->verdict_counts[VERDICT_MEASURE] > 0) {
        page_note(
            to,
            "To win: the speed-up over today, and the runtime, at which an option that is not "
            "measured ties with the best that is, before migration. Below 1x it may be slower.");
    }
    buffer *text = page_scratch(to);
    buffer_puts(
        text, "Fits: the Databricks compute that suits its uses, which need not be the cheapest.");
    for (size_t fit = 0; fit < COUNT_OF(fits); fit++) {
        if (fits_shown[fit]) {
            buffer_printf(text, " \"%s\" is %s.", fits[fit].words, fit_meanings[fit]);
        }
    }
    page_bullet(to, buffer_text(text));
}

void report_verdicts(page *to, const advice_report *report)
{
    const advice *found = report->found;
    const size_t *counts = found->verdict_counts;
    const uint32_t of_moves = counts[VERDICT_MOVE] > 0 ? IN_ALL : IN_DATA;
    const table_column columns[] = {{"Workload", "workload", ALIGN_CUT, IN_ALL},
                                    {"Verdict", "verdict", ALIGN_LEFT, IN_FILES},
                                    {NULL, "current", ALIGN_LEFT, IN_DATA},
                                    {"A year", "current_yearly_usd", ALIGN_RIGHT, IN_ALL},
                                    {NULL, "option", ALIGN_LEFT, IN_DATA},
                                    {NULL, "reason", ALIGN_LEFT, IN_DATA},
                                    {"Where, or why", NULL, ALIGN_CUT, IN_PROSE},
                                    {"Saves", "saving_yearly_usd", ALIGN_RIGHT, of_moves},
                                    {"Payback", "payback_month", ALIGN_LEFT, of_moves},
                                    {NULL, "needed_speedup", ALIGN_RIGHT, IN_DATA},
                                    {"Fits", "fit", ALIGN_LEFT, IN_ALL},
                                    {"Trials", "trials", ALIGN_LEFT, IN_CSV | IN_MARKDOWN}};
    bool fits_shown[COUNT_OF(fits)] = {false};
    table grid;
    table_begin_list(&grid, to, "workloads", columns, COUNT_OF(columns));
    const workload_verdict *first = found->verdicts;
    for (verdict call = 0; call < VERDICT_COUNT; first += counts[call++]) {
        if (counts[call] > 0) {
            buffer_printf(page_scratch(to), "%s: %s", verdicts[call].title,
                          format_count((double)counts[call], "workload").text);
            table_section(&grid, buffer_text(&to->scratch));
        }
        for (size_t i = 0; i < smaller(counts[call], report->top); i++) {
            /* Whole dollars leave room for names, unless all is small. */
            write_verdict_row(&grid, found, &first[i], 100 * found->base->today.yearly_usd);
            fits_shown[first[i].fit] = true;
        }
    }
    table_end(&grid);
    page_gap(to);
    for (verdict call = 0; call < VERDICT_COUNT; call++) {
        if (counts[call] > report->top) {
            page_note(to, "%s lists %zu of %s; --top 0 lists all.", verdicts[call].title,
                      report->top, format_count((double)counts[call], "workload").text);
        }
    }
    explain_verdicts(to, found, fits_shown);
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
