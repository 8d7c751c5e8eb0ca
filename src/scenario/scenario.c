#include "scenario/scenario.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/order.h"
#include "base/suggest.h"
#include "base/text.h"
#include "scenario/other_spend.h"

void scenario_derive(scenario *out, const scenario *from)
{
    *out = *from;
    out->memory = out->row_memory = (arena){0};
    out->derived = true;
    out->owns_names = out->owns_prices = false;
    for (key_id key = 0; key < KEY_COUNT; key++) {
        out->settings.columns[key].borrowed = true;
        out->defaults.columns[key].borrowed = true;
        out->workloads.columns[key].borrowed = true;
    }
}

void scenario_free(scenario *state)
{
    if (!state->derived) {
        cJSON_Delete(state->origin.document);
        free(state->origin.csv_cells);
    }
    cJSON_Delete(state->owns_prices ? state->prices : NULL);
    arena_free(&state->memory);
    arena_free(&state->row_memory);
    *state = (scenario){0};
}

option_id scenario_current(const scenario *state, size_t row)
{
    return (option_id)scenario_get(state, KEY_CURRENT, row).number;
}

market_name scenario_market(const scenario *state)
{
    return (market_name){(cloud_id)scenario_get(state, KEY_CLOUD, 0).number,
                         (tier_id)scenario_get(state, KEY_TIER, 0).number,
                         scenario_get(state, KEY_REGION, 0).text};
}

/* A region goes with the cloud that it was given for. */
static void narrow_market(market_name *name, const sheet *table, size_t row)
{
    const double cloud = sheet_get(table, KEY_OWN_CLOUD, row).number;
    const double tier = sheet_get(table, KEY_OWN_TIER, row).number;
    if (!isnan(cloud) && (cloud_id)cloud != name->cloud) {
        name->cloud = (cloud_id)cloud;
        name->region = NULL;
    }
    if (sheet_has(table, KEY_OWN_REGION, row)) {
        name->region = sheet_get(table, KEY_OWN_REGION, row).text;
    }
    name->tier = isnan(tier) ? name->tier : (tier_id)tier;
}

market_name scenario_market_of(const scenario *state, size_t row)
{
    market_name name = scenario_market(state);
    narrow_market(&name, &state->defaults, 0);
    narrow_market(&name, &state->workloads, row);
    return name;
}

/* Whether a speed-up for one option says what this runtime would. */
static bool stands_for(key_id speedup, key_id runtime, option_id current)
{
    const key_id as_runtime = (key_id)(speedup - KEY_SPEEDUP_OF + KEY_RUNTIME_OF);
    const bool of_today = runtime == runtime_key(current) ||
                          (runtime == KEY_RUNTIME_QUANTON && option_is(current, TRAIT_QUANTON));
    return speedup >= KEY_SPEEDUP_OF && runtime >= KEY_RUNTIME_OF &&
           runtime <= KEY_RUNTIME_QUANTON && !of_today &&
           (as_runtime == runtime || key_hides(as_runtime, runtime, OPTION_NONE) ||
            key_hides(runtime, as_runtime, OPTION_NONE));
}

bool scenario_has_paid_keys(const scenario *state)
{
    bool found = false;
    for (key_id key = KEY_PAID_WORKER; key_is_paid(key); key++) {
        found = found || scenario_may_give(state, key);
    }
    return found;
}

bool scenario_is_paid(const scenario *state, size_t row)
{
    return scenario_source(state, KEY_PAID_WORKER, row) != NULL ||
           scenario_source(state, KEY_PAID_WORKER_SHARE, row) != NULL;
}

bool scenario_paid_replaces(const scenario *state, key_id key, size_t row)
{
    if (key == KEY_DISK || key == KEY_DISK_TYPE) {
        return scenario_source(state, KEY_PAID_DISK, row) != NULL;
    }
    if (key == KEY_VM_USD_PER_HOUR) {
        return scenario_source(state, KEY_PAID_WORKER, row) != NULL &&
               scenario_source(state, KEY_PAID_DRIVER_SHARE, row) == NULL;
    }
    return key_is_purchase(key) && scenario_is_paid(state, row);
}

static bool has_other_type(const scenario *state, size_t row)
{
    const char *own = sheet_get(&state->workloads, KEY_INSTANCE, row).text;
    const char *usual = sheet_get(&state->defaults, KEY_INSTANCE, 0).text;
    return own != NULL && usual != NULL && !name_equal(own, usual);
}

/* Whether the workload's own keys say what a default paid rate would. */
static bool says_what_is_paid(const scenario *state, key_id key, size_t row)
{
    const sheet *own = &state->workloads;
    if (key >= KEY_PAID_DISK) {
        return key == KEY_PAID_DISK && sheet_has(own, KEY_DISK, row);
    }
    const bool of_worker = key == KEY_PAID_WORKER || key == KEY_PAID_WORKER_SHARE;
    return sheet_has(own, KEY_VM_PRICING, row) ||
           (of_worker && sheet_has(own, KEY_SPOT_DISCOUNT, row)) ||
           (key <= KEY_PAID_DRIVER &&
            (sheet_has(own, of_worker ? KEY_PAID_WORKER_SHARE : KEY_PAID_DRIVER_SHARE, row) ||
             has_other_type(state, row)));
}

