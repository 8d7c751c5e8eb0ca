/* Photon before and after. */
#include <assert.h>

#include "base/error.h"
#include "base/order.h"
#include "bill/query/photon.h"
#include "report/usage/usage_report.h"

typedef struct {
    const usage_report *report;
    photon_comparisons jobs;
} photon_findings;

static bool assumes_spot(const photon_findings *found)
{
    const account *billed = &found->report->billed;
    bool has_estimate = billed->store.cloud.rows == 0;
    for (size_t i = 0; i < found->jobs.count; i++) {
        has_estimate = has_estimate || found->jobs.items[i].has_estimate;
    }
    return has_estimate && !billed->request.spot_is_stated;
}

static const struct {
    const char *id;
    const char *advice[2]; /* for a job that is without Photon now, and with it; NULL if the same */
} verdicts[] = {[PHOTON_KEEP] = {"keep", {"Turn Photon on", "Keep Photon on"}},
                [PHOTON_TURN_OFF] = {"turn off", {"Leave Photon off", "Turn Photon off"}},
                [PHOTON_DEPENDS] = {"depends", {"It depends"}},
                [PHOTON_TOO_FEW] = {"too few runs to tell", {"Too few runs to tell"}},
                [PHOTON_SAME] = {"no real difference", {"No real difference"}},
                [PHOTON_FAILURES] = {"failed runs undo the gain", {"Look at the failures"}},
                [PHOTON_OTHER_WORK] = {"too unlike to compare", {"The runs differ too much"}},
                [PHOTON_UNPRICED] = {"a price is missing", {"A price is missing"}}};

static const struct {
    const char *id, *remark;
} comparisons[] = {
    [COMPARED_ALL] = {"all", ""},
    [COMPARED_AT_LATEST_SIZE] =
        {"at the latest size",
         " Its runs have a trend, so each is scaled to the size of the latest."},
    [COMPARED_NEAR_CHANGE] = {"near the change",
                              " Its runs changed over time, so only those near the switch count."},
    [COMPARED_SIDE_BY_SIDE] =
        {"side by side", " It runs both with and without Photon, perhaps for different work."},
    [COMPARED_RESCHEDULED] = {"other schedule", " Its schedule changed too."},
    [COMPARED_STREAM] = {"stream", " It looks like a stream, as its runs last for days."}};

static bool is_one_sided(chart_range usd)
{
    return usd.low > 0 || usd.high < 0;
}

/* Whether the runs would be enough to tell at some spot discount. */
static bool is_too_close(const photon_comparison *job)
{
    return job->verdict == PHOTON_TOO_FEW && !job->may_be_chance &&
           (is_one_sided((chart_range){job->all_in_usd.low, job->all_in_usd.high}) ||
            is_one_sided((chart_range){job->cheapest_spot_usd.low, job->cheapest_spot_usd.high}));
}

static const char *advice_for(const photon_comparison *job)
{
    const char *const *advice = verdicts[job->verdict].advice;
    return is_too_close(job) ? "Too close to tell"
                             : advice[job->on_photon_now && advice[1] != NULL];
}

static bool is_decided(const photon_comparison *job)
{
    return job->verdict == PHOTON_KEEP || job->verdict == PHOTON_TURN_OFF;
}

static bool should_switch(const photon_comparison *job)
{
    return is_decided(job) && job->on_photon_now != (job->verdict == PHOTON_KEEP);
}

/* What Photon adds to a run, over the noise of the runs and whatever the workers may have cost. */
static chart_range added_usd(const photon_comparison *job)
{
    return (chart_range){fmin(job->all_in_usd.low, job->cheapest_spot_usd.low),
                         fmax(job->all_in_usd.high, job->cheapest_spot_usd.high)};
}

/* "$1.50 to $2.00", without a sign. */
static void word_size(const currency *shown_in, buffer *text, chart_range usd)
{
    const short_text least = format_money(shown_in, fmin(fabs(usd.low), fabs(usd.high)));
    const short_text most = format_money(shown_in, fmax(fabs(usd.low), fabs(usd.high)));
    const bool is_range = strcmp(least.text, most.text) != 0;
    buffer_printf(text, "%s%s%s", least.text, is_range ? " to " : "", is_range ? most.text : "");
}

static void word_change(const currency *shown_in, buffer *text, const photon_comparison *job)
{
    const chart_range usd = added_usd(job);
    if (is_one_sided(usd)) {
        buffer_puts(text, " With Photon a run costs ");
        word_size(shown_in, text, usd);
        buffer_puts(text, usd.high < 0 ? " less." : " more.");
    } else if (-usd.low < job->all_in_usd.classic && usd.high - usd.low >= HALF_CENT) {
        /* A wider range would read as a run that costs less than nothing. */
        buffer_printf(text, " With Photon a run costs between %s less and %s more.",
                      format_money(shown_in, fabs(usd.low)).text,
                      format_money(shown_in, fabs(usd.high)).text);
    }
}

