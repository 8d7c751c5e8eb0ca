/* The jobs, ranked by their waste in a year, and what those figures rest on. */
#include "report/waste/sections.h"

/* A year from a few runs deserves no more than three digits. */
static short_text format_yearly(const currency *shown_in, double usd)
{
    const double amount = currency_amount(shown_in, usd);
    if (!(amount >= 1)) {
        return waste_format_usd(shown_in, usd);
    }
    const double step = fmax(pow(10, floor(log10(amount)) - 2), 1);
    return format_money_like(shown_in, usd * (round(amount / step) * step / amount), INFINITY);
}

static double sum_over_year(const job_years *years, bool of_waste)
{
    double usd = years->known_count > 0 ? 0 : NAN;
    for (const job_year *job = years->jobs.items; job < years->jobs.items + years->known_count;
         job++) {
        usd += job_year_of(job, of_waste ? job->run_waste_usd : job->run_usd);
    }
    return usd;
}

void waste_add_year(document *doc, const waste_totals *totals)
{
    const job_years *years = &totals->view->years;
    const double waste_usd = sum_over_year(years, true);
    document_fact(doc, (doc_fact){"yearly_usd", NULL, UNIT_USD, sum_over_year(years, false), NULL});
    document_fact(doc, (doc_fact){"yearly_waste_usd", NULL, UNIT_USD, waste_usd, NULL});
    if (years->known_count == 0) {
        return;
    }
    const short_text amount = format_yearly(doc->shown_in, waste_usd);
    if (years->jobs.count == 1) {
        buffer_printf(&doc->answer, " At %s runs a month, the waste is about %s a year.",
                      format_number(years->jobs.items[0].runs_per_month, 3).text, amount.text);
    } else if (years->known_count == years->jobs.count) {
        buffer_printf(&doc->answer, " As often as they run, the waste is about %s a year.",
                      amount.text);
    } else {
        buffer_printf(&doc->answer, " A year is known for %s of the %s, with about %s of waste.",
                      format_fixed((double)years->known_count, 0).text,
                      format_count((double)years->jobs.count, "job").text, amount.text);
    }
}

static void write_job(table_writer *rows, const job_year *job)
{
    static const char *const bases[RUNS_BASIS_COUNT] = {
        [RUNS_BY_FLAG] = "flag", [RUNS_BY_SCENARIO] = "runs_from", [RUNS_BY_DATES] = "log_dates"};
    static const char *const labels[RUNS_BASIS_COUNT] = {[RUNS_BY_FLAG] = "--runs",
                                                         [RUNS_BY_SCENARIO] = "--runs-from",
                                                         [RUNS_BY_DATES] = "the logs' dates"};
    const time_part cause = waste_main_cause(job->part_usd);
    const double yearly_usd[] = {job_year_of(job, job->run_usd),
                                 job_year_of(job, job->run_waste_usd)};
    table_text(rows, job->name);
    table_text(rows, job->job_id);
    table_number(rows, (double)job->logged_runs);
    table_number(rows, (double)job->whole_runs);
    table_textf(rows, "%.10s", format_time(job->first_ms).text);
    table_textf(rows, "%.10s", format_time(job->last_ms).text);
    table_number(rows, job->run_usd);
    table_number(rows, job->run_waste_usd);
    table_number_as(rows, job->runs_per_month,
                    job->basis == RUNS_UNKNOWN ? "not known"
                                               : format_number(job->runs_per_month, 3).text);
    table_text_as(rows, bases[job->basis], labels[job->basis]);
    for (size_t i = 0; i < COUNT_OF(yearly_usd); i++) {
        table_number_as(
            rows, yearly_usd[i],
            isnan(yearly_usd[i]) ? NULL : format_yearly(table_currency(rows), yearly_usd[i]).text);
    }
    waste_cause_cell(rows, cause);
    table_end_row(rows, ROW_PLAIN);
}

static void write_jobs(table_writer *rows, const void *context)
{
    const waste_totals *totals = context;
    const job_years *years = &totals->view->years;
    const size_t listed = table_listed(rows, years->jobs.count, totals->view->listed);
    waste_glossary glossary = {0};
    for (size_t i = 0; i < listed; i++) {
        write_job(rows, &years->jobs.items[i]);
        waste_glossary_add(&glossary, waste_main_cause(years->jobs.items[i].part_usd));
    }
    if (listed < years->jobs.count) {
        table_line(rows, ROW_FOOTER, "Add --top 0 to see %s.",
                   format_count((double)(years->jobs.count - listed), "more job").text);
    }
    waste_glossary_write(rows, &glossary);
}

