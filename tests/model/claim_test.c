/* Claims survive their assumptions, against arithmetic that is shown here. */
#include "support.h"

#include <string.h>

#include "model/ownership.h"
#include "model/workloads.h"

/* On two nodes with a spot discount s, an hour costs 4 - s on classic and 6 - s on Photon. */
#define JOBS(top, workloads)                                                                       \
    "{" top "'prices': {'usd_per_dbu': {'jobs': 1, 'jobs-serverless': 1}}, 'defaults': "           \
    "{'vm_usd_per_hour': 1, 'dbu_per_hour': 1, 'photon_multiplier': 2, 'nodes': 2, "               \
    "'runs_per_month': 1}, 'workloads': [" workloads "]}"
/* 40 - 10s today, against 39 - 6.5s: Photon saves while s is under 1 / 3.5. */
#define CLOSE "{'name': 'close', 'runtime': {'classic': '10h', 'photon': '6.5h'}}"
/* 40 - 10s against 12 - 2s. */
#define CLEAR "{'name': 'clear', 'runtime': {'classic': '10h', 'photon': '2h'}}"

static size_t moves(void)
{
    return evaluate()->advised.move_count;
}

static const open_move *only_open_move(void)
{
    assert_int_equal(evaluate()->advised.open_moves.count, 1);
    return evaluate()->advised.open_moves.items;
}

static void check_flip(size_t tag, double flips_at, bool above)
{
    const input_claim *why = &only_open_move()->why;
    assert_int_equal(why->tag, tag);
    assert_within(why->is.flips_at, flips_at, 1e-6 * flips_at);
    assert_int_equal(why->is.flips_above, above);
}

TEST(a_move_must_hold_at_both_ends_of_a_range)
{
    load(JOBS("", CLOSE));
    set("spot_discount", "assumed 0% from 0% to 28%");
    assert_int_equal(moves(), 1);
    assert_int_equal(evaluate()->cheapest->id, OPTION_PHOTON);
    assert_near(evaluate()->least_saving_usd, 1 - 3.5 * 0.28);
    assert_near(evaluate()->most_saving_usd, 1);
    set("spot_discount", "assumed 0% from 0% to 29%");
    assert_int_equal(moves(), 0);
    assert_null(evaluate()->cheapest);
    check_flip(KEY_SPOT_DISCOUNT, 1 / 3.5, true);
    assert_contains(evaluate()->verdict, "assumed to be 0%, and the move saves only below 28.6%");
    assert_contains(evaluate()->verdict, "set workloads.close.spot_discount to the real value");
    assert_near(evaluate()->today.monthly_usd, 40);
}

TEST(staying_is_a_claim_too)
{
    load(JOBS("", CLOSE));
    set("spot_discount", "assumed 50% from 29% to 90%");
    assert_int_equal(evaluate()->advised.open_moves.count, 0);
    assert_int_equal(evaluate()->cheapest->id, OPTION_CLASSIC);
    set("spot_discount", "assumed 50% from 28% to 90%");
    check_flip(KEY_SPOT_DISCOUNT, 1 / 3.5, false);
    assert_null(evaluate()->cheapest);
}

TEST(a_range_that_the_user_typed_is_their_estimate_and_a_plain_value_a_fact)
{
    load(JOBS("", CLOSE));
    set("spot_discount", "1% to 90%");
    assert_int_equal(moves(), 1);
    assert_int_equal(evaluate()->today.basis, TCO_BASIS_GIVEN);
    set("spot_discount", "assumed 0%");
    assert_int_equal(evaluate()->today.basis, TCO_BASIS_ASSUMED);
    set("spot_discount", "0%");
    assert_int_equal(evaluate()->today.basis, TCO_BASIS_GIVEN);
    assert_int_equal(moves(), 1);
}

TEST(a_move_may_hold_whatever_a_placeholder_is)
{
    load(JOBS("", CLOSE));
    set("runs_per_month", "assumed 1");
    assert_int_equal(moves(), 1);
    assert_int_equal(evaluate()->cheapest->id, OPTION_PHOTON);
    assert_int_equal(evaluate()->mix.cost.basis, TCO_BASIS_ASSUMED);
    assert_contains(evaluate()->verdict, "the amount rests on them");
    load(JOBS("", "{'runtime': {'assumed': '10h'}, 'speedup': {'photon': 2}}"));
    assert_int_equal(moves(), 1);
}

