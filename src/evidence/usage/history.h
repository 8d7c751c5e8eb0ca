/* The usage of each job, pipeline and all-purpose cluster, run by run; and when its set-up last
 * changed. */
#ifndef EVIDENCE_USAGE_HISTORY_H
#define EVIDENCE_USAGE_HISTORY_H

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

/* By payer, then by time. False when memory runs out. */
bool history_find(history_pieces *out, const account *billed, const run_list *runs);

/* A run, or a day. */
typedef struct {
    const history_piece *pieces, *end;
    const run_facts *run;
    double runs; /* that it stands for */
    bool is_typical;
} episode;

typedef struct {
    LIST(episode) episodes;
    size_t since; /* the first with today's set-up */
    bool by_day;  /* nothing says how many runs there were */
} payer_history;

/* From one payer's pieces. `out` may be used again; free its episodes at the end. */
bool history_read(payer_history *out, const account *billed, const history_piece *pieces,
                  const history_piece *end);

#endif
