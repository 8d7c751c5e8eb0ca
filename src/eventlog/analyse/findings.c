/* The waste that is large enough to act on, each with its evidence and its fix. */
#include <assert.h>

#include "eventlog/analyse/log_analysis.h"

#define LEAST_SHARE 0.02
#define GC_SHARE 0.10
#define SHUFFLE_FACTOR 3.0

enum { LEAST_CORE_MS = 2000 };

typedef struct {
    const char *evidence, *fix;
} finding_words;

static bool matters(const application *app, double core_ms)
{
    return core_ms >= LEAST_CORE_MS && core_ms >= LEAST_SHARE * (double)app->whole_core_ms;
}

/* NULL where no stage has any. */
static const stage_attempt *worst_for(const log_analysis *analysis, time_part part)
{
    const stage_attempt *worst = NULL;
    for (size_t i = 0; i < analysis->stages.count; i++) {
        const stage_attempt *stage = &analysis->stages.items[i];
        worst = stage->parts[part] > (worst != NULL ? worst->parts[part] : 0) ? stage : worst;
    }
    return worst;
}

static finding_words driver_words(log_analysis *analysis)
{
    const double duration_ms = analysis->app->sums[SUM_DURATION];
    return (finding_words){
        analysis_text(analysis, "No task ran for %s of the %s.",
                      format_ms(duration_ms - analysis->active_ms).text,
                      format_ms(duration_ms).text),
        "Cut work that only the driver does, such as installs, collect() and Python loops. Or run "
        "independent jobs side by side, or use fewer workers."};
}

static finding_words idle_words(log_analysis *analysis)
{
    const executor_life *longest = &analysis->executors.items[0];
    for (size_t i = 0; i < analysis->executors.count; i++) {
        const executor_life *life = &analysis->executors.items[i];
        if (life->until_ms - life->idle_from_ms > longest->until_ms - longest->idle_from_ms) {
            longest = life;
        }
    }
    const int64_t longest_ms =
        longest->until_ms - max_int64(longest->last_task_ms, longest->from_ms);
    const char *name = longest->added->name;
    return (finding_words){
        analysis_text(
            analysis, "%s%s was kept for %s %s.", *name != '\0' ? "Executor " : "An executor", name,
            format_ms((double)longest_ms).text,
            longest->last_task_ms != NOT_LOGGED ? "after its last task" : "and ran no task"),
        analysis->app->scales ? "Lower the minimum number of executors, or their idle timeout."
                              : "Stop the cluster when the work is done, or let it scale down."};
}

static finding_words churn_words(log_analysis *analysis)
{
    const double *sums = analysis->app->sums;
    return (finding_words){
        analysis_text(analysis,
                      "The run added %s and removed %s, with at most %s at once. They sat idle "
                      "before their first task or after their last.",
                      format_count(sums[SUM_EXECUTORS], "executor").text,
                      format_number(sums[SUM_REMOVED], 4).text,
                      format_number(sums[SUM_PEAK_EXECUTORS], 4).text),
        "Narrow the autoscaling range, shorten the idle timeout, or use a fixed size."};
}

static finding_words underfilled_words(log_analysis *analysis, const stage_attempt *stage)
{
    const double slots = floor(analysis->peak_cores / (double)stage->cpus);
    const bool has_too_few = (double)stage->count < slots;
    return (finding_words){
        analysis_text(analysis, "Stage %d had %s, and the cluster could run %s at once.%s",
                      stage->facts.key.id, format_count((double)stage->count, "task").text,
                      format_number(slots, 4).text,
                      has_too_few ? "" : " Cores sat idle while the last tasks finished."),
        has_too_few ? "Split the work into more partitions, or use fewer workers."
                    : "Split the work into smaller partitions, or use fewer workers."};
}

static const log_task *slowest_as(const log_analysis *analysis, const stage_attempt *stage,
                                  time_part part)
{
    const log_task *slowest = stage->slowest;
    for (size_t i = 0; i < stage->count; i++) {
        const log_task *task = stage_task(analysis, stage, i);
        if (task->slow_cause == part &&
            (slowest->slow_cause != part || task->duration_ms > slowest->duration_ms)) {
            slowest = task;
        }
    }
    return slowest;
}

