/* The pricing step: which price a charge has, and what it then costs. No discount comes off a bill
 * anywhere else. spend.h adds the same prices up exactly. */
#ifndef BILL_PRICE_PRICING_H
#define BILL_PRICE_PRICING_H

#include <assert.h>

#include "bill/price/account.h"

/* Both are NULL where there is no price at all. Where there is only one, it stands for both. */
typedef struct {
    const price_row *list;
    const price_row *paid; /* the one that wins, before any discount */
} prices_in_force;

static inline prices_in_force sku_rates_prices_at(const sku_rates *rates, int64_t ms)
{
    const price_row *list = prices_at(rates->history, ms);
    const price_row *own =
        rates->overlay_price != NULL ? rates->overlay_price : prices_at(rates->account_history, ms);
    list = list != NULL ? list : rates->catalog_price;
    own = own == NULL && list == rates->catalog_price ? rates->default_price : own;
    return (prices_in_force){list != NULL ? list : own, own != NULL ? own : list};
}

/* As the day ends. */
static inline prices_in_force sku_rates_prices_on(const sku_rates *rates, int32_t day)
{
    return sku_rates_prices_at(rates, ((int64_t)day + 1) * MS_PER_DAY - 1);
}

/* A row is priced at its end. */
static inline prices_in_force charge_prices(const sku_rates *rates, const charge *row)
{
    return sku_rates_prices_at(rates, (int64_t)row->end_s * MS_PER_SECOND);
}

static inline double pricing_share_paid(double discount)
{
    assert(discount >= 0 && discount <= 1);
    return 1 - discount;
}

/* Databricks' charges after the user's discount, which does not come off a negotiated price. */
static inline double pricing_after_discount(const account *billed, double usd, bool negotiated)
{
    return negotiated ? usd : usd * pricing_share_paid(billed->request.discount);
}

/* What the user pays for a quantity; NaN where `paid` is NULL. */
static inline double pricing_net_usd(const account *billed, const price_row *paid, double quantity)
{
    return paid == NULL ? NAN
                        : pricing_after_discount(billed, quantity * decimal_double(paid->effective),
                                                 paid->negotiated);
}

static inline double charge_net_usd(const account *billed, const charge *row)
{
    return pricing_net_usd(billed, charge_prices(account_rates_of(billed, row), row).paid,
                           decimal_double(charge_quantity(row)));
}

/* Usage alone does not tell a driver from its workers, so the discount covers all of them. */
static inline double pricing_machines_net_usd(const account *billed, double on_demand_usd)
{
    return on_demand_usd * pricing_share_paid(billed->request.spot_discount);
}

/* NULL where the cloud's bill does not cover it. The row must be among the store's charges. */
static inline const cloud_cost *charge_cloud_cost(const account *billed, const charge *row)
{
    const cloud_cost *costs = billed->joined.costs;
    const cloud_cost *own = costs != NULL ? &costs[row - billed->store.charges.items] : NULL;
    return own != NULL && !isnan(own->machines_usd) ? own : NULL;
}

/* 0 where the row has no machines, and NaN where their rate is not known. */
static inline double charge_machine_hours(const sku_rates *rates, const charge *row)
{
    if (!rates->has_machines) {
        return 0;
    }
    return row->form == CHARGE_LEGACY && !isnan(row->machine_hours)
               ? row->machine_hours
               : decimal_double(charge_quantity(row)) / rates->dbu_per_hour;
}

/* At on-demand prices. */
static inline double charge_machines_usd(const sku_rates *rates, const charge *row)
{
    return rates->has_machines ? charge_machine_hours(rates, row) * rates->vm_usd_per_hour : 0;
}

#endif