/* Each sentence starts with a space. */
static void word_reasons(const currency *shown_in, buffer *text, const photon_comparison *job)
{
    const bool leans_cheaper = job->saves.leans_yes;
    if (job->verdict == PHOTON_DEPENDS) {
        buffer_printf(text,
                      " Photon costs %s if you get up to %s off on-demand prices for the workers. "
                      "With a bigger discount it costs %s.",
                      leans_cheaper ? "less" : "more", format_percent(job->saves.flips_at).text,
                      leans_cheaper ? "more" : "less");
    } else if (job->verdict == PHOTON_FAILURES) {
        buffer_printf(text,
                      " Runs that succeed cost less %s Photon, but failed runs undo the gain.",
                      leans_cheaper ? "with" : "without");
    } else if (job->verdict == PHOTON_TOO_FEW && job->may_be_chance) {
        buffer_puts(text, " Among so many jobs, one may differ this much by chance.");
    } else if (job->verdict != PHOTON_OTHER_WORK && job->verdict != PHOTON_UNPRICED) {
        word_change(shown_in, text, job);
    }
    buffer_puts(text, is_too_close(job) ? " Adding --spot-discount may decide it." : "");
    buffer_puts(text,
                job->same_machines ? "" : " The cluster changed too, which may be the cause.");
    buffer_puts(text, comparisons[job->compared].remark);
    if (job->classic_failures > 0) {
        buffer_printf(text, " Without Photon, %s failed.",
                      format_count((double)job->classic_failures, "run").text);
    }
    if (job->photon_failures > 0) {
        buffer_printf(text, " With Photon, %s failed.",
                      format_count((double)job->photon_failures, "run").text);
    }
}

static void write_jobs(table_writer *rows, const void *context)
{
    const photon_findings *found = context;
    const size_t listed = table_listed(rows, found->jobs.count, found->report->rows);
    bool has_range = false;
    for (size_t i = 0; i < listed; i++) {
        const photon_comparison *job = &found->jobs.items[i];
        const size_t counts[] = {job->classic_runs, job->photon_runs, job->classic_failures,
                                 job->photon_failures};
        const engine_means *means[] = {&job->dbus, &job->minutes, &job->all_in_usd};
        const bool depends = job->verdict == PHOTON_DEPENDS;
        has_range = has_range || is_decided(job) || is_too_close(job);
        usage_write_name(rows, &job->job);
        table_text(rows, verdicts[job->verdict].id);
        table_text_as(rows, option_ids[job->on_photon_now ? OPTION_PHOTON : OPTION_CLASSIC],
                      job->on_photon_now ? "Photon" : "Classic");
        table_text(rows, job->same_machines ? "same" : "changed");
        for (size_t each = 0; each < COUNT_OF(counts); each++) {
            table_number(rows, (double)counts[each]);
        }
        for (size_t each = 0; each < COUNT_OF(means); each++) {
            table_number(rows, means[each]->classic);
            table_number(rows, means[each]->photon);
            table_number(rows, means[each]->low);
            table_number(rows, means[each]->high);
        }
        table_text(rows, comparisons[job->compared].id);
        table_text(rows, depends ? "spot_discount" : NULL);
        table_number(rows, depends ? job->saves.flips_at : NAN);
        table_textf(rows, "%s.", advice_for(job));
        buffer *reasons = table_scratch(rows);
        word_reasons(table_currency(rows), reasons, job);
        const char *why = buffer_text(reasons) + (reasons->length > 0);
        table_text(rows, why);
        table_end_row(rows, ROW_PLAIN);
        if (*why != '\0') {
            table_line(rows, ROW_DETAIL, "%s", why);
        }
    }
    if (has_range && assumes_spot(found)) {
        table_line(
            rows, ROW_FOOTER,
            "The two costs assume no spot discount. The ranges are wide because they allow for "
            "one of up to %s, and for how much runs vary.",
            format_percent(MOST_SPOT_DISCOUNT).text);
    }
    usage_write_footer(rows, listed, found->jobs.count);
}

/* clang-format off */
#define ENGINE_COLUMNS(title, key, unit, visible)                                                  \
    {"Classic " title, "classic_" key, unit, .shown = (visible)},                                  \
    {"Photon " title, "photon_" key, unit, .shown = (visible)}
#define MEANS_COLUMNS(title, key, measure, visible)                                                \
    ENGINE_COLUMNS(title, key, measure, visible),                                                  \
    {NULL, "change_" key "_low", .unit = (measure)}, {NULL, "change_" key "_high", .unit = (measure)}
/* clang-format on */

