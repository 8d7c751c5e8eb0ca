/* What the report says of a size, of Photon, and of its own limits. */
#include "base/text.h"
#include "report/waste/sections.h"

/* A saving below this share is within what the replay and the start-up can be off by. */
#define SLIGHT_SAVING 0.05

static short_text format_size(double workers)
{
    return workers > 0 ? format_count(workers, "worker") : (short_text){"a single node"};
}

/* NULL where none is recommended. */
static const replayed_size *best_size(const size_advice *advice)
{
    for (size_t i = 0; i < advice->count; i++) {
        if (advice->sizes[i].workers == advice->best_workers) {
            return &advice->sizes[i];
        }
    }
    return NULL;
}

void say_advice(page *to, const application *app, double sla_hours)
{
    const size_advice *advice = &app->sizing;
    const replayed_size *best = best_size(advice);
    page_say(
        to, STYLE_FAINT,
        "At the size that ran, %s%s, the replay came out %s%% too %s. All runtimes are corrected "
        "by that.",
        app_ran_below_peak(app) ? "scaling up to " : "", format_size(advice->ran_workers).text,
        format_fixed(fabs(advice->error) * 100, 1).text, advice->error < 0 ? "fast" : "slow");
    if (best == NULL) {
        page_say(to, STYLE_PLAIN, "No size is recommended: %s.", advice->withheld);
        return;
    }

    buffer *text = page_scratch(to);
    buffer_puts(text, "The cheapest size");
    if (!isnan(sla_hours)) {
        buffer_printf(text, " that meets the SLA of %s", format_duration(sla_hours).text);
    }
    const bool as_it_ran = best->workers == advice->ran_workers && !app_ran_below_peak(app);
    buffer_printf(text, " is %s%s", as_it_ran ? "the one that ran, " : "",
                  format_size(best->workers).text);
    if (!as_it_ran) {
        buffer_printf(text, ": %s", format_ms(best->runtime_ms).text);
    }
    if (!as_it_ran && !isnan(best->usd)) {
        buffer_printf(text, " for %s, against this run's %s", format_usd(best->usd).text,
                      format_usd(app->cost.usd).text);
    }
    buffer_puts(text, isnan(sla_hours) ? ". Give --sla to limit the runtime." : ".");
    if (!as_it_ran && best->usd < app->cost.usd &&
        best->usd > (1 - SLIGHT_SAVING) * app->cost.usd) {
        buffer_printf(text, " That saves under %s, which is too little to count on.",
                      format_percent(SLIGHT_SAVING).text);
    }
    if (best->workers < advice->ran_workers) {
        buffer_puts(
            text,
            " Fewer workers have less memory, which the replay does not know, so try it once.");
    }
    page_paragraph(to, STYLE_PLAIN, buffer_text(text));
}

void say_fleet_advice(page *to, const app_fleet *fleet, double sla_hours)
{
    double resized = 0;
    double today_usd = 0;
    double resized_usd = 0;
    for (size_t i = 0; i < fleet->apps.count; i++) {
        const application *app = fleet->apps.items[i];
        const replayed_size *best = best_size(&app->sizing);
        if (best != NULL && best->workers != app->sizing.ran_workers && best->usd < app->cost.usd) {
            resized++;
            today_usd += app->cost.usd;
            resized_usd += best->usd;
        }
    }
    if (resized > 0) {
        page_say(to, STYLE_PLAIN,
                 "On another size%s, %s would cost %s in place of %s. The CSV has each one's "
                 "best_workers.",
                 isnan(sla_hours) ? ", however slow" : " that meets the SLA",
                 format_count(resized, "application").text, format_usd(resized_usd).text,
                 format_usd(today_usd).text);
    }
}

void say_photon(page *to, const application *app)
{
    const photon_outlook *outlook = &app->photon;
    if (outlook->ran) {
        page_say(to, STYLE_PLAIN,
                 outlook->logged ? "Photon ran %s of the task time, as logged."
                                 : "Stages with Photon operators took %s of the task time; the log "
                                   "has no finer measure.",
                 format_percent(outlook->share).text);
        return;
    }
    buffer *text = page_scratch(to);
    buffer_printf(text,
                  "Photon could take an estimated %s of the task time, which is %s of the runtime.",
                  format_percent(outlook->share).text, format_percent(outlook->runtime_share).text);
    if (!isnan(outlook->break_even)) {
        buffer_printf(text, " On Databricks an hour with it costs %sx as much, so ",
                      format_fixed(outlook->cost_ratio, 2).text);
    }
    if (isinf(outlook->break_even)) {
        buffer_puts(text, "no speed-up of that share can break even.");
    } else if (!isnan(outlook->break_even)) {
        buffer_printf(text, "that share must run %sx as fast to break even.",
                      format_fixed(outlook->break_even, 2).text);
    }
    page_paragraph(to, STYLE_PLAIN, buffer_text(text));
}

static void note_application(page *to, const application *app)
{
    for (size_t i = 0; i < app->caveat_count; i++) {
        page_caution(to, "%s", app->caveats[i]);
    }
    if (app->cost.unpriced != NULL) {
        page_caution(to, "No dollars: %s.", app->cost.unpriced);
    }
    if (reads_are_far_apart(app->sums[SUM_INPUT], app->sums[SUM_FILES_READ])) {
        page_note(to, "Tasks read %s, from files of %s. A price for each GiB may go by either.",
                  format_bytes(app->sums[SUM_INPUT]).text,
                  format_bytes(app->sums[SUM_FILES_READ]).text);
    }
}

