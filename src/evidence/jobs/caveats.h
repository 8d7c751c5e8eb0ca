/* What the import of definitions assumes. Each is said once, with the workloads that it is about.
 */
#ifndef EVIDENCE_JOBS_CAVEATS_H
#define EVIDENCE_JOBS_CAVEATS_H

#include "evidence/draft.h"

typedef enum {
    CAVEAT_LEFT_OUT,
    CAVEAT_MORE_TASKS,
    CAVEAT_TWICE,
    CAVEAT_RUNTIME_HELD,
    CAVEAT_ENGINE_HELD,
    CAVEAT_SIZE_ADOPTED,
    CAVEAT_ADDED,
    CAVEAT_ONE_RUN,
    CAVEAT_RUNS_STAY,
    CAVEAT_PAUSED,
    CAVEAT_RUNS_REPLACED,
    CAVEAT_RUNS_KEPT,
    CAVEAT_OVERLAP,
    CAVEAT_YEARS,
    CAVEAT_CRON_IN_PART,
    CAVEAT_CONTINUOUS,
    CAVEAT_SEVERAL_CLUSTERS,
    CAVEAT_LOOP,
    CAVEAT_SHARED_CLUSTER,
    CAVEAT_NEVER_STOPS,
    CAVEAT_AUTOSCALE,
    CAVEAT_AUTOSCALE_FITTED,
    CAVEAT_STAND_IN,
    CAVEAT_RATES_DROPPED,
    CAVEAT_SPOT_UNPRICED,
    CAVEAT_SPOT_LISTED,
    CAVEAT_SPOT_KEPT,
    CAVEAT_SPOT_DRIVER,
    CAVEAT_AVAILABILITY,
    CAVEAT_DISK_TYPE,
    CAVEAT_DISK_UNPRICED,
    CAVEAT_DISK_DROPPED,
    CAVEAT_POOL_ELSEWHERE,
    CAVEAT_POLICY,
    CAVEAT_OTHER_REGION,
    CAVEAT_SLA,
    CAVEAT_SLA_KEPT,
    CAVEAT_CONTROL_KEPT,
    CAVEAT_COUNT
} caveat_id;

#define SLA_LABEL "sla from the definition"

typedef uint64_t caveat_set;
#define CAVEAT(name) ((caveat_set)1 << CAVEAT_##name)

enum { CAVEAT_NAMES_SHOWN = 3 };

/* A zeroed tally is empty. The names are lent. */
typedef struct {
    size_t counts[CAVEAT_COUNT];
    const char *names[CAVEAT_COUNT][CAVEAT_NAMES_SHOWN];
} caveat_tally;

void caveats_count(caveat_tally *tally, caveat_set found, const char *name);
/* A few words for each, for a workload's note. */
void caveats_label(caveat_set found, buffer *out);
void caveats_say(const caveat_tally *tally, draft *out);

#endif