static void add_table(document *doc, const photon_findings *found)
{
    static const table_column columns[] = {
        USAGE_NAME_COLUMNS("Job", "job_id", "job_name"),
        {.key = "verdict"},
        {"Now on", .key = "current"},
        {.key = "cluster"},
        ENGINE_COLUMNS("runs", "runs", UNIT_NUMBER, SHOWN_WITH_ROOM),
        ENGINE_COLUMNS("failures", "failed_runs", UNIT_NUMBER, SHOWN_ON_SHEET),
        MEANS_COLUMNS("DBUs", "dbus", UNIT_NUMBER, SHOWN_ON_SHEET),
        MEANS_COLUMNS("time", "minutes", UNIT_MINUTES, SHOWN_WITH_ROOM),
        MEANS_COLUMNS("cost", "all_in_usd", UNIT_USD, SHOWN_ALWAYS),
        {.key = "compared"},
        {.key = "depends_on"},
        {NULL, "flips_at", .unit = UNIT_SHARE},
        {"What to do", .is_sentence = true},
        {"Why", .shown = SHOWN_ON_SHEET, .is_sentence = true}};
    buffer *title = document_scratch(doc);
    bool has_estimate = false;
    for (size_t i = 0; i < found->jobs.count; i++) {
        has_estimate = has_estimate || found->jobs.items[i].has_estimate;
    }
    buffer_puts(title, "The average run, at the latest DBU prices and with its machines ");
    if (found->report->totals.has_billed_machines) {
        buffer_puts(title, has_estimate ? "as billed, or else " : "as billed");
    }
    if (has_estimate || !found->report->totals.has_billed_machines) {
        buffer_printf(title, "at %s", usage_machine_prices(found->report).text);
    }
    document_table(doc, &(doc_table){buffer_text(title), "jobs", true, SHOWN_ALWAYS, columns,
                                     COUNT_OF(columns), write_jobs, found});
}

static void add_chart(document *doc, const photon_comparisons *jobs)
{
    doc_chart *drawn = usage_bars(doc, "The cost of a run, with and without Photon", UNIT_USD,
                                  "Classic", "Photon");
    for (size_t i = 0; i < smaller(2 * jobs->count, USAGE_CHART_BARS); i++) {
        const photon_comparison *job = &jobs->items[i / 2];
        const bool photon = i % 2 == 1;
        buffer *label = document_scratch(doc);
        buffer_printf(label, "%s on %s", usage_name_of(&job->job), photon ? "Photon" : "Classic");
        if (job->verdict != PHOTON_UNPRICED) {
            chart_put_point(drawn,
                            &(chart_point){buffer_text(label),
                                           .values = {photon ? NAN : job->all_in_usd.classic,
                                                      photon ? job->all_in_usd.photon : NAN}});
        }
    }
}

static void word_headline(const currency *shown_in, buffer *text, const photon_comparison *job)
{
    const char *noun = job->job.name == NULL && job->job.id != NULL ? "job " : "";
    const char *name = usage_name_of(&job->job);
    if (is_decided(job)) {
        buffer_printf(text, "%s for %s%s", advice_for(job), noun, name);
        if (is_one_sided(added_usd(job))) {
            const char *kept = job->on_photon_now ? ", where it saves " : ", where it would add ";
            buffer_puts(text, should_switch(job) ? " and save " : kept);
            word_size(shown_in, text, added_usd(job));
            buffer_puts(text, " a run");
        }
        buffer_putc(text, '.');
    } else if (job->verdict == PHOTON_SAME) {
        buffer_printf(text, "Photon makes no real difference to %s%s, at about %s a run.", noun,
                      name, format_money(shown_in, job->all_in_usd.classic).text);
    } else if (job->verdict == PHOTON_DEPENDS) {
        buffer_printf(text, "Whether Photon saves money on %s%s depends on your spot discount.",
                      noun, name);
    } else {
        buffer_printf(text, "The bill does not show whether Photon saves money on %s%s.", noun,
                      name);
    }
}

/* What is to be done comes first, and then what is known. */
typedef enum { TO_SWITCH, TO_LEAVE, NOT_SETTLED, OUTCOME_COUNT } photon_outcome;

static photon_outcome outcome_of(const photon_comparison *job)
{
    if (should_switch(job)) {
        return TO_SWITCH;
    }
    return is_decided(job) || job->verdict == PHOTON_SAME ? TO_LEAVE : NOT_SETTLED;
}

static double sure_saving_usd(const photon_comparison *job)
{
    const chart_range usd = added_usd(job);
    return fmax(usd.low, -usd.high) * (double)(job->classic_runs + job->photon_runs);
}

