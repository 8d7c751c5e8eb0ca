/* The answer to a scenario in at most three sentences, and the warnings that belong to it. */
#include "base/text.h"
#include "model/note_writer.h"
#include "model/workloads.h"

static const char *name_of(const comparison *result, size_t row)
{
    return scenario_name(result->priced.inputs.source, row);
}

static option_id current_of(const comparison *result, size_t row)
{
    return scenario_current(result->priced.inputs.source, row);
}

option_id comparison_only_destination(const comparison *result)
{
    for (option_id option = 0; option < OPTION_COUNT; option++) {
        if (result->advised.moves_to[option] > 0) {
            return result->advised.moves_to[option] == result->advised.move_count ? option
                                                                                  : OPTION_NONE;
        }
    }
    return OPTION_NONE;
}

void verdict_write_moves(comparison *result, buffer *text)
{
    const size_t count = result->advised.move_count;
    const option_id to = comparison_only_destination(result);
    buffer_puts(text, "Move ");
    if (count > NAMES_SHOWN) {
        buffer_printf(text, "%s of the %s", format_number((double)count, 1).text,
                      format_count((double)result->rows, "workload").text);
    }
    const workload_move *moves = count <= NAMES_SHOWN ? workloads_moves(result, count) : NULL;
    text->failed = text->failed || (moves == NULL && count <= NAMES_SHOWN);
    for (size_t i = 0; moves != NULL && i < count; i++) {
        buffer_printf(text, "%s%s%s%s", text_list_separator(i, count),
                      name_of(result, moves[i].row), to == OPTION_NONE ? " to " : "",
                      to == OPTION_NONE ? option_labels[moves[i].to] : "");
    }
    if (to != OPTION_NONE) {
        buffer_printf(text, " to %s", option_labels[to]);
    }
}

/* It leaves the sentence open. */
void verdict_write_fall(const comparison *result, const char *subject, short_text from,
                        short_text to, buffer *text)
{
    const size_t staying = result->rows - result->advised.move_count;
    if (staying == 0) {
        buffer_puts(text, " The");
    } else if (staying == 1) {
        buffer_puts(text, " With the other one left where it is, the");
    } else {
        buffer_printf(text, " With the other %s left where they are, the",
                      format_number((double)staying, 1).text);
    }
    buffer_printf(text, " %s falls from %s to %s", subject, from.text, to.text);
}

void verdict_write_saving_range(const comparison *result, const char *period, buffer *text)
{
    const char *space = text->length > 0 ? " " : "";
    if (isinf(result->least_saving_usd) || isinf(result->most_saving_usd)) {
        buffer_printf(text,
                      "%sIt saves whatever the assumed values turn out to be, but the amount rests "
                      "on them.",
                      space);
    } else if (result->most_saving_usd - result->least_saving_usd >= HALF_CENT) {
        buffer_printf(text, "%sDepending on the assumed values, the saving is %s to %s %s.", space,
                      format_money_like(comparison_currency(result), result->least_saving_usd,
                                        result->most_saving_usd)
                          .text,
                      format_money(comparison_currency(result), result->most_saving_usd).text,
                      period);
    }
}

/* `whether` starts it, with or without a capital. */
static void write_question(const comparison *result, const open_move *move, const char *whether,
                           buffer *text)
{
    const char *name = name_of(result, move->row);
    const char *label = option_labels[move->to];
    if (move->of_sla) {
        buffer_printf(text, "%s %s would meet its SLA on %s, where it would save money, ", whether,
                      name, label);
    } else {
        buffer_printf(text, "%s %s would save money on %s ", whether, name, label);
    }
    claim_write_doubt(&result->priced, &move->why,
                      move->of_sla ? "the SLA is met" : "the move saves", text);
    buffer_putc(text, ' ');
    claim_write_remedy(&result->priced, &move->why, text);
}

void verdict_write_open_move(const comparison *result, const open_move *move, buffer *text)
{
    write_question(result, move, "Whether", text);
}

void verdict_write_wait(const comparison *result, buffer *text)
{
    write_question(result, result->advised.open_moves.items, "Move nothing yet: whether", text);
}

