/* Commit sizing against closed forms. Tolerances are about four standard errors. */
#include "support.h"

#include <stdio.h>
#include <string.h>

#include "analysis/commit.h"

enum { DRAWS = 200000 };

#define Z_P95 1.6448536269514722
#define Z_20 (-0.8416212335729143)

/* A run is $1 of DBUs at list and $1 of machines, and on Photon $0.50 of DBUs. */
#define DEMAND(keys, runs)                                                                         \
    "{" keys " 'prices': {'usd_per_dbu': {'jobs': 1}}, 'workloads': [{'vm_usd_per_hour': 1,"       \
    " 'dbu_per_hour': 1, 'photon_multiplier': 2, 'nodes': 1, 'runs_per_month': " runs ","          \
    " 'runtime': {'classic': '1h', 'photon': '0.25h'}}]}"
#define OFFER(usd, months, off)                                                                    \
    {                                                                                              \
        OFFER_QUOTED, usd, months, .discount = (off)                                               \
    }

static commit_sizing found;
static tco_error err;

static commit_request asking_for(double flat_discount)
{
    return (commit_request){.flat_discount = flat_discount,
                            .flat_months = 12,
                            .option = OPTION_NONE,
                            .how = {DRAWS, 2, 1}};
}

static commit_request offering(const commit_offer *offers, size_t count)
{
    commit_request request = asking_for(NAN);
    memcpy(request.offers, offers, count * sizeof *offers);
    request.count = count;
    return request;
}

static bool try_sizing(const scenario *source, commit_request request)
{
    commit_sizing_free(&found);
    return commit_sizing_find(&found, source, &request, &err);
}

static const commit_offer *ranked(const scenario *source, commit_request request)
{
    assert_true(try_sizing(source, request));
    return found.asked.offers;
}

static double normal_cdf(double z)
{
    return erfc(-z / sqrt(2)) / 2;
}

/* A year's demand has a median of 1,000,000 and a sigma of 0.25. */
static const scenario *load_lognormal(void)
{
    const scenario *source = load(DEMAND("", "1"));
    char range[64];
    (void)snprintf(range, sizeof range, "%.6f to %.6f", 1e6 / 12 * exp(-0.25 * Z_P95),
                   1e6 / 12 * exp(0.25 * Z_P95));
    set("runs_per_month", range);
    return source;
}

/* E[max(demand - cover, 0)], as for a call option. */
static double overage_usd(double cover_usd)
{
    const double z = log(1e6 / cover_usd) / 0.25;
    return 1e6 * exp(0.25 * 0.25 / 2) * normal_cdf(z + 0.25) - cover_usd * normal_cdf(z);
}

TEST(the_best_amount_covers_the_discounts_quantile)
{
    const double cover_usd = 1e6 * exp(0.25 * Z_20);
    const double mean_usd = 1e6 * exp(0.25 * 0.25 / 2);
    assert_within(cover_usd, 810000, 500);
    assert_within(0.8 * cover_usd + overage_usd(cover_usd), 889900, 50);
    assert_within(0.8 * 1e6 + overage_usd(1e6), 917700, 50);

    const commit_offer *offers = ranked(load_lognormal(), asking_for(0.2));
    assert_ptr_equal(found.best, &offers[0]);
    assert_int_equal(offers[0].origin, OFFER_BEST_AMOUNT);
    assert_within(commit_offer_list_usd(&offers[0]), 810000, 3000);
    assert_within(offers[0].expected_usd, 889900, 4 * offers[0].expected_error_usd);
    assert_within(offers[0].expected_error_usd, 530, 30); /* a deviation of about 238,000 */
    assert_within(offers[0].without_usd, mean_usd, 2400);
    assert_within(offers[0].p_shortfall, 0.2, 0.001);
    assert_within(offers[0].shortfall_usd, 0.8 * (overage_usd(cover_usd) + cover_usd - mean_usd),
                  800);
    assert_int_equal(offers[1].origin, OFFER_FORECAST);
    assert_within(commit_offer_list_usd(&offers[1]), 1e6, 3000);
    assert_within(offers[1].expected_usd, 917700, 2200);
}

