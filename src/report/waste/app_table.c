/* The applications, a row each: the ranking of many, and the CSV. */
#include <stdio.h>

#include "report/waste/sections.h"

/* JSON has all of a log's totals, and a CSV or a sheet these. */
static const struct {
    log_total total;
    display_unit unit;
    const char *title;
} flat_totals[] = {{SUM_DURATION, UNIT_MILLISECONDS, NULL},
                   {SUM_EXECUTORS, UNIT_NUMBER, "Executors"},
                   {SUM_TASKS, UNIT_NUMBER, "Tasks"},
                   {SUM_TASK_TIME, UNIT_MILLISECONDS, "Time in tasks"},
                   {SUM_GC_TIME, UNIT_MILLISECONDS, NULL},
                   {SUM_ALLOCATED, UNIT_MILLISECONDS, NULL},
                   {SUM_BUSY, UNIT_MILLISECONDS, NULL},
                   {SUM_INPUT, UNIT_BYTES, "Read by tasks"},
                   {SUM_FILES_READ, UNIT_BYTES, "Size of files read"},
                   {SUM_OUTPUT, UNIT_BYTES, "Written"},
                   {SUM_DISK_SPILL, UNIT_BYTES, "Spilled to disk"}};

static const table_column size_columns[] = {
    {NULL, "sizing", .unit = UNIT_TEXT},
    {"Workers for a trial", "trial_workers", .unit = UNIT_NUMBER, .shown = SHOWN_ON_SHEET},
    {"Trial must take under", "trial_under_ms", .unit = UNIT_MILLISECONDS, .shown = SHOWN_ON_SHEET},
    {NULL, "warm_up_ms", .unit = UNIT_MILLISECONDS}};

void waste_app_cells(table_writer *rows, const application *app)
{
    table_text(rows, app->name);
    table_text(rows, app->settings[SETTING_APP_ID]);
    table_text(rows, app->settings[SETTING_ATTEMPT]);
}

size_t waste_listed_apps(const table_writer *rows, const waste_totals *totals)
{
    return table_listed(rows, totals->app_count, totals->view->listed);
}

static time_part main_waste(const application *app)
{
    double core_ms[PART_COUNT];
    for (size_t part = 0; part < PART_COUNT; part++) {
        core_ms[part] = (double)app->parts[part];
    }
    return waste_main_cause(core_ms);
}

static void write_warnings(json_writer *json, const application *app)
{
    buffer text = {0};
    json_begin_array(json, "caveats", JSON_COMPACT);
    for (size_t i = 0; i < app->warning_count; i++) {
        buffer_clear(&text);
        app_warning_write(NULL, app, &app->warnings[i], &text);
        json_string(json, NULL, buffer_text(&text));
    }
    json_end_array(json);
    json->out->failed = json->out->failed || text.failed;
    buffer_free(&text);
    json_begin_array(json, "caveat_codes", JSON_COMPACT);
    for (size_t i = 0; i < app->warning_count; i++) {
        json_string(json, NULL, app_warning_codes[app->warnings[i].code]);
    }
    json_end_array(json);
}

static void write_details(json_writer *json, const void *context)
{
    const application *app = context;
    json_bool(json, "has_end", app->has_end);
    json_number(json, "start_ms", (double)app->start_ms);
    json_string(json, "option", option_ids[app->cost.option]);
    json_string(json, "driver", app->cost.driver != NULL ? app->cost.driver : app->cost.instance);
    json_bool(json, "excerpt", app->is_excerpt);
    json_number(json, "classic_usd", app->cost.classic_usd);
    json_string(json, "unpriced", app->cost.unpriced);
    json_string(json, "no_recommendation", waste_why_no_size(app->sizing.verdict));
    json_number(json, "photon_runtime_share", app->photon.runtime_share);
    json_number(json, "photon_cost_ratio", app->photon.cost_ratio);
    json_number(json, "useful_core_ms", (double)app->parts[PART_USEFUL]);
    json_begin_object(json, "waste_core_ms", JSON_COMPACT);
    for (size_t part = PART_DRIVER; part < PART_COUNT; part++) {
        json_number(json, time_part_keys[part], (double)app->parts[part]);
    }
    json_end_object(json);
    for (size_t total = 0; total < SUM_COUNT; total++) {
        json_number(json, log_total_keys[total], app->sums[total]);
    }
    json_begin_array(json, "uses", JSON_COMPACT);
    for (uint32_t bit = 0; fields[KEY_USES].choices[bit] != NULL; bit++) {
        if ((app->uses >> bit & 1U) != 0) {
            json_string(json, NULL, fields[KEY_USES].choices[bit]);
        }
    }
    json_end_array(json);
    write_warnings(json, app);
}