static void write_more_open(size_t count, buffer *text)
{
    if (count > 0) {
        buffer_printf(text, "%sThe answer is also open for %s, which `tco advise` lists.",
                      text->length > 0 ? " " : "",
                      format_count((double)count, "more workload").text);
    }
}

void verdict_write_open_moves(const comparison *result, buffer *text)
{
    if (result->advised.open_moves.count > 0) {
        buffer_putc(text, ' ');
        verdict_write_open_move(result, result->advised.open_moves.items, text);
        write_more_open(result->advised.open_moves.count - 1, text);
    }
}

void verdict_note_open_moves(note_writer *writer, size_t said)
{
    const comparison *result = writer->result;
    const size_t count = result->advised.open_moves.count;
    if (count <= said) {
        return;
    }
    double saving_usd = 0;
    for (size_t i = said; i < count; i++) {
        saving_usd += fmax(result->advised.open_moves.items[i].saving_usd, 0);
    }
    if (said == 0) {
        verdict_write_open_move(result, result->advised.open_moves.items, &writer->text);
    }
    write_more_open(count - 1, &writer->text);
    if (saving_usd >= HALF_CENT) {
        buffer_printf(&writer->text, " At the present figures, %s would save %s a month.",
                      count - said == 1 ? "that move" : "those moves",
                      format_money(comparison_currency(writer->result), saving_usd).text);
    }
    note_keep_warning(writer, NOTE_VERDICT, "move-depends",
                      saving_usd >= HALF_CENT ? saving_usd : NAN);
}

void verdict_write_operating_cost(const currency *shown_in, double margin_usd, const char *rival,
                                  bool is_counted, buffer *text)
{
    buffer_puts(text, text->length > 0 ? " " : "");
    buffer_printf(text,
                  is_counted ? "If running Spark yourself costs %s a month more than planned, "
                             : "The cost of running Spark yourself is not counted. If it is above "
                               "%s a month, ",
                  format_money(shown_in, margin_usd).text);
    buffer_printf(text, "%s%s.",
                  rival != NULL ? rival : "the move to your own clusters no longer pays",
                  rival != NULL ? " is cheaper" : "");
}

/* NaN where it pays for nothing but machines and disks. */
static double fees_usd(const option_cost *cost)
{
    double usd = NAN;
    for (item_kind kind = 0; kind < ITEM_COUNT; kind++) {
        if (item_categories[item_kinds[kind].category].is_fee) {
            usd = isnan(usd) ? cost->usd[kind] : usd + fmax(cost->usd[kind], 0);
        }
    }
    return usd;
}

/* Vendors quote this figure. It means nothing where a price includes the machines. */
static void write_saving_in_fees(const comparison *result, buffer *text)
{
    const option_id to = comparison_only_destination(result);
    const option_set involved = result->priced.inputs.current | 1U << (uint32_t)to;
    const double share = 1 - fees_usd(&result->mix.cost) / fees_usd(&result->today);
    if (result->rows == 1 && (involved & options_with(TRAIT_ALL_IN)) == 0 && share > 0) {
        buffer_printf(text, ", and software fees alone fall by %s", format_percent(share).text);
    }
}

/* The first measured option that someone would move to, and that has none of the traits. */
static const outcome *first_rival(const comparison *result, uint32_t without_traits)
{
    for (const outcome *option = result->options; option < result->options + result->option_count;
         option++) {
        if (option->measurement == TCO_BASIS_GIVEN && option->moved > 0 &&
            !option_is(option->id, without_traits)) {
            return option;
        }
    }
    return NULL;
}

/* What moves to a platform that the user does not run yet save. */
static double self_run_saving_usd(comparison *result)
{
    const option_set fresh = options_with(TRAIT_SELF_RUN) & ~result->priced.inputs.current;
    const series each = frame_series(&result->priced.values, result->priced.terms.move_saving_usd);
    double usd = 0;
    for (size_t row = 0; row < result->rows; row++) {
        usd += option_in(fresh, (option_id)result->advised.choice[row]) ? series_at(&each, row) : 0;
    }
    return usd;
}

