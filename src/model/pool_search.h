/* Which workloads should join Quanton's pool. The fee depends on all who do, so no workload can
 * be decided alone: several may pay off together where none does by itself. */
#ifndef MODEL_POOL_SEARCH_H
#define MODEL_POOL_SEARCH_H

#include "model/evaluation.h"

/* Up to this many workloads, every combination is tried. */
enum { POOL_EXACT_LIMIT = 12 };

typedef struct {
    double extra_usd; /* of joining, before the fee; a saving is negative */
    double gib, billable_gib;
} pool_load;

typedef struct {
    double extra_usd;
    uint32_t row;
    uint16_t
        starts;     /* bit i: it is in the pool in placement i, which the answer must not lose to */
    uint8_t option; /* an option_id */
    bool joins;     /* the answer */
} pool_item;

_Static_assert(OPTION_COUNT < 16, "today and each option have a bit of `starts`");

typedef struct {
    pool_load fixed;          /* of workloads that have no other choice */
    series gib, billable_gib; /* by row */
    pool_item *items;
    size_t count, start_count;
} pool_problem;

/* False when memory runs out. */
bool pool_search(const evaluation *priced, pool_problem *problem);

#endif