void waste_add_job_table(document *doc, const waste_totals *totals)
{
    static const table_column columns[] = {
        {"Job", "name", .unit = UNIT_TEXT},
        {"Job id", "job_id", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Logged runs", "logged_runs", .unit = UNIT_NUMBER, .shown = SHOWN_ON_SHEET},
        {"Runs averaged", "whole_runs", .unit = UNIT_NUMBER, .shown = SHOWN_WITH_ROOM},
        {"First run", "first_run", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Last run", "last_run", .unit = UNIT_TEXT, .shown = SHOWN_ON_SHEET},
        {"Cost a run", "run_usd", .unit = UNIT_USD, .shown = SHOWN_ON_SHEET},
        {"Waste a run", "run_waste_usd", .unit = UNIT_USD},
        {"Runs a month", "runs_per_month", .unit = UNIT_NUMBER},
        {"Counted by", "runs_basis", .unit = UNIT_TEXT, .shown = SHOWN_WITH_ROOM},
        {"Cost a year", "yearly_usd", .unit = UNIT_USD, .shown = SHOWN_WITH_ROOM},
        {"Waste a year", "yearly_waste_usd", .unit = UNIT_USD},
        {"Largest cause", "main_waste", .unit = UNIT_TEXT}};
    const visibility unranked =
        totals->view->years.known_count > 0 ? SHOWN_ON_SHEET : SHOWN_TO_NOBODY;
    document_table(doc, &(doc_table){.title = totals->is_by_year ? NULL : "Jobs",
                                     .key = "jobs",
                                     .shown = totals->is_by_year ? SHOWN_ALWAYS : unranked,
                                     .columns = columns,
                                     .column_count = COUNT_OF(columns),
                                     .write_rows = write_jobs,
                                     .context = totals});
}

void waste_add_job_chart(document *doc, const waste_totals *totals)
{
    const job_years *years = &totals->view->years;
    const size_t count =
        smaller(years->known_count, smaller(totals->view->listed.shown, MOST_BARS));
    doc_chart *bars = waste_begin_stacked_chart(
        doc, totals,
        count < years->jobs.count ? "a year of the most wasteful jobs" : "a year of each job");
    for (const job_year *job = years->jobs.items; job < years->jobs.items + count; job++) {
        chart_put_point(
            bars, &(chart_point){job->name, .values = {job_year_of(job, job->part_usd[PART_USEFUL]),
                                                       job_year_of(job, job->run_waste_usd)}});
    }
}

static void warn_of_basis(document *doc, const waste_view *view)
{
    const job_years *years = &view->years;
    size_t counts[RUNS_BASIS_COUNT] = {0};
    size_t whole_runs = 0;
    for (size_t i = 0; i < years->known_count; i++) {
        counts[years->jobs.items[i].basis]++;
        whole_runs += years->jobs.items[i].whole_runs;
    }
    buffer *text = document_scratch(doc);
    buffer_printf(text, "The year assumes that the %s %s typical.",
                  format_count((double)whole_runs, "logged run").text,
                  whole_runs > 1 ? "are" : "is");
    if (counts[RUNS_BY_SCENARIO] > 0) {
        buffer_printf(text, " The runs a month are from %s.", view->runs_from);
    }
    if (counts[RUNS_BY_DATES] > 0) {
        buffer_printf(text,
                      " For %s, the runs a month are from the logs' dates, and are too few if a "
                      "log is missing.",
                      format_count((double)counts[RUNS_BY_DATES], "job").text);
    }
    document_warning(doc, "yearly-estimate", sum_over_year(years, true), "%s", buffer_text(text));
}

void waste_add_year_notes(document *doc, const waste_totals *totals)
{
    const waste_view *view = totals->view;
    const job_years *years = &view->years;
    if (years->known_count > 0) {
        warn_of_basis(doc, view);
    }
    if (years->known_count == years->jobs.count) {
        return;
    }
    if (years->known_count == 0 && view->runs_from == NULL && isnan(view->runs_per_month)) {
        if (totals->priced_count > 0 && !totals->apps[0]->partial) {
            document_note(doc, "For the waste in a year, add --runs N for the runs a month, or "
                               "--runs-from with your bill.");
        }
        return;
    }
    const job_year *first = &years->jobs.items[years->known_count];
    const size_t others = years->jobs.count - years->known_count - 1;
    buffer *text = document_scratch(doc);
    buffer_printf(text, "%s has no yearly figure, as ", first->name);
    if (first->whole_runs == 0) {
        buffer_puts(text, "no log has a whole, successful run of it with a price.");
    } else if (job_year_is_untypical(first)) {
        buffer_printf(text,
                      "a run takes %s in its logs, but %s in %s. Give the log of a usual run.",
                      format_duration(first->run_hours).text,
                      format_duration(first->usual_hours).text, view->runs_from);
    } else if (view->runs_from != NULL) {
        buffer_printf(text,
                      "%s does not count its runs, and its logs do not show three over a week.",
                      view->runs_from);
    } else {
        buffer_puts(text,
                    "its logs do not show three runs over a week. Add --runs-from with your bill.");
    }
    if (others > 0) {
        buffer_printf(text, " %s %s none either.", format_count((double)others, "other job").text,
                      others > 1 ? "have" : "has");
    }
    document_warning(doc, "no-yearly-figure", INFINITY, "%s", buffer_text(text));
}
