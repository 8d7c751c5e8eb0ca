/* The division of core time, worked by hand in core-seconds. */
#include "eventlog/little_log.h"

#define assert_parts(app, ...)                                                                     \
    do {                                                                                           \
        const application *got = app;                                                              \
        const double seconds[PART_COUNT] = {__VA_ARGS__};                                          \
        for (size_t part = 0; part < PART_COUNT; part++) {                                         \
            assert_int_equal(got->parts[part], llround(seconds[part] * 1000));                     \
        }                                                                                          \
    } while (0)

static bool finds(const application *app, const char *key)
{
    bool found = false;
    for (size_t i = 0; i < app->finding_count; i++) {
        found = found || strcmp(app->findings[i].key, key) == 0;
    }
    return found;
}

static const application *half_filled(const char *properties, double gc)
{
    begin_log(properties);
    add_executor(0, 4, 0);
    add_task(.from = 10, .until = 50, .gc = gc);
    add_task(.from = 10, .until = 50, .gc = gc, .index = 1);
    return analyse(100);
}

TEST(free_cores_go_to_the_driver_or_the_stage)
{
    assert_parts(half_filled("", 4), [PART_USEFUL] = 72, [PART_DRIVER] = 240,
                 [PART_UNDERFILLED] = 80, [PART_GC] = 8);
    assert_parts(half_filled("'spark.task.cpus':'2'", 4), [PART_USEFUL] = 144, [PART_DRIVER] = 240,
                 [PART_GC] = 16);
}

/* From the first end at 100 s to 200 s, two executors of two cores hold 400 core-seconds. Tasks
 * take 0 + 20 + 50 + 50 of them, and a fifth of the second's 10 s of pauses. Executor 0 is idle
 * from 120 s. */
TEST(an_excerpt_counts_only_its_own_time)
{
    begin_excerpt();
    add_task(.from = 0, .until = 100);
    add_task(.from = 20, .until = 120, .gc = 10, .index = 1);
    add_task(.stage = 1, .from = 120, .until = 170, .executor = 1);
    add_task(.stage = 1, .from = 120, .until = 170, .executor = 1, .index = 1);
    const application *app = analyse(200);
    assert_true(app->partial && app->is_excerpt);
    assert_int_equal(app->start_ms, ms_of(100));
    assert_null(app_warning_find(app, WARNING_DROPPED_EVENTS));
    assert_parts(app, [PART_USEFUL] = 118, [PART_GC] = 2, [PART_UNDERFILLED] = 3 * 20,
                 [PART_IDLE] = 2 * 80, [PART_DRIVER] = 2 * 30);
}

/* Executor 1 joins with four cores, so executor 0 had four too: 4 x 30 + 4 x 40 core-seconds. */
TEST(an_excerpt_takes_cores_from_an_executor_that_joins)
{
    begin_excerpt();
    add_task(.from = 0, .until = 100);
    add_executor(1, 4, 110);
    remove_executor(0, 130);
    assert_int_equal(analyse(150)->whole_core_ms, 280000);
}

TEST(gc_is_a_finding_above_a_tenth_of_task_time)
{
    assert_false(finds(half_filled("", 4), "gc"));
    assert_true(finds(half_filled("", 5), "gc"));
}

static void one_slow_task(double until, double read_mib)
{
    begin_log("");
    add_executor(0, 5, 0);
    for (int i = 0; i < 3; i++) {
        add_task(.until = 10, .index = i, .read_mib = 100);
    }
    add_task(.until = until, .index = 3, .read_mib = read_mib);
}

TEST(a_slow_task_is_skew_only_if_it_read_more)
{
    one_slow_task(40, 400);
    assert_parts(analyse(40), [PART_USEFUL] = 70, [PART_UNDERFILLED] = 10, [PART_SKEW] = 120);
    one_slow_task(15, 100);
    assert_parts(analyse(15), [PART_USEFUL] = 45, [PART_UNDERFILLED] = 10, [PART_STRAGGLERS] = 20);
    one_slow_task(14, 400);
    assert_parts(analyse(14), [PART_USEFUL] = 44, [PART_UNDERFILLED] = 26);
}