TEST(discounted_overage_leaves_no_reason_to_risk_a_shortfall)
{
    commit_request request = asking_for(0.2);
    request.overage_discounted = true;
    const commit_offer *best = ranked(load_lognormal(), request);
    assert_near(best->p_shortfall, 0);
    assert_near(best->expected_usd, 0.8 * best->without_usd);
}

TEST(no_offer_may_be_best)
{
    /* 1,200 at list costs 1,080 with no commit. The second offer covers 100 and loses that 10%. */
    const commit_offer quoted[] = {OFFER(1500, 12, 0.3), OFFER(80, 12, 0.2)};
    const commit_offer *offers =
        ranked(load(DEMAND("'discounts': {'dbu': '10%'},", "100")), offering(quoted, 2));
    assert_null(found.best);
    assert_false(found.demand_varies);
    assert_near(offers[0].without_usd, 1080);
    assert_near(offers[0].expected_usd, 80 + 1100);
    assert_near(offers[1].expected_usd, 1500);
    assert_near(offers[1].shortfall_usd, 1500 - 840);
    assert_near(offers[1].p_shortfall, 1);
}

TEST(offers_rank_by_their_saving_a_year)
{
    const commit_offer quoted[] = {OFFER(3060, 36, 0.15), OFFER(960, 12, 0.2)};
    const commit_offer *offers = ranked(load(DEMAND("", "100")), offering(quoted, 2));
    assert_near(commit_offer_yearly_saving_usd(&offers[0]), 1200 - 960);
    assert_near(commit_offer_yearly_saving_usd(&offers[1]), (3600 - 3060) / 3.0);
}

TEST(an_offer_runs_out_in_the_month_of_its_last_dollar)
{
    /* A month draws 70, which a double does not hold exactly. */
    static const double cases[][2] = {{1, 1}, {280, 4}, {281, 5}, {840, 12}, {841, NAN}};
    const scenario *source = load(DEMAND("", "100"));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const commit_offer quoted = OFFER(cases[i][0], 12, 0.3);
        assert_near(ranked(source, offering(&quoted, 1))->runs_out_month, cases[i][1]);
    }
    /* The median month is 83,333 at list, and 625,000 lasts 7.5 of them. */
    const commit_offer quoted = OFFER(500000, 12, 0.2);
    assert_near(ranked(load_lognormal(), offering(&quoted, 1))->runs_out_month, 8);
}

TEST(demand_has_growth_and_other_spend_but_no_old_commit)
{
    const scenario *source =
        load(DEMAND("'plan': {'months': 3, 'growth': '100%', 'other_databricks_monthly_usd': 10,"
                    " 'commit': {'usd': 9999, 'months': 6, 'discount': '50%'},"
                    " 'migration': {'photon': {'parallel_months': 2}}},",
                    "100"));
    const double year = 1 / (exp2(1.0 / 12) - 1); /* the sum of 2^(m/12) */
    commit_request request = asking_for(0.2);
    assert_near(ranked(source, request)->usd, 0.8 * (100 * year + 120));
    assert_near(found.best->without_usd, 100 * year + 120);
    assert_true(found.has_commit);
    request.option = OPTION_PHOTON;
    assert_near(ranked(source, request)->usd, 0.8 * (50 * year + 120));
}

TEST(a_range_that_misses_databricks_leaves_demand_certain)
{
    const scenario *source = load(DEMAND("", "100"));
    set("vm_usd_per_hour", "1 to 9");
    assert_near(ranked(source, asking_for(0.2))->expected_usd, 960);
    assert_false(found.demand_varies);
}

TEST(azure_has_a_ladder)
{
    /* 360,000 a year. The plan for 1,050,000 over three years costs 819,000, and that for 350,000
     * over one 287,000. */
    const commit_offer *offers =
        ranked(load(DEMAND("'cloud': 'azure',", "30000")), asking_for(NAN));
    assert_int_equal(found.asked.count, 22);
    assert_non_null(found.published_source);
    assert_near(offers[0].expected_usd, 819000 + 30000);
    assert_near(offers[0].discount, 0.22);
    assert_near(offers[0].runs_out_month, 35);
    assert_near(offers[1].expected_usd, 287000 + 10000);
}

