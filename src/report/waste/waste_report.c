/* The answer, the order of the sections, and the next steps. */
#include <assert.h>
#include <stdio.h>

#include "io/key_set.h"
#include "report/waste/sections.h"

/* From this total up, the first sentence has no cents. */
#define ROUNDED_FROM_USD 100

short_text waste_format_usd(const currency *shown_in, double usd)
{
    short_text small;
    (void)snprintf(small.text, sizeof small.text, "%.8s%.50s", format_currency_sign(shown_in).text,
                   format_number(currency_amount(shown_in, usd), 2).text);
    return usd > 0 && usd < 0.095 ? small : format_money(shown_in, usd);
}

short_text waste_format_core_time(double core_ms)
{
    short_text hours;
    (void)snprintf(hours.text, sizeof hours.text, "%.60sh",
                   format_fixed(core_ms / MS_PER_HOUR, 0).text);
    return core_ms >= 100.0 * MS_PER_HOUR ? hours : format_ms(core_ms);
}

static void add_dollars(waste_totals *totals, const application *app)
{
    for (size_t part = 0; part < PART_COUNT; part++) {
        totals->usd[part] += app_usd_of(app, (double)app->parts[part]);
    }
    totals->whole_usd += app->cost.usd;
    totals->databricks_usd += app_databricks_usd(app);
    totals->databricks_waste_usd += app_databricks_waste_usd(app);
    totals->priced_count++;
}

static void add_up(document *doc, waste_totals *totals)
{
    key_set names = {0};
    for (size_t i = 0; i < totals->app_count; i++) {
        const application *app = totals->apps[i];
        for (size_t part = 0; part < PART_COUNT; part++) {
            totals->core_ms[part] += (double)app->parts[part];
        }
        totals->whole_core_ms += (double)app->whole_core_ms;
        if (!isnan(app_usd_of(app, 0))) {
            assert(totals->priced_count == i);
            add_dollars(totals, app);
        }
        (void)document_check(doc, key_add(&names, app->name, strlen(app->name)) != NO_KEY);
    }
    totals->name_count = key_count(&names);
    key_set_free(&names);
    if (totals->priced_count == 0) {
        totals->whole_usd = totals->databricks_usd = totals->databricks_waste_usd = NAN;
        for (size_t part = 0; part < PART_COUNT; part++) {
            totals->usd[part] = NAN;
        }
    }
    totals->waste_usd = totals->whole_usd - totals->usd[PART_USEFUL];
}

/* Of dollars where there are any, and else of core time. */
static double wasted_share(const waste_totals *totals)
{
    return totals->whole_usd > 0 ? totals->waste_usd / totals->whole_usd
                                 : 1 - totals->core_ms[PART_USEFUL] / totals->whole_core_ms;
}

static void write_headline(const currency *shown_in, buffer *out, const waste_totals *totals)
{
    const double waste_usd = fmax(totals->waste_usd, 0);
    const short_text share = format_percent(fmax(wasted_share(totals), 0));
    if (totals->whole_core_ms == 0) {
        buffer_puts(out, "No cluster time was logged, so there is no waste to measure.");
    } else if (totals->whole_usd >= ROUNDED_FROM_USD) {
        buffer_printf(out, "%s of %s (%s) was wasted.",
                      format_money_like(shown_in, waste_usd, INFINITY).text,
                      format_money_like(shown_in, totals->whole_usd, INFINITY).text, share.text);
    } else if (totals->whole_usd > 0) {
        buffer_printf(out, "%s of %s (%s) was wasted.", waste_format_usd(shown_in, waste_usd).text,
                      waste_format_usd(shown_in, totals->whole_usd).text, share.text);
    } else {
        buffer_printf(out, "%s of the cluster time was wasted.", share.text);
    }
}

static void write_coverage(buffer *out, const waste_totals *totals)
{
    const double count = (double)totals->app_count;
    if (totals->app_count == 1) {
        buffer_printf(out, " That covers %sone run of %s.",
                      totals->apps[0]->partial ? "part of " : "", totals->apps[0]->name);
    } else if (totals->whole_usd > 0 && totals->priced_count < totals->app_count) {
        buffer_printf(out, " That covers only %s of the %s, as the rest have no price.",
                      format_number((double)totals->priced_count, 4).text,
                      format_count(count, "run").text);
    } else if (totals->name_count == totals->app_count) {
        buffer_printf(out, " That covers one run of each of %s.",
                      format_count(count, "application").text);
    } else {
        buffer_printf(out, " That covers %s of %s.", format_count(count, "run").text,
                      format_count((double)totals->name_count, "application").text);
    }
}

