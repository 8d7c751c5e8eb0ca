/* Runtime against cost on other numbers of workers, and the cheapest that is fast enough. */
#include "analysis/work.h"
#include "evidence/eventlog/replay.h"

enum {
    MOST_GROWTH = 4,
    MOST_TRIED = 256,
    /* Every size is tried while that replays no more tasks than this. */
    TASKS_FOR_ALL_SIZES = 200000,
    TASKS_FOR_THREADS = 10000,
    MOST_REPLAYED_CPUS = 1024
};

typedef struct {
    const application *app;
    replay_script script;
    replayed_size sizes[MOST_TRIED];
    bool shown[MOST_TRIED];
    size_t count, done, threads;
    double scale; /* makes the size that ran take the time that it took */
    double sla_ms;
} size_search;

static void offer_size(size_search *search, double workers, bool shown)
{
    for (size_t i = 0; i < search->count; i++) {
        if (search->sizes[i].workers == workers) {
            return;
        }
    }
    if (search->count < MOST_TRIED) {
        search->shown[search->count] = shown;
        search->sizes[search->count++] = (replayed_size){workers, NAN, NAN};
    }
}

static bool replay_size(void *context, size_t thread, size_t task)
{
    size_search *search = context;
    replayed_size *size = &search->sizes[search->done + task];
    const double cores = fmax(size->workers, 1) * search->app->sizing.worker_cores;
    (void)thread;
    size->runtime_ms = (double)replay_on(&search->script, llround(cores));
    return size->runtime_ms >= 0;
}

/* The first size is the one that ran, or its peak. */
static bool replay_offered(size_search *search)
{
    const application *app = search->app;
    tco_error unused;
    if (!run_tasks(search->count - search->done, search->threads, replay_size, search, &unused)) {
        return false;
    }
    if (search->done == 0) {
        const double as_ran_ms = app_ran_below_peak(app) ? (double)replay_as_scaled(&search->script)
                                                         : search->sizes[0].runtime_ms;
        if (as_ran_ms < 0) {
            return false;
        }
        search->scale = app->sums[SUM_DURATION] / fmax(as_ran_ms, 1);
    }
    for (; search->done < search->count; search->done++) {
        replayed_size *size = &search->sizes[search->done];
        size->runtime_ms = round(size->runtime_ms * search->scale);
        size->usd = size->runtime_ms / MS_PER_HOUR *
                    (app->cost.driver_usd_per_hour + size->workers * app->cost.worker_usd_per_hour);
    }
    return true;
}

static double outlay_of(const replayed_size *size)
{
    return isnan(size->usd) ? (size->workers + 1) * size->runtime_ms : size->usd;
}

/* NULL where none is fast enough. */
static const replayed_size *cheapest_size(const size_search *search)
{
    const replayed_size *best = NULL;
    for (const replayed_size *size = search->sizes; size < search->sizes + search->done; size++) {
        if (!(size->runtime_ms > search->sla_ms) &&
            (best == NULL || outlay_of(size) < outlay_of(best))) {
            best = size;
        }
    }
    return best;
}

/* Waves of tasks make the cost a sawtooth, so the fewest workers that are fast enough may be the
 * cheapest though their neighbours are not. */
static double fewest_workers(const size_search *search)
{
    double fewest = INFINITY;
    for (const replayed_size *size = search->sizes; size < search->sizes + search->done; size++) {
        fewest = size->runtime_ms > search->sla_ms ? fewest : fmin(fewest, size->workers);
    }
    return fewest;
}

/* Halves the gaps on both sides of a size. */
static void offer_neighbours(size_search *search, double size)
{
    double below = 0;
    double above = INFINITY;
    for (size_t i = 0; i < search->count; i++) {
        const double workers = search->sizes[i].workers;
        below = workers < size ? fmax(below, workers) : below;
        above = workers > size ? fmin(above, workers) : above;
    }
    offer_size(search, ceil((below + size) / 2), false);
    offer_size(search, isinf(above) ? size : floor((size + above) / 2), false);
}

