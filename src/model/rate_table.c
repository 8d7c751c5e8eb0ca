#include "model/rate_table.h"

#include <string.h>

#include "base/error.h"

typedef struct {
    const resolved *inputs;
    rate_table *table;
    bool may_be_paid;
    rate_id of_workloads[WORKLOAD_RATE_COUNT]; /* the wanted ones */
    size_t rate_count;
    row_index cited_index;
} table_filler;

static profile profile_at(const resolved *inputs, bool may_be_paid, size_t row)
{
    profile found =
        profile_of(inputs->values, row, scenario_get(inputs->source, KEY_INSTANCE, row).text,
                   scenario_get(inputs->source, KEY_DRIVER, row).text);
    if (inputs->placeholders != NULL) {
        profile_set_placeholders(&found, inputs->placeholders[row]);
    }
    if (may_be_paid) {
        profile_set_paid(&found, inputs->values, row);
    }
    found.facts.market = inputs->markets.of_row != NULL ? inputs->markets.of_row[row] : 0;
    return found;
}

static bool same_text(const char *a, const char *b)
{
    return a == b || (a != NULL && b != NULL && strcmp(a, b) == 0);
}

typedef struct {
    profile *all;
    size_t count;
} profile_list;

/* The one wanted is the next free profile. */
static bool profile_matches(const void *wanted, size_t index)
{
    const profile_list *profiles = wanted;
    const profile *a = &profiles->all[index];
    const profile *b = &profiles->all[profiles->count];
    return memcmp(&a->facts, &b->facts, sizeof a->facts) == 0 &&
           same_text(a->instance, b->instance) && same_text(a->driver, b->driver);
}

static uint32_t profile_hash(const profile *workload)
{
    uint32_t hash = (workload->instance == NULL ? 0 : index_hash_text(workload->instance)) +
                    (workload->driver == NULL ? 0 : 31 * index_hash_text(workload->driver));
    uint32_t facts[(sizeof workload->facts + sizeof hash - 1) / sizeof hash] = {0};
    memcpy(facts, &workload->facts, sizeof workload->facts);
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        hash = (hash + facts[i]) * 0x9E3779B1U;
        hash ^= hash >> 15U;
    }
    return hash;
}

static bool group_by_profile(table_filler *work)
{
    const size_t rows = work->inputs->rows;
    rate_table *table = work->table;
    arena scratch = {0};
    row_index index;
    profile_list profiles = {arena_alloc(&scratch, rows + 1, sizeof(profile)), 0};
    uint32_t *profile_of_row = arena_alloc(&table->memory, rows, sizeof *profile_of_row);
    uint32_t *first_rows = arena_alloc(&table->memory, rows, sizeof *first_rows);
    const bool ok = index_init(&index, &scratch, rows) && profiles.all != NULL &&
                    first_rows != NULL && profile_of_row != NULL;
    for (size_t row = 0; ok && row < rows; row++) {
        profile *next = &profiles.all[profiles.count];
        *next = profile_at(work->inputs, work->may_be_paid, row);
        uint32_t *known = index_slot(&index, profile_hash(next), profile_matches, &profiles);
        if (*known == 0) {
            first_rows[profiles.count++] = (uint32_t)row;
            *known = (uint32_t)profiles.count;
        }
        profile_of_row[row] = *known - 1;
    }
    table->profile_of_row = profile_of_row;
    table->first_rows = first_rows;
    table->profile_count = profiles.count;
    arena_free(&scratch);
    return ok;
}

static const uint32_t *copy_of(const uint32_t *numbers, size_t count, arena *memory)
{
    uint32_t *copy = arena_alloc(memory, count, sizeof *copy);
    return copy == NULL ? NULL : memcpy(copy, numbers, count * sizeof *copy);
}

static bool copy_groups(table_filler *work, const rate_table *grouped)
{
    rate_table *table = work->table;
    table->profile_count = grouped->profile_count;
    table->profile_of_row = copy_of(grouped->profile_of_row, work->inputs->rows, &table->memory);
    table->first_rows = copy_of(grouped->first_rows, grouped->profile_count, &table->memory);
    return table->profile_of_row != NULL && table->first_rows != NULL;
}

/* The one wanted is the next free price.  */
static bool cited_matches(const void *wanted, size_t index)
{
    const rate_table *table = wanted;
    return same_price(&table->cited[index].found, &table->cited[table->cited_count].found);
}

static double look_up(table_filler *work, const rate_finder *finder, rate_id rate)
{
    rate_table *table = work->table;
    const price found = rate_find(finder, rate);
    if (found.origin != NULL && rate_matters(finder, rate)) {
        table->cited[table->cited_count] = (cited_price){.found = found};
        const uintptr_t place = (uintptr_t)found.item + 31 * (uintptr_t)found.region;
        const uint32_t hash = ((uint32_t)place + found.kind) * 0x9E3779B1U;
        uint32_t *known = index_slot(&work->cited_index, hash >> 8U, cited_matches, table);
        *known = *known == 0 ? (uint32_t)++table->cited_count : *known;
        rate_add(&table->cited[*known - 1].rates, rate);
        if (value_form(found.uncertain) == FORM_ASSUMED) {
            rate_add(&table->assumed, rate);
        }
    }
    return found.value;
}

