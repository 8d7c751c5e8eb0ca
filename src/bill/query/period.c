#include "bill/query/period.h"

#include <assert.h>

#include <gsl/gsl_statistics.h>
#include <math.h>

enum { LONGEST_GAP_DAYS = 7, TIMES_THE_USUAL_GAP = 3 };

typedef struct {
    uint64_t quantity; /* its lowest 64 bits; zero where the day comes to nothing */
    uint32_t first_s, last_s;
    uint32_t hours; /* a bit for each that has usage */
} day_usage;

typedef struct {
    double usual_s, weekly_s, longest_s;
} idle_time;

static day_usage *list_days(const charge_list *rows, day_range *days, arena *memory)
{
    *days = (day_range){INT32_MAX, 0};
    for (size_t i = 0; i < rows->count; i++) {
        days->first = rows->items[i].day < days->first ? rows->items[i].day : days->first;
        days->last = rows->items[i].day > days->last ? rows->items[i].day : days->last;
    }
    day_usage *all = arena_zeroed(memory, (size_t)(days->last - days->first) + 1, sizeof *all);
    for (size_t i = 0; all != NULL && i < rows->count; i++) {
        const charge *row = &rows->items[i];
        day_usage *day = &all[row->day - days->first];
        day->quantity += (uint64_t)decimal_atto(charge_quantity(row));
        day->first_s = day->hours == 0 || row->start_s < day->first_s ? row->start_s : day->first_s;
        day->last_s = row->end_s > day->last_s ? row->end_s : day->last_s;
        day->hours |= 1U << row->start_s / SECONDS_PER_HOUR % HOURS_PER_DAY;
    }
    /* A late correction keeps its old date. */
    for (; all != NULL && days->first < days->last && all->quantity == 0; all++) {
        days->first++;
    }
    while (all != NULL && days->first < days->last && all[days->last - days->first].quantity == 0) {
        days->last--;
    }
    return all;
}

static int32_t mark_missing(const day_usage *days, size_t count, double *scratch, bool *missing)
{
    size_t gaps = 0;
    for (size_t day = 1, before = 0; day < count; day++) {
        if (days[day].quantity != 0) {
            scratch[gaps++] = (double)(day - before);
            before = day;
        }
    }
    const double longest = fmax(
        LONGEST_GAP_DAYS, gaps > 0 ? TIMES_THE_USUAL_GAP * gsl_stats_median(scratch, 1, gaps) : 0);
    int32_t marked = 0;
    for (size_t day = 1, before = 0; day < count; day++) {
        for (size_t lost = before + 1;
             days[day].quantity != 0 && (double)(day - before - 1) >= longest && lost < day;
             lost++) {
            missing[lost] = true;
            marked++;
        }
        before = days[day].quantity != 0 ? day : before;
    }
    return marked;
}

/* The usual time is the median, over days with usage, of the longest wait that ends on the day.
 * The weekly one is reached on one day in seven. */
static idle_time find_idle_time(const day_usage *days, size_t count, const bool *missing,
                                double *scratch)
{
    idle_time idle = {0, 0, 0};
    size_t used = 0;
    double waited_s = 0;
    for (size_t day = 0; day < count; day++) {
        double longest_s = 0;
        for (uint32_t hour = 0; !missing[day] && hour < HOURS_PER_DAY; hour++) {
            const bool busy = (days[day].hours >> hour & 1U) != 0;
            longest_s = busy ? fmax(longest_s, waited_s) : longest_s;
            waited_s = busy ? 0 : waited_s + SECONDS_PER_HOUR;
        }
        if (days[day].hours != 0 && day > 0) {
            scratch[used++] = longest_s;
            idle.longest_s = fmax(idle.longest_s, longest_s);
        }
    }
    idle.usual_s = used > 0 ? gsl_stats_median(scratch, 1, used) : SECONDS_PER_DAY;
    idle.weekly_s = used >= DAYS_PER_WEEK
                        ? gsl_stats_select(scratch, 1, used, used - used / DAYS_PER_WEEK)
                        : idle.usual_s;
    return idle;
}

/* A day that was asked for is an edge if the usage goes on past it, or may only be idle until then.
 */
static void find_edges(billing_period *out, const usage_store *store, idle_time idle)
{
    const double since_s = (double)store->days.first * SECONDS_PER_DAY;
    const double until_s = ((double)store->days.last + 1) * SECONDS_PER_DAY;
    const double unseen_s = fmax(idle.longest_s, idle.usual_s) + SECONDS_PER_DAY;
    const bool from_since =
        store->first_s < since_s || out->first_s - since_s <= (idle.usual_s > 0 ? unseen_s : 0);
    const bool to_until =
        store->last_s > until_s || until_s - out->last_s <= (idle.usual_s > 0 ? unseen_s : 0);
    const double slack_s = idle.usual_s + SECONDS_PER_HOUR;
    const bool starts_late = out->first_s - (double)out->days.first * SECONDS_PER_DAY > slack_s;
    const bool ends_early = ((double)out->days.last + 1) * SECONDS_PER_DAY - out->last_s > slack_s;
    out->whole_days = (day_range){from_since ? store->days.first : out->days.first + starts_late,
                                  to_until ? store->days.last : out->days.last - ends_early};
    /* Jobs that run once a day leave most of the first and the last day empty. */
    const double days =
        ((to_until ? until_s : out->last_s) - (from_since ? since_s : out->first_s)) /
        SECONDS_PER_DAY;
    const double whole = fmax(ceil(days), 1);
    out->length_days =
        (days > 1 && (whole - days) * SECONDS_PER_DAY > idle.weekly_s + SECONDS_PER_HOUR ? days
                                                                                         : whole) -
        out->missing_days;
    out->never_idle = idle.usual_s == 0;
}

bool period_find(billing_period *out, const usage_store *store, arena *memory)
{
    *out = (billing_period){.days = {INT32_MAX, 0}, .whole_days = {INT32_MAX, 0}};
    if (store->charges.count == 0) {
        return true;
    }
    const day_usage *days = list_days(&store->charges, &out->days, memory);
    const size_t count = (size_t)(out->days.last - out->days.first) + 1;
    bool *missing = arena_zeroed(memory, count, sizeof *missing);
    double *scratch = arena_alloc(memory, count, sizeof *scratch);
    if (days == NULL || missing == NULL || scratch == NULL) {
        return false;
    }
    out->first_s = days[0].first_s;
    out->last_s = days[count - 1].last_s;
    out->missing = missing;
    out->missing_days = mark_missing(days, count, scratch, missing);
    assert(out->missing_days < (int32_t)count);
    find_edges(out, store, find_idle_time(days, count, missing, scratch));
    return true;
}