TEST(a_placeholder_can_flip_a_move_only_in_its_middle)
{
    /* With a wait of 1h, n runs cost 4 x 11n and 6 x 7n, until a month is full. Classic's is full
     * at 730 x 4, which Photon passes at n = 69.5. From n = 122 on, Photon is cheaper again. */
    load(JOBS("", "{'runtime': {'classic': '10h', 'photon': '6h'}, 'compute': 'all-purpose',"
                  " 'auto_termination': '1h', 'runs_per_month': {'assumed': 1.5}}"));
    set("prices.usd_per_dbu.all-purpose", "1");
    check_flip(KEY_RUNS, 730.0 * 4 / 42, true);
}

TEST(an_option_with_a_placeholder_for_its_measurement_is_not_ranked_and_blocks_nothing)
{
    static const char *const ways[][2] = {{"speedup.quanton", "assumed 50"},
                                          {"runtime.quanton", "assumed 1m"},
                                          {"runtime.quanton-infra", "assumed 1m"}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        load(JOBS("", CLEAR));
        set("read", "1 GiB");
        set("serverless_dbus", "assumed 1");
        set(ways[i][0], ways[i][1]);
        assert_int_equal(outcome_of(OPTION_QUANTON_INFRA)->measurement, TCO_BASIS_ASSUMED);
        assert_int_equal(outcome_of(OPTION_SERVERLESS)->measurement, TCO_BASIS_ASSUMED);
        assert_near(usd_of(OPTION_SERVERLESS), 1);
        assert_int_equal(evaluate()->cheapest->id, OPTION_PHOTON);
        assert_near(evaluate()->advised.choice[0], OPTION_PHOTON);
    }
}

TEST(the_basis_reaches_only_what_rests_on_the_value)
{
    load(JOBS("", "{'runtime': {'classic': '10h', 'quanton': '5h'}, 'serverless_dbus': 99,"
                  " 'read': {'assumed': '1 GiB'}}"));
    assert_int_equal(evaluate()->today.basis, TCO_BASIS_GIVEN);
    assert_int_equal(outcome_of(OPTION_QUANTON_INFRA)->cost.basis, TCO_BASIS_ASSUMED);
    assert_int_equal(outcome_of(OPTION_QUANTON_INFRA)->measurement, TCO_BASIS_GIVEN);
    /* It saves $30 before the fee, of which the first 1,000 GiB take $0.81. */
    check_flip(KEY_READ, 1000 + (30 - 0.81) / 0.0007, true);
    set("read", "1 GiB");
    set("vm_usd_per_hour", "assumed 1 from 0.5 to 2");
    assert_int_equal(evaluate()->today.basis, TCO_BASIS_ASSUMED);
    assert_int_equal(outcome_of(OPTION_SERVERLESS)->cost.basis, TCO_BASIS_GIVEN);
}

TEST(a_price_or_a_discount_can_be_assumed)
{
    /* At p a DBU, 20 + 20p against 13 + 26p. */
    load(JOBS("", CLOSE));
    set("prices.usd_per_dbu.jobs", "{\"assumed\": 1, \"low\": 0.5, \"high\": 2}");
    check_flip(TAG_RATE + RATE_USD_PER_DBU, 7.0 / 6, true);
    assert_contains(evaluate()->verdict, "set prices.usd_per_dbu.jobs to");
    load(JOBS("'discounts': {'vm': {'assumed': 0, 'low': 0, 'high': '50%'}},", CLOSE));
    check_flip(KEY_DISCOUNT_VM, 1 / 7.0, true);
}

TEST(assumptions_are_tried_together)
{
    load(JOBS("", CLOSE));
    set("spot_discount", "assumed 0% from 0% to 20%");
    set("runtime.photon", "assumed 6.5h from 6h to 6.6h");
    assert_near(only_open_move()->why.is.flips_at, NAN);
    assert_contains(evaluate()->verdict, "if other assumed values are off as well");
}

