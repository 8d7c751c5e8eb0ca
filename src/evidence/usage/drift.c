/* Data grows, so runs that are far from a change of engine may have done other work. */
#include <gsl/gsl_statistics.h>

#include "evidence/usage/runs.h"

enum { NEAR_RUNS = 7, NEAR_DAYS = 7 };

static const double DRIFT_RATIO = 1.25;
static const double STANDARD_ERRORS = 3;

static bool is_compared(const run_facts *run)
{
    return run->engines != 0 && run_is_typical(run);
}

/* `edge` is one engine's run next to the change, and `step` leads away from the change. */
static void mark_side(const job_runs *job, const run_facts *edge, ptrdiff_t step)
{
    size_t near = 0;
    const run_facts *farthest = edge;
    for (ptrdiff_t at = edge - job->first; at >= 0 && at < job->end - job->first; at += step) {
        const run_facts *run = &job->first[at];
        if (near >= NEAR_RUNS &&
            llabs(run->start_ms - edge->start_ms) >= (int64_t)NEAR_DAYS * MS_PER_DAY) {
            break;
        }
        farthest = run;
        if (is_compared(run) && run->engines == edge->engines) {
            job->scratch[near++] = run->dbus;
        }
    }
    const run_facts *low = step > 0 ? edge : farthest;
    const run_facts *high = step > 0 ? farthest : edge;
    double *rest = job->scratch + near;
    size_t far = 0;
    for (const run_facts *run = job->first; run < job->end; run++) {
        if ((run < low || run > high) && is_compared(run) && run->engines == edge->engines) {
            rest[far++] = run->dbus;
        }
    }
    if (near < FEWEST_RUNS || far < NEAR_RUNS) {
        return;
    }
    const double means[] = {gsl_stats_mean(job->scratch, 1, near), gsl_stats_mean(rest, 1, far)};
    const double error = gsl_stats_sd(rest, 1, far) * sqrt(1 / (double)near + 1 / (double)far);
    const bool drifted = fmax(means[0], means[1]) > DRIFT_RATIO * fmin(means[0], means[1]) &&
                         fabs(means[0] - means[1]) > STANDARD_ERRORS * error;
    for (run_facts *run = job->first; drifted && run < job->end; run++) {
        run->drifted = run->drifted || ((run < low || run > high) && run->engines == edge->engines);
    }
}

static void mark_job(const job_runs *job)
{
    const run_facts *after = NULL;
    for (const run_facts *run = job->end; run > job->first;) {
        run--;
        if (is_compared(run) && after != NULL && run->engines != after->engines) {
            mark_side(job, run, -1);
            mark_side(job, after, 1);
            return;
        }
        after = is_compared(run) ? run : after;
    }
}

bool runs_mark_drift(const run_list *list)
{
    job_runs job = {.scratch = malloc((list->runs.count + 1) * sizeof(double))};
    const bool ok = job.scratch != NULL;
    while (ok && runs_next_job(list, &job)) {
        mark_job(&job);
    }
    free(job.scratch);
    return ok;
}
