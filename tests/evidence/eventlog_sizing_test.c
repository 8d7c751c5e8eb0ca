/* Dollars, the replay and Photon's break-even, worked by hand. */
#include "evidence/little_log.h"

#define TAG "spark.databricks.clusterUsageTags."
#define SQL_EVENT "org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart"

static double seconds_on(const application *app, double workers)
{
    for (size_t i = 0; i < app->sizing.count; i++) {
        if (app->sizing.sizes[i].workers == workers) {
            return app->sizing.sizes[i].runtime_ms / 1000;
        }
    }
    return NAN;
}

/* The driver's 600 s, then waves of 600 s on all of the workers, whose tasks hold both cores or
 * one. `gap` is lost between the waves. */
static void write_waves(int workers, int waves, int cpus, double gap)
{
    const int slots = workers * 2 / cpus;
    begin_log(cpus == 2 ? "'spark.task.cpus':'2'" : "");
    for (int i = 0; i < workers; i++) {
        add_executor(i, 2, 0);
    }
    for (int i = 0; i < waves * slots; i++) {
        const int wave = i / slots;
        const double from = 600 + wave * (600 + gap);
        add_task(.from = from, .until = from + 600, .index = i, .executor = i % workers);
    }
}

TEST(a_run_costs_its_nodes_by_the_hour)
{
    write_waves(4, 2, 1, 0);
    const application *app = analyse(1800);
    assert_near(app->cost.usd, 5 * 2 * 0.5);
    assert_near(app->cost.photon_usd, 5 * 4 * 0.5);
    assert_near(app_usd_of(app, app->parts[PART_DRIVER]), 5.0 / 3);
}

TEST(tasks_are_replayed_in_waves)
{
    for (int cpus = 1; cpus <= 2; cpus++) {
        write_waves(4, 2, cpus, 0);
        const application *app = analyse(1800);
        assert_near(app->sizing.error, 0);
        assert_near(seconds_on(app, 1), 600 + 8 * 600);
        assert_near(seconds_on(app, 3), 600 + 3 * 600);
        assert_near(seconds_on(app, 6), 600 + 2 * 600);
        assert_near(seconds_on(app, 16), 600 + 600);
    }
}

/* In nodes x 600 s: 1 worker takes 2 x 9, 2 take 3 x 5, 3 take 4 x 4, 4 take 5 x 3, 8 take 9 x 2.
 */
TEST(the_cheapest_size_meets_the_sla)
{
    const double slas[] = {1800, 1799, 1199};
    const double best[] = {4, 8, NAN};
    for (size_t i = 0; i < COUNT_OF(slas); i++) {
        write_waves(4, 2, 1, 0);
        assert_near(analyse_with_sla(1800, slas[i])->sizing.best_workers, best[i]);
    }
}

/* 2,000 tasks. Seven waves need 143 workers, and the next fewest, six, need 167. */
TEST(a_large_cluster_is_searched_to_the_worker)
{
    write_waves(200, 5, 1, 0);
    assert_near(analyse_with_sla(3600, 4800)->sizing.best_workers, 143);
}

TEST(a_replay_that_is_far_off_recommends_nothing)
{
    write_waves(4, 2, 1, 450);
    const application *app = analyse(2250);
    assert_near(app->sizing.error, -0.2);
    assert_near(app->sizing.best_workers, NAN);
    write_waves(4, 2, 1, 200);
    app = analyse(2000);
    assert_near(app->sizing.error, -0.1);
    assert_near(seconds_on(app, 4), 2000);
    assert_null(app->sizing.withheld);
}

/* A third host overlaps the one that it replaces for 36 s: 3 nodes for an hour and 1 for 0.01. */
TEST(a_replaced_worker_does_not_enlarge_a_fixed_cluster)
{
    begin_log("'" TAG "clusterWorkers':'2','" TAG "clusterScalingType':'fixed_size'");
    add_executor(0, 1, 20);
    add_executor(1, 1, 20);
    add_executor(2, 1, 1000);
    remove_executor(1, 1036);
    add_task(.from = 20, .until = 3600);
    const application *app = analyse(3600);
    assert_near(app->cost.usd, 3.01 * 2);
    assert_near(app->sizing.ran_workers, 2);
}

/* One worker from the start, announced at 36 s, and three more for the last 900 s. */
static const application *scaled_up(double sla)
{
    begin_log("'" TAG "clusterWorkers':'1','" TAG "clusterScalingType':'autoscaling'");
    add_executor(0, 1, 36);
    add_task(.from = 36, .until = 2700);
    for (int i = 0; i < 4; i++) {
        add_executor(i, 1, 2700);
        add_task(.stage = 1, .from = 2700, .until = 3600, .index = i, .executor = i);
    }
    return analyse_with_sla(3600, sla);
}

/* It cost (2 + 3 x 0.25) x $2. Only four workers are as fast, for $10; one takes 1.75 h, for $7. */
TEST(no_fixed_size_is_recommended_over_cheaper_scaling)
{
    const application *app = scaled_up(3600);
    assert_near(app->cost.usd, 5.5);
    assert_near(seconds_on(app, 4), 3600);
    assert_near(app->sizing.best_workers, NAN);
    assert_non_null(strstr(app->sizing.withheld, "as it scaled"));
}