static finding_words slow_words(log_analysis *analysis, const stage_attempt *stage, time_part part)
{
    const log_task *task = slowest_as(analysis, stage, part);
    const executor_life *life = analysis_executor(analysis, task->start.executor);
    const double bytes = (double)(task->input_bytes + task->shuffle_read_bytes);
    const char *took = analysis_text(
        analysis, "One task of stage %d took %s, while most took up to %s.", stage->facts.key.id,
        format_ms((double)task->duration_ms).text, format_ms((double)stage->p75_ms).text);
    if (part == PART_STRAGGLERS) {
        const char *name = life != NULL ? life->added->name : "";
        return (finding_words){
            analysis_text(analysis, "%s It read no more than the others%s%s.", took,
                          *name != '\0' ? ", and ran on executor " : "", name),
            "Look for a slow machine or a slow call to another system. Turning on "
            "spark.speculation can work around either."};
    }
    const bool by_bytes = bytes * stage->p75_records >= task->records_read * stage->p75_bytes &&
                          bytes > stage->p75_bytes;
    return (finding_words){
        analysis_text(
            analysis, "%s It read %s, while most read up to %s.", took,
            (by_bytes ? format_bytes(bytes) : format_count(task->records_read, "row")).text,
            (by_bytes ? format_bytes(stage->p75_bytes) : format_number(stage->p75_records, 4))
                .text),
        task->shuffle_read_bytes > task->input_bytes
            ? "Turn on spark.sql.adaptive.skewJoin, filter or salt the most common key, or "
              "broadcast the smaller table."
            : "Make the input files more even in size, or repartition after reading them."};
}

/* A short pause in every task is normal, so only the stages above the rule of thumb count. */
static finding_words gc_words(log_analysis *analysis)
{
    const stage_attempt *worst = NULL;
    double core_ms = 0;
    for (size_t i = 0; i < analysis->stages.count; i++) {
        const stage_attempt *stage = &analysis->stages.items[i];
        if (stage->gc_ms > GC_SHARE * stage->task_ms && stage->task_ms > 0) {
            core_ms += stage->parts[PART_GC];
            worst = worst == NULL || stage->parts[PART_GC] > worst->parts[PART_GC] ? stage : worst;
        }
    }
    const double share = analysis->app->sums[SUM_GC_TIME] / analysis->app->sums[SUM_TASK_TIME];
    if (worst == NULL || (share <= GC_SHARE && !matters(analysis->app, core_ms))) {
        return (finding_words){NULL, NULL};
    }
    return (finding_words){analysis_text(analysis,
                                         "Pauses to free memory took %s of the tasks' time in "
                                         "stage %d, and %s over the whole run.",
                                         format_percent(worst->gc_ms / worst->task_ms).text,
                                         worst->facts.key.id, format_percent(share).text),
                           "Give each core more memory, cache less, or use smaller partitions."};
}

static finding_words spill_words(log_analysis *analysis, const stage_attempt *stage)
{
    return (finding_words){
        analysis_text(analysis,
                      "Stage %d ran short of memory and spilled %s to disk. The time that took is "
                      "an estimate.",
                      stage->facts.key.id, format_bytes(stage->spill_bytes).text),
        "Raise spark.sql.shuffle.partitions, or use machines with more memory for each core."};
}

static finding_words speculation_words(log_analysis *analysis, const stage_attempt *stage)
{
    return (finding_words){
        analysis_text(analysis,
                      "Spark started %s to race slow ones. The losers' time was wasted, above all "
                      "in stage %d.",
                      format_count(analysis->app->sums[SUM_SPECULATIVE], "spare task").text,
                      stage->facts.key.id),
        "Fix what makes tasks slow. If the spares seldom win, raise "
        "spark.speculation.multiplier."};
}

static const char *failure_fix(const double *counts, bool run_failed)
{
    if (counts[ENDED_BY_LOST_EXECUTOR] + counts[ENDED_BY_FAILED_FETCH] + counts[ENDED_SUCCEEDED] >
        0) {
        return "Find out why executors were lost. Add memory overhead if they ran out of memory, "
               "or use fewer spot machines.";
    }
    return run_failed || counts[ENDED_BY_EXCEPTION] + counts[ENDED_OTHERWISE] > 0
               ? "Fix the error that the driver's log shows, as each retry is paid for."
               : "Find out whether a user, a timeout or a change of query plan cancelled them.";
}