/* A workload that gives `workers` is not silent about `nodes`, and a default rate is that of the
 * default instance type. */
static bool says_it_otherwise(const scenario *state, key_id key, size_t row)
{
    if (key_is_purchase(key)) {
        return scenario_is_paid(state, row) ||
               (key == KEY_SPOT_DISCOUNT && sheet_has(&state->workloads, KEY_SPOT, row));
    }
    if (key_is_paid(key)) {
        return says_what_is_paid(state, key, row);
    }
    if (key == KEY_OWN_REGION) {
        const double cloud = sheet_get(&state->workloads, KEY_OWN_CLOUD, row).number;
        market_name usual = scenario_market(state);
        narrow_market(&usual, &state->defaults, 0);
        return !isnan(cloud) && (cloud_id)cloud != usual.cloud;
    }
    if (key < KEY_WORKERS) {
        return has_other_type(state, row);
    }
    const option_id current = scenario_current(state, row);
    for (key_id own = KEY_WORKERS; own < KEY_COUNT; own++) {
        if (sheet_has(&state->workloads, own, row) &&
            (key_hides(key, own, current) || stands_for(own, key, current))) {
            return true;
        }
    }
    return false;
}

bool scenario_has_rivals(const scenario *state, key_id key)
{
    return key >= KEY_WORKERS || key_replaces_rate(key) || key_is_paid(key) ||
           key == KEY_OWN_REGION ||
           (key == KEY_SPOT_DISCOUNT && scenario_may_give(state, KEY_SPOT)) ||
           (key_is_purchase(key) && scenario_has_paid_keys(state));
}

const sheet *scenario_source(const scenario *state, key_id key, size_t row)
{
    if (key < KEY_NAME) {
        return sheet_has(&state->settings, key, 0) ? &state->settings : NULL;
    }
    if (sheet_has(&state->workloads, key, row)) {
        return &state->workloads;
    }
    const bool inherited =
        sheet_has(&state->defaults, key, 0) &&
        (!scenario_has_rivals(state, key) || !says_it_otherwise(state, key, row));
    return inherited ? &state->defaults : NULL;
}

key_list scenario_keys(const scenario *one, const scenario *other)
{
    key_list given = {0};
    for (key_id key = KEY_NAME; key < KEY_COUNT; key++) {
        if (scenario_may_give(one, key) || scenario_may_give(other, key)) {
            given.keys[given.count++] = key;
        }
    }
    return given;
}

cell scenario_get(const scenario *state, key_id key, size_t row)
{
    const sheet *source = scenario_source(state, key, row);
    if (source == NULL) {
        return (cell){fields[key].fallback, NULL};
    }
    return sheet_get(source, key, source == &state->workloads ? row : 0);
}

figure scenario_figure(const scenario *state, key_id key, size_t row)
{
    const sheet *source = scenario_source(state, key, row);
    const cell content = scenario_get(state, key, row);
    figure value = value_exact(content.number);
    tco_error err;
    if ((state->has_uncertain || value_form(content.text) != 0) && content.text != NULL &&
        fields[key].type == FIELD_NUMBER &&
        !field_parse(key, content.text,
                     sheet_decimal_mark(source, key, source == &state->workloads ? row : 0), &value,
                     &err)) {
        value.high = INFINITY; /* out of memory; no limit may pass for that */
    }
    return value;
}

uint8_t scenario_form(const scenario *state, key_id key, size_t row)
{
    return scenario_forms(state, key) == 0 ? 0 : value_form(scenario_get(state, key, row).text);
}

bool scenario_is_placeholder(const scenario *state, key_id key, size_t row)
{
    if (scenario_form(state, key, row) != FORM_ASSUMED) {
        return false;
    }
    const figure value = scenario_figure(state, key, row);
    return value.shape != SHAPE_EVEN;
}

void scenario_write_path(const scenario *state, key_id key, size_t row, buffer *out)
{
    const char *path = fields[key].path;
    if (key_is_of_line(key)) {
        buffer_printf(out, OTHER_SPEND ".%s%s", spend_line_name(state, line_of_key(key)),
                      strchr(path, '.'));
    } else if (key < KEY_NAME) {
        buffer_puts(out, path);
    } else if (scenario_source(state, key, row) == &state->defaults) {
        buffer_printf(out, "defaults.%s", path);
    } else if (strchr(scenario_name(state, row), '=') != NULL) {
        buffer_printf(out, "workloads[%zu].%s", row, path); /* an = would end the path */
    } else {
        buffer_printf(out, "workloads.%s.%s", scenario_name(state, row), path);
    }
}

bool scenario_edited(const scenario *state, key_id key, size_t row)
{
    const sheet *source = scenario_source(state, key, row);
    return source != NULL &&
           sheet_history(source, key, source == &state->workloads ? row : 0) == CELL_SET;
}

/* Above the row, a slot of the index has the top of the name's hash, which spares most comparisons.
 */
