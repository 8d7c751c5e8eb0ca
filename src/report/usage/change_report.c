/* Why the bill moved from one period to another. */
#include <stdio.h>

#include "base/error.h"
#include "bill/query/bridge.h"
#include "report/usage/usage_report.h"

/* clang-format off */
static const struct {
    const char *id, *label, *subject;
} causes[BRIDGE_CAUSES] = {
    [BRIDGE_CALENDAR] = {"calendar", "Days and weekdays", "the number of days and weekdays"},
    [BRIDGE_PRICE] = {"price", "Prices", "prices"},
    [BRIDGE_RUNS] = {"runs", "Number of runs", "the number of runs, across many jobs"},
    [BRIDGE_RUN_COST] = {"run-cost", "Cost of a run", "the cost of a run, across many jobs"},
    [BRIDGE_USAGE] = {"usage", "Use outside jobs", "use outside jobs, in many places"},
    [BRIDGE_NEW] = {"new", "New work", "many new pieces of work"},
    [BRIDGE_STOPPED] = {"stopped", "Work that stopped", "many pieces of work that stopped"}};
/* clang-format on */

typedef struct {
    const usage_report *report;
    bridge found;
} change_findings;

static short_text period_name(day_range days)
{
    const day_range month = month_of_day(days.first);
    return month.first == days.first && month.last == days.last ? format_month_of(days.first)
                                                                : format_days(days);
}

static bridge_cause largest_cause(const double *usd, bridge_cause first)
{
    bridge_cause most = first;
    for (bridge_cause cause = first; cause < BRIDGE_CAUSES; cause++) {
        most = fabs(usd[cause]) > fabs(usd[most]) ? cause : most;
    }
    return most;
}

static bridge_cause main_cause(const item_change *of)
{
    return largest_cause(of->causes, BRIDGE_RUNS);
}

/* To follow "which". */
static void write_what_happened(const item_change *of, buffer *text)
{
    const bridge_cause cause = main_cause(of);
    const bool has_step = of->step.day != NO_STEP;
    const double ratio = has_step ? of->step.after / of->step.before
                                  : (of->to_usd - of->causes[BRIDGE_PRICE]) /
                                        (of->from_usd + of->causes[BRIDGE_CALENDAR]);
    if (cause == BRIDGE_NEW || cause == BRIDGE_STOPPED) {
        buffer_puts(text, cause == BRIDGE_STOPPED ? "stopped" : (has_step ? "began" : "is new"));
    } else if (fabs(ratio - 2) < 0.05) {
        buffer_puts(text, "doubled");
    } else {
        buffer_puts(text, of->own_usd > 0 ? "rose" : "fell");
        if (isfinite(ratio)) {
            buffer_printf(text, " by %s", format_percent(fabs(ratio - 1)).text);
        }
    }
    if (has_step) {
        buffer_printf(text, " on %s", format_day(of->step.day).text);
    } else if (of->spike_day != NO_STEP) {
        buffer_printf(text, ", mostly on the one day %s", format_day(of->spike_day).text);
    }
}

/* A cause is told by itself unless one piece of work is half of it, and so tells it better. */
static double general_usd(const bridge *found, bridge_cause cause)
{
    const double usd = found->whole.causes[cause];
    for (size_t i = 0; cause >= BRIDGE_RUNS && i < found->movers.count; i++) {
        if (2 * fabs(found->movers.items[i].causes[cause]) >= fabs(usd)) {
            return 0;
        }
    }
    return usd;
}

/* The two largest parts: pieces of work, or general causes. */
static void add_largest_parts(document *doc, const change_findings *all)
{
    const bridge *found = &all->found;
    double general[BRIDGE_CAUSES];
    for (bridge_cause cause = 0; cause < BRIDGE_CAUSES; cause++) {
        general[cause] = general_usd(found, cause);
    }
    const item_change *mover = found->movers.items;
    double first_usd = 0;
    bridge_cause told = BRIDGE_CAUSES;
    for (size_t part = 0; part < 2; part++) {
        const bridge_cause cause = largest_cause(general, 0);
        const bool is_work = mover < found->movers.items + found->movers.count &&
                             fabs(mover->own_usd) > fabs(general[cause]);
        const double usd = is_work ? mover->own_usd : general[cause];
        if (fabs(usd) < fmax(HALF_CENT, first_usd / 10)) {
            return;
        }
        const char *opening =
            is_work && main_cause(mover) == told ? "That includes" : "The next is";
        buffer_printf(&doc->answer, " %s a %s of %s from ",
                      part == 0 ? "The largest change is" : opening, usd > 0 ? "rise" : "fall",
                      format_money(doc->shown_in, fabs(usd)).text);
        if (is_work) {
            usage_write_item_words(&all->report->billed.store, mover->item, true, &doc->answer);
            buffer_puts(&doc->answer, ", which ");
            write_what_happened(mover, &doc->answer);
            for (bridge_cause own = BRIDGE_RUNS; own < BRIDGE_CAUSES; own++) {
                general[own] -= general[own] != 0 ? mover->causes[own] : 0;
            }
            mover++;
        } else {
            buffer_puts(&doc->answer, causes[cause].subject);
            general[cause] = 0;
            told = cause;
        }
        buffer_putc(&doc->answer, '.');
        first_usd = fabs(usd);
    }
}

