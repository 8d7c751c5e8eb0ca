/* Monte Carlo against closed forms. Tolerances are about four standard errors. */
#include "support.h"

#include <string.h>

#include "analysis/ranks.h"
#include "analysis/risk.h"

enum { DRAWS = 200000 };

#define Z_P95 1.6448536269514722

/* A classic hour costs $1 and a Photon hour $2. `defaults` goes before the rest of them. */
#define JOBS(defaults, workloads)                                                                  \
    "{'prices': {'usd_per_dbu': {'jobs': 1}}, 'defaults': {" defaults                              \
    " 'vm_usd_per_hour': 0, 'dbu_per_hour': 1,"                                                    \
    " 'photon_multiplier': 2, 'nodes': 1, 'runs_per_month': 1}, 'workloads': [" workloads "]}"

static risk run;

static void simulate(const scenario *source, uint64_t seed, size_t threads)
{
    tco_error err;
    risk_free(&run);
    assert_true(
        risk_run(&run, source, METRIC_MONTHLY, (simulation){DRAWS, threads, seed, NULL}, &err));
}

static const cost_distribution *spread_of(option_id option)
{
    size_t i = 0;
    while (i + 1 < run.varying.compared.count && run.varying.compared.all[i].option != option) {
        i++;
    }
    assert_int_equal(run.varying.compared.all[i].option, option);
    return &run.distributions[i];
}

static double deviation_usd(option_id option)
{
    return spread_of(option)->mean_error_usd * sqrt(DRAWS);
}

static double normal_cdf(double z)
{
    return erfc(-z / sqrt(2)) / 2;
}

TEST(a_lognormal_has_its_interval_median_and_mean)
{
    const double sigma = log(2) / Z_P95;
    simulate(load(JOBS("", "{'runtime': '30m to 2h'}")), 1, 2);
    const cost_distribution *classic = spread_of(OPTION_CLASSIC);
    assert_within(classic->p5_usd, 0.5, 0.004);
    assert_within(classic->p50_usd, 1, 0.005);
    assert_within(classic->p95_usd, 2, 0.016);
    assert_within(classic->mean_usd, exp(sigma * sigma / 2), 4 * classic->mean_error_usd);
    assert_within(deviation_usd(OPTION_CLASSIC),
                  sqrt(expm1(sigma * sigma)) * exp(sigma * sigma / 2), 0.005);
    /* One value per draw for all options, and an assumption never wins. */
    assert_near(spread_of(OPTION_PHOTON)->p95_usd, 2 * classic->p95_usd);
    assert_near(classic->p_cheapest, 1);
    size_t counted = 0;
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
        counted += classic->histogram[bin];
    }
    assert_int_equal(counted, DRAWS);
}

TEST(a_triangle_has_its_quantiles_and_mean)
{
    simulate(load(JOBS("", "{'runtime': {'min': '0', 'mode': '8h', 'max': '10h'}}")), 2, 2);
    assert_within(spread_of(OPTION_CLASSIC)->p5_usd, sqrt(0.05 * 80), 0.04);
    assert_within(spread_of(OPTION_CLASSIC)->p95_usd, 10 - sqrt(0.05 * 20), 0.02);
    assert_within(spread_of(OPTION_CLASSIC)->mean_usd, 6, 0.02);
}

TEST(samples_are_bootstrapped_for_their_mean)
{
    static const size_t counts[] = {4, 400};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        buffer samples = {0};
        buffer_puts(&samples, "{\"samples\": [\"1h\", \"3h\"");
        buffer_repeat(&samples, ", \"1h\", \"3h\"", counts[i] / 2 - 1);
        buffer_puts(&samples, "]}");
        const scenario *source = load(JOBS("", "{}"));
        set("runtime", buffer_text(&samples));
        simulate(source, 3, 2);
        const double expected = 1 / sqrt((double)counts[i]);
        assert_within(spread_of(OPTION_CLASSIC)->mean_usd, 2, 0.01 * expected);
        assert_within(deviation_usd(OPTION_CLASSIC), expected, 0.01 * expected);
        buffer_free(&samples);
    }
}

TEST(the_chance_of_being_cheapest_and_the_input_to_measure)
{
    /* Photon wins where its speed-up, with median 2.5, is above 2. The runtime scales both. */
    const double sigma = log(2) / Z_P95;
    simulate(load(JOBS("", "{'name': 'a', 'runtime': '0.99h to 1.01h', 'speedup': {'photon': '1.25 "
                           "to 5'}, 'read': '1 GiB to 9 GiB'}")),
             4, 2);
    assert_within(spread_of(OPTION_PHOTON)->p_cheapest, normal_cdf(log(1.25) / sigma),
                  4 * spread_of(OPTION_PHOTON)->p_cheapest_error);
    assert_near(spread_of(OPTION_PHOTON)->p_cheapest + spread_of(OPTION_CLASSIC)->p_cheapest, 1);
    assert_near(spread_of(OPTION_QUANTON_INFRA)->p_cheapest, 0); /* free, but assumed */
    assert_int_equal(run.influence_count, 1);
    assert_string_equal(run.influences[0].uncertain->path, "workloads.a.speedup.photon");
}

