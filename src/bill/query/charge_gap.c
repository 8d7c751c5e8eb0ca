#include "bill/query/charge_gap.h"

#include "bill/price/pricing.h"

charge_gap charge_gap_find(const account *billed)
{
    const usage_store *store = &billed->store;
    const day_range days = billed->joined.common_days;
    atto_sum collected[CLOUD_ANY + 1] = {0};
    for (size_t i = 0; i < store->cloud.lines.count; i++) {
        const cloud_line *line = &store->cloud.lines.items[i];
        const cloud_resource *resource = &store->cloud.resources.items[line->resource];
        if (line->kind == COST_DATABRICKS && !resource->is_from_databricks &&
            range_has(days, line->day)) {
            collected[resource->cloud] += line->usd;
        }
    }
    charge_gap gap = {0, 0, true};
    for (size_t cloud = 0; cloud <= CLOUD_ANY; cloud++) {
        gap.billed_usd += atto_double(collected[cloud]);
    }
    if (gap.billed_usd == 0 || store->charges.count == 0) {
        return (charge_gap){NAN, NAN, false};
    }
    for (size_t i = 0; i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        const bool is_collected = collected[account_rates_of(billed, row)->cloud] != 0;
        gap.is_of_all_clouds = gap.is_of_all_clouds && is_collected;
        if (range_has(days, row->day) && is_collected) {
            const double usd = charge_net_usd(billed, row);
            gap.priced_usd += isnan(usd) ? 0 : usd;
        }
    }
    return gap;
}

double charge_gap_discount(charge_gap gap, const account *billed)
{
    const bool is_at_list = billed->request.discount == 0 && !billed->has_account_prices;
    return is_at_list && charge_gap_matters(gap) && gap.billed_usd < gap.priced_usd &&
                   gap.billed_usd > 0
               ? 1 - gap.billed_usd / gap.priced_usd
               : NAN;
}

void charge_gap_word(charge_gap gap, const account *billed, buffer *out)
{
    const double usd = gap.billed_usd - gap.priced_usd;
    buffer_printf(out, "The cloud's bill has %s of Databricks' charges",
                  format_money(catalog_currency(billed->request.prices), gap.billed_usd).text);
    if (fabs(usd) < HALF_CENT) {
        buffer_puts(out, ", the same as the usage of those days comes to.");
        return;
    }
    buffer_printf(out, ", which is %s %s than the usage of those days comes to.",
                  format_money(catalog_currency(billed->request.prices), fabs(usd)).text,
                  usd < 0 ? "less" : "more");
    if (charge_gap_matters(gap) && isnan(charge_gap_discount(gap, billed))) {
        buffer_puts(
            out, usd > 0 ? " It may have add-ons, a prepayment, or workspaces that the usage lacks."
                         : " Check your discount, and whether some usage is prepaid.");
    }
}
