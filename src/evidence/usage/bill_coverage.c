/* What an imported scenario covers, leaves out and assumes. */
#include "base/error.h"
#include "evidence/usage/conversion.h"
#include "evidence/usage/spend.h"

static void remark_left_out(const conversion *job)
{
    static const char *const reasons[LEFT_COUNT] = {
        [LEFT_DELETED] = "the job was deleted",
        [LEFT_ELSEWHERE] = "its SKU's price is not that of this --cloud, --region and --tier",
        [LEFT_NO_MACHINE] =
            "the catalog lacks the instance type's rate or price; give them with --pricing",
        [LEFT_NO_PRICE] = "a DBU has no price in this region; add list_prices, or give --pricing"};
    for (left_out fault = LEFT_DELETED; fault < LEFT_COUNT; fault++) {
        if (job->left[fault].count > 0) {
            draft_note(job->out, "Among the other spend is %s a month for %s, as %s (%s).",
                       format_usd(job->left[fault].usd / job->months).text,
                       format_count((double)job->left[fault].count, "workload").text,
                       reasons[fault], buffer_text(&job->left[fault].names));
        }
    }
}

static void remark_doubts(const conversion *job)
{
    if (job->billed.period.missing_days > 0) {
        draft_note(
            job->out,
            "The period leaves out %s in between without any usage, as an export may be missing.",
            format_count(job->billed.period.missing_days, "day").text);
    }
    if (job->changed > 0) {
        draft_note(job->out,
                   "%s changed set-up, and only the runs since count: %s a month in DBUs, against "
                   "%s over the whole period.",
                   format_count((double)job->changed, "workload").text,
                   format_usd(job->changed_to_usd).text, format_usd(job->changed_from_usd).text);
    }
    if (job->thin > 0) {
        draft_note(job->out,
                   "For %s, an option was measured on fewer than %d runs; measure more before you "
                   "trust that comparison.",
                   format_count((double)job->thin, "workload").text, FEWEST_RUNS);
    }
    if (job->is_what_if) {
        draft_note(
            job->out,
            "The bill is for another region or tier, so the workloads' prices differ from its.");
    }
}

bool conversion_write_coverage(conversion *job, tco_error *err)
{
    const account *billed = &job->billed;
    draft *out = job->out;
    usage_totals totals;
    const bool ok = totals_find(&totals, billed) || fail_memory(err);
    double usd = 0;
    for (size_t i = 0; i < billed->book.rows.count; i++) {
        const usage_row *row = &billed->book.rows.items[i];
        usd += latest_usd(tariff_of(billed, row), decimal_double(row->quantity));
    }
    const double covered_usd = job->left[LEFT_IN].usd;
    const double other_usd = usd - covered_usd > 1e-9 * usd ? usd - covered_usd : 0;
    draft_amount(out, WHOLE_SCENARIO, KEY_PLAN_OTHER_SPEND, other_usd / job->months);
    draft_note(out,
               "From %s of usage, %s to %s. The workloads cover %s of the Databricks spend at the "
               "latest list prices; the rest, %s a month, is in %s.",
               format_count(job->months * HOURS_PER_MONTH / 24, "day").text,
               format_day(billed->period.days.first).text,
               format_day(billed->period.days.last).text,
               format_percent(usd > 0 ? 1 - other_usd / usd : 1).text,
               format_usd(other_usd / job->months).text, fields[KEY_PLAN_OTHER_SPEND].path);
    if (billed->home_bases[billed->cloud] != REGION_GIVEN) {
        draft_note(out, "The region, %s, is assumed%s; give --region.", job->home.region,
                   billed->home_bases[billed->cloud] == REGION_FROM_SKUS ? " from the SKUs" : "");
    }
    draft_note(out,
               "Machines are at on-demand prices, as the bill shows no spot, start-up or disks.");
    if (!billed->has_price_file) {
        draft_note(out,
                   "Prices are the catalog's; add an export of list_prices for the account's own.");
    }
    remark_doubts(job);
    remark_left_out(job);
    for (size_t i = 0; ok && i < totals.unpriced.count; i++) {
        const named_quantity *each = &totals.unpriced.items[i];
        draft_remark(out, "%s %s of %s has no price, and is in no total.",
                     format_number(atto_double(each->quantity), 6).text, each->unit, each->name);
    }
    totals_free(&totals);
    return ok;
}