static void write_subject_of_one(buffer *out, const application *app)
{
    const bool is_average = app->workers != floor(app->workers) || app_ran_below_peak(app);
    buffer_printf(out, "%s %.16s UTC: %s", app->is_excerpt ? "Part of a run, from" : "Run of",
                  format_time(app->start_ms).text, format_ms(app->sums[SUM_DURATION]).text);
    if (app->single_node) {
        buffer_puts(out, " on a single node");
    } else if (app->workers > 0) {
        buffer_printf(out, " on %s%s", is_average ? "an average of " : "",
                      format_count(round(app->workers * 100) / 100, "worker").text);
    }
    if (app->cost.instance != NULL) {
        buffer_printf(out, " of type %s", app->cost.instance);
        if (app->cost.driver != NULL) {
            buffer_printf(out, " with the driver on %s", app->cost.driver);
        }
        buffer_printf(out, ", priced as %s%s in %s", option_labels[app->cost.option],
                      app->cost.all_purpose ? " on an all-purpose cluster" : "", app->cost.region);
    }
}

static void write_subject_of_many(buffer *out, const waste_totals *totals)
{
    int64_t first_ms = INT64_MAX;
    int64_t last_ms = 0;
    for (size_t i = 0; i < totals->app_count; i++) {
        first_ms = min_int64(first_ms, totals->apps[i]->start_ms);
        last_ms = max_int64(last_ms, totals->apps[i]->start_ms);
    }
    const bool is_one_day = first_ms / MS_PER_DAY == last_ms / MS_PER_DAY;
    buffer_printf(out, "Spark runs %s %.10s", is_one_day ? "of" : "from",
                  format_time(first_ms).text);
    if (!is_one_day) {
        buffer_printf(out, " to %.10s", format_time(last_ms).text);
    }
    buffer_puts(out, totals->is_by_year ? ", by job, the most wasteful in a year first"
                                        : ", the most wasteful first");
}

static void add_facts(document *doc, const waste_totals *totals)
{
    const log_set *logs = &totals->view->logs;
    const bool is_one = totals->app_count == 1;
    const doc_fact facts[] = {
        {"applications", is_one ? NULL : "Runs", UNIT_NUMBER, (double)totals->app_count, NULL},
        {"priced", NULL, UNIT_NUMBER, (double)totals->priced_count, NULL},
        {"bad_logs", NULL, UNIT_NUMBER, (double)logs->faults.count, NULL},
        {"copies", NULL, UNIT_NUMBER, (double)logs->duplicates, NULL},
        {NULL, "Runtime", UNIT_MILLISECONDS, is_one ? totals->apps[0]->sums[SUM_DURATION] : NAN,
         NULL},
        {"whole_core_ms", totals->priced_count == 0 ? "Core time" : NULL, UNIT_MILLISECONDS,
         totals->whole_core_ms, NULL},
        {"total_usd", is_one ? "Cost of this run" : "Cost of these runs", UNIT_USD,
         totals->whole_usd, NULL},
        {"waste_usd", "Wasted", UNIT_USD, totals->waste_usd, NULL},
        {NULL, "Share wasted", UNIT_SHARE, wasted_share(totals), NULL},
        {"databricks_usd", NULL, UNIT_USD, totals->databricks_usd, NULL},
        {"databricks_waste_usd", NULL, UNIT_USD, totals->databricks_waste_usd, NULL}};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        document_fact(doc, facts[i]);
    }
}

static void add_photon(document *doc, const application *app, visibility shown)
{
    const photon_estimate *photon = &app->photon;
    if (photon->ran) {
        document_paragraph(doc, shown, "%s %s of the tasks' time.",
                           photon->logged ? "Photon ran" : "Stages that used Photon took",
                           format_percent(photon->share).text);
        return;
    }
    if (photon->runtime_share == 0) {
        document_paragraph(doc, shown, "The log shows no work that Photon could speed up.");
        return;
    }
    buffer *text = document_scratch(doc);
    buffer_printf(text, "Photon could speed up an estimated %s of the runtime.",
                  format_percent(photon->runtime_share).text);
    if (!isnan(photon->break_even)) {
        buffer_printf(text, " On Databricks it costs %s times as much an hour. ",
                      format_fixed(photon->cost_ratio, 2).text);
    }
    if (isinf(photon->break_even)) {
        buffer_puts(text, "On that estimate, no speed-up would pay for it.");
    } else if (!isnan(photon->break_even)) {
        buffer_printf(text, "It pays for itself if that part runs %s times as fast.",
                      format_fixed(photon->break_even, 2).text);
    }
    document_paragraph(doc, shown, "%s", buffer_text(text));
}

/* The same command again, with `more`. */
static void add_step(document *doc, const waste_view *view, const char *purpose, const char *more)
{
    buffer *words = document_scratch(doc);
    buffer_printf(words, "%s %s", view->flag_words, more);
    document_step(doc, purpose, "waste", words->failed ? "" : words->data + 1);
}

/* The example is the runtime, rounded up to minutes or to hours. */
static void add_sla_step(document *doc, const waste_totals *totals)
{
    const double minutes = ceil(totals->apps[0]->sums[SUM_DURATION] / MS_PER_HOUR * 60);
    short_text flag;
    (void)snprintf(flag.text, sizeof flag.text, "--sla %.0f%c",
                   minutes < 60 ? minutes : ceil(minutes / 60), minutes < 60 ? 'm' : 'h');
    add_step(doc, totals->view, "To compare cluster sizes under a time limit, or SLA", flag.text);
}