TEST(no_published_offer_is_invented)
{
    assert_false(try_sizing(load(DEMAND("'cloud': 'aws',", "30000")), asking_for(NAN)));
    assert_contains(err.message, "no commit discounts are published for AWS");
    assert_false(try_sizing(load(DEMAND("'cloud': 'gcp',", "30000")), asking_for(NAN)));
    assert_contains(err.message, "no commit discounts are published for Google Cloud");
    commit_request request = asking_for(NAN);
    request.overage_discounted = true;
    assert_false(try_sizing(load(DEMAND("'cloud': 'azure',", "30000")), request));
    assert_contains(err.message, "with discounted overage");
}

static void keep_figures(const commit_offer *offers, double out[][7], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const commit_offer *of = &offers[i];
        const double figures[] = {of->usd,           of->expected_usd,  of->expected_error_usd,
                                  of->without_usd,   of->shortfall_usd, of->p_shortfall,
                                  of->runs_out_month};
        memcpy(out[i], figures, sizeof figures);
    }
}

TEST(one_seed_gives_one_result_on_any_number_of_threads)
{
    const scenario *source = load_file("scenarios/renewal.json");
    const commit_offer quoted = OFFER(500000, 36, 0.25);
    commit_request request = offering(&quoted, 1);
    request.flat_discount = 0.2;
    double first[3][7];
    double again[3][7];
    request.how.threads = 1;
    keep_figures(ranked(source, request), first, 3);
    request.how.threads = 7;
    keep_figures(ranked(source, request), again, 3);
    assert_memory_equal(first, again, sizeof first);
    request.how.seed = 2;
    assert_true(ranked(source, request)->expected_usd != first[0][1]);
    commit_sizing_free(&found);
}

/* Serverless bills a DBU an hour here, and stops at 168 h. The runtime is 168 h at the median. */
TEST(draws_in_which_the_work_cannot_run_are_left_out)
{
    const scenario *source = load(
        "{'prices': {'usd_per_dbu': {'jobs-serverless': 1}}, 'workloads': [{'current':"
        " 'serverless', 'dbu_per_hour': 1, 'photon_multiplier': 1, 'nodes': 1, 'runs_per_month': 1,"
        " 'runtime': {'min': '48h', 'mode': '168h', 'max': '288h'}}]}");
    assert_true(try_sizing(source, asking_for(0.25)));
    assert_within((double)found.possible_draws, DRAWS / 2.0, 1000);
    /* The rising half of the triangle has its mean at two thirds, and a quarter below its middle.
     */
    assert_within(found.asked.offers->without_usd, 12 * (48 + 120 * 2 / 3.0), 5);
    assert_within(commit_offer_list_usd(found.asked.offers), 12 * (48 + 60), 9);
    commit_sizing_free(&found);
}

TEST(databricks_lines_draw_down_a_commit_and_grow_with_the_plan)
{
    const scenario *source = load(DEMAND(
        "'plan': {'growth': '100%'}, 'other_spend': [{'name': 'sql', 'kind': 'databricks', "
        "'monthly_usd': 50}, {'name': 'flat', 'kind': 'databricks', 'monthly_usd': 10, 'growth': "
        "0},"
        " {'name': 'add-on', 'kind': 'databricks', 'share_of_dbus': '10%'}, {'name': 'storage', "
        "'kind': 'cloud', 'monthly_usd': 999}],",
        "100"));
    const double year = 1 / (exp2(1.0 / 12) - 1);
    assert_near(ranked(source, asking_for(0.2))->usd, 0.8 * 1.1 * (150 * year + 120));
}

/* At 50% off, with no other discount, it pays wherever the year's demand is above its cash. */
static bool signs(const scenario *source, double usd)
{
    const commit_offer quoted = OFFER(usd, 12, 0.5);
    (void)ranked(source, offering(&quoted, 1));
    return found.to_sign != NULL;
}

TEST(an_offer_may_lose_in_one_draw_of_twenty_and_no_more)
{
    /* The year's demand has its 5th percentile at 1,200. */
    const scenario *source = load(DEMAND("", "'100 to 400'"));
    assert_true(signs(source, 1180));
    assert_false(signs(source, 1220));
    assert_within(found.best->p_loss, normal_cdf(log(1220.0 / 2400) / log(2) * Z_P95), 0.002);
}

