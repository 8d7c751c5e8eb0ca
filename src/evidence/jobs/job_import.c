/* A scenario from definitions: which become workloads, and which cannot. */
#include "evidence/jobs/job_import.h"

#include <time.h>

#include "base/error.h"
#include "base/text.h"
#include "evidence/jobs/conversion.h"

enum { SHOWN_NAME_BYTES = 80 };

static const char *shown_name(job_conversion *run, const char *name)
{
    const size_t length = text_valid_length(name, strnlen(name, SHOWN_NAME_BYTES));
    const char *shown =
        name[length] == '\0' ? name : arena_copy(&run->all.from.memory, name, length);
    run->out->failed = run->out->failed || shown == NULL;
    return shown != NULL ? shown : "";
}

static void leave_out(job_conversion *run, const char *name, const char *reason)
{
    draft_remark(run->out, "Not priced: \"%s\": %s.", shown_name(run, name), reason);
}

/* For what a job's tasks use beside its own clusters. False where it needs no more. */
static bool describe_gap(const job_part *part, tco_error *why)
{
    static const struct {
        const char *what, *remedy;
    } gaps[] = {[PART_SERVERLESS] = {"its tasks on serverless",
                                     "only the bill has their DBUs, so import that and use --into, "
                                     "or write a workload with serverless_dbus"},
                [PART_EXISTING_CLUSTER] = {"its tasks on existing cluster ",
                                           "add the JSON of `databricks clusters get`"},
                [PART_JOB] = {"its runs of job ", "add the JSON of `databricks jobs get`"},
                [PART_WAREHOUSE] = {"its tasks on SQL warehouse ",
                                    "write a workload with a warehouse_size"},
                [PART_PIPELINE] = {"its runs of pipeline ",
                                   "import the bill, or write a workload with dlt compute"}};
    return part->target == NO_KEY &&
           !fail(why, "%s%.80s; %s", gaps[part->kind].what, part->key, gaps[part->kind].remedy);
}

static bool can_price(job_workload *work, tco_error *why)
{
    const job_conversion *run = work->run;
    const char *source = work->job->other_source;
    if (work->is_old && run->taken[work->row]) {
        return fail(
            why, "another definition has filled in its workload; give each its own name or job_id");
    }
    if (work->cluster == NULL) {
        return work->is_old || !describe_gap(work->part, why);
    }
    if (source != NULL && (!name_equal(source, "JOB") || run->all.jobs.count > 1)) {
        return fail(
            why,
            "Databricks made this cluster for a %.40s; import that job's definition, or the bill",
            source);
    }
    return machines_settle(work, why) &&
           (work->job->is_continuous || !isnan(run->runtime.estimate) ||
            !isnan(runtime_before(work, work->cluster->max_workers + 1)) ||
            fail(why, "%s; give --runtime",
                 work->is_old
                     ? "the scenario has no runtime for it"
                     : "a definition has no runtime, and no workload has its job_id or name"));
}

static bool convert_part(job_conversion *run, const job_spec *job, const job_part *part,
                         size_t clusters)
{
    draft *out = run->out;
    job_workload work = {
        .run = run,
        .job = job,
        .part = part,
        .caveats = job->caveats,
        .cluster = part->kind == PART_CLUSTER ? &run->all.clusters.items[part->target] : NULL,
        .row = match_row(run, job, part, clusters)};
    work.is_old = work.row != NO_WORKLOAD;
    tco_error why;
    if (!can_price(&work, &why)) {
        leave_out(run, workload_name(run, job, part, clusters), why.message);
        /* A job that is left as it was would pass for one that has not changed. */
        run->request->incomplete =
            run->request->incomplete || work.is_old || match_count(run, job) > 0;
        return false;
    }
    if (work.is_old) {
        run->taken[work.row] = true;
    } else {
        work.row = draft_add(out, workload_name(run, job, part, clusters), job->id);
        draft_text(out, work.row, KEY_WORKSPACE_ID, job->workspace_id);
        draft_text(out, work.row, KEY_JOB_ID, job->is_cluster ? NULL : job->id);
        work.caveats |= (out->fills_in ? CAVEAT(ADDED) : 0) |
                        (clusters > 1 && !job->is_continuous ? CAVEAT(SEVERAL_CLUSTERS) : 0);
    }
    workload_write(&work);
    run->written++;
    caveats_count(&run->tally, work.caveats,
                  work.caveats != 0 ? shown_name(run, draft_name(out, work.row)) : "");
    return true;
}

