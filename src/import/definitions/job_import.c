/* A scenario from definitions, and the flags that go with them. */
#include "import/definitions/job_import.h"

#include <time.h>

#include "base/error.h"
#include "catalog/price_age.h"
#include "import/definitions/conversion.h"

#define MISSING_PAGES "further pages of the list"

/* What is in the files, or missing from them, and is no job. */
static void leave_out_others(job_conversion *conversion)
{
    const definitions *all = &conversion->all;
    if (all->pages_with_next > all->pages_with_previous) {
        draft_remark(conversion->out,
                     "Some jobs or clusters are missing from the total, as %s is one page of a "
                     "longer list. Import the other pages too.",
                     all->paged_file);
        draft_leave_out(
            conversion->out,
            (omission){MISSING_PAGES, NULL, "the jobs or clusters on them were not imported", 1});
    } else if (all->lists > 0) {
        draft_retire(conversion->out, MISSING_PAGES);
    }
    for (size_t i = 0; i < all->others.count; i++) {
        const other_resource *other = &all->others.items[i];
        conversion_leave_out(conversion, other->name, other->reason, other->fingerprint);
    }
}

/* A pool that no workload uses still pays for its idle machines. A scenario of --into may have them
 * already, so that gets no new workload. */
static void convert_idle_pool(job_conversion *conversion, size_t place)
{
    definitions *all = &conversion->all;
    const pool_spec *pool = &all->pools.items[place];
    const char *own = pool->name != NULL ? pool->name : pool->id;
    const char *name = definitions_clean_name(
        all, arena_printf(&all->picker.memory, "pool %s", own != NULL ? own : ""));
    size_t row = 0;
    draft_retire(conversion->out, name);
    draft_retire(conversion->out, pool->id != NULL ? pool->id : "pool");
    if (pool->idle_nodes == 0 || pool->is_used) {
        return;
    }
    if (conversion->out->fills_in && !scenario_has_workload(&conversion->out->result, name, &row)) {
        conversion_leave_out(
            conversion, name,
            "it keeps machines idle, but no imported job has its workers there. Import "
            "the jobs that use it too",
            fingerprint_amount(fingerprint_text(0, pool->machines.type), pool->idle_nodes));
        return;
    }
    const job_spec idle = {.kind = SPEC_POOL,
                           .name = name,
                           .first_part = all->parts.count,
                           .end_part = all->parts.count + 1};
    job_part *part = definitions_add_part(all, PART_CLUSTER, NULL, 1);
    if (draft_check_memory(
            conversion->out,
            part != NULL && list_add(&all->clusters,
                                     (cluster_spec){.workers = pool->machines, .pool = place})) &&
        part != NULL) {
        part->target = all->clusters.count - 1;
        conversion_add_job(conversion, &idle);
    }
}

static void remark_on_flags_and_defaults(const job_conversion *conversion)
{
    const import_request *request = conversion->request;
    draft *out = conversion->out;
    if (request->runtime != NULL && !conversion->runtime_used) {
        draft_remark(out,
                     "--runtime was not used, as no workload has runs on a cluster that need it.");
    }
    if (!isnan(request->runs_per_month) && !conversion->runs_used) {
        draft_remark(out, "--runs was not used, as it is for jobs that have no schedule.");
    }
    if (request->serverless_dbus != NULL && !conversion->dbus_used) {
        draft_remark(out, "--dbus was not used, as no serverless work lacks its DBUs.");
    }
    if (!isnan(request->spot_discount) && !conversion->spot_used && !request->follows_another) {
        draft_remark(out, "--spot-discount was not used, as no workers are on spot.");
    }
    if (out->fills_in) {
        return;
    }
    if (request->region == NULL || request->tier == TIER_ANY) {
        const char *cloud = cloud_labels[conversion->home.cloud];
        const char *tier = tier_labels[conversion->home.tier];
        draft_warn(
            out, NAN,
            "Prices are for %s in %s, on the %s tier. If yours differ, give --region and --tier.",
            cloud, conversion->home.region, tier);
        draft_keep_in_note(out, "The import chose %s in %s, on the %s tier.", cloud,
                           conversion->home.region, tier);
    }
    draft_note(
        out, "A definition shows no start-up, retries or default disks, so they are not counted.");
}

static void prepare_machines(job_conversion *conversion)
{
    const scenario *into = &conversion->out->result;
    for (size_t row = 0; row < into->workloads.rows; row++) {
        const char *type = scenario_get(into, KEY_INSTANCE, row).text;
        if (type != NULL && scenario_get(into, KEY_POOL_IDLE_NODES, row).number > 0) {
            (void)draft_check_memory(
                conversion->out, key_add(&conversion->idle_types, type, strlen(type)) != NO_KEY);
        }
    }
    for (size_t i = 0;
         isnan(conversion->request->spot_discount) && i < conversion->all.clusters.count; i++) {
        const cluster_spec *cluster = &conversion->all.clusters.items[i];
        if (cluster->workers.purchase == PURCHASE_UNSTATED && cluster->max_workers > 0 &&
            !cluster_has_default_purchase(cluster)) {
            draft_default_spot(conversion->out, NAN);
            return;
        }
    }
}