TEST(an_offer_must_pay_at_both_ends_of_an_assumed_range_and_of_growth)
{
    const scenario *source = load(DEMAND("", "'assumed 200 from 100 to 900'"));
    assert_true(signs(source, 1199));
    assert_false(signs(source, 1201));
    assert_within(found.first_claim.pays.is.flips_at, 1201.0 / 12, 1e-5);
    assert_false(found.first_claim.is_of_forecast);
    source = load(DEMAND("'plan': {'growth': {'min': 0, 'mode': '90%', 'max': '90%'}},", "100"));
    assert_true(signs(source, 1199));
    assert_false(signs(source, 1201));
    assert_true(found.first_claim.is_of_forecast);
}

TEST(too_much_demand_can_undo_an_offer_too)
{
    /* It covers 1,200 for 600. Past that, usage loses its 10%, so it stops paying at 6,000. */
    const scenario *source = load(DEMAND("'discounts': {'dbu': '10%'},", "1"));
    set("runs_per_month", "assumed 100 from 100 to 499");
    assert_true(signs(source, 600));
    set("runs_per_month", "assumed 100 from 100 to 501");
    assert_false(signs(source, 600));
    assert_within(found.first_claim.pays.is.flips_at, 500, 1e-4);
}

TEST(a_placeholder_blocks_an_offer_unless_other_spend_fills_it)
{
    const scenario *source =
        load(DEMAND("'other_spend': [{'name': 'sql', 'kind': 'databricks', 'monthly_usd': 50}],",
                    "'assumed 100'"));
    assert_true(signs(source, 599));
    assert_false(signs(source, 601));
    assert_null(found.best);
}

TEST(an_offer_must_pay_beyond_the_noise_of_a_few_runs)
{
    /* Student's interval for the mean is 100 +- 24.8 h. No resample has a mean below 90. */
    const scenario *source = load(DEMAND("", "1"));
    set("runtime.classic", "{\"samples\": [\"90h\", \"100h\", \"110h\"]}");
    assert_true(signs(source, 12 * 73));
    assert_false(signs(source, 12 * 77));
    assert_near(found.best->p_loss, 0);
}

TEST(a_sure_offer_is_signed_before_one_that_saves_more_on_average)
{
    const commit_offer quoted[] = {OFFER(1500, 12, 0.5), OFFER(300, 12, 0.2)};
    const commit_offer *offers = ranked(load(DEMAND("", "'100 to 400'")), offering(quoted, 2));
    assert_near(found.best->usd, 1500);
    assert_ptr_equal(found.to_sign, &offers[1]);
}

TEST(demand_on_an_option_that_is_not_measured_is_not_signed_for)
{
    commit_request request = asking_for(0.2);
    request.option = OPTION_PHOTON;
    const scenario *source = load(DEMAND("", "100"));
    (void)ranked(source, request);
    assert_non_null(found.to_sign);
    set("runtime.photon", "");
    (void)ranked(source, request);
    assert_null(found.to_sign);
    commit_sizing_free(&found);
}

RUN_TESTS(T(draws_in_which_the_work_cannot_run_are_left_out),
          T(the_best_amount_covers_the_discounts_quantile),
          T(discounted_overage_leaves_no_reason_to_risk_a_shortfall), T(no_offer_may_be_best),
          T(offers_rank_by_their_saving_a_year),
          T(an_offer_runs_out_in_the_month_of_its_last_dollar),
          T(demand_has_growth_and_other_spend_but_no_old_commit),
          T(a_range_that_misses_databricks_leaves_demand_certain), T(azure_has_a_ladder),
          T(no_published_offer_is_invented), T(one_seed_gives_one_result_on_any_number_of_threads),
          T(databricks_lines_draw_down_a_commit_and_grow_with_the_plan),
          T(an_offer_may_lose_in_one_draw_of_twenty_and_no_more),
          T(an_offer_must_pay_at_both_ends_of_an_assumed_range_and_of_growth),
          T(too_much_demand_can_undo_an_offer_too),
          T(a_placeholder_blocks_an_offer_unless_other_spend_fills_it),
          T(an_offer_must_pay_beyond_the_noise_of_a_few_runs),
          T(a_sure_offer_is_signed_before_one_that_saves_more_on_average),
          T(demand_on_an_option_that_is_not_measured_is_not_signed_for))
