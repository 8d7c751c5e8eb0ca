/* Expected values are worked by hand. A node costs $1 an hour, and emits a DBU at $0.50 on job
 * compute and $2 on all-purpose, unless a test names an instance type. */
#include <stdio.h>

#include "analysis/advice/advice.h"
#include "support.h"

#define PRICES "'prices': {'usd_per_dbu': {'jobs': 0.5, 'all-purpose': 2, 'jobs-serverless': 1}}, "
#define NODE "'vm_usd_per_hour': 1, 'dbu_per_hour': 1, 'photon_multiplier': 3, "
#define TEN_HOURS "'workers': 4, 'runs_per_month': 10, 'runtime': '1h'"

static advice found;

static void advise_at(double spot_discount, const char *top, const char *workloads)
{
    char json[2048];
    (void)snprintf(json, sizeof json, "{%s 'workloads': [{%s}]}", top, workloads);
    advice_free(&found);
    tco_error err;
    assert_string_equal(advice_find(&found, load(json), spot_discount, &err) ? "" : err.message,
                        "");
}

static void advise(const char *top, const char *workloads)
{
    advise_at(NAN, top, workloads);
}

static const saving *saving_of(saving_kind kind)
{
    for (size_t i = 0; i < found.savings.count; i++) {
        if (found.savings.items[i].kind == kind) {
            return &found.savings.items[i];
        }
    }
    return NULL;
}

static void assert_saves(saving_kind kind, double monthly_usd, bool assumed)
{
    const saving *listed = saving_of(kind);
    assert_near(listed != NULL ? listed->monthly_usd : NAN, monthly_usd);
    assert_true(listed != NULL && listed->assumed == assumed);
}

static const char *type_of(saving_kind kind)
{
    const saving *listed = saving_of(kind);
    return listed != NULL ? saving_edits(&found, listed)->content.text : "none";
}

static const trial *trial_on(option_id option)
{
    for (uint32_t i = 0; i < found.verdicts->trial_count; i++) {
        if (found.verdicts->trials[i].option == option) {
            return &found.verdicts->trials[i];
        }
    }
    return NULL;
}

TEST(only_scheduled_work_leaves_all_purpose_compute)
{
    advise(PRICES, NODE TEN_HOURS ", 'compute': 'all-purpose'");
    assert_saves(SAVING_JOB_COMPUTE, 50 * (2 - 0.5), false);
    advise(PRICES, NODE TEN_HOURS ", 'compute': 'all-purpose', 'workspace_id': '1'");
    assert_saves(SAVING_JOB_COMPUTE, 75, true);
    advise(PRICES, NODE TEN_HOURS ", 'compute': 'all-purpose', 'uses': ['interactive']");
    assert_null(saving_of(SAVING_JOB_COMPUTE));
}

TEST(overlapping_savings_are_not_added)
{
    /* 10 x 3h x 5 nodes x $3 today. A job cluster has no wait left to shorten. */
    advise(PRICES, NODE TEN_HOURS ", 'compute': 'all-purpose', 'auto_termination': '2h'");
    assert_saves(SAVING_JOB_COMPUTE, 450 - 75, false);
    assert_saves(SAVING_SHORTER_WAIT, 10 * (100.0 / 60) * 15, false);
    assert_near(found.combined_monthly_usd[SUM_GIVEN], 375);
    assert_false(saving_of(SAVING_SHORTER_WAIT)->in_sum[SUM_ALL]);
}

