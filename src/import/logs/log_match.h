/* Which workload of a scenario a logged application is a run of. */
#ifndef IMPORT_LOGS_LOG_MATCH_H
#define IMPORT_LOGS_LOG_MATCH_H

#include "eventlog/analyse/log_set.h"
#include "import/match.h"

typedef struct {
    char text[3 * sizeof(log_setting)];
} workload_name_text;

/* A part is a job's work on one of its several kinds of cluster. Its name is written into `name`.
 */
workload_identity log_match_identify(const draft *out, const application *app, bool is_part,
                                     workload_name_text *name);
/* Sets each application's `into_row`. */
void log_match_rows(draft *out, const log_set *logs);

#endif
