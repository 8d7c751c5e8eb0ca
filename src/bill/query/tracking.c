/* A run's machines and DBUs both go by its node-hours, so the scenario's month on an option is
 * scaled by the DBUs that a run there was billed. Prices and the number of runs stay the
 * scenario's. */
#include "bill/query/tracking.h"

#include "base/order.h"
#include "base/text.h"
#include "bill/query/level.h"
#include "bill/query/redeploys.h"
#include "scenario/samples.h"

typedef struct {
    const run_facts *run;
    uint32_t job; /* its latest deployment */
} job_run;

/* The whole runs of a job, the latest first. */
typedef struct {
    const job_run *items;
    size_t count;
} run_refs;

enum { BY_ID, BY_NAME, JOB_KEYS };

typedef struct {
    comparison *saved;
    const usage_store *store;
    run_list runs;
    uint32_t *latest_jobs;
    int32_t last_day; /* of those that were asked for */
    run_refs *runs_of_job;
    /* Chains of the jobs that have one id, or one name: by text, and by job. Each is 1 + a job. */
    uint32_t *first_job[JOB_KEYS], *next_job[JOB_KEYS];
    arena memory;
} tracker;

/* 0 for an option that Databricks' bill does not show. */
static uint8_t engine_of(option_id option)
{
    static const uint8_t engines[OPTION_COUNT] = {[OPTION_CLASSIC] = ON_CLASSIC,
                                                  [OPTION_PHOTON] = ON_PHOTON,
                                                  [OPTION_SERVERLESS] = ON_SERVERLESS};
    return engines[option];
}

/* By its id, or else by a name that only one job has. NO_KEY where there is none. */
static uint32_t find_job(const tracker *work, size_t row)
{
    const scenario *source = work->saved->priced.inputs.source;
    const usage_store *store = work->store;
    const char *id = scenario_get(source, KEY_JOB_ID, row).text;
    const char *workspace = scenario_get(source, KEY_WORKSPACE_ID, row).text;
    const char *whole = scenario_get(source, KEY_PART_OF, row).text;
    const uint32_t wanted[] = {
        id != NULL ? usage_store_find_text(store, id) : NO_KEY,
        usage_store_find_text(store, whole != NULL ? whole : scenario_name(source, row))};
    for (size_t way = 0; way < COUNT_OF(wanted); way++) {
        uint32_t found = NO_KEY;
        bool is_one = true;
        for (uint32_t link = wanted[way] != NO_KEY ? work->first_job[way][wanted[way]] : 0;
             link != 0; link = work->next_job[way][link - 1]) {
            const uint32_t job = link - 1;
            if (workspace == NULL ||
                text_order(workspace, usage_store_text(store, store->jobs.items[job].workspace)) ==
                    0) {
                is_one = is_one && (found == NO_KEY || found == work->latest_jobs[job]);
                found = work->latest_jobs[job];
            }
        }
        if (found != NO_KEY && is_one) {
            return found;
        }
    }
    return NO_KEY;
}

/* What one DBU of a run adds to the scenario's month. */
static double usd_per_run_dbu(tracker *work, size_t row, option_id option, double *planned_usd)
{
    evaluation *priced = &work->saved->priced;
    const option_terms *on = &priced->terms.options[option];
    const series usd = frame_series(&priced->values, on->own_usd);
    const series dbus = frame_series(&priced->values, on->each.month.quantity[ITEM_DBU]);
    *planned_usd = series_at(&usd, row);
    return *planned_usd / series_at(&dbus, row) * resolved_at(&priced->inputs, KEY_RUNS, row);
}

static int compare_latest_first(const void *one, const void *other)
{
    const job_run *a = one;
    const job_run *b = other;
    const int orders[] = {ORDER_OF(a->job, b->job), ORDER_OF(b->run->start_ms, a->run->start_ms),
                          ORDER_OF(a->run, b->run)};
    return first_order(orders, COUNT_OF(orders));
}