TEST(photon_is_turned_off_where_measured_dearer_or_assumed_idle)
{
    advise(PRICES, NODE TEN_HOURS ", 'current': 'photon', 'speedup': {'classic': 0.8}");
    assert_saves(SAVING_PHOTON_OFF, 50 * 2.5 - 62.5 * 1.5, false);
    advise(PRICES "'options': ['photon'], ",
           NODE TEN_HOURS ", 'current': 'photon', 'uses': ['udf']");
    assert_saves(SAVING_PHOTON_OFF, 50, true);
    assert_near(found.combined_monthly_usd[SUM_GIVEN], 0);
    assert_int_equal(found.verdicts->call, VERDICT_MEASURE);
    advise(PRICES,
           NODE TEN_HOURS ", 'current': 'photon', 'uses': ['udf'], 'speedup': {'classic': 0.5}");
    assert_null(saving_of(SAVING_PHOTON_OFF));
    advise(PRICES,
           NODE TEN_HOURS ", 'current': 'photon', 'speedup': {'classic': 0.8}, 'sla': '70m'");
    assert_null(saving_of(SAVING_PHOTON_OFF));
    advise(PRICES, NODE TEN_HOURS ", 'current': 'photon'");
    assert_null(saving_of(SAVING_PHOTON_OFF));
}

TEST(spot_spares_the_driver_streams_and_tight_slas)
{
    advise_at(0.6, PRICES, NODE TEN_HOURS ", 'sla': '2h'");
    assert_saves(SAVING_SPOT, 10 * 4 * 0.6, true);
    static const char *const barred[] = {NODE TEN_HOURS ", 'sla': '119m'",
                                         NODE TEN_HOURS ", 'always_on': true",
                                         NODE TEN_HOURS ", 'uses': ['stateful-streaming']"};
    for (size_t i = 0; i < COUNT_OF(barred); i++) {
        advise_at(0.6, PRICES, barred[i]);
        assert_null(saving_of(SAVING_SPOT));
    }
    advise(PRICES, NODE TEN_HOURS);
    assert_null(saving_of(SAVING_SPOT));
    assert_int_equal(found.gaps[GAP_SPOT_DISCOUNT].workloads, 1);
    /* Spot Advisor has 54% off this type's $0.384. */
    advise("", "'instance': 'm5.2xlarge', " TEN_HOURS);
    assert_saves(SAVING_SPOT, 40 * 0.384 * 0.54, true);
}

#define RESERVABLE                                                                                 \
    "'prices': {'instances': {'own': {'dbu_per_hour': 1, 'vm_usd_per_hour': 1, "                   \
    "'vm_usd_per_hour_1y': 0.6}}}, "
#define HOURLY "'instance': 'own', 'nodes': 2, 'runs_per_month': 730, "

TEST(a_reservation_needs_more_than_its_break_even_use)
{
    advise(RESERVABLE, HOURLY "'runtime': '45m'");
    assert_saves(SAVING_RESERVE, 2 * 730 * (0.75 - 0.6), false);
    assert_near(saving_of(SAVING_RESERVE)->break_even_use, 0.6);
    advise(RESERVABLE, HOURLY "'runtime': '35m'");
    assert_null(saving_of(SAVING_RESERVE));
    advise(RESERVABLE, HOURLY "'runtime': '30m', 'vm_pricing': '1y', 'reserved_use': 0.5");
    assert_saves(SAVING_UNRESERVE, 2 * 730 * (0.6 - 0.5), false);
}

TEST(a_stream_is_scheduled_or_reserved_but_not_both)
{
    advise(RESERVABLE, HOURLY "'runtime': '6m', 'always_on': true");
    assert_saves(SAVING_SCHEDULE, 2 * (730 - 73) * 1.15, false);
    assert_saves(SAVING_RESERVE, 2 * 730 * 0.4, false);
    assert_near(found.combined_monthly_usd[SUM_ALL], 2 * (730 - 73) * 1.15);
    advise(RESERVABLE, HOURLY "'runtime': '1h', 'always_on': true");
    assert_int_equal(found.gaps[GAP_SCHEDULE].workloads, 1);
}

/* USD and DBUs an hour: m5.4xlarge 0.768 and 2.74; and in 2xlarge m5 0.384 and 1.37, m5a 0.344 and
 * 1.23, m6g 0.308 and 1.54. */
