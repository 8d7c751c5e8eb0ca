/* Nothing is guessed silently, an assumption never wins, and totals are all-in. */
#include "support.h"

#include <string.h>

#include "model/words.h"

/* $1 for a machine and $1 in DBUs an hour; Photon's DBUs are $2. */
#define PORTFOLIO(workloads)                                                                       \
    "{'prices': {'usd_per_dbu': {'jobs': 1, 'jobs-serverless': 1}}, 'defaults': "                  \
    "{'vm_usd_per_hour': 1,"                                                                       \
    " 'dbu_per_hour': 1, 'photon_multiplier': 2, 'nodes': 1, 'runs_per_month': 1}, 'workloads': "  \
    "[" workloads "]}"

TEST(a_missing_volume_or_price_makes_an_option_unavailable)
{
    load(PORTFOLIO("{'runtime': '1h', 'uses': ['udf', 'rdd']}"));
    assert_int_equal(outcome_of(OPTION_QUANTON_INFRA)->cost.basis, TCO_BASIS_UNAVAILABLE);
    assert_near(usd_of(OPTION_QUANTON_INFRA), NAN);
    assert_contains(outcome_of(OPTION_QUANTON_INFRA)->reason, "set read or written");
    assert_contains(outcome_of(OPTION_SERVERLESS)->reason, "it uses RDDs");
    set("uses", "udf");
    set("runtime", "7d");
    assert_null(outcome_of(OPTION_SERVERLESS)->reason);
    set("runtime", "7d 1s");
    assert_contains(outcome_of(OPTION_SERVERLESS)->reason, "longer than Serverless allows");
    load_file("scenarios/tpcds.json");
    set("tier", "standard");
    assert_contains(outcome_of(OPTION_SERVERLESS)->reason,
                    "give prices.usd_per_dbu.jobs-serverless");
}

TEST(today_must_be_priced_and_never_at_another_regions_price)
{
    load_file("scenarios/tpcds.json");
    set("region", "eu-west-1");
    assert_contains(error_of_set("vm_usd_per_hour", ""),
                    "workloads[0] (tpcds): today's cost on Photon cannot be priced: no on-demand "
                    "price is known for m8gd.4xlarge in eu-west-1; give vm_usd_per_hour");
    assert_contains(error_of(PORTFOLIO("{'runtime': {'photon': '1h'}}")),
                    "no runtime for today's option");
    assert_contains(error_of(PORTFOLIO("{'runtime': '1h', 'current': 'quanton-infra'}")),
                    "set read or written");
    assert_contains(
        error_of(
            "{'workloads': [{'runs_per_month': 1, 'runtime': '1h', 'instance': 'i3.xlarge'}]}"),
        "give nodes or workers");
    assert_contains(error_of("{'workloads': [{'runs_per_month': 1, 'node_hours': 1}]}"),
                    "its instance type is unknown");
}

TEST(billed_dbus_alone_price_a_serverless_job)
{
    load("{'workloads': [{'current': 'serverless', 'serverless_dbus': 10, 'runs_per_month': 2}]}");
    assert_near(evaluate()->today.monthly_usd, 7);
    assert_int_equal(evaluate()->cheapest->id, OPTION_SERVERLESS);
    assert_int_equal(outcome_of(OPTION_CLASSIC)->cost.basis, TCO_BASIS_UNAVAILABLE);
    assert_null(price_json(PORTFOLIO("{'current': 'serverless', 'runtime': '1h'}"))->cheapest);
    assert_contains(notes(), "Today's cost is itself assumed");
}

TEST(workloads_that_cannot_move_count_at_todays_cost_and_are_named)
{
    load(PORTFOLIO(
        "{'name': 'moves', 'runtime': {'classic': '3h', 'quanton': '1h'}, 'read': '1 GiB'},"
        "{'name': 'stays', 'runtime': '1h'}"));
    const outcome *quanton = outcome_of(OPTION_QUANTON_INFRA);
    assert_near(quanton->cost.monthly_usd, 1 + 2);
    assert_near(quanton->covered_share, 6.0 / 8);
    assert_int_equal(quanton->cost.basis, TCO_BASIS_GIVEN);
    assert_near(quanton->cost.break_even_speedup, 0.5);
    assert_contains(notes(), "cannot be priced for stays: the data that a run reads is unknown");
}

TEST(one_assumed_workload_keeps_an_option_from_winning_but_not_the_mix)
{
    const comparison *result = price_json(PORTFOLIO(
        "{'runtime': '6h', 'speedup': {'photon': 6}}, {'runtime': '1h', 'current': 'photon'},"
        "{'runtime': '1h'}"));
    assert_null(result->cheapest);
    assert_near(result->today.monthly_usd, 12 + 3 + 2);
    assert_near(usd_of(OPTION_PHOTON), 3 + 3 + 3);
    assert_near(result->mix.cost.monthly_usd, 3 + 3 + 2);
    assert_contains(result->verdict, "Move workload-1 to Photon to save $9.00 a month");
}