/* There is none where the log shares its zip or folder with another. */
static void add_step_to_app(document *doc, const waste_totals *totals, const application *app)
{
    for (size_t i = 0; i < totals->app_count; i++) {
        if (totals->apps[i] != app && strcmp(totals->apps[i]->operand, app->operand) == 0) {
            return;
        }
    }
    buffer *command = document_scratch(doc);
    buffer_printf(command, "%swaste ", doc->program);
    shell_write_word(app->operand, command);
    buffer_printf(command, "%s%s", totals->view->pricing_words, totals->view->flag_words);
    const char *purpose = arena_printf(&doc->memory, "To see %s in detail", app->name);
    if (document_check(doc, purpose != NULL)) {
        document_step_as_typed(doc, purpose, buffer_text(command));
    }
}

static void add_steps(document *doc, const waste_totals *totals)
{
    for (size_t i = 0; i < totals->app_count; i++) {
        if (totals->apps[i]->operand == NULL) {
            return;
        }
    }
    if (totals->app_count > 1) {
        const application *first = waste_app_to_fix_first(totals);
        if (first != NULL) {
            add_step_to_app(doc, totals, first);
        }
        add_step(doc, totals->view, "For a workbook of every run, fix and size", "-o waste.xlsx");
    } else if (totals->whole_core_ms > 0) {
        if (isnan(totals->sla_ms) && totals->apps[0]->sizing.verdict < SIZE_REPLAY_IS_OFF) {
            add_sla_step(doc, totals);
        }
        add_step(doc, totals->view, "To print every fix and the worst stages", "--format markdown");
    }
}

/* The terminal gets one table: that of the sizes for whoever gives an SLA. */
static void report_one(document *doc, const waste_totals *totals)
{
    const application *app = totals->apps[0];
    const bool has_sizes = waste_sizes_are_evidence(app);
    const bool leads_with_sizes = has_sizes && !isnan(totals->sla_ms);
    write_subject_of_one(&doc->subject, app);
    if (leads_with_sizes) {
        waste_add_size_table(doc, totals, SHOWN_ALWAYS);
        waste_add_size_advice(doc, totals);
        waste_add_size_charts(doc, app);
    }
    waste_add_kind_chart(doc, totals);
    waste_add_kind_table(doc, totals, leads_with_sizes ? SHOWN_WITH_ROOM : SHOWN_ALWAYS);
    waste_add_first_fix(doc, totals);
    waste_add_finding_table(doc, totals);
    waste_add_stage_table(doc, totals);
    if (!leads_with_sizes) {
        waste_add_size_table(doc, totals, has_sizes ? SHOWN_WITH_ROOM : SHOWN_ON_SHEET);
        waste_add_size_advice(doc, totals);
        waste_add_size_charts(doc, app);
    }
    if (!isnan(app->photon.share)) {
        document_heading(doc, SHOWN_WITH_ROOM, "Photon");
        add_photon(doc, app, leads_with_sizes ? SHOWN_WITH_ROOM : SHOWN_ALWAYS);
    }
    waste_add_app_table(doc, totals);
    waste_add_job_table(doc, totals);
}

static void report_many(document *doc, const waste_totals *totals)
{
    write_subject_of_many(&doc->subject, totals);
    (totals->is_by_year ? waste_add_job_chart : waste_add_app_chart)(doc, totals);
    (totals->is_by_year ? waste_add_job_table : waste_add_app_table)(doc, totals);
    waste_add_first_fix(doc, totals);
    waste_add_resizing_of_many(doc, totals);
    (totals->is_by_year ? waste_add_app_table : waste_add_job_table)(doc, totals);
    waste_add_kind_table(doc, totals, SHOWN_WITH_ROOM);
    waste_add_finding_table(doc, totals);
    waste_add_stage_table(doc, totals);
    waste_add_size_table(doc, totals, SHOWN_ON_SHEET);
}

void waste_report(document *doc, const waste_view *view)
{
    assert(view->logs.apps.count > 0);
    waste_totals *totals = document_hold(doc, sizeof *totals, NULL);
    if (totals == NULL) {
        return;
    }
    *totals =
        (waste_totals){.view = view,
                       .apps = view->logs.apps.items,
                       .app_count = view->logs.apps.count,
                       .is_by_year = view->years.known_count > 0 && view->years.jobs.count > 1,
                       .sla_ms = log_request_sla_ms(&view->request)};
    add_up(doc, totals);
    write_headline(doc->shown_in, &doc->answer, totals);
    write_coverage(&doc->answer, totals);
    add_facts(doc, totals);
    waste_add_year(doc, totals);
    (totals->app_count == 1 ? report_one : report_many)(doc, totals);
    waste_add_price_table(doc, totals);
    add_steps(doc, totals);
    waste_add_notes(doc, totals);
}
