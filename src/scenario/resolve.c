#include "scenario/resolve.h"

#include <string.h>

#include "base/error.h"
#include "scenario/edit_prices.h"
#include "scenario/other_spend.h"
#include "scenario/runtime.h"

static bool has(const series *values, key_id key, size_t row)
{
    return !isnan(series_at(&values[key], row));
}

static bool check_today_runtime(const series *values, size_t row, key_id *blamed, tco_error *err)
{
    const option_id current = (option_id)series_at(&values[KEY_CURRENT], row);
    if (!has(values, KEY_NODE_HOURS, row) && !has(values, runtime_key(current), row) &&
        !has(values, KEY_RUNTIME_QUANTON, row)) {
        return true; /* there is nothing for `runtime` to differ from */
    }
    const runtime_order order = runtime_keys(current, current);
    const key_id own =
        has(values, order.keys[0], row) || order.keys[order.count - 1] == KEY_NODE_HOURS
            ? order.keys[0]
            : order.keys[order.count - 1];
    const bool has_runtime = has(values, KEY_RUNTIME, row);
    if (has(values, KEY_NODE_HOURS, row) && (has_runtime || has(values, own, row))) {
        *blamed = KEY_NODE_HOURS;
        return fail(err, "both node_hours and today's runtime are given; keep one");
    }
    *blamed = own;
    return !has_runtime || !has(values, own, row) ||
           same_runtime(series_at(&values[own], row), series_at(&values[KEY_RUNTIME], row)) ||
           fail(err, "runtime and %s both give today's runtime, and they differ; keep one",
                fields[own].path);
}

/* Node-hours do not say how many nodes there are, or which of the hours are the driver's. */
static bool check_without_size(const series *values, size_t row, key_id *blamed, tco_error *err)
{
    for (key_id key = KEY_NAME; key <= KEY_RUNTIME_QUANTON; key++) {
        const bool amount = !isnan(fields[key].fallback);
        *blamed = key;
        if (key_needs_size(key) && amount && series_at(&values[key], row) > 0) {
            return fail(err,
                        "%s cannot be priced from node_hours alone; give that workload nodes "
                        "as well, or %s %s of %s",
                        fields[key].path, strchr("aeiou", *fields[key].path) != NULL ? "an" : "a",
                        fields[key].path, key == KEY_ALWAYS_ON ? no_or_yes[0] : "0");
        }
        if (key_needs_size(key) && !amount && has(values, key, row)) {
            return fail(err,
                        "%s cannot be priced from node_hours alone; give that workload nodes "
                        "as well%s",
                        fields[key].path, key < KEY_RUNTIME_OF ? "" : ", or use speedup");
        }
    }
    return true;
}

bool workload_check(const series *values, size_t row, key_id *blamed, tco_error *err)
{
    const bool has_nodes = has(values, KEY_NODES, row);
    const bool has_workers = has(values, KEY_WORKERS, row);
    if (!has(values, KEY_RUNS, row)) {
        *blamed = KEY_RUNS;
        return fail(
            err,
            "runs_per_month is missing; give that, runs_per_day or a schedule such as nightly");
    }
    if (series_at(&values[KEY_MIN_WORKERS], row) > series_at(&values[KEY_MAX_WORKERS], row)) {
        *blamed = KEY_MIN_WORKERS;
        return fail(err, "it is above max_workers; change one");
    }
    if (has_nodes && has_workers) {
        *blamed = KEY_NODES;
        return fail(err, "both nodes and workers are given; keep one (nodes is workers + 1)");
    }
    if (series_at(&values[KEY_VM_PRICING], row) != VM_ON_DEMAND &&
        !has(values, KEY_RESERVED_USE, row)) {
        *blamed = KEY_VM_PRICING;
        return fail(err, "a reservation is paid all month, so it needs reserved_use, the share of "
                         "its hours that are used");
    }
    return check_today_runtime(values, row, blamed, err) &&
           (has_nodes || has_workers || !has(values, KEY_NODE_HOURS, row) ||
            check_without_size(values, row, blamed, err));
}

/* Whether what some workload inherits may differ from what its own column holds. */
static bool needs_filling(const scenario *state, key_id key)
{
    const sheet *workloads = &state->workloads;
    const bool has_default = sheet_has(&state->defaults, key, 0);
    if (workloads->columns[key].numbers == NULL) {
        return has_default && scenario_has_rivals(state, key);
    }
    bool gaps = false;
    for (size_t row = 0;
         !gaps && (has_default || !isnan(fields[key].fallback)) && row < workloads->rows; row++) {
        gaps = !sheet_has(workloads, key, row);
    }
    return gaps;
}

static bool resolve_column(const scenario *state, key_id key, resolved *out)
{
    series *values = &out->values[key];
    values->column = state->workloads.columns[key].numbers;
    if (needs_filling(state, key)) {
        double *filled = arena_alloc(&out->memory, out->rows, sizeof *filled);
        if (filled == NULL) {
            return false;
        }
        const bool is_by_row =
            sheet_has(&state->defaults, key, 0) && scenario_has_rivals(state, key);
        const double usual = scenario_default(state, key).number;
        for (size_t row = 0; row < out->rows; row++) {
            const double own =
                is_by_row ? scenario_get(state, key, row).number : values->column[row];
            filled[row] = isnan(own) && !is_by_row ? usual : own;
        }
        values->column = filled;
    }
    values->sure =
        values->column != NULL ? certainty_of_all(values->column, out->rows) : SURELY_ANYTHING;
    return true;
}