static void note_fleet(page *to, const app_fleet *fleet, const fleet_totals *totals)
{
    size_t partial = 0;
    size_t doubtful = 0;
    size_t without_fee = 0;
    size_t by_executors = 0;
    size_t failed = 0;
    size_t sharing = 0;
    for (size_t i = 0; i < fleet->apps.count; i++) {
        partial += fleet->apps.items[i]->partial;
        doubtful += fleet->apps.items[i]->lacks_events;
        failed += fleet->apps.items[i]->failed;
        sharing += fleet->apps.items[i]->cost.shares_hosts;
        without_fee += fleet->apps.items[i]->cost.lacks_fee;
        by_executors += fleet->apps.items[i]->cost.by_executors;
    }
    if (partial > 0) {
        page_caution(to, "Partial: %s live, cut short or compacted, so the totals are too low.",
                     format_count((double)partial, "log").text);
    }
    if (failed > 0) {
        page_caution(to, "%s ended in a failure.", format_count((double)failed, "run").text);
    }
    if (sharing > 0) {
        page_caution(to, "%s held the same hosts at once, and share their cost.",
                     format_count((double)sharing, "application").text);
    }
    if (without_fee > 0) {
        page_caution(to, "For %s the platform's fee is not known, so only machines are counted.",
                     format_count((double)without_fee, "application").text);
    }
    if (by_executors > 0) {
        page_caution(to,
                     "For %s a worker is priced only while it held an executor; machines that were "
                     "kept cost more.",
                     format_count((double)by_executors, "application").text);
    }
    if (doubtful > 0) {
        page_caution(to, "Spark dropped events in %s, so some time that looks free was work.",
                     format_count((double)doubtful, "log").text);
    }
    if (totals->priced < fleet->apps.count) {
        const application *first = fleet->apps.items[totals->priced];
        page_caution(to, "No dollars for %s, such as %s: %s.",
                     format_count((double)(fleet->apps.count - totals->priced), "application").text,
                     first->name,
                     first->cost.unpriced != NULL ? first->cost.unpriced
                                                  : "its log names no executors");
    }
}

static void note_dollars(page *to, const waste_view *view, const fleet_totals *totals)
{
    size_t foreign = 0;
    double databricks_usd = 0;
    double databricks_waste_usd = 0;
    bool spot = false;
    for (size_t i = 0; i < totals->priced; i++) {
        const application *app = view->fleet->apps.items[i];
        if (app->cost.option != OPTION_CLASSIC && app->cost.option != OPTION_PHOTON) {
            foreign++;
            databricks_usd += app_databricks_usd(app);
            databricks_waste_usd += app_databricks_waste_usd(app);
        }
        spot = spot || app_spot_share(app) > 0;
    }
    buffer *text = page_scratch(to);
    buffer_puts(text, "Dollars are on-demand machines, the driver included, and ");
    if (foreign < totals->priced) {
        buffer_printf(text, "%s-tier DBUs", tier_names[view->request->tier]);
    }
    if (foreign < totals->priced && view->request->dbu_discount > 0) {
        buffer_printf(text, " at %s off", format_percent(view->request->dbu_discount).text);
    }
    if (foreign > 0) {
        buffer_printf(text, "%sany platform's fee", foreign < totals->priced ? " or " : "");
    }
    buffer_puts(text, ", spread evenly over core time. Not counted: start-up, time after the "
                      "log's end, disks.");
    buffer_puts(text, spot ? " The log shows spot workers, which cost less." : "");
    page_bullet(to, buffer_text(text));
    if (view->request->option != OPTION_NONE) {
        page_caution(to, "All is priced on %s, as if it took as long there.",
                     option_ids[view->request->option]);
    } else if (foreign > 0 && !isnan(databricks_usd)) {
        page_note(to,
                  "What ran outside Databricks would cost %s there, with DBUs, and waste %s, if it "
                  "took as long; see --option classic.",
                  format_usd(databricks_usd).text,
                  format_usd_like(databricks_waste_usd, databricks_usd).text);
    }
}

void write_waste_notes(page *to, const waste_view *view, const fleet_totals *totals)
{
    const app_fleet *fleet = view->fleet;
    if (fleet->faults.count > 0) {
        page_note(to, "Left out: %s that could not be read.",
                  format_count((double)fleet->faults.count, "log").text);
    }
    if (fleet->copies > 0) {
        page_caution(to, "Left out: %s whose application is already counted.",
                     format_count((double)fleet->copies, "log").text);
    }
    if (fleet->apps.count == 1) {
        note_application(to, fleet->apps.items[0]);
    } else {
        note_fleet(to, fleet, totals);
    }
    if (totals->core_ms[PART_SPILL] > 0) {
        page_caution(to,
                     "Spill is an estimate: its bytes, written and read at an assumed %d MiB/s.",
                     SPILL_MIB_PER_SECOND);
    }
    if (totals->priced > 0) {
        note_dollars(to, view, totals);
    }
}
