#include "model/words.h"

void write_names(comparison *result, term flag, buffer *text)
{
    const series flags = frame_series(&result->priced.values, flag);
    size_t count = 0;
    for (size_t row = 0; row < result->rows; row++) {
        if (series_at(&flags, row) == 1 && count++ < NAMES_SHOWN) {
            buffer_printf(text, "%s%s", count > 1 ? ", " : "",
                          scenario_name(result->priced.inputs.source, row));
        }
    }
    if (count > NAMES_SHOWN) {
        buffer_printf(text, " and %s more", format_number((double)(count - NAMES_SHOWN), 1).text);
    }
}

void write_win_condition(comparison *result, const outcome *option, buffer *text)
{
    frame *values = &result->priced.values;
    const vocabulary *words = &result->priced.terms.words;
    if (outcome_is_today(result, option)) {
        buffer_puts(text, "give serverless_dbus to confirm it");
    } else if (isnan(option->win_speedup)) {
        const bool ahead = option->cost.monthly_usd < result->to_beat_usd;
        buffer_puts(text, ahead ? "measure it to rank it" : "cannot win at any speed");
        buffer_puts(text, !ahead && option->cost.monthly_low_usd < option->cost.monthly_usd
                              ? " if the fee is at its upper bound"
                              : "");
    } else if (option_is(option->id, TRAIT_BY_DBUS) && result->rows == 1) {
        buffer_printf(text, "wins if a run is billed under %s DBUs",
                      format_number(option->win_dbus_per_run, 3).text);
    } else if (option_is(option->id, TRAIT_BY_DBUS)) {
        buffer_printf(text, "wins if billed under %s DBUs a month for %s",
                      format_number(option->win_dbus, 3).text,
                      option->assumed == 1 ? "it" : "them");
    } else if (result->rows == 1 && frame_value(values, words->sized) != 0) {
        const double hours = frame_value(values, words->today_runtime) / option->win_speedup;
        buffer_printf(text, "wins if a run takes under %s", format_duration(hours).text);
    } else {
        buffer_printf(text, "wins if %s under %s of today's runtime",
                      option->assumed == 1 ? "it takes" : "they take",
                      format_percent(1 / option->win_speedup).text);
    }
}

/* NaN where it pays for nothing but machines and disks. */
static double fees_usd(const tco_cost *cost)
{
    double usd = NAN;
    for (item_kind kind = ITEM_DBU; kind < ITEM_COUNT; kind++) {
        const double fee_usd = cost_item_usd(cost, kind);
        usd = isnan(usd) ? fee_usd : usd + fmax(fee_usd, 0);
    }
    return usd;
}

/* Vendors quote this figure. It means nothing where a price includes the machines. */
static void write_saving_in_fees(const comparison *result, buffer *text)
{
    const outcome *winner = result->cheapest;
    const option_set involved = result->priced.inputs.current | 1U << (uint32_t)winner->id;
    const double share = 1 - fees_usd(&winner->cost) / fees_usd(&result->today);
    if ((involved & options_with(TRAIT_ALL_IN)) == 0 && share > 0) {
        buffer_printf(text, " (%s below in fees alone)", format_percent(share).text);
    }
}

static const outcome *runner_up(const comparison *result, uint32_t without_trait)
{
    for (size_t i = 1; i < result->option_count; i++) {
        const outcome *option = &result->options[i];
        if (option->cost.basis == TCO_BASIS_GIVEN && !option_is(option->id, without_trait)) {
            return option;
        }
    }
    return NULL;
}

static void write_staying_wins(const comparison *result, buffer *text)
{
    const outcome *winner = result->cheapest;
    const outcome *next = winner->moved == 0 ? runner_up(result, 0) : winner;
    const short_text today = format_usd(result->today.monthly_usd);
    const bool on_one = outcome_is_today(result, winner);
    if (next == NULL) {
        buffer_printf(text,
                      "Today costs %s a month%s%s. No other option compared here is measured%s, so "
                      "there is no winner yet.",
                      today.text, on_one ? " on " : "", on_one ? option_labels[winner->id] : "",
                      result->rows > 1 ? " for every workload" : "");
        return;
    }
    if (result->today.basis == TCO_BASIS_ASSUMED) {
        buffer_printf(text, "%s is the cheapest given option at %s a month, against %s today.",
                      option_labels[winner->id], format_usd(winner->cost.monthly_usd).text,
                      today.text);
        return;
    }
    buffer_printf(text, "Staying %s%s is cheapest at %s a month. ", on_one ? "on " : "as today",
                  on_one ? option_labels[winner->id] : "", today.text);
    if (next->saving_usd > -HALF_CENT) {
        buffer_printf(text, "%s costs the same, to the cent.", option_labels[next->id]);
        return;
    }
    buffer_printf(text, "%s would cost %s more", option_labels[next->id],
                  format_usd(-next->saving_usd).text);
    if (isfinite(next->saving_share)) {
        buffer_printf(text, ", %s of today's all-in cost",
                      format_percent(-next->saving_share).text);
    }
    buffer_putc(text, '.');
}

