/* Photon before and after; and durations and failures. */
#include "base/error.h"
#include "report/usage/usage_report.h"

#define MEANS_COLUMNS(key)                                                                         \
    {NULL, "classic_" key, ALIGN_RIGHT, IN_DATA}, {NULL, "photon_" key, ALIGN_RIGHT, IN_DATA},     \
        {NULL, "change_" key "_low", ALIGN_RIGHT, IN_DATA},                                        \
    {                                                                                              \
        NULL, "change_" key "_high", ALIGN_RIGHT, IN_DATA                                          \
    }

static const char *const verdicts[] = {[PHOTON_KEEP] = "keep",
                                       [PHOTON_TURN_OFF] = "turn off",
                                       [PHOTON_TOO_FEW] = "too few runs to tell",
                                       [PHOTON_SAME] = "no real difference",
                                       [PHOTON_FAILURES] = "failed runs undo the gain",
                                       [PHOTON_OTHER_WORK] = "too unlike to compare",
                                       [PHOTON_UNPRICED] = "a price is missing"};

static const struct {
    const char *id, *remark;
} comparisons[] = {
    [COMPARED_ALL] = {"all", ""},
    [COMPARED_NEAR_CHANGE] = {"near the change",
                              "; its runs changed over time, so only those near the switch count"},
    [COMPARED_SIDE_BY_SIDE] = {"side by side",
                               "; it uses both engines by turns, perhaps for different work"},
    [COMPARED_RESCHEDULED] = {"other schedule", "; its schedule changed too"},
    [COMPARED_STREAM] = {
        "stream", "; its runs last for days, as a stream's do from one restart to the next"}};

static void write_means(table *grid, const two_means *means, bool is_money)
{
    const double values[] = {means->classic, means->photon, means->low, means->high};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        is_money ? table_usd(grid, values[i], 0) : table_count(grid, values[i]);
    }
}

static void write_trials_as_data(page *to, const usage_report *report)
{
    static const table_column columns[] = {SUBJECT_COLUMNS("Job", "job_id", "job_name"),
                                           {NULL, "verdict", ALIGN_LEFT, IN_DATA},
                                           {NULL, "current", ALIGN_LEFT, IN_DATA},
                                           {NULL, "cluster", ALIGN_LEFT, IN_DATA},
                                           {NULL, "classic_runs", ALIGN_RIGHT, IN_DATA},
                                           {NULL, "photon_runs", ALIGN_RIGHT, IN_DATA},
                                           {NULL, "classic_failed_runs", ALIGN_RIGHT, IN_DATA},
                                           {NULL, "photon_failed_runs", ALIGN_RIGHT, IN_DATA},
                                           MEANS_COLUMNS("dbus"),
                                           MEANS_COLUMNS("minutes"),
                                           MEANS_COLUMNS("all_in_usd"),
                                           {NULL, "compared", ALIGN_LEFT, IN_DATA}};
    const photon_trials *trials = report->found;
    table grid;
    table_begin_list(&grid, to, "jobs", columns, COUNT_OF(columns));
    for (size_t i = 0; i < rows_listed(report, trials->count); i++) {
        const photon_trial *trial = &trials->items[i];
        write_subject(&grid, &trial->job);
        table_text(&grid, verdicts[trial->verdict]);
        table_text(&grid, option_ids[trial->on_photon_now ? OPTION_PHOTON : OPTION_CLASSIC]);
        table_text(&grid, trial->same_machines ? "same" : "changed");
        table_count(&grid, (double)trial->classic_runs);
        table_count(&grid, (double)trial->photon_runs);
        table_count(&grid, (double)trial->classic_failures);
        table_count(&grid, (double)trial->photon_failures);
        write_means(&grid, &trial->dbus, false);
        write_means(&grid, &trial->minutes, false);
        write_means(&grid, &trial->all_in_usd, true);
        table_text(&grid, comparisons[trial->compared].id);
        table_end_row(&grid, STYLE_PLAIN, NAN);
    }
    table_end(&grid);
}

