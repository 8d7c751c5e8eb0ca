/* Why the all-in cost differs between two periods. */
#ifndef BILL_QUERY_BRIDGE_H
#define BILL_QUERY_BRIDGE_H

#include "bill/query/group_changes.h"
#include "bill/query/ledger.h"

typedef enum {
    BRIDGE_CALENDAR,
    BRIDGE_PRICE,
    BRIDGE_RUNS,
    BRIDGE_RUN_COST,
    BRIDGE_USAGE, /* of work that has no runs */
    BRIDGE_NEW,
    BRIDGE_STOPPED,
    BRIDGE_CAUSES
} bridge_cause;

typedef struct {
    const ledger_item *item;
    double from_usd, to_usd;
    double causes[BRIDGE_CAUSES]; /* they sum to the change */
    double own_usd;               /* the change, less the calendar's and the prices' part */
    level_step step;              /* where one is at least half of that */
    int32_t spike_day;            /* without a step, one day that is most of a rise; or NO_STEP */
} item_change;

/* It must not move. */
typedef struct {
    day_range from, to;
    ledger book;
    item_change whole;
    LIST(item_change) movers; /* the largest `own_usd` first, down to a cent */
    group_changes groups;
    bool is_basis_mixed; /* the cloud's bill has more of one period than of the other */
} bridge;

/* `out` comes zeroed but for the periods. False when memory runs out. Free it either way. */
bool bridge_find(bridge *out, const account *billed, const grouping *by);
void bridge_free(bridge *found);

#endif
