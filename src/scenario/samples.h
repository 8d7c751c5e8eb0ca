/* Observed runs, and how sure one may be of what is computed from their means. */
#ifndef SCENARIO_SAMPLES_H
#define SCENARIO_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>

enum { SAMPLES_FEWEST = 3 }; /* to say how much runs vary */

#define Z_95 1.959963984540054 /* standard errors on each side of a 95% interval */

/* Of amounts that cannot be negative. Starts zeroed. */
typedef struct {
    double count, mean;
    double squares; /* about the mean */
} sample_summary;

void samples_add(sample_summary *runs, double value);

/* A mean that an amount depends on. */
typedef struct {
    sample_summary runs;
    double slope; /* how far the amount rises when the mean rises by 1 */
} sampled_part;

typedef enum {
    SAMPLES_COMPARED, /* with other runs: long runs that were not seen may undo the result */
    SAMPLES_LIMITED   /* held against a limit: only the spread that was seen counts */
} sample_use;

/* How far the true amount may lie below (or else above) the one computed from the means, at a
 * two-sided 95%. Compared runs that are too few could have any mean. */
double samples_noise(const sampled_part *parts, size_t count, sample_use use, bool below);
/* The two-sided chance that noise alone moved the amount from 0 to `amount`. */
double samples_p_value(const sampled_part *parts, size_t count, sample_use use, double amount);

#endif
