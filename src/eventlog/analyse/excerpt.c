/* A part of a rolled log that begins during the run. It lacks the events that added its executors,
 * and its first tasks were launched before it began. */
#include "eventlog/analyse/log_analysis.h"
#include "eventlog/read/log_line.h"

/* Only the times at which events were written count: the end of a task also tells of its launch. */
int64_t analysis_excerpt_start_ms(const log_analysis *analysis)
{
    const log_events *events = analysis->events;
    int64_t first_ms = events->summary.opened_ms;
    for (size_t i = 0; i < events->tasks.count; i++) {
        first_ms = min_int64(first_ms, task_finish_ms(&events->tasks.items[i]));
    }
    for (size_t i = 0; i < events->starts.count; i++) {
        first_ms = min_int64(first_ms, events->starts.items[i].launch_ms);
    }
    for (size_t i = 0; i < events->executors.count; i++) {
        first_ms = min_int64(first_ms, events->executors.items[i].at_ms);
    }
    return first_ms;
}

/* A task's pauses and spill are taken to be spread evenly over its time. */
static void clip_tasks(log_analysis *analysis)
{
    for (size_t i = 0; i < analysis->events->tasks.count; i++) {
        log_task *task = &analysis->events->tasks.items[i];
        const int64_t before_ms = analysis->start_ms - task->start.launch_ms;
        if (before_ms <= 0) {
            continue;
        }
        const double share = (double)(task->duration_ms - before_ms) / (double)task->duration_ms;
        task->start.launch_ms += before_ms;
        task->duration_ms -= before_ms;
        task->gc_ms = (int32_t)(task->gc_ms * share);
        task->spill_bytes = (int64_t)((double)task->spill_bytes * share);
    }
}

/* Spark stamps a task's end after its core is in use again, so a task counts here only for the time
 * that its executor measured. NaN when memory runs out. */
static double most_tasks_at_once(const log_analysis *analysis, const key_set *ids)
{
    const log_events *events = analysis->events;
    radix_item *changes = reallocarray(NULL, 2 * events->tasks.count + 1, sizeof *changes);
    int64_t *running = calloc(key_count(ids) + 1, sizeof *running);
    const bool has_run_times = events->summary.sums[SUM_RUN_TIME] > 0;
    size_t count = 0;
    int64_t most = 1;
    bool ok = changes != NULL && running != NULL;
    for (size_t i = 0; ok && i < events->tasks.count; i++) {
        const log_task *task = &events->tasks.items[i];
        const uint32_t id = key_find(ids, &task->start.executor, sizeof task->start.executor);
        const int64_t until_ms = task_finish_ms(task) - task->overhead_ms;
        if (until_ms > task->start.launch_ms && (task->overhead_ms > 0 || !has_run_times)) {
            /* The lowest bit of the key sorts an end before a launch at the same moment. */
            changes[count++] = (radix_item){2 * (uint64_t)task->start.launch_ms + 1, id, 0};
            changes[count++] = (radix_item){2 * (uint64_t)until_ms, id, 0};
        }
    }
    ok = ok && radix_sort(changes, count);
    for (size_t i = 0; ok && i < count; i++) {
        running[changes[i].index] += changes[i].key % 2 == 1 ? 1 : -1;
        most = max_int64(most, running[changes[i].index]);
    }
    free(changes);
    free(running);
    return ok ? (double)most : NAN;
}

/* Executors are alike, and on Databricks each has a whole worker. NaN when memory runs out. */
static double executor_cores(const log_analysis *analysis, const key_set *ids)
{
    const application *app = analysis->app;
    for (size_t i = 0; i < analysis->events->executors.count; i++) {
        if (analysis->events->executors.items[i].cores > 0) {
            return analysis->events->executors.items[i].cores;
        }
    }
    const char *type = app->settings[app->single_node ? SETTING_DRIVER_TYPE : SETTING_WORKER_TYPE];
    const double vcpus =
        app->on_databricks
            ? analysis_vcpus(analysis, type != NULL ? type : analysis->request->instance)
            : NAN;
    return vcpus >= 1 ? vcpus
                      : most_tasks_at_once(analysis, ids) * (double)analysis_task_cpus(analysis);
}

typedef struct {
    key_set ids;                  /* of all executors that an event names */
    LIST(executor_event) earlier; /* the additions that the log lacks */
} executor_census;

static bool add_earlier(executor_census *census, uint64_t id, int64_t at_ms)
{
    const bool is_driver = id == hash_bytes("driver", strlen("driver"), 0);
    return list_add(&census->earlier, (executor_event){id, id, at_ms, 0, is_driver, false, ""});
}

/* One that is first named by anything but its addition was there from the start. */
static bool count_executor(executor_census *census, uint64_t id, bool is_addition, int64_t start_ms)
{
    const size_t known = key_count(&census->ids);
    const uint32_t number = key_add(&census->ids, &id, sizeof id);
    return number != NO_KEY && (number < known || is_addition || add_earlier(census, id, start_ms));
}

static bool find_earlier_executors(const log_analysis *analysis, executor_census *census)
{
    const log_events *events = analysis->events;
    const int64_t start_ms = analysis->start_ms;
    bool ok = true;
    for (size_t i = 0; ok && i < events->executors.count; i++) {
        const executor_event *event = &events->executors.items[i];
        ok = count_executor(census, event->executor, event->cores != NOT_LOGGED, start_ms);
    }
    for (size_t i = 0; ok && i < events->tasks.count; i++) {
        ok = count_executor(census, events->tasks.items[i].start.executor, false, start_ms);
    }
    for (size_t i = 0; ok && i < events->starts.count; i++) {
        ok = count_executor(census, events->starts.items[i].executor, false, start_ms);
    }
    /* A cluster of a fixed size also paid for the workers that no event names. */
    const double ordered = app_setting_is(analysis->app, SETTING_SCALING, "fixed_size")
                               ? app_setting_number(analysis->app, SETTING_WORKERS)
                               : 0;
    for (size_t id = key_count(&census->ids); ok && ordered <= MAX_CORES && (double)id < ordered;
         id++) {
        ok = add_earlier(census, id, start_ms);
    }
    return ok;
}

static bool put_first(log_events *events, const executor_census *census, int32_t cores)
{
    const size_t count = census->earlier.count;
    if (!list_reserve(&events->executors, count)) {
        return false;
    }
    executor_event *all = events->executors.items;
    memmove(all + count, all, events->executors.count * sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i] = census->earlier.items[i];
        all[i].cores = cores;
    }
    events->executors.count += count;
    return true;
}

bool analysis_fit_excerpt(log_analysis *analysis)
{
    executor_census census = {0};
    bool ok = find_earlier_executors(analysis, &census);
    if (ok && census.earlier.count > 0) {
        const double cores = executor_cores(analysis, &census.ids);
        ok = !isnan(cores) && put_first(analysis->events, &census, (int32_t)fmin(cores, MAX_CORES));
        app_warning_add(analysis->app,
                        (app_warning){WARNING_NO_START, {(double)census.earlier.count, cores}});
    }
    clip_tasks(analysis);
    key_set_free(&census.ids);
    free(census.earlier.items);
    return ok;
}