static void write_self_run(comparison *result, buffer *text)
{
    const double saving_usd = self_run_saving_usd(result);
    const outcome *managed = first_rival(result, TRAIT_SELF_RUN);
    if (saving_usd < HALF_CENT) {
        return;
    }
    if (result->rows > 1) {
        verdict_write_operating_cost(comparison_currency(result), saving_usd, NULL, false, text);
    } else if (managed != NULL && managed->whole_usd < result->whole_usd &&
               managed->whole_usd > result->mix.whole_usd) {
        verdict_write_operating_cost(comparison_currency(result),
                                     managed->whole_usd - result->mix.whole_usd,
                                     option_labels[managed->id], false, text);
    } else {
        verdict_write_operating_cost(comparison_currency(result),
                                     result->whole_usd - result->mix.whole_usd, NULL, false, text);
    }
}

/* A move can change the add-ons too, and then the workloads alone would mislead. */
static void write_moving(comparison *result, buffer *text)
{
    const double saving_usd = result->whole_usd - result->mix.whole_usd;
    const bool of_whole = fabs(saving_usd - result->mix.saving_usd) >= HALF_CENT;
    const double today_usd = of_whole ? result->whole_usd : result->today.monthly_usd;
    const double moved_usd = of_whole ? result->mix.whole_usd : result->mix.cost.monthly_usd;
    verdict_write_moves(result, text);
    buffer_printf(text, " to save %s a month (%s)%s.",
                  format_money(comparison_currency(result), today_usd - moved_usd).text,
                  format_percent(1 - moved_usd / today_usd).text,
                  self_run_saving_usd(result) >= HALF_CENT
                      ? ", before the cost of running Spark yourself"
                      : "");
    const char *part =
        result->whole_usd - today_usd >= HALF_CENT ? "cost of the workloads" : "cost";
    verdict_write_fall(result, of_whole ? "whole bill" : part,
                       format_money(comparison_currency(result), today_usd),
                       format_money_like(comparison_currency(result), moved_usd, today_usd), text);
    write_saving_in_fees(result, text);
    buffer_putc(text, '.');
    verdict_write_saving_range(result, "a month", text);
}

bool comparison_has_measured_rival(comparison *result)
{
    bool found = false;
    for (const outcome *option = result->options; option < result->options + result->option_count;
         option++) {
        const option_terms *on_option = &result->priced.terms.options[option->id];
        const series moved = frame_series(&result->priced.values, on_option->moved);
        const series unmeasured = frame_series(&result->priced.values, on_option->assumed);
        for (size_t row = 0; !found && option->moved > 0 && row < result->rows; row++) {
            found = series_at(&moved, row) != 0 && series_at(&unmeasured, row) == 0;
        }
    }
    return found;
}

static void write_next_best(comparison *result, buffer *text)
{
    const outcome *next = first_rival(result, 0);
    const double more_usd = next->whole_usd - result->whole_usd;
    const char *label = option_labels[next->id];
    if (fabs(more_usd) < HALF_CENT) {
        buffer_printf(text, " %s costs the same, to the cent.", label);
    } else if (more_usd > 0) {
        buffer_printf(text, " %s is the next cheapest measured option, at %s a month more.", label,
                      format_money(comparison_currency(result), more_usd).text);
    } else if (frame_value(&result->priced.values,
                           result->priced.terms.options[next->id].eligible) == 0) {
        buffer_printf(text, " %s would cost %s a month less, but %s.", label,
                      format_money(comparison_currency(result), -more_usd).text,
                      next->late > 0 ? "misses the SLA"
                                     : "has no runtime to show that it meets the SLA");
    } else {
        buffer_printf(text, " %s would cost %s a month less, but not over the plan.", label,
                      format_money(comparison_currency(result), -more_usd).text);
    }
}

