/* The savings: their sums, and each with its risk and the --set that applies it. */
#include <string.h>

#include "base/order.h"
#include "report/advice_report.h"
#include "report/document.h"
#include "report/set_arguments.h"
#include "report/table.h"

static const char *const risk_names[] = {"low", "medium", "high"};

/* clang-format off */
static const struct {
    const char *id, *title, *risk;
} kinds[SAVING_KIND_COUNT] = {
    [SAVING_MOVE] = {"move", "Move",
        "it rests on the runs that you measured, and is before the costs of migration."},
    [SAVING_PHOTON_OFF] = {"photon-off", "Photon off",
        "if assumed, the run is taken to be no slower, as Photon leaves UDF, RDD and stateful code to Spark. The rest of the job may well be slower."},
    [SAVING_JOB_COMPUTE] = {"job-compute", "Job compute",
        "each run waits for a cluster of its own. It is assumed where a bill shows no job; if people work there, add interactive to its uses."},
    [SAVING_SHORTER_WAIT] = {"shorter-wait", "Stop sooner",
        "people wait for more restarts. Runs are taken to be evenly spaced; bunched ones save less."},
    [SAVING_SCHEDULE] = {"schedule", "Run on a schedule",
        "results come as late as the next run, and each run must keep to its runtime."},
    [SAVING_EMPTY_POOL] = {"empty-pool", "No idle pool",
        "clusters start more slowly, which is not priced."},
    [SAVING_SPOT] = {"spot", "Spot workers",
        "the driver stays on demand. Reruns after lost workers are not priced, and prices move daily; --spot-discount takes yours."},
    [SAVING_RESERVE] = {"reserve", "Reserve",
        "it is paid for the whole term, even if the work shrinks or moves."},
    [SAVING_UNRESERVE] = {"unreserve", "Stop reserving",
        "the saving starts when the term ends."},
    [SAVING_SMALLER_DRIVER] = {"smaller-driver", "Driver",
        "runtime is held constant. Large collects, broadcasts or many tasks need a large driver."},
    [SAVING_INSTANCE] = {"instance", "Use",
        "runtime is held constant on another processor and network. The risk is high between x86 and ARM, which native libraries and your Databricks runtime must support."}};
/* clang-format on */

static void write_change(const advice *found, const saving *of, buffer *text)
{
    const row_edit *first = saving_edits(found, of);
    buffer_puts(text, kinds[of->kind].title);
    if (of->kind == SAVING_MOVE) {
        buffer_printf(text, " to %s", option_ids[of->option]);
    } else if (of->kind == SAVING_RESERVE) {
        buffer_printf(text, " for %s", fields[first->key].choices[(size_t)first->content.number]);
    } else if (first->content.text != NULL) {
        buffer_printf(text, " %s", first->content.text);
    }
}

/* The figures behind it, where the --set does not show them. */
static void write_grounds(const advice *found, const saving *of, buffer *text)
{
    if (!isnan(of->break_even_use)) {
        const double use = of->kind == SAVING_RESERVE ? saving_edits(found, of)[1].content.number
                                                      : resolved_at(&found->base->priced.inputs,
                                                                    KEY_RESERVED_USE, of->row);
        buffer_printf(text, "In use %s of the time; a reservation pays above %s.",
                      format_percent(use).text, format_percent(of->break_even_use).text);

    } else if (of->monthly_usd < HALF_CENT) {
        buffer_puts(text, "It saves only with the other moves, as all share Quanton's bands.");
    } else if (of->source != NULL) {
        buffer_printf(text, "From %s, as of %s.%s%s", of->source->source,
                      of->source->as_of != NULL ? of->source->as_of : "no known date",
                      of->source->doubt != NULL ? " " : "",
                      of->source->doubt != NULL ? of->source->doubt : "");
    }
}

static void write_words(const advice *found, const saving *of, const char *before, buffer *text)
{
    for (size_t i = 0; i < of->edit_count; i++) {
        buffer_puts(text, text->length > 0 ? " " : "");
        buffer_puts(text, before);
        write_quoted_assignment(&found->source, &saving_edits(found, of)[i], text);
    }
}