static void add_answer(document *doc, const change_findings *all)
{
    const item_change *whole = &all->found.whole;
    const double usd = whole->to_usd - whole->from_usd;
    buffer_printf(&doc->answer, "%s cost %s, ", period_name(all->found.to).text,
                  format_money(doc->shown_in, whole->to_usd).text);
    if (fabs(usd) < HALF_CENT) {
        buffer_puts(&doc->answer, "the same as");
    } else {
        buffer_printf(&doc->answer, "which is %s", format_money(doc->shown_in, fabs(usd)).text);
        if (whole->from_usd > 0) {
            buffer_printf(&doc->answer, " (%s)", format_percent(fabs(usd) / whole->from_usd).text);
        }
        buffer_puts(&doc->answer, usd > 0 ? " more than" : " less than");
    }
    buffer_printf(&doc->answer, " %s.", period_name(all->found.from).text);
    add_largest_parts(doc, all);
}

static void write_causes(table_writer *rows, const void *context)
{
    const bridge *found = &((const change_findings *)context)->found;
    const double largest_usd = fmax(found->whole.from_usd, found->whole.to_usd);
    table_text(rows, period_name(found->from).text);
    table_number(rows, found->whole.from_usd);
    table_end_row(rows, ROW_REST);
    for (bridge_cause cause = 0; cause < BRIDGE_CAUSES; cause++) {
        const double usd = found->whole.causes[cause];
        table_text_as(rows, causes[cause].id, causes[cause].label);
        table_number_as(rows, usd,
                        format_change(table_currency(rows), round_cents(usd), largest_usd).text);
        table_end_row(rows, fabs(usd) >= HALF_CENT ? ROW_PLAIN : ROW_AS_DATA);
    }
    table_text(rows, period_name(found->to).text);
    table_number(rows, found->whole.to_usd);
    table_end_row(rows, ROW_TOTAL);
}

static void write_movers(table_writer *rows, const void *context)
{
    const change_findings *all = context;
    const size_t listed = table_listed(rows, all->found.movers.count, all->report->rows);
    for (size_t i = 0; i < listed; i++) {
        const item_change *each = &all->found.movers.items[i];
        usage_write_item(rows, &all->report->billed.store, each->item);
        table_number(rows, each->from_usd);
        table_number(rows, each->to_usd);
        table_number(rows, each->to_usd - each->from_usd);
        table_number(rows, each->own_usd);
        table_text_as(rows, causes[main_cause(each)].id, causes[main_cause(each)].label);
        table_text(rows, each->step.day != NO_STEP ? format_day(each->step.day).text : NULL);
        table_end_row(rows, ROW_PLAIN);
    }
    table_line(rows, ROW_FOOTER,
               "Each change is at the same prices and over the same number of days.");
    usage_write_footer(rows, listed, all->found.movers.count);
}

static void write_groups(table_writer *rows, const void *context)
{
    const change_findings *all = context;
    const size_t count = all->found.groups.changes.count;
    const size_t listed = table_listed(rows, count, all->report->rows);
    for (size_t i = 0; i < listed; i++) {
        const group_change *each = &all->found.groups.changes.items[i];
        usage_write_group(rows, each->among, each->key);
        table_number(rows, each->from_usd);
        table_number(rows, each->to_usd);
        table_number(rows, each->to_usd - each->from_usd);
        table_end_row(rows, ROW_PLAIN);
    }
    if (all->report->by.dimensions[0] == BY_TAG) {
        table_line(
            rows, ROW_FOOTER,
            "This goes by each resource's own tag. A chargeback also divides what is shared.");
    }
    usage_write_footer(rows, listed, count);
}

static void add_tables(document *doc, const change_findings *all)
{
    static const table_column of_causes[] = {{"Cause", .key = "cause"},
                                             {"Amount", "usd", .unit = UNIT_USD}};
    static const table_column of_movers[] = {
        USAGE_ITEM_COLUMNS,
        {"Before", "from_usd", UNIT_USD, .shown = SHOWN_WITH_ROOM},
        {"After", "to_usd", UNIT_USD, .shown = SHOWN_WITH_ROOM},
        {NULL, "change_usd", .unit = UNIT_USD_CHANGE},
        {"Change", "own_change_usd", .unit = UNIT_USD_CHANGE},
        {"Mainly", .key = "cause"},
        {"Since", .key = "since"}};
    static const table_column of_groups[] = {{"Before", "from_usd", .unit = UNIT_USD},
                                             {"After", "to_usd", .unit = UNIT_USD},
                                             {"Change", "change_usd", .unit = UNIT_USD_CHANGE}};
    const bool is_grouped = all->report->is_grouped;
    const visibility movers = is_grouped ? SHOWN_WITH_ROOM : SHOWN_ALWAYS;
    document_table(doc, &(doc_table){NULL, "causes", !is_grouped, SHOWN_ALWAYS, of_causes,
                                     COUNT_OF(of_causes), write_causes, all});
    document_table(doc, &(doc_table){"The work that changed most", "movers", false,
                                     all->found.movers.count > 0 ? movers : SHOWN_TO_NOBODY,
                                     of_movers, COUNT_OF(of_movers), write_movers, all});
    usage_add_group_table(doc, all->report,
                          (doc_table){"The groups that changed most", "groups", is_grouped,
                                      is_grouped ? SHOWN_ALWAYS : SHOWN_WITH_ROOM, of_groups,
                                      COUNT_OF(of_groups), write_groups, all});
}

