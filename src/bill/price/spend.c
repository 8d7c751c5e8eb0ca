#include "bill/price/spend.h"

#include "base/order.h"

static inline void add_cloud_cost(spend *sum, const cloud_cost *cost)
{
    sum->billed_machines_usd += isnan(cost->machines_usd) ? 0 : cost->machines_usd;
    sum->disks_usd += cost->disks_usd;
    sum->network_usd += cost->network_usd;
    sum->other_usd += cost->other_usd;
}

static inline void add_row(spend *sum, const account *billed, const sku_rates *rates,
                           const charge *row, prices_in_force prices)
{
    const atto_sum quantity = decimal_atto(charge_quantity(row));
    *(rates->is_dbu ? &sum->dbus : &sum->other_units) += quantity;
    if (prices.list == NULL) {
        *(rates->is_dbu ? &sum->unpriced_dbus : &sum->unpriced_other_units) += quantity;
    } else {
        assert(prices.paid != NULL && prices.paid->by >= prices.list->by);
        const money list_usd = money_of(charge_quantity(row), prices.list->effective);
        money_add(&sum->usd, list_usd);
        if (prices.paid->by >= PRICED_BY_ACCOUNT) {
            const money paid_usd = money_of(charge_quantity(row), prices.paid->effective);
            money_add(&sum->off_list_usd, list_usd);
            if (prices.paid->negotiated) {
                money_add(&sum->negotiated_usd, paid_usd);
            } else {
                money_add(&sum->off_list_usd, money_negated(paid_usd));
            }
        }
    }
    if (billed->joined.costs != NULL) {
        add_cloud_cost(sum, &billed->joined.costs[row - billed->store.charges.items]);
    }
    const double machines_usd =
        charge_cloud_cost(billed, row) == NULL ? charge_machines_usd(rates, row) : 0;
    if (isnan(machines_usd)) {
        sum->unknown_machine_dbus += quantity;
    } else {
        sum->machines_usd += machines_usd;
    }
}

void spend_add(spend *sum, const account *billed, const charge *row)
{
    const sku_rates *rates = account_rates_of(billed, row);
    add_row(sum, billed, rates, row, charge_prices(rates, row));
}

/* The bill has what was paid, which also stands for the list price. */
void spend_add_alone(spend *sum, const cloud_charge *alone)
{
    const money usd = {alone->databricks_usd, 0};
    money_add(&sum->usd, usd);
    money_add(&sum->off_list_usd, usd);
    money_add(&sum->negotiated_usd, usd);
    sum->dbus += decimal_atto(charge_quantity(&alone->row));
    add_cloud_cost(sum, &alone->cost);
}

void spend_join(spend *sum, const spend *more)
{
    money_add(&sum->usd, more->usd);
    money_add(&sum->off_list_usd, more->off_list_usd);
    money_add(&sum->negotiated_usd, more->negotiated_usd);
    sum->dbus += more->dbus;
    sum->unpriced_dbus += more->unpriced_dbus;
    sum->other_units += more->other_units;
    sum->unpriced_other_units += more->unpriced_other_units;
    sum->unknown_machine_dbus += more->unknown_machine_dbus;
    sum->machines_usd += more->machines_usd;
    sum->billed_machines_usd += more->billed_machines_usd;
    sum->disks_usd += more->disks_usd;
    sum->network_usd += more->network_usd;
    sum->other_usd += more->other_usd;
}

double spend_net_usd(const spend *sum, const account *billed)
{
    money discounted_usd = sum->usd;
    money_add(&discounted_usd, money_negated(sum->off_list_usd));
    return pricing_after_discount(billed, money_double(discounted_usd), false) +
           pricing_after_discount(billed, money_double(sum->negotiated_usd), true);
}

static int compare_names(const void *one, const void *other)
{
    const named_quantity *a = one;
    const named_quantity *b = other;
    const int orders[] = {text_order(a->name, b->name), text_order(a->unit, b->unit)};
    return first_order(orders, COUNT_OF(orders));
}

/* Joins those of one name, and drops those that come to nothing. */
static void gather(quantity_list *list)
{
    list_sort(list, compare_names);
    size_t kept = 0;
    for (size_t i = 0; i < list->count;) {
        named_quantity sum = list->items[i++];
        for (; i < list->count && compare_names(&sum, &list->items[i]) == 0; i++) {
            sum.quantity += list->items[i].quantity;
        }
        list->items[kept] = sum;
        kept += sum.quantity != 0;
    }
    list->count = kept;
}

