/* Adding parsed rows to the store, where each text and each thing stands once. */
#include <math.h>

#include "base/error.h"
#include "base/text.h"
#include "bill/read/parsed_row.h"

enum { MINUTES_PER_KEY = 64, CACHE_LINE_BYTES = 64 };

/* Any name from a table of names wins over those that usage and runs carry. */
static const int64_t FROM_TABLE_MS = INT64_C(1) << 50U;

typedef struct {
    usage_store *store;
    const char *bytes; /* of the batch */
    tco_error *err;
    bool failed;
} adding;

static uint32_t no_memory(adding *to)
{
    to->failed = to->failed || !fail_memory(to->err);
    return NO_KEY;
}

static bool check_text(adding *to, const char *text, size_t length)
{
    if (length > MAX_TEXT_BYTES) {
        to->failed =
            !fail(to->err, "a name or an id is longer than the limit of %d bytes", MAX_TEXT_BYTES);
    } else if (text_valid_length(text, length) < length) {
        /* A key holds several texts, each ended by a NUL. */
        while (text_valid_length(text, strlen(text)) == strlen(text)) {
            text += strlen(text) + 1;
        }
        to->failed = !fail(
            to->err,
            QUOTED
            " is not UTF-8 text. Save the file as UTF-8, which a spreadsheet calls \"CSV UTF-8\"",
            text);
    }
    return !to->failed;
}

/* Adds the text at `*at`, and moves on to the next. Codes match in any letter case. */
static uint32_t take_text(adding *to, const char **at, bool is_code)
{
    char code[MAX_TEXT_BYTES];
    const char *text = *at;
    const size_t length = strlen(text);
    *at += length + 1;
    if (length == 0 || !check_text(to, text, length)) {
        return NO_KEY;
    }
    for (size_t i = 0; is_code && i < length; i++) {
        code[i] = (char)(text[i] >= 'a' && text[i] <= 'z' ? text[i] - 'a' + 'A' : text[i]);
    }
    const uint32_t number = key_add(&to->store->texts, is_code ? code : text, length);
    return number != NO_KEY ? number : no_memory(to);
}

static uint32_t add_key(adding *to, key_set *set, parsed_key key)
{
    const uint32_t number = key_add_hashed(set, to->bytes + key.offset, key.length, key.hash);
    return number != NO_KEY ? number : no_memory(to);
}

static uint32_t job_of(adding *to, uint32_t workspace, uint32_t id, bool is_pipeline)
{
    usage_store *store = to->store;
    const uint32_t key[] = {workspace, id, is_pipeline};
    const uint32_t number = id != NO_KEY ? key_add(&store->job_keys, key, sizeof key) : NO_KEY;
    if (id == NO_KEY || number < store->jobs.count) {
        return number;
    }
    return number != NO_KEY && list_add(&store->jobs, (billed_job){.workspace = workspace,
                                                                   .id = id,
                                                                   .name = NO_KEY,
                                                                   .named_ms = -1,
                                                                   .family = number,
                                                                   .is_pipeline = is_pipeline})
               ? number
               : no_memory(to);
}

/* From a workspace, a job and a pipeline, one of which is empty. */
static uint32_t take_job(adding *to, const char **at)
{
    const uint32_t workspace = take_text(to, at, false);
    const uint32_t job = take_text(to, at, false);
    const uint32_t pipeline = take_text(to, at, false);
    return job_of(to, workspace, job != NO_KEY ? job : pipeline, job == NO_KEY);
}

/* Of two names with one time the greater wins, so that the order of files does not matter. */
static bool is_later_name(const usage_store *store, uint32_t name, int64_t ms, uint32_t held,
                          int64_t held_ms)
{
    return name != NO_KEY &&
           (ms > held_ms ||
            (ms == held_ms && (name == held || text_order(usage_store_text(store, name),
                                                          usage_store_text(store, held)) > 0)));
}

