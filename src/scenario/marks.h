/* Phrases that an import leaves in notes, where a number alone would pass for a fact. */
#ifndef SCENARIO_MARKS_H
#define SCENARIO_MARKS_H

#include "scenario/scenario.h"

/* In the note of a workload whose runs are days, and so cannot be set from a schedule. */
#define RUN_IS_A_DAY "a run here is a day of use"
/* In the note of a scenario that lacks some of the work that it was imported from. */
#define TOTAL_IS_INCOMPLETE "the total is incomplete"
/* In the note of a workload where a runtime on one of two options is that of a run or two. */
#define TOO_FEW_RUNS "the comparison rests on few runs"
/* Around the number of runs, so that the mark lapses when someone gives another. */
#define RUNS_UNKNOWN_BEFORE "runs unknown, so "
#define RUNS_UNKNOWN_AFTER " stands in"

short_text mark_of_unknown_runs(double runs_per_month);

bool marked_by_day(const scenario *state, size_t row);
bool marked_runs_unknown(const scenario *state, size_t row);
/* It lapses when someone gives that option another runtime. */
bool marked_few_runs(const scenario *state, size_t row, option_id option);
bool marked_incomplete(const scenario *state);

#endif
