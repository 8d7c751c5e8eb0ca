#include "analysis/commit.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/commit_simulation.h"
#include "base/error.h"
#include "base/order.h"
#include "scenario/edit.h"

static bool add_published_offers(commit_sizing *out, tco_error *err)
{
    const resolved *inputs = &out->varying.result->priced.inputs;
    const market *where = &inputs->where;
    if (markets_have_two_sellers(&inputs->markets)) {
        return fail(err, "Azure's published plans cover only the work on Azure, and some of this "
                         "is on another cloud. Give a scenario of Azure's bill alone, or an offer "
                         "that covers both, as in --offer 400000:12:20%%");
    }
    for (const builtin_item *item = builtin_items; item < builtin_items + builtin_item_count;
         item++) {
        const catalog_item plan_item = {item->name, item};
        const price paid = catalog_find(NULL, where, PRICE_COMMIT_USD, plan_item);
        if (paid.origin != NULL && out->asked.count < MAX_OFFERS) {
            const double months = catalog_find(NULL, where, PRICE_COMMIT_MONTHS, plan_item).value;
            const double list_usd =
                catalog_find(NULL, where, PRICE_COMMIT_LIST_USD, plan_item).value;
            out->published_source = paid.origin;
            out->asked.offers[out->asked.count++] =
                (commit_offer){OFFER_PUBLISHED, paid.value, months,
                               .discount = (list_usd - paid.value) / list_usd};
        }
    }
    const bool found = out->asked.count > 0;
    return (found && !out->asked.overage_discounted) ||
           fail(err,
                "no commit discounts%s are published for %s. Give the offer that you were "
                "quoted, as in --offer 400000:12:20%% (amount, months, discount), or find the best "
                "amount with --discount 20%%",
                found ? " with discounted overage" : "", cloud_labels[where->cloud]);
}

static int order_of(double a, double b)
{
    return (a > b) - (a < b);
}

static int shortest_first(const void *left, const void *right)
{
    const commit_offer *a = left;
    const commit_offer *b = right;
    const int orders[] = {order_of(a->months, b->months), order_of(a->usd, b->usd),
                          order_of(b->discount, a->discount), (int)a->origin - (int)b->origin};
    return first_order(orders, COUNT_OF(orders));
}

/* Of two that save the same, the one that binds for less. */
static int best_first(const void *left, const void *right)
{
    const commit_offer *a = left;
    const commit_offer *b = right;
    const double gap_usd = commit_offer_yearly_saving_usd(a) - commit_offer_yearly_saving_usd(b);
    if (fabs(gap_usd) > 1e-6) {
        return gap_usd > 0 ? -1 : 1;
    }
    return shortest_first(left, right);
}

/* The new commit replaces any old one, and is sized for the work once it has moved. */
static bool open_varying(commit_sizing *out, tco_error *err)
{
    const option_id option = out->asked.option;
    bool ok = option == OPTION_NONE ||
              scenario_set(&out->varied, fields[KEY_OPTIONS].path, option_ids[option], err);
    out->has_commit = scenario_source(&out->varied, KEY_COMMIT_USD, 0) != NULL;
    for (key_id key = KEY_PLAN_MONTHS; ok && key < KEY_NAME; key++) {
        const bool of_demand = key == KEY_PLAN_GROWTH || key == KEY_PLAN_OTHER_SPEND;
        ok = of_demand || scenario_source(&out->varied, key, 0) == NULL ||
             scenario_set(&out->varied, fields[key].path, "", err);
    }
    ok = ok && commit_restate_at_list(&out->varied, &out->restated, err);
    size_t index = 0;
    const evaluation_request request = {
        .measure = METRIC_PLAN, .choice = choice_of_today(&out->varied, &out->varied.memory)};
    return ok && (request.choice != NULL || fail_memory(err)) &&
           variable_scenario_open(&out->varying, &out->varied, request, out->asked.how.hooks,
                                  err) &&
           (option == OPTION_NONE ||
            compared_options_find(&out->varying.compared, out->varying.result, option_ids[option],
                                  &index, err)) &&
           (sampler_open(&out->inputs, &out->varying, out->asked.how.seed) || fail_memory(err));
}

/* The discount that one would keep without a commit is a fact to look up, and no matter of odds. So
 * the figures are at the most that it is assumed to be, where a commit saves least. */
static void hold_own_discount(commit_sizing *out)
{
    const uint32_t variable = variable_at(&out->varying, KEY_DISCOUNT_DBU, 0);
    figure *own = variable != 0 ? &out->inputs.inputs[variable - 1].shape : NULL;
    out->holds_own_discount = own != NULL && own->shape == SHAPE_EVEN;
    if (out->holds_own_discount) {
        own->low = own->high;
    }
}

