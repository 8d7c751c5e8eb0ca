/* Who pays for what. */
#include "base/error.h"
#include "bill/query/chargeback.h"
#include "report/usage/usage_report.h"

enum { UNTAGGED_SHOWN = 3 };

typedef struct {
    const usage_report *report;
    chargeback found;
} chargeback_findings;

/* With cents, as these amounts are booked. */
static void write_amount(table_writer *rows, double usd)
{
    table_number_as(rows, usd,
                    usd != 0 ? format_money_like(table_currency(rows), usd, 0).text : "");
}

static void write_amounts(table_writer *rows, const chargeback *found, owner_cost sum,
                          row_kind kind)
{
    const double usd = round_cents(sum.direct_usd + sum.shared_usd);
    write_amount(rows, sum.direct_usd);
    write_amount(rows, sum.shared_usd);
    write_amount(rows, usd);
    table_number(rows, usd / round_cents(found->total_usd));
    table_end_row(rows, kind);
}

static void write_owners(table_writer *rows, const void *context)
{
    const chargeback_findings *all = context;
    const chargeback *found = &all->found;
    const size_t listed = table_listed(rows, found->owners.count, all->report->rows);
    owner_cost rest = {0};
    owner_cost total = {0};
    size_t unlisted = 0;
    for (size_t i = 0; i < found->owners.count; i++) {
        const owner_cost *each = &found->owners.items[i];
        const bool is_listed = i < listed || each->is_nobody;
        if (is_listed) {
            table_text(rows, each->name);
            write_amounts(rows, found, *each, ROW_PLAIN);
        }
        unlisted += !is_listed;
        rest.direct_usd += is_listed ? 0 : each->direct_usd;
        rest.shared_usd += is_listed ? 0 : each->shared_usd;
        total.direct_usd += each->direct_usd;
        total.shared_usd += each->shared_usd;
    }
    if (unlisted > 0) {
        table_textf(rows, "%zu more", unlisted);
        write_amounts(rows, found, rest, ROW_REST);
    }
    table_text(rows, "Total");
    write_amounts(rows, found, total, ROW_TOTAL);
    usage_write_footer(rows, found->owners.count - unlisted, found->owners.count);
}

static void write_untagged(table_writer *rows, const void *context)
{
    const chargeback_findings *all = context;
    const row_limit limit = {smaller(all->report->rows.as_data, UNTAGGED_SHOWN),
                             all->report->rows.as_data};
    const size_t count = all->found.untagged.count;
    for (size_t i = 0;
         i < table_listed(rows, count, limit.as_data == SIZE_MAX ? limit : all->report->rows);
         i++) {
        usage_write_item(rows, &all->report->billed.store, all->found.untagged.items[i].item);
        table_number(rows, all->found.untagged.items[i].usd);
        table_end_row(rows, ROW_PLAIN);
    }
}

static void add_answer(document *doc, const chargeback_findings *all)
{
    const chargeback *found = &all->found;
    const owner_cost *first = found->owners.items;
    const short_text total = format_money(doc->shown_in, found->total_usd);
    const short_text days = usage_over_days(all->report);
    if (found->owners.count == 0 || first->is_nobody) {
        buffer_printf(&doc->answer, "None of the %s%s has an owner, as nothing is marked with ",
                      total.text, days.text);
        grouping_write_names(&all->report->by, &doc->answer);
        buffer_putc(&doc->answer, '.');
        return;
    }
    buffer_printf(&doc->answer, "Of %s%s, %s pays the most, %s. %s of the cost has a direct owner.",
                  total.text, days.text, first->name,
                  format_money(doc->shown_in, first->direct_usd + first->shared_usd).text,
                  fabs(found->direct_usd - found->total_usd) < HALF_CENT
                      ? "All"
                      : format_percent(found->direct_usd / found->total_usd).text);
    if (found->untagged.count > 0) {
        buffer_printf(&doc->answer, " %s is untagged, and the largest part of that is ",
                      format_money(doc->shown_in, found->pool_usd[POOL_UNTAGGED]).text);
        usage_write_item_words(&all->report->billed.store, found->untagged.items->item, true,
                               &doc->answer);
        buffer_putc(&doc->answer, '.');
    }
}