static bool make_room_for_cited(table_filler *work)
{
    const size_t in_catalog = builtin_item_count * PRICE_KIND_COUNT * work->inputs->markets.count +
                              catalog_overlaid_count(&work->inputs->prices);
    const size_t asked = work->table->profile_count * work->rate_count + RATE_COUNT;
    const size_t limit = asked < in_catalog ? asked : in_catalog;
    work->table->cited = arena_alloc(&work->table->memory, limit + 1, sizeof(cited_price));
    return work->table->cited != NULL &&
           index_init(&work->cited_index, &work->table->memory, limit);
}

series rate_table_series(const rate_table *table, const double *by_profile)
{
    for (size_t i = 1; i < table->profile_count; i++) {
        if (by_profile[i] != by_profile[0] && !(isnan(by_profile[i]) && isnan(by_profile[0]))) {
            return (series){NAN, by_profile, table->profile_of_row,
                            certainty_of_all(by_profile, table->profile_count)};
        }
    }
    return (series){.value = by_profile[0]};
}

bool rate_table_build(const resolved *inputs, rate_set wanted, const band_table *bands,
                      const rate_table *grouped, rate_table *out, tco_error *err)
{
    out->memory = (arena){0};
    out->cited_count = 0;
    out->wanted = wanted;
    out->assumed = (rate_set){{0}};
    out->bands = *bands;
    table_filler work = {
        .inputs = inputs, .table = out, .may_be_paid = scenario_has_paid_keys(inputs->source)};
    for (rate_id rate = 0; rate < (rate_id)WORKLOAD_RATE_COUNT; rate++) {
        if (rate_in(&wanted, rate)) {
            work.of_workloads[work.rate_count++] = rate;
        }
    }
    if (!(grouped != NULL ? copy_groups(&work, grouped) : group_by_profile(&work)) ||
        !make_room_for_cited(&work)) {
        return fail_memory(err);
    }
    const size_t count = out->profile_count;
    double *values = arena_alloc(&out->memory, count * work.rate_count, sizeof *values);
    if (values == NULL) {
        return fail_memory(err);
    }
    rate_finder finder = {.prices = &inputs->prices, .main = &inputs->where, .bands = &out->bands};
    for (size_t i = 0; i < count; i++) {
        key_id blamed = KEY_NONE;
        const profile workload = profile_at(inputs, work.may_be_paid, out->first_rows[i]);
        finder.where = resolved_market(inputs, out->first_rows[i]);
        if (!rate_finder_aim(&finder, &workload, &blamed, err)) {
            return scenario_fail_at(inputs->source, blamed, out->first_rows[i], err);
        }
        for (size_t k = 0; k < work.rate_count; k++) {
            values[k * count + i] = look_up(&work, &finder, work.of_workloads[k]);
        }
    }
    for (rate_id rate = 0; rate < RATE_COUNT; rate++) {
        const bool is_one = rate >= (rate_id)WORKLOAD_RATE_COUNT && rate_in(&wanted, rate);
        out->values[rate] = (series){.value = is_one ? look_up(&work, &finder, rate) : NAN};
    }
    for (size_t k = 0; k < work.rate_count; k++) {
        out->values[work.of_workloads[k]] = rate_table_series(out, &values[k * count]);
    }
    return true;
}

bool rate_table_groups_serve(const scenario *built_for, const scenario *other)
{
    static const key_id keys[] = {KEY_CLOUD,
                                  KEY_REGION,
                                  KEY_TIER,
                                  KEY_OWN_CLOUD,
                                  KEY_OWN_REGION,
                                  KEY_OWN_TIER,
                                  KEY_PAID_WORKER,
                                  KEY_PAID_DRIVER,
                                  KEY_PAID_WORKER_SHARE,
                                  KEY_PAID_DRIVER_SHARE,
                                  KEY_PAID_DISK,
                                  KEY_COMPUTE,
                                  KEY_INSTANCE,
                                  KEY_DRIVER,
                                  KEY_SPOT,
                                  KEY_SPOT_DISCOUNT,
                                  KEY_VM_PRICING,
                                  KEY_DISK,
                                  KEY_DISK_TYPE,
                                  KEY_VM_USD_PER_HOUR,
                                  KEY_DBU_PER_HOUR,
                                  KEY_PHOTON_MULTIPLIER,
                                  KEY_USES,
                                  KEY_WAREHOUSE_SIZE,
                                  KEY_AUTO_STOP};
    /* Whether a workload that asks for spot has a discount is for the prices to say. */
    bool same = built_for->base == other->base &&
                (built_for->prices == other->prices || !scenario_may_give(other, KEY_SPOT)) &&
                built_for->origin.document == other->origin.document &&
                built_for->workloads.origins == other->workloads.origins;
    for (const key_id *key = keys; same && key < keys + COUNT_OF(keys); key++) {
        same = built_for->settings.columns[*key].numbers == other->settings.columns[*key].numbers &&
               built_for->defaults.columns[*key].numbers == other->defaults.columns[*key].numbers &&
               built_for->workloads.columns[*key].numbers == other->workloads.columns[*key].numbers;
    }
    return same;
}

void rate_table_free(rate_table *table)
{
    arena_free(&table->memory);
}

rate_finder rate_table_finder(const rate_table *table, const resolved *inputs, size_t row)
{
    rate_finder finder = {.prices = &inputs->prices,
                          .where = resolved_market(inputs, row),
                          .main = &inputs->where,
                          .bands = &table->bands};
    const profile workload = profile_at(inputs, true, row);
    key_id blamed = KEY_NONE;
    tco_error unused;
    (void)rate_finder_aim(&finder, &workload, &blamed, &unused);
    return finder;
}