static bool rank_offers(commit_sizing *out, const plan_terms *own, tco_error *err)
{
    commit_request *asked = &out->asked;
    hold_own_discount(out);
    asked->how.draws = out->inputs.count == 0 ? 1 : asked->how.draws;
    if (isnan(asked->flat_discount) && asked->count == 0 && !add_published_offers(out, err)) {
        return false;
    }
    qsort(asked->offers, asked->count, sizeof *asked->offers, shortest_first);
    if (!commit_simulate(out, own, err)) {
        return false;
    }
    qsort(asked->offers, asked->count, sizeof *asked->offers, best_first);
    return true;
}

static bool saves_on_average(const commit_offer *of)
{
    return commit_offer_yearly_saving_usd(of) >= HALF_CENT;
}

/* With nothing uncertain or assumed, a claim is only a comparison. */
static bool decide_offer(const commit_sizing *found, const commit_offer *of, commit_claim *out,
                         tco_error *err)
{
    if (found->inputs.count == 0 && found->assumed.count == 0) {
        out->pays.is = claim_decide_point(
            (claim_point){of->without_usd - of->expected_usd, of->without_usd, NULL, 0},
            SAMPLES_COMPARED);
        return true;
    }
    const commit_terms offer = {of->usd, of->months, of->discount, found->asked.overage_discounted,
                                found->asked.option};
    return commit_claim_decide(out, &found->varying.result->priced, offer, err);
}

static bool choose_offer(commit_sizing *out, tco_error *err)
{
    const commit_offer *first = out->asked.offers;
    if (!decide_offer(out, first, &out->first_claim, err)) {
        return false;
    }
    const bool has_odds = out->is_measured && (out->first_claim.pays.is.answer != CLAIM_DEPENDS ||
                                               !assumed_has_placeholder(&out->assumed));
    out->best = has_odds && saves_on_average(first) ? first : NULL;
    commit_claim *other = calloc(1, sizeof *other);
    bool ok = other != NULL || fail_memory(err);
    for (const commit_offer *of = first; ok && out->is_measured && out->to_sign == NULL &&
                                         of < first + out->asked.count && saves_on_average(of);
         of++) {
        if (of->p_loss <= CLAIM_ERROR_RATE) {
            ok = of == first || decide_offer(out, of, other, err);
            const commit_claim *decided = of == first ? &out->first_claim : other;
            out->to_sign = ok && decided->pays.is.answer == CLAIM_YES ? of : NULL;
            commit_claim_free(other);
        }
    }
    free(other);
    return ok;
}

/* It was tried only in case nothing better could be signed. The first stays, as its claim is kept.
 */
static void drop_cautious_offer(commit_sizing *out)
{
    commit_offer *end = out->asked.offers + out->asked.count;
    for (commit_offer *of = out->asked.offers + 1; of < end; of++) {
        if (of->origin == OFFER_CAUTIOUS && of != out->to_sign) {
            memmove(of, of + 1, (size_t)(end - of - 1) * sizeof *of);
            out->asked.count--;
            out->to_sign =
                out->to_sign != NULL && out->to_sign > of ? out->to_sign - 1 : out->to_sign;
            return;
        }
    }
}

static bool find_assumed(commit_sizing *out, const plan_terms *own, tco_error *err)
{
    comparison *result = out->varying.result;
    const model *terms = &result->priced.terms;
    const option_id option = out->asked.option;
    const placement *placed =
        option == OPTION_NONE ? &terms->today : &terms->options[option].placed;
    const compared_option demand = {.usd = own->databricks_usd, .each_usd = placed->each.list_usd};
    const outcome *moved = comparison_outcome(result, option);
    out->is_measured = moved == NULL || moved->moved == 0 || moved->measurement == TCO_BASIS_GIVEN;
    return assumed_inputs_find(&result->priced, &demand, 1, &out->assumed) || fail_memory(err);
}

bool commit_sizing_find(commit_sizing *out, const scenario *source, const commit_request *request,
                        tco_error *err)
{
    memset(out, 0, sizeof *out);
    out->asked = *request;
    scenario_derive(&out->varied, source);
    for (size_t i = 0; i < request->count; i++) {
        if (request->offers[i].usd < HALF_CENT) {
            return fail(err, "--offer: the amount is 0. Leave that offer out, as every offer is "
                             "already compared with having no commit");
        }
    }
    if (!open_varying(out, err)) {
        return false;
    }
    const plan *years = &out->varying.result->priced.terms.years;
    const plan_terms *own =
        request->option == OPTION_NONE ? &years->today : &years->options[request->option];
    out->has_negotiated = !is_zero_term(own->term_usage.negotiated_usd);
    if (!find_assumed(out, own, err) || !rank_offers(out, own, err) || !choose_offer(out, err)) {
        return false;
    }
    drop_cautious_offer(out);
    return true;
}

void commit_sizing_free(commit_sizing *found)
{
    commit_claim_free(&found->first_claim);
    variable_scenario_free(&found->varying);
    scenario_free(&found->varied);
}