static void name_cluster(const usage_store *store, uint32_t number, uint32_t name, int64_t ms)
{
    cluster_facts *named = number != NO_KEY ? &store->clusters.items[number] : NULL;
    if (named != NULL && is_later_name(store, name, ms, named->name, named->named_ms)) {
        named->name = name;
        named->named_ms = ms;
    }
}

static bool name_job(const usage_store *store, uint32_t number, uint32_t name, int64_t ms)
{
    billed_job *named = number != NO_KEY ? &store->jobs.items[number] : NULL;
    if (named == NULL || !is_later_name(store, name, ms, named->name, named->named_ms)) {
        return false;
    }
    named->name = name;
    named->named_ms = ms;
    return true;
}

static uint32_t kind_of(adding *to, parsed_key key)
{
    usage_store *store = to->store;
    const uint32_t number = add_key(to, &store->kind_keys, key);
    if (number != store->kinds.count) {
        return number;
    }
    charge_kind kind = {.is_shared_out = false};
    const char *at = to->bytes + key.offset;
    for (attribute_id attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        kind.attributes[attribute] =
            take_text(to, &at, attribute >= ATTRIBUTE_SKU && attribute <= ATTRIBUTE_PRODUCT);
    }
    kind.job =
        job_of(to, kind.attributes[ATTRIBUTE_WORKSPACE], kind.attributes[ATTRIBUTE_JOB], false);
    kind.pipeline =
        job_of(to, kind.attributes[ATTRIBUTE_WORKSPACE], kind.attributes[ATTRIBUTE_PIPELINE], true);
    return list_add(&store->kinds, kind) ? number : no_memory(to);
}

/* `known_job` saves looking that up, where it is not NO_KEY. */
static uint32_t run_of(adding *to, const parsed_row *next, uint32_t known_job)
{
    usage_store *store = to->store;
    const parsed_key key = next->run;
    const uint32_t number = key.length > 0 ? add_key(to, &store->run_keys, key) : NO_KEY;
    if (number != store->run_jobs.count) {
        return number;
    }
    const char *at = to->bytes + next->run_owner;
    (void)check_text(to, to->bytes + key.offset + RUN_OWNER_BYTES + 1,
                     key.length - RUN_OWNER_BYTES - 1);
    known_job = known_job != NO_KEY ? known_job : take_job(to, &at);
    return list_add(&store->run_jobs, known_job) ? number : no_memory(to);
}

static uint32_t cluster_of(adding *to, parsed_key key)
{
    usage_store *store = to->store;
    const uint32_t number = key.length > 0 ? add_key(to, &store->cluster_keys, key) : NO_KEY;
    if (number != store->clusters.count) {
        return number;
    }
    (void)check_text(to, to->bytes + key.offset, key.length);
    return list_add(&store->clusters, (cluster_facts){NO_KEY, NO_KEY, -1}) ? number : no_memory(to);
}

/* A charge's texts are its attributes, and then the name of its cluster. */
static void add_charge(adding *to, file_usage *rows, const parsed_row *next)
{
    usage_store *store = to->store;
    const charge *stated = &next->usage;
    store->first_s = stated->start_s < store->first_s ? stated->start_s : store->first_s;
    store->last_s = stated->end_s > store->last_s ? stated->end_s : store->last_s;
    const uint32_t number = range_has(store->days, stated->day) ? kind_of(to, next->texts) : NO_KEY;
    if (number == NO_KEY || to->failed) {
        return;
    }
    if (!list_add(&rows->charges, *stated) ||
        (stated->form == CHARGE_SUMMED && !list_add(&rows->runs_begun, next->runs_begun))) {
        (void)no_memory(to);
        return;
    }
    charge *row = &rows->charges.items[rows->charges.count - 1];
    const charge_kind *kind = &store->kinds.items[number];
    row->kind = number;
    row->run = run_of(to, next, kind->pipeline == NO_KEY ? kind->job : NO_KEY);
    row->cluster = cluster_of(to, next->cluster);
    (void)name_job(store, kind->job, kind->attributes[ATTRIBUTE_JOB_NAME],
                   (int64_t)row->end_s * MS_PER_SECOND);
    const char *cluster_name = to->bytes + next->texts.offset + next->texts.length;
    if (cluster_name[-1] != '\0' && row->cluster != NO_KEY) {
        while (cluster_name[-1] != '\0') {
            cluster_name--;
        }
        name_cluster(store, row->cluster, take_text(to, &cluster_name, false),
                     (int64_t)row->end_s * MS_PER_SECOND);
    }
}