static bool index_runs(tracker *work)
{
    job_run *all = arena_alloc(&work->memory, work->runs.runs.count + 1, sizeof *all);
    work->runs_of_job = arena_zeroed(&work->memory, work->store->jobs.count + 1, sizeof(run_refs));
    if (all == NULL || work->runs_of_job == NULL) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < work->runs.runs.count; i++) {
        const run_facts *run = &work->runs.runs.items[i];
        if (!run->cut && run->engines != 0) {
            all[count++] = (job_run){run, work->latest_jobs[run->job]};
        }
    }
    qsort(all, count, sizeof *all, compare_latest_first);
    for (size_t i = count; i-- > 0;) {
        run_refs *own = &work->runs_of_job[all[i].job];
        *own = (run_refs){&all[i], own->count + 1};
    }
    return true;
}

static bool index_jobs(tracker *work)
{
    const usage_store *store = work->store;
    for (size_t way = 0; way < JOB_KEYS; way++) {
        uint32_t *first = work->first_job[way] =
            arena_zeroed(&work->memory, key_count(&store->texts) + 1, sizeof *first);
        uint32_t *next = work->next_job[way] =
            arena_zeroed(&work->memory, store->jobs.count + 1, sizeof *next);
        if (first == NULL || next == NULL) {
            return false;
        }
        for (uint32_t job = 0; job < store->jobs.count; job++) {
            const uint32_t text =
                way == BY_ID ? store->jobs.items[job].id : store->jobs.items[job].name;
            if (text != NO_KEY) {
                next[job] = first[text];
                first[text] = job + 1;
            }
        }
    }
    return true;
}

/* Of the unbroken stretch on one engine from `*at`, which it moves past. With enough runs, only the
 * stretch's last month counts. Failed runs count, as they are paid for. */
static sample_summary take_stretch(const run_refs *runs, size_t *at, uint8_t engine,
                                   sample_summary *start_days)
{
    sample_summary dbus = {0};
    for (const size_t first = *at; *at < runs->count && runs->items[*at].run->engines == engine;
         ++*at) {
        const double days =
            (double)(runs->items[first].run->start_ms - runs->items[*at].run->start_ms) /
            MS_PER_DAY;
        if (days < DAYS_PER_MONTH || dbus.count < SAMPLES_FEWEST) {
            samples_add(start_days, (double)runs->items[*at].run->start_ms / MS_PER_DAY);
            samples_add(&dbus, run_dbus_now(runs->items[*at].run));
        }
    }
    return dbus;
}

static void measure_move(tracker *work, const run_refs *runs, tracked_move *out)
{
    const workload_move *move = &out->planned;
    size_t at = 0;
    sample_summary after_days = {0};
    sample_summary before_days = {0};
    const sample_summary after = take_stretch(runs, &at, engine_of(move->to), &after_days);
    out->runs = (size_t)after.count;
    out->made_day = at > 0 && at < runs->count
                        ? (int32_t)(runs->items[at - 1].run->start_ms / MS_PER_DAY)
                        : NO_STEP;
    if (after.count < SAMPLES_FEWEST) {
        out->state = after.count > 0 ? MOVE_TOO_EARLY : MOVE_NOT_MADE;
        out->doubt = after.count > 0 ? DOUBT_FEW_RUNS : DOUBT_NONE;
        out->realized_usd = out->low_usd = out->high_usd = after.count > 0 ? NAN : 0;
        return;
    }
    /* Both sides are put at the size of the data when the move was made. */
    const double size = runs->items[at - 1].run->size;
    const sample_summary before = take_stretch(runs, &at, engine_of(move->from), &before_days);
    double from_usd = NAN;
    double to_usd = NAN;
    const sampled_part parts[] = {
        {after, -size * usd_per_run_dbu(work, move->row, move->to, &to_usd)},
        {before, size * usd_per_run_dbu(work, move->row, move->from, &from_usd)}};
    /* The runs just before the move did the likest work. */
    const size_t count = before.count >= SAMPLES_FEWEST ? 2 : 1;
    const double before_usd = count == 2 ? parts[1].slope * before.mean : from_usd;
    out->state = MOVE_MADE;
    out->realized_usd = before_usd + parts[0].slope * after.mean;
    const double days_apart = count == 2 ? after_days.mean - before_days.mean : 0;
    const double trend_usd = Z_95 * runs->items->run->trend_error * days_apart * before_usd;
    out->low_usd =
        out->realized_usd - hypot(samples_noise(parts, count, SAMPLES_COMPARED, true), trend_usd);
    out->high_usd =
        out->realized_usd + hypot(samples_noise(parts, count, SAMPLES_COMPARED, false), trend_usd);
}

