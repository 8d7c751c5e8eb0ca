/* The keys of a workload that come from a job's runs. `row` is the draft's workload. */
#ifndef EVIDENCE_EVENTLOG_JOB_KEYS_H
#define EVIDENCE_EVENTLOG_JOB_KEYS_H

#include "evidence/draft.h"
#include "evidence/eventlog/job_runs.h"
#include "evidence/means.h"

typedef struct {
    draft *out;
    log_request request;
    double runs_per_month, spot_discount; /* the user's; NaN where not given */
    quoter *quotes;
    double *amounts; /* room for a sample of each run */
    const application *first_written;
    key_set filled; /* the rows of --into */
    size_t written, paced, by_executors;
} log_import;

/* The runs of one job. Its samples are those that are like the model: the latest whole run. */
typedef struct {
    const job_run *runs, *model;
    size_t count;
    const char *name;
} logged_job;

typedef struct {
    size_t count;
    double mean;
} sample_set;

#define GATHER(state, job, member)                                                                 \
    gather_samples(state, job, offsetof(job_run, member), (job)->model->app->photon.ran)

/* Gathers one member of the runs, by its offset, into `amounts`. */
sample_set gather_samples(log_import *state, const logged_job *job, size_t offset, bool on_photon);
/* Weighted by time, so that workers times runtime is what the runs held. */
double job_workers(log_import *state, const logged_job *job, bool on_photon);
/* A run of the workload is `scale` logged runs. */
void put_job_volumes(log_import *state, const logged_job *job, size_t row, double runs,
                     double scale);
void put_job_spot(log_import *state, const logged_job *job, size_t row);
void put_job_uses(log_import *state, const logged_job *job, size_t row, uint32_t uses);
void tell_samples(log_import *state, const logged_job *job, size_t used);
/* A run with the other engine, on the same cluster and with a like volume, is a measured runtime
 * for that option. */
size_t put_other_engine(log_import *state, const logged_job *job, size_t row);

typedef struct {
    char text[3 * sizeof(log_setting)];
} long_name;

/* Of the workload for one kind of cluster in a job that has several. */
long_name name_with_kind(const application *app);

/* log_fill.c */
/* Where a job has several workloads in --into, sets each application's `part`. */
void assign_parts(draft *out, const app_fleet *fleet);
void fill_workload(log_import *state, const logged_job *job);

#endif
