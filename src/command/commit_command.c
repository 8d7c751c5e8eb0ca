#include <string.h>

#include "base/error.h"
#include "command/commands.h"
#include "command/held_comparison.h"
#include "command/offers.h"
#include "report/commit/commit_report.h"

static const amount_rule offer_rules[] = {
    {MEASURE_USD, 0, 1e12}, {MEASURE_WHOLE, 1, 600}, {MEASURE_SHARE, 0, MOST_COMMIT_DISCOUNT}};

static bool read_offer(const given_flag *given, arena *memory, commit_offer *out, tco_error *err)
{
    double *const parts[] = {&out->usd, &out->months, &out->discount};
    const char *text = given->value;
    *out = (commit_offer){.origin = OFFER_QUOTED};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const size_t length = strcspn(text, ":");
        const given_flag part = {FLAG_OFFER, arena_copy(memory, text, length), 0};
        if ((text[length] == '\0') != (i + 1 == COUNT_OF(parts))) {
            return fail(err,
                        "--offer %.80s: write the amount, the months and the discount, as in "
                        "400000:12:20%%",
                        given->value);
        }
        if (part.value == NULL ? !fail_memory(err)
                               : !flag_amount(&part, offer_rules[i], parts[i], err)) {
            return false;
        }
        text += length + 1;
    }
    return true;
}

bool read_commit_request(arguments *args, commit_request *out, tco_error *err)
{
    const given_flag *offers[MAX_OFFERS];
    *out = (commit_request){.count = argument_all(args, FLAG_OFFER, offers, MAX_OFFERS),
                            .flat_discount = NAN,
                            .flat_months = MONTHS_PER_YEAR,
                            .overage_discounted = argument_choice(args, FLAG_OVERAGE, 0) != 0,
                            .option = (option_id)argument_choice(args, FLAG_OPTION, OPTION_NONE),
                            .how.draws = DRAWS_UNTIL_SETTLED};
    bool ok = out->count <= MAX_GIVEN_OFFERS ||
              fail(err, "--offer: give at most %d offers at a time", MAX_GIVEN_OFFERS);
    for (size_t i = 0; ok && i < out->count; i++) {
        ok = read_offer(offers[i], &args->memory, &out->offers[i], err);
    }
    return ok &&
           flag_amount(argument_given(args, FLAG_MONTHS), offer_rules[1], &out->flat_months, err) &&
           flag_amount(argument_given(args, FLAG_DISCOUNT), offer_rules[2], &out->flat_discount,
                       err) &&
           (argument_given(args, FLAG_MONTHS) == NULL || !isnan(out->flat_discount) ||
            fail(err, "--months goes with --discount. With --offer, the months are its second "
                      "part, as in 400000:12:20%%")) &&
           read_simulation(args, &out->how, err);
}

static void release_sizing(void *found)
{
    commit_sizing_free(found);
}

/* `out` stays NULL without any. Sizing reads little of the plan, so a fault in the rest is no error
 * here. */
static bool find_planned_moves(invocation *call, const comparison **out)
{
    const comparison *planned = hold_comparison(call, call->source, METRIC_PLAN);
    if (planned != NULL) {
        *out = planned->advised.move_count > 0 ? planned : NULL;
    } else if (call->err.status == TCO_NO_MEMORY) {
        return false;
    }
    call->err = (tco_error){0};
    return true;
}

exit_status run_commit(invocation *call)
{
    commit_request request;
    if (!read_commit_request(&call->args, &request, &call->err)) {
        return EXIT_BAD_COMMAND_LINE;
    }
    request.how.hooks = call->hooks;
    commit_sizing *found = document_hold(call->doc, sizeof *found, release_sizing);
    const comparison *planned = NULL;
    const bool ok = (found != NULL || fail_memory(&call->err)) &&
                    commit_sizing_find(found, call->source, &request, &call->err) &&
                    (request.option != OPTION_NONE || find_planned_moves(call, &planned));
    if (ok) {
        const flag_set terms = FLAG(OVERAGE) | FLAG(OPTION) | FLAG(DRAWS) | FLAG(SEED);
        const flag_set offers = FLAG(OFFER) | FLAG(DISCOUNT) | FLAG(MONTHS);
        report_commit(
            call->doc, found, planned,
            (commit_flags){repeat_flags(call, offers | terms), repeat_flags(call, terms)});
    }
    return exit_for(ok);
}