static bool search_sizes(size_search *search)
{
    static const double factors[] = {0, 0.125, 0.25, 0.5, 0.75, 1.5, 2, 3, MOST_GROWTH};
    const double ran = search->app->sizing.ran_workers;
    const size_t most = MOST_GROWTH * (size_t)fmax(ran, 1);
    offer_size(search, ran, true);
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        /* One worker adds nothing to a single node but a driver. */
        offer_size(search, fmax(round(fmax(ran, 1) * factors[i]), ran > 0 ? 1 : 2), true);
    }
    const bool tries_all =
        most < MOST_TRIED && most * search->script.task_count <= TASKS_FOR_ALL_SIZES;
    for (size_t workers = 2; tries_all && workers < most; workers++) {
        offer_size(search, (double)workers, false);
    }
    while (search->done < search->count) {
        if (!replay_offered(search)) {
            return false;
        }
        const replayed_size *best = cheapest_size(search);
        if (best != NULL && ran > 0) {
            offer_neighbours(search, best->workers);
            offer_neighbours(search, fewest_workers(search));
        }
    }
    return true;
}

static int compare_workers(const void *a, const void *b)
{
    return ORDER_OF(((const replayed_size *)a)->workers, ((const replayed_size *)b)->workers);
}

/* The replay has fixed sizes alone, and a cluster that scales can beat them all. */
static bool scaling_is_cheaper(const size_search *search, const replayed_size *best)
{
    const application *app = search->app;
    const replayed_size real = {app->workers, app->sums[SUM_DURATION], app->cost.usd};
    return app_ran_below_peak(app) && !(real.runtime_ms > search->sla_ms) &&
           outlay_of(&real) <= outlay_of(best);
}

static const char *reason_to_withhold(const app_run *run, const size_search *search,
                                      const replayed_size *best)
{
    if (fabs(run->app->sizing.error) > MAX_REPLAY_ERROR) {
        return "the replay is more than 15% off at the size that ran";
    }
    if (run->app->partial || run->app->lacks_events || run->app->failed) {
        return "the log does not hold the whole run";
    }
    if (run->app->streams) {
        return "it runs a stream, whose batches grow when they take longer";
    }
    if (best == NULL) {
        return "none up to four times as large meets the SLA";
    }
    return scaling_is_cheaper(search, best)
               ? "no fixed size that is fast enough costs less than the cluster did as it scaled"
               : NULL;
}

static bool can_replay(const app_run *run)
{
    bool can = run->app->sums[SUM_TASK_TIME] > 0 && run->app->sums[SUM_DURATION] > 0 &&
               run->app->sizing.worker_cores >= 1;
    for (size_t i = 0; i < run->stages.count; i++) {
        can = can && run->stages.items[i].cpus <= MOST_REPLAYED_CPUS;
    }
    return can;
}

bool advise_size(app_run *run)
{
    size_advice *out = &run->app->sizing;
    out->error = out->best_workers = NAN;
    if (!run->request->replays || !can_replay(run)) {
        out->withheld = "the log has no tasks and executors to replay";
        return true;
    }
    size_search search = {
        .app = run->app,
        .threads = run->events->tasks.count >= TASKS_FOR_THREADS ? run->request->threads : 1,
        .sla_ms = run->request->sla_hours * MS_PER_HOUR + 0.5};
    if (!replay_prepare(run, &search.script) || !search_sizes(&search)) {
        return false;
    }
    const replayed_size *best = cheapest_size(&search);
    out->error = 1 / search.scale - 1;
    out->withheld = reason_to_withhold(run, &search, best);
    out->best_workers = out->withheld == NULL && best != NULL ? best->workers : NAN;
    for (size_t i = 0; i < search.count; i++) {
        if (search.shown[i] || search.sizes[i].workers == out->best_workers) {
            out->sizes[out->count++] = search.sizes[i];
        }
    }
    qsort(out->sizes, out->count, sizeof *out->sizes, compare_workers);
    return true;
}
