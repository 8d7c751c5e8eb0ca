/* A scenario from the bill: a workload for each job, pipeline, all-purpose cluster and warehouse.
 */
#include "import/bill/bill_import.h"

#include "base/error.h"
#include "base/order.h"
#include "bill/query/named_cost.h"
#include "bill/read/formats.h"
#include "import/bill/tagged_work.h"

typedef struct {
    named_cost named; /* its cost is at the latest prices */
    const history_piece *pieces, *end;
    machine_spend machines;
} billed_resource;

static const billed_job *job_of(const usage_store *store, const billed_resource *each)
{
    return each->pieces->resource < store->jobs.count ? &store->jobs.items[each->pieces->resource]
                                                      : NULL;
}

static const char *name_of(const billed_resource *each)
{
    const char *name = each->named.name != NULL ? each->named.name : each->named.id;
    return name != NULL ? name : "";
}

/* `per_month` makes a month of the period's amounts. */
static void count_in(resource_group *group, const billed_resource *each, double per_month)
{
    name_tally_add(&group->names, name_of(each));
    group->usd += each->named.usd * per_month;
    group->machines.billed_usd += each->machines.billed_usd * per_month;
    group->machines.estimated_usd += each->machines.estimated_usd * per_month;
}

static void count_cause(bill_conversion *work, resource_outcome result, const char *cause)
{
    key_set *seen = &work->causes_seen;
    const uint64_t key[] = {result, hash_bytes(cause, strlen(cause), 0)};
    const size_t before = key_count(seen);
    if (draft_check_memory(work->out, key_add(seen, key, sizeof key) != NO_KEY) &&
        key_count(seen) > before) {
        name_tally_add(&work->by_outcome[result].causes, cause);
    }
}

/* Only today's set-up has to have its prices. Where one is missing, `*cause` gets the SKU or
 * the node type. */
static resource_outcome outcome_of(const bill_conversion *work, const billed_resource *each,
                                   const char **cause)
{
    const usage_store *store = &work->billed.store;
    const billed_job *own = job_of(store, each);
    if (work->history.runs_per_month == 0) {
        return RESOURCE_STOPPED;
    }
    for (const history_piece *piece = work->history.runs_or_days.items[work->history.since].pieces;
         piece < each->end; piece++) {
        const sku_rates *rates = &work->billed.rates.items[piece->rates_number];
        const resource_outcome result = work->outcomes[piece->rates_number];
        if (result != RESOURCE_IMPORTED) {
            *cause = usage_store_text(store, result == RESOURCE_NO_MACHINE_PRICE ? rates->node_type
                                                                                 : rates->sku_name);
            *cause = *cause != NULL ? *cause : "no node_type";
            return result;
        }
    }
    return own != NULL && own->deleted ? RESOURCE_DELETED : RESOURCE_IMPORTED;
}

/* The names hold until the next call. */
static workload_identity identify(bill_conversion *work, const billed_resource *each, bool is_part)
{
    const billed_job *own = job_of(&work->billed.store, each);
    const option_id option = work->sum.line.option;
    const bool is_warehouse = option_is(option, TRAIT_WAREHOUSE);
    const char *noun = own == NULL ? (is_warehouse ? "warehouse" : "cluster")
                                   : (own->is_pipeline ? "pipeline" : "job");
    buffer *name = &work->name;
    buffer_clear(name);
    if (each->named.name != NULL) {
        buffer_add(name, each->named.name, workload_name_length(each->named.name));
    } else {
        buffer_printf(name, "%s %s", noun, each->named.id);
    }
    const char *job_name = is_part ? draft_keep(work->out, buffer_text(name)) : buffer_text(name);
    if (is_part) {
        buffer_printf(name, " (%s%s)", option_ids[option],
                      work->sum.line.mode == MODE_STANDARD ? ", standard mode" : "");
    }
    return (workload_identity){.name = buffer_text(name),
                               .detail = each->named.name != NULL ? each->named.id
                                                                  : each->named.workspace,
                               .job_name = job_name,
                               .workspace_id = each->named.workspace,
                               .job_id = own != NULL && !own->is_pipeline ? each->named.id : NULL,
                               .is_part = is_part,
                               .runs_alone = work->sum.is_pure,
                               .shared_cluster_id = own == NULL ? each->named.id : NULL,
                               .option = option};
}