static void write_identity(table_writer *rows, const application *app)
{
    buffer *label = table_scratch(rows);
    buffer_printf(label, "%s%s", app->partial ? "(partial) " : "", app->name);
    table_text_as(rows, app->name, buffer_text(label));
    table_textf(rows, "%.16s", format_time(app->start_ms).text);
    table_text(rows, app->settings[SETTING_APP_ID]);
    table_text(rows, app->settings[SETTING_ATTEMPT]);
    table_text(rows, app->path);
    table_text(rows, app->job_id);
    table_text(rows, app->settings[SETTING_PLATFORM]);
    table_text(rows, app->settings[SETTING_VERSION]);
    table_text(rows, app->cost.instance);
    table_text(rows, app->cost.instance != NULL ? app->cost.region : NULL);
    table_flag(rows, app->partial);
    table_number(rows, app->workers);
}

static void write_waste(table_writer *rows, const application *app)
{
    const double waste_ms = app_waste_core_ms(app);
    table_number(rows, app->sums[SUM_DURATION]);
    table_number(rows, app->cost.usd);
    table_number(rows, app_usd_of(app, waste_ms));
    table_number_as(rows, waste_ms, waste_format_core_time(waste_ms).text);
    table_number(rows, waste_ms / (double)app->whole_core_ms);
    waste_cause_cell(rows, main_waste(app));
}

static void write_estimates(table_writer *rows, const application *app)
{
    const char *measured_by = app->photon.logged ? "logged" : "stages";
    table_number(rows, app_best_workers(app));
    table_number(rows, app->sizing.error);
    table_number(rows, app->photon.share);
    table_text(rows, app->photon.ran ? measured_by : "eligible");
    table_number(rows, app->photon.break_even);
    table_number(rows, app_databricks_usd(app));
    table_number(rows, app_databricks_waste_usd(app));
}

static void write_sizing(table_writer *rows, const size_advice *advice)
{
    static const char *const ids[SIZE_VERDICT_COUNT] = {
        [SIZE_RESIZE] = "resize", [SIZE_KEEP] = "keep", [SIZE_DEPENDS] = "depends"};
    const bool depends = advice->verdict == SIZE_DEPENDS;
    table_text(rows, ids[advice->verdict]);
    table_number(rows, depends ? advice->chosen.workers : NAN);
    table_number(rows, depends ? advice->trial_under_ms : NAN);
    table_number(rows, advice->first_task_ms + advice->cold_task_ms);
}

static void write_app(table_writer *rows, const application *app)
{
    write_identity(rows, app);
    write_waste(rows, app);
    write_estimates(rows, app);
    table_number(rows, (double)app->whole_core_ms);
    for (size_t part = 0; part < PART_COUNT; part++) {
        table_number(rows, (double)app->parts[part]);
    }
    for (size_t i = 0; i < COUNT_OF(flat_totals); i++) {
        table_number(rows, app->sums[flat_totals[i].total]);
    }
    write_sizing(rows, &app->sizing);
    table_nest(rows, write_details, app);
    table_end_row(rows, ROW_PLAIN);
}

static void write_apps(table_writer *rows, const void *context)
{
    const waste_totals *totals = context;
    const size_t listed = waste_listed_apps(rows, totals);
    waste_glossary glossary = {0};
    for (size_t i = 0; i < listed; i++) {
        write_app(rows, totals->apps[i]);
        waste_glossary_add(&glossary, main_waste(totals->apps[i]));
    }
    if (listed < totals->app_count) {
        table_line(rows, ROW_FOOTER, "Add --top 0 to see %s.",
                   format_count((double)(totals->app_count - listed), "more run").text);
    }
    waste_glossary_write(rows, &glossary);
}

