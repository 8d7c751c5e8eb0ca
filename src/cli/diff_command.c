#include <string.h>

#include "base/error.h"
#include "cli/repl/session.h"
#include "report/analysis_report.h"

enum { DEFAULT_CHANGES = 10 };

typedef struct {
    double amount; /* NaN for no limit */
    bool is_share; /* of the old cost */
} limit;

/* An operand is a file or, in the REPL, first a snapshot. `operand` is NULL for `usual`. */
static bool open_side(invocation *call, const char *operand, const scenario *usual, scenario *out)
{
    const scenario *kept = operand == NULL ? usual : session_snapshot(call->repl, operand);
    if (kept == NULL) {
        return scenario_load(out, &call->prices, operand, false, &call->err);
    }
    scenario_derive(out, kept);
    out->base = &call->prices;
    return true;
}

static bool within(const difference *found, limit most, tco_error *err)
{
    const double new_usd = found->after_usd[CAUSE_ADDED];
    const double shown_usd = round_cents(new_usd) - round_cents(found->old_usd);
    const double rise_usd = most.is_share ? new_usd - found->old_usd : shown_usd;
    const double allowed_usd = most.is_share ? most.amount * found->old_usd : most.amount;
    if (rise_usd > allowed_usd + 1e-9 * found->old_usd) {
        return fail(err, "The monthly cost rises by %s, which is more than the %s allowed.",
                    format_usd_like(shown_usd, 0).text,
                    amount_format(most.amount, most.is_share ? MEASURE_SHARE : MEASURE_USD).text);
    }
    return isnan(most.amount) || found->doubt == NULL ||
           fail(err, "The limit cannot be tested, as %s.", found->doubt);
}

static exit_status compare(invocation *call, const scenario *old, const scenario *new, limit most,
                           size_t top)
{
    difference found;
    const option_id option = (option_id)argument_choice(&call->args, FLAG_OPTION, OPTION_NONE);
    exit_status status = exit_for(difference_find(old, new, option, &found, &call->err));
    if (status == EXIT_DONE) {
        status = within(&found, most, &call->err) ? EXIT_DONE : EXIT_CHECK_FAILED;
        report_diff(&call->to, &found, top, status == EXIT_DONE ? NULL : call->err.message);
    }
    arena_free(&found.memory);
    return status;
}

exit_status run_diff(invocation *call)
{
    const arguments *args = &call->args;
    const given_flag *given = argument_given(args, FLAG_MAX_INCREASE);
    limit most = {NAN, given != NULL && strchr(given->value, '%') != NULL};
    size_t top = DEFAULT_CHANGES;
    if (!flag_amount(given, (amount_rule){most.is_share ? MEASURE_SHARE : MEASURE_USD, 0, 1e15},
                     &most.amount, &call->err) ||
        !flag_count(argument_given(args, FLAG_TOP), 0, MAX_WORKLOADS, &top, &call->err) ||
        (call->repl == NULL && args->operand_count < 2 && !fail(&call->err, "missing OLD NEW"))) {
        return EXIT_BAD_COMMAND_LINE;
    }
    scenario old = {0};
    scenario new = {0};
    const bool ok =
        open_side(call, args->operand_count > 0 ? args->operands[0] : NULL,
                  session_snapshot(call->repl, SAVED_SNAPSHOT), &old) &&
        open_side(call, args->operand_count > 1 ? args->operands[1] : NULL, call->source, &new) &&
        apply_sets(args, &new, &call->err);
    const exit_status status = ok ? compare(call, &old, &new, most, top) : EXIT_BAD_INPUT;
    scenario_free(&old);
    scenario_free(&new);
    return status;
}