#define ROW_BITS 0xFFFFFU
static_assert(MAX_WORKLOADS < ROW_BITS, "a row must fit");

typedef struct {
    const scenario *state;
    const char *name;
    uint32_t hash;
} wanted_name;

static bool name_matches(const void *wanted, size_t entry)
{
    const wanted_name *search = wanted;
    return (entry & ~ROW_BITS) == (search->hash & ~ROW_BITS) &&
           strcmp(search->name, scenario_name(search->state, entry & ROW_BITS)) == 0;
}

static bool index_name(scenario *state, size_t row, uint32_t hash, tco_error *err)
{
    const wanted_name wanted = {state, scenario_name(state, row), hash};
    uint32_t *slot = index_slot(&state->names, hash, name_matches, &wanted);
    if (*slot == 0) {
        *slot = (hash & ~ROW_BITS) | ((uint32_t)row + 1);
        return true;
    }
    const size_t first = (*slot & ROW_BITS) - 1;
    error_set(err, TCO_BAD_INPUT, QUOTED " is also the name ", wanted.name);
    if (state->workloads.lines != NULL) {
        error_append(err, "on line %u; rename one", state->workloads.lines[first]);
    } else {
        error_append(err, "of workloads[%zu]; rename one", first);
    }
    return scenario_fail_at(state, KEY_NAME, row, err);
}

bool scenario_index_names(scenario *state, tco_error *err)
{
    enum { BATCH_ROWS = 32 }; /* a large index is not in the cache, so slots are fetched ahead */
    const size_t rows = state->workloads.rows;
    if (state->owns_names) {
        memset(state->names.slots, 0, (state->names.mask + 1) * sizeof *state->names.slots);
    } else if (!index_init(&state->names, &state->memory, rows)) {
        return fail_memory(err);
    }
    state->owns_names = true;
    bool ok = true;
    for (size_t start = 0; ok && start < rows; start += BATCH_ROWS) {
        uint32_t hashes[BATCH_ROWS];
        const size_t count = smaller(rows - start, BATCH_ROWS);
        for (size_t i = 0; i < count; i++) {
            hashes[i] = index_hash_text(scenario_name(state, start + i));
            __builtin_prefetch(&state->names.slots[hashes[i] & state->names.mask]);
        }
        for (size_t i = 0; ok && i < count; i++) {
            ok = index_name(state, start + i, hashes[i], err);
        }
    }
    return ok;
}

size_t workload_name_length(const char *name)
{
    enum { NAME_BYTES = 200 };
    return text_valid_length(name, strnlen(name, NAME_BYTES));
}

bool scenario_has_workload(const scenario *state, const char *name, size_t *row)
{
    const wanted_name wanted = {state, name, index_hash_text(name)};
    const uint32_t slot = *index_slot(&state->names, wanted.hash, name_matches, &wanted);
    *row = slot == 0 ? 0 : (slot & ROW_BITS) - 1;
    return slot != 0;
}

bool scenario_find_workload(const scenario *state, const char *name, size_t *row, tco_error *err)
{
    if (scenario_has_workload(state, name, row)) {
        return true;
    }
    suggestion nearest = {.typed = name, .always = true};
    for (size_t i = 0; i < state->workloads.rows; i++) {
        suggest_offer(&nearest, scenario_name(state, i));
    }
    error_set(err, TCO_BAD_INPUT, "no workload is named " QUOTED, name);
    return suggest_fail(&nearest, "", err);
}

bool scenario_fail_at(const scenario *state, key_id key, size_t row, tco_error *err)
{
    const sheet *workloads = &state->workloads;
    const sheet *source = key == KEY_NONE ? NULL : scenario_source(state, key, row);
    if (state->mistakes != NULL) {
        state->mistakes->blamed_row = key < KEY_NAME || source == &state->defaults ? 0 : row + 1;
    }
    if (key < KEY_NAME || source == &state->defaults) {
        const bool edited = source != NULL && sheet_edited(source, key, 0);
        return fail_at(err, "%s: %s%s%s", state->file, key < KEY_NAME ? "" : "defaults.",
                       fields[key].path, edited ? " (as set)" : "");
    }
    const char *name = scenario_name(state, row);
    const size_t origin = sheet_origin(workloads, row);
    if (source == NULL && origin == ROW_ADDED) {
        return fail_at(err, "%s: workloads.%.80s", state->file, name);
    }
    if (source != NULL && sheet_edited(source, key, row)) {
        return fail_at(err, "%s: workloads.%.80s.%s (as set)", state->file, name, fields[key].path);
    }
    if (workloads->lines == NULL) {
        return source == NULL
                   ? fail_at(err, "%s: workloads[%zu] (%.80s)", state->file, origin, name)
                   : fail_at(err, "%s: workloads[%zu].%s", state->file, origin, fields[key].path);
    }
    if (source == NULL || workloads->columns[key].csv_column == 0) {
        return fail_at(err, "%s: line %u (%.80s)", workloads->file, workloads->lines[origin], name);
    }
    return fail_at(err, "%s: line %u, column %zu (%s)", workloads->file, workloads->lines[origin],
                   workloads->columns[key].csv_column, fields[key].path);
}