TEST(nothing_waits_for_a_slow_task_while_another_stage_works)
{
    one_slow_task(40, 400);
    add_task(.stage = 1, .until = 30);
    const application *app = analyse(40);
    assert_parts(app, [PART_USEFUL] = 100, [PART_UNDERFILLED] = 60, [PART_SKEW] = 40);
    assert_int_equal(app->worst[1].key.id, 0);
    assert_int_equal(app->worst[1].phase, PHASE_EXTRACT);
    /* From 10 to 30 s the free cores are charged to the task that is not yet overdue. */
    assert_near(app->worst[0].waste_core_ms, 60000);
    assert_near(app->worst[1].waste_core_ms, 40000);
}

static const application *helper_comes_and_goes(const char *properties)
{
    begin_log(properties);
    add_executor(0, 1, 0);
    add_executor(1, 1, 20);
    add_task(.until = 200);
    add_task(.stage = 1, .from = 25, .until = 50, .executor = 1);
    remove_executor(1, 150);
    return analyse(200);
}

TEST(an_executor_without_work_is_churn_up_to_the_timeout)
{
    assert_parts(helper_comes_and_goes("'spark.dynamicAllocation.enabled':'true'"),
                 [PART_USEFUL] = 225, [PART_CHURN] = 5 + 60, [PART_IDLE] = 40);
    assert_parts(helper_comes_and_goes("'spark.dynamicAllocation.enabled':'false'"),
                 [PART_USEFUL] = 225, [PART_UNDERFILLED] = 5, [PART_IDLE] = 100);
}

TEST(a_resubmitted_task_is_counted_once_and_as_waste)
{
    begin_log("");
    add_executor(0, 1, 0);
    add_task(.until = 10, .gc = 1);
    add_task(.until = 10, .gc = 1, .reason = "Resubmitted");
    add_task(.from = 10, .until = 13, .reason = "ExceptionFailure");
    add_task(.from = 13, .until = 20);
    assert_parts(analyse(20), [PART_USEFUL] = 7, [PART_FAILED] = 13);
}

TEST(the_loser_of_a_race_may_be_the_original)
{
    begin_log("");
    add_executor(0, 2, 0);
    add_task(.from = 8, .until = 10, .speculative = true);
    add_task(.until = 10.5, .reason = "TaskKilled");
    add_task(.stage = 1, .from = 10, .until = 10.5, .reason = "TaskKilled");
    assert_parts(analyse(10.5), [PART_USEFUL] = 2, [PART_SPECULATION] = 10.5, [PART_FAILED] = 0.5,
                 [PART_STRAGGLERS] = 6, [PART_UNDERFILLED] = 2);
}

/* The original is killed 20 s after its stage. Stragglers are the other core from 2 s to 8 s. */
TEST(nothing_waits_for_a_loser_that_outlives_its_stage)
{
    begin_log("");
    add_executor(0, 2, 0);
    add_task(.from = 8, .until = 10, .speculative = true);
    add_task(.until = 30, .reason = "TaskKilled");
    add_stage(0, 0, 1, 0, 10);
    assert_parts(analyse(30), [PART_USEFUL] = 2, [PART_SPECULATION] = 30, [PART_STRAGGLERS] = 6,
                 [PART_UNDERFILLED] = 2, [PART_DRIVER] = 20);
}

static const waste_finding *finding_of(const application *app, const char *key)
{
    const waste_finding *found = app->findings;
    assert_true(finds(app, key));
    while (strcmp(found->key, key) != 0) {
        found++;
    }
    return found;
}

/* Executor 1 waits longer, but that is churn. */
TEST(the_evidence_for_idle_time_is_an_idle_executor)
{
    begin_log("'spark.dynamicAllocation.enabled':'true'");
    add_executor(0, 1, 0);
    add_executor(1, 1, 0);
    add_executor(2, 1, 70);
    add_task(.until = 100);
    add_task(.stage = 1, .until = 5, .executor = 1);
    remove_executor(1, 55);
    assert_string_equal(finding_of(analyse(100), "idle_executors")->evidence,
                        "Executor 2 was kept for 30s and ran no task.");
}

