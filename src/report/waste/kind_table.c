/* Useful work and the kinds of waste, over all applications. */
#include "report/waste/sections.h"

const waste_kind_words waste_kinds[PART_COUNT] = {
    [PART_USEFUL] = {"Useful work", "useful work", "tasks whose results were used"},
    [PART_DRIVER] = {"Driver-only time", "driver-only time", "no task was running"},
    [PART_IDLE] = {"Idle executors", "idle executors", "machines kept with no work"},
    [PART_UNDERFILLED] = {"Under-filled stages", "under-filled stages",
                          "too few tasks for the cluster"},
    [PART_CHURN] = {"Autoscaling churn", "autoscaling churn", "machines joining or leaving"},
    [PART_STRAGGLERS] = {"Stragglers", "stragglers", "waiting for a few slow tasks"},
    [PART_SKEW] = {"Skew", "skew", "waiting for a few large tasks"},
    [PART_GC] = {"Garbage collection", "garbage collection", "pauses to free memory"},
    [PART_SPILL] = {"Spill (estimate)", "spill", "using disk for lack of memory"},
    [PART_SPECULATION] = {"Lost speculation", "lost speculation", "spare copies of slow tasks"},
    [PART_FAILED] = {"Failed or repeated work", "failed or repeated work",
                     "results that were thrown away"},
};

time_part waste_main_cause(const double amounts[PART_COUNT])
{
    time_part most = PART_DRIVER;
    for (time_part part = PART_DRIVER; part < PART_COUNT; part++) {
        most = amounts[part] > amounts[most] ? part : most;
    }
    return amounts[most] > 0 ? most : PART_USEFUL;
}

void waste_cause_cell(table_writer *rows, time_part cause)
{
    table_text_as(rows, cause != PART_USEFUL ? time_part_keys[cause] : NULL,
                  cause != PART_USEFUL ? waste_kinds[cause].title : NULL);
}

void waste_glossary_add(waste_glossary *glossary, time_part cause)
{
    bool is_new = cause != PART_USEFUL;
    for (size_t i = 0; i < glossary->count; i++) {
        is_new = is_new && glossary->causes[i] != cause;
    }
    if (is_new) {
        glossary->causes[glossary->count++] = cause;
    }
}

void waste_glossary_write(table_writer *rows, const waste_glossary *glossary)
{
    buffer *text = table_scratch(rows);
    for (size_t i = 0; i < glossary->count; i++) {
        const waste_kind_words *words = &waste_kinds[glossary->causes[i]];
        buffer_printf(text, "%s%s: %s.", i > 0 ? " " : "", words->title, words->meaning);
    }
    if (glossary->count > 0) {
        table_line(rows, ROW_FOOTER, "%s", buffer_text(text));
    }
}

static void write_kinds(table_writer *rows, const void *context)
{
    const waste_totals *totals = context;
    for (size_t part = 0; part < PART_COUNT; part++) {
        const double core_ms = totals->core_ms[part];
        const double time_share = core_ms / totals->whole_core_ms;
        table_text_as(rows, time_part_keys[part], waste_kinds[part].title);
        table_number_as(rows, core_ms, waste_format_core_time(core_ms).text);
        table_number(rows, time_share);
        table_number(rows, totals->usd[part]);
        table_number(rows,
                     totals->whole_usd > 0 ? totals->usd[part] / totals->whole_usd : time_share);
        table_text(rows, waste_kinds[part].meaning);
        table_end_row(rows, core_ms > 0 ? ROW_PLAIN : ROW_AS_DATA);
    }
}

void waste_add_kind_table(document *doc, const waste_totals *totals, visibility shown)
{
    const bool has_dollars = totals->whole_usd > 0;
    const table_column columns[] = {
        {has_dollars ? "Money went to" : "Time went to", "kind", .unit = UNIT_TEXT},
        {"Core time", "core_ms", .unit = UNIT_MILLISECONDS,
         .shown = has_dollars ? SHOWN_WITH_ROOM : SHOWN_ALWAYS},
        {NULL, "share", .unit = UNIT_SHARE},
        {"Cost", "usd", .unit = UNIT_USD},
        {"Share", NULL, .unit = UNIT_SHARE},
        {"What it means", NULL, .unit = UNIT_TEXT, .is_sentence = true}};
    document_table(doc, &(doc_table){.title = totals->app_count > 1 ? "Kinds of waste" : NULL,
                                     .key = "parts",
                                     .shown = shown,
                                     .columns = columns,
                                     .column_count = COUNT_OF(columns),
                                     .write_rows = write_kinds,
                                     .context = totals});
}

doc_chart *waste_begin_stacked_chart(document *doc, const waste_totals *totals, const char *of)
{
    const bool has_dollars = totals->whole_usd > 0;
    buffer *title = document_scratch(doc);
    buffer_printf(title, "Useful and wasted %s of %s", has_dollars ? "cost" : "core time", of);
    doc_chart *bars =
        document_chart(doc, (chart_layout){CHART_BARS, buffer_text(title), SHOWN_WITH_ROOM,
                                           .unit = has_dollars ? UNIT_USD : UNIT_MILLISECONDS});
    chart_put_series(bars, (chart_series){.label = "Useful"});
    chart_put_series(bars, (chart_series){.label = "Wasted"});
    return bars;
}

/* The whole run, and under it each kind of waste, the largest first. */
void waste_add_kind_chart(document *doc, const waste_totals *totals)
{
    if (totals->whole_core_ms == 0) {
        return;
    }
    const bool has_dollars = totals->whole_usd > 0;
    const double whole = has_dollars ? totals->whole_usd : totals->whole_core_ms;
    double left[PART_COUNT];
    memcpy(left, has_dollars ? totals->usd : totals->core_ms, sizeof left);
    doc_chart *bars = waste_begin_stacked_chart(doc, totals, "this run");
    chart_put_point(bars, &(chart_point){"The whole run",
                                         .values = {left[PART_USEFUL], whole - left[PART_USEFUL]}});
    for (size_t drawn = PART_DRIVER; drawn < PART_COUNT; drawn++) {
        size_t largest = PART_DRIVER;
        for (size_t part = PART_DRIVER; part < PART_COUNT; part++) {
            largest = left[part] > left[largest] ? part : largest;
        }
        if (left[largest] > 0) {
            chart_put_point(
                bars, &(chart_point){waste_kinds[largest].title, .values = {NAN, left[largest]}});
        }
        left[largest] = 0;
    }
}