TEST(types_are_chosen_by_machines_and_dbus_together)
{
    advise("", "'instance': 'm5.4xlarge', " TEN_HOURS);
    assert_string_equal(type_of(SAVING_SMALLER_DRIVER), "m5.2xlarge");
    assert_saves(SAVING_SMALLER_DRIVER, 10 * (0.384 + 1.37 * 0.15), true);
    advise("", "'instance': 'm5.2xlarge', " TEN_HOURS);
    assert_string_equal(type_of(SAVING_INSTANCE), "m5a.2xlarge");
    assert_saves(SAVING_INSTANCE, 50 * (0.04 + 0.14 * 0.15), true);
    assert_null(saving_of(SAVING_SMALLER_DRIVER));
    advise("'discounts': {'dbu': 0.9}, ", "'instance': 'm5.2xlarge', " TEN_HOURS);
    assert_string_equal(type_of(SAVING_INSTANCE), "m6g.2xlarge");
    advise("'discounts': {'dbu': 0.9}, ",
           "'instance': 'm5.2xlarge', 'driver': 'm5.xlarge', " TEN_HOURS);
    assert_string_equal(type_of(SAVING_INSTANCE), "m5a.2xlarge");
    advise("", "'instance': 'g5.4xlarge', " TEN_HOURS);
    assert_string_equal(type_of(SAVING_INSTANCE), "none");
    advise("", "'instance': 'm5.2xlarge', 'uses': ['cluster-control'], " TEN_HOURS);
    assert_string_equal(type_of(SAVING_INSTANCE), "none");
}

TEST(a_trial_must_show_the_break_even)
{
    /* Today is 50 node-hours at $1.50. The fee is (1,000 - 100) x $0.0009. */
    advise(PRICES, NODE TEN_HOURS ", 'read': '100 GiB'");
    assert_near(trial_on(OPTION_PHOTON)->speedup, 2.5 / 1.5);
    assert_near(trial_on(OPTION_SERVERLESS)->dbus_per_run, 7.5);
    assert_near(trial_on(OPTION_QUANTON_INFRA)->speedup, 50 / (75 - 0.81));
    assert_near(trial_on(OPTION_QUANTON_DATABRICKS)->speedup, 75 / (75 - 0.81));
    advise(PRICES, NODE TEN_HOURS ", 'read': '100 GiB', 'sla': '1h', 'uses': ['udf']");
    assert_near(trial_on(OPTION_QUANTON_INFRA)->speedup, 1);
    assert_null(trial_on(OPTION_PHOTON));
    /* It must beat the measured $50 on serverless. */
    advise(PRICES, NODE TEN_HOURS ", 'serverless_dbus': 5");
    assert_near(trial_on(OPTION_PHOTON)->speedup, 2.5);
}

TEST(no_trial_is_put_first)
{
    advise(PRICES, NODE TEN_HOURS ", 'read': '100 GiB'");
    assert_int_equal(found.verdicts->option, OPTION_NONE);
    assert_int_equal(found.verdicts->trials[0].option, OPTION_PHOTON);
    assert_near(found.verdicts->least_speedup, 50 / (75 - 0.81));
}

TEST(speed_does_not_shorten_the_hours_that_people_work)
{
    advise(PRICES, NODE TEN_HOURS ", 'read': '100 GiB', 'uses': ['interactive']");
    assert_null(trial_on(OPTION_PHOTON));
    assert_non_null(trial_on(OPTION_SERVERLESS));
    assert_non_null(trial_on(OPTION_QUANTON_INFRA));
}

/* $75 a month today, $62.50 on Photon and $25 on serverless. */
#define MEASURED NODE TEN_HOURS ", 'speedup': {'photon': 2}, 'serverless_dbus': 2.5"
#define SERVERLESS_COSTS(keys) PRICES "'plan': {'migration': {'serverless': {" keys "}}}, "

TEST(workloads_that_move_to_one_option_pay_back_together)
{
    advise(SERVERLESS_COSTS("'one_time_usd': 900, 'parallel_months': 1, 'monthly_usd': 10"),
           "'name': 'a', " MEASURED "}, {'name': 'b', " MEASURED
           "}, {'name': 'c', " NODE TEN_HOURS);
    assert_int_equal(found.verdict_counts[VERDICT_MOVE], 2);
    assert_int_equal(found.verdict_counts[VERDICT_MEASURE], 1);
    assert_near(found.verdicts->payback->payback_month, 12); /* (900 + 150) / 90, rounded up */
    assert_near(found.verdicts->payback->plan_saved_usd, 36 * 90 - 1050);
}