TEST(nothing_is_useful_in_a_stage_that_failed_for_good)
{
    static const char *const messages[] = {"Job aborted due to stage failure", "Job 1 cancelled"};
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        begin_log("");
        add_executor(0, 1, 0);
        add_task(.from = 0, .until = 30);
        add_task(.stage = 1, .from = 30, .until = 100);
        event("SparkListenerStageCompleted",
              "'Stage Info':{'Stage ID':1,'Stage Attempt ID':0,'Failure Reason':'%s'}",
              messages[i]);
        event("SparkListenerJobEnd",
              "'Job Result':{'Result':'JobFailed','Exception':{'Message':'%s'}}", messages[i]);
        const application *app = analyse(100);
        assert_int_equal(app->parts[PART_FAILED], 70000);
        assert_int_equal(app->failed, i == 0);
    }
}

TEST(cancelled_tasks_have_no_error_to_mend)
{
    begin_log("");
    add_executor(0, 1, 0);
    add_task(.until = 10, .reason = "TaskKilled");
    assert_non_null(strstr(finding_of(analyse(10), "failed")->fix, "cancelled"));
}

TEST(only_a_file_and_line_is_kept_of_a_stage_name)
{
    const char *const names[][2] = {{"save at /home/me/Job.scala:12", "save at Job.scala:12"},
                                    {"load at noon with password=hunter2", ""},
                                    {"load at db://me:hunter2@host:5432", ""}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        begin_log("");
        add_executor(0, 2, 0);
        add_task(.until = 10);
        event("SparkListenerStageCompleted", "'Stage Info':{'Stage ID':0,'Stage Name':'%s'}",
              names[i][0]);
        assert_string_equal(analyse(10)->worst[0].call_site, names[i][1]);
    }
}

static const application *stage_runs_again(bool with_partitions)
{
    begin_log("");
    add_executor(0, 1, 0);
    add_task(.until = 10, .partition = with_partitions ? 1 : 0);
    add_task(.from = 10, .until = 22, .index = 1, .partition = with_partitions ? 2 : 0);
    add_stage(0, 0, 2, 0, 22);
    add_task(.attempt = 1, .from = 22, .until = 33, .partition = with_partitions ? 2 : 0);
    add_stage(0, 1, 1, 22, 33);
    return analyse(33);
}

TEST(a_retried_stage_repeats_a_partition)
{
    assert_parts(stage_runs_again(true), [PART_USEFUL] = 21, [PART_FAILED] = 12);
    assert_parts(stage_runs_again(false), [PART_USEFUL] = 22, [PART_FAILED] = 11);
}

static const application *spills(double seconds, double mib)
{
    begin_log("");
    add_task(.until = 20);
    add_task(.until = seconds, .spill_mib = mib, .index = 1);
    return analyse(seconds);
}

TEST(spill_counts_only_in_a_task_that_was_slower)
{
    assert_parts(spills(30, 200), [PART_USEFUL] = 46, [PART_SPILL] = 4);
    assert_parts(spills(23, 200), [PART_USEFUL] = 40, [PART_SPILL] = 3);
    assert_parts(spills(20, 200), [PART_USEFUL] = 40);
}

TEST(tasks_that_overlap_leave_nothing_negative)
{
    begin_log("");
    add_executor(0, 1, 0);
    add_task(.from = 1, .until = 7);
    add_task(.from = 4, .until = 10, .index = 1);
    assert_parts(analyse(10), [PART_USEFUL] = 12);
}

TEST(a_task_without_an_end_is_not_waste)
{
    begin_log("");
    add_executor(0, 1, 0);
    add_task(.from = 2, .reason = "");
    const application *app = analyse(10);
    assert_parts(app, [PART_USEFUL] = 8, [PART_DRIVER] = 2);
    assert_near(app->sums[SUM_BUSY], 0);
}

enum { SPAN = 300 };