static void add_method(document *doc, const chargeback_findings *all)
{
    static const char *const subjects[POOL_KINDS] = {"Shared cost", "The cost of idle pools",
                                                     "Untagged cost"};
    static const char *const ways[] = {"is spread by each owner's direct cost", "is spread evenly",
                                       "is kept apart", "goes to "};
    buffer *text = document_scratch(doc);
    for (cost_pool pool = 0; pool < POOL_KINDS; pool++) {
        const spread_way way = all->report->rules.spread[pool].way;
        if (fabs(all->found.pool_usd[pool]) >= HALF_CENT && way != SPREAD_NOT &&
            (way == SPREAD_TO_ONE || all->found.direct_usd > 0)) {
            buffer_printf(text, "%s%s, %s, %s%s.", text->length > 0 ? " " : "", subjects[pool],
                          format_money(doc->shown_in, all->found.pool_usd[pool]).text, ways[way],
                          way == SPREAD_TO_ONE ? all->report->rules.spread[pool].owner : "");
        }
    }
    if (all->found.by_queries_usd >= HALF_CENT) {
        buffer_printf(
            text,
            "%sThe direct cost includes %s of warehouses, divided by who ran their statements.",
            text->length > 0 ? " " : "",
            format_money(doc->shown_in, all->found.by_queries_usd).text);
    }
    if (text->length > 0) {
        document_paragraph(doc, SHOWN_ALWAYS, "%s", document_text(doc, buffer_text(text)));
    }
}

static void add_warnings(document *doc, const chargeback_findings *all)
{
    const chargeback *found = &all->found;
    if (found->unplaced_usd >= HALF_CENT) {
        document_warning(doc, "users-without-owner", found->unplaced_usd,
                         "%s of warehouses was used by people who belong to no owner, such as %s, "
                         "so it is not divided by their use. To place them, give --rules a "
                         "fallback for each user.",
                         format_money(doc->shown_in, found->unplaced_usd).text,
                         found->unplaced_user);
    }
    if (found->unused_rule != NULL) {
        const owner_fallback *rule = found->unused_rule;
        buffer *text = document_scratch(doc);
        buffer_printf(text, "Fallback %td in the rules",
                      rule - all->report->rules.fallbacks.items + 1);
        if (rule->pattern != NULL) {
            buffer_printf(text, ", for \"%s\",", rule->pattern);
        }
        if (found->unused_rules > 1) {
            buffer_printf(text, " and %zu more", found->unused_rules - 1);
        }
        document_warning(doc, "rule-unused", NAN,
                         "%s gave nothing an owner. Check the spelling, and note that a tag comes "
                         "before any fallback.",
                         buffer_text(text));
    }
}

static void release_findings(void *held)
{
    chargeback_free(&((chargeback_findings *)held)->found);
}

bool usage_report_chargeback(document *doc, usage_report *report, tco_error *err)
{
    static const table_column of_owners[] = {{"Owner", .key = "name"},
                                             {"Direct", "direct_usd", .unit = UNIT_USD},
                                             {"Shared", "shared_usd", .unit = UNIT_USD},
                                             {"Total", "usd", .unit = UNIT_USD},
                                             {"Share", "share", .unit = UNIT_SHARE}};
    static const table_column of_untagged[] = {USAGE_ITEM_COLUMNS,
                                               {"Cost", "usd", .unit = UNIT_USD}};
    const group_dimension by = report->by.dimensions[0];
    const attribute_id attribute =
        by == BY_TAG ? ATTRIBUTE_TAG : (by == BY_USER ? ATTRIBUTE_USER : ATTRIBUTE_WORKSPACE);
    chargeback_findings *all = document_hold(doc, sizeof *all, release_findings);
    if (all == NULL || !chargeback_find(&all->found, &report->billed, attribute, &report->rules)) {
        return fail_memory(err);
    }
    const chargeback *found = &all->found;
    all->report = report;
    add_answer(doc, all);
    buffer_printf(&doc->subject, "%s, by ", usage_all_in_subject(report));
    grouping_write_names(&report->by, &doc->subject);
    const doc_fact facts[] = {
        {"direct_usd", "Direct", UNIT_USD, found->direct_usd, NULL},
        {"shared_usd", "Shared", UNIT_USD, found->pool_usd[POOL_SHARED], NULL},
        {"idle_usd", "Idle pools", UNIT_USD, found->pool_usd[POOL_IDLE], NULL},
        {"untagged_usd", "Untagged", UNIT_USD, found->pool_usd[POOL_UNTAGGED], NULL}};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        document_fact(doc, facts[i]);
    }
    doc_chart *drawn = usage_bars(doc, "What each owner pays", UNIT_USD, "Direct", "Shared");
    for (size_t i = 0; i < smaller(found->owners.count, USAGE_CHART_BARS); i++) {
        const owner_cost *each = &found->owners.items[i];
        chart_put_point(drawn,
                        &(chart_point){each->name, .values = {each->direct_usd, each->shared_usd}});
    }
    document_table(doc, &(doc_table){NULL, "owners", true, SHOWN_ALWAYS, of_owners,
                                     COUNT_OF(of_owners), write_owners, all});
    add_method(doc, all);
    add_warnings(doc, all);
    document_table(doc, &(doc_table){"What to tag first", "untagged", false,
                                     found->untagged.count > 0 ? SHOWN_ALWAYS : SHOWN_TO_NOBODY,
                                     of_untagged, COUNT_OF(of_untagged), write_untagged, all});
    return true;
}
