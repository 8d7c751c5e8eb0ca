/* Turning definitions into workloads. */
#ifndef EVIDENCE_JOBS_CONVERSION_H
#define EVIDENCE_JOBS_CONVERSION_H

#include "evidence/import.h"
#include "evidence/jobs/definitions.h"

typedef struct {
    definitions all;
    import_request *request;
    draft *out;
    catalog prices; /* with the overlay of --into */
    market home;
    figure runtime; /* of --runtime; its estimate is NaN without that */
    bool runtime_used;
    size_t written, unknown_types;
    caveat_tally tally;
    buffer spot_sources; /* of the discounts that came from the catalog, with their dates */
    /* Of the workloads of --into: which are filled in, and how many each job has. */
    bool *taken;
    key_set owners;
    LIST(size_t) owned;
    buffer text;
} job_conversion;

/* One cluster of a job, or its serverless tasks, on the way into the scenario. */
typedef struct {
    job_conversion *run;
    const job_spec *job;
    const job_part *part;
    const cluster_spec *cluster; /* NULL on serverless */
    const char *worker, *driver; /* types that have prices; the driver is NULL for the same */
    size_t row;                  /* NO_WORKLOAD until it is added */
    bool is_old;                 /* it is a workload of --into */
    caveat_set caveats;
    bool marks_range;     /* it autoscales, and its workers are one number */
    double stand_in_runs; /* with CAVEAT_ONE_RUN */
} job_workload;

/* What the scenario has for the key before the import: for a new workload, the default. */
cell workload_before(const job_workload *work, key_id key);

/* machines.c */
/* Sets `home`, and writes it into a new scenario. */
bool market_settle(job_conversion *run, tco_error *err);
/* Sets the node types, or says why the cluster cannot be priced and what to supply. */
bool machines_settle(job_workload *work, tco_error *why);

/* matching.c. `clusters` is how many the job has of its own. */
/* Serverless tasks are a workload only where there are none. */
bool part_is_workload(const job_part *part, size_t clusters);
/* It holds until `text` is next used. */
const char *workload_name(job_conversion *run, const job_spec *job, const job_part *part,
                          size_t clusters);
void match_index(job_conversion *run);
/* Whether some workload of --into pays for idle machines of that type. */
bool match_has_idle_nodes(job_conversion *run, const char *type);
size_t match_count(job_conversion *run, const job_spec *job);
/* NO_WORKLOAD where there is none. */
size_t match_row(job_conversion *run, const job_spec *job, const job_part *part, size_t clusters);
/* False where a workload of the job is none of its clusters, and would be counted beside them. */
bool match_is_whole(job_conversion *run, const job_spec *job, size_t clusters);

/* workload.c */
void workload_write(job_workload *work);

/* held_runtime.c */
/* NaN where the scenario has neither a runtime nor node-hours that can be used. */
double runtime_before(const job_workload *work, double nodes);
bool counts_by_day(const job_workload *work);
/* Moves an old workload to `option` and keeps its runtime through a change to `nodes`, which is
 * NaN on serverless. Gives today's runtime afterwards. */
double runtime_hold(job_workload *work, option_id option, double nodes);

#endif
