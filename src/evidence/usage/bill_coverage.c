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
    if (job->changed.count > 0) {
        draft_note(job->out,
                   "%s began, or changed set-up or schedule, and only the runs since count: %s a "
                   "month in DBUs, against "
                   "%s over the whole period (%s).",
                   format_count((double)job->changed.count, "workload").text,
                   format_usd(job->changed_to_usd).text,
                   format_usd(job->changed.usd / job->months).text,
                   buffer_text(&job->changed.names));
    }
    const tally *stopped = &job->left[LEFT_STOPPED];
    if (stopped->count > 0) {
        draft_note(job->out,
                   "%s stopped two weeks or more before the end, so %s a month in DBUs is in no "
                   "total (%s).",
                   format_count((double)stopped->count, "workload").text,
                   format_usd(stopped->usd / job->months).text, buffer_text(&stopped->names));
    }
    if (job->silent.count > 0) {
        draft_note(job->out,
                   "%s without a run in the last five weeks may not come again; remove such work, "
                   "which counts at %s a month in DBUs (%s).",
                   format_count((double)job->silent.count, "workload").text,
                   format_usd(job->silent.usd / job->months).text, buffer_text(&job->silent.names));
    }
    if (job->thin.count > 0) {
        draft_note(job->out,
                   "For %s, an option was measured on fewer than %d runs; measure more before you "
                   "trust that comparison (%s).",
                   format_count((double)job->thin.count, "workload").text, FEWEST_RUNS,
                   buffer_text(&job->thin.names));
    }
    if (job->is_what_if) {
        draft_note(
            job->out,
            "The bill is for another region or tier, so the workloads' prices differ from its.");
    }
}

/* Growth that is no step, or a step that is too recent, is in no workload's own history. */
static void remark_pace(const conversion *job, pace rest, double other_usd)
{
    enum { RECENT_WEEKS = 4 };
    static const double NOTABLE_SHARE = 0.15;
    if (!isnan(rest.per_week)) {
        draft_note(job->out,
                   "Warehouses and other products count at what they have cost since %s: %s a "
                   "month, against %s over the whole period.",
                   format_day(rest.first_day).text,
                   format_usd(rest.per_week * WEEKS_PER_MONTH).text,
                   format_usd(job->rest.usd / job->months).text);
    }
    const double usd =
        (job->left[LEFT_IN].usd - job->changed.usd) / job->months + job->changed_to_usd + other_usd;
    const double recent_usd = weeks_mean(&job->all.weekly_usd, RECENT_WEEKS) * WEEKS_PER_MONTH;
    const double last_usd = job->all.weekly_usd.amounts[0] * WEEKS_PER_MONTH;
    if (job->all.weekly_usd.count > RECENT_WEEKS &&
        (usd < fmin(recent_usd, last_usd) * (1 - NOTABLE_SHARE) ||
         usd > fmax(recent_usd, last_usd) * (1 + NOTABLE_SHARE))) {
        draft_note(job->out,
                   "The last four weeks ran at %s a month, and the scenario has %s; give a later "
                   "--since if they are the better guide.",
                   format_usd(recent_usd).text, format_usd(usd).text);
    }
}

bool conversion_write_coverage(conversion *job, tco_error *err)
{
    const account *billed = &job->billed;
    draft *out = job->out;
    usage_totals totals;
    const bool ok = totals_find(&totals, billed) || fail_memory(err);
    const double usd = job->all.usd - job->left[LEFT_STOPPED].usd;
    const double covered_usd = job->left[LEFT_IN].usd;
    const double other_usd = usd - covered_usd > 1e-9 * usd ? usd - covered_usd : 0;
    const pace rest = pace_find(&job->rest.weekly_usd);
    const double monthly_usd =
        isnan(rest.per_week)
            ? other_usd / job->months
            : fmax(other_usd - job->rest.usd, 0) / job->months + rest.per_week * WEEKS_PER_MONTH;
    draft_amount(out, WHOLE_SCENARIO, KEY_PLAN_OTHER_SPEND, monthly_usd);
    draft_note(out,
               "From %s of usage, %s to %s. The workloads cover %s of the Databricks spend at the "
               "latest list prices; the rest, %s a month, is in %s.",
               format_count(job->months * HOURS_PER_MONTH / 24, "day").text,
               format_day(billed->period.days.first).text,
               format_day(billed->period.days.last).text,
               format_percent(usd > 0 ? 1 - other_usd / usd : 1).text, format_usd(monthly_usd).text,
               fields[KEY_PLAN_OTHER_SPEND].path);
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
    remark_pace(job, rest, monthly_usd);
    remark_left_out(job);
    for (size_t i = 0; ok && i < totals.unpriced.count; i++) {
        const named_quantity *each = &totals.unpriced.items[i];
        draft_remark(out, "%s %s of %s has no price, and is in no total.",
                     format_number(atto_double(each->quantity), 6).text, each->unit, each->name);
    }
    totals_free(&totals);
    return ok;
}
