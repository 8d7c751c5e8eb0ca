#include "bill/query/forecast.h"

#include <gsl/gsl_statistics.h>

enum { MOST_WEEKS = 26, MONTH_WEEKS = 4, MOST_STEPS = 3 };

#define WEEKS_PER_MONTH (DAYS_PER_MONTH / DAYS_PER_WEEK)
#define WEEKS_PER_YEAR (WEEKS_PER_MONTH * MONTHS_PER_YEAR)

static const double Z_80 = 1.2816;
/* What no bill can show: a month's surprises, and a year's change of course. */
static const double LEAST_MONTH_ERROR = 0.01;
static const double LEAST_GROWTH_RANGE = 0.2;

/* The logarithm of each whole week, the latest first, as far back as each has a cost. */
static size_t list_weeks(daily_amounts all, double *logs)
{
    size_t count = 0;
    for (int32_t first = all.days.last - DAYS_PER_WEEK + 1;
         first >= all.days.first && count < MOST_WEEKS; first -= DAYS_PER_WEEK) {
        double usd = 0;
        for (int32_t day = first; day < first + DAYS_PER_WEEK; day++) {
            usd += all.amounts[day - all.days.first];
        }
        if (!(usd > 0)) {
            break;
        }
        logs[count++] = log(usd);
    }
    return count;
}

/* Theil and Sen's, which a spike does not move. */
static double median_slope(const double *logs, size_t count)
{
    double slopes[MOST_WEEKS * MOST_WEEKS / 2];
    size_t pairs = 0;
    for (size_t later = 0; later < count; later++) {
        for (size_t earlier = later + 1; earlier < count; earlier++) {
            slopes[pairs++] = (logs[later] - logs[earlier]) / (double)(earlier - later);
        }
    }
    return pairs > 0 ? gsl_stats_median(slopes, 1, pairs) : 0;
}

/* The mean square of how far weeks that are `lag` apart differ, beyond the slope. */
static double spread_at(const double *logs, size_t count, size_t lag, double slope)
{
    double squares = 0;
    for (size_t week = 0; week + lag < count; week++) {
        squares += pow(logs[week] - logs[week + lag] - slope * (double)lag, 2);
    }
    return count > lag ? squares / (double)(count - lag) : 0;
}

static account_trend trend_of(daily_amounts total)
{
    double logs[MOST_WEEKS] = {0};
    account_trend found = {.weeks = list_weeks(total, logs)};
    const double weeks = (double)found.weeks;
    const double slope = found.weeks >= FEWEST_GROWTH_WEEKS ? median_slope(logs, found.weeks) : 0;
    const double near = spread_at(logs, found.weeks, 1, slope);
    found.wander =
        fmax(spread_at(logs, found.weeks, MONTH_WEEKS, slope) - near, 0) / (MONTH_WEEKS - 1);
    found.noise = fmax(near - found.wander, 0) / 2;
    found.slope_error =
        found.weeks > 1 ? sqrt(12 * found.noise / pow(weeks, 3) + 2 * found.wander / weeks) : 0;
    /* All of a sure slope counts, and none of one within two errors. */
    found.slope = slope != 0 ? slope * fmax(1 - pow(2 * found.slope_error / slope, 4), 0) : 0;
    return found;
}

/* The regular work of all the account. */
typedef struct {
    double *daily_usd;
    double large_usd;                  /* a month: a step of this size is taken out */
    double step_squares, largest_step; /* of those, in dollars a month */
} account_days;

/* A large step is one event and no trend, so the days before it are put at the level after it. */
static void add_without_steps(daily_amounts own, account_days *total)
{
    daily_amounts before = own;
    for (size_t i = 0; i < MOST_STEPS; i++) {
        const level_step step = level_last_step(before, own.days.last - MOST_WEEKS * DAYS_PER_WEEK);
        if (step.day == NO_STEP) {
            break;
        }
        const daily_amounts near = daily_within(
            own, (day_range){step.day - 2 * DAYS_PER_WEEK, step.day + 2 * DAYS_PER_WEEK - 1});
        const work_level was = level_of_days(near, (day_range){near.days.first, step.day - 1});
        const work_level is = level_of_days(near, (day_range){step.day, before.days.last});
        before.days.last = step.day - 1;
        const double step_usd = fabs(level_monthly(&is) - level_monthly(&was));
        if (step_usd < total->large_usd) {
            continue;
        }
        total->step_squares += step_usd * step_usd;
        total->largest_step = fmax(total->largest_step, step_usd);
        for (int32_t day = own.days.first; day < step.day; day++) {
            total->daily_usd[day - own.days.first] +=
                is.by_weekday[day % DAYS_PER_WEEK] - was.by_weekday[day % DAYS_PER_WEEK];
        }
    }
}

