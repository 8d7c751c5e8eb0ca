/* The whole of the advice, and the notes on what it could not price. */
#include "report/advice_report.h"

#include "report/analysis_report.h"
#include "report/comparison_report.h"
#include "report/document.h"

static const struct {
    const char *what, *remedy;
} gap_words[GAP_COUNT] = {
    [GAP_SPOT_DISCOUNT] = {"No spot discount is known for", "give --spot-discount"},
    [GAP_SIZE] = {"Spot, reservations and drivers are not weighed for",
                  "give workers beside node_hours"},
    [GAP_RESERVED_PRICE] =
        {"No reserved price is known for",
         "give prices.instances.TYPE.vm_usd_per_hour_1y, and no vm_usd_per_hour"},
    [GAP_SCHEDULE] = {
        "A schedule is not weighed for",
        "set always_on, and give runs_per_month and runtime as they would be on one"}};

static void note_gaps(page *to, const advice *found)
{
    for (gap_kind kind = 0; kind < GAP_COUNT; kind++) {
        const advice_gap *gap = &found->gaps[kind];
        const char *name = scenario_name(&found->source, gap->dearest_row);
        if (gap->workloads == 1) {
            page_caution(to, "%s %.80s; %s.", gap_words[kind].what, name, gap_words[kind].remedy);
        } else if (gap->workloads > 1) {
            page_caution(to, "%s %.80s and %s more; %s.", gap_words[kind].what, name,
                         format_number((double)gap->workloads - 1, 4).text, gap_words[kind].remedy);
        }
    }
}

static void note_plan_gaps(page *to, const advice *found)
{
    const resolved *inputs = &found->base->priced.inputs;
    buffer unpriced = {0};
    for (const migration *next = found->migrations;
         next < found->migrations + found->migration_count; next++) {
        bool given = false;
        for (int which = 0; which < MIGRATION_KEYS; which++) {
            given = given || scenario_source(&found->source,
                                             plan_migration_key(next->option, which), 0) != NULL;
        }
        if (next->advised && option_is(next->option, TRAIT_SELF_RUN)) {
            page_caution(
                to,
                "You would run %s: %s a month more of operating cost would erase its net saving.",
                option_ids[next->option],
                format_usd(next->plan_saved_usd / floor(resolved_at(inputs, KEY_PLAN_MONTHS, 0)))
                    .text);
        }
        if (next->advised && !given) {
            buffer_printf(&unpriced, "%s%s", unpriced.length > 0 ? ", " : "",
                          option_ids[next->option]);
        }
    }
    if (unpriced.length > 0) {
        page_caution(to, "Payback takes the move to %s to be free; give plan.migration.",
                     buffer_text(&unpriced));
    }
    to->out.failed = to->out.failed || unpriced.failed;
    buffer_free(&unpriced);
    if (!isnan(resolved_at(inputs, KEY_COMMIT_USD, 0))) {
        page_caution(to, "Savings on DBUs are no cash while the commit is owed anyway. Only Net "
                         "and Payback count it; give a saving's --set to `tco plan` for the rest.");
    }
}

/* A bill does not show how the machines were bought, and a Databricks cluster often has spot. */
static void note_unseen_spot(page *to, const advice *found)
{
    for (size_t i = 0; i < found->savings.count; i++) {
        const saving *next = &found->savings.items[i];
        if (next->kind == SAVING_SPOT &&
            !isnan(resolved_at(&found->base->priced.inputs, KEY_WORKSPACE_ID, next->row))) {
            page_caution(to, "A bill does not show spot. Where workers are on it already, that "
                             "saving is not there and today costs less: set their spot_discount.");
            return;
        }
    }
}

/* A move is credited with all that it saves, some of which may need no move. */
static void note_order_of_work(page *to, const advice *found)
{
    bool in_place = false;
    for (size_t i = 0; i < found->savings.count && !in_place; i++) {
        in_place = found->savings.items[i].option == OPTION_NONE;
    }
    if (in_place && found->verdict_counts[VERDICT_STAY] < found->base->rows) {
        page_note(
            to,
            "Moves and trials are held against today's set-up. The savings that need no move may "
            "make them worth less: apply those first, and advise again.");
    }
}

static void fill(page *to, const void *context)
{
    const advice_report *report = context;
    const comparison *base = report->found->base;
    const bool csv = to->format == FORMAT_CSV;
    if (page_is_prose(to)) {
        report_title(to, base);
    }
    fact_number(to, "current_monthly_usd", base->today.monthly_usd);
    fact_number(to, "current_yearly_usd", base->today.yearly_usd);
    page_gap(to);
    write_verdict_counts(report->found, page_scratch(to));
    page_paragraph(to, STYLE_STRONG, buffer_text(&to->scratch));
    report_sums(to, report->found);
    page_gap(to);
    if (!csv || report->by_workload) {
        report_verdicts(to, report);
    }
    if (!csv) {
        report_migrations(to, report->found);
    }
    note_plan_gaps(to, report->found);
    page_gap(to);
    if (!csv || !report->by_workload) {
        report_savings(to, report);
    }
    note_order_of_work(to, report->found);
    note_unseen_spot(to, report->found);
    note_gaps(to, report->found);
    for (size_t i = 0; i < base->option_count; i++) {
        const outcome *option = &base->options[i];
        if (option->reason != NULL) {
            page_note(to, "%s is unavailable: %s.", option_labels[option->id], option->reason);
        }
    }
    report_analysis_notes(to, NULL, (analysis_notes){.base = base, .edited = base});
}

bool report_advice(page *to, const advice_report *report, tco_error *err)
{
    return document_write(to, NULL, fill, report, err);
}
