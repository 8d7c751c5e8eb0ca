/* What a reader must know before trusting an application's figures. A warning is data, and is
 * worded when it is shown. */
#ifndef EVENTLOG_ANALYSE_APP_WARNINGS_H
#define EVENTLOG_ANALYSE_APP_WARNINGS_H

#include "base/buffer.h"
#include "base/format.h"

/* A comment gives the `values` of a warning that has any. */
typedef enum {
    WARNING_PARTIAL,
    WARNING_NO_START, /* the number of executors from before, and the cores of each */
    WARNING_NO_END,
    WARNING_EXITED_WITH_ERROR,
    WARNING_LAST_JOB_FAILED,
    WARNING_ALL_PURPOSE,
    WARNING_UNFINISHED_TASKS, /* the number of tasks */
    WARNING_DROPPED_EVENTS,   /* the number of tasks */
    WARNING_NO_EXECUTORS,
    WARNING_ODD_INSTANCE, /* the most cores on a host, and the instance's vCPUs */
    WARNING_UNKNOWN_FEE,
    WARNING_BY_EXECUTORS, /* the peak of workers, and the dollars of keeping it */
    WARNING_SPOT_WORKERS,
    WARNING_SHARED_HOSTS,
    WARNING_UNPRICED,
    WARNING_COUNT
} app_warning_code;

/* Scripts rely on these. */
extern const char *const app_warning_codes[WARNING_COUNT];

typedef struct {
    app_warning_code code;
    double values[2];
} app_warning;

struct application;

/* An application has each code at most once. */
void app_warning_add(struct application *app, app_warning added);
const app_warning *app_warning_find(const struct application *app,
                                    app_warning_code code); /* or NULL */
/* Whole sentences. */
void app_warning_write(const currency *shown_in, const struct application *app,
                       const app_warning *about, buffer *out);

#endif
