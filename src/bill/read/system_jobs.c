/* The adapters for system.lakeflow: jobs, their runs, and the clusters that their tasks were on. */
#include <ctype.h>

#include "bill/read/activity_columns.h"

static bool add_job(record *row, parsed_batch *batch, tco_error *err)
{
    parsed_row out = {.table = EXPORT_JOBS};
    const bool ok = record_check_ids(row, err) && record_need(row, ACTIVITY_WORKSPACE, err) &&
                    record_need(row, ACTIVITY_JOB, err) &&
                    (!record_has(row, ACTIVITY_CHANGE_TIME) ||
                     record_time(row, ACTIVITY_CHANGE_TIME, &out.named.change_ms, err));
    out.named.deleted = record_has(row, ACTIVITY_DELETE_TIME);
    out.texts = PARSED_KEY(batch, TEXT(WORKSPACE), TEXT(JOB), NO_TEXT, TEXT(NAME));
    parsed_batch_add(batch, &out);
    return ok;
}

const bill_format system_jobs_format = {.records = {.name = "system.lakeflow.jobs",
                                                    .columns = &activity_columns,
                                                    .signature = HAS(JOB) | HAS(NAME),
                                                    .unless = HAS(OF_BILLING),
                                                    .needs = HAS(WORKSPACE)},
                                        .holds = EXPORT_JOBS,
                                        .to_others = add_job,
                                        .row_count = ACTIVITY_EXPORT_ROWS};

static run_end end_of(const record *row)
{
    static const struct {
        const char *word;
        run_end end;
    } ends[] = {{"", END_NONE},
                {"succeeded", END_SUCCEEDED},
                {"success", END_SUCCEEDED},
                {"skipped", END_SKIPPED},
                {"blocked", END_SKIPPED},
                {"cancelled", END_CANCELLED},
                {"canceled", END_CANCELLED},
                {"success_with_failures", END_SUCCEEDED}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        if (record_says(row, ACTIVITY_RESULT, ends[i].word)) {
            return ends[i].end;
        }
    }
    return END_FAILED;
}

static bool read_slice(record *row, column_id run, parsed_batch *batch, parsed_row *out,
                       tco_error *err)
{
    const bool ok = record_check_ids(row, err) && record_need(row, ACTIVITY_WORKSPACE, err) &&
                    record_need(row, ACTIVITY_JOB, err) && record_need(row, run, err) &&
                    record_period(row, ACTIVITY_PERIOD_START, ACTIVITY_PERIOD_END,
                                  &out->slice.start_ms, &out->slice.end_ms, err);
    parsed_batch_set_run(batch, out, TEXT(WORKSPACE), TEXT(JOB), NO_TEXT, record_text(row, run));
    return ok;
}

static bool is_in_id(char c)
{
    return isalnum((unsigned char)c) || c == '-' || c == '_';
}

/* A row for each cluster of the list, however that is quoted. Gives how many. */
static size_t add_clusters(const record *row, parsed_row slice, parsed_batch *batch)
{
    const span list = record_has(row, ACTIVITY_COMPUTE_IDS) ? TEXT(COMPUTE_IDS) : TEXT(CLUSTER);
    const char *end = list.text + list.length;
    size_t count = 0;
    for (const char *at = list.text, *stop = NULL; at < end; at = stop + (stop < end)) {
        for (stop = at; stop < end && is_in_id(*stop);) {
            stop++;
        }
        if (stop > at) {
            slice.cluster = PARSED_KEY(batch, TEXT(WORKSPACE), span_between(at, stop, SPAN_TEXT));
            parsed_batch_add(batch, &slice);
            count++;
        }
    }
    return count;
}

static bool add_run_slice(record *row, parsed_batch *batch, tco_error *err)
{
    parsed_row out = {.table = EXPORT_RUNS};
    const bool ok = read_slice(row, ACTIVITY_RUN, batch, &out, err);
    out.slice.end = end_of(row);
    /* A notebook's child run is billed to its parent, and a run without a name is Untitled. */
    out.run.length = record_says(row, ACTIVITY_RUN_TYPE, "workflow_run") ? 0 : out.run.length;
    if (record_says(row, ACTIVITY_RUN_TYPE, "submit_run") && record_has(row, ACTIVITY_RUN_NAME) &&
        !record_says(row, ACTIVITY_RUN_NAME, "untitled")) {
        out.texts = PARSED_KEY(batch, TEXT(RUN_NAME));
    }
    parsed_batch_add(batch, &out);
    out.table = EXPORT_TASKS;
    (void)add_clusters(row, out, batch);
    return ok;
}

const bill_format system_runs_format = {
    .records = {.name = "system.lakeflow.job_run_timeline",
                .columns = &activity_columns,
                .signature = HAS(PERIOD_START),
                .unless = HAS(OF_BILLING) | HAS(TASK),
                .needs = HAS(WORKSPACE) | HAS(JOB) | HAS(RUN) | HAS(PERIOD_END) | HAS(RESULT)},
    .holds = EXPORT_RUNS,
    .to_others = add_run_slice,
    .row_count = ACTIVITY_EXPORT_ROWS};

static bool add_task_slice(record *row, parsed_batch *batch, tco_error *err)
{
    parsed_row out = {.table = EXPORT_TASKS};
    const bool ok = read_slice(row, ACTIVITY_JOB_RUN, batch, &out, err);
    if (add_clusters(row, out, batch) == 0) {
        parsed_batch_add(batch, &out);
    }
    return ok;
}

const bill_format system_tasks_format = {
    .records = {.name = "system.lakeflow.job_task_run_timeline",
                .columns = &activity_columns,
                .signature = HAS(TASK),
                .unless = HAS(OF_BILLING),
                .needs = HAS(WORKSPACE) | HAS(JOB) | HAS(JOB_RUN) | HAS(PERIOD_START) |
                         HAS(PERIOD_END) | HAS(COMPUTE_IDS)},
    .holds = EXPORT_TASKS,
    .to_others = add_task_slice,
    .row_count = ACTIVITY_EXPORT_ROWS};
