/* Whether something has settled at a new amount a week: a job that began, stopped or was given
 * another schedule. Its mean over the period would then say nothing of the months to come. */
#ifndef EVIDENCE_USAGE_PACE_H
#define EVIDENCE_USAGE_PACE_H

#include "evidence/usage/period.h"

enum { MAX_PACE_WEEKS = 53, STEADY_WEEKS = 2 };

#define WEEKS_PER_MONTH (HOURS_PER_MONTH / 24.0 / DAYS_PER_WEEK)

/* Whole weeks, back from the period's last whole day; the latest is first. */
typedef struct {
    int32_t last_day;
    size_t count;
    double amounts[MAX_PACE_WEEKS];
} week_sums;

week_sums weeks_of(const billing_period *period);
/* A day outside the weeks is passed over. */
void weeks_add(week_sums *weeks, int32_t day, double amount);
double weeks_mean(const week_sums *weeks, size_t latest);

typedef struct {
    double per_week; /* NaN where there is no new pace */
    size_t weeks;
    int32_t first_day; /* of those weeks; the change came up to STEADY_WEEKS earlier */
} pace;

pace pace_find(const week_sums *weeks);

#endif