/* One set of rates's quantities. */
typedef struct {
    atto_sum unpriced, on_unknown_machines;
    atto_sum by[PRICED_BY_COUNT][PRICED_BY_COUNT]; /* where the list price is from, and the paid */
    double estimated_usd;
} rate_sums;

static bool add_quantity(quantity_list *list, const char *name, const char *unit, atto_sum quantity)
{
    return quantity == 0 || list_add(list, (named_quantity){name, unit, quantity});
}

static bool list_quantities(usage_totals *out, const usage_store *store, const sku_rates *rates,
                            const rate_sums *sums)
{
    const char *sku = usage_store_text(store, rates->sku_name);
    const char *unit = usage_store_text(store, rates->unit);
    bool ok = add_quantity(&out->units, unit, unit, sums->unpriced) &&
              add_quantity(&out->unpriced, sku, unit, sums->unpriced) &&
              add_quantity(&out->unknown_machines, usage_store_text(store, rates->node_type), unit,
                           sums->on_unknown_machines);
    for (priced_by list = 0; ok && list < PRICED_BY_COUNT; list++) {
        for (priced_by paid = list; ok && paid < PRICED_BY_COUNT; paid++) {
            const atto_sum quantity = sums->by[list][paid];
            ok = add_quantity(&out->units, unit, unit, quantity) &&
                 add_quantity(&out->listed_by[list], sku, unit, quantity) &&
                 add_quantity(&out->paid_by[paid], sku, unit, quantity) &&
                 (paid != PRICED_BY_OVERLAY ||
                  add_quantity(&out->overlays, rates->overlay, unit, quantity));
        }
    }
    return ok;
}

bool usage_totals_find(usage_totals *out, const account *billed)
{
    const usage_store *store = &billed->store;
    *out = (usage_totals){0};
    rate_sums *sums = calloc(billed->rates.count + 1, sizeof *sums);
    bool ok = sums != NULL;
    for (size_t i = 0; ok && i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        const sku_rates *rates = account_rates_of(billed, row);
        rate_sums *own = &sums[billed->kind_rates[row->kind]];
        const prices_in_force prices = charge_prices(rates, row);
        const double hours = charge_machine_hours(rates, row);
        const atto_sum quantity = decimal_atto(charge_quantity(row));
        add_row(&out->sum, billed, rates, row, prices);
        out->machine_hours += isnan(hours) ? 0 : hours;
        if (prices.list == NULL) {
            own->unpriced += quantity;
        } else {
            own->by[prices.list->by][prices.paid->by] += quantity;
            *(prices.paid->negotiated ? &out->any_negotiated : &out->any_discounted) = true;
        }
        if (charge_cloud_cost(billed, row) != NULL) {
            out->has_billed_machines = true;
        } else if (rates->has_machines && isnan(hours * rates->vm_usd_per_hour)) {
            own->on_unknown_machines += quantity;
        } else {
            own->estimated_usd += charge_machines_usd(rates, row);
        }
    }
    for (size_t i = 0; ok && i < billed->rates.count; i++) {
        const machine_estimate each = {&billed->rates.items[i], sums[i].estimated_usd};
        ok = !(each.usd > 0) || list_add(&out->estimates, each);
    }
    for (size_t i = 0; i < billed->joined.alone.count; i++) {
        const cloud_charge *alone = &billed->joined.alone.items[i];
        spend_add_alone(&out->sum, alone);
        out->has_billed_machines = out->has_billed_machines || alone->cost.machines_usd != 0;
        out->machine_hours += store->charges.count == 0 ? alone->cost.hours : 0;
    }
    for (size_t i = 0; ok && i < billed->rates.count; i++) {
        ok = list_quantities(out, store, &billed->rates.items[i], &sums[i]);
    }
    free(sums);
    gather(&out->units);
    gather(&out->unpriced);
    gather(&out->unknown_machines);
    gather(&out->overlays);
    for (priced_by by = 0; by < PRICED_BY_COUNT; by++) {
        gather(&out->listed_by[by]);
        gather(&out->paid_by[by]);
    }
    return ok;
}

void usage_totals_free(usage_totals *totals)
{
    free(totals->estimates.items);
    free(totals->units.items);
    free(totals->unpriced.items);
    free(totals->unknown_machines.items);
    free(totals->overlays.items);
    for (priced_by by = 0; by < PRICED_BY_COUNT; by++) {
        free(totals->listed_by[by].items);
        free(totals->paid_by[by].items);
    }
}
