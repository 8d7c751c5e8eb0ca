#include "support.h"

#include <stdlib.h>

#include "scenario/edit.h"

#define DEFAULTS                                                                                   \
    "'defaults': {'vm_usd_per_hour': 1, 'dbu_per_hour': 0, 'nodes': 1, 'runtime': '1h', "          \
    "'runs_per_month': 1},"
#define HEADER "name,runs_per_month,runtime,nodes\n"

TEST(a_file_as_people_save_it_costs_the_same)
{
    static const char *const files[] = {
        HEADER "a,1200,1.5h,2\nb,10,30 min,\n",
        "\xEF\xBB\xBFname,runs_per_month,runtime,nodes\r\na,1200,1.5h,2\r\nb,10,30 min,",
        "name,runs_per_month,runtime,nodes\ra,1200,1.5h,2\rb,10,30 min,\r",
        "Name;Runs per month;RUNTIME;Nodes\na;1.200;1,5h;2\nb;10;0:30:00;\n",
        "name\truns_per_month\truntime\tnodes\na\t1 200\t1,5 h\t2,0\nb\t10\t30 min\t\n",
        "sep=|\nname|runs_per_month|runtime|nodes\na|1200|1.5h|2\nb|10|30 min|\n",
        "Our jobs,,,\nName,Finance,,\n,,,\n\n" HEADER
        "\na,1200,1.5h,2\n,,,\n# later\nb,10,30 min,\n,,,\n",
        "\"name\", \"runs_per_month\", runtime , nodes,,\n\"a, \"\"x\"\"\",\"1,200\", \"1.5h\" , 2 "
        ",,\nb,10,30 min,\n",
        ",name,#owner,runs_per_month,runtime,nodes\n0,a,Zo\xC3\xAB,1200,1.5h,2.0\n1,b,,10,30 "
        "min,\n",
        "# columns: name,nodes,runtime\n" HEADER
        "\"#1\",1200,1.5h,2\n# gone, see b\nb,10,30 min,\n",
        HEADER "a,1200,1.5h,2\n" HEADER "b,10,30 min,\xC2\xA0\n",
        HEADER "a,1200,\"{\"\"samples\"\": [\"\"1h\"\", \"\"2h\"\"]}\",2\nb,10,15m to 1h,\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_int_equal(load_csv(files[i], DEFAULTS)->workloads.rows, 2);
        assert_near(evaluate()->today.monthly_usd, 1200 * 1.5 * 2 + 10 * 0.5);
    }
}