TEST(an_assumed_option_must_beat_the_winner_and_not_just_today)
{
    load(PORTFOLIO("{'runtime': {'classic': '6h', 'quanton': '3h'}, 'read': '1 GiB'}"));
    assert_near(outcome_of(OPTION_PHOTON)->cost.break_even_speedup, 1.5);
    assert_near(comparison_win(evaluate(), outcome_of(OPTION_PHOTON))->at.speedup, 6);
    assert_near(comparison_win(evaluate(), outcome_of(OPTION_SERVERLESS))->dbus_per_run, 3);
    buffer text = {0};
    verdict_write_win_condition(evaluate(), outcome_of(OPTION_PHOTON), &text);
    assert_string_equal(buffer_text(&text),
                        "Saves more than the move above if a run takes under 1h (6h today).");
    buffer_free(&text);
}

TEST(there_is_no_break_even_where_the_fee_alone_costs_more)
{
    load(PORTFOLIO("{'runtime': '1h', 'read': '5000 GiB'}"));
    assert_near(outcome_of(OPTION_QUANTON_INFRA)->cost.break_even_speedup, NAN);
    assert_near(outcome_of(OPTION_CLASSIC)->cost.break_even_speedup, 1);
}

TEST(a_break_even_is_found_below_the_clouds_minimum)
{
    /* Both pay 60 s for the machine, so only the DBUs count: 2x as many need 2x the speed. */
    load(PORTFOLIO("{'runtime': '40s'}"));
    assert_near(outcome_of(OPTION_PHOTON)->cost.break_even_speedup, 2);
    /* 60 + 2 x t = 70 + 70 seconds' worth, at t = 40. */
    set("runtime", "70s");
    assert_near(outcome_of(OPTION_PHOTON)->cost.break_even_speedup, 70.0 / 40);
}

TEST(a_fee_past_the_known_volume_is_an_upper_bound)
{
    load(PORTFOLIO("{'runtime': {'classic': '7h', 'quanton': '3h'}, 'read': '17530 GiB'}"));
    assert_near(usd_of(OPTION_QUANTON_INFRA), 3 + 5.381 + 7);
    assert_near(outcome_of(OPTION_QUANTON_INFRA)->cost.monthly_low_usd, 3 + 5.381 + 3);
    assert_int_equal(evaluate()->cheapest->id, OPTION_CLASSIC);
    assert_contains(notes(), "Quanton on own infrastructure would be cheapest, at $11.38 a month");
    set("runtime", "1h");
    assert_null(strstr(notes(), "would be cheapest"));
    set("prices.quanton_bands", "[{\"usd_per_gib\": 0.001}]");
    assert_near(outcome_of(OPTION_QUANTON_INFRA)->cost.monthly_low_usd, 3 + 17.53);
    assert_null(strstr(notes(), "inferred"));
}

TEST(a_platform_to_run_comes_with_the_cost_that_would_erase_its_lead)
{
    load(PORTFOLIO("{'runtime': {'classic': '10h', 'quanton': '3h'}, 'read': '1 GiB'}"));
    assert_contains(notes(), "above $3.00 a month, Quanton in Databricks is cheaper.");
    set("options", "quanton-infra");
    assert_contains(notes(), "above $17.00 a month, the move to your own clusters no longer pays.");
}

TEST(the_verdict_says_when_staying_beats_every_listed_option)
{
    load(PORTFOLIO("{'runtime': {'classic': '1h', 'photon': '1h'}}"));
    set("options", "photon");
    assert_contains(evaluate()->verdict, "Stay on Classic, at $2.00 a month. Photon is the next "
                                         "cheapest measured option, at $1.00 a month more");
}

TEST(the_mix_keeps_to_slas)
{
    load(
        PORTFOLIO("{'name': 'a', 'runtime': {'classic': '2h', 'photon': '70 min', 'quanton': '3h'},"
                  " 'read': '0', 'serverless_dbus': 0.1, 'sla': '1h10m'}"));
    assert_near(evaluate()->advised.choice[0],
                OPTION_PHOTON); /* serverless has no runtime to show */
    set("runtime.serverless", "1h");
    assert_near(evaluate()->advised.choice[0], OPTION_SERVERLESS);
    set("sla", "1 min");
    assert_near(evaluate()->advised.choice[0], OPTION_CLASSIC);
    assert_contains(evaluate()->verdict,
                    "Serverless would cost $3.90 a month less, but misses the SLA.");
}