/* Twelve tasks of 600 s: four on the first worker, then eight on four, of which three leave at
 * once. */
TEST(time_before_scaling_up_is_no_error_of_the_replay)
{
    begin_log("'" TAG "clusterWorkers':'1','" TAG "clusterScalingType':'autoscaling'");
    add_executor(0, 1, 0);
    for (int i = 0; i < 12; i++) {
        const int wave = i < 4 ? i : 3 + i / 4;
        add_executor(i < 4 ? 0 : i % 4, 1, 600 * wave);
        add_task(.from = 600 * wave, .until = 600 * (wave + 1), .index = i,
                 .executor = i < 4 ? 0 : i % 4);
    }
    for (int i = 0; i < 3; i++) {
        remove_executor(i + 1, 3600);
        add_task(.stage = 1, .from = 3600 + 600 * i, .until = 4200 + 600 * i, .index = i);
    }
    const application *app = analyse(5400);
    assert_near(app->sizing.error, 0);
    assert_near(seconds_on(app, 4), 4 * 600);
    assert_near(seconds_on(app, 1), 15 * 600);
}

TEST(a_stream_gets_no_size)
{
    write_waves(4, 2, 1, 0);
    event("SparkListenerJobStart", "'Stage IDs':[0],'Properties':{'sql.streaming.queryId':'%s'}",
          "q");
    const application *app = analyse(1800);
    assert_near(app->sizing.error, 0);
    assert_near(app->sizing.best_workers, NAN);
}

TEST(stages_that_overlapped_share_the_cores_and_a_later_one_waits)
{
    begin_log("");
    add_executor(0, 1, 0);
    add_executor(1, 1, 0);
    add_task(.until = 10);
    add_task(.stage = 1, .until = 30, .executor = 1);
    add_task(.stage = 2, .from = 35, .until = 40);
    const application *app = analyse(42);
    assert_near(seconds_on(app, 1), 10 + 30 + 5 + 5 + 2);
    assert_near(seconds_on(app, 8), 42);
}

/* Of 100 s, SQL takes `plain`, a stage with a UDF 10, and an RDD job 10. */
static const application *mixed_work(double plain)
{
    begin_log("");
    add_executor(0, 1, 0);
    event(SQL_EVENT,
          "'executionId':%d,'sparkPlanInfo':{'nodeName':'WholeStageCodegen (1)',"
          "'children':[{'nodeName':'Project','simpleString':'Project [UDF(a#1)]','metrics':[]}],"
          "'metrics':[{'name':'duration','accumulatorId':77}]}",
          0);
    event("SparkListenerJobStart", "'Stage IDs':[0,1],'Properties':{'spark.sql.execution.id':'%d'}",
          0);
    event("SparkListenerJobStart", "'Stage IDs':[%d]", 2);
    event("SparkListenerStageCompleted", "'Stage Info':{'Stage ID':1,'Accumulables':[{'ID':%d}]}",
          77);
    add_task(.until = plain);
    add_task(.stage = 1, .from = plain, .until = plain + 10);
    add_task(.stage = 2, .from = plain + 10, .until = plain + 20);
    return analyse(100);
}

/* At twice the price the run must take 50 s: the 20 that stay, and 80 in 30. */
TEST(photon_must_make_up_for_what_it_cannot_take)
{
    const application *app = mixed_work(80);
    assert_int_equal(app->uses, DOES_UDF | DOES_RDD);
    assert_near(app->photon.share, 0.8);
    assert_near(app->photon.cost_ratio, 2);
    assert_near(app->photon.break_even, 80.0 / 30);
    app = mixed_work(40);
    assert_near(app->photon.share, 40.0 / 60);
    assert_true(isinf(app->photon.break_even));
}

TEST(photon_logs_its_own_share)
{
    begin_log("'spark.databricks.clusterUsageTags.sparkVersion':'13.3.x-photon-scala2.12'");
    event("SparkListenerTaskEnd",
          "'Task End Reason':{'Reason':'Success'},'Task Info':{'Task ID':0,'Launch Time':%lld,"
          "'Finish Time':%lld,'Accumulables':[{'Name':'other','Update':5},"
          "{'Name':'internal.metrics.photonizedTaskTimeNs','Update':6000000000,'Value':9}]},"
          "'Task Metrics':{'Executor Run Time':8000}",
          ms_of(0), ms_of(9));
    assert_near(analyse(9)->photon.share, 0.75);
}

RUN_TESTS(T(a_replaced_worker_does_not_enlarge_a_fixed_cluster),
          T(no_fixed_size_is_recommended_over_cheaper_scaling),
          T(time_before_scaling_up_is_no_error_of_the_replay), T(a_stream_gets_no_size),
          T(a_run_costs_its_nodes_by_the_hour), T(tasks_are_replayed_in_waves),
          T(the_cheapest_size_meets_the_sla), T(a_large_cluster_is_searched_to_the_worker),
          T(a_replay_that_is_far_off_recommends_nothing),
          T(stages_that_overlapped_share_the_cores_and_a_later_one_waits),
          T(photon_must_make_up_for_what_it_cannot_take), T(photon_logs_its_own_share))
