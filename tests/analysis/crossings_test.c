#include "support.h"

#include <gsl/gsl_errno.h>
#include <stdio.h>

#include "analysis/sensitivity.h"

/* $1 for a machine and $1 in DBUs an hour; Photon's DBUs are $2. */
#define JOB(keys)                                                                                  \
    "{'prices': {'usd_per_dbu': {'jobs': 1, 'jobs-serverless': 1}}, 'defaults': "                  \
    "{'vm_usd_per_hour': 1,"                                                                       \
    " 'dbu_per_hour': 1, 'photon_multiplier': 2, 'nodes': 1, 'runs_per_month': 1}, 'workloads': "  \
    "[" keys "]}"

static tco_error err;

static bool open_pricer(what_if *at, const char *spec, arena *memory)
{
    varied_input varied;
    gsl_set_error_handler_off();
    *at = (what_if){0};
    return varied_input_parse(evaluate(), spec, memory, &varied, &err) &&
           what_if_open(at, evaluate(), &varied, 1, NULL, &err);
}

static crossing_list cross(const char *a, const char *b, const char *spec)
{
    arena memory = {0};
    what_if at;
    cost_scan points;
    crossing_list found = {.count = 0};
    size_t first = 0;
    size_t second = 0;
    assert_true(
        open_pricer(&at, spec, &memory) &&
        compared_options_find(&at.varying.compared, at.varying.result, a, &first, &err) &&
        compared_options_find(&at.varying.compared, at.varying.result, b, &second, &err) &&
        cost_scan_make(&at, &points, &err) &&
        crossings_find(&at, &points, (option_and_rivals){first, 1U << second}, &found, &err));
    what_if_free(&at);
    arena_free(&memory);
    return found;
}

static double only_crossing(const char *a, const char *b, const char *spec)
{
    const crossing_list found = cross(a, b, spec);
    assert_int_equal(found.count, 1);
    assert_true(found.all[0].is_equal);
    return found.all[0].at;
}

TEST(the_published_break_evens)
{
    const double photon_dbus_usd = 11 * 0.565 * 13.25 * 0.15;
    const double plain_dbus_usd = 11 * 0.565 * 4.57 * 0.15;
    load_file("scenarios/tpcds.json");
    assert_within(only_crossing("photon", "quanton-databricks", "discounts.dbu"), 0.335, 0.0005);
    assert_near(only_crossing("photon", "quanton-databricks", "discounts.dbu"),
                1 - 5.381 / (photon_dbus_usd - plain_dbus_usd));
    assert_within(only_crossing("photon", "quanton-infra", "discounts.dbu"), 0.564, 0.0005);
    assert_near(only_crossing("today", "quanton-infra", "read"),
                1000 + (photon_dbus_usd - 0.81) / 0.0007);
    assert_near(only_crossing("today", "quanton-infra", "read=*"),
                (1000 + (photon_dbus_usd - 0.81) / 0.0007) / 7530);
    assert_near(only_crossing("photon", "quanton-infra", "prices.usd_per_dbu.jobs"),
                0.15 * 5.381 / photon_dbus_usd);
    assert_near(only_crossing("photon", "quanton-infra", "workers"),
                11 * 5.381 / photon_dbus_usd - 1);
    assert_within(1 / only_crossing("classic", "photon", "speedup.classic"), 1.93, 0.005);
}

TEST(bands_make_two_crossings_however_close)
{
    /* The fee for n runs of 1,000 GiB is 0.7 n + 0.11 from 1 on, and 0.9 n - 0.09 before. */
    static const double savings_usd[] = {0.75, 0.8099};
    for (size_t i = 0; i < COUNT_OF(savings_usd); i++) {
        load(JOB("{'runtime': {'classic': '1h', 'quanton': '1h'}, 'read': '1000 GiB'}"));
        set("dbu_per_hour", format_exact(savings_usd[i]).text);
        const crossing_list found = cross("quanton-infra", "classic", "runs_per_month");
        assert_int_equal(found.count, 2);
        assert_near(found.all[0].at, 0.09 / (0.9 - savings_usd[i]));
        assert_near(found.all[1].at, 0.11 / (savings_usd[i] - 0.7));
        assert_int_equal(found.start, CHEAPER_FIRST);
        assert_int_equal(found.all[0].above, CHEAPER_RIVAL);
    }
}

