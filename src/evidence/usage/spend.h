/* Adding up usage. */
#ifndef EVIDENCE_USAGE_SPEND_H
#define EVIDENCE_USAGE_SPEND_H

#include "evidence/usage/account.h"

typedef struct {
    money usd; /* at list */
    atto_sum dbus, unpriced_dbus;
    atto_sum other_units, unpriced_other_units; /* only to tell whether there are any */
    atto_sum unknown_machine_dbus;              /* on machines that have no price */
    double machines_usd;
} spend;

void spend_add(spend *sum, const account *billed, const usage_row *row);

/* As where all of it was retracted. */
static inline bool spend_is_nothing(const spend *sum)
{
    return sum->dbus == 0 && sum->other_units == 0 && money_double(sum->usd) == 0;
}

static inline bool spend_has_unpriced(const spend *sum)
{
    return sum->unpriced_dbus != 0 || sum->unpriced_other_units != 0;
}

/* NaN where some of them have no price. */
static inline double spend_machines_usd(const spend *sum)
{
    return sum->unknown_machine_dbus != 0 ? NAN : sum->machines_usd;
}

/* Of one unit, of one SKU without a price, or of one node type without one. */
typedef struct {
    const char *name, *unit;
    atto_sum quantity;
    size_t rows;
} named_quantity;

typedef LIST(named_quantity) quantity_list;

typedef struct {
    spend sum;
    double machine_hours;
    quantity_list units, unpriced, unknown_machines; /* each by name */
} usage_totals;

/* False when memory runs out. Free the result either way. */
bool totals_find(usage_totals *out, const account *billed);
void totals_free(usage_totals *totals);

#endif
