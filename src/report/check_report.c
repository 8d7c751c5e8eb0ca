#include <string.h>

#include "report/check_report.h"
#include "scenario/marks.h"

#include <string.h>

#include "report/document.h"
#include "report/table.h"

static const struct {
    const char *id, *label, *unit;
    measure measure;
} kinds[LIMIT_COUNT] = {
    [LIMIT_BUDGET] = {"budget", "Monthly cost", "USD", MEASURE_USD},
    [LIMIT_RUN_COST] = {"max-run-cost", "Cost of a run", "USD", MEASURE_USD},
    [LIMIT_DBU_RATE] = {"max-dbu-per-hour", "DBUs an hour", "DBU/h", MEASURE_COUNT},
    [LIMIT_SLA] = {"sla", "Runtime", "h", MEASURE_DURATION}};

typedef struct {
    const check_outcome *found;
    bool passed;
} check_page;

void check_write_verdict(const check_outcome *found, bool passed, buffer *text)
{
    buffer_printf(text, "%s: %s breach%s", passed ? "Passed" : "Failed",
                  found->breached > 0 ? format_number((double)found->breached, 1).text : "no",
                  found->breached > 1 ? "es" : "");
    if (found->untested > 0) {
        buffer_printf(text, ", %s %s could not be made", found->breached > 0 ? "and" : "but",
                      format_count((double)found->untested, "test").text);
    }
}

static short_text format_amount(limit_kind kind, double amount)
{
    if (kinds[kind].measure != MEASURE_USD) {
        return amount_format(amount, kinds[kind].measure);
    }
    return format_usd_like(amount, 0);
}

/* A breach never looks equal to its limit. */
static void write_amount(table *grid, limit_kind kind, double amount, double other)
{
    short_text shown = {""};
    if (!isnan(amount)) {
        shown = format_amount(kind, amount);
    }
    if (amount > other * (1 + SAME_COST) && kind != LIMIT_BUDGET &&
        strcmp(shown.text, format_amount(kind, other).text) == 0) {
        shown = kind == LIMIT_RUN_COST ? format_price(amount)
                                       : amount_text(amount, kinds[kind].measure);
    }
    table_number(grid, amount, shown);
}

static void write_limits(page *to, const check_outcome *found)
{
    static const table_column columns[] = {{NULL, "limit", ALIGN_LEFT, IN_JSON},
                                           {"Limit", NULL, ALIGN_LEFT, IN_PROSE},
                                           {NULL, "unit", ALIGN_LEFT, IN_JSON},
                                           {"At most", "most", ALIGN_RIGHT, IN_ALL},
                                           {"Highest", "highest", ALIGN_RIGHT, IN_ALL},
                                           {"Tested", "tested", ALIGN_RIGHT, IN_ALL},
                                           {"Breached", "breached", ALIGN_RIGHT, IN_ALL},
                                           {"Untested", "untested", ALIGN_RIGHT, IN_ALL}};
    table grid;
    page_gap(to);
    table_begin_list(&grid, to, "limits", columns, COUNT_OF(columns));
    for (limit_kind kind = 0; kind < LIMIT_COUNT; kind++) {
        const limit_tally *limit = &found->limits[kind];
        if (!limit_applies(limit)) {
            continue;
        }
        table_text(&grid, kinds[kind].id);
        table_text(&grid, kinds[kind].label);
        table_text(&grid, kinds[kind].unit);
        if (kind == LIMIT_SLA && page_is_prose(to)) {
            table_text(&grid, "its sla");
        } else {
            write_amount(&grid, kind, limit->most, NAN);
        }
        write_amount(&grid, kind, limit->highest, limit->most);
        table_count(&grid, (double)limit->tested);
        table_count(&grid, (double)limit->breached);
        table_count(&grid, (double)limit->untested);
        table_end_row(&grid, limit->breached > 0 ? STYLE_STRONG : STYLE_PLAIN, NAN);
    }
    table_end(&grid);
}