static void write_engine(table *grid, const photon_trial *trial, bool photon)
{
    const subject *job = &trial->job;
    const double usd = photon ? trial->all_in_usd.photon : trial->all_in_usd.classic;
    table_text(grid, photon ? NULL : (job->name != NULL ? job->name : job->id));
    table_text(grid, photon ? (trial->on_photon_now ? "Photon, now" : "Photon")
                            : (trial->on_photon_now ? "Classic" : "Classic, now"));
    table_count(grid, (double)(photon ? trial->photon_runs : trial->classic_runs));
    table_count(grid, photon ? trial->dbus.photon : trial->dbus.classic);
    table_duration(grid, photon ? trial->minutes.photon : trial->minutes.classic, MINUTES_PER_HOUR);
    table_usd(grid, usd, 0);
    buffer *verdict = page_scratch(grid->to);
    if (photon && !isnan(trial->all_in_usd.low)) {
        buffer_printf(verdict, "%s to %s: ", format_change(trial->all_in_usd.low, 0).text,
                      format_change(trial->all_in_usd.high, 0).text);
    }
    buffer_printf(
        verdict, "%s%s", photon ? verdicts[trial->verdict] : "",
        photon && !trial->same_machines ? "; the cluster changed too, which may be the cause" : "");
    buffer_puts(verdict, photon ? comparisons[trial->compared].remark : "");
    if (photon && trial->classic_failures + trial->photon_failures > 0) {
        buffer_printf(verdict, "; besides, %zu failed without Photon and %zu with it",
                      trial->classic_failures, trial->photon_failures);
    }
    table_text(grid, buffer_text(verdict));
    table_end_row(grid, STYLE_PLAIN, usd);
    if (photon) {
        buffer text = {0};
        buffer_printf(&text, "%s%s",
                      isnan(trial->all_in_usd.low) ? "" : "Photon changes a run's cost by ",
                      buffer_text(verdict));
        table_detail(grid, buffer_text(&text));
        grid->to->out.failed = grid->to->out.failed || text.failed;
        buffer_free(&text);
    }
}

static void fill_photon(page *to, const usage_report *report)
{
    static const table_column columns[] = {
        {"Job", NULL, ALIGN_CUT, IN_PROSE},
        {"Engine", NULL, ALIGN_LEFT, IN_PROSE},
        {"Runs", NULL, ALIGN_RIGHT, IN_PROSE},
        {"DBUs", NULL, ALIGN_RIGHT, IN_PROSE},
        {"Time", NULL, ALIGN_RIGHT, IN_PROSE},
        {"All-in", NULL, ALIGN_RIGHT, IN_PROSE},
        {"Photon's change, and the verdict", NULL, ALIGN_LEFT, IN_MARKDOWN}};
    const photon_trials *trials = report->found;
    if (!page_is_prose(to)) {
        write_trials_as_data(to, report);
    } else if (trials->count > 0) {
        table grid;
        table_begin(&grid, to, columns, COUNT_OF(columns));
        for (size_t i = 0; i < rows_listed(report, trials->count); i++) {
            write_engine(&grid, &trials->items[i], false);
            write_engine(&grid, &trials->items[i], true);
        }
        table_end(&grid);
    }
    if (trials->count == 0) {
        page_paragraph(to, STYLE_PLAIN,
                       "No job ran on classic compute both with and without Photon.");
    }
    page_gap(to);
    note_left_out(to, report, trials->count, "job");
    page_note(to,
              "Figures are means per run; all-in is DBUs and machines. The range is a 95%% "
              "interval, and a verdict takes %d runs of each. Whatever else changed with the "
              "engine counts as Photon's.",
              FEWEST_RUNS);
    if (report->billed->book.slices.count == 0) {
        page_note(
            to, "Add an export of job_run_timeline for wall times, and to leave out failed runs.");
    }
}

static bool find_runs(run_list *runs, const usage_report *report, tco_error *err)
{
    const ledger *book = &report->billed->book;
    *runs = (run_list){.places = NULL};
    return (book->rows.count == 0 ||
            (book->usage_columns & (HAS(JOB_RUN) | HAS(CLUSTER_NAME))) != 0 ||
            fail(err, "this report needs the column job_run_id in the usage; export it with the "
                      "query of `tco sql usage`")) &&
           (runs_find(runs, report->billed) || fail_memory(err));
}

bool report_photon(page *to, usage_report *report, tco_error *err)
{
    run_list runs;
    photon_trials trials = {0};
    report->found = &trials;
    const bool ok = find_runs(&runs, report, err) &&
                    (photon_trials_find(&trials, report->billed, &runs) || fail_memory(err)) &&
                    usage_document(to, report, "Photon before and after", fill_photon, true, err);
    report->found = NULL;
    free(trials.items);
    runs_free(&runs);
    return ok;
}

static void write_durations(page *to, const usage_report *report)
{
    static const table_column columns[] = {SUBJECT_COLUMNS("Job", "job_id", "job_name"),
                                           {"Runs", "runs", ALIGN_RIGHT, IN_ALL},
                                           {"P50", "p50_minutes", ALIGN_RIGHT, IN_ALL},
                                           {"P95", "p95_minutes", ALIGN_RIGHT, IN_ALL},
                                           {NULL, "runs_beyond_p95", ALIGN_RIGHT, IN_DATA},
                                           {"Failed", "failed_runs", ALIGN_RIGHT, IN_ALL},
                                           {"Repaired", "repaired_runs", ALIGN_RIGHT, IN_ALL},
                                           {NULL, "cancelled_runs", ALIGN_RIGHT, IN_DATA},
                                           {"Cost", "usd", ALIGN_RIGHT, IN_ALL},
                                           {NULL, "failed_usd", ALIGN_RIGHT, IN_DATA},
                                           {NULL, "repaired_usd", ALIGN_RIGHT, IN_DATA},
                                           {"Lost", "lost_usd", ALIGN_RIGHT, IN_ALL}};
    const run_durations *found = report->found;
    const double largest_usd = found->jobs.count > 0 ? found->jobs.items[0].job.usd : 0;
    table grid;
    table_begin_list(&grid, to, "jobs", columns, COUNT_OF(columns));
    for (size_t i = 0; i < rows_listed(report, found->jobs.count); i++) {
        const job_durations *job = &found->jobs.items[i];
        const size_t counts[] = {job->slow_runs, job->failed_runs, job->repaired_runs,
                                 job->cancelled_runs};
        const double costs[] = {job->job.usd, job->failed_usd, job->repaired_usd, job->lost_usd};
        write_subject(&grid, &job->job);
        table_count(&grid, (double)job->runs);
        table_duration(&grid, job->p50_minutes, MINUTES_PER_HOUR);
        table_duration(&grid, job->p95_minutes, MINUTES_PER_HOUR);
        for (size_t each = 0; each < COUNT_OF(counts); each++) {
            table_count(&grid, (double)counts[each]);
        }
        for (size_t each = 0; each < COUNT_OF(costs); each++) {
            table_usd(&grid, costs[each], largest_usd);
        }
        table_end_row(&grid, STYLE_PLAIN, job->job.usd);
    }
    table_end(&grid);
}

