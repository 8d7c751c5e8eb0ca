/* Data may change in a step, so runs that are far from a change of engine may have done other work.
 */

#include "bill/query/runs.h"
#include "scenario/samples.h"

enum { NEAR_RUNS = 7, NEAR_DAYS = 7 };

static const double DRIFT_RATIO = 1.1;
static const double STANDARD_ERRORS = 3;

/* The variance of a run, from the differences between neighbours (von Neumann, 1941). The plain
 * variance would take in the very step that is looked for. */
static double run_variance(const job_runs *job, uint8_t engines)
{
    const run_facts *last = NULL;
    double squares = 0;
    double pairs = 0;
    for (const run_facts *run = job->first; run < job->end; run++) {
        if (run_is_compared(run) && last != NULL && run->engines == engines &&
            last->engines == engines) {
            squares +=
                (run_dbus_now(run) - run_dbus_now(last)) * (run_dbus_now(run) - run_dbus_now(last));
            pairs++;
        }
        last = run_is_compared(run) ? run : last;
    }
    return pairs > 0 ? squares / (2 * pairs) : 0;
}

/* Marks one engine's runs among `some`, if they are unlike those near the change. */
static void mark_if_unlike(job_runs some, uint8_t engines, sample_summary near, double variance)
{
    sample_summary far = {0};
    for (const run_facts *run = some.first; run < some.end; run++) {
        if (run_is_compared(run) && run->engines == engines) {
            samples_add(&far, run_dbus_now(run));
        }
    }
    if (near.count < SAMPLES_FEWEST || far.count < SAMPLES_FEWEST) {
        return;
    }
    const double error = sqrt(variance * (1 / near.count + 1 / far.count));
    const bool drifted = fmax(near.mean, far.mean) > DRIFT_RATIO * fmin(near.mean, far.mean) &&
                         fabs(near.mean - far.mean) > STANDARD_ERRORS * error;
    for (run_facts *run = some.first; drifted && run < some.end; run++) {
        run->drifted = run->drifted || run->engines == engines;
    }
}

/* `edge` is one engine's run next to the change, and `step` leads away from the change. */
static void mark_side(const job_runs *job, const run_facts *edge, ptrdiff_t step)
{
    sample_summary near = {0};
    const run_facts *farthest = edge;
    for (ptrdiff_t at = edge - job->first; at >= 0 && at < job->end - job->first; at += step) {
        const run_facts *run = &job->first[at];
        if (near.count >= NEAR_RUNS &&
            llabs(run->start_ms - edge->start_ms) >= (int64_t)NEAR_DAYS * MS_PER_DAY) {
            break;
        }
        farthest = run;
        if (run_is_compared(run) && run->engines == edge->engines) {
            samples_add(&near, run_dbus_now(run));
        }
    }
    /* Apart, as an old trial on today's engine would hide among the runs since the move. */
    const ptrdiff_t low = (step > 0 ? edge : farthest) - job->first;
    const ptrdiff_t high = (step > 0 ? farthest : edge) - job->first;
    const double variance = run_variance(job, edge->engines);
    mark_if_unlike((job_runs){job->first, job->first + low}, edge->engines, near, variance);
    mark_if_unlike((job_runs){job->first + high + 1, job->end}, edge->engines, near, variance);
}

void runs_mark_drift(const job_runs *job, engine_change last)
{
    mark_side(job, last.before, -1);
    mark_side(job, last.after, 1);
}
