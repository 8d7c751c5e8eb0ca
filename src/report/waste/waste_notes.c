/* The warnings and notes of the waste report. */
#include "catalog/price_age.h"
#include "report/waste/sections.h"

/* These shift a figure by a little. Any other may bear on all that its application cost. */
static bool is_minor(app_warning_code code)
{
    return code == WARNING_NO_END || code == WARNING_UNFINISHED_TASKS ||
           code == WARNING_SHARED_HOSTS;
}

/* The applications that have one warning. */
typedef struct {
    const application *first; /* the most wasteful */
    buffer text;              /* as worded for that one */
    size_t count;
    bool is_worded_alike;
    double usd; /* NaN if one of them has no price */
} warned_apps;

static warned_apps find_warned(document *doc, const waste_totals *totals, app_warning_code code)
{
    warned_apps warned = {.is_worded_alike = true};
    for (size_t i = 0; i < totals->app_count; i++) {
        const application *app = totals->apps[i];
        const app_warning *found = app_warning_find(app, code);
        if (found == NULL) {
            continue;
        }
        if (warned.count++ == 0) {
            warned.first = app;
            app_warning_write(doc->shown_in, app, found, &warned.text);
        } else if (warned.is_worded_alike) {
            buffer *own = document_scratch(doc);
            app_warning_write(doc->shown_in, app, found, own);
            warned.is_worded_alike = strcmp(buffer_text(own), buffer_text(&warned.text)) == 0;
        }
        warned.usd += app->cost.usd;
    }
    (void)document_check(doc, !warned.text.failed);
    return warned;
}

static void warn_of(document *doc, const waste_totals *totals, app_warning_code code)
{
    warned_apps warned = find_warned(doc, totals, code);
    if (warned.first == NULL) {
        return;
    }
    const double others = (double)(warned.count - 1);
    buffer *text = document_scratch(doc);
    if (warned.count == totals->app_count && warned.is_worded_alike) {
        const bool is_about_a_run = code != WARNING_NO_END && code != WARNING_UNPRICED;
        buffer_printf(text, "%s%s", others > 0 && is_about_a_run ? "Every run: " : "",
                      buffer_text(&warned.text));
    } else {
        buffer_printf(text, "%s: %s", warned.first->name, buffer_text(&warned.text));
        if (others > 0) {
            buffer_printf(text, " The same goes for %s.", format_count(others, "other run").text);
        }
        if (!is_minor(code) && warned.usd > 0 && warned.count < totals->app_count) {
            buffer_printf(text, " %s %s of the total.", others > 0 ? "They make up" : "It makes up",
                          waste_format_usd(doc->shown_in, warned.usd).text);
        }
    }
    const double at_stake_usd = isnan(warned.usd) ? INFINITY : warned.usd;
    document_warning(doc, app_warning_codes[code], is_minor(code) ? NAN : at_stake_usd, "%s",
                     buffer_text(text));
    buffer_free(&warned.text);
}

static void warn_of_spill(document *doc, const waste_totals *totals)
{
    const double usd = totals->usd[PART_SPILL];
    buffer *amount = document_scratch(doc);
    if (usd > 0) {
        buffer_printf(amount, "%s of ", waste_format_usd(doc->shown_in, usd).text);
    }
    document_warning(doc, "estimated-spill", usd,
                     "The %sspill is an estimate, as Spark does not time it. It assumes that disks "
                     "move %d MiB a second.",
                     buffer_text(amount), SPILL_MIB_PER_SECOND);
}

static bool is_priced_on_databricks(const application *app)
{
    return app->cost.option == OPTION_CLASSIC || app->cost.option == OPTION_PHOTON;
}

static void note_dbu_prices(document *doc, const log_request *request, const retired_tier *retired)
{
    const discount_set negotiated = discounts_with_negotiated(request->prices);
    buffer *text = document_scratch(doc);
    buffer_printf(text, "DBUs are at the %s tier's prices",
                  tier_labels[retired != NULL ? retired->successor : request->tier]);
    if (request->dbu_discount > 0) {
        buffer_printf(text, ", less %s%s", format_percent(request->dbu_discount).text,
                      (negotiated & discount_bit(KEY_DISCOUNT_DBU)) != 0
                          ? " where the price is not a negotiated one"
                          : "");
    }
    document_note(doc, "%s.", buffer_text(text));
}

