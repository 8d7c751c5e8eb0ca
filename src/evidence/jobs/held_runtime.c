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

/* Other options' speed-ups are against today's, which has become so many times faster. */
static void rebase_speedups(const job_workload *work, option_id option, double speedup)
{
    draft *out = work->run->out;
    for (key_id key = KEY_SPEEDUP_OF; key <= KEY_SPEEDUP_QUANTON; key++) {
        if (key == speedup_key(option)) {
            draft_remove(out, work->row, key);
        } else if (had(work, key) && speedup != 1) {
            draft_scaled(out, work->row, key, key, 1 / speedup);
        }
    }
}

static double move_to(job_workload *work, option_id option, key_id source, double factor)
{
    draft *out = work->run->out;
    const double hours = workload_before(work, source).number * factor;
    const double given_hours = workload_before(work, runtime_key(option)).number;
    double speedup = workload_before(work, speedup_key(option)).number;
    draft_remove(out, work->row, KEY_RUNTIME);
    /* One runtime under two engines would rank them as if both had been timed. */
    if (isnan(given_hours) && isnan(speedup) && option != OPTION_SERVERLESS &&
        option_before(work) != OPTION_SERVERLESS) {
        draft_remove(out, work->row, runtime_key(option_before(work)));
    } else {
        draft_scaled(out, work->row, runtime_key(option_before(work)), source, factor);
    }
    if (isnan(given_hours)) {
        work->caveats |= isnan(speedup) ? CAVEAT(ENGINE_HELD) : 0;
        speedup = isnan(speedup) ? 1 : speedup;
        draft_scaled(out, work->row, runtime_key(option), source, factor / speedup);
    } else {
        speedup = hours > 0 && given_hours > 0 ? hours / given_hours : 1;
    }
    rebase_speedups(work, option, speedup);
    return isnan(given_hours) ? hours / speedup : given_hours;
}

double runtime_hold(job_workload *work, option_id option, double nodes)
{
    draft *out = work->run->out;
    const key_id source = runtime_source(work);
    const double factor = hours_factor(work, source, nodes);
    const bool resized = fabs(nodes / nodes_before(work) - 1) > 1e-8;
    const bool moved = option != option_before(work);
    work->caveats |= resized ? CAVEAT(RUNTIME_HELD) : 0;
    work->caveats |=
        source == KEY_NODE_HOURS && isnan(nodes_before(work)) ? CAVEAT(SIZE_ADOPTED) : 0;
    if (source == KEY_NODE_HOURS && (resized || moved)) {
        draft_remove(out, work->row, KEY_NODE_HOURS);
    }
    if (moved) {
        return move_to(work, option, source, factor);
    }
    if (source == KEY_NODE_HOURS && resized) {
        draft_scaled(out, work->row, KEY_RUNTIME, source, factor);
    }
    return workload_before(work, source).number * factor;
}