TEST(bad_or_ambiguous_input_names_the_line_and_column)
{
    static const char *const cases[][2] = {
        {"", "jobs.csv: found no header"},
        {"a,1,1h,2\n", "found no header"},
        {HEADER, "no workload below the header"},
        {"name,runs_per_mnth,nodes\na,1,1\n",
         "line 1, column 2: unknown key \"runs_per_mnth\"; did you mean \"runs_per_month\"?"},
        {"name,nodes,Nodes\na,1,1\n", "line 1, column 3: nodes is also column 2"},
        {HEADER "a,1,1h,2\n\nb,1,34,2\n", "jobs.csv: line 4, column 3 (runtime): 34 has no unit"},
        {HEADER "a,1,1h,2\nb,1,1h", "line 3: the row ends before column 4 (nodes)"},
        {HEADER "a,1,1,5h,2\n", "line 2: column 5 has a value but no key"},
        {HEADER "a,1,1h,2\na,1,1h,2\n",
         "line 3, column 1 (name): \"a\" is also the name on line 2"},
        {HEADER "a,1,1h,2\nTotal,1,,2\n", "line 3: \"Total\" looks like a total"},
        {HEADER "a,1,1h,2\n,1,,2\n", "line 3: the row has no name"},
        {HEADER "a,1,1h,2\nExported on Monday,,,\n", "looks like a total or a remark"},
        {"a,1,1h,2\n" HEADER "b,1,1h,2\n",
         "line 1: this looks like a workload, but the header is below it"},
        {HEADER "a,\"1,200\",1h,2\n", "line 2, column 2 (runs_per_month): 1,200 is ambiguous"},
        {"name;runs_per_month\na;1.200\n", "1.200 is ambiguous"},
        {"name;runs_per_month;nodes;workers\na;1.200;1,5;\nb;1;;1.5\n", "1.200 is ambiguous"},
        {"name,instance,driver\na,i3.xlarge,i3.xlarge\nb,i3.xlarge,i3.huge\n",
         "line 3, column 3 (driver): unknown instance type"},
        {"name,nodes,workers\na,2,1\n", "line 2, column 2 (nodes): both nodes and workers"},
        {HEADER "a,1,1h,2\n#old,1,1h,400\n", "line 3: is this a comment or a workload?"},
        {HEADER "a,\"10,00\",1.125h,2\n", "1.125 is ambiguous"},
        {HEADER "Zo\xEB,1,1h,2\n", "line 2, column 3: this is not UTF-8 text"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(error_of_csv(cases[i][0], DEFAULTS), cases[i][1]);
    }
}

TEST(scaling_reads_a_cell_as_its_file_meant_it)
{
    load_csv("name;runs_per_month;runtime\na;1.200;1,5h\n", DEFAULTS);
    assert_contains(notes(), "1.234 is read as 1234");
    set("runs_per_month", "*0.001025");
    set("runs_per_month", "*1.1");
    set("runs_per_month", "*2");
    assert_near(evaluate()->today.monthly_usd, 1.23 * 1.1 * 2 * 1.5);
}

static void parse(const char *csv, bool numbers_only, scenario *out)
{
    const scenario_text text = {"{\"version\": 2, \"workloads\": \"jobs.csv\"}", "test.json", ".",
                                .csv = csv, .numbers_only = numbers_only};
    tco_error err;
    assert_true(scenario_parse(out, NULL, &text, &err));
}

/* More texts than are remembered, of each length around the longest that is, and alike in two
 * columns. */
TEST(a_cell_is_never_taken_for_an_earlier_one)
{
    enum { ROWS = 20000, KINDS = 9000 };
    for (const char *separator = ",;"; *separator != '\0'; separator++) {
        buffer csv = {0};
        buffer_printf(&csv, "workers%cruntime%cread%cnote\n", *separator, *separator, *separator);
        for (int row = 0; row < ROWS; row++) {
            const int kind = row % KINDS;
            buffer_printf(&csv, "%0*d%c%dms%c%d GiB%c%dms\n", 22 + kind % 5, kind, *separator, kind,
                          *separator, row % 7, *separator, kind);
        }
        scenario read;
        parse(buffer_text(&csv), true, &read);
        for (size_t row = 0; row < ROWS; row++) {
            assert_near(scenario_get(&read, KEY_WORKERS, row).number, (double)(row % KINDS));
            assert_near(scenario_get(&read, KEY_RUNTIME, row).number * 3600000,
                        (double)(row % KINDS));
            assert_near(scenario_get(&read, KEY_READ, row).number, (double)(row % 7));
            assert_int_equal(strtol(scenario_get(&read, KEY_NOTE, row).text, NULL, 10),
                             row % KINDS);
        }
        scenario_free(&read);
        buffer_free(&csv);
    }
}

TEST(a_table_that_is_only_priced_keeps_the_texts_that_say_more_than_a_number)
{
    static const char csv[] = "name,runtime,read,max_workers,min_workers\n"
                              "a,90 min,2 TiB,10,2\nb,1h to 4h,2 TiB,,\nc,assumed 3h,,,\n";
    scenario read;
    tco_error err;
    parse(csv, false, &read);
    assert_string_equal(scenario_get(&read, KEY_RUNTIME, 0).text, "90 min");
    scenario_free(&read);
    parse(csv, true, &read);
    assert_null(scenario_get(&read, KEY_RUNTIME, 0).text);
    assert_null(read.workloads.columns[KEY_READ].texts);
    assert_true(scenario_set(&read, "runtime", "*2", &err) &&
                scenario_set(&read, "read", "+1 TiB", &err) &&
                scenario_set(&read, "max_workers", "*1.1", &err));
    assert_string_equal(scenario_name(&read, 2), "c");
    assert_near(scenario_get(&read, KEY_RUNTIME, 0).number, 3);
    assert_string_equal(scenario_get(&read, KEY_RUNTIME, 1).text, "2h to 8h");
    assert_string_equal(scenario_get(&read, KEY_RUNTIME, 2).text, "assumed 6h");
    assert_near(scenario_get(&read, KEY_READ, 1).number, 3072);
    assert_near(scenario_get(&read, KEY_MAX_WORKERS, 0).number, 11);
    scenario_free(&read);
}

TEST(too_many_workloads_are_refused)
{
    buffer csv = {0};
    buffer_puts(&csv, "nodes\n");
    buffer_repeat(&csv, "1\n", MAX_WORKLOADS + 1);
    assert_contains(error_of_csv(buffer_text(&csv), ""),
                    "more than the limit of 1,000,000 workloads");
    buffer_free(&csv);
}

RUN_TESTS(T(a_file_as_people_save_it_costs_the_same),
          T(bad_or_ambiguous_input_names_the_line_and_column),
          T(scaling_reads_a_cell_as_its_file_meant_it), T(too_many_workloads_are_refused),
          T(a_cell_is_never_taken_for_an_earlier_one),
          T(a_table_that_is_only_priced_keeps_the_texts_that_say_more_than_a_number))
