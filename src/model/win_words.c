/* What an option that is not measured would have to do to be recommended. */
#include "model/words.h"

/* In whole minutes, unless the two are short or would then look alike. The limit is rounded down,
 * so that the condition stays true. */
static void write_times(double limit_hours, double today_hours, buffer *text)
{
    const double limit_minutes = floor(limit_hours * 60 + 1e-9);
    const double today_minutes = round(today_hours * 60);
    const bool is_exact =
        fmin(limit_minutes, today_minutes) < 10 || fabs(limit_minutes - today_minutes) <= 1;
    buffer_printf(text, " if a run takes under %s (%s today).",
                  format_duration(is_exact ? limit_hours : limit_minutes / 60).text,
                  format_duration(is_exact ? today_hours : today_minutes / 60).text);
}

static void write_share_of_runtime(const win_condition *win, buffer *text)
{
    buffer_printf(text, " if it takes under %s of today's runtime.",
                  format_percent(1 / win->at.speedup).text);
}

static void write_for_one(comparison *result, const outcome *option, const win_condition *win,
                          buffer *text)
{
    frame *values = &result->priced.values;
    const model_builder *builder = &result->priced.terms.builder;
    /* The bar is the recommended cost, and not today's. */
    const bool has_move = result->advised.move_count > 0;
    if (isnan(win->at.speedup)) {
        buffer_printf(text, "%s, however fast it runs",
                      has_move ? "Cannot beat the move above" : "Cannot save money");
        return;
    }
    buffer_puts(text, has_move ? "Saves more than the move above" : "Saves money");
    if (option_is(option->id, TRAIT_BY_DBUS)) {
        buffer_printf(text, " if a run uses under %s DBUs.",
                      format_number(win->dbus_per_run, 3).text);
    } else if (frame_value(values, builder->sized) != 0) {
        const double today_hours = frame_value(values, builder->today_runtime);
        write_times(today_hours / win->at.speedup, today_hours, text);
    } else {
        write_share_of_runtime(win, text);
    }
}

static void write_for_several(const outcome *option, const win_condition *win, buffer *text)
{
    const size_t hopeless = win->at.hopeless;
    const bool is_one = option->assumed == 1;
    buffer_printf(text, "%s %s not measured. ",
                  format_count((double)option->assumed, "workload").text, is_one ? "is" : "are");
    if (isnan(win->at.speedup)) {
        buffer_puts(text, is_one ? "It cannot gain here, however fast it runs"
                                 : "None can gain here, however fast it runs");
        return;
    }
    if (hopeless > 0) {
        buffer_printf(text, "Of those, %s cannot gain here at any speed. ",
                      format_number((double)hopeless, 1).text);
    }
    if (option_is(option->id, TRAIT_BY_DBUS) && !is_one) {
        buffer_puts(text, "Only a trial run shows how many DBUs each uses.");
    } else if (option_is(option->id, TRAIT_BY_DBUS)) {
        buffer_printf(text, "It saves money if it uses under %s DBUs a month.",
                      format_number(win->dbus, 3).text);
    } else {
        buffer_printf(text, "%s saves money",
                      is_one ? "It" : (hopeless > 0 ? "Each of the rest" : "Each"));
        write_share_of_runtime(win, text);
    }
}

void verdict_write_win_condition(comparison *result, const outcome *option, buffer *text)
{
    if (outcome_is_today(result, option)) {
        buffer_puts(text, option_is(option->id, TRAIT_BY_DBUS)
                              ? "To confirm this cost, give the DBUs of a run as serverless_dbus."
                              : "To confirm this cost, give its runtime.");
        return;
    }
    const win_condition *win = comparison_win(result, option);
    if (win == NULL) {
        text->failed = true;
        return;
    }
    if (isnan(win->at.speedup) && win->at.hopeless == 0) {
        buffer_puts(text, "Measure it to learn whether it saves money.");
        return;
    }
    if (result->rows == 1) {
        write_for_one(result, option, win, text);
    } else {
        write_for_several(option, win, text);
    }
    if (isnan(win->at.speedup)) {
        buffer_puts(text, option->cost.monthly_low_usd < option->cost.monthly_usd
                              ? ", unless the fee is lower than counted."
                              : ".");
    }
}

published_range verdict_published(const comparison *result, const outcome *option)
{
    const resolved *inputs = &result->priced.inputs;
    if ((inputs->current & (inputs->current - 1)) != 0 ||
        option->measurement != TCO_BASIS_ASSUMED) {
        return (published_range){.count = 0};
    }
    return published_narrow(published_find(scenario_current(inputs->source, 0), option->id),
                            result->rows == 1 ? resolved_at(inputs, KEY_PHOTON_SHARE, 0) : NAN);
}

void verdict_write_published(comparison *result, const outcome *option, buffer *text)
{
    const published_range tests = verdict_published(result, option);
    if (tests.count == 0 || tests.is_of_cost) {
        return;
    }
    const win_condition *win = comparison_win(result, option);
    text->failed = text->failed || win == NULL;
    if (win != NULL && !isnan(win->at.speedup)) {
        buffer_putc(text, ' ');
        published_write(&tests, win->at.speedup, text);
    }
}
