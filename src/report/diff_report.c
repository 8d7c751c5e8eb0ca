#include "report/analysis_report.h"
#include "report/table.h"
#include "scenario/marks.h"

/* clang-format off */
static const struct {
    const char *id, *label;
} causes[CAUSE_COUNT] = {
    [CAUSE_REMOVED] = {"removed", "Removed workloads"},
    [CAUSE_VOLUME] = {"volume", "Volume: runs and data"},
    [CAUSE_RUNTIME] = {"runtime", "Runtime"},
    [CAUSE_SIZE] = {"size", "Size: nodes, types and disks"},
    [CAUSE_PRICE] = {"price", "Price: rates and discounts"},
    [CAUSE_OPTION] = {"option", "Moved to another option"},
    [CAUSE_ADDED] = {"added", "Added workloads"},
};
/* clang-format on */

static double new_usd(const difference *found)
{
    return found->after_usd[CAUSE_ADDED];
}

static const char *name_of(const difference *found, const workload_change *change)
{
    return change->new_row != NO_ROW ? scenario_name(found->new, change->new_row)
                                     : scenario_name(found->old, change->old_row);
}

static void write_headline(const difference *found, buffer *text)
{
    const double change_usd = round_cents(new_usd(found)) - round_cents(found->old_usd);

    buffer_printf(text, "Monthly cost%s%s ", found->option != OPTION_NONE ? " on " : "",
                  found->option != OPTION_NONE ? option_labels[found->option] : "");
    if (fabs(change_usd) < HALF_CENT) {
        buffer_printf(text, "stays at %s", format_usd(found->old_usd).text);
        return;
    }
    buffer_printf(text, "%s by %s", change_usd > 0 ? "rises" : "falls",
                  format_usd_like(fabs(change_usd), 0).text);
    if (found->old_usd > 0) {
        buffer_printf(text, " (%s)",
                      format_percent(fabs(new_usd(found) / found->old_usd - 1)).text);
    }
    buffer_printf(text, ", from %s to %s", format_usd_like(found->old_usd, 0).text,
                  format_usd_like(new_usd(found), 0).text);
}

static void write_caveats(const difference *found, buffer *text)
{
    for (cause of = 0; of < CAUSE_COUNT; of++) {
        if (found->merged[of]) {
            buffer_printf(text, "%s%s",
                          text->length > 0
                              ? ", "
                              : "Not priceable by itself, so counted with the next cause: ",
                          causes[of].id);
        }
    }
    buffer_puts(text, text->length > 0 ? "." : "");
    if (found->move_hides_more) {
        buffer_printf(text, "%sA move includes the changes in that workload's size and rates.",
                      text->length > 0 ? " " : "");
    }
    if (found->doubt != NULL) {
        buffer_printf(text, "%sThis may be far off, as %s.", text->length > 0 ? " " : "",
                      found->doubt);
    } else if (marked_incomplete(found->new)) {
        buffer_printf(text, "%sThe new scenario's note says that " TOTAL_IS_INCOMPLETE ".",
                      text->length > 0 ? " " : "");
    }

    if (found->assumed) {
        buffer_printf(text, "%sThese costs rest on assumed runtimes or DBUs.",
                      text->length > 0 ? " " : "");
    }
    if (fabs(difference_usd(found, CAUSE_SIZE)) > 0 && difference_usd(found, CAUSE_RUNTIME) == 0) {
        buffer_printf(text, "%sThe size changed and the runtime did not; tco does not predict it.",
                      text->length > 0 ? " " : "");
    }
}

/* People see differences of rounded totals, so that the cents add up too. */
static void write_causes(page *to, const difference *found)
{
    static const table_column columns[] = {{NULL, "cause", ALIGN_LEFT, IN_CSV},
                                           {"Cause", NULL, ALIGN_LEFT, IN_PROSE},
                                           {"A month", "usd", ALIGN_RIGHT, IN_ALL}};
    table grid;
    page_gap(to);
    table_begin(&grid, to, columns, COUNT_OF(columns));
    for (cause of = 0; of <= CAUSE_COUNT; of++) {
        const bool total = of == CAUSE_COUNT;
        const double after_usd = total ? new_usd(found) : found->after_usd[of];
        const double before_usd = total || of == 0 ? found->old_usd : found->after_usd[of - 1];
        if (total || after_usd != before_usd || to->format == FORMAT_CSV) {
            table_text(&grid, total ? "total" : causes[of].id);
            table_text(&grid, total ? "Total" : causes[of].label);
            table_number(&grid, after_usd - before_usd,
                         format_change(round_cents(after_usd) - round_cents(before_usd), 0));
            table_end_row(&grid, total ? STYLE_STRONG : STYLE_PLAIN,
                          total ? NAN : fabs(after_usd - before_usd));
        }
    }
    table_end(&grid);
}