static void add_item(forecast *out, daily_amounts own, account_days *total)
{
    const work_level level = level_now(own);
    if (level.pattern == PATTERN_RARE) {
        const day_range month = month_of_day(own.days.last + 1);
        const double ran_usd = daily_sum(own, (day_range){month.first, own.days.last});
        out->rare_usd += level_monthly(&level);
        out->rare_due_usd += fmax(level_monthly(&level) - ran_usd, 0);
        return;
    }
    for (size_t weekday = 0; weekday < DAYS_PER_WEEK; weekday++) {
        out->regular.by_weekday[weekday] += level.by_weekday[weekday];
    }
    double usd = 0;
    for (int32_t at = 0; at < range_length(own.days); at++) {
        total->daily_usd[at] += own.amounts[at];
        usd += known_or_zero(own.amounts[at]);
    }
    if (usd > total->large_usd / WEEKS_PER_MONTH) {
        add_without_steps(own, total);
    }
}

bool forecast_make(forecast *out, ledger *book, ledger_amount amount, int32_t last_day)
{
    static const double LARGE_SHARE = 0.04;
    enum { YEAR_DAYS = 366 };
    const day_range days = range_within(book->days, (day_range){last_day - YEAR_DAYS, last_day});
    account_days total = {.daily_usd = calloc((size_t)range_length(days) + 1, sizeof(double))};
    *out = (forecast){.days = days};
    if (total.daily_usd == NULL) {
        return false;
    }
    const day_range month =
        range_within(days, (day_range){day_months_later(last_day + 1, -1), last_day});
    double month_usd = 0;
    for (const ledger_entry *entry = book->entries.items;
         entry < book->entries.items + book->entries.count; entry++) {
        month_usd += range_has(month, entry->day)
                         ? entry->databricks_usd + (amount == AMOUNT_ALL_IN ? entry->cloud_usd : 0)
                         : 0;
    }
    total.large_usd = LARGE_SHARE * month_usd;
    for (const ledger_item *item = book->items.items; item < book->items.items + book->items.count;
         item++) {
        add_item(out, daily_within(ledger_daily(book, item, amount), days), &total);
    }
    out->regular.window = month;
    out->trend = trend_of((daily_amounts){total.daily_usd, days});
    /* Where large steps keep coming, more will. */
    if (month_usd > 0) {
        out->trend.wander += fmax(total.step_squares - pow(total.largest_step, 2), 0) /
                             pow(month_usd, 2) / fmax((double)out->trend.weeks, MONTH_WEEKS);
    }
    free(total.daily_usd);
    return true;
}

likely_range forecast_usd(const forecast *made, day_range days)
{
    const account_trend *trend = &made->trend;
    const day_range seen = made->regular.window;
    const double weeks = range_length(days) / (double)DAYS_PER_WEEK;
    const double weeks_ahead =
        (days.first + days.last - seen.first - seen.last) / 2.0 / DAYS_PER_WEEK;
    const bool ends_begun_month =
        days.first == made->days.last + 1 && days.first != first_day_of_month(days.first);
    const double regular_usd = level_over(&made->regular, days);
    const double usd = (regular_usd + (ends_begun_month ? made->rare_due_usd : made->rare_usd)) *
                       exp(trend->slope * weeks_ahead);
    const double variance =
        trend->noise * (1 / weeks + DAYS_PER_WEEK / (double)range_length(seen)) +
        trend->wander * weeks_ahead + pow(trend->slope_error * weeks_ahead, 2) +
        pow(LEAST_MONTH_ERROR, 2) * weeks_ahead / WEEKS_PER_MONTH;
    const double spread = exp(Z_80 * sqrt(variance));
    return (likely_range){usd / spread, usd, usd * spread};
}

likely_range forecast_growth(const forecast *made)
{
    const account_trend *trend = &made->trend;
    const double yearly = trend->slope * WEEKS_PER_YEAR;
    const double error =
        trend->weeks >= FEWEST_GROWTH_WEEKS ? Z_80 * trend->slope_error * WEEKS_PER_YEAR : 0;
    const double growth = expm1(yearly);
    /* Growth is drawn evenly from the range, so one that reached further up than down would raise
     * the forecast. A trend may also end at once. */
    const double reach = fmax(growth - expm1(yearly - error), LEAST_GROWTH_RANGE);
    return (likely_range){fmin(growth - reach, 0), growth, fmax(growth + reach, 0)};
}