TEST(small_workloads_join_the_pool_when_only_together_they_gain)
{
    /* Each saves $5 of DBUs. Alone its fee is $10; all 40 together pay $20 + $38. */
    buffer csv = {0};
    buffer_puts(&csv, "read\n");
    buffer_repeat(&csv, "10 GiB\n", 40);
    load_csv(buffer_text(&csv),
             "'prices': {'usd_per_dbu': {'jobs': 5}, 'quanton_bands': [{'up_to': '20 GiB', "
             "'usd_per_gib': 1}, {'usd_per_gib': 0.1}]},"
             "'defaults': {'vm_usd_per_hour': 0, 'dbu_per_hour': 1, 'node_hours': 1, "
             "'runs_per_month': 1, 'speedup': {'quanton': 1}},");
    assert_near(evaluate()->mix.cost.monthly_usd, 58);
    /* And where only the first 250 GiB are cheap, exactly 25 of them join. */
    set("prices.quanton_bands",
        "[{\"up_to\": \"250 GiB\", \"usd_per_gib\": 0}, {\"usd_per_gib\": 9}]");
    assert_near(evaluate()->mix.cost.monthly_usd, 15 * 5);
    buffer_free(&csv);
}

TEST(a_pool_is_filled_exactly_from_thousands_of_workloads)
{
    /* Each saves $5 of DBUs, and 6,000 of the 10,000 fit in the band that is free. */
    buffer csv = {0};
    buffer_puts(&csv, "read\n");
    buffer_repeat(&csv, "10 GiB\n", 10000);
    load_csv(buffer_text(&csv),
             "'prices': {'usd_per_dbu': {'jobs': 5}, 'quanton_bands': [{'up_to': '60000 GiB', "
             "'usd_per_gib': 0}, {'usd_per_gib': 9}]},"
             "'defaults': {'vm_usd_per_hour': 0, 'dbu_per_hour': 1, 'node_hours': 1, "
             "'runs_per_month': 1, 'speedup': {'quanton': 1}},");
    assert_near(evaluate()->mix.cost.monthly_usd, 4000 * 5);
    buffer_free(&csv);
}

TEST(the_verdict_claims_no_more_than_is_known)
{
    load(PORTFOLIO("{'current': 'serverless', 'runtime': {'serverless': '1h', 'classic': '4h'}}"));
    assert_contains(evaluate()->verdict, "assumed to be 2, and the move saves only above 8.");
    load(PORTFOLIO("{'current': 'serverless', 'serverless_dbus': 9}, {'runtime': '1h'}"));
    assert_contains(evaluate()->verdict, "cost is $11.00 a month. There is no move");
    load(PORTFOLIO(
        "{'current': 'quanton-infra', 'runtime': '9h', 'read': '0', 'speedup': {'quanton': 3}}"));
    assert_int_equal(outcome_of(OPTION_QUANTON_DATABRICKS)->cost.basis, TCO_BASIS_ASSUMED);
    assert_near(usd_of(OPTION_QUANTON_DATABRICKS), 18);
    assert_contains(error_of(PORTFOLIO(
                        "{'current': 'quanton-infra', 'runtime': '9h', 'runtime.quanton': '1h'}")),
                    "they differ");
    load(PORTFOLIO("{'name': 'a', 'runtime': '1h', 'serverless_dbus': 1, 'sla': '2h', "
                   "'vm_pricing': '1y', 'reserved_use': 1}"));
    assert_contains(notes(), "Serverless has no runtime to show that it meets the SLA of a");
    assert_contains(notes(), "already bought must still be paid");
}

RUN_TESTS(T(the_verdict_claims_no_more_than_is_known),
          T(a_missing_volume_or_price_makes_an_option_unavailable),
          T(today_must_be_priced_and_never_at_another_regions_price),
          T(billed_dbus_alone_price_a_serverless_job),
          T(workloads_that_cannot_move_count_at_todays_cost_and_are_named),
          T(one_assumed_workload_keeps_an_option_from_winning_but_not_the_mix),
          T(an_assumed_option_must_beat_the_winner_and_not_just_today),
          T(there_is_no_break_even_where_the_fee_alone_costs_more),
          T(a_break_even_is_found_below_the_clouds_minimum),
          T(a_fee_past_the_known_volume_is_an_upper_bound),
          T(a_platform_to_run_comes_with_the_cost_that_would_erase_its_lead),
          T(the_verdict_says_when_staying_beats_every_listed_option), T(the_mix_keeps_to_slas),
          T(small_workloads_join_the_pool_when_only_together_they_gain),
          T(a_pool_is_filled_exactly_from_thousands_of_workloads))