static double shown_change_usd(const workload_change *change)
{
    return round_cents(change->new_usd) - round_cents(change->old_usd);
}

/* Each row and the total are differences of rounded amounts, so they can be cents apart. */
static void write_rounding(table *grid, const difference *found)
{
    double rest_usd = round_cents(new_usd(found)) - round_cents(found->old_usd);
    for (size_t i = 0; i < found->changed_count; i++) {
        rest_usd -= shown_change_usd(&found->changes[i]);
    }
    if (fabs(rest_usd) >= HALF_CENT) {
        table_text(grid, "(rounding)");
        table_text(grid, "");
        table_text(grid, "");
        table_number(grid, rest_usd, format_change(rest_usd, 0));
        table_text(grid, "");
        table_end_row(grid, STYLE_FAINT, NAN);
    }
}

static void write_workloads(page *to, const difference *found, size_t count)
{
    static const table_column columns[] = {{"Workload", NULL, ALIGN_CUT, IN_PROSE},
                                           {"Old", NULL, ALIGN_RIGHT, IN_PROSE},
                                           {"New", NULL, ALIGN_RIGHT, IN_PROSE},
                                           {"Change", NULL, ALIGN_RIGHT, IN_PROSE},
                                           {"What changed", NULL, ALIGN_LEFT, IN_MARKDOWN}};
    table grid;
    page_gap(to);
    table_begin(&grid, to, columns, COUNT_OF(columns));
    for (const workload_change *next = found->changes; next < found->changes + count; next++) {
        const double change_usd = shown_change_usd(next);
        buffer *text = page_scratch(to);
        difference_describe(found, next, text);
        table_text(&grid, name_of(found, next));
        table_usd(&grid, next->old_row != NO_ROW ? next->old_usd : NAN, 0);
        table_usd(&grid, next->new_row != NO_ROW ? next->new_usd : NAN, 0);
        table_number(&grid, change_usd, format_change(change_usd, 0));
        table_text(&grid, buffer_text(text));
        table_end_row(&grid, STYLE_PLAIN, NAN);
        if (text->length > 0) {
            table_detail(&grid, buffer_text(text));
        }
    }
    if (count == found->changed_count) {
        write_rounding(&grid, found);
    }
    table_end(&grid);
    if (count < found->changed_count) {
        buffer_printf(page_scratch(to), "And %s more.",
                      format_number((double)(found->changed_count - count), 1).text);
        buffer_puts(&to->out, to->format == FORMAT_MARKDOWN ? "\n" : "");
        page_paragraph(to, STYLE_FAINT, buffer_text(&to->scratch));
    }
}

static void write_json(page *to, const difference *found, const char *breach)
{
    json_writer json = {.out = &to->out};
    json_begin_object(&json, NULL, JSON_LINES);
    json_string(&json, "option", option_ids[found->option]);
    json_number(&json, "old_monthly_usd", found->old_usd);
    json_number(&json, "new_monthly_usd", new_usd(found));
    json_number(&json, "change_usd", new_usd(found) - found->old_usd);
    json_number(&json, "change_share", new_usd(found) / found->old_usd - 1);
    json_begin_object(&json, "causes", JSON_LINES);
    for (cause of = 0; of < CAUSE_COUNT; of++) {
        json_number(&json, causes[of].id, difference_usd(found, of));
    }
    json_end_object(&json);
    json_string(&json, "breach", breach);
    write_caveats(found, page_scratch(to));
    json_string(&json, "note", to->scratch.length > 0 ? buffer_text(&to->scratch) : NULL);
    json_begin_array(&json, "workloads", JSON_LINES);
    for (const workload_change *next = found->changes; next < found->changes + found->changed_count;
         next++) {
        json_begin_object(&json, NULL, JSON_COMPACT);
        json_string(&json, "name", name_of(found, next));
        json_number(&json, "old_monthly_usd", next->old_row != NO_ROW ? next->old_usd : NAN);
        json_number(&json, "new_monthly_usd", next->new_row != NO_ROW ? next->new_usd : NAN);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

void report_diff(page *to, const difference *found, size_t top, const char *breach)
{
    if (to->format == FORMAT_JSON) {
        write_json(to, found, breach);
        return;
    }
    write_headline(found, page_scratch(to));
    page_heading(to, buffer_text(&to->scratch));
    if (breach != NULL && to->format == FORMAT_MARKDOWN) {
        page_gap(to);
        page_paragraph(to, STYLE_STRONG, breach);
    }
    if (found->changed_count > 0 || to->format == FORMAT_CSV) {
        write_causes(to, found);
    }
    if (found->changed_count > 0 && top > 0 && to->format != FORMAT_CSV) {
        write_workloads(to, found, top < found->changed_count ? top : found->changed_count);
    }
    write_caveats(found, page_scratch(to));
    if (to->scratch.length > 0) {
        page_gap(to);
        page_bullet(to, buffer_text(&to->scratch));
    }
}