/* The two tables of prices have the same columns, so only its name shows which of them a SELECT *
 * was of. The parts that Spark writes go by their folder's name. */
static bool is_named_for_account_prices(const char *path)
{
    const char *name = path + strlen(path);
    for (int parts = 0; parts < 2 && (parts == 0 || name_after(name, "part-") != NULL); parts++) {
        name -= name > path && parts > 0;
        while (name > path && name[-1] != '/') {
            name--;
        }
    }
    return name_contains(name, "account_prices");
}

/* The rows of one day that have one price are kept as one. */
static bool add_row_price(usage_store *store, price_row row, uint64_t texts_hash)
{
    const int64_t key[] = {(int64_t)texts_hash, row.by, row.effective.whole, row.effective.atto,
                           row.start_ms / MS_PER_DAY};
    const uint32_t number = key_add(&store->row_price_keys, key, sizeof key);
    if (number >= store->row_prices.count) {
        return number != NO_KEY && list_add(&store->row_prices, row);
    }
    price_row *seen = &store->row_prices.items[number];
    seen->start_ms = row.start_ms < seen->start_ms ? row.start_ms : seen->start_ms;
    seen->end_ms = row.end_ms > seen->end_ms ? row.end_ms : seen->end_ms;
    return true;
}

/* The texts are the SKU, cloud, unit and currency. */
static void add_price(adding *to, const parsed_row *next, size_t file, size_t line)
{
    price_row row = next->price;
    const char *at = to->bytes + next->texts.offset;
    row.sku = take_text(to, &at, true);
    row.cloud = take_text(to, &at, true);
    row.unit = take_text(to, &at, true);
    row.currency = take_text(to, &at, true);
    row.file = (uint32_t)file;
    row.line = line;
    row.by = is_named_for_account_prices(to->store->files->found.items[file].path)
                 ? PRICED_BY_ACCOUNT
                 : row.by;
    row.negotiated = row.by == PRICED_BY_ACCOUNT;
    if (row.is_of_row ? !add_row_price(to->store, row, next->texts.hash)
                      : !list_add(&to->store->prices, row)) {
        (void)no_memory(to);
    }
}

/* The texts are the workspace, the id, an empty one and the name. */
static void add_job(adding *to, const parsed_row *next)
{
    const char *at = to->bytes + next->texts.offset;
    const uint32_t job = take_job(to, &at);
    if (job == NO_KEY) {
        return;
    }
    to->store->jobs.items[job].is_listed = true;
    /* A deletion may share its time with the last change. */
    const int64_t ms = FROM_TABLE_MS + 2 * next->named.change_ms + next->named.deleted;
    if (name_job(to->store, job, take_text(to, &at, false), ms)) {
        to->store->jobs.items[job].deleted = next->named.deleted;
    }
}

/* The run is a workspace, a job, an empty text and an id. The text names a one-off job. */
static void add_slice(adding *to, const parsed_row *next)
{
    usage_store *store = to->store;
    run_slice slice = next->slice;
    slice.run = run_of(to, next, NO_KEY);
    if (slice.run == NO_KEY) {
        return;
    }
    if (!to->failed && next->texts.length > 0) {
        const char *at = to->bytes + next->texts.offset;
        const uint32_t job = store->run_jobs.items[slice.run];
        (void)name_job(store, job, take_text(to, &at, false), FROM_TABLE_MS - 1);
        store->jobs.items[job].submitted = true;
    }
    if (!list_add(&store->slices, slice)) {
        (void)no_memory(to);
    }
}