static void add_chart(document *doc, const bridge *found)
{
    doc_chart *drawn =
        document_chart(doc, (chart_layout){CHART_WATERFALL, "From the earlier cost to the later",
                                           SHOWN_WITH_ROOM, .unit = UNIT_USD});
    chart_put_series(drawn, (chart_series){.label = "All-in cost"});
    chart_put_point(
        drawn, &(chart_point){period_name(found->from).text, .values = {found->whole.from_usd}});
    for (bridge_cause cause = 0; cause < BRIDGE_CAUSES; cause++) {
        if (fabs(found->whole.causes[cause]) >= HALF_CENT) {
            chart_put_point(
                drawn, &(chart_point){causes[cause].label, .values = {found->whole.causes[cause]}});
        }
    }
    chart_put_point(drawn,
                    &(chart_point){period_name(found->to).text, .values = {found->whole.to_usd}});
}

/* A month follows a month, and other days follow as many. */
static day_range period_before(day_range days)
{
    const day_range month = month_of_day(days.first);
    return month.first == days.first && month.last == days.last
               ? month_of_day(days.first - 1)
               : (day_range){days.first - range_length(days), days.first - 1};
}

static bool choose_periods(const usage_report *report, bridge *out, tco_error *err)
{
    const day_range whole = ledger_whole_days(&report->billed);
    if (range_length(whole) < 2) {
        return fail(err, "the bill needs two whole periods to compare, and has no two whole days");
    }
    out->to = range_length(report->to) > 0 ? report->to
                                           : month_of_day(first_day_of_month(whole.last + 1) - 1);
    out->from = range_length(report->from) > 0 ? report->from : period_before(out->to);
    if (range_length(range_within(out->from, out->to)) > 0 || out->from.first > out->to.first) {
        return fail(err, "--against must end before --month begins");
    }
    const day_range lacking = ledger_has_days(&report->billed, out->to) ? out->from : out->to;
    const int32_t half = range_length(whole) / 2;
    const int32_t days = half >= DAYS_PER_WEEK ? half - half % DAYS_PER_WEEK : half;
    return ledger_has_days(&report->billed, lacking) ||
           fail(err,
                "the bill does not have all of %s. Its whole days are within %s. Export more, or "
                "compare "
                "other days, as with --month %s..%s",
                period_name(lacking).text, format_days(whole).text,
                format_day(whole.last - days + 1).text, format_day(whole.last).text);
}

static void release_findings(void *held)
{
    bridge_free(&((change_findings *)held)->found);
}

bool usage_report_change(document *doc, usage_report *report, tco_error *err)
{
    change_findings *all = document_hold(doc, sizeof *all, release_findings);
    if (all == NULL) {
        return fail_memory(err);
    }
    const bridge *found = &all->found;
    all->report = report;
    if (!choose_periods(report, &all->found, err) ||
        !(bridge_find(&all->found, &report->billed, &report->by) || fail_memory(err))) {
        return false;
    }
    report->shown_days = (day_range){found->from.first, found->to.last};
    add_answer(doc, all);
    buffer_puts(&doc->subject, usage_all_in_subject(report));
    const short_text days[] = {format_day(found->from.first), format_day(found->from.last),
                               format_day(found->to.first), format_day(found->to.last)};
    const doc_fact facts[] = {{"from_first_day", .text = days[0].text},
                              {"from_last_day", .text = days[1].text},
                              {"to_first_day", .text = days[2].text},
                              {"to_last_day", .text = days[3].text},
                              {"from_usd", "Before", UNIT_USD, found->whole.from_usd, NULL},
                              {"to_usd", "After", UNIT_USD, found->whole.to_usd, NULL},
                              {"change_usd", "Change", UNIT_USD_CHANGE,
                               found->whole.to_usd - found->whole.from_usd, NULL}};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        document_fact(doc, facts[i]);
    }
    add_chart(doc, found);
    add_tables(doc, all);
    if (found->is_basis_mixed) {
        document_warning(
            doc, "cloud-bill-of-one-period", INFINITY,
            "The cloud's bill has only %s, so billed machines are compared with estimated "
            "ones. Export it for both periods, or leave it out.",
            format_days(report->billed.joined.days).text);
    }
    document_step(doc, "To see what the coming months will cost", "usage", "--report forecast");
    return true;
}