static void write_staying(comparison *result, buffer *text)
{
    const short_text today = format_money(comparison_currency(result), result->today.monthly_usd);
    const option_set current = result->priced.inputs.current;
    const bool on_one = (current & (current - 1)) == 0;
    const char *label = on_one ? option_labels[current_of(result, 0)] : "";
    if (!comparison_has_measured_rival(result)) {
        buffer_printf(text,
                      "Today's cost is %s%s a month%s%s. There is no move to recommend yet, as no "
                      "other option here has been measured.",
                      result->today_is_measured ? "" : "assumed to be ", today.text,
                      on_one ? " on " : "", label);
    } else if (result->rows == 1) {
        buffer_printf(text, "Stay on %s, at %s a month.", label, today.text);
        write_next_best(result, text);
    } else {
        buffer_printf(text,
                      "Leave every workload where it is, at %s a month. None would save money on "
                      "an option that is measured for it%s.",
                      today.text,
                      series_may_be_known(&result->priced.inputs.values[KEY_SLA])
                          ? " and meets its SLA"
                          : "");
    }
}

void verdict_write_lower_fee(const char *winner, short_text usd, const char *period, buffer *text)
{
    buffer_printf(text,
                  "Quanton's fee is counted at the most that it could be. At the least, %s would "
                  "be cheapest, at %s %s. Ask for its real prices.",
                  winner, usd.text, period);
}

double verdict_write_fee_caveat(const comparison *result, buffer *text)
{
    const option_cost *leader = &result->mix.cost;
    const option_cost *best =
        result->today.monthly_low_usd < leader->monthly_low_usd ? &result->today : leader;
    const char *label = "staying as today";
    for (const outcome *option = result->options; option < result->options + result->option_count;
         option++) {
        const option_cost *cost = &option->cost;
        if (option->measurement == TCO_BASIS_GIVEN && option->moved > 0 &&
            cost->monthly_low_usd < cost->monthly_usd &&
            cost->monthly_low_usd < best->monthly_low_usd * (1 - SAME_COST)) {
            best = cost;
            label = option_labels[option->id];
        }
    }
    if (best == leader || best->monthly_low_usd >= best->monthly_usd ||
        best->monthly_usd <= leader->monthly_usd) {
        return 0;
    }
    verdict_write_lower_fee(label, format_money(comparison_currency(result), best->monthly_low_usd),
                            "a month", text);
    return best->monthly_usd - best->monthly_low_usd;
}

void verdict_note_assumed_today(note_writer *writer)
{
    if (!writer->result->today_is_measured) {
        buffer_puts(&writer->text, "Today's cost is itself assumed, as it was not measured.");
        note_keep_warning(writer, NOTE_VERDICT, "today-not-measured", INFINITY);
    }
}

static void note_cheaper_together(note_writer *writer)
{
    const comparison *result = writer->result;
    const outcome *all = result->cheapest;
    if (all != NULL && result->is_cheapest.saves && result->rows > 1 &&
        all->whole_usd < result->mix.whole_usd - HALF_CENT) {
        buffer_printf(
            &writer->text, "Taken together, the workloads would cost less on %s: %s a month.",
            option_labels[all->id],
            format_money(comparison_currency(writer->result), all->cost.monthly_usd).text);
        note_keep_warning(writer, NOTE_VERDICT, "cheaper-together",
                          result->mix.whole_usd - all->whole_usd);
    }
}

void verdict_write_monthly(note_writer *writer)
{
    comparison *result = writer->result;
    buffer *text = &writer->text;
    const bool moves = result->advised.move_count > 0;
    const bool waits = !moves && result->advised.open_moves.count > 0;
    if (moves) {
        write_moving(result, text);
    } else if (waits) {
        verdict_write_wait(result, text);
    } else {
        write_staying(result, text);
    }
    result->verdict = buffer_keep(text, &result->memory);
    if (moves) {
        write_self_run(result, text);
        note_keep_warning(writer, NOTE_VERDICT, "self-run-cost", INFINITY);
    }
    verdict_note_assumed_today(writer);
    verdict_note_open_moves(writer, waits);
    note_cheaper_together(writer);
    note_keep_warning(writer, NOTE_VERDICT, "fee-is-upper-bound",
                      verdict_write_fee_caveat(result, text));
}

void verdict_write_in_full(const comparison *result, buffer *text)
{
    buffer_puts(text, result->verdict);
    for (size_t i = 0; i < result->note_count; i++) {
        if (result->notes[i].scope == NOTE_VERDICT) {
            buffer_printf(text, " %s", result->notes[i].text);
        }
    }
}