/* Of the jobs to switch, that with the most to save for sure comes first. */
static bool comes_before(const photon_comparison *job, const photon_comparison *other)
{
    if (other == NULL || outcome_of(job) != outcome_of(other)) {
        return other == NULL || outcome_of(job) < outcome_of(other);
    }
    return should_switch(job) && sure_saving_usd(job) > sure_saving_usd(other);
}

static void add_answer(document *doc, const photon_findings *found)
{
    static const char *const labels[] = {"Jobs to switch", "Jobs to leave as they are",
                                         "Jobs with no clear answer"};
    static const char *const others[] = {" Changing the Photon setting also saves money on ",
                                         " No change is needed for ",
                                         " There is no clear answer for "};
    size_t counts[OUTCOME_COUNT] = {0};
    const photon_comparison *first = NULL;
    const photon_comparison *second = NULL;
    const photon_comparison *too_close = NULL;
    for (size_t i = 0; i < found->jobs.count; i++) {
        const photon_comparison *job = &found->jobs.items[i];
        counts[outcome_of(job)]++;
        too_close = is_too_close(job) ? job : too_close;
        second = comes_before(job, first) ? first : (comes_before(job, second) ? job : second);
        first = comes_before(job, first) ? job : first;
    }
    assert(first != NULL);
    for (photon_outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        usage_key_figure(doc, labels[outcome], (double)counts[outcome], UNIT_NUMBER);
    }
    size_t sentences_left = 2;
    word_headline(doc->shown_in, &doc->answer, first);
    counts[outcome_of(first)]--;
    if (second != NULL && should_switch(second)) {
        buffer_putc(&doc->answer, ' ');
        word_headline(doc->shown_in, &doc->answer, second);
        counts[TO_SWITCH]--;
        sentences_left--;
    } else if (first->verdict == PHOTON_DEPENDS || first->verdict == PHOTON_TOO_FEW) {
        buffer_printf(&doc->answer, " At %s, a run averaged %s without Photon and %s with it.",
                      usage_machine_prices(found->report).text,
                      format_money(doc->shown_in, first->all_in_usd.classic).text,
                      format_money(doc->shown_in, first->all_in_usd.photon).text);
    }
    for (photon_outcome outcome = 0; outcome < OUTCOME_COUNT && sentences_left > 0; outcome++) {
        if (outcome == NOT_SETTLED && counts[outcome] == 1 && too_close != NULL &&
            too_close != first && too_close->job.name != NULL) {
            buffer_printf(&doc->answer, " It is too close to tell for %s.", too_close->job.name);
        } else if (counts[outcome] > 0) {
            buffer_printf(&doc->answer, "%s%s.", others[outcome],
                          format_count((double)counts[outcome], "other job").text);
            sentences_left--;
        }
    }
}

static void add_notes(document *doc, const photon_findings *found)
{
    const usage_report *report = found->report;
    if (assumes_spot(found)) {
        document_warning(doc, "spot-discount-assumed", INFINITY,
                         "The bill does not show what you pay for worker machines. The advice "
                         "allows for any spot discount up to %s. Add yours with "
                         "--spot-discount.",
                         format_percent(MOST_SPOT_DISCOUNT).text);
        document_step(doc, "If you use no spot machines", "usage",
                      "--report photon --spot-discount 0%");
    } else {
        usage_step_to_import(doc, report);
    }
    if (report->billed.store.slices.count == 0) {
        document_warning(doc, "no-timeline", NAN,
                         "Failed runs may be among those compared. To leave them out, add the "
                         "export of `tco sql job_run_timeline`.");
    }
    document_note(doc, "A range is 95%% sure. It takes %d runs with Photon and %d without.",
                  SAMPLES_FEWEST, SAMPLES_FEWEST);
    document_note(doc, "Anything else that changed at the same time counts as Photon's effect.");
}

static void release_findings(void *held)
{
    free(((photon_findings *)held)->jobs.items);
}

bool usage_report_photon(document *doc, usage_report *report, tco_error *err)
{
    photon_findings *found = document_hold(doc, sizeof *found, release_findings);
    run_list runs = {.places = NULL};
    const bool ok = found != NULL && runs_find(&runs, &report->billed) &&
                    photon_compare_jobs(&found->jobs, &report->billed, &runs);
    runs_free(&runs);
    if (!ok) {
        return fail_memory(err);
    }
    found->report = report;
    buffer_puts(&doc->subject, "Jobs that ran with and without Photon");
    if (found->jobs.count == 0) {
        buffer_printf(&doc->answer,
                      "No job ran on classic compute both with and without Photon. To compare the "
                      "two, run a job at least %d times each way and export again.",
                      SAMPLES_FEWEST);
        usage_step_to_jobs(doc, report);
    } else {
        add_answer(doc, found);
        add_notes(doc, found);
    }
    add_table(doc, found);
    add_chart(doc, &found->jobs);
    return true;
}