/* False where --into has the job, but in workloads that this is not one of. */
static bool find_row(bill_conversion *work, const workload_identity *id, size_t *row)
{
    draft *out = work->out;
    *row = match_find(out, id);
    if (*row != NO_WORKLOAD && out->is_merged[*row]) {
        *row = NO_WORKLOAD; /* a namesake took it */
        return true;
    }
    const size_t count = *row == NO_WORKLOAD ? match_count(out, id) : 0;
    for (size_t i = 0; i < count; i++) {
        if (!id->is_part || draft_get(out, out->candidates.items[i], KEY_CLUSTER).text != NULL) {
            name_tally_add(&work->unmatched, draft_keep(out, id->name));
            return false;
        }
    }
    return true;
}

static double runs_from(const resource_history *history, size_t first)
{
    double runs = 0;
    for (size_t i = first; i < history->runs_or_days.count; i++) {
        runs += history->runs_or_days.items[i].runs;
    }
    return runs;
}

/* Within the last month, or within a bill that is shorter. */
static bool has_changed(const resource_history *history)
{
    return history->step_day != NO_STEP ||
           (history->set_up > 0 && history->since == history->set_up);
}

/* The price of machines that the cloud's bill does not cover is assumed. */
static void observe_purchase(bill_conversion *work, observed_workload *seen, size_t row,
                             double times_a_month)
{
    const billed_runs *sum = &work->sum;
    const bool is_paid = observed_at(seen, KEY_PAID_WORKER)->source != SOURCE_NONE ||
                         draft_has_fact(work->out, row, KEY_PAID_WORKER);
    if (work->out->fills_in && !is_paid) {
        observe_spot(seen, NAN, work->request->spot_discount);
    }
    work->has_paid = work->has_paid || is_paid;
    if (!is_paid && observed_at(seen, KEY_WORKERS)->source != SOURCE_NONE) {
        work->has_unpaid = true;
    }
    if (!is_paid && !option_is(sum->line.option, TRAIT_ALL_IN)) {
        work->has_unpaid = true;
        work->spot_is_unknown =
            work->spot_is_unknown || !draft_has_fact(work->out, row, KEY_SPOT_DISCOUNT);
        work->unpaid_usd += sum->machines.estimated_usd * times_a_month;
    }
}

static int compare_cluster(const void *cluster, const void *use)
{
    return ORDER_OF(*(const uint32_t *)cluster, ((const cluster_use *)use)->cluster);
}

/* Only where the timeline names the runs' clusters; it is in their order. */
static bool ran_no_job(const usage_store *store, const billed_resource *each)
{
    const uint32_t cluster = each->pieces->resource - (uint32_t)store->jobs.count;
    return job_of(store, each) == NULL && cluster < store->clusters.count &&
           store->cluster_uses.count > 0 &&
           bsearch(&cluster, store->cluster_uses.items, store->cluster_uses.count,
                   sizeof(cluster_use), compare_cluster) == NULL;
}

static bool write_line(bill_conversion *work, const billed_resource *each, double times_a_month,
                       bool is_part)
{
    const resource_history *history = &work->history;
    const workload_identity id = identify(work, each, is_part);
    size_t row = NO_WORKLOAD;
    if (!find_row(work, &id, &row)) {
        return true;
    }
    const billed_job *own = job_of(&work->billed.store, each);
    observed_workload seen = {.out = work->out, .evidence = SOURCE_BILL};
    /* Serverless pipelines have the features of the Advanced edition. */
    observe_amount(&seen, KEY_COMPUTE,
                   own != NULL && own->is_pipeline && id.option == OPTION_SERVERLESS
                       ? COMPUTE_DLT_ADVANCED
                       : work->sum.line.compute);
    if (work->sum.line.compute == COMPUTE_ALL_PURPOSE && ran_no_job(&work->billed.store, each)) {
        observe_amount(&seen, KEY_USES, USES_INTERACTIVE);
    }
    observe_amount(&seen, KEY_RUNS, work->sum.runs * times_a_month);
    observe_amount(&seen, KEY_RUNS_ARE_DAYS, history->by_day);
    bill_conversion_observe_market(work, &seen, work->sum.rates_number, row);
    buffer *note = &work->note;
    buffer_clear(note);
    buffer_printf(note, "From %s",
                  format_count(work->sum.runs, history->by_day ? "day" : "run").text);
    if (history->since > 0) {
        const int64_t start_ms = history->runs_or_days.items[history->since].pieces->start_ms;
        buffer_printf(note, " since %s%s", format_day((int32_t)(start_ms / MS_PER_DAY)).text,
                      has_changed(history) ? ", when it changed" : "");
    }
    buffer_puts(note, work->has_spike
                          ? ". One cost over three times as much as any other, and may not recur."
                          : ".");
    const run_keys to = {&seen,          &work->billed,     note,
                         &work->volumes, work->is_unlisted, merge_fixed_nodes(work->out, row)};
    const bool ok = billed_runs_observe(&to, history, &work->sum, history->comparable);
    billed_volume_observe(&to, history, &work->sum);
    observe_purchase(work, &seen, row, times_a_month);
    observe_text(&seen, KEY_NOTE, buffer_text(note));
    const char *name = merge_workload(&seen, &id, row);
    if (work->out->fills_in && row == NO_WORKLOAD) {
        name_tally_add(&work->added, name);
    }
    work->written++;
    return ok && !note->failed && !work->name.failed;
}

