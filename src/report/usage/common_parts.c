/* What every report of usage has: its period and totals, and the notes on its prices. */
#include <stdio.h>

#include "report/usage/usage_report.h"

static bool has_period(const account *billed)
{
    return billed->period.days.first <= billed->period.days.last;
}

short_text usage_over_days(const usage_report *report)
{
    short_text words = {""};
    if (has_period(&report->billed)) {
        (void)snprintf(words.text, sizeof words.text, " over %.40s",
                       format_count(fmax(round(report->billed.period.length_days), 1), "day").text);
    }
    return words;
}

short_text usage_machine_prices(const usage_report *report)
{
    short_text words = {"on-demand prices"};
    if (report->billed.request.spot_discount > 0) {
        (void)snprintf(words.text, sizeof words.text, "%.20s off on-demand prices",
                       format_percent(report->billed.request.spot_discount).text);
    }
    return words;
}

const char *usage_all_in_subject(const usage_report *report)
{
    if (spend_has_estimate(&report->totals.sum)) {
        return report->totals.has_billed_machines ? "Databricks and cloud, partly estimated"
                                                  : "Databricks and estimated machines";
    }
    return usage_has_cloud_bill(report) ? "Databricks and cloud" : "Databricks";
}

static bool pays_own_prices(const usage_totals *totals)
{
    return totals->overlays.count + totals->paid_by[PRICED_BY_ACCOUNT].count > 0;
}

bool usage_is_off_list(const usage_report *report)
{
    return pays_own_prices(&report->totals) || report->billed.request.discount > 0;
}

void usage_key_figure(document *doc, const char *label, double amount, display_unit unit)
{
    document_fact(doc, (doc_fact){NULL, label, unit, amount != 0 ? amount : NAN, NULL});
}

doc_chart *usage_bars(document *doc, const char *title, display_unit unit, const char *first,
                      const char *second)
{
    doc_chart *drawn =
        document_chart(doc, (chart_layout){CHART_BARS, title, SHOWN_WITH_ROOM, .unit = unit});
    chart_put_series(drawn, (chart_series){.label = first});
    if (second != NULL) {
        chart_put_series(drawn, (chart_series){.label = second});
    }
    return drawn;
}

void usage_step_to_jobs(document *doc, const usage_report *report)
{
    const usage_store *store = &report->billed.store;
    if (store->jobs.count > 0 && (store->charges.count == 0 || grouping_can_use(BY_JOB, store))) {
        document_step(doc, "To see what each job cost", "usage", "--by job");
    }
}

void usage_step_to_import(document *doc, const usage_report *report)
{
    /* One month is not what a scenario should be made from. */
    if (report->totals.machine_hours > 0 && range_length(report->to) == 0) {
        document_step(doc, "To look for savings, first turn the bill into a scenario", "import",
                      "-o bill.json");
    }
}

/* The overlays and the table that the user's own prices are from, in the document's scratch. */
static const char *own_price_sources(document *doc, const usage_totals *totals, const char *between)
{
    buffer *text = document_scratch(doc);
    for (size_t i = 0; i < totals->overlays.count; i++) {
        buffer_printf(text, "%s%s", i > 0 ? between : "", totals->overlays.items[i].name);
    }
    if (totals->paid_by[PRICED_BY_ACCOUNT].count > 0) {
        buffer_printf(text, "%saccount_prices", totals->overlays.count > 0 ? between : "");
    }
    return buffer_text(text);
}

static void write_quantities(json_writer *json, const void *context)
{
    const quantity_list *units = context;
    json_begin_object(json, "quantities", JSON_COMPACT);
    for (size_t i = 0; i < units->count; i++) {
        json_raw(json, units->items[i].unit, money_text((money){units->items[i].quantity, 0}).text);
    }
    json_end_object(json);
}

void usage_begin_document(document *doc, const usage_report *report)
{
    const account *billed = &report->billed;
    const usage_totals *totals = &report->totals;
    const bool has_usage = has_period(billed);
    const short_text first_day = format_day(has_usage ? billed->period.days.first : 0);
    const short_text last_day = format_day(billed->period.days.last);
    const short_text total_usd = money_text(totals->sum.usd);
    const doc_fact facts[] = {
        {"first_day", .text = has_usage ? first_day.text : NULL},
        {"last_day", .text = has_usage ? last_day.text : NULL},
        {"total_usd", NULL, UNIT_USD, money_double(totals->sum.usd), total_usd.text},
        {"discount", .unit = UNIT_SHARE, billed->request.discount},
        {"net_usd", .unit = UNIT_USD, spend_net_usd(&totals->sum, billed)},
        {"machines_usd", .unit = UNIT_USD, spend_machines_usd(&totals->sum, billed)},
        {"spot_discount", .unit = UNIT_SHARE,
         billed->request.spot_is_stated ? billed->request.spot_discount : NAN},
        {"machine_hours", .unit = UNIT_HOURS, totals->machine_hours},
        {"region", .text = billed->markets[billed->cloud].region},
        {"prices", .text = billed->has_price_file ? "list_prices" : "catalog"},
        {"own_prices",
         .text = pays_own_prices(totals) ? own_price_sources(doc, totals, "; ") : NULL},
        {"rows", .unit = UNIT_NUMBER, (double)billed->store.usage_rows},
        {"duplicates", .unit = UNIT_NUMBER, (double)billed->store.duplicates}};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        document_fact(doc, facts[i]);
    }
    usage_cloud_facts(doc, report);
    document_data(doc, write_quantities, &totals->units);
}

