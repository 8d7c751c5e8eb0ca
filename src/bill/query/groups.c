#include "bill/query/groups.h"
#include "bill/query/costed_rows.h"
#include "bill/query/owners.h"

#include <assert.h>

/* A run's usage within one group. It counts there unless that comes to nothing. */
typedef struct {
    uint64_t quantity; /* its lowest 64 bits, which are enough to tell whether it is zero */
    uint32_t group;    /* + 1, or 0 before it has one */
} run_in_group;

typedef struct {
    usage_groups *out;
    key_set keys;
    uint32_t *kind_keys;   /* MAX_DIMENSIONS for each kind */
    uint32_t *kind_groups; /* + 1; the last that each kind's rows went to */
    run_in_group *runs;    /* in the first group that each is in */
    key_set share_keys;
    LIST(run_in_group) shares; /* in any other */
    int32_t last_day, last_month;
    arena memory;
} group_builder;

/* A warehouse is known by the first kind that has it. */
static bool find_warehouse(const charge_kind *kind, uint32_t number, key_set *seen,
                           uint32_t *firsts, uint32_t *found)
{
    const uint32_t key[] = {kind->attributes[ATTRIBUTE_WORKSPACE],
                            kind->attributes[ATTRIBUTE_WAREHOUSE]};
    const size_t before = key_count(seen);
    const uint32_t warehouse = key[1] != NO_KEY ? key_add(seen, key, sizeof key) : NO_KEY;
    if (warehouse == before) {
        firsts[warehouse] = number;
    }
    *found = warehouse != NO_KEY ? firsts[warehouse] : NO_KEY;
    return key[1] == NO_KEY || warehouse != NO_KEY;
}

static bool fill_kind_keys(group_builder *sums, uint32_t *firsts)
{
    static const attribute_id attributes[] = {[BY_SKU] = ATTRIBUTE_SKU,
                                              [BY_PRODUCT] = ATTRIBUTE_PRODUCT,
                                              [BY_WORKSPACE] = ATTRIBUTE_WORKSPACE,
                                              [BY_USER] = ATTRIBUTE_USER,
                                              [BY_POOL] = ATTRIBUTE_POOL,
                                              [BY_ENDPOINT] = ATTRIBUTE_ENDPOINT};
    const grouping *by = sums->out->by;
    const usage_store *store = &sums->out->billed->store;
    key_set warehouses = {0};
    bool ok = true;
    for (uint32_t number = 0; number < store->kinds.count; number++) {
        const charge_kind *kind = &store->kinds.items[number];
        for (size_t place = 0; ok && place < by->count; place++) {
            const group_dimension each = by->dimensions[place];
            uint32_t *value = &sums->kind_keys[(size_t)number * MAX_DIMENSIONS + place];
            if (each == BY_JOB || each == BY_PIPELINE) {
                *value = each == BY_JOB ? kind->job : kind->pipeline;
                *value = *value != NO_KEY ? store->jobs.items[*value].family : NO_KEY;
            } else if (each == BY_WAREHOUSE) {
                ok = find_warehouse(kind, number, &warehouses, firsts, value);
            } else if (each < BY_RUN) {
                *value = kind->attributes[attributes[each]];
            }
        }
    }
    key_set_free(&warehouses);
    return ok;
}

/* The spellings of one value are one group, as they are one owner in a chargeback. */
static bool merge_spellings(group_builder *sums, size_t place)
{
    const account *billed = sums->out->billed;
    const owner_rules none = {.tree = NULL};
    owner_index values = {.rules = &none,
                          .by = ATTRIBUTE_TAG + (sums->out->by->dimensions[place] - BY_TAG)};
    owners_find(&values, billed);
    for (size_t kind = 0; !values.failed && kind < billed->store.kinds.count; kind++) {
        const uint32_t value = values.of_kind[kind];
        sums->kind_keys[kind * MAX_DIMENSIONS + place] =
            value != NO_KEY ? usage_store_find_text(&billed->store, values.names.items[value].name)
                            : NO_KEY;
    }
    owners_free(&values);
    return !values.failed;
}

static uint32_t row_value(group_builder *sums, group_dimension of, const charge *row)
{
    if (of == BY_MONTH && row->day != sums->last_day) {
        sums->last_day = row->day;
        sums->last_month = first_day_of_month(row->day);
    }
    assert(of >= BY_RUN && of <= BY_MONTH);
    const uint32_t values[] = {row->run, row->cluster, row->day,
                               (uint32_t)first_day_of_week(row->day), (uint32_t)sums->last_month};
    return values[of - BY_RUN];
}

