/* What a report of usage says of the cloud's bill. */
#include "bill/query/charge_gap.h"
#include "report/usage/usage_report.h"

static atto_sum total_of(const cloud_join *joined)
{
    atto_sum total = 0;
    for (size_t part = 0; part < PART_COUNT; part++) {
        total += joined->parts[part];
    }
    return total;
}

static void write_cloud(json_writer *json, const void *context)
{
    static const char *const keys[PART_COUNT] = {"attributed_usd", "shared_usd",
                                                 "unused_commitments_usd", "databricks_usd",
                                                 "unrelated_usd"};
    const account *billed = context;
    const cloud_join *joined = &billed->joined;
    const bool has_days = billed->store.cloud.lines.count > 0;
    const charge_gap gap = charge_gap_find(billed);
    json_begin_object(json, "cloud", JSON_LINES);
    json_raw(json, "total_usd", money_text((money){total_of(joined), 0}).text);
    for (size_t part = 0; part < PART_COUNT; part++) {
        json_raw(json, keys[part], money_text((money){joined->parts[part], 0}).text);
    }
    json_number(json, "idle_pools_usd", joined->alone_usd[ALONE_IDLE_POOL]);
    json_number(json, "databricks_gap_usd", gap.billed_usd - gap.priced_usd);
    json_string(json, "first_day", has_days ? format_day(joined->days.first).text : NULL);
    json_string(json, "last_day", has_days ? format_day(joined->days.last).text : NULL);
    json_end_object(json);
}

void usage_cloud_facts(document *doc, const usage_report *report)
{
    const spend *sum = &report->totals.sum;
    const char *basis = spend_has_estimate(sum) ? "mixed" : "billed";
    const doc_fact facts[] = {
        {"machines_basis",
         .text = report->totals.has_billed_machines ||
                         (usage_has_cloud_bill(report) && !spend_has_estimate(sum))
                     ? basis
                     : "estimated"},
        {"estimated_machines_usd", .unit = UNIT_USD,
         pricing_machines_net_usd(&report->billed, sum->machines_usd)},
        {"disks_usd", .unit = UNIT_USD, sum->disks_usd},
        {"network_usd", .unit = UNIT_USD, sum->network_usd},
        {"other_cloud_usd", .unit = UNIT_USD, sum->other_usd},
        {"all_in_usd", .unit = UNIT_USD, spend_all_in_usd(sum, &report->billed)}};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        document_fact(doc, facts[i]);
    }
    if (usage_has_cloud_bill(report)) {
        document_data(doc, write_cloud, &report->billed);
    }
}

static void write_parts(table_writer *rows, const void *context)
{
    static const char *const labels[PART_COUNT] = {
        "Clusters, pools and warehouses", "Shared by the workspaces", "Unused commitments",
        "Databricks' own charges", "Other services, tax and credits"};
    const cloud_join *joined = context;
    for (size_t part = 0; part <= PART_COUNT; part++) {
        table_text(rows, part < PART_COUNT ? labels[part] : "Total");
        table_number(rows, atto_double(part < PART_COUNT ? joined->parts[part] : total_of(joined)));
        table_end_row(rows, part < PART_COUNT ? ROW_PLAIN : ROW_TOTAL);
    }
}

void usage_cloud_tie_out(document *doc, const usage_report *report)
{
    static const char *const words[PART_COUNT] = {
        [PART_UNUSED_COMMITMENTS] = "of commitments that went unused",
        [PART_DATABRICKS] = "of Databricks' own charges, which the usage has already",
        [PART_UNRELATED] = "of other services, tax and credits"};
    static const table_column columns[] = {{"Part", NULL, .unit = UNIT_TEXT},
                                           {"Cost", NULL, UNIT_USD, .has_bar = true}};
    const account *billed = &report->billed;
    const cloud_join *joined = &billed->joined;
    cloud_part left_out[PART_COUNT];
    size_t count = 0;
    for (cloud_part part = PART_UNUSED_COMMITMENTS; part < PART_COUNT; part++) {
        left_out[count] = part;
        count += joined->parts[part] != 0 &&
                 (part != PART_DATABRICKS || billed->store.charges.count > 0);
    }
    buffer *text = document_scratch(doc);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(text, "%s%s %s",
                      i == 0 ? "" : (i + 1 < count ? "; " : (count > 2 ? "; and " : ", and ")),
                      format_money(doc->shown_in, atto_double(joined->parts[left_out[i]])).text,
                      words[left_out[i]]);
    }
    if (count > 0 && !spend_is_nothing(&report->totals.sum)) {
        document_paragraph(
            doc, SHOWN_ALWAYS, "The whole cloud bill is %s. The figures above leave out %s.",
            format_money(doc->shown_in, atto_double(total_of(joined))).text, buffer_text(text));
    }
    document_table(doc, &(doc_table){"The cloud's bill", NULL, false, SHOWN_WITH_ROOM, columns,
                                     COUNT_OF(columns), write_parts, joined});
}