static bool resolve_market(const scenario *state, resolved *out, tco_error *err)
{
    if (!scenario_lay_prices(state, &out->prices, err)) {
        return fail_at(err, "%s: prices", state->file);
    }
    if (!markets_find(state, &out->prices, &out->memory, &out->markets, err)) {
        return false;
    }
    out->where = *markets_main(&out->markets, state);
    return true;
}

/* Of the workloads that ask for spot and give no discount. */
static bool take_spot_prices(const scenario *state, resolved *out, tco_error *err)
{
    if (!scenario_may_give(state, KEY_SPOT)) {
        return true;
    }
    double *discounts = arena_alloc(&out->memory, out->rows, sizeof *discounts);
    for (size_t row = 0; discounts != NULL && row < out->rows; row++) {
        const char *type = scenario_get(state, KEY_INSTANCE, row).text;
        discounts[row] = resolved_at(out, KEY_SPOT_DISCOUNT, row);
        if (!(resolved_at(out, KEY_SPOT, row) > 0) || type == NULL ||
            scenario_source(state, KEY_SPOT_DISCOUNT, row) != NULL) {
            continue;
        }
        const market *where = resolved_market(out, row);
        const price saving = catalog_spot_saving(&out->prices, where, catalog_item_named(type));
        if (!(saving.value >= 0)) {
            (void)fail(err, "no spot price is known for %.80s in %s; give spot_discount instead",
                       type, where->region);
            return scenario_fail_at(state, KEY_SPOT, row, err);
        }
        discounts[row] = saving.value;
        out->spot_source = saving.origin;
    }
    out->values[KEY_SPOT_DISCOUNT] =
        (series){discounts != NULL ? discounts[0] : 0, out->rows > 1 ? discounts : NULL, NULL,
                 SURELY_FINITE};
    return discounts != NULL || fail_memory(err);
}

static bool find_placeholders(const scenario *state, resolved *out)
{
    uint8_t forms = scenario_forms(state, KEY_SERVERLESS_DBUS);
    for (key_id key = KEY_NODE_HOURS; key < KEY_COUNT; key++) {
        forms |= scenario_forms(state, key);
    }
    if ((forms & FORM_ASSUMED) == 0) {
        return true;
    }
    option_set *sets = arena_zeroed(&out->memory, out->rows, sizeof *sets);
    for (size_t row = 0; sets != NULL && row < out->rows; row++) {
        for (option_id option = 0; option < OPTION_COUNT; option++) {
            const key_id key = option_in(out->compared | out->current, option)
                                   ? runtime_measure_key(state, row, option)
                                   : KEY_NONE;
            if (key != KEY_NONE && scenario_is_placeholder(state, key, row)) {
                sets[row] |= 1U << (uint32_t)option;
            }
        }
        out->any_placeholders |= sets[row];
    }
    out->placeholders = out->any_placeholders != 0 ? sets : NULL;
    return sets != NULL;
}

bool scenario_resolve(const scenario *state, resolved *out, tco_error *err)
{
    *out = (resolved){.source = state, .rows = state->workloads.rows};
    catalog_init(&out->prices, state->base);
    out->prices.dbus_at_list = state->dbus_at_list;
    for (key_id key = 0; key < KEY_COUNT; key++) {
        out->values[key] = (series){.value = scenario_get(state, key, 0).number};
    }
    for (key_id key = KEY_NAME; key < KEY_COUNT && out->rows > 1; key++) {
        if (!resolve_column(state, key, out)) {
            return fail_memory(err);
        }
    }
    if (!spend_check(state, err) || !resolve_market(state, out, err) ||
        !take_spot_prices(state, out, err)) {
        return false;
    }
    for (size_t row = 0; row < out->rows; row++) {
        key_id blamed = KEY_NONE;
        if (!workload_check(out->values, row, &blamed, err)) {
            return scenario_fail_at(state, blamed, row, err);
        }
        out->current |= 1U << (uint32_t)resolved_at(out, KEY_CURRENT, row);
    }
    const double listed = out->values[KEY_OPTIONS].value;
    out->compared = isnan(listed) ? options_with(TRAIT_DEFAULT) | out->current : (option_set)listed;
    return find_placeholders(state, out) || fail_memory(err);
}

void key_write_text(key_id key, cell content, const market *where, buffer *out)
{
    const field *of = &fields[key];
    if (key >= KEY_OWN_CLOUD && key <= KEY_OWN_TIER) {
        const char *names[] = {cloud_names[where->cloud], where->region, tier_names[where->tier]};
        buffer_puts(out, names[key - KEY_OWN_CLOUD]);
    } else if (of->type == FIELD_SET) {
        const char *before = "";
        for (uint32_t i = 0; of->choices[i] != NULL; i++) {
            if (((uint32_t)content.number >> i & 1U) != 0) {
                buffer_printf(out, "%s%s", before, of->choices[i]);
                before = " ";
            }
        }
    } else if (!isnan(content.number)) {
        buffer_puts(out,
                    of->type == FIELD_TEXT ? content.text : of->choices[(size_t)content.number]);
    }
}

void resolved_write_text(const resolved *inputs, key_id key, size_t row, buffer *out)
{
    key_write_text(key, scenario_get(inputs->source, key, row), resolved_market(inputs, row), out);
}

void resolved_free(resolved *inputs)
{
    catalog_free(&inputs->prices);
    arena_free(&inputs->memory);
}
