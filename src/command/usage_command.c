#include <stdio.h>

#include "base/error.h"
#include "base/value_text.h"
#include "command/held_comparison.h"
#include "command/importing.h"
#include "report/usage/usage_report.h"

typedef struct {
    bool (*fill)(document *doc, usage_report *report, tco_error *err);
    const char *by;      /* by default; NULL where it takes no --by */
    const char *query;   /* of `tco sql`, where it cannot do without that table */
    size_t usual_rows;   /* so that it fits a screen */
    export_kind matches; /* the table that it reads beside the usage */
    bool needs_usage, counts_machines;
} report_kind;

/* In the order of report_names. */
static const report_kind report_kinds[] = {
    {usage_report_cost, "product", NULL, 12, EXPORT_NONE, true, true},
    {usage_report_photon, NULL, NULL, 5, EXPORT_RUNS, true, true},
    {usage_report_weekly, "job,product", NULL, 12, EXPORT_NONE, true, false},
    {usage_report_runs, NULL, "job_run_timeline", 12, EXPORT_RUNS, false, false},
    {usage_report_warehouses, NULL, "query_history", 12, EXPORT_QUERIES, true, false},
    {usage_report_statements, NULL, "query_history", 5, EXPORT_QUERIES, true, false},
    {usage_report_all_purpose, NULL, NULL, 12, EXPORT_NONE, true, false},
    {usage_report_cpu, NULL, "node_timeline", 12, EXPORT_NODES, false, true},
    {usage_report_change, "product", NULL, 5, EXPORT_NONE, true, true},
    {usage_report_chargeback, "tag:team", NULL, 10, EXPORT_NONE, true, true},
    {usage_report_forecast, NULL, NULL, 12, EXPORT_NONE, true, true},
};
enum { REPORT_COST = 0, REPORT_WEEKLY = 2, REPORT_CHANGE = 8, REPORT_CHARGEBACK, REPORT_FORECAST };

/* Each of these flags is for one report, and chooses it. */
static const struct {
    flag_id flag;
    size_t report;
} own_flags[] = {{FLAG_ALERT, REPORT_WEEKLY},          {FLAG_AGAINST, REPORT_CHANGE},
                 {FLAG_RULES, REPORT_CHARGEBACK},      {FLAG_MONTHS_AHEAD, REPORT_FORECAST},
                 {FLAG_TOTAL_BUDGET, REPORT_FORECAST}, {FLAG_COMMIT_LEFT, REPORT_FORECAST}};

static bool choose_report(const arguments *args, size_t *chosen, tco_error *err)
{
    *chosen = argument_choice(args, FLAG_REPORT, SIZE_MAX);
    for (size_t i = 0; i < COUNT_OF(own_flags); i++) {
        if (argument_given(args, own_flags[i].flag) != NULL) {
            *chosen = *chosen == SIZE_MAX ? own_flags[i].report : *chosen;
            if (*chosen != own_flags[i].report) {
                return fail(err, "--%s goes with --report %s", flags[own_flags[i].flag].name,
                            report_names[own_flags[i].report]);
            }
        }
    }
    *chosen = *chosen == SIZE_MAX ? REPORT_COST : *chosen;
    return true;
}

static bool read_one_day(const char *text, size_t length, int32_t *day)
{
    date_order order = ORDER_UNKNOWN;
    int64_t ms = 0;
    const bool ok =
        time_read(span_between(text, text + length, SPAN_TEXT), &order, &ms) == TIME_OK &&
        ms % MS_PER_DAY == 0;
    *day = (int32_t)(ms / MS_PER_DAY);
    return ok;
}

/* NO_DAYS where it is not given. */
static bool read_period(const given_flag *given, day_range *out, tco_error *err)
{
    *out = NO_DAYS;
    if (given == NULL) {
        return true;
    }
    const char *dots = strstr(given->value, "..");
    short_text first;
    (void)snprintf(first.text, sizeof first.text, "%.40s-01", given->value);
    const bool ok = dots != NULL
                        ? read_one_day(given->value, (size_t)(dots - given->value), &out->first) &&
                              read_one_day(dots + 2, strlen(dots + 2), &out->last)
                        : strlen(given->value) <= strlen("2026-10") &&
                              read_one_day(first.text, strlen(first.text), &out->first);
    *out = ok && dots == NULL ? month_of_day(out->first) : *out;
    return (ok && out->first <= out->last) ||
           fail(err,
                "--%s: write a month such as 2026-10, or a first and a last day such as "
                "2026-10-01..2026-10-15",
                flags[given->id].name);
}

