/* One key of a merge: whether the evidence or the scenario wins, and what is said of it. */
#ifndef IMPORT_MERGE_KEY_H
#define IMPORT_MERGE_KEY_H

#include "import/merge.h"

typedef struct {
    observed_workload *seen;
    draft *out;
    size_t row; /* NO_WORKLOAD for a new one */
    option_id current;
} merging;

/* Writes nothing that the scenario already says, so that a diff shows only what changed. Gives
 * whether it wrote. */
bool merge_key(const merging *work, key_id key);
/* Whether the evidence for the key would replace what the scenario has. */
bool merge_wins(const merging *work, key_id key);
/* Whether it says what the scenario does under `held_as`. */
bool merge_agrees(const merging *work, key_id key, key_id held_as);
bool merge_is_close(double a, double b);
/* Whatever the precedence; a number of NaN removes the key. */
void merge_set(const merging *work, key_id key, cell content);
/* NaN where the scenario gives no size. */
double merge_held_nodes(const draft *out, size_t row);

#endif
