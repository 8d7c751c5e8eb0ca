/* An owner for every dollar of the all-in cost. */
#ifndef BILL_QUERY_CHARGEBACK_H
#define BILL_QUERY_CHARGEBACK_H

#include "bill/query/ledger.h"
#include "bill/query/owner_rules.h"

/* In whole cents, which sum to the total's. */
typedef struct {
    const char *name;
    double direct_usd, shared_usd;
    bool is_nobody; /* a pool that the rules keep apart */
} owner_cost;

typedef struct {
    const ledger_item *item;
    double usd;
} untagged_item;

typedef struct {
    ledger book;
    LIST(owner_cost) owners;      /* the dearest first, and then the pools that stay apart */
    LIST(untagged_item) untagged; /* the dearest first */
    double total_usd, direct_usd;
    double by_queries_usd; /* of the direct cost: of warehouses, by who ran statements */
    double pool_usd[POOL_KINDS];
    double unplaced_usd;       /* of those: warehouses' use by people who belong to no owner */
    const char *unplaced_user; /* the first of them by name */
    const owner_fallback *unused_rule; /* the first that gave nothing an owner */
    size_t unused_rules;
} chargeback;

/* `out` comes zeroed. False when memory runs out. Free it either way, and keep the rules meanwhile.
 */
bool chargeback_find(chargeback *out, const account *billed, attribute_id by,
                     const owner_rules *rules);
void chargeback_free(chargeback *found);

#endif