static run_refs runs_of(const tracker *work, size_t row)
{
    const uint32_t job = find_job(work, row);
    return job != NO_KEY ? work->runs_of_job[job] : (run_refs){NULL, 0};
}

static tracked_move track_move(tracker *work, workload_move planned)
{
    tracked_move out = {planned, MOVE_TOO_EARLY, DOUBT_NONE, 0, NO_STEP, NAN, NAN, NAN};
    const workload_move *move = &planned;
    const run_refs runs = runs_of(work, move->row);
    /* Quanton in Databricks bills as classic does. */
    const bool is_hidden = runs.count > 0 && move->to == OPTION_QUANTON_DATABRICKS &&
                           runs.items[0].run->engines == ON_CLASSIC;
    const int32_t idle_days =
        runs.count > 0 ? work->last_day - (int32_t)(runs.items[0].run->start_ms / MS_PER_DAY) : 0;
    const double usual_days =
        DAYS_PER_MONTH / resolved_at(&work->saved->priced.inputs, KEY_RUNS, move->row);
    if (runs.count == 0 || idle_days > fmax(DAYS_PER_WEEK, SAMPLES_FEWEST * usual_days)) {
        out.doubt = engine_of(move->to) == 0 ? DOUBT_UNSEEN : DOUBT_NO_RUNS;
    } else if (is_hidden) {
        out.doubt = DOUBT_UNSEEN;
    } else {
        measure_move(work, &runs, &out);
    }
    return out;
}

/* A job that is split into several workloads is on several engines anyway. */
static bool add_if_unplanned(tracker *work, size_t row, tracked_moves *out)
{
    const scenario *source = work->saved->priced.inputs.source;
    const option_id from = scenario_current(source, row);
    const run_refs runs = runs_of(work, row);
    if (runs.count == 0 || engine_of(from) == 0 ||
        scenario_get(source, KEY_PART_OF, row).text != NULL) {
        return true;
    }
    for (option_id to = 0; to < OPTION_COUNT; to++) {
        if (to != from && to != work->saved->advised.choice[row] &&
            engine_of(to) == runs.items[0].run->engines &&
            comparison_outcome(work->saved, to) != NULL) {
            const tracked_move found = track_move(work, (workload_move){row, from, to, NAN});
            return found.state != MOVE_MADE || isnan(found.realized_usd) ||
                   list_add(&out->unplanned, found);
        }
    }
    return true;
}

static int compare_worst_first(const void *one, const void *other)
{
    const tracked_move *a = one;
    const tracked_move *b = other;
    const int orders[] = {ORDER_OF(a->realized_usd, b->realized_usd),
                          ORDER_OF(a->planned.row, b->planned.row)};
    return first_order(orders, COUNT_OF(orders));
}

bool tracking_find(tracked_moves *out, comparison *saved, account *billed)
{
    const size_t count = saved->advised.move_count;
    tracker work = {saved, &billed->store, .latest_jobs = redeploys_find(&billed->store),
                    .last_day = billed->period.days.last};
    const workload_move *moves = workloads_moves(saved, count);
    tracked_move *planned = arena_zeroed(&saved->memory, count + 1, sizeof *planned);
    bool ok = moves != NULL && planned != NULL && work.latest_jobs != NULL &&
              runs_find(&work.runs, billed) && index_runs(&work) && index_jobs(&work);
    for (size_t i = 0; ok && i < count; i++) {
        planned[i] = track_move(&work, moves[i]);
    }
    for (size_t row = 0; ok && row < saved->rows; row++) {
        ok = add_if_unplanned(&work, row, out);
    }
    out->planned = planned;
    list_sort(&out->unplanned, compare_worst_first);
    runs_free(&work.runs);
    free(work.latest_jobs);
    arena_free(&work.memory);
    return ok && !saved->priced.values.failed;
}
