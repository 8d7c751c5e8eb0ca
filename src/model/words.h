/* Putting a comparison into sentences. */
#ifndef MODEL_WORDS_H
#define MODEL_WORDS_H

#include "model/comparison.h"

enum { NAMES_SHOWN = 3 };

#define RUNTIME_HELD_NOTE                                                                          \
    "Runtime was held constant: tco does not know how it responds to size or volume."

#define DBUS_HELD_NOTE "serverless_dbus was held constant."

#define EXPLAIN_HINT "see --explain." /* ends the note of the prices' dates */

void write_verdict(comparison *result, buffer *text);
/* Nothing unless the option misses some workload's sla. */
void write_sla_miss(comparison *result, const outcome *option, buffer *text);
/* Ranking uses the catalog's bands. This writes `opening` and a warning if their lower bound would
 * unseat the cheapest option, which must exist. */
void write_lower_bound(const comparison *result, const char *opening, buffer *text);
/* Fills the result's notes; `text` is scratch space. */
void write_notes(comparison *result, buffer *text);

/* edit_notes.c: what a what-if left as it was, and where it did less than it seems. */
void note_held_constant(comparison *result, buffer *text);
void note_idle_edits(comparison *result, buffer *text);

/* uptime_notes.c */
void note_between_runs(comparison *result, buffer *text);

/* What would make an assumed option win: "wins if a run takes under 38m 15s". */
void write_win_condition(comparison *result, const outcome *option, buffer *text);

/* "etl, ml, bi and 4 more", of the workloads for which the flag is set. */
void write_names(comparison *result, term flag, buffer *text);

#endif