TEST(those_that_tie_share_the_draw)
{
    /* Photon and classic cost $2 each. Quanton's run is cheaper below its median. */
    simulate(
        load(JOBS(
            "'read': 0,",
            "{'runtime': {'classic': '2h', 'photon': '1h', 'quanton-databricks': '1h to 4h'}}")),
        1, 1);
    assert_within(spread_of(OPTION_QUANTON_DATABRICKS)->p_cheapest, 0.5, 0.005);
    assert_within(spread_of(OPTION_PHOTON)->p_cheapest, 0.25, 0.0025);
    assert_near(spread_of(OPTION_CLASSIC)->p_cheapest, spread_of(OPTION_PHOTON)->p_cheapest);
    assert_within(spread_of(OPTION_CLASSIC)->p_tied, 0.5, 0.005);
    assert_within(spread_of(OPTION_CLASSIC)->p_cheapest_error * sqrt(DRAWS), 0.25, 0.001);
}

TEST(knowing_an_input_is_worth_the_regret_that_it_avoids)
{
    /* Photon's cost is triangular from 0 to 2, against 1.5: E[max(cost - 1.5, 0)] = 0.5^3 / 6. */
    simulate(load(JOBS("", "{'runtime': {'classic': '1.5h', 'photon': {'min': '0', 'mode': '0.5h', "
                           "'max': '1h'}}}")),
             5, 2);
    assert_within(run.influences[0].variance_share, 1, 0.001);
    assert_within(run.influences[0].worth_usd, 0.125 / 6, 0.003);
}

TEST(a_default_is_drawn_once_and_own_values_apart)
{
    simulate(load(JOBS("", "{'runtime': '1h to 4h'}")), 6, 2);
    const double one_usd = deviation_usd(OPTION_CLASSIC);
    simulate(load(JOBS("'runtime': '1h to 4h',", "{}, {}, {}, {}")), 6, 2);
    assert_int_equal(run.inputs.count, 1);
    assert_within(deviation_usd(OPTION_CLASSIC), 4 * one_usd, 0.06 * one_usd);
    simulate(load(JOBS("", "{'runtime': '1h to 4h'}, {'runtime': '1h to 4h'}, {'runtime': '1h to "
                           "4h'}, {'runtime': '1h to 4h'}")),
             6, 2);
    assert_within(deviation_usd(OPTION_CLASSIC), 2 * one_usd, 0.03 * one_usd);
}

TEST(bands_apply_to_each_draw)
{
    /* The median volume is free, and the mean fee is 0.0009 x E[max(GiB - 100, 0)] = 0.0009 x 100
     * / 6. */
    simulate(
        load(JOBS("",
                  "{'runtime': '1h', 'read': {'min': '0', 'mode': '100 GiB', 'max': '200 GiB'}}")),
        7, 2);
    assert_within(spread_of(OPTION_QUANTON_INFRA)->mean_usd, 0.015,
                  4 * spread_of(OPTION_QUANTON_INFRA)->mean_error_usd);
    assert_near(spread_of(OPTION_QUANTON_INFRA)->p5_usd, 0);
}

TEST(prices_and_discounts_are_drawn_and_stay_valid)
{
    const scenario *source = load(JOBS("", "{'runtime': '1h'}, {'runtime': '1h'}"));
    set("prices.usd_per_dbu.jobs", "0.5 to 2");
    simulate(source, 8, 2);
    assert_int_equal(run.inputs.count, 1);
    assert_within(spread_of(OPTION_CLASSIC)->p95_usd, 4, 0.04);
    set("prices.usd_per_dbu.jobs", "1");
    set("discounts.dbu", "25% to 100%");
    simulate(source, 8, 2);
    for (size_t draw = 0; draw < DRAWS; draw++) {
        assert_true(run.usd[0][draw] >= 0);
    }
    assert_within(spread_of(OPTION_CLASSIC)->p50_usd, 1, 0.01);
}

TEST(an_option_does_not_win_a_draw_that_it_cannot_run)
{
    simulate(load(JOBS("", "{'runtime': '84h to 336h', 'serverless_dbus': 1}")), 9, 2);
    assert_within(spread_of(OPTION_SERVERLESS)->p_available, 0.5, 0.005);
    assert_near(spread_of(OPTION_SERVERLESS)->p_cheapest,
                spread_of(OPTION_SERVERLESS)->p_available);
}

