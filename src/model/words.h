/* Sentences about a comparison that several reports share. */
#ifndef MODEL_WORDS_H
#define MODEL_WORDS_H

#include "model/comparison.h"
#include "model/published.h"

enum { NAMES_SHOWN = 3 };

#define RUNTIME_HELD_NOTE                                                                          \
    "Changing the cluster or the data does not change a runtime here, though it would in a real "  \
    "run."

#define DBUS_HELD_NOTE "Serverless DBUs were left as they were, though they may change too."

/* "Move etl and ml to Photon", for a recommendation that has moves. */
void verdict_write_moves(comparison *result, buffer *text);
/* What the move depends on, and how to settle that. */
void verdict_write_open_move(const comparison *result, const open_move *move, buffer *text);
/* After a space, the same for the largest, and how many more; nothing where there is none. */
void verdict_write_open_moves(const comparison *result, buffer *text);
/* `rival` is NULL for staying. `is_counted` where the plan has a cost for it already. */
void verdict_write_operating_cost(const currency *shown_in, double margin_usd, const char *rival,
                                  bool is_counted, buffer *text);
/* The verdict, and then the warnings that belong to it. */
void verdict_write_in_full(const comparison *result, buffer *text);
/* For an option that is not measured: "Saves money if a run takes under 38m (34m today)." */
void verdict_write_win_condition(comparison *result, const outcome *option, buffer *text);
/* What others measured of such an option against today's, where all work is on one. */
published_range verdict_published(const comparison *result, const outcome *option);
/* That range beside the speed-up that the option needs, after a space; or nothing. */
void verdict_write_published(comparison *result, const outcome *option, buffer *text);

/* Where all the moves go; OPTION_NONE for none, or several. */
option_id comparison_only_destination(const comparison *result);
/* Whether any workload is measured on another option than today's. */
bool comparison_has_measured_rival(comparison *result);

#endif
