/* Notes on the options: which work they cannot price, and which they would make late. */
#include <string.h>

#include "base/text.h"
#include "model/note_writer.h"

/* "etl, ml, bi and 4 more", of the workloads for which the flag is set. */
static void write_names(comparison *result, term flag, buffer *text)
{
    const series flags = frame_series(&result->priced.values, flag);
    size_t rows[NAMES_SHOWN];
    size_t count = 0;
    for (size_t row = 0; row < result->rows; row++) {
        if (series_at(&flags, row) == 1 && count++ < NAMES_SHOWN) {
            rows[count - 1] = row;
        }
    }
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++) {
        buffer_printf(text, "%s%s", text_list_separator(i, count),
                      scenario_name(result->priced.inputs.source, rows[i]));
    }
    if (count > NAMES_SHOWN) {
        buffer_printf(text, " and %s more", format_number((double)(count - NAMES_SHOWN), 1).text);
    }
}

/* The workloads that an option cannot price, and so counts at today's cost. */
typedef struct {
    size_t count, dearest_row;
    double monthly_usd;
    double lacking_usd; /* of those that lack a key, and are no warehouse or serverless work */
    const char *reason; /* of the dearest */
} unpriced_work;

static unpriced_work find_unpriced(comparison *result, const outcome *option, buffer *scratch)
{
    evaluation *priced = &result->priced;
    unpriced_work found = {0};
    if (option->covered == 0 || option->covered == result->rows ||
        outcome_takes_nothing_new(result, option)) {
        return found;
    }
    const series covered = frame_series(&priced->values, priced->terms.options[option->id].covered);
    const series today_usd = frame_series(&priced->values, priced->terms.today.workload_usd);
    for (size_t row = 0; row < result->rows; row++) {
        if (series_at(&covered, row) == 0) {
            const double usd = series_at(&today_usd, row);
            const bool lacks_key =
                !resolved_lacks_cluster(&priced->inputs, row) &&
                !option_is(scenario_current(priced->inputs.source, row), TRAIT_WAREHOUSE);
            const bool is_dearest = usd > series_at(&today_usd, found.dearest_row);
            const bool had_one = found.lacking_usd > 0;
            if (found.count++ == 0 || (lacks_key == had_one ? is_dearest : lacks_key)) {
                found.dearest_row = row;
            }
            found.monthly_usd += usd;
            found.lacking_usd += lacks_key ? usd : 0;
        }
    }
    evaluation_describe_gap(priced, option->id, found.dearest_row, scratch);
    found.reason = buffer_keep(scratch, &result->memory);
    return found;
}

static void write_unpriced(const comparison *result, const option_id *options, size_t count,
                           unpriced_work work, buffer *text)
{
    const char *name = scenario_name(result->priced.inputs.source, work.dearest_row);
    const short_text usd = format_money(comparison_currency(result), work.monthly_usd);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(text, "%s%s", text_list_separator(i, count), option_labels[options[i]]);
    }
    if (work.count == 1) {
        buffer_printf(text, " cannot be priced for %s: %s. It counts at today's %s a month.", name,
                      work.reason, usd.text);
        return;
    }
    buffer_printf(text,
                  " can be priced for only %s of the %s. The rest count at today's %s a month. One "
                  "of them is %s: %s.",
                  format_number((double)(result->rows - work.count), 1).text,
                  format_count((double)result->rows, "workload").text, usd.text, name, work.reason);
}

/* Options that leave the same work share a note. Only the largest is a warning, so that these
 * cannot crowd out the others. */
static void note_unpriced(note_writer *writer)
{
    comparison *result = writer->result;
    unpriced_work left[OPTION_COUNT] = {{0}};
    double most_usd = 0;
    for (size_t i = 0; i < result->option_count; i++) {
        left[i] = find_unpriced(result, &result->options[i], &writer->text);
        most_usd = fmax(most_usd, left[i].lacking_usd);
    }
    for (size_t i = 0; i < result->option_count; i++) {
        const unpriced_work work = left[i];
        if (work.count == 0) {
            continue;
        }
        option_id options[OPTION_COUNT] = {result->options[i].id};
        size_t count = 1;
        for (size_t k = i + 1; k < result->option_count; k++) {
            if (left[k].count == work.count && left[k].dearest_row == work.dearest_row &&
                left[k].monthly_usd == work.monthly_usd &&
                strcmp(left[k].reason, work.reason) == 0) {
                options[count++] = result->options[k].id;
                left[k].count = 0;
            }
        }
        write_unpriced(result, options, count, work, &writer->text);
        note_keep_warning(writer, NOTE_MODEL,
                          work.lacking_usd == 0 || work.lacking_usd < most_usd ? NULL
                                                                               : "not-covered",
                          work.lacking_usd);
    }
}

static void write_sla_miss(comparison *result, const outcome *option, buffer *text)
{
    if (option->late > 0) {
        buffer_printf(text, "%s%s misses the SLA of ", text->length > 0 ? " " : "",
                      option_labels[option->id]);
        write_names(result, result->priced.terms.options[option->id].late, text);
        buffer_putc(text, '.');
    }
}

