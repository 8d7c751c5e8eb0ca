/* The rows of the all-in cost: the usage, and then the cloud's cost that no usage has. */
#ifndef BILL_QUERY_COSTED_ROWS_H
#define BILL_QUERY_COSTED_ROWS_H

#include "bill/price/pricing.h"

/* What has no price counts as 0. */
typedef struct {
    const charge *row;
    double databricks_usd;
    double machines_usd, machine_hours;
    double other_cloud_usd;
    double estimate_usd; /* of its machines, whether or not the cloud's bill has them */
    bool is_estimated;   /* so `machines_usd` is that */
    alone_reason reason; /* ALONE_COUNT for usage */
} costed_row;

static inline size_t costed_row_count(const account *billed)
{
    return billed->store.charges.count + billed->joined.alone.count;
}

static inline double known_or_zero(double amount)
{
    return isnan(amount) ? 0 : amount;
}

static inline const charge *costed_row_charge(const account *billed, size_t number)
{
    const charge_list *usage = &billed->store.charges;
    return number < usage->count ? &usage->items[number]
                                 : &billed->joined.alone.items[number - usage->count].row;
}

static inline costed_row costed_row_at(const account *billed, size_t number)
{
    const size_t usage_count = billed->store.charges.count;
    costed_row out = {costed_row_charge(billed, number), .reason = ALONE_COUNT};
    const cloud_cost *cost = NULL;
    if (number < usage_count) {
        const sku_rates *rates = account_rates_of(billed, out.row);
        cost = billed->joined.costs != NULL ? &billed->joined.costs[number] : NULL;
        out.databricks_usd = known_or_zero(charge_net_usd(billed, out.row));
        out.machine_hours = known_or_zero(charge_machine_hours(rates, out.row));
        out.estimate_usd =
            pricing_machines_net_usd(billed, known_or_zero(charge_machines_usd(rates, out.row)));
    } else {
        const cloud_charge *alone = &billed->joined.alone.items[number - usage_count];
        cost = &alone->cost;
        out.databricks_usd = atto_double(alone->databricks_usd);
        out.reason = alone->reason;
    }
    out.is_estimated = cost == NULL || isnan(cost->machines_usd);
    out.machines_usd = out.is_estimated ? out.estimate_usd : cost->machines_usd;
    if (cost != NULL) {
        out.machine_hours = cost->hours > 0 ? cost->hours : out.machine_hours;
        out.other_cloud_usd = cost->disks_usd + cost->network_usd + cost->other_usd;
    }
    return out;
}

static inline double costed_row_usd(const costed_row *of)
{
    return of->databricks_usd + of->machines_usd + of->other_cloud_usd;
}

#endif