static bool convert_all(job_conversion *conversion, tco_error *err)
{
    prepare_machines(conversion);
    for (size_t i = 0; i < conversion->all.jobs.count; i++) {
        conversion_add_job(conversion, &conversion->all.jobs.items[i]);
    }
    for (size_t i = 0; i < conversion->all.pools.count; i++) {
        convert_idle_pool(conversion, i);
    }
    leave_out_others(conversion);
    job_messages_write(&conversion->messages, conversion->out);
    if (conversion->written == 0) {
        conversion->request->found_nothing = true;
        return fail(err, "nothing in the definitions can be priced");
    }
    remark_on_flags_and_defaults(conversion);
    return !conversion->name.failed || fail_memory(err);
}

static bool check_request(job_conversion *conversion, tco_error *err)
{
    const import_request *request = conversion->request;
    if (request->days.first != ALL_DAYS.first || request->days.last != ALL_DAYS.last) {
        return fail(err, "a definition has no dates, so leave out --since and --until");
    }
    figure unused;
    if (request->serverless_dbus != NULL &&
        !field_parse(KEY_SERVERLESS_DBUS, request->serverless_dbus, MARK_USUAL, &unused, err)) {
        return fail_at(err, "--dbus");
    }
    return request->runtime == NULL ||
           field_parse(KEY_RUNTIME, request->runtime, MARK_USUAL, &conversion->runtime, err) ||
           fail_at(err, "--runtime");
}

static bool has_nothing(const definitions *all)
{
    bool has_idle = false;
    for (size_t i = 0; i < all->pools.count; i++) {
        has_idle = has_idle || all->pools.items[i].idle_nodes > 0;
    }
    return all->jobs.count + all->others.count == 0 && !has_idle;
}

static bool check_definitions(const job_conversion *conversion, tco_error *err)
{
    const definitions *all = &conversion->all;
    const char *instance = conversion->request->instance;
    const char *file = all->files.count > 0 ? all->files.items[0].name : "the files";
    if (has_nothing(all)) {
        return fail(err, "%s: there is no job, pipeline, warehouse or cluster in it%s", file,
                    all->texts.count > 0 && all->texts.items->kind <= SPEC_POOL
                        ? ". Import a pool or a policy together with the jobs that use it"
                        : "");
    }
    if (instance != NULL && isnan(catalog_find(&conversion->prices, &conversion->home,
                                               PRICE_DBU_RATE, catalog_item_named(instance))
                                      .value)) {
        (void)catalog_fail_instance(&conversion->prices, conversion->home.cloud, instance, err);
        return fail_at(err, "--instance");
    }
    bool has_runtime = conversion->request->runtime != NULL || conversion->out->fills_in ||
                       all->clusters.count + all->warehouses.count == 0 || all->runs.count > 0;
    for (size_t i = 0; i < all->jobs.count; i++) {
        has_runtime = has_runtime || all->jobs.items[i].is_continuous;
    }
    return has_runtime ||
           fail(err,
                "%s: a definition does not say how long a run takes. Give --runtime, such as 40m, "
                "or use --into with a scenario that has the runtime",
                file);
}

static int32_t this_month(const catalog *prices)
{
    enum { TM_FIRST_YEAR = 1900 };
    const time_t now = (time_t)catalog_today(prices) * SECONDS_PER_DAY;
    struct tm today = {0};
    (void)gmtime_r(&now, &today);
    return (today.tm_year + TM_FIRST_YEAR) * MONTHS_PER_YEAR + today.tm_mon;
}

static bool fill(import_request *request, draft *out, tco_error *err)
{
    job_conversion conversion = {
        .all = {.picker = {.err = err},
                .forms = {request->source, request->target, request->variables,
                          request->variable_count, .trees = {.err = err}},
                .cloud = CLOUD_ANY,
                .this_month = this_month(out->prices)},
        .request = request,
        .out = out,
        .runtime = {.estimate = NAN}};
    catalog_init(&conversion.prices, out->prices);
    bool ok = check_request(&conversion, err) && definitions_read(&conversion.all, &request->files);
    job_messages_write_skipped(&conversion.all, out);
    request->found_nothing = ok && has_nothing(&conversion.all);
    ok = ok &&
         definitions_count_runs(&conversion.all,
                                isnan(request->runs_per_month) ? 1 : request->runs_per_month) &&
         conversion_choose_market(&conversion, err) && check_definitions(&conversion, err) &&
         convert_all(&conversion, err);
    definitions_free(&conversion.all);
    catalog_free(&conversion.prices);
    key_set_free(&conversion.idle_types);
    buffer_free(&conversion.name);
    return ok;
}

const importer job_importer = {"The definitions", fill};