static void note_slas(note_writer *writer, const outcome *option)
{
    comparison *result = writer->result;
    const option_terms *terms = &result->priced.terms.options[option->id];
    write_sla_miss(result, option, &writer->text);
    note_keep_warning(writer, NOTE_FIGURES, "sla", NAN);
    if (series_may_be_known(&result->priced.inputs.values[KEY_SLA]) &&
        frame_value(&result->priced.values, terms->unproven_count) > 0) {
        buffer_printf(&writer->text, "%s has no runtime to show that it meets the SLA of ",
                      option_labels[option->id]);
        write_names(result, terms->unproven, &writer->text);
        buffer_puts(&writer->text, ", so no move there is recommended.");
        note_keep_warning(writer, NOTE_FIGURES, "sla", NAN);
    }
}

static void note_late_today(note_writer *writer)
{
    const comparison *result = writer->result;
    const double more_usd = result->in_time.whole_usd - result->mix.whole_usd;
    if (result->in_time_choice != result->advised.choice && more_usd >= HALF_CENT) {
        buffer_printf(&writer->text,
                      "Some work misses its SLA today. Moving it to where it is in time would add "
                      "%s a month.",
                      format_money(comparison_currency(writer->result), more_usd).text);
        note_keep_warning(writer, NOTE_FIGURES, "late-today", more_usd);
    }
}

/* Where an open move says why, this would repeat it. */
static void note_no_cheapest(note_writer *writer)
{
    const comparison *result = writer->result;
    const cheapest_claim *found = &result->is_cheapest;
    if (found->answer == CLAIM_DEPENDS && result->advised.open_moves.count == 0) {
        buffer_printf(&writer->text, "Whether %s costs less than %s ",
                      option_labels[result->lowest->id],
                      found->rival == OPTION_NONE ? "today" : option_labels[found->rival]);
        claim_write_doubt(&result->priced, &found->why, NULL, &writer->text);
        note_keep_warning(writer, NOTE_FIGURES, "cheapest-depends", NAN);
    }
}

/* A measurement that the default options would pass over in silence. */
static void note_not_compared(note_writer *writer)
{
    const resolved *inputs = &writer->result->priced.inputs;
    for (option_id option = 0; isnan(resolved_at(inputs, KEY_OPTIONS, 0)) && option < OPTION_COUNT;
         option++) {
        if (!option_in(inputs->compared, option) &&
            (series_may_be_known(&inputs->values[runtime_key(option)]) ||
             series_may_be_known(&inputs->values[speedup_key(option)]))) {
            buffer_printf(&writer->text,
                          "%s is measured, but not compared. To compare it, list %s under options.",
                          option_labels[option], option_ids[option]);
            note_keep_warning(writer, NOTE_FIGURES, "not-compared", NAN);
        }
    }
}

static void note_plan(note_writer *writer)
{
    const comparison *result = writer->result;
    const resolved *inputs = &result->priced.inputs;
    const double other_usd = result->whole_usd - result->today.monthly_usd;
    if (other_usd > 0) {
        buffer_printf(&writer->text, "Every total includes other spend, which is %s a month today.",
                      format_money(comparison_currency(writer->result), other_usd).text);
        note_keep(writer, NOTE_MODEL);
    }
    if (resolved_at(inputs, KEY_COMMIT_MONTHS, 0) > resolved_at(inputs, KEY_PLAN_MONTHS, 0)) {
        buffer_puts(&writer->text, "The commit ends after the plan does. The totals include what "
                                   "would be left unused at its end.");
        note_keep(writer, NOTE_MODEL);
    }
}

static void keep_caveats(comparison *result, buffer *text)
{
    for (size_t i = 0; i < result->option_count; i++) {
        write_sla_miss(result, &result->options[i], text);
    }
    result->sla_caveat = buffer_keep(text, &result->memory);
    (void)verdict_write_fee_caveat(result, text);
    result->fee_caveat = buffer_keep(text, &result->memory);
}

/* Beside a measured move, what others found for the unmeasured options is only a note. */
static void note_published(note_writer *writer)
{
    comparison *result = writer->result;
    for (size_t i = 0; result->advised.move_count > 0 && i < result->option_count; i++) {
        buffer_printf(&writer->text, "%s is not measured.", option_labels[result->options[i].id]);
        const size_t opening = writer->text.length;
        verdict_write_published(result, &result->options[i], &writer->text);
        if (writer->text.length == opening) {
            buffer_clear(&writer->text);
        }
        note_keep(writer, NOTE_VERDICT);
    }
}

void notes_write(note_writer *writer)
{
    comparison *result = writer->result;
    keep_caveats(result, &writer->text);
    notes_on_edits(writer);
    note_late_today(writer);
    note_no_cheapest(writer);
    for (size_t i = 0; i < result->option_count; i++) {
        note_slas(writer, &result->options[i]);
    }
    note_not_compared(writer);
    notes_on_values(writer);
    note_unpriced(writer);
    notes_on_uptime(writer);
    if (result->priced.measure != METRIC_MONTHLY) {
        note_plan(writer);
    }
    notes_on_prices(writer);
    note_published(writer);
}
