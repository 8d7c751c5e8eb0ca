/* The public interface, as a host uses it. */
#include "support.h"

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TPCDS "scenarios/tpcds.json"

static tco_catalog *prices;
static tco_error err;

static tco_workload tpcds_on(const char *option)
{
    tco_workload job = TCO_WORKLOAD_INIT;
    job.option = option;
    job.instance = "m8gd.4xlarge";
    job.nodes = 11;
    job.vm_usd_per_hour = 0.71808;
    job.runs_per_month = 1;
    job.read_gib = 7530;
    job.runtime_hours = 0.565;
    return job;
}

static void open_prices(void)
{
    tco_catalog_free(prices);
    assert_int_equal(tco_catalog_open(&prices, &err), TCO_OK);
}

TEST(a_quote_gives_the_published_figures)
{
    static const double expected[] = {8.72, 16.82, 28.82, 9.84, 14.10};
    open_prices();
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const tco_workload job = tpcds_on(tco_option_id(i));
        tco_cost cost;
        assert_int_equal(tco_quote(prices, &job, &cost, NULL), TCO_OK);
        assert_cents(cost.monthly_usd, expected[i]);
        assert_int_equal(cost.basis, i == OPTION_SERVERLESS ? TCO_BASIS_ASSUMED : TCO_BASIS_GIVEN);
    }
    assert_null(tco_option_id(OPTION_COUNT));
}

TEST(every_field_of_a_quote_counts)
{
    const tco_workload job = {sizeof job,
                              "quanton-databricks",
                              "gcp",
                              "us-central1",
                              "enterprise",
                              "dlt-pro",
                              "n2-highmem-8",
                              "n2-highmem-80",
                              "3y",
                              "pd-ssd",
                              "udf",
                              10,
                              NAN,
                              4,
                              2,
                              0.25,
                              0.5,
                              NAN,
                              60,
                              40,
                              73,
                              0.5,
                              0.8,
                              2,
                              3,
                              NAN,
                              0.1,
                              0.2,
                              0.3,
                              NULL,
                              NULL,
                              NAN,
                              NAN,
                              NAN,
                              NAN,
                              NAN};
    tco_cost cost;
    open_prices();
    assert_int_equal(tco_quote(prices, &job, &cost, &err), TCO_OK);
    assert_int_equal(cost.item_count, 4);
    assert_near(cost.items[0].usd, 27.5 * (2.35848 / 0.8 + 4 * 2 * 0.5) * 0.8);
    assert_near(cost.items[1].usd, 27.5 * 5 * 0.1 * 0.17);
    assert_near(cost.items[2].usd, 25 * (19.2 + 4 * 3) * 0.25 * 0.9);
    assert_near(cost.items[3].usd, 0.81 * 1.4 * 0.7);
    assert_near(cost.per_run_usd, cost.monthly_usd / 10);
}

TEST(a_quote_prices_other_platforms_and_waits)
{
    tco_cost cost;
    tco_workload job = tpcds_on("emr-serverless");
    open_prices();
    job.platform_discount = 0.5;
    assert_int_equal(tco_quote(prices, &job, &cost, &err), TCO_OK);
    assert_string_equal(cost.items[1].kind, "memory");
    assert_near(cost.monthly_usd, 0.565 * 11 * (16 * 0.052624 + 64 * 0.0057785) / 2);
    job = tpcds_on("spark");
    job.compute = "all-purpose";
    job.auto_termination_hours = 1;
    job.pool_idle_nodes = 2;
    assert_int_equal(tco_quote(prices, &job, &cost, &err), TCO_OK);
    assert_near(cost.monthly_usd, (1.565 * 11 + 2 * 730) * 0.71808);
    job = tpcds_on("sql-serverless");
    job.warehouse_size = "medium";
    job.warehouse_clusters = 2;
    job.auto_stop_hours = 0.1;
    assert_int_equal(tco_quote(prices, &job, &cost, &err), TCO_OK);
    assert_near(cost.items[0].quantity, 0.665 * 2 * 24);
    job.always_on = "yes";
    assert_int_equal(tco_quote(prices, &job, &cost, &err), TCO_OK);
    assert_near(cost.items[0].quantity, 730 * 2 * 24);
}

