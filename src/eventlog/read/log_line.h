/* One line of an event log, while it is read. Each kind of event names the members that it wants
 * in a table, and all others are skipped. */
#ifndef EVENTLOG_READ_LOG_LINE_H
#define EVENTLOG_READ_LOG_LINE_H

#include "base/text.h"
#include "eventlog/read/log_events.h"
#include "io/json_scan.h"
#include "tco.h"

enum { MAX_PLAN_DEPTH = 5000, MAX_CORES = 100000 };

typedef struct {
    json_scanner json;
    log_events *out;
    bool may_be_photon; /* only then is it worth searching a task's accumulables */
    const char *fault;  /* what is wrong, other than the JSON */
    bool out_of_memory;
} log_line;

typedef struct wanted_member {
    const char *quoted; /* the key as "key":, and a lane of NULs; NULL ends a table */
    uint32_t length;
    uint32_t slot;                     /* where its value goes */
    const struct wanted_member *inner; /* for an object whose members are wanted */
} wanted_member;

/* clang-format off */
#define QUOTED_KEY(key) "\"" key "\":\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", sizeof(key) + 2
#define WANT(key, slot) {QUOTED_KEY(key), slot, NULL}
#define WANT_INSIDE(key, slot, ...) {QUOTED_KEY(key), slot, WANTED(__VA_ARGS__)}
#define WANTED(...) (const wanted_member[]){__VA_ARGS__, {NULL, 0, 0, NULL}}
/* clang-format on */

/* Reads the object that comes next. The slots of members that it lacks stay as they are. */
void line_read_members(json_scanner *json, const wanted_member *wanted, span *slots);
/* A reader for the inside of an array or object that was skipped. Any other value reads as empty.
 */
json_scanner line_inside(span value, char bracket);
/* Passes a fault inside such a value on to the line. */
void line_leave(log_line *line, const json_scanner *inner);

/* A value that is there, and is no whole number up to `most`, is a fault. */
int64_t line_number(log_line *line, span value, int64_t most, int64_t fallback);
int32_t line_int32(log_line *line, span value); /* NOT_LOGGED where it is missing or negative */
int64_t line_time(log_line *line, span value);  /* the same */
int64_t line_event_time(log_line *line,
                        span value); /* the same; it also extends the log's span of time */
void line_require(log_line *line, bool present);
/* As much as fits, in whole and printable characters. */
void line_text(span value, char *out, size_t room);

#define line_keep(line, list, ...)                                                                 \
    ((line)->out_of_memory |= !list_add(&(line)->out->list, __VA_ARGS__))

static inline bool span_starts(span value, const char *start)
{
    return value.length > 0 && value.length >= strlen(start) &&
           memcmp(value.text, start, strlen(start)) == 0;
}

/* Adds a line's event. A failure may leave some of it there. */
bool line_read_event(span text, bool may_be_photon, log_events *out, tco_error *err);
/* Adds the settings that the start of a job repeats, for a part of a log that lacks its
 * environment. The line has been read by line_read_event(). False when memory runs out. */
bool line_read_job_settings(span text, log_events *out);

void line_read_task_start(log_line *line);
void line_read_task_end(log_line *line);
void line_read_stage_submitted(log_line *line);
void line_read_stage_completed(log_line *line);
void line_read_query_plan(log_line *line);
void line_read_driver_metrics(log_line *line);
void line_read_environment(log_line *line);
void line_keep_setting(log_line *line, setting_id id, span value);

#endif