static void write_unpriced(table_writer *rows, const void *context)
{
    const quantity_list *list = context;
    for (size_t i = 0; i < list->count; i++) {
        table_text(rows, list->items[i].name);
        table_text(rows, list->items[i].unit);
        table_number(rows, atto_double(list->items[i].quantity));
        table_end_row(rows, ROW_PLAIN);
    }
}

static void add_unpriced(document *doc, const char *key, table_column names,
                         const quantity_list *list)
{
    const table_column columns[] = {
        names, {"Unit", "unit", .unit = UNIT_TEXT}, {"Quantity", "quantity", .unit = UNIT_NUMBER}};
    document_table(doc, &(doc_table){NULL, key, false,
                                     list->count > 0 ? SHOWN_ON_SHEET : SHOWN_TO_NOBODY, columns,
                                     COUNT_OF(columns), write_unpriced, list});
}

static void add_bill_warnings(document *doc, const usage_report *report, bool counts_machines)
{
    bill_warnings warnings;
    (void)document_check(doc, account_warnings(&warnings, &report->billed, &report->totals));
    for (size_t i = 0; i < warnings.count; i++) {
        const bill_warning *each = &warnings.items[i];
        if (counts_machines || each->kind != WARN_UNPRICED_MACHINES) {
            buffer *text = document_scratch(doc);
            bill_warning_word(doc->shown_in, each, text);
            document_warning(doc, bill_warning_code(each), bill_warning_usd(each), "%s",
                             buffer_text(text));
        }
    }
    free(warnings.items);
}

static void note_machines(document *doc, const usage_report *report)
{
    const account *billed = &report->billed;
    const sku_rates *assumed = NULL;
    for (const sku_rates *each = billed->rates.items;
         each < billed->rates.items + billed->rates.count; each++) {
        const bool is_known =
            each->shows_region || billed->region_sources[each->where.cloud] == REGION_GIVEN;
        assumed =
            each->has_machines && !is_known && (assumed == NULL || each->cloud == billed->cloud)
                ? each
                : assumed;
    }
    document_note(doc,
                  "%s estimated from the DBUs, at %s in each workspace's region. That leaves out "
                  "disks, network and "
                  "start-up time.%s",
                  usage_has_cloud_bill(report) ? "Machines that are not on the cloud's bill are"
                                               : "Machines are",
                  usage_machine_prices(report).text,
                  usage_has_cloud_bill(report)
                      ? ""
                      : " For what you really paid, add the cloud's bill to the files.");
    if (assumed != NULL) {
        document_warning(doc, "region-assumed", NAN,
                         "Machine prices assume the region %s. If that is wrong, add --region.",
                         assumed->where.region);
    }
}

static void note_prices(document *doc, const usage_report *report)
{
    const usage_totals *totals = &report->totals;
    const short_text discount = format_percent(report->billed.request.discount);
    if (report->billed.request.discount > 0 && totals->any_negotiated) {
        document_warning(doc, "discount-not-on-negotiated", NAN,
                         "The %s discount does not come off negotiated prices%s.", discount.text,
                         totals->any_discounted ? ", only off the rest"
                                                : ", so it changes nothing");
    } else if (report->billed.request.discount > 0) {
        document_note(doc, "Databricks charges are after your %s discount, unless marked as list.",
                      discount.text);
    }
    if (pays_own_prices(totals)) {
        const size_t at_list =
            totals->paid_by[PRICED_BY_LIST].count + totals->paid_by[PRICED_BY_CATALOG].count;
        document_note(doc, "Your own prices are from %s.%s",
                      own_price_sources(doc, totals, " and "),
                      at_list > 0 ? " Other usage is charged from its list price." : "");
    }
    if (report->billed.has_price_file) {
        document_note(doc, "List prices are those that your export gives for the time of use.");
    }
}

void usage_end_document(document *doc, const usage_report *report, bool counts_machines)
{
    add_unpriced(doc, "unpriced", (table_column){"SKU without a price", .key = "sku"},
                 &report->totals.unpriced);
    add_unpriced(doc, "unpriced_machines",
                 (table_column){"Machine without a price", .key = "node_type"},
                 &report->totals.unknown_machines);
    add_bill_warnings(doc, report, counts_machines);
    if (!has_period(&report->billed)) {
        return;
    }
    buffer_printf(&doc->subject, ", %s", format_days(report->shown_days).text);
    if (range_length(report->to) > 0 && !ledger_has_days(&report->billed, report->to)) {
        document_warning(doc, "part-of-month", INFINITY,
                         "This is not the whole of %s, as the bill lacks some of those days.",
                         format_days(report->to).text);
    }
    if (counts_machines && report->totals.sum.machines_usd != 0) {
        note_machines(doc, report);
    }
    if (counts_machines && usage_has_cloud_bill(report)) {
        usage_cloud_notes(doc, report);
    }
    note_prices(doc, report);
}