TEST(a_program_built_with_the_first_header_still_quotes)
{
    tco_cost cost;
    tco_workload job = tpcds_on("photon");
    job.always_on = "yes"; /* past the end of its struct */
    job.struct_size = offsetof(tco_workload, quanton_discount) + sizeof(double);
    open_prices();
    assert_int_equal(tco_quote(prices, &job, &cost, &err), TCO_OK);
    assert_cents(cost.monthly_usd, 16.82);
}

static void check_refused(const tco_workload *job, tco_status status, const char *message)
{
    tco_cost cost;
    assert_int_equal(tco_quote(prices, job, &cost, &err), status);
    assert_contains(err.message, message);
}

TEST(a_bad_quote_names_the_field)
{
    open_prices();
    tco_workload job = {0};
    check_refused(&job, TCO_BAD_INPUT, "start from TCO_WORKLOAD_INIT");
    check_refused(NULL, TCO_BAD_INPUT, "tco_quote: workload is NULL");
    job = tpcds_on("quanton-infra");
    job.read_gib = NAN;
    check_refused(&job, TCO_UNAVAILABLE, "quanton-infra: its data volume is unknown");
    job.instance = "m8gd.4xlage";
    check_refused(&job, TCO_BAD_INPUT, "instance: unknown instance type");
    job.workers = 10;
    check_refused(&job, TCO_BAD_INPUT, "nodes: both nodes and workers");
    job.runtime_hours = INFINITY;
    check_refused(&job, TCO_BAD_INPUT, "runtime_hours: the number is not finite");
}

TEST(a_quote_follows_overlays_with_more_or_fewer_bands)
{
    tco_workload job = tpcds_on("quanton-infra");
    tco_cost cost;
    buffer json = {0};
    open_prices();
    buffer_puts(&json, "[{\"quanton_bands\": [{\"usd_per_gib\": 2}]}, {\"cloud\": \"aws\", "
                       "\"tier\": \"enterprise\", \"quanton_bands\": [");
    for (int band = 1; band < MAX_BANDS; band++) {
        buffer_printf(&json, "{\"up_to\": \"%d GiB\", \"usd_per_gib\": %d},", band, band);
    }
    buffer_puts(&json, "{\"usd_per_gib\": 0}]}]");
    assert_int_equal(tco_catalog_add_json(prices, buffer_text(&json), &err), TCO_OK);
    assert_int_equal(tco_quote(prices, &job, &cost, &err), TCO_OK);
    assert_near(cost.items[1].usd, 2 * 7530);
    job.tier = "enterprise";
    assert_int_equal(tco_quote(prices, &job, &cost, &err), TCO_OK);
    assert_near(cost.items[1].usd, 15 * 16 / 2.0);
    /* The largest graph that there can be: every option is current, and every band is there. */
    tco_scenario *handle = NULL;
    const tco_comparison *answer = NULL;
    assert_int_equal(tco_scenario_load(&handle, prices, "scenarios/portfolio.json", &err), TCO_OK);
    assert_int_equal(tco_scenario_set(handle, "tier", "enterprise", &err), TCO_OK);
    static const char *const moves[][2] = {{"workloads[0].current", "quanton-infra"},
                                           {"workloads[2].current", "quanton-databricks"},
                                           {"workloads[6].current", "serverless"}};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        assert_int_equal(tco_scenario_set(handle, moves[i][0], moves[i][1], &err), TCO_OK);
    }
    assert_int_equal(tco_scenario_evaluate(handle, &answer, &err), TCO_OK);
    tco_scenario_free(handle);
    buffer_free(&json);
}

