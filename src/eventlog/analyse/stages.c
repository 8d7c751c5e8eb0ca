/* Gives each task its stage attempt, and finds the tasks that never ended or were lost. */
#include <assert.h>

#include "eventlog/analyse/log_analysis.h"

static stage_attempt *stage_of(log_analysis *analysis, stage_key key)
{
    const uint32_t number = key_add(&analysis->stage_keys, &key, sizeof key);
    const stage_attempt unseen = {
        .facts = {key, NOT_LOGGED, NOT_LOGGED, NOT_LOGGED, NOT_LOGGED, 0, false, false, ""}};
    if (number == NO_KEY ||
        (number == analysis->stages.count && !list_add(&analysis->stages, unseen))) {
        return NULL;
    }
    return &analysis->stages.items[number];
}

static bool merge_stage_events(log_analysis *analysis)
{
    for (size_t i = 0; i < analysis->events->stages.count; i++) {
        stage_event event = analysis->events->stages.items[i];
        stage_attempt *stage = stage_of(analysis, event.key);
        if (stage == NULL) {
            return false;
        }
        const bool first_submission = event.is_submission && !stage->facts.is_submission;
        analysis->app->sums[SUM_STAGES] += first_submission;
        analysis->app->sums[SUM_STAGE_RETRIES] += first_submission && event.key.attempt > 0;
        event.is_submission = event.is_submission || stage->facts.is_submission;
        event.does |= stage->facts.does;
        event.submitted_ms = max_int64(event.submitted_ms, stage->facts.submitted_ms);
        event.completed_ms = max_int64(event.completed_ms, stage->facts.completed_ms);
        stage->facts = event;
    }
    return true;
}

/* A task without an end is taken to hold its cores until its stage, its executor or the log ends.
 */
static bool add_unfinished(log_analysis *analysis, task_start start)
{
    const stage_attempt *stage = stage_of(analysis, start.stage);
    const executor_life *life = analysis_executor(analysis, start.executor);
    if (stage == NULL) {
        return false;
    }
    const int64_t completed_ms = stage->facts.completed_ms;
    const int64_t until_ms = min_int64(life != NULL ? life->until_ms : analysis->end_ms,
                                       completed_ms != NOT_LOGGED ? completed_ms : INT64_MAX);
    analysis->app->sums[SUM_UNFINISHED]++;
    return list_add(&analysis->events->tasks,
                    (log_task){.start = start,
                               .duration_ms = max_int64(until_ms - start.launch_ms, 0),
                               .ending = ENDED_UNLOGGED});
}

enum { HAS_START = 1, HAS_END = 2, WAS_LOST = 4 };

/* The items are all those of one task id. */
static bool match_start_and_end(log_analysis *analysis, const radix_item *items, size_t count)
{
    uint32_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        seen |= items[i].tag;
    }
    if (seen == HAS_START) {
        return add_unfinished(analysis, analysis->events->starts.items[items[0].index]);
    }
    /* A missing start is a dropped event only in a log that has starts at all. */
    analysis->missing_events += (seen & HAS_START) == 0 && analysis->events->starts.count > 0;
    if ((seen & WAS_LOST) != 0 && items[0].tag == HAS_END) {
        analysis->events->tasks.items[items[0].index].outcome = PART_FAILED;
    }
    return true;
}

static bool match_task_ids(log_analysis *analysis)
{
    const log_events *events = analysis->events;
    radix_item *items = reallocarray(
        NULL, events->tasks.count + events->starts.count + events->resubmitted.count + 1,
        sizeof *items);
    size_t count = 0;
    if (items == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < events->tasks.count; i++) {
        items[count++] = (radix_item){(uint64_t)events->tasks.items[i].start.id, i, HAS_END};
    }
    for (uint32_t i = 0; i < events->starts.count; i++) {
        items[count++] = (radix_item){(uint64_t)events->starts.items[i].id, i, HAS_START};
    }
    for (uint32_t i = 0; i < events->resubmitted.count; i++) {
        items[count++] = (radix_item){(uint64_t)events->resubmitted.items[i], i, WAS_LOST};
    }
    bool ok = radix_sort(items, count);
    for (size_t first = 0, next = 0; ok && first < count; first = next) {
        while (next < count && items[next].key == items[first].key) {
            next++;
        }
        ok = match_start_and_end(analysis, items + first, next - first);
    }
    free(items);
    return ok;
}

