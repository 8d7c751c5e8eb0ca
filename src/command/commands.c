#include "command/commands.h"

#include <string.h>

#include "base/error.h"
#include "base/suggest.h"

#define ALWAYS FLAGS_OF_ANY_COMMAND
#define MONEY (FLAG(RATE) | FLAG(CURRENCY))
#define REPORTS (FLAG(NOTES) | FLAG(FORMAT) | FLAG(COLOR) | FLAG(PRICING) | MONEY | ALWAYS)
#define PRICES (REPORTS | FLAG(SET))
#define COMPARES (PRICES | FLAG(EXPLAIN) | FLAG(WORKLOADS) | FLAG(TOP))
#define MEASURES (PRICES | FLAG(MEASURE))
#define DRAWS (FLAG(DRAWS) | FLAG(SEED) | FLAG(THREADS))
#define OF_BILL                                                                                    \
    (FLAG(SINCE) | FLAG(UNTIL) | FLAG(NET_DISCOUNT) | FLAG(CLOUD) | FLAG(HOME_REGION) |            \
     FLAG(THREADS))
#define ANALYSIS (AT_SHELL | IN_REPL | READS_SCENARIO)

/* clang-format off */
static const command commands[] = {
    {"scenario", AT_SHELL | READS_SCENARIO, OFFER_NOTHING, "", 0, 0, COMPARES, run_scenario,
     "say which workloads to move, and what each option would cost",
     "Say which workloads to move and what that saves, and price them on each option. A move is "
     "recommended only if it still saves when the assumed values turn out differently. With - as "
     "FILE, read standard input. `tco help keys` lists what a scenario can hold.",
     EXAMPLES("tco scenario tpcds.json",
              "tco scenario tpcds.json --set discounts.dbu=30% --set nodes=20",
              "tco scenario tpcds.json --set 'runtime.photon=*1.25' --explain",
              "tco scenario portfolio.json --workloads --format csv")},
    {"show", IN_REPL | READS_SCENARIO, OFFER_NOTHING, "", 0, 0, COMPARES, run_scenario,
     "show the comparison",
     "Show the whole comparison, as `tco scenario` does.",
     EXAMPLES("show", "show --workloads", "show --format json")},
    {"explain", IN_REPL | READS_SCENARIO | QUOTES_SCENARIO, OFFER_WORKLOADS, "[WORKLOAD]", 0, 1, PRICES, run_explain,
     "show each formula with its numbers and sources",
     "Show each formula with its numbers and sources, by default for the workload that costs most.",
     EXAMPLES("explain", "explain tpcds")},
    {"breakeven", ANALYSIS, OFFER_OPTIONS, "A B [PATH [RANGE]]", 2, 6, MEASURES | FLAG(VARY), run_breakeven,
     "find where two options cost the same",
     "Find the values of one input at which options A and B cost the same. Either may be `today`. "
     "Without a range, it tries every allowed value up to 1,000 times the present one.",
     EXAMPLES("tco breakeven tpcds.json photon quanton-databricks discounts.dbu",
              "tco breakeven tpcds.json photon quanton-infra --vary read=1TiB..50TiB",
              "tco breakeven portfolio.json today photon --vary 'runtime.photon=*'")},
    {"sweep", ANALYSIS, OFFER_PATHS, "[PATH [VALUES]]...", 0, SIZE_MAX, MEASURES | FLAG(VARY) | FLAG(POINTS) | FLAG(LOG), run_sweep,
     "show how the cost changes over a range of values",
     "Price each option over a range or a list of values of one input, and say where the cheapest "
     "changes. With two inputs, show a map of which option is cheapest where. It prices at most "
     "10,000,000 points. A choice, such as instance or region, is swept by itself, over a list; "
     "without one, over all that tco knows. `nodes 2..20` is short for --vary nodes=2..20.",
     EXAMPLES("tco sweep tpcds.json discounts.dbu 0..80%",
              "tco sweep tpcds.json instance m8gd.4xlarge r6gd.4xlarge",
              "tco sweep tpcds.json --vary nodes=3,5,11 --format csv",
              "tco sweep tpcds.json -v discounts.dbu=0..80% -v 'runtime.quanton=*0.5..*2'")},
    {"sensitivity", ANALYSIS, OFFER_PATHS, "[PATH [RANGE]]...", 0, SIZE_MAX, MEASURES | FLAG(VARY) | FLAG(SWING) | FLAG(TOP), run_sensitivity,
     "find the inputs that matter most",
     "Rank the inputs by how much they change the recommended saving, and say at which value the "
     "saving ends. With no move to recommend, rank them by the gap to the nearest measured option, "
     "or else by the cost today. With --vary, try only those inputs.",
     EXAMPLES("tco sensitivity tpcds.json",
              "tco sensitivity tpcds.json --vary nodes=5..40 --vary read")},
    {"risk", ANALYSIS, OFFER_NOTHING, "", 0, 0, MEASURES | DRAWS, run_risk,
     "give the odds of a saving, where inputs are uncertain",
     "Simulate many cases of the scenario's uncertain values. Give the odds that the "
     "recommendation costs less than today, each option's range of cost, and the input to measure "
     "first.",
     EXAMPLES("tco risk tpcds.json --set 'runtime.quanton=30m to 2h'",
              "tco risk portfolio.json --draws 1000000 --seed 7")},
    {"plan", ANALYSIS, OFFER_NOTHING, "", 0, 0, PRICES, run_plan,
     "add up the years, with growth, migration and a commit",
     "Give each option's total cost of ownership over the plan's months: the years, the total, the "
     "present value, the month of payback, and what it leaves unused of a Databricks commit.",
     EXAMPLES("tco plan renewal.json",
              "tco plan renewal.json --set plan.months=24 --set plan.growth=20%")},
    {"commit", ANALYSIS, OFFER_NOTHING, "", 0, 0,
     PRICES | DRAWS | FLAG(OFFER) | FLAG(DISCOUNT) | FLAG(MONTHS) | FLAG(OVERAGE) | FLAG(OPTION), run_commit,
     "say which Databricks commit to sign, if any",
     "Compare commit offers with having no commit, over the range of usage that you may have. It "
     "names the best offer that is sure to save money, or says what the answer depends on. On Azure, "
     "without --offer or --discount, it compares the published pre-purchase plans.",
     EXAMPLES("tco commit renewal.json --offer 150000:12:15% --offer 600000:36:25%",
              "tco commit renewal.json --discount 20% --months 12")},
    {"advise", ANALYSIS, OFFER_NOTHING, "", 0, 0, PRICES | FLAG(ROWS) | FLAG(WORKLOADS) | FLAG(SPOT_DISCOUNT), run_advise,
     "say what to move, change or measure first",
     "List what to do, largest first: the savings that are sure, the workloads to measure first, and "
     "the savings that depend on something. --top lists more, each with its risk and the --set that "
     "prices it. --workloads lists every workload, with what a trial must show. A CSV has the "
     "changes, or with --workloads the workloads.",
     EXAMPLES("tco advise portfolio.json",
              "tco advise export/ --region us-west-2",
              "tco advise portfolio.json --spot-discount 55% --top 5",
              "tco advise portfolio.json --workloads --format csv")},
    {"export", ANALYSIS | QUOTES_SCENARIO, OFFER_FILES, "[OUT.xlsx]", 0, 1, ALWAYS | DRAWS | FLAG(SET) | FLAG(PRICING) | MONEY | FLAG(OFFER) | FLAG(OVERAGE) | FLAG(OUTPUT) | FLAG(FORCE) | FLAG(TEXT_FORMAT), run_export,
     "write an Excel workbook that recalculates",
     "Write the scenario as a workbook in which every cost is a live formula. Without --force it "
     "replaces only a workbook that tco wrote and nobody has saved since.",
     EXAMPLES("tco export renewal.json -o renewal.xlsx")},
    {"diff", AT_SHELL | IN_REPL | OPENS_SCENARIOS, OFFER_SNAPSHOTS, "OLD NEW...", 0, SIZE_MAX, PRICES | FLAG(OPTION) | FLAG(MAX_INCREASE) | FLAG(ALLOW_UNTESTED) | FLAG(TOP), run_diff,
     "explain the change in cost between two scenarios",
     "Split the change in monthly cost into its causes, which add up to it. Workloads are matched "
     "by name, and --set applies to NEW. In the REPL, OLD and NEW may be snapshots, and are by "
     "default `saved` and the open scenario.",
     EXAMPLES("tco diff old.json new.json",
              "tco diff old.json new.json --max-increase 5% --format markdown")},
    {"check", ANALYSIS, OFFER_NOTHING, "", 0, 0,
     PRICES | FLAG(BUDGET) | FLAG(MAX_RUN_COST) | FLAG(MAX_DBU_RATE) | FLAG(SLA) | FLAG(ALLOW_UNTESTED) | FLAG(ROWS), run_check,
     "check a scenario against a budget and other limits",
     "Test the workloads, as they run today, against the limits that you give and against each "
     "one's sla. --sla applies to those that have no sla of their own. It exits with 3 if a limit "
     "is broken, or cannot be tested.",
     EXAMPLES("tco check portfolio.json --budget 20000 --max-run-cost 150",
              "tco check etl.json --max-dbu-per-hour 40 --format markdown")},
    {"usage", AT_SHELL, OFFER_FILES, "FILE...", 1, SIZE_MAX,
     REPORTS | OF_BILL | FLAG(BY) | FLAG(REPORT) | FLAG(SPOT_DISCOUNT) | FLAG(ALERT) | FLAG(ROWS) | FLAG(OUTPUT) | FLAG(FORCE) |
     FLAG(MONTH) | FLAG(AGAINST) | FLAG(RULES) | FLAG(MONTHS_AHEAD) | FLAG(TOTAL_BUDGET) | FLAG(COMMIT_LEFT), run_usage,
     "show where the money on your Databricks and cloud bills went",
     "Add up exports of Databricks' system tables, which `tco sql` prints the queries for, and join "
     "your cloud's bill to them. A FILE is CSV, JSON or Parquet, and may be compressed with gzip or "
     "zstd. It may also be a folder, a zip, a tar, or - for standard input. Each table is recognized "
     "by its columns.",
     EXAMPLES("tco usage usage.csv list_prices.csv --by job",
              "tco usage export/ --by month,tag:team --discount 20% -o usage.xlsx",
              "tco usage export/ --report photon --spot-discount 60%",
              "tco usage export/ --report change --month 2026-10",
              "tco usage export/ --report chargeback --by tag:team --month 2026-10",
              "tco usage export/ --report forecast --months 6 --budget 900000",
              "tco usage export/ --report weekly --alert 15%")},
    {"track", AT_SHELL, OFFER_FILES, "PLAN.json FILE...", 2, SIZE_MAX,
     REPORTS | FLAG(SET) | FLAG(SINCE) | FLAG(UNTIL) | FLAG(THREADS) | FLAG(ROWS) | FLAG(OUTPUT) | FLAG(FORCE), run_track,
     "check whether the recommended moves were made, and what they saved",
     "Hold the moves that a saved scenario recommends against a later export of the usage. For each, say "
     "whether it was made, and what it saves a month at the scenario's number of runs and its prices.",
     EXAMPLES("tco track plan.json export/")},
    {"import", AT_SHELL, OFFER_FILES, "FILE...", 1, SIZE_MAX,
     ALWAYS | OF_BILL | FLAG(NOTES) | FLAG(PRICING) | MONEY | FLAG(TIER) | FLAG(INTO) | FLAG(SCENARIO_OUTPUT) | FLAG(FORCE) | FLAG(INSTANCE) | FLAG(DRIVER) | FLAG(RUNTIME) | FLAG(RUNS) | FLAG(DBUS) | FLAG(TARGET) | FLAG(VAR) | FLAG(SPOT_DISCOUNT) | FLAG(OPTION) | FLAG(TEXT_FORMAT), run_import,
     "write a scenario from a bill, event logs or job definitions",
     "Write a scenario to standard output, from exports of Databricks' system tables, from Spark "
     "event logs, and from definitions: a bundle, the API's JSON, a Terraform plan or Data Factory's "
     "linked services. Give them together in any order, with your "
     "cloud's bill, as files, folders, zips or tars. Other files in a folder are skipped. With "
     "--into, add what they show to a scenario that already has those jobs.",
     EXAMPLES("tco import export/ --region us-west-2 > bill.json",
              "tco import export/ cloud-bill/ logs/ job.json -o estate.json",
              "tco import logs/ --into bill.json -o bill.json",
              "tco import job.json --runtime 40m > job-cost.json",
              "tco import my-bundle/ --target prod --var workers=8 --runtime 40m")},
    {"sql", AT_SHELL, OFFER_QUERIES, "[QUERY]...", 0, SIZE_MAX, ALWAYS | FLAG(SINCE) | FLAG(UNTIL) | FLAG(TEXT_FORMAT), run_sql,
     "print the queries that export Databricks' system tables",
     "Print the queries whose results `tco usage` and `tco import` read, by default for the last 90 "
     "days. A QUERY is usage, list_prices, account_prices, jobs, job_run_timeline, "
     "job_task_run_timeline, query_history, node_timeline, clusters or warehouses. For a bill that is too "
     "large to download, reduced sums usage inside Databricks, and reduced_cur and reduced_focus sum a "
     "cloud's bill on Spark.",
     EXAMPLES("tco sql",
              "tco sql reduced --since 2026-01-01")},
    {"waste", AT_SHELL | IN_REPL, OFFER_FILES, "LOG...", 1, SIZE_MAX,
     REPORTS | FLAG(INSTANCE) | FLAG(DRIVER) | FLAG(LOGGED_RUNS) | FLAG(RUNS_FROM) | FLAG(OPTION) | FLAG(SLA) | FLAG(CLOUD) | FLAG(HOME_REGION) | FLAG(TIER) | FLAG(NET_DISCOUNT) | FLAG(ROWS) | FLAG(THREADS) | FLAG(OUTPUT) | FLAG(FORCE), run_waste,
     "find the waste in Spark runs, and the right cluster size",
     "Show how much of each Spark run's cost was wasted, why, and what to fix first. It also says "
     "whether another cluster size or Photon would cost less. A LOG is a Spark event log, a "
     "History Server's zip, or a folder of them. Jobs are ranked by their waste in a year where "
     "--runs, --runs-from or a week of logs shows how often they run.",
     EXAMPLES("tco waste eventlog-folder/ --sla 45m",
              "tco waste app.zip --instance m5.4xlarge --driver m5.xlarge",
              "tco waste all-logs/ --runs-from export/",
              "tco waste all-logs/ -o waste.xlsx")},
    {"prices", AT_SHELL | IN_REPL, OFFER_PRICES, "[WORD]...", 0, SIZE_MAX,
     REPORTS | FLAG(CLOUD) | FLAG(REGION) | FLAG(TIER) | FLAG(ROWS) | FLAG(REGIONS) | FLAG(SOURCES) | FLAG(OUTPUT) | FLAG(FORCE), run_prices,
     "search the price catalog",
     "Show the prices that match every WORD, each with its source, date and confidence. A WORD "
     "is part of an instance type, a SKU or a price's key, or is a cloud or a region. "
     "`tco prices sources` prints the commands that fetch the vendors' price feeds. "
     "`tco prices import FILE...` turns those feeds, or an export of list_prices, into an overlay, "
     "and says what has changed. Saved as ~/.config/tco/prices.json, an overlay applies to every "
     "command.",
     EXAMPLES("tco prices m8gd",
              "tco prices --cloud azure jobs",
              "tco prices i3.xlarge --region all",
              "tco prices quanton --pricing negotiated.json",
              "tco prices sources --region eu-west-1",
              "tco prices import price-feeds/ -o ~/.config/tco/prices.json",
              "tco prices import list_prices.csv > today.json")},
    {"init", AT_SHELL, OFFER_FILES, "[FILE]", 0, 1, ALWAYS | FLAG(CLOUD) | FLAG(FORCE) | FLAG(TEXT_FORMAT), run_init,
     "write a starter scenario",
     "Write a starter scenario to FILE, or without one to standard output.",
     EXAMPLES("tco init etl.json",
              "tco init --cloud gcp | tco scenario -")},
    {"schema", AT_SHELL, OFFER_NOTHING, "", 0, 0, ALWAYS | FLAG(OVERLAY) | FLAG(TEXT_FORMAT), run_schema,
     "print the JSON Schema of a scenario, for editors",
     "Print the JSON Schema of a scenario. Point a scenario's \"$schema\" at the saved file, and "
     "editors will complete and check its keys.",
     EXAMPLES("tco schema > tco.schema.json")},
    {"help", AT_SHELL | IN_REPL, OFFER_COMMANDS, "[COMMAND|keys]", 0, 1, ALWAYS | FLAG(TEXT_FORMAT), run_help,
     "describe a command, or list a scenario's keys",
     "Describe a command. `help keys` lists the keys that a scenario can have.",
     EXAMPLES("tco help sweep",
              "tco help keys")},
};
/* clang-format on */