TEST(a_scenario_is_edited_and_evaluated_again)
{
    tco_scenario *handle = NULL;
    const tco_comparison *answer = NULL;
    assert_int_equal(tco_scenario_load(&handle, NULL, "no-such.json", &err), TCO_IO_ERROR);
    assert_null(handle);
    assert_int_equal(tco_scenario_load(&handle, NULL, TPCDS, &err), TCO_OK);
    assert_int_equal(tco_scenario_evaluate(handle, &answer, &err), TCO_OK);
    assert_string_equal(answer->cheapest->option, "quanton-infra");
    assert_int_equal(tco_scenario_set(handle, "discounts.dbu", "60", &err), TCO_BAD_INPUT);
    assert_contains(err.message, "discounts.dbu: 60 is not a share");
    assert_cents(answer->current_monthly_usd, 16.82);
    assert_int_equal(tco_scenario_set(handle, "discounts.dbu", "60%", &err), TCO_OK);
    assert_int_equal(tco_scenario_evaluate(handle, &answer, &err), TCO_OK);
    assert_string_equal(answer->cheapest->option, "photon");
    assert_cents(answer->cheapest->monthly_usd, 4.4629 + 0.4 * 12.3523);
    tco_scenario_free(handle);
}

TEST(json_in_json_out_opens_no_file)
{
    char *answer = tco_evaluate_json(NULL, "{\"workloads\": \"scenarios/portfolio.csv\"}");
    assert_contains(answer, "{\"error\": {\"status\": \"bad_input\", \"message\": \"scenario: "
                            "workloads: this call opens no file");
    tco_free(answer);
}

/* A report that has passed through every place where the library reads or prints a number. */
static char *report(void)
{
    tco_scenario *handle = NULL;
    char *json = NULL;
    (void)tco_scenario_load(&handle, prices, TPCDS, NULL);
    (void)tco_scenario_set(handle, "runtime", "*0.025", NULL);
    (void)tco_scenario_set(handle, "prices.usd_per_dbu.jobs", "*1.5e-7", NULL);
    (void)tco_scenario_report_json(handle, &json, NULL);
    tco_scenario_free(handle);
    return json;
}

static void *compare_often(void *expected)
{
    const tco_workload job = tpcds_on("photon");
    for (int i = 0; i < 100; i++) {
        tco_cost cost;
        char *json = report();
        const bool same = json != NULL && strcmp(json, expected) == 0 &&
                          tco_quote(prices, &job, &cost, NULL) == TCO_OK &&
                          fabs(cost.monthly_usd - 16.82) < 0.005;
        tco_free(json);
        if (!same) {
            return NULL;
        }
    }
    return expected;
}

TEST(threads_and_a_comma_locale_change_nothing)
{
    open_prices();
    char *expected = report();
    assert_contains(expected, "\"value\": 2.25e-08");
    assert_non_null(setlocale(LC_ALL, "de_DE.UTF-8"));
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, compare_often, expected), 0);
    }
    assert_non_null(compare_often(expected));
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *agreed = NULL;
        assert_int_equal(pthread_join(threads[i], &agreed), 0);
        assert_non_null(agreed);
    }
    char half[8];
    (void)snprintf(half, sizeof half, "%.1f", 0.5);
    assert_string_equal(half, "0,5"); /* the host's locale is as it was */
    assert_non_null(setlocale(LC_ALL, "C"));
    tco_free(expected);
}

RUN_TESTS(T(a_quote_prices_other_platforms_and_waits),
          T(a_program_built_with_the_first_header_still_quotes),
          T(a_quote_gives_the_published_figures), T(every_field_of_a_quote_counts),
          T(a_bad_quote_names_the_field), T(a_quote_follows_overlays_with_more_or_fewer_bands),
          T(a_scenario_is_edited_and_evaluated_again), T(json_in_json_out_opens_no_file),
          T(threads_and_a_comma_locale_change_nothing))
