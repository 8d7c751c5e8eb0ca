#include "scenario/marks.h"

#include <stdio.h>
#include <string.h>

static bool note_has(const scenario *state, key_id key, size_t row, const char *phrase)
{
    const char *note = scenario_get(state, key, row).text;
    return note != NULL && strstr(note, phrase) != NULL;
}

short_text mark_of_unknown_runs(double runs_per_month)
{
    short_text mark;
    (void)snprintf(mark.text, sizeof mark.text, RUNS_UNKNOWN_BEFORE "%.30s" RUNS_UNKNOWN_AFTER,
                   format_number(runs_per_month, 2).text);
    return mark;
}

bool marked_by_day(const scenario *state, size_t row)
{
    return note_has(state, KEY_NOTE, row, RUN_IS_A_DAY);
}

bool marked_runs_unknown(const scenario *state, size_t row)
{
    return note_has(state, KEY_NOTE, row, RUNS_UNKNOWN_BEFORE) &&
           !scenario_edited(state, KEY_RUNS, row) &&
           note_has(state, KEY_NOTE, row,
                    mark_of_unknown_runs(scenario_get(state, KEY_RUNS, row).number).text);
}

bool marked_few_runs(const scenario *state, size_t row, option_id option)
{
    return note_has(state, KEY_NOTE, row, TOO_FEW_RUNS) &&
           !scenario_edited(state, runtime_key(option), row) &&
           !scenario_edited(state, speedup_key(option), row);
}

bool marked_incomplete(const scenario *state)
{
    return note_has(state, KEY_SCENARIO_NOTE, 0, TOTAL_IS_INCOMPLETE);
}
