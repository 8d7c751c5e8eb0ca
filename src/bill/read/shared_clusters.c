/* An all-purpose cluster's usage names no job. Each hour of it goes to the runs that were on the
 * cluster in that hour, by their time there. */
#include "bill/read/reading.h"
#include "bill/read/sku.h"

enum { LONGEST_SLICE_HOURS = 31 * HOURS_PER_DAY };

typedef struct {
    uint32_t cluster, hour;
    uint32_t run;
    int64_t ms;
    const char *run_id; /* for an order that no thread changes */
} run_hour;

typedef struct {
    usage_store *store;
    LIST(run_hour) hours;
    key_set places;            /* a cluster and an hour */
    LIST(uint32_t) first_runs; /* of each of those, in `hours` */
} sharing;

static int compare_uses(const void *one, const void *other)
{
    const cluster_use *a = one;
    const cluster_use *b = other;
    const int orders[] = {ORDER_OF(a->cluster, b->cluster), ORDER_OF(a->run, b->run),
                          ORDER_OF(a->start_ms, b->start_ms)};
    return first_order(orders, COUNT_OF(orders));
}

static int compare_hours(const void *one, const void *other)
{
    const run_hour *a = one;
    const run_hour *b = other;
    const int orders[] = {ORDER_OF(a->cluster, b->cluster), ORDER_OF(a->hour, b->hour),
                          ORDER_OF(a->ms, b->ms), text_order(a->run_id, b->run_id)};
    return first_order(orders, COUNT_OF(orders));
}

static bool add_hours(sharing *work, cluster_use use)
{
    const int64_t last_ms = use.start_ms + (int64_t)LONGEST_SLICE_HOURS * MS_PER_HOUR;
    for (int64_t at = use.start_ms, end = 0; at < use.end_ms && at < last_ms; at = end) {
        end = (at / MS_PER_HOUR + 1) * MS_PER_HOUR;
        const run_hour next = {use.cluster, (uint32_t)(at / MS_PER_HOUR), use.run,
                               (end < use.end_ms ? end : use.end_ms) - at,
                               usage_store_run_id(work->store, use.run)};
        if (!list_add(&work->hours, next)) {
            return false;
        }
    }
    return true;
}

/* A run's tasks may overlap, and so may two exports; its time on a cluster counts once. */
static bool find_hours(sharing *work)
{
    list_sort(&work->store->cluster_uses, compare_uses);
    cluster_use last = {.run = NO_KEY};
    bool ok = true;
    for (size_t i = 0; ok && i < work->store->cluster_uses.count; i++) {
        cluster_use use = work->store->cluster_uses.items[i];
        if (use.run == last.run && use.cluster == last.cluster && use.start_ms < last.end_ms) {
            use.start_ms = last.end_ms;
        }
        ok = add_hours(work, use);
        last = use.end_ms > use.start_ms ? use : last;
    }
    list_sort(&work->hours, compare_hours);
    for (uint32_t i = 0; ok && i < work->hours.count; i++) {
        const uint32_t key[] = {work->hours.items[i].cluster, work->hours.items[i].hour};
        const uint32_t place = key_add(&work->places, key, sizeof key);
        ok = place != NO_KEY && (place < work->first_runs.count || list_add(&work->first_runs, i));
    }
    return ok && list_add(&work->first_runs, (uint32_t)work->hours.count);
}

/* The same kind, but of that job. NO_KEY when memory runs out. */
static uint32_t kind_for(usage_store *store, uint32_t kind, uint32_t job)
{
    const uint32_t key[] = {NO_KEY, kind, job}; /* no text starts so */
    const uint32_t number = key_add(&store->kind_keys, key, sizeof key);
    charge_kind own = store->kinds.items[kind];
    own.job = job;
    own.attributes[ATTRIBUTE_JOB] = store->jobs.items[job].id;
    own.is_shared_out = true;
    return number != store->kinds.count || list_add(&store->kinds, own) ? number : NO_KEY;
}

static decimal decimal_from(atto_sum amount)
{
    return (decimal){(int64_t)(amount / ATTO_PER_UNIT), (int64_t)(amount % ATTO_PER_UNIT)};
}

/* The parts sum exactly to the row, whose place the first takes. */
static bool share_row(usage_store *store, size_t place, const run_hour *first, const run_hour *end)
{
    const charge whole = store->charges.items[place];
    int64_t all_ms = 0;
    for (const run_hour *each = first; each < end; each++) {
        all_ms += each->ms;
    }
    atto_sum left = decimal_atto(charge_quantity(&whole));
    for (const run_hour *each = end; each-- > first;) {
        const atto_sum part = each > first && all_ms > 0
                                  ? decimal_atto(charge_quantity(&whole)) / all_ms * each->ms
                                  : left;
        charge own = whole;
        left -= part;
        charge_set_quantity(&own, decimal_from(part));
        own.run = each->run;
        own.kind = kind_for(store, whole.kind, store->run_jobs.items[each->run]);
        if (own.form == CHARGE_LEGACY) {
            own.machine_hours *= (double)each->ms / (double)all_ms;
        }
        if (own.kind == NO_KEY || (each > first && !list_add(&store->charges, own))) {
            return false;
        }
        store->charges.items[place] = own;
    }
    return true;
}

static bool is_all_purpose(const usage_store *store, uint32_t kind)
{
    const sku_family *family =
        sku_read(usage_store_attribute(store, kind, ATTRIBUTE_SKU), CLOUD_ANY).family;
    return family != NULL && family->compute == COMPUTE_ALL_PURPOSE;
}

bool reading_share_clusters(usage_store *store)
{
    sharing work = {.store = store};
    const size_t count = store->cluster_uses.count > 0 ? store->charges.count : 0;
    bool ok = find_hours(&work);
    for (size_t i = 0; ok && i < count; i++) {
        const charge *row = &store->charges.items[i];
        const uint32_t key[] = {row->cluster, row->start_s / SECONDS_PER_HOUR};
        const bool is_open = store->kinds.items[row->kind].job == NO_KEY && row->run == NO_KEY &&
                             row->end_s <= (key[1] + 1) * SECONDS_PER_HOUR;
        const uint32_t place = is_open ? key_find(&work.places, key, sizeof key) : NO_KEY;
        ok = place == NO_KEY || !is_all_purpose(store, row->kind) ||
             share_row(store, i, &work.hours.items[work.first_runs.items[place]],
                       &work.hours.items[work.first_runs.items[place + 1]]);
    }
    free(work.hours.items);
    free(work.first_runs.items);
    key_set_free(&work.places);
    return ok;
}