TEST(no_crossing_is_reported_as_none)
{
    load_file("scenarios/tpcds.json");
    const crossing_list found = cross("quanton-infra", "quanton-databricks", "nodes");
    assert_int_equal(found.count, 0);
    assert_int_equal(found.start, CHEAPER_FIRST);
    assert_int_equal(cross("classic", "photon", "runs_per_month").count,
                     0); /* both are free at 0 */
    assert_int_equal(cross("classic", "photon", "plan.growth").count, 0);
}

TEST(a_tie_has_an_edge)
{
    load_file("scenarios/tpcds.json");
    const crossing_list found = cross("classic", "quanton-databricks", "read");
    assert_int_equal(found.count, 1);
    assert_int_equal(found.start, CHEAPER_TIE);
    assert_within(found.all[0].at, 100, 1e-6);
}

TEST(a_step_is_no_break_even)
{
    /* Past 7 days the first job falls back from $0 to $10, and $6 against $11 becomes $16. */
    load(
        JOB("{'name': 'a', 'runtime': {'classic': '5h', 'serverless': '1h'}, 'serverless_dbus': 0},"
            "{'runtime': '0.5h', 'serverless_dbus': 6}"));
    const crossing_list found = cross("serverless", "classic", "workloads.a.runtime.serverless");
    assert_int_equal(found.count, 1);
    assert_false(found.all[0].is_equal);
    assert_near(found.all[0].at, 168);
}

static void check_against_set(const char *path, const char *value)
{
    char spec[128];
    arena memory = {0};
    what_if at;
    double one[MAX_COMPARED_OPTIONS] = {0};
    static double many[MAX_COMPARED_OPTIONS][64];
    double settings[64];
    (void)snprintf(spec, sizeof spec, "%s=%s", path, value);
    load_file("scenarios/portfolio.json");
    assert_true(open_pricer(&at, spec, &memory));
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        settings[i] = at.inputs[0].low;
    }
    what_if_price(&at, settings, one);
    what_if_price_many(&at, (const double *const[]){settings}, COUNT_OF(settings),
                       (double *const[]){many[0], many[1], many[2], many[3], many[4], many[5]});
    const compared_options compared = at.varying.compared;
    what_if_free(&at);
    arena_free(&memory);
    set(path, value);
    for (size_t i = 0; i < compared.count; i++) {
        const option_id option = compared.all[i].option;
        const double expected_usd =
            option == OPTION_NONE ? evaluate()->today.monthly_usd : usd_of(option);
        assert_near(one[i], expected_usd);
        assert_near(many[i][63], expected_usd);
    }
}

TEST(any_numeric_path_prices_as_set_does)
{
    static const char *const edits[][2] = {{"discounts.vm", "30%"},
                                           {"nodes", "7"},
                                           {"workers", "0"},
                                           {"nodes", "*1.7"},
                                           {"runtime", "3h"},
                                           {"runtime", "*0.01"},
                                           {"runtime.photon", "*2"},
                                           {"runtime.quanton-infra", "9m"},
                                           {"speedup.serverless", "3"},
                                           {"runtime.serverless", "8d"},
                                           {"defaults.startup", "1h"},
                                           {"startup", "*3"},
                                           {"idle", "5m"},
                                           {"disk", "1 TiB"},
                                           {"spot_discount", "0"},
                                           {"workloads.legacy-dedup.read", "5 TiB"},
                                           {"serverless_dbus", "4"},
                                           {"vm_usd_per_hour", "2"},
                                           {"photon_multiplier", "2"},
                                           {"prices.usd_per_dbu.jobs", "0.4"},
                                           {"prices.photon_multiplier.jobs", "*2"},
                                           {"prices.vm_minimum", "1h"},
                                           {"prices.instances.i3.2xlarge.dbu_per_hour", "5"},
                                           {"prices.quanton_bands.1.up_to", "100 TiB"},
                                           {"prices.quanton_write_multiplier", "9"}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        check_against_set(edits[i][0], edits[i][1]);
    }
}

