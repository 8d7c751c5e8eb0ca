/* Means of runs, and whether two of them differ. */
#ifndef EVIDENCE_MEANS_H
#define EVIDENCE_MEANS_H

#include <stdbool.h>

enum { FEWEST_RUNS = 3 }; /* to say anything of a mean */

/* Starts zeroed. */
typedef struct {
    double count, mean;
    double squares; /* about the mean */
} running_mean;

void mean_add(running_mean *to, double value);

typedef struct {
    double low, high;
} interval;

/* Welch's 95% interval for b - a, since the two need not vary alike. NaN with under two of either.
 */
interval mean_difference(const running_mean *a, const running_mean *b);
/* Whether each has enough runs, and that interval is clear of zero. */
bool means_differ(const running_mean *a, const running_mean *b);

#endif