static void add_cluster_use(adding *to, const parsed_row *next)
{
    const uint32_t run = next->cluster.length > 0 ? run_of(to, next, NO_KEY) : NO_KEY;
    const cluster_use use = {next->slice.start_ms, next->slice.end_ms, run,
                             run != NO_KEY ? cluster_of(to, next->cluster) : NO_KEY};
    if (use.cluster != NO_KEY && !list_add(&to->store->cluster_uses, use)) {
        (void)no_memory(to);
    }
}

/* The text is its name. */
static void add_cluster(adding *to, const parsed_row *next)
{
    const char *at = to->bytes + next->texts.offset;
    const uint32_t cluster = cluster_of(to, next->cluster);
    if (cluster != NO_KEY) {
        name_cluster(to->store, cluster, take_text(to, &at, false),
                     FROM_TABLE_MS + next->named.change_ms);
    }
}

/* The texts are its id, name and size. */
static void add_warehouse(adding *to, const parsed_row *next)
{
    usage_store *store = to->store;
    const char *at = to->bytes + next->texts.offset;
    const uint32_t id = take_text(to, &at, false);
    warehouse_facts row = {.name = take_text(to, &at, false), .named_ms = next->named.change_ms};
    row.size = take_text(to, &at, false);
    const uint32_t number = key_add(&store->warehouse_keys, &id, sizeof id);
    if (number < store->warehouses.count) {
        warehouse_facts *held = &store->warehouses.items[number];
        if (is_later_name(store, row.name, row.named_ms, held->name, held->named_ms)) {
            *held = row;
        }
    } else if (number == NO_KEY || !list_add(&store->warehouses, row)) {
        (void)no_memory(to);
    }
}

/* The texts are the workspace, warehouse and user, and `cluster` is the id. Where exports overlap,
 * the one that saw the statement end wins. */
static void add_statement(adding *to, const parsed_row *next)
{
    usage_store *store = to->store;
    statement query = next->query;
    const char *at = to->bytes + next->texts.offset;
    query.workspace = take_text(to, &at, false);
    query.warehouse = take_text(to, &at, false);
    query.user = take_text(to, &at, false);
    query.run = run_of(to, next, NO_KEY);
    const uint32_t number = check_text(to, to->bytes + next->cluster.offset, next->cluster.length)
                                ? add_key(to, &store->statement_keys, next->cluster)
                                : NO_KEY;
    if (number < store->statements.count && query.end_ms > store->statements.items[number].end_ms) {
        store->statements.items[number] = query;
    } else if (number == store->statements.count && !list_add(&store->statements, query)) {
        (void)no_memory(to);
    }
}

static bool is_new_minute(adding *to, const parsed_row *next)
{
    usage_store *store = to->store;
    const uint64_t minute = (uint64_t)next->node.start_ms / MS_PER_MINUTE;
    const uint64_t key[] = {next->run.hash, minute / MINUTES_PER_KEY};
    const uint32_t number = key_add(&store->minute_keys, key, sizeof key);
    if (number == NO_KEY ||
        (number == store->minutes_seen.count && !list_add(&store->minutes_seen, 0))) {
        return no_memory(to) != NO_KEY;
    }
    const uint64_t before = store->minutes_seen.items[number];
    store->minutes_seen.items[number] |= UINT64_C(1) << minute % MINUTES_PER_KEY;
    return store->minutes_seen.items[number] != before;
}

