/* The pieces of the waste report. */
#ifndef REPORT_WASTE_SECTIONS_H
#define REPORT_WASTE_SECTIONS_H

#include "report/waste/waste_report.h"

enum { MOST_BARS = 20 };

/* A waste_view with its totals. Dollars are those of the applications that have a price, which
 * come first; they are NaN where none has. */
typedef struct {
    const waste_view *view;
    application *const *apps;
    size_t app_count, priced_count, name_count;
    bool is_by_year; /* the ranking is of jobs by their year, and not of runs */
    double sla_ms;   /* NaN for none */
    double core_ms[PART_COUNT], usd[PART_COUNT];
    double whole_core_ms, whole_usd, waste_usd;
    double databricks_usd, databricks_waste_usd; /* NaN if one of them has no price there */
} waste_totals;

typedef struct {
    const char *title, *in_sentence, *meaning;
} waste_kind_words;

extern const waste_kind_words waste_kinds[PART_COUNT];

/* The kind of waste with the largest amount; PART_USEFUL where nothing was wasted. */
time_part waste_main_cause(const double amounts[PART_COUNT]);
void waste_cause_cell(table_writer *rows, time_part cause);

/* The causes in a table, to say what they mean to a reader who does not know Spark. */
typedef struct {
    time_part causes[PART_COUNT];
    size_t count;
} waste_glossary;

void waste_glossary_add(waste_glossary *glossary, time_part cause);
void waste_glossary_write(table_writer *rows, const waste_glossary *glossary);

/* These start every table that has several rows for an application. */
/* clang-format off */
#define WASTE_APP_COLUMNS(name_shown) \
    {"Application", NULL, .unit = UNIT_TEXT, .shown = (name_shown)}, \
    {"Application id", "app_id", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET}, \
    {"Attempt", "attempt", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET}
/* clang-format on */
void waste_app_cells(table_writer *rows, const application *app);
size_t waste_listed_apps(const table_writer *rows, const waste_totals *totals);

/* As format_money(), but with two digits below ten cents, as short runs cost less than a cent. */
short_text waste_format_usd(const currency *shown_in, double usd);
/* As format_ms(), but in whole hours from 100 up. */
short_text waste_format_core_time(double core_ms);

void waste_add_kind_table(document *doc, const waste_totals *totals, visibility shown);
/* Bars of two series, useful and wasted: in dollars where there are any, and else in core time. */
doc_chart *waste_begin_stacked_chart(document *doc, const waste_totals *totals, const char *of);
void waste_add_kind_chart(document *doc, const waste_totals *totals);
void waste_add_app_table(document *doc, const waste_totals *totals);
void waste_add_app_chart(document *doc, const waste_totals *totals);
/* Adds the year to the facts, and where it is known to the answer. */
void waste_add_year(document *doc, const waste_totals *totals);
void waste_add_job_table(document *doc, const waste_totals *totals);
void waste_add_job_chart(document *doc, const waste_totals *totals);
void waste_add_year_notes(document *doc, const waste_totals *totals);
/* The one with the largest finding, in a year where the ranking is by that; NULL where none has
 * any. */
const application *waste_app_to_fix_first(const waste_totals *totals);
void waste_add_first_fix(document *doc, const waste_totals *totals);
void waste_add_finding_table(document *doc, const waste_totals *totals);
void waste_add_stage_table(document *doc, const waste_totals *totals);
/* Each price that a dollar rests on, once. */
void waste_add_price_table(document *doc, const waste_totals *totals);
void waste_add_notes(document *doc, const waste_totals *totals);

/* Whether the application's other sizes are worth showing to people. */
bool waste_sizes_are_evidence(const application *app);
/* The end of a sentence; NULL where a size is recommended. */
const char *waste_why_no_size(size_verdict verdict);
/* Each of these two adds a sentence to the answer, where the size is part of that. */
void waste_add_size_advice(document *doc, const waste_totals *totals);
void waste_add_resizing_of_many(document *doc, const waste_totals *totals);
void waste_add_size_table(document *doc, const waste_totals *totals, visibility shown);
void waste_add_size_charts(document *doc, const application *app);

#endif
