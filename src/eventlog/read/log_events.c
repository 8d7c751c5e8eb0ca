#include "eventlog/read/log_events.h"

#include <string.h>

#define KEY_OF(name, key) key,
const char *const log_total_keys[SUM_COUNT] = {LOG_TOTALS(KEY_OF)};

void log_events_clear(log_events *events)
{
#define CLEAR(type, name) events->name.count = 0;
    LOG_LISTS(CLEAR)
    events->summary = (log_summary){.started_ms = NOT_LOGGED,
                                    .ended_ms = NOT_LOGGED,
                                    .earliest_ms = INT64_MAX,
                                    .latest_ms = NOT_LOGGED,
                                    .opened_ms = INT64_MAX};
}

static void add_summary(log_summary *to, const log_summary *later)
{
    for (size_t i = 0; i < SUM_COUNT; i++) {
        to->sums[i] += later->sums[i];
    }
    to->started_ms = max_int64(to->started_ms, later->started_ms);
    to->ended_ms = max_int64(to->ended_ms, later->ended_ms);
    to->earliest_ms = min_int64(to->earliest_ms, later->earliest_ms);
    to->latest_ms = max_int64(to->latest_ms, later->latest_ms);
    to->opened_ms = min_int64(to->opened_ms, later->opened_ms);
    to->app_starts += later->app_starts;
    to->job_ends += later->job_ends;
    to->last_job_failed = later->job_ends > 0 ? later->last_job_failed : to->last_job_failed;
    to->exited_with_error = to->exited_with_error || later->exited_with_error;
}

bool log_events_append(log_events *to, const log_events *later)
{
#define APPEND(type, name)                                                                         \
    if (later->name.count > 0) {                                                                   \
        if (!list_reserve(&to->name, later->name.count)) {                                         \
            return false;                                                                          \
        }                                                                                          \
        memcpy(to->name.items + to->name.count, later->name.items,                                 \
               later->name.count * sizeof(type));                                                  \
        to->name.count += later->name.count;                                                       \
    }
    LOG_LISTS(APPEND)
    add_summary(&to->summary, &later->summary);
    return true;
}

void log_events_free(log_events *events)
{
#define FREE(type, name) free(events->name.items);
    LOG_LISTS(FREE)
    *events = (log_events){0};
}

int log_pair_compare(const void *a, const void *b)
{
    return ORDER_OF(((const log_pair *)a)->key, ((const log_pair *)b)->key);
}
