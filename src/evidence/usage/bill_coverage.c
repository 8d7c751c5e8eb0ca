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
    if (job->suspect.count > 0) {
        draft_note(job->out,
                   "For %s, a start, a stop or a new schedule is too recent to tell from a holiday "
                   "or a backfill, so the average counts: %s a month in DBUs. "
                   "If it lasts it is %s; then set runs_per_month (%s).",
                   format_count((double)job->suspect.count, "workload").text,
                   format_usd(job->suspect.usd / job->months).text,
                   format_usd(job->suspect_to_usd).text, buffer_text(&job->suspect.names));
    }
    if (job->silent.count > 0) {
        draft_note(job->out,
                   "%s without a run in the last five weeks may not come again; remove such work, "
                   "which counts at %s a month in DBUs (%s).",
                   format_count((double)job->silent.count, "workload").text,
                   format_usd(job->silent.usd / job->months).text, buffer_text(&job->silent.names));
    }
    if (job->unsettled.count > 0) {
        draft_note(job->out,
                   "For %s, the runs on another option do not settle which costs less; measure "
                   "more before you trust that comparison (%s).",
                   format_count((double)job->unsettled.count, "workload").text,
                   buffer_text(&job->unsettled.names));
    }
    if (job->is_what_if) {
        draft_note(
            job->out,
            "The bill is for another region or tier, so the workloads' prices differ from its.");
    }
}

/* The other spend of a month to come. */
typedef struct {
    double usd;
    pace rest;
    double replaced_usd; /* of the work that stopped */
    double total_usd;    /* with the workloads */
} outlook;

/* Clusters and jobs come and go, and the young ones count only at their average. So what stopped is
 * taken off only as far as the account's last weeks show that nothing took its place. */
static outlook look_ahead(const conversion *job, double other_usd)
{
    outlook ahead = {other_usd / job->months, pace_find(&job->rest.weekly_usd), 0, 0};
    if (pace_holds(ahead.rest)) {
        ahead.usd = fmax(other_usd - job->rest.usd, 0) / job->months +
                    ahead.rest.per_week * WEEKS_PER_MONTH;
    }

    const double known_usd =
        (job->left[LEFT_IN].usd - job->changed.usd) / job->months + job->changed_to_usd + ahead.usd;
    const double since_usd =
        weeks_mean(&job->all.weekly_usd, job->weeks_since_stop) * WEEKS_PER_MONTH;
    const double gap_usd = since_usd - known_usd > 0.01 * known_usd ? since_usd - known_usd : 0;
    ahead.replaced_usd = fmin(gap_usd, job->left[LEFT_STOPPED].usd / job->months);
    ahead.usd += ahead.replaced_usd;
    ahead.total_usd = known_usd + ahead.replaced_usd;
    return ahead;
}

static void remark_outlook(const conversion *job, const outlook *ahead)
{
    static const double NOTABLE_SHARE = 0.15;
    const tally *stopped = &job->left[LEFT_STOPPED];
    const week_sums *weeks = &job->all.weekly_usd;
    if (stopped->count > 0) {
        draft_note(job->out, "%s stopped, which takes off %s a month in DBUs (%s).",
                   format_count((double)stopped->count, "workload").text,
                   format_usd(stopped->usd / job->months).text, buffer_text(&stopped->names));
    }
    if (ahead->replaced_usd > 0) {
        draft_note(job->out,
                   "The last weeks show that other work took its place, so the other spend has %s "
                   "a month for that.",
                   format_usd(ahead->replaced_usd).text);
    }
    if (!isnan(ahead->rest.per_week)) {
        draft_note(job->out,
                   "Warehouses and other products have lately cost %s a month, against %s over the "
                   "whole period, and count at the %s.",
                   format_usd(ahead->rest.per_week * WEEKS_PER_MONTH).text,
                   format_usd(job->rest.usd / job->months).text,
                   ahead->rest.has_lasted ? "first" : "second, as that has not lasted four weeks");
    }
    /* Growth that is no step is in no workload's own history. */
    const double recent_usd = weeks_mean(weeks, LASTING_WEEKS) * WEEKS_PER_MONTH;
    const double last_usd = weeks->amounts[0] * WEEKS_PER_MONTH;
    if (weeks->count > LASTING_WEEKS &&
        (ahead->total_usd < fmin(recent_usd, last_usd) * (1 - NOTABLE_SHARE) ||
         ahead->total_usd > fmax(recent_usd, last_usd) * (1 + NOTABLE_SHARE))) {
        draft_note(job->out,
                   "The last four weeks ran at %s a month, and the scenario has %s; give a later "
                   "--since if they are the better guide.",
                   format_usd(recent_usd).text, format_usd(ahead->total_usd).text);
    }
    if (weeks->count < LASTING_WEEKS + EARLIER_WEEKS) {
        const bool has_days = job->billed.request.days.first != ALL_DAYS.first &&
                              job->billed.request.days.last != ALL_DAYS.last;
        draft_remark(
            job->out, "In under seven weeks, work that began or stopped counts at its average.%s",
            has_days ? ""
                     : " Give --since and --until if the export covers idle days at either end.");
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
    const outlook ahead = look_ahead(job, other_usd);
    draft_amount(out, WHOLE_SCENARIO, KEY_PLAN_OTHER_SPEND, ahead.usd);
    draft_note(out,
               "From %s of usage, %s to %s. The workloads cover %s of the Databricks spend at the "
               "latest list prices; the rest, %s a month, is in %s.",
               format_count(job->months * HOURS_PER_MONTH / 24, "day").text,
               format_day(billed->period.days.first).text,
               format_day(billed->period.days.last).text,
               format_percent(usd > 0 ? 1 - other_usd / usd : 1).text, format_usd(ahead.usd).text,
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
    remark_outlook(job, &ahead);
    remark_left_out(job);
    for (size_t i = 0; ok && i < totals.unpriced.count; i++) {
        const named_quantity *each = &totals.unpriced.items[i];
        draft_remark(out, "%s %s of %s has no price, and is in no total.",
                     format_number(atto_double(each->quantity), 6).text, each->unit, each->name);
    }
    totals_free(&totals);
    return ok;
}