/* What only some reports take. */
static bool read_own_flags(const arguments *args, size_t chosen, usage_report *report,
                           day_range *days, tco_error *err)
{
    enum { MOST_MONTHS = 36 };
    const amount_rule any_usd = {MEASURE_USD, 0, 1e15};
    const group_dimension first = report->by.dimensions[0];
    report->alert_share = 0.2;
    report->months = 3;
    report->budget_usd = report->commit_usd = NAN;
    report->is_grouped = argument_given(args, FLAG_BY) != NULL;
    if (!flag_amount(argument_given(args, FLAG_ALERT), (amount_rule){MEASURE_SHARE, 0, 100},
                     &report->alert_share, err) ||
        !flag_count(argument_given(args, FLAG_MONTHS_AHEAD), 1, MOST_MONTHS, &report->months,
                    err) ||
        !flag_amount(argument_given(args, FLAG_TOTAL_BUDGET), any_usd, &report->budget_usd, err) ||
        !flag_amount(argument_given(args, FLAG_COMMIT_LEFT), any_usd, &report->commit_usd, err) ||
        !read_period(argument_given(args, FLAG_MONTH), &report->to, err) ||
        !read_period(argument_given(args, FLAG_AGAINST), &report->from, err)) {
        return false;
    }
    if (chosen == REPORT_FORECAST && range_length(report->to) > 0) {
        return fail(err,
                    "a forecast learns from the whole bill, so it takes no --month. Give "
                    "--months for how far it goes, or --until for the day that it starts from");
    }
    if (chosen != REPORT_CHANGE && range_length(report->to) > 0) {
        *days = range_within(*days, report->to);
    }
    return (days->first <= days->last || fail(err, "--month is outside --since and --until")) &&
           (chosen != REPORT_CHARGEBACK ||
            (report->by.count == 1 &&
             (first == BY_TAG || first == BY_USER || first == BY_WORKSPACE)) ||
            fail(err, "--by: an owner is one tag, as in tag:team, or user or workspace"));
}

static bool read_grouping(arguments *args, const report_kind *kind, grouping *by, tco_error *err)
{
    bool ok = kind->by != NULL || argument_given(args, FLAG_BY) == NULL ||
              fail(err, "only the reports cost, change, chargeback and weekly can be grouped");
    for (size_t i = 0; ok && i < args->given_count; i++) {
        ok = args->given[i].id != FLAG_BY ||
             grouping_add(by, args->given[i].value, &args->memory, err);
    }
    ok =
        ok && (by->count > 0 || kind->by == NULL || grouping_add(by, kind->by, &args->memory, err));
    return ok || fail_at(err, "--by");
}

static bool check_tables(const account *billed, const report_kind *kind, tco_error *err)
{
    const usage_store *store = &billed->store;
    const bool is_cloud_alone = store->cloud.rows > 0 && store->table_rows[EXPORT_USAGE] == 0;
    if (is_cloud_alone && kind->counts_machines && kind->matches == EXPORT_NONE) {
        return store->cloud.lines.count > 0 ||
               (store->days.first == INT32_MIN && store->days.last == INT32_MAX) ||
               fail(err, "the cloud's bill has nothing between --since and --until");
    }
    if (kind->needs_usage && !account_check_usage(billed, err)) {
        return false;
    }
    if (kind->query != NULL && store->table_rows[kind->matches] == 0) {
        return fail(err, "--report %s also needs the table %s; export it with `tco sql %s`",
                    report_names[kind - report_kinds], kind->query, kind->query);
    }
    if (kind->matches != EXPORT_NONE && !usage_store_check_match(store, kind->matches, err)) {
        return false;
    }
    return kind->matches != EXPORT_RUNS || store->charges.count == 0 ||
           grouping_can_use(BY_RUN, store) ||
           fail(err, "this report needs the column job_run_id in the usage; export it with "
                     "`tco sql usage`");
}

/* So that a next step counts the same days at the same prices. */
static void describe_request(invocation *call, const report_kind *kind)
{
    const flag_set month = kind->fill != usage_report_change ? FLAG(MONTH) : 0;
    const char *kept =
        repeat_flags(call, month | FLAG(SINCE) | FLAG(UNTIL) | FLAG(NET_DISCOUNT) | FLAG(CLOUD) |
                               FLAG(HOME_REGION) | FLAG(SPOT_DISCOUNT));
    buffer *words = document_scratch(call->doc);
    buffer_printf(words, "%s%s", call->doc->input_words, kept);
    call->doc->input_words = document_text(call->doc, buffer_text(words));
}

static bool fill_document(invocation *call, const report_kind *kind, const account_request *request,
                          usage_report *report)
{
    tco_error *err = &call->err;
    if (!find_evidence(call, EVIDENCE_BILL, &report->files) ||
        !account_open(&report->billed, &report->files, request, err) ||
        !check_tables(&report->billed, kind, err) ||
        (argument_given(&call->args, FLAG_BY) != NULL && report->billed.store.charges.count > 0 &&
         !grouping_check(&report->by, &report->billed.store, err))) {
        return false;
    }
    if (!usage_totals_find(&report->totals, &report->billed)) {
        return fail_memory(err);
    }
    describe_request(call, kind);
    report->shown_days = report->billed.period.days;
    usage_begin_document(call->doc, report);
    if (!kind->fill(call->doc, report, err)) {
        return false;
    }
    usage_end_document(call->doc, report, kind->counts_machines);
    return true;
}

