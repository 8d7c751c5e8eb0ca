#include "import/logs/job_years.h"

#include "import/logs/log_match.h"
#include "import/merge.h"

static void average_runs(job_year *job, const job_run *runs)
{
    for (const job_run *run = runs; run < runs + job->logged_runs; run++) {
        if (!job_run_is_whole(run) || isnan(run->part_usd[PART_USEFUL])) {
            continue;
        }
        job->latest = run->app;
        job->whole_runs++;
        job->run_hours += (run->hours - job->run_hours) / (double)job->whole_runs;
        for (size_t part = 0; part < PART_COUNT; part++) {
            job->part_usd[part] += run->part_usd[part];
        }
    }
    for (size_t part = 0; part < PART_COUNT; part++) {
        job->part_usd[part] =
            job->whole_runs > 0 ? job->part_usd[part] / (double)job->whole_runs : NAN;
        job->run_usd += job->part_usd[part];
        job->run_waste_usd += part != PART_USEFUL ? job->part_usd[part] : 0;
    }
}

/* NaN where the scenario lacks the job, only assumes its runs, or counts it in days of use. */
static double runs_in_scenario(const draft *known, const application *app)
{
    const size_t row = app->into_row - 1;
    return app->into_row > 0 && draft_has_fact(known, row, KEY_RUNS) &&
                   draft_get(known, row, KEY_RUNS_ARE_DAYS).number != 1
               ? draft_get(known, row, KEY_RUNS).number
               : NAN;
}

static job_year year_of(const draft *known, const job_run *runs, size_t count,
                        double runs_per_month)
{
    const application *last = runs[count - 1].app;
    job_year job = {.name = last->name,
                    .job_id = last->job_id,
                    .latest = last,
                    .logged_runs = count,
                    .first_ms = runs[0].start_ms,
                    .last_ms = runs[count - 1].start_ms,
                    .runs_per_month = NAN,
                    .usual_hours = NAN};
    const double rates[RUNS_BASIS_COUNT] = {
        [RUNS_BY_FLAG] = runs_per_month,
        [RUNS_BY_SCENARIO] = runs_in_scenario(known, last),
        [RUNS_BY_DATES] =
            job_runs_per_month(runs, count, (int64_t)YEAR_LEAST_SPAN_DAYS * MS_PER_DAY)};
    for (runs_basis basis = RUNS_BY_FLAG; basis < RUNS_BASIS_COUNT && job.basis == RUNS_UNKNOWN;
         basis++) {
        if (!isnan(rates[basis])) {
            job.basis = basis;
            job.runs_per_month = rates[basis];
        }
    }
    average_runs(&job, runs);
    if (job.basis == RUNS_BY_SCENARIO) {
        const size_t row = last->into_row - 1;
        job.usual_hours = merge_held_hours(known, row, scenario_current(&known->result, row),
                                           job.latest->workers + 1);
    }
    return job;
}

/* fmax() puts a NaN last. */
static int most_wasteful_first(const void *left, const void *right)
{
    const job_year *a = left;
    const job_year *b = right;
    const int orders[] = {ORDER_OF(fmax(job_year_of(b, b->run_waste_usd), -1),
                                   fmax(job_year_of(a, a->run_waste_usd), -1)),
                          ORDER_OF(fmax(b->run_waste_usd, -1), fmax(a->run_waste_usd, -1)),
                          strcmp(a->latest->path, b->latest->path)};
    return first_order(orders, COUNT_OF(orders));
}

/* Grouping renames the runs of an orchestrator, so it works on copies of the applications. */
static bool list_jobs(job_years *years, const log_set *logs, application *copies,
                      double runs_per_month)
{
    log_set renamed = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < logs->apps.count; i++) {
        copies[i] = *logs->apps.items[i];
        /* NOLINTNEXTLINE(bugprone-sizeof-expression) */
        ok = list_add(&renamed.apps, &copies[i]);
    }
    job_runs_join_one_time(&renamed, &years->known);
    if (years->known.fills_in) {
        match_index(&years->known);
        log_match_rows(&years->known, &renamed);
    }
    size_t count = 0;
    job_run *runs = job_runs_from_logs(&renamed, false, &count);
    for (size_t first = 0, next = 0; ok && first < count; first = next) {
        while (next < count && job_run_same_job(&runs[first], &runs[next])) {
            next++;
        }
        job_year job = year_of(&years->known, runs + first, next - first, runs_per_month);
        job.latest = logs->apps.items[job.latest - copies];
        years->known_count += !isnan(job_year_of(&job, job.run_usd));
        ok = list_add(&years->jobs, job);
    }
    ok = ok && runs != NULL && !years->known.failed;
    free(runs);
    free((void *)renamed.apps.items);
    return ok;
}

bool job_years_find(job_years *years, const log_set *logs, double runs_per_month)
{
    application *copies = calloc(logs->apps.count + 1, sizeof *copies);
    const bool ok = copies != NULL && list_jobs(years, logs, copies, runs_per_month);
    free(copies);
    list_sort(&years->jobs, most_wasteful_first);
    return ok;
}

void job_years_free(job_years *years)
{
    free(years->jobs.items);
    draft_free(&years->known);
}