/* One to a line, since the terminal's own wrapping would break a paste. */
static void write_set_lines(table *grid, const advice *found, const saving *of)
{
    for (size_t i = 0; grid->to->format == FORMAT_TABLE && i < of->edit_count; i++) {
        buffer *text = page_scratch(grid->to);
        buffer_puts(text, "--set ");
        write_quoted_assignment(&found->source, &saving_edits(found, of)[i], text);
        buffer_puts(text, i + 1 < of->edit_count ? " \\" : "");
        table_detail(grid, buffer_text(text));
    }
}

static void write_set_json(page *to, const advice *found, const saving *of)
{
    for (size_t i = 0; i < of->edit_count; i++) {
        write_assignment(&found->source, &saving_edits(found, of)[i], page_scratch(to));
        json_string(&to->json, NULL, buffer_text(&to->scratch));
    }
}

static const char *sums_of(const saving *of)
{
    if (of->in_sum[SUM_GIVEN]) {
        return of->in_sum[SUM_ALL] ? "both" : "given";
    }
    return of->in_sum[SUM_ALL] ? "all" : "no";
}

static void write_saving(table *grid, const advice *found, const saving *of)
{
    page *to = grid->to;
    table_text(grid, scenario_name(&found->source, of->row));
    table_text(grid, kinds[of->kind].id);
    write_change(found, of, page_scratch(to));
    table_text(grid, buffer_text(&to->scratch));
    table_usd(grid, MONTHS_PER_YEAR * of->monthly_usd,
              MONTHS_PER_YEAR * found->savings.items->monthly_usd);
    table_usd(grid, of->monthly_usd, 0);
    table_text(grid, risk_names[of->risk]);
    table_text(grid, basis_names[of->assumed ? TCO_BASIS_ASSUMED : TCO_BASIS_GIVEN]);
    table_text(grid, sums_of(of));
    table_text(grid, of->in_sum[SUM_GIVEN] || of->in_sum[SUM_ALL] ? "yes" : "no");
    table_share(grid, of->break_even_use);
    buffer *text = page_scratch(to);
    if (to->format != FORMAT_TABLE) {
        /* A spreadsheet would take a cell that starts with -- for a formula. */
        write_words(found, of, to->format == FORMAT_CSV ? "" : "--set ", text);
    }
    table_text(grid, buffer_text(text));
    table_text(grid, buffer_text(text));
    write_grounds(found, of, page_scratch(to));
    table_text(grid, text->length > 0 ? buffer_text(text) : NULL);
    if (to->format == FORMAT_JSON) {
        json_begin_array(&to->json, "set", JSON_COMPACT);
        write_set_json(to, found, of);
        json_end_array(&to->json);
    }
    table_end_row(grid, STYLE_PLAIN, NAN);
    if (to->format == FORMAT_TABLE && text->length > 0) {
        table_detail(grid, buffer_text(text));
    }
    write_set_lines(grid, found, of);
}

static void write_sums_json(page *to, const advice *found)
{
    json_begin_object(&to->json, "combined", JSON_LINES);
    for (sum_kind which = 0; which < SUM_COUNT; which++) {
        json_begin_object(&to->json, which == SUM_GIVEN ? "given" : "all", JSON_LINES);
        json_number(&to->json, "yearly_usd", MONTHS_PER_YEAR * found->combined_monthly_usd[which]);
        json_number(&to->json, "monthly_usd", found->combined_monthly_usd[which]);
        json_begin_array(&to->json, "set", JSON_LINES);
        for (size_t i = 0; i < found->savings.count; i++) {
            if (found->savings.items[i].in_sum[which]) {
                write_set_json(to, found, &found->savings.items[i]);
            }
        }
        json_end_array(&to->json);
        json_end_object(&to->json);
    }
    json_end_object(&to->json);
}