TEST(one_workloads_saving_never_pays_for_anothers_loss)
{
    load(JOBS("", CLOSE "," CLEAR));
    set("defaults.spot_discount", "assumed 0% from 0% to 90%");
    assert_int_equal(moves(), 1);
    assert_int_equal(workloads_moves(evaluate(), 1)->row, 1);
    assert_near(evaluate()->mix.saving_usd, 28);
    assert_int_equal(only_open_move()->row, 0);
    /* As a whole, Photon saves 29 - 11.5s. */
    assert_int_equal(evaluate()->cheapest->id, OPTION_PHOTON);
    load(JOBS("", CLEAR ", {'runtime': '1h', 'startup': '1h'}"));
    /* The second costs 2 + 4 today and 2 + 6t on Photon, whatever the first saves. */
    assert_near(comparison_win(evaluate(), outcome_of(OPTION_PHOTON))->at.speedup, 1.5);
}

TEST(an_assumption_in_defaults_takes_one_value_for_all)
{
    /* Whatever s takes from the first's saving on Photon, it adds to the second's. */
    static const char pair[] =
        JOBS("", CLOSE ", {'current': 'photon', 'runtime': {'classic': '6.5h', "
                       "'photon': '10h'}}, {'runtime': {'classic': '20h', "
                       "'photon': '7.5h'}, 'spot_discount': 0}");
    /* Classic costs 146 - 16.5s, and Photon 144 - 16.5s. */
    load(pair);
    set("defaults.spot_discount", "assumed 0% from 0% to 90%");
    set("options", "classic,photon");
    input_claim found;
    const model *terms = &evaluate()->priced.terms;
    const placement *on[] = {&terms->options[OPTION_PHOTON].placed,
                             &terms->options[OPTION_CLASSIC].placed};
    total_question cheaper = {{on[0]->compared_usd, on[1]->compared_usd, 0},
                              {on[0]->workload_usd, on[1]->workload_usd, 0},
                              1,
                              SAMPLES_COMPARED};
    assert_true(total_margin_decide(&evaluate()->priced, &cheaper, &found));
    assert_int_equal(found.is.answer, CLAIM_YES);
    assert_near(found.is.least, 2);
    /* Each by itself, the first may be at 90% while the second is at 0%. */
    set("defaults.spot_discount", "");
    set("workloads[0].spot_discount", "assumed 0% from 0% to 90%");
    set("workloads[1].spot_discount", "assumed 0% from 0% to 90%");
    terms = &evaluate()->priced.terms;
    on[0] = &terms->options[OPTION_PHOTON].placed;
    on[1] = &terms->options[OPTION_CLASSIC].placed;
    cheaper.total = (margin_terms){on[0]->compared_usd, on[1]->compared_usd, 0};
    cheaper.each = (margin_terms){on[0]->workload_usd, on[1]->workload_usd, 0};
    assert_true(total_margin_decide(&evaluate()->priced, &cheaper, &found));
    assert_int_equal(found.is.answer, CLAIM_DEPENDS);
    assert_near(found.is.least, 2 - 3.5 * 0.9);
    assert_int_equal(found.row, 0);
    assert_within(found.is.flips_at, 2 / 3.5, 1e-6);
    assert_near(frame_value(&evaluate()->priced.values, on[0]->monthly_usd), 144);
}

TEST(meeting_an_sla_is_a_claim)
{
    load(JOBS("", CLEAR));
    set("runtime.photon", "assumed 2h from 1h to 3h");
    set("sla", "3h");
    assert_int_equal(moves(), 1);
    set("sla", "2.9h");
    assert_int_equal(moves(), 0);
    assert_true(only_open_move()->of_sla);
    check_flip(runtime_key(OPTION_PHOTON), 2.9, true);
}

TEST(the_cheapest_is_not_dearer_than_today_nor_late_where_today_is_in_time)
{
    load(JOBS("", "{'runtime': {'classic': '1h', 'photon': '1h'}}"));
    set("options", "photon");
    assert_null(evaluate()->cheapest);
    load(JOBS("", "{'current': 'photon', 'runtime': {'classic': '1.2h', 'photon': '1h'}}"));
    set("sla", "1.2h");
    assert_int_equal(evaluate()->cheapest->id, OPTION_CLASSIC);
    set("sla", "1.1h");
    assert_null(evaluate()->cheapest);
    set("sla", "0.9h");
    assert_int_equal(evaluate()->cheapest->id, OPTION_CLASSIC);
}

