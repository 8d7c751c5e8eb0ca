/* What to fix, and the stages in which the waste lies. */
#include "report/waste/sections.h"

enum { STAGES_ON_PAGE = 5 };

static const char *finding_title(const waste_finding *found)
{
    return found->part != PART_USEFUL ? waste_kinds[found->part].title : "A very large shuffle";
}

/* In dollars where any application has them; NaN for one that then has none. */
static double largest_finding(const waste_totals *totals, const application *app)
{
    if (app->finding_count == 0) {
        return NAN;
    }
    const double core_ms = app->findings[0].core_ms;
    return totals->whole_usd > 0 ? app_usd_of(app, core_ms) : core_ms;
}

/* A job's latest run stands for its year. A job without a year has had at least its logged run. */
static const application *dearest_in_year(const waste_totals *totals, const application *first)
{
    const job_years *years = &totals->view->years;
    double most_usd = largest_finding(totals, first);
    for (const job_year *job = years->jobs.items; job < years->jobs.items + years->known_count;
         job++) {
        const double usd = job_year_of(job, largest_finding(totals, job->latest));
        if (usd > most_usd) {
            first = job->latest;
            most_usd = usd;
        }
    }
    return first;
}

const application *waste_app_to_fix_first(const waste_totals *totals)
{
    const application *first = NULL;
    for (size_t i = 0; i < totals->app_count; i++) {
        const application *app = totals->apps[i];
        if (app->finding_count > 0 &&
            (first == NULL || largest_finding(totals, app) > largest_finding(totals, first))) {
            first = app;
        }
    }
    return first != NULL && totals->is_by_year ? dearest_in_year(totals, first) : first;
}

void waste_add_first_fix(document *doc, const waste_totals *totals)
{
    const application *app = waste_app_to_fix_first(totals);
    if (app == NULL) {
        if (totals->whole_core_ms > totals->core_ms[PART_USEFUL]) {
            document_paragraph(doc, SHOWN_ALWAYS, "No kind of waste is large enough to act on.");
        }
        return;
    }
    const waste_finding *found = &app->findings[0];
    const char *cause =
        found->part != PART_USEFUL ? waste_kinds[found->part].in_sentence : "a very large shuffle";
    const char *estimated = found->part == PART_SPILL ? "an estimated " : "";
    const double usd = app_usd_of(app, found->core_ms);
    buffer *text = document_scratch(doc);
    buffer_printf(text, "The largest %s is %s", found->part != PART_USEFUL ? "waste" : "problem",
                  cause);
    if (totals->app_count > 1) {
        buffer_printf(text, " in %s", app->name);
    }
    if (usd > 0) {
        buffer_printf(text, ", which cost %s%s%s.", estimated,
                      waste_format_usd(doc->shown_in, usd).text,
                      totals->is_by_year ? " in one run" : "");
    } else {
        buffer_printf(text, ", which took %s%s of core time.", estimated,
                      waste_format_core_time(found->core_ms).text);
    }
    document_paragraph(doc, SHOWN_ALWAYS, "%s %s %s", buffer_text(text), found->evidence,
                       found->fix);
}

static void write_findings(table_writer *rows, const void *context)
{
    const waste_totals *totals = context;
    for (size_t i = 0; i < waste_listed_apps(rows, totals); i++) {
        const application *app = totals->apps[i];
        const row_limit limit = {totals->app_count > 1 ? 1 : MAX_FINDINGS, MAX_FINDINGS};
        const size_t count = table_listed(rows, app->finding_count, limit);
        for (const waste_finding *found = app->findings; found < app->findings + count; found++) {
            waste_app_cells(rows, app);
            table_text_as(rows, found->key, finding_title(found));
            table_number_as(rows, found->core_ms, waste_format_core_time(found->core_ms).text);
            table_number(rows, app_usd_of(app, found->core_ms));
            table_text(rows, found->evidence);
            table_text(rows, found->fix);
            table_end_row(rows, ROW_PLAIN);
            table_line(rows, ROW_DETAIL, "%s %s", found->evidence, found->fix);
        }
    }
}