static void write_slow_runs(page *to, const usage_report *report)
{
    static const table_column columns[] = {SUBJECT_COLUMNS("Beyond P95", "job_id", "job_name"),
                                           {"Run", "run_id", ALIGN_LEFT, IN_ALL},
                                           {"Day", "day", ALIGN_LEFT, IN_ALL},
                                           {"Took", "minutes", ALIGN_RIGHT, IN_ALL},
                                           {"P95", "p95_minutes", ALIGN_RIGHT, IN_ALL},
                                           {"Cost", "usd", ALIGN_RIGHT, IN_ALL}};
    const run_durations *found = report->found;
    table grid;
    table_begin_list(&grid, to, "slow_runs", columns, COUNT_OF(columns));
    for (size_t i = 0; i < rows_listed(report, found->slow.count); i++) {
        const slow_run *slow = &found->slow.items[i];
        write_subject(&grid, &slow->job);
        table_text(&grid, ledger_run_id(&report->billed->book, slow->run->run));
        table_text(&grid, format_day((int32_t)(slow->run->start_ms / MS_PER_DAY)).text);
        table_duration(&grid, slow->run->duration_ms / MS_PER_MINUTE, MINUTES_PER_HOUR);
        table_duration(&grid, slow->p95_minutes, MINUTES_PER_HOUR);
        table_usd(&grid, slow->job.usd, 0);
        table_end_row(&grid, STYLE_PLAIN, NAN);
    }
    table_end(&grid);
}

static void fill_runs(page *to, const usage_report *report)
{
    const run_durations *found = report->found;
    job_durations all = {.runs = 0};
    for (size_t i = 0; i < found->jobs.count; i++) {
        const job_durations *job = &found->jobs.items[i];
        all.failed_runs += job->failed_runs;
        all.repaired_runs += job->repaired_runs;
        all.failed_usd += fmax(job->failed_usd, 0);
        all.repaired_usd += fmax(job->repaired_usd, 0);
        all.lost_usd += fmax(job->lost_usd, 0);
    }
    const bool has_usage = report->billed->book.rows.count > 0;
    fact_number(to, "failed_usd", has_usage ? all.failed_usd : NAN);
    fact_number(to, "repaired_usd", has_usage ? all.repaired_usd : NAN);
    fact_number(to, "lost_usd", has_usage ? all.lost_usd : NAN);
    write_durations(to, report);
    page_gap(to);
    if (to->format == FORMAT_JSON || (to->format != FORMAT_CSV && found->slow.count > 0)) {
        write_slow_runs(to, report);
        page_gap(to);
    }
    if (has_usage) {
        page_say(to, STYLE_PLAIN,
                 "%s cost %s, and %s %s. Of that, %s went on attempts that failed.",
                 format_count((double)all.failed_runs, "failed run").text,
                 format_usd(all.failed_usd).text,
                 format_count((double)all.repaired_runs, "repaired run").text,
                 format_usd(all.repaired_usd).text, format_usd(all.lost_usd).text);
        page_gap(to);
    }
    note_left_out(to, report, found->jobs.count, "job");
    note_left_out(to, report, found->slow.count, "slow run");
    page_note(to,
              "P50 and P95 are of the runs that succeeded. Costs are Databricks' charges, without "
              "machines; a job on a shared cluster or a warehouse has none of its own.");
}

bool report_runs(page *to, usage_report *report, tco_error *err)
{
    run_list runs;
    run_durations found = {.jobs.count = 0};
    report->found = &found;
    const bool ok = find_runs(&runs, report, err) &&
                    (durations_find(&found, report->billed, &runs) || fail_memory(err)) &&
                    usage_document(to, report, "Job runs", fill_runs, false, err);
    report->found = NULL;
    free(found.jobs.items);
    free(found.slow.items);
    runs_free(&runs);
    return ok;
}