/* In the REPL the client's own commands matter most, and at the shell least. */
static const command *row_at(command_menu menu, size_t index)
{
    const command_table shared = {commands, COUNT_OF(commands)};
    const command_table first = menu.place == IN_REPL ? menu.own : shared;
    const command_table second = menu.place == IN_REPL ? shared : menu.own;
    if (index < first.count) {
        return first.rows + index;
    }
    return index - first.count < second.count ? second.rows + (index - first.count) : NULL;
}

const command *command_at(command_menu menu, size_t index)
{
    const command *row = NULL;
    for (size_t i = 0; (row = row_at(menu, i)) != NULL; i++) {
        if ((row->traits & menu.place) != 0 && index-- == 0) {
            break;
        }
    }
    return row;
}

flag_set command_import_flags(command_menu menu, const command *about)
{
    const uint32_t opening = OPENS_SCENARIOS | (menu.place == AT_SHELL ? READS_SCENARIO : 0U);
    const flag_set same_name = flag_set_has(about->flags, FLAG_DISCOUNT) ? FLAG(NET_DISCOUNT) : 0;
    return (about->traits & opening) != 0 ? FLAGS_OF_IMPORT & ~about->flags & ~same_name : 0;
}

static const char *usual_name(const char *name, uint32_t place)
{
    static const char *const others[][2] = {
        {"exit", "quit"},     {"q", "quit"},    {"\\q", "quit"}, {"ls", "list"},
        {"delete", "remove"}, {"rm", "remove"}, {"?", "help"},   {"scenario", "show"}};
    for (size_t i = 0; place == IN_REPL && i < COUNT_OF(others); i++) {
        name = strcmp(name, others[i][0]) == 0 ? others[i][1] : name;
    }
    return name;
}

bool command_find(command_menu menu, const char *name, const command **found, tco_error *err)
{
    const bool in_repl = menu.place == IN_REPL;
    suggestion nearest = {.typed = name};
    const command *row = NULL;
    *found = NULL;
    for (size_t i = 0; (row = row_at(menu, i)) != NULL; i++) {
        const bool is_here = (row->traits & menu.place) != 0;
        if (strcmp(row->name, usual_name(name, menu.place)) == 0) {
            *found = is_here ? row : NULL;
            return is_here || fail(err, "%s is a command of %s", name,
                                   in_repl ? "the shell, not of the REPL" : "`tco repl`");
        }
        if (is_here) {
            suggest_offer(&nearest, row->name);
        }
    }
    error_set(err, TCO_BAD_INPUT, "unknown command " QUOTED, name);
    return strstr(name, ".json") != NULL ? fail_adding(err, "; did you mean `%s %.80s`?",
                                                       in_repl ? "load" : "tco scenario", name)
                                         : suggest_fail(&nearest, "", err);
}
