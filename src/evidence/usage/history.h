/* The usage of each job, pipeline and all-purpose cluster, run by run; and when its set-up last
 * changed. */
#ifndef EVIDENCE_USAGE_HISTORY_H
#define EVIDENCE_USAGE_HISTORY_H

#include "evidence/usage/pace.h"
#include "evidence/usage/runs.h"

/* What one run had on one tariff. Where there are no runs, a day stands for one. */
typedef struct {
    uint32_t payer; /* an owner; or past those, a cluster */
    uint32_t tariff;
    int64_t start_ms;
    const run_facts *run; /* NULL for a day */
    atto_sum dbus;
    uint32_t runs_begun, cluster;
} history_piece;

typedef LIST(history_piece) history_pieces;

/* NaN where the SKU has none. */
static inline double latest_price(const tariff *rates)
{
    return rates->history.count > 0
               ? decimal_double(rates->history.windows[rates->history.count - 1].regular)
               : NAN;
}

static inline double latest_usd(const tariff *rates, double quantity)
{
    return rates->history.count > 0 ? quantity * latest_price(rates) : 0;
}

/* At the latest prices. */
typedef struct {
    double usd;
    week_sums weekly_usd;
} period_spend;

/* By payer, then by time. `all` is the account's spend, and `rest` the part of it that has no
 * payer. False when memory runs out. */
bool history_find(history_pieces *out, period_spend *all, period_spend *rest, const account *billed,
                  const run_list *runs);

/* redeploys.c: gives the pieces of a job's earlier ids to its latest, and sets `*any` if there are
 * such. They come by payer and time. False when memory runs out. */
bool history_join_redeploys(history_pieces *all, const ledger *book, bool *any);

/* A run, or a day. */
typedef struct {
    const history_piece *pieces, *end;
    const run_facts *run;
    double runs; /* that it stands for */
    bool is_typical;
} episode;

typedef struct {
    LIST(episode) episodes;
    size_t since;        /* the first with today's set-up and schedule */
    size_t scheduled;    /* the first with today's schedule */
    pace runs;           /* a week, where that has changed */
    int32_t silent_days; /* since its last run */
    bool by_day;         /* nothing says how many runs there were, or they are a stream's */
    bool by_turns;       /* it went back and forth between engines */
} payer_history;

/* changes.c: from one payer's pieces, and the period's weeks with nothing in them. `out` may be
 * used again; free its episodes at the end. */
bool history_read(payer_history *out, const account *billed, const week_sums *weeks,
                  const history_piece *pieces, const history_piece *end);

#endif
