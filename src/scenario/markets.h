/* Where each workload is priced: in the scenario's cloud, region and tier, or in its own. */
#ifndef SCENARIO_MARKETS_H
#define SCENARIO_MARKETS_H

#include "scenario/scenario.h"

enum { MAX_MARKETS = 255 };

typedef struct {
    market *items; /* each once, in the order of the workloads */
    size_t count;
    uint8_t *of_row; /* NULL where no workload names its own */
} market_list;

/* An error says which key is at fault. */
bool markets_find(const scenario *state, const catalog *prices, arena *memory, market_list *out,
                  tco_error *err);
/* The scenario's own or, where no workload is in that, the first workload's. */
const market *markets_main(const market_list *all, const scenario *state);

/* Whether some work is on Azure, where Microsoft bills it, and some is not. */
bool markets_have_two_sellers(const market_list *all);

/* "on AWS in us-east-1 and on Azure in eastus", and past three "in 5 regions of AWS and Azure". */
void markets_describe(const market_list *all, buffer *out);

#endif