void report_sums(page *to, const advice *found)
{
    const double today_usd = found->base->today.monthly_usd;
    const double given_usd = found->combined_monthly_usd[SUM_GIVEN];
    const double all_usd = found->combined_monthly_usd[SUM_ALL];
    if (to->format == FORMAT_JSON) {
        write_sums_json(to, found);
    }
    if (found->savings.count == 0) {
        page_say(to, STYLE_STRONG, "No saving was found in today's all-in %s a year.",
                 format_usd(found->base->today.yearly_usd).text);
        return;
    }
    buffer *text = page_scratch(to);
    if (given_usd != 0) {
        buffer_printf(text,
                      "On given numbers, the savings come to %s a year, %s of today's all-in %s%s.",
                      format_usd(MONTHS_PER_YEAR * given_usd).text,
                      format_percent(given_usd / today_usd).text,
                      format_usd(MONTHS_PER_YEAR * today_usd).text,
                      found->verdict_counts[VERDICT_MOVE] > 0 ? ", before any cost of moving" : "");
    } else {
        buffer_printf(text, "Nothing is saved on given numbers alone, of today's all-in %s a year.",
                      format_usd(MONTHS_PER_YEAR * today_usd).text);
    }
    if (all_usd != given_usd) {
        buffer_printf(text, " If every assumed saving holds too, they come to %s (%s).",
                      format_usd(MONTHS_PER_YEAR * all_usd).text,
                      format_percent(all_usd / today_usd).text);
    }
    page_paragraph(to, STYLE_STRONG, buffer_text(text));
}

static void explain_risks(page *to, const advice *found, size_t shown)
{
    bool seen[SAVING_KIND_COUNT] = {false};
    page_note(to, "Summed: whether the figures at the top count it. They leave out a saving that "
                  "conflicts with another, or is gone after it.");
    for (size_t i = 0; i < shown; i++) {
        const saving_kind kind = found->savings.items[i].kind;
        if (!seen[kind]) {
            page_note(to, "%s: %s", kind == SAVING_INSTANCE ? "Another type" : kinds[kind].title,
                      kinds[kind].risk);
        }
        seen[kind] = true;
    }
}

void report_savings(page *to, const advice_report *report)
{
    static const table_column columns[] = {
        {"Workload", "workload", ALIGN_CUT, IN_ALL},
        {NULL, "kind", ALIGN_LEFT, IN_DATA},
        {"Saving", "change", ALIGN_CUT, IN_ALL},
        {"A year", "yearly_usd", ALIGN_RIGHT, IN_ALL},
        {NULL, "monthly_usd", ALIGN_RIGHT, IN_DATA},
        {"Risk", "risk", ALIGN_LEFT, IN_ALL},
        {"Basis", "basis", ALIGN_LEFT, IN_ALL},
        {NULL, "in_sum", ALIGN_LEFT, IN_DATA},
        {"Summed", NULL, ALIGN_LEFT, IN_PROSE},
        {NULL, "break_even_use", ALIGN_RIGHT, IN_DATA},
        {"Apply with", "arguments", ALIGN_LEFT, IN_MARKDOWN | IN_JSON},
        {NULL, "set", ALIGN_LEFT, IN_CSV},
        {"Note", "note", ALIGN_LEFT, IN_FILES}};
    const advice *found = report->found;
    const size_t shown = smaller(found->savings.count, report->top);
    if (shown > 0 || !page_is_prose(to)) {
        table grid;
        table_begin_list(&grid, to, "savings", columns, COUNT_OF(columns));
        for (size_t i = 0; i < shown; i++) {
            write_saving(&grid, found, &found->savings.items[i]);
        }
        table_end(&grid);
    }
    if (shown == 0) {
        return;
    }
    page_gap(to);
    if (shown < found->savings.count) {
        page_note(to, "This lists %zu of %s, and the sums have the others too; --top 0 lists all.",
                  shown, format_count((double)found->savings.count, "saving").text);
    }
    explain_risks(to, found, shown);
}