static int below(generator *rng, uint32_t limit)
{
    return (int)random_below(rng, limit);
}

/* Gives the busy core-seconds. Each second's running tasks are counted in `running`. */
static int add_random_tasks(generator *rng, int cpus, int *running)
{
    static const char *const reasons[] = {NULL,         NULL,          NULL,         NULL,
                                          "TaskKilled", "FetchFailed", "Resubmitted"};
    int busy = 0;
    for (int left = below(rng, 80); left > 0; left--) {
        const int from = below(rng, SPAN);
        const int until = from + below(rng, below(rng, 8) == 0 ? 90 : 12) - 1;
        const uint32_t reason = random_below(rng, COUNT_OF(reasons));
        add_task(from, until, below(rng, 8), below(rng, 9), below(rng, 2) * 300.0, below(rng, 3),
                 below(rng, 2), below(rng, 9), below(rng, 7), below(rng, 9), reasons[reason],
                 below(rng, 9) == 0);
        for (int second = from; second < until && reason + 1 < COUNT_OF(reasons); second++) {
            running[second] += cpus;
            busy += cpus;
        }
    }
    return busy;
}

TEST(the_parts_of_any_log_sum_to_its_whole)
{
    generator rng = {6};
    for (int trial = 0; trial < 400; trial++) {
        int cores[2 * SPAN] = {0};
        int running[2 * SPAN] = {0};
        int allocated = 0;
        begin_log(trial % 2 ? "'spark.task.cpus':'2'" : "'spark.dynamicAllocation.enabled':'true'");
        for (int id = below(&rng, 7); id > 0; id--) {
            const int size = 1 + below(&rng, 8);
            const int from = below(&rng, 2) * below(&rng, SPAN);
            const int until = from + below(&rng, 2 * SPAN);
            add_executor(id, size, from);
            remove_executor(id, until);
            for (int second = from; second < until && second < SPAN; second++) {
                cores[second] += size;
                allocated += size;
            }
        }
        const int busy = add_random_tasks(&rng, 1 + trial % 2, running);
        const application *app = analyse(SPAN);
        int64_t sum = 0;
        int64_t of_tasks = 0;
        int64_t without_tasks = 0;
        for (size_t part = 0; part < PART_COUNT; part++) {
            assert_true(app->parts[part] >= 0);
            sum += app->parts[part];
            of_tasks += part == PART_USEFUL || part >= PART_GC ? app->parts[part] : 0;
        }
        for (int second = 0; second < SPAN; second++) {
            without_tasks += running[second] == 0 ? 1000LL * cores[second] : 0;
        }
        assert_int_equal(sum, 1000LL * (allocated > busy ? allocated : busy));
        assert_int_equal(of_tasks, 1000LL * busy);
        assert_true(app->parts[PART_DRIVER] <= without_tasks);
    }
}

RUN_TESTS(T(nothing_waits_for_a_loser_that_outlives_its_stage),
          T(the_evidence_for_idle_time_is_an_idle_executor),
          T(nothing_is_useful_in_a_stage_that_failed_for_good),
          T(cancelled_tasks_have_no_error_to_mend), T(only_a_file_and_line_is_kept_of_a_stage_name),
          T(free_cores_go_to_the_driver_or_the_stage), T(an_excerpt_counts_only_its_own_time),
          T(an_excerpt_takes_cores_from_an_executor_that_joins),
          T(gc_is_a_finding_above_a_tenth_of_task_time),
          T(a_slow_task_is_skew_only_if_it_read_more),
          T(nothing_waits_for_a_slow_task_while_another_stage_works),
          T(an_executor_without_work_is_churn_up_to_the_timeout),
          T(a_resubmitted_task_is_counted_once_and_as_waste),
          T(the_loser_of_a_race_may_be_the_original), T(a_retried_stage_repeats_a_partition),
          T(spill_counts_only_in_a_task_that_was_slower),
          T(tasks_that_overlap_leave_nothing_negative), T(a_task_without_an_end_is_not_waste),
          T(the_parts_of_any_log_sum_to_its_whole))
