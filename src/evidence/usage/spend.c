#include "evidence/usage/spend.h"

#include "base/order.h"

void spend_add(spend *sum, const account *billed, const usage_row *row)
{
    const tariff *rates = tariff_of(billed, row);
    const price_row *listed = row_price(rates, row);
    const atto_sum quantity = decimal_atto(row->quantity);
    *(rates->is_dbu ? &sum->dbus : &sum->other_units) += quantity;
    if (listed != NULL) {
        money_add(&sum->usd, money_of(row->quantity, listed->effective));
    } else {
        *(rates->is_dbu ? &sum->unpriced_dbus : &sum->unpriced_other_units) += quantity;
    }
    const double machines_usd = row_machines_usd(rates, row);
    if (isnan(machines_usd)) {
        sum->unknown_machine_dbus += quantity;
    } else {
        sum->machines_usd += machines_usd;
    }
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
            sum.rows += list->items[i].rows;
        }
        list->items[kept] = sum;
        kept += sum.quantity != 0;
    }
    list->count = kept;
}

bool totals_find(usage_totals *out, const account *billed)
{
    const ledger *book = &billed->book;
    const size_t count = billed->tariffs.count;
    *out = (usage_totals){0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const tariff *rates = &billed->tariffs.items[i];
        const char *unit = ledger_text(book, rates->unit);
        ok = list_add(&out->units, (named_quantity){unit, unit, 0, 0}) &&
             list_add(&out->unpriced,
                      (named_quantity){ledger_text(book, rates->sku_name), unit, 0, 0}) &&
             list_add(&out->unknown_machines,
                      (named_quantity){ledger_text(book, rates->node_type), unit, 0, 0});
    }
    for (size_t i = 0; ok && i < book->rows.count; i++) {
        const usage_row *row = &book->rows.items[i];
        const uint32_t number = billed->kind_tariffs[row->kind];
        const tariff *rates = &billed->tariffs.items[number];
        const double hours = row_machine_hours(rates, row);
        const atto_sum quantity = decimal_atto(row->quantity);
        spend_add(&out->sum, billed, row);
        out->machine_hours += isnan(hours) ? 0 : hours;
        out->units.items[number].quantity += quantity;
        if (row_price(rates, row) == NULL) {
            out->unpriced.items[number].quantity += quantity;
            out->unpriced.items[number].rows++;
        }
        out->unknown_machines.items[number].quantity +=
            rates->has_machines && isnan(hours * rates->vm_usd_per_hour) ? quantity : 0;
    }
    gather(&out->units);
    gather(&out->unpriced);
    gather(&out->unknown_machines);
    return ok;
}

void totals_free(usage_totals *totals)
{
    free(totals->units.items);
    free(totals->unpriced.items);
    free(totals->unknown_machines.items);
}
