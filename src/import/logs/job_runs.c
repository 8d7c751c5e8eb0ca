#include "import/logs/job_runs.h"

#include <assert.h>
#include <string.h>

#include "base/date.h"
#include "base/order.h"
#include "scenario/samples.h"

static int compare_texts(const char *a, const char *b)
{
    return strcmp(a != NULL ? a : "", b != NULL ? b : "");
}

static int compare_jobs(const application *a, const application *b)
{
    const int orders[] = {
        compare_texts(a->settings[SETTING_WORKSPACE], b->settings[SETTING_WORKSPACE]),
        compare_texts(a->job_id, b->job_id), a->job_id == NULL ? strcmp(a->name, b->name) : 0,
        ORDER_OF(a->into_row, b->into_row)};
    return first_order(orders, COUNT_OF(orders));
}

static int compare_machines(const application *a, const application *b)
{
    const int orders[] = {compare_texts(a->cost.instance, b->cost.instance),
                          compare_texts(a->cost.driver, b->cost.driver),
                          ORDER_OF(a->cost.all_purpose, b->cost.all_purpose),
                          ORDER_OF(a->on_databricks, b->on_databricks)};
    return first_order(orders, COUNT_OF(orders));
}

bool job_run_same_machines(const application *a, const application *b)
{
    return compare_machines(a, b) == 0;
}

static int compare_kinds(const application *a, const application *b)
{
    const int orders[] = {compare_machines(a, b), ORDER_OF(a->photon.ran, b->photon.ran)};
    return first_order(orders, COUNT_OF(orders));
}

static int compare_workloads(const job_run *a, const job_run *b)
{
    const int order = compare_jobs(a->app, b->app);
    return order == 0 && a->is_one_kind ? compare_kinds(a->app, b->app) : order;
}

bool job_run_same_job(const job_run *a, const job_run *b)
{
    return compare_workloads(a, b) == 0;
}

static int compare_run_ids(const application *a, const application *b)
{
    return a->run_id != NULL || b->run_id != NULL
               ? compare_texts(a->run_id, b->run_id)
               : compare_texts(a->settings[SETTING_APP_ID], b->settings[SETTING_APP_ID]);
}

static int compare_attempts(const void *left, const void *right)
{
    const job_run *a = left;
    const job_run *b = right;
    const int orders[] = {compare_workloads(a, b), compare_run_ids(a->app, b->app),
                          ORDER_OF(a->start_ms, b->start_ms), strcmp(a->app->path, b->app->path)};
    return first_order(orders, COUNT_OF(orders));
}

static int compare_runs(const void *left, const void *right)
{
    const job_run *a = left;
    const job_run *b = right;
    const int orders[] = {compare_workloads(a, b), ORDER_OF(a->start_ms, b->start_ms),
                          compare_attempts(a, b)};
    return first_order(orders, COUNT_OF(orders));
}

static job_run run_of(const application *app)
{
    const double hours = app->sums[SUM_DURATION] / MS_PER_HOUR;
    job_run run = {.app = app,
                   .start_ms = app->start_ms,
                   .end_ms = app->start_ms + (int64_t)app->sums[SUM_DURATION],
                   .hours = hours,
                   .worker_hours = hours * app->workers,
                   .read_gib = app->sums[SUM_INPUT] / BYTES_PER_GIB,
                   .written_gib = app->sums[SUM_OUTPUT] / BYTES_PER_GIB,
                   .files_read_gib = app->sums[SUM_FILES_READ] / BYTES_PER_GIB,
                   .uses = app->uses,
                   .partial = app->partial,
                   .is_excerpt = app->is_excerpt,
                   .failed = app->failed};
    for (size_t part = 0; part < PART_COUNT; part++) {
        run.part_usd[part] = app_usd_of(app, (double)app->parts[part]);
    }
    return run;
}

static bool is_same_run(const job_run *earlier, const job_run *later)
{
    return (later->app->run_id != NULL || later->app->settings[SETTING_ATTEMPT] != NULL) &&
           job_run_same_job(earlier, later) && compare_run_ids(earlier->app, later->app) == 0;
}

/* A workload has one kind of cluster, so a job that mixes kinds in a run needs one for each. */
static void split_by_kind(job_run *runs, size_t count)
{
    for (size_t first = 0, next = 0; first < count; first = next) {
        bool mixed = false;
        for (next++; next < count && job_run_same_job(&runs[first], &runs[next]); next++) {
            mixed = mixed || (is_same_run(&runs[next - 1], &runs[next]) &&
                              compare_kinds(runs[next - 1].app, runs[next].app) != 0);
        }
        for (size_t i = first; i < next; i++) {
            runs[i].is_one_kind = mixed;
        }
    }
    qsort(runs, count, sizeof *runs, compare_attempts);
}

/* An attempt that crashed has no end, but the run is whole if another attempt followed. Where two
 * clusters ran side by side and the driver is of the workers' type, that time counts once, and the
 * second driver counts as a worker.
 */
static void add_attempt(job_run *to, const job_run *later)
{
    const bool is_retry = compare_texts(to->app->settings[SETTING_CLUSTER_NAME],
                                        later->app->settings[SETTING_CLUSTER_NAME]) == 0;
    assert(later->start_ms >= to->start_ms);
    to->failed = later->failed || (to->failed && !is_retry);
    to->app = later->app;
    const int64_t both_ms =
        later->app->run_id != NULL && later->app->cost.driver == NULL
            ? max_int64(min_int64(to->end_ms, later->end_ms) - later->start_ms, 0)
            : 0;
    to->end_ms = max_int64(to->end_ms, later->end_ms);

    to->hours += later->hours - (double)both_ms / MS_PER_HOUR;
    to->worker_hours += later->worker_hours + (double)both_ms / MS_PER_HOUR;
    to->read_gib += later->read_gib;
    to->written_gib += later->written_gib;
    to->files_read_gib = isnan(to->files_read_gib)
                             ? later->files_read_gib
                             : to->files_read_gib + fmax(later->files_read_gib, 0);
    to->uses |= later->uses;
    to->is_excerpt = to->is_excerpt || later->is_excerpt;
    to->partial = to->is_excerpt || later->partial || (to->partial && later->app->run_id != NULL);
    for (size_t part = 0; part < PART_COUNT; part++) {
        to->part_usd[part] += later->part_usd[part];
    }
}

job_run *job_runs_from_logs(const log_set *logs, bool by_kind, size_t *count)
{
    job_run *runs = calloc(logs->apps.count + 1, sizeof *runs);
    *count = 0;
    if (runs == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < logs->apps.count; i++) {
        runs[i] = run_of(logs->apps.items[i]);
    }
    qsort(runs, logs->apps.count, sizeof *runs, compare_attempts);
    if (by_kind) {
        split_by_kind(runs, logs->apps.count);
    }
    for (size_t i = 0; i < logs->apps.count; i++) {
        if (*count > 0 && is_same_run(&runs[*count - 1], &runs[i])) {
            add_attempt(&runs[*count - 1], &runs[i]);
        } else {
            runs[(*count)++] = runs[i];
        }
    }
    qsort(runs, *count, sizeof *runs, compare_runs);
    return runs;
}

double job_runs_per_month(const job_run *runs, size_t count, int64_t least_span_ms)
{
    const int64_t span_ms = runs[count - 1].start_ms - runs[0].start_ms;
    return count >= SAMPLES_FEWEST && span_ms >= least_span_ms
               ? HOURS_PER_MONTH * (double)(count - 1) / ((double)span_ms / MS_PER_HOUR)
               : NAN;
}