static const char *describe_mismatch(job_conversion *run, const job_spec *job, size_t clusters,
                                     tco_error *why)
{
    if (clusters <= 1 && match_count(run, job) > 1) {
        return "the scenario has several workloads for it; give the one to fill in the job's "
               "name, and remove any other that is this job's";
    }
    if (clusters == 0) {
        return "it no longer has a cluster of its own; remove its workload from the scenario, and "
               "add the JSON of what it runs on, such as `databricks clusters get`";
    }
    const job_part *part = &run->all.parts.items[job->first_part];
    while (part->kind != PART_CLUSTER) {
        part++;
    }
    (void)fail(why,
               "the scenario's workloads for it are not its job clusters; give it one for each, "
               "such as \"%s\", or import it with --runtime and without --into",
               shown_name(run, workload_name(run, job, part, clusters)));
    return why->message;
}

static void convert_job(job_conversion *run, const job_spec *job)
{
    const job_part *parts = run->all.parts.items;
    size_t clusters = 0;
    for (size_t i = job->first_part; i < job->end_part; i++) {
        clusters += parts[i].kind == PART_CLUSTER;
    }
    const char *fault = NULL;
    tco_error why;
    if (job->first_part == job->end_part) {
        fault = "it has no task that needs compute; a list of jobs has their tasks only with "
                "--expand-tasks";
    } else if (run->out->fills_in && !match_is_whole(run, job, clusters)) {
        fault = describe_mismatch(run, job, clusters, &why);
    }
    bool whole = fault == NULL;
    if (fault != NULL) {
        leave_out(run, job->name, fault);
        run->request->incomplete = run->request->incomplete || match_count(run, job) > 0;
    }
    for (size_t i = job->first_part; fault == NULL && i < job->end_part; i++) {
        if (part_is_workload(&parts[i], clusters)) {
            whole = convert_part(run, job, &parts[i], clusters) && whole;
        } else if (describe_gap(&parts[i], &why)) {
            leave_out(run, job->name, why.message);
            whole = false;
        }
    }
    if (!whole) {
        caveats_count(&run->tally, CAVEAT(LEFT_OUT), shown_name(run, job->name));
    }
}

static void remark_on_files(job_conversion *run)
{
    const definitions *all = &run->all;
    if (all->pages_with_next > all->pages_with_previous) {
        draft_note(run->out,
                   "Jobs or clusters are missing, as %s is one page of a longer list, "
                   "so " TOTAL_IS_INCOMPLETE "; give the other pages too.",
                   shown_name(run, all->paged_file));
    }
    for (size_t i = 0; i < all->pools.count; i++) {
        const pool_spec *pool = &all->pools.items[i];
        if (pool->idle_nodes > 0 && !pool->is_used) {
            const char *id = pool->id != NULL ? pool->id : "pool";
            leave_out(
                run, id,
                "the idle machines of a pool that no workload's workers use; add the jobs on it");
            caveats_count(&run->tally, CAVEAT(LEFT_OUT), shown_name(run, id));
        }
    }
}