static void note_dollars(document *doc, const waste_totals *totals)
{
    const log_request *request = &totals->view->request;
    const retired_tier *retired = NULL;
    size_t elsewhere = 0;
    double databricks_usd = 0;
    double databricks_waste_usd = 0;
    for (size_t i = 0; i < totals->priced_count; i++) {
        const application *app = totals->apps[i];
        retired = retired != NULL ? retired : catalog_retired_tier(app->cost.cloud, request->tier);
        if (!is_priced_on_databricks(app)) {
            elsewhere++;
            databricks_usd += app_databricks_usd(app);
            databricks_waste_usd += app_databricks_waste_usd(app);
        }
    }
    document_note(doc,
                  "Costs are on-demand machines, including the driver, plus %s. Start-up and disks "
                  "are not counted.",
                  elsewhere == 0 ? "DBUs" : "any fee of the platform");
    if (elsewhere < totals->priced_count) {
        note_dbu_prices(doc, request, retired);
    }
    if (retired != NULL) {
        buffer *text = document_scratch(doc);
        retired_tier_describe(retired, text);
        document_warning(doc, RETIRED_TIER_CODE, NAN, "%s", buffer_text(text));
    }
    if (request->option != OPTION_NONE) {
        document_warning(doc, "runtime-carried-over", INFINITY,
                         "Everything is priced as %s, as if it took the same time there.",
                         option_labels[request->option]);
    } else if (elsewhere > 0 && !isnan(databricks_usd)) {
        document_note(doc,
                      "On Databricks, the work that ran elsewhere would cost %s and waste %s, if "
                      "it took the same time. Add --option classic to price it so.",
                      waste_format_usd(doc->shown_in, databricks_usd).text,
                      waste_format_usd(doc->shown_in, databricks_waste_usd).text);
    }
}

static void note_one_app(document *doc, const application *app)
{
    const size_advice *advice = &app->sizing;
    if (waste_sizes_are_evidence(app)) {
        document_note(doc,
                      "Other sizes are simulated from this run's tasks, with no test of memory. "
                      "Their ranges allow for %s of warm-up and an error of %s.",
                      format_ms(advice->first_task_ms + advice->cold_task_ms).text,
                      format_percent(REPLAY_TOLERANCE + fabs(advice->error)).text);
    }
    if (app_reads_are_far_apart(app->sums[SUM_INPUT], app->sums[SUM_FILES_READ])) {
        document_note(doc,
                      "Tasks read %s from files that hold %s. A vendor that bills by the GiB may "
                      "count either.",
                      format_bytes(app->sums[SUM_INPUT]).text,
                      format_bytes(app->sums[SUM_FILES_READ]).text);
    }
}

/* A run counts whole where any of its prices is old. */
static void warn_of_old_prices(document *doc, const waste_totals *totals)
{
    const int32_t today = catalog_today(totals->view->request.prices);
    const price *oldest = NULL;
    double old_usd = 0;
    double total_usd = 0;
    for (size_t i = 0; i < totals->app_count; i++) {
        const app_cost *cost = &totals->apps[i]->cost;
        bool is_old = false;
        for (size_t k = 0; cost->unpriced == NULL && k < cost->price_count; k++) {
            if (price_is_old(&cost->prices_used[k], today)) {
                is_old = true;
                oldest = price_older(oldest, &cost->prices_used[k]);
            }
        }
        old_usd += is_old ? cost->usd : 0;
        total_usd += cost->unpriced == NULL ? cost->usd : 0;
    }
    if (old_prices_matter(old_usd, total_usd)) {
        buffer *text = document_scratch(doc);
        old_price_describe(oldest, text);
        document_warning(doc, OLD_PRICE_CODE, NAN, "%s", buffer_text(text));
    }
}

void waste_add_notes(document *doc, const waste_totals *totals)
{
    const log_set *logs = &totals->view->logs;
    for (size_t i = 0; i < logs->faults.count; i++) {
        document_warning(doc, "unreadable-log", INFINITY, "A log was left out. %s.",
                         logs->faults.items[i]);
    }
    if (logs->duplicates > 0) {
        document_warning(doc, "duplicate-log", NAN, "%s %s left out, so that each run counts once.",
                         format_count((double)logs->duplicates, "duplicate log").text,
                         logs->duplicates == 1 ? "was" : "were");
    }
    /* Among warnings of unknown size, the lack of a price must not be crowded out. */
    warn_of(doc, totals, WARNING_UNPRICED);
    for (app_warning_code code = 0; code < WARNING_COUNT; code++) {
        if (code != WARNING_UNPRICED) {
            warn_of(doc, totals, code);
        }
    }
    waste_add_year_notes(doc, totals);
    if (totals->core_ms[PART_SPILL] > 0) {
        warn_of_spill(doc, totals);
    }
    if (totals->whole_core_ms > 0) {
        document_note(doc, "Waste is the share of core time that did no useful work. Core time is "
                           "the workers' processor cores times how long they were held.");
        document_note(doc, "Not all of the waste can be saved, as no run keeps every core busy.");
    }
    if (totals->priced_count > 0) {
        note_dollars(doc, totals);
    }
    if (totals->app_count == 1) {
        note_one_app(doc, totals->apps[0]);
    }
    warn_of_old_prices(doc, totals);
}