TEST(a_dear_migration_gives_way_to_the_next_best)
{
    /* Serverless would pay back, but net $300 is less than Photon's $450. */
    advise(SERVERLESS_COSTS("'one_time_usd': 1500"), MEASURED);
    assert_int_equal(found.verdicts->option, OPTION_PHOTON);
    assert_near(found.migrations[1].plan_saved_usd, 300);
    assert_false(found.migrations[1].advised);
    /* What classic would save on DBUs is owed anyway, and it takes more machine-hours. */
    advise(PRICES
           "'options': ['classic', 'photon'], 'plan': {'commit': {'usd': 9000, 'months': 36}}, ",
           NODE TEN_HOURS ", 'current': 'photon', 'speedup': {'classic': 0.8}");
    assert_int_equal(found.verdicts->reason, STAY_NO_PAYBACK);
    assert_near(found.combined_monthly_usd[SUM_ALL], 0);
}

TEST(moves_may_pay_only_together_in_quantons_bands)
{
    /* Each saves $25 of DBUs, and the fee is $30 for one or both. */
    advise("'prices': {'usd_per_dbu': {'jobs': 0.5}, 'quanton_bands': [{'up_to': '1000 GiB', "
           "'usd_per_gib': 0.03}, {'usd_per_gib': 0}]}, 'defaults': {" NODE TEN_HOURS
           ", 'read': '100 GiB', 'speedup': {'quanton': 1}}, ",
           "'name': 'a'}, {'name': 'b'");
    assert_saves(SAVING_MOVE, -5, false);
    assert_near(found.combined_monthly_usd[SUM_GIVEN], 20);
}

TEST(small_jobs_are_measured_later)
{
    advise(PRICES "'defaults': {" NODE TEN_HOURS "}, ",
           "'name': 'small'}, {'name': 'large', 'runs_per_month': 90");
    assert_int_equal(found.verdicts[0].row, 1);
    assert_int_equal(found.verdicts[0].call, VERDICT_MEASURE);
    assert_int_equal(found.verdicts[1].reason, STAY_SMALL);
}

TEST(the_compute_that_fits_follows_the_uses)
{
    static const struct {
        const char *keys;
        compute_fit fit;
    } cases[] = {{"'uses': ['interactive']", FIT_NOTEBOOKS},
                 {"'uses': ['interactive', 'rdd']", FIT_ALL_PURPOSE},
                 {"'compute': 'all-purpose', 'workspace_id': '1'", FIT_NOTEBOOKS},
                 {"'uses': ['sql-only']", FIT_WAREHOUSE},
                 {"'uses': ['cluster-control']", FIT_JOB_COMPUTE},
                 {"'runtime': '8d'", FIT_JOB_COMPUTE},
                 {"'sla': '2h'", FIT_SERVERLESS},
                 {"'sla': '63m'", FIT_SERVERLESS_PERFORMANCE}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        advise("'defaults': {" NODE TEN_HOURS "}, ", cases[i].keys);
        assert_int_equal(found.verdicts->fit, cases[i].fit);
    }
}

RUN_TESTS(T(only_scheduled_work_leaves_all_purpose_compute), T(overlapping_savings_are_not_added),
          T(photon_is_turned_off_where_measured_dearer_or_assumed_idle),
          T(spot_spares_the_driver_streams_and_tight_slas),
          T(a_reservation_needs_more_than_its_break_even_use),
          T(a_stream_is_scheduled_or_reserved_but_not_both),
          T(types_are_chosen_by_machines_and_dbus_together), T(a_trial_must_show_the_break_even),
          T(no_trial_is_put_first), T(speed_does_not_shorten_the_hours_that_people_work),
          T(workloads_that_move_to_one_option_pay_back_together),
          T(a_dear_migration_gives_way_to_the_next_best),
          T(moves_may_pay_only_together_in_quantons_bands), T(small_jobs_are_measured_later),
          T(the_compute_that_fits_follows_the_uses))