static void remark_on_assumptions(const job_conversion *run)
{
    const import_request *request = run->request;
    caveats_say(&run->tally, run->out);
    if (run->spot_sources.length > 0) {
        draft_note(run->out, "Spot prices move daily; these are from %s.",
                   buffer_text(&run->spot_sources));
    }
    if (request->runtime != NULL && !run->runtime_used) {
        draft_remark(run->out, "--runtime was not used, as no workload lacked a runtime.");
    }
    if (run->out->fills_in) {
        return;
    }
    if (request->region == NULL || request->tier == TIER_ANY) {
        draft_note(run->out,
                   "It is priced in %s on the %s tier; give --region and --tier if yours differ.",
                   run->home.region, tier_names[run->home.tier]);
    }
    draft_note(
        run->out,
        "A definition shows no start-up, retries or default disks, so they are not counted.");
}

static bool convert_all(job_conversion *run, tco_error *err)
{
    const size_t old_rows = run->out->into.workloads.rows;
    run->taken = arena_zeroed(&run->all.from.memory, old_rows + 1, sizeof *run->taken);
    if (run->taken == NULL) {
        return fail_memory(err);
    }
    match_index(run);
    for (size_t i = 0; i < run->all.jobs.count; i++) {
        convert_job(run, &run->all.jobs.items[i]);
    }
    remark_on_files(run);
    if (run->written == 0) {
        return fail(err, "nothing in the definitions can be priced");
    }
    remark_on_assumptions(run);
    return !(run->text.failed || run->spot_sources.failed) || fail_memory(err);
}

static bool check_request(job_conversion *run, tco_error *err)
{
    const import_request *request = run->request;
    if (request->days.first != ALL_DAYS.first || request->days.last != ALL_DAYS.last) {
        return fail(err, "--since and --until are not for definitions");
    }
    return request->runtime == NULL ||
           field_parse(KEY_RUNTIME, request->runtime, MARK_USUAL, &run->runtime, err) ||
           fail_at(err, "--runtime");
}

static bool check_definitions(const job_conversion *run, tco_error *err)
{
    const definitions *all = &run->all;
    const char *instance = run->request->instance;
    const char *file = all->files.count > 0 ? all->files.items[0].name : "the files";
    if (all->jobs.count == 0) {
        return fail(err, "%s: there is no job or cluster%s", file,
                    all->texts.count > 0 ? "; give a pool or a policy with those that use it" : "");
    }
    if (instance != NULL &&
        isnan(catalog_find(&run->prices, &run->home, PRICE_DBU_RATE, catalog_item_named(instance))
                  .value)) {
        (void)catalog_fail_instance(&run->prices, run->home.cloud, instance, err);
        return fail_at(err, "--instance");
    }
    bool has_runtime =
        run->request->runtime != NULL || run->out->fills_in || all->clusters.count == 0;
    for (size_t i = 0; i < all->jobs.count; i++) {
        has_runtime = has_runtime || all->jobs.items[i].is_continuous;
    }
    return has_runtime || fail(err,
                               "%s: a definition has no runtime; give --runtime, such as 40m, or "
                               "--into a scenario that has it",
                               file);
}

static int32_t this_month(void)
{
    enum { TM_FIRST_YEAR = 1900 };
    const time_t now = time(NULL);
    struct tm today = {0};
    (void)gmtime_r(&now, &today);
    return (today.tm_year + TM_FIRST_YEAR) * MONTHS_PER_YEAR + today.tm_mon;
}

static bool fill(import_request *request, draft *out, tco_error *err)
{
    job_conversion run = {.all = {.from = {.err = err}, .this_month = this_month()},
                          .request = request,
                          .out = out,
                          .runtime = {.estimate = NAN}};
    catalog_init(&run.prices, out->prices);
    const bool ok =
        check_request(&run, err) && definitions_read(&run.all, &request->files, out) &&
        definitions_count_runs(&run.all,
                               isnan(request->runs_per_month) ? 1 : request->runs_per_month) &&
        market_settle(&run, err) && check_definitions(&run, err) && convert_all(&run, err);
    definitions_free(&run.all);
    catalog_free(&run.prices);
    key_set_free(&run.owners);
    free(run.owned.items);
    buffer_free(&run.text);
    buffer_free(&run.spot_sources);
    return ok;
}

const importer job_importer = {"Databricks job or cluster JSON", definitions_recognise, fill};