static void release_report(void *held)
{
    usage_report *report = held;
    usage_totals_free(&report->totals);
    account_free(&report->billed);
    files_free(&report->files);
    owner_rules_free(&report->rules);
}

exit_status run_usage(invocation *call)
{
    arguments *args = &call->args;
    tco_error *err = &call->err;
    usage_report *report = document_hold(call->doc, sizeof *report, release_report);
    if (report == NULL) {
        return exit_for(fail_memory(err));
    }
    size_t chosen = REPORT_COST;
    if (!choose_report(args, &chosen, err)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    const report_kind *kind = &report_kinds[chosen];
    account_request request = {.prices = &call->prices,
                               .exchange = &call->exchange,
                               .cloud = (cloud_id)argument_choice(args, FLAG_CLOUD, CLOUD_ANY),
                               .region = argument_text(args, FLAG_HOME_REGION),
                               .spot_is_stated = argument_given(args, FLAG_SPOT_DISCOUNT) != NULL};
    if (!read_grouping(args, kind, &report->by, err) || !read_days(args, &request.days, err) ||
        !read_threads(args, &request.threads, err) ||
        !read_row_limit(args, FLAG_ROWS, kind->usual_rows, &report->rows, err) ||
        !check_workbook_name(argument_text(args, FLAG_OUTPUT), err) ||
        !flag_amount(argument_given(args, FLAG_NET_DISCOUNT), fields[KEY_DISCOUNT_DBU].rule,
                     &request.discount, err) ||
        !flag_amount(argument_given(args, FLAG_SPOT_DISCOUNT), fields[KEY_SPOT_DISCOUNT].rule,
                     &request.spot_discount, err) ||
        !read_own_flags(args, chosen, report, &request.days, err)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    request.tags = report->by.tags;
    if (report->by.count == 1 && grouping_is_by_time(&report->by)) {
        report->rows.shown = report->rows.as_data; /* a calendar with gaps would mislead */
    }
    if (!owner_rules_read(&report->rules, call->files, argument_text(args, FLAG_RULES),
                          &request.tags, err) ||
        !permit_workbook(call, argument_text(args, FLAG_OUTPUT), &call->workbook) ||
        !fill_document(call, kind, &request, report)) {
        return EXIT_BAD_INPUT;
    }
    return report->alerted ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static void release_scenario(void *source)
{
    scenario_free(source);
}

/* The later bill is priced at the scenario's discount, or that would be most of the difference. */
static void step_to_diff(document *doc, const scenario *saved)
{
    const double discount = scenario_get(saved, KEY_DISCOUNT_DBU, 0).number;
    buffer *words = document_scratch(doc);
    if (discount > 0) {
        buffer_printf(words, "--discount %s", value_amount_text(discount, MEASURE_SHARE).text);
    }
    document_step(doc, "To see other changes too, such as work that went to job compute", "diff",
                  buffer_text(words));
}

exit_status run_track(invocation *call)
{
    static const report_kind kind = {usage_report_track, NULL, NULL, 10, EXPORT_RUNS, true, false};
    arguments *args = &call->args;
    tco_error *err = &call->err;
    scenario *source = document_hold(call->doc, sizeof *source, release_scenario);
    usage_report *report = document_hold(call->doc, sizeof *report, release_report);
    if (source == NULL || report == NULL) {
        return exit_for(fail_memory(err));
    }
    report->from = report->to = NO_DAYS;
    account_request request = {
        .prices = &call->prices, .exchange = &call->exchange, .cloud = CLOUD_ANY};
    const scenario_input saved = scenario_input_of(call, args->operands, 1);
    if (!read_days(args, &request.days, err) || !read_threads(args, &request.threads, err) ||
        !read_row_limit(args, FLAG_ROWS, kind.usual_rows, &report->rows, err) ||
        !check_workbook_name(argument_text(args, FLAG_OUTPUT), err) ||
        (saved.is_evidence && !fail(err, "give the saved scenario first, and then the later bill, "
                                         "as in `tco track plan.json export/`"))) {
        return EXIT_BAD_COMMAND_LINE;
    }
    args->operands++;
    args->operand_count--;
    const bool ok = permit_workbook(call, argument_text(args, FLAG_OUTPUT), &call->workbook) &&
                    open_scenario(call, saved, &call->prices, source) &&
                    apply_sets(args, source, err) &&
                    (report->plan = hold_comparison(call, source, METRIC_MONTHLY)) != NULL &&
                    fill_document(call, &kind, &request, report);
    if (ok) {
        step_to_diff(call->doc, source);
    }
    return exit_for(ok);
}