static void write_findings(page *to, const check_outcome *found)
{
    static const table_column columns[] = {
        {"Result", "result", ALIGN_LEFT, IN_ALL}, {NULL, "limit", ALIGN_LEFT, IN_DATA},
        {"Limit", NULL, ALIGN_LEFT, IN_PROSE},    {"Workload", "workload", ALIGN_CUT, IN_ALL},
        {"Value", "value", ALIGN_RIGHT, IN_ALL},  {"At most", "most", ALIGN_RIGHT, IN_ALL},
        {NULL, "unit", ALIGN_LEFT, IN_DATA},      {"Why", "reason", ALIGN_LEFT, IN_FILES}};
    const scenario *source = found->result->priced.inputs.source;
    const char *everything = page_is_prose(to) ? "(all)" : NULL;
    table grid;
    page_gap(to);
    table_begin_list(&grid, to, "findings", columns, COUNT_OF(columns));
    for (size_t i = 0; i < found->findings.count; i++) {
        const check_finding *each = &found->findings.items[i];
        table_text(&grid, each->untested != NULL ? "untested" : "breach");
        table_text(&grid, kinds[each->kind].id);
        table_text(&grid, kinds[each->kind].label);
        table_text(&grid,
                   each->row == ALL_WORKLOADS ? everything : scenario_name(source, each->row));
        write_amount(&grid, each->kind, each->value, each->most);
        write_amount(&grid, each->kind, each->most, NAN);
        table_text(&grid, kinds[each->kind].unit);
        table_text(&grid, each->untested);
        table_end_row(&grid, STYLE_PLAIN, NAN);
        if (each->untested != NULL) {
            table_detail(&grid, each->untested);
        }
    }
    table_end(&grid);
}

/* Imports put a job's workloads next to each other. */
static bool splits_a_job(const scenario *source)
{
    bool splits = false;
    for (size_t row = 1; !splits && row < source->workloads.rows; row++) {
        const char *id = scenario_get(source, KEY_JOB_ID, row).text;
        const char *before = scenario_get(source, KEY_JOB_ID, row - 1).text;
        splits = strstr(scenario_name(source, row), CLUSTER_MARK) != NULL ||
                 (id != NULL && before != NULL && strcmp(id, before) == 0);
    }
    return splits;
}

static void write_notes(page *to, const check_outcome *found)
{
    const scenario *source = found->result->priced.inputs.source;
    const limit_tally *slas = &found->limits[LIMIT_SLA];
    const size_t without_sla = found->result->rows - slas->tested - slas->untested;
    const char *own = scenario_get(source, KEY_SCENARIO_NOTE, 0).text;
    page_gap(to);
    if (own != NULL) {
        page_caution(to, "%s", own);
    }
    if (limit_applies(slas) && without_sla > 0) {
        page_note(to, "Runtime is not tested for %s without an sla; --sla gives one.",
                  format_count((double)without_sla, "workload").text);
    }
    if ((limit_applies(slas) || limit_applies(&found->limits[LIMIT_RUN_COST])) &&
        splits_a_job(source)) {
        page_caution(to,
                     "Where a job has several workloads, each is tested alone, and not their sum.");
    }
    if (source->has_uncertain) {
        page_note(to, "Costs and runtimes are tested at their estimates, which a single month or "
                      "run may exceed; see `tco risk`.");
    }
    if (found->has_lognormal_size) {
        page_caution(
            to, "A size written as A to B is tested at B, which it exceeds one time in twenty.");
    }
    if (found->has_idle_workload) {
        page_note(to, "A workload with no runs is tested as if it had one a month.");
    }
    if (limit_applies(&found->limits[LIMIT_BUDGET]) ||
        limit_applies(&found->limits[LIMIT_RUN_COST])) {
        page_note(to, "Costs are today's, all-in, for these workloads alone; `tco scenario` shows "
                      "their prices and what is not counted.");
    }
}

static void fill(page *to, const void *context)
{
    const check_page *report = context;
    const check_outcome *found = report->found;
    check_write_verdict(found, report->passed, page_scratch(to));
    page_heading(to, buffer_text(&to->scratch));
    fact_text(to, "result", report->passed ? "passed" : "failed");
    fact_number(to, "current_monthly_usd", found->result->today.monthly_usd);
    fact_number(to, "breached", (double)found->breached);
    fact_number(to, "untested", (double)found->untested);
    if (to->format != FORMAT_CSV) {
        write_limits(to, found);
    }
    if (found->findings.count > 0 || !page_is_prose(to)) {
        write_findings(to, found);
    }
    write_notes(to, found);
}

bool report_check(page *to, const check_outcome *found, bool passed, tco_error *err)
{
    const check_page report = {found, passed};
    return document_write(to, NULL, fill, &report, err);
}