/* The columns before those of the parts of core time. Gives how many there are. */
static size_t list_leading_columns(const waste_totals *totals, table_column *out)
{
    const size_t shown = smaller(totals->app_count, totals->view->listed.shown);
    const bool all_priced = totals->priced_count >= shown;
    const bool names_repeat = totals->name_count < totals->app_count;
    const visibility date_shown =
        all_priced || totals->priced_count == 0 ? SHOWN_ALWAYS : SHOWN_WITH_ROOM;
    const table_column columns[] = {
        {"Application", "name", .unit = UNIT_TEXT},
        {"Started (UTC)", NULL, .unit = UNIT_TEXT,
         .shown = names_repeat ? date_shown : SHOWN_ON_SHEET},
        {"Application id", "app_id", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Attempt", "attempt", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Log", "path", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Job id", "job_id", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Platform", "platform", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Spark version", "spark_version", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Instance type", "instance", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Region", "region", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Partial log", "partial", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Workers", "workers", .unit = UNIT_NUMBER, .shown = SHOWN_ON_SHEET},
        {"Runtime", NULL, .unit = UNIT_MILLISECONDS, .shown = SHOWN_WITH_ROOM},
        {"Cost", "usd", .unit = UNIT_USD},
        {"Wasted", "waste_usd", .unit = UNIT_USD},
        {"Wasted core time", NULL, .unit = UNIT_MILLISECONDS,
         .shown = all_priced ? SHOWN_ON_SHEET : SHOWN_ALWAYS},
        {"Share", "waste_share", .unit = UNIT_SHARE},
        {"Largest cause", "main_waste", .unit = UNIT_TEXT},
        {"Recommended workers", "best_workers", .unit = UNIT_NUMBER, .shown = SHOWN_ON_SHEET},
        {NULL, "replay_error", .unit = UNIT_SHARE},
        {"Task time suited to Photon", "photon_share", .unit = UNIT_SHARE, .shown = SHOWN_ON_SHEET},
        {NULL, "photon_basis", .unit = UNIT_TEXT},
        {"Speed-up at which Photon pays", "photon_break_even_speedup", .unit = UNIT_FACTOR,
         .shown = SHOWN_ON_SHEET},
        {"Cost on Databricks", "databricks_usd", .unit = UNIT_USD, .shown = SHOWN_ON_SHEET},
        {"Wasted on Databricks", "databricks_waste_usd", .unit = UNIT_USD, .shown = SHOWN_ON_SHEET},
        {"Core time", "whole_core_ms", .unit = UNIT_MILLISECONDS, .shown = SHOWN_ON_SHEET}};
    memcpy(out, columns, sizeof columns);
    return COUNT_OF(columns);
}

void waste_add_app_table(document *doc, const waste_totals *totals)
{
    table_column columns[TABLE_MAX_COLUMNS];
    short_text keys[PART_COUNT] = {{""}};
    size_t count = list_leading_columns(totals, columns);
    for (size_t part = 0; part < PART_COUNT; part++) {
        (void)snprintf(keys[part].text, sizeof keys[part].text, "%s_core_ms", time_part_keys[part]);
        columns[count++] = (table_column){waste_kinds[part].title, keys[part].text,
                                          UNIT_MILLISECONDS, SHOWN_ON_SHEET, .is_flat = true};
    }
    for (size_t i = 0; i < COUNT_OF(flat_totals); i++) {
        columns[count++] =
            (table_column){flat_totals[i].title, log_total_keys[flat_totals[i].total],
                           flat_totals[i].unit, SHOWN_ON_SHEET, .is_flat = true};
    }
    memcpy(columns + count, size_columns, sizeof size_columns);
    const visibility of_many = totals->is_by_year ? SHOWN_WITH_ROOM : SHOWN_ALWAYS;
    document_table(doc, &(doc_table){.title = totals->is_by_year ? "The runs" : NULL,
                                     .key = "apps",
                                     .is_main = true,
                                     .shown = totals->app_count > 1 ? of_many : SHOWN_ON_SHEET,
                                     .columns = columns,
                                     .column_count = count + COUNT_OF(size_columns),
                                     .write_rows = write_apps,
                                     .context = totals});
}

void waste_add_app_chart(document *doc, const waste_totals *totals)
{
    const bool has_dollars = totals->whole_usd > 0;
    const size_t count = smaller(has_dollars ? totals->priced_count : totals->app_count,
                                 smaller(totals->view->listed.shown, MOST_BARS));
    doc_chart *bars = waste_begin_stacked_chart(
        doc, totals, count < totals->app_count ? "the most wasteful runs" : "each run");
    for (size_t i = 0; i < count; i++) {
        const application *app = totals->apps[i];
        const double useful_ms = (double)app->parts[PART_USEFUL];
        const double waste_ms = app_waste_core_ms(app);
        chart_put_point(
            bars, &(chart_point){app->name,
                                 .values = {has_dollars ? app_usd_of(app, useful_ms) : useful_ms,
                                            has_dollars ? app_usd_of(app, waste_ms) : waste_ms}});
    }
}
