/* Data grows, so the later of two engines would seem the dearer. A job's steady growth is measured
 * within each engine, and its runs are compared as if all had the same data. */
#include <gsl/gsl_statistics.h>

#include "bill/query/runs.h"

enum { MOST_WEEKS_APART = 4, ENGINES = 3 };

static const double STANDARD_ERRORS = 2;
/* A normal's standard deviation, in median absolute deviations. */
static const double DEVIATIONS_PER_MAD = 1.4826;

typedef struct {
    double log_dbus, runs; /* the first is a sum */
} day_of_engine;

typedef LIST(double) slope_list;

static size_t day_of(const job_runs *job, const run_facts *run)
{
    return (size_t)(run->start_ms / MS_PER_DAY - job->first->start_ms / MS_PER_DAY);
}

static void add_runs(const job_runs *job, day_of_engine (*days)[ENGINES])
{
    for (const run_facts *run = job->first; run < job->end; run++) {
        for (size_t engine = 0; engine < ENGINES; engine++) {
            if (run_is_compared(run) && run->engines == 1U << engine && run->dbus > 0) {
                days[day_of(job, run)][engine].log_dbus += log(run->dbus);
                days[day_of(job, run)][engine].runs++;
            }
        }
    }
}

/* A day's growth, between each two days of one engine and one weekday that are so many weeks apart.
 * The pairs are near, so that few have a step between them. */
static bool add_slopes(slope_list *slopes, day_of_engine (*days)[ENGINES], size_t count,
                       size_t weeks)
{
    const size_t apart = weeks * DAYS_PER_WEEK;
    bool ok = true;
    for (size_t day = apart; day < count; day++) {
        for (size_t engine = 0; ok && engine < ENGINES; engine++) {
            const day_of_engine from = days[day - apart][engine];
            const day_of_engine to = days[day][engine];
            const double slope =
                (to.log_dbus / to.runs - from.log_dbus / from.runs) / (double)apart;
            ok = isnan(slope) || list_add(slopes, slope);
        }
    }
    return ok;
}

/* Of a least-squares slope through evenly spread days, doubled for a median of near pairs. It
 * overwrites `weekly`, the slopes between days one week apart. */
static double slope_error(double *weekly, size_t count, double slope, size_t days)
{
    for (size_t i = 0; i < count; i++) {
        weekly[i] = fabs(weekly[i] - slope) * DAYS_PER_WEEK;
    }
    const double deviation = DEVIATIONS_PER_MAD * gsl_stats_median(weekly, 1, count) / M_SQRT2;
    return 2 * deviation * sqrt(12 / (double)count) / (double)days;
}

/* The median, as Theil and Sen take it; 0 where that cannot be told from noise, and NaN when memory
 * runs out. */
static double find_slope(day_of_engine (*days)[ENGINES], size_t count, double *error)
{
    slope_list weekly = {0};
    slope_list all = {0};
    bool ok = add_slopes(&weekly, days, count, 1);
    for (size_t weeks = 1; ok && weeks <= MOST_WEEKS_APART; weeks++) {
        ok = add_slopes(&all, days, count, weeks);
    }
    double slope = ok ? 0 : NAN;
    if (ok && weekly.count >= DAYS_PER_WEEK) {
        const double median = gsl_stats_median(all.items, 1, all.count);
        *error = slope_error(weekly.items, weekly.count, median, count);
        slope = fabs(median) > STANDARD_ERRORS * *error ? median : 0;
    }
    free(weekly.items);
    free(all.items);
    return slope;
}

bool runs_find_trend(const job_runs *job)
{
    enum { MOST_DAYS = 366 }; /* no growth is steady for longer */
    const int64_t last_ms = job->end[-1].start_ms;
    job_runs recent = *job;
    while (last_ms - recent.first->start_ms > (int64_t)MOST_DAYS * MS_PER_DAY) {
        recent.first++;
    }
    const size_t count = day_of(&recent, job->end - 1) + 1;
    day_of_engine(*days)[ENGINES] = calloc(count, sizeof *days);
    if (days == NULL) {
        return false;
    }
    add_runs(&recent, days);
    double error = 0;
    const double slope = find_slope(days, count, &error);
    free(days);
    for (run_facts *run = job->first; !isnan(slope) && run < job->end; run++) {
        run->trend_error = (float)error;
        run->size =
            (float)exp(-slope * fmin((double)(last_ms - run->start_ms) / MS_PER_DAY, MOST_DAYS));
    }
    return !isnan(slope);
}
