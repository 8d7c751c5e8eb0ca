/* Whether the moves that a scenario recommends were made, and what they saved. */
#ifndef BILL_QUERY_TRACKING_H
#define BILL_QUERY_TRACKING_H

#include "bill/query/runs.h"
#include "model/workloads.h"

typedef enum { MOVE_MADE, MOVE_NOT_MADE, MOVE_TOO_EARLY, MOVE_STATES } move_state;

/* Why a move is too early to tell. */
typedef enum { DOUBT_NONE, DOUBT_FEW_RUNS, DOUBT_NO_RUNS, DOUBT_UNSEEN } move_doubt;

/* Dollars are a month's, at the scenario's runs and prices. */
typedef struct {
    workload_move planned; /* with a saving of NaN where the scenario does not recommend it */
    move_state state;
    move_doubt doubt;
    size_t runs;                            /* on the new option, of those that count */
    int32_t made_day;                       /* of the first there */
    double realized_usd, low_usd, high_usd; /* NaN where it is too early */
} tracked_move;

typedef struct {
    const tracked_move *planned;  /* one for each recommended move, the largest first */
    LIST(tracked_move) unplanned; /* other jobs that changed engine, the worst first */
} tracked_moves;

/* `out` comes zeroed; free its list either way. False when memory runs out. */
bool tracking_find(tracked_moves *out, comparison *saved, account *billed);

#endif