TEST(two_runs_settle_nothing_and_three_may)
{
    load(JOBS("", CLEAR));
    set("runtime.photon", "{\"samples\": [\"2h\", \"2h\"]}");
    assert_int_equal(moves(), 0);
    check_flip(runtime_key(OPTION_PHOTON), 40 / 6.0, true);
    assert_contains(evaluate()->verdict, "Only two runs were measured");
    set("runtime.photon", "{\"samples\": [\"2h\", \"2.1h\", \"1.9h\"]}");
    assert_int_equal(moves(), 1);
    /* With a speed-up, both costs follow the same runs, however few. */
    load(JOBS("", "{'runtime': {'samples': ['1h', '9h']}, 'speedup': {'photon': 1.6}}"));
    assert_int_equal(moves(), 1);
}

TEST(late_work_is_not_moved_at_a_loss)
{
    load(JOBS("", "{'runtime': {'classic': '10h', 'photon': '8h'}, 'sla': '9h'}"));
    assert_int_equal(moves(), 0);
    assert_near(evaluate()->in_time.cost.monthly_usd, 48);
    assert_contains(notes(), "would add $8.00 a month");
}

static comparison *plan_of(const scenario *source)
{
    tco_error err;
    comparison *result =
        comparison_make_for(source, (evaluation_request){.measure = METRIC_PLAN}, &err);
    assert_non_null(result);
    return result;
}

TEST(a_plan_moves_only_what_pays_back)
{
    /* The first saves $28 a month on Photon, and the second $20 on classic. */
    const scenario *source =
        load(JOBS("'plan': {'months': 10},",
                  CLEAR ", {'current': 'photon', 'runtime': {'classic': '10h', 'photon': '10h'}}"));
    static const struct {
        const char *one_time_usd;
        size_t moves;
        double total_usd;
    } cases[] = {{"279", 2, 520 + 279}, {"281", 1, 800}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set("plan.migration.photon.one_time_usd", cases[i].one_time_usd);
        comparison *result = plan_of(source);
        ownership found;
        assert_true(ownership_read(result, &found));
        assert_int_equal(result->advised.move_count, cases[i].moves);
        assert_near(found.advised.total_usd, cases[i].total_usd);
        comparison_free(result);
    }
    set("plan.migration.photon.one_time_usd", "140");
    set("workloads.clear.runs_per_month", "assumed 1");
    comparison *result = plan_of(source);
    const destination *photon = &result->advised.destinations[0];
    assert_int_equal(result->advised.move_count, 1);
    assert_int_equal(photon->pays_back.is.answer, CLAIM_DEPENDS);
    assert_within(photon->pays_back.is.flips_at, 0.5, 1e-6);
    comparison_free(result);
}

TEST(an_option_can_pay_over_the_plan_and_not_by_the_month)
{
    /* Photon is $48 against $40, but the commit pays for its DBUs either way. */
    comparison *result =
        plan_of(load(JOBS("'plan': {'months': 10, 'commit': {'usd': 1000, 'months': 10}},",
                          "{'runtime': {'classic': '10h', 'photon': '8h'}}")));
    assert_near(result->advised.choice[0], OPTION_PHOTON);
    assert_near(result->least_saving_usd, 10 * (20 - 16));
    comparison_free(result);
}

RUN_TESTS(T(a_move_must_hold_at_both_ends_of_a_range), T(staying_is_a_claim_too),
          T(a_range_that_the_user_typed_is_their_estimate_and_a_plain_value_a_fact),
          T(a_move_may_hold_whatever_a_placeholder_is),
          T(a_placeholder_can_flip_a_move_only_in_its_middle),
          T(an_option_with_a_placeholder_for_its_measurement_is_not_ranked_and_blocks_nothing),
          T(the_basis_reaches_only_what_rests_on_the_value),
          T(a_price_or_a_discount_can_be_assumed), T(assumptions_are_tried_together),
          T(one_workloads_saving_never_pays_for_anothers_loss),
          T(an_assumption_in_defaults_takes_one_value_for_all), T(meeting_an_sla_is_a_claim),
          T(the_cheapest_is_not_dearer_than_today_nor_late_where_today_is_in_time),
          T(two_runs_settle_nothing_and_three_may), T(late_work_is_not_moved_at_a_loss),
          T(a_plan_moves_only_what_pays_back),
          T(an_option_can_pay_over_the_plan_and_not_by_the_month))