TEST(a_bad_varied_input_is_refused)
{
    static const char *const cases[][2] = {
        {"instance", "it is not a number"},
        {"nodes=9..3", "the range is reversed"},
        {"nodes=3..3", "the range is empty"},
        {"nodes=", "write a range"},
        {"nodes=0..5", "below the minimum"},
        {"read=1..5", "has no unit"},
        {"runs_per_month=1,000", "thousands"},
        {"nodes=*0.01..*2", "outside what some workload allows"},
        {"ndoes", "did you mean"},
        {"prices.quanton_bands", "name one price"},
        {"prices.quanton_bands.0.up_to=1GiB..2TiB", "above the maximum"},
        {"sla=*", "no value to scale"}};
    load_file("scenarios/tpcds.json");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        arena memory = {0};
        what_if at;
        assert_false(open_pricer(&at, cases[i][0], &memory));
        assert_contains(err.message, cases[i][1]);
        what_if_free(&at);
        arena_free(&memory);
    }
}

TEST(the_tornado_ranks_by_swing_and_finds_each_flip)
{
    /* Classic costs 2 x 10 = 20, and Photon 3 x 6 = 18. */
    load(JOB("{'runtime': {'classic': '10h', 'photon': '4h to 9h'}}"));
    sensitivity found;
    assert_true(
        sensitivity_find(evaluate(), (sensitivity_request){0.2, NULL, 0, 2, NULL}, &found, &err));
    assert_near(found.gap_usd, 2);
    assert_string_equal(found.effects[0].of.path, "runtime.photon");
    assert_near(found.effects[0].gap_at_low_usd, 20 - 12);
    assert_near(found.effects[0].gap_at_high_usd, 20 - 27);
    assert_near(found.effects[0].flips_at, 20.0 / 3);
    assert_string_equal(found.effects[0].flips_to, "classic");
    assert_string_equal(found.effects[1].of.path, "runtime.classic");
    assert_near(found.effects[1].gap_at_high_usd, 24 - 18);
    assert_near(found.effects[1].flips_at, 9);
    assert_false(found.effects[1].flips_above);
    assert_string_equal(found.effects[2].of.path,
                        "photon_multiplier"); /* past the top 2, but it flips */
    arena_free(&found.memory);
}

static sensitivity effects_of(const char *spec)
{
    sensitivity found;
    assert_true(sensitivity_find(
        evaluate(), (sensitivity_request){0.2, &spec, spec != NULL, 10, NULL}, &found, &err));
    return found;
}

TEST(the_recommendation_stays_while_an_input_moves)
{
    /* Only the first moves, and saves 20 - 18. A shorter Photon run would draw the second along. */
    load(JOB("{'runtime': {'classic': '10h', 'photon': '6h'}}, {'runtime': {'classic': '10h', "
             "'photon': '7h'}}"));
    sensitivity found = effects_of("runtime.photon=*");
    assert_string_equal(found.pair.all[0].id, "recommendation");
    assert_near(found.gap_usd, 2);
    assert_near(found.effects[0].gap_at_low_usd, 20 - 0.8 * 18);
    assert_near(found.effects[0].flips_at, 20.0 / 18);
    arena_free(&found.memory);
}

TEST(with_no_move_it_is_the_gap_to_a_measured_option_or_todays_cost)
{
    load(JOB("{'runtime': {'classic': '10h', 'photon': '7h'}}"));
    sensitivity found = effects_of("runtime.photon");
    assert_near(found.gap_usd, 21 - 20);
    assert_near(found.effects[0].flips_at, 20.0 / 3);
    assert_string_equal(found.effects[0].flips_to, "photon");
    arena_free(&found.memory);
    set("runtime.photon", "");
    set("defaults.spot_discount", "assumed 0% from 0% to 90%");
    set("workers", "9");
    found = effects_of(NULL);
    assert_int_equal(found.pair.count, 1);
    assert_near(found.gap_usd, 200);
    assert_string_equal(found.effects[0].of.path, "spot_discount");
    assert_near(found.effects[0].gap_at_high_usd, 200 - 0.9 * 90);
    arena_free(&found.memory);
}

RUN_TESTS(T(the_published_break_evens), T(bands_make_two_crossings_however_close),
          T(no_crossing_is_reported_as_none), T(a_tie_has_an_edge), T(a_step_is_no_break_even),
          T(any_numeric_path_prices_as_set_does), T(a_bad_varied_input_is_refused),
          T(the_tornado_ranks_by_swing_and_finds_each_flip),
          T(the_recommendation_stays_while_an_input_moves),
          T(with_no_move_it_is_the_gap_to_a_measured_option_or_todays_cost))