static void add_to_stage(stage_attempt *stage, const log_task *task)
{
    stage->count++;
    if (task->ending == ENDED_UNLOGGED) {
        return;
    }
    stage->successes += task->ending == ENDED_SUCCEEDED;
    stage->may_have_repeats =
        stage->may_have_repeats || task->ending != ENDED_SUCCEEDED || task->speculative;
    stage->task_ms += (double)task->duration_ms;
    stage->gc_ms += task->gc_ms;
    stage->input_bytes += (double)task->input_bytes;
    stage->output_bytes += (double)task->output_bytes;
    stage->shuffle_read_bytes += (double)task->shuffle_read_bytes;
    stage->shuffle_write_bytes += (double)task->shuffle_write_bytes;
    stage->spill_bytes += (double)task->spill_bytes;
}

static bool place_tasks(log_analysis *analysis)
{
    stage_attempt *stage = NULL;
    for (size_t i = 0; i < analysis->events->tasks.count; i++) {
        log_task *task = &analysis->events->tasks.items[i];
        const stage_key key = task->start.stage;
        if (stage == NULL || memcmp(&key, &stage->facts.key, sizeof key) != 0) {
            stage = stage_of(analysis, key);
        }
        if (stage == NULL) {
            return false;
        }
        task->stage = (uint32_t)(stage - analysis->stages.items);
        add_to_stage(stage, task);
        executor_life *life = analysis_executor(analysis, task->start.executor);
        if (life != NULL) {
            life->first_task_ms = min_int64(life->first_task_ms, task->start.launch_ms);
            life->warm_from_ms = min_int64(life->warm_from_ms, task_finish_ms(task));
            life->last_task_ms = max_int64(life->last_task_ms, task_finish_ms(task));
        }
    }
    return true;
}

static bool order_tasks(log_analysis *analysis)
{
    const size_t count = analysis->events->tasks.count;
    radix_item *items = reallocarray(NULL, count + 1, sizeof *items);
    analysis->order = arena_alloc(&analysis->memory, count + 1, sizeof *analysis->order);
    bool ok = items != NULL && analysis->order != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        const log_task *task = &analysis->events->tasks.items[i];
        items[i] = (radix_item){(uint64_t)task->start.launch_ms, i, task->stage};
    }
    ok = ok && radix_sort(items, count);
    for (size_t i = 0, first = 0; i < analysis->stages.count; i++) {
        analysis->stages.items[i].first = first;
        first += analysis->stages.items[i].count;
        analysis->stages.items[i].count = 0;
    }
    for (size_t i = 0; ok && i < count; i++) {
        stage_attempt *stage = &analysis->stages.items[items[i].tag];
        assert(stage->first + stage->count < count);
        analysis->order[stage->first + stage->count++] = items[i].index;
    }
    free(items);
    return ok;
}

int64_t analysis_task_cpus(const log_analysis *analysis)
{
    enum { MOST_CPUS = 100000 };
    const double usual = app_setting_number(analysis->app, SETTING_TASK_CPUS);
    return usual >= 1 && usual <= MOST_CPUS ? (int64_t)usual : 1;
}

static int64_t cpus_of(const log_analysis *analysis, const stage_attempt *stage)
{
    const log_pair wanted = {stage->facts.profile_id, 0};
    const log_pair *found =
        analysis->events->profiles.count > 0
            ? bsearch(&wanted, analysis->events->profiles.items, analysis->events->profiles.count,
                      sizeof wanted, log_pair_compare)
            : NULL;
    return found != NULL && found->value > 0 ? found->value : analysis_task_cpus(analysis);
}

bool analysis_group_tasks(log_analysis *analysis)
{
    if (!merge_stage_events(analysis) || !match_task_ids(analysis) || !place_tasks(analysis) ||
        !order_tasks(analysis)) {
        return false;
    }
    list_sort(&analysis->events->profiles, log_pair_compare);
    for (size_t i = 0; i < analysis->stages.count; i++) {
        stage_attempt *stage = &analysis->stages.items[i];
        const int64_t lacking = stage->facts.task_count - (int64_t)stage->count;
        stage->cpus = cpus_of(analysis, stage);
        analysis->app->sums[SUM_BUSY] += stage->task_ms * (double)stage->cpus;
        if (stage->facts.completed_ms != NOT_LOGGED && !stage->facts.failed &&
            stage->facts.key.attempt == 0 && lacking > 0) {
            analysis->missing_events += (size_t)lacking;
        }
    }
    return true;
}