static void write_moving_wins(const comparison *result, buffer *text)
{
    const outcome *winner = result->cheapest;
    buffer_printf(text, "%s is cheapest at %s a month, %s below today's all-in %s",
                  option_labels[winner->id], format_usd(winner->cost.monthly_usd).text,
                  format_percent(winner->saving_share).text,
                  format_usd(result->today.monthly_usd).text);
    write_saving_in_fees(result, text);
    buffer_putc(text, '.');
    if (winner->covered < result->rows) {
        buffer_printf(text, " That leaves %s where %s today.",
                      format_count((double)(result->rows - winner->covered), "workload").text,
                      result->rows - winner->covered == 1 ? "it is" : "they are");
    }
}

static void write_operating_cost(const comparison *result, bool moves, buffer *text)
{
    const outcome *winner = result->cheapest;
    const outcome *managed = runner_up(result, TRAIT_SELF_RUN);
    const bool over_today =
        moves && (managed == NULL || managed->saving_usd <= 0 || managed->moved == 0);
    if (!over_today && (managed == NULL || (!moves && winner->moved > 0))) {
        return;
    }
    const double lead_usd =
        over_today ? winner->saving_usd : managed->cost.monthly_usd - winner->cost.monthly_usd;
    buffer_printf(text,
                  " You %srun the platform: %s a month of operating cost would erase its "
                  "lead over %s.",
                  moves ? "would " : "", format_usd(lead_usd).text,
                  over_today ? "today" : option_labels[managed->id]);
}

void write_sla_miss(comparison *result, const outcome *option, buffer *text)
{
    if (option->late > 0) {
        buffer_printf(text, "%s%s misses the sla of ", text->length > 0 ? " " : "",
                      option_labels[option->id]);
        write_names(result, result->priced.terms.options[option->id].late, text);
        buffer_putc(text, '.');
    }
}

void write_lower_bound(const comparison *result, const char *opening, buffer *text)
{
    const bool moves = result->cheapest->saving_usd > 0;
    const tco_cost *leader = moves ? &result->cheapest->cost : &result->today;
    const tco_cost *best =
        result->today.monthly_low_usd < leader->monthly_low_usd ? &result->today : leader;
    const char *label = "staying as today";
    for (size_t i = 0; i < result->option_count; i++) {
        const outcome *option = &result->options[i];
        if (option->cost.basis == TCO_BASIS_GIVEN && option->moved > 0 &&
            option->cost.monthly_low_usd < best->monthly_low_usd) {
            best = &option->cost;
            label = option_labels[option->id];
        }
    }
    if (best != leader) {
        buffer_printf(text,
                      "%sQuanton's fee is an upper bound: at its lower bound, %s would "
                      "win at %s. Ask for the real bands.",
                      opening, label, format_usd(best->monthly_low_usd).text);
    }
}

static void write_winner(comparison *result, buffer *text)
{
    const outcome *winner = result->cheapest;
    const bool moves = winner->saving_usd > 0;
    if (moves) {
        write_moving_wins(result, text);
    } else {
        write_staying_wins(result, text);
    }
    write_sla_miss(result, winner, text);
    if (option_is(winner->id, TRAIT_SELF_RUN)) {
        write_operating_cost(result, moves, text);
    }
    write_lower_bound(result, " But ", text);
}

void write_verdict(comparison *result, buffer *text)
{
    if (result->cheapest != NULL) {
        write_winner(result, text);
    } else {
        buffer_printf(text,
                      "Today costs %s a month. No option has been measured%s, so none is "
                      "named cheapest.",
                      format_usd(result->today.monthly_usd).text,
                      result->rows > 1 ? " for every workload" : "");
    }
    if (result->today.basis == TCO_BASIS_ASSUMED) {
        buffer_puts(text, " Today's cost is itself assumed, for want of serverless_dbus.");
    }
    if (result->rows > 1 && fabs(result->mix.monthly_usd - result->to_beat_usd) >= HALF_CENT) {
        const double share = result->mix_saving_share;
        buffer_printf(text, " The best mix%s costs %s a month",
                      result->mix.monthly_usd > result->to_beat_usd ? " within the slas" : "",
                      format_usd(result->mix.monthly_usd).text);
        if (isfinite(share)) {
            buffer_printf(text, ", %s %s today", format_percent(fabs(share)).text,
                          share < 0 ? "above" : "below");
        }
        buffer_putc(text, '.');
    }
}