static double piece_usd(const bill_conversion *work, const history_piece *piece)
{
    return work->unit_usd[piece->rates_number] * atto_double(piece->dbus);
}

enum {
    COMPUTE_TYPES = COMPUTE_DLT_ADVANCED + 1,
    MOST_LINES = OPTION_COUNT * COMPUTE_TYPES * MODE_COUNT
};

/* The bill cannot say whether a backfill will come again, so the user is told of it. */
static void count_spike(bill_conversion *work, const billed_resource *each, double times_a_month)
{
    enum { SPIKE_RATIO = 3 };
    const resource_history *history = &work->history;
    double most_usd = 0;
    double next_usd = 0;
    for (size_t i = history->since; i < history->runs_or_days.count; i++) {
        const run_or_day *one = &history->runs_or_days.items[i];
        double usd = 0;
        for (const history_piece *piece = one->pieces; piece < one->end; piece++) {
            usd += piece_usd(work, piece);
        }
        next_usd = fmax(next_usd, fmin(usd, most_usd));
        most_usd = fmax(most_usd, usd);
    }
    if (history->runs_or_days.count - history->since >= DAYS_PER_WEEK &&
        most_usd > SPIKE_RATIO * next_usd) {
        name_tally_add(&work->spiked.names, name_of(each));
        work->spiked.usd += (most_usd - next_usd) * times_a_month;
        work->has_spike = true;
    }
}

static bool convert(bill_conversion *work, const billed_resource *each)
{
    const resource_history *history = &work->history;
    if (!history_read(&work->history, &work->billed, work->unit_usd, each->pieces, each->end)) {
        return false;
    }
    const char *cause = NULL;
    const resource_outcome result = outcome_of(work, each, &cause);
    if (cause != NULL) {
        count_cause(work, result, cause);
    }
    bool has_line[MOST_LINES] = {false};
    size_t lines = 0;
    double since_usd = 0;
    for (const history_piece *piece = history->runs_or_days.items[history->since].pieces;
         piece < history->runs_or_days.items[history->runs_or_days.count - 1].end; piece++) {
        const billing_line line = billing_line_of(&work->billed, piece);
        bool *has =
            &has_line[(line.option * COMPUTE_TYPES + line.compute) * MODE_COUNT + line.mode];
        since_usd += piece_usd(work, piece);
        lines += !*has;
        *has = true;
    }
    const double times_a_month =
        history->runs_per_month / fmax(runs_from(history, history->since), 1);
    const bool is_averaged = result == RESOURCE_STOPPED || !(each->named.usd > 0);
    count_in(&work->by_outcome[result], each,
             is_averaged ? 1 / work->months : since_usd * times_a_month / each->named.usd);
    if (result != RESOURCE_IMPORTED) {
        return true;
    }
    work->has_spike = false;
    count_spike(work, each, times_a_month);
    if (has_changed(history)) {
        count_in(&work->changed, each, 1 / work->months);
        work->changed_to_usd += since_usd * times_a_month;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < MOST_LINES; i++) {
        const billing_line line = {(option_id)(i / MODE_COUNT / COMPUTE_TYPES),
                                   (compute_type)(i / MODE_COUNT % COMPUTE_TYPES),
                                   (uint8_t)(i % MODE_COUNT)};
        ok = !has_line[i] ||
             (billed_runs_sum(&work->sum, &work->billed, history, history->since, line, false) &&
              (!billed_runs_are_priced(&work->sum) ||
               write_line(work, each, times_a_month, lines > 1)));
    }
    return ok;
}

static named_cost name_resource(const usage_store *store, const history_piece *first, double usd)
{
    if (first->resource < store->jobs.count) {
        return named_cost_of_job(store, first->resource, usd);
    }
    const uint32_t cluster = first->resource - (uint32_t)store->jobs.count;
    if (cluster < store->clusters.count) {
        return named_cost_of_cluster(store, cluster, usd);
    }
    const uint32_t id = cluster - (uint32_t)store->clusters.count;
    return (named_cost){usd, usage_store_attribute(store, first->kind, ATTRIBUTE_WORKSPACE),
                        usage_store_text(store, id),
                        usage_store_text(store, usage_store_warehouse(store, id).name)};
}