TEST(an_assumed_range_is_drawn_evenly_and_once_for_all_its_workloads)
{
    /* Four runs of 1 h to 3 h: even from 4 to 12 together, and with half that deviation apart. */
    simulate(load(JOBS("'runtime': 'assumed 1h from 1h to 3h',", "{}, {}, {}, {}")), 12, 2);
    assert_within(spread_of(OPTION_CLASSIC)->p5_usd, 4.4, 0.02);
    assert_within(spread_of(OPTION_CLASSIC)->p95_usd, 11.6, 0.02);
    assert_within(deviation_usd(OPTION_CLASSIC), 8 / sqrt(12), 0.01);
    assert_int_equal(run.assumed.count, 1);
    assert_int_equal(run.assumed.all[0].count, 1);
    assert_false(assumed_has_placeholder(&run.assumed));
    const scenario *source = load(JOBS("", "{}, {}, {}, {}"));
    set("workloads.*.runtime", "assumed 1h from 1h to 3h");
    simulate(source, 12, 2);
    assert_within(deviation_usd(OPTION_CLASSIC), 4 / sqrt(12), 0.01);
    assert_int_equal(run.assumed.all[0].count, 4);
}

TEST(the_recommendation_is_made_once_and_held_against_today)
{
    /* The first moves, and then costs a triangle from 0 to 2 against 1.5. The second stays, though
     * Photon is cheaper for it in some draws. A mix chosen in each draw would never lose. */
    simulate(
        load(JOBS("", "{'runtime': {'classic': '1.5h', 'photon': {'min': '0', 'mode': '0.5h', "
                      "'max': '1h'}}}, {'runtime': {'classic': '1h', 'photon': '15m to 4h'}}")),
        13, 2);
    assert_int_equal(run.varying.result->advised.move_count, 1);
    assert_within(run.distributions[run.advised].p_below_today, 1 - 0.125, 0.003);
    assert_within(run.distributions[run.advised].mean_usd, 2, 0.004);
    assert_within(run.saving.mean_usd, 0.5, 0.004);
    assert_within(run.saving.p5_usd, sqrt(0.1) - 0.5, 0.007);
    assert_int_equal(run.influence_count, 1);
    /* Staying is cheapest only in draws where the move loses. */
    assert_true(spread_of(OPTION_CLASSIC)->p_cheapest <=
                1 - run.distributions[run.advised].p_below_today);
}

TEST(no_option_wins_a_draw_against_a_cheaper_today_that_is_not_measured)
{
    simulate(load(JOBS("", "{'runtime': {'classic': 'assumed 2h', 'photon': '30m to 2h'}}")), 14,
             2);
    assert_within(spread_of(OPTION_PHOTON)->p_cheapest, 0.5, 0.005);
    assert_near(spread_of(OPTION_CLASSIC)->p_cheapest, 0);
    assert_true(assumed_has_placeholder(&run.assumed));
}

TEST(a_rank_has_as_many_values_below_it)
{
    generator rng = {5};
    for (size_t round = 0; round < 200; round++) {
        double values[500];
        double copy[500];
        double found[3];
        const size_t count = 1 + random_below(&rng, 500);
        const size_t ranks[] = {count / 20, count / 2, count - 1};
        for (size_t i = 0; i < count; i++) {
            copy[i] = values[i] = round % 2 == 0 ? (double)random_below(&rng, 1 + round % 7)
                                                 : exp(random_between(&rng, -30, 30));
        }
        ranks_select(copy, count, ranks, 3, found);
        for (size_t k = 0; k < 3; k++) {
            size_t below = 0;
            size_t up_to = 0;
            for (size_t i = 0; i < count; i++) {
                below += values[i] < found[k];
                up_to += values[i] <= found[k];
            }
            assert_true(below <= ranks[k] && ranks[k] < up_to);
        }
    }
}

TEST(one_seed_gives_one_result_on_any_number_of_threads)
{
    static cost_distribution first[MAX_COMPARED_OPTIONS];
    const scenario *source = load_file("scenarios/portfolio.json");
    set("runs_per_month", "10 to 90");
    set("workloads.sales-mart.workers", "{\"samples\": [4, 9, 30]}");
    simulate(source, 10, 1);
    memcpy(first, run.distributions, sizeof first);
    const double share = run.influences[0].variance_share;
    simulate(source, 10, 7);
    assert_memory_equal(first, run.distributions, sizeof first);
    assert_within(run.influences[0].variance_share, share, 0);
    simulate(source, 11, 7);
    assert_true(run.distributions[0].mean_usd != first[0].mean_usd);
    risk_free(&run);
}

RUN_TESTS(T(a_lognormal_has_its_interval_median_and_mean), T(a_triangle_has_its_quantiles_and_mean),
          T(samples_are_bootstrapped_for_their_mean),
          T(the_chance_of_being_cheapest_and_the_input_to_measure),
          T(those_that_tie_share_the_draw), T(knowing_an_input_is_worth_the_regret_that_it_avoids),
          T(a_default_is_drawn_once_and_own_values_apart), T(bands_apply_to_each_draw),
          T(prices_and_discounts_are_drawn_and_stay_valid),
          T(an_option_does_not_win_a_draw_that_it_cannot_run),
          T(an_assumed_range_is_drawn_evenly_and_once_for_all_its_workloads),
          T(the_recommendation_is_made_once_and_held_against_today),
          T(no_option_wins_a_draw_against_a_cheaper_today_that_is_not_measured),
          T(a_rank_has_as_many_values_below_it),
          T(one_seed_gives_one_result_on_any_number_of_threads))
