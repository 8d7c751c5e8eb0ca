/* Phrases that an import leaves in notes, where a number alone would pass for a fact. */
#ifndef SCENARIO_MARKS_H
#define SCENARIO_MARKS_H

#include "scenario/scenario.h"

/* In the note of a workload whose runs are days, and so cannot be set from a schedule. */
#define RUN_IS_A_DAY "a run here is a day of use"
/* In the note of a scenario that lacks some of the work that it was imported from. */
#define TOTAL_IS_INCOMPLETE "the total is incomplete"
/* Around the number of runs, so that the mark lapses when someone gives another. */
#define RUNS_UNKNOWN_BEFORE "runs unknown, so "
#define RUNS_UNKNOWN_AFTER " stands in"

/* Around "2 to 20", where `workers` is a measured mean that no triangle over that range has. */
#define AUTOSCALES_BEFORE "autoscales from "
#define AUTOSCALES_AFTER " workers"
/* In the name of a workload that is one of its job's clusters, before that cluster's key. */
#define CLUSTER_MARK " @ "

short_text mark_of_unknown_runs(double runs_per_month);
/* For a workload whose runs on this option were too few, too uneven or too scattered to rank it. */
short_text mark_of_unsettled(option_id option);

bool marked_by_day(const scenario *state, size_t row);
bool marked_runs_unknown(const scenario *state, size_t row);
/* It lapses when someone gives that option another runtime. */
bool marked_unsettled(const scenario *state, size_t row, option_id option);
/* False where it has no such mark, or has since been given another size. */
bool marked_range(const scenario *state, size_t row, double *low, double *high);
bool marked_incomplete(const scenario *state);

/* Whether a change of `current` has left the file's time to stand for an option that was not
 * measured. */
bool is_relabelled(const scenario *state, size_t row);
#define RELABELLED_NOTE                                                                            \
    "current changed to an option that was not measured, which took over the old one's runtime"

#endif
