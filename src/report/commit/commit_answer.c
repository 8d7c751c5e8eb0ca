/* What to sign, or why to sign nothing. */
#include "report/advice/claim_condition.h"
#include "report/commit/commit_report.h"

short_text commit_format_usd(const commit_sizing *found, double usd)
{
    const commit_offer *first = found->asked.offers;
    return format_money_like(comparison_currency(found->varying.result), usd,
                             100 * fmax(first->expected_usd, first->without_usd));
}

/* As in a scenario from a bill. Runs differ too little to show the risk of a whole term. */
bool commit_takes_growth_as_certain(const commit_sizing *found)
{
    bool only_past = true;
    for (size_t i = 0; i < found->inputs.count; i++) {
        const uncertainty *next = &found->inputs.inputs[i];
        only_past =
            only_past && next->is_of_workload && (next->sample_count > 0 || next->shape.is_assumed);
    }
    return only_past || (!found->demand_varies && found->assumed.count == 0);
}

static void write_offer(const commit_sizing *found, const commit_offer *of, buffer *text)
{
    buffer_printf(text, "%s over %s at %s off", commit_format_usd(found, of->usd).text,
                  format_count(of->months, "month").text,
                  amount_format(of->discount, MEASURE_SHARE).text);
}

/* "is expected to save $5,253 over the term, but the chance of a loss is 0.7%." */
static void write_outcome(const commit_sizing *found, const commit_offer *of, buffer *text)
{
    const double saving_usd = of->without_usd - of->expected_usd;
    if (fabs(saving_usd) < HALF_CENT) {
        buffer_puts(text, "would save nothing.");
        return;
    }
    buffer_printf(text, "%s %s %s over the term", found->demand_varies ? "is expected to" : "would",
                  saving_usd < 0 ? "lose" : "save",
                  commit_format_usd(found, fabs(saving_usd)).text);
    if (saving_usd > 0 && of->p_loss > 0 && found->demand_varies) {
        buffer_printf(text, ", %s the chance of a loss is %s", of == found->to_sign ? "and" : "but",
                      format_percent(of->p_loss).text);
    }
    buffer_putc(text, '.');
}

/* One limit on one input would then tell half of it. */
static bool loses_both_ways(const commit_offer *of)
{
    return of->p_loss_past > CLAIM_ERROR_RATE && of->p_loss > of->p_loss_past;
}

void commit_write_condition(const commit_sizing *found, buffer *text)
{
    const commit_claim *first = &found->first_claim;
    if (!found->is_measured) {
        buffer_printf(text, " Your usage on %s is not measured, so measure that first.",
                      option_labels[found->asked.option]);
    } else if (loses_both_ways(found->asked.offers)) {
        buffer_puts(text, " It loses money if usage falls short, and also if usage runs far past "
                          "the commit, where you would pay list prices.");
    } else if (found->asked.offers->p_loss_past > CLAIM_ERROR_RATE &&
               !found->asked.overage_discounted &&
               found->asked.offers->discount >
                   resolved_at(&found->varying.result->priced.inputs, KEY_DISCOUNT_DBU, 0)) {
        buffer_puts(text, " The loss comes from list prices past the commit, so if the offer keeps "
                          "its discount there, add --overage discounted.");
    } else if (commit_first_depends(found)) {
        const claim_condition words = {&first->priced, &first->pays, "saves money",
                                       "does not save money", first->is_of_forecast};
        buffer_putc(text, ' ');
        claim_condition_write(&words, true, text);
    }
}

static bool all_lose_too_often(const commit_sizing *found)
{
    bool all = found->demand_varies && found->is_measured;
    for (size_t i = 0; i < found->asked.count; i++) {
        all = all && found->asked.offers[i].p_loss > CLAIM_ERROR_RATE;
    }
    return all;
}

static void write_refusal(const commit_sizing *found, buffer *text)
{
    const commit_offer *first = found->asked.offers;
    const bool is_open = commit_offer_yearly_saving_usd(first) >= HALF_CENT ||
                         !found->is_measured || commit_first_depends(found);
    if (!is_open && first->without_usd < HALF_CENT) {
        buffer_puts(text, "Do not commit: this work has no Databricks charges.");
        return;
    }
    if (is_open && all_lose_too_often(found)) {
        buffer_printf(text, "Do not commit yet: no offer has a chance of loss under %s. ",
                      amount_format(CLAIM_ERROR_RATE, MEASURE_SHARE).text);
    } else {
        buffer_puts(text, is_open ? "Do not commit yet: no offer is sure to save money. "
                                  : "Do not commit: no offer saves money. ");
    }
    buffer_puts(text, found->asked.count > 1 ? "The best, " : "The offer of ");
    write_offer(found, first, text);
    buffer_puts(text, found->asked.count > 1 ? ", " : " ");
    write_outcome(found, first, text);
    commit_write_condition(found, text);
}

void commit_write_answer(const commit_sizing *found, bool work_may_move, buffer *text)
{
    const commit_offer *best = found->to_sign;
    if (best == NULL) {
        write_refusal(found, text);
        return;
    }
    buffer_puts(text, "Sign a commit of ");
    write_offer(found, best, text);
    buffer_puts(text, work_may_move ? ", if no work moves. It " : ". It ");
    write_outcome(found, best, text);
    if (best == found->asked.offers && assumed_has_placeholder(&found->assumed)) {
        buffer_puts(text, " It saves in any case, but how much depends on ");
        claim_write_input(&found->varying.result->priced, &found->assumed.all[0].first, text);
        buffer_puts(text, ", which is only a guess.");
    }
    if (commit_takes_growth_as_certain(found)) {
        buffer_puts(text,
                    found->demand_varies
                        ? " The real risk is larger than shown, as growth is taken as certain."
                        : " This takes your future usage as certain.");
    } else if (best != found->asked.offers) {
        buffer_printf(text, " The %s offer could save more, but is not sure to save at all.",
                      commit_format_usd(found, found->asked.offers[0].usd).text);
    }
}