static uint32_t group_of(group_builder *sums, const charge *row)
{
    const grouping *by = sums->out->by;
    uint32_t *key = &sums->kind_keys[(size_t)row->kind * MAX_DIMENSIONS];
    uint32_t *last = &sums->kind_groups[row->kind];
    for (size_t place = 0; place < by->count; place++) {
        const group_dimension each = by->dimensions[place];
        const uint32_t value =
            each >= BY_RUN && each < BY_TAG ? row_value(sums, each, row) : key[place];
        *last = value == key[place] ? *last : 0;
        key[place] = value;
    }
    if (*last == 0) {
        *last = key_add(&sums->keys, key, by->count * sizeof *key) + 1;
    }
    if (*last > sums->out->groups.count) {
        usage_group group = {.runs = 0};
        memcpy(group.key, key, sizeof group.key);
        *last = list_add(&sums->out->groups, group) ? *last : 0;
    }
    return *last - 1;
}

static bool count_run(group_builder *sums, const charge *row, uint32_t group, uint64_t quantity)
{
    run_in_group *share = &sums->runs[row->run];
    if (share->group != 0 && share->group != group + 1) {
        const uint32_t key[] = {row->run, group};
        const uint32_t number = key_add(&sums->share_keys, key, sizeof key);
        if (number == NO_KEY ||
            (number == sums->shares.count && !list_add(&sums->shares, (run_in_group){0, 0}))) {
            return false;
        }
        share = &sums->shares.items[number];
    }
    size_t *runs = &sums->out->groups.items[group].runs;
    assert(*runs > 0 || share->quantity == 0);
    *runs -= share->quantity != 0;
    *share = (run_in_group){share->quantity + quantity, group + 1};
    *runs += share->quantity != 0;
    return true;
}

/* Where there is usage, it alone says how many runs there were. */
static bool add_cloud_charges(group_builder *sums, day_range days)
{
    const account *billed = sums->out->billed;
    bool ok = true;
    for (size_t i = 0; ok && i < billed->joined.alone.count; i++) {
        const cloud_charge *alone = &billed->joined.alone.items[i];
        const bool counts = alone->row.run != NO_KEY && billed->store.charges.count == 0;
        if (range_has(days, alone->row.day)) {
            const uint32_t group = group_of(sums, &alone->row);
            ok = group != NO_KEY && (!counts || count_run(sums, &alone->row, group, 1));
            if (ok) {
                spend_add_alone(&sums->out->groups.items[group].sum, alone);
            }
        }
    }
    return ok;
}

/* Call end_groups() whether or not this succeeds. */
static bool begin_groups(group_builder *sums, usage_groups *out, const account *billed,
                         const grouping *by)
{
    const size_t kinds = billed->store.kinds.count;
    *out = (usage_groups){.billed = billed, .by = by};
    *sums = (group_builder){.out = out, .last_day = -1};
    sums->kind_keys = arena_zeroed(&sums->memory, kinds, MAX_DIMENSIONS * sizeof(uint32_t));
    sums->kind_groups = arena_zeroed(&sums->memory, kinds, sizeof(uint32_t));
    uint32_t *firsts = arena_alloc(&sums->memory, kinds, sizeof *firsts);
    bool ok = sums->kind_keys != NULL && sums->kind_groups != NULL && firsts != NULL &&
              fill_kind_keys(sums, firsts);
    for (size_t place = 0; ok && place < by->count; place++) {
        ok = by->dimensions[place] < BY_TAG || merge_spellings(sums, place);
    }
    return ok;
}

static void end_groups(group_builder *sums)
{
    key_set_free(&sums->keys);
    key_set_free(&sums->share_keys);
    free(sums->runs);
    free(sums->shares.items);
    arena_free(&sums->memory);
}

bool groups_of_rows(usage_groups *out, const account *billed, const grouping *by, uint32_t **of_row)
{
    const size_t count = costed_row_count(billed);
    group_builder sums;
    *of_row = calloc(count + 1, sizeof **of_row);
    bool ok = begin_groups(&sums, out, billed, by) && *of_row != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        (*of_row)[i] = group_of(&sums, costed_row_charge(billed, i));
        ok = (*of_row)[i] != NO_KEY;
    }
    end_groups(&sums);
    return ok;
}

bool groups_find(usage_groups *out, const account *billed, const grouping *by, day_range days)
{
    const usage_store *store = &billed->store;
    group_builder sums;
    bool ok = begin_groups(&sums, out, billed, by) &&
              (sums.runs = calloc(store->run_jobs.count + 1, sizeof(run_in_group))) != NULL;
    for (size_t i = 0; ok && i < store->charges.count; i++) {
        const charge *row = &store->charges.items[i];
        if (range_has(days, row->day)) {
            const uint32_t group = group_of(&sums, row);
            ok = group != NO_KEY &&
                 (row->run == NO_KEY ||
                  count_run(&sums, row, group, (uint64_t)decimal_atto(charge_quantity(row))));
            if (ok) {
                spend_add(&out->groups.items[group].sum, billed, row);
                out->groups.items[group].runs += row->runs_begun;
            }
        }
    }
    ok = ok && add_cloud_charges(&sums, days);
    size_t kept = 0;
    for (size_t i = 0; i < out->groups.count; i++) {
        out->groups.items[kept] = out->groups.items[i];
        kept += !spend_is_nothing(&out->groups.items[i].sum);
    }
    out->groups.count = kept;
    end_groups(&sums);
    return ok;
}