static finding_words failed_words(log_analysis *analysis, const stage_attempt *stage)
{
    /* The last is for tasks that succeeded, in a stage or a run that did not. */
    enum { DISCARDED = ENDED_UNLOGGED };
    const bool run_failed = analysis->events->summary.exited_with_error;
    const char *const causes[ENDING_COUNT] = {
        [ENDED_SUCCEEDED] = "had to run again",
        [ENDED_KILLED] = "got cancelled",
        [ENDED_BY_EXCEPTION] = "hit an error",
        [ENDED_BY_LOST_EXECUTOR] = "ran on an executor that was lost",
        [ENDED_BY_FAILED_FETCH] = "could not fetch input",
        [ENDED_OTHERWISE] = "failed for another reason",
        [DISCARDED] =
            run_failed ? "finished in a run that failed" : "finished in a stage that failed"};
    double counts[ENDING_COUNT] = {0};
    for (size_t i = 0; i < analysis->events->tasks.count; i++) {
        const log_task *task = &analysis->events->tasks.items[i];
        const bool is_discarded = task->ending == ENDED_SUCCEEDED &&
                                  (run_failed || analysis->stages.items[task->stage].abandoned);
        counts[is_discarded ? DISCARDED : task->ending] += task->outcome == PART_FAILED;
    }
    size_t last = ENDING_COUNT - 1;
    while (last > 0 && counts[last] == 0) {
        last--;
    }
    buffer text = {0};
    for (size_t cause = 0; cause <= last; cause++) {
        if (counts[cause] > 0 && text.length == 0) {
            buffer_printf(&text, "%s %s", format_count(counts[cause], "task").text, causes[cause]);
        } else if (counts[cause] > 0) {
            buffer_printf(&text, "%s%s %s", cause == last ? " and " : ", ",
                          format_number(counts[cause], 4).text, causes[cause]);
        }
    }
    const finding_words words = {analysis_text(analysis, "%s. Stage %d lost the most time.",
                                               buffer_text(&text), stage->facts.key.id),
                                 failure_fix(counts, analysis->app->failed)};
    analysis->failed = analysis->failed || text.failed;
    buffer_free(&text);
    return words;
}

static finding_words words_for(log_analysis *analysis, time_part part)
{
    const stage_attempt *stage = worst_for(analysis, part);
    if (part == PART_DRIVER || part == PART_CHURN) {
        return part == PART_DRIVER ? driver_words(analysis) : churn_words(analysis);
    }
    if (part == PART_IDLE) {
        return idle_words(analysis);
    }
    if (stage == NULL) {
        return (finding_words){NULL, NULL};
    }
    switch (part) {
    case PART_UNDERFILLED:
        return underfilled_words(analysis, stage);
    case PART_GC:
        return gc_words(analysis);
    case PART_SPILL:
        return spill_words(analysis, stage);
    case PART_SPECULATION:
        return speculation_words(analysis, stage);
    case PART_FAILED:
        return failed_words(analysis, stage);
    default:
        return slow_words(analysis, stage, part);
    }
}

static void add_finding(application *app, time_part part, finding_words words, double core_ms)
{
    assert(app->finding_count < MAX_FINDINGS);
    const char *key = part != PART_USEFUL ? time_part_keys[part] : "shuffle";
    size_t at = app->finding_count++;
    for (; at > 0 && app->findings[at - 1].core_ms < core_ms; at--) {
        app->findings[at] = app->findings[at - 1];
    }
    app->findings[at] = (waste_finding){part, key, words.evidence, words.fix, core_ms};
}

/* It takes the larger of the two measures of input, as either can be far too low. */
static void find_large_shuffle(log_analysis *analysis)
{
    const double *sums = analysis->app->sums;
    const double input_bytes = fmax(sums[SUM_INPUT], sums[SUM_FILES_READ]);
    if (input_bytes == 0 ||
        sums[SUM_SHUFFLE_WRITE] < fmax(SHUFFLE_FACTOR * input_bytes, BYTES_PER_GIB)) {
        return;
    }
    const double task_ms =
        fmin(sums[SUM_SHUFFLE_WRITE_NS] / 1e6 + sums[SUM_FETCH_WAIT], sums[SUM_TASK_TIME]);
    const finding_words words = {
        analysis_text(analysis,
                      "The run shuffled %s, from only %s of input. The time that took is not "
                      "counted as waste.",
                      format_bytes(sums[SUM_SHUFFLE_WRITE]).text, format_bytes(input_bytes).text),
        "Look for a join that multiplies rows. Filter, aggregate and drop columns before it."};
    add_finding(analysis->app, PART_USEFUL, words,
                round(task_ms * sums[SUM_BUSY] / fmax(sums[SUM_TASK_TIME], 1)));
}

void analysis_list_findings(log_analysis *analysis)
{
    application *app = analysis->app;
    for (time_part part = PART_DRIVER; part < PART_COUNT; part++) {
        if (matters(app, (double)app->parts[part])) {
            const finding_words words = words_for(analysis, part);
            if (words.evidence != NULL) {
                add_finding(app, part, words, (double)app->parts[part]);
            }
        }
    }
    find_large_shuffle(analysis);
}