void waste_add_finding_table(document *doc, const waste_totals *totals)
{
    const table_column columns[] = {
        WASTE_APP_COLUMNS(totals->app_count > 1 ? SHOWN_ALWAYS : SHOWN_ON_SHEET),
        {"Cause", "kind", .unit = UNIT_TEXT},
        {"Core time", "core_ms", .unit = UNIT_MILLISECONDS},
        {"Cost", "usd", .unit = UNIT_USD},
        {"What the log shows", "evidence", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Fix", "fix", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET}};
    document_table(doc,
                   &(doc_table){.title = totals->app_count > 1 ? "What to fix first in each run"
                                                               : "What to fix",
                                .key = "findings",
                                .shown = SHOWN_WITH_ROOM,
                                .columns = columns,
                                .column_count = COUNT_OF(columns),
                                .write_rows = write_findings,
                                .context = totals});
}

static void write_stage(table_writer *rows, const application *app, const stage_summary *stage)
{
    waste_app_cells(rows, app);
    table_textf(rows, "%d", stage->key.id);
    table_number_as(rows, stage->key.attempt, stage->key.attempt > 0 ? NULL : "");
    table_text(rows, stage_phase_names[stage->phase]);
    table_number(rows, stage->tasks);
    table_number(rows, stage->duration_ms);
    table_number(rows, stage->busy_core_ms);
    table_number_as(rows, stage->waste_core_ms, waste_format_core_time(stage->waste_core_ms).text);
    table_number(rows, app_usd_of(app, stage->waste_core_ms));
    table_text_as(rows, time_part_keys[stage->main_waste], waste_kinds[stage->main_waste].title);
    table_text(rows, stage->call_site);
    table_end_row(rows, ROW_PLAIN);
}

static void write_stages(table_writer *rows, const void *context)
{
    const waste_totals *totals = context;
    for (size_t i = 0; i < waste_listed_apps(rows, totals); i++) {
        const application *app = totals->apps[i];
        const size_t count =
            table_listed(rows, app->worst_count, (row_limit){STAGES_ON_PAGE, WORST_STAGES});
        for (size_t at = 0; at < count; at++) {
            write_stage(rows, app, &app->worst[at]);
        }
    }
    const application *first = totals->apps[0];
    const double busy_ms = first->sums[SUM_BUSY];
    if (totals->app_count == 1 && first->worst_count > 0 && busy_ms > 0) {
        table_line(rows, ROW_FOOTER,
                   "Over all stages, tasks spent %s of their time on extract, %s on transform and "
                   "%s on load.",
                   format_percent(first->phase_core_ms[PHASE_EXTRACT] / busy_ms).text,
                   format_percent(first->phase_core_ms[PHASE_TRANSFORM] / busy_ms).text,
                   format_percent(first->phase_core_ms[PHASE_LOAD] / busy_ms).text);
    }
}

void waste_add_stage_table(document *doc, const waste_totals *totals)
{
    const table_column columns[] = {
        WASTE_APP_COLUMNS(SHOWN_ON_SHEET),
        {"Stage", "stage_id", .unit = UNIT_TEXT},
        {"Retry", "stage_attempt", .unit = UNIT_NUMBER},
        {"Phase", "phase", .unit = UNIT_TEXT, .shown = SHOWN_WITH_ROOM},
        {"Tasks", "tasks", .unit = UNIT_NUMBER, .shown = SHOWN_WITH_ROOM},
        {"Took", "duration_ms", .unit = UNIT_MILLISECONDS},
        {"Core time in tasks", "busy_core_ms", .unit = UNIT_MILLISECONDS, .shown = SHOWN_ON_SHEET},
        {"Wasted core time", "waste_core_ms", .unit = UNIT_MILLISECONDS,
         .shown = totals->whole_usd > 0 ? SHOWN_ON_SHEET : SHOWN_ALWAYS},
        {"Wasted", "waste_usd", .unit = UNIT_USD},
        {"Largest cause", "main_waste", .unit = UNIT_TEXT},
        {"Line of code", "call_site", .unit = UNIT_TEXT, .shown = SHOWN_WITH_ROOM}};
    document_table(doc,
                   &(doc_table){.title = "Stages with the most waste",
                                .key = "stages",
                                .shown = totals->app_count == 1 ? SHOWN_WITH_ROOM : SHOWN_ON_SHEET,
                                .columns = columns,
                                .column_count = COUNT_OF(columns),
                                .write_rows = write_stages,
                                .context = totals});
}