void usage_cloud_answer_nothing(document *doc, const usage_report *report)
{
    buffer_printf(&doc->answer,
                  "The cloud's bill came to %s%s. None of it is tagged as the work of Databricks, "
                  "EMR or Dataproc.",
                  format_money(doc->shown_in, atto_double(total_of(&report->billed.joined))).text,
                  usage_over_days(report).text);
}

static void warn_of_days(document *doc, const account *billed)
{
    const cloud_join *joined = &billed->joined;
    const double usd = joined->alone_usd[ALONE_OTHER_DAYS];
    if (fabs(usd) < HALF_CENT) {
        return;
    }
    if (joined->day_count == 0) {
        document_warning(doc, "cloud-bill-of-other-days", usd,
                         "The cloud's bill is of %s, and the usage is of other days. Export both "
                         "for the same days.",
                         format_days(joined->days).text);
    } else {
        document_warning(doc, "cloud-bill-of-other-days", usd,
                         "The total includes %s of cloud cost from days that the usage lacks. To "
                         "leave it out, add --since %s --until %s.",
                         format_money(doc->shown_in, usd).text,
                         format_day(joined->common_days.first).text,
                         format_day(joined->common_days.last).text);
    }
}

void usage_cloud_notes(document *doc, const usage_report *report)
{
    const account *billed = &report->billed;
    const cloud_join *joined = &billed->joined;
    const double stray_usd = joined->alone_usd[ALONE_CLUSTER] + joined->alone_usd[ALONE_POOL];
    const charge_gap gap = charge_gap_find(billed);
    warn_of_days(doc, billed);
    if (billed->store.charges.count > 0 && stray_usd >= HALF_CENT) {
        document_warning(doc, "cloud-cost-without-usage", stray_usd,
                         "The total includes %s for clusters that are on the cloud's bill but not "
                         "in the usage. %s",
                         format_money(doc->shown_in, stray_usd).text,
                         spend_has_estimate(&report->totals.sum)
                             ? "If they are those whose machines are estimated, they count twice; "
                               "export the usage again with `tco sql usage`."
                             : "They may have failed to start, or be in another workspace.");
    }
    if (billed->store.charges.count == 0 && joined->parts[PART_DATABRICKS] == 0 &&
        spend_net_usd(&report->totals.sum, billed) == 0 &&
        stray_usd + joined->alone_usd[ALONE_SHARED] > 0) {
        document_warning(doc, "no-databricks-charges", INFINITY,
                         "The total lacks Databricks' own charges, which are not on this bill. "
                         "Add the usage, which `tco sql usage` exports.");
    }
    if (!isnan(gap.billed_usd)) {
        buffer *text = document_scratch(doc);
        charge_gap_word(gap, billed, text);
        const double discount = charge_gap_discount(gap, billed);
        if (!isnan(discount)) {
            buffer_printf(text, " If that is your discount, add --discount %s.",
                          format_percent(discount).text);
        }
        if (charge_gap_matters(gap)) {
            document_warning(doc, "databricks-charges-differ",
                             fabs(gap.billed_usd - gap.priced_usd), "%s", buffer_text(text));
        } else {
            document_note(doc, "%s", buffer_text(text));
        }
    }
    if (billed->store.cloud.superseded_files > 0) {
        document_note(
            doc, "Only the latest delivery of each month counts, so %s of older ones went unread.",
            format_count((double)billed->store.cloud.superseded_files, "file").text);
    }
    document_note(doc, "Cloud cost is after discounts, with reservations and savings plans spread "
                       "over the hours that used them.");
}
