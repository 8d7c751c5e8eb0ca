/* A definition has no runtime, so a workload of --into keeps its own through any change. */
#include "evidence/jobs/conversion.h"

static bool had(const job_workload *work, key_id key)
{
    return !isnan(workload_before(work, key).number);
}

static option_id option_before(const job_workload *work)
{
    return (option_id)workload_before(work, KEY_CURRENT).number;
}

static double nodes_before(const job_workload *work)
{
    return had(work, KEY_NODES) ? workload_before(work, KEY_NODES).number
                                : workload_before(work, KEY_WORKERS).number + 1;
}

/* The key that gives today's runtime, or KEY_NONE. */
static key_id runtime_source(const job_workload *work)
{
    const option_id option = option_before(work);
    const key_id keys[] = {runtime_key(option), KEY_RUNTIME, KEY_NODE_HOURS, KEY_RUNTIME_QUANTON};
    for (size_t i = 0; i < COUNT_OF(keys) - !option_is(option, TRAIT_QUANTON); i++) {
        if (had(work, keys[i])) {
            return keys[i];
        }
    }
    return KEY_NONE;
}

/* What turns the source into hours. Node-hours without a size are taken to be at the new one. */
static double hours_factor(const job_workload *work, key_id source, double nodes)
{
    if (source != KEY_NODE_HOURS) {
        return 1;
    }
    return 1 / (isnan(nodes_before(work)) ? nodes : nodes_before(work));
}

bool counts_by_day(const job_workload *work)
{
    return work->is_old && marked_by_day(&work->run->out->into, work->row);
}

double runtime_before(const job_workload *work, double nodes)
{
    const key_id source = runtime_source(work);
    /* The day of a stream, running or paused, says nothing of a run on a schedule. */
    const bool was_stream =
        counts_by_day(work) && (workload_before(work, KEY_ALWAYS_ON).number == 1 ||
                                workload_before(work, KEY_RUNS).number == 0);
    if (source == KEY_NONE || (was_stream && !work->job->is_continuous && !work->job->is_cluster &&
                               work->job->runs_per_month > 0)) {
        return NAN;
    }
    return workload_before(work, source).number * hours_factor(work, source, nodes);
}

/* The new option has no time of its own, and takes today's. */
static void hold_through_move(job_workload *work, option_id option, key_id source, double factor)
{
    draft *out = work->run->out;
    const key_id old = runtime_key(option_before(work));
    work->caveats |= CAVEAT(ENGINE_HELD);
    draft_remove(out, work->row, KEY_NODE_HOURS);
    draft_remove(out, work->row, KEY_RUNTIME);
    /* One runtime under two engines would rank them as if both had been timed. */
    if (option != OPTION_SERVERLESS && option_before(work) != OPTION_SERVERLESS) {
        draft_remove(out, work->row, old);
    } else {
        draft_scaled(out, work->row, old, source, factor);
    }
    draft_scaled(out, work->row, runtime_key(option), source, factor);
}

double runtime_hold(job_workload *work, option_id option, double nodes)
{
    draft *out = work->run->out;
    const key_id source = runtime_source(work);
    const double factor = hours_factor(work, source, nodes);
    const bool resized = fabs(nodes / nodes_before(work) - 1) > 1e-8;
    double hours = workload_before(work, source).number * factor;
    work->caveats |= resized ? CAVEAT(RUNTIME_HELD) : 0;
    work->caveats |=
        source == KEY_NODE_HOURS && isnan(nodes_before(work)) ? CAVEAT(SIZE_ADOPTED) : 0;
    if (option != option_before(work)) {
        const bool timed = had(work, runtime_key(option));
        if (!timed && !had(work, speedup_key(option))) {
            hold_through_move(work, option, source, factor);
            return hours;
        }
        draft_move(out, work->row, option);
        hours = timed ? workload_before(work, runtime_key(option)).number
                      : hours / workload_before(work, speedup_key(option)).number;
    }
    if (resized && scenario_source(&out->moved, KEY_NODE_HOURS, work->row) != NULL) {
        draft_remove(out, work->row, KEY_NODE_HOURS);
        draft_scaled(out, work->row, KEY_RUNTIME, KEY_NODE_HOURS, factor);
    }
    return hours;
}