/* The text is the node type, and `run` stands for the instance. */
static void add_node(adding *to, const parsed_row *next)
{
    usage_store *store = to->store;
    const bool counts = range_has(store->days, (int32_t)(next->node.start_ms / MS_PER_DAY)) &&
                        next->node.busy >= 0 && is_new_minute(to, next);
    const uint32_t cluster = counts ? cluster_of(to, next->cluster) : NO_KEY;
    if (cluster == NO_KEY || (!list_reserve(&store->loads, 2) && no_memory(to) == NO_KEY)) {
        return;
    }
    uint32_t *first = &store->clusters.items[cluster].load;
    if (*first == NO_KEY) {
        *first = (uint32_t)store->loads.count;
        store->loads.items[store->loads.count++] = (node_load){.node_type = NO_KEY};
        store->loads.items[store->loads.count++] = (node_load){.node_type = NO_KEY};
    }
    node_load *load = &store->loads.items[*first + !next->node.driver];
    const int64_t start_ms = next->node.start_ms;
    load->first_ms = load->minutes == 0 || start_ms < load->first_ms ? start_ms : load->first_ms;
    load->last_ms = start_ms > load->last_ms ? start_ms : load->last_ms;
    load->minutes++;
    load->busy += next->node.busy;
    load->received_mib += llroundf(next->node.received_gib * 1024);
    load->sent_mib += llroundf(next->node.sent_gib * 1024);
    load->memory += next->node.memory >= 0 ? next->node.memory : 0;
    load->memory_minutes += next->node.memory >= 0;
    const char *type = to->bytes + next->texts.offset;
    const int order = text_order(type, usage_store_text(store, load->node_type));
    load->has_other_types =
        load->has_other_types || *type == '\0' || (load->node_type != NO_KEY && order != 0);
    if (*type != '\0' && order < 0) {
        load->node_type = take_text(to, &type, false);
    }
}

/* Each loop needs what the one before has fetched. */
void usage_store_prefetch(const usage_store *store, const parsed_row *rows, size_t count)
{
    uint32_t kinds[PREFETCHED_ROWS];
    assert(count <= PREFETCHED_ROWS);
    for (size_t i = 0; i < count; i++) {
        key_prefetch(&store->kind_keys, rows[i].texts.hash);
        key_prefetch(&store->run_keys, rows[i].run.hash);
        key_prefetch(&store->cluster_keys, rows[i].cluster.hash);
    }
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        kinds[known] = key_guess(&store->kind_keys, rows[i].texts.hash);
        known += kinds[known] < store->kinds.count;
    }
    for (size_t i = 0; i < known; i++) {
        const char *key = key_bytes(&store->kind_keys, kinds[i]);
        const uint32_t job = store->kinds.items[kinds[i]].job;
        for (size_t at = 0; at < key_length(&store->kind_keys, kinds[i]); at += CACHE_LINE_BYTES) {
            __builtin_prefetch(key + at);
        }
        __builtin_prefetch(&store->kinds.items[kinds[i]].attributes[ATTRIBUTE_JOB_NAME]);
        __builtin_prefetch(job != NO_KEY ? &store->jobs.items[job] : NULL);
    }
}

bool usage_store_add(usage_store *store, file_usage *rows, const parsed_batch *batch,
                     const parsed_row *next, size_t file, size_t line, tco_error *err)
{
    adding to = {store, batch->bytes.items, err, false};
    store->table_rows[next->table]++;
    switch (next->table) {
    case EXPORT_USAGE:
        add_charge(&to, rows, next);
        break;
    case EXPORT_PRICES:
        add_price(&to, next, file, line);
        break;
    case EXPORT_JOBS:
        add_job(&to, next);
        break;
    case EXPORT_RUNS:
        add_slice(&to, next);
        break;
    case EXPORT_QUERIES:
        add_statement(&to, next);
        break;
    case EXPORT_NODES:
        add_node(&to, next);
        break;
    case EXPORT_TASKS:
        add_cluster_use(&to, next);
        break;
    case EXPORT_CLUSTERS:
        add_cluster(&to, next);
        break;
    case EXPORT_WAREHOUSES:
        add_warehouse(&to, next);
        break;
    default:
        break;
    }
    return !to.failed;
}