static bool convert_all(bill_conversion *work, const history_pieces *pieces)
{
    const usage_store *store = &work->billed.store;
    LIST(billed_resource) resources = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < pieces->count;) {
        const history_piece *first = &pieces->items[i];
        double usd = 0;
        machine_spend machines = {0};
        for (; i < pieces->count && pieces->items[i].resource == first->resource; i++) {
            usd += piece_usd(work, &pieces->items[i]);
            history_add_machines(&machines, &work->billed, &pieces->items[i]);
        }
        const billed_resource next = {name_resource(store, first, usd), first, pieces->items + i,
                                      machines};
        ok = list_add(&resources, next);
    }
    list_sort(&resources, named_cost_order);
    for (size_t i = 0; ok && i < resources.count; i++) {
        ok = convert(work, &resources.items[i]);
    }
    free(resources.items);
    return ok;
}

static bool convert_account(bill_conversion *work, tco_error *err)
{
    account *billed = &work->billed;
    run_list runs = {.places = NULL};
    history_pieces pieces = {0};
    work->months = billed->period.length_days * 24 / HOURS_PER_MONTH;
    const bool ok = bill_conversion_choose_market(work, err) &&
                    ((runs_find(&runs, billed) && volumes_find(&work->volumes, &billed->store) &&
                      history_find(&pieces, &work->spent, billed, work->unit_usd, &runs) &&
                      convert_all(work, &pieces)) ||
                     fail_memory(err)) &&
                    tagged_work_import(work, err) && bill_conversion_write_coverage(work, err);
    if (work->has_unpaid || !work->has_paid) {
        draft_default_spot(work->out, work->request->spot_discount);
    }
    volumes_free(&work->volumes);
    runs_free(&runs);
    free(pieces.items);
    return ok && (work->written > 0 || work->out->fills_in ||
                  fail(err, "the usage has no job, pipeline, cluster or warehouse that tco can "
                            "price. To see what it has, run `tco usage` on the same files"));
}

static void remark_on_files(const usage_store *store, draft *out)
{
    for (size_t i = 0; i < store->warnings.count; i++) {
        const bill_warning *each = &store->warnings.items[i];
        buffer_clear(&out->scratch);
        bill_warning_word(catalog_currency(out->prices), each, &out->scratch);
        if (bill_warning_ignores_input(each)) {
            draft_remark(out, "%s", buffer_text(&out->scratch));
        } else {
            draft_warn(out, bill_warning_usd(each), "%s", buffer_text(&out->scratch));
        }
    }
}

static bool fill(import_request *request, draft *out, tco_error *err)
{
    if (request->instance != NULL || request->runtime != NULL || !isnan(request->runs_per_month)) {
        return fail(err, "a bill shows its own machines, runtimes and runs. Leave out --instance, "
                         "--runtime and --runs");
    }
    bill_conversion work = {.request = request, .out = out};
    account_request asked = {.prices = out->prices,
                             .cloud = request->cloud,
                             .region = request->region,
                             .exchange = request->exchange,
                             .days = request->days,
                             .threads = request->threads};
    catalog with_into; /* the prices of --into, which hold the name of its region */
    catalog_init(&with_into, out->prices);
    bool ok = !out->fills_in || import_take_market(request, out, &with_into, &work.location, err);
    if (ok && out->fills_in) {
        asked.cloud = work.location.cloud;
        asked.region = work.location.region;
    }
    ok = ok && account_open(&work.billed, &request->files, &asked, err);
    remark_on_files(&work.billed.store, out);
    if (work.billed.store.table_rows[EXPORT_USAGE] == 0 && work.billed.store.cloud.rows > 0) {
        ok = ok && tagged_work_import_alone(&work, err);
    } else {
        ok = ok && account_check_usage(&work.billed, err) &&
             usage_store_check_match(&work.billed.store, EXPORT_RUNS, err) &&
             convert_account(&work, err);
    }
    key_set_free(&work.causes_seen);
    free(work.history.runs_or_days.items);
    free(work.history.daily);
    free(work.sum.types.items);
    buffer_free(&work.note);
    buffer_free(&work.name);
    free(work.spent.products.items);
    account_free(&work.billed);
    catalog_free(&with_into);
    return ok;
}

const importer bill_importer = {"The bill", fill};
